//! One model of what test runners did, whichever they are: their tests, their other failures, and whether they finished.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use percent_encoding::percent_decode_str;
use serde::Deserialize;

use crate::base::error::{Error, Result};
use crate::base::path;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Passed,
    Failed,
    Skipped,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Test {
    pub file: String,
    /// Those of its suites, and then its own.
    pub titles: Vec<String>,
    pub outcome: Outcome,
    /// One file can run in several of a runner's projects.
    pub project: String,
}

/// A failure that is no test's: of a file, a suite or a hook, an unhandled error, or a missed coverage threshold.
#[derive(Debug, Clone, Deserialize)]
pub struct Fault {
    /// The runner's folder, where no file is known.
    pub file: String,
    pub titles: Vec<String>,
    pub message: String,
}

/// What `probe/record.cjs` writes for one process, or the sum of several.
#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TestRun {
    /// Every runner came to its own end.
    pub finished: bool,
    /// The first that is not 0. It is the runner's own, whatever the script was told.
    pub exit_code: Option<i32>,
    pub tests: Vec<Test>,
    pub faults: Vec<Fault>,
    /// The files that the runners' configs load for all tests.
    pub set_up: BTreeSet<String>,
    /// A runner could leave out the files that the change does not reach.
    pub selected: bool,
    pub unselected: BTreeSet<String>,
    /// The test files that `process.exit` ended.
    pub cut_short: BTreeSet<String>,
}

impl Default for TestRun {
    fn default() -> Self {
        Self {
            finished: true,
            exit_code: None,
            tests: Vec::new(),
            faults: Vec::new(),
            set_up: BTreeSet::new(),
            selected: false,
            unselected: BTreeSet::new(),
            cut_short: BTreeSet::new(),
        }
    }
}

/// `suite > inner suite > test`.
pub fn full_name(titles: &[String]) -> String {
    titles.iter().filter(|title| !title.is_empty()).map(String::as_str).collect::<Vec<_>>().join(" > ")
}

impl TestRun {
    /// All records in `dir`; `None` where no known runner has started. `in_tree` respells the paths of a scratch copy.
    pub fn read(dir: &Path, in_tree: &dyn Fn(&str) -> String) -> Result<Option<Self>> {
        let listed = fs::read_dir(dir).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut files: Vec<_> = listed.map_err(|cause| Error::io("read", dir, cause))?;
        files.sort(); // Their names start with the time.
        let mut records = Vec::new();
        for file in files {
            let bytes = fs::read(&file).map_err(|cause| Error::io("read", &file, cause))?;
            // A runner that is killed while it writes leaves half a record.
            let record = serde_json::from_slice(&bytes).unwrap_or_else(|_| Self { finished: false, ..Self::default() });
            records.push(record.normalised(in_tree));
        }
        Ok(Self::sum(&records))
    }

    fn normalised(mut self, in_tree: &dyn Fn(&str) -> String) -> Self {
        let place = |file: &String| in_tree(&path_of(file));
        if self.exit_code == Some(0) {
            self.faults.clear(); // This runner does not hold them against the run.
        }
        for test in &mut self.tests {
            test.file = place(&test.file);
            test.titles = test.titles.iter().map(|title| in_tree(title)).collect();
        }
        for fault in &mut self.faults {
            (fault.file, fault.message) = (place(&fault.file), in_tree(&fault.message));
        }
        for files in [&mut self.set_up, &mut self.unselected, &mut self.cut_short] {
            *files = files.iter().map(place).collect();
        }
        self
    }

    pub fn sum<'r>(runs: impl IntoIterator<Item = &'r Self>) -> Option<Self> {
        let mut runs = runs.into_iter();
        let mut sum = runs.next()?.clone();
        for run in runs.cloned() {
            sum.finished &= run.finished;
            sum.selected |= run.selected;
            sum.exit_code = sum.exit_code.filter(|code| *code != 0).or(run.exit_code);
            sum.tests.extend(run.tests);
            sum.faults.extend(run.faults);
            sum.set_up.extend(run.set_up);
            sum.unselected.extend(run.unselected);
            sum.cut_short.extend(run.cut_short);
        }
        Some(sum)
    }

    pub fn has(&self, outcome: Outcome) -> bool {
        self.tests.iter().any(|test| test.outcome == outcome)
    }

    pub fn has_failures(&self) -> bool {
        self.has(Outcome::Failed) || !self.faults.is_empty()
    }

    /// Whether the end of this file's tests was not reached.
    pub fn broke_off(&self, file: &str) -> bool {
        !self.finished || self.cut_short.contains(file)
    }
}

fn path_of(path_or_url: &str) -> String {
    match path_or_url.strip_prefix("file://") {
        Some(encoded) => path::resolve("", &percent_decode_str(encoded).decode_utf8_lossy()),
        None => path::resolve("", path_or_url),
    }
}
