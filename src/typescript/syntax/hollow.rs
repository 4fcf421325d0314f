//! Blanks out code so that the checker skips it. Every name stays declared, and every offset and line stays in place.

use std::ops::Range;

use oxc_ast::ast::Declaration;
use oxc_span::GetSpan;

use super::facts::{Facts, Level, Unit};

/// Code that can be blanked, with what must then open and close it for the file to parse.
#[derive(Debug, Clone)]
pub struct Hollow {
    pub range: Range<u32>,
    pub open: &'static str,
    pub close: &'static str,
}

impl Hollow {
    /// An enum or a namespace has none: what it holds decides what kind of name it is.
    pub fn of(declaration: &Declaration) -> Option<Self> {
        let (open, close) = match declaration {
            Declaration::FunctionDeclaration(_) => ("(){", "}"),
            Declaration::ClassDeclaration(_) | Declaration::TSInterfaceDeclaration(_) => ("{", "}"),
            Declaration::TSTypeAliasDeclaration(_) => ("=0", ";"),
            _ => return None,
        };
        Some(Self { range: declaration.id()?.span.end..declaration.span().end, open, close })
    }

    /// An arrow function, because no line after one can continue it.
    pub fn expression(range: Range<u32>) -> Self {
        Self { range, open: "()=>{", close: "}" }
    }
}

impl Unit {
    /// What can go while its type is `needed`, or while only its name is.
    pub fn hollows(&self, facts: &Facts, needed: bool) -> Vec<Hollow> {
        if self.pinned {
            return Vec::new();
        }
        if let Some(all) = self.hollow.as_ref().filter(|_| !needed) {
            return vec![all.clone()];
        }
        // Within an argument, a body that mentions `this` changes when its function is inferred.
        let (mut hollows, mut end) = (Vec::new(), 0);
        for region in &self.regions {
            let range = region.range.clone();
            if region.level == Level::Sealed && range.start >= end {
                let text = facts.text(&range);
                let is_block = text.starts_with('{') && text.ends_with('}');
                hollows.push(if is_block {
                    Hollow { range, open: "{", close: "}" }
                } else {
                    Hollow::expression(range)
                });
            }
            end = end.max(region.range.end);
        }
        hollows
    }
}

/// `text` without `hollows`, which are in order and apart. One that has no room for its filling stays as it is.
pub fn hollowed(text: &str, hollows: &[Hollow]) -> String {
    let (mut result, mut at) = (String::with_capacity(text.len()), 0);
    for Hollow { range, open, close } in hollows {
        let range = range.start as usize..range.end as usize;
        let mut blank = String::with_capacity(range.len());
        for letter in text[range.clone()].chars() {
            match letter {
                '\n' | '\r' | '\u{2028}' | '\u{2029}' => blank.push(letter),
                _ => blank.push_str(&"  "[..letter.len_utf16()]),
            }
        }
        let Some(inside) = blank.strip_suffix(&" ".repeat(close.len())) else { continue };
        let Some((before, after)) = inside.split_once(&" ".repeat(open.len())) else { continue };
        result.extend([&text[at..range.start], before, open, after, close]);
        at = range.end;
    }
    result + &text[at..]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::source::Source;
    use crate::typescript::syntax::read_facts;

    fn without(text: &str, needed: bool) -> String {
        let facts = read_facts("/a.ts", &Source::new(text));
        hollowed(text, &facts.units.iter().flat_map(|unit| unit.hollows(&facts, needed)).collect::<Vec<_>>())
    }

    #[test]
    fn names_offsets_and_lines_stay() {
        let text = "export function f(a: A): B {\r\n  return '🎉';\n}\nconst g =\n  f(1);\ninterface I { a: 1 }";
        assert_eq!(without(text, true), text.replace("return '🎉';", &" ".repeat(12)));
        assert_eq!(
            without(text, false),
            "export function f(){        \r\n              \n}\nconst g  \n:any  ;\ninterface I{       }"
        );
    }

    #[test]
    fn code_that_shapes_the_program_or_its_flow_stays() {
        let text = "let a: A; export function f(): void { a = 1; } export function g(): void { import('./b'); }";
        assert_eq!(without(text, false), text);
    }
}
