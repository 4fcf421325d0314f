//! Declarations that merge across files: globals, and `declare module`.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::marks::{Cause, Marks, Spot};
use super::transition::Transition;
use crate::typescript::graph::{Graph, Module, Origin, origins};
use crate::typescript::syntax::{Def, Name, Unit};

/// They are checked together, once, so one file's errors can come from another's check.
pub fn mark_partners(Transition { new, errors, .. }: &Transition, marks: &mut Marks) {
    let graph = &new.graph;
    let with_errors =
        marks.files.keys().filter(|file| errors.by_file.contains_key(*file)).filter_map(|file| graph.get(file));
    let (mut names, mut homes) = (FxHashSet::default(), Vec::new());
    for module in with_errors {
        names.extend(module.facts.merges.iter().copied().chain(module.facts.units.iter().flat_map(Unit::declared)));
        homes.extend(augmented_by(graph, module));
    }
    if names.is_empty() {
        return;
    }
    let merging = graph.modules().filter(|module| module.facts.merges.iter().any(|name| names.contains(name)));
    for module in merging.chain(homes) {
        marks.add(module, Spot::WholeFile, || Cause::Merges);
    }
}

fn augmented_by<'g>(graph: &'g Graph, module: &'g Module) -> Vec<&'g Module> {
    let mut homes = Vec::new();
    for def in module.facts.units.iter().flat_map(|unit| &unit.defs) {
        let Def::Augment(specifier, name) = *def else { continue };
        for target in module.targets_of(specifier).iter().filter_map(|file| graph.get(file)) {
            let declarations = origins(graph, target, name).into_iter();
            homes.extend(
                declarations
                    .filter_map(|origin| if let Origin::Declaration(home, _) = origin { Some(home) } else { None }),
            );
        }
    }
    homes
}

/// The order of files decides that of merged overloads, and which of two clashing declarations gets the error.
pub fn by_reordering(Transition { old, new, .. }: &Transition) -> Option<String> {
    let (old, new) = (&old.graph, &new.graph);
    if Arc::ptr_eq(&old.order, &new.order) {
        return None;
    }
    let files_by_name = |graph: &Graph| {
        let mut by_name: BTreeMap<Name, Vec<_>> = BTreeMap::new();
        for file in graph.order.iter().filter(|file| old.get(file).is_some()) {
            for name in new.get(file).into_iter().flat_map(|module| &module.facts.merges) {
                by_name.entry(*name).or_default().push(file.clone());
            }
        }
        by_name
    };
    let before = files_by_name(old);
    let (_, files) = files_by_name(new).into_iter().find(|(name, files)| before.get(name) != Some(files))?;
    Some(format!("{} now comes in another order among files whose declarations merge", files[0]))
}
