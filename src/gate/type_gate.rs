//! A candidate's type gate: its warm check, told as a gate.

use super::options::Options;
use super::report;
use super::request::CandidateSettings;
use crate::base::path;
use crate::protocol::{CandidateResult, FailureCode, Gap, GateCheck, GateName, GateStatus, NO_FILE, Verdict, word};
use crate::render::{self, Style};

pub struct TypeGate {
    pub check: GateCheck,
    /// For the summary: the gaps of a check that failed.
    pub note: Option<String>,
}

impl TypeGate {
    /// Takes in the run of a type-check script, after a warm check that has passed.
    pub fn add_script(&mut self, script: GateCheck) {
        let warm = std::mem::replace(&mut self.check, script);
        self.check.duration_ms += warm.duration_ms;
        self.note = warm.degraded_reason.map(|doubt| format!("the warm check {doubt}"));
        if self.note.is_some() && report::proves(&self.check) {
            self.check.degraded_reason = Some("passed, but may share the gaps of the warm check".to_owned());
        }
    }

    /// `why` follows "the type-check".
    pub fn doubt(&mut self, why: String) {
        match &self.check.degraded_reason {
            Some(_) => self.note = Some(format!("the type-check {why}")),
            None => self.check.degraded_reason = Some(why),
        }
    }
}

pub fn type_gate(result: &CandidateResult, options: &Options, settings: &CandidateSettings) -> TypeGate {
    // A candidate that could not be judged fails even where its types were not asked for.
    if result.error.is_none()
        && let Some(reason) = options.skip_reason(GateName::Typecheck)
    {
        return TypeGate { check: report::skipped(GateName::Typecheck, reason), note: None };
    }
    let (status, exit_code) = match result.verdict {
        Verdict::Pass => (GateStatus::Pass, 0),
        Verdict::Fail => (GateStatus::Fail, 2),
    };
    let style = Style { base: options.cwd.clone(), require_coverage: settings.require_coverage, ..Style::default() };
    let mut check = GateCheck {
        command: Some(report::WARM_CHECK.to_owned()),
        exit_code: Some(exit_code),
        duration_ms: result.summary.checked_ms as u32,
        output: render::compact(result, &style),
        ..report::bare(GateName::Typecheck, status)
    };
    let mut note = None;
    if let Some(error) = &result.error {
        if error.code == FailureCode::Timeout {
            check.timed_out = Some(true);
        }
    } else if !result.gaps.is_empty() {
        let doubt = left_unchecked(&result.gaps, &options.cwd);
        match result.verdict {
            Verdict::Pass => check.degraded_reason = Some(doubt),
            Verdict::Fail => note = Some(format!("the type-check {doubt}")),
        }
    }
    TypeGate { check, note }
}

fn left_unchecked(gaps: &[Gap], cwd: &str) -> String {
    let name = |gap: &Gap| {
        let file = if gap.file == NO_FILE { "the project".to_owned() } else { path::relative(cwd, &gap.file) };
        format!("{file} ({})", word(gap.reason))
    };
    format!("did not cover {}", report::some_of(&gaps.iter().map(name).collect::<Vec<_>>()))
}
