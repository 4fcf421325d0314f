//! Blanking takes away uses, and so makes names look unused. This tells which names a change can really have left so.

use rustc_hash::{FxHashMap, FxHashSet};

use super::concern::{Concerns, differing_aliases, names_of};
use crate::base::text::words;
use crate::typescript::graph::Settings;
use crate::typescript::syntax::{Facts, Name, Root, Target};

/// A name that was used still is, unless code that names it came, went, or is checked again.
pub fn names_at_stake(old: &Facts, concerns: &Concerns, settings: &Settings) -> FxHashSet<Name> {
    let new = concerns.facts;
    let mut texts: Vec<&str> = concerns.checked().iter().map(|range| new.text(range)).collect();
    let mut names = FxHashSet::default();
    if old.source.hash != new.source.hash {
        texts.extend(code_that_went(old, new));
        names.extend(differing_aliases(old, new).into_iter().flat_map(names_of));
        // Even a comment can use a name: `{@link Cart}`.
        names.extend(words_that_became_fewer(&old.source.text, &new.source.text).map(Name::of));
    }
    if old.jsx && texts.iter().any(|text| text.contains('<')) {
        let by_pragma = old.aliases_to(Target::Local(Name::JSX));
        names.extend(by_pragma.filter_map(|alias| if let Root::Local(name) = alias.root { Some(name) } else { None }));
        names.extend(&settings.jsx_factories);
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

fn words_that_became_fewer<'t>(old: &'t str, new: &'t str) -> impl Iterator<Item = &'t str> {
    let mut surplus: FxHashMap<&str, i32> = FxHashMap::default();
    for (text, step) in [(old, 1), (new, -1)] {
        for word in words(text) {
            *surplus.entry(word).or_default() += step;
        }
    }
    surplus.into_iter().filter(|(_, surplus)| *surplus > 0).map(|(word, _)| word)
}
