//! Tells from an edit's text alone that it adds no suppression. In doubt the file is parsed.

use crate::base::path::extension;
use crate::base::text::{is_word, words};
use crate::language::{Edit, Suspicion};
use crate::typescript::syntax::has_pragma;

/// How far above an edit a directive or the start of a cast is looked for.
const BYTES_ABOVE: usize = 2000;

pub fn may_add_suppression(edit: &Edit) -> Suspicion {
    let above = &edit.above[edit.above.floor_char_boundary(edit.above.len().saturating_sub(BYTES_ABOVE))..];
    let code_words = || without_prose(above, edit.added).flat_map(words);
    let names_loose_type = code_words().any(|word| matches!(word, "any" | "never"));
    // `type Loose = any` makes an `any-cast` of each `as Loose`, and `never` an `unsafe-cast`.
    let may_be_in_alias = || {
        let paragraph = above.rsplit("\n\n").next().unwrap_or_default();
        paragraph.lines().chain(edit.added.lines()).any(may_declare_alias)
    };
    if has_directive(edit.added)
        || edit.added.contains("@type")
        || ends_in_directive(above)
        || may_revive_text(edit)
        || (names_loose_type && may_be_in_alias())
    {
        return Suspicion::Anywhere;
    }
    let may_cast = code_words().any(|word| matches!(word, "as" | "module"))
        || (extension(edit.file) != "tsx" && may_open_assertion(edit.added))
        || ends_inside_cast(above)
        || above.trim_end().ends_with('<');
    if may_cast { Suspicion::AtEdit } else { Suspicion::None }
}

/// The lines of `added` but those that are plainly all comment, where "as" and "any" are English.
fn without_prose<'t>(above: &str, added: &'t str) -> impl Iterator<Item = &'t str> {
    let continues_doc = |line: &str| line.starts_with('*') && !line.contains("*/");
    let opens_doc = |line: &str| line.starts_with("/**") && !line.contains("*/");
    let mut is_in_doc = above.lines().rev().map(str::trim).find(|line| !continues_doc(line)).is_some_and(opens_doc);
    added.lines().map(str::trim).filter(move |line| {
        is_in_doc = opens_doc(line) || (is_in_doc && continues_doc(line));
        let is_comment = is_in_doc || (line.starts_with("//") && !line.contains("*/"));
        // In a template, such a line can still hold code, or end the template.
        let closes_template = !line.matches('`').count().is_multiple_of(2);
        !is_comment || line.contains("${") || closes_template
    })
}

/// `type Name =` or `type Name<`, which an import and a sentence do not have.
fn may_declare_alias(line: &str) -> bool {
    line.contains("@typedef")
        || line.match_indices("type ").any(|(at, word)| {
            let rest = line[at + word.len()..].trim_start().trim_start_matches(is_word).trim_start();
            rest.is_empty() || rest.starts_with(['=', '<'])
        })
}

fn has_directive(text: &str) -> bool {
    has_pragma(text, "@ts-")
}

/// The `<` of `<Loose>value`. After a name it compares or opens type arguments.
fn may_open_assertion(text: &str) -> bool {
    const BEFORE_A_VALUE: &[&str] = &[
        "",
        "await",
        "case",
        "default",
        "delete",
        "do",
        "else",
        "in",
        "instanceof",
        "of",
        "return",
        "throw",
        "typeof",
        "void",
        "yield",
    ];
    text.match_indices('<').any(|(at, _)| {
        let before = text[..at].trim_end_matches([' ', '\t']);
        BEFORE_A_VALUE.contains(&&before[before.trim_end_matches(is_word).len()..])
    })
}

/// A directive covers the next line of code, whatever that has become.
fn ends_in_directive(above: &str) -> bool {
    for line in above.lines().rev().map(str::trim) {
        if has_directive(line) {
            return true;
        }
        if !line.is_empty() && !line.starts_with("//") {
            return false;
        }
    }
    false
}

/// The type of a cast can run over several lines, and the edit may be in a later one.
fn ends_inside_cast(above: &str) -> bool {
    above.match_indices(" as").any(|(at, word)| {
        let rest = &above[at + word.len()..];
        !rest.starts_with(is_word) && is_unfinished_type(rest)
    })
}

fn is_unfinished_type(text: &str) -> bool {
    let mut depth = 0;
    for letter in text.replace("=>", "").chars() {
        match letter {
            '(' | '[' | '{' | '<' => depth += 1,
            ')' | ']' | '}' | '>' | ';' | ',' if depth == 0 => return false,
            ')' | ']' | '}' | '>' => depth -= 1,
            _ => {}
        }
    }
    true
}

/// Old text comes to life when a comment or a template around it is opened or closed elsewhere, or when the code above a
/// `@ts-nocheck` goes. And a JavaScript file is no longer checked when its `@ts-check` goes or has code put above it.
fn may_revive_text(edit: &Edit) -> bool {
    let is_unbalanced = |text: &str| {
        text.matches("/*").count() != text.matches("*/").count() || !text.matches('`').count().is_multiple_of(2)
    };
    let switches_checks = |line: &str| has_directive(line) && line.to_ascii_lowercase().contains("check");
    let is_above_all_code = skip_comments(edit.above).is_empty();
    is_unbalanced(edit.removed)
        || is_unbalanced(edit.added)
        || has_directive(edit.removed)
        || (is_above_all_code && has_directive(edit.below) && edit.below.lines().any(switches_checks))
}

/// The text from its first token on.
fn skip_comments(text: &str) -> &str {
    let mut rest = text.trim_start();
    loop {
        let end = if rest.starts_with("/*") {
            "*/"
        } else if rest.starts_with("//") || rest.starts_with("#!") {
            "\n"
        } else {
            return rest;
        };
        rest = rest.split_once(end).map_or("", |(_, after)| after.trim_start());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_suspicious(above: &str, added: &str) -> bool {
        may_add_suppression(&Edit { file: "/a.ts", above, removed: "  return 1;\n", added, below: "}\n" })
            != Suspicion::None
    }

    #[test]
    fn ordinary_edits_need_no_parse() {
        let above = "import * as fs from 'fs';\n// @ts-ignore\nconst a = b as any;\nfunction f() {\n";
        for added in ["  return many < 2;\n", "  const m = new Map<string, number>();\n", "  return `${a!.b}`;\n", ""] {
            assert!(!is_suspicious(above, added), "{added}");
        }
    }

    #[test]
    fn a_loose_type_matters_in_an_alias_and_not_in_a_signature() {
        assert!(is_suspicious("export type Loose =\n", "  | any;\n"));
        assert!(!is_suspicious("import type { A } from './a';\n", "function f(a: any, b: never) {\n"));
    }

    #[test]
    fn prose_is_no_cast() {
        assert!(!is_suspicious("/**\n * Sums.\n", " * As fast as any.\n"));
        assert!(!is_suspicious("", "// as before\n"));
        assert!(is_suspicious("const a = b\n", "  * c as any;\n"));
        assert!(is_suspicious("/**\n", " */ a as any;\n"));
        assert!(is_suspicious("const a = `\n", "// ${b as any}\n"));
    }

    #[test]
    fn an_edit_is_judged_with_what_it_continues() {
        assert!(is_suspicious("const a = b as {\n  c: string;\n", "  d: Loose;\n"));
        assert!(is_suspicious("// @ts-ignore\n\n// why\n", "a.b();\n"));
        assert!(is_suspicious("", "return<Loose>a;\n"));
    }
}
