//! What the engine needs of a language, in words that name none.

mod finding;

pub use finding::{Finding, Findings, Stage, count};
