//! What `src/host/verifier.ts` and `src/host/verify.ts` send.

use serde::Deserialize;

use super::options::Options;
use crate::base::path;
use crate::language::Reach;
use crate::patch::Roots;
use crate::protocol::{Candidate, CandidateResult, DEFAULT_MAX_FILE_BYTES};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Request {
    WorkingTree(Options),
    /// Refuses a setup that no candidate could be verified with, and names the state of the sources.
    Begin(Box<Setup>),
    Candidate {
        setup: Box<Setup>,
        item: Box<CheckedCandidate>,
    },
}

/// What all candidates of a call share.
#[derive(Deserialize)]
pub struct Setup {
    pub options: Options,
    pub settings: CandidateSettings,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CandidateSettings {
    pub roots: Roots,
    pub workers: usize,
    /// The commit whose tests are the baseline's. Without it, they are those of the disk.
    pub base: Option<String>,
    pub test_baseline: bool,
    pub affected: bool,
    pub protect_tests: bool,
    /// The text of a patch.
    pub test_patch: Option<String>,
    pub must_pass: Vec<String>,
    pub require_coverage: bool,
    pub max_file_bytes: Option<usize>,
}

/// A candidate with the result of its warm type check.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CheckedCandidate {
    pub candidate: Candidate,
    pub check: CandidateResult,
    /// `None` where it was not asked for, or cannot be known.
    pub reach: Option<Reach>,
    /// The folders of the packages that it can reach. `None` outside a workspace.
    pub packages: Option<Vec<String>>,
    /// The name of the sources' state before the type check.
    pub sources: Option<String>,
    /// If the sources have changed since, the host will check it again.
    pub can_retry: bool,
    /// The disk is no longer the type check's baseline.
    pub disk_has_moved: bool,
}

impl Setup {
    /// The folder that a scratch copy holds.
    pub fn root(&self) -> &str {
        path::common(&self.settings.roots.workspace, &self.options.cwd)
    }

    pub fn max_file_bytes(&self) -> usize {
        self.settings.max_file_bytes.unwrap_or(DEFAULT_MAX_FILE_BYTES)
    }

    /// A path as a summary has it.
    pub fn name_of(&self, file: &str) -> String {
        let name = path::relative(&self.options.cwd, &path::join(file, "."));
        name.strip_suffix("/.").unwrap_or(&name).to_owned()
    }

    pub fn names_of(&self, files: &[impl AsRef<str>]) -> String {
        super::report::some_of(&files.iter().map(|file| self.name_of(file.as_ref())).collect::<Vec<_>>())
    }
}
