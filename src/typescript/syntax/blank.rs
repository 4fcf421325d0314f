//! Blanks out code so that the checker skips it. Every name stays declared, and every offset and line stays in place.

use std::ops::Range;

use super::facts::{Blank, Facts, Level, Unit};
use crate::base::lines::{LineIndex, Utf16Offset};
use crate::base::source::Source;
use crate::language::{Document, Shown, SpanMap};

impl Unit {
    /// What can go while only its name is needed.
    pub fn blanks_keeping_name(&self, facts: &Facts) -> Vec<Blank> {
        match &self.blank {
            Some(all) if !self.pinned => vec![all.clone()],
            _ => self.blanks_keeping_type(facts),
        }
    }

    /// What can go while its type is needed.
    pub fn blanks_keeping_type(&self, facts: &Facts) -> Vec<Blank> {
        if self.pinned {
            return Vec::new();
        }
        let (mut blanks, mut end) = (Vec::new(), 0);
        for region in &self.regions {
            // Sealed code within inferred code stays: whether it mentions `this` changes what a call infers.
            if region.level == Level::Sealed && region.range.start >= end && !region.must_stay {
                let text = facts.text(&region.range);
                let is_block = text.starts_with('{') && text.ends_with('}');
                blanks.push(if is_block {
                    Blank::block(region.range.clone())
                } else {
                    Blank::expression(region.range.clone())
                });
            }
            end = end.max(region.range.end);
        }
        blanks
    }
}

/// Whether the code after an expression could be read as more of a filling: `() => {}⏎-1` are two statements.
fn could_continue(rest: &str) -> bool {
    let rest = rest.trim_start();
    rest.starts_with(['+', '-', '<', '/']) && !rest.starts_with("//") && !rest.starts_with("/*")
}

/// Spaces and the filling, in place of `code`. `None` where no line of it has room for the filling.
fn filling(code: &str, blank: &Blank) -> Option<String> {
    let mut spaces = String::with_capacity(code.len());
    for letter in code.chars() {
        match letter {
            '\n' | '\r' | '\u{2028}' | '\u{2029}' => spaces.push(letter),
            _ => spaces.push_str(&"  "[..letter.len_utf16()]),
        }
    }
    let inside = spaces.strip_suffix(&" ".repeat(blank.close.len()))?;
    let (before, after) = inside.split_once(&" ".repeat(blank.open.len()))?;
    Some([before, blank.open, after, blank.close].concat())
}

/// `original` without `blanks`, which are in order and apart. One that cannot be filled stays as it is.
pub fn blanked(original: &Source, blanks: &[Blank]) -> Document {
    let (text, lines) = (&*original.text, LineIndex::new(&original.text));
    let (mut shown, mut map, mut copied_to) = (String::with_capacity(text.len()), SpanMap::default(), 0);
    let mut keep = |bytes: Range<usize>, shown: &mut String| {
        let start: Utf16Offset = lines.utf16(bytes.start);
        map.push(start..lines.utf16(bytes.end), start);
        shown.push_str(&text[bytes]);
    };
    for blank in blanks {
        let range = blank.range.start as usize..blank.range.end as usize;
        if blank.close.is_empty() && could_continue(&text[range.end..]) {
            continue;
        }
        let Some(filled) = filling(&text[range.clone()], blank) else { continue };
        keep(copied_to..range.start, &mut shown);
        shown.push_str(&filled);
        copied_to = range.end;
    }
    keep(copied_to..text.len(), &mut shown);
    Document { original: original.clone(), shown: Some(Shown { text: Source::new(&shown), map }) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::typescript::syntax::read_facts;

    fn without(text: &str, blanks_of: fn(&Unit, &Facts) -> Vec<Blank>) -> String {
        let facts = read_facts("/a.ts", &Source::new(text));
        let blanks: Vec<Blank> = facts.units.iter().flat_map(|unit| blanks_of(unit, &facts)).collect();
        blanked(&facts.source, &blanks).shown_text().text.to_string()
    }

    #[test]
    fn names_offsets_and_lines_stay() {
        let text = "export function f(a: A): B {\r\n  return '🎉';\n}\nconst g =\n  f(1);\ninterface I { a: 1 }";
        assert_eq!(
            without(text, Unit::blanks_keeping_type),
            text.replace("{\r\n  return '🎉';", " \r\n{throw 0      ")
        );
        assert_eq!(
            without(text, Unit::blanks_keeping_name),
            "export function f(){        \r\n              \n}\nconst g  \n:any  ;\ninterface I{       }"
        );
    }

    #[test]
    fn code_that_shapes_the_program_or_its_flow_stays() {
        let text = "let a: A; export function f(): void { a = 1; } export function g(): void { import('./b'); }";
        assert_eq!(without(text, Unit::blanks_keeping_name), text);
    }
}
