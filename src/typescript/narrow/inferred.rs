//! A declaration whose type the checker is asked for, as it stands on one side of a change.

use super::planner::Suspect;
use crate::typescript::files::is_javascript;
use crate::typescript::graph::{Graph, Module, counterpart};
use crate::typescript::project::Project;
use crate::typescript::syntax::{Circles, Inference, overlaps_any};
use crate::typescript::view::Question;

pub struct Inferred<'g> {
    pub module: &'g Module,
    pub name_at: u32,
    inference: &'g Inference,
}

impl<'g> Inferred<'g> {
    /// `None` where one side has no name to ask for.
    pub fn before_and_after(old: &'g Graph, suspect: &Suspect<'g>) -> Option<[Self; 2]> {
        let was = old.get(&suspect.module.path)?;
        let before =
            counterpart(&was.facts, &suspect.module.facts, suspect.at.unit)?.inferences.get(suspect.at.index)?;
        let side = |module, inference: &'g Inference| Some(Self { module, name_at: inference.name_at?, inference });
        Some([side(was, before)?, side(suspect.module, suspect.inference())?])
    }

    pub fn question(&self) -> Question<'g> {
        let Module { path, facts, .. } = self.module;
        Question { file: path, facts, byte: self.name_at, asked: self.inference.asked }
    }

    /// The error about a circle through it would stand at its name, or at a function in its code.
    pub fn circles(&self, project: &Project) -> Circles {
        let is_checked = !is_javascript(&self.module.path) || project.flag("checkJs");
        let is_silenced = overlaps_any(&self.module.facts.silenced, self.name_at..self.inference.range.end);
        if is_checked && !is_silenced { project.circles() } else { Circles::Silent }
    }
}
