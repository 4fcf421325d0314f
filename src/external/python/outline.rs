//! A Python file's syntax tree, for following its errors through an edit.

use tree_sitter::Node;

use super::markers;
use crate::base::hash::hash;
use crate::language::grammar::{self, Met, Reading, hash_of};
use crate::language::{Outline, Role};

pub fn outline(text: &str) -> Outline {
    let mut found = Vec::new();
    let mut outline = grammar::outline(&tree_sitter_python::LANGUAGE.into(), text, |met| {
        found.extend(markers::at(text, met));
        read(text, met)
    });
    found.sort_by_key(|marker| marker.range.start);
    outline.markers = found;
    outline
}

fn read(text: &str, met: &Met) -> Reading {
    let node = met.node;
    let own_text = || hash_of(text, node.byte_range());
    let named_by = |field| name_in(text, node.child_by_field_name(field)?);
    match node.kind() {
        "comment" | "line_continuation" | "(" | ")" | "," | ";" | "string_start" | "string_end" => Reading::Layout,
        _ if !node.is_named() => Reading::Sign,
        "block" | "parenthesized_expression" | "argument_list" | "parameters" | "decorated_definition" => {
            Reading::Group
        }
        "expression_statement" if node.named_child(0).is_some_and(|it| it.kind() == "assignment") => Reading::Group,
        "function_definition" | "class_definition" => Reading::Node(Role::Declaration, named_by("name")),
        "assignment" if is_member(met) && named_by("left").is_some() => {
            Reading::Node(Role::Declaration, named_by("left"))
        }
        "assignment" => Reading::Node(Role::Statement, named_by("left")),
        "return_statement" => Reading::Node(Role::Return, None),
        "call" => Reading::Node(Role::Other, named_by("function")),
        "keyword_argument" => Reading::Node(Role::Other, named_by("name")),
        "dotted_name" | "relative_import" if is_module_name(met) => Reading::Leaf(Role::Module, own_text()),
        "dotted_name" => Reading::Group,
        "identifier" => Reading::Leaf(role_of_name(met), own_text()),
        kind if kind.ends_with("_statement") || kind == "decorator" => Reading::Node(Role::Statement, None),
        "elif_clause" | "else_clause" | "except_clause" | "case_clause" => Reading::Node(Role::Statement, None),
        kind if kind == "string_content" || node.child_count() == 0 => Reading::Leaf(Role::Other, own_text()),
        _ => Reading::Node(Role::Other, None),
    }
}

/// The `total` of `total` and of `cart.total`.
fn name_in(text: &str, node: Node) -> Option<u64> {
    let name = node.child_by_field_name("attribute").unwrap_or(node);
    (name.kind() == "identifier").then(|| hash(text[name.byte_range()].as_bytes()))
}

/// Whether an assignment stands directly in a module or a class.
fn is_member(met: &Met) -> bool {
    let mut around = met.ancestors.iter().rev().map(Node::kind);
    matches!(around.find(|it| !matches!(*it, "expression_statement" | "block")), Some("module" | "class_definition"))
}

fn is_module_name(met: &Met) -> bool {
    met.field == Some("module_name") || met.above(1) == "import_statement" || met.above(2) == "import_statement"
}

fn role_of_name(met: &Met) -> Role {
    match (met.above(1), met.field) {
        ("function_definition" | "class_definition" | "named_expression", Some("name"))
        | ("default_parameter" | "typed_default_parameter", Some("name"))
        | ("assignment" | "for_statement" | "for_in_clause", Some("left"))
        | ("aliased_import", Some("alias"))
        | ("parameters" | "lambda_parameters" | "typed_parameter" | "pattern_list" | "as_pattern_target", _) => {
            Role::Definition
        }
        ("dotted_name", _) if met.above(2) == "import_from_statement" => Role::Binding,
        _ => Role::Reference,
    }
}
