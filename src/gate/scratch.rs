//! A scratch copy that serves one candidate after another. Between them only what differs is put back, which costs one
//! `stat` for each file. Files are copied or reflinked, never hard-linked: a test would write through.

use std::fs;
use std::io::Result as Io;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use tempfile::TempDir;

use super::cleanup::CleanupOnDeath;
use super::layout::{Layout, Node, unlinked};
use crate::base::error::{Error, Result};
use crate::base::path;
use crate::vfs::{Overlay, Stamp, stamp_of};

pub struct Scratch {
    folder: TempDir,
    /// The copy of the layout's root.
    pub root: PathBuf,
    /// For the runners' reports; emptied with each reset.
    pub reports: PathBuf,
    stamps: FxHashMap<PathBuf, Stamp>,
    _cleanup: CleanupOnDeath,
}

#[cfg(unix)]
use std::os::unix::fs::symlink;

#[cfg(windows)]
fn symlink(target: &Path, link: &Path) -> Io<()> {
    // A junction needs no privilege; a link to a file does, so the file is copied.
    if target.is_file() { fs::copy(target, link).map(drop) } else { junction::create(target, link) }
}

/// Removes whatever is there, also a folder that a test has made read-only. It never follows a link.
fn remove(at: &Path) -> Io<()> {
    let Ok(meta) = fs::symlink_metadata(at) else { return Ok(()) };
    if !meta.is_dir() {
        return fs::remove_file(at).or_else(|_| fs::remove_dir(at));
    }
    fs::remove_dir_all(at).or_else(|_| {
        #[cfg(unix)]
        fs::set_permissions(at, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
        fs::read_dir(at)?.try_for_each(|entry| remove(&entry?.path()))?;
        fs::remove_dir(at)
    })
}

impl Scratch {
    pub fn new(layout: &Layout) -> Result<Self> {
        let failed = |cause| Error::io("make a scratch folder in", std::env::temp_dir(), cause);
        let folder = tempfile::Builder::new().prefix("veredicto-scratch-").tempdir().map_err(failed)?;
        let real = PathBuf::from(path::from_native(&fs::canonicalize(folder.path()).map_err(failed)?));
        let root = real.join("tree").join(layout.root.file_name().unwrap_or("root".as_ref()));
        let _cleanup = CleanupOnDeath::remove_folder(&real.to_string_lossy());
        Ok(Self { folder, root, reports: real.join("reports"), stamps: FxHashMap::default(), _cleanup })
    }

    /// Makes the copy the layout with `overlay` on it. `from` is the layout's root as the overlay spells it.
    pub fn reset(&mut self, layout: &Layout, from: &str, overlay: &Overlay) -> Result<()> {
        let root = self.root.clone();
        let mut reset = || {
            remove(&self.reports)?;
            fs::create_dir_all(&self.reports)?;
            fs::create_dir_all(&root)?;
            self.restore(&layout.top, &root, fs::symlink_metadata(&root).ok())?;
            let above = root.with_file_name("node_modules");
            layout.above.iter().try_for_each(|node| self.restore(node, &above, fs::symlink_metadata(&above).ok()))?;
            // Deletions first: a folder may take the place of a file.
            let mut files: Vec<_> = overlay
                .iter()
                .filter_map(|(file, text)| Some((text.as_ref().map(|it| it.to_bytes()), path::below(from, file)?)))
                .collect();
            files.sort_by_key(|(text, _)| text.is_some());
            files.into_iter().try_for_each(|(text, relative)| self.write(layout, relative, text))
        };
        reset().map_err(|cause| Error::io("prepare the scratch copy", &root, cause))
    }

    fn restore(&mut self, node: &Node, at: &Path, found: Option<fs::Metadata>) -> Io<()> {
        let link = |target: &Path| {
            if found.as_ref().is_some_and(fs::Metadata::is_symlink) && fs::read_link(at)? == target {
                return Ok(());
            }
            remove(at).and_then(|()| symlink(target, at))
        };
        match node {
            Node::Link(target) => link(target),
            Node::Inner(target) => link(&self.root.join(target)),
            Node::File(_) if found.as_ref().is_some_and(|meta| self.stamps.get(at) == Some(&stamp_of(meta))) => Ok(()),
            Node::File(source) => {
                found.iter().try_for_each(|_| remove(at))?;
                // A file that has vanished, or that only another user may read, is one that the tests could not use either.
                let Ok(modified) = fs::File::open(source).and_then(|file| file.metadata()?.modified()) else {
                    return Ok(());
                };
                reflink_copy::reflink_or_copy(source, at)?;
                // Build tools compare times, so only a candidate's files may look new.
                let _ = fs::File::options()
                    .read(true)
                    .write(cfg!(windows))
                    .open(at)
                    .and_then(|file| file.set_modified(modified));
                self.stamps.insert(at.into(), stamp_of(&fs::symlink_metadata(at)?));
                Ok(())
            }
            Node::Dir(wanted) => {
                let mut present = FxHashMap::default();
                if found.is_some_and(|meta| meta.is_dir() && !meta.permissions().readonly()) {
                    for entry in fs::read_dir(at)? {
                        let entry = entry?;
                        if wanted.contains_key(&entry.file_name()) {
                            present.insert(entry.file_name(), entry.metadata()?);
                        } else {
                            remove(&entry.path())?;
                        }
                    }
                } else {
                    remove(at).and_then(|()| fs::create_dir(at))?;
                }
                wanted.iter().try_for_each(|(name, node)| self.restore(node, &at.join(name), present.remove(name)))
            }
        }
    }

    /// A link on the way leads into the user's own packages, so it is first replaced with a copy.
    fn write(&mut self, layout: &Layout, relative: &str, text: Option<Vec<u8>>) -> Io<()> {
        let mut at = self.root.clone();
        for name in relative.split('/') {
            if let Ok(target) = fs::read_link(&at) {
                self.restore(&unlinked(&target, &layout.root), &at, None)?;
            }
            fs::create_dir_all(&at)?;
            at.push(name);
        }
        let mode = fs::metadata(&at).map(|meta| meta.permissions());
        self.stamps.remove(&at);
        remove(&at)?;
        let Some(text) = text else { return Ok(()) };
        fs::write(&at, text)?;
        mode.map_or(Ok(()), |mode| fs::set_permissions(&at, mode))
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = remove(self.folder.path());
    }
}
