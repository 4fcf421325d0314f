//! One project's files, joined by the names that they import.
//!
//! Whatever follows a name may over-approximate, never under. The graph reads no file and resolves no import: targets
//! come from the compiler.

mod audience;
mod diff;
mod exports;
mod modules;
mod needs;
mod reach;
mod route;
mod spread;

pub use diff::{Diff, InferenceAt, Key, counterpart, diff, is_same_unsealed};
pub use exports::{Origin, export_names, origins, origins_of_local};
pub use modules::{Graph, Module, Settings};
pub use needs::{NeededByFile, needed_by};
pub use reach::{Reached, Seeds, reached_by, references};
pub use route::{Arrival, Change, Extent, Hit, Router};
pub use spread::exports_reached;
