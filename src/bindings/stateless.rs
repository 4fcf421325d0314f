//! The requests that need no session.

use napi_derive::napi;
use serde::Deserialize;

use super::reply;
use crate::base::error::Error;
use crate::base::path;
use crate::engine;
use crate::protocol::*;
use crate::render::{self, Style};
use crate::vfs::{Disk, Vfs};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Call {
    FindConfig(String),
    ParseRequest(String),
    ParseCandidates(String),
    ParseCandidate {
        name: String,
        text: String,
    },
    CandidateSchema(()),
    /// The result of a candidate whose checker was lost.
    Failure {
        id: String,
        baseline_errors: u32,
        failure: Failure,
    },
    Compact(Box<CandidateResult>, Style),
    Pretty(Box<CandidateResult>, Style),
    Github(Box<CandidateResult>, Style),
    Sarif(CheckResponse, Style),
    VerifyReport(VerifyReport, Style),
    VerifiedCandidate(Box<VerifiedCandidate>, Style),
}

#[napi(catch_unwind)]
pub fn compute(request: String) -> String {
    let text = |text: String| reply(Ok(text));
    match serde_json::from_str(&request) {
        Err(cause) => reply(Err::<(), _>(Error::InvalidRequest(cause.to_string()))),
        Ok(Call::FindConfig(project)) => reply(engine::find_config(&Vfs::new(Disk), &path::resolve("", &project))),
        Ok(Call::ParseRequest(text)) => reply(parse_json(&text).and_then(parse_request)),
        Ok(Call::ParseCandidates(text)) => reply(parse_json(&text).and_then(parse_candidates)),
        Ok(Call::ParseCandidate { name, text }) => {
            reply(parse_json(&text).and_then(|value| Candidate::parse(&name, value)))
        }
        Ok(Call::CandidateSchema(())) => text(generate::candidate_schema()),
        Ok(Call::Failure { id, baseline_errors, failure }) => {
            reply(Ok(CandidateResult::failed(&id, baseline_errors, failure)))
        }
        Ok(Call::Compact(result, style)) => text(render::compact(&result, &style)),
        Ok(Call::Pretty(result, style)) => text(render::pretty(&result, &style)),
        Ok(Call::Github(result, style)) => text(render::github(&result, &style)),
        Ok(Call::Sarif(response, style)) => text(render::sarif(&response, &style)),
        Ok(Call::VerifyReport(report, style)) => text(render::verify_report(&report, &style)),
        Ok(Call::VerifiedCandidate(result, style)) => text(render::verified_candidate(&result, &style)),
    }
}
