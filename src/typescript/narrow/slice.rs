//! Checks a large file for the few statements that a change reaches.
//!
//! The compiler checks whole files, so it is shown one in which the other statements are blanked, as far as the checked
//! code does not need their types. This is done only to a file that had no error, so nothing has to be merged.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::marks::{Cause, Marked, Marks};
use super::transition::Transition;
use crate::base::path::FilePath;
use crate::language::Part;
use crate::typescript::files::{is_declaration, is_typescript};
use crate::typescript::graph::{Module, needed_by};
use crate::typescript::program::{Linking, Program};
use crate::typescript::syntax::{Blank, Def, Facts, Name, Root, Target, blanked};

/// The native compiler patches its program once for each file.
const MOST_FILES: usize = 40;

struct Slice<'g> {
    module: &'g Module,
    /// The starts of the statements that are checked.
    checked: FxHashSet<u32>,
}

impl<'g> Slice<'g> {
    fn of(transition: &Transition<'g>, file: &FilePath, marked: &Marked) -> Option<Self> {
        let program = transition.new;
        let (old, module) = (transition.old.graph.get(file)?, program.graph.get(file)?);
        if marked.is_whole || !can_be_sliced(program, module, marked) || transition.errors.by_file.contains_key(file) {
            return None;
        }
        let units = &module.facts.units;
        let edited = if old.facts.source.hash == module.facts.source.hash {
            FxHashSet::default()
        } else {
            edited_units(&old.facts, &module.facts)?
        };
        let hit = marked.uses.iter().map(|(unit, _)| *unit).chain(edited).chain(module.facts.sharing_a_directive());
        let hit: Vec<_> = hit.filter_map(|index| units.get(index as usize)).collect();
        // A statement that now never returns makes an error of the next one: `fail(); const a = 1;`
        if hit.iter().flat_map(|unit| &unit.defs).any(|def| matches!(def, Def::Local(Name::FLOW, _))) {
            return None;
        }
        // Declarations that merge, and overloads, get errors for each other.
        let names: FxHashSet<Name> = hit.iter().flat_map(|unit| unit.declared()).collect();
        let merging = units.iter().filter(|unit| {
            unit.declared().any(|name| names.contains(&name))
                || unit.defs.iter().any(|def| !matches!(def, Def::Local(..)))
        });
        Some(Self { module, checked: hit.into_iter().chain(merging).map(|unit| unit.statement.start).collect() })
    }

    fn skips(&self, statement: &Range<u32>) -> bool {
        !statement.is_empty() && !self.checked.contains(&statement.start)
    }

    /// `needed` are the units whose types the checked code can consult.
    fn blanks(&self, needed: &FxHashSet<u32>) -> Vec<Blank> {
        let facts = &*self.module.facts;
        let mut blanks = Vec::new();
        for (index, unit) in (0..).zip(&facts.units).filter(|(_, unit)| self.skips(&unit.statement)) {
            blanks.extend(if needed.contains(&index) {
                unit.blanks_keeping_type(facts)
            } else {
                unit.blanks_keeping_name(facts)
            });
        }
        blanks
    }

    fn part(&self, blanks: &[Blank]) -> Part {
        let statements = self.module.facts.units.iter().map(|unit| &unit.statement);
        let mut checked: Vec<_> = statements.filter(|it| !it.is_empty() && !self.skips(it)).cloned().collect();
        checked.dedup();
        Part { document: blanked(&self.module.facts.source, blanks), checked }
    }
}

fn can_be_sliced(program: &Program, module: &Module, marked: &Marked) -> bool {
    let facts = &module.facts;
    let is_plain = is_typescript(&module.path) && !is_declaration(&module.path) && !facts.script && !facts.opaque;
    let has_one_name = module.path == module.real && program.modules_at(&module.real).count() == 1;
    // An edit can take away the last use of a name, and a directive can be met by a name that only looks unused.
    let counts_uses = program.project.reports_unused()
        && (marked.cause == Cause::Edited || facts.source.text.contains("@ts-expect-error"));
    is_plain && has_one_name && !counts_uses
}

fn size(blanks: &[Blank]) -> usize {
    blanks.iter().map(|blank| blank.range.len()).sum()
}

/// The units of `files` that the compiler will check.
fn checked_units<'g>(program: &'g Program, files: &[FilePath], slices: &[Slice]) -> Vec<(&'g Module, u32)> {
    let mut checked = Vec::new();
    for module in files.iter().filter_map(|file| program.graph.get(file)) {
        let slice = slices.iter().find(|slice| slice.module.path == module.path);
        // `export default name` is checked as an expression.
        let by_default = module.facts.aliases.iter().filter(|alias| &*alias.label == "default").map(|alias| alias.root);
        let by_default: Vec<Root> = by_default.collect();
        let units = (0..).zip(&module.facts.units).filter(|(_, unit)| {
            slice.is_none_or(|slice| !slice.skips(&unit.statement))
                || unit.declared().any(|name| by_default.contains(&Root::Local(name)))
        });
        checked.extend(units.map(|(index, _)| (module, index)));
    }
    checked
}

/// Those of `files` of which checking only a part saves time.
#[tracing::instrument(name = "slice", skip_all)]
pub fn parts(transition: &Transition, marks: &Marks, files: &[FilePath]) -> FxHashMap<FilePath, Part> {
    let program = transition.new;
    if program.linking == Linking::Listed || !program.project.release.has_full_api() {
        return FxHashMap::default();
    }
    // Patching a program costs about as much as checking this many bytes.
    let worth = 4000 + 8 * program.graph.order.len();
    let possible = files.iter().filter_map(|file| Slice::of(transition, file, marks.files.get(file)?));
    let mut sized: Vec<_> = possible.map(|slice| (size(&slice.blanks(&FxHashSet::default())), slice)).collect();
    sized.retain(|(most, _)| *most > worth);
    sized.sort_by_key(|(most, _)| std::cmp::Reverse(*most));
    let slices: Vec<Slice> = sized.into_iter().take(MOST_FILES).map(|(_, slice)| slice).collect();
    if slices.is_empty() {
        return FxHashMap::default();
    }
    let watched: Vec<&Module> = slices.iter().map(|slice| slice.module).collect();
    let Some(mut needed) = needed_by(&program.graph, &checked_units(program, files, &slices), &watched) else {
        return FxHashMap::default();
    };
    let mut parts = FxHashMap::default();
    for slice in &slices {
        let blanks = slice.blanks(&needed.remove(&*slice.module.path).unwrap_or_default());
        if size(&blanks) > worth {
            parts.insert(slice.module.path.clone(), slice.part(&blanks));
        }
    }
    parts
}

/// The units whose statement is new or edited, where the edit only rewrites statements and appends others.
/// `None` where anything in the file may now read differently.
fn edited_units(old: &Facts, new: &Facts) -> Option<FxHashSet<u32>> {
    let written = |facts: &'_ Facts| facts.units.iter().take_while(|unit| !unit.statement.is_empty()).count();
    let (before, after) = (&old.units[..written(old)], &new.units[..written(new)]);
    let in_step = before.len() <= after.len() && before.iter().zip(after).all(|(was, is)| was.defs == is.defs);
    let known: FxHashMap<Target, u64> = old.aliases.iter().map(|alias| (alias.to, alias.signature)).collect();
    let (kept, added): (Vec<_>, Vec<_>) = new.aliases.iter().partition(|alias| known.contains_key(&alias.to));
    // An old declaration that is now exported has new duties in the declaration file.
    let is_fresh = |root: Root| !matches!(root, Root::Local(name) if old.declarations_of(name).next().is_some());
    let same_names = kept.len() == old.aliases.len()
        && kept.iter().all(|alias| known[&alias.to] == alias.signature || alias.to == Target::Star)
        && added.iter().all(|alias| is_fresh(alias.root));
    if !in_step || !same_names || old.source.text.contains("@ts-nocheck") {
        return None;
    }
    let differs = |at: &usize| {
        before.get(*at).is_none_or(|was| {
            old.text(&was.statement) != new.text(&after[*at].statement) || was.outward != after[*at].outward
        })
    };
    let bound = after[before.len()..].iter().flat_map(|unit| unit.declared()).chain(added.iter().filter_map(|alias| {
        match alias.to {
            Target::Local(name) => Some(name),
            _ => None,
        }
    }));
    let rebound = bound.flat_map(|name| new.uses_of(Root::Local(name))).map(|used| used.unit);
    Some((0..after.len()).filter(differs).map(|at| at as u32).chain(rebound).chain(old.sharing_a_directive()).collect())
}
