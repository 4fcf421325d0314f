//! Carries a changed global to the code that names it.

use super::changes::Planner;
use super::libraries::is_known_to_compiler;
use crate::typescript::graph::{Change, Module};
use crate::typescript::narrow::marks::{Cause, Spot};
use crate::typescript::syntax::{Level, Name, Root};

impl<'g> Planner<'g> {
    pub(super) fn send_global(&mut self, by: &'g Module, name: Name) {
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
}
