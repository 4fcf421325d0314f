//! Results as text for each kind of reader. Whatever came from a user stays text: it cannot start a line or a command.

mod advice;
mod annotations;
mod budget;
mod compact;
mod coverage;
mod frame;
mod github;
mod pretty;
mod sarif;
mod style;
mod text;
mod verify;

pub use advice::{FixAsCode, FixedLines, errors_to_fix, fixes_as_code, suppressions_in_words};
pub use compact::compact;
pub use github::github;
pub use pretty::pretty;
pub use sarif::sarif;
pub use style::Style;
pub use text::one_line;
pub use verify::{verified_candidate, verify_report};
