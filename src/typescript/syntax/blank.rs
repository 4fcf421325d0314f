//! Blanks out code so that the checker skips it. Every name stays declared.

use std::borrow::Cow;
use std::ops::Range;

use oxc_ast::ast::Comment;

use super::facts::{Blank, Filling, Piece, PlainValues};
use super::lexical::has_pragma;
use crate::base::lines::{LineIndex, Utf16Offset};
use crate::base::source::Source;
use crate::base::text::utf16_len;
use crate::language::{Document, Shown, SpanMap};

impl Piece {
    pub fn blank(&self) -> Option<Blank> {
        let (open, close): (Cow<str>, _) = match self.filling? {
            Filling::Throw => ("{throw 0".into(), "}"),
            Filling::Super => ("{super();throw 0".into(), "}"),
            Filling::Never => ("0 as never".into(), ""),
            Filling::Return | Filling::ReturnIfVoid => ("{return".into(), "}"),
            Filling::Returning(values) => (format!("{{{}throw 0", returns_of(values)).into(), "}"),
            Filling::Markup { has_null: false } => ("(<a/>".into(), ")"),
            Filling::Markup { has_null: true } => ("(0?null:<a/>".into(), ")"),
        };
        let open = match &*self.assignments {
            "" => open,
            // Only a block can hold them.
            assignments => format!("{{{assignments}{}", open.strip_prefix('{')?).into(),
        };
        Some(Blank { range: self.range.clone(), open, close })
    }
}

/// Each value has a `return` of its own, as in the code: for a `const` type parameter, `0?true:null` is no constant.
fn returns_of(values: PlainValues) -> String {
    let spellings = [
        (PlainValues::NOTHING, ""),
        (PlainValues::MARKUP, "<a/>"),
        (PlainValues::NULL, " null"),
        (PlainValues::TRUE, " true"),
        (PlainValues::FALSE, " false"),
    ];
    let returned = spellings.iter().filter(|(value, _)| values.contains(*value));
    returned.map(|(_, spelling)| format!("if(0)return{spelling};")).collect()
}

/// Whether the code after an expression could be read as more of a filling: `() => {}⏎-1` are two statements.
fn could_continue(rest: &str) -> bool {
    let rest = rest.trim_start();
    rest.starts_with(['+', '-', '<', '/', '(', '[', '`']) && !rest.starts_with("//") && !rest.starts_with("/*")
}

impl Blank {
    /// The inside of one of `Facts::prose`.
    pub fn of_prose(comment: &Range<u32>) -> Self {
        Self { range: comment.start + 2..comment.end - 2, open: "".into(), close: "" }
    }

    /// False where there is no code to replace, or the filling could run into what follows it.
    pub fn fits_in(&self, text: &str) -> bool {
        let is_expression = matches!(self.close, "" | ")");
        let could_run_on = is_expression && could_continue(&text[self.range.end as usize..]);
        !self.range.is_empty() && !could_run_on
    }
}

/// The comments of several lines that mean nothing to the checker, but for the names that they link to. Documentation can
/// be most of a file. Each starts its line, and so ends the search for a directive however many lines are left of it.
pub fn prose(text: &str, comments: &[Comment]) -> Vec<Range<u32>> {
    let is_prose = |comment: &&Comment| {
        let words = comment.span.source_text(text);
        text[..comment.span.start as usize].trim_end_matches([' ', '\t']).ends_with('\n')
            && words.contains('\n')
            && !["@ts-", "@jsx", "@internal"].iter().any(|pragma| has_pragma(words, pragma))
    };
    comments.iter().filter(is_prose).map(|comment| comment.span.start..comment.span.end).collect()
}

fn first_line_end(text: &str, within: Range<usize>) -> Option<Range<usize>> {
    let (at, end) = text[within.clone()].match_indices(['\n', '\r', '\u{2028}', '\u{2029}']).next()?;
    let start = within.start + at;
    Some(start..start + if text[start..within.end].starts_with("\r\n") { 2 } else { end.len() })
}

/// `original` with a filling in place of each of `blanks`, which are in order and apart.
pub fn blanked(original: &Source, blanks: &[Blank]) -> Document {
    let (text, lines) = (&*original.text, LineIndex::new(&original.text));
    let (mut shown, mut map, mut length) = (String::new(), SpanMap::default(), 0);
    let mut keep = |bytes: Range<usize>, then: &str| {
        let kept = lines.utf16(bytes.start)..lines.utf16(bytes.end);
        map.push(kept.clone(), Utf16Offset(length));
        length += kept.end.0 - kept.start.0 + utf16_len(then);
        shown.extend([&text[bytes], then]);
    };
    let mut copied_to = 0;
    for Blank { range, open, close } in blanks {
        let range = range.start as usize..range.end as usize;
        // One line end stays: it can end a statement, the reach of a directive, and the span of an error.
        match first_line_end(text, range.clone()) {
            Some(line_end) => {
                keep(copied_to..range.start, open);
                keep(line_end, close);
            }
            None => keep(copied_to..range.start, &format!("{open}{close}")),
        }
        copied_to = range.end;
    }
    keep(copied_to..text.len(), "");
    Document { original: original.clone(), shown: Some(Shown { text: Source::new(&shown), map }) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::typescript::syntax::read_facts;

    /// The text without its outermost pieces that can be blanked.
    fn without_pieces(file: &str, text: &str) -> String {
        let facts = read_facts(file, &Source::new(text));
        let mut blanks: Vec<Blank> = facts
            .pieces
            .iter()
            .filter(|it| it.is_sealed_and_can_go())
            .filter_map(Piece::blank)
            .filter(|it| it.fits_in(text))
            .collect();
        blanks.dedup_by(|inner, outer| inner.range.end <= outer.range.end);
        blanked(&facts.source, &blanks).shown_text().text.to_string()
    }

    #[test]
    fn names_and_one_line_end_stay() {
        let text = "export function f(a: A): B {\r\n  return '🎉';\n}\nconst g =\n  f(1);\ninterface I { a: 1 }";
        assert_eq!(without_pieces("/a.ts", text), text.replace("{\r\n  return '🎉';\n", "{throw 0\r\n"));
        let facts = read_facts("/a.ts", &Source::new(text));
        let names_only: Vec<Blank> = facts.units.iter().filter_map(|unit| unit.blank.clone()).collect();
        let document = blanked(&facts.source, &names_only);
        let shown = &*document.shown_text().text;
        assert_eq!(shown, "export function f(){\r\n}\nconst g:any=0\n;\ninterface I{}");
        let place = |text: &str, word: &str| Utf16Offset(utf16_len(&text[..text.find(word).unwrap()]));
        for word in ["f(", "\r", "const", "interface"] {
            assert_eq!(document.nearest_original(place(shown, word)), place(text, word), "{word}");
        }
        assert_eq!(document.nearest_original(place(shown, "any")), place(text, " =\n"));
    }

    #[test]
    fn a_filling_has_the_result_of_the_code() {
        for (code, shown) in [
            ("it('a', () => { check(1); });", "it('a', () => {return});"),
            ("const a = () => { if (b) return; c(); };", "const a = () => {return};"),
            ("const A = () => <b>{text}</b>;", "const A = () => (<a/>);"),
            (
                "function A() { if (on) return <b />; return null; }",
                "function A() {if(0)return<a/>;if(0)return null;throw 0}",
            ),
            (
                "const a = () => { if (b) return; if (c) return true; };",
                "const a = () => {if(0)return;if(0)return true;throw 0};",
            ),
            ("class A { b: B = { c: 1000000 }; }", "class A { b: B = 0 as never; }"),
        ] {
            assert_eq!(without_pieces("/a.tsx", code), shown);
        }
    }

    #[test]
    fn only_long_comments_that_start_a_line_and_say_nothing_to_the_checker_are_prose() {
        let kept = [
            "/** one line */",
            "a; /* after\n code */",
            "/*\n@ts-ignore */",
            "/**\n * @internal\n */",
            "/*\n@JSX h */",
        ];
        let text = format!("export {{}};\n{}\n  /**\n   * Sums.\n   */\nlet b;", kept.join("\n"));
        let facts = read_facts("/a.ts", &Source::new(&text));
        let blanks: Vec<Blank> = facts.prose.iter().map(Blank::of_prose).collect();
        assert_eq!(*blanked(&facts.source, &blanks).shown_text().text, text.replace("*\n   * Sums.\n   ", "\n"));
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
            "function a(b: B) { if (on) return b ? true : false; throw 0; }",
            "function a() { check(); return true; }",
            "function a() { switch (b()) { case 1: return; } }",
            "const A = () => <>{b()}</>;",
            "define({ data(): number { return this ? 1 : 2; } });",
        ] {
            assert_eq!(without_pieces("/a.tsx", text), text);
        }
    }

    #[test]
    fn one_assignment_of_a_variable_is_enough() {
        let text = "let a: A; function f(): void { a = 1000; b(); } function g(): void { a = 20000; }";
        let shown = "let a: A; function f(): void {a=0;throw 0} function g(): void {throw 0}";
        assert_eq!(without_pieces("/a.ts", text), shown);
    }
}
