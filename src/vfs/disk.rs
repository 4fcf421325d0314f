//! The real file system, read-only.
#![allow(clippy::disallowed_methods)]

use std::fs::{self, Metadata};
use std::time::{SystemTime, UNIX_EPOCH};

use super::{Entry, FileSystem, Stamp};
use crate::base::path;

pub struct Disk;

fn nanos(time: SystemTime) -> i128 {
    time.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_nanos() as i128)
}

#[cfg(unix)]
pub fn stamp_of(meta: &Metadata) -> Stamp {
    use std::os::unix::fs::MetadataExt;
    // Unlike the modification time, the change time cannot be set back by `touch` or by an unpacked archive.
    let changed = i128::from(meta.ctime()) * 1_000_000_000 + i128::from(meta.ctime_nsec());
    Stamp { changed, size: meta.len(), identity: meta.ino() }
}

#[cfg(not(unix))]
pub fn stamp_of(meta: &Metadata) -> Stamp {
    let identity = meta.created().map_or(0, nanos) as u64;
    Stamp { changed: meta.modified().map_or(0, nanos), size: meta.len(), identity }
}

/// Where names ignore case, another spelling of a name is treated as a link to the true one.
fn true_spelling(file: &str) -> Option<String> {
    if !cfg!(any(windows, target_os = "macos")) {
        return None;
    }
    let real = path::from_native(&fs::canonicalize(file).ok()?);
    let (asked, found) = (path::basename(file), path::basename(&real));
    (asked != found).then(|| found.to_owned())
}

impl FileSystem for Disk {
    fn entry(&self, file: &str) -> Entry {
        let Ok(meta) = fs::symlink_metadata(file) else { return Entry::Missing };
        if meta.is_symlink() {
            fs::read_link(file).map_or(Entry::Missing, |target| Entry::Link(target.to_string_lossy().into_owned()))
        } else if let Some(name) = true_spelling(file) {
            Entry::Link(name)
        } else if meta.is_dir() {
            Entry::Dir
        } else if meta.is_file() {
            Entry::File
        } else {
            Entry::Missing
        }
    }

    fn list(&self, dir: &str) -> Vec<String> {
        let entries = fs::read_dir(dir).into_iter().flatten().flatten();
        entries.filter_map(|entry| entry.file_name().into_string().ok()).collect()
    }

    fn read(&self, file: &str) -> Option<Vec<u8>> {
        fs::read(file).ok()
    }

    fn stamp(&self, file: &str) -> Option<Stamp> {
        fs::metadata(file).ok().map(|meta| stamp_of(&meta))
    }

    fn now(&self) -> i128 {
        nanos(SystemTime::now())
    }
}
