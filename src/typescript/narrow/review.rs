//! Holds what a narrow check found against the ways in which being narrow could have caused it.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::jobs::whole_job;
use super::widen;
use crate::base::lines::LineIndex;
use crate::base::path::FilePath;
use crate::base::text::words;
use crate::language::{Check, Finding, Found, Job, Part, ProjectErrors, Review, Scope, Stage};
use crate::typescript::codes::{self, number};
use crate::typescript::program::Program;
use crate::typescript::syntax::{Facts, Name, Root, Target, Unit};

const UNUSED_DIRECTIVE: u32 = 2578;
const MISSING_SUPER_CALL: u32 = 2377;
/// "The compiler reserves this name", which one statement gets for the syntax of another.
const RESERVED: &[u32] = &[2399, 2400, 2401, 2402, 2529, 2543, 2544, 2818, 18027];

pub fn review(program: &Program, job: &Job, found: Vec<Found>, earlier: &ProjectErrors) -> Review {
    if job.scope != Scope::Files {
        return Review::Accept(found);
    }
    let Some(found) = without_effects_of_blanking(program, job, found) else {
        let whole_files = job.checks.iter().map(|check| Check { part: None, ..check.clone() }).collect();
        return Review::Redo(job.limited_to(whole_files, job.global_pass));
    };
    let findings = || found.iter().map(|found| &found.finding);
    let files = job.checks.iter().map(|check| &check.file);
    match widen::by_order(earlier, files, findings())
        .or_else(|| widen::by_inclusion_errors(program.linking, findings()))
    {
        Some(why) => Review::Redo(whole_job(program, why)),
        None => Review::Accept(found),
    }
}

/// Whether the file has an error that its blanked text has.
enum Origin {
    Real,
    Blanking,
    /// Only a check of the whole file can tell.
    Unknown,
}

/// `None` where some error's origin is unknown.
fn without_effects_of_blanking(program: &Program, job: &Job, found: Vec<Found>) -> Option<Vec<Found>> {
    let parts: FxHashMap<&FilePath, &Part> =
        job.checks.iter().filter_map(|it| Some((&it.file, it.part.as_ref()?))).collect();
    let mut files: FxHashMap<FilePath, BlankedFile> = FxHashMap::default();
    let mut real = Vec::new();
    for one in found {
        let Some((file, part)) = one.file.as_ref().and_then(|file| parts.get_key_value(file)) else {
            real.push(one);
            continue;
        };
        let facts = &*program.graph.get(file)?.facts;
        let blanked = files.entry((*file).clone()).or_insert_with(|| BlankedFile::new(facts, part));
        match blanked.origin_of(&one.finding) {
            Origin::Real => real.push(one),
            Origin::Blanking => {}
            Origin::Unknown => {
                tracing::debug!(code = one.finding.code, %file, "blanking could have caused this error");
                return None;
            }
        }
    }
    Some(real)
}

struct BlankedFile<'a> {
    facts: &'a Facts,
    part: &'a Part,
    lines: LineIndex,
}

impl<'a> BlankedFile<'a> {
    fn new(facts: &'a Facts, part: &'a Part) -> Self {
        Self { facts, part, lines: LineIndex::new(&facts.source.text) }
    }

    fn is_checked(&self, byte: u32) -> bool {
        self.part.checked.iter().any(|range| range.contains(&byte))
    }

    fn is_blank(&self, byte: u32) -> bool {
        self.part.document.to_shown(self.lines.utf16(byte as usize)).is_none()
    }

    /// Whether nothing but its name is left of it, because no checked code consults it.
    fn is_reduced_to_name(&self, unit: &Unit) -> bool {
        !unit.is_initializer && unit.blank.as_ref().is_some_and(|blank| self.is_blank(blank.range.start + 1))
    }

    fn origin_of(&self, finding: &Finding) -> Origin {
        let bytes = finding.bytes(&self.lines);
        let (start, code) = (bytes.start as u32, number(finding));
        if finding.stage == Stage::Syntax || RESERVED.contains(&code) {
            return Origin::Unknown;
        }
        let units = &self.facts.units
            [self.facts.units.partition_point(|it| !it.statement.is_empty() && it.statement.end <= start)..];
        let mut around = units.iter().take_while(|unit| unit.statement.contains(&start)).peekable();
        let is_skipped = around.peek().is_some() && !self.is_checked(start);
        if is_skipped && around.any(|unit| self.is_reduced_to_name(unit)) {
            return Origin::Blanking;
        }
        match code {
            _ if codes::UNUSED.contains(&code) => self.origin_of_unused(&bytes),
            // The directive's own line may be blanked, and the file had no error.
            UNUSED_DIRECTIVE | MISSING_SUPER_CALL if is_skipped => Origin::Blanking,
            UNUSED_DIRECTIVE => Origin::Unknown,
            _ if !is_skipped => Origin::Real,
            _ if self.is_blank(start + 1) => Origin::Blanking,
            // Checked code can put an error on code that it consults: `let cache = null; const get = () => cache;`
            _ => Origin::Unknown,
        }
    }

    /// The file is unedited and had no unused name. For most names its text alone decides, so they still are used.
    fn origin_of_unused(&self, bytes: &Range<usize>) -> Origin {
        let name = self.lines.text()[bytes.clone()].trim_matches(['"', '\'']);
        let is_member = name.starts_with('#') || self.facts.private_members.contains(&Name::of(name));
        let may_have_lost_its_use =
            if is_member { self.checked_code_may_read(name) } else { self.checked_code_names_import_in(bytes) };
        if may_have_lost_its_use { Origin::Unknown } else { Origin::Blanking }
    }

    /// What `box.secret` or `box[KEY]` reads depends on types from other files.
    fn checked_code_may_read(&self, member: &str) -> bool {
        let mut texts = self.part.checked.iter().map(|range| self.facts.text(range));
        texts.any(|text| text.contains('[') || words(text).any(|word| word == member.trim_start_matches('#')))
    }

    /// As a value, `Shape` does not use an import that has become a type.
    fn checked_code_names_import_in(&self, bytes: &Range<usize>) -> bool {
        let within = self
            .facts
            .aliases
            .iter()
            .filter(|it| (it.range.start as usize) < bytes.end && bytes.start < it.range.end as usize);
        let names = within.filter_map(|alias| if let Target::Local(name) = alias.to { Some(name) } else { None });
        names.flat_map(|name| self.facts.uses_of(Root::Local(name))).any(|used| self.is_checked(used.start))
    }
}
