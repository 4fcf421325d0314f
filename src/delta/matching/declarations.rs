//! Links files and declarations: by name in their place, and then wherever they went.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::links::{Half, Matching};
use super::renames::changed_names;
use crate::delta::forest::{Forest, NodeId};
use crate::delta::sequence::{Pair, Unpaired};
use crate::language::Role;

/// A statement that more declarations hold than this says nothing about which one an old declaration became.
const MOST_HOLDERS: usize = 8;

/// Returns the linked pairs whose text differs, and whose statements are therefore still to be linked.
pub fn link(matching: &mut Matching) -> Vec<Pair> {
    let mut edited = Vec::new();
    let files = same_files(matching);
    link_with_members(matching, files, &mut edited);
    for find in [moved, renamed] {
        let pairs = find(matching, unlinked(matching));
        link_with_members(matching, pairs, &mut edited);
    }
    let certain = edited.len();
    for find in [moved_and_edited, renamed_and_edited] {
        let pairs = find(matching, unlinked(matching));
        link_with_members(matching, pairs, &mut edited);
    }
    matching.guessed.extend(edited[certain..].iter().map(|(old, _)| old));
    edited
}

fn same_files(matching: &Matching) -> Vec<Pair> {
    let roots = |file: &&str| {
        let successor = matching.versions.successor(file)?;
        matching.old.nodes.root(file).zip(matching.new.nodes.root(successor))
    };
    matching.versions.old.keys().filter_map(roots).collect()
}

/// Links each pair, outer ones first, and below it the declarations that have kept their name.
fn link_with_members(matching: &mut Matching, mut pending: Vec<Pair>, edited: &mut Vec<Pair>) {
    pending.sort_unstable_by_key(|&pair| Reverse(pair));
    while let Some((old, new)) = pending.pop() {
        if !matching.are_free(old, new) {
            continue;
        }
        let (was, is) = (&matching.old.nodes, &matching.new.nodes);
        if was[old].whole.text == is[new].whole.text {
            for pair in (old..was[old].end).zip(new..is[new].end) {
                if matching.are_free(pair.0, pair.1) {
                    matching.link(pair.0, pair.1);
                }
            }
            continue;
        }
        pending.extend(namesakes(was, is, (old, new)));
        matching.link(old, new);
        edited.push((old, new));
    }
}

/// The declarations directly inside two linked ones that have one name. Several can, such as overloads, a getter and
/// its setter, or two tests with one title.
fn namesakes(was: &Forest, is: &Forest, (old, new): Pair) -> Vec<Pair> {
    let inner = |nodes: &Forest, id| nodes.members(id).filter(|&it| nodes[it].role == Role::Declaration).collect();
    let mut members = Unpaired { old: inner(was, old), new: inner(is, new) };
    let (old_text, new_text) = (|id: NodeId| was[id].whole.text, |id: NodeId| is[id].whole.text);
    let mut pairs = Vec::new();
    for mut same_signature in members.grouped(|id| was[id].own.text, |id| is[id].own.text) {
        pairs.extend(same_signature.by_position_unless_moved(old_text, new_text, |_, _| true));
        pairs.extend(same_signature.by_key(|id| Some(old_text(id)), |id| Some(new_text(id))));
        pairs.extend(same_signature.by_key(|_| Some(()), |_| Some(())));
    }
    members.remove(&pairs);
    pairs.extend(members.by_key(|id| was[id].name, |id| is[id].name));
    pairs
}

fn unlinked(matching: &Matching) -> Unpaired {
    let of = |half: &Half| {
        let is_declaration = |id: NodeId| half.nodes[id].role == Role::Declaration && half.nodes[id].parent.is_some();
        (0..half.nodes.len()).filter(|&id| is_declaration(id) && half.partner(id).is_none()).collect()
    };
    Unpaired { old: of(&matching.old), new: of(&matching.new) }
}

fn moved(matching: &Matching, mut left: Unpaired) -> Vec<Pair> {
    left.by_key(|id| Some(matching.old.nodes[id].whole.text), |id| Some(matching.new.nodes[id].whole.text))
}

/// The same code, but for names that it defines itself or that were renamed around it.
fn renamed(matching: &Matching, mut left: Unpaired) -> Vec<Pair> {
    let (was, is) = (&matching.old.nodes, &matching.new.nodes);
    let defined = |nodes: &Forest, id: NodeId| -> FxHashSet<u64> {
        (id..nodes[id].end).filter(|&it| nodes[it].role == Role::Definition).map(|it| nodes[it].label).collect()
    };
    let fits = |old: NodeId, new: NodeId| {
        let Some(names) = changed_names(was, is, (old..was[old].end).zip(new..is[new].end)) else { return false };
        let (old_defined, new_defined) = (defined(was, old), defined(is, new));
        names.iter().all(|(from, to)| {
            (old_defined.contains(from) && new_defined.contains(to)) || matching.is_same_name(*from, *to, old)
        })
    };
    let is_in_place = |old: NodeId, new: NodeId| {
        let outer = |nodes: &Forest, id| nodes.declarations_around(id).nth(1);
        outer(was, old).and_then(|outer| matching.old.partner(outer)) == outer(is, new)
    };
    let (old_shape, new_shape) = (|id: NodeId| Some(was[id].whole.shape), |id: NodeId| Some(is[id].whole.shape));
    let mut pairs = left.by_key_if(old_shape, new_shape, |old, new| is_in_place(old, new) && fits(old, new));
    // A short declaration with a new name in a new place has nothing left to be known by: `const a: number = ""`.
    let has_substance = |old: NodeId, new: NodeId| was[old].name == is[new].name || was.members(old).next().is_some();
    pairs.extend(left.by_key_if(old_shape, new_shape, |old, new| has_substance(old, new) && fits(old, new)));
    pairs
}

/// A top-level name that left one file and came to another. Members such as `run` share names by chance.
fn moved_and_edited(matching: &Matching, mut left: Unpaired) -> Vec<Pair> {
    let (was, is) = (&matching.old.nodes, &matching.new.nodes);
    let top_level_name = |nodes: &Forest, id: NodeId| {
        if nodes.declarations_around(id).nth(2).is_none() { nodes[id].name } else { None }
    };
    let are_alike = |old, new| was.all_words(old).likeness(&is.all_words(new)).is_some();
    left.by_key_if(|id| top_level_name(was, id), |id| top_level_name(is, id), are_alike)
}

/// Declarations that have more than half their statements in common.
fn renamed_and_edited(matching: &Matching, left: Unpaired) -> Vec<Pair> {
    let statements =
        |nodes: &Forest, id| -> FxHashSet<u64> { nodes.members(id).map(|it| nodes[it].own.text).collect() };
    let mut holders: FxHashMap<u64, Vec<NodeId>> = FxHashMap::default();
    let mut sizes = FxHashMap::default();
    for &new in &left.new {
        let texts = statements(&matching.new.nodes, new);
        sizes.insert(new, texts.len());
        for text in texts {
            holders.entry(text).or_default().push(new);
        }
    }
    holders.retain(|_, declarations| declarations.len() <= MOST_HOLDERS);

    let mut pairs = Vec::new();
    for &old in &left.old {
        let texts = statements(&matching.old.nodes, old);
        let mut shared: FxHashMap<NodeId, usize> = FxHashMap::default();
        for &new in texts.iter().filter_map(|text| holders.get(text)).flatten() {
            *shared.entry(new).or_default() += 1;
        }
        let best = shared.into_iter().max_by_key(|&(new, count)| (count, Reverse(new)));
        if let Some((new, count)) = best
            && 4 * count > texts.len() + sizes[&new]
        {
            pairs.push((old, new));
        }
    }
    pairs
}
