//! The readable form of `verify`.

use super::coverage;
use super::style::{Colour, Style};
use super::text::{harmless, one_line, without_commands};
use crate::protocol::{GateCheck, GateName, GateStatus, TestDelta, VerifiedCandidate, VerifyReport, word};

pub fn verify_report(report: &VerifyReport, style: &Style) -> String {
    let mut lines = vec![format!("{} {}", decision(report, style), one_line(&report.summary))];
    lines.extend(report.checks.iter().flat_map(|check| gate_lines(check, style)));
    without_commands(&lines.join("\n"))
}

pub fn verified_candidate(result: &VerifiedCandidate, style: &Style) -> String {
    let report = &result.report;
    let decision = if result.judged { decision(report, style) } else { style.paint(Colour::Yellow, "NOT JUDGED") };
    let mut lines = vec![format!("{decision} {}: {}", one_line(&result.id), one_line(&report.summary))];
    lines.extend(report.checks.iter().flat_map(|check| gate_lines(check, style)));
    lines.extend(gap_lines(result, style));
    if let Some(tests) = &result.tests {
        lines.extend(test_lines(tests, style));
    }
    for file in &result.tests_modified {
        lines.push(format!("  {} {}", style.paint(Colour::Yellow, "changes the tests:"), style.place(file, None)));
    }
    without_commands(&lines.join("\n"))
}

fn decision(report: &VerifyReport, style: &Style) -> String {
    if report.ok { style.paint(Colour::Green, "KEEP") } else { style.paint(Colour::Red, "REVERT") }
}

/// One line for the gate, and below it the output of one that failed.
fn gate_lines(check: &GateCheck, style: &Style) -> Vec<String> {
    let status = match check.status {
        GateStatus::Pass => style.paint(Colour::Green, "pass   "),
        GateStatus::Fail => style.paint(Colour::Red, "fail   "),
        GateStatus::Skipped => style.paint(Colour::Yellow, "skipped"),
    };
    let mut about = Vec::new();
    if let Some(command) = &check.command {
        about.push(format!("{command} ({:.1} s)", f64::from(check.duration_ms) / 1000.0));
    }
    about.extend(check.skipped_reason.clone());
    about.extend(check.degraded_reason.clone());

    let mut lines = vec![format!("  {:<9} {status} {}", word(check.name), one_line(&about.join(": ")))];
    if check.status == GateStatus::Fail {
        lines.extend(check.output.lines().map(|line| format!("      {}", harmless(line))));
    }
    lines
}

fn gap_lines(result: &VerifiedCandidate, style: &Style) -> Vec<String> {
    let is_failed_type_gate = |check: &GateCheck| check.name == GateName::Typecheck && check.status == GateStatus::Fail;
    if result.report.checks.iter().any(is_failed_type_gate) {
        return Vec::new(); // Its output is shown, and that has the gaps.
    }
    let label = style.paint(Colour::Yellow, "gap:");
    let lines = coverage::gaps(&result.check).iter().map(|gap| {
        let message = one_line(&style.shorten_paths(&gap.message));
        format!("  {label} {} unchecked ({}): {message}", style.place(&gap.file, None), word(gap.reason))
    });
    lines.collect()
}

fn test_lines(tests: &TestDelta, style: &Style) -> Vec<String> {
    let mut lines = Vec::new();
    for (label, list) in [
        ("new failure", &tests.new_failures),
        ("flaky", &tests.flaky),
        ("fixed", &tests.fixed),
        ("removed", &tests.removed),
    ] {
        for test in list {
            lines.push(format!("  {label}: {} > {}", style.place(&test.file, None), one_line(&test.name)));
        }
    }
    lines.extend(tests.unmet.iter().map(|name| format!("  must pass: {}", one_line(name))));
    lines
}
