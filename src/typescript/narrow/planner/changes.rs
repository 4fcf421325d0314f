//! What a planner knows to have changed, and what follows at once from each kind of change.

use rustc_hash::FxHashSet;

use crate::language::{Finding, ProjectErrors};
use crate::typescript::graph::*;
use crate::typescript::narrow::marks::{Cause, Marks, Spot};
use crate::typescript::narrow::transition::Transition;
use crate::typescript::program::Program;
use crate::typescript::syntax::{Def, Meaning, Name};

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
    pub(super) errors: &'g ProjectErrors,
    pub(super) program: &'g Program,
    pub(super) router: Router<'g>,
    pub marks: Marks,
    /// Why everything has to be checked, once that is so.
    pub widened: Option<String>,
    /// Those that are not yet settled.
    pub suspects: Vec<Suspect<'g>>,
    pub(super) ever_suspected: FxHashSet<(&'g str, InferenceAt)>,
    pub(super) changed_units: FxHashSet<(&'g str, u32)>,
    /// The definitions that have changed, a local one in whichever meaning.
    pub(super) changed_keys: FxHashSet<(&'g str, Key<'g>)>,
    pub(super) changed_globals: FxHashSet<Name>,
    /// Those of them that have not yet been carried to their users, each with the file that changed it.
    pub(super) unsent_globals: Vec<(&'g Module, Name)>,
    pub(super) any_export_changed: bool,
}

impl<'g> Planner<'g> {
    /// With nothing marked yet.
    pub(super) fn new(transition: &Transition<'g>) -> Self {
        let (old, new, errors) = (&transition.old.graph, &transition.new.graph, transition.errors);
        Self {
            old,
            new,
            errors,
            program: transition.new,
            router: Router::new(new, Extent::Project),
            marks: Marks::new(new),
            widened: None,
            suspects: Vec::new(),
            ever_suspected: FxHashSet::default(),
            changed_units: FxHashSet::default(),
            changed_keys: FxHashSet::default(),
            changed_globals: FxHashSet::default(),
            unsent_globals: Vec::new(),
            any_export_changed: false,
        }
    }

    pub(super) fn widen(&mut self, file: &str, why: &str) {
        self.widened.get_or_insert_with(|| format!("{file} {why}"));
    }

    pub(super) fn has_errors(&self, module: &Module) -> bool {
        self.errors.by_file.contains_key(&module.path)
    }

    /// A message that depends on the names of a module has that module in it: as `"./a"`, as `typeof a`, or spelt out.
    pub(super) fn has_error_about_a_module(&self, module: &Module) -> bool {
        let quotes_one =
            |finding: &Finding| finding.message.contains(['"', '{']) || finding.message.contains("typeof ");
        self.errors.of_file(&module.path).iter().any(quotes_one)
    }

    pub(super) fn origin_changed(&mut self, origin: Origin<'g>, cause: Cause) {
        let (Origin::Declaration(module, _) | Origin::Namespace(module)) = origin else { return };
        let Some(module) = self.new.get(&module.path) else { return };
        self.marks.add(module, Spot::WholeFile, || cause);
        match origin {
            Origin::Declaration(_, name) => self.changed(module, Key::Local(name, Meaning::ALL)),
            _ => self.changed(module, Key::Whole),
        }
    }

    pub(super) fn changed(&mut self, module: &'g Module, key: Key<'g>) {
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
    pub(super) fn mark_declarations(&mut self, module: &'g Module, name: Name) {
        for unit in module.facts.declarations_of(name) {
            self.marks.add(module, Spot::Code(unit.statement.start), || Cause::Edited);
        }
    }

    /// A callback statement is taken to leave the flow alone, which `die(() => { cleanUp(); });` does not.
    pub(super) fn distrust_callbacks(&mut self, module: &'g Module) {
        let had_one = self.old.get(&module.path).is_some_and(|old| self.old.has_callback_that_changes_flow(old));
        if had_one || self.new.has_callback_that_changes_flow(module) {
            self.whole_file_changed(module);
        }
    }

    pub(super) fn global_changed(&mut self, by: &'g Module, name: Name) {
        if self.changed_globals.insert(name) {
            self.unsent_globals.push((by, name));
        }
    }

    pub(super) fn whole_file_changed(&mut self, module: &'g Module) {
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
    pub(super) fn augmentation_changed(&mut self, by: &'g Module, specifier: &str, name: Name) {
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
    pub(super) fn augmented_name_changed(
        &mut self,
        graph: &'g Graph,
        target: &'g Module,
        name: Name,
        by: &Module,
    ) -> bool {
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

    pub fn was_suspected(&self, module: &'g Module, at: InferenceAt) -> bool {
        self.ever_suspected.contains(&(&*module.path, at))
    }

    pub(super) fn suspect(&mut self, module: &'g Module, at: InferenceAt) {
        if self.ever_suspected.insert((&module.path, at)) {
            self.suspects.push(Suspect { module, at });
        }
    }
}
