//! What a scratch copy has in place of the disk's files: a candidate, a commit, or hidden tests.

use std::collections::{BTreeMap, BTreeSet};

use crate::base::error::Result;
use crate::base::hash::mix;
use crate::base::path::{self, FilePath};
use crate::patch::{Applied, Roots};
use crate::vfs::{Disk, Overlay, Snapshot, commit};

#[derive(Debug, Clone, Default)]
pub struct Edits {
    pub files: Overlay,
    /// A file that is not listed keeps the mode that it has on disk.
    pub executable: BTreeMap<FilePath, bool>,
    /// Each link with its target.
    pub links: BTreeMap<FilePath, String>,
    /// The files that should differ too, and cannot be made to.
    pub lacking: Vec<String>,
}

impl Edits {
    /// What turns the part of the disk below `root` into a commit.
    pub fn of_commit(reference: &str, roots: &Roots, root: &str) -> Result<Self> {
        let top = roots.git.as_deref().unwrap_or(&roots.project);
        let is_copied = |file: &str| path::below(root, file).is_some();
        let mut commit = commit::read_commit(top, reference, is_copied)?;
        commit.files.retain(|file, _| is_copied(file));
        commit.links.retain(|file, _| is_copied(file));
        let executables = commit::executables(top, reference)?;
        let written = commit.files.iter().filter(|(_, text)| text.is_some());
        Ok(Self {
            executable: written.map(|(file, _)| (file.clone(), executables.contains(&**file))).collect(),
            lacking: commit.gaps.into_iter().map(|gap| gap.file).filter(|file| is_copied(file)).collect(),
            files: commit.files,
            links: commit.links,
        })
    }

    /// Lays a patch that was applied to `self.snapshot()` over these edits.
    pub fn add(&mut self, applied: Applied) {
        let moved = applied.renames.iter().chain(&applied.copies);
        let inherited: Vec<_> = moved.map(|(from, to)| (to.clone(), self.is_executable(from))).collect();
        self.executable.extend(inherited);
        self.executable.extend(applied.executable);
        self.files.extend(applied.overlay);
        self.lacking.extend(applied.only_named.iter().map(ToString::to_string));
    }

    /// Makes `file` what it is in `other`.
    pub fn take_from(&mut self, other: &Self, file: &FilePath) {
        fn take<T: Clone>(own: &mut BTreeMap<FilePath, T>, other: &BTreeMap<FilePath, T>, file: &FilePath) {
            match other.get(file) {
                Some(value) => own.insert(file.clone(), value.clone()),
                None => own.remove(file),
            };
        }
        take(&mut self.files, &other.files, file);
        take(&mut self.executable, &other.executable, file);
        take(&mut self.links, &other.links, file);
    }

    pub fn snapshot(&self) -> Snapshot {
        Snapshot::of(Disk).with_links(self.files.clone(), self.links.clone())
    }

    /// The files that are not the same under `other`.
    pub fn differences(&self, other: &Self) -> BTreeSet<FilePath> {
        let (own_files, other_files) = (self.snapshot(), other.snapshot());
        let bytes = |files: &Snapshot, file: &str| files.peek_text(file).map(|text| text.to_bytes());
        let differs = |file: &&FilePath| {
            bytes(&own_files, file) != bytes(&other_files, file)
                || self.is_executable(file) != other.is_executable(file)
        };
        let links = self.links.keys().chain(other.links.keys());
        self.files.keys().chain(other.files.keys()).filter(differs).chain(links).cloned().collect()
    }

    pub fn hash(&self) -> u64 {
        let files: Vec<_> =
            self.files.iter().map(|(file, text)| (file, text.as_ref().map(|it| it.to_bytes()))).collect();
        mix((files, &self.executable, &self.links))
    }

    fn is_executable(&self, file: &str) -> bool {
        self.executable.get(file).copied().unwrap_or_else(|| is_executable_on_disk(file))
    }
}

#[cfg(unix)]
fn is_executable_on_disk(file: &str) -> bool {
    use std::os::unix::fs::PermissionsExt;
    std::fs::metadata(file).is_ok_and(|found| found.permissions().mode() & 0o100 != 0)
}

#[cfg(not(unix))]
fn is_executable_on_disk(_file: &str) -> bool {
    false
}
