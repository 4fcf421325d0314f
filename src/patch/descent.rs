//! A candidate on top of its parent.

use super::draft::Applied;
use crate::base::error::{Error, Result};
use crate::base::path::FilePath;
use crate::base::text::clip;
use crate::protocol::{Ancestor, Candidate};

const LONGEST_ID: usize = 200;

/// The ancestors of a candidate, first to last. One that names a parent is never applied without them.
pub fn ancestors_of(candidate: &Candidate) -> Result<&[Ancestor]> {
    let Some(parent) = &candidate.parent else { return Ok(&[]) };
    match &candidate.lineage {
        Some(lineage) if !lineage.ancestors.is_empty() => Ok(&lineage.ancestors),
        _ => Err(Error::ParentFailed(format!(
            "its parent {:?} is unknown, or has a parent that is: send a parent before its children, in the same \
             request or stream",
            clip(parent, LONGEST_ID)
        ))),
    }
}

/// What a candidate fails with when `ancestor` fails with `cause`.
pub fn inherited_failure(ancestor: &Candidate, cause: &Error) -> Error {
    Error::ParentFailed(format!("it builds on {:?}, which did not apply: {cause}", clip(&ancestor.id, LONGEST_ID)))
}

/// A parent's change followed by its child's own. Warnings stay with the candidate that earned them.
pub fn joined(parent: &Applied, own: Applied) -> Applied {
    let moves = || own.renames.iter().chain(&own.copies);
    let inherited = moves().filter_map(|(from, to)| Some((to.clone(), *parent.executable.get(from)?)));
    Applied {
        executable: parent.executable.clone().into_iter().chain(inherited).chain(own.executable).collect(),
        copies: [&parent.copies[..], &own.copies].concat(),
        overlay: parent.overlay.clone().into_iter().chain(own.overlay).collect(),
        renames: joined_renames(&parent.renames, &own.renames),
        warnings: own.warnings,
        unreadable: [&parent.unreadable[..], &own.unreadable].concat(),
        only_named: [&parent.only_named[..], &own.only_named].concat(),
    }
}

/// The renames from the disk's names to the child's: `a` to `b` and then `b` to `c` is `a` to `c`.
fn joined_renames(earlier: &[(FilePath, FilePath)], own: &[(FilePath, FilePath)]) -> Vec<(FilePath, FilePath)> {
    let last_name = |name: &FilePath| own.iter().find(|(from, _)| from == name).map_or(name, |(_, to)| to).clone();
    let continued = earlier.iter().map(|(from, to)| (from.clone(), last_name(to)));
    let started = own.iter().filter(|(from, _)| earlier.iter().all(|(_, to)| to != from)).cloned();
    continued.chain(started).filter(|(from, to)| from != to).collect()
}
