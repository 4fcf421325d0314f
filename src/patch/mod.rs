//! Turns a candidate's `files`, `patch` and `edits` into whole new texts: all of them, or an error.
//!
//! It writes nothing, reads only through `Tree`, and knows no language. No part of a patch is dropped in silence: each
//! reader hands the lines that it does not take to `prose`. `docs/PATCHES.md` lists the damage that is accepted.

mod budget;
mod codex;
mod descent;
mod draft;
mod edits;
mod markers;
mod miss;
mod prose;
mod rows;
mod search_replace;
mod summaries;
#[cfg(test)]
mod tests;
mod tree;
mod unified;
mod whole_files;

pub use descent::ancestors_of;
pub use draft::Applied;
use draft::Draft;
pub use tree::{Roots, Tree};

use crate::base::error::{Error, Result};
use crate::base::text::BOM;
use crate::protocol::{Ancestor, Candidate};
use crate::vfs::Snapshot;

/// What a candidate and its ancestors do to `disk`.
pub fn apply(candidate: &Candidate, disk: &Snapshot, roots: &Roots, max_bytes: usize) -> Result<Applied> {
    let parent = apply_ancestors(Applied::default(), ancestors_of(candidate)?, disk, roots, max_bytes)?;
    apply_after(&parent, candidate, disk, roots, max_bytes)
}

/// Applies each of `ancestors` in turn, after what `applied` has done to `disk`.
pub fn apply_ancestors(
    mut applied: Applied,
    ancestors: &[Ancestor],
    disk: &Snapshot,
    roots: &Roots,
    max_bytes: usize,
) -> Result<Applied> {
    for Ancestor { candidate, .. } in ancestors {
        applied = apply_after(&applied, candidate, disk, roots, max_bytes)
            .map_err(|cause| descent::inherited_failure(candidate, &cause))?;
    }
    Ok(applied)
}

/// Applies the candidate's own change, after what `parent` has done to `disk`. The result holds both.
pub fn apply_after(
    parent: &Applied,
    candidate: &Candidate,
    disk: &Snapshot,
    roots: &Roots,
    max_bytes: usize,
) -> Result<Applied> {
    let own = apply_own_change(candidate, &disk.with_overlay(parent.overlay.clone()), roots, max_bytes)?;
    Ok(descent::joined(parent, own))
}

fn apply_own_change(candidate: &Candidate, tree: &dyn Tree, roots: &Roots, max_bytes: usize) -> Result<Applied> {
    let mut draft = Draft::new(tree, roots, candidate.root.as_deref(), max_bytes);
    for (name, text) in candidate.files.iter().flatten() {
        whole_files::apply(&mut draft, name, text.as_deref())?;
    }
    if let Some(patch) = &candidate.patch {
        draft.check_size("the patch", patch.len())?;
        apply_patch(&mut draft, patch.strip_prefix(BOM).unwrap_or(patch))?;
    }
    edits::apply(&mut draft, candidate.edits.as_deref().unwrap_or_default())?;
    draft.finish()
}

/// The first line that can open a format decides: one format can quote another in its body.
fn apply_patch(draft: &mut Draft, patch: &str) -> Result<()> {
    let lines: Vec<&str> = patch.lines().collect();
    for (at, line) in lines.iter().enumerate() {
        if markers::opens_codex(line) {
            return codex::apply(draft, &lines);
        } else if markers::opens_search(line) {
            return search_replace::apply(draft, &lines);
        } else if markers::opens_diff(&lines[at..]) {
            return unified::apply(draft, patch);
        }
    }
    prose::refuse_markers(&lines)?;
    Err(Error::PatchFailed(
        "the text is no patch: expected a unified diff, `*** Begin Patch`, or SEARCH/REPLACE blocks".into(),
    ))
}
