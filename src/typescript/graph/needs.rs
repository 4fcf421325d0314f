//! Which declarations the checker can consult while it checks some code. It follows names forwards, where `route`
//! follows them backwards, and it too may over-approximate, never under.

use rustc_hash::{FxHashMap, FxHashSet};

use super::modules::{Graph, Module};
use crate::typescript::syntax::{Def, Level, Members, Name, Root, Target};

/// By file, the indexes of the units that are needed.
pub type NeededByFile<'g> = FxHashMap<&'g str, FxHashSet<u32>>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Depth {
    /// Only its type is consulted.
    Type,
    /// It is checked, its sealed code too.
    AllCode,
}

enum Visit<'g> {
    Unit(&'g Module, u32, Depth),
    Name(&'g Module, Root, Members),
    Export(&'g Module, Members),
}

/// All that checking the units of `checked` can consult, in the files that can lead to one of `watched`.
/// `None` where an import cannot be followed.
pub fn needed_by<'g>(
    graph: &'g Graph,
    checked: &[(&'g Module, u32)],
    watched: &[&'g Module],
) -> Option<NeededByFile<'g>> {
    let relevant = graph.dependents(watched);
    if graph.modules().any(|module| module.has_lost_import) {
        return None;
    }
    let (entered, seen, needed) = Default::default();
    let visits = checked.iter().map(|(module, unit)| Visit::Unit(module, *unit, Depth::AllCode)).collect();
    let mut walk = Walk { graph, visits, entered, seen, needed };
    for &module in relevant.values() {
        // Any code can see these without an import.
        let is_ambient =
            |def: &Def| module.facts.script || matches!(def, Def::Global | Def::GlobalName(_) | Def::Augment(..));
        walk.units_with(module, is_ambient);
        walk.visits.extend(module.facts.umd.then_some(Visit::Export(module, Members::NONE)));
    }
    while let Some(visit) = walk.visits.pop() {
        let (Visit::Unit(module, ..) | Visit::Name(module, ..) | Visit::Export(module, _)) = visit;
        if relevant.contains_key(&*module.path) {
            walk.take(module, visit);
        }
    }
    Some(walk.needed)
}

struct Walk<'g> {
    graph: &'g Graph,
    visits: Vec<Visit<'g>>,
    entered: FxHashSet<&'g str>,
    seen: FxHashSet<(&'g str, Option<Root>, Members)>,
    needed: NeededByFile<'g>,
}

impl<'g> Walk<'g> {
    fn units_with(&mut self, module: &'g Module, wanted: impl Fn(&Def) -> bool) {
        let units = (0..).zip(&module.facts.units).filter(|(_, unit)| unit.defs.iter().any(&wanted));
        self.visits.extend(units.map(|(index, _)| Visit::Unit(module, index, Depth::Type)));
    }

    /// Takes what any code of a file can depend on.
    fn enter(&mut self, module: &'g Module) {
        let facts = &*module.facts;
        self.units_with(module, |def| matches!(def, Def::Whole | Def::Local(Name::FLOW, _)));
        let implied = facts.specifiers.len()..module.targets.len();
        self.visits.extend(implied.map(|at| Visit::Name(module, Root::Module(at as u32), Members::NONE)));
    }

    fn take(&mut self, module: &'g Module, visit: Visit<'g>) {
        if self.entered.insert(&module.path) {
            self.enter(module);
        }
        match visit {
            Visit::Unit(_, unit, depth) => self.unit(module, unit, depth),
            Visit::Name(_, root, members) if self.seen.insert((&module.path, Some(root), members)) => {
                self.name(module, root, members)
            }
            Visit::Export(_, members) if self.seen.insert((&module.path, None, members)) => {
                self.export(module, members)
            }
            _ => {}
        }
    }

    fn unit(&mut self, module: &'g Module, unit: u32, depth: Depth) {
        let checked = depth == Depth::AllCode;
        if !self.needed.entry(&module.path).or_default().insert(unit) && !checked {
            return;
        }
        for used in module.facts.uses_in(unit).filter(|it| checked || it.level < Level::Sealed) {
            let whole = used.passes_this(self.graph.takers_of_this());
            self.visits.push(Visit::Name(module, used.root, if whole { Members::NONE } else { used.members }));
        }
    }

    fn name(&mut self, module: &'g Module, root: Root, members: Members) {
        let graph = self.graph;
        match root {
            Root::Module(specifier) => {
                let targets = module.targets_of(specifier).iter().filter_map(|file| graph.get(file));
                self.visits.extend(targets.map(|target| Visit::Export(target, members)));
            }
            Root::Local(name) => {
                self.visits.extend(module.facts.definers_of(name).map(|unit| Visit::Unit(module, unit, Depth::Type)));
                let factories = graph.settings.jsx_factories.iter().filter(|_| name == Name::JSX);
                self.visits.extend(factories.map(|factory| Visit::Name(module, Root::Local(*factory), Members::NONE)));
                self.aliases(module, Target::Local(name), members.names());
            }
        }
    }

    fn aliases(&mut self, module: &'g Module, target: Target, members: &[Name]) {
        for alias in module.facts.aliases_to(target) {
            let members = Members::fit(alias.members.names().iter().chain(members).copied()).0;
            self.visits.push(Visit::Name(module, alias.root, members));
        }
    }

    fn export(&mut self, module: &'g Module, members: Members) {
        let stands_in = Name::interop().into_iter().any(|name| module.exports(name));
        let Some((&head, rest)) = members.names().split_first().filter(|_| !module.facts.opaque && !stands_in) else {
            let offered = module.facts.aliases.iter().filter(|alias| !matches!(alias.to, Target::Local(_)));
            self.visits.extend(offered.map(|alias| Visit::Name(module, alias.root, alias.members)));
            return self.units_with(module, |_| module.facts.opaque);
        };
        self.aliases(module, Target::Export(head), rest);
        self.aliases(module, Target::Star, members.names());
        if head == Name::of("default") && !self.graph.has_own_default(&module.path) {
            self.visits.push(Visit::Export(module, Members::fit(rest.iter().copied()).0));
        }
    }
}
