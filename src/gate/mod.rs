//! `verify`: runs a project's scripts, on the working tree or on a scratch copy for each candidate, and says honestly
//! what that proved. This is the only module that runs user code or writes files, and it writes only scratch folders.
#![allow(clippy::disallowed_methods)]

mod candidates;
mod cleanup;
mod invocation;
mod layout;
mod output;
mod package;
mod process;
mod process_tree;
mod report;
mod runner;
mod scratch;
mod script;
mod test_files;
mod test_report;
mod test_summary;
mod typecheck_script;

use std::time::Duration;

pub use candidates::{CandidatesRequest, Reach};
use invocation::Invocation;
use package::Package;
pub use process::Cancel;
use process::Limits;
use serde::{Deserialize, Serialize};
pub use test_files::code_files;

use crate::base::error::{Error, Result};
use crate::protocol::{GateName, VerifyReport, VerifyResponse};

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Options {
    /// Absolute and real.
    pub cwd: String,
    pub typecheck_script: Option<String>,
    pub test_script: Option<String>,
    pub skip_typecheck: Option<bool>,
    pub skip_tests: Option<bool>,
    pub timeout_ms: Option<u64>,
    pub output_lines: Option<usize>,
    pub output_bytes: Option<usize>,
}

#[derive(Deserialize)]
pub struct Request {
    options: Options,
    candidates: Option<CandidatesRequest>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Reply {
    Tree(VerifyReport),
    Candidates(VerifyResponse),
}

impl Options {
    fn script(&self, gate: GateName) -> &str {
        match gate {
            GateName::Typecheck => self.typecheck_script.as_deref().unwrap_or("typecheck"),
            GateName::Test => self.test_script.as_deref().unwrap_or("test"),
        }
    }

    /// The reason, if the caller turned this gate off.
    fn skips(&self, gate: GateName) -> Option<String> {
        match gate {
            GateName::Typecheck => {
                (self.skip_typecheck == Some(true)).then(|| "type-check skipped by --skip-typecheck".into())
            }
            GateName::Test => (self.skip_tests == Some(true)).then(|| "tests skipped by --skip-tests".into()),
        }
    }

    fn limits(&self) -> Limits {
        Limits {
            time: Duration::from_millis(self.timeout_ms.unwrap_or(600_000)),
            lines: self.output_lines.unwrap_or(80),
            bytes: self.output_bytes.unwrap_or(64 << 10),
        }
    }
}

/// Blocks until every script has ended and every scratch folder is gone.
pub fn verify(request: Request, cancel: Cancel) -> Result<Reply> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build();
    runtime.map_err(|cause| Error::Io(format!("cannot start the gate: {cause}")))?.block_on(async {
        let package = Package::read(&request.options.cwd)?;
        match request.candidates {
            Some(candidates) => {
                candidates::verify(request.options, package, candidates, cancel).await.map(Reply::Candidates)
            }
            None => working_tree(&request.options, &package, &cancel).await.map(Reply::Tree),
        }
    })
}

async fn working_tree(options: &Options, package: &Package, cancel: &Cancel) -> Result<VerifyReport> {
    let mut checks = Vec::new();
    for gate in [GateName::Typecheck, GateName::Test] {
        let name = options.script(gate);
        checks.push(match options.skips(gate).map_or_else(|| package.script(name), Err) {
            Err(reason) => report::skipped(gate, reason),
            Ok(_) => {
                let run = process::run(Invocation::of(package, name, &[])?, options.limits(), cancel).await?;
                let doubt = match gate {
                    GateName::Typecheck => typecheck_script::checks_nothing(package, name),
                    GateName::Test => run.output.ran_no_tests().then(|| report::ZERO_TESTS.to_owned()),
                };
                report::ran(gate, &run, doubt)
            }
        });
    }
    Ok(report::report(checks, &[]))
}
