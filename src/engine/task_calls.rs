//! The arguments and replies of the calls about an agent's task.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::policy::task::Turn;
use crate::protocol::CandidateResult;

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum TaskStart {
    /// The agent has changed nothing yet.
    Now,
    /// It had changed nothing when this mark was taken.
    Marked(String),
    /// No hook ran here before its first edit.
    Missed {
        /// When the task's first hook ran, wherever that was, in seconds since 1970.
        #[ts(type = "number")]
        began_at: u64,
    },
    /// The baseline's file cannot be read.
    Damaged { trail: Option<String> },
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct DiskState {
    /// Equal for equal sources, in any session. That of a workspace leaves generated files out.
    pub id: String,
    /// Within one session, this differs after a change to any file that was read.
    pub changes_seen: u32,
}

#[derive(Serialize, TS)]
pub struct Started {
    pub trail: String,
    /// What the agent must know about this baseline.
    pub note: Option<String>,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Follow {
    /// `null` for a task that an earlier release began.
    pub trail: Option<String>,
    /// Those of the task's other projects and worktrees, whose commits can arrive here.
    pub other_trails: Vec<String>,
    /// Whose turn it has been since the last hook.
    pub turn: Turn,
}

#[derive(Serialize, TS)]
pub struct Followed {
    pub trail: String,
    /// The session has another baseline now.
    pub moved: bool,
    pub note: Option<String>,
}

#[derive(Deserialize, TS)]
pub struct Blame {
    /// Of the disk, with source lines.
    pub result: CandidateResult,
    pub trail: String,
}

#[derive(Serialize, TS)]
pub struct Blamed {
    /// An `Account` as JSON. The host only carries it.
    pub account: String,
    pub trail: String,
}
