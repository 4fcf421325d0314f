//! Unified diffs, as git and `diff -u` write them and as models damage them.

mod files;
mod hunk;
mod names;
mod parse;
mod place;
mod section;

use super::draft::Draft;
use crate::base::error::Result;

pub fn apply(draft: &mut Draft, patch: &str) -> Result<()> {
    let sections = parse::sections(draft, patch)?;
    files::apply(draft, &sections)
}
