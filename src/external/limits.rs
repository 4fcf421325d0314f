//! What a request can ask for that no external checker gives. Each is a warning, so that silence is not taken for "none".

use crate::protocol::{JudgeOptions, Warning};

pub fn cannot(checkers: &[String], what: &str) -> Option<Warning> {
    let message = format!("{} cannot {what}", checkers.join(" and "));
    (!checkers.is_empty()).then(|| Warning::new("unsupported_option", message))
}

pub fn unmet_options(checkers: &[String], options: &JudgeOptions) -> Vec<Warning> {
    let wishes = [
        (options.with_fixes || options.repair, "offer fixes, so --fixes and --repair give none for such errors"),
        (options.with_impact, "tell the impact of a change, so --impact has only the names of such files"),
    ];
    wishes.into_iter().filter(|(is_wanted, _)| *is_wanted).filter_map(|(_, what)| cannot(checkers, what)).collect()
}
