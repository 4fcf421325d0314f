//! Takes each change to the code that uses it.

use super::changes::Planner;
use crate::typescript::graph::*;
use crate::typescript::narrow::marks::{Cause, Spot};
use crate::typescript::syntax::{Def, Level, Name, Root, Use};

impl<'g> Planner<'g> {
    /// Follows the certain changes until nothing is left, or the marked code costs more than `most`.
    pub fn spread(&mut self, most: usize) {
        while self.widened.is_none() && self.marks.cost <= most {
            if let Some((by, name)) = self.unsent_globals.pop() {
                self.send_global(by, name);
                continue;
            }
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
            // Its errors are about which names there are, and not about their types.
            Hit::Star => {}
            Hit::Implied | Hit::AnyExportMayDiffer => self.marks.add(module, Spot::WholeFile, cause),
            Hit::ExportCameOrWent if self.has_error_about_a_module(module) => {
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
