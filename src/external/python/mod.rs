//! What the checkers of Python have in common.

pub mod environment;
pub mod files;
mod markers;
mod outline;
mod syntax;

pub use syntax::PythonSyntax;
