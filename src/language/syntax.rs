//! What pairing errors needs to know of a language.

use std::ops::Range;

use super::finding::Finding;
use super::outline::Outline;
use crate::protocol::SuppressionKind;

pub trait Syntax {
    /// Whether a file of this name holds code of the language.
    fn is_source(&self, file: &str) -> bool;

    /// Whether a file of this name can ask to be checked in its own text.
    fn can_opt_in(&self, file: &str) -> bool;

    fn outline(&self, file: &str, text: &str) -> Outline;

    fn complaint(&self, finding: &Finding) -> Complaint;

    /// Where the edit may add a suppression that is always listed. Its text alone tells, which spares parsing most files.
    fn may_add_suppression(&self, edit: &Edit) -> Suspicion;

    /// Whether the outline has a marker that is always listed at a place that `is_wanted`. A language can answer that
    /// without working out the markers elsewhere.
    fn has_listed_marker(&self, file: &str, text: &str, is_wanted: &dyn Fn(&Range<usize>) -> bool) -> bool {
        self.outline(file, text).has_listed_marker(is_wanted)
    }

    /// Whether a suppression of this kind can be what made such an error go.
    fn can_silence(&self, kind: SuppressionKind, finding: &Finding) -> bool;
}

/// What an error says, without what may differ between two reports of one fault, such as a hint.
#[derive(Debug, Clone, Default)]
pub struct Complaint {
    /// Equal for codes that report one fault.
    pub family: u64,
    /// The hashes of the words and signs, in their order.
    pub words: Vec<u64>,
    /// Equal for messages that mean the same.
    pub meaning: u64,
    /// It says that the name on which it sits stands for nothing.
    pub is_unbound_name: bool,
}

impl Complaint {
    /// Whether unchanged code that had this complaint, and now has `later`, has lost what its name stood for.
    pub fn loses_binding(&self, later: &Self) -> bool {
        later.is_unbound_name && !self.is_unbound_name
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Suspicion {
    None,
    /// Only one that touches the edit.
    AtEdit,
    Anywhere,
}

/// One run of changed lines.
pub struct Edit<'t> {
    pub file: &'t str,
    /// The new text above the run.
    pub above: &'t str,
    pub removed: &'t str,
    pub added: &'t str,
    /// The new text below the run.
    pub below: &'t str,
}
