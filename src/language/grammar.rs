//! An outline from a tree-sitter grammar. A language says only what each sort of node is.

use std::ops::Range;

use tree_sitter::{Language, Node as SyntaxNode, Parser};

use super::outline::{Node, Outline, Role};
use crate::base::hash::{hash, mix};

/// What becomes of a node of the grammar.
pub enum Reading {
    /// Neither it nor anything in it counts: a comment, a comma.
    Layout,
    /// It only groups others, which take its place.
    Group,
    /// It counts towards the label of the node around it: an operator, a keyword.
    Sign,
    /// A node with this role, and with the name that it declares, assigns or calls.
    Node(Role, Option<u64>),
    /// A node that is known by this label, and is not entered.
    Leaf(Role, u64),
    /// Nodes that were read in another way. Their `end`s count from the first of them.
    Graft(Vec<Node>),
}

/// A node of the grammar, where the walk meets it.
pub struct Met<'m, 't> {
    pub node: SyntaxNode<'t>,
    /// Its field in its parent.
    pub field: Option<&'t str>,
    /// From the file inwards.
    pub ancestors: &'m [SyntaxNode<'t>],
    /// The index that it will have in the outline.
    pub index: usize,
}

impl<'t> Met<'_, 't> {
    /// The kind of the node so many levels up; the parent is at 1.
    pub fn above(&self, levels: usize) -> &'t str {
        self.ancestors.iter().rev().nth(levels - 1).map_or("", |node| node.kind())
    }
}

pub fn hash_of(text: &str, range: Range<usize>) -> u64 {
    hash(&text.as_bytes()[range])
}

/// The walk keeps its own stack, so no depth of nesting overflows the thread's.
pub fn outline(grammar: &Language, text: &str, mut read: impl FnMut(&Met) -> Reading) -> Outline {
    let mut outline = Outline::unparsed(text);
    let mut parser = Parser::new();
    parser.set_language(grammar).expect("the grammar was built for this parser");
    let Some(tree) = parser.parse(text, None) else { return outline };
    outline.parsed = true;

    let nodes = &mut outline.nodes;
    let mut cursor = tree.walk();
    let mut ancestors = vec![cursor.node()];
    // For each of `ancestors`, the node of the outline that holds its children.
    let mut holders = vec![0];
    let mut is_at_new_node = cursor.goto_first_child();
    while let Some(&holder) = holders.last() {
        if !is_at_new_node {
            nodes[holder].end = nodes.len();
            holders.pop();
            ancestors.pop();
            is_at_new_node = cursor.goto_parent() && cursor.goto_next_sibling();
            continue;
        }
        let (node, index) = (cursor.node(), nodes.len());
        let new = |role, label, name| Node {
            kind: node.kind_id(),
            role,
            label,
            name,
            range: node.byte_range(),
            end: index + 1,
        };
        let mut holder_of_children = None;
        match read(&Met { node, field: cursor.field_name(), ancestors: &ancestors, index }) {
            Reading::Layout => {}
            Reading::Group => holder_of_children = Some(holder),
            Reading::Sign => nodes[holder].label = mix((nodes[holder].label, hash_of(text, node.byte_range()))),
            Reading::Leaf(role, label) => nodes.push(new(role, label, None)),
            Reading::Graft(graft) => nodes.extend(graft.into_iter().map(|it| Node { end: index + it.end, ..it })),
            Reading::Node(role, name) => {
                nodes.push(new(role, 0, name));
                holder_of_children = Some(index);
            }
        }
        is_at_new_node = match holder_of_children {
            Some(inner) if cursor.goto_first_child() => {
                ancestors.push(node);
                holders.push(inner);
                true
            }
            _ => cursor.goto_next_sibling(),
        };
    }
    outline
}

/// The line that holds this byte, with its line end.
pub fn line_around(text: &str, byte: usize) -> Range<usize> {
    let start = text[..byte].rfind('\n').map_or(0, |at| at + 1);
    start..text[byte..].find('\n').map_or(text.len(), |at| byte + at + 1)
}
