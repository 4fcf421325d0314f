//! A scratch copy that serves one candidate after another. Between them only what differs is put back, which costs one
//! `stat` for each file. Files are copied or reflinked, never hard-linked: a test would write through.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, Metadata};
use std::io;
#[cfg(unix)]
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use tempfile::TempDir;

use super::change::Edits;
use super::layout::{Layout, Node, is_source};
use super::omissions::{Omissions, is_absent};
use crate::base::cleanup::CleanupOnDeath;
use crate::base::error::{Error, Result};
use crate::base::mode::with_executable;
use crate::base::path;
use crate::vfs::{Stamp, stamp_of};

/// A folder that is removed when it is dropped, or when this process dies.
pub struct TemporaryFolder {
    /// Real, as a runner will spell it.
    pub path: PathBuf,
    _folder: TempDir,
    _cleanup: CleanupOnDeath,
}

impl TemporaryFolder {
    pub fn new() -> Result<Self> {
        let failed = |cause| Error::io("make a scratch folder in", std::env::temp_dir(), cause);
        let folder = tempfile::Builder::new().prefix("veredicto-scratch-").tempdir().map_err(failed)?;
        let real = path::from_native(&fs::canonicalize(folder.path()).map_err(failed)?);
        Ok(Self { _folder: folder, _cleanup: CleanupOnDeath::remove_folder(&real), path: real.into() })
    }
}

impl Drop for TemporaryFolder {
    fn drop(&mut self) {
        let _ = remove(&self.path);
    }
}

pub struct Scratch {
    /// The copy of the layout's root.
    pub root: PathBuf,
    /// For the probe and its records; emptied with each reset.
    pub probes: PathBuf,
    /// What the last reset could not put into the copy.
    pub omissions: Omissions,
    original: PathBuf,
    /// A copy that still has its stamp, of a file that still has its own, need not be made again.
    stamps: FxHashMap<PathBuf, Stamps>,
    /// The last reset met a source that has changed since the layout was taken.
    is_outdated: bool,
    _folder: TemporaryFolder,
}

#[derive(PartialEq, Eq)]
struct Stamps {
    original: Stamp,
    copy: Stamp,
}

pub enum NotCopied {
    /// A source has changed since the layout was taken.
    Outdated,
    /// No disk could hold one of the edits. This says why.
    Impossible(String),
    Failed(io::Error),
}

impl Scratch {
    pub fn new(layout: &Layout) -> Result<Self> {
        let folder = TemporaryFolder::new()?;
        Ok(Self {
            root: folder.path.join("tree").join(layout.root.file_name().unwrap_or("root".as_ref())),
            probes: folder.path.join("probes"),
            omissions: Omissions::default(),
            original: layout.root.clone(),
            stamps: FxHashMap::default(),
            is_outdated: false,
            _folder: folder,
        })
    }

    pub fn is_copy_of(&self, layout: &Layout) -> bool {
        self.original == layout.root
    }

    /// Makes the copy the layout with `edits` on it. `edits_root` is the layout's root as they spell it.
    pub fn reset(&mut self, layout: &Layout, edits_root: &str, edits: &Edits) -> Result<(), NotCopied> {
        self.omissions = layout.omissions.clone();
        self.is_outdated = false;
        self.restore_all(layout).map_err(NotCopied::Failed)?;
        if self.is_outdated {
            return Err(NotCopied::Outdated);
        }
        // Deletions first: a folder may take the place of a file.
        let (deletions, writes): (Vec<_>, Vec<_>) = edits.files.iter().partition(|(_, text)| text.is_none());
        for (file, text) in deletions.into_iter().chain(writes) {
            let (bytes, executable) = (text.as_ref().map(|text| text.to_bytes()), edits.executable.get(file).copied());
            self.edit(layout, edits_root, file, |at| replace_file(at, bytes, executable))?;
        }
        for (link, target) in &edits.links {
            self.edit(layout, edits_root, link, |at| remove(at).and_then(|()| symlink(Path::new(target), at)))?;
        }
        Ok(())
    }

    fn restore_all(&mut self, layout: &Layout) -> io::Result<()> {
        let root = self.root.clone();
        remove(&self.probes)?;
        fs::create_dir_all(&root)?;
        self.restore(&layout.top, &root, metadata_of(&root)?)?;
        if let Some(packages) = &layout.packages_above {
            let above = root.with_file_name("node_modules");
            self.restore(packages, &above, metadata_of(&above)?)?;
        }
        Ok(())
    }

    /// Makes `at` what `node` describes. `found` is what is there now.
    fn restore(&mut self, node: &Node, at: &Path, found: Option<Metadata>) -> io::Result<()> {
        match node {
            Node::LinkOutside(target) => restore_link(target, at, found),
            Node::LinkInside(target) => restore_link(&self.root.join(target), at, found),
            Node::File(source, stamp) => self.restore_file(source, *stamp, at, found),
            Node::Dir(children) => self.restore_folder(children, at, found),
        }
    }

    fn restore_file(&mut self, source: &Path, original: Stamp, at: &Path, found: Option<Metadata>) -> io::Result<()> {
        if let Some(found) = found {
            if self.stamps.get(at) == Some(&Stamps { original, copy: stamp_of(&found) }) {
                return Ok(());
            }
            remove(at)?;
        }
        let opened = fs::File::open(source).and_then(|file| file.metadata()?.modified());
        let Some(modified) = self.omissions.record_failure(source, opened) else {
            self.note_if_changed(source, original);
            return Ok(());
        };
        reflink_copy::reflink_or_copy(source, at)
            .map_err(|cause| io::Error::new(cause.kind(), format!("cannot copy {}: {cause}", source.display())))?;
        // Build tools compare times, so only a candidate's files should look new. If this fails, they only build more.
        if let Ok(copy) = fs::File::options().read(true).write(cfg!(windows)).open(at) {
            let _ = copy.set_modified(modified);
        }
        self.stamps.insert(at.into(), Stamps { original, copy: stamp_of(&fs::symlink_metadata(at)?) });
        self.note_if_changed(source, original);
        Ok(())
    }

    fn note_if_changed(&mut self, source: &Path, original: Stamp) {
        self.is_outdated |= is_source(source) && !fs::metadata(source).is_ok_and(|now| stamp_of(&now) == original);
    }

    fn restore_folder(
        &mut self,
        children: &BTreeMap<OsString, Node>,
        at: &Path,
        found: Option<Metadata>,
    ) -> io::Result<()> {
        let mut present = FxHashMap::default();
        let is_reusable = found.is_some_and(|found| found.is_dir() && !found.permissions().readonly());
        if is_reusable {
            for entry in fs::read_dir(at)? {
                let entry = entry?;
                if children.contains_key(&entry.file_name()) {
                    present.insert(entry.file_name(), entry.metadata()?);
                } else {
                    remove(&entry.path())?;
                }
            }
        } else {
            remove(at)?;
            fs::create_dir(at)?;
        }
        for (name, node) in children {
            self.restore(node, &at.join(name), present.remove(name))?;
        }
        Ok(())
    }

    /// Lets `write` replace the copy of `file`.
    fn edit(
        &mut self,
        layout: &Layout,
        edits_root: &str,
        file: &str,
        write: impl FnOnce(&Path) -> io::Result<()>,
    ) -> Result<(), NotCopied> {
        use io::ErrorKind::{AlreadyExists, InvalidFilename, InvalidInput, IsADirectory, NotADirectory};
        let Some(relative) = path::below(edits_root, file) else {
            return Err(NotCopied::Impossible(format!("{file} lies outside {edits_root}")));
        };
        let written = self.make_way_to(layout, relative).and_then(|at| {
            self.stamps.remove(&at);
            write(&at)
        });
        // Nothing is lost of a file that the candidate replaces.
        self.omissions.unreadable.remove(&layout.root.join(relative));
        written.map_err(|cause| match cause.kind() {
            AlreadyExists | InvalidFilename | InvalidInput | IsADirectory | NotADirectory => {
                NotCopied::Impossible(format!("cannot write {file}: {cause}"))
            }
            _ => NotCopied::Failed(cause),
        })
    }

    /// Makes each folder above a file a real one, and returns the file's path. A link on the way leads into the user's
    /// own packages, so it is replaced with a copy.
    fn make_way_to(&mut self, layout: &Layout, relative: &str) -> io::Result<PathBuf> {
        let mut at = self.root.clone();
        for name in relative.split('/') {
            if metadata_of(&at)?.is_some_and(|found| found.is_symlink()) {
                let copy = layout.copy_of(&fs::read_link(&at)?, &mut self.omissions)?;
                self.restore(&copy, &at, None)?;
            }
            fs::create_dir_all(&at)?;
            at.push(name);
        }
        Ok(at)
    }
}

/// Without a text, the file is deleted. It keeps its mode, unless `executable` says otherwise.
fn replace_file(at: &Path, text: Option<Vec<u8>>, executable: Option<bool>) -> io::Result<()> {
    let old = fs::metadata(at).ok().filter(Metadata::is_file);
    remove(at)?;
    let Some(text) = text else { return Ok(()) };
    fs::write(at, text)?;
    let permissions = old.map_or_else(|| fs::metadata(at), Ok)?.permissions();
    fs::set_permissions(at, with_executable(permissions, executable))
}

fn restore_link(target: &Path, at: &Path, found: Option<Metadata>) -> io::Result<()> {
    if found.is_some_and(|found| found.is_symlink()) && fs::read_link(at)? == target {
        return Ok(());
    }
    remove(at)?;
    symlink(target, at)
}

#[cfg(windows)]
fn symlink(target: &Path, link: &Path) -> io::Result<()> {
    // A junction needs no privilege; a link to a file does, so the file is copied.
    if target.is_file() { fs::copy(target, link).map(drop) } else { junction::create(target, link) }
}

/// `None` where nothing is there. It does not follow a link.
fn metadata_of(at: &Path) -> io::Result<Option<Metadata>> {
    match fs::symlink_metadata(at) {
        Ok(found) => Ok(Some(found)),
        Err(error) if is_absent(&error) => Ok(None),
        Err(error) => Err(error),
    }
}

/// Removes whatever is there, also a folder that a test has made read-only. It never follows a link.
fn remove(at: &Path) -> io::Result<()> {
    let Some(found) = metadata_of(at)? else { return Ok(()) };
    if !found.is_dir() {
        // Windows removes a link to a folder as a folder.
        return fs::remove_file(at).or_else(|_| fs::remove_dir(at));
    }
    if fs::remove_dir_all(at).is_ok() {
        return Ok(());
    }
    #[cfg(unix)]
    fs::set_permissions(at, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
    for entry in fs::read_dir(at)? {
        remove(&entry?.path())?;
    }
    fs::remove_dir(at)
}
