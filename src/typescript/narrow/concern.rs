//! Which pieces of one file a change concerns.

use std::cmp::Reverse;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::constants::{self, Concerned};
use super::marks::Marked;
use crate::base::lines::LineIndex;
use crate::language::Finding;
use crate::typescript::graph::Settings;
use crate::typescript::syntax::{Alias, Def, Facts, Name, Piece, Target, Unit, piece_at, pieces_around};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Concern {
    /// It had no error, and nothing that it depends on has changed.
    None,
    /// The same holds for its own code, but something within it came, went or is to be checked.
    Within,
    /// Its errors can differ, and so can those of all within it.
    All,
}

/// One for each piece of `facts`.
pub struct Concerns<'f> {
    pub facts: &'f Facts,
    of_piece: Vec<Concern>,
    /// The statements that are checked in a body that is not checked whole.
    statements: Vec<Range<u32>>,
}

impl<'f> Concerns<'f> {
    /// `errors` are those of `old`.
    pub fn new(old: &Facts, facts: &'f Facts, marked: &Marked, errors: &[Finding], settings: &Settings) -> Self {
        let mut concerns = Self { facts, of_piece: vec![Concern::None; facts.pieces.len()], statements: Vec::new() };
        let doubtful = doubtful_pieces(old, errors);
        let known: FxHashMap<u64, &Piece> =
            old.pieces.iter().filter(|it| !doubtful.contains(&it.key)).map(|it| (it.key, it)).collect();
        let is_edited = old.source.hash != facts.source.hash;
        for (index, piece) in facts.pieces.iter().enumerate() {
            match known.get(&piece.key) {
                _ if piece.shares_directive => concerns.raise(index, Concern::All),
                None => concerns.raise(index, Concern::All),
                Some(_) if marked.pieces.contains_key(&index) => {
                    concerns.reach(index, &marked.pieces[&index], settings)
                }
                // `describe("sum", () => { const rows = []; })` has an unused name once its last test is gone.
                Some(before) if is_edited && old.text(&before.range) != facts.text(&piece.range) => {
                    concerns.raise(index, Concern::Within)
                }
                Some(_) => {}
            }
        }
        // A declaration that is now exported has new duties in the declaration file, and one that is imported too clashes.
        for alias in differing_aliases(old, facts) {
            for name in names_of(alias) {
                facts.declarations_of(name).for_each(|unit| concerns.check_all_of(unit));
            }
        }
        concerns.add_merging_declarations();
        concerns
    }

    /// A change has arrived at these bytes of a piece whose own code is as it was.
    fn reach(&mut self, index: usize, bytes: &[u32], settings: &Settings) {
        let Some(Concerned { statements, pieces }) = constants::follow(self.facts, settings, index, bytes) else {
            return self.raise(index, Concern::All);
        };
        self.raise(index, Concern::Within);
        self.statements.extend(statements);
        pieces.into_iter().for_each(|inner| self.raise(inner, Concern::All));
    }

    fn raise(&mut self, index: usize, to: Concern) {
        if self.of_piece[index] == Concern::All {
            return;
        }
        for around in pieces_around(&self.facts.pieces, index) {
            self.of_piece[around] = self.of_piece[around].max(Concern::Within);
        }
        if to == Concern::All {
            let end = self.facts.pieces[index].range.end;
            let count = self.facts.pieces[index..].iter().take_while(|piece| piece.range.start < end).count();
            self.of_piece[index..index + count].fill(Concern::All);
        }
    }

    /// The piece that is the unit's statement.
    fn statement_of(&self, unit: &Unit) -> Option<usize> {
        let innermost = piece_at(&self.facts.pieces, unit.statement.start).filter(|_| !unit.statement.is_empty())?;
        pieces_around(&self.facts.pieces, innermost).last()
    }

    pub fn check_all_of(&mut self, unit: &Unit) {
        if let Some(statement) = self.statement_of(unit) {
            self.raise(statement, Concern::All);
        }
    }

    /// Has the declaration itself checked, and not its sealed code.
    pub fn check_frame_of(&mut self, unit: &Unit) {
        if let Some(statement) = self.statement_of(unit) {
            self.raise(statement, Concern::Within);
        }
    }

    /// Declarations that merge, and overloads, get errors for each other.
    fn add_merging_declarations(&mut self) {
        let facts = self.facts;
        let concerned: Vec<&Unit> = facts.units.iter().filter(|unit| self.of_unit(unit) != Concern::None).collect();
        let mut seen = FxHashSet::default();
        for unit in concerned {
            for name in unit.declared().filter(|name| seen.insert(*name)) {
                let others = facts.declarations_of(name).filter(|other| other.statement != unit.statement);
                others.for_each(|other| self.check_all_of(other));
            }
        }
        for unit in facts.units.iter().filter(|unit| unit.defs.iter().any(|def| !matches!(def, Def::Local(..)))) {
            self.check_all_of(unit);
        }
    }

    pub fn of_piece(&self, index: usize) -> Concern {
        self.of_piece[index]
    }

    pub fn of_unit(&self, unit: &Unit) -> Concern {
        self.statement_of(unit).map_or(Concern::None, |statement| self.of_piece[statement])
    }

    /// The code whose errors can differ: in order, and apart.
    pub fn checked(&self) -> Vec<Range<u32>> {
        let all = self.facts.pieces.iter().zip(&self.of_piece).filter(|(_, concern)| **concern == Concern::All);
        let mut ranges: Vec<Range<u32>> = all.map(|(piece, _)| piece.range.clone()).collect();
        ranges.extend(self.statements.iter().cloned());
        ranges.sort_by_key(|range| (range.start, Reverse(range.end)));
        ranges.dedup_by(|inner, outer| inner.end <= outer.end);
        ranges
    }
}

/// The keys of the pieces that do not show that equal code has no error. So no error is carried over: each is found again.
fn doubtful_pieces(facts: &Facts, errors: &[Finding]) -> FxHashSet<u64> {
    let mut doubtful: FxHashSet<u64> = facts.pieces.iter().filter(|it| it.shares_directive).map(|it| it.key).collect();
    if !errors.is_empty() {
        let lines = LineIndex::new(&facts.source.text);
        let homes = errors.iter().filter_map(|error| piece_at(&facts.pieces, lines.byte(error.start) as u32));
        doubtful.extend(homes.map(|index| facts.pieces[index].key));
    }
    doubtful
}

/// The imports and exports, of either version, that lead to a name which the other version leads to otherwise.
pub fn differing_aliases<'f>(old: &'f Facts, new: &'f Facts) -> Vec<&'f Alias> {
    if old.source.hash == new.source.hash {
        return Vec::new();
    }
    let differs = |alias: &&Alias| {
        let says = |facts: &'f Facts| facts.aliases_to(alias.to).map(|alias| alias.signature);
        alias.to != Target::Star && !says(old).eq(says(new))
    };
    old.aliases.iter().chain(&new.aliases).filter(differs).collect()
}

/// Whether the two versions differ in the names that their top levels bind, or in what an import stands for.
pub fn bind_other_names(old: &Facts, new: &Facts) -> bool {
    let declared = |facts: &Facts| facts.declarers.iter().map(|(name, _)| *name).collect::<Vec<_>>();
    declared(old) != declared(new) || !differing_aliases(old, new).is_empty()
}

/// The names of its own file that it leads from or to.
pub fn names_of(alias: &Alias) -> impl Iterator<Item = Name> {
    alias.root.local().into_iter().chain(alias.to.local())
}
