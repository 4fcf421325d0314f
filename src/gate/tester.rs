//! Runs scripts in scratch copies of one state of the disk.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::change::Edits;
use super::invocation::Invocation;
use super::layout::Layout;
use super::package::Package;
use super::plan::{Plan, Step};
use super::probe::Probe;
use super::process::Cancel;
use super::request::Setup;
use super::runs::Runs;
use super::scratch::{NotCopied, Scratch};
use super::script_run::{Runner, ScriptRun};
use super::test_run::TestRun;
use super::typecheck_script;
use super::warm::{Turns, Warm};
use crate::base::error::Error;
use crate::base::hash::mix;
use crate::base::path::{self, FilePath};

/// Task runners would replay an earlier run, whose tests then report nothing, or leave a daemon behind.
const TASK_RUNNER_SETTINGS: &[(&str, &str)] =
    &[("TURBO_FORCE", "true"), ("TURBO_DAEMON", "false"), ("NX_SKIP_NX_CACHE", "true"), ("NX_DAEMON", "false")];

/// One call of `verify`.
pub struct Call {
    id: u64,
    pub(super) warm: Arc<Warm>,
    turns: Turns,
    pub cancel: Cancel,
}

impl Call {
    pub fn new(warm: Arc<Warm>) -> Self {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        Self { id: COUNT.fetch_add(1, Ordering::Relaxed), warm, turns: Turns::default(), cancel: Cancel::default() }
    }
}

/// Why a candidate's scripts have no result.
pub enum Halt {
    /// The candidate is to blame, for this.
    Refused(String),
    /// The sources are no longer those that were type-checked.
    DiskChanged,
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// One run of a plan.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub edits: &'a Edits,
    pub plan: &'a Plan,
    pub runs_past_failures: bool,
    /// The files that the change cannot reach.
    pub unreached: Option<&'a [FilePath]>,
}

#[derive(Clone, Copy, Hash)]
pub enum Round {
    First,
    /// To tell a new failure from a flaky test.
    Second,
}

pub struct Tester<'a> {
    pub call: &'a Call,
    pub setup: &'a Setup,
    pub package: &'a Package,
    pub layout: Arc<Layout>,
}

impl Tester<'_> {
    pub fn run(&self, job: Job) -> Result<Runs, Halt> {
        self.in_copy(job.edits, |copy| {
            let unreached = job.unreached.map(|files| files.iter().map(|file| copy.path_of(file)).collect());
            let in_tree = |text: &str| copy.in_tree(text);
            let runner = self.runner(Probe { runs_past_failures: job.runs_past_failures, unreached }, &in_tree);
            let mut runs = Runs { omissions: copy.scratch.omissions.clone(), ..Runs::default() };
            for step in &job.plan.builds {
                let Some((_, invocation)) = self.invocation(step, copy)? else { continue };
                runs.builds.push(runner.run(invocation)?);
                if runs.builds.last().is_some_and(|build| !build.succeeded()) {
                    return Ok(runs);
                }
            }
            for (index, step) in job.plan.tests.iter().enumerate() {
                let Some((package, invocation)) = self.invocation(step, copy)? else { continue };
                runs.scripts.push(runner.run_tests(
                    invocation,
                    &package,
                    &copy.scratch.probes.join(index.to_string()),
                )?);
            }
            runs.tests = TestRun::sum(runs.scripts.iter().filter_map(|script| script.tests.as_ref()));
            Ok(runs)
        })
    }

    /// A run without a candidate. It is kept for as long as nothing that it depends on has changed.
    pub fn baseline(&self, job: Job, round: Round) -> Result<Arc<Runs>, Halt> {
        let Job { edits, plan, runs_past_failures, unreached } = job;
        let environment: Vec<_> = std::env::vars_os().collect();
        let how = (&plan.builds, &plan.tests, runs_past_failures, unreached, round, self.setup.options.limits());
        let key = mix((self.layout.fingerprint.all, &self.setup.options.cwd, edits.hash(), how, environment));
        self.call.warm.baseline(key, self.call.id, || match self.run(job) {
            Err(Halt::Refused(cause)) => Err(Error::Io(format!("the baseline cannot be set up: {cause}")).into()),
            other => other,
        })
    }

    /// The run, and why its pass would prove nothing. `None` where the copy has no such script.
    pub fn check_types(&self, edits: &Edits, step: &Step) -> Result<Option<(ScriptRun, Option<String>)>, Halt> {
        self.in_copy(edits, |copy| {
            let Some((package, invocation)) = self.invocation(step, copy)? else { return Ok(None) };
            let run = self.runner(Probe::default(), &|text| copy.in_tree(text)).run(invocation)?;
            Ok(Some((run, typecheck_script::checks_nothing(&package, &step.script))))
        })
    }

    fn runner<'r>(&'r self, probe: Probe, in_tree: &'r dyn Fn(&str) -> String) -> Runner<'r> {
        Runner { probe, limits: self.setup.options.limits(), cancel: &self.call.cancel, in_tree }
    }

    fn in_copy<T>(&self, edits: &Edits, work: impl FnOnce(&CopiedTree) -> Result<T, Halt>) -> Result<T, Halt> {
        let _turn = self.call.turns.take(self.setup.settings.workers);
        self.call.cancel.check()?;
        let tree = self.setup.root();
        self.call.warm.with_copy(&self.layout, |scratch| {
            let reset = scratch.reset(&self.layout, tree, edits);
            let copy = CopiedTree { scratch, tree, root: path::from_native(&scratch.root) };
            match reset {
                Ok(()) => Ok(work(&copy)),
                Err(NotCopied::Outdated) => Ok(Err(Halt::DiskChanged)),
                Err(NotCopied::Impossible(cause)) => Ok(Err(Halt::Refused(cause))),
                Err(NotCopied::Failed(cause)) => Err(Error::io("prepare the scratch copy", &copy.root, cause)),
            }
        })?
    }

    /// `None` where the copy has no such package or script.
    fn invocation(&self, step: &Step, copy: &CopiedTree) -> Result<Option<(Package, Invocation)>, Halt> {
        let dir = copy.path_of(&step.dir);
        if !Path::new(&dir).join("package.json").exists() {
            return Ok(None);
        }
        let package = self.package.copy_in(&dir).map_err(|error| Halt::Refused(copy.in_tree(&error.to_string())))?;
        if package.script(&step.script).is_err() {
            return Ok(None);
        }
        let mut invocation = Invocation::of(&package, &step.script)?;
        if step.dir != self.setup.options.cwd {
            invocation.shown += &format!(" (in {})", self.setup.name_of(&step.dir));
        }
        invocation.command.envs(TASK_RUNNER_SETTINGS.iter().copied());
        if package.manager == "pnpm" {
            // It would take the copy for an outdated install, and install through its links.
            invocation.command.env("npm_config_verify_deps_before_run", "false");
            invocation.command.env("pnpm_config_verify_deps_before_run", "false");
        }
        Ok(Some((package, invocation)))
    }
}

/// A scratch copy, with its top and that of the user's tree.
struct CopiedTree<'a> {
    scratch: &'a Scratch,
    tree: &'a str,
    root: String,
}

impl CopiedTree<'_> {
    fn path_of(&self, file: &str) -> String {
        match file.strip_prefix(self.tree) {
            Some(rest) => format!("{}{rest}", self.root),
            None => file.to_owned(),
        }
    }

    /// The text, with each path of the copy spelt as the user knows it.
    fn in_tree(&self, text: &str) -> String {
        text.replace(&self.root, self.tree)
    }
}
