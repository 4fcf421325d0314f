//! The runs that one candidate's test gate needs: its own, the baseline's, and second ones for a new failure.

use std::sync::Arc;

use super::change::Edits;
use super::comparison::{Comparison, compare};
use super::must_pass::MustPass;
use super::plan::Plan;
use super::request::{CheckedCandidate, Setup};
use super::runs::Runs;
use super::test_change::TestChange;
use super::test_gate::TestGate;
use super::test_run::TestRun;
use super::tester::{Halt, Job, Round, Tester};
use super::{report, script_run};
use crate::base::error::{Error, Result};
use crate::base::path::FilePath;
use crate::patch::{self, Applied};
use crate::protocol::Candidate;

pub struct Trial<'a> {
    tester: &'a Tester<'a>,
    item: &'a CheckedCandidate,
    plan: &'a Plan,
    /// The baseline, without and with the hidden tests.
    base: &'a Edits,
    base_for_tests: Edits,
}

/// What `--test-patch` does on top of `edits`.
pub fn hidden_tests(setup: &Setup, edits: &Edits) -> Result<Applied> {
    let Some(text) = &setup.settings.test_patch else { return Ok(Applied::default()) };
    let hidden = Candidate { patch: Some(text.clone()), ..Candidate::default() };
    let applied = patch::apply(&hidden, &edits.snapshot(), &setup.settings.roots, setup.max_file_bytes())?;
    match applied.unreadable.iter().chain(&applied.only_named).next() {
        Some(file) => Err(Error::PatchFailed(format!("it changes {file}, and does not give its text"))),
        None => Ok(applied),
    }
}

impl<'a> Trial<'a> {
    pub fn new(tester: &'a Tester, item: &'a CheckedCandidate, plan: &'a Plan, base: &'a Edits) -> Result<Self> {
        let mut base_for_tests = base.clone();
        base_for_tests.add(hidden_tests(tester.setup, base)?);
        Ok(Self { tester, item, plan, base, base_for_tests })
    }

    pub fn judge(&self, mut edits: Edits) -> Result<TestGate, Halt> {
        let Setup { options, settings } = self.tester.setup;
        if settings.protect_tests {
            // The baseline's runners know tests and set-up files that no name gives away.
            let baseline = self.baseline(Round::First)?;
            self.change_by(&edits).undo(&mut edits, baseline.tests.as_ref());
        }
        self.make_room_for_hidden_tests(&mut edits);
        let change = self.change_by(&edits);
        let hidden = hidden_tests(self.tester.setup, &edits)
            .map_err(|error| Halt::Refused(format!("--test-patch does not apply on top of the candidate: {error}")))?;
        edits.add(hidden);

        let job = Job {
            edits: &edits,
            plan: self.plan,
            runs_past_failures: settings.test_baseline,
            unreached: self.unreached(),
        };
        let runs = self.first_run(job)?;
        if self.is_unable_without_candidate(&runs)? {
            return Ok(TestGate::unjudged(runs.as_gate(), "cannot run even without the candidate"));
        }
        let mut gate = if settings.test_baseline {
            self.against_baseline(&runs, job, &change)?
        } else {
            self.by_exit_code(&runs, &change)?
        };
        self.add_doubts(&mut gate, &runs, &change, &edits);
        gate.admit(&runs.omissions, &options.cwd);
        Ok(gate)
    }

    fn change_by(&self, edits: &Edits) -> TestChange<'a> {
        let scripts = self.plan.tests.iter().map(|step| (&*step.dir, &*step.script));
        TestChange::new(self.tester.setup.root(), self.base, edits, scripts)
    }

    /// The hidden tests take the place of the candidate's own version of a test file.
    fn make_room_for_hidden_tests(&self, edits: &mut Edits) {
        let hidden = self.change_by(&self.base_for_tests);
        for file in hidden.changed.iter().filter(|file| hidden.is_test_material(file)) {
            edits.take_from(self.base, file);
        }
    }

    /// Reach was worked out without the hidden tests, and a test that must pass must run.
    fn unreached(&self) -> Option<&'a [FilePath]> {
        let settings = &self.tester.setup.settings;
        let can_select = settings.test_patch.is_none() && settings.must_pass.is_empty();
        self.item.reach.as_ref().filter(|_| can_select).map(|reach| &*reach.unreached)
    }

    fn baseline_job(&self) -> Job<'_> {
        let settings = &self.tester.setup.settings;
        // Where every candidate needs a baseline, one whole run serves them all.
        let unreached = if settings.test_baseline || settings.protect_tests { None } else { self.unreached() };
        Job { edits: &self.base_for_tests, plan: self.plan, runs_past_failures: true, unreached }
    }

    fn baseline(&self, round: Round) -> Result<Arc<Runs>, Halt> {
        self.tester.baseline(self.baseline_job(), round)
    }

    /// The baseline that will be needed runs before it, or beside it if there are workers for both.
    fn first_run(&self, job: Job) -> Result<Runs, Halt> {
        let settings = &self.tester.setup.settings;
        if !settings.test_baseline {
            return self.tester.run(job);
        }
        if settings.workers == 1 {
            return self.baseline(Round::First).and_then(|_| self.tester.run(job));
        }
        std::thread::scope(|scope| {
            let baseline = scope.spawn(|| self.baseline(Round::First));
            let runs = self.tester.run(job);
            baseline.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).and(runs)
        })
    }

    /// Hidden tests are left out here: that they cannot load before the task is done is no fault of the setup.
    fn is_unable_without_candidate(&self, runs: &Runs) -> Result<bool, Halt> {
        let unable = runs.unable();
        if unable.is_empty() {
            return Ok(false);
        }
        let baseline = self.tester.baseline(Job { edits: self.base, ..self.baseline_job() }, Round::First)?;
        Ok(baseline.unable().iter().any(|command| unable.contains(command)))
    }

    fn against_baseline(&self, runs: &Runs, job: Job, change: &TestChange) -> Result<TestGate, Halt> {
        let baseline = self.baseline(Round::First)?;
        let mut comparison = fates(&baseline, runs, change);
        let mut again = None;
        // What has timed out, or has not got to its tests, would only do so again.
        if !comparison.delta.new_failures.is_empty() && runs.unable().is_empty() {
            let second = self.tester.run(job)?;
            let is_sound = second.tests.as_ref().is_some_and(|tests| tests.finished) && second.unable().is_empty();
            if is_sound {
                comparison.confirm_with(&fates(&baseline, &second, change));
            }
            if !comparison.delta.new_failures.is_empty() {
                comparison.confirm_against(&fates(&*self.baseline(Round::Second)?, runs, change));
            }
            again = second.tests.filter(|_| is_sound);
        }
        let mut gate = TestGate::forgiving(runs, &baseline, &comparison, &self.tester.setup.options.cwd);
        let forgives = gate.passes() && !comparison.delta.already_failing.is_empty();
        if forgives && self.item.disk_has_moved && self.tester.setup.settings.base.is_none() {
            gate.doubt("forgave failures that may come from changes on disk since the session's start".to_owned());
        }
        if !self.base.lacking.is_empty() {
            let files = self.tester.setup.names_of(&self.base.lacking);
            gate.doubt(format!("was compared with a base in which {files} could not be restored"));
        }
        if runs.tests.is_some() || baseline.tests.is_some() {
            gate.add_fates(comparison);
        }
        let all_runs: Vec<&TestRun> = runs.tests.iter().chain(&again).collect();
        self.require_tests(&mut gate, &all_runs, baseline.tests.as_ref(), change);
        Ok(gate)
    }

    /// No failure is forgiven. A pass is held against the baseline, since any change to the code can make tests drop out.
    fn by_exit_code(&self, runs: &Runs, change: &TestChange) -> Result<TestGate, Halt> {
        let mut gate = TestGate::of(runs, &self.tester.setup.options.cwd);
        if let Some(doubt) = script_run::ignored_failures(&runs.scripts).filter(|_| gate.passes()) {
            gate.doubt(doubt);
        }
        let mut baseline = None;
        if let Some(tests) = &runs.tests {
            if gate.passes() && !change.changed.is_empty() {
                baseline = Some(self.baseline(Round::First)?);
            }
            match baseline.as_ref().and_then(|baseline| baseline.tests.as_ref()) {
                // The exit code has decided, so a test that is gone is no failure here.
                Some(before) => gate.add_fates(compare(before, tests, &|_| true)),
                None => gate.tests = Some(compare(&TestRun::default(), tests, &|_| true).delta),
            }
        }
        let before = baseline.as_ref().and_then(|baseline| baseline.tests.as_ref());
        self.require_tests(&mut gate, &runs.tests.iter().collect::<Vec<_>>(), before, change);
        Ok(gate)
    }

    fn require_tests(&self, gate: &mut TestGate, runs: &[&TestRun], before: Option<&TestRun>, change: &TestChange) {
        let settings = &self.tester.setup.settings;
        if settings.must_pass.is_empty() {
            return;
        }
        let hidden = self.base_for_tests.differences(self.base);
        // Beside hidden tests, a name means one of those or an old one, and never one that the candidate brings.
        let disregarded =
            change.added().filter(|file| !hidden.is_empty() && !hidden.contains(*file)).cloned().collect();
        let must_pass = MustPass { project: &settings.roots.project, before, hidden, disregarded };
        gate.require(must_pass.unmet(&settings.must_pass, runs));
    }

    fn add_doubts(&self, gate: &mut TestGate, runs: &Runs, change: &TestChange, edits: &Edits) {
        let setup = self.tester.setup;
        let set_up = change.set_up(runs.tests.as_ref());
        if !set_up.is_empty() {
            gate.is_steered = true;
            gate.doubt(format!("ran as the candidate has set it up in {}", setup.names_of(&set_up)));
        }
        if !self.plan.stale.is_empty() {
            let packages = setup.names_of(&self.plan.stale);
            gate.doubt(format!("may have loaded stale output of {packages}, which has no \"build\" script"));
        }
        if !edits.lacking.is_empty() {
            gate.doubt(format!(
                "ran without the change to {}, which the patch only names",
                setup.names_of(&edits.lacking)
            ));
        }
        if !self.plan.untested.is_empty() {
            gate.notes.push(format!("no test script in {}", setup.names_of(&self.plan.untested)));
        }
        if setup.settings.affected {
            let note = match &runs.tests {
                Some(tests) if tests.selected => "only the affected test files ran",
                _ => "all test files ran, since the affected ones cannot be singled out",
            };
            gate.notes.insert(0, note.to_owned());
        }
        let is_unknown_runner = runs.tests.is_none() && runs.scripts.iter().all(|script| script.succeeded());
        if is_unknown_runner && !setup.settings.must_pass.is_empty() && !gate.is_steered && !runs.scripts.is_empty() {
            let is_silenced = runs.scripts.iter().any(|script| script.names_runner);
            gate.judged = is_silenced;
            gate.notes.push(report::NO_RESULTS.to_owned());
        }
    }
}

fn fates(baseline: &Runs, runs: &Runs, change: &TestChange) -> Comparison {
    let nothing = TestRun::default();
    let [before, after] = [baseline, runs].map(|side| side.tests.as_ref().unwrap_or(&nothing));
    compare(before, after, &|file| change.changed.contains(file))
}
