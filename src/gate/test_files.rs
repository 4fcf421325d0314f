//! Which files make up a project's tests.

use serde_json::Value;

use crate::base::path::{self, FilePath};
use crate::base::text::Source;

/// Every code file below `dir` that git does not ignore. Any of them may be a test to some runner.
pub fn code_files(dir: &str) -> Vec<FilePath> {
    let walk = ignore::WalkBuilder::new(dir)
        .require_git(false)
        .filter_entry(|entry| entry.file_name() != "node_modules")
        .build();
    let files = walk
        .flatten()
        .filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()))
        .map(|entry| path::from_native(entry.path()));
    files.filter(|file| path::is_code(file) && !path::is_declaration(file)).map(FilePath::from).collect()
}

/// Whether this change alters what the tests demand or how they run. `relative` starts at the workspace.
pub fn alters_tests(relative: &str, before: Option<&Source>, after: Option<&Source>) -> bool {
    if path::basename(relative) == "package.json" {
        let [before, after] = [before, after]
            .map(|text| text.and_then(|text| serde_json::from_str::<Value>(&text.text).ok()).unwrap_or_default());
        return ["scripts", "jest", "mocha", "ava"].iter().any(|field| before[field] != after[field]);
    }
    let in_support_folder = relative.split('/').any(|dir| matches!(dir, "__snapshots__" | "__fixtures__"));
    path::is_test(relative)
        || path::in_test_folder(relative)
        || in_support_folder
        || path::configures_tests(relative)
        || matches!(path::extension(relative), "snap" | "snapshot")
}
