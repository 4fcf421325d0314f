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

use super::layout::{Layout, Node};
use super::omissions::{Omissions, is_absent};
use crate::base::cleanup::CleanupOnDeath;
use crate::base::error::{Error, Result};
use crate::base::path;
use crate::vfs::{Overlay, Stamp, stamp_of};

pub struct Scratch {
    folder: TempDir,
    /// The copy of the layout's root.
    pub root: PathBuf,
    /// For the runners' reports; emptied with each reset.
    pub reports: PathBuf,
    /// What the last reset could not put into the copy.
    pub omissions: Omissions,
    /// Each file as it was when it was copied. One that still has its stamp need not be copied again.
    stamps: FxHashMap<PathBuf, Stamp>,
    _cleanup: CleanupOnDeath,
}

impl Scratch {
    pub fn new(layout: &Layout) -> Result<Self> {
        let failed = |cause| Error::io("make a scratch folder in", std::env::temp_dir(), cause);
        let folder = tempfile::Builder::new().prefix("veredicto-scratch-").tempdir().map_err(failed)?;
        let real = PathBuf::from(path::from_native(&fs::canonicalize(folder.path()).map_err(failed)?));
        Ok(Self {
            folder,
            root: real.join("tree").join(layout.root.file_name().unwrap_or("root".as_ref())),
            reports: real.join("reports"),
            omissions: Omissions::default(),
            stamps: FxHashMap::default(),
            _cleanup: CleanupOnDeath::remove_folder(&real.to_string_lossy()),
        })
    }

    /// Makes the copy the layout with `overlay` on it. `overlay_root` is the layout's root as the overlay spells it.
    pub fn reset(&mut self, layout: &Layout, overlay_root: &str, overlay: &Overlay) -> Result<()> {
        self.omissions = layout.omissions.clone();
        let done = self.restore_all(layout).and_then(|()| self.apply(layout, overlay_root, overlay));
        done.map_err(|cause| Error::io("prepare the scratch copy", &self.root, cause))
    }

    fn restore_all(&mut self, layout: &Layout) -> io::Result<()> {
        let root = self.root.clone();
        remove(&self.reports)?;
        fs::create_dir_all(&self.reports)?;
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
            Node::File(source) => self.restore_file(source, at, found),
            Node::Dir(children) => self.restore_folder(children, at, found),
        }
    }

    fn restore_file(&mut self, source: &Path, at: &Path, found: Option<Metadata>) -> io::Result<()> {
        if let Some(found) = found {
            if self.stamps.get(at) == Some(&stamp_of(&found)) {
                return Ok(());
            }
            remove(at)?;
        }
        let opened = fs::File::open(source).and_then(|file| file.metadata()?.modified());
        let Some(modified) = self.omissions.record_failure(source, opened) else { return Ok(()) };
        reflink_copy::reflink_or_copy(source, at)
            .map_err(|cause| io::Error::new(cause.kind(), format!("cannot copy {}: {cause}", source.display())))?;
        // Build tools compare times, so only a candidate's files should look new. If this fails, they only build more.
        if let Ok(copy) = fs::File::options().read(true).write(cfg!(windows)).open(at) {
            let _ = copy.set_modified(modified);
        }
        self.stamps.insert(at.into(), stamp_of(&fs::symlink_metadata(at)?));
        Ok(())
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

    fn apply(&mut self, layout: &Layout, overlay_root: &str, overlay: &Overlay) -> io::Result<()> {
        // Deletions first: a folder may take the place of a file.
        let (deletions, writes): (Vec<_>, Vec<_>) = overlay.iter().partition(|(_, text)| text.is_none());
        for (file, text) in deletions.into_iter().chain(writes) {
            let Some(relative) = path::below(overlay_root, file) else {
                return Err(io::Error::other(format!("{file} lies outside {overlay_root}")));
            };
            let at = self.make_way_to(layout, relative)?;
            self.replace_file(&at, text.as_ref().map(|text| text.to_bytes()))?;
            // Nothing is lost of a file that the candidate replaces.
            self.omissions.unreadable.remove(&layout.root.join(relative));
        }
        Ok(())
    }

    /// Makes each folder above a file a real one, and returns the file's path. A link on the way leads into the user's
    /// own packages, so it is replaced with a copy.
    fn make_way_to(&mut self, layout: &Layout, relative: &str) -> io::Result<PathBuf> {
        let mut at = self.root.clone();
        for name in relative.split('/') {
            if metadata_of(&at)?.is_some_and(|found| found.is_symlink()) {
                let copy = layout.copy_of(&fs::read_link(&at)?, &mut self.omissions);
                self.restore(&copy, &at, None)?;
            }
            fs::create_dir_all(&at)?;
            at.push(name);
        }
        Ok(at)
    }

    /// Without a text, the file is deleted.
    fn replace_file(&mut self, at: &Path, text: Option<Vec<u8>>) -> io::Result<()> {
        let old = fs::metadata(at);
        self.stamps.remove(at);
        remove(at)?;
        let Some(text) = text else { return Ok(()) };
        fs::write(at, text)?;
        if let Ok(old) = old {
            fs::set_permissions(at, old.permissions())?;
        }
        Ok(())
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = remove(self.folder.path());
    }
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
