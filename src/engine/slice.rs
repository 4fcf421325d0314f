//! Checks a large file for the few statements that a change reaches.
//!
//! The compiler checks whole files, so it is shown one in which the other statements are blanked, as far as the checked
//! code does not need their types. This is done only to a file that had no error: what is found in
//! the other statements can then be dropped, and nothing has to be merged.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::compiler::Compiler;
use super::recheck::{Answer, ask};
use super::state::Program;
use crate::base::error::Result;
use crate::base::lines::LineIndex;
use crate::base::path::FilePath;
use crate::base::source::Source;
use crate::language::Finding;
use crate::language::Stage;
use crate::typescript::codes::number;
use crate::typescript::files::{is_declaration, is_typescript};
use crate::typescript::graph::{Cause, Marked, Module, needed_by};
use crate::typescript::syntax::{Def, Hollow, Name, Root, Target, hollowed};
use crate::vfs::Overlay;

/// "Declared but never used", which blanked code sets off.
const UNUSED: &[u32] = &[6133, 6138, 6192, 6196, 6198, 6199, 6205];
const UNUSED_DIRECTIVE: u32 = 2578;
/// "The compiler reserves this name", which one statement gets for the syntax of another.
const RESERVED: &[u32] = &[2399, 2400, 2401, 2402, 2529, 2543, 2544, 2818, 18027];
/// The native compiler patches its program once for each file.
const MOST_FILES: usize = 40;

struct Slice<'g> {
    module: &'g Module,
    /// The starts of the statements that are checked.
    reached: FxHashSet<u32>,
    /// The units whose types the checked code can consult.
    needed: FxHashSet<u32>,
}

impl<'g> Slice<'g> {
    fn of(program: &'g Program, file: &FilePath, marked: &Marked) -> Option<Self> {
        let (module, hit) = (program.graph.get(file)?, marked.units.as_ref()?);
        let units = &module.facts.units;
        let plain = is_typescript(file) && !is_declaration(file) && !module.facts.script && !module.facts.opaque;
        let has_one_name = module.path == module.real && program.graph.linked().all(|other| other.real != module.real);
        let hit = hit.iter().copied().chain(module.facts.sharing_a_directive());
        let hit: Vec<_> = hit.filter_map(|index| units.get(index as usize)).collect();
        // A statement that now never returns makes an error of the next one.
        let flows = hit.iter().flat_map(|unit| &unit.defs).any(|def| matches!(def, Def::Local(Name::FLOW, _)));
        // Declarations that merge, and overloads, get errors for each other.
        let names: FxHashSet<Name> = hit.iter().flat_map(|unit| unit.declared()).collect();
        let merges = |def: &Def| !matches!(def, Def::Local(..));
        let merging = units
            .iter()
            .filter(|unit| unit.declared().any(|name| names.contains(&name)) || unit.defs.iter().any(merges));
        let reached = hit.into_iter().chain(merging).map(|unit| unit.statement.start).collect();
        // An edit can take away the last use of a name, and a directive can be met by a name that only looks unused.
        let counts_uses = (marked.cause == Cause::Edited || module.facts.source.text.contains("@ts-expect-error"))
            && (program.project.flag("noUnusedLocals") || program.project.flag("noUnusedParameters"));
        let fits = plain && has_one_name && !flows && !counts_uses && !program.by_file.contains_key(file);
        fits.then(|| Self { module, reached, needed: FxHashSet::default() })
    }

    fn skips(&self, statement: &Range<u32>) -> bool {
        !statement.is_empty() && !self.reached.contains(&statement.start)
    }

    fn hollows(&self) -> Vec<Hollow> {
        let facts = &*self.module.facts;
        let skipped = (0..).zip(&facts.units).filter(|(_, unit)| self.skips(&unit.statement));
        skipped.flat_map(|(index, unit)| unit.hollows(facts, self.needed.contains(&index))).collect()
    }

    /// Whether the checked code names something that is imported in `bytes`. As a value, it would not use a type.
    fn checks_an_import_in(&self, bytes: &Range<usize>) -> bool {
        let facts = &self.module.facts;
        let names = facts.aliases.iter().filter_map(|alias| match alias.to {
            Target::Local(name)
                if (alias.range.start as usize) < bytes.end && bytes.start < alias.range.end as usize =>
            {
                Some(name)
            }
            _ => None,
        });
        names
            .flat_map(|name| facts.uses_of(Root::Local(name)))
            .any(|used| !self.skips(&facts.units[used.unit as usize].statement))
    }

    /// Whether the whole file has this error too; `None` where only a check of it can tell.
    fn is_real(&self, finding: &Finding, lines: &LineIndex) -> Option<bool> {
        let (facts, bytes) = (&self.module.facts, finding.bytes(lines));
        let is_private = |name: &str| name.starts_with('#') || facts.private_members.contains(&Name::of(name));
        let skipped = facts
            .units
            .iter()
            .map(|unit| &unit.statement)
            .find(|it| it.contains(&(bytes.start as u32)) && self.skips(it));
        match number(finding) {
            code if finding.stage == Stage::Syntax || RESERVED.contains(&code) => None,
            UNUSED_DIRECTIVE if skipped.is_none() => None,
            // A private declaration is written out, and can fail there, once an exported type names it.
            _ if finding.stage == Stage::Declaration
                && self.needed.iter().any(|unit| skipped == Some(&facts.units[*unit as usize].statement)) =>
            {
                None
            }
            _ if skipped.is_some() => Some(false),
            // Whether a member or an import is used depends on other files. For any other name, this file's text decides.
            code if UNUSED.contains(&code) => {
                let is_member = is_private(lines.text()[bytes.clone()].trim_matches(['"', '\'']));
                (!is_member && !self.checks_an_import_in(&bytes)).then_some(false)
            }
            _ => Some(true),
        }
    }
}

fn size(hollows: &[Hollow]) -> usize {
    hollows.iter().map(|hollow| hollow.range.len()).sum()
}

/// The files of which only a part counts, each with its blanked text if that saves time.
fn slices<'g>(
    program: &'g Program,
    marked: &FxHashMap<FilePath, Marked>,
    files: &[FilePath],
) -> Vec<(Slice<'g>, Option<Source>)> {
    // Patching a program costs about as much as checking this many bytes.
    let worth = 4000 + 8 * program.graph.order.len();
    let possible = files.iter().filter_map(|file| Slice::of(program, file, marked.get(file)?));
    let mut slices: Vec<_> = possible.map(|slice| (size(&slice.hollows()), slice)).filter(|it| it.0 > worth).collect();
    slices.sort_by_key(|(most, _)| std::cmp::Reverse(*most));
    let slices: Vec<Slice> = slices.into_iter().take(MOST_FILES).map(|(_, slice)| slice).collect();
    if slices.is_empty() {
        return Vec::new();
    }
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
    let watched: Vec<&Module> = slices.iter().map(|slice| slice.module).collect();
    let Some(mut needed) = needed_by(&program.graph, &checked, &watched) else { return Vec::new() };
    let blanked = |mut slice: Slice<'g>| {
        slice.needed = needed.remove(&*slice.module.path).unwrap_or_default();
        let hollows = slice.hollows();
        let text = (size(&hollows) > worth).then(|| Source::new(&hollowed(&slice.module.facts.source.text, &hollows)));
        (slice, text)
    };
    slices.into_iter().map(blanked).collect()
}

/// The diagnostics of `files`, as `ask` gives them for the disk with `overlay`.
pub fn ask_sliced(
    compiler: &Compiler,
    overlay: &Overlay,
    program: &Program,
    marked: &FxHashMap<FilePath, Marked>,
    files: Vec<FilePath>,
) -> Result<Answer> {
    let slices = slices(program, marked, &files);
    let mut shown = overlay.clone();
    shown.extend(
        slices.iter().filter(|(_, text)| text.is_some()).map(|(slice, text)| (slice.module.real.clone(), text.clone())),
    );
    compiler.show(&shown)?;
    let mut answer = ask(compiler, program.config(), files, false)?;
    let mut certain = true;
    for (slice, _) in &slices {
        let lines = std::cell::LazyCell::new(|| LineIndex::new(&slice.module.facts.source.text));
        answer.found.retain(|(file, finding)| {
            let real =
                if file.as_ref() == Some(&slice.module.path) { slice.is_real(finding, &lines) } else { Some(true) };
            certain &= real.is_some();
            real == Some(true)
        });
    }
    if certain {
        return Ok(answer);
    }
    compiler.show(overlay)?;
    ask(compiler, program.config(), answer.files, false)
}
