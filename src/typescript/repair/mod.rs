//! Proposed fixes: where they come from, how they map onto a candidate's text, and how far each can be trusted.
//!
//! It checks nothing. The session applies a proposal and tells it whether that worked.

mod derive;
mod fix;
mod import_statement;
mod imports;
mod proposal;

pub use derive::derive;
pub use imports::Importer;
pub use proposal::Proposal;
