//! Which files make up a project's tests.

use serde_json::Value;

use crate::base::path::{self, FilePath};
use crate::base::source::Source;
use crate::typescript::files::{is_code, is_declaration};
use crate::typescript::test_files::{configures_tests, in_test_folder, is_test};

/// Every code file below `dir` that git does not ignore. Any of them may be a test to some runner.
///
/// A folder that cannot be read is passed over here, and reported with the scratch copy that lacks it.
pub fn code_files(dir: &str) -> Vec<FilePath> {
    let walk = ignore::WalkBuilder::new(dir)
        .require_git(false)
        .filter_entry(|entry| entry.file_name() != "node_modules")
        .build();
    let files = walk
        .flatten()
        .filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()))
        .map(|entry| path::from_native(entry.path()));
    files.filter(|file| is_code(file) && !is_declaration(file)).map(FilePath::from).collect()
}

/// Whether this change alters what the tests demand or how they run. `relative` starts at the workspace.
pub fn alters_tests(relative: &str, before: Option<&Source>, after: Option<&Source>) -> bool {
    if path::basename(relative) == "package.json" {
        let (before, after) = (json_or_null(before), json_or_null(after));
        return ["scripts", "jest", "mocha", "ava"].iter().any(|field| before[field] != after[field]);
    }
    let in_support_folder = relative.split('/').any(|dir| matches!(dir, "__snapshots__" | "__fixtures__"));
    is_test(relative)
        || in_test_folder(relative)
        || in_support_folder
        || configures_tests(relative)
        || matches!(path::extension(relative), "snap" | "snapshot")
}

fn json_or_null(source: Option<&Source>) -> Value {
    let Some(source) = source else { return Value::Null };
    serde_json::from_str(&source.text).unwrap_or(Value::Null)
}
