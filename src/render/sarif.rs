//! SARIF 2.1.0, within the rules of GitHub's code scanning.

use std::collections::BTreeMap;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::annotations::{Annotation, Level, Topic, annotations};
use super::style::Style;
use crate::protocol::{CandidateResult, CheckResponse, NO_FILE, Position};

const SCHEMA: &str = "https://json.schemastore.org/sarif-2.1.0.json";
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
/// GitHub refuses a file that has more of either.
const MOST_RUNS: usize = 20;
const MOST_RESULTS_IN_RUN: usize = 25_000;

/// A run for each candidate. Where those would be too many, or none, one run holds them all.
pub fn sarif(response: &CheckResponse, style: &Style) -> String {
    let CheckResponse { results, project, .. } = response;
    let runs: Vec<Value> = if (1..=MOST_RUNS).contains(&results.len()) {
        results.chunks(1).map(|one| run(one, project, style)).collect()
    } else {
        vec![run(results, project, style)]
    };
    format!("{:#}", json!({ "$schema": SCHEMA, "version": "2.1.0", "runs": runs }))
}

fn run(candidates: &[CandidateResult], project: &str, style: &Style) -> Value {
    let label = |id: &str| if candidates.len() == 1 { String::new() } else { format!("{id}: ") };
    let (mut found, mut notifications) = (Vec::new(), Vec::new());
    for candidate in candidates {
        let id = &*candidate.id;
        found.extend(annotations(candidate, style).into_iter().map(|annotation| (id, annotation)));
        notifications.extend(candidate.warnings.iter().map(|warning| notification(&(label(id) + &warning.message))));
    }
    if found.len() > MOST_RESULTS_IN_RUN {
        notifications.push(notification(&format!("{} more results are left out.", found.len() - MOST_RESULTS_IN_RUN)));
        found.sort_by_key(|(_, annotation)| matches!(annotation.level, Level::Warning));
        found.truncate(MOST_RESULTS_IN_RUN);
    }
    let topics: BTreeMap<&str, Topic> = found.iter().map(|(_, it)| (&*it.rule, it.topic)).collect();
    let rules: Vec<Value> = topics.into_iter().map(|(id, topic)| rule(id, topic)).collect();
    let result = |(id, annotation): &(&str, Annotation)| {
        json!({
            "ruleId": annotation.rule,
            "level": annotation.level.name(),
            "message": message(&(label(id) + &style.shorten_paths(&annotation.message))),
            "locations": [location(annotation, project, style)],
            "properties": { "candidate": id },
        })
    };
    let (category, properties) = match candidates {
        [only] => (format!("veredicto/{}/", only.id), outcome(only)),
        all => ("veredicto/".to_owned(), json!({ "candidates": all.iter().map(outcome).collect::<Vec<_>>() })),
    };
    let is_successful = candidates.iter().all(|candidate| candidate.error.is_none());
    json!({
        "tool": { "driver": { "name": "veredicto", "version": env!("CARGO_PKG_VERSION"), "rules": rules } },
        "automationDetails": { "id": category },
        "invocations": [{ "executionSuccessful": is_successful, "toolExecutionNotifications": notifications }],
        "columnKind": "utf16CodeUnits",
        "results": found.iter().map(result).collect::<Vec<_>>(),
        "properties": properties,
    })
}

fn outcome(result: &CandidateResult) -> Value {
    json!({ "candidate": result.id, "verdict": result.verdict, "coverage": result.coverage, "summary": result.summary })
}

fn rule(id: &str, topic: Topic) -> Value {
    let (title, description, help) = match topic {
        Topic::Failure => (
            "The change was not judged",
            "The change could not be applied or checked, so nothing is known of its errors.",
            "The message names the cause. Mend that, and check again.",
        ),
        Topic::Error => (
            "A new type error",
            "The project's checker reports this error with the change, and did not in the baseline.",
            "Mend the code here, or the change that it depends on. `veredicto check --fixes` offers re-checked fixes.",
        ),
        Topic::Suppression => (
            "A new suppression",
            "The change silences the checker, so errors can go unreported.",
            "Remove the suppression, and mend the errors that it hides.",
        ),
        Topic::Gap => (
            "A change that was not checked",
            "This change could matter to a checker, and the verdict does not cover it.",
            "The message says what was left out, and what would have it checked.",
        ),
    };
    json!({
        "id": id,
        "shortDescription": message(&format!("{title} ({id})")),
        "fullDescription": message(description),
        "help": message(help),
    })
}

fn notification(text: &str) -> Value {
    json!({ "level": "warning", "message": message(text) })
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

/// Code scanning needs a file and a region. A result without them is put on the tsconfig, and on a file's start.
fn location(annotation: &Annotation, project: &str, style: &Style) -> Value {
    let file = if annotation.file == NO_FILE { project } else { annotation.file };
    let uri = utf8_percent_encode(&style.path(file), RESERVED).to_string();
    let start = annotation.position.unwrap_or(Position { line: 1, col: 1 });
    let end = annotation.end.filter(|end| *end > start).unwrap_or(Position { col: start.col + 1, ..start });
    let region =
        json!({ "startLine": start.line, "startColumn": start.col, "endLine": end.line, "endColumn": end.col });
    json!({ "physicalLocation": { "artifactLocation": { "uri": uri, "uriBaseId": "%SRCROOT%" }, "region": region } })
}
