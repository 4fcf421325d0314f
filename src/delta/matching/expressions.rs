//! Links what is inside two linked statements, from the top down. The statements inside them are left alone.

use rustc_hash::FxHashMap;

use super::links::Matching;
use crate::delta::forest::{Forest, NodeId, Words};
use crate::delta::sequence::{Pair, Unpaired};

/// How many nodes of an expression are searched for the code that it wraps.
const MOST_WRAPPING: usize = 48;

pub fn link(matching: &mut Matching, old: NodeId, new: NodeId) {
    let mut pending = pair_children(&matching.old.nodes, &matching.new.nodes, (old, new));
    while let Some(pair) = pending.pop() {
        let (was, is) = (&matching.old.nodes, &matching.new.nodes);
        let (old, new) = see_through_wrapping(was, is, pair);
        if was[old].own.text == is[new].own.text {
            let pairs: Vec<Pair> = was.own_nodes(old).zip(is.own_nodes(new)).collect();
            for (old, new) in pairs {
                matching.link(old, new);
            }
            continue;
        }
        if was[old].kind == is[new].kind {
            pending.extend(pair_children(was, is, (old, new)));
        }
        matching.link(old, new);
    }
}

/// For `total` and `round(total)`, or the reverse, the two that are the same.
fn see_through_wrapping(was: &Forest, is: &Forest, (old, new): Pair) -> Pair {
    let find_text = |nodes: &Forest, within: NodeId, text: u64| {
        nodes.own_nodes(within).take(MOST_WRAPPING).find(|&id| nodes[id].own.text == text)
    };
    if let Some(inner) = find_text(is, new, was[old].own.text) {
        return (old, inner);
    }
    if let Some(inner) = find_text(was, old, is[new].own.text) {
        return (inner, new);
    }
    if was[old].kind == is[new].kind {
        return (old, new);
    }
    // Wrapped and edited at once: `load(1)` and `await load(2)`.
    let find_like = |nodes: &Forest, within: NodeId, kind: u16, words: &Words| {
        let mut inside = nodes.own_nodes(within).take(MOST_WRAPPING);
        inside.find(|&id| nodes[id].kind == kind && nodes.words(id).likeness(words).is_some())
    };
    if let Some(inner) = find_like(is, new, was[old].kind, &was.words(old)) {
        return (old, inner);
    }
    (find_like(was, old, is[new].kind, &is.words(new)).unwrap_or(old), new)
}

fn pair_children(was: &Forest, is: &Forest, (old, new): Pair) -> Vec<Pair> {
    let children = |nodes: &Forest, id| nodes.children(id).filter(|&it| !nodes[it].role.is_statement()).collect();
    let mut left = Unpaired { old: children(was, old), new: children(is, new) };
    if left.old.len() == left.new.len() && (left.old.len() == 1 || was[old].own.text == is[new].own.text) {
        return left.by_position();
    }
    // A lone `1` or `x` is known by its position: in `f("a", 1)` and `f(1, "b")`, nothing has moved.
    let text = |nodes: &Forest, id: NodeId| if nodes.is_leaf(id) { None } else { Some(nodes[id].own.text) };
    let name = |nodes: &Forest, id: NodeId| Some((nodes[id].kind, nodes[id].name?));
    let are_alike =
        |old: NodeId, new: NodeId| was[old].name == is[new].name && was.words(old).likeness(&is.words(new)).is_some();
    let mut pairs = left.by_position_unless_moved(|id| was[id].own.text, |id| is[id].own.text, are_alike);
    pairs.extend(left.by_key(|id| text(was, id), |id| text(is, id)));
    pairs.extend(left.by_key(|id| name(was, id), |id| name(is, id)));
    pairs.extend(left.by_position());
    if !left.has_both_sides() {
        return pairs;
    }

    let (equal, hunks) = left.by_diff(|id| was[id].own.text, |id| is[id].own.text);
    pairs.extend(equal);
    for mut hunk in hunks.into_iter().filter(Unpaired::has_both_sides) {
        pairs.extend(hunk.by_position());
        let new_words: FxHashMap<NodeId, Words> = hunk.new.iter().map(|&id| (id, is.words(id))).collect();
        let old_words: FxHashMap<NodeId, Words> = hunk.old.iter().map(|&id| (id, was.words(id))).collect();
        pairs.extend(hunk.by_likeness(|old, new| old_words[&old].likeness(&new_words[&new])));
        pairs.extend(hunk.by_key(|id| Some(was[id].kind), |id| Some(is[id].kind)));
    }
    pairs
}
