//! What the scripts of a plan did in one scratch copy.

use super::omissions::Omissions;
use super::report;
use super::script_run::ScriptRun;
use super::test_run::TestRun;
use crate::protocol::{GateCheck, GateName, GateStatus};

#[derive(Default)]
pub struct Runs {
    /// Only the last can have failed, and then no test has run.
    pub builds: Vec<ScriptRun>,
    pub scripts: Vec<ScriptRun>,
    /// The sum of the scripts' runners.
    pub tests: Option<TestRun>,
    /// What the copy lacked.
    pub omissions: Omissions,
}

impl Runs {
    pub fn all(&self) -> impl Iterator<Item = &ScriptRun> {
        self.builds.iter().chain(&self.scripts)
    }

    /// The commands that failed before a test had a result.
    pub fn unable(&self) -> Vec<&str> {
        let failed_builds = self.builds.iter().filter(|build| !build.succeeded());
        let unable = failed_builds.chain(self.scripts.iter().filter(|script| script.could_not_run()));
        unable.map(|run| &*run.process.command).collect()
    }

    /// All scripts as one gate, judged by their exit codes. Its output is that of the one that tells most.
    pub fn as_gate(&self) -> GateCheck {
        let reports_failures = |run: &&ScriptRun| run.tests.as_ref().is_some_and(TestRun::has_failures);
        let failed = self.all().find(|run| !run.succeeded());
        let Some(telling) = failed.or_else(|| self.all().find(reports_failures)).or_else(|| self.all().last()) else {
            return report::skipped(GateName::Test, "no test script is left to run");
        };
        let commands: Vec<&str> = self.all().map(|run| &*run.process.command).collect();
        GateCheck {
            command: Some(commands.join("; ")),
            duration_ms: self.all().map(|run| run.process.duration.as_millis() as u32).sum(),
            status: if failed.is_some() { GateStatus::Fail } else { GateStatus::Pass },
            ..report::ran(GateName::Test, &telling.process, None)
        }
    }
}
