//! Walks one unit of code: which names it uses, and which of its parts can be seen from outside.
//!
//! Everything is outward unless a rule here says otherwise, so syntax without a rule can only widen a check.
//! `docs/NARROWING.md` gives the reason for each rule.

mod functions;
mod javascript;
mod state;
mod walk;

pub use javascript::Jsdoc;
pub use state::{Assignment, Binder, FileScan, Literal, PieceKind, Scan, UnitScan};
