//! Settles each suspect: asks the checker for its type before and after, and passes the change on unless both are the same.

use std::cell::OnceCell;

use super::fingerprint::{Declaration, Reader};
use super::inferred::Inferred;
use super::marks::{Cause, Spot};
use super::planner::{Planner, Suspect};
use super::transition::Transition;
use crate::base::error::Result;
use crate::typescript::program::Linking;
use crate::typescript::syntax::Inference;
use crate::typescript::view::View;

/// A change that needs more code asked than this share of the project is a wide one, and asking only adds to it.
const MOST_OF_PROJECT: usize = 16;
/// So much can always be asked, however small the project is.
const LEAST_BUDGET: usize = 150_000;
/// A question takes hundreds of calls, however short its code is. In a small project, types are small too.
const COST_OF_A_QUESTION: usize = 15_000;
const QUESTIONS_TO_COST_A_PROJECT: usize = 500;
/// Each part of a type takes several calls to describe, so a large one is described only where that can spare this much.
const WORTH_A_LARGE_TYPE: usize = 200_000;
const MOST_LARGE_TYPES: usize = 4;
const PARTS_OF_A_SMALL_TYPE: usize = 150;
const PARTS_OF_A_LARGE_TYPE: usize = 1500;

/// A suspect whose type is the same, as long as none of the declarations that it names has changed.
struct Cleared<'g> {
    suspect: Suspect<'g>,
    names: Vec<Declaration<'g>>,
}

impl<'g> Suspect<'g> {
    pub(super) fn inference(&self) -> &'g Inference {
        &self.module.facts.units[self.at.unit as usize].inferences[self.at.index]
    }
}

/// Runs the planner to its end.
pub fn settle<'g>(planner: &mut Planner<'g>, transition: &Transition<'g>) -> Result<()> {
    let mut cleared: Vec<Cleared> = Vec::new();
    let (mut asked, size) = (0, OnceCell::new());
    loop {
        planner.spread(usize::MAX);
        if planner.widened.is_some() {
            return Ok(());
        }
        if revoke(planner, &mut cleared) {
            continue;
        }
        let mut wave = std::mem::take(&mut planner.suspects);
        wave.retain(|suspect| !planner.is_passed_on(suspect));
        if wave.is_empty() {
            if !cleared.is_empty() {
                mark_defaults_that_may_be_circular(planner, transition);
            }
            return Ok(());
        }
        let size = *size.get_or_init(|| own_bytes(transition));
        let code: usize = wave.iter().map(|suspect| suspect.inference().range.len()).sum();
        let cost = code + wave.len() * COST_OF_A_QUESTION.min(size / QUESTIONS_TO_COST_A_PROJECT);
        let can_ask =
            transition.new.project.release.has_full_api() && asked + cost <= LEAST_BUDGET.max(size / MOST_OF_PROJECT);
        // Asking works through the code on both sides.
        let worth = cost + code + cost_of_checkers(transition);
        let spared = if can_ask { could_spare(planner, &wave, worth + WORTH_A_LARGE_TYPE) } else { 0 };
        if spared > worth {
            asked += cost;
            let is_worth_more = spared > worth + WORTH_A_LARGE_TYPE && wave.len() <= MOST_LARGE_TYPES;
            let most_parts = if is_worth_more { PARTS_OF_A_LARGE_TYPE } else { PARTS_OF_A_SMALL_TYPE };
            cleared.extend(ask(planner, transition, wave, most_parts)?);
        } else {
            pass_on(planner, &wave);
        }
    }
}

/// A new circle can run through types that stay the same. `function make<T = typeof made>()` is then the only place with an
/// error, since a default is worked out apart from all other types.
fn mark_defaults_that_may_be_circular(planner: &mut Planner, Transition { new: program, .. }: &Transition) {
    for module in program.graph.modules().filter(|it| !it.facts.queries_in_defaults.is_empty() && program.owns(it)) {
        for &byte in &module.facts.queries_in_defaults {
            planner.marks.add(module, Spot::Code(byte), || Cause::MayBeCircular);
        }
    }
}

fn pass_on<'g>(planner: &mut Planner<'g>, suspects: &[Suspect<'g>]) {
    for suspect in suspects {
        planner.unit_changed(suspect.module, suspect.at.unit);
    }
}

/// Passes on those whose type names a declaration that has changed, and says whether there were any.
fn revoke<'g>(planner: &mut Planner<'g>, cleared: &mut Vec<Cleared<'g>>) -> bool {
    let names_a_change =
        |it: &mut Cleared<'g>| it.names.iter().any(|named| planner.has_changed(named.module, named.unit));
    let revoked: Vec<Suspect> = cleared.extract_if(.., names_a_change).map(|it| it.suspect).collect();
    pass_on(planner, &revoked);
    !revoked.is_empty()
}

fn own_bytes(Transition { new: program, .. }: &Transition) -> usize {
    program.graph.modules().filter(|it| program.owns(it)).map(|it| it.facts.source.text.len()).sum()
}

/// Both sides start a checker, which has to go through every file's globals.
pub(super) fn cost_of_checkers(transition: &Transition) -> usize {
    (20 * transition.new.graph.order.len()).min(20_000)
}

/// How much more would be marked by passing on all of `wave`, and every suspect that follows. It stops above `enough`.
fn could_spare<'g>(planner: &Planner<'g>, wave: &[Suspect<'g>], enough: usize) -> usize {
    let most = planner.marks.cost + enough;
    let mut trial = planner.clone();
    let mut wave = wave.to_vec();
    while !wave.is_empty() && trial.widened.is_none() && trial.marks.cost <= most {
        pass_on(&mut trial, &wave);
        trial.spread(most);
        wave = std::mem::take(&mut trial.suspects);
    }
    if trial.widened.is_some() { usize::MAX } else { trial.marks.cost - planner.marks.cost }
}

/// Passes on each suspect whose type differs or is not understood, and returns the others.
#[tracing::instrument(skip_all, fields(suspects = wave.len()))]
fn ask<'g>(
    planner: &mut Planner<'g>,
    transition: &Transition<'g>,
    wave: Vec<Suspect<'g>>,
    most_parts: usize,
) -> Result<Vec<Cleared<'g>>> {
    let mut askable = Vec::new();
    for suspect in wave {
        match Inferred::before_and_after(&transition.old.graph, &suspect) {
            Some(sides) => askable.push((suspect, sides)),
            None => pass_on(planner, &[suspect]),
        }
    }
    let (old_questions, new_questions): (Vec<_>, Vec<_>) =
        askable.iter().map(|(_, [was, is])| (was.question(), is.question())).unzip();
    let Transition { old, new, .. } = transition;
    // While both sides work, the files on show are the old ones. A patched program has read all that differs from those.
    let must_ask = |view: &View, questions| !view.knows_types(questions, most_parts);
    if new.linking == Linking::Patched && must_ask(&old.view, &old_questions) && must_ask(&new.view, &new_questions) {
        new.view.expect_types(&new_questions, most_parts)?;
    }
    let old_types = old.view.types(old_questions, most_parts)?;
    let new_types = new.view.types(new_questions, most_parts)?;
    let (old_reader, new_reader) = (Reader::new(old, transition), Reader::new(new, transition));
    let mut cleared = Vec::new();
    for (((suspect, [was, is]), before), after) in askable.into_iter().zip(old_types).zip(new_types) {
        let before = old_reader.fingerprint(&before, was.circles(&old.project));
        match (before, new_reader.fingerprint(&after, is.circles(&new.project))) {
            (Ok(before), Ok(after)) if before.hash == after.hash => {
                if after.is_spelt_out {
                    planner.mark_errors_that_may_quote(suspect.module);
                }
                cleared.push(Cleared { suspect, names: after.names });
            }
            (before, after) => {
                let why = before.err().or(after.err()).unwrap_or("another type");
                tracing::debug!(file = %is.module.path, at = is.name_at, why, "passed on");
                pass_on(planner, &[suspect]);
            }
        }
    }
    Ok(cleared)
}
