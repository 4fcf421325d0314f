//! A circle that an edit closes has an error in the edited code, unless it runs through a predicate that the checker infers:
//!
//! ```ts
//! function isTree(node: Node) { return children(node).length > 0; }
//! function children(node: Node) { if (isTree(node)) return node.items; return []; }
//! ```
//!
//! Here only `children` has one, and the type of `isTree` stays as it is. So callers like it are re-checked.

use std::cell::LazyCell;

use rustc_hash::FxHashSet;

use super::marks::{Cause, Marked, Spot};
use super::planner::Planner;
use crate::typescript::graph::{Change, Extent, Graph, Hit, InferenceAt, Module, Router, needed_by};
use crate::typescript::syntax::{Facts, Meaning, Mention, Name, piece_at, pieces_around};

/// A function that the checker may try as a predicate, and whose code the change concerns.
struct Candidate<'g> {
    module: &'g Module,
    unit: u32,
    name: Name,
}

pub fn mark_callers_on_circles(planner: &mut Planner) {
    let graph = planner.new;
    let candidates = candidates(planner);
    let calls = calls_of(graph, &candidates);
    if calls.is_empty() {
        return;
    }
    let checked: Vec<(&Module, u32)> = candidates.iter().map(|it| (it.module, it.unit)).collect();
    let callers: Vec<&Module> = calls.iter().map(|(module, _)| *module).collect();
    let needed = needed_by(graph, &checked, &callers);
    for (module, byte) in calls {
        let can_be_consulted = needed.as_ref().is_none_or(|needed| {
            needed.get(&*module.path).is_some_and(|units| module.facts.units_at(byte).any(|it| units.contains(&it)))
        });
        if can_be_consulted {
            planner.marks.add(module, Spot::Code(byte), || Cause::CallsPredicate);
        }
    }
}

/// Without those whose change has been passed on to all their users.
fn candidates<'g>(planner: &Planner<'g>) -> Vec<Candidate<'g>> {
    let mut candidates = Vec::new();
    for (file, marked) in &planner.marks.files {
        let Some((old, module)) = planner.old.get(file).zip(planner.new.get(file)) else { continue };
        let has_pieces = !module.facts.pieces.is_empty();
        let concerned = if has_pieces {
            in_concerned_pieces(&old.facts, &module.facts, marked)
        } else {
            in_suspects(planner, module)
        };
        for predicate in concerned {
            let units = module.facts.units_at(predicate.at).filter(|unit| !planner.has_changed(module, *unit));
            candidates.extend(units.map(|unit| Candidate { module, unit, name: predicate.name }));
        }
    }
    candidates
}

fn in_concerned_pieces(old: &Facts, facts: &Facts, marked: &Marked) -> Vec<Mention> {
    let old_keys = LazyCell::new(|| old.pieces.iter().map(|piece| piece.key).collect::<FxHashSet<u64>>());
    let is_new = |index: usize| old.source.hash != facts.source.hash && !old_keys.contains(&facts.pieces[index].key);
    let is_concerned = |predicate: &&Mention| {
        let Some(piece) = piece_at(&facts.pieces, predicate.at).filter(|_| !marked.is_whole) else { return true };
        pieces_around(&facts.pieces, piece).any(|index| marked.pieces.contains_key(&index) || is_new(index))
    };
    facts.predicates.iter().filter(is_concerned).copied().collect()
}

/// JavaScript has no sealed code, so a change that concerns any other function has been passed on.
fn in_suspects<'g>(planner: &Planner<'g>, module: &'g Module) -> Vec<Mention> {
    let facts = &module.facts;
    let is_suspected = |predicate: &&Mention| {
        facts.units_at(predicate.at).any(|unit| {
            let mut inferences = facts.units[unit as usize].inferences_at(predicate.at);
            inferences.any(|index| planner.was_suspected(module, InferenceAt { unit, index }))
        })
    };
    facts.predicates.iter().filter(is_suspected).copied().collect()
}

/// Each call that may be one of a candidate, and that the checker can meet on its way to some type.
fn calls_of<'g>(graph: &'g Graph, candidates: &[Candidate<'g>]) -> Vec<(&'g Module, u32)> {
    if candidates.is_empty() {
        return Vec::new();
    }
    let names = names_of(graph, candidates);
    let mut calls = Vec::new();
    for module in graph.modules() {
        let in_sealed_code = module.facts.flow_calls.iter().map(|call| Mention { name: call.callee, at: call.body });
        let all = module.facts.unsealed_calls.iter().copied().chain(in_sealed_code);
        calls.extend(all.filter(|call| names.contains(&call.name)).map(|call| (module, call.at)));
    }
    calls
}

/// Their own, and those that imports and exports give them.
fn names_of<'g>(graph: &'g Graph, candidates: &[Candidate<'g>]) -> FxHashSet<Name> {
    let mut router = Router::new(graph, Extent::Project);
    for Candidate { module, unit, name } in candidates {
        let declared = module.facts.units[*unit as usize].declared();
        for declared in declared.filter(|declared| [*declared, Name::ANY].contains(name)) {
            router.local(module, declared, Change::of(Meaning::VALUE));
        }
    }
    let renamed = router.run().into_iter().filter_map(|arrival| match arrival.hit {
        Hit::Use(used) => used.members.names().last().copied().or(used.root.local()),
        _ => None,
    });
    candidates.iter().map(|it| it.name).filter(|name| *name != Name::ANY).chain(renamed).collect()
}
