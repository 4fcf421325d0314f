//! Moves a task's baseline over what the agent did not do: the person's edits, others' commits, and an install that only
//! catches up with the manifests.

use std::collections::BTreeSet;

use super::authors::{made_since, place_after};
use super::debts;
use super::others::OthersWork;
use super::states::{State, judge_disk, work_on_disk};
use super::trail::{OwnCommit, Trail, Work};
use crate::base::error::Result;
use crate::base::path::FilePath;
use crate::delta::merge::{Version, merge, same};
use crate::engine::analysis::Analysis;
use crate::engine::session::Session;
use crate::engine::task_calls::{Follow, Followed};
use crate::engine::watch::Digests;
use crate::engine::workspace::Workspace;
use crate::language::Coverage;
use crate::policy::ledger::{self, keys_of};
use crate::policy::task::{DAMAGED_TRAIL, Turn};
use crate::protocol::GapReason;
use crate::vfs::commit::{History, Tip};

/// The session has the task's baseline, and is up to date with the disk.
pub fn follow(session: &mut Session, request: &Follow) -> Result<Followed> {
    let mut history = session.roots().git.as_deref().map(History::of);
    let tip = history.as_ref().and_then(History::tip);
    let moves = history.as_ref().map(History::moves).unwrap_or_default();
    let stored = request.trail.as_deref().map(Trail::read);
    let note = matches!(stored, Some(None)).then(|| DAMAGED_TRAIL.to_owned());
    let baseline = &session.workspace().baseline.id;
    let stored = stored.flatten().filter(|trail| trail.baseline == *baseline);
    let mut trail = stored.unwrap_or_else(|| Trail::new(tip.clone(), place_after(&moves)));

    let made = match (&history, &tip) {
        (Some(history), Some(tip)) => made_since(history, &trail, &moves, tip)?,
        _ => Vec::new(),
    };
    let has_committed = !made.is_empty() || !trail.own_commits.is_empty();
    if request.turn == Turn::Person || (has_committed && tip != trail.followed) {
        debts::remember(&mut trail);
    }
    // Most hooks follow a plain edit, which moves no baseline and so needs no check here.
    let may_move = request.turn == Turn::Person || tip != trail.followed || has_other_installation(session.workspace());
    let new_before = if may_move && !trail.debts.is_empty() { keys_of(&judge_disk(session)?) } else { Vec::new() };
    let installed = installed_by_agent(session.workspace());
    let installation = session.workspace().disk.model.installation();
    let was_install_checked = trail.work.as_ref().is_some_and(|work| work.installation == installation);
    let moved = match (request.turn, trail.work.take()) {
        (Turn::Person, Some(work)) => {
            if let (Some(history), Some(tip)) = (&mut history, &tip) {
                trail.own_commits.extend(holding(&work, made, history, tip)?);
            }
            follow_person(session, &mut trail, &work)?
        }
        _ => {
            trail.own_commits.extend(made);
            follow_others(session, &trail, &request.other_trails, history.as_mut().zip(tip.as_ref()))?
        }
    };
    if moved && !(installed.is_empty() && new_before.is_empty()) {
        let still_new = keys_of(&judge_disk(session)?);
        if !installed.is_empty() {
            // An install that came in one step with others' changes is lost among them, and stays a gap.
            trail.installed = if was_install_checked { installed } else { Digests::new() };
            // The new baseline was checked against the agent's packages, so it has the errors that those cause.
            trail.owed = ledger::without(&trail.blamed, &still_new);
        }
        debts::keep_owing(&mut trail, request.turn, &new_before, &still_new);
    }
    let workspace = session.workspace();
    trail.baseline = workspace.baseline.id.clone();
    trail.work = Some(work_on_disk(workspace));
    trail.reflog = place_after(&moves);
    trail.followed = tip.or(trail.followed);
    Ok(Followed { trail: trail.write(), moved, note })
}

/// Each with the digest that it has on the disk.
fn changed_manifests(workspace: &Workspace) -> Digests {
    let Analysis { model, snapshot, .. } = &workspace.disk;
    let is_manifest =
        |file: &&FilePath| matches!(model.coverage(file), Coverage::Gap(GapReason::DependenciesChanged, _));
    let manifests = workspace.changed_digests.keys().filter(is_manifest);
    manifests.map(|file| (file.clone(), workspace.digest_in(snapshot, file))).collect()
}

fn has_other_installation(workspace: &Workspace) -> bool {
    workspace
        .baseline
        .surroundings
        .as_ref()
        .is_some_and(|then| then.installation != workspace.disk.model.installation())
}

fn installed_by_agent(workspace: &Workspace) -> Digests {
    let manifests = changed_manifests(workspace);
    if !manifests.is_empty() && has_other_installation(workspace) { manifests } else { Digests::new() }
}

/// Those of the person's `commits` that lead to `tip` and take the agent's `work` in, and so are the agent's too.
fn holding(work: &Work, commits: Vec<OwnCommit>, history: &mut History, tip: &Tip) -> Result<Vec<OwnCommit>> {
    if commits.is_empty() || work.texts.is_empty() {
        return Ok(Vec::new());
    }
    let files = work.texts.keys().cloned().collect();
    let reached = history.log(&[&tip.head])?;
    let mut kept = Vec::new();
    for own in commits {
        let Some(commit) = reached.iter().find(|commit| commit.identity == own.identity) else { continue };
        let Some(parent) = commit.parents.first() else { continue };
        let (before, after) = (history.texts(parent, &files)?, history.texts(&commit.id, &files)?);
        if before.iter().any(|(file, text)| !same(text, &after[file])) {
            kept.push(own);
        }
    }
    Ok(kept)
}

/// All that has changed since the agent left its `work` is the person's. Says whether anything has.
fn follow_person(session: &mut Session, trail: &mut Trail, work: &Work) -> Result<bool> {
    let workspace = session.workspace();
    if work.equals(&work_on_disk(workspace)) {
        return Ok(false);
    }
    let mut next = State::default();
    for (file, left) in &work.texts {
        let (old, now) = (workspace.baseline.texts.get(file).cloned(), workspace.disk.snapshot.peek_text(file));
        next.texts.insert(file.clone(), merge(left, &old, &now));
    }
    for file in work.digests.keys() {
        next.digests.extend(workspace.changed_digests.get(file).map(|old| (file.clone(), *old)));
    }
    if work.is_empty() {
        next.become_baseline(session)?;
        return Ok(true);
    }

    // The person may also have edited the agent's own lines, or broken them from afar.
    let mut as_left = State::of_baseline(workspace);
    as_left.texts.extend(work.texts.clone());
    as_left.become_baseline(session)?;
    let caused = keys_of(&judge_disk(session)?);
    next.become_baseline(session)?;
    trail.excused.extend(caused);
    trail.excused = ledger::shared(&trail.excused, &keys_of(&judge_disk(session)?));
    Ok(true)
}

/// Follows what git and an install have brought during the agent's turn. Says whether they brought anything.
fn follow_others(
    session: &mut Session,
    trail: &Trail,
    other_trails: &[String],
    git: Option<(&mut History, &Tip)>,
) -> Result<bool> {
    let workspace = &*session.workspace();
    let mut next = State::of_baseline(workspace);
    let has_caught_up = changed_manifests(workspace).is_empty() && has_other_installation(workspace);
    let mut has_brought = false;
    if let (Some((history, tip)), Some(followed)) = (git, &trail.followed)
        && (tip != followed || has_caught_up)
    {
        // A file in which the disk and the baseline agree needs nothing, whatever git says of it.
        let files: BTreeSet<FilePath> = next.texts.keys().chain(next.digests.keys()).cloned().collect();
        let elsewhere = other_trails.iter().filter_map(|text| Trail::read(text)).flat_map(|other| other.own_commits);
        let mut own: Vec<OwnCommit> = elsewhere.filter(|commit| !trail.own_commits.contains(commit)).collect();
        own.extend(trail.own_commits.iter().cloned());
        let mut others = OthersWork::new(history, &files, &own, &[followed, tip])?;
        let (before, after) = (others.at(followed)?, others.at(tip)?);
        for file in &files {
            has_brought |= !same(&before[file], &after[file]);
            bring(&mut next, workspace, file, &before[file], &after[file]);
        }
    }
    if has_brought || has_caught_up {
        next.become_baseline(session)?;
    }
    Ok(has_brought || has_caught_up)
}

fn bring(next: &mut State, workspace: &Workspace, file: &FilePath, before: &Version, after: &Version) {
    if let Some(text) = next.texts.get_mut(file) {
        // A baseline lacks the text of a file that no project of it read.
        *text = if text.is_none() { after.clone() } else { merge(before, text, after) };
    }
    let digest_of = |text: &Version| workspace.disk.model.digest(file, text.as_ref()?);
    if let Some(digest) = next.digests.get_mut(file)
        && *digest == digest_of(before)
    {
        *digest = digest_of(after);
    }
}
