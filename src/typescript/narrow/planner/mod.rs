//! Follows a change through one project's graph, and marks the code whose errors can differ.

mod changes;
mod edits;
mod globals;
mod libraries;
mod spread;

pub use changes::{Planner, Suspect};
pub use libraries::is_global;
