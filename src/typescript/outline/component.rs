//! The outline of a Vue or Svelte component: its markup, with the outline of each script in its place.

use std::ops::Range;

use tree_sitter::Node as Markup;

use crate::base::hash::hash;
use crate::base::text::is_word;
use crate::language::grammar::{self, Met, Reading, hash_of};
use crate::language::{Covers, Marker, Node, Outline, Role};
use crate::protocol::SuppressionKind;

/// Keeps the kinds of the markup's nodes apart from those of a script's.
const MARKUP_KINDS: u16 = 1000;
const WORD: u16 = 2000;

const DIRECTIVES: [(&str, SuppressionKind); 3] = [
    ("@vue-ignore", SuppressionKind::VueIgnore),
    ("@vue-expect-error", SuppressionKind::VueExpectError),
    ("@vue-skip", SuppressionKind::VueSkip),
];

/// `read_script` is given a script's extension and its text.
pub fn outline(text: &str, read_script: impl Fn(&str, &str) -> Outline) -> Outline {
    let mut reader = Reader { text, markers: Vec::new(), pending: Vec::new(), scripts: Vec::new(), opts_in: false };
    let mut outline = grammar::outline(&tree_sitter_html::LANGUAGE.into(), text, |met| reader.read(met, &read_script));
    for (index, node) in outline.nodes.iter_mut().enumerate().skip(1) {
        if node.kind != WORD && !reader.scripts.iter().any(|script| script.contains(&index)) {
            node.kind = node.kind.saturating_add(MARKUP_KINDS);
        }
    }
    reader.markers.sort_by_key(|marker| marker.range.start);
    Outline { markers: reader.markers, opts_in: reader.opts_in, ..outline }
}

struct Reader<'t> {
    text: &'t str,
    markers: Vec<Marker>,
    /// The directives that wait for the element or the text that they are about.
    pending: Vec<(SuppressionKind, Range<usize>)>,
    /// The indexes of each script's nodes.
    scripts: Vec<Range<usize>>,
    opts_in: bool,
}

impl Reader<'_> {
    fn read(&mut self, met: &Met, read_script: &dyn Fn(&str, &str) -> Outline) -> Reading {
        let (node, range) = (met.node, met.node.byte_range());
        match node.kind() {
            "comment" => {
                let said = self.text[range.clone()].trim_start_matches("<!--").trim_start();
                let directive = DIRECTIVES.iter().find(|(name, _)| said.starts_with(name));
                self.pending.extend(directive.map(|(_, kind)| (*kind, range)));
                Reading::Layout
            }
            "element" => {
                self.cover(met.index);
                let tag = node.named_child(0).and_then(|start| start.named_child(0));
                Reading::Node(Role::Statement, tag.map(|name| hash_of(self.text, name.byte_range())))
            }
            "attribute" => Reading::Node(Role::Other, node.child(0).map(|it| hash_of(self.text, it.byte_range()))),
            "raw_text" if met.above(1) == "script_element" => self.script(met, read_script),
            "tag_name" | "attribute_name" | "attribute_value" => Reading::Graft(self.words(range, met.index, None)),
            "text" => {
                self.cover(met.index);
                Reading::Graft(self.words(range, met.index, Some(Role::Statement)))
            }
            "end_tag" | "style_element" => Reading::Layout,
            _ => Reading::Group,
        }
    }

    fn cover(&mut self, index: usize) {
        let marker = |(kind, range)| Marker { kind, range, covers: Covers::Value(index), form: 0 };
        self.markers.extend(self.pending.drain(..).map(marker));
    }

    /// The words and signs in `range`, below one node. Which of them are code depends on the framework; any may be.
    fn words(&mut self, range: Range<usize>, index: usize, role: Option<Role>) -> Vec<Node> {
        let node = |role, label, range, end| Node { kind: WORD, role, label, name: None, range, end };
        let mut nodes = vec![node(role.unwrap_or(Role::Other), 0, range.clone(), 1)];
        let (mut rest, mut previous) = (self.text[range.clone()].trim_start(), "");
        while let Some(first) = rest.chars().next() {
            let length = rest.find(|letter| !is_word(letter)).unwrap_or(rest.len()).max(first.len_utf8());
            let (word, start) = (&rest[..length], range.end - rest.len());
            let is_code = role.is_none() || self.text[range.start..start].contains('{');
            if is_code && previous == "as" && matches!(word, "any" | "never") {
                let kind = if word == "any" { SuppressionKind::AnyCast } else { SuppressionKind::UnsafeCast };
                self.markers.push(Marker { kind, range: start..start + length, covers: Covers::Value(index), form: 0 });
            }
            let role = if is_word(first) { Role::Reference } else { Role::Other };
            nodes.push(node(role, hash(word.as_bytes()), start..start + length, nodes.len() + 1));
            (rest, previous) = (rest[length..].trim_start(), word);
        }
        nodes[0].end = nodes.len();
        nodes
    }

    fn script(&mut self, met: &Met, read_script: &dyn Fn(&str, &str) -> Outline) -> Reading {
        let language = met.ancestors.last().and_then(|element| self.attribute(element.child(0)?, "lang"));
        let extension = language.filter(|it| matches!(*it, "ts" | "tsx" | "jsx")).unwrap_or("js");
        let start = met.node.start_byte();
        let script = read_script(extension, &self.text[met.node.byte_range()]);
        self.opts_in |= extension.starts_with("ts") || script.opts_in;

        // The script's own root is left out, so that its declarations are the file's.
        let moved = |range: Range<usize>| start + range.start..start + range.end;
        let placed = |index: usize| met.index + index - 1;
        for marker in script.markers {
            let covers = match marker.covers {
                Covers::File => Covers::File,
                Covers::Line(bytes) => Covers::Line(moved(bytes)),
                Covers::Value(index) => Covers::Value(placed(index)),
                Covers::Type(index) => Covers::Type(placed(index)),
                Covers::Modules { pattern, declaration } => {
                    Covers::Modules { pattern, declaration: placed(declaration) }
                }
            };
            self.markers.push(Marker { range: moved(marker.range), covers, ..marker });
        }
        self.scripts.push(met.index..placed(script.nodes.len()));
        let inner = script.nodes.into_iter().skip(1);
        Reading::Graft(inner.map(|node| Node { range: moved(node.range), end: node.end - 1, ..node }).collect())
    }

    fn attribute(&self, tag: Markup, name: &str) -> Option<&str> {
        let mut cursor = tag.walk();
        let written = tag.named_children(&mut cursor).map(|attribute| &self.text[attribute.byte_range()]);
        let mut values = written.filter_map(|it| it.split_once('=')).filter(|(key, _)| key.trim() == name);
        values.next().map(|(_, value)| value.trim().trim_matches(['"', '\'']))
    }
}
