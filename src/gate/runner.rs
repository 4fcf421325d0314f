//! The test runners that can be asked for a report of each test, and for a part of their files.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde_json::Value;

use super::invocation::Invocation;
use super::package::Package;
use super::script::{self, ScriptCommand};
use crate::base::error::{Error, Result};
use crate::base::path;
use crate::protocol::TestId;

/// The name of a file's own failure, such as an import that throws.
pub const WHOLE_FILE: &str = "(file)";
/// Windows allows a batch file about 8,000 characters of arguments.
const MOST_FILTER_BYTES: usize = if cfg!(windows) { 6000 } else { 60_000 };

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Passed,
    Failed,
    Skipped,
}

pub type Tests = BTreeMap<TestId, Outcome>;

/// The files to run and those not to run, as paths in the scratch copy.
pub struct Selection {
    pub reached: Vec<String>,
    pub unreached: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Kind {
    Node,
    Vitest,
    Jest,
}

pub struct Runner {
    kind: Kind,
    step: ScriptCommand,
}

impl Runner {
    /// Extra arguments reach only a script's last step, and a report covers only its own runner.
    pub fn of(package: &Package, name: &str) -> Option<Self> {
        let kind = |step: &ScriptCommand| match &*step.program {
            "node" | "tsx" if step.has(&["--test"]) => Some(Kind::Node),
            "vitest" => Some(Kind::Vitest),
            "jest" => Some(Kind::Jest),
            _ => None,
        };
        let mut steps = script::commands(package, name);
        let step = steps.pop()?;
        kind(&step).filter(|_| steps.iter().all(|earlier| kind(earlier).is_none())).map(|kind| Self { kind, step })
    }

    /// Whether it can run a part of its files. A filter of ours would add to the script's own, not narrow it.
    pub fn can_select(&self, selection: &Selection) -> bool {
        let words = &self.step.arguments;
        let takes_value = |flag: &String| {
            ["-c", "--config", "-r", "--root", "--dir", "--project", "--reporter", "--environment", "--maxWorkers"]
                .contains(&&**flag)
        };
        let filters = words
            .iter()
            .enumerate()
            .any(|(at, word)| !word.starts_with('-') && word != "run" && !(at > 0 && takes_value(&words[at - 1])));
        let fits = selection.reached.iter().map(|file| file.len() + 8).sum::<usize>() < MOST_FILTER_BYTES;
        self.kind == Kind::Node || (fits && !filters && !self.step.has(&["--testPathPattern", "--testPathPatterns"]))
    }

    /// The script, made to write its report into `reports`.
    pub fn invocation(
        &self,
        package: &Package,
        name: &str,
        reports: &Path,
        selection: Option<&Selection>,
    ) -> Result<Invocation> {
        let in_reports = |name: &str| path::from_native(&reports.join(name));
        let reached = selection.iter().flat_map(|selection| &selection.reached);
        let mut extra: Vec<String> = vec!["--".into(); self.step.npm_runs];
        match self.kind {
            Kind::Node => return self.node(package, name, reports, selection),
            Kind::Vitest => {
                extra.extend(reached.cloned());
                extra.extend((!self.step.has(&["--reporter"])).then(|| "--reporter=default".to_owned()));
                extra
                    .extend(["--reporter=json".to_owned(), format!("--outputFile.json={}", in_reports("report.json"))]);
            }
            Kind::Jest => {
                extra.extend(["--json".to_owned(), format!("--outputFile={}", in_reports("report.json"))]);
                let pattern = |file: &String| {
                    file.chars()
                        .map(|it| if it.is_alphanumeric() || "/_- ".contains(it) { it } else { '.' })
                        .collect::<String>()
                        + "$"
                };
                extra.extend(reached.map(pattern));
            }
        }
        if selection.is_some() && !self.step.has(&["--passWithNoTests"]) {
            extra.push("--passWithNoTests".to_owned());
        }
        Invocation::of(package, name, &extra)
    }

    /// Node takes no flags after its files, so they go in `NODE_OPTIONS`.
    fn node(&self, package: &Package, name: &str, reports: &Path, selection: Option<&Selection>) -> Result<Invocation> {
        let write = |name: &str, text: &str| {
            let file = reports.join(name);
            fs::write(&file, text).map(|()| path::from_native(&file)).map_err(|cause| Error::io("write", &file, cause))
        };
        let quoted = |text: String| Value::from(text).to_string();
        let reporter = write("reporter.mjs", include_str!("node-reporter.mjs"))?;
        let url = format!(
            "file:///{}",
            reporter.trim_start_matches('/').replace('%', "%25").replace('#', "%23").replace('?', "%3F")
        );
        let mut options =
            vec![std::env::var("NODE_OPTIONS").unwrap_or_default(), format!("--test-reporter={}", quoted(url))];
        // Once there are two reporters, each needs a destination.
        options.push("--test-reporter-destination=stdout".into());
        options.extend((!self.step.has(&["--test-reporter"])).then(|| "--test-reporter=spec".to_owned()));
        options.extend(
            (!self.step.has(&["--test-reporter-destination"])).then(|| "--test-reporter-destination=stdout".to_owned()),
        );
        if let Some(selection) = selection {
            write("unreached.json", &Value::from(&selection.unreached[..]).to_string())?;
            options.push(format!("--require {}", quoted(write("filter.cjs", include_str!("node-filter.cjs"))?)));
        }
        let mut invocation = Invocation::of(package, name, &[])?;
        invocation.command.env("NODE_OPTIONS", options.join(" "));
        Ok(invocation)
    }

    /// The tests in `reports`; `None` where there is no readable report. `original` gives a path in the user's tree.
    pub fn read(&self, reports: &Path, original: impl Fn(&str) -> String) -> Option<Tests> {
        let mut tests = Tests::new();
        let mut add = |file: &Value, name: String, status: &Value| {
            let outcome = match status.as_str() {
                Some("passed") => Outcome::Passed,
                Some("failed") => Outcome::Failed,
                _ => Outcome::Skipped,
            };
            let file = file.as_str().unwrap_or_default();
            let file = percent_encoding::percent_decode_str(file.strip_prefix("file://").unwrap_or_default())
                .decode_utf8()
                .ok()
                .filter(|it| !it.is_empty())
                .unwrap_or(file.into());
            // Node reports a file that has no tests, or fails outside them, as a test named after it.
            let name = if name.contains('.') && (file.ends_with(&format!("/{name}")) || file == name) {
                WHOLE_FILE.to_owned()
            } else {
                name
            };
            if name != WHOLE_FILE || outcome == Outcome::Failed {
                let id = |count| TestId {
                    file: original(&path::resolve("", &file)),
                    name: if count == 1 { name.clone() } else { format!("{name} #{count}") },
                };
                tests.insert((1..).map(id).find(|id| !tests.contains_key(id)).expect("some count is free"), outcome);
            }
        };
        let joined = |titles: &mut dyn Iterator<Item = &Value>| {
            titles.filter_map(Value::as_str).filter(|title| !title.is_empty()).collect::<Vec<_>>().join(" > ")
        };
        let list = |value: &'_ Value| value.as_array().cloned().unwrap_or_default();
        if self.kind == Kind::Node {
            let files: Vec<_> = fs::read_dir(reports)
                .ok()?
                .flatten()
                .map(|entry| entry.path())
                .filter(|file| file.extension().is_some_and(|it| it == "jsonl"))
                .collect();
            for line in files
                .iter()
                .map(fs::read_to_string)
                .collect::<std::io::Result<String>>()
                .ok()
                .filter(|_| !files.is_empty())?
                .lines()
            {
                let test: Value = serde_json::from_str(line).ok()?;
                add(&test["file"], joined(&mut list(&test["titles"]).iter()), &test["status"]);
            }
            return Some(tests);
        }
        // Vitest writes Jest's format.
        let report: Value = serde_json::from_slice(&fs::read(reports.join("report.json")).ok()?).ok()?;
        for file in report["testResults"].as_array()? {
            let results = list(&file["assertionResults"]);
            for test in &results {
                add(
                    &file["name"],
                    joined(&mut list(&test["ancestorTitles"]).iter().chain([&test["title"]])),
                    &test["status"],
                );
            }
            if results.iter().all(|test| test["status"] != "failed") {
                add(&file["name"], WHOLE_FILE.to_owned(), &file["status"]);
            }
        }
        Some(tests)
    }
}
