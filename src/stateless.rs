//! The requests of the host that need no session. `src/host/stateless.ts` is the other side.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::{Config, TS, TypeVisitor};

use crate::apply::{self, ApplyRequest};
use crate::base::error::Result;
use crate::base::path;
use crate::checkers::{Opening, Target};
use crate::engine::task::mark_disk;
use crate::external::Located;
use crate::policy::failure::{self, Interruption, Recovery};
use crate::policy::hook::{self, HookDecision, HookFacts};
use crate::protocol::*;
use crate::render;
use crate::vfs::{Disk, Snapshot};

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Call {
    FindTarget(Opening),
    /// Its first external checker, as that is installed.
    LocateExternal(Box<Target>),
    ParseRequest(String),
    ParseCandidates(String),
    ParseCandidate {
        name: String,
        text: String,
    },
    CandidateSchema(()),
    /// The names of the fields of a candidate, and of its edits.
    CandidateWarnings {
        fields: Vec<String>,
        edit_fields: Vec<String>,
    },
    /// For options that only the host knows.
    OptionWarnings {
        given: Vec<String>,
        known: Vec<String>,
    },
    /// The result of a candidate that the engine did not judge.
    Failure {
        id: String,
        baseline_errors: u32,
        failure: Failure,
    },
    Apply(Box<ApplyRequest>),
    Recover(Interruption),
    /// A quick record of the git checkout in this folder, of which a baseline can be made later.
    MarkDisk(String),
    DecideHook(HookFacts),
    Compact(Box<CandidateResult>, Style),
    Pretty(Box<CandidateResult>, Style),
    Github(Box<CandidateResult>, Style),
    Sarif(CheckResponse, Style),
    VerifyReport(VerifyReport, Style),
    VerifiedCandidate(Box<VerifiedCandidate>, Style),
}

/// Each has the name of its `Call`.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Reply {
    FindTarget(Box<Target>),
    LocateExternal(Option<Located>),
    ParseRequest { request: CheckRequest, warnings: Vec<Warning> },
    ParseCandidates { candidates: Vec<Candidate>, warnings: Vec<Warning> },
    ParseCandidate(Candidate),
    CandidateSchema(String),
    CandidateWarnings(Vec<Warning>),
    OptionWarnings(Vec<Warning>),
    Failure(Box<CandidateResult>),
    Apply(ApplyResult),
    Recover(Recovery),
    MarkDisk(Option<String>),
    DecideHook(HookDecision),
    Compact(String),
    Pretty(String),
    Github(String),
    Sarif(String),
    VerifyReport(String),
    VerifiedCandidate(String),
}

/// How the host asks for a `render::Style`.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct Style {
    /// Paths are shown from here.
    base: String,
    colour: Option<bool>,
    /// A suppression fails its candidate.
    forbid_suppressions: Option<bool>,
    require_coverage: Option<bool>,
}

impl From<Style> for render::Style {
    fn from(style: Style) -> Self {
        Self {
            base: style.base,
            colour: style.colour.unwrap_or_default(),
            forbid_suppressions: style.forbid_suppressions.unwrap_or_default(),
            require_coverage: style.require_coverage.unwrap_or_default(),
        }
    }
}

pub fn answer(call: Call) -> Result<Reply> {
    Ok(match call {
        Call::FindTarget(opening) => Reply::FindTarget(Box::new(Target::find(&Snapshot::of(Disk), opening)?)),
        Call::LocateExternal(target) => {
            Reply::LocateExternal(target.external.first().map(|it| target.locate(&Snapshot::of(Disk), it)).transpose()?)
        }
        Call::ParseRequest(text) => {
            let value = parse_json(&text)?;
            let warnings = request_warnings(&value);
            Reply::ParseRequest { request: parse_request(value)?, warnings }
        }
        Call::ParseCandidates(text) => {
            let value = parse_json(&text)?;
            let warnings = list_warnings(&value);
            Reply::ParseCandidates { candidates: parse_candidates(value)?, warnings }
        }
        Call::ParseCandidate { name, text } => Reply::ParseCandidate(Candidate::parse(&name, parse_json(&text)?)?),
        Call::CandidateSchema(()) => Reply::CandidateSchema(generate::candidate_schema()),
        Call::CandidateWarnings { fields, edit_fields } => {
            Reply::CandidateWarnings(candidate_warnings(&fields, &edit_fields))
        }
        Call::OptionWarnings { given, known } => Reply::OptionWarnings(unknown_fields("the options", &given, &known)),
        Call::Failure { id, baseline_errors, failure } => {
            Reply::Failure(Box::new(CandidateResult::failed(&id, baseline_errors, failure)))
        }
        Call::Apply(request) => Reply::Apply(apply::apply(*request)?),
        Call::Recover(interruption) => Reply::Recover(failure::recover(interruption)),
        Call::MarkDisk(top) => Reply::MarkDisk(mark_disk(&path::resolve("", &top))),
        Call::DecideHook(facts) => Reply::DecideHook(hook::decide(&facts)),
        Call::Compact(result, style) => Reply::Compact(render::compact(&result, &style.into())),
        Call::Pretty(result, style) => Reply::Pretty(render::pretty(&result, &style.into())),
        Call::Github(result, style) => Reply::Github(render::github(&result, &style.into())),
        Call::Sarif(response, style) => Reply::Sarif(render::sarif(&response, &style.into())),
        Call::VerifyReport(report, style) => Reply::VerifyReport(render::verify_report(&report, &style.into())),
        Call::VerifiedCandidate(result, style) => {
            Reply::VerifiedCandidate(render::verified_candidate(&result, &style.into()))
        }
    })
}

/// The text of `src/host/generated/stateless.ts`.
pub fn typescript() -> String {
    let mut protocol = Declarations::default();
    protocol.visit::<CheckRequest>();
    protocol.visit::<CheckResponse>();
    protocol.visit::<ApplyResult>();
    protocol.visit::<VerifyResponse>();
    protocol.visit::<VerifyReport>();
    let mut own = Declarations { published: protocol.found, ..Declarations::default() };
    own.visit::<Call>();
    own.visit::<Reply>();
    let imports = own.imported.join(", ");
    let body = own.found.into_values().collect::<Vec<_>>().join("\n").replace(" \n", "\n");
    format!(
        "// Generated from src/stateless.rs and src/policy by `npm run generate`.\n\
         import type {{ {imports} }} from \"../../../protocol.js\";\n\n\
         export const DEFAULT_MAX_FILE_BYTES = {DEFAULT_MAX_FILE_BYTES};\n\n{body}"
    )
}

/// TypeScript declarations by name.
#[derive(Default)]
struct Declarations {
    found: BTreeMap<String, String>,
    /// Those of `protocol.d.ts`, which are imported and not declared again.
    published: BTreeMap<String, String>,
    imported: Vec<String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if T::output_path().is_none() {
            return; // A built-in type.
        }
        let config = Config::new();
        let name = T::ident(&config);
        if self.found.contains_key(&name) || self.imported.contains(&name) {
            return;
        }
        if self.published.contains_key(&name) {
            self.imported.push(name);
            self.imported.sort();
            return;
        }
        self.found.insert(name, format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&config)));
        T::visit_dependencies(self);
    }
}
