//! `verify`: runs a project's scripts, on the working tree or on a scratch copy for each candidate, and says honestly
//! what that proved. This is the only module that runs user code or writes files, and it writes only scratch folders.
//!
//! Start with `working_tree` and `candidates`. Each has two gates, types and tests, and `report` sums them up.
#![allow(clippy::disallowed_methods)]

mod candidates;
mod change;
mod installed;
mod invocation;
mod layout;
mod omissions;
mod options;
mod output;
mod package;
mod process;
mod process_tree;
mod report;
mod request;
mod runner;
mod scratch;
mod test_files;
mod test_gate;
mod test_report;
mod test_summary;
mod tester;
mod type_gate;
mod typecheck_script;
mod working_tree;

use package::Package;
pub use process::Cancel;
pub use request::Request;
use serde::Serialize;
pub use test_files::code_files;

use crate::base::error::{Error, Result};
use crate::protocol::{VerifyReport, VerifyResponse};

#[derive(Serialize)]
#[serde(untagged)]
pub enum Reply {
    Tree(VerifyReport),
    Candidates(VerifyResponse),
}

/// Blocks until every script has ended and every scratch folder is gone.
pub fn verify(Request { options, candidates }: Request, cancel: Cancel) -> Result<Reply> {
    let package = Package::read(&options.cwd)?;
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .build()
        .map_err(|cause| Error::Io(format!("cannot start the gate: {cause}")))?;
    match candidates {
        Some(request) => runtime.block_on(candidates::verify(options, package, request, cancel)).map(Reply::Candidates),
        None => runtime.block_on(working_tree::verify(&options, &package, &cancel)).map(Reply::Tree),
    }
}
