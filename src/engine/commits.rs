//! A git commit as a baseline, at the cost of re-checking what differs from the disk.

use super::advance::Unchecked;
use super::baseline::Baseline;
use super::cache::Cache;
use super::requests::AtCommit;
use super::workspace::Workspace;
use crate::base::error::{Error, Result};
use crate::base::hash::mix;
use crate::language::{Coverage, Reasons};
use crate::vfs::{Overlay, commit};

pub fn baseline_at(
    workspace: &Workspace,
    AtCommit { reference, same_options }: &AtCommit,
    cache: Option<&Cache>,
) -> Result<Baseline> {
    let Workspace { roots, disk, .. } = workspace;
    let Some(top) = &roots.git else {
        return Err(Error::Git(format!("--base needs a git repository, and {} is in none", roots.project)));
    };
    let model = &*disk.model;
    let is_watched = |file: &str| matches!(model.coverage(file), Coverage::Gap(..));
    let commit = commit::read_commit(top, reference, |file| model.could_read(file) || is_watched(file))?;
    let mut digests = workspace.watched().clone();
    for (file, text) in commit.files.iter().filter(|(file, _)| is_watched(file)) {
        digests.insert(file.clone(), text.as_ref().and_then(|text| model.digest(file, text)));
    }
    let mut gaps = commit.gaps;
    gaps.retain(|gap| workspace.matters(&gap.file));

    let configs = if *same_options { model.configs_with_own_options(&commit.files) } else { Overlay::new() };
    let as_committed = disk.snapshot.with_links(commit.files, commit.links);
    let advance_to = |snapshot| {
        let unchecked = Unchecked::after(disk, snapshot, Reasons::Unwanted)?;
        match cache {
            Some(cache) => cache.check(unchecked),
            None => unchecked.check(Vec::new()),
        }
    };
    if configs.is_empty() {
        let analysis = advance_to(as_committed)?;
        return Ok(Baseline::of(&analysis, analysis.model.fingerprint(), digests, gaps));
    }
    let analysis = advance_to(as_committed.with_overlay(configs))?;
    // Whether the options were loosened is still judged by those that the commit has.
    let own = Unchecked::after(disk, as_committed, Reasons::Unwanted)?.planned.model;
    let mut baseline = Baseline::of(&analysis, mix((analysis.model.fingerprint(), own.fingerprint())), digests, gaps);
    for (config, committed) in own.projects() {
        baseline.projects.entry(config).and_modify(|project| project.options = committed.options);
    }
    Ok(baseline)
}
