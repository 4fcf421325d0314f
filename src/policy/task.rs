//! What is said of a task's baseline.

// A task's file stores its note, and `explains_errors` knows two of these by their text.
pub const SINCE_HEAD: &str = "The start of this task was not seen, so errors count as new since git's HEAD.";
pub const SINCE_NOW: &str = "The start of this task was not seen, so edits up to now could not be checked: \
                             there is no git commit to compare with.";
pub const DAMAGED_SINCE_COMMIT: &str = "The file with this task's baseline was damaged, and has been rebuilt from git: \
                                        errors count as new unless others have committed them.";
pub const DAMAGED_SINCE_NOW: &str = "The file with this task's baseline was damaged, and has been rebuilt from the \
                                     disk, so edits up to now could not be checked: there is no git commit to compare with.";
pub const DAMAGED_TRAIL: &str = "The file with this task's history was damaged, and has been started again: what \
                                 others changed since the last check counts as part of the task.";
pub const DAMAGED_NOTES: &str = "The file with this task's notes was damaged, and has been started again.";

message! {
    /// Who has been at work.
    #[derive(Copy)]
    pub enum Turn { Agent, Person }
}

/// Whether the note says why errors count as new, and so is repeated beside them.
pub(super) fn explains_errors(note: &str) -> bool {
    [SINCE_HEAD, DAMAGED_SINCE_COMMIT].contains(&note)
}
