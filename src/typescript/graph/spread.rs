//! Which exports of a file an edit of that file can have changed, by names alone.

use rustc_hash::FxHashSet;

use super::diff::{Key, diff};
use super::modules::{Graph, Module};
use super::route::{Change, Extent, Hit, Router};
use crate::typescript::syntax::{Def, Facts, Level, Name};

/// The exports of `new` that are, or name within the file, a declaration whose type may differ from that in `old`.
pub fn exports_reached(graph: &Graph, old: &Facts, new: &Module) -> FxHashSet<Name> {
    let differences = diff(old, &new.facts);
    let mut router = Router::new(graph, Extent::WithinFile);
    for name in differences.appeared {
        router.local(new, name, Change::WHOLE);
    }
    for key in differences.changed {
        if let Key::Local(name, meaning) = key {
            router.local(new, name, Change::of(meaning));
        }
    }
    let mut reached: FxHashSet<Name> = differences.exports.into_iter().collect();
    let mut pending: Vec<u32> = differences.suspects.iter().map(|suspect| suspect.unit).collect();
    let mut seen = FxHashSet::default();
    loop {
        for def in
            pending.drain(..).filter(|unit| seen.insert(*unit)).flat_map(|unit| &new.facts.units[unit as usize].defs)
        {
            if let Def::Local(name, meaning) = *def {
                router.local(new, name, Change::of(meaning));
            }
        }
        let arrivals = router.run();
        if arrivals.is_empty() {
            return reached;
        }
        for arrival in arrivals {
            match arrival.hit {
                Hit::Export(change) => drop(reached.insert(change.members.head())),
                Hit::Use(used) if used.level < Level::Sealed => pending.push(used.unit),
                _ => {}
            }
        }
    }
}
