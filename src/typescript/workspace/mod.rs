//! What can be told of a monorepo without a compiler: its projects, what they build, and what each could read.
//!
//! It only chooses which projects to load, and may choose too many. Every import is still resolved by a compiler.

mod areas;
mod builds;
mod bundlers;
mod dependents;
mod discovery;
mod mentions;
mod package;
mod pattern;
mod schedule;
mod settings;
mod size;
mod survey;
mod target;
mod tree;
mod tsconfig;
mod unfollowed;

pub use builds::{Build, Layout};
pub use mentions::specifier_places;
pub use schedule::{Role, Step};
pub use settings::{Assignment, Settings};
pub use size::lists_at_most;
pub use survey::{Choice, Survey};
pub use target::{Opening, Target, Wish, top_around};
pub use unfollowed::Change;
