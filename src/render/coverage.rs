//! What every format says about the changes that were not checked.

use rustc_hash::FxHashSet;

use super::style::Style;
use crate::protocol::{CandidateResult, Gap, Verdict};

/// The gaps to show. A result with an `error` has one that only repeats it.
pub fn gaps(result: &CandidateResult) -> &[Gap] {
    if result.error.is_some() { &[] } else { &result.gaps }
}

/// The unchecked files that no gap names.
pub fn other_unchecked_files(result: &CandidateResult) -> Vec<&str> {
    let named: FxHashSet<&str> = gaps(result).iter().map(|gap| gap.file.as_str()).collect();
    result.unchecked_files.iter().map(String::as_str).filter(|file| !named.contains(file)).collect()
}

/// Whether the gaps failed the candidate. A caller of `renderCompact` does not say what it required, so a failure that
/// nothing else explains counts too.
pub fn gaps_are_errors(result: &CandidateResult, style: &Style) -> bool {
    let has_other_cause = !result.new_diagnostics.is_empty() || !result.suppressions.is_empty();
    result.verdict == Verdict::Fail && (style.require_coverage || !has_other_cause)
}
