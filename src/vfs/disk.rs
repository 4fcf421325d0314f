//! The real file system, read-only.
#![allow(clippy::disallowed_methods)]

use std::fs::{self, FileType, Metadata};
use std::io::{self, ErrorKind};
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use super::file_system::{Entry, FileSystem, Stamp};
use crate::base::machine::CORES;
use crate::base::path;

pub struct Disk;

/// Fewer than this are done before a thread has started.
const PATHS_FOR_A_THREAD: usize = 300;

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

/// Whether the error only says that nothing is there.
fn means_missing(error: &io::Error) -> bool {
    use ErrorKind::*;
    matches!(error.kind(), NotFound | NotADirectory | IsADirectory | InvalidFilename | InvalidInput)
}

fn entry_of(file: &Path, kind: io::Result<FileType>) -> Entry {
    let entry = kind.and_then(|kind| {
        Ok(if kind.is_symlink() {
            Entry::Link(fs::read_link(file)?.to_string_lossy().into_owned())
        } else if kind.is_dir() {
            Entry::Dir
        } else if kind.is_file() {
            Entry::File
        } else {
            // Reading a pipe or a device could block for ever.
            Entry::Missing
        })
    });
    match entry {
        Ok(entry) => entry,
        Err(error) if means_missing(&error) => Entry::Missing,
        Err(error) => Entry::Unreadable(error.to_string()),
    }
}

impl FileSystem for Disk {
    fn entry(&self, file: &str) -> Entry {
        let entry = entry_of(Path::new(file), fs::symlink_metadata(file).map(|meta| meta.file_type()));
        match entry {
            Entry::File | Entry::Dir => true_spelling(file).map_or(entry, Entry::Link),
            other => other,
        }
    }

    fn list(&self, dir: &str) -> io::Result<Vec<(String, Entry)>> {
        let children = match fs::read_dir(dir) {
            Err(error) if means_missing(&error) => return Ok(Vec::new()),
            other => other?,
        };
        let mut entries = Vec::new();
        for child in children {
            let child = child?;
            entries.push(match child.file_name().into_string() {
                Ok(name) => (name, entry_of(&child.path(), child.file_type())),
                Err(name) => (name.to_string_lossy().into_owned(), Entry::Unreadable("its name is not UTF-8".into())),
            });
        }
        Ok(entries)
    }

    fn read(&self, file: &str) -> io::Result<Option<Vec<u8>>> {
        match fs::read(file) {
            Err(error) if means_missing(&error) => Ok(None),
            other => other.map(Some),
        }
    }

    fn stamp(&self, file: &str) -> Option<Stamp> {
        fs::metadata(file).ok().map(|meta| stamp_of(&meta))
    }

    /// A sweep comes before every request, and is most of a small one in a large project.
    fn stamps(&self, paths: &[&str]) -> Vec<Option<Stamp>> {
        let of_all = |paths: &[&str]| paths.iter().map(|path| Disk.stamp(path)).collect::<Vec<_>>();
        let mut shares = paths.chunks(paths.len().div_ceil(*CORES).max(PATHS_FOR_A_THREAD));
        let own = shares.next().unwrap_or_default();
        std::thread::scope(|scope| {
            let others: Vec<_> = shares.map(|share| scope.spawn(move || of_all(share))).collect();
            let mut stamps = of_all(own);
            for other in others {
                stamps.extend(other.join().expect("asking for a stamp does not panic"));
            }
            stamps
        })
    }

    fn for_threads(&self) -> Option<&'static (dyn FileSystem + Sync)> {
        Some(&Disk)
    }

    fn now(&self) -> i128 {
        nanos(SystemTime::now())
    }
}
