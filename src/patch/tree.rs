//! What a candidate is applied to.

use crate::base::source::Source;
use crate::vfs::{Entry, Snapshot};

/// The files that a candidate starts from.
pub trait Tree {
    /// The real path, and what is there.
    fn locate(&self, path: &str) -> (String, Entry);
    fn text(&self, real: &str) -> Option<Source>;
}

impl Tree for Snapshot {
    fn locate(&self, path: &str) -> (String, Entry) {
        self.peek(path)
    }

    fn text(&self, real: &str) -> Option<Source> {
        self.peek_text(real)
    }
}

/// The folders that a candidate's paths start from, and stay within.
#[derive(Debug, Clone, serde::Serialize, serde::Deserialize, ts_rs::TS)]
pub struct Roots {
    /// The folder of the project's configuration, or the top of a workspace.
    pub project: String,
    /// The package in which a workspace was opened unasked. Its caller may write paths as if it were opened alone.
    pub package: Option<String>,
    pub git: Option<String>,
    /// No candidate may touch anything outside it.
    pub workspace: String,
}
