//! What `compare` is given, and what it answers.

use crate::base::path::FilePath;
use crate::language::{Finding, Syntax, Texts};
use crate::protocol::Suppression;

/// What is known about a change beyond its texts.
pub struct Context<'a> {
    pub texts: &'a Texts,
    /// From and to, as a patch declared them.
    pub renames: &'a [(FilePath, FilePath)],
    /// Whether a file, given by its old and its present name, exists and is checked less than it was, or not at all.
    pub escapes: &'a dyn Fn(&str, &str) -> bool,
    /// Whether a project checks this file now. The suppressions of any other are not listed.
    pub is_checked: &'a dyn Fn(&str) -> bool,
    pub syntax: &'a dyn Syntax,
}

#[derive(Debug, Default)]
pub struct Delta<'f> {
    pub new: Vec<&'f Finding>,
    pub fixed: Vec<&'f Finding>,
    pub hidden: Vec<&'f Finding>,
    /// Old errors that are still there with another code or message, and what they have become.
    pub reworded: Vec<(&'f Finding, &'f Finding)>,
    pub suppressions: Vec<Suppression>,
    /// The new names of the renamed files that escape checking.
    pub moved_out: Vec<FilePath>,
}
