//! What the engine needs of a language, in words that name none.

mod finding;
mod syntax;

pub use finding::{Finding, Findings, Stage, count};
pub use syntax::{Marker, Outline, Syntax};
