//! A warm session: the analysis of the disk, a baseline, and candidates judged from start to end. It knows no language.

mod advance;
mod analysis;
mod baseline;
mod cache;
mod commits;
mod coverage;
mod fail_fast;
mod fixes;
mod inventory;
mod judge;
mod loading;
mod parents;
mod requests;
mod saved;
mod session;
mod sharing;
mod start;
mod stored;
pub mod task;
mod task_calls;
mod verdict;
mod watch;
mod workspace;

pub use inventory::inventory;
pub use requests::{AtCommit, Begin, CacheSettings, EngineCall, Judge, ReachOf, SavedFile, Sync};
pub use session::Session;
pub use sharing::{Answers, Outcome, Sharing};
pub use start::Starting;
