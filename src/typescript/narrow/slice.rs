//! Checks a file for the few pieces that a change concerns.
//!
//! The compiler checks whole files, so it is shown one in which the other pieces are blanked, as far as the checked code
//! does not need their types. Code that had an error is always checked, so nothing has to be merged.

use rustc_hash::{FxHashMap, FxHashSet};

use super::blanked::{is_never_certain, is_within};
use super::concern::{Concern, Concerns, bind_other_names};
use super::implied::needs_whole_file;
use super::marks::{Marked, Marks, cost_of_patching};
use super::transition::Transition;
use super::unused::{can_follow_uses, may_meet_directive, names_at_stake};
use super::void_results::void_bodies;
use crate::base::error::Result;
use crate::base::path::FilePath;
use crate::language::Part;
use crate::typescript::graph::{Module, NeededByFile, needed_by};
use crate::typescript::program::{Linking, Program};
use crate::typescript::syntax::{
    Blank, Facts, Filling, Name, Piece, Root, Target, Unit, blanked, has_pragma, piece_at,
};

/// The native compiler patches its program once for each file.
const MOST_FILES: usize = 40;
/// In bytes of code, what blanking must save where the compiler has to be told of the file anyway.
const LEAST_SAVING: usize = 300;

/// Printed code needs these names, so `const Promise = 1` is an error as soon as any function of the file is `async`.
const RESERVED_NAMES: [&str; 7] = ["Promise", "Reflect", "WeakMap", "WeakSet", "_newTarget", "_super", "_this"];

struct Slice<'g> {
    module: &'g Module,
    old: &'g Facts,
    concerns: Concerns<'g>,
    /// Where the bodies start that a new circle of results can run through. A filling would cut it.
    on_circles: FxHashSet<u32>,
    /// Where the bodies start that have no `return`, and are known to give `void`.
    void_bodies: FxHashSet<u32>,
    /// In bytes of code, what it costs to show the compiler another text of this file.
    cost: usize,
}

/// Which units the checked code can consult the types of.
#[derive(Clone, Copy)]
enum Needed<'n> {
    All,
    Only(&'n FxHashSet<u32>),
    Nothing,
}

impl<'g> Slice<'g> {
    fn of(transition: &Transition<'g>, file: &FilePath, marked: &Marked) -> Option<Self> {
        let program = transition.new;
        let (old, module) = (&*transition.old.graph.get(file)?.facts, program.graph.get(file)?);
        let is_edited = old.source.hash != module.facts.source.hash;
        let cost = if is_edited && program.linking == Linking::Patched {
            LEAST_SAVING
        } else {
            cost_of_patching(&program.graph)
        };
        if marked.is_whole || module.facts.source.text.len() <= cost || !can_be_sliced(program, old, module) {
            return None;
        }
        let errors = transition.errors.of_file(file);
        if errors.iter().any(is_never_certain) {
            return None;
        }
        let mut concerns = Concerns::new(old, &module.facts, marked, errors, &program.graph.settings);
        if program.project.reports_unused() {
            // What `box[KEY]` reads is not written in the code, so only the whole class shows that a member is unused.
            for unit in module.facts.units.iter().filter(|unit| unit.has_doubtful_member) {
                concerns.check_all_of(unit);
            }
        }
        if program.graph.settings.emits_declarations && is_edited && bind_other_names(old, &module.facts) {
            // A declaration file spells out an inferred type with the names that are in scope: `{ [KEY]: 1 }`.
            for unit in module.facts.units.iter().filter(|unit| unit.infers) {
                concerns.check_frame_of(unit);
            }
        }
        let is_safe = !program.project.reports_unused() || !may_meet_directive(&concerns);
        let (on_circles, void_bodies) = Default::default();
        is_safe.then_some(Self { module, old, concerns, on_circles, void_bodies, cost })
    }

    /// The pieces that the change does not concern, and that no new circle can run through.
    fn idle_pieces(&self) -> impl Iterator<Item = &'g Piece> {
        let is_idle = |(index, piece): &(usize, &Piece)| {
            self.concerns.of_piece(*index) == Concern::None && !self.on_circles.contains(&piece.range.start)
        };
        self.module.facts.pieces.iter().enumerate().filter(is_idle).map(|(_, piece)| piece)
    }

    /// The idle bodies that can go if their result is `void`, and that lie in no blank yet.
    fn bodies_to_ask_about(&self, needed: Needed) -> Vec<&'g Piece> {
        let mut bodies: Vec<&Piece> =
            self.idle_pieces().filter(|it| it.filling == Some(Filling::ReturnIfVoid)).collect();
        if !bodies.is_empty() {
            let blanked: Vec<_> = self.blanks(needed).into_iter().map(|blank| blank.range).collect();
            bodies.retain(|body| !is_within(&blanked, body.range.start));
        }
        bodies
    }

    fn most_saving(&self) -> usize {
        let bodies = self.bodies_to_ask_about(Needed::Nothing);
        self.saving(Needed::Nothing) + bodies.iter().map(|body| body.range.len()).sum::<usize>()
    }

    fn needed<'n>(&self, by_file: Option<&'n NeededByFile>) -> Needed<'n> {
        let Some(by_file) = by_file else { return Needed::All };
        by_file.get(&*self.module.path).map_or(Needed::Nothing, Needed::Only)
    }

    /// In order, and apart.
    fn blanks(&self, needed: Needed) -> Vec<Blank> {
        let facts = &*self.module.facts;
        let is_idle = |(index, unit): &(u32, &Unit)| {
            let is_needed = match needed {
                Needed::All => true,
                Needed::Only(units) => units.contains(index),
                Needed::Nothing => false,
            };
            !is_needed && !unit.pinned && self.concerns.of_unit(unit) == Concern::None
        };
        let mut blanks: Vec<Blank> =
            (0..).zip(&facts.units).filter(is_idle).filter_map(|(_, unit)| unit.blank.clone()).collect();
        let has_filling =
            |piece: &&Piece| piece.is_sealed_and_can_go() || self.void_bodies.contains(&piece.range.start);
        blanks.extend(self.idle_pieces().filter(has_filling).filter_map(Piece::blank));
        blanks.retain(|blank| blank.fits_in(&facts.source.text));
        blanks.sort_by_key(|blank| (blank.range.start, std::cmp::Reverse(blank.range.end)));
        blanks.dedup_by(|inner, outer| inner.range.end <= outer.range.end);
        blanks
    }

    fn saving(&self, needed: Needed) -> usize {
        self.blanks(needed).iter().map(|blank| blank.range.len()).sum()
    }

    fn part(&self, program: &Program, needed: Needed) -> Part {
        let at_stake =
            program.project.reports_unused().then(|| names_at_stake(self.old, &self.concerns, &program.graph.settings));
        let (facts, checked, mut blanks) = (&self.module.facts, self.concerns.checked(), self.blanks(needed));
        let blanked_code: Vec<_> = blanks.iter().map(|blank| blank.range.clone()).collect();
        // In checked code a `{@link}` has to count as a use, or an unused name could meet a `@ts-expect-error`.
        let prose =
            facts.prose.iter().filter(|it| !is_within(&checked, it.start) && !is_within(&blanked_code, it.start));
        blanks.extend(prose.map(Blank::of_prose));
        blanks.sort_by_key(|blank| blank.range.start);
        Part {
            document: blanked(&facts.source, &blanks),
            checked,
            blanked: blanked_code,
            words_at_stake: at_stake.into_iter().flatten().map(Name::bits).collect(),
        }
    }
}

fn bodies_looked_into(program: &Program, module: &Module) -> impl Iterator<Item = u32> {
    module.facts.flow_calls.iter().filter(|call| program.graph.looks_into(call.callee)).map(|call| call.body)
}

/// A new circle of results runs through edited code: code that is not sealed, or a body that the checker looks into.
fn may_close_a_circle(transition: &Transition, marks: &Marks, slices: &[Slice]) -> bool {
    let program = transition.new;
    let is_way_edited = |module: &Module| {
        let Some(Slice { concerns, .. }) = slices.iter().find(|slice| slice.module.path == module.path) else {
            return bodies_looked_into(program, module).next().is_some();
        };
        let is_concerned = |piece| concerns.of_piece(piece) != Concern::None;
        bodies_looked_into(program, module).any(|body| piece_at(&module.facts.pieces, body).is_none_or(is_concerned))
    };
    !transition.stays_in_sealed_code(marks)
        || program.graph.patched().into_iter().filter_map(|file| program.graph.get(file)).any(is_way_edited)
}

fn can_be_sliced(program: &Program, old: &Facts, module: &Module) -> bool {
    let facts = &module.facts;
    let is_plain = facts.component.get().is_none()
        && !facts.pieces.is_empty()
        && !facts.script
        && !facts.opaque
        && !has_pragma(&old.source.text, "@ts-nocheck")
        && !needs_whole_file(program, old)
        && !needs_whole_file(program, facts);
    let has_one_name = module.path == module.real && program.modules_at(&module.real).count() == 1;
    let binds = |name: Name| {
        facts.declarers_of(name).next().is_some() || facts.aliases_to(Target::Local(name)).next().is_some()
    };
    let follows_uses = !program.project.reports_unused() || can_follow_uses(old, facts);
    is_plain && has_one_name && follows_uses && !RESERVED_NAMES.iter().any(|name| binds(Name::of(name)))
}

/// The units of `files` that the compiler will check some code of.
fn checked_units<'g>(program: &'g Program, files: &[FilePath], slices: &[Slice]) -> Vec<(&'g Module, u32)> {
    let mut checked = Vec::new();
    for module in files.iter().filter_map(|file| program.graph.get(file)) {
        let slice = slices.iter().find(|slice| slice.module.path == module.path);
        // `export default name` is checked as an expression.
        let by_default = module.facts.aliases.iter().filter(|alias| &*alias.label == "default").map(|alias| alias.root);
        let by_default: Vec<Root> = by_default.collect();
        let is_checked = |unit: &Unit| {
            slice.is_none_or(|slice| slice.concerns.of_unit(unit) != Concern::None)
                || unit.pinned
                || unit.blank.is_none()
                || unit.declared().any(|name| by_default.contains(&Root::Local(name)))
        };
        checked.extend(
            (0..).zip(&module.facts.units).filter(|(_, unit)| is_checked(unit)).map(|(index, _)| (module, index)),
        );
    }
    checked
}

/// Those of `files` of which checking only a part saves time.
#[tracing::instrument(name = "slice", skip_all)]
pub fn parts(transition: &Transition, marks: &Marks, files: &[FilePath]) -> Result<FxHashMap<FilePath, Part>> {
    let program = transition.new;
    if !program.project.release.has_full_api() {
        return Ok(FxHashMap::default());
    }
    let mut possible: Vec<Slice> =
        files.iter().filter_map(|file| Slice::of(transition, file, marks.files.get(file)?)).collect();
    if may_close_a_circle(transition, marks, &possible) {
        for slice in &mut possible {
            let arrows = slice.module.facts.arrows_without_return.iter().map(|arrow| arrow.body);
            slice.on_circles = bodies_looked_into(program, slice.module).chain(arrows).collect();
        }
    }
    let mut slices = most_worthwhile(possible);
    // Finding what is needed walks the graph, which pays only where much more than sealed code can go.
    let more: usize = slices.iter().map(|slice| slice.saving(Needed::Nothing) - slice.saving(Needed::All)).sum();
    let mut needed = None;
    if more > LEAST_SAVING + 2 * program.graph.order.len() {
        needed = needs(program, files, &slices);
    }
    for slice in &mut slices {
        let bodies = slice.bodies_to_ask_about(slice.needed(needed.as_ref()));
        slice.void_bodies = void_bodies(transition, &slice.module.path, slice.old, &bodies)?;
    }
    let count = slices.len();
    slices.retain(|slice| slice.saving(slice.needed(needed.as_ref())) > slice.cost);
    if needed.is_some() && slices.len() < count {
        // A file that is now checked whole needs more of the others.
        needed = needs(program, files, &slices);
    }
    let part_of = |slice: &Slice| (slice.module.path.clone(), slice.part(program, slice.needed(needed.as_ref())));
    Ok(slices.iter().map(part_of).collect())
}

fn most_worthwhile(slices: Vec<Slice>) -> Vec<Slice> {
    let mut sized: Vec<(usize, Slice)> = slices.into_iter().map(|slice| (slice.most_saving(), slice)).collect();
    sized.retain(|(most, slice)| *most > slice.cost);
    sized.sort_by_key(|(most, _)| std::cmp::Reverse(*most));
    sized.into_iter().take(MOST_FILES).map(|(_, slice)| slice).collect()
}

fn needs<'g>(program: &'g Program, files: &[FilePath], slices: &[Slice<'g>]) -> Option<NeededByFile<'g>> {
    let watched: Vec<&Module> = slices.iter().map(|slice| slice.module).collect();
    if watched.is_empty() {
        return None;
    }
    needed_by(&program.graph, &checked_units(program, files, slices), &watched)
}
