//! A git commit as a baseline, at the cost of re-checking what differs from the disk.

use std::collections::BTreeSet;

use super::advance::Unchecked;
use super::analysis::Analysis;
use super::baseline::Baseline;
use super::cache::Cache;
use super::loading::Loader;
use super::workspace::Workspace;
use crate::base::error::{Error, Result};
use crate::base::hash::mix;
use crate::base::machine::seconds_now;
use crate::base::path::FilePath;
use crate::language::{Coverage, Reasons};
use crate::protocol::{Gap, GapReason};
use crate::vfs::commit::{self, Commit};

/// How the commit differs from the disk as it is now, which need not be as the session has it.
pub fn difference_from_disk(workspace: &Workspace, reference: &str) -> Result<Commit> {
    let Workspace { roots, disk, .. } = workspace;
    let Some(top) = &roots.git else {
        return Err(Error::Git(format!("--base needs a git repository, and {} is in none", roots.project)));
    };
    let began_at = seconds_now();
    let mut commit = commit::read_commit(top, reference, |file| disk.model.could_read(file) || is_watched(disk, file))?;
    commit.add_rewritten(top, workspace.own_files(), began_at)?;
    Ok(commit)
}

/// A file that changed while git was asked can stand in the baseline as it is on the disk, new errors and all.
pub fn unconfirmed(workspace: &Workspace) -> Gap {
    let message = "files kept changing while git was asked, so new errors may count as old: try again when they rest";
    Gap::new(&workspace.roots.project, GapReason::NotApplied, message)
}

pub fn baseline_at(
    workspace: &mut Workspace,
    commit: Commit,
    same_options: bool,
    cache: Option<&Cache>,
) -> Result<Baseline> {
    let as_committed = workspace.disk.snapshot.with_links(commit.files.clone(), commit.links);
    Loader { workspace, cache }.load_reached(&as_committed)?;

    let (disk, model) = (&workspace.disk, &*workspace.disk.model);
    // It holds a workspace's projects one by one.
    let cache = cache.filter(|_| model.on_demand().is_none());
    let mut digests = workspace.watched().clone();
    for (file, text) in commit.files.iter().filter(|(file, _)| is_watched(disk, file)) {
        digests.insert(file.clone(), text.as_ref().and_then(|text| model.digest(file, text)));
    }
    let mut gaps = commit.gaps;
    gaps.retain(|gap| gap.file == workspace.roots.project || workspace.matters(&gap.file));

    let differing: Vec<FilePath> = commit.files.keys().cloned().collect();
    let advance_to = |snapshot| {
        let unchecked = Unchecked::after(disk, snapshot, Reasons::Unwanted)?;
        match cache {
            Some(cache) => cache.check(unchecked),
            None => unchecked.check(Vec::new()),
        }
    };
    let gaps_of = |analysis: &Analysis| [gaps.clone(), removed_packages(analysis, disk, &differing)].concat();
    let of_commit =
        |analysis: &Analysis| Baseline::of(analysis, analysis.model.fingerprint(), digests.clone(), gaps_of(analysis));
    if !same_options {
        return Ok(of_commit(&advance_to(as_committed)?));
    }
    let own = Unchecked::after(disk, as_committed.clone(), Reasons::Unwanted)?.planned.model;
    let options = own.projects().into_iter().map(|(config, project)| (config, project.options)).collect();
    let configs = model.configs_with_own_options(&as_committed, &options);
    if configs.is_empty() {
        return Ok(of_commit(&advance_to(as_committed)?));
    }
    let analysis = advance_to(as_committed.with_overlay(configs))?;
    // Options that break a config are no stricter check, so nothing that they bring is old.
    if !config_errors(&analysis).is_empty() {
        let unaltered = advance_to(as_committed)?;
        if !config_errors(&analysis).is_subset(&config_errors(&unaltered)) {
            return Ok(of_commit(&unaltered));
        }
    }
    // Whether the options were loosened is still judged by those that the commit has.
    let mut baseline =
        Baseline::of(&analysis, mix((analysis.model.fingerprint(), own.fingerprint())), digests, gaps_of(&analysis));
    for (config, committed) in own.projects() {
        baseline.projects.entry(config).and_modify(|project| project.options = committed.options);
    }
    Ok(baseline)
}

fn is_watched(disk: &Analysis, file: &str) -> bool {
    matches!(disk.model.coverage(file), Coverage::Gap(..))
}

/// The commit is checked against today's installation, so its imports of such a package fail though they may not have.
fn removed_packages(commit: &Analysis, disk: &Analysis, differing: &[FilePath]) -> Vec<Gap> {
    let message =
        "this package is gone and no longer installed, so failed imports of it count as old: use a saved baseline";
    let missed =
        differing.iter().filter(|file| commit.model.misses_removed_package(file, &commit.findings, &disk.snapshot));
    missed.map(|file| Gap::new(file, GapReason::DependenciesChanged, message)).collect()
}

/// Each as its project's config and its message.
fn config_errors(analysis: &Analysis) -> BTreeSet<(&str, &str)> {
    let mut found = BTreeSet::new();
    for (config, errors) in &analysis.errors {
        found.extend(errors.overall.iter().map(|error| (&**config, &*error.message)));
    }
    found
}
