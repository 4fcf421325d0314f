//! What a scratch copy lacks although the user's tree has it. To a test it looks missing, so the report must say so.

use std::collections::BTreeMap;
use std::fs::{self, DirEntry};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

#[derive(Debug, Clone, Default)]
pub struct Omissions {
    /// Files and folders, each with the cause. Any of them may be a test, or hold some.
    pub unreadable: BTreeMap<PathBuf, String>,
    /// Sockets, pipes and devices, which have no content to copy.
    pub special: Vec<PathBuf>,
}

/// Whether the error shows that nothing is there. Every other error leaves that open.
pub fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

impl Omissions {
    /// What was read from `path`. A failure is recorded, unless it shows that nothing is there.
    pub fn record_failure<T>(&mut self, path: &Path, read: io::Result<T>) -> Option<T> {
        match read {
            Ok(value) => Some(value),
            Err(error) if is_absent(&error) => None,
            Err(error) => {
                self.unreadable.insert(path.to_owned(), error.kind().to_string());
                None
            }
        }
    }

    /// The entries of a folder, as far as they can be read.
    pub fn list(&mut self, dir: &Path) -> Vec<DirEntry> {
        let Some(entries) = self.record_failure(dir, fs::read_dir(dir)) else { return Vec::new() };
        entries.filter_map(|entry| self.record_failure(dir, entry)).collect()
    }
}
