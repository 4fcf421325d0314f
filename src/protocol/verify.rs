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
        /// The tests finished, at least one passed, and nothing that passed without the change went unproven.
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
        /// False where the tests cannot run even without the candidate, or the machinery failed. `ok` is then false.
        pub judged: bool,
        pub check: CandidateResult,
        /// The test files, snapshots, runner configs and package.json scripts that the candidate changes.
        pub tests_modified: Vec<String>,
        /// Where a known runner has reported, or `mustPass` is given. Without `testBaseline`, every failure is new.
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
        pub passed: Vec<TestId>,
        /// Failed with the candidate, but not in both runs, or also in a second run without it.
        pub flaky: Vec<TestId>,
        /// The names of `mustPass` that did not run and pass.
        pub unmet: Vec<String>,
    }

    #[derive(Eq, PartialOrd, Ord, Hash)]
    pub struct TestId {
        pub file: String,
        pub name: String,
    }
}
