//! Links the statements of a declaration that was edited. They are taken as one list, so wrapping some changes nothing.

use rustc_hash::FxHashMap;

use super::expressions;
use super::links::{Half, Matching};

use crate::delta::forest::{Forest, NodeId, Words, combine};
use crate::delta::sequence::{Pair, Unpaired};
use crate::language::Role;

pub fn link(matching: &mut Matching, old: NodeId, new: NodeId) {
    expressions::link(matching, old, new);
    let statements = |nodes: &Forest, id| nodes.members(id).filter(|&it| nodes[it].role != Role::Declaration).collect();
    let mut left = Unpaired { old: statements(&matching.old.nodes, old), new: statements(&matching.new.nodes, new) };

    let (was, is) = (&matching.old.nodes, &matching.new.nodes);
    let (kept, hunks) = left.by_diff(|id| text_in_context(was, id), |id| text_in_context(is, id));
    link_all(matching, kept);
    for find in [reordered, rewritten_in_branch, moved, renamed] {
        let pairs = find(matching, &mut left);
        link_all(matching, pairs);
    }
    for mut hunk in hunks {
        hunk.old.retain(|&id| matching.old.partner(id).is_none());
        hunk.new.retain(|&id| matching.new.partner(id).is_none());
        if hunk.has_both_sides() {
            matching.old.edits.extend(hunk.old.iter().map(|&id| (id, hunk.old[0])));
            matching.new.edits.extend(hunk.new.iter().map(|&id| (id, hunk.old[0])));
            let pairs = rewritten(matching, &mut hunk);
            link_all(matching, pairs);
        }
        if hunk.has_both_sides() {
            matching.old.replaced.extend(hunk.old);
            matching.new.replaced.extend(hunk.new);
        }
    }
}

fn link_all(matching: &mut Matching, pairs: Vec<Pair>) {
    for (old, new) in pairs {
        matching.link(old, new);
        expressions::link(matching, old, new);
    }
}

/// The statement that holds this one, such as an `if`; at the top, the declaration.
fn holder(nodes: &Forest, id: NodeId) -> NodeId {
    nodes[id].parent.map_or(id, |parent| nodes[parent].statement)
}

/// Tells equal statements in different branches apart.
fn text_in_context(nodes: &Forest, id: NodeId) -> u64 {
    let holder = &nodes[holder(nodes, id)];
    if holder.role == Role::Declaration { nodes[id].own.text } else { combine(nodes[id].own.text, holder.own.text) }
}

fn reordered(matching: &Matching, left: &mut Unpaired) -> Vec<Pair> {
    let (was, is) = (&matching.old.nodes, &matching.new.nodes);
    left.by_key(|id| Some(text_in_context(was, id)), |id| Some(text_in_context(is, id)))
}

/// A branch that has lost one statement and gained one of the same kind. This comes before moves, or mending one `case`
/// and making its mistake in another would be a move.
fn rewritten_in_branch(matching: &Matching, left: &mut Unpaired) -> Vec<Pair> {
    let only_ones = |half: &Half, ids: &[NodeId]| {
        let mut counts: FxHashMap<NodeId, usize> = FxHashMap::default();
        for &id in ids {
            *counts.entry(holder(&half.nodes, id)).or_default() += 1;
        }
        counts.retain(|&branch, count| *count == 1 && half.nodes[branch].role != Role::Declaration);
        counts
    };
    let (was, is) = (&matching.old.nodes, &matching.new.nodes);
    let (old_branches, new_branches) = (only_ones(&matching.old, &left.old), only_ones(&matching.new, &left.new));
    left.by_key_if(
        |id| matching.old.partner(holder(was, id)),
        |id| Some(holder(is, id)),
        |old, new| {
            old_branches.contains_key(&holder(was, old))
                && new_branches.contains_key(&holder(is, new))
                && was[old].kind == is[new].kind
                && was[old].name == is[new].name
        },
    )
}

/// Into or out of a block, as when code is wrapped in a `try`.
fn moved(matching: &Matching, left: &mut Unpaired) -> Vec<Pair> {
    let (was, is) = (&matching.old.nodes, &matching.new.nodes);
    let mut pairs = left.by_key(|id| Some(was[id].own.text), |id| Some(is[id].own.text));
    pairs.extend(left.by_key(|id| was[id].name, |id| is[id].name));
    pairs
}

fn renamed(matching: &Matching, left: &mut Unpaired) -> Vec<Pair> {
    let (was, is) = (&matching.old.nodes, &matching.new.nodes);
    let fits = |old, new| matching.is_same_code(old, new);
    left.by_key_if(|id| Some(was[id].own.shape), |id| Some(is[id].own.shape), fits)
}

/// Within one hunk: statements that share half their words, and then those that are the only one of their kind.
fn rewritten(matching: &Matching, hunk: &mut Unpaired) -> Vec<Pair> {
    let (was, is) = (&matching.old.nodes, &matching.new.nodes);
    let words = |nodes: &Forest, ids: &[NodeId]| -> FxHashMap<NodeId, Words> {
        ids.iter().map(|&id| (id, nodes.words(id))).collect()
    };
    let (old_words, new_words) = (words(was, &hunk.old), words(is, &hunk.new));
    // Two variables that neither have one name nor were renamed are two.
    let declare_two_names = |old: NodeId, new: NodeId| was[old].name.is_some() && is[new].name.is_some();
    let mut pairs =
        hunk.by_likeness(
            |old, new| {
                if declare_two_names(old, new) { None } else { old_words[&old].likeness(&new_words[&new]) }
            },
        );

    // Imports stand together whatever they are for, so one in another's place is not its rewriting.
    let is_import = |nodes: &Forest, id| nodes.children(id).any(|child| nodes[child].role == Role::Module);
    hunk.old.retain(|&id| !is_import(was, id));
    hunk.new.retain(|&id| !is_import(is, id));

    let kinds = |nodes: &Forest, ids: &[NodeId]| {
        let mut counts: FxHashMap<u16, usize> = FxHashMap::default();
        for &id in ids {
            *counts.entry(nodes[id].kind).or_default() += 1;
        }
        counts
    };
    let (old_kinds, new_kinds) = (kinds(was, &hunk.old), kinds(is, &hunk.new));
    pairs.extend(hunk.by_key_if(
        |id| Some(was[id].kind),
        |id| Some(is[id].kind),
        |old, new| old_kinds[&was[old].kind] == 1 && new_kinds[&is[new].kind] == 1 && !declare_two_names(old, new),
    ));
    pairs
}
