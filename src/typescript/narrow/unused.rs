//! Blanking takes away uses, and so makes names look unused. This tells which names a change can really have left so.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::concern::{Concern, Concerns, differing_aliases, names_of};
use super::implied::jsx_factories;
use crate::base::text::words;
use crate::typescript::graph::Settings;
use crate::typescript::syntax::{Facts, Name, directive_spans, may_have_escaped_name, piece_at, pieces_around};

/// False where more than the words of the code decides whether a name is reported.
pub fn can_follow_uses(old: &Facts, new: &Facts) -> bool {
    let covers_import =
        |span: Range<usize>| [span.start, span.end - 1].iter().any(|at| piece_at(&old.pieces, *at as u32).is_none());
    let can_mislead = |facts: &Facts| homes_of_expected_errors(facts).any(|home| home.is_none());
    old.linking_comments == new.linking_comments
        && !can_mislead(old)
        && !can_mislead(new)
        && !directive_spans(&old.source.text).any(covers_import)
}

/// A `@ts-expect-error` can be met by a name that only looks unused. The names on its line are exact if the piece that
/// holds their scope is checked with all within it, and as they were if nothing within it has changed.
pub fn may_meet_directive(concerns: &Concerns) -> bool {
    homes_of_expected_errors(concerns.facts).flatten().any(|home| concerns.of_piece(home) == Concern::Within)
}

/// For each `@ts-expect-error`, the innermost piece that holds it and its line. `None` where that line can declare a name
/// of the top level.
fn homes_of_expected_errors(facts: &Facts) -> impl Iterator<Item = Option<usize>> {
    let (text, pieces) = (&*facts.source.text, &facts.pieces);
    directive_spans(text).filter(|span| text[span.start..].starts_with("@ts-expect-error")).map(|span| {
        let mut around = pieces_around(pieces, piece_at(pieces, span.start as u32)?);
        around
            .find(|index| span.end <= pieces[*index].range.end as usize)
            .filter(|index| pieces[*index].parent.is_some())
    })
}

/// A name that was used still is, unless code that names it came, went, or is checked again.
pub fn names_at_stake(old: &Facts, concerns: &Concerns, settings: &Settings) -> FxHashSet<Name> {
    let new = concerns.facts;
    let mut texts: Vec<&str> = concerns.checked().iter().map(|range| new.text(range)).collect();
    let mut names = FxHashSet::default();
    if old.source.hash != new.source.hash {
        texts.extend(code_that_went(old, new));
        names.extend(differing_aliases(old, new).into_iter().flat_map(names_of));
    }
    if old.jsx && texts.iter().any(|text| text.contains('<')) {
        names.extend(jsx_factories(old, settings));
    }
    if texts.iter().any(|text| may_have_escaped_name(text)) {
        names.insert(Name::ANY);
    }
    names.extend(texts.into_iter().flat_map(words).map(Name::of));
    names
}

fn code_that_went<'f>(old: &'f Facts, new: &Facts) -> impl Iterator<Item = &'f str> {
    let keys: FxHashSet<u64> = new.pieces.iter().map(|piece| piece.key).collect();
    let mut ranges: Vec<_> = old.pieces.iter().filter(|it| !keys.contains(&it.key)).map(|it| &it.range).collect();
    ranges.dedup_by(|inner, outer| inner.end <= outer.end);
    ranges.into_iter().map(|range| old.text(range))
}
