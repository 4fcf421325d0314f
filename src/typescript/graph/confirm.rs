//! Clears suspect exports by comparing the compiler's declaration files from before and after an edit.
//!
//! Equal text is not always an equal type. `any` also stands for an error or for a type too deep to print, and a literal
//! type prints the same whether or not it widens. A declaration that prints more of these than its source spells out
//! stays changed.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::diff::{Key, diff};
use super::route::{Arrival, Change, Extent, Hit, Router};
use super::{Graph, Module};
use crate::base::source::Source;
use crate::typescript::syntax::{Def, Facts, Level, Meaning, Name, Target, read_all_facts};

pub fn seed<'g, 'k>(router: &mut Router<'g>, module: &'g Module, keys: impl IntoIterator<Item = &'k Key<'k>>) {
    for key in keys {
        if let Key::Local(name, meaning) = key {
            router.local(module, *name, Change::of(*meaning));
        }
    }
}

/// Where changes that start in a file end within it.
#[derive(Default)]
pub struct Spread<'g> {
    pub exports: Vec<Change>,
    /// The definitions that a declaration file cannot vouch for.
    pub beyond: Vec<Key<'g>>,
    /// The units that use a changed name.
    pub users: Vec<u32>,
}

/// With `through_all`, changes go on through definitions that a declaration file cannot vouch for.
pub fn spread<'g>(
    graph: &'g Graph,
    module: &'g Module,
    through_all: bool,
    start: impl FnOnce(&mut Router<'g>),
) -> Spread<'g> {
    let mut router = Router::new(graph, Extent::WithinFile);
    start(&mut router);
    let (mut found, mut fired) = (Spread::default(), FxHashSet::default());
    loop {
        let arrivals = router.run();
        if arrivals.is_empty() {
            return found;
        }
        for Arrival { hit, .. } in arrivals {
            if let Hit::Use(used) = hit {
                found.users.push(used.unit);
            }
            match hit {
                Hit::Export(change) => found.exports.push(change),
                Hit::Use(used) if used.level < Level::Sealed && fired.insert(used.unit) => {
                    let unit = &module.facts.units[used.unit as usize];
                    for def in &unit.defs {
                        match *def {
                            Def::Local(name, meaning) if through_all || !unit.unprintable => {
                                router.local(module, name, Change::of(meaning))
                            }
                            def => found.beyond.push(Key::of(&module.facts, def)),
                        }
                    }
                }
                _ => {}
            }
        }
    }
}

/// The exports that the two declaration files show to be unchanged.
pub fn unchanged_exports(written: [&Facts; 2], printed: [&str; 2]) -> FxHashSet<Name> {
    let sources = printed.map(Source::new);
    let distinct: Vec<_> =
        sources.iter().take(if printed[0] == printed[1] { 1 } else { 2 }).map(|it| ("/printed.d.ts", it)).collect();
    let facts: Vec<Arc<Facts>> = read_all_facts(&distinct).into_iter().map(Arc::new).collect();
    let (old, new) = (&facts[0], &facts[facts.len() - 1]);
    let differences = diff(old, new);
    let mut changed = differences.changed;
    changed.extend(differences.suspect);
    for unit in new.units.iter().filter(|unit| unit.ambiguous_types > 0) {
        let spelt = |facts: &Facts, name| facts.declarations_of(name).map(|unit| unit.ambiguous_types).sum::<u32>();
        let doubtful = |name: &Name| written.iter().any(|facts| spelt(facts, *name) < spelt(new, *name));
        changed.extend(unit.declared().filter(doubtful).map(|name| Key::Local(name, Meaning::ALL)));
    }
    if old.opaque || new.opaque || changed.iter().any(|key| !matches!(key, Key::Local(..))) {
        return FxHashSet::default();
    }
    let module = Module {
        path: "/printed.d.ts".into(),
        real: "/printed.d.ts".into(),
        facts: new.clone(),
        targets: [].into(),
        blind: false,
    };
    let mut graph = Graph::default();
    graph.put(module.clone());
    let Spread { exports: reached, beyond, .. } = spread(&graph, &module, false, |router| {
        differences.appeared.iter().for_each(|name| router.appeared(&module, *name));
        seed(router, &module, &changed);
    });
    if !beyond.is_empty() {
        return FxHashSet::default();
    }
    let exported =
        new.aliases.iter().filter_map(|alias| if let Target::Export(name) = alias.to { Some(name) } else { None });
    let mut unchanged: FxHashSet<Name> = exported.collect();
    for name in reached.iter().map(|change| change.members.head()).chain(differences.exports) {
        unchanged.remove(&name);
    }
    unchanged
}

/// The exports of `new` that are, or name within the file, a declaration whose type may differ from that in `old`.
pub fn exports_reached(graph: &Graph, old: &Facts, new: &Module) -> FxHashSet<Name> {
    let differences = diff(old, &new.facts);
    let Spread { exports, .. } = spread(graph, new, true, |router| {
        differences.appeared.iter().for_each(|name| router.local(new, *name, Change::WHOLE));
        seed(router, new, differences.changed.iter().chain(&differences.suspect));
    });
    exports.iter().map(|change| change.members.head()).chain(differences.exports).collect()
}
