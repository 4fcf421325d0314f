//! The declarations and tests that changed code reaches.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::sides::{Sides, Spans};
use crate::base::path::{self, FilePath};
use crate::protocol::{Impact, ReachedDeclaration};
use crate::typescript::files::is_dependency;
use crate::typescript::graph::{Module, Seeds, reached_by};
use crate::typescript::syntax::{Root, Target, Unit};
use crate::typescript::test_files::is_test;

pub fn reached(sides: &Sides, spans: &mut Spans, workspace: &str) -> Impact {
    let mut files: BTreeSet<&FilePath> =
        sides.texts.iter().filter(|(_, both)| both.1.is_some()).map(|(file, _)| file).collect();
    let mut distances = BTreeMap::new();
    for found in reached_by(sides.new_graph(), seeds(sides)) {
        if is_dependency(sides.new.home(), &found.module.real) {
            continue;
        }
        files.insert(&found.module.real);
        if let Some((name, range)) = found.unit.and_then(|unit| unit.label.as_ref()) {
            // The nearest come first.
            distances.entry(spans.of(found.module, name, range)).or_insert(found.distance);
        }
    }
    let mut reached_declarations: Vec<_> =
        distances.into_iter().map(|(span, distance)| ReachedDeclaration { span, distance }).collect();
    reached_declarations.sort_by_key(|reached| reached.distance);
    let tests = files.into_iter().filter(|file| is_test(&path::relative(workspace, file)));
    Impact { reached_declarations, affected_tests: tests.map(|file| file.to_string()).collect(), ..Impact::default() }
}

fn seeds<'g>(sides: &'g Sides) -> Seeds<'g> {
    let mut seeds = Seeds::default();
    for file in sides.texts.keys() {
        match sides.new_graph().get(file) {
            Some(new) => seed_edit(&mut seeds, sides.old_graph.get(file), new),
            None => seed_deletion(&mut seeds, sides, file),
        }
    }
    seeds
}

/// Its importers no longer resolve to it, so they are found in the old graph.
fn seed_deletion<'g>(seeds: &mut Seeds<'g>, sides: &'g Sides, file: &FilePath) {
    for (old, index) in sides.old_graph.importers(file) {
        let Some(importer) = sides.new_graph().get(&old.path) else { continue };
        let specifier = old.facts.specifiers.get(index as usize);
        let Some(index) = specifier.and_then(|text| importer.facts.index_of_specifier(text)) else { continue };
        for alias in importer.facts.aliases_of(Root::Module(index)) {
            seed_rebound(seeds, importer, alias.to);
        }
    }
}

fn seed_edit<'g>(seeds: &mut Seeds<'g>, old: Option<&Module>, new: &'g Module) {
    fn identity(unit: &Unit) -> (Option<&str>, u64) {
        (unit.label.as_ref().map(|label| &*label.0), unit.full)
    }
    let known: FxHashSet<_> = old.iter().flat_map(|old| &old.facts.units).map(identity).collect();
    let edited = (0..).zip(&new.facts.units).filter(|(_, unit)| !known.contains(&identity(unit)));
    seeds.units.extend(edited.map(|(index, _)| (new, index)));
    let Some(old) = old else { return };
    // A statement that declares nothing runs for whoever imports the file.
    let statements = |module: &Module| -> BTreeSet<u64> {
        module.facts.units.iter().filter(|unit| unit.label.is_none()).map(|unit| unit.full).collect()
    };
    if statements(old) != statements(new) {
        seeds.modules.push(&new.path);
    }
    let kept: FxHashSet<_> = new.facts.aliases.iter().map(|alias| (alias.to, alias.signature)).collect();
    for alias in old.facts.aliases.iter().filter(|alias| !kept.contains(&(alias.to, alias.signature))) {
        seed_rebound(seeds, new, alias.to);
    }
}

/// A name that is gone, or stands for something else.
fn seed_rebound<'g>(seeds: &mut Seeds<'g>, module: &'g Module, name: Target) {
    match name {
        Target::Local(name) => {
            seeds.units.extend(module.facts.uses_of(Root::Local(name)).iter().map(|used| (module, used.unit)))
        }
        Target::Export(name) => seeds.exports.push((&module.path, name)),
        Target::Star => seeds.modules.push(&module.path),
    }
}
