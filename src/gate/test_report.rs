//! Reads what a test runner reported about each test.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use percent_encoding::percent_decode_str;
use serde_json::Value;

use crate::base::error::{Error, Result};
use crate::base::path;
use crate::protocol::TestId;

/// The name of a file's own failure, such as an import that throws.
pub const WHOLE_FILE: &str = "(file)";
/// Where Jest and Vitest are told to write, in the folder for reports.
pub const JEST_REPORT: &str = "report.json";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Passed,
    Failed,
    Skipped,
}

pub type Tests = BTreeMap<TestId, Outcome>;

pub fn any_passed(tests: &Tests) -> bool {
    tests.values().any(|outcome| *outcome == Outcome::Passed)
}

/// One test, as its runner names it.
pub struct ReportedTest {
    file: String,
    name: String,
    outcome: Outcome,
}

/// Reads the lines that `node-reporter.mjs` wrote, one file for each run.
pub fn read_node(reports: &Path) -> Result<Vec<ReportedTest>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(reports).map_err(|cause| Error::io("read", reports, cause))? {
        let file = entry.map_err(|cause| Error::io("read", reports, cause))?.path();
        if file.extension().is_some_and(|extension| extension == "jsonl") {
            files.push(file);
        }
    }
    if files.is_empty() {
        return Err(Error::io("read", reports, "the runner wrote no report"));
    }
    let mut tests = Vec::new();
    for file in files {
        for line in read_text(&file)?.lines() {
            let test = parse(&file, line)?;
            tests.push(ReportedTest::new(&test["file"], full_name(list(&test["titles"])), &test["status"]));
        }
    }
    Ok(tests)
}

/// Vitest writes this format too.
pub fn read_jest(reports: &Path) -> Result<Vec<ReportedTest>> {
    let report_file = reports.join(JEST_REPORT);
    let report = parse(&report_file, &read_text(&report_file)?)?;
    let Some(files) = report["testResults"].as_array() else {
        return Err(Error::io("read", &report_file, "it has no testResults"));
    };
    let mut tests = Vec::new();
    for file in files {
        let results = list(&file["assertionResults"]);
        for test in results {
            let titles = list(&test["ancestorTitles"]).iter().chain([&test["title"]]);
            tests.push(ReportedTest::new(&file["name"], full_name(titles), &test["status"]));
        }
        let has_failed_test = results.iter().any(|test| test["status"] == "failed");
        if !has_failed_test {
            tests.push(ReportedTest::new(&file["name"], WHOLE_FILE.to_owned(), &file["status"]));
        }
    }
    Ok(tests)
}

/// Gives each test an id that is the same in every scratch copy. `in_users_tree` maps a path of the copy.
pub fn identify(reported: Vec<ReportedTest>, in_users_tree: impl Fn(&str) -> String) -> Tests {
    let mut tests = Tests::new();
    for test in reported {
        if test.name == WHOLE_FILE && test.outcome != Outcome::Failed {
            continue; // A file that merely loads is no test.
        }
        let mut id = TestId { file: in_users_tree(&path::resolve("", &test.file)), name: test.name.clone() };
        let mut count = 1;
        while tests.contains_key(&id) {
            count += 1;
            id.name = format!("{} #{count}", test.name);
        }
        tests.insert(id, test.outcome);
    }
    tests
}

impl ReportedTest {
    fn new(file: &Value, name: String, status: &Value) -> Self {
        let file = path_of(file.as_str().unwrap_or_default());
        // Node reports a file that has no tests, or fails outside them, as a test named after it.
        let names_its_file = name.contains('.') && (file == name || file.ends_with(&format!("/{name}")));
        let outcome = match status.as_str() {
            Some("passed") => Outcome::Passed,
            Some("failed") => Outcome::Failed,
            _ => Outcome::Skipped,
        };
        Self { file, name: if names_its_file { WHOLE_FILE.to_owned() } else { name }, outcome }
    }
}

fn path_of(path_or_url: &str) -> String {
    match path_or_url.strip_prefix("file://") {
        Some(encoded) => percent_decode_str(encoded).decode_utf8_lossy().into_owned(),
        None => path_or_url.to_owned(),
    }
}

/// `suite > inner suite > test`.
fn full_name<'a>(titles: impl IntoIterator<Item = &'a Value>) -> String {
    let titles: Vec<&str> = titles.into_iter().filter_map(Value::as_str).filter(|title| !title.is_empty()).collect();
    titles.join(" > ")
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn read_text(file: &Path) -> Result<String> {
    fs::read_to_string(file).map_err(|cause| Error::io("read", file, cause))
}

fn parse(file: &Path, text: &str) -> Result<Value> {
    serde_json::from_str(text).map_err(|cause| Error::io("read", file, cause))
}
