//! Which baseline an agent's task is held against, and what is said of it.

use super::failure::Thrown;
use crate::protocol::Verdict;

// A task's file stores its note, and `note_to_say` knows the first of these by its text.
const SINCE_HEAD: &str = "The start of this task was not seen, so errors count as new since git's HEAD.";
const SINCE_NOW: &str = "The start of this task was not seen, so edits up to now could not be checked: \
                         there is no git commit to compare with.";

message! {
    /// Whether a hook ran before the agent's first edit.
    pub enum TaskStart { Seen, Missed }

    pub struct BaselineSource {
        /// `null` for the disk as it is now.
        pub commit: Option<String>,
        /// What the agent must know about this baseline.
        pub note: Option<String>,
    }

    /// A source that could not be taken.
    pub struct FailedSource {
        pub source: BaselineSource,
        pub error: Thrown,
    }

    /// Whether the check that is being reported had to record the baseline itself.
    pub enum Recorded { ByThisCheck, Earlier }
}

/// The baseline for a task that has none yet. A task keeps its first one, so that resuming forgives nothing.
pub fn first_source(start: TaskStart) -> BaselineSource {
    match start {
        TaskStart::Seen => BaselineSource { commit: None, note: None },
        // The disk already holds the agent's errors.
        TaskStart::Missed => BaselineSource { commit: Some("HEAD".into()), note: Some(SINCE_HEAD.into()) },
    }
}

/// The disk forgives every edit so far, so it stands in only for a commit that does not exist.
pub fn next_source(failed: &FailedSource) -> Option<BaselineSource> {
    if failed.source.commit.is_some() && failed.error.code.as_deref() == Some("git_failed") {
        return Some(BaselineSource { commit: None, note: Some(SINCE_NOW.into()) });
    }
    None
}

/// A note is said once. One that explains why errors count as new is repeated beside those errors.
pub(super) fn note_to_say<'n>(note: &'n str, recorded: &Recorded, verdict: Verdict) -> Option<&'n str> {
    let explains_errors = verdict == Verdict::Fail && note == SINCE_HEAD;
    if *recorded == Recorded::ByThisCheck || explains_errors { Some(note) } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(source: BaselineSource, code: &str) -> Option<BaselineSource> {
        next_source(&FailedSource { source, error: Thrown { code: Some(code.into()), message: String::new() } })
    }

    #[test]
    fn a_seen_start_takes_the_disk_and_says_nothing() {
        assert_eq!(first_source(TaskStart::Seen), BaselineSource { commit: None, note: None });
    }

    #[test]
    fn a_missed_start_takes_head_and_then_the_disk() {
        let head = first_source(TaskStart::Missed);
        assert_eq!(head.commit.as_deref(), Some("HEAD"));
        let disk = after(head, "git_failed").unwrap();
        assert_eq!((disk.commit.as_deref(), disk.note.as_deref()), (None, Some(SINCE_NOW)));
        assert_eq!(after(disk, "git_failed"), None);
    }

    #[test]
    fn a_slow_commit_does_not_forgive_the_edits() {
        assert_eq!(after(first_source(TaskStart::Missed), "timeout"), None);
    }

    #[test]
    fn only_the_note_on_head_is_repeated_and_only_beside_errors() {
        assert_eq!(note_to_say(SINCE_NOW, &Recorded::ByThisCheck, Verdict::Pass), Some(SINCE_NOW));
        assert_eq!(note_to_say(SINCE_NOW, &Recorded::Earlier, Verdict::Fail), None);
        assert_eq!(note_to_say(SINCE_HEAD, &Recorded::Earlier, Verdict::Fail), Some(SINCE_HEAD));
        assert_eq!(note_to_say(SINCE_HEAD, &Recorded::Earlier, Verdict::Pass), None);
    }
}
