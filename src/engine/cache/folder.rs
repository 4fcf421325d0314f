//! The cache's files. Any number of processes share them without a lock: a file gets its name only when it is whole.
// The cache is no part of any snapshot.
#![allow(clippy::disallowed_methods)]

use std::cmp::Reverse;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::base::hash::mix;

const MOST_BYTES: u64 = 512 << 20;
const MOST_FILES: usize = 1000;
const MOST_STATES_OF_A_PROJECT: usize = 8;
/// No file without it is ever removed.
const SUFFIX: &str = ".veredicto";

/// One project's part of the folder.
pub struct Folder {
    dir: PathBuf,
    /// What the names of the project's files start with.
    prefix: String,
}

struct Kept {
    file: PathBuf,
    size: u64,
    used: SystemTime,
}

pub fn create(dir: &str) -> io::Result<()> {
    fs::create_dir_all(dir)
}

impl Folder {
    pub fn new(dir: &str, project: u64) -> Self {
        Self { dir: dir.into(), prefix: format!("{project:016x}-") }
    }

    pub fn part(&self, name: u64) -> Self {
        Self { dir: self.dir.clone(), prefix: format!("{:016x}-", mix((&self.prefix, name))) }
    }

    pub fn file_of(&self, state: u64) -> PathBuf {
        self.dir.join(format!("{}{state:016x}{SUFFIX}", self.prefix))
    }

    /// The project's files, the most recently used first.
    pub fn files(&self) -> Vec<PathBuf> {
        self.all().into_iter().map(|kept| kept.file).filter(|file| self.is_own(file)).collect()
    }

    fn is_own(&self, file: &Path) -> bool {
        file.file_name().is_some_and(|name| name.to_string_lossy().starts_with(&self.prefix))
    }

    /// The most recently used first, with the drafts of writers that were killed.
    fn all(&self) -> Vec<Kept> {
        let children = fs::read_dir(&self.dir).into_iter().flatten().flatten();
        let ours = children.filter(|child| child.file_name().to_string_lossy().ends_with(SUFFIX));
        let kept = |child: fs::DirEntry| {
            let found = child.metadata().ok().filter(fs::Metadata::is_file)?;
            Some(Kept { file: child.path(), size: found.len(), used: found.modified().ok()? })
        };
        let mut all: Vec<Kept> = ours.filter_map(kept).collect();
        all.sort_by_key(|kept| Reverse(kept.used));
        all
    }

    pub fn write(&self, state: u64, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        // It holds the project's sources, and a temporary file is readable by its owner alone.
        let draft = tempfile::Builder::new().prefix("draft-").suffix(SUFFIX).tempfile_in(&self.dir)?;
        let mut writer = BufWriter::with_capacity(1 << 18, draft);
        content(&mut writer)?;
        writer.into_inner()?.persist(self.file_of(state))?;
        self.trim();
        Ok(())
    }

    /// Removes the files that were used longest ago, until the folder is within its bounds.
    fn trim(&self) {
        let (mut bytes, mut files, mut states) = (0, 0, 0);
        for Kept { file, size, .. } in self.all() {
            let own = usize::from(self.is_own(&file));
            if bytes + size <= MOST_BYTES && files < MOST_FILES && states + own <= MOST_STATES_OF_A_PROJECT {
                (bytes, files, states) = (bytes + size, files + 1, states + own);
            } else {
                // Another process may have been first.
                let _ = fs::remove_file(file);
            }
        }
    }
}

pub fn open(file: &Path) -> io::Result<File> {
    File::open(file)
}

pub fn mark_used(file: &Path) {
    // A cache that is read-only still serves.
    let _ = File::options().write(true).open(file).and_then(|file| file.set_modified(SystemTime::now()));
}
