//! The names at which a commit and the working tree may differ, with what git knows about each.

use std::collections::{BTreeMap, BTreeSet};

use super::git::{Repository, run};
use super::ignores::{IGNORE_FILE, untracked_under_old_rules};
use crate::base::error::Result;
use crate::base::path;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    File,
    Link,
    Submodule,
}

/// An entry of a commit or of the index.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Object {
    pub kind: Kind,
    pub id: String,
}

impl Object {
    fn new(mode: &str, id: &str) -> Self {
        let kind = match mode {
            "120000" => Kind::Link,
            "160000" => Kind::Submodule,
            _ => Kind::File,
        };
        Self { kind, id: id.to_owned() }
    }
}

#[derive(Debug, Default)]
pub struct Versions {
    pub in_commit: Option<Object>,
    pub in_index: Option<Object>,
    /// The disk may not hold what the index does: git has seen it change, or was told not to look.
    may_be_modified: bool,
    /// If it is not on disk, that is because the checkout leaves it out, and no deletion.
    pub is_outside_checkout: bool,
}

impl Versions {
    pub fn has_submodule(&self) -> bool {
        self.in_commit.iter().chain(&self.in_index).any(|object| object.kind == Kind::Submodule)
    }
}

/// By name from the repository's folder. Submodules are always listed, since their own files may have changed.
pub fn differences(repository: &Repository, commit: Option<&str>) -> Result<BTreeMap<String, Versions>> {
    let mut names = BTreeMap::new();
    if let Some(commit) = commit {
        add_commit(repository, commit, &mut names)?;
    }
    if repository.is_checked_out() {
        add_index(repository, &mut names)?;
        add_modified(repository, &mut names)?;
        mark_deleted_outside_checkout(repository, &mut names);
    }
    names.retain(|_, it| it.may_be_modified || it.in_commit != it.in_index || it.has_submodule());
    if repository.is_checked_out() {
        add_newly_ignored(repository, &mut names)?;
    }
    Ok(names)
}

/// Each record is three or more fields, a tab and a name.
fn records(listing: &str) -> impl Iterator<Item = (Vec<&str>, &str)> {
    let records = listing.split('\0').filter_map(|record| record.split_once('\t'));
    records.map(|(fields, name)| (fields.split(' ').collect(), name))
}

fn add_commit(repository: &Repository, commit: &str, names: &mut BTreeMap<String, Versions>) -> Result<()> {
    for (fields, name) in records(&repository.text(&["ls-tree", "-r", "-z", "--full-tree", commit])?) {
        if let [mode, _type, id] = fields[..] {
            names.entry(name.to_owned()).or_default().in_commit = Some(Object::new(mode, id));
        }
    }
    Ok(())
}

fn add_index(repository: &Repository, names: &mut BTreeMap<String, Versions>) -> Result<()> {
    for (fields, name) in records(&repository.text(&["ls-files", "-z", "--stage", "-v"])?) {
        if let [tag, mode, id, _stage] = fields[..] {
            let versions = names.entry(name.to_owned()).or_default();
            versions.in_index = Some(Object::new(mode, id));
            // `H` is an ordinary file, `S` is skip-worktree, `M` is unmerged, and lower case is assume-unchanged.
            versions.may_be_modified |= tag != "H";
            versions.is_outside_checkout = tag.eq_ignore_ascii_case("S");
        }
    }
    Ok(())
}

fn add_modified(repository: &Repository, names: &mut BTreeMap<String, Versions>) -> Result<()> {
    let tracked = repository.text(&["diff-files", "-z", "--name-only", "--ignore-submodules"])?;
    let untracked = repository.text(&["ls-files", "-z", "--others", "--exclude-standard", "--exclude=node_modules"])?;
    for name in tracked.split_terminator('\0').chain(untracked.split_terminator('\0')) {
        // A repository within this one is listed as its folder, with a slash.
        names.entry(name.trim_end_matches('/').to_owned()).or_default().may_be_modified = true;
    }
    Ok(())
}

/// `names` are those that differ so far.
fn add_newly_ignored(repository: &Repository, names: &mut BTreeMap<String, Versions>) -> Result<()> {
    let ignore_files: Vec<_> = names.iter().filter(|(name, _)| path::basename(name) == IGNORE_FILE).collect();
    if ignore_files.iter().all(|(_, it)| it.is_outside_checkout && it.in_commit == it.in_index) {
        return Ok(());
    }
    let changed =
        ignore_files.iter().map(|(name, it)| (name.as_str(), it.in_commit.as_ref().map(|object| &*object.id)));
    for name in untracked_under_old_rules(repository, &changed.collect())? {
        names.entry(name.trim_end_matches('/').to_owned()).or_default().may_be_modified = true;
    }
    Ok(())
}

/// The index says nothing about a file that has left it, so only the rules of a sparse checkout can.
fn mark_deleted_outside_checkout(repository: &Repository, names: &mut BTreeMap<String, Versions>) {
    let mut deleted: Vec<_> =
        names.iter_mut().filter(|(_, it)| it.in_commit.is_some() && it.in_index.is_none()).collect();
    if deleted.is_empty() || !repository.is_set("core.sparseCheckout", "true") {
        return;
    }
    let input: String = deleted.iter().flat_map(|(name, _)| [name.as_str(), "\0"]).collect();
    // Git before 2.41 cannot answer. Then all count as outside, which gives gaps and no credit.
    let answer = run(repository.command(&["sparse-checkout", "check-rules", "-z"]), input.as_bytes());
    let inside = answer.map(|output| String::from_utf8_lossy(&output.stdout).into_owned()).unwrap_or_default();
    let inside: BTreeSet<&str> = inside.split('\0').collect();
    for (name, versions) in &mut deleted {
        versions.is_outside_checkout = !inside.contains(name.as_str());
    }
}
