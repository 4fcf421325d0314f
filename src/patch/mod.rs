//! Turns a candidate's `files`, `patch` and `edits` into whole new texts: all of them, or an error.
//!
//! It writes nothing, reads only through `Tree`, and knows no language. No part of a patch is dropped in silence: each
//! reader hands the lines that it does not take to `prose`. `docs/PATCHES.md` lists the damage that is accepted.

mod budget;
mod codex;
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

pub use draft::Applied;
use draft::Draft;
pub use tree::{Roots, Tree};

use crate::base::error::{Error, Result};
use crate::base::text::BOM;
use crate::protocol::Candidate;

pub fn apply(candidate: &Candidate, tree: &dyn Tree, roots: &Roots, max_bytes: usize) -> Result<Applied> {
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
