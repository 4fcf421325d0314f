//! The first baseline of a task, and the one that replaces a damaged file.

use super::authors::place_after;
use super::mark::Mark;
use super::states::work_on_disk;
use super::trail::{Trail, Work};
use crate::base::error::{Error, Result};
use crate::engine::requests::AtCommit;
use crate::engine::session::Session;
use crate::engine::task_calls::{Started, TaskStart};
use crate::policy::task::{DAMAGED_SINCE_COMMIT, DAMAGED_SINCE_NOW, SINCE_HEAD, SINCE_NOW};
use crate::vfs::commit::{History, Tip};

/// Gives the session that baseline.
pub fn start(session: &mut Session, start: &TaskStart) -> Result<Started> {
    let (mut trail, note) = match start {
        TaskStart::Now => (on_disk(session), None),
        TaskStart::Marked(text) => match Mark::read(text).map(|mark| mark.become_baseline(session)) {
            Some(Ok(trail)) => (trail, None),
            None | Some(Err(Error::Git(_))) => healed(session, None)?,
            Some(Err(error)) => return Err(error),
        },
        TaskStart::Missed { began_at } => missed(session, *began_at)?,
        TaskStart::Damaged { trail } => healed(session, trail.as_deref().and_then(Trail::read))?,
    };
    let workspace = session.workspace();
    trail.baseline = workspace.baseline.id.clone();
    // After a start that was seen, the agent has done nothing. After any other, all that differs is taken for its work.
    let is_seen = matches!(start, TaskStart::Now | TaskStart::Marked(_)) && note.is_none();
    let work = work_on_disk(workspace);
    trail.work = Some(if is_seen { Work { installation: work.installation, ..Work::default() } } else { work });
    Ok(Started { trail: trail.write(), note: note.map(str::to_owned) })
}

type TrailAndNote = (Trail, Option<&'static str>);

fn present_trail(session: &Session) -> Trail {
    let history = session.roots().git.as_deref().map(History::of);
    let moves = history.as_ref().map(History::moves).unwrap_or_default();
    Trail::new(history.and_then(|history| history.tip()), place_after(&moves))
}

fn on_disk(session: &mut Session) -> Trail {
    session.refresh();
    present_trail(session)
}

fn missed(session: &mut Session, began_at: u64) -> Result<TrailAndNote> {
    let moves = session.roots().git.as_deref().map(|top| History::of(top).moves()).unwrap_or_default();
    // Git writes no action for the entry that creates a worktree. In one that the task made, no start was missed.
    let creation = moves.first().filter(|first| first.action.is_empty() && first.at >= began_at);
    let (trail, note) = match creation {
        Some(first) => {
            (Trail::new(Some(Tip { head: first.to.clone(), pending: None }), place_after(&moves[..1])), None)
        }
        None => (present_trail(session), Some(SINCE_HEAD)),
    };
    Ok(match at_beginning(session, trail)? {
        Some(trail) => (trail, note),
        None => (on_disk(session), Some(SINCE_NOW)),
    })
}

fn healed(session: &mut Session, trail: Option<Trail>) -> Result<TrailAndNote> {
    let trail = trail.filter(|trail| trail.began.is_some()).unwrap_or_else(|| present_trail(session));
    Ok(match at_beginning(session, trail)? {
        Some(trail) => (trail, Some(DAMAGED_SINCE_COMMIT)),
        None => (on_disk(session), Some(DAMAGED_SINCE_NOW)),
    })
}

/// Takes the commit at which the trail began. The disk forgives every edit, so only a commit that git lacks gives `None`.
fn at_beginning(session: &mut Session, mut trail: Trail) -> Result<Option<Trail>> {
    let Some(Tip { head, .. }) = trail.began.clone() else { return Ok(None) };
    match session.use_commit(&AtCommit { reference: head.clone(), same_options: false }) {
        Err(Error::Git(_)) => return Ok(None),
        other => other?,
    }
    trail.followed = Some(Tip { head, pending: None });
    trail.owed = trail.blamed.clone();
    Ok(Some(trail))
}
