//! Which declarations the checker can consult while it checks some code. It follows names forwards, where `route`
//! follows them backwards, and it too may over-approximate, never under.

use rustc_hash::{FxHashMap, FxHashSet};

use super::modules::{Graph, Module};
use crate::base::path::FilePath;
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

enum Visit {
    Unit(u32, Depth),
    Name(Root, Members),
    Export(Members),
}

/// All that checking the units of `checked` can consult, in the files that can lead to one of `watched`.
/// `None` where an import cannot be followed.
pub fn needed_by<'g>(
    graph: &'g Graph,
    checked: &[(&'g Module, u32)],
    watched: &[&'g Module],
) -> Option<NeededByFile<'g>> {
    if graph.modules().any(|module| module.has_lost_import) {
        return None;
    }
    let mut files: Vec<File> = graph.dependents(watched).into_values().map(File::new).collect();
    let indexes: Indexes = files.iter().enumerate().map(|(index, file)| (&*file.module.path, index)).collect();
    let mut visits = Visits::new();
    for (module, unit) in checked {
        visits.extend(indexes.get(&*module.path).map(|&file| (file, Visit::Unit(*unit, Depth::AllCode))));
    }
    for (index, file) in files.iter_mut().enumerate() {
        Step { graph, indexes: &indexes, index, file, visits: &mut visits }.ambient();
    }
    while let Some((index, visit)) = visits.pop() {
        Step { graph, indexes: &indexes, index, file: &mut files[index], visits: &mut visits }.take(visit);
    }
    Some(files.into_iter().filter(|it| !it.needed.is_empty()).map(|it| (&*it.module.path, it.needed)).collect())
}

/// A walk makes many thousands of visits, so it knows a file by its index and not by its path.
type Indexes<'g> = FxHashMap<&'g str, usize>;
type Visits = Vec<(usize, Visit)>;

/// What the walk has seen of one file.
struct File<'g> {
    module: &'g Module,
    is_entered: bool,
    /// For each specifier, its targets among the files of the walk.
    targets: Vec<Vec<usize>>,
    /// An import of any name can mean all of it.
    is_opaque: bool,
    seen: FxHashSet<(Option<Root>, Members)>,
    needed: FxHashSet<u32>,
}

impl<'g> File<'g> {
    fn new(module: &'g Module) -> Self {
        let (targets, seen, needed) = Default::default();
        Self { module, is_entered: false, targets, is_opaque: false, seen, needed }
    }
}

/// One visit to one file.
struct Step<'s, 'g> {
    graph: &'g Graph,
    indexes: &'s Indexes<'g>,
    index: usize,
    file: &'s mut File<'g>,
    visits: &'s mut Visits,
}

impl Step<'_, '_> {
    fn then(&mut self, visit: Visit) {
        if !matches!(visit, Visit::Name(root, members) if !self.file.seen.insert((Some(root), members))) {
            self.visits.push((self.index, visit));
        }
    }

    fn units_with(&mut self, wanted: impl Fn(&Def) -> bool) {
        let units = (0..).zip(&self.file.module.facts.units).filter(|(_, unit)| unit.defs.iter().any(&wanted));
        units.for_each(|(unit, _)| self.then(Visit::Unit(unit, Depth::Type)));
    }

    /// Any code can see these without an import.
    fn ambient(&mut self) {
        let facts = &self.file.module.facts;
        self.units_with(|def| facts.script || matches!(def, Def::Global | Def::GlobalName(_) | Def::Augment(..)));
        if facts.umd {
            self.then(Visit::Export(Members::NONE));
        }
    }

    /// Takes what any code of a file can depend on.
    fn enter(&mut self) {
        let module = self.file.module;
        let indexes_of =
            |files: &Vec<FilePath>| files.iter().filter_map(|it| self.indexes.get(&**it)).copied().collect();
        self.file.targets = module.targets.iter().map(indexes_of).collect();
        self.file.is_opaque = module.facts.opaque || Name::interop().into_iter().any(|name| module.exports(name));
        self.units_with(|def| matches!(def, Def::Whole | Def::Local(Name::FLOW, _)));
        for implied in module.facts.specifiers.len()..module.targets.len() {
            self.then(Visit::Name(Root::Module(implied as u32), Members::NONE));
        }
    }

    fn take(&mut self, visit: Visit) {
        if !std::mem::replace(&mut self.file.is_entered, true) {
            self.enter();
        }
        match visit {
            Visit::Unit(unit, depth) => self.unit(unit, depth),
            Visit::Name(root, members) => self.name(root, members),
            Visit::Export(members) => self.export(members),
        }
    }

    fn unit(&mut self, unit: u32, depth: Depth) {
        let checked = depth == Depth::AllCode;
        if !self.file.needed.insert(unit) && !checked {
            return;
        }
        let facts = &self.file.module.facts;
        let flow_calls = facts.flow_calls_in(&facts.units[unit as usize].range);
        let reads_all = checked || flow_calls.iter().any(|call| self.graph.looks_into(call.callee));
        for used in facts.uses_in(unit).filter(|it| reads_all || it.level < Level::Sealed) {
            let whole = used.passes_this(self.graph.takers_of_this());
            self.then(Visit::Name(used.root, if whole { Members::NONE } else { used.members }));
        }
    }

    fn name(&mut self, root: Root, members: Members) {
        match root {
            Root::Module(specifier) => {
                let targets = self.file.targets.get(specifier as usize).into_iter().flatten();
                self.visits.extend(targets.map(|&target| (target, Visit::Export(members))));
            }
            Root::Local(name) => {
                self.file.module.facts.definers_of(name).for_each(|unit| self.then(Visit::Unit(unit, Depth::Type)));
                for factory in self.graph.settings.jsx_factories.iter().filter(|_| name == Name::JSX) {
                    self.then(Visit::Name(Root::Local(*factory), Members::NONE));
                }
                self.aliases(Target::Local(name), members.names());
            }
        }
    }

    fn aliases(&mut self, target: Target, members: &[Name]) {
        for alias in self.file.module.facts.aliases_to(target) {
            self.then(Visit::Name(alias.root, Members::fit(alias.members.names().iter().chain(members).copied()).0));
        }
    }

    fn export(&mut self, members: Members) {
        let module = self.file.module;
        let Some((&head, rest)) = members.names().split_first().filter(|_| !self.file.is_opaque) else {
            return self.all_exports();
        };
        self.aliases(Target::Export(head), rest);
        self.aliases(Target::Star, members.names());
        if head == Name::of("default") && !self.graph.has_own_default(&module.path) {
            self.then(Visit::Export(Members::fit(rest.iter().copied()).0));
        }
    }

    fn all_exports(&mut self) {
        if !self.file.seen.insert((None, Members::NONE)) {
            return;
        }
        let facts = &self.file.module.facts;
        for alias in facts.aliases.iter().filter(|alias| !matches!(alias.to, Target::Local(_))) {
            self.then(Visit::Name(alias.root, alias.members));
        }
        self.units_with(|_| facts.opaque);
    }
}
