//! What a scratch copy holds: the user's files copied, installed packages linked, and caches left out.
//!
//! Each `node_modules` is a real folder of links, so that what a tool writes there stays in the copy. A link that
//! leads into the user's tree leads into the copy instead.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::package::read_manifest;
use crate::base::error::{Error, Result};
use crate::base::path;

/// The hidden folders of `node_modules` that hold packages. Others are copied, unless they are caches.
const STORES: &[&str] = &[".pnpm", ".store", ".bun", ".deno", ".prisma"];
const CACHES: &[&str] = &[".cache", ".vite", ".vite-temp", ".vitest", ".tmp"];

pub enum Node {
    Dir(BTreeMap<std::ffi::OsString, Node>),
    File(PathBuf),
    /// To a place outside the copy.
    Link(PathBuf),
    /// To a place in the copy, from its top.
    Inner(PathBuf),
}

pub struct Layout {
    pub root: PathBuf,
    pub top: Node,
    /// Packages installed above the root, which its files resolve too.
    pub above: Option<Node>,
}

struct Survey {
    root: PathBuf,
    /// Installed packages that need a workspace package. A link would have them load the unpatched one.
    copied: BTreeSet<PathBuf>,
}

fn children(dir: &Path) -> Vec<fs::DirEntry> {
    fs::read_dir(dir).into_iter().flatten().flatten().collect()
}

fn is_installed(relative: &Path) -> bool {
    relative.components().any(|part| part.as_os_str() == "node_modules")
}

/// The packages in a `node_modules`, by name, with those in its stores and nested in them.
fn packages(dir: &Path, scope: &str, deep: bool, found: &mut Vec<(String, PathBuf)>) {
    for entry in children(dir) {
        let (name, at) = (entry.file_name().to_string_lossy().into_owned(), entry.path());
        if name.starts_with('@') {
            packages(&at, &format!("{name}/"), deep, found);
        } else if STORES.contains(&&*name) && deep {
            children(&at).iter().for_each(|stored| packages(&stored.path().join("node_modules"), "", deep, found));
        } else if !name.starts_with('.') {
            if deep && entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                packages(&at.join("node_modules"), "", deep, found);
            }
            found.push((format!("{scope}{name}"), at));
        }
    }
}

fn dependents_of_workspace(root: &Path) -> BTreeSet<PathBuf> {
    let is_workspace = |at: &Path| {
        at.is_symlink()
            && fs::canonicalize(at).is_ok_and(|real| real.strip_prefix(root).is_ok_and(|rest| !is_installed(rest)))
    };
    let mut all = Vec::new();
    packages(&root.join("node_modules"), "", true, &mut all);
    let mut names: BTreeSet<String> =
        all.iter().filter(|(_, at)| is_workspace(at)).map(|(name, _)| name.clone()).collect();
    let needs = |at: &Path| {
        let manifest = read_manifest(&path::from_native(at)).unwrap_or_default();
        let lists = ["dependencies", "peerDependencies", "optionalDependencies"]
            .map(|field| manifest[field].as_object().cloned().unwrap_or_default());
        lists.into_iter().flatten().map(|(name, _)| name).collect::<Vec<_>>()
    };
    let installed = all.into_iter().filter(|(_, at)| !names.is_empty() && !at.is_symlink());
    let (mut open, mut copied): (Vec<_>, _) =
        (installed.map(|(name, at)| (name, needs(&at), at)).collect(), BTreeSet::new());
    while let Some(found) = open.iter().position(|(_, needs, _)| needs.iter().any(|name| names.contains(name))) {
        let (name, _, at) = open.swap_remove(found);
        names.insert(name);
        copied.insert(at);
    }
    copied
}

impl Layout {
    pub fn of(root: &str) -> Result<Self> {
        let root = fs::canonicalize(root).map_err(|cause| Error::io("read", root, cause))?;
        if fs::canonicalize(std::env::temp_dir()).is_ok_and(|temporary| temporary.starts_with(&root)) {
            return Err(Error::io("copy", &root, "it holds the temporary folder; set TMPDIR to a folder outside it"));
        }
        let survey = Survey { copied: dependents_of_workspace(&root), root };
        let above = survey.root.ancestors().skip(1).map(|dir| dir.join("node_modules")).find(|dir| dir.is_dir());
        Ok(Self {
            top: survey.folder(&survey.root, false),
            above: above.map(|dir| survey.folder(&dir, true)),
            root: survey.root,
        })
    }
}

impl Survey {
    /// With `installed`, the folder holds packages, or folders of them.
    fn folder(&self, dir: &Path, installed: bool) -> Node {
        Node::Dir(
            children(dir)
                .into_iter()
                .filter_map(|entry| Some((entry.file_name(), self.node(&entry, installed)?)))
                .collect(),
        )
    }

    fn node(&self, entry: &fs::DirEntry, installed: bool) -> Option<Node> {
        let (name, at, kind) =
            (entry.file_name().to_string_lossy().into_owned(), entry.path(), entry.file_type().ok()?);
        let holds_copied = || self.copied.range(at.clone()..).next().is_some_and(|next| next.starts_with(&at));
        Some(match &*name {
            ".git" => return None,
            _ if installed && CACHES.contains(&&*name) => return None,
            "node_modules" if at.is_dir() => self.folder(&at, true),
            _ if kind.is_symlink() => self.link(&at)?,
            _ if kind.is_file() => Node::File(at),
            _ if !kind.is_dir() => return None,
            _ if !installed || self.copied.contains(&at) => self.folder(&at, false),
            _ if holds_copied() || (name.starts_with('@') && !name.contains('+')) => self.folder(&at, true),
            _ if name.starts_with('.') && !STORES.contains(&&*name) => self.folder(&at, false),
            _ => Node::Link(at),
        })
    }

    fn link(&self, at: &Path) -> Option<Node> {
        // A dangling link may lead to a file that a script will make.
        let target = fs::canonicalize(at).ok().or_else(|| {
            Some(path::resolve(&path::from_native(at.parent()?), &fs::read_link(at).ok()?.to_string_lossy()).into())
        })?;
        let is_copied = |rest: &&Path| !is_installed(rest) || target.ancestors().any(|dir| self.copied.contains(dir));
        Some(
            target
                .strip_prefix(&self.root)
                .ok()
                .filter(is_copied)
                .map_or_else(|| Node::Link(target.clone()), |rest| Node::Inner(rest.into())),
        )
    }
}

/// A plain copy of what a link leads to.
pub fn unlinked(target: &Path, root: &Path) -> Node {
    if target.is_dir() {
        Survey { root: root.into(), copied: BTreeSet::new() }.folder(target, false)
    } else {
        Node::File(target.into())
    }
}
