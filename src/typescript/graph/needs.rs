//! Which declarations the checker can consult while it checks some code. It follows names forwards, where `route`
//! follows them backwards, and it too may over-approximate, never under.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Graph, Module};
use crate::typescript::syntax::{Alias, Def, Level, Members, Name, Root, Target, Use};

/// By file, the indexes of the units that are needed.
pub type Needed<'g> = FxHashMap<&'g str, FxHashSet<u32>>;

/// One file's facts, turned round.
struct Index<'g> {
    uses: Vec<Vec<&'g Use>>,
    definers: FxHashMap<Name, Vec<u32>>,
    aliases: FxHashMap<Target, Vec<&'g Alias>>,
}

enum Step<'g> {
    /// With `true`, its sealed code is checked too.
    Unit(&'g Module, u32, bool),
    Name(&'g Module, Root, Members),
    Export(&'g Module, Members),
}

/// All that checking the units of `checked` can consult, in the files that can lead to one of `watched`.
/// `None` where an import cannot be followed.
pub fn needed_by<'g>(graph: &'g Graph, checked: &[(&'g Module, u32)], watched: &[&'g Module]) -> Option<Needed<'g>> {
    let (mut relevant, mut paths) = (watched.to_vec(), watched.iter().map(|it| &*it.path).collect::<FxHashSet<_>>());
    for at in 0.. {
        let Some(module) = relevant.get(at).copied() else { break };
        relevant.extend(graph.importers(&module.path).map(|found| found.0).filter(|it| paths.insert(&it.path)));
    }
    if graph.modules().any(|module| module.blind) {
        return None;
    }
    let (indexes, seen, needed) = Default::default();
    let steps = checked.iter().map(|(module, unit)| Step::Unit(module, *unit, true)).collect();
    let mut walk = Walk { graph, steps, indexes, seen, needed };
    for module in relevant {
        // Any code can see these without an import.
        let is_ambient = |def: &Def| module.facts.script || matches!(def, Def::Global | Def::Augment(..));
        walk.units_with(module, is_ambient);
        walk.steps.extend(module.facts.umd.then_some(Step::Export(module, Members::NONE)));
    }
    while let Some(step) = walk.steps.pop() {
        let (Step::Unit(module, ..) | Step::Name(module, ..) | Step::Export(module, _)) = step;
        if paths.contains(&*module.path) {
            walk.take(module, step);
        }
    }
    Some(walk.needed)
}

struct Walk<'g> {
    graph: &'g Graph,
    steps: Vec<Step<'g>>,
    indexes: FxHashMap<&'g str, Index<'g>>,
    seen: FxHashSet<(&'g str, Option<Root>, Members)>,
    needed: Needed<'g>,
}

impl<'g> Walk<'g> {
    fn units_with(&mut self, module: &'g Module, wanted: impl Fn(&Def) -> bool) {
        let units = (0..).zip(&module.facts.units).filter(|(_, unit)| unit.defs.iter().any(&wanted));
        self.steps.extend(units.map(|(index, _)| Step::Unit(module, index, false)));
    }

    /// Indexes a file, and takes what any of its code can depend on.
    fn enter(&mut self, module: &'g Module) {
        let facts = &*module.facts;
        let (definers, aliases) = Default::default();
        let mut index = Index { uses: vec![Vec::new(); facts.units.len()], definers, aliases };
        facts.uses.iter().for_each(|used| index.uses[used.unit as usize].push(used));
        facts.aliases.iter().for_each(|alias| index.aliases.entry(alias.to).or_default().push(alias));
        for (at, unit) in (0..).zip(&facts.units) {
            for def in &unit.defs {
                if let Def::Local(name, _) = def {
                    index.definers.entry(*name).or_default().push(at);
                }
            }
        }
        self.indexes.insert(&module.path, index);
        self.units_with(module, |def| matches!(def, Def::Whole | Def::Local(Name::FLOW, _)));
        let implied = facts.specifiers.len()..module.targets.len();
        self.steps.extend(implied.map(|at| Step::Name(module, Root::Module(at as u32), Members::NONE)));
    }

    fn take(&mut self, module: &'g Module, step: Step<'g>) {
        if !self.indexes.contains_key(&*module.path) {
            self.enter(module);
        }
        match step {
            Step::Unit(_, unit, checked) => self.unit(module, unit, checked),
            Step::Name(_, root, members) if self.seen.insert((&module.path, Some(root), members)) => {
                self.name(module, root, members)
            }
            Step::Export(_, members) if self.seen.insert((&module.path, None, members)) => self.export(module, members),
            _ => {}
        }
    }

    fn unit(&mut self, module: &'g Module, unit: u32, checked: bool) {
        if !self.needed.entry(&module.path).or_default().insert(unit) && !checked {
            return;
        }
        for used in
            self.indexes[&*module.path].uses[unit as usize].iter().filter(|it| checked || it.level < Level::Sealed)
        {
            let whole = used.passes_this(self.graph.takers_of_this());
            self.steps.push(Step::Name(module, used.root, if whole { Members::NONE } else { used.members }));
        }
    }

    fn name(&mut self, module: &'g Module, root: Root, members: Members) {
        let graph = self.graph;
        match root {
            Root::Module(specifier) => {
                let targets = module.targets_of(specifier).iter().filter_map(|file| graph.get(file));
                self.steps.extend(targets.map(|target| Step::Export(target, members)));
            }
            Root::Local(name) => {
                let definers = self.indexes[&*module.path].definers.get(&name).into_iter().flatten();
                self.steps.extend(definers.map(|unit| Step::Unit(module, *unit, false)));
                let factories = graph.settings.jsx_factories.iter().filter(|_| name == Name::JSX);
                self.steps.extend(factories.map(|factory| Step::Name(module, Root::Local(*factory), Members::NONE)));
                self.aliases(module, Target::Local(name), members.names());
            }
        }
    }

    fn aliases(&mut self, module: &'g Module, target: Target, members: &[Name]) {
        for alias in self.indexes[&*module.path].aliases.get(&target).into_iter().flatten() {
            let members = Members::fit(alias.members.names().iter().chain(members).copied()).0;
            self.steps.push(Step::Name(module, alias.root, members));
        }
    }

    fn export(&mut self, module: &'g Module, members: Members) {
        let aliases = &self.indexes[&*module.path].aliases;
        let stands_in = Name::interop().into_iter().any(|name| aliases.contains_key(&Target::Export(name)));
        let Some((&head, rest)) = members.names().split_first().filter(|_| !module.facts.opaque && !stands_in) else {
            let offered = module.facts.aliases.iter().filter(|alias| !matches!(alias.to, Target::Local(_)));
            self.steps.extend(offered.map(|alias| Step::Name(module, alias.root, alias.members)));
            return self.units_with(module, |_| module.facts.opaque);
        };
        self.aliases(module, Target::Export(head), rest);
        self.aliases(module, Target::Star, members.names());
        if head == Name::of("default") && !self.graph.has_own_default(&module.path) {
            self.steps.push(Step::Export(module, Members::fit(rest.iter().copied()).0));
        }
    }
}
