//! Who uses changed code, bodies included. This is what a change can do at run time, not only to types.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::route::{Change, Hit, Router};
use super::{Graph, Module};
use crate::base::path::FilePath;
use crate::typescript::syntax::{Def, Meaning, Name, Unit};

pub struct Reached<'g> {
    pub module: &'g Module,
    /// `None` where only an import or an export was reached.
    pub unit: Option<&'g Unit>,
    pub distance: u32,
}

/// All that uses the `edited` units or the `removed` exports, nearest first. A default name stands for every export.
pub fn reached_by<'g>(
    graph: &'g Graph,
    edited: &[(&'g Module, u32)],
    removed: &[(&'g FilePath, Name)],
) -> Vec<Reached<'g>> {
    let mut router = Router::new(graph, false);
    removed.iter().for_each(|(file, name)| router.export(file, export_change(*name)));
    let (mut reached, mut seen, mut frontier) = (Vec::new(), FxHashSet::default(), edited.to_vec());
    for distance in 0.. {
        for (module, index) in frontier.drain(..).filter(|(module, index)| seen.insert((&*module.path, *index))) {
            let unit = module.facts.units.get(index as usize);
            reached.push(Reached { module, unit, distance });
            let Some(unit) = unit else { continue };
            if let Some((label, _)) = unit.label.as_ref().filter(|_| unit.is_initializer) {
                router.local(module, Name::of(label), Change::of(Meaning::VALUE));
            }
            for def in &unit.defs {
                match *def {
                    Def::Local(name, meaning) => router.local(module, name, Change::of(meaning)),
                    Def::Augment(specifier, name) => {
                        module.targets_of(specifier).iter().for_each(|file| router.export(file, export_change(name)))
                    }
                    Def::Whole => router.export(&module.path, Change::WHOLE),
                    Def::Global => {}
                }
            }
        }
        router.run();
        frontier.extend(router.hits.drain(..).filter_map(|(module, hit, _)| match hit {
            Hit::Use(used) => Some((module, used.unit)),
            Hit::Alias(_) | Hit::Reshaped { whole: true } => Some((module, u32::MAX)),
            _ => None,
        }));
        if frontier.is_empty() {
            break;
        }
    }
    reached
}

fn export_change(name: Name) -> Change {
    if name == Name::default() { Change::WHOLE } else { Change::of(Meaning::ANY).under(name) }
}

/// The places that name an export of `module`, under any alias.
pub fn references<'g>(graph: &'g Graph, module: &'g Module, name: Name) -> Vec<(&'g Module, Range<u32>)> {
    let mut router = Router::new(graph, false);
    router.export(&module.path, export_change(name));
    for alias in module.facts.aliases_to(crate::typescript::syntax::Target::Export(name)) {
        if let crate::typescript::syntax::Root::Local(local) = alias.root {
            router.local(module, local, Change::of(Meaning::ANY));
        }
    }
    router.run();
    let place = |(module, hit, _): (&'g Module, Hit<'g>, _)| match hit {
        Hit::Use(used) if used.end > used.start => Some((module, used.start..used.end)),
        Hit::Alias(alias) if &*alias.label != "*" => {
            let declares =
                module.facts.units.iter().any(|unit| unit.label.as_ref().is_some_and(|label| label.1 == alias.range));
            (!declares).then(|| (module, alias.range.clone()))
        }
        _ => None,
    };
    router.hits.into_iter().filter_map(place).collect()
}
