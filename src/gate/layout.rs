//! What a scratch copy holds: the user's files copied, installed packages linked, and caches left out.
//!
//! Each `node_modules` is a real folder of links, so that what a tool writes there stays in the copy. A link that
//! leads into the user's tree leads into the copy instead.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::installed::{STORES, dependents_of_workspace, is_in_node_modules};
use super::omissions::Omissions;
use crate::base::error::{Error, Result};
use crate::base::path;

/// Hidden folders of `node_modules` that a copy does without.
const CACHES: &[&str] = &[".cache", ".vite", ".vite-temp", ".vitest", ".tmp"];

pub enum Node {
    Dir(BTreeMap<OsString, Node>),
    /// A copy of this file.
    File(PathBuf),
    LinkOutside(PathBuf),
    /// The target is relative to the top of the copy.
    LinkInside(PathBuf),
}

pub struct Layout {
    pub root: PathBuf,
    pub top: Node,
    /// The packages installed above the root, which its files resolve too.
    pub packages_above: Option<Node>,
    pub omissions: Omissions,
}

impl Layout {
    pub fn of(root: &str) -> Result<Self> {
        let root = fs::canonicalize(root).map_err(|cause| Error::io("read", root, cause))?;
        if fs::canonicalize(std::env::temp_dir()).is_ok_and(|temporary| temporary.starts_with(&root)) {
            return Err(Error::io("copy", &root, "it holds the temporary folder; set TMPDIR to a folder outside it"));
        }
        let mut omissions = Omissions::default();
        let copied_packages = dependents_of_workspace(&root, &mut omissions);
        let mut walk = Walk { root: &root, copied_packages, omissions: &mut omissions };
        let top = walk.folder(&root, Holds::Files);
        let above = root.ancestors().skip(1).map(|dir| dir.join("node_modules")).find(|dir| dir.is_dir());
        let packages_above = above.map(|dir| walk.folder(&dir, Holds::Packages));
        Ok(Self { root, top, packages_above, omissions })
    }

    /// A plain copy of what a link leads to.
    pub fn copy_of(&self, target: &Path, omissions: &mut Omissions) -> Node {
        if target.is_dir() {
            Walk { root: &self.root, copied_packages: BTreeSet::new(), omissions }.folder(target, Holds::Files)
        } else {
            Node::File(target.into())
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Holds {
    /// Its folders are copied.
    Files,
    /// Its folders are installed packages or groups of them, and are linked where they can be.
    Packages,
}

struct Walk<'a> {
    root: &'a Path,
    /// The installed packages that cannot be linked.
    copied_packages: BTreeSet<PathBuf>,
    omissions: &'a mut Omissions,
}

impl Walk<'_> {
    fn folder(&mut self, dir: &Path, holds: Holds) -> Node {
        let mut children = BTreeMap::new();
        for entry in self.omissions.list(dir) {
            if let Some(node) = self.node(&entry, holds) {
                children.insert(entry.file_name(), node);
            }
        }
        Node::Dir(children)
    }

    fn node(&mut self, entry: &fs::DirEntry, parent: Holds) -> Option<Node> {
        let name = entry.file_name().to_string_lossy().into_owned();
        if name == ".git" || (parent == Holds::Packages && CACHES.contains(&&*name)) {
            return None;
        }
        let at = entry.path();
        let kind = self.omissions.record_failure(&at, entry.file_type())?;
        if name == "node_modules" && at.is_dir() {
            Some(self.folder(&at, Holds::Packages))
        } else if kind.is_symlink() {
            self.link(&at)
        } else if kind.is_file() {
            Some(Node::File(at))
        } else if !kind.is_dir() {
            self.omissions.special.push(at);
            None
        } else if parent == Holds::Packages {
            Some(self.folder_among_packages(&name, at))
        } else {
            Some(self.folder(&at, Holds::Files))
        }
    }

    fn folder_among_packages(&mut self, name: &str, at: PathBuf) -> Node {
        // In pnpm's store, `@scope+name@1.0.0` is one package.
        let is_scope = name.starts_with('@') && !name.contains('+');
        let belongs_to_a_tool = name.starts_with('.') && !STORES.contains(&name);
        if self.copied_packages.contains(&at) {
            self.folder(&at, Holds::Files)
        } else if is_scope || self.holds_copied_package(&at) {
            self.folder(&at, Holds::Packages)
        } else if belongs_to_a_tool {
            self.folder(&at, Holds::Files)
        } else {
            Node::LinkOutside(at)
        }
    }

    fn holds_copied_package(&self, dir: &Path) -> bool {
        // What lies below a folder sorts right after it.
        self.copied_packages.range(dir.to_owned()..).next().is_some_and(|next| next.starts_with(dir))
    }

    fn link(&mut self, at: &Path) -> Option<Node> {
        let target = match fs::canonicalize(at) {
            Ok(real) => real,
            // A dangling link may lead to a file that a script will make.
            Err(_) => {
                let written = self.omissions.record_failure(at, fs::read_link(at))?;
                path::resolve(&path::from_native(at.parent()?), &written.to_string_lossy()).into()
            }
        };
        let Ok(relative) = target.strip_prefix(self.root) else { return Some(Node::LinkOutside(target)) };
        let is_copied =
            !is_in_node_modules(relative) || target.ancestors().any(|dir| self.copied_packages.contains(dir));
        Some(if is_copied { Node::LinkInside(relative.into()) } else { Node::LinkOutside(target) })
    }
}
