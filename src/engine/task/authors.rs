//! Which commits are the agent's. It commits under the person's name, so only the reflog can tell: a commit that was
//! made in this checkout during the agent's turn is its own, and one that was fetched, merged or replayed is not.

use super::trail::{OwnCommit, ReflogPlace, Trail};
use crate::base::error::Result;
use crate::base::machine::seconds_now;
use crate::vfs::commit::{History, LoggedCommit, Move, Tip};

#[derive(Debug, PartialEq)]
enum Action {
    /// Makes a commit of what is in the working tree.
    Commit,
    /// Puts that into a commit that exists.
    Amend,
    /// Commits a pick whose conflicts were resolved.
    Resolve,
    /// Only goes to, joins or replays commits.
    Travel,
    /// The entry of a tool that is not git.
    Unknown,
}

fn action_of(entry: &Move) -> Action {
    let ends_with = |steps: &[&str]| steps.iter().any(|step| entry.action.ends_with(step));
    match entry.action.split(' ').next().unwrap_or_default() {
        _ if ends_with(&["(amend)", "(fixup)", "(squash)"]) => Action::Amend,
        _ if ends_with(&["(continue)", "(cherry-pick)"]) => Action::Resolve,
        "commit" | "revert" | "am" => Action::Commit,
        "checkout" | "reset" | "merge" | "pull" | "rebase" | "cherry-pick" | "clone" | "Branch" => Action::Travel,
        _ => Action::Unknown,
    }
}

pub fn place_after(moves: &[Move]) -> ReflogPlace {
    ReflogPlace { count: moves.len(), last: moves.last().cloned(), at: seconds_now() }
}

/// The index of the first move after `place`. `None` where the reflog no longer has that place.
fn first_unread(moves: &[Move], place: &ReflogPlace) -> Option<usize> {
    let Some(last) = &place.last else { return Some(0) };
    // Old entries expire, which moves the others towards the start.
    Some(moves[..place.count.min(moves.len())].iter().rposition(|entry| entry == last)? + 1)
}

/// The commits that were made in this checkout since the trail was there, the oldest first.
pub fn made_since(history: &History, trail: &Trail, moves: &[Move], tip: &Tip) -> Result<Vec<OwnCommit>> {
    let first = first_unread(moves, &trail.reflog);
    let unread = first.unwrap_or(moves.len())..moves.len();
    let ids: Vec<&str> = moves[unread.clone()].iter().map(|entry| &*entry.to).collect();
    let commits = history.describe(&ids)?;
    let mut made = Vec::new();
    for index in unread.clone() {
        let Some(commit) = commits.iter().find(|commit| commit.id == moves[index].to) else { continue };
        let is_own = |known: &OwnCommit| known.identity == commit.identity && known.from.is_none();
        let from = match action_of(&moves[index]) {
            Action::Travel | Action::Unknown => continue,
            Action::Resolve if trail.own_commits.iter().chain(&made).any(is_own) => continue,
            Action::Amend => index.checked_sub(1).map(|before| Tip { head: moves[before].to.clone(), pending: None }),
            // A squashed merge or a pick leaves no trace in its commit.
            Action::Commit | Action::Resolve => {
                let seen = trail.followed.clone();
                let seen = seen.filter(|seen| seen.pending.is_some() && commit.parents == [&*seen.head]);
                seen.or_else(|| history.before_squash(commit, &moves[index..]))
            }
        };
        made.push(own(commit, from));
    }
    let is_explained = first.is_some()
        && moves.last().is_some_and(|last| last.to == tip.head)
        && moves[unread].iter().all(|entry| action_of(entry) != Action::Unknown);
    if !is_explained {
        made.extend(authored_since(history, trail, tip)?);
    }
    Ok(made)
}

/// Without a reflog to go by, all that is new and young enough is the agent's.
fn authored_since(history: &History, trail: &Trail, tip: &Tip) -> Result<Vec<OwnCommit>> {
    let known = trail.followed.as_ref().map(|seen| format!("^{}", seen.head));
    let revisions: Vec<&str> = [Some(&*tip.head), known.as_deref()].into_iter().flatten().collect();
    let commits = history.log(&revisions)?;
    Ok(commits.iter().rev().filter(|it| it.authored_at >= trail.reflog.at).map(|it| own(it, None)).collect())
}

fn own(commit: &LoggedCommit, from: Option<Tip>) -> OwnCommit {
    OwnCommit { id: commit.id.clone(), identity: commit.identity.clone(), from }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(action: &str) -> Move {
        Move { to: String::new(), at: 0, action: action.into() }
    }

    #[test]
    fn a_step_of_a_rebase_is_known_whichever_command_ran_it() {
        assert_eq!(action_of(&entry("pull --rebase origin main (pick)")), Action::Travel);
        assert_eq!(action_of(&entry("pull --rebase (continue)")), Action::Resolve);
        assert_eq!(action_of(&entry("rebase -i (fixup)")), Action::Amend);
        assert_eq!(action_of(&entry("commit (merge)")), Action::Commit);
        assert_eq!(action_of(&entry("export from jj")), Action::Unknown);
    }

    #[test]
    fn the_place_is_found_after_old_entries_expire() {
        let moves = ["a", "b", "c", "b"].map(entry);
        let place = place_after(&moves[..2]);
        assert_eq!(first_unread(&moves, &place), Some(2));
        assert_eq!(first_unread(&moves[1..], &place), Some(1));
        assert_eq!(first_unread(&moves[2..3], &place), None);
    }
}
