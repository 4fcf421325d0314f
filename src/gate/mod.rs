//! `verify`: runs a project's scripts, on the working tree or on a scratch copy for each candidate, and says honestly
//! what that proved. This is the only module that runs users' scripts, and it writes only scratch folders.
//!
//! Start with `working_tree` and `candidates`. Each has two gates, types and tests, and `report` sums them up.
//! For a candidate, `plan` picks the scripts, `tester` runs them in a `scratch` copy under the `probe`, and `trial`
//! holds the `test_run` against the baseline's.
#![allow(clippy::disallowed_methods)]

mod candidates;
mod change;
mod comparison;
mod installed;
mod invocation;
mod layout;
mod must_pass;
mod omissions;
mod options;
mod output;
mod package;
mod plan;
mod probe;
mod process;
mod process_tree;
mod report;
mod request;
mod runs;
mod scratch;
mod script_run;
mod test_change;
mod test_files;
mod test_gate;
mod test_run;
mod test_summary;
mod tester;
mod trial;
mod type_gate;
mod typecheck_script;
mod warm;
mod working_tree;

pub use request::Request;
use serde::Serialize;
pub use test_files::code_files;
pub use tester::Call;
pub use warm::Warm;

use crate::base::error::Result;
use crate::protocol::VerifyReport;

#[derive(Serialize)]
#[serde(untagged)]
pub enum Reply {
    WorkingTree(VerifyReport),
    Begun(Option<String>),
    Candidate(Box<candidates::Verdict>),
}

/// Blocks until every script that it starts has ended.
pub fn answer(call: &Call, request: Request) -> Result<Reply> {
    Ok(match request {
        Request::WorkingTree(options) => Reply::WorkingTree(working_tree::verify(&options, &call.cancel)?),
        Request::Begin(setup) => Reply::Begun(candidates::begin(call, &setup)?),
        Request::Candidate { setup, item } => Reply::Candidate(Box::new(candidates::verify(call, &setup, &item)?)),
    })
}
