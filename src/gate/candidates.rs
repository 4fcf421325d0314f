//! The gate on a candidate: if it has passed the warm type check, it is tested in a scratch copy.

use serde::Serialize;

use super::change::Edits;
use super::package::{Package, manifest_in};
use super::plan::{Plan, Planner, Step};
use super::report;
use super::request::{CheckedCandidate, Setup};
use super::test_change::TestChange;
use super::test_gate::TestGate;
use super::tester::{Call, Halt, Tester};
use super::trial::{Trial, hidden_tests};
use super::type_gate::{TypeGate, type_gate};
use crate::base::error::{Error, Result};
use crate::patch;
use crate::protocol::{FailureCode, GateName, GateStatus, VerifiedCandidate};

#[derive(Serialize)]
pub struct Verdict {
    /// `None` where the candidate has to be type-checked again.
    result: Option<VerifiedCandidate>,
    /// The name of the sources' state, where that was looked at.
    sources: Option<String>,
}

/// Returns the name of the sources' state, if any script is to run on them.
pub fn begin(call: &Call, setup: &Setup) -> Result<Option<String>> {
    Package::read(&setup.options.cwd)?;
    if setup.settings.test_patch.is_some() {
        let refuse = |error| Error::InvalidRequest(format!("--test-patch does not apply to the baseline: {error}"));
        hidden_tests(setup, &base_of(setup)?).map_err(refuse)?;
    }
    if !runs_scripts(setup) {
        return Ok(None);
    }
    Ok(Some(call.warm.look(setup.root())?.fingerprint.name_of_sources()))
}

fn runs_scripts(setup: &Setup) -> bool {
    setup.options.skip_reason(GateName::Test).is_none() || setup.options.added_typecheck_script().is_some()
}

fn base_of(setup: &Setup) -> Result<Edits> {
    match &setup.settings.base {
        Some(reference) => Edits::of_commit(reference, &setup.settings.roots, setup.root()),
        None => Ok(Edits::default()),
    }
}

/// A candidate on its way through the gates.
struct Passage<'a> {
    call: &'a Call,
    setup: &'a Setup,
    item: &'a CheckedCandidate,
    types: TypeGate,
    tests_modified: Vec<String>,
    sources: Option<String>,
}

/// Only a cancel or a bad request is an error. All else that goes wrong is this candidate's result.
pub fn verify(call: &Call, setup: &Setup, item: &CheckedCandidate) -> Result<Verdict> {
    let types = type_gate(&item.check, &setup.options, &setup.settings);
    let mut passage = Passage { call, setup, item, types, tests_modified: Vec::new(), sources: None };
    let tests = match passage.run() {
        Ok(gate) => gate,
        Err(Halt::Failed(error @ (Error::Cancelled | Error::InvalidRequest(_)))) => return Err(error),
        Err(_) if passage.types.check.status == GateStatus::Fail => not_run(),
        Err(Halt::DiskChanged) if item.can_retry => return Ok(Verdict { result: None, sources: passage.sources }),
        Err(Halt::DiskChanged) => TestGate::machinery_failed(
            "sources on disk keep changing, so the tests would not see what was type-checked: stop what writes them"
                .into(),
        ),
        Err(Halt::Refused(cause)) => report::failed(GateName::Test, cause).into(),
        Err(Halt::Failed(error)) => TestGate::machinery_failed(error.to_string()),
    };
    Ok(passage.conclude(tests))
}

fn not_run() -> TestGate {
    report::skipped(GateName::Test, "the tests were not run").into()
}

impl Passage<'_> {
    fn run(&mut self) -> Result<TestGate, Halt> {
        let (setup, options) = (self.setup, &self.setup.options);
        // Looked at first, so that all that is read below is of this state or shows as a change.
        let goes_on = self.types.check.status != GateStatus::Fail && runs_scripts(setup);
        let layout = if goes_on { Some(self.call.warm.look(setup.root())?) } else { None };
        self.sources = layout.as_ref().map(|layout| layout.fingerprint.name_of_sources());
        if goes_on && self.sources != self.item.sources {
            return Err(Halt::DiskChanged);
        }
        let (package, base) = (Package::read(&options.cwd)?, base_of(setup)?);
        let mut edits = Edits::default();
        let applied =
            patch::apply(&self.item.candidate, &edits.snapshot(), &setup.settings.roots, setup.max_file_bytes())
                .map_err(|error| Halt::Refused(error.to_string()))?;
        let not_applied = applied.unreadable.first().cloned();
        edits.add(applied);
        let plan = self.plan(&package, &base, &edits);
        let scripts = plan.tests.iter().map(|step| (&*step.dir, &*step.script));
        self.tests_modified = TestChange::new(setup.root(), &base, &edits, scripts).modified();

        let skipped = options.skip_reason(GateName::Test).map(|reason| report::skipped(GateName::Test, reason).into());
        let Some(layout) = layout else { return Ok(skipped.unwrap_or_else(not_run)) };
        if let Some(file) = not_applied {
            return Err(Error::Io(format!("the patch changes {file}, which is no text and cannot be applied")).into());
        }
        let tester = Tester { call: self.call, setup, package: &package, layout };
        self.run_typecheck_script(&tester, &base, &edits)?;
        if skipped.is_some() || self.types.check.status == GateStatus::Fail {
            return Ok(skipped.unwrap_or_else(not_run));
        }
        if plan.tests.is_empty() {
            let reason = package.script(options.script(GateName::Test, &package)).err().unwrap_or_default();
            let judged = setup.settings.must_pass.is_empty();
            return Ok(TestGate { judged, ..report::skipped(GateName::Test, &reason).into() });
        }
        if !setup.settings.protect_tests {
            self.refuse_removed_scripts(&package, &plan, &edits)?;
        }
        Trial::new(&tester, self.item, &plan, &base)?.judge(edits)
    }

    fn plan(&self, package: &Package, base: &Edits, edits: &Edits) -> Plan {
        let planner = Planner {
            options: &self.setup.options,
            package,
            top: self.setup.root(),
            before: &base.snapshot(),
            after: &edits.snapshot(),
            changed: &edits.differences(base),
        };
        planner.plan(self.item.packages.as_deref())
    }

    /// A whole package of a workspace may go, and its tests then show as removed.
    fn refuse_removed_scripts(&self, package: &Package, plan: &Plan, edits: &Edits) -> Result<(), Halt> {
        let files = edits.snapshot();
        for Step { dir, script } in &plan.tests {
            let is_removed = match manifest_in(&files, dir) {
                Some(manifest) => package.with_manifest(dir, manifest).script(script).is_err(),
                None => *dir == package.dir,
            };
            if is_removed {
                return Err(Halt::Refused(format!("the candidate removes the \"{script}\" script of {dir}")));
            }
        }
        Ok(())
    }

    /// A script that a flag names runs on top of the warm check: it may check what that cannot.
    fn run_typecheck_script(&mut self, tester: &Tester, base: &Edits, edits: &Edits) -> Result<(), Halt> {
        let Some(name) = self.setup.options.added_typecheck_script() else { return Ok(()) };
        let step = Step { dir: tester.package.dir.clone(), script: name.to_owned() };
        let [before, after] = [base, edits].map(|side| manifest_in(&side.snapshot(), &step.dir).unwrap_or_default());
        match tester.check_types(edits, &step)? {
            Some((run, doubt)) => {
                let is_changed = before["scripts"][name] != after["scripts"][name];
                let doubt = doubt.or(is_changed.then(|| "is one that the candidate has changed".to_owned()));
                self.types.add_script(report::ran(GateName::Typecheck, &run.process, doubt));
            }
            None => self.types.doubt(format!("lacks the \"{name}\" script, which is not in package.json")),
        }
        Ok(())
    }

    fn conclude(self, mut tests: TestGate) -> Verdict {
        let Self { setup, item, types, tests_modified, sources, .. } = self;
        let must_pass = &setup.settings.must_pass;
        if tests.tests.is_none() && !must_pass.is_empty() {
            tests.tests.get_or_insert_default().unmet = must_pass.clone();
            if types.check.status != GateStatus::Fail {
                tests.fail();
            }
        }
        let checker_failed = item.check.error.as_ref().is_some_and(|error| error.code == FailureCode::CheckerCrashed);
        let judged = tests.judged && !checker_failed;
        let mut notes: Vec<String> = types.note.into_iter().chain(tests.notes).collect();
        if !tests_modified.is_empty() {
            let is_undone = setup.settings.protect_tests;
            notes.push(
                if is_undone { "the tests that it changes were put back" } else { "it changes the tests themselves" }
                    .into(),
            );
        }
        if !judged {
            notes.push("the candidate was not judged".to_owned());
        }
        let mut report = report::report(types.check, tests.check, &notes);
        report.degraded |= tests.is_steered || !judged;
        let check = item.check.clone();
        let result =
            VerifiedCandidate { id: check.id.clone(), report, judged, check, tests_modified, tests: tests.tests };
        Verdict { result: Some(result), sources }
    }
}
