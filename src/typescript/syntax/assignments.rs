//! What an assignment in one piece means for the others.
//!
//! In `let app: App; beforeEach(() => { app = open(); }); it("runs", () => { app.run(); });` the first callback decides that
//! the second gets no error, and that `app` is not narrowed there. So its filling assigns `app` too, and the others
//! depend on that.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use oxc_span::Span;
use rustc_hash::FxHashMap;

use super::draft::{Draft, Kind};
use super::facts::{Level, Name, Piece, piece_at, pieces_around};
use super::flow::names_of;
use super::scan::{Assignment, Binder, Literal, UnitScan};
use crate::base::hash::mix;

/// All that other code can tell of an assignment in a function.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Effect {
    /// The piece that declares the variable. `None` is the top level.
    binder: Option<usize>,
    name: Name,
    is_definite: bool,
}

pub fn follow(pieces: &mut [Piece], drafts: &[Draft], text: &str) {
    let top_level = names_of(drafts, Kind::Mutable);
    // Of the functions that surely assign a variable, any one has the whole effect.
    let mut first: BTreeMap<Effect, (usize, &str)> = BTreeMap::new();
    for Draft { scan, .. } in drafts.iter().filter(|draft| !draft.scan.assignments.is_empty()) {
        let binders = by_name(&scan.binders);
        for assignment in &scan.assignments {
            let Some(home) = piece_at(pieces, assignment.target.start) else { continue };
            let around: Vec<usize> = pieces_around(pieces, home).collect();
            let possible = binders.get(&assignment.name).into_iter().flatten();
            let inner = possible.filter(|it| it.may_be_target_of(assignment)).filter_map(|it| piece_of(pieces, it));
            // The default value of one parameter can assign another, from outside the body.
            let shared = inner.filter_map(|binder| pieces_around(pieces, binder).find(|it| around.contains(it)));
            let mut meant: Vec<Option<usize>> = shared.map(Some).collect();
            meant.extend(top_level.contains(&assignment.name).then_some(None));
            let variable = assignment.target.source_text(text);
            let is_sure = meant.len() == 1 && assignment.is_counted && is_function_body(&pieces[home]);
            for binder in meant.into_iter().filter(|binder| *binder != Some(home)) {
                if is_sure {
                    let effect = Effect { binder, name: assignment.name, is_definite: assignment.is_definite };
                    first.entry(effect).or_insert((home, variable));
                } else {
                    let code = &text[pieces[home].range.start as usize..pieces[home].range.end as usize];
                    pass_on(pieces, home, binder, mix(code), |piece| piece.filling = None);
                }
            }
        }
    }
    for (Effect { binder, name, is_definite }, (home, variable)) in first {
        let operator = if is_definite { "=" } else { "+=" };
        let assign =
            |piece: &mut Piece| piece.assignments = format!("{}{variable}{operator}0;", piece.assignments).into();
        pass_on(pieces, home, binder, mix((name, is_definite)), assign);
    }
}

/// The sealed code that assigns a variable from around it. All of its text counts as that of the code around it, since
/// in `function f() { let x = read(); const g = (): void => { x = null; }; return () => x; }` it decides the result.
pub fn showing_through(scan: &UnitScan, text: &str) -> Vec<Literal> {
    let binders = LazyCell::new(|| by_name(&scan.binders));
    let leaky_code = |assignment: &Assignment| {
        let sealed = assignment.sealed?;
        let mut possible = binders.get(&assignment.name)?.iter().filter(|it| it.may_be_target_of(assignment));
        possible.any(|it| !(sealed.start..sealed.end).contains(&it.at)).then_some(sealed)
    };
    let leaky: BTreeSet<Span> = scan.assignments.iter().filter_map(leaky_code).collect();
    let literal = |code: Span| Literal { at: code.end - 1, level: Level::Inferred, hash: mix(code.source_text(text)) };
    leaky.into_iter().map(literal).collect()
}

fn is_function_body(piece: &Piece) -> bool {
    piece.head < piece.range.start && piece.parent.is_some() && piece.filling.is_some()
}

fn by_name(binders: &[Binder]) -> FxHashMap<Name, Vec<&Binder>> {
    let mut by_name: FxHashMap<Name, Vec<&Binder>> = FxHashMap::default();
    for binder in binders {
        by_name.entry(binder.name).or_default().push(binder);
    }
    by_name
}

/// A parameter belongs to its function's body.
fn piece_of(pieces: &[Piece], &Binder { at, reach, .. }: &Binder) -> Option<usize> {
    let at_the_end = piece_at(pieces, reach.end - 1).into_iter().flat_map(|last| pieces_around(pieces, last));
    let mut bodies = at_the_end.filter(|index| (pieces[*index].head..pieces[*index].range.start).contains(&at));
    bodies.next().or_else(|| piece_at(pieces, at))
}

/// Has each piece from `home` up to `binder` show the assignment, and the code of `binder` depend on `effect`. At the top
/// level, `flow` follows the effect.
fn pass_on(pieces: &mut [Piece], home: usize, binder: Option<usize>, effect: u64, show: impl Fn(&mut Piece)) {
    for index in pieces_around(pieces, home).take_while(|index| Some(*index) != binder).collect::<Vec<_>>() {
        show(&mut pieces[index]);
    }
    if let Some(binder) = binder {
        pieces[binder].key = mix((pieces[binder].key, effect));
    }
}
