//! Tells whether an error in a blanked file is one that its real text has too.

use std::cell::{LazyCell, OnceCell};
use std::ops::Range;

use super::implied::is_reported_once;
use super::planner::is_global;
use crate::base::lines::LineIndex;
use crate::base::text::words;
use crate::language::{Finding, Part, Stage};
use crate::typescript::codes::{self, number};
use crate::typescript::graph::Module;
use crate::typescript::program::Program;
use crate::typescript::syntax::{
    Binding, Facts, Name, Piece, Read, Unit, directive_spans, may_have_escaped_name, read_bindings,
};

const UNUSED_DIRECTIVE: u32 = 2578;
/// "The compiler reserves this name", which one statement gets for the syntax of another.
const RESERVED: &[u32] = &[2399, 2400, 2401, 2402, 2529, 2543, 2544, 2818, 18027];

pub enum Origin {
    Real,
    Blanking,
    /// Only a check of the whole file can tell.
    Unknown,
}

/// Whether blanking can bring about such an error even in the code that is checked.
pub fn is_never_certain(finding: &Finding) -> bool {
    let code = number(finding);
    depends_on_all_code(finding) || code == UNUSED_DIRECTIVE || codes::UNUSED.contains(&code)
}

fn depends_on_all_code(finding: &Finding) -> bool {
    finding.stage == Stage::Syntax
        || RESERVED.contains(&number(finding))
        || codes::depends_on_order(finding)
        || is_reported_once(finding)
}

/// A message spells a computed key as its declaration does, comments and all, and that can be in any part.
pub fn quotes_emptied_comment(finding: &Finding) -> bool {
    finding.message.split("/*").skip(1).any(|rest| rest.trim_start().starts_with("*/"))
        || finding.related.iter().any(quotes_emptied_comment)
}

/// `ranges` are in order, and apart.
pub fn is_within(ranges: &[Range<u32>], byte: u32) -> bool {
    ranges.get(ranges.partition_point(|range| range.end <= byte)).is_some_and(|range| range.contains(&byte))
}

pub struct BlankedFile<'a> {
    program: &'a Program,
    file: &'a str,
    facts: &'a Facts,
    part: &'a Part,
    lines: OnceCell<LineIndex>,
    bindings: OnceCell<Vec<Binding>>,
}

impl<'a> BlankedFile<'a> {
    pub fn new(program: &'a Program, module: &'a Module, part: &'a Part) -> Self {
        Self {
            program,
            file: &module.path,
            facts: &module.facts,
            part,
            lines: OnceCell::new(),
            bindings: OnceCell::new(),
        }
    }

    fn lines(&self) -> &LineIndex {
        self.lines.get_or_init(|| LineIndex::new(&self.facts.source.text))
    }

    pub fn origin_of(&self, finding: &Finding) -> Origin {
        let bytes = finding.bytes(self.lines());
        let (start, code) = (bytes.start as u32, number(finding));
        let is_unused = codes::UNUSED.contains(&code);
        match code {
            _ if depends_on_all_code(finding) => Origin::Unknown,
            _ if self.is_blank(start) => Origin::Blanking,
            _ if is_unused && self.is_parameter_of_blank_body(start) => Origin::Blanking,
            _ if is_unused && self.names_a_word_at_stake(&bytes) && !self.is_used_in_blanks(&bytes) => Origin::Unknown,
            _ if is_unused => Origin::Blanking,
            UNUSED_DIRECTIVE => Origin::Unknown,
            _ if self.is_checked(start) => Origin::Real,
            _ if self.units_around(start).any(|unit| self.is_reduced_to_name(unit) && unit.range.contains(&start)) => {
                Origin::Blanking
            }
            // Checked code can put an error on code that it consults: `let cache = null; const get = () => cache;`
            _ => Origin::Unknown,
        }
    }

    fn units_around(&self, byte: u32) -> impl Iterator<Item = &'a Unit> {
        let units = &self.facts.units;
        let first = units.partition_point(|unit| !unit.statement.is_empty() && unit.statement.end <= byte);
        units[first..].iter().take_while(move |unit| unit.statement.contains(&byte))
    }

    /// Imports and exports are no units, and are always checked.
    fn is_checked(&self, byte: u32) -> bool {
        is_within(&self.part.checked, byte) || self.units_around(byte).next().is_none()
    }

    fn is_blank(&self, byte: u32) -> bool {
        is_within(&self.part.blanked, byte)
    }

    fn is_reduced_to_name(&self, unit: &Unit) -> bool {
        !unit.is_initializer && unit.blank.as_ref().is_some_and(|blank| self.is_blank(blank.range.start))
    }

    /// Whether the byte is among the parameters of a function whose body is blanked.
    fn is_parameter_of_blank_body(&self, byte: u32) -> bool {
        let pieces = &self.facts.pieces;
        // An inference can come first, with the range of the body.
        let mut next = pieces[pieces.partition_point(|piece| piece.range.start <= byte)..].iter().take(2);
        // A default value can be a function, and its edit can leave a parameter unused.
        let is_untouched =
            |body: &Piece| !self.part.checked.iter().any(|it| body.head < it.end && it.start < body.range.start);
        next.any(|body| body.head <= byte && self.is_blank(body.range.start) && is_untouched(body))
    }

    /// Whether these bytes declare names, and blanked code reads each of them that is at stake.
    fn is_used_in_blanks(&self, bytes: &Range<usize>) -> bool {
        let bindings = self.bindings.get_or_init(|| read_bindings(self.file, &self.facts.source.text));
        let from = bindings.partition_point(|binding| (binding.at as usize) < bytes.start);
        let mut within = bindings[from..].iter().take_while(|binding| (binding.at as usize) < bytes.end).peekable();
        within.peek().is_some()
            && within.all(|binding| !self.is_at_stake(binding.name) || self.has_use_in_blanks(binding))
    }

    /// Blanked code has no error, so the checker has found each of its names. A directive can hide that it has not, or
    /// that it gave up on something around the name.
    fn has_use_in_blanks(&self, binding: &Binding) -> bool {
        let is_global = LazyCell::new(|| is_global(self.program, binding.name));
        let is_near_directive = |at: u32| {
            self.units_around(at).any(|unit| directive_spans(self.facts.text(&unit.statement)).next().is_some())
        };
        let counts = |read: &Read| {
            self.is_blank(read.at) && !is_near_directive(read.at) && !(read.may_mean_a_global && *is_global)
        };
        binding.reads.iter().any(counts)
    }

    /// One error can stand for all names of an import, or of a pattern.
    fn names_a_word_at_stake(&self, bytes: &Range<usize>) -> bool {
        let is_at_stake = |name: Name| self.is_at_stake(name);
        let within = self
            .facts
            .aliases
            .iter()
            .filter(|it| (it.range.start as usize) < bytes.end && bytes.start < it.range.end as usize);
        let imported: Vec<Name> = within.filter_map(|alias| alias.to.local()).collect();
        if !imported.is_empty() {
            return imported.into_iter().any(is_at_stake);
        }
        let text = &self.facts.source.text;
        let code = text.get(bytes.clone()).unwrap_or(text);
        may_have_escaped_name(code) || words(code).map(Name::of).any(is_at_stake)
    }

    fn is_at_stake(&self, name: Name) -> bool {
        [name, Name::ANY].iter().any(|name| self.part.words_at_stake.contains(&name.bits()))
    }
}
