//! What the engine needs of a language, in words that name none.

mod finding;
mod outline;
mod syntax;

pub use finding::{Finding, Findings, Stage, count};
pub use outline::{Covers, Marker, Node, Outline, Role};
pub use syntax::{Complaint, Edit, Syntax};
