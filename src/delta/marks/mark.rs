//! An error or a suppression, on the node that it is about.

use std::ops::Range;

use crate::delta::forest::NodeId;
use crate::language::Complaint;

pub struct Mark<'v> {
    pub file: &'v str,
    pub range: Range<usize>,
    pub node: NodeId,
    /// The code by which the mark is known when it has moved: `node`, or a larger one where that says too little.
    pub code: NodeId,
    /// Marks of different groups never pair, such as a syntax error and a type error.
    pub group: u64,
    pub complaint: Complaint,
}

/// Whether two marks make the same complaint about the same types and names.
pub fn says_the_same(old: &Mark, new: &Mark, is_same_name: impl Fn(u64, u64) -> bool) -> bool {
    let (was, is) = (&old.complaint, &new.complaint);
    let has_same_words = || {
        was.words.len() == is.words.len()
            && was.words.iter().zip(&is.words).all(|(&from, &to)| from == to || is_same_name(from, to))
    };
    old.group == new.group && was.family == is.family && (was.meaning == is.meaning || has_same_words())
}
