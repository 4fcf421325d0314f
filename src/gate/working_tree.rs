//! The gate on the working tree: both scripts run in place, the second even if the first fails.

use super::invocation::Invocation;
use super::options::Options;
use super::package::Package;
use super::process::{self, Cancel};
use super::{report, typecheck_script};
use crate::base::error::Result;
use crate::protocol::{GateCheck, GateName, VerifyReport};

pub async fn verify(options: &Options, package: &Package, cancel: &Cancel) -> Result<VerifyReport> {
    let types = run_gate(GateName::Typecheck, options, package, cancel).await?;
    let tests = run_gate(GateName::Test, options, package, cancel).await?;
    Ok(report::report(types, tests, &[]))
}

async fn run_gate(gate: GateName, options: &Options, package: &Package, cancel: &Cancel) -> Result<GateCheck> {
    if let Some(reason) = options.skip_reason(gate) {
        return Ok(report::skipped(gate, reason));
    }
    let name = options.script(gate);
    if let Err(reason) = package.script(name) {
        return Ok(report::skipped(gate, &reason));
    }
    let run = process::run(Invocation::of(package, name, &[])?, options.limits(), cancel).await?;
    let doubt = match gate {
        GateName::Typecheck => typecheck_script::checks_nothing(package, name),
        GateName::Test if run.output.ran_no_tests() => Some(report::ZERO_TESTS.to_owned()),
        GateName::Test => None,
    };
    Ok(report::ran(gate, &run, doubt))
}
