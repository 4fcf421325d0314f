//! A change that reaches only the `const` statements of a body concerns the pieces within it that name those constants.
//! So `describe("cart", () => { const spy = spyOn(shop); ... })` keeps its other tests blanked.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::text::words;
use crate::typescript::graph::Settings;
use crate::typescript::syntax::{Constant, Facts, Name, has_pragma, may_have_escaped_name, piece_at};

/// What is to be checked of a body, in place of all of it.
#[derive(Default)]
pub struct Concerned {
    pub statements: Vec<Range<u32>>,
    pub pieces: Vec<usize>,
}

/// `reached` are bytes of the own code of the piece at `index`. `None` where the change gets to any other statement of it.
pub fn follow(facts: &Facts, settings: &Settings, index: usize, reached: &[u32]) -> Option<Concerned> {
    let body = &facts.pieces[index];
    // If it could be blanked, no type outside it can lead back to its constants.
    if !body.is_sealed_and_can_go() {
        return None;
    }
    let own_constant = |byte: u32| constant_at(facts, index, byte);
    let mut pending: Vec<&Constant> = reached.iter().map(|byte| own_constant(*byte)).collect::<Option<_>>()?;
    if may_have_escaped_name(facts.text(&body.range)) || (facts.jsx && has_pragma(&facts.source.text, "@jsx")) {
        return None;
    }
    let mentions = mentions_in(facts, &body.range);
    let (mut concerned, mut seen) = (Concerned::default(), FxHashSet::default());
    while let Some(Constant { range, names }) = pending.pop() {
        if !seen.insert(range.start) {
            continue;
        }
        // An element uses its factory without naming it.
        if names.iter().any(|name| settings.jsx_factories.contains(name)) {
            return None;
        }
        concerned.statements.push(range.clone());
        concerned.pieces.extend(pieces_within(facts, range));
        for &byte in names.iter().map(|name| mentions.get(name)).collect::<Option<Vec<_>>>()?.into_iter().flatten() {
            match piece_at(&facts.pieces, byte)? {
                inner if inner != index => concerned.pieces.push(inner),
                _ => pending.push(own_constant(byte)?),
            }
        }
    }
    Some(concerned)
}

/// The plain constant around this byte that is a statement of the body at `index` itself, and of no function in it.
fn constant_at(facts: &Facts, index: usize, byte: u32) -> Option<&Constant> {
    let body = facts.pieces[index].range.start;
    let of_body = &facts.constants[facts.constants.partition_point(|(start, _)| *start < body)..];
    let mut constants = of_body.iter().take_while(|(start, _)| *start == body).map(|(_, constant)| constant);
    constants.find(|constant| constant.range.contains(&byte))
}

/// The functions in a statement take the types of their parameters from it.
fn pieces_within(facts: &Facts, range: &Range<u32>) -> Range<usize> {
    let before = |byte: u32| facts.pieces.partition_point(|piece| piece.range.start < byte);
    before(range.start)..before(range.end)
}

/// Where each word of this code starts.
fn mentions_in(facts: &Facts, range: &Range<u32>) -> FxHashMap<Name, Vec<u32>> {
    let mut mentions: FxHashMap<Name, Vec<u32>> = FxHashMap::default();
    for word in words(facts.text(range)) {
        let byte = word.as_ptr().addr() - facts.source.text.as_ptr().addr();
        mentions.entry(Name::of(word)).or_default().push(byte as u32);
    }
    mentions
}
