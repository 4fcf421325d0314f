//! `const save = () => { store(cart); };` returns `void`, or `never` if `store` does, and no syntax tells which.
//!
//! An arrow that a change does not concern has the result that it had. So the old program is asked, once for all its
//! candidates, and a body that it calls `void` can be blanked.

use rustc_hash::{FxHashMap, FxHashSet};

use super::suspects::cost_of_checkers;
use super::transition::Transition;
use crate::base::error::Result;
use crate::base::path::FilePath;
use crate::typescript::syntax::{Facts, Piece, piece_at};

/// Starting the checker costs about as much as this many of its answers.
const QUESTIONS_TO_COST_A_CHECKER: usize = 100;

/// Where those of `idle` start that return `void`. They are unconcerned bodies with no `return`, of `file`, which was `old`.
/// The checker is not asked where that would cost more than checking them.
pub fn void_bodies(transition: &Transition, file: &FilePath, old: &Facts, idle: &[&Piece]) -> Result<FxHashSet<u32>> {
    let view = &transition.old.view;
    let names = names_by_key(old);
    let named = || idle.iter().filter_map(|body| Some((body, *names.get(&body.key)?)));
    let cost_of_question = cost_of_checkers(transition) / QUESTIONS_TO_COST_A_CHECKER;
    let (savings, unknown): (Vec<usize>, Vec<u32>) = named()
        .filter(|(_, name_at)| view.printed_type(file, *name_at).is_none())
        .filter_map(|(body, name_at)| Some((body.range.len().checked_sub(cost_of_question)?, name_at)))
        .unzip();
    // Opening a view only to ask it costs more than any body.
    if view.is_open() && savings.iter().sum::<usize>() > cost_of_checkers(transition) {
        view.print_types(file, &unknown)?;
    }
    let is_void = |name_at| view.printed_type(file, name_at).is_some_and(|it| returns_void(&it));
    Ok(named().filter(|(_, name_at)| is_void(*name_at)).map(|(body, _)| body.range.start).collect())
}

/// From the key of each body with no `return` to where the name of its arrow is.
fn names_by_key(facts: &Facts) -> FxHashMap<u64, u32> {
    let key_at = |byte| piece_at(&facts.pieces, byte).map(|index| facts.pieces[index].key);
    facts.arrows_without_return.iter().filter_map(|arrow| Some((key_at(arrow.body)?, arrow.name_at))).collect()
}

/// Such an arrow cannot return a function, so the end of its type is its own result.
fn returns_void(printed_type: &str) -> bool {
    printed_type.ends_with("=> void") || printed_type.ends_with("=> Promise<void>")
}
