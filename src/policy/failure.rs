//! What becomes of work that a worker did not finish: another try, a failed result, or an error for the caller.

use crate::protocol::{Failure, FailureCode};

/// A worker that keeps ending will not be cured by one more try.
const MOST_TRIES: u32 = 5;

message! {
    /// An error that the host caught.
    pub struct Thrown {
        /// Absent for a bug.
        #[ts(optional)]
        pub code: Option<String>,
        pub message: String,
    }

    /// What the worker was doing.
    pub enum Stage {
        /// Starting, or catching up with the disk. No candidate is to blame.
        Preparing,
        Judging,
    }

    pub struct Interruption {
        pub error: Thrown,
        pub stage: Stage,
        /// With the one that has just failed.
        pub tries: u32,
    }

    #[serde(tag = "action")]
    pub enum Recovery {
        /// Give the work to another worker.
        Retry,
        /// The candidate fails, and the rest of its request goes on.
        Fail { failure: Failure },
        /// The whole request fails.
        Throw,
    }
}

pub fn recover(interruption: Interruption) -> Recovery {
    let Interruption { error, stage, tries } = interruption;
    let may_retry = tries < MOST_TRIES;
    let code = match error.code.as_deref() {
        Some("compiler_replaced") if may_retry => return Recovery::Retry,
        // A candidate that crashed one checker would crash the next.
        Some("checker_crashed") if may_retry && stage == Stage::Preparing => return Recovery::Retry,
        Some("checker_crashed" | "compiler_replaced") => FailureCode::CheckerCrashed,
        Some("timeout") => FailureCode::Timeout,
        Some("no_inputs") => FailureCode::NoInputs,
        _ => return Recovery::Throw,
    };
    Recovery::Fail { failure: Failure { code, message: error.message } }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(code: &str, stage: Stage, tries: u32) -> Recovery {
        recover(Interruption { error: Thrown { code: Some(code.into()), message: "why".into() }, stage, tries })
    }

    fn fails_with(code: FailureCode) -> Recovery {
        Recovery::Fail { failure: Failure { code, message: "why".into() } }
    }

    #[test]
    fn a_crash_is_retried_only_where_the_candidate_cannot_be_its_cause() {
        assert_eq!(after("checker_crashed", Stage::Preparing, 1), Recovery::Retry);
        assert_eq!(after("checker_crashed", Stage::Judging, 1), fails_with(FailureCode::CheckerCrashed));
        assert_eq!(after("compiler_replaced", Stage::Judging, 1), Recovery::Retry);
    }

    #[test]
    fn retries_end() {
        for code in ["checker_crashed", "compiler_replaced"] {
            assert_eq!(after(code, Stage::Preparing, MOST_TRIES), fails_with(FailureCode::CheckerCrashed));
        }
    }

    #[test]
    fn a_missed_deadline_is_a_result_and_a_bad_request_is_not() {
        assert_eq!(after("timeout", Stage::Preparing, 1), fails_with(FailureCode::Timeout));
        assert_eq!(after("invalid_request", Stage::Judging, 1), Recovery::Throw);
    }
}
