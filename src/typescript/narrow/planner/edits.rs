//! Where a change starts: in the files that were edited, came, went, or import something else now.

use rustc_hash::FxHashSet;

use super::changes::Planner;
use crate::base::path::FilePath;
use crate::typescript::files::in_node_modules;
use crate::typescript::graph::*;
use crate::typescript::narrow::marks::{Cause, Spot};
use crate::typescript::narrow::transition::Transition;
use crate::typescript::syntax::{Def, Meaning, Name};

impl<'g> Planner<'g> {
    /// Starts from what differs between the two graphs, but for the edits to the `contained` files.
    pub fn start(transition: &Transition<'g>, contained: &FxHashSet<FilePath>) -> Self {
        let (old, new) = (&transition.old.graph, &transition.new.graph);
        let mut planner = Self::new(transition);
        for file in new.patched() {
            match (old.get(file), new.get(file)) {
                (Some(before), Some(after)) if contained.contains(file) => planner.compare_targets(before, after),
                (Some(before), Some(after)) => planner.compare(before, after),
                (Some(module), None) | (None, Some(module)) => planner.enter_or_leave(module),
                (None, None) => {}
            }
        }
        planner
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
        } else if !old.facts.is_in_language_of(&new.facts) {
            self.widen(&new.path, "changed the `lang` of its script");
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
                if self.has_error_about_a_module(importer) {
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
}
