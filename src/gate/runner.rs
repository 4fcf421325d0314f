//! The test runners that can be asked for a report of each test, and for a part of their files.

use std::fs;
use std::path::Path;

use serde_json::Value;

use super::invocation::Invocation;
use super::package::Package;
use super::test_report::{self, JEST_REPORT, ReportedTest};
use crate::base::error::{Error, Result};
use crate::base::path;
use crate::typescript::scripts::ScriptCommand;

/// Windows allows a batch file about 8,000 characters of arguments.
const MOST_FILTER_BYTES: usize = if cfg!(windows) { 6000 } else { 60_000 };
/// Room for the quotes and spaces around one argument.
const BYTES_AROUND_ARGUMENT: usize = 8;
/// The word after one of these is its value, and no filter.
const FLAGS_WITH_VALUE: &[&str] =
    &["-c", "--config", "-r", "--root", "--dir", "--project", "--reporter", "--environment", "--maxWorkers"];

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

impl Kind {
    fn of(command: &ScriptCommand) -> Option<Self> {
        match &*command.program {
            "node" | "tsx" if command.has(&["--test"]) => Some(Self::Node),
            "vitest" => Some(Self::Vitest),
            "jest" => Some(Self::Jest),
            _ => None,
        }
    }
}

pub struct Runner {
    kind: Kind,
    command: ScriptCommand,
}

impl Runner {
    /// The script's runner, if that is its last command, which is the only one that extra arguments reach.
    pub fn of(package: &Package, name: &str) -> Option<Self> {
        let mut commands = package.commands(name);
        let command = commands.pop()?;
        if commands.iter().any(|earlier| Kind::of(earlier).is_some()) {
            return None; // The last runner's report would leave out the tests of the others.
        }
        Some(Self { kind: Kind::of(&command)?, command })
    }

    /// Whether it can run a part of its files. A filter of ours would add to the script's own, not narrow it.
    pub fn can_select(&self, selection: &Selection) -> bool {
        if self.kind == Kind::Node {
            return true; // `node-filter.cjs` does it, without arguments.
        }
        let filter_bytes: usize = selection.reached.iter().map(|file| file.len() + BYTES_AROUND_ARGUMENT).sum();
        filter_bytes < MOST_FILTER_BYTES && !self.has_own_filter()
    }

    fn has_own_filter(&self) -> bool {
        let words = &self.command.arguments;
        let is_a_value = |at: usize| at > 0 && FLAGS_WITH_VALUE.contains(&&*words[at - 1]);
        let is_a_filter = |at: usize| !words[at].starts_with('-') && words[at] != "run" && !is_a_value(at);
        (0..words.len()).any(is_a_filter) || self.command.has(&["--testPathPattern", "--testPathPatterns"])
    }

    /// The script, made to write its report into `reports`.
    pub fn invocation(
        &self,
        package: &Package,
        name: &str,
        reports: &Path,
        selection: Option<&Selection>,
    ) -> Result<Invocation> {
        let report = path::from_native(&reports.join(JEST_REPORT));
        let files = selection.map_or(&[][..], |selection| &selection.reached);
        let mut arguments = vec!["--".to_owned(); self.command.npm_runs];
        match self.kind {
            Kind::Vitest => arguments.extend(self.vitest_arguments(&report, files)),
            Kind::Jest => arguments.extend(jest_arguments(&report, files)),
            Kind::Node => {
                // Node takes no flags after its files.
                let mut invocation = Invocation::of(package, name, &[])?;
                invocation.command.env("NODE_OPTIONS", self.node_options(reports, selection)?);
                return Ok(invocation);
            }
        }
        if selection.is_some() && !self.command.has(&["--passWithNoTests"]) {
            arguments.push("--passWithNoTests".to_owned());
        }
        Invocation::of(package, name, &arguments)
    }

    fn vitest_arguments(&self, report: &str, files: &[String]) -> Vec<String> {
        let mut arguments = files.to_vec();
        if !self.command.has(&["--reporter"]) {
            arguments.push("--reporter=default".to_owned());
        }
        arguments.push("--reporter=json".to_owned());
        arguments.push(format!("--outputFile.json={report}"));
        arguments
    }

    /// Writes our reporter and filter into `reports`, and returns the `NODE_OPTIONS` that load them.
    fn node_options(&self, reports: &Path, selection: Option<&Selection>) -> Result<String> {
        const TO_STDOUT: &str = "--test-reporter-destination=stdout";
        let reporter = write_file(reports, "reporter.mjs", include_str!("node-reporter.mjs"))?;
        let mut options = vec![std::env::var("NODE_OPTIONS").unwrap_or_default()];
        // Once there are two reporters, each needs a destination.
        options.push(format!("--test-reporter={}", quoted(&file_url(&reporter))));
        options.push(TO_STDOUT.to_owned());
        if !self.command.has(&["--test-reporter"]) {
            options.push("--test-reporter=spec".to_owned());
        }
        if !self.command.has(&["--test-reporter-destination"]) {
            options.push(TO_STDOUT.to_owned());
        }
        if let Some(selection) = selection {
            write_file(reports, "unreached.json", &Value::from(&selection.unreached[..]).to_string())?;
            let filter = write_file(reports, "filter.cjs", include_str!("node-filter.cjs"))?;
            options.push(format!("--require {}", quoted(&filter)));
        }
        Ok(options.join(" "))
    }

    pub fn read_report(&self, reports: &Path) -> Result<Vec<ReportedTest>> {
        match self.kind {
            Kind::Node => test_report::read_node(reports),
            Kind::Vitest | Kind::Jest => test_report::read_jest(reports),
        }
    }
}

fn jest_arguments(report: &str, files: &[String]) -> Vec<String> {
    let mut arguments = vec!["--json".to_owned(), format!("--outputFile={report}")];
    arguments.extend(files.iter().map(|file| jest_pattern(file)));
    arguments
}

/// Jest reads a filter as a regular expression, so whatever could be special becomes a `.`.
fn jest_pattern(file: &str) -> String {
    let is_special = |letter: char| !letter.is_alphanumeric() && !"/_- ".contains(letter);
    file.replace(is_special, ".") + "$"
}

/// Returns the file's path.
fn write_file(dir: &Path, name: &str, text: &str) -> Result<String> {
    let file = dir.join(name);
    fs::write(&file, text).map_err(|cause| Error::io("write", &file, cause))?;
    Ok(path::from_native(&file))
}

fn file_url(file: &str) -> String {
    format!("file:///{}", file.trim_start_matches('/').replace('%', "%25").replace('#', "%23").replace('?', "%3F"))
}

fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}
