//! What a candidate changes about the tests themselves, and how `--protect-tests` undoes that.

use std::collections::BTreeSet;

use serde_json::Value;

use super::change::Edits;
use super::package::manifest_in;
use super::test_run::TestRun;
use crate::base::path::{self, FilePath};
use crate::base::source::Source;
use crate::typescript::scripts;
use crate::typescript::test_files::{configures_tests, has_in_source_tests, is_snapshot, is_test, supports_tests};
use crate::vfs::Snapshot;

/// The fields of a package.json that configure a runner, or a tool around one.
const RUNNER_FIELDS: &[&str] = &["jest", "mocha", "ava", "c8", "nyc", "tap", "wireit", "nx"];

pub struct TestChange<'a> {
    /// The folder that a scratch copy holds.
    root: &'a str,
    base: &'a Edits,
    before: Snapshot,
    after: Snapshot,
    pub changed: BTreeSet<FilePath>,
    /// The scripts that start the tests, and those that they name in turn.
    script_names: BTreeSet<String>,
    /// The files that those scripts name, such as a config or a program that starts the runner.
    named_by_scripts: BTreeSet<String>,
}

impl<'a> TestChange<'a> {
    /// `scripts` has the folder and the name of each test script.
    pub fn new<'s>(
        root: &'a str,
        base: &'a Edits,
        edits: &Edits,
        scripts: impl Iterator<Item = (&'s str, &'s str)>,
    ) -> Self {
        let before = base.snapshot();
        let (mut script_names, mut named_by_scripts) = (BTreeSet::new(), BTreeSet::new());
        for (dir, name) in scripts {
            let manifest = manifest_in(&before, dir).unwrap_or_default();
            let names = scripts::involved(&manifest, name);
            for command in names.iter().flat_map(|name| scripts::commands(&manifest, name)) {
                named_by_scripts.extend(command.files_that_steer().map(|file| path::resolve(dir, file)));
            }
            script_names.extend(names);
        }
        Self {
            root,
            base,
            before,
            after: edits.snapshot(),
            changed: edits.differences(base),
            script_names,
            named_by_scripts,
        }
    }

    /// The test files, snapshots, runner configs and package.json scripts that it changes.
    pub fn modified(&self) -> Vec<String> {
        let alters_tests = |file: &&FilePath| match self.manifests(file) {
            Some((before, after)) => {
                RUNNER_FIELDS.iter().chain(&["scripts"]).any(|field| before[field] != after[field])
            }
            None => self.is_test_material(file) || self.is_config(file, None),
        };
        self.changed.iter().filter(alters_tests).map(ToString::to_string).collect()
    }

    /// The changed files that decide how the tests run. `run` knows the set-up files by whatever name.
    pub fn set_up(&self, run: Option<&TestRun>) -> Vec<&str> {
        let steers_tests = |file: &&FilePath| match self.manifests(file) {
            // A package that comes or goes shows in its tests.
            Some((before, after)) if before.is_null() || after.is_null() => false,
            Some((before, after)) => {
                let own = self.script_names.iter().flat_map(|name| scripts::involved(&before, name));
                RUNNER_FIELDS.iter().any(|field| before[field] != after[field])
                    || own.into_iter().any(|name| before["scripts"][&name] != after["scripts"][&name])
            }
            None => self.is_config(file, run),
        };
        self.changed.iter().filter(steers_tests).map(|file| &**file).collect()
    }

    pub fn added(&self) -> impl Iterator<Item = &FilePath> {
        self.changed.iter().filter(|file| self.before.peek_text(file).is_none())
    }

    /// Puts the baseline's tests, snapshots, configs and scripts back. A new test file stays, with its own snapshots.
    pub fn undo(&self, edits: &mut Edits, baseline: Option<&TestRun>) {
        let ran_as_tests: BTreeSet<&str> = baseline.iter().flat_map(|run| &run.tests).map(|test| &*test.file).collect();
        for file in &self.changed {
            let is_protected = match (self.manifests(file), self.before.peek_text(file)) {
                (Some((before, after)), _) if before.is_object() && after.is_object() => {
                    restore_scripts(edits, file, &before, after);
                    false
                }
                (Some((before, _)), _) => before["scripts"].is_object(),
                // To put such a file back would undo the candidate's work on the code in it.
                (None, Some(old)) if has_in_source_tests(&old.text) && !self.is_test_material(file) => false,
                (None, Some(_)) => {
                    self.is_test_material(file) || self.is_config(file, baseline) || ran_as_tests.contains(&**file)
                }
                (None, None) => self.is_config(file, baseline) || self.is_snapshot_of_old_test(file),
            };
            if is_protected {
                edits.take_from(self.base, file);
            }
        }
    }

    pub fn is_test_material(&self, file: &str) -> bool {
        let relative = path::relative(self.root, file);
        is_test(&relative) || supports_tests(&relative)
    }

    fn is_config(&self, file: &str, run: Option<&TestRun>) -> bool {
        let relative = path::relative(self.root, file);
        configures_tests(&relative)
            || (self.named_by_scripts.contains(file) && !is_test(&relative))
            || run.is_some_and(|run| run.set_up.contains(file))
    }

    fn is_snapshot_of_old_test(&self, file: &str) -> bool {
        let test_file = file.rsplit_once('.').map_or(file, |(stem, _)| stem).replace("/__snapshots__/", "/");
        is_snapshot(file) && self.before.peek_text(&test_file).is_some()
    }

    /// Both sides of a package.json. One that is missing or broken is null.
    fn manifests(&self, file: &str) -> Option<(Value, Value)> {
        let (dir, "package.json") = path::split(file)? else { return None };
        let read = |files| manifest_in(files, dir).unwrap_or_default();
        Some((read(&self.before), read(&self.after)))
    }
}

/// The rest of the file, such as its `exports`, stays the candidate's.
fn restore_scripts(edits: &mut Edits, file: &FilePath, before: &Value, mut after: Value) {
    let Some(fields) = after.as_object_mut() else { return };
    let mut is_altered = false;
    for name in RUNNER_FIELDS.iter().chain(&["scripts"]) {
        is_altered |= fields.get(*name) != before.get(name);
        match before.get(name) {
            Some(old) => fields.insert((*name).to_owned(), old.clone()),
            None => fields.shift_remove(*name),
        };
    }
    if is_altered {
        edits.files.insert(file.clone(), Some(Source::new(&format!("{after:#}\n"))));
    }
}
