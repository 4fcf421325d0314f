//! Pairs old and new marks one to one. A mark is an error or a suppression, on the node that it is about.

mod mark;
mod moves;

pub use mark::Mark;

use super::forest::NodeId;
use super::matching::{Half, Matching};
use super::sequence::{Pair, Unpaired};
use crate::language::Role;
use mark::says_the_same;
use moves::Moves;

/// How many nodes can be wrapped around the code of an error, for it to move out to them.
const MOST_WRAPPERS: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sort {
    Error,
    Suppression,
}

/// Indexes into the two lists.
pub struct Paired {
    pub pairs: Vec<Pair>,
    pub left: Unpaired,
}

pub fn pair_marks(matching: &Matching, sort: Sort, old: &[Mark], new: &[Mark]) -> Paired {
    let passes = Passes { matching, sort, old, new };
    let mut left = Unpaired { old: (0..old.len()).collect(), new: (0..new.len()).collect() };
    let mut pairs = passes.without_trees(&mut left);
    pairs.extend(passes.same_node_same_complaint(&mut left));
    if sort == Sort::Error {
        pairs.extend(passes.same_node_unchanged(&mut left));
        pairs.extend(passes.wrapped(&mut left));
    }
    pairs.extend(passes.moved(&mut left));
    Paired { pairs, left }
}

struct Passes<'p> {
    matching: &'p Matching<'p>,
    sort: Sort,
    old: &'p [Mark<'p>],
    new: &'p [Mark<'p>],
}

impl Passes<'_> {
    /// Where a version of the file has no tree, a mark is followed through the text.
    fn without_trees(&self, left: &mut Unpaired) -> Vec<Pair> {
        let versions = self.matching.versions;
        let old_place = |at: usize| {
            let mark = &self.old[at];
            if versions.has_trees(mark.file) {
                return None;
            }
            Some((versions.successor(mark.file)?, versions.text_map(mark.file)?.span(&mark.range)?))
        };
        let new_place = |at: usize| Some((self.new[at].file, self.new[at].range.clone()));
        let mut pairs = left.by_key_if(old_place, new_place, |old, new| self.has_same_complaint(old, new));
        pairs.extend(left.by_key_if(old_place, new_place, |old, new| {
            let (was, is) = (&self.old[old], &self.new[new]);
            let map = versions.text_map(was.file);
            (was.group, was.complaint.family) == (is.group, is.complaint.family)
                && map.is_some_and(|map| map.keeps_line_of(was.range.start))
        }));
        pairs
    }

    /// The node may have been rewritten.
    fn same_node_same_complaint(&self, left: &mut Unpaired) -> Vec<Pair> {
        let fits = |old, new| self.has_same_complaint(old, new) && self.is_about_same_code(old, new);
        let mut pairs = left.by_key_if(
            |at| Some((self.node_now(at)?, self.old[at].complaint.meaning)),
            |at| Some((self.new[at].node, self.new[at].complaint.meaning)),
            fits,
        );
        pairs.extend(left.by_key_if(|at| self.node_now(at), |at| Some(self.new[at].node), fits));
        pairs
    }

    /// Code that was not edited has the error that it had, whatever an edit elsewhere has made of its words.
    fn same_node_unchanged(&self, left: &mut Unpaired) -> Vec<Pair> {
        let Matching { old: was, new: is, .. } = self.matching;
        let fits = |old: usize, new: usize| {
            let (old, new) = (&self.old[old], &self.new[new]);
            old.group == new.group
                && !old.complaint.loses_binding(&new.complaint)
                && was.nodes[was.nodes.subject(old.node)].whole.text == is.nodes[is.nodes.subject(new.node)].whole.text
                && comment_of(was, old) == comment_of(is, new)
                && !self.matching.is_in_guessed_declaration(old.node)
        };
        let mut pairs = left.by_key_if(
            |at| Some((self.node_now(at)?, self.old[at].complaint.family)),
            |at| Some((self.new[at].node, self.new[at].complaint.family)),
            fits,
        );
        pairs.extend(left.by_key_if(|at| self.node_now(at), |at| Some(self.new[at].node), fits));
        pairs
    }

    /// The error has moved out to what was wrapped around its node, or the reverse: `f(text)` and `f(text.trim())`.
    fn wrapped(&self, left: &mut Unpaired) -> Vec<Pair> {
        let Matching { old: was, new: is, .. } = self.matching;
        let fits = |old, new| self.has_same_complaint(old, new);
        let mut pairs = Vec::new();
        for levels in 1..=MOST_WRAPPERS {
            let outwards = |at: usize| wrapper(is, self.node_now(at)?, levels);
            pairs.extend(left.by_key_if(outwards, |at| Some(self.new[at].node), fits));
            let inwards = |at: usize| wrapper(was, is.partner(self.new[at].node)?, levels);
            pairs.extend(left.by_key_if(|at| Some(self.old[at].node), inwards, fits));
        }
        pairs
    }

    /// The same code with the same complaint, which has left one place and come to another.
    fn moved(&self, left: &mut Unpaired) -> Vec<Pair> {
        let Matching { old: was, new: is, .. } = self.matching;
        let may_move = |half: &Half, other: &Half, mark: &Mark| {
            half.nodes[mark.code].parent.is_some() && !half.is_unchanged(mark.code, other)
        };
        let key = |half: &Half, other: &Half, mark: &Mark, hash: u64| {
            if may_move(half, other, mark) { Some((hash, mark.group, mark.complaint.family)) } else { None }
        };
        let moves = Moves::new(self.matching);
        let fits = |old, new| moves.is_move(&self.old[old], &self.new[new]);
        let mut pairs = left.by_key_if(
            |at| key(was, is, &self.old[at], was.nodes[self.old[at].code].own.text),
            |at| key(is, was, &self.new[at], is.nodes[self.new[at].code].own.text),
            fits,
        );
        pairs.extend(left.by_key_if(
            |at| key(was, is, &self.old[at], was.nodes[self.old[at].code].own.shape),
            |at| key(is, was, &self.new[at], is.nodes[self.new[at].code].own.shape),
            fits,
        ));
        pairs
    }

    fn node_now(&self, old: usize) -> Option<NodeId> {
        let mark = &self.old[old];
        if self.matching.versions.has_trees(mark.file) { self.matching.old.partner(mark.node) } else { None }
    }

    fn has_same_complaint(&self, old: usize, new: usize) -> bool {
        let (old, new) = (&self.old[old], &self.new[new]);
        says_the_same(old, new, |from, to| self.matching.is_same_name(from, to, old.node))
    }

    /// Whether two linked nodes are more than just in one place.
    fn is_about_same_code(&self, old: usize, new: usize) -> bool {
        let (was, is) = (&self.matching.old.nodes, &self.matching.new.nodes);
        let (old, new) = (self.old[old].node, self.new[new].node);
        if was[old].own.text == is[new].own.text || was[old].parent.is_none() {
            return true;
        }
        match self.sort {
            // `{ width: "1" }` and `{ height: "2" }` get one message for two mistakes.
            Sort::Error => match (was[was.subject(old)].name, is[is.subject(new)].name) {
                (Some(from), Some(to)) => self.matching.is_same_name(from, to, old),
                _ => true,
            },
            // A suppression does not say what it covers, so the code itself must be much the same.
            Sort::Suppression => {
                self.matching.is_same_code(old, new)
                    || was.words(old).likeness(&is.words(new)).is_some_and(|percent| percent > 50)
            }
        }
    }
}

/// The text of a mark that lies before its node, as in a comment, and so is in none of the node's hashes.
fn comment_of<'v>(half: &Half<'v>, mark: &Mark) -> Option<&'v str> {
    if mark.range.start >= half.nodes[mark.node].range.start && half.nodes[mark.node].parent.is_some() {
        return None;
    }
    half.nodes.version_of(mark.node).source.text.get(mark.range.clone())
}

/// The node so many levels around `inner`, if only this side has it. A `return` counts too: an error in `() => value`
/// is on the value, and in `{ return value }` on the keyword.
fn wrapper(half: &Half, inner: NodeId, levels: usize) -> Option<NodeId> {
    let mut around = inner;
    for _ in 0..levels {
        if half.nodes[around].role.is_statement() {
            return None;
        }
        around = half.nodes[around].parent?;
        if half.partner(around).is_some() && half.nodes[around].role != Role::Return {
            return None;
        }
    }
    Some(around)
}
