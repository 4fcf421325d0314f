//! What `src/host/verify.ts` sends.

use serde::Deserialize;

use super::options::Options;
use crate::language::Reach;
use crate::patch::Roots;
use crate::protocol::{Candidate, CandidateResult};

#[derive(Deserialize)]
pub struct Request {
    pub options: Options,
    /// Without them, the working tree is verified.
    pub candidates: Option<CandidatesRequest>,
}

#[derive(Deserialize)]
pub struct CandidatesRequest {
    pub items: Vec<CheckedCandidate>,
    pub settings: CandidateSettings,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CandidateSettings {
    pub roots: Roots,
    pub workers: usize,
    pub test_baseline: bool,
    pub affected: bool,
    pub require_coverage: bool,
    pub max_file_bytes: Option<usize>,
}

/// A candidate with the result of its warm type check.
#[derive(Deserialize)]
pub struct CheckedCandidate {
    pub candidate: Candidate,
    pub check: CandidateResult,
    /// `None` where it was not asked for, or cannot be known.
    pub reach: Option<Reach>,
}
