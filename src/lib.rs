//! The engine of veredicto. `docs/ARCHITECTURE.md` is the map; a module imports only from the groups above it.

pub mod base;

pub mod protocol;

pub mod vfs;

pub mod language;

pub mod checkers;
pub mod delta;
pub mod patch;
pub mod policy;
pub mod render;

pub mod typescript;

pub mod external;

pub mod engine;

pub mod apply;
pub mod gate;

pub mod stateless;

#[cfg(feature = "node")]
mod bindings;
