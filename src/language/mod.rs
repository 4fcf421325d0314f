//! What the engine needs of a language, in words that name none.

mod document;
mod errors;
mod finding;
pub mod grammar;
mod model;
mod outline;
mod plan;
mod proposal;
mod syntax;

pub use document::{Document, Shown, SpanMap};
pub use errors::{Errors, ProjectErrors};
pub use finding::{Finding, Findings, Stage, count};
pub use model::*;
pub use outline::{Covers, Marker, Node, Outline, Role};
pub use plan::*;
pub use proposal::{Edits, FixSource, Nature, Proposal, Proposals, TextChange};
pub use syntax::{Complaint, Edit, Suspicion, Syntax};
