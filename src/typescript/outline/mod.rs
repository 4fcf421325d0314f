//! TypeScript's side of pairing errors: a file's outline, and the places where it silences the checker.

mod lookup;
mod read;

pub use lookup::{NoLookup, TypeDeclaration, TypeLookup};
use oxc_allocator::Allocator;

use crate::language::{Finding, Outline, Syntax};
use crate::typescript::families::family;
use crate::typescript::files::{is_code, is_javascript};
use crate::typescript::syntax::{on_deep_stack, parse};

pub struct TypeScriptSyntax<'l> {
    pub lookup: &'l dyn TypeLookup,
}

impl<'l> TypeScriptSyntax<'l> {
    pub fn new(lookup: &'l dyn TypeLookup) -> Self {
        Self { lookup }
    }
}

impl Syntax for TypeScriptSyntax<'_> {
    fn outline(&self, file: &str, text: &str) -> Outline {
        if !is_code(file) {
            return Outline::default();
        }
        let work = || match parse(&Allocator::default(), file, text) {
            Some((program, _)) => read::read_parsed(file, &program),
            None => read::read_unparsed(text),
        };
        on_deep_stack(work, || ()).0
    }

    fn family(&self, finding: &Finding) -> u32 {
        family(finding)
    }

    fn can_opt_in(&self, file: &str) -> bool {
        is_javascript(file)
    }

    fn may_suppress(&self, text: &str) -> bool {
        ["@ts-", "any", "{*}"].iter().any(|word| text.contains(word))
    }

    fn may_revive(&self, text: &str, removed: &str) -> bool {
        // Removing a comment's or a template's end, or the code above a `@ts-nocheck`, brings old text to life.
        text.contains("@ts-nocheck") || removed.contains("*/") || removed.contains('`')
    }
}
