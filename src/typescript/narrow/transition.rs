//! One project before and after a change.

use super::marks::Marks;
use crate::base::path::FilePath;
use crate::language::ProjectErrors;
use crate::typescript::graph::is_same_unsealed;
use crate::typescript::notice::Difference;
use crate::typescript::program::{Linking, Program};

pub struct Transition<'a> {
    pub old: &'a Program,
    /// Its graph is the old one with a patch on it.
    pub new: &'a Program,
    pub difference: &'a Difference,
    /// It has references, and a project that is built before it is new or has other options.
    pub upstream_reconfigured: bool,
    /// Those of the old program.
    pub errors: &'a ProjectErrors,
}

impl Transition<'_> {
    /// Whether only sealed code was edited, and the change has reached nothing else.
    pub(super) fn stays_in_sealed_code(&self, marks: &Marks) -> bool {
        let Self { old, new, .. } = self;
        let is_same = |file: &FilePath| {
            old.graph
                .get(file)
                .zip(new.graph.get(file))
                .is_some_and(|(was, is)| is_same_unsealed(&was.facts, &is.facts))
        };
        new.linking == Linking::Patched
            && new.graph.patched().into_iter().all(is_same)
            // Sealed code that assigns a variable can still reach other code.
            && marks.files.values().all(|marked| !marked.is_whole && marked.pieces.is_empty())
    }
}
