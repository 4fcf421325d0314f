//! The places where Python code silences a checker.

use tree_sitter::Node;

use crate::base::hash::hash;
use crate::base::text::words;
use crate::language::grammar::{Met, line_around};
use crate::language::{Covers, Marker};
use crate::protocol::SuppressionKind;

/// Those whose `# name: ignore` one of the checkers obeys.
const PREFIXES: &[&str] = &["type", "ty", "pyright"];

pub fn at(text: &str, met: &Met) -> Option<Marker> {
    let mut range = met.node.byte_range();
    let written = &text[range.clone()];
    let names = |node: Node, name| words(&text[node.byte_range()]).any(|word| word == name);
    let (kind, covers) = match met.node.kind() {
        "comment" => directive(text, met)?,
        "function_definition" | "class_definition" if met.field == Some("definition") => {
            let mut decorators = std::iter::successors(met.node.prev_named_sibling(), Node::prev_named_sibling);
            range = decorators.find(|it| it.kind() == "decorator" && names(*it, "no_type_check"))?.byte_range();
            (SuppressionKind::NoTypeCheck, Covers::Value(met.index))
        }
        "type" if met.above(1) != "type_parameter" && names(met.node, "Any") => {
            (SuppressionKind::AnyAnnotation, Covers::Type(met.index))
        }
        "call" if names(type_of_cast(text, met.node)?, "Any") => (SuppressionKind::AnyCast, Covers::Value(met.index)),
        _ => return None,
    };
    // `ignore[a]` silences less than `ignore[a, b]`, so the one does not pass for the other.
    let form = if met.node.kind() == "comment" {
        directives_in(written).map(hash_of_words).fold(0, u64::wrapping_add)
    } else {
        0
    };
    Some(Marker { kind, range, covers, form })
}

fn hash_of_words((name, said): (&str, &str)) -> u64 {
    let rules = said.split_inclusive(']').next().unwrap_or(said);
    hash([name].into_iter().chain(words(rules)).collect::<Vec<_>>().join(" ").as_bytes())
}

/// The `int` of `cast(int, value)`.
fn type_of_cast<'t>(text: &str, call: Node<'t>) -> Option<Node<'t>> {
    let callee = call.child_by_field_name("function")?;
    let name = callee.child_by_field_name("attribute").unwrap_or(callee);
    if &text[name.byte_range()] != "cast" {
        return None;
    }
    call.child_by_field_name("arguments")?.named_child(0)
}

/// Each `name: words` of a comment that is addressed to a checker. A comment can hold several, each after a `#`.
fn directives_in(comment: &str) -> impl Iterator<Item = (&str, &str)> {
    let parts = comment.split('#').filter_map(|part| part.split_once(':'));
    parts.map(|(name, said)| (name.trim(), said.trim())).filter(|(name, _)| PREFIXES.contains(name) || *name == "mypy")
}

fn directive(text: &str, met: &Met) -> Option<(SuppressionKind, Covers)> {
    let range = met.node.byte_range();
    let line = line_around(text, range.start);
    let is_comment_or_blank = |line: &str| line.trim().is_empty() || line.trim_start().starts_with('#');
    directives_in(&text[range.clone()]).find_map(|(name, said)| {
        let ignores = PREFIXES.contains(&name) && words(said).next() == Some("ignore");
        // `# mypy: ignore-errors` and `# pyright: basic` set options for the file, wherever they stand.
        let sets_options = matches!(name, "mypy" | "pyright") && !ignores && said != "strict";
        if sets_options || (ignores && text[..range.end].lines().all(is_comment_or_blank)) {
            return Some((SuppressionKind::NoTypeCheck, Covers::File));
        }
        ignores.then(|| {
            // On a line of its own, it stands for the next line of code.
            let mut covered = line.clone();
            while covered.end < text.len() && is_comment_or_blank(&text[covered.clone()]) {
                covered = line_around(text, covered.end);
            }
            (SuppressionKind::TypeIgnore, Covers::Line(covered))
        })
    })
}
