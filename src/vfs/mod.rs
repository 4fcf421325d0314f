//! The file system that the compiler sees: a remembered disk, with a candidate's files laid over it.
//!
//! It never writes. Overlays are keyed by real path, so a file is replaced under every link that leads to it.

pub mod commit;
mod disk;
mod memo;
#[cfg(test)]
mod tests;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

pub use disk::{Disk, stamp_of};
use memo::Memo;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::path::{self, FilePath};
use crate::base::source::Source;
use crate::typescript::files::{is_code, is_compilable};

const MOST_LINKS: u8 = 40;

/// What a name is, without following a link.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Entry {
    Missing,
    File,
    Dir,
    Link(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Stamp {
    /// Nanoseconds, on the clock of `FileSystem::now`.
    pub changed: i128,
    pub size: u64,
    pub identity: u64,
}

pub trait FileSystem {
    fn entry(&self, path: &str) -> Entry;
    fn list(&self, dir: &str) -> Vec<String>;
    fn read(&self, file: &str) -> Option<Vec<u8>>;
    fn stamp(&self, path: &str) -> Option<Stamp>;
    fn now(&self) -> i128;
}

/// Real path to new text, or to `None` for a deletion.
pub type Overlay = BTreeMap<FilePath, Option<Source>>;

/// How one state of the files differs from an earlier one, by real path.
#[derive(Debug, Clone, Default)]
pub struct Changes {
    /// Each with its earlier text.
    pub edited: BTreeMap<FilePath, Source>,
    pub created: BTreeSet<FilePath>,
    /// Each with its earlier text, if it was read.
    pub deleted: BTreeMap<FilePath, Option<Source>>,
    /// The compiler had looked for a created file, so an import may now resolve to it.
    pub sought: bool,
    /// A folder or a link came or went; the lists above are then incomplete.
    pub reshaped: bool,
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.edited.is_empty() && !self.is_structural()
    }

    pub fn is_structural(&self) -> bool {
        self.reshaped || !self.created.is_empty() || !self.deleted.is_empty()
    }

    /// Adds the changes that came after these.
    pub fn extend(&mut self, later: Self) {
        for (file, text) in later.edited {
            self.edited.entry(file).or_insert(text);
        }
        self.created.extend(later.created);
        self.deleted.extend(later.deleted);
        self.sought |= later.sought;
        self.reshaped |= later.reshaped;
    }

    pub fn paths(&self) -> impl Iterator<Item = &FilePath> {
        self.edited.keys().chain(&self.created).chain(self.deleted.keys())
    }
}

#[derive(Default)]
struct Layer {
    files: Overlay,
    /// The folders above each written file, which exist whether or not the disk has them.
    dirs: FxHashMap<String, BTreeSet<String>>,
}

pub struct Vfs {
    fs: Box<dyn FileSystem>,
    memo: RefCell<Memo>,
    layer: RefCell<Layer>,
    /// Build output, and the source without which it counts as missing.
    masks: RefCell<FxHashMap<String, FilePath>>,
    read_in_overlay: RefCell<FxHashSet<String>>,
}

impl Vfs {
    pub fn new(fs: impl FileSystem + 'static) -> Self {
        let (memo, layer, masks, read_in_overlay) = Default::default();
        Self { fs: Box::new(fs), memo, layer, masks, read_in_overlay }
    }

    pub fn set_overlay(&self, files: Overlay) {
        let mut dirs: FxHashMap<String, BTreeSet<String>> = FxHashMap::default();
        for (file, _) in files.iter().filter(|(_, source)| source.is_some()) {
            for (dir, name) in path::ancestors(file).filter_map(path::split) {
                dirs.entry(dir.to_owned()).or_default().insert(name.to_owned());
            }
        }
        self.layer.replace(Layer { files, dirs });
    }

    /// Hides `output` whenever `source` is missing.
    pub fn mask(&self, output: String, source: FilePath) {
        self.masks.borrow_mut().insert(output, source);
    }

    // What a candidate makes the compiler look for says nothing about the project, so it is not remembered.
    fn keeps(&self) -> bool {
        self.layer.borrow().files.is_empty()
    }

    /// The real path and what is there, never a link. A missing path is real as far as it exists.
    pub fn locate(&self, path: &str) -> (String, Entry) {
        self.follow(path, self.keeps(), 0)
    }

    /// The same for questions of our own, which must not count as the compiler's.
    pub fn peek(&self, path: &str) -> (String, Entry) {
        self.follow(path, false, 0)
    }

    fn follow(&self, path: &str, keep: bool, links: u8) -> (String, Entry) {
        let (root, rest) = path.split_at(path::root_len(path));
        let (mut real, mut found) = (path::resolve("", root), Entry::Dir);
        for name in rest.split('/').filter(|name| !name.is_empty() && *name != ".") {
            if name == ".." {
                real.truncate(path::dirname(&real).len());
                continue;
            }
            let next = path::join(&real, name);
            found = if found == Entry::Dir { self.entry(&real, name, &next, keep) } else { Entry::Missing };
            (real, found) = match found {
                Entry::Link(_) if links == MOST_LINKS => (next, Entry::Missing),
                Entry::Link(target) => {
                    let reached = self.follow(&path::resolve(&real, &target), keep, links + 1);
                    if keep {
                        self.memo.borrow_mut().links.insert(next, reached.0.clone());
                    }
                    reached
                }
                plain => (next, plain),
            };
        }
        (real, found)
    }

    fn entry(&self, dir: &str, name: &str, whole: &str, keep: bool) -> Entry {
        let layer = self.layer.borrow();
        match layer.files.get(whole) {
            Some(Some(_)) => return Entry::File,
            _ if layer.dirs.contains_key(whole) => return Entry::Dir,
            Some(None) => return Entry::Missing,
            None => {}
        }
        if self.masks.borrow().get(whole).is_some_and(|source| self.peek(source).1 == Entry::Missing) {
            return Entry::Missing;
        }
        self.memo.borrow_mut().entry(&*self.fs, dir, name, keep)
    }

    pub fn read(&self, path: &str) -> Option<Source> {
        let located = self.locate(path);
        if self.layer.borrow().files.contains_key(&*located.0) {
            self.read_in_overlay.borrow_mut().insert(located.0.clone());
        }
        self.read_at(located, self.keeps())
    }

    pub fn peek_text(&self, path: &str) -> Option<Source> {
        self.read_at(self.peek(path), false)
    }

    fn read_at(&self, (real, found): (String, Entry), keep: bool) -> Option<Source> {
        if found != Entry::File {
            return None;
        }
        let laid = self.layer.borrow().files.get(&*real).cloned();
        laid.unwrap_or_else(|| self.memo.borrow_mut().read(&*self.fs, &real, keep))
    }

    /// The files and the folders in `dir`, sorted, with links followed.
    pub fn entries(&self, dir: &str) -> (Vec<String>, Vec<String>) {
        let (mut files, mut dirs) = (Vec::new(), Vec::new());
        let (real, Entry::Dir) = self.locate(dir) else { return (files, dirs) };
        let mut names = self.memo.borrow_mut().list(&*self.fs, &real, self.keeps());
        names.extend(self.layer.borrow().dirs.get(&real).into_iter().flatten().cloned());
        for name in names {
            let whole = path::join(&real, &name);
            let mut found = self.entry(&real, &name, &whole, false);
            // Logs and editor files come and go; only what a compiler could take in is watched.
            if found != Entry::File || is_compilable(&name) {
                found = self.locate(&whole).1;
            }
            match found {
                Entry::File => files.push(name),
                Entry::Dir => dirs.push(name),
                _ => {}
            }
        }
        (files, dirs)
    }

    /// `real`, and the names that it has through the links that the compiler followed.
    pub fn aliases(&self, real: &str) -> Vec<String> {
        const MOST: usize = 256;
        let memo = self.memo.borrow();
        let (mut names, mut used) = (vec![real.to_owned()], FxHashSet::default());
        let mut next = 0;
        while next < names.len().min(MOST) {
            for (link, target) in &memo.links {
                let name = &names[next];
                let alias = if name == target {
                    Some(link.clone())
                } else {
                    path::below(target, name).map(|rest| path::join(link, rest))
                };
                // A link to a folder above itself would otherwise give names without end.
                if let Some(alias) = alias.filter(|_| path::below(link, name).is_none())
                    && used.insert(alias.clone())
                {
                    names.push(alias);
                }
            }
            next += 1;
        }
        names
    }

    pub fn was_read(&self, real: &str) -> bool {
        self.memo.borrow().was_read(real)
    }

    /// Whether the compiler has read this file of the overlay.
    pub fn was_read_in_overlay(&self, real: &str) -> bool {
        self.read_in_overlay.borrow().contains(real)
    }

    pub fn forget_overlay_reads(&self) {
        self.read_in_overlay.borrow_mut().clear();
    }

    /// The configs, manifests and other files that were read and are not code, as the disk has them.
    pub fn data_files(&self) -> Vec<(FilePath, Source)> {
        self.memo
            .borrow()
            .texts()
            .filter(|(file, _)| !is_code(file))
            .map(|(file, text)| (file.clone(), text.clone()))
            .collect()
    }

    /// How `overlay` differs from what is shown now.
    pub fn changes_of(&self, overlay: &Overlay) -> Changes {
        let mut changes = Changes::default();
        for (file, after) in overlay {
            match (self.peek_text(file), after) {
                (Some(old), Some(new)) if old.hash == new.hash => {}
                (Some(old), Some(_)) => drop(changes.edited.insert(file.clone(), old)),
                (Some(old), None) => drop(changes.deleted.insert(file.clone(), Some(old))),
                (None, Some(_)) => {
                    changes.sought |= self.memo.borrow().was_sought(file);
                    changes.created.insert(file.clone());
                }
                (None, None) => {}
            }
        }
        changes
    }

    /// Compares everything remembered with the disk.
    pub fn sweep(&self) -> Changes {
        self.memo.borrow_mut().sweep(&*self.fs)
    }
}
