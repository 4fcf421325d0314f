//! Blanks out code so that the checker skips it. Every name stays declared, and every offset and line stays in place.

use std::ops::Range;

use super::facts::{Blank, Filling, Piece};
use crate::base::lines::{LineIndex, Utf16Offset};
use crate::base::source::Source;
use crate::language::{Document, Shown, SpanMap};

impl Piece {
    pub fn blank(&self) -> Option<Blank> {
        let (open, close) = match self.filling? {
            Filling::Throw => ("{throw 0", "}"),
            Filling::Super => ("{super();throw 0", "}"),
            Filling::Never => ("0 as never", ""),
            Filling::Return => ("{return", "}"),
            Filling::Markup { has_null: false, is_block: true } => ("{return<a/>", "}"),
            Filling::Markup { has_null: true, is_block: true } => ("{return 0?null:<a/>", "}"),
            Filling::Markup { has_null: false, is_block: false } => ("(<a/>", ")"),
            Filling::Markup { has_null: true, is_block: false } => ("(0?null:<a/>", ")"),
        };
        let open = match &*self.assignments {
            "" => open.into(),
            // Only a block can hold them.
            assignments => format!("{{{assignments}{}", open.strip_prefix('{')?).into(),
        };
        Some(Blank { range: self.range.clone(), open, close })
    }
}

/// Whether the code after an expression could be read as more of a filling: `() => {}⏎-1` are two statements.
fn could_continue(rest: &str) -> bool {
    let rest = rest.trim_start();
    rest.starts_with(['+', '-', '<', '/', '(', '[', '`']) && !rest.starts_with("//") && !rest.starts_with("/*")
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
    Some([before, &blank.open, after, blank.close].concat())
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
        if matches!(blank.close, "" | ")") && could_continue(&text[range.end..]) {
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

    /// The text without its outermost pieces that can be blanked.
    fn without_pieces(file: &str, text: &str) -> String {
        let facts = read_facts(file, &Source::new(text));
        let mut blanks: Vec<Blank> = facts.pieces.iter().filter_map(Piece::blank).collect();
        blanks.dedup_by(|inner, outer| inner.range.end <= outer.range.end);
        blanked(&facts.source, &blanks).shown_text().text.to_string()
    }

    #[test]
    fn names_offsets_and_lines_stay() {
        let text = "export function f(a: A): B {\r\n  return '🎉';\n}\nconst g =\n  f(1);\ninterface I { a: 1 }";
        assert_eq!(without_pieces("/a.ts", text), text.replace("{\r\n  return '🎉';", " \r\n{throw 0      "));
        let facts = read_facts("/a.ts", &Source::new(text));
        let names_only: Vec<Blank> = facts.units.iter().filter_map(|unit| unit.blank.clone()).collect();
        assert_eq!(
            &*blanked(&facts.source, &names_only).shown_text().text,
            "export function f(){        \r\n              \n}\nconst g  \n:any  ;\ninterface I{       }"
        );
    }

    #[test]
    fn a_filling_has_the_result_of_the_code() {
        for (code, shown) in [
            ("it('a', () => { check(1); });", "it('a', () => {return     });"),
            ("const a = () => { if (b) return; c(); };", "const a = () => {return               };"),
            ("const A = () => <b>{text}</b>;", "const A = () => (<a/>       );"),
            ("function A() { return on ? <b /> : null; }", "function A() {return 0?null:<a/>         }"),
            ("class A { b: B = { c: 1000000 }; }", "class A { b: B = 0 as never    ; }"),
        ] {
            assert_eq!(without_pieces("/a.tsx", code), shown);
        }
    }

    #[test]
    fn code_that_shapes_the_program_its_flow_or_a_type_stays() {
        for text in [
            "let a: A; export function f(): void { (a as B) = 100000; }",
            "let a: A; export const f = (): A => (a = 100000000000000);",
            "export function g(): void { import('./b'); }",
            "const stop = () => { fail('at once'); };",
            "tasks.push(() => { fail('at once'); });",
            "check(value, () => { fail('at once'); });",
            "function A() { if (on) return <b>text</b>; }",
            "define({ data(): number { return this ? 1 : 2; } });",
        ] {
            assert_eq!(without_pieces("/a.tsx", text), text);
        }
    }

    #[test]
    fn one_assignment_of_a_variable_is_enough() {
        let text = "let a: A; function f(): void { a = 1000; b(); } function g(): void { a = 20000; }";
        let shown = "let a: A; function f(): void {a=0;throw 0     } function g(): void {throw 0     }";
        assert_eq!(without_pieces("/a.ts", text), shown);
    }
}
