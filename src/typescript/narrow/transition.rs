//! One project before and after a change.

use crate::language::ProjectErrors;
use crate::typescript::notice::Difference;
use crate::typescript::program::Program;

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
