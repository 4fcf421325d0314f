//! What `verify` answers.

use super::response::CandidateResult;

words! {
    #[serde(rename_all = "lowercase")]
    pub enum GateName { Typecheck, Test }

    #[serde(rename_all = "lowercase")]
    pub enum GateStatus { Pass, Fail, Skipped }
}

wire! {
    pub struct VerifyReport {
        /// At least one gate ran, and none that ran failed.
        pub ok: bool,
        /// The test gate ran and passed, did not report zero tests, and lacked no unreadable file.
        pub behavior_verified: bool,
        /// A gate was skipped, ran on nothing, or left something out.
        pub degraded: bool,
        pub checks: Vec<GateCheck>,
        /// One quotable line: what was verified and what was not.
        pub summary: String,
    }

    pub struct GateCheck {
        pub name: GateName,
        pub command: Option<String>,
        pub status: GateStatus,
        pub exit_code: Option<i32>,
        pub duration_ms: u32,
        /// The tail of stdout and stderr together.
        pub output: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        pub skipped_reason: Option<String>,
        /// Why a gate that passed proves nothing.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        pub degraded_reason: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        pub timed_out: Option<bool>,
    }

    pub struct VerifyResponse {
        #[ts(type = "1")]
        pub protocol_version: u32,
        pub results: Vec<VerifiedCandidate>,
    }

    pub struct VerifiedCandidate {
        pub id: String,
        #[serde(flatten)]
        pub report: VerifyReport,
        pub check: CandidateResult,
        /// The test files, snapshots, runner configs and package.json scripts that the candidate changes.
        pub tests_modified: Vec<String>,
        /// Under `testBaseline`, where the runner's report could be read.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        pub tests: Option<TestDelta>,
    }

    #[derive(Default)]
    pub struct TestDelta {
        pub new_failures: Vec<TestId>,
        pub fixed: Vec<TestId>,
        pub already_failing: Vec<TestId>,
        /// Ran before, and is now gone or skipped.
        pub removed: Vec<TestId>,
    }

    #[derive(Eq, PartialOrd, Ord, Hash)]
    pub struct TestId {
        pub file: String,
        pub name: String,
    }
}
