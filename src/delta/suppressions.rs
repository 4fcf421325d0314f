//! Finds the markers that a change adds: those that are neither old nor merely moved with their code.

use rustc_hash::FxHashSet;

use super::forest::{Forest, NodeId, combine};
use super::marks::{Mark, Sort, pair_marks};
use super::matching::LazyMatching;
use super::versions::{Side, Version, Versions};
use crate::language::{Complaint, Covers, Finding, Marker};
use crate::protocol::{Suppression, SuppressionKind};

/// A marker of the new side.
pub struct Placed<'v> {
    pub version: &'v Version<'v>,
    pub marker: &'v Marker,
    /// The nodes that it covers. There is at least one.
    pub nodes: Vec<NodeId>,
    pub is_added: bool,
}

/// The markers of the new side, by file and place.
pub struct Markers<'v> {
    pub all: Vec<Placed<'v>>,
    /// The new names of the files that no longer ask to be checked.
    opted_out: Vec<&'v str>,
}

impl<'v> Markers<'v> {
    /// Finds none where none could be listed, or explain one of the errors that are `gone`.
    pub fn find(versions: &'v Versions<'v>, matching: &LazyMatching<'v>, gone: &[&Finding]) -> Self {
        let opted_out = versions.old.keys().filter(|file| versions.opts_out(file));
        let opted_out = opted_out.filter_map(|file| versions.successor(file)).collect();
        let mut markers = versions.new.values().flat_map(|version| &version.outline().markers);
        if !markers.any(|marker| marker.kind.is_always_listed() || !gone.is_empty()) {
            return Self { all: Vec::new(), opted_out };
        }
        let matching = matching.get();
        let mut all = place(&versions.new, &matching.new.nodes);
        let (old_marks, _) = marks(&place(&versions.old, &matching.old.nodes), &matching.old.nodes);
        let (new_marks, owners) = marks(&all, &matching.new.nodes);
        for unpaired in pair_marks(matching, Sort::Suppression, &old_marks, &new_marks).left.new {
            all[owners[unpaired]].is_added = true;
        }
        Self { all, opted_out }
    }

    /// The added markers that are always listed, and the `culprits`: those that made an old error go.
    pub fn list(&self, culprits: &FxHashSet<usize>) -> Vec<Suppression> {
        let mut listed = Vec::new();
        for (index, Placed { version, marker, is_added, .. }) in self.all.iter().enumerate() {
            if (*is_added && marker.kind.is_always_listed()) || culprits.contains(&index) {
                let position = Some(version.lines().position_of_byte(marker.range.start));
                listed.push(Suppression { kind: marker.kind, file: version.file.to_owned(), position });
            }
        }
        for file in &self.opted_out {
            listed.push(Suppression { kind: SuppressionKind::TsNocheck, file: (*file).to_owned(), position: None });
        }
        // `value as any as any` is two casts that start at one place.
        listed.dedup();
        listed
    }
}

fn place<'v>(side: &'v Side<'v>, forest: &Forest) -> Vec<Placed<'v>> {
    let mut placed = Vec::new();
    for version in side.values() {
        let Some(root) = forest.root(version.file) else { continue };
        for marker in &version.outline().markers {
            let mut nodes = match &marker.covers {
                Covers::File => Vec::new(),
                Covers::Line(bytes) => forest.nodes_starting_in(root, bytes),
                Covers::Value(index) | Covers::Type(index) | Covers::Modules { declaration: index, .. } => {
                    vec![root + index]
                }
            };
            nodes.retain(|&node| node < forest[root].end);
            if nodes.is_empty() {
                nodes.push(root);
            }
            placed.push(Placed { version, marker, nodes, is_added: false });
        }
    }
    placed
}

/// A mark for each node that a marker covers, so one that covers more than it did is new. Also the marker of each.
fn marks<'v>(markers: &[Placed<'v>], forest: &Forest) -> (Vec<Mark<'v>>, Vec<usize>) {
    let (mut marks, mut owners) = (Vec::new(), Vec::new());
    for (index, Placed { version, marker, nodes, .. }) in markers.iter().enumerate() {
        for &node in nodes {
            let is_whole_line = matches!(marker.covers, Covers::Line(_)) && !forest.is_leaf(node);
            marks.push(Mark {
                file: version.file,
                range: marker.range.clone(),
                node,
                code: if is_whole_line { node } else { forest.subject(node) },
                group: combine(marker.kind as u64, marker.form),
                complaint: Complaint::default(),
            });
            owners.push(index);
        }
    }
    (marks, owners)
}
