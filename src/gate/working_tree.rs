//! The gate on the working tree: both scripts run in place, the second even if the first fails.

use super::invocation::Invocation;
use super::options::Options;
use super::package::Package;
use super::probe::Probe;
use super::process::Cancel;
use super::scratch::TemporaryFolder;
use super::script_run::{self, Runner};
use super::{report, typecheck_script};
use crate::base::error::Result;
use crate::protocol::{GateCheck, GateName, VerifyReport};

pub fn verify(options: &Options, cancel: &Cancel) -> Result<VerifyReport> {
    let package = Package::read(&options.cwd)?;
    let runner = Runner { probe: Probe::default(), limits: options.limits(), cancel, in_tree: &str::to_owned };
    let types = run_gate(GateName::Typecheck, options, &package, &runner)?;
    let tests = run_gate(GateName::Test, options, &package, &runner)?;
    Ok(report::report(types, tests, &[]))
}

fn run_gate(gate: GateName, options: &Options, package: &Package, runner: &Runner) -> Result<GateCheck> {
    if let Some(reason) = options.skip_reason(gate) {
        return Ok(report::skipped(gate, reason));
    }
    let name = options.script(gate, package);
    if let Err(reason) = package.script(name) {
        return Ok(report::skipped(gate, &reason));
    }
    let invocation = Invocation::of(package, name)?;
    if gate == GateName::Typecheck {
        let run = runner.run(invocation)?;
        return Ok(report::ran(gate, &run.process, typecheck_script::checks_nothing(package, name)));
    }
    let folder = TemporaryFolder::new()?;
    let runs = [runner.run_tests(invocation, package, &folder.path)?];
    let doubt = script_run::doubt(&runs, &options.cwd).or_else(|| script_run::ignored_failures(&runs));
    Ok(report::ran(gate, &runs[0].process, doubt))
}
