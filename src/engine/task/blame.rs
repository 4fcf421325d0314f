//! Sorts what a check against a task's baseline has found, by who must act on it.

use std::collections::{BTreeMap, BTreeSet};

use super::trail::Trail;
use crate::base::error::{Error, Result};
use crate::base::lines::{LineIndex, Utf16Offset};
use crate::base::path::FilePath;
use crate::engine::session::Session;
use crate::engine::task_calls::{Blame, Blamed};
use crate::engine::workspace::Workspace;
use crate::policy::generators::generator_of;
use crate::policy::ledger::{Account, Tally, error_key, suppression_key};
use crate::protocol::{CandidateResult, Diagnostic, RepairAction, RepairEdit, Warning};
use crate::render::{FixAsCode, FixedLines};
use crate::vfs::commit::History;

pub fn blame(session: &mut Session, Blame { result, trail }: Blame) -> Result<Blamed> {
    let workspace = &*session.workspace();
    let mut trail = Trail::read(&trail).ok_or_else(|| Error::InvalidRequest("the task has no trail".into()))?;
    let CandidateResult {
        new_diagnostics: mut errors,
        mut suppressions,
        fixes,
        mut gaps,
        warnings,
        error: failure,
        ..
    } = result;
    let mut excused = Tally::of(&trail.excused);
    errors.retain(|error| !excused.take(&error_key(error)));
    suppressions.retain(|suppression| !excused.take(&suppression_key(suppression)));
    errors.extend(owed_errors(workspace, &trail.owed, &errors));

    // Generators write `@ts-ignore`. In any other ignored file, it may be the agent's.
    let in_generated = suppressions.iter().map(|it| &*it.file).filter(|file| generator_of(file).is_some());
    let ignored = ignored_files(workspace, errors.iter().map(|error| &*error.file).chain(in_generated).collect());
    suppressions.retain(|it| generator_of(&it.file).is_none() || !ignored.contains(&it.file));
    let is_as_installed = |(manifest, digest): (&FilePath, &Option<u64>)| {
        *digest == workspace.digest_in(&workspace.disk.snapshot, manifest)
    };
    gaps.retain(|gap| !trail.installed.get_key_value(&*gap.file).is_some_and(is_as_installed));
    let (generated, errors): (Vec<_>, Vec<_>) = errors.into_iter().partition(|error| ignored.contains(&error.file));
    let is_wanted = |fix: &&RepairAction| {
        fix.verified && errors.iter().any(|error| error.code == fix.for_code && error.file == fix.file)
    };
    let fixes = fixes.iter().filter(is_wanted).map(|fix| as_code(workspace, fix)).collect();
    if failure.is_none() {
        trail.blamed = errors.iter().map(error_key).collect();
    }
    let causes = causes_of(workspace, &errors, warnings);
    let account = Account { errors, fixes, generated, suppressions, gaps, causes, failure };
    Ok(Blamed { account: serde_json::to_string(&account).expect("an account is plain data"), trail: trail.write() })
}

/// A fresh worktree has no packages, and no edit mends an import of one.
fn causes_of(workspace: &Workspace, errors: &[Diagnostic], mut warnings: Vec<Warning>) -> Vec<String> {
    let files: BTreeSet<FilePath> = errors.iter().map(|error| error.file.as_str().into()).collect();
    warnings.extend(workspace.disk.model.warnings(&files.iter().collect::<Vec<_>>(), &workspace.disk.findings));
    warnings.retain(|warning| matches!(&*warning.code, "fallback_compiler" | "package_not_installed"));
    warnings.into_iter().map(|warning| warning.message).collect::<BTreeSet<_>>().into_iter().collect()
}

/// The disk's errors that have one of these keys, and are not `listed` yet.
fn owed_errors(workspace: &Workspace, keys: &[String], listed: &[Diagnostic]) -> Vec<Diagnostic> {
    let (mut owed, mut found) = (Tally::of(keys), Vec::new());
    for (file, findings) in &workspace.disk.findings {
        if !keys.iter().any(|key| key.starts_with(&**file)) {
            continue;
        }
        let lines = workspace.disk.snapshot.peek_text(file).map(|source| LineIndex::new(&source.text));
        for finding in findings.iter() {
            let line = lines.as_ref().zip(finding.position).map(|(lines, at)| lines.line(at.line as usize - 1));
            let error = Diagnostic { source_line: line.map(|line| line.trim_end().to_owned()), ..finding.diagnostic() };
            if owed.take(&error_key(&error)) && !listed.contains(&error) {
                found.push(error);
            }
        }
    }
    found
}

fn ignored_files<'w>(workspace: &'w Workspace, mut files: BTreeSet<&'w str>) -> BTreeSet<String> {
    let Some(top) = workspace.roots.git.as_deref().filter(|_| !files.is_empty()) else { return BTreeSet::new() };
    let home = &*workspace.roots.project;
    files.insert(home);
    let ignored = History::of(top).ignored(&files);
    // A project that lies in an ignored folder of some other repository is not generated for that.
    if ignored.contains(home) { BTreeSet::new() } else { ignored.into_iter().map(str::to_owned).collect() }
}

fn as_code(workspace: &Workspace, fix: &RepairAction) -> FixAsCode {
    let mut by_file: BTreeMap<&str, Vec<&RepairEdit>> = BTreeMap::new();
    for edit in &fix.edits {
        by_file.entry(&edit.file).or_default().push(edit);
    }
    let mut changes = Vec::new();
    for (file, mut edits) in by_file {
        let text = workspace.disk.snapshot.peek_text(file).map_or_else(|| "".into(), |source| source.text);
        edits.sort_by_key(|edit| edit.offset);
        changes.extend(fixed_lines(file, &LineIndex::new(&text), &edits));
    }
    FixAsCode { for_code: fix.for_code.clone(), description: fix.description.clone(), changes }
}

/// The whole lines that `edits`, which are in order, touch: before and after.
fn fixed_lines(file: &str, lines: &LineIndex, edits: &[&RepairEdit]) -> Vec<FixedLines> {
    let text = lines.text();
    let start_of = |edit: &RepairEdit| lines.byte(Utf16Offset(edit.offset));
    let end_of = |edit: &RepairEdit| lines.byte(Utf16Offset(edit.offset + edit.length));
    let mut changes = Vec::new();
    for run in edits.chunk_by(|one, next| lines.line_of(end_of(one)) == lines.line_of(start_of(next))) {
        let (first, last) = (lines.line_of(start_of(run[0])), lines.line_of(end_of(run[run.len() - 1])));
        let span = lines.line_start(first)..lines.line_start(last) + lines.line(last).len();
        let (mut after, mut copied) = (String::new(), span.start);
        for edit in run {
            after += text.get(copied..start_of(edit)).unwrap_or_default();
            after += &edit.new_text;
            copied = end_of(edit);
        }
        after += text.get(copied..span.end).unwrap_or_default();
        changes.push(FixedLines::between(file, first as u32 + 1, &text[span], &after));
    }
    changes
}
