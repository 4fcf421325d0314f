//! Chooses the files whose diagnostics can differ between two states of a project.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::confirm;
use super::diff::{Key, diff, edited_units};
use super::exports::{Origin, export_names, origins};
use super::route::{Change, Extent, Hit, Router, Via};
use super::{Graph, Module};
use crate::base::error::Result;
use crate::base::path::FilePath;
use crate::typescript::files::{in_node_modules, is_javascript};
use crate::typescript::syntax::{Def, Level, Meaning, Name, Target, Unit};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Cause {
    Edited,
    Entered,
    Retargeted,
    /// It uses this export of that file; with the default name, any export.
    Uses(FilePath, Name),
    Augmented(FilePath),
    /// Code elsewhere names one of its declarations by a route that changed.
    Reexported(FilePath),
    /// It has errors whose wording or place can depend on the change.
    HasErrors,
    /// It shares a declaration with a checked file that has errors.
    Merges,
    Blind,
}

#[derive(Debug, Clone)]
pub struct Marked {
    pub cause: Cause,
    /// The units that use a changed name; `None` where anything in the file can differ.
    pub units: Option<FxHashSet<u32>>,
}

#[derive(Debug)]
pub enum Scope {
    /// With the reason.
    Everything(String),
    Files(FxHashMap<FilePath, Marked>),
}

/// Gives a file's declarations before and after the change, where the compiler can print both.
pub type Printer<'p> = dyn FnMut(&FilePath) -> Result<Option<[String; 2]>> + 'p;

#[derive(Clone)]
pub struct Planner<'g> {
    old: &'g Graph,
    new: &'g Graph,
    has_errors: &'g dyn Fn(&Module) -> bool,
    router: Router<'g>,
    marked: FxHashMap<FilePath, Marked>,
    fired: FxHashSet<(&'g str, u32)>,
    whole: FxHashSet<&'g str>,
    exports_changed: bool,
    widened: Option<String>,
}

impl<'g> Planner<'g> {
    /// `new` is `old` with a patch on it.
    pub fn new(old: &'g Graph, new: &'g Graph, has_errors: &'g dyn Fn(&Module) -> bool) -> Self {
        let (marked, fired, whole) = Default::default();
        Self {
            old,
            new,
            has_errors,
            router: Router::new(new, Extent::Project),
            marked,
            fired,
            whole,
            exports_changed: false,
            widened: None,
        }
    }

    pub fn plan(mut self, print: &mut Printer) -> Result<Scope> {
        let mut suspects = Vec::new();
        for file in self.new.patched() {
            match (self.old.get(file), self.new.get(file)) {
                (Some(old), Some(new)) => suspects.push((old, new, self.compare(old, new))),
                (Some(module), None) | (None, Some(module)) => self.enter_or_leave(module),
                (None, None) => {}
            }
        }
        if let Some(name) = self.reordered() {
            self.widen(name, "now comes in another order among files whose declarations merge");
        }
        self.run(usize::MAX);
        for (old, new, keys) in suspects {
            if !keys.is_empty() && self.widened.is_none() {
                self.resolve_suspects(old, new, &keys, print)?;
            }
        }
        self.mark_partners();
        Ok(self.widened.map_or(Scope::Files(self.marked), Scope::Everything))
    }

    fn widen(&mut self, file: &str, why: &str) {
        self.widened.get_or_insert_with(|| format!("{file} {why}"));
    }

    fn mark(&mut self, module: &Module, cause: impl FnOnce() -> Cause, unit: Option<u32>) {
        if !self.marked.contains_key(&module.path) {
            self.marked.insert(module.path.clone(), Marked { cause: cause(), units: Some(FxHashSet::default()) });
        }
        let marked = self.marked.get_mut(&module.path).expect("just inserted");
        match (&mut marked.units, unit) {
            (Some(units), Some(unit)) => drop(units.insert(unit)),
            (units, _) => *units = None,
        }
    }

    fn enter_or_leave(&mut self, module: &'g Module) {
        let facts = &*module.facts;
        if self.new.get(&module.path).is_some() {
            self.mark(module, || Cause::Entered, None);
        }
        if facts.umd || (facts.script && !facts.merges.is_empty()) {
            self.widen(&module.path, "declares globals, and enters or leaves the program");
        }
        for def in
            facts.units.iter().flat_map(|unit| &unit.defs).filter(|def| matches!(def, Def::Global | Def::Augment(..)))
        {
            self.changed(module, Key::of(facts, *def));
        }
        self.router.export(&module.path, Change::WHOLE);
        if self.new.get(&module.path).is_none() {
            self.routes_removed(module, export_names(self.old, module).names.into_keys());
        }
    }

    /// Starts the changes that are certain, and returns those that are only suspected.
    fn compare(&mut self, old: &'g Module, new: &'g Module) -> Vec<Key<'g>> {
        let edited = old.facts.source.hash != new.facts.source.hash;
        if edited {
            self.marked
                .insert(new.path.clone(), Marked { cause: Cause::Edited, units: edited_units(&old.facts, &new.facts) });
        }
        for (index, targets) in new.targets.iter().enumerate() {
            let before = match new.facts.specifiers.get(index) {
                Some(text) => old.facts.specifiers.iter().position(|known| known == text),
                None => Some(index - new.facts.specifiers.len() + old.facts.specifiers.len()),
            };
            if before.and_then(|before| old.targets.get(before)).is_some_and(|before| before != targets) {
                self.mark(new, || Cause::Retargeted, None);
                self.router.retarget(new, index as u32);
            }
        }
        if !edited {
            return Vec::new();
        }
        if !old.facts.parsed || !new.facts.parsed {
            self.widen(&new.path, "cannot be parsed");
        } else if old.facts.header != new.facts.header {
            self.widen(&new.path, "changed a `/// <reference>`, a pragma, or whether it is a module");
        } else if in_node_modules(&new.real) {
            // The compiler keeps one of several copies of a package, so importers of another copy see this one.
            self.widen(&new.path, "belongs to an installed package");
        }
        let mut differences = diff(&old.facts, &new.facts);
        if is_javascript(&new.path) || new.facts.script {
            differences.changed.append(&mut differences.suspect);
        }
        differences.changed.iter().for_each(|key| self.changed(new, *key));
        for name in &differences.appeared {
            self.router.appeared(new, *name);
            if new.facts.script {
                self.widen(&new.path, "added or removed a global");
            }
        }
        // "Has no exported member" is worded after the names that the module declares.
        if differences.relisted {
            for (importer, _) in
                self.new.importers(&new.path).filter(|(importer, _)| (self.has_errors)(importer)).collect::<Vec<_>>()
            {
                self.mark(importer, || Cause::HasErrors, None);
            }
        }
        let mut exports = differences.exports;
        for specifier in differences.stars {
            exports.extend(self.star(self.old, old, specifier).into_iter().chain(self.star(self.new, new, specifier)));
        }
        exports.iter().for_each(|name| self.router.export(&new.path, Change::WHOLE.under(*name)));
        self.routes_removed(old, exports);
        differences.suspect
    }

    /// The names that `export * from specifier` brings. Where they cannot be listed, all of the module has changed.
    fn star(&mut self, graph: &'g Graph, module: &'g Module, specifier: &str) -> Vec<Name> {
        let Some(index) = module.facts.specifiers.iter().position(|known| &**known == specifier) else {
            return Vec::new();
        };
        let lists: Vec<_> = module
            .targets_of(index as u32)
            .iter()
            .filter_map(|file| Some(export_names(graph, graph.get(file)?)))
            .collect();
        if lists.is_empty() || lists.iter().any(|list| !list.is_complete) {
            self.router.export(&module.path, Change::WHOLE);
        }
        lists.into_iter().flat_map(|list| list.names.into_keys()).collect()
    }

    /// A declaration file names an inferred type through some export of it, in a file that may never mention it.
    fn routes_removed(&mut self, old: &'g Module, names: impl IntoIterator<Item = Name>) {
        if !self.new.settings.emits_declarations {
            return;
        }
        for origin in names.into_iter().flat_map(|name| origins(self.old, old, name)).collect::<Vec<_>>() {
            self.origin_changed(origin, Cause::Reexported(old.path.clone()));
        }
    }

    fn origin_changed(&mut self, origin: Origin<'g>, cause: Cause) {
        let (Origin::Declaration(module, _) | Origin::Namespace(module)) = origin else { return };
        let Some(module) = self.new.get(&module.path) else { return };
        self.mark(module, || cause, None);
        match origin {
            Origin::Declaration(_, name) => self.changed(module, Key::Local(name, Meaning::ALL)),
            _ => self.changed(module, Key::Whole),
        }
    }

    fn changed(&mut self, module: &'g Module, key: Key<'g>) {
        match key {
            Key::Local(_, meaning) if module.facts.script && meaning != Meaning::NARROWED => {
                self.changed(module, Key::Global)
            }
            Key::Local(name, meaning) => self.router.local(module, name, Change::of(meaning)),
            Key::Global => self.widen(&module.path, "has a global declaration that the change reaches"),
            Key::Augment(specifier, name) => self.augment(module, specifier, name),
            Key::Whole if self.whole.insert(&module.path) => {
                self.router.export(&module.path, Change::WHOLE);
                if self.new.get(&module.path).is_some() {
                    self.mark(module, || Cause::Blind, None);
                    (0..module.facts.units.len() as u32).for_each(|unit| self.fire(module, unit));
                }
            }
            Key::Whole => {}
        }
    }

    fn augment(&mut self, by: &'g Module, specifier: &str, name: Name) {
        let versions = [self.old.get(&by.path), self.new.get(&by.path)].into_iter().flatten();
        let files = versions.flat_map(|it| {
            it.facts.specifiers.iter().position(|known| &**known == specifier).map(|at| it.targets_of(at as u32))
        });
        let targets: Vec<Option<&Module>> =
            files
                .flat_map(|files| {
                    if files.is_empty() { vec![None] } else { files.iter().map(|file| self.new.get(file)).collect() }
                })
                .collect();
        for target in targets {
            let found = target.map_or(vec![Origin::Unknown], |target| origins(self.new, target, name));
            if found.iter().any(|origin| !matches!(origin, Origin::Declaration(..))) {
                return self
                    .widen(&by.path, &format!("augments {specifier:?} in a way that cannot be followed by name"));
            }
            // A name that the target lacks is added to its scope, where any of its code may already use it.
            let added = target.filter(|_| found.is_empty()).map(Origin::Namespace);
            found
                .into_iter()
                .chain(added)
                .for_each(|origin| self.origin_changed(origin, Cause::Augmented(by.path.clone())));
        }
    }

    fn fire(&mut self, module: &'g Module, unit: u32) {
        if self.fired.insert((&module.path, unit)) {
            module.facts.units[unit as usize]
                .defs
                .iter()
                .for_each(|def| self.changed(module, Key::of(&module.facts, *def)));
        }
    }

    /// Follows what is queued, until nothing is left or more than `most` files are marked.
    fn run(&mut self, most: usize) {
        while self.widened.is_none() && self.marked.len() <= most {
            let arrivals = self.router.run();
            if arrivals.is_empty() {
                return;
            }
            arrivals.into_iter().for_each(|it| self.hit(it.module, it.hit, it.via));
        }
    }

    fn hit(&mut self, module: &'g Module, hit: Hit<'g>, via: Via<'g>) {
        let cause = || via.map_or(Cause::Edited, |(file, name)| Cause::Uses(file.clone(), name));
        match hit {
            Hit::Use(used) => {
                self.mark(module, cause, Some(used.unit));
                if used.level < Level::Sealed {
                    self.fire(module, used.unit);
                }
            }
            // Imports and exports belong to no unit, and are checked whenever their file is.
            Hit::Alias(_) => self.mark(module, cause, Some(u32::MAX)),
            Hit::Implied | Hit::AnyExportMayDiffer => self.mark(module, cause, None),
            Hit::ExportCameOrWent if (self.has_errors)(module) => self.mark(module, || Cause::HasErrors, None),
            Hit::ExportCameOrWent => {}
            Hit::Export(_) if module.facts.umd => self.changed(module, Key::Global),
            Hit::Export(_) if !std::mem::replace(&mut self.exports_changed, true) => {
                self.new.modules().filter(|module| module.blind).for_each(|module| self.changed(module, Key::Whole));
            }
            Hit::Export(_) => {}
        }
    }

    fn resolve_suspects(
        &mut self,
        old: &'g Module,
        new: &'g Module,
        keys: &[Key<'g>],
        print: &mut Printer,
    ) -> Result<()> {
        let confirm::Spread { mut exports, beyond, users } =
            confirm::spread(self.new, new, false, |router| confirm::seed(router, new, keys));
        // Within the file, whatever uses a suspect name is checked in any case.
        users.into_iter().for_each(|unit| self.mark(new, || Cause::Edited, Some(unit)));
        beyond.into_iter().for_each(|key| self.changed(new, key));
        self.run(usize::MAX);
        // Printing costs as much as a check, so it is worth it only where it can spare one.
        let mut trial = self.clone();
        exports.iter().for_each(|change| trial.router.export(&new.path, *change));
        trial.run(self.marked.len());
        if self.widened.is_none()
            && (trial.widened.is_some() || trial.marked.len() > self.marked.len())
            && let Some([before, after]) = print(&new.path)?
        {
            let unchanged = confirm::unchanged_exports([&old.facts, &new.facts], [&before, &after]);
            exports.retain(|change| !unchanged.contains(&change.members.head()));
        }
        exports.iter().for_each(|change| self.router.export(&new.path, *change));
        self.run(usize::MAX);

        Ok(())
    }

    /// Declarations that merge across files are checked together, once, so one file's errors can come from another's check.
    fn mark_partners(&mut self) {
        let graph = self.new;
        let with_errors =
            self.marked.keys().filter_map(|file| graph.get(file)).filter(|module| (self.has_errors)(module));
        let (mut names, mut augmented) = (FxHashSet::default(), Vec::new());
        for module in with_errors {
            names.extend(module.facts.merges.iter().copied().chain(module.facts.units.iter().flat_map(Unit::declared)));
            for def in module.facts.units.iter().flat_map(|unit| &unit.defs) {
                let Def::Augment(specifier, name) = *def else { continue };
                let targets = module.targets_of(specifier).iter().filter_map(|file| graph.get(file));
                augmented.extend(targets.flat_map(|target| origins(graph, target, name)));
            }
        }
        if names.is_empty() {
            return;
        }
        let merging = graph.modules().filter(|module| module.facts.merges.iter().any(|name| names.contains(name)));
        let homes = augmented
            .into_iter()
            .filter_map(|origin| if let Origin::Declaration(home, _) = origin { Some(home) } else { None });
        merging.chain(homes).for_each(|module| self.mark(module, || Cause::Merges, None));
    }

    /// A file whose place has changed among others that declare the same global or augment the same name.
    fn reordered(&self) -> Option<&'g str> {
        if std::sync::Arc::ptr_eq(&self.old.order, &self.new.order) {
            return None;
        }
        let merging = |graph: &'g Graph, other: &'g Graph| {
            graph
                .modules()
                .filter(|it| !it.facts.merges.is_empty() && other.get(&it.path).is_some())
                .map(|it| &*it.path)
                .collect::<Vec<_>>()
        };
        let (before, after) = (merging(self.old, self.new), merging(self.new, self.old));
        if before == after {
            return None;
        }
        let by_name = |files: Vec<&'g str>| {
            let mut names: BTreeMap<Name, Vec<&str>> = BTreeMap::new();
            for module in files.into_iter().filter_map(|file| self.new.get(file)) {
                module.facts.merges.iter().for_each(|name| names.entry(*name).or_default().push(&module.path));
            }
            names
        };
        let before = by_name(before);
        by_name(after).into_iter().find(|(name, files)| before.get(name) != Some(files)).map(|(_, files)| files[0])
    }
}

impl Cause {
    pub fn describe(&self, graph: &Graph) -> String {
        match self {
            Self::Edited => "was edited".to_owned(),
            Self::Entered => "entered the program".to_owned(),
            Self::Retargeted => "has an import that now resolves elsewhere".to_owned(),
            Self::Uses(file, name) => {
                let label = graph.get(file).and_then(|module| {
                    let direct = module.facts.aliases_to(Target::Export(*name)).next().map(|alias| &*alias.label);
                    direct.or_else(|| export_names(graph, module).names.get(name).copied())
                });
                label.map_or_else(
                    || format!("uses a changed or removed export of {file}"),
                    |label| format!("uses `{label}` of {file}"),
                )
            }
            Self::Augmented(by) => format!("is augmented by {by}"),
            Self::Reexported(by) => format!("declares a name that {by} exported"),
            Self::HasErrors => "has errors whose wording or place can depend on the change".to_owned(),
            Self::Merges => "shares a declaration with a re-checked file that has errors".to_owned(),
            Self::Blind => "has an import that cannot be followed".to_owned(),
        }
    }
}
