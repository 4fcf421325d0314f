//! Which errors of two states are the same, and what became of the rest. `docs/PAIRING.md` gives the rules.
//!
//! It never reads a file: it is handed both lists of errors, and both texts of each file that differs. From the bottom:
//! `versions` follows files, `matching` follows syntax nodes, `marks` pairs what sits on them, and `hiding` tells a
//! silenced error from a fixed one. Nothing is parsed unless an old error or a suspicious edit calls for it.

mod context;
mod errors;
mod forest;
mod hiding;
mod marks;
mod matching;
pub mod merge;
mod renamed_files;
mod sequence;
mod suppressions;
mod suspicion;
mod text_map;
mod versions;

pub use context::{Context, Delta};
use rustc_hash::{FxHashMap, FxHashSet};
pub use text_map::TextMap;

use crate::base::path::FilePath;
use crate::language::{Finding, Findings, Stage};
use crate::protocol::Suppression;
use hiding::Hiding;
use matching::LazyMatching;
use suppressions::Markers;
use versions::Versions;

pub fn compare<'f>(before: &'f Findings, after: &'f Findings, context: &Context) -> Delta<'f> {
    let versions = Versions::new(context);
    let matching = LazyMatching::new(&versions);
    let errors::Outcome { mut new, gone, mut reworded } = errors::pair(before, after, &versions, &matching);
    new.sort_by_key(|finding| (finding.stage != Stage::Syntax, finding.order()));
    reworded.sort_by_key(|(_, present)| present.order());

    let (mut hidden, unexplained) = split_off_unchecked(gone, &new, &versions, context);
    let Silencing { silenced, mut fixed, mut suppressions } = if !unexplained.is_empty() {
        Silencing::by(&Markers::find(&versions, &matching, &unexplained), &matching, &unexplained)
    } else if let Some(few) = suspicion::files_to_search(&versions, context.is_checked) {
        let matching = LazyMatching::new(&few);
        Silencing::by(&Markers::find(&few, &matching, &[]), &matching, &[])
    } else {
        Silencing::default()
    };
    suppressions.retain(|suppression| (context.is_checked)(&suppression.file));
    hidden.extend(silenced);
    hidden.sort_by_key(|finding: &&Finding| finding.order());
    fixed.sort_by_key(|finding: &&Finding| finding.order());

    let escaped = versions.renamed().filter(|(from, to)| (context.escapes)(from, to));
    Delta { new, fixed, hidden, reworded, suppressions, moved_out: escaped.map(|(_, to)| FilePath::from(to)).collect() }
}

/// What became of the errors that are gone, and the suppressions to list.
#[derive(Default)]
struct Silencing<'f> {
    silenced: Vec<&'f Finding>,
    fixed: Vec<&'f Finding>,
    suppressions: Vec<Suppression>,
}

impl<'f> Silencing<'f> {
    fn by<'v>(markers: &'v Markers<'v>, matching: &'v LazyMatching<'v>, gone: &[&'f Finding]) -> Self {
        let mut hiding = Hiding::new(markers, matching, gone);
        let (silenced, fixed) = gone.iter().partition(|finding| hiding.is_silenced(finding));
        Self { silenced, fixed, suppressions: markers.list(&hiding.culprits()) }
    }
}

/// Splits the errors that are gone into those whose file is no longer checked as it was, and the rest.
fn split_off_unchecked<'f>(
    gone: Vec<&'f Finding>,
    new: &[&Finding],
    versions: &Versions,
    context: &Context,
) -> (Vec<&'f Finding>, Vec<&'f Finding>) {
    let syntax_errors = new.iter().filter(|finding| finding.stage == Stage::Syntax);
    let unreadable: FxHashSet<&str> = syntax_errors.map(|finding| finding.place()).collect();
    let mut answers = FxHashMap::default();
    gone.into_iter().partition(|finding| {
        let was = finding.place();
        let now = versions.successor(was).unwrap_or(was);
        *answers
            .entry(was)
            .or_insert_with(|| unreadable.contains(now) || (context.escapes)(was, now) || versions.opts_out(was))
    })
}
