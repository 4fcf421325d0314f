//! Tells whether an error that is gone was silenced, and by which markers.
//!
//! The checker is not asked again without the marker, so the cause is read from the code: a marker that covers the
//! error's place, or one on something that the code there uses. In doubt the error is hidden, since "fixed" needs evidence.

mod reach;

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::errors;
use super::forest::NodeId;
use super::marks::Mark;
use super::matching::{LazyMatching, Matching};
use super::sequence::Unpaired;
use super::suppressions::Markers;
use crate::language::{Covers, Finding};
use crate::protocol::SuppressionKind;
use reach::{Code, Reach};

/// Where markers are looked for. Many errors can share one, so each is searched once.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Search {
    /// A node of the new side, and what it uses.
    Around(NodeId, Code),
    /// What a file that was not given can see.
    Outside,
    /// The declarations of this name.
    Name(u64),
    /// The declarations of a name that stood for nothing, as this declaration of the new side sees them.
    Supplied(u64, Option<NodeId>),
}

/// Markers by their index in `Markers`.
type Suspects = BTreeMap<SuppressionKind, Vec<usize>>;

pub struct Hiding<'h> {
    /// `None` where there is nothing to explain, or no marker to explain it.
    judge: Option<Judge<'h>>,
}

impl<'h> Hiding<'h> {
    pub fn new(markers: &'h Markers<'h>, matching: &'h LazyMatching<'h>, gone: &[&Finding]) -> Self {
        if gone.is_empty() || markers.all.is_empty() {
            return Self { judge: None };
        }
        Self { judge: Some(Judge::new(markers, matching.get(), gone)) }
    }

    pub fn is_silenced(&mut self, finding: &Finding) -> bool {
        self.judge.as_mut().is_some_and(|judge| judge.is_silenced(finding))
    }

    /// The markers that have silenced an error so far.
    pub fn culprits(&self) -> FxHashSet<usize> {
        let Some(judge) = &self.judge else { return FxHashSet::default() };
        let blamed = judge.blamed.iter().flat_map(|(search, kind)| &judge.suspects[search][kind]);
        blamed.chain(&judge.covering).copied().collect()
    }
}

struct Judge<'h> {
    matching: &'h Matching<'h>,
    reach: Reach<'h>,
    unchecked_files: FxHashSet<&'h str>,
    /// The directive that covers a line, by file and line.
    directives: BTreeMap<(&'h str, usize), usize>,
    /// For an old statement, a new one with an added marker that it seems to have become elsewhere.
    lookalikes: FxHashMap<NodeId, NodeId>,
    suspects: FxHashMap<Search, Suspects>,
    blamed: FxHashSet<(Search, SuppressionKind)>,
    /// The directives that cover the line of an error.
    covering: FxHashSet<usize>,
}

impl<'h> Judge<'h> {
    fn new(markers: &'h Markers<'h>, matching: &'h Matching<'h>, gone: &[&Finding]) -> Self {
        let (mut unchecked_files, mut directives) = (FxHashSet::default(), BTreeMap::new());
        for (index, placed) in markers.all.iter().enumerate() {
            match &placed.marker.covers {
                Covers::File => {
                    unchecked_files.insert(placed.version.file);
                }
                Covers::Line(bytes) => {
                    directives.insert((placed.version.file, placed.version.lines().line_of(bytes.start)), index);
                }
                _ => {}
            }
        }
        Self {
            matching,
            reach: Reach::new(markers, matching),
            lookalikes: lookalikes(markers, matching, gone),
            unchecked_files,
            directives,
            suspects: FxHashMap::default(),
            blamed: FxHashSet::default(),
            covering: FxHashSet::default(),
        }
    }

    fn is_silenced(&mut self, finding: &Finding) -> bool {
        let (versions, syntax) = (self.matching.versions, self.matching.versions.syntax);
        let Some(mark) = errors::mark(finding, &self.matching.old.nodes, syntax) else {
            // Its file was not given, so only its message can point at a marker.
            let named = syntax.complaint(finding).words.into_iter().map(Search::Name).collect();
            return self.blame(finding, named) || self.blame(finding, vec![Search::Outside]);
        };
        if self.file_now(&mark).is_some_and(|file| self.unchecked_files.contains(file)) {
            return true;
        }
        if let Some(directive) = self.directive_over(&mark) {
            self.covering.insert(directive);
            return true;
        }
        if !versions.has_trees(mark.file) {
            // Nothing is known but the file, so anything that was added to it is a suspect.
            let root = versions.successor(mark.file).and_then(|file| self.matching.new.nodes.root(file));
            return root.is_some_and(|root| self.reach.has_listed_marker_in(root));
        }
        self.blame(finding, self.searches(&mark))
    }

    fn file_now(&self, mark: &Mark) -> Option<&'h str> {
        let Matching { old, new, .. } = self.matching;
        let statement = old.nodes[mark.node].statement;
        let elsewhere = if old.partner(statement).is_none() { self.lookalikes.get(&statement).copied() } else { None };
        let now = elsewhere.or_else(|| old.nodes.declarations_around(mark.node).find_map(|id| old.partner(id)))?;
        Some(new.nodes.version_of(now).file)
    }

    /// Also one that is not new: code can be moved under it, or onto its line.
    fn directive_over(&self, mark: &Mark) -> Option<usize> {
        let Matching { old, new, versions, .. } = self.matching;
        let (file, lines) = if versions.has_trees(mark.file) {
            let now = old.partner(mark.node)?;
            let version = new.nodes.version_of(now);
            // An error in a comment is not on its node's line.
            if mark.range.start < old.nodes[mark.node].range.start {
                return None;
            }
            let line = version.lines().line_of(new.nodes[now].range.start);
            (version.file, line..line + 1)
        } else {
            (versions.successor(mark.file)?, versions.text_map(mark.file)?.lines_of(mark.range.start))
        };
        self.directives.range((file, lines.start)..(file, lines.end)).next().map(|(_, directive)| *directive)
    }

    fn searches(&self, mark: &Mark) -> Vec<Search> {
        let Matching { old, new, .. } = self.matching;
        let (subject, statement) = (old.nodes.subject(mark.node), old.nodes[mark.node].statement);
        let mut searches = Vec::new();
        if mark.complaint.is_unbound_name {
            let scope = old.nodes.declarations_around(mark.node).find_map(|id| old.partner(id));
            searches.push(Search::Supplied(old.nodes[mark.node].label, scope));
        }
        if let Some(statement_now) = old.partner(statement) {
            if old.is_unchanged(subject, new) {
                searches.push(Search::Around(statement_now, Code::Unchanged));
            } else {
                let subject_now = old.nodes.ancestors(subject).find_map(|id| old.partner(id));
                searches.push(Search::Around(subject_now.unwrap_or(statement_now), Code::Edited));
                searches.push(Search::Around(statement_now, Code::Nearby));
            }
        }
        searches.extend(self.lookalikes.get(&statement).map(|&other| Search::Around(other, Code::Nearby)));
        searches
    }

    /// Whether the searches find a marker that can silence this error. All such markers are blamed.
    fn blame(&mut self, finding: &Finding, searches: Vec<Search>) -> bool {
        let mut is_silenced = false;
        for search in searches {
            let suspects = self.suspects.entry(search.clone()).or_insert_with(|| {
                let found = match search {
                    Search::Around(node, code) => self.reach.around(node, code),
                    Search::Outside => self.reach.on_old_declarations(),
                    Search::Name(name) => self.reach.on_name(name, None),
                    Search::Supplied(name, scope) => self.reach.on_name(name, scope),
                };
                let mut suspects = Suspects::new();
                for index in found {
                    suspects.entry(self.reach.kind_of(index)).or_default().push(index);
                }
                suspects
            });
            // A name that is merely declared to be `any` is as unknown as it was.
            let is_stub = |kind| matches!(search, Search::Supplied(..)) && kind == SuppressionKind::AnyAnnotation;
            let syntax = self.matching.versions.syntax;
            for &kind in suspects.keys().filter(|&&kind| is_stub(kind) || syntax.can_silence(kind, finding)) {
                self.blamed.insert((search.clone(), kind));
                is_silenced = true;
            }
        }
        is_silenced
    }
}

/// Code that is moved or renamed and also silenced has no partner. It is known by its likeness to a silenced statement.
fn lookalikes(markers: &Markers, matching: &Matching, gone: &[&Finding]) -> FxHashMap<NodeId, NodeId> {
    let Matching { old, new, versions, .. } = matching;
    let mut left = Unpaired::default();
    for mark in gone.iter().filter_map(|finding| errors::mark(finding, &old.nodes, versions.syntax)) {
        left.old.push(old.nodes[mark.node].statement);
    }
    for placed in &markers.all {
        if matches!(placed.marker.covers, Covers::File) {
            let root = placed.nodes[0];
            left.new.extend((root + 1..new.nodes[root].end).filter(|&id| new.nodes[id].role.is_statement()));
        } else if placed.is_added && placed.marker.kind.is_always_listed() {
            left.new.extend(placed.nodes.iter().map(|&id| new.nodes[id].statement));
        }
    }
    left.old.retain(|&id| !old.is_unchanged(id, new));
    left.new.retain(|&id| new.partner(id).is_none());
    for side in [&mut left.old, &mut left.new] {
        side.sort_unstable();
        side.dedup();
    }
    let mut pairs = left.by_key(|id| Some(old.nodes[id].own.text), |id| Some(new.nodes[id].own.text));
    let old_words: FxHashMap<_, _> = left.old.iter().map(|&id| (id, old.nodes.words(id))).collect();
    let new_words: FxHashMap<_, _> = left.new.iter().map(|&id| (id, new.nodes.words(id))).collect();
    pairs.extend(left.by_likeness(|was, is| old_words[&was].likeness(&new_words[&is])));
    pairs.into_iter().collect()
}
