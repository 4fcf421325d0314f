//! The links between old and new nodes, and what can be read from them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::renames::{Definitions, changed_names};
use crate::delta::forest::{Forest, NodeId};
use crate::delta::versions::{Side, Versions};

/// One side's nodes, and their partners on the other.
pub struct Half<'v> {
    pub nodes: Forest<'v>,
    partners: Vec<Option<NodeId>>,
    /// Statements with no partner that have other code in their place. The rest were just removed, or just inserted.
    pub(super) replaced: FxHashSet<NodeId>,
    /// For a statement in a run of edited ones, the first old statement of that run.
    pub(super) edits: FxHashMap<NodeId, NodeId>,
    definitions: Definitions,
}

impl<'v> Half<'v> {
    fn new(side: &'v Side<'v>) -> Self {
        let nodes = Forest::new(side);
        let definitions = Definitions::count(&nodes);
        Self {
            partners: vec![None; nodes.len()],
            replaced: FxHashSet::default(),
            edits: FxHashMap::default(),
            definitions,
            nodes,
        }
    }

    pub fn partner(&self, id: NodeId) -> Option<NodeId> {
        self.partners[id]
    }

    /// Whether the declaration defines the name itself, as a parameter or a variable.
    pub fn defines(&self, declaration: NodeId, name: u64) -> bool {
        self.definitions.of(name, Some(declaration)).all > 0
    }

    /// Whether the node has a partner with the same text.
    pub fn is_unchanged(&self, id: NodeId, other: &Self) -> bool {
        self.partner(id).is_some_and(|partner| self.nodes[id].whole.text == other.nodes[partner].whole.text)
    }

    /// Whether the statement exists on this side only, with nothing in its place on the other.
    pub fn has_no_counterpart(&self, statement: NodeId) -> bool {
        self.partner(statement).is_none() && !self.replaced.contains(&statement)
    }
}

pub struct Matching<'v> {
    pub versions: &'v Versions<'v>,
    pub old: Half<'v>,
    pub new: Half<'v>,
    /// Old declarations that were linked for a likeness only. Their partner may be other code that resembles them.
    pub(super) guessed: FxHashSet<NodeId>,
}

impl<'v> Matching<'v> {
    pub(super) fn unlinked(versions: &'v Versions<'v>) -> Self {
        Self { versions, old: Half::new(&versions.old), new: Half::new(&versions.new), guessed: FxHashSet::default() }
    }

    pub(super) fn link(&mut self, old: NodeId, new: NodeId) {
        self.old.partners[old] = Some(new);
        self.new.partners[new] = Some(old);
    }

    pub(super) fn are_free(&self, old: NodeId, new: NodeId) -> bool {
        self.old.partner(old).is_none() && self.new.partner(new).is_none()
    }

    pub fn is_in_guessed_declaration(&self, old: NodeId) -> bool {
        self.guessed.contains(&self.old.nodes[old].declaration)
    }

    /// Whether an old and a new statement are in one run of edited statements.
    pub fn are_in_one_edit(&self, old: NodeId, new: NodeId) -> bool {
        self.old.edits.get(&old).is_some_and(|edit| self.new.edits.get(&new) == Some(edit))
    }

    /// Each old name that differs, with the new one; `None` unless that is all that differs. Statements inside the two
    /// nodes are left out.
    pub fn changed_names(&self, old: NodeId, new: NodeId) -> Option<FxHashMap<u64, u64>> {
        let (was, is) = (&self.old.nodes, &self.new.nodes);
        if was[old].own.text == is[new].own.text {
            return Some(FxHashMap::default());
        }
        if was[old].own.shape != is[new].own.shape {
            return None;
        }
        changed_names(was, is, was.own_nodes(old).zip(is.own_nodes(new)))
    }

    /// Whether two nodes differ at most by a renaming, and by the statements inside them.
    pub fn is_same_code(&self, old: NodeId, new: NodeId) -> bool {
        let names = self.changed_names(old, new);
        names.is_some_and(|names| names.iter().all(|(from, to)| self.is_same_name(*from, *to, old)))
    }

    /// Whether two names are one at the old node `at`: equal, or the first has lost a definition and the second has
    /// gained one, in a declaration around `at` or in the change as a whole. So `user.nope` does not become `user.nada`
    /// by a renaming, nor one parameter another.
    pub fn is_same_name(&self, old_name: u64, new_name: u64, at: NodeId) -> bool {
        let is_renamed_in = |old_scope: Option<NodeId>, new_scope: Option<NodeId>| {
            let before = |name| self.old.definitions.of(name, old_scope);
            let after = |name| self.new.definitions.of(name, new_scope);
            // `{ user }` to `{ user: who }` is a renaming. To `{ who }` it is not: that asks for something else.
            let is_chosen =
                after(old_name).chosen < before(old_name).chosen || after(new_name).chosen > before(new_name).chosen;
            is_chosen && after(old_name).all < before(old_name).all && after(new_name).all > before(new_name).all
        };
        old_name == new_name
            || is_renamed_in(None, None)
            || self
                .old
                .nodes
                .declarations_around(at)
                .any(|scope| self.old.partner(scope).is_some_and(|partner| is_renamed_in(Some(scope), Some(partner))))
    }
}
