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
use crate::base::hash::mix;
use crate::base::path;
use crate::typescript::files::is_compilable;
use crate::vfs::{Stamp, stamp_of};

/// Hidden folders of `node_modules` that a copy does without.
const CACHES: &[&str] = &[".cache", ".vite", ".vite-temp", ".vitest", ".tmp"];

pub enum Node {
    Dir(BTreeMap<OsString, Node>),
    /// A copy of this file, which had this stamp.
    File(PathBuf, Stamp),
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
    pub fingerprint: Fingerprint,
    copied_packages: BTreeSet<PathBuf>,
}

/// Equal for two walks between which nothing has changed, but inside installed packages.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub struct Fingerprint {
    pub all: u64,
    /// Of the files that a checker may read. Logs and databases change all the time, and spoil no type check.
    sources: u64,
}

impl Fingerprint {
    pub fn name_of_sources(self) -> String {
        format!("{:x}", self.sources)
    }

    /// A sum, so that the order of a folder's entries does not matter.
    fn add(&mut self, at: &Path, node: &Node) {
        let hash = match node {
            Node::Dir(_) => mix(at),
            Node::File(_, stamp) => mix((at, stamp)),
            Node::LinkOutside(target) | Node::LinkInside(target) => mix((at, target)),
        };
        self.all = self.all.wrapping_add(hash);
        if matches!(node, Node::File(..)) && is_source(at) {
            self.sources = self.sources.wrapping_add(hash);
        }
    }
}

pub fn is_source(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    is_compilable(&name) || matches!(path::extension(&name), "vue" | "svelte" | "astro")
}

/// The files that this process prints into. One may lie in the tree, and grows with each result.
fn own_outputs() -> Vec<u64> {
    let files = ["/dev/stdout", "/dev/stderr"].into_iter().filter_map(|name| fs::metadata(name).ok());
    files.filter(fs::Metadata::is_file).map(|found| stamp_of(&found).identity).collect()
}

impl Layout {
    pub fn of(root: &str) -> Result<Self> {
        let root = fs::canonicalize(root).map_err(|cause| Error::io("read", root, cause))?;
        if fs::canonicalize(std::env::temp_dir()).is_ok_and(|temporary| temporary.starts_with(&root)) {
            return Err(Error::io("copy", &root, "it holds the temporary folder; set TMPDIR to a folder outside it"));
        }
        let mut omissions = Omissions::default();
        let copied_packages = dependents_of_workspace(&root, &mut omissions);
        Ok(Self::walk(root, copied_packages, omissions))
    }

    /// Whether it is the layout of `root` as that is now. This reads no file.
    pub fn holds_for(&self, root: &str) -> bool {
        let now = || Self::walk(self.root.clone(), self.copied_packages.clone(), Omissions::default());
        fs::canonicalize(root).is_ok_and(|root| root == self.root) && now().fingerprint == self.fingerprint
    }

    fn walk(root: PathBuf, copied_packages: BTreeSet<PathBuf>, mut omissions: Omissions) -> Self {
        let mut walk = Walk::new(&root, &copied_packages, &mut omissions);
        let top = walk.folder(&root, Holds::Files);
        let above = root.ancestors().skip(1).map(|dir| dir.join("node_modules")).find(|dir| dir.is_dir());
        let packages_above = above.map(|dir| walk.folder(&dir, Holds::Packages));
        let fingerprint = walk.fingerprint;
        Self { root, top, packages_above, omissions, fingerprint, copied_packages }
    }

    /// A plain copy of what a link leads to.
    pub fn copy_of(&self, target: &Path, omissions: &mut Omissions) -> std::io::Result<Node> {
        let found = fs::metadata(target)?;
        Ok(if found.is_dir() {
            Walk::new(&self.root, &BTreeSet::new(), omissions).folder(target, Holds::Files)
        } else {
            Node::File(target.into(), stamp_of(&found))
        })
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
    copied_packages: &'a BTreeSet<PathBuf>,
    omissions: &'a mut Omissions,
    own_outputs: Vec<u64>,
    fingerprint: Fingerprint,
}

impl<'a> Walk<'a> {
    fn new(root: &'a Path, copied_packages: &'a BTreeSet<PathBuf>, omissions: &'a mut Omissions) -> Self {
        Self { root, copied_packages, omissions, own_outputs: own_outputs(), fingerprint: Fingerprint::default() }
    }

    fn folder(&mut self, dir: &Path, holds: Holds) -> Node {
        let mut children = BTreeMap::new();
        for entry in self.omissions.list(dir) {
            if let Some(node) = self.node(&entry, holds) {
                self.fingerprint.add(&entry.path(), &node);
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
            let stamp = stamp_of(&self.omissions.record_failure(&at, entry.metadata())?);
            (!self.own_outputs.contains(&stamp.identity)).then_some(Node::File(at, stamp))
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
