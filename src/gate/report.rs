//! From what the gates did to a verdict, and one line that says no more than was shown.

use super::process::Run;
use crate::protocol::{GateCheck, GateName, GateStatus, VerifyReport};
use crate::render::one_line;

pub const ZERO_TESTS: &str = "ran zero tests";
pub const NO_RESULTS: &str = "no known runner reported on single tests";
/// The `command` of a candidate's type gate, which is no script.
pub const WARM_CHECK: &str = "veredicto check";
const MOST_NAMED: usize = 5;

/// A gate with nothing to tell but its status.
pub fn bare(name: GateName, status: GateStatus) -> GateCheck {
    GateCheck {
        name,
        status,
        command: None,
        exit_code: None,
        duration_ms: 0,
        output: String::new(),
        skipped_reason: None,
        degraded_reason: None,
        timed_out: None,
    }
}

pub fn skipped(name: GateName, reason: &str) -> GateCheck {
    GateCheck { skipped_reason: Some(reason.to_owned()), ..bare(name, GateStatus::Skipped) }
}

/// A gate that failed before its script could run.
pub fn failed(name: GateName, cause: String) -> GateCheck {
    GateCheck { output: cause, ..bare(name, GateStatus::Fail) }
}

/// `doubt` says why a pass would prove nothing.
pub fn ran(name: GateName, run: &Run, doubt: Option<String>) -> GateCheck {
    let (status, degraded_reason) = match run.exit_code {
        Some(0) => (GateStatus::Pass, doubt),
        _ => (GateStatus::Fail, run.cut_short.clone()),
    };
    GateCheck {
        command: Some(run.command.clone()),
        exit_code: run.exit_code,
        duration_ms: run.duration.as_millis() as u32,
        output: run.tail.clone(),
        degraded_reason,
        timed_out: run.cut_short.as_ref().map(|_| true),
        ..bare(name, status)
    }
}

/// `a, b, c and 4 more`, to stand in a summary.
pub fn some_of(items: &[String]) -> String {
    let named = one_line(&items[..items.len().min(MOST_NAMED)].join(", "));
    if items.len() > MOST_NAMED { format!("{named} and {} more", items.len() - MOST_NAMED) } else { named }
}

/// `notes` qualify the summary.
pub fn report(types: GateCheck, tests: GateCheck, notes: &[String]) -> VerifyReport {
    let statuses = [types.status, tests.status];
    VerifyReport {
        ok: statuses.contains(&GateStatus::Pass) && !statuses.contains(&GateStatus::Fail),
        behavior_verified: proves(&tests),
        degraded: is_inconclusive(&types) || is_inconclusive(&tests),
        summary: summary(&types, &tests, notes),
        checks: vec![types, tests],
    }
}

pub fn proves(check: &GateCheck) -> bool {
    check.status == GateStatus::Pass && check.degraded_reason.is_none()
}

fn is_inconclusive(check: &GateCheck) -> bool {
    check.status != GateStatus::Fail && !proves(check)
}

fn summary(types: &GateCheck, tests: &GateCheck, notes: &[String]) -> String {
    let joint = if proves(types) == proves(tests) { " and " } else { ", but " };
    let notes = if notes.is_empty() { String::new() } else { format!(" ({})", notes.join("; ")) };
    let conclusion = match (proves(types), proves(tests)) {
        (true, true) => "types and behaviour verified",
        (true, false) => "behaviour NOT verified",
        (false, true) => "types NOT verified",
        (false, false) => "types and behaviour NOT verified",
    };
    format!("{}{joint}{}{notes} — {conclusion}", phrase(types), phrase(tests))
}

fn phrase(check: &GateCheck) -> String {
    let (gate, actor) = match check.name {
        GateName::Test => ("tests", "the test script"),
        GateName::Typecheck if check.command.as_deref() == Some(WARM_CHECK) => ("type-check", "the type-check"),
        GateName::Typecheck => ("type-check", "the type-check script"),
    };
    match (check.status, &check.degraded_reason) {
        (GateStatus::Skipped, _) => check.skipped_reason.clone().unwrap_or_default(),
        (GateStatus::Pass, Some(doubt)) => format!("{actor} {doubt}"),
        (GateStatus::Pass, None) => format!("{gate} passed"),
        (GateStatus::Fail, Some(why)) => format!("{gate} {why}"),
        (GateStatus::Fail, None) => match check.exit_code {
            Some(code) if code != 0 => format!("{gate} failed (exit {code})"),
            _ => format!("{gate} failed"),
        },
    }
}
