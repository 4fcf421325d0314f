//! Accounts for every changed file: it was checked, it is irrelevant, or it is a gap.

use std::collections::{BTreeMap, BTreeSet};

use super::analysis::Analysis;
use super::workspace::Workspace;
use crate::base::path::FilePath;
use crate::base::text::clip;
use crate::language::{Coverage, Finding, ProjectInfo, Stage, Texts};
use crate::patch::Applied;
use crate::protocol::{Gap, GapReason};

/// What `analysis`, the disk with the `applied` candidate on it, leaves out. `texts` differ from the baseline's.
pub fn gaps(workspace: &Workspace, analysis: &Analysis, applied: &Applied, texts: &Texts) -> Vec<Gap> {
    let changed = texts.keys().chain(workspace.changed_digests.keys());
    let coverage: BTreeMap<&FilePath, Coverage> = changed.map(|file| (file, analysis.model.coverage(file))).collect();
    let mut gaps = BTreeSet::new();
    for (file, coverage) in &coverage {
        if let Coverage::Gap(reason, message) = coverage
            && has_changed_unchecked(workspace, analysis, file, *reason)
        {
            gaps.insert(Gap::new(file, *reason, *message));
        }
    }
    if let Some(projects) = analysis.model.on_demand() {
        gaps.extend(projects.stale_outputs(texts));
        gaps.extend(installed_before_loading(workspace, &coverage));
    }
    gaps.extend(broken_configs(analysis, &coverage));
    gaps.extend(abandoned_outputs(workspace, analysis));
    gaps.extend(not_applied(workspace, applied));
    gaps.extend(unreadable(analysis));
    gaps.into_iter().collect()
}

pub fn unreadable(analysis: &Analysis) -> Vec<Gap> {
    let mut gaps = Vec::new();
    for (file, cause) in analysis.snapshot.unreadable() {
        let message = format!("it could not be read, and so was not checked: {cause}");
        gaps.push(Gap::new(&file, GapReason::Unreadable, message));
    }
    gaps
}

/// Whether the part of the file that matters differs from the baseline's, with nothing to make up for that.
fn has_changed_unchecked(workspace: &Workspace, analysis: &Analysis, file: &FilePath, reason: GapReason) -> bool {
    let on_disk = workspace.digest_in(&workspace.disk.snapshot, file);
    let known =
        workspace.changed_digests.get(file).copied().or_else(|| workspace.baseline.digest(file, &*analysis.model));
    let unknown = if workspace.changed_texts.contains(file) { None } else { on_disk };
    let (before, after) = (known.unwrap_or(unknown), workspace.digest_in(&analysis.snapshot, file));
    match reason {
        _ if before == after => false,
        // Deleted code has no errors to miss.
        GapReason::NoProject => after.is_some(),
        GapReason::DependenciesChanged => after != on_disk || !was_installed_since_baseline(workspace),
        _ => true,
    }
}

fn was_installed_since_baseline(workspace: &Workspace) -> bool {
    let surroundings = workspace.baseline.surroundings.as_ref();
    surroundings.is_some_and(|then| then.installation != workspace.disk.model.installation())
}

/// The errors that an installation brings to a project that was not loaded before it cannot be told from old ones.
fn installed_before_loading(workspace: &Workspace, coverage: &BTreeMap<&FilePath, Coverage>) -> Vec<Gap> {
    let message = "packages were installed, and what that broke in a project that was not loaded yet counts as old: \
                   use a saved baseline, or run the type-check scripts";
    let is_partial = workspace.baseline.surroundings.as_ref().is_some_and(|then| then.is_partial);
    let is_manifest = |file: &&FilePath| matches!(coverage[file], Coverage::Gap(GapReason::DependenciesChanged, _));
    let manifests: Vec<_> = workspace.changed_digests.keys().filter(is_manifest).collect();
    if !is_partial || manifests.is_empty() || !was_installed_since_baseline(workspace) {
        return Vec::new();
    }
    manifests.into_iter().map(|file| Gap::new(file, GapReason::DependenciesChanged, message)).collect()
}

/// A clean checkout would not have what a project built before it was removed, or given another output folder.
fn abandoned_outputs(workspace: &Workspace, analysis: &Analysis) -> Vec<Gap> {
    let gap = |(config, was): (&FilePath, &ProjectInfo)| {
        let file = analysis.model.abandoned_output(config, &was.options)?;
        let message =
            format!("{file} is still read, and this project no longer builds it: delete that output, and check again");
        Some(Gap::new(config, GapReason::StaleOutput, message))
    };
    workspace.baseline.projects.iter().filter_map(gap).collect()
}

fn not_applied(workspace: &Workspace, applied: &Applied) -> Vec<Gap> {
    let no_text = "the patch changes it as a binary, a link or a submodule, which could not be followed: send its text in `files`";
    let no_hunk = "the patch says that it differs, but not how: make the diff with `diff -ruN` or git, or send its text in `files`";
    let mut gaps = Vec::new();
    for (files, message) in [(&applied.unreadable, no_text), (&applied.only_named, no_hunk)] {
        let mattering = files.iter().filter(|file| workspace.matters(file));
        gaps.extend(mattering.map(|file| Gap::new(file, GapReason::NotApplied, message)));
    }
    gaps.extend(workspace.baseline.surroundings.iter().flat_map(|surroundings| &surroundings.gaps).cloned());
    gaps
}

/// Under a config with errors of its own, the options in force are not those that its author meant.
pub fn broken_configs(analysis: &Analysis, coverage: &BTreeMap<&FilePath, Coverage>) -> Vec<Gap> {
    let model = &analysis.model;
    let is_about_config = |finding: &&Finding| {
        finding.stage == Stage::Project && finding.file.as_ref().is_none_or(|file| model.holders(file).is_empty())
    };
    let changes_only_irrelevant_files = !coverage.is_empty()
        && analysis.jobs.is_empty()
        && coverage.values().all(|coverage| *coverage == Coverage::Irrelevant);
    let mut gaps = Vec::new();
    for (config, errors) in &analysis.errors {
        let Some(error) = errors.overall.iter().find(is_about_config) else { continue };
        let cause = clip(error.message.lines().next().unwrap_or_default(), 300);
        let message = format!("it was judged under {config}, which has an error of its own: {} {cause}", error.code);
        let mut files: Vec<&FilePath> =
            coverage.keys().copied().filter(|file| model.holders(file).contains(config)).collect();
        if files.is_empty() && !changes_only_irrelevant_files {
            files.push(config);
        }
        gaps.extend(files.into_iter().map(|file| Gap::new(file, GapReason::ConfigBroken, message.clone())));
    }
    gaps
}
