//! Follows a change through one project's graph, and marks the files whose errors can differ.

use rustc_hash::FxHashSet;

use super::libraries::is_known_to_compiler;
use super::marks::{Cause, Marks, Spot};
use super::transition::Transition;
use crate::language::{Finding, ProjectErrors};
use crate::typescript::files::in_node_modules;
use crate::typescript::graph::*;
use crate::typescript::program::Program;
use crate::typescript::syntax::{Def, Level, Meaning, Name, Root, Use};

/// An inference whose code, or something that it uses, has changed. Its type may still be the same.
#[derive(Clone, Copy)]
pub struct Suspect<'g> {
    pub module: &'g Module,
    pub at: InferenceAt,
}

#[derive(Clone)]
pub struct Planner<'g> {
    pub old: &'g Graph,
    pub new: &'g Graph,
    errors: &'g ProjectErrors,
    program: &'g Program,
    router: Router<'g>,
    pub marks: Marks,
    /// Why everything has to be checked, once that is so.
    pub widened: Option<String>,
    /// Those that are not yet settled.
    pub suspects: Vec<Suspect<'g>>,
    ever_suspected: FxHashSet<(&'g str, InferenceAt)>,
    changed_units: FxHashSet<(&'g str, u32)>,
    /// The definitions that have changed, a local one in whichever meaning.
    changed_keys: FxHashSet<(&'g str, Key<'g>)>,
    changed_globals: FxHashSet<Name>,
    any_export_changed: bool,
}

impl<'g> Planner<'g> {
    /// Starts from what differs between the two graphs.
    pub fn new(transition: &Transition<'g>) -> Self {
        let (old, new, errors) = (&transition.old.graph, &transition.new.graph, transition.errors);
        let mut planner = Self {
            old,
            new,
            errors,
            program: transition.new,
            router: Router::new(new, Extent::Project),
            marks: Marks::default(),
            widened: None,
            suspects: Vec::new(),
            ever_suspected: FxHashSet::default(),
            changed_units: FxHashSet::default(),
            changed_keys: FxHashSet::default(),
            changed_globals: FxHashSet::default(),
            any_export_changed: false,
        };
        for file in new.patched() {
            match (old.get(file), new.get(file)) {
                (Some(before), Some(after)) => planner.compare(before, after),
                (Some(module), None) | (None, Some(module)) => planner.enter_or_leave(module),
                (None, None) => {}
            }
        }
        planner
    }

    fn widen(&mut self, file: &str, why: &str) {
        self.widened.get_or_insert_with(|| format!("{file} {why}"));
    }

    fn has_errors(&self, module: &Module) -> bool {
        self.errors.by_file.contains_key(&module.path)
    }

    fn enter_or_leave(&mut self, module: &'g Module) {
        let facts = &*module.facts;
        let enters = self.new.get(&module.path).is_some();
        if enters {
            self.marks.add(module, Spot::WholeFile, || Cause::Entered);
        }
        if facts.umd {
            self.widen(&module.path, "is a global namespace, and enters or leaves the program");
        }
        for def in facts.units.iter().flat_map(|unit| &unit.defs) {
            match *def {
                Def::Local(name, meaning) if facts.script && !meaning.stays_in_file() => {
                    self.global_changed(module, name)
                }
                Def::Global | Def::GlobalName(_) | Def::Augment(..) => self.changed(module, Key::of(facts, *def)),
                Def::Local(..) | Def::Whole => {}
            }
        }
        self.router.export(&module.path, Change::WHOLE);
        if !enters {
            self.routes_removed(module, export_names(self.old, module).names.into_keys());
        }
    }

    fn compare(&mut self, old: &'g Module, new: &'g Module) {
        let is_edited = old.facts.source.hash != new.facts.source.hash;
        if is_edited {
            self.marks.add(new, Spot::Basics, || Cause::Edited);
        }
        self.compare_targets(old, new);
        if !is_edited {
            return;
        }
        if !old.facts.parsed || !new.facts.parsed {
            self.widen(&new.path, "cannot be parsed");
        } else if old.facts.header != new.facts.header {
            self.widen(&new.path, "changed a `/// <reference>`, a pragma, or whether it is a module");
        } else if in_node_modules(&new.real) {
            // The compiler keeps one of several copies of a package, so importers of another copy see this one.
            self.widen(&new.path, "belongs to an installed package");
        }
        self.distrust_callbacks(new);
        let differences = diff(&old.facts, &new.facts);
        if differences.changes_flow {
            self.marks.add(new, Spot::WholeFile, || Cause::Edited);
        }
        self.start_from_definitions(new, &differences);
        self.start_from_exports(old, new, differences);
    }

    fn compare_targets(&mut self, old: &'g Module, new: &'g Module) {
        for (index, targets) in new.targets.iter().enumerate() {
            let old_index = match new.facts.specifiers.get(index) {
                Some(text) => old.facts.index_of_specifier(text).map(|at| at as usize),
                // The imports that options imply follow the written ones.
                None => Some(index - new.facts.specifiers.len() + old.facts.specifiers.len()),
            };
            if old_index.and_then(|at| old.targets.get(at)).is_some_and(|before| before != targets) {
                self.marks.add(new, Spot::WholeFile, || Cause::Retargeted);
                self.router.retarget(new, index as u32);
            }
        }
    }

    fn start_from_definitions(&mut self, module: &'g Module, differences: &Diff<'g>) {
        for key in &differences.changed {
            self.changed(module, *key);
        }
        for at in &differences.suspects {
            self.suspect(module, *at);
        }
        for name in &differences.appeared {
            self.changed_keys.insert((&module.path, Key::Local(*name, Meaning::ALL)));
            self.mark_declarations(module, *name);
            self.router.appeared(module, *name);
            if module.facts.script {
                self.global_changed(module, *name);
            }
        }
    }

    fn start_from_exports(&mut self, old: &'g Module, new: &'g Module, differences: Diff<'g>) {
        // "Has no exported member 'a'. Did you mean 'b'?" is worded after the names that the module declares.
        if differences.offers_other_names {
            for (importer, _) in self.new.importers(&new.path) {
                if self.has_errors(importer) {
                    self.marks.add(importer, Spot::Basics, || Cause::HasErrors);
                }
            }
        }
        let mut exports = differences.exports;
        for specifier in differences.stars {
            exports.extend(self.names_of_star(self.old, old, specifier));
            exports.extend(self.names_of_star(self.new, new, specifier));
        }
        for name in &exports {
            self.router.export(&new.path, Change::WHOLE.under(*name));
        }
        self.routes_removed(old, exports);
    }

    /// The names that `export * from specifier` brings. Where they cannot be listed, all of the module has changed.
    fn names_of_star(&mut self, graph: &'g Graph, module: &'g Module, specifier: &str) -> Vec<Name> {
        let Some(index) = module.facts.index_of_specifier(specifier) else { return Vec::new() };
        let targets = module.targets_of(index).iter().filter_map(|file| graph.get(file));
        let lists: Vec<_> = targets.map(|target| export_names(graph, target)).collect();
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
        for name in names {
            for origin in origins(self.old, old, name) {
                self.origin_changed(origin, Cause::Reexported(old.path.clone()));
            }
        }
    }

    fn origin_changed(&mut self, origin: Origin<'g>, cause: Cause) {
        let (Origin::Declaration(module, _) | Origin::Namespace(module)) = origin else { return };
        let Some(module) = self.new.get(&module.path) else { return };
        self.marks.add(module, Spot::WholeFile, || cause);
        match origin {
            Origin::Declaration(_, name) => self.changed(module, Key::Local(name, Meaning::ALL)),
            _ => self.changed(module, Key::Whole),
        }
    }

    fn changed(&mut self, module: &'g Module, key: Key<'g>) {
        match key {
            Key::Local(name, meaning) => {
                if !meaning.stays_in_file() {
                    self.changed_keys.insert((&module.path, Key::Local(name, Meaning::ALL)));
                    self.mark_declarations(module, name);
                }
                if module.facts.script && meaning != Meaning::NARROWED {
                    self.global_changed(module, name);
                }
                self.router.local(module, name, Change::of(meaning));
            }
            Key::GlobalName(name) => self.global_changed(module, name),
            Key::Global => self.widen(&module.path, "has a global declaration that the change reaches"),
            Key::Augment(specifier, name) => {
                self.changed_keys.insert((&module.path, key));
                self.augmentation_changed(module, specifier, name);
            }
            Key::Whole => self.whole_file_changed(module),
        }
    }

    /// Their own code sees them without their name: as `this`, or through the types of its parameters.
    fn mark_declarations(&mut self, module: &'g Module, name: Name) {
        for unit in module.facts.declarations_of(name) {
            self.marks.add(module, Spot::Code(unit.statement.start), || Cause::Edited);
        }
    }

    /// A callback statement is taken to leave the flow alone, which `die(() => { cleanUp(); });` does not.
    fn distrust_callbacks(&mut self, module: &'g Module) {
        let had_one = self.old.get(&module.path).is_some_and(|old| self.old.has_callback_that_changes_flow(old));
        if had_one || self.new.has_callback_that_changes_flow(module) {
            self.whole_file_changed(module);
        }
    }

    fn global_changed(&mut self, by: &'g Module, name: Name) {
        if !self.changed_globals.insert(name) {
            return;
        }
        // `document.defaultView` leads to `Window`, and no file of the project has to name that.
        if is_known_to_compiler(self.program, name) {
            return self.widen(
                &by.path,
                "has a global that the change reaches, and that the compiler's own types can lead to",
            );
        }
        for module in self.new.modules() {
            self.global_arrives(module, name, || Cause::Global(by.path.clone()));
        }
    }

    fn global_arrives(&mut self, module: &'g Module, name: Name, cause: impl Fn() -> Cause + Copy) {
        let facts = &*module.facts;
        if !facts.parsed {
            return self.widen(&module.path, "cannot be parsed, and may use a changed global");
        }
        if facts.merges.contains(&name) {
            self.marks.add(module, Spot::WholeFile, cause);
        }
        // "Cannot find name 'Shap'. Did you mean 'Shape'?"
        if self.has_errors(module) {
            self.marks.add(module, Spot::Basics, || Cause::HasErrors);
        }
        for used in facts.free_uses_of(name) {
            self.marks.add(module, Spot::Code(facts.units[used.unit as usize].statement.start), cause);
            self.distrust_callbacks(module);
            if used.level < Level::Sealed {
                self.unit_changed(module, used.unit);
            }
        }
        // A file can bind the name in one meaning, and use the global in another. And `import all = globalThis` has them all.
        for (root, change) in [(name, Change::WHOLE), (Name::of("globalThis"), Change::WHOLE.under(name))] {
            if !facts.uses_of(Root::Local(root)).is_empty() || !facts.aliases_of(Root::Local(root)).is_empty() {
                self.marks.add(module, Spot::Basics, cause);
                self.router.local(module, root, change);
            }
        }
    }

    fn whole_file_changed(&mut self, module: &'g Module) {
        if !self.changed_keys.insert((&module.path, Key::Whole)) {
            return;
        }
        self.router.export(&module.path, Change::WHOLE);
        if let Some(module) = self.new.get(&module.path) {
            self.marks.add(module, Spot::WholeFile, || Cause::LostImport);
            for unit in 0..module.facts.units.len() as u32 {
                self.unit_changed(module, unit);
            }
        }
    }

    /// `declare module "./index" { interface Events {} }` merges into what that name stood for, and into what it stands for now.
    fn augmentation_changed(&mut self, by: &'g Module, specifier: &str, name: Name) {
        for graph in [self.old, self.new] {
            let Some(module) = graph.get(&by.path) else { continue };
            let Some(index) = module.facts.index_of_specifier(specifier) else { continue };
            let targets: Option<Vec<&Module>> = module.targets_of(index).iter().map(|file| graph.get(file)).collect();
            let is_followed = targets.is_some_and(|targets| {
                !targets.is_empty()
                    && targets.into_iter().all(|target| self.augmented_name_changed(graph, target, name, by))
            });
            if !is_followed {
                self.widen(&by.path, &format!("augments {specifier:?} in a way that cannot be followed by name"));
            }
        }
    }

    /// False where the name does not lead to declarations.
    fn augmented_name_changed(&mut self, graph: &'g Graph, target: &'g Module, name: Name, by: &Module) -> bool {
        let mut found = origins(graph, target, name);
        if found.iter().any(|origin| !matches!(origin, Origin::Declaration(..))) {
            return false;
        }
        if found.is_empty() {
            // A name that the target lacks is added to its scope, where any of its code may already use it.
            found.push(Origin::Namespace(target));
        }
        for origin in found {
            self.origin_changed(origin, Cause::Augmented(by.path.clone()));
        }
        true
    }

    /// Everything that the unit defines may be another thing now.
    pub fn unit_changed(&mut self, module: &'g Module, unit: u32) {
        if self.changed_units.insert((&module.path, unit)) {
            for def in &module.facts.units[unit as usize].defs {
                self.changed(module, Key::of(&module.facts, *def));
            }
        }
    }

    /// Whether anything that the unit defines is known to have changed.
    pub fn has_changed(&self, module: &'g Module, unit: u32) -> bool {
        let is_changed = |key| self.changed_keys.contains(&(&*module.path, key));
        let keys = module.facts.units[unit as usize].defs.iter().map(|def| match Key::of(&module.facts, *def) {
            Key::Local(name, _) => Key::Local(name, Meaning::ALL),
            other => other,
        });
        // What one file adds to a global namespace can use what another adds, and never name the namespace.
        let is_changed_global = |def: &Def| match def {
            Def::GlobalName(name) => self.changed_globals.contains(name),
            Def::Local(name, _) => module.facts.script && self.changed_globals.contains(name),
            _ => false,
        };
        keys.chain([Key::Whole]).any(is_changed) || module.facts.units[unit as usize].defs.iter().any(is_changed_global)
    }

    /// Whether its change has already been passed on in every meaning, so that asking about it could save nothing.
    pub fn is_passed_on(&self, suspect: &Suspect<'g>) -> bool {
        self.changed_units.contains(&(&*suspect.module.path, suspect.at.unit))
    }

    /// `{ size: null! as Size }` has the type of `{ size: 1 }`, and a message about it says `{ size: Size; }`.
    pub fn mark_errors_that_may_quote(&mut self, edited: &'g Module) {
        if self.old.get(&edited.path).is_some_and(|old| old.facts.source.hash == edited.facts.source.hash) {
            return;
        }
        let quotes_a_type = |finding: &Finding| finding.message.contains(['{', '(', '[']);
        let quoting = self.errors.by_file.iter().filter(|(_, findings)| findings.iter().any(quotes_a_type));
        let mut quoting = quoting.filter_map(|(file, _)| self.new.get(file)).peekable();
        if quoting.peek().is_none() {
            return;
        }
        let dependents = self.new.dependents(&[edited]);
        for module in quoting.filter(|module| dependents.contains_key(&*module.path)) {
            self.marks.add(module, Spot::Basics, || Cause::HasErrors);
        }
    }

    fn suspect(&mut self, module: &'g Module, at: InferenceAt) {
        if self.ever_suspected.insert((&module.path, at)) {
            self.suspects.push(Suspect { module, at });
        }
    }

    /// Follows the certain changes until nothing is left, or the marked code costs more than `most`.
    pub fn spread(&mut self, most: usize) {
        while self.widened.is_none() && self.marks.cost <= most {
            let arrivals = self.router.run();
            if arrivals.is_empty() {
                return;
            }
            for arrival in arrivals {
                self.arrive(arrival);
            }
        }
    }

    fn arrive(&mut self, Arrival { module, hit, via }: Arrival<'g>) {
        let cause = || via.map_or(Cause::Edited, |(file, name)| Cause::Uses(file.clone(), name));
        match hit {
            Hit::Use(used) => {
                // A statement that now never returns changes how all later ones are read: `fail(); const a = 1;`
                let is_flow = used.root == Root::Local(Name::FLOW);
                self.marks.add(module, if is_flow { Spot::WholeFile } else { Spot::Code(used.start) }, cause);
                self.distrust_callbacks(module);
                self.use_changed(module, used);
            }
            Hit::Alias(_) => self.marks.add(module, Spot::Basics, cause),
            Hit::Implied | Hit::AnyExportMayDiffer => self.marks.add(module, Spot::WholeFile, cause),
            Hit::ExportCameOrWent if self.has_errors(module) => {
                self.marks.add(module, Spot::Basics, || Cause::HasErrors)
            }
            Hit::ExportCameOrWent => {}
            Hit::Export(_) if module.facts.umd => self.changed(module, Key::Global),
            Hit::Export(_) => self.export_changed(),
        }
    }

    fn use_changed(&mut self, module: &'g Module, used: &Use) {
        if used.level == Level::Sealed {
            return;
        }
        let unit = &module.facts.units[used.unit as usize];
        let inferences: Vec<usize> = unit.inferences_at(used.start).collect();
        if inferences.is_empty() {
            return self.unit_changed(module, used.unit);
        }
        for index in inferences {
            self.suspect(module, InferenceAt { unit: used.unit, index });
        }
        // Only a definition's type can be asked about. Any other that the unit has changes at once.
        for def in unit.defs.iter().filter(|def| !matches!(def, Def::Local(_, meaning) if !meaning.stays_in_file())) {
            self.changed(module, Key::of(&module.facts, *def));
        }
    }

    /// An import that leads to no file of the graph may lead to any export.
    fn export_changed(&mut self) {
        if !std::mem::replace(&mut self.any_export_changed, true) {
            for module in self.new.modules().filter(|module| module.has_lost_import) {
                self.changed(module, Key::Whole);
            }
        }
    }
}
