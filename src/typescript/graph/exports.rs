//! Follows exports backwards, from the name that a module offers to the declaration behind it.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::modules::{Graph, Module};
use crate::typescript::syntax::{Alias, Name, Root, Target};

#[derive(Clone, Copy)]
pub enum Origin<'g> {
    Declaration(&'g Module, Name),
    Namespace(&'g Module),
    /// Behind an import that did not resolve, or in a module whose exports cannot be listed.
    Unknown,
}

pub struct Exports<'g> {
    /// Each with its spelling.
    pub names: BTreeMap<Name, &'g str>,
    pub is_complete: bool,
}

/// Every name that `module` exports, through `export *` too.
pub fn export_names<'g>(graph: &'g Graph, module: &'g Module) -> Exports<'g> {
    let (mut names, mut complete) = (BTreeMap::new(), true);
    let (mut pending, mut seen) = (vec![module], FxHashSet::from_iter([&module.path]));
    while let Some(at) = pending.pop() {
        complete &= !at.facts.opaque && !at.has_lost_import;
        for alias in &at.facts.aliases {
            match (alias.to, alias.root) {
                (Target::Export(name), _) if at.path == module.path || &*alias.label != "default" => {
                    names.insert(name, &*alias.label);
                }
                (Target::Star, Root::Module(specifier)) => {
                    let targets: Vec<_> = at.targets_of(specifier).iter().filter_map(|file| graph.get(file)).collect();
                    complete &= !targets.is_empty();
                    pending.extend(targets.into_iter().filter(|target| seen.insert(&target.path)));
                }
                _ => {}
            }
        }
    }
    Exports { names, is_complete: complete }
}

/// What `module` exports as `name`. Empty where it has no such export.
pub fn origins<'g>(graph: &'g Graph, module: &'g Module, name: Name) -> Vec<Origin<'g>> {
    Search::run(graph, module, Target::Export(name))
}

/// What `name` stands for within `module`.
pub fn origins_of_local<'g>(graph: &'g Graph, module: &'g Module, name: Name) -> Vec<Origin<'g>> {
    Search::run(graph, module, Target::Local(name))
}

struct Search<'g> {
    graph: &'g Graph,
    seen: FxHashSet<(&'g str, Target)>,
    found: Vec<Origin<'g>>,
}

impl<'g> Search<'g> {
    fn run(graph: &'g Graph, module: &'g Module, target: Target) -> Vec<Origin<'g>> {
        let mut search = Self { graph, seen: FxHashSet::default(), found: Vec::new() };
        search.target(module, target);
        search.found
    }

    fn target(&mut self, module: &'g Module, target: Target) {
        if !self.seen.insert((&module.path, target)) {
            return;
        }
        let facts = &*module.facts;
        facts.aliases_to(target).for_each(|alias| self.alias(module, alias, alias.members.names().first().copied()));
        match target {
            Target::Local(name) if facts.declarations_of(name).next().is_some() => {
                self.found.push(Origin::Declaration(module, name))
            }
            Target::Local(_) if facts.aliases_to(target).next().is_none() => self.found.push(Origin::Unknown),
            Target::Export(_) if facts.opaque => self.found.push(Origin::Unknown),
            Target::Export(name) if !module.exports(name) && name != Name::of("default") => {
                facts.aliases_to(Target::Star).for_each(|star| self.alias(module, star, Some(name)));
            }
            _ => {}
        }
    }

    fn alias(&mut self, module: &'g Module, alias: &Alias, member: Option<Name>) {
        let specifier = match alias.root {
            Root::Local(name) => return self.target(module, Target::Local(name)),
            Root::Module(specifier) => specifier,
        };
        let graph = self.graph;
        let mut targets = module.targets_of(specifier).iter().filter_map(|file| graph.get(file)).peekable();
        if targets.peek().is_none() {
            self.found.push(Origin::Unknown);
        }
        for target in targets {
            match member {
                Some(member) => self.target(target, Target::Export(member)),
                None => self.found.push(Origin::Namespace(target)),
            }
        }
    }
}
