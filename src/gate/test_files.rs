//! The files that may be a project's tests.

use crate::base::path::{self, FilePath};
use crate::typescript::files::{is_code, is_declaration};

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
