//! An error that was held against the agent stays its own, also where it comes back as another's change: in a squash of
//! the agent's pull request, from a stash that the person restores, or in a file that the person has renamed.

use super::trail::Trail;
use crate::policy::ledger::{Tally, key_without_file, without};
use crate::policy::task::Turn;

/// Remembers the errors that stood at the last check, since git or the person may have taken them away for now.
pub fn remember(trail: &mut Trail) {
    let unknown = without(&trail.blamed, &trail.debts);
    trail.debts.extend(unknown);
}

/// Owes those of the remembered errors that a move of the baseline has taken in. `before` and `after` are the keys of
/// the disk's new errors, against the old baseline and the moved one.
pub fn keep_owing(trail: &mut Trail, turn: Turn, before: &[String], after: &[String]) {
    // The same error in another file is the agent's only if the person has just taken it from where it stood.
    let departed = if turn == Turn::Person { without(&trail.blamed, before) } else { Vec::new() };
    let departed: Vec<String> = departed.iter().map(|key| key_without_file(key).to_owned()).collect();
    let (mut debts, mut departed) = (Tally::of(&trail.debts), Tally::of(&departed));
    let mut forgiven = without(before, after);
    forgiven.retain(|key| debts.take(key) || departed.take(key_without_file(key)));
    let unknown = without(&forgiven, &trail.owed);
    trail.owed.extend(unknown);
}
