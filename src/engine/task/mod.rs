//! An agent's task. Its baseline is the disk without the agent's own changes, so it moves with all that others change.
//!
//! `start` takes the first baseline, `follow` moves it, and `blame` sorts what a check against it has found. What they
//! must remember is the `trail`, which the host stores and does not read.

mod authors;
mod blame;
mod debts;
mod follow;
mod mark;
mod others;
mod start;
mod states;
mod trail;

pub use blame::blame;
pub use follow::follow;
pub use mark::mark_disk;
pub use start::start;
