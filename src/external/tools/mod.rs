//! The table of checkers. Each has a file with its entry and its parser.

mod mypy;
mod pyright;
mod svelte_check;
mod ty;

use crate::base::error::{Error, Result};
use crate::external::tool::Tool;

static TOOLS: [Tool; 4] = [svelte_check::TOOL, ty::TOOL, pyright::TOOL, mypy::TOOL];

pub fn names() -> impl Iterator<Item = &'static str> {
    TOOLS.iter().map(|tool| tool.name)
}

/// Whether it checks what `tsc` would in its folder, and so takes its place there.
pub fn reads_tsconfig(name: &str) -> bool {
    named(name).is_ok_and(|tool| tool.settings.iter().any(|file| file.name == "tsconfig.json"))
}

pub fn named(name: &str) -> Result<&'static Tool> {
    let found = TOOLS.iter().find(|tool| tool.name == name);
    found.ok_or_else(|| Error::InvalidRequest(format!("there is no checker named {name:?}")))
}
