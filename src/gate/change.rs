//! What a candidate does to the files on disk.

use super::request::CandidateSettings;
use super::test_files::alters_tests;
use crate::base::path;
use crate::patch;
use crate::protocol::{Candidate, DEFAULT_MAX_FILE_BYTES};
use crate::vfs::{Disk, Overlay, Snapshot};

pub struct Change {
    /// The new texts, or why no scratch copy can have this change.
    pub overlay: Result<Overlay, String>,
    /// The files that make up the tests, and that it alters. Sorted.
    pub tests_modified: Vec<String>,
}

impl Change {
    /// `root` is the folder that a scratch copy holds.
    pub fn of(candidate: &Candidate, settings: &CandidateSettings, root: &str) -> Self {
        let disk = Snapshot::of(Disk);
        let max_bytes = settings.max_file_bytes.unwrap_or(DEFAULT_MAX_FILE_BYTES);
        let applied = match patch::apply(candidate, &disk, &settings.roots, max_bytes) {
            Ok(applied) => applied,
            Err(error) => return Self { overlay: Err(error.to_string()), tests_modified: Vec::new() },
        };
        let tests_modified = tests_modified(&applied.overlay, &disk, root);
        let overlay = match applied.unreadable.first() {
            Some(file) => Err(format!("the patch changes {file}, which is no text and cannot be applied")),
            None => Ok(applied.overlay),
        };
        Self { overlay, tests_modified }
    }
}

fn tests_modified(overlay: &Overlay, disk: &Snapshot, root: &str) -> Vec<String> {
    let mut files = Vec::new();
    for file in disk.with_overlay(overlay.clone()).changes_since(disk).paths() {
        if alters_tests(&path::relative(root, file), disk.peek_text(file).as_ref(), overlay[file].as_ref()) {
            files.push(file.to_string());
        }
    }
    files.sort();
    files.dedup();
    files
}
