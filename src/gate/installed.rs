//! Finds the installed packages that need a workspace package. Through a link they would load the unpatched one, so a
//! scratch copy has copies of them.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::omissions::Omissions;
use super::package::parse_manifest;

/// The hidden folders of `node_modules` that hold packages.
pub const STORES: &[&str] = &[".pnpm", ".store", ".bun", ".deno", ".prisma"];

struct InstalledPackage {
    name: String,
    dir: PathBuf,
}

pub fn is_in_node_modules(relative: &Path) -> bool {
    relative.components().any(|part| part.as_os_str() == "node_modules")
}

/// The folders of the packages that depend on a workspace package, directly or not.
pub fn dependents_of_workspace(root: &Path, omissions: &mut Omissions) -> BTreeSet<PathBuf> {
    let mut all = Vec::new();
    find_packages(&root.join("node_modules"), "", &mut all, omissions);
    let (links, folders): (Vec<_>, Vec<_>) = all.into_iter().partition(|package| package.dir.is_symlink());
    let workspace_links = links.into_iter().filter(|link| leads_into_workspace(&link.dir, root));
    let mut patched_names: BTreeSet<String> = workspace_links.map(|link| link.name).collect();
    let mut dependents = BTreeSet::new();
    if patched_names.is_empty() {
        return dependents; // No package.json need be read.
    }

    let mut undecided: Vec<(Vec<String>, InstalledPackage)> =
        folders.into_iter().map(|package| (dependencies(&package.dir, omissions), package)).collect();
    while let Some(at) = undecided.iter().position(|(needs, _)| needs.iter().any(|name| patched_names.contains(name))) {
        let (_, package) = undecided.swap_remove(at);
        patched_names.insert(package.name);
        dependents.insert(package.dir);
    }
    dependents
}

/// The packages in a `node_modules` or in one scope of it, with those in its stores and those nested in them.
fn find_packages(dir: &Path, scope: &str, found: &mut Vec<InstalledPackage>, omissions: &mut Omissions) {
    for entry in omissions.list(dir) {
        let name = entry.file_name().to_string_lossy().into_owned();
        let at = entry.path();
        if name.starts_with('@') {
            find_packages(&at, &format!("{name}/"), found, omissions);
        } else if STORES.contains(&&*name) {
            for stored in omissions.list(&at) {
                find_packages(&stored.path().join("node_modules"), "", found, omissions);
            }
        } else if !name.starts_with('.') {
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                find_packages(&at.join("node_modules"), "", found, omissions);
            }
            found.push(InstalledPackage { name: format!("{scope}{name}"), dir: at });
        }
    }
}

fn leads_into_workspace(link: &Path, root: &Path) -> bool {
    let Ok(target) = fs::canonicalize(link) else { return false };
    target.strip_prefix(root).is_ok_and(|relative| !is_in_node_modules(relative))
}

fn dependencies(dir: &Path, omissions: &mut Omissions) -> Vec<String> {
    let file = dir.join("package.json");
    let Some(bytes) = omissions.record_failure(&file, fs::read(&file)) else { return Vec::new() };
    let Ok(manifest) = parse_manifest(&bytes) else { return Vec::new() };
    let fields = ["dependencies", "peerDependencies", "optionalDependencies"];
    fields.iter().filter_map(|field| manifest[field].as_object()).flat_map(|list| list.keys().cloned()).collect()
}
