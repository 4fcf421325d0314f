//! A candidate as far as it has been applied. Every format names, reads and writes files through it.

use std::collections::BTreeMap;

use super::budget::Budget;
use super::tree::{Roots, Tree};
use crate::base::error::{Error, Result};
use crate::base::path::{self, FilePath};
use crate::base::source::Source;
use crate::protocol::Warning;
use crate::vfs::{Entry, Overlay};

const MOST_WARNINGS_OF_A_KIND: usize = 20;
const BYTES_WRITTEN_IN_A_STEP: usize = 16;

/// What a candidate does to the files.
#[derive(Debug, Default, Clone)]
pub struct Applied {
    pub overlay: Overlay,
    /// Each old path with its new one.
    pub renames: Vec<(FilePath, FilePath)>,
    /// Each copied file with its copy.
    pub copies: Vec<(FilePath, FilePath)>,
    /// The files whose mode a diff states. Any other keeps its own, or that of the file it was renamed or copied from.
    pub executable: BTreeMap<FilePath, bool>,
    pub warnings: Vec<Warning>,
    /// Binary files, links and submodules that a diff changes. These changes are not in `overlay`.
    pub unreadable: Vec<FilePath>,
    /// The files and folders of which a diff says only that they differ. These changes are not in `overlay` either.
    pub only_named: Vec<FilePath>,
}

pub struct Draft<'a> {
    tree: &'a dyn Tree,
    workspace: &'a str,
    /// What relative paths start from.
    pub base: String,
    /// What the paths of a `diff --git` may start from instead.
    pub git_top: Option<&'a str>,
    /// `Roots::package`, unless the candidate says where its paths start.
    package: Option<&'a str>,
    max_bytes: usize,
    pub budget: Budget,
    pub applied: Applied,
}

impl<'a> Draft<'a> {
    /// `root` is the folder that the candidate names as the start of all its paths.
    pub fn new(tree: &'a dyn Tree, roots: &'a Roots, root: Option<&str>, max_bytes: usize) -> Self {
        Self {
            tree,
            workspace: &roots.workspace,
            base: path::resolve(root.and(roots.package.as_ref()).unwrap_or(&roots.project), root.unwrap_or_default()),
            git_top: if root.is_some() { None } else { roots.git.as_deref() },
            package: if root.is_some() { None } else { roots.package.as_deref() },
            max_bytes,
            budget: Budget::default(),
            applied: Applied::default(),
        }
    }

    pub fn check_size(&self, what: &str, bytes: usize) -> Result<()> {
        if bytes > self.max_bytes {
            return Err(Error::TooLarge(format!(
                "{what} has {bytes} bytes, over the limit of {}: raise --max-file-bytes",
                self.max_bytes
            )));
        }
        Ok(())
    }

    /// A name starts at the caller's own package, unless only the top has its first part.
    fn absolute(&self, base: &str, name: &str) -> String {
        let first = name.trim_start_matches("./").split(['/', '\\']).next().unwrap_or_default();
        let has_first = |dir: &str| self.tree.locate(&path::resolve(dir, first)).1 != Entry::Missing;
        let package = self.package.filter(|package| base == self.base && (has_first(package) || !has_first(base)));
        path::resolve(package.unwrap_or(base), name)
    }

    /// The real path of a file that the candidate may write.
    pub fn resolve(&self, name: &str) -> Result<FilePath> {
        self.resolve_from(&self.base, name)
    }

    pub fn resolve_from(&self, base: &str, name: &str) -> Result<FilePath> {
        let (real, found) = self.tree.locate(&self.absolute(base, name));
        let file = self.check_path(name, real);
        match found {
            Entry::Dir => Err(Error::InvalidPath(format!("{name:?} is a folder: name each file"))),
            Entry::Unreadable(cause) => Err(Error::PatchFailed(format!("{name} cannot be read: {cause}"))),
            Entry::File if file.as_ref().is_ok_and(|file| self.tree.text(file).is_none()) => {
                Err(Error::PatchFailed(format!("{name} exists, but cannot be read")))
            }
            _ => file,
        }
    }

    /// The same, but a link stands for itself: deleting it leaves its target alone.
    pub fn resolve_to_delete(&self, base: &str, name: &str) -> Result<FilePath> {
        let (_, found) = self.tree.locate(&self.absolute(base, name));
        if found == Entry::File && self.is_link(base, name) {
            return self.check_path(name, self.own_path(base, name));
        }
        self.resolve_from(base, name)
    }

    pub fn is_link(&self, base: &str, name: &str) -> bool {
        let (real, _) = self.tree.locate(&self.absolute(base, name));
        !real.eq_ignore_ascii_case(&self.own_path(base, name))
    }

    /// The path with every link followed, but for its last name.
    fn own_path(&self, base: &str, name: &str) -> String {
        let whole = self.absolute(base, name);
        let (folder, _) = self.tree.locate(path::dirname(&whole));
        path::join(&folder, path::basename(&whole))
    }

    /// Gives `real` back if a candidate may touch it. `name` is how the candidate spells it.
    pub fn check_path(&self, name: &str, real: String) -> Result<FilePath> {
        let refuse = |why: &str| Err(Error::InvalidPath(format!("{name:?} {why}")));
        if name.contains('\0') || name.ends_with(['/', '\\']) {
            return refuse("is not the name of a file");
        }
        let Some(inside) = path::below(self.workspace, &real) else {
            return refuse(&format!("lies outside the workspace, {}", self.workspace));
        };
        if inside.split('/').any(|part| part.eq_ignore_ascii_case(".git")) {
            return refuse("lies in git's own folder");
        }
        Ok(real.into())
    }

    pub fn exists(&self, base: &str, name: &str) -> bool {
        let (real, _) = self.tree.locate(&self.absolute(base, name));
        self.read(&real).is_some()
    }

    pub fn is_folder(&self, name: &str) -> bool {
        self.tree.locate(&self.absolute(&self.base, name)).1 == Entry::Dir
    }

    pub fn read(&self, file: &str) -> Option<Source> {
        match self.applied.overlay.get(file) {
            Some(written) => written.clone(),
            None => self.tree.text(file),
        }
    }

    pub fn write(&mut self, file: &FilePath, source: Source) -> Result<()> {
        self.check_size(file, source.text_start() + source.text.len())?;
        self.budget.spend(source.text.len() / BYTES_WRITTEN_IN_A_STEP)?;
        self.applied.overlay.insert(file.clone(), Some(source));
        Ok(())
    }

    pub fn delete(&mut self, file: &FilePath) {
        self.applied.overlay.insert(file.clone(), None);
    }

    /// Reports damage in spite of which a part was applied.
    pub fn warn_repaired(&mut self, message: String) {
        self.warn("patch_repaired", message);
    }

    /// Reports something in the patch that has no effect on the result.
    pub fn warn_ignored(&mut self, message: String) {
        self.warn("patch_ignored", message);
    }

    pub fn warn(&mut self, code: &str, message: String) {
        let warnings = &mut self.applied.warnings;
        let of_this_kind = warnings.iter().filter(|known| known.code == code).count();
        let warning = if of_this_kind < MOST_WARNINGS_OF_A_KIND {
            Warning::new(code, message)
        } else {
            Warning::new(code, "there are more warnings of this kind")
        };
        if !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }

    pub fn finish(mut self) -> Result<Applied> {
        for (file, source) in self.applied.overlay.clone() {
            if let Some(source) = source {
                self.check_folders_above(&file)?;
                self.warn_of_undecoded_bytes(&file, &source);
            }
        }
        Ok(self.applied)
    }

    fn check_folders_above(&self, file: &str) -> Result<()> {
        for folder in path::ancestors(file).skip(1) {
            let is_file = match self.applied.overlay.get(folder) {
                Some(written) => written.is_some(),
                None => self.tree.locate(folder).1 == Entry::File,
            };
            if is_file {
                return Err(Error::InvalidPath(format!("{file} cannot be written, because {folder} is a file")));
            }
        }
        Ok(())
    }

    /// Candidates and results are text, so neither can spell a byte that is no character.
    fn warn_of_undecoded_bytes(&mut self, file: &str, written: &Source) {
        if !written.text.contains(char::REPLACEMENT_CHARACTER) {
            return;
        }
        let what_happens = if written.has_undecoded_bytes() {
            "they are kept, but a text of this file in a result has U+FFFD in their place, so do not save that text"
        } else if self.tree.text(file).is_some_and(|old| old.has_undecoded_bytes()) {
            "the candidate writes U+FFFD in their place"
        } else {
            return;
        };
        self.warn("not_utf8", format!("{file} has bytes that are not UTF-8: {what_happens}"));
    }
}
