//! Declarations that merge across files: globals, and `declare module`.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::marks::{Cause, Marks, Spot};
use super::transition::Transition;
use crate::base::lines::LineIndex;
use crate::typescript::graph::{Graph, Module, Origin, origins};
use crate::typescript::syntax::{Def, Name, Unit};

/// They are checked together, once, so one file's errors can come from another's check.
pub fn mark_partners(Transition { old, new, errors, .. }: &Transition, marks: &mut Marks) {
    let graph = &new.graph;
    let (mut names, mut homes, mut sharers) = (FxHashSet::default(), Vec::new(), Vec::new());
    for (file, findings) in errors.by_file.iter().filter(|(file, _)| marks.files.contains_key(*file)) {
        let (Some(before), Some(module)) = (old.graph.get(file), graph.get(file)) else { continue };
        let facts = &*before.facts;
        let lines = LineIndex::new(&facts.source.text);
        let mut places: Vec<u32> = findings.iter().map(|finding| lines.byte(finding.start) as u32).collect();
        places.sort_unstable();
        let has_error = |unit: &&Unit| {
            // A component's errors have no place in its units.
            facts.component.get().is_some()
                || places
                    .get(places.partition_point(|at| *at < unit.statement.start))
                    .is_some_and(|at| unit.statement.contains(at))
        };
        let mut merges_here = facts.umd || !facts.parsed;
        for unit in facts.units.iter().filter(has_error) {
            names.extend(unit.declared());
            merges_here |= unit.defs.iter().any(|def| !matches!(def, Def::Local(..)));
        }
        if merges_here {
            names.extend(facts.merges.iter().chain(&module.facts.merges));
            homes.extend(augmented_by(graph, module));
            sharers.push(module);
        }
    }
    if names.is_empty() {
        return;
    }
    let merging = graph.modules().filter(|module| module.facts.merges.iter().any(|name| names.contains(name)));
    for module in merging.chain(homes).chain(sharers) {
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
