//! SARIF 2.1.0, with one run for each candidate.

use std::collections::BTreeSet;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::Style;
use crate::protocol::{CandidateResult, CheckResponse, NO_FILE, Position, word};

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// A finding without a file is put on the tsconfig, because code scanning refuses one without a place.
fn location(file: &str, position: Option<Position>, length: u32, project: &str, style: &Style) -> Value {
    let uri = utf8_percent_encode(&style.path(if file == NO_FILE { project } else { file }), RESERVED).to_string();
    let mut place = json!({ "artifactLocation": { "uri": uri, "uriBaseId": "%SRCROOT%" } });
    if let Some(at) = position {
        place["region"] = json!({ "startLine": at.line, "startColumn": at.col, "endColumn": at.col + length.max(1) });
    }
    json!({ "physicalLocation": place })
}

fn run(result: &CandidateResult, project: &str, style: &Style) -> Value {
    let (mut results, mut rules) = (Vec::new(), BTreeSet::new());
    let mut report = |rule: String, level: &str, message: &str, location: Value| {
        // Braces would be read as placeholders, and brackets as links.
        let text = style.shorten_paths(message).replace('{', "{{").replace('}', "}}").replace("](", "\\](");
        results.push(json!({ "ruleId": rule, "level": level, "message": { "text": text }, "locations": [location] }));
        rules.insert(rule);
    };
    result
        .error
        .iter()
        .for_each(|it| report(word(it.code), "error", &it.message, location(NO_FILE, None, 0, project, style)));
    for it in &result.new_diagnostics {
        report(it.code.clone(), "error", &it.message, location(&it.file, it.position, it.length, project, style));
    }
    for it in &result.suppressions {
        let level = if style.forbid_suppressions { "error" } else { "warning" };
        report(
            word(it.kind),
            level,
            &format!("This change {}.", it.kind.describe()),
            location(&it.file, it.position, 0, project, style),
        );
    }
    let rules: Vec<Value> = rules.into_iter().map(|id| json!({ "id": id })).collect();
    let notes: Vec<Value> =
        result.warnings.iter().map(|it| json!({ "level": "warning", "message": { "text": it.message } })).collect();
    json!({
        "tool": { "driver": { "name": "veredicto", "version": env!("CARGO_PKG_VERSION"), "rules": rules } },
        "automationDetails": { "id": format!("veredicto/{}/", result.id) },
        "invocations": [{ "executionSuccessful": result.error.is_none(), "toolExecutionNotifications": notes }],
        "columnKind": "utf16CodeUnits",
        "results": results,
        "properties": { "candidate": result.id, "verdict": result.verdict, "summary": result.summary },
    })
}

pub fn sarif(response: &CheckResponse, style: &Style) -> String {
    let runs: Vec<Value> = response.results.iter().map(|result| run(result, &response.project, style)).collect();
    format!(
        "{:#}",
        json!({ "$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": runs })
    )
}
