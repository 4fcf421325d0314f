//! What package managers keep around a project: manifests, lock files and installed packages.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::families::family;
use super::files::package_of;
use super::manifest::{LOCK_FILES, MANIFEST, PNPM_WORKSPACE};
use super::solution::Solution;
use crate::base::hash::mix;
use crate::base::lines::LineIndex;
use crate::base::path::{self, FilePath};
use crate::base::place::Place;
use crate::base::source::Source;
use crate::language::Findings;
use crate::protocol::Warning;
use crate::vfs::{Entry, Snapshot};

/// The fields of a manifest, or of pnpm's workspace file, that decide what gets installed.
const DEPENDENCY_FIELDS: &[&str] = &[
    "/dependencies",
    "/devDependencies",
    "/peerDependencies",
    "/optionalDependencies",
    "/overrides",
    "/resolutions",
    "/patchedDependencies",
    "/catalog",
    "/catalogs",
    "/workspaces/catalog",
    "/workspaces/catalogs",
    "/pnpm/overrides",
    "/pnpm/patchedDependencies",
];

/// What a package manager rewrites in `node_modules` with every install.
const INSTALL_RECORDS: &[&str] = &[".package-lock.json", ".modules.yaml", ".yarn-integrity", ".yarn-state.yml"];

/// Where a package manager lists what it has installed, with no date and no absolute path.
const INSTALL_LISTS: &[&str] = &[".package-lock.json", ".pnpm/lock.yaml", ".yarn-state.yml"];

const CANNOT_FIND_MODULE: u32 = 2307;

/// A hash of the dependencies that a manifest asks for, in any order; `None` where it asks for none.
pub fn dependencies_digest(manifest: &Source) -> Option<u64> {
    let Ok(json) = serde_json::from_str::<Value>(&manifest.text) else { return Some(manifest.hash) };
    digest_of_fields(&json)
}

/// The same for pnpm's workspace file, which has the versions that `catalog:` stands for.
pub fn catalogs_digest(workspace: &Source) -> Option<u64> {
    let Ok(json) = serde_saphyr::from_str::<Value>(&workspace.text) else { return Some(workspace.hash) };
    digest_of_fields(&json)
}

fn digest_of_fields(json: &Value) -> Option<u64> {
    let mut wanted = BTreeMap::new();
    for field in DEPENDENCY_FIELDS {
        for (name, version) in json.pointer(field).and_then(Value::as_object).into_iter().flatten() {
            wanted.insert((field, name), version.to_string());
        }
    }
    (!wanted.is_empty()).then(|| mix(wanted))
}

/// The folder of each config, and every folder above one.
fn folders_above(solution: &Solution) -> BTreeSet<&str> {
    match solution.survey() {
        Some(survey) => survey.package_folders().flat_map(path::ancestors).collect(),
        None => solution.programs.iter().flat_map(|program| path::ancestors(program.project.home())).collect(),
    }
}

pub fn manifests(solution: &Solution, top: &str) -> Vec<FilePath> {
    let folders = folders_above(solution).into_iter().filter(|dir| *dir == top || path::below(top, dir).is_some());
    folders
        .flat_map(|dir| {
            LOCK_FILES.iter().chain(&[MANIFEST, PNPM_WORKSPACE]).map(move |name| path::join(dir, name).into())
        })
        .collect()
}

/// Installing replaces a package's files, and so changes the stamp of its manifest.
pub fn installation(solution: &Solution) -> u64 {
    let disk = solution.snapshot.reopened();
    let files = files_of_installation(solution, &disk, INSTALL_RECORDS).into_iter();
    mix(files.filter_map(|file| Some((disk.peek_stamp(&file)?, file))).collect::<Vec<_>>())
}

pub fn installed_contents(solution: &Solution, place: &Place) -> u64 {
    let disk = solution.snapshot.reopened();
    let files = files_of_installation(solution, &disk, INSTALL_LISTS);
    let contents = files.iter().filter_map(|file| Some((place.portable(file), disk.peek_text(file)?.hash)));
    mix(contents.collect::<BTreeSet<_>>())
}

/// The manifest of each package that the projects can import, and these files of each `node_modules`.
fn files_of_installation(solution: &Solution, disk: &Snapshot, names: &[&str]) -> Vec<String> {
    let mut files = Vec::new();
    for dir in folders_above(solution) {
        let modules = path::join(dir, "node_modules");
        files.extend(installed_in(disk, &modules).into_iter().map(|package| path::join(&package, MANIFEST)));
        files.extend(names.iter().map(|name| path::join(&modules, name)));
    }
    files
}

/// The name of the nearest package, if it has one, and the way from its folder to the tsconfig: `shop/tsconfig.json`.
pub fn name(solution: &Solution) -> String {
    if solution.survey().is_some() {
        return "(workspace)".to_owned();
    }
    let manifest_in = |dir| Some((dir, solution.snapshot.peek_text(&path::join(dir, MANIFEST))?));
    let Some((dir, manifest)) = path::ancestors(solution.home()).find_map(manifest_in) else {
        return path::basename(&solution.root).to_owned();
    };
    let json: Value = serde_json::from_str(&manifest.text).unwrap_or_default();
    path::join(json["name"].as_str().unwrap_or_default(), &path::relative(dir, &solution.root))
}

/// The workspace's own packages are linked there too. Editing one of those installs nothing.
fn installed_in(disk: &Snapshot, modules: &str) -> Vec<String> {
    let folders =
        |dir: &str| disk.children(dir).folders.into_iter().map(|name| path::join(dir, &name)).collect::<Vec<_>>();
    let unscoped = |dir: String| if path::basename(&dir).starts_with('@') { folders(&dir) } else { vec![dir] };
    folders(modules).into_iter().flat_map(unscoped).filter(|dir| disk.peek(dir).0.contains("/node_modules/")).collect()
}

/// The folder that holds the package manager's workspace and all of the solution's own files.
pub fn workspace(solution: &Solution) -> String {
    if solution.survey().is_some() {
        return solution.home().to_owned();
    }
    let snapshot = &solution.snapshot;
    let is_workspace = |dir: &&str| {
        let manifest =
            snapshot.peek_text(&path::join(dir, MANIFEST)).and_then(|it| serde_json::from_str::<Value>(&it.text).ok());
        snapshot.peek(&path::join(dir, PNPM_WORKSPACE)).1 == Entry::File
            || manifest.is_some_and(|json| json.get("workspaces").is_some())
    };
    let packages = path::ancestors(solution.home()).find(is_workspace).unwrap_or(solution.home());
    let texts = solution.texts();
    let own = texts.keys().filter(|file| path::basename(file) != MANIFEST);
    own.fold(packages, |dir, file| path::common(dir, path::dirname(file))).to_owned()
}

/// Everything from a package that is not installed is `any`, so its uses in `file` were not checked.
pub fn not_installed(solution: &Solution, file: &FilePath, findings: &Findings) -> Vec<Warning> {
    let unresolved = findings.get(file).into_iter().flat_map(|list| list.iter());
    let mut unresolved = unresolved.filter(|finding| family(finding) == CANNOT_FIND_MODULE).peekable();
    let (Some(_), Some((program, module))) = (unresolved.peek(), solution.module_at(file)) else { return Vec::new() };
    let lines = LineIndex::new(&module.facts.original().text);
    let patterns = program.project.listing.options.get("paths").and_then(Value::as_object);
    let is_local = |specifier: &str| {
        specifier.starts_with(['.', '/', '#', '~'])
            || specifier.contains(':')
            || patterns.is_some_and(|paths| paths.keys().any(|pattern| matches_alias(pattern, specifier)))
    };
    let is_installed = |package: &str| {
        let folder = format!("node_modules/{package}");
        path::ancestors(file).any(|dir| solution.snapshot.peek(&path::join(dir, &folder)).1 != Entry::Missing)
    };
    let specifiers = unresolved.map(|finding| lines.text()[finding.bytes(&lines)].trim_matches(['"', '\'', '`']));
    let packages: BTreeSet<&str> = specifiers.filter(|specifier| !is_local(specifier)).map(package_of).collect();
    let warning = |package| {
        let message = format!("{file} imports {package:?}, which is not installed, so its uses were not checked");
        Warning::new("package_not_installed", message)
    };
    packages.into_iter().filter(|package| !is_installed(package)).map(warning).collect()
}

/// A package of the workspace is found through a link in `node_modules`, which an install removes with it.
pub fn misses_removed(solution: &Solution, file: &str, findings: &Findings, later: &Snapshot) -> bool {
    let name_in = |snapshot: &Snapshot| {
        let json: Value = serde_json::from_str(&snapshot.peek_text(file)?.text).ok()?;
        Some(json["name"].as_str()?.to_owned())
    };
    if path::basename(file) != MANIFEST {
        return false;
    }
    let Some(name) = name_in(&solution.snapshot).filter(|name| name_in(later).as_ref() != Some(name)) else {
        return false;
    };
    let unresolved = findings.values().flat_map(|list| list.iter()).filter(|it| family(it) == CANNOT_FIND_MODULE);
    unresolved.filter_map(|finding| finding.message.split('\'').nth(1)).any(|specifier| package_of(specifier) == name)
}

/// A bare `*` in `paths` matches every package too, and so says nothing.
fn matches_alias(pattern: &str, specifier: &str) -> bool {
    match pattern.split_once('*') {
        Some((start, _)) => !start.is_empty() && specifier.starts_with(start),
        None => pattern == specifier,
    }
}
