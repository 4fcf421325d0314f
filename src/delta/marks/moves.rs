//! Whether a mark that went in one place and a like one that came in another are one that moved.
//!
//! Equal code is not enough: mending one function and making its mistake in another looks the same from afar.

use std::cell::{OnceCell, RefCell};

use rustc_hash::{FxHashMap, FxHashSet};

use super::mark::{Mark, says_the_same};
use crate::delta::forest::NodeId;
use crate::delta::matching::{Half, Matching};
use crate::language::Role;

/// One side, as seen from the other. Inlining is extraction with the sides swapped.
struct Side<'s> {
    half: &'s Half<'s>,
    other: &'s Half<'s>,
    /// For each declaration, the names that its edited statements use.
    names_in_edits: RefCell<FxHashMap<NodeId, FxHashSet<u64>>>,
}

pub struct Moves<'m> {
    matching: &'m Matching<'m>,
    old: Side<'m>,
    new: Side<'m>,
    /// Whether two statements are the same. One long statement can hold many marks.
    compared: RefCell<FxHashMap<(NodeId, NodeId), bool>>,
    /// Whether a new declaration carries on a deleted one.
    heirs: RefCell<FxHashMap<(NodeId, NodeId), bool>>,
    /// Each old name with the new one that a use of it has become.
    redirected_uses: OnceCell<FxHashSet<(u64, u64)>>,
}

impl<'m> Moves<'m> {
    pub fn new(matching: &'m Matching<'m>) -> Self {
        let side = |half, other| Side { half, other, names_in_edits: RefCell::default() };
        let (old, new) = (side(&matching.old, &matching.new), side(&matching.new, &matching.old));
        Self {
            matching,
            old,
            new,
            compared: RefCell::default(),
            heirs: RefCell::default(),
            redirected_uses: OnceCell::new(),
        }
    }

    pub fn is_move(&self, old: &Mark, new: &Mark) -> bool {
        let Matching { old: was, new: is, .. } = self.matching;
        let (from, to) = (was.nodes[old.node].declaration, is.nodes[new.node].declaration);
        let (is_extracted, is_inlined) = (self.new.has_taken_out(new, from), self.old.has_taken_out(old, to));

        let (old_statement, new_statement) = (was.nodes[old.node].statement, is.nodes[new.node].statement);
        if (is_extracted || is_inlined)
            && was.nodes[old_statement].whole.text == is.nodes[new_statement].whole.text
            && old.node - old_statement == new.node - new_statement
        {
            return true; // Unchanged code, whose types may print differently in its new place.
        }

        // Code that is extracted or inlined may trade variables for parameters.
        let Some(names) = self.matching.changed_names(old.code, new.code) else { return false };
        let is_parameter = |old_name, new_name| {
            (is_extracted && is.defines(to, new_name)) || (is_inlined && was.defines(from, old_name))
        };
        let is_renamed = |old_name, new_name| self.matching.is_same_name(old_name, new_name, old.node);
        if !names.iter().all(|(&was, &is)| is_renamed(was, is) || is_parameter(was, is))
            || !says_the_same(old, new, |was, is| names.get(&was) == Some(&is) || is_renamed(was, is))
        {
            return false;
        }

        if is_extracted || is_inlined {
            true
        } else if was.partner(from) == Some(to) {
            !self.old.has_stayed(old) && !self.new.has_stayed(new) && self.is_local_move(old_statement, new_statement)
        } else {
            was.has_no_counterpart(old_statement)
                && is.has_no_counterpart(new_statement)
                && self.is_same_statement(old_statement, new_statement)
                && (was.partner(from).is_some() || is.partner(to).is_some() || self.is_heir(from, to))
        }
    }

    /// A new declaration that shares a statement with a deleted one is still other code, unless it is used in that one's
    /// place or at least half of it comes from there.
    fn is_heir(&self, deleted: NodeId, added: NodeId) -> bool {
        let (was, is) = (&self.matching.old.nodes, &self.matching.new.nodes);
        *self.heirs.borrow_mut().entry((deleted, added)).or_insert_with(|| {
            let shapes: FxHashSet<u64> = was.members(deleted).map(|id| was[id].own.shape).collect();
            let inherited = is.members(added).filter(|&id| shapes.contains(&is[id].own.shape)).count();
            let names = was[deleted].name.zip(is[added].name);
            2 * inherited >= is.members(added).count()
                || names.is_some_and(|names| names.0 == names.1 || self.redirected_uses().contains(&names))
        })
    }

    fn redirected_uses(&self) -> &FxHashSet<(u64, u64)> {
        let Matching { old: was, new: is, .. } = self.matching;
        self.redirected_uses.get_or_init(|| {
            let uses = (0..was.nodes.len()).filter(|&id| was.nodes[id].role == Role::Reference);
            uses.filter_map(|id| Some((was.nodes[id].label, is.nodes[was.partner(id)?].label))).collect()
        })
    }

    /// Whether code can have gone from one statement to another of the same declaration.
    fn is_local_move(&self, old: NodeId, new: NodeId) -> bool {
        let Matching { old: was, new: is, .. } = self.matching;
        if let (Some(partner), Some(_)) = (was.partner(old), is.partner(new)) {
            return partner == new; // Otherwise each of the two was rewritten where it stands.
        }
        let names = was.nodes[old].name.zip(is.nodes[new].name);
        self.matching.are_in_one_edit(old, new)
            || self.new.is_added_variable(new)
            || self.old.is_added_variable(old)
            || names.is_some_and(|(from, to)| self.matching.is_same_name(from, to, old))
    }

    fn is_same_statement(&self, old: NodeId, new: NodeId) -> bool {
        *self.compared.borrow_mut().entry((old, new)).or_insert_with(|| self.matching.is_same_code(old, new))
    }
}

impl Side<'_> {
    /// Whether the mark is in added code of a declaration that this side's version of `origin` has started to use.
    fn has_taken_out(&self, mark: &Mark, origin: NodeId) -> bool {
        let nodes = &self.half.nodes;
        let Some(caller) = self.other.partner(origin) else { return false };
        let mut names = nodes.declarations_around(mark.node).filter_map(|id| nodes[id].name);
        caller != nodes[mark.node].declaration
            && self.half.has_no_counterpart(nodes[mark.node].statement)
            && names.any(|name| self.starts_to_use(caller, name))
    }

    /// The `const years = user.age` that `return years` now uses.
    fn is_added_variable(&self, statement: NodeId) -> bool {
        let node = &self.half.nodes[statement];
        self.half.partner(statement).is_none()
            && node.name.is_some_and(|name| self.starts_to_use(node.declaration, name))
    }

    /// Whether an edited statement of the declaration uses the name.
    fn starts_to_use(&self, declaration: NodeId, name: u64) -> bool {
        let nodes = &self.half.nodes;
        let is_edited = |&id: &NodeId| {
            self.half.partner(id).is_none_or(|partner| self.other.nodes[partner].own.text != nodes[id].own.text)
        };
        let collect = || {
            let statements = nodes.members(declaration).filter(|&id| nodes[id].role != Role::Declaration);
            let inside = statements.chain([declaration]).filter(is_edited).flat_map(|id| nodes.own_nodes(id));
            inside.filter(|&id| nodes[id].role == Role::Reference).map(|id| nodes[id].label).collect()
        };
        self.names_in_edits.borrow_mut().entry(declaration).or_insert_with(collect).contains(&name)
    }

    /// Whether the mark's code is still in its place on the other side, edited at most: mended, and not moved.
    fn has_stayed(&self, mark: &Mark) -> bool {
        let (nodes, others) = (&self.half.nodes, &self.other.nodes);
        let Some(partner) = self.half.partner(mark.code) else { return false };
        nodes.words(mark.code).likeness(&others.words(partner)).is_some()
            && (nodes[mark.code].kind == others[partner].kind || self.half.is_unchanged(mark.node, self.other))
    }
}
