//! In JavaScript, comments hold types, and a function's body can show through in other ways than by its result.

use oxc_span::Span;
use rustc_hash::FxHashSet;

use super::state::{Scan, UnitScan};
use crate::base::text::words;
use crate::typescript::syntax::facts::{Level, Meaning, Name, NestedType, Root};
use crate::typescript::syntax::lexical::specifiers;

/// A comment that can hold types.
pub struct Jsdoc<'t> {
    pub at: u32,
    pub text: &'t str,
}

impl Jsdoc<'_> {
    fn has_type_tag(&self) -> bool {
        self.text.split("@type").skip(1).any(|rest| !rest.starts_with("def"))
    }

    pub fn declares_types(&self) -> bool {
        ["@typedef", "@callback", "@import", "@enum"].iter().any(|tag| self.text.contains(tag))
    }

    /// At least those of its types. These stand between brackets, but after `@this` they need not, and a string type can
    /// hold a `@` that only seems to end a tag.
    fn names_in_types(&self) -> Vec<Name> {
        let tags = || self.text.split('@').skip(1);
        let is_plain =
            |tag: &str| !tag.starts_with("this") && tag.matches(['{', '[']).count() == tag.matches(['}', ']']).count();
        if !tags().all(is_plain) {
            return words(self.text).map(Name::of).collect();
        }
        let types = tags().filter_map(|tag| tag.get(tag.find(['{', '['])?..tag.rfind(['}', ']'])?));
        types.flat_map(words).map(Name::of).collect()
    }
}

impl Scan<'_> {
    /// Ends the walk of a unit with the comments of its statement. It says whether any lies in no inference.
    pub fn finish_with_jsdoc(&mut self, comments: &[Jsdoc]) -> bool {
        if self.file.javascript {
            self.note_locals_as_types();
        }
        let (mut inferred, mut outward): (Vec<_>, Vec<_>) = comments.iter().partition(|it| self.is_inferred(it.at));
        if self.file.javascript && self.shows_more_than_results(&inferred, &outward) {
            self.unit.inferences.clear();
            (inferred, outward) = (Vec::new(), comments.iter().collect());
        }
        for comment in &outward {
            self.unit.takes_this |= comment.text.contains("@this") || comment.text.contains("this:");
            self.jsdoc(comment.text, Span::default());
        }
        self.level = Level::Inferred;
        for comment in inferred {
            self.jsdoc(comment.text, Span::empty(comment.at));
        }
        !outward.is_empty()
    }

    /// Before 7, `function Box() {}` and `const Box = function () {}` can be classes.
    fn note_locals_as_types(&mut self) {
        let UnitScan { binders, regions, nested_types, .. } = &mut self.unit;
        let locals = binders.iter().filter(|it| regions.iter().any(|region| region.range.contains(&it.at)));
        nested_types.extend(locals.map(|local| NestedType { name: local.name, unit: 0, is_local: true }));
    }

    /// `this.size = 1` declares a member, and `arguments` a parameter. Under a `@type` that is a union, what the function
    /// returns picks one of its members.
    fn shows_more_than_results(&self, inferred: &[&Jsdoc], outward: &[&Jsdoc]) -> bool {
        let arguments = Root::Local(Name::of("arguments"));
        self.unit.has_this_anywhere
            || self.unit.uses.iter().any(|used| used.root == arguments)
            || outward.iter().any(|comment| comment.has_type_tag())
            || inferred.iter().any(|comment| comment.declares_types())
            || self.signature_sees_body(outward)
    }

    /// `/** @param {typeof sizes} all */ function pick(all) { const sizes = [1]; }`
    fn signature_sees_body(&self, outward: &[&Jsdoc]) -> bool {
        let named: FxHashSet<Name> = outward.iter().flat_map(|comment| comment.names_in_types()).collect();
        self.unit.binders.iter().any(|local| named.contains(&local.name) && self.is_inferred(local.at))
    }

    fn is_inferred(&self, byte: u32) -> bool {
        self.unit.inferences.iter().any(|inference| inference.range.contains(&byte))
    }

    /// Every word counts as a use.
    pub fn jsdoc(&mut self, text: &str, place: Span) {
        for word in words(text) {
            self.path(&[Name::of(word)], Meaning::ANY, place);
        }
        for specifier in specifiers(text) {
            self.module(specifier, &[], Meaning::ANY, place);
        }
    }
}
