//! SARIF 2.1.0, with one run for each candidate.

use std::collections::BTreeSet;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::annotations::{Annotation, annotations};
use super::style::Style;
use crate::protocol::{CandidateResult, CheckResponse, NO_FILE, Warning};

const SCHEMA: &str = "https://json.schemastore.org/sarif-2.1.0.json";
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub fn sarif(response: &CheckResponse, style: &Style) -> String {
    let runs: Vec<Value> = response.results.iter().map(|result| run(result, &response.project, style)).collect();
    format!("{:#}", json!({ "$schema": SCHEMA, "version": "2.1.0", "runs": runs }))
}

fn run(result: &CandidateResult, project: &str, style: &Style) -> Value {
    let annotations = annotations(result, style);
    let rule_ids: BTreeSet<&String> = annotations.iter().map(|annotation| &annotation.rule).collect();
    let rules: Vec<Value> = rule_ids.into_iter().map(|id| json!({ "id": id })).collect();
    let results: Vec<Value> = annotations.iter().map(|annotation| sarif_result(annotation, project, style)).collect();
    let notifications: Vec<Value> = result.warnings.iter().map(notification).collect();
    json!({
        "tool": { "driver": { "name": "veredicto", "version": env!("CARGO_PKG_VERSION"), "rules": rules } },
        "automationDetails": { "id": format!("veredicto/{}/", result.id) },
        "invocations": [{ "executionSuccessful": result.error.is_none(), "toolExecutionNotifications": notifications }],
        "columnKind": "utf16CodeUnits",
        "results": results,
        "properties": {
            "candidate": result.id,
            "verdict": result.verdict,
            "coverage": result.coverage,
            "summary": result.summary,
        },
    })
}

fn sarif_result(annotation: &Annotation, project: &str, style: &Style) -> Value {
    json!({
        "ruleId": annotation.rule,
        "level": annotation.level.name(),
        "message": message(&style.shorten_paths(&annotation.message)),
        "locations": [location(annotation, project, style)],
    })
}

fn notification(warning: &Warning) -> Value {
    json!({ "level": "warning", "message": message(&warning.message) })
}

/// Braces would be read as placeholders, and `[text](target)` as a link.
fn message(text: &str) -> Value {
    let mut text = text.replace('{', "{{").replace('}', "}}");
    if text.contains("](") {
        // Backslashes go first: one that the text has before the bracket would cancel ours.
        text = text.replace('\\', r"\\").replace("](", r"\](");
    }
    json!({ "text": text })
}

fn location(annotation: &Annotation, project: &str, style: &Style) -> Value {
    // Code scanning refuses a result without a place, so that one is put on the tsconfig.
    let file = if annotation.file == NO_FILE { project } else { annotation.file };
    let uri = utf8_percent_encode(&style.path(file), RESERVED).to_string();
    let mut place = json!({ "artifactLocation": { "uri": uri, "uriBaseId": "%SRCROOT%" } });
    if let Some(at) = annotation.position {
        let width = annotation.length.map_or(1, |length| length.max(1));
        place["region"] = json!({ "startLine": at.line, "startColumn": at.col, "endColumn": at.col + width });
    }
    json!({ "physicalLocation": place })
}
