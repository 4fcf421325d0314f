//! Proposed fixes: where they come from, how they map onto a candidate's text, and how far each can be trusted.
//!
//! It checks nothing. The engine tries each proposal.

mod derive;
mod fix;
mod import_statement;
mod imports;
mod package_names;
mod proposal;

pub use proposal::propose;
