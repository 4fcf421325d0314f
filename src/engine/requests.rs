//! What the host can ask of a session.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::sharing::{Answers, Outcome, Sharing};
use super::task_calls::{Blame, Blamed, DiskState, Follow, Followed, Started, TaskStart};
use crate::language::{Reach, Share};
use crate::patch::Roots;
use crate::protocol::{BaselineInfo, Candidate, Diagnostic, Gap, JudgeOptions, Reason, Warning};

crate::calls! {
    #[derive(Deserialize)]
    pub enum EngineCall {
        /// Loads the project, and checks a share of its files.
        Begin(Begin) -> Answers,
        /// Checks what these answers leave open, and takes the result as the baseline.
        Finish(Vec<Answers>) -> (),
        /// Catches up with the disk.
        Sync(Sync) -> (),
        Judge(Box<Judge>) -> Outcome,
        /// `Sync` and `Judge` at once, if the disk has not changed.
        JudgeDuringSweep(Box<Judge>) -> Option<Outcome>,
        /// Takes the disk as the baseline.
        Refresh(()) -> (),
        /// Takes this git commit as the baseline.
        UseCommit(AtCommit) -> (),
        /// Takes a baseline that may have been saved in another checkout.
        UseSaved(SavedFile) -> (),
        /// The baseline, for any checkout of the project.
        Save(()) -> String,
        /// Takes the baseline with this id, and says whether the session has it.
        SelectBaseline(String) -> bool,
        ImportBaseline(String) -> (),
        Diagnostics(()) -> Vec<Diagnostic>,
        /// The errors of the disk, for a session that starts on the same files.
        Answers(()) -> Answers,
        Info(()) -> BaselineInfo,
        FileCount(()) -> u32,
        Roots(()) -> Roots,
        /// Those of these files that are in none of the session's projects.
        Foreign(Vec<String>) -> Vec<String>,
        /// Loads every project, and tells what is checked and what is not.
        Inventory(()) -> Inventory,
        DiskState(()) -> DiskState,
        /// Takes the first baseline of an agent's task.
        StartTask(TaskStart) -> Started,
        /// Moves the baseline, which is a task's, over what the agent did not do.
        FollowTask(Follow) -> Followed,
        Blame(Box<Blame>) -> Blamed,
        Reach(ReachOf) -> Option<Reach>,
        /// In a workspace, the folders of the packages whose code a candidate can change.
        ReachedPackages(Candidate) -> Option<Vec<String>>,
        /// In a workspace, the config of each project.
        Projects(()) -> Option<Vec<String>>,
    }
}

#[derive(Deserialize, TS)]
pub struct Begin {
    /// What to open. The language knows its form.
    #[ts(type = "object")]
    pub target: serde_json::Value,
    /// What the loaded projects of a workspace may take, in MiB.
    #[serde(rename = "maxMemory")]
    pub max_memory: Option<usize>,
    pub share: Option<Share>,
    pub cache: Option<CacheSettings>,
    /// They count in place of each project's own.
    #[serde(default, rename = "compilerOptions")]
    #[ts(optional, type = "object")]
    pub compiler_options: Option<serde_json::Map<String, serde_json::Value>>,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct CacheSettings {
    pub dir: String,
    /// The files of the checker and of its adapter, whose texts tell it from any other.
    pub checker_files: Vec<String>,
    /// How many processes divide this session's wide checks.
    pub workers: u32,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Sync {
    /// The checker's process has died since it was last asked.
    pub checker_was_lost: bool,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AtCommit {
    pub reference: String,
    /// Check it under the options of the disk.
    pub same_options: bool,
}

#[derive(Deserialize, TS)]
pub struct SavedFile {
    pub file: String,
    pub text: String,
}

#[derive(Deserialize, TS)]
pub struct Judge {
    pub candidate: Candidate,
    #[ts(type = "object")]
    pub options: JudgeOptions,
    pub sharing: Sharing,
}

#[derive(Deserialize, TS)]
pub struct ReachOf {
    pub candidate: Candidate,
    /// The folder whose tests are meant.
    pub cwd: String,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Inventory {
    pub projects: Vec<ProjectSummary>,
    /// The configs of a workspace that are no project.
    pub left_out: Vec<Reason>,
    /// The gap that a change to each of these files would be.
    pub gaps: Vec<Gap>,
    pub warnings: Vec<Warning>,
}

#[derive(Serialize, TS)]
pub struct ProjectSummary {
    pub config: String,
    pub files: u32,
    pub errors: u32,
}
