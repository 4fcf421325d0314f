//! TypeScript's side of pairing errors: a file's outline, and the places where it silences the checker.

mod any;
mod comments;
mod complaints;
mod component;
mod edits;
mod lookup;
mod roles;
#[cfg(test)]
mod tests;
mod tree;

use std::ops::Range;
use std::rc::Rc;

pub use any::KnownAliases;
pub use lookup::{NoLookup, TypeDeclaration, TypeLookup};
use oxc_allocator::Allocator;

use crate::language::{Complaint, Edit, Finding, Marker, Outline, Suspicion, Syntax};
use crate::protocol::SuppressionKind;
use crate::typescript::files::{is_code, is_component, is_javascript};
use crate::typescript::syntax::{on_deep_stack, parse};
use any::{Aliases, AnyFinder};
use tree::Draft;

pub struct TypeScriptSyntax<'l> {
    any_finder: AnyFinder<'l>,
}

impl<'l> TypeScriptSyntax<'l> {
    pub fn new(lookup: &'l dyn TypeLookup) -> Self {
        Self { any_finder: AnyFinder::new(lookup, |file, text| draft(file, text).aliases) }
    }

    /// Shares the aliases that it reads in other files with those who come after it.
    pub fn remembering(mut self, known: Rc<KnownAliases>) -> Self {
        self.any_finder.known = known;
        self
    }

    /// Keeps the casts and annotations whose type holds `any`, and the unsafe casts. That may take other files, and so this thread.
    fn finish(&self, file: &str, draft: Draft) -> Outline {
        let Draft { mut outline, typed, aliases } = draft;
        let mut search = self.any_finder.in_file(file, &aliases);
        for place in typed {
            if search.holds_any(&place.written) {
                outline.markers.push(place.marker);
            } else if place.marker.kind == SuppressionKind::AnyCast
                && search.is_unsafe_cast(place.through.as_ref(), &place.written)
            {
                outline.markers.push(Marker { kind: SuppressionKind::UnsafeCast, ..place.marker });
            }
        }
        outline.markers.sort_by_key(|marker| marker.range.start);
        outline
    }
}

fn draft(file: &str, text: &str) -> Draft {
    let work = || match parse(&Allocator::default(), file, text) {
        Some((program, _)) => tree::read(file, &program),
        None => Draft { outline: comments::read_unparsed(file, text), typed: Vec::new(), aliases: Aliases::default() },
    };
    on_deep_stack(work)
}

impl Syntax for TypeScriptSyntax<'_> {
    fn is_source(&self, file: &str) -> bool {
        is_code(file) || is_component(file)
    }

    fn can_opt_in(&self, file: &str) -> bool {
        is_javascript(file) || is_component(file)
    }

    fn outline(&self, file: &str, text: &str) -> Outline {
        if is_component(file) {
            return component::outline(text, |extension, script| {
                self.finish(file, draft(&format!("{file}.{extension}"), script))
            });
        }
        if is_code(file) { self.finish(file, draft(file, text)) } else { Outline::unparsed(text) }
    }

    fn has_listed_marker(&self, file: &str, text: &str, is_wanted: &dyn Fn(&Range<usize>) -> bool) -> bool {
        if !is_code(file) {
            return self.outline(file, text).has_listed_marker(is_wanted);
        }
        // Following a type through other files is most of the work.
        let mut draft = draft(file, text);
        draft.typed.retain(|place| is_wanted(&place.marker.range));
        self.finish(file, draft).has_listed_marker(is_wanted)
    }

    fn complaint(&self, finding: &Finding) -> Complaint {
        complaints::complaint(finding)
    }

    fn may_add_suppression(&self, edit: &Edit) -> Suspicion {
        if is_component(edit.file) {
            return Suspicion::Anywhere;
        }
        if is_code(edit.file) { edits::may_add_suppression(edit) } else { Suspicion::None }
    }

    fn can_silence(&self, kind: SuppressionKind, finding: &Finding) -> bool {
        complaints::can_silence(kind, finding)
    }
}
