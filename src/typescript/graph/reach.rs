//! Who uses changed code, bodies included. This is what a change can do at run time, not only to types.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::modules::{Graph, Module};
use super::route::{Arrival, Change, Extent, Hit, Router};
use crate::base::path::FilePath;
use crate::typescript::syntax::{Def, Meaning, Name, Root, Target, Unit};

pub struct Reached<'g> {
    pub module: &'g Module,
    /// `None` where only an import or an export was reached.
    pub unit: Option<&'g Unit>,
    pub distance: u32,
}

/// Where a change starts.
#[derive(Default)]
pub struct Seeds<'g> {
    /// The units whose code differs.
    pub units: Vec<(&'g Module, u32)>,
    /// The exports that are gone, or stand for something else.
    pub exports: Vec<(&'g FilePath, Name)>,
    /// The files of which any export can behave otherwise.
    pub modules: Vec<&'g FilePath>,
}

/// All that uses the seeds, nearest first.
pub fn reached_by<'g>(graph: &'g Graph, seeds: Seeds<'g>) -> Vec<Reached<'g>> {
    let mut router = Router::new(graph, Extent::Project);
    for (file, name) in seeds.exports {
        router.export(file, export_change(name));
    }
    for file in seeds.modules {
        router.export(file, Change::WHOLE);
    }
    let mut frontier: Vec<(&Module, Option<u32>)> =
        seeds.units.into_iter().map(|(module, unit)| (module, Some(unit))).collect();
    let (mut reached, mut seen) = (Vec::new(), FxHashSet::default());
    for distance in 0.. {
        for (module, index) in frontier.drain(..).filter(|(module, index)| seen.insert((&*module.path, *index))) {
            let unit = index.map(|index| &module.facts.units[index as usize]);
            reached.push(Reached { module, unit, distance });
            if let Some(unit) = unit {
                pass_on(&mut router, module, unit);
            }
        }
        frontier.extend(router.run().into_iter().filter_map(|Arrival { module, hit, .. }| match hit {
            Hit::Use(used) => Some((module, Some(used.unit))),
            Hit::Alias(_) | Hit::Star | Hit::AnyExportMayDiffer => Some((module, None)),
            _ => None,
        }));
        if frontier.is_empty() {
            break;
        }
    }
    reached
}

/// At run time, everything that a unit defines changes with any of its code.
fn pass_on<'g>(router: &mut Router<'g>, module: &'g Module, unit: &Unit) {
    if let (Some((label, _)), true) = (&unit.label, unit.is_initializer) {
        router.local(module, Name::of(label), Change::of(Meaning::VALUE));
    }
    for def in &unit.defs {
        match *def {
            Def::Local(name, meaning) => router.local(module, name, Change::of(meaning)),
            Def::Augment(specifier, name) => {
                for file in module.targets_of(specifier) {
                    router.export(file, export_change(name));
                }
            }
            Def::Whole => router.export(&module.path, Change::WHOLE),
            Def::Global | Def::GlobalName(_) => {}
        }
    }
}

fn export_change(name: Name) -> Change {
    Change::of(Meaning::ANY).under(name)
}

/// The places that name an export of `module`, under any alias.
pub fn references<'g>(graph: &'g Graph, module: &'g Module, name: Name) -> Vec<(&'g Module, Range<u32>)> {
    let mut router = Router::new(graph, Extent::Project);
    router.export(&module.path, export_change(name));
    for alias in module.facts.aliases_to(Target::Export(name)) {
        if let Root::Local(local) = alias.root {
            router.local(module, local, Change::of(Meaning::ANY));
        }
    }
    let place = |Arrival { module, hit, .. }: Arrival<'g>| match hit {
        Hit::Use(used) if used.end > used.start => Some((module, used.start..used.end)),
        Hit::Alias(alias) if &*alias.label != "*" => {
            let is_at_alias = |unit: &Unit| unit.label.as_ref().is_some_and(|label| label.1 == alias.range);
            let declares =
                matches!(alias.root, Root::Local(name) if module.facts.declarations_of(name).any(is_at_alias));
            (!declares).then(|| (module, alias.range.clone()))
        }
        _ => None,
    };
    router.run().into_iter().filter_map(place).collect()
}
