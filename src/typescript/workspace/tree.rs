//! The user's own sources and configs, by name.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;

use crate::base::path::{self, FilePath};
use crate::typescript::files::is_followed;
use crate::typescript::manifest::LOCK_FILES;
use crate::vfs::{Met, Snapshot, Visitor, walk};

#[derive(Default)]
pub struct Tree {
    pub files: BTreeSet<FilePath>,
    /// The files and folders that git ignores by their own names.
    ignored: BTreeSet<String>,
    /// The hidden and ignored folders that have not been entered.
    pub closed: BTreeSet<String>,
    /// Each link to a source or a folder, with its real path.
    pub links: BTreeMap<String, String>,
    /// The folders that have a `node_modules`.
    pub installs: BTreeSet<String>,
}

impl Tree {
    pub fn of(snapshot: &Snapshot, top: &str) -> Self {
        let mut tree = Self::default();
        tree.enter(snapshot, top, top);
        tree
    }

    pub fn enter(&mut self, snapshot: &Snapshot, top: &str, dir: &str) {
        self.closed.remove(dir);
        walk(snapshot, top, dir, &mut Walker { snapshot, tree: self });
    }

    pub fn below<'t>(&'t self, dir: &str) -> impl Iterator<Item = &'t FilePath> + use<'t> {
        let start = path::join(dir, "");
        let from_start = self.files.range::<str, _>((Bound::Included(&*start), Bound::Unbounded));
        from_start.take_while(move |file| file.starts_with(&start))
    }

    /// The files of this name that git does not ignore.
    pub fn named<'t>(&'t self, name: &'t str) -> impl Iterator<Item = &'t FilePath> {
        self.files.iter().filter(move |file| path::basename(file) == name && !self.is_ignored(file))
    }

    pub fn is_ignored(&self, path: &str) -> bool {
        path::ancestors(path).any(|at| self.ignored.contains(at))
    }
}

struct Walker<'a> {
    snapshot: &'a Snapshot,
    tree: &'a mut Tree,
}

impl Walker<'_> {
    /// Says whether it is a link.
    fn note(&mut self, met: &Met) -> bool {
        if met.is_ignored {
            self.tree.ignored.insert(met.path.to_owned());
        }
        let real = self.snapshot.peek(met.path).0;
        let is_link = real != met.path;
        if is_link {
            self.tree.links.insert(met.path.to_owned(), real);
        }
        is_link
    }
}

impl Visitor for Walker<'_> {
    fn file(&mut self, file: Met) {
        if is_followed(file.path) && !LOCK_FILES.contains(&path::basename(file.path)) && !self.note(&file) {
            self.tree.files.insert(file.path.into());
        }
    }

    fn folder(&mut self, folder: Met) -> bool {
        let name = path::basename(folder.path);
        if name == "node_modules" {
            self.tree.installs.insert(path::dirname(folder.path).to_owned());
            return false;
        }
        if self.note(&folder) {
            return false;
        }
        let stays_closed = folder.is_ignored || name.starts_with('.');
        if stays_closed {
            self.tree.closed.insert(folder.path.to_owned());
        }
        !stays_closed
    }
}
