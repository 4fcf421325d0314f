//! Says each gap of a task once.

use std::collections::BTreeSet;

use crate::base::path;
use crate::base::text::clip;
use crate::protocol::{Gap, GapReason, NO_FILE, word};

pub const MOST_GAPS: usize = 8;
const LONGEST_GAP: usize = 300;

/// The lines for the gaps that are not `known` yet, and adds those. What does not fit waits for the next hook.
/// `read` are the edited files that some project of the task reads.
pub fn describe_new(
    gaps: &BTreeSet<Gap>,
    read: &BTreeSet<&String>,
    cwd: &str,
    known: &mut BTreeSet<String>,
) -> Option<String> {
    let mut lines = Vec::new();
    let mut waiting = 0;
    for gap in gaps {
        let key = format!("{} {}", word(gap.reason), gap.file);
        if known.contains(&key) {
            continue;
        }
        if gap.reason == GapReason::NoProject && read.contains(&gap.file) {
            // Another project of the task reads it. Later hooks do not learn that, so it is settled now.
            known.insert(key);
        } else if lines.len() < MOST_GAPS {
            known.insert(key);
            lines.push(gap_line(gap, cwd));
        } else {
            waiting += 1;
        }
    }
    if waiting > 0 {
        lines.push(format!("  ... {waiting} more"));
    }
    (!lines.is_empty()).then(|| format!("veredicto: these changes were not checked:\n{}", lines.join("\n")))
}

fn gap_line(gap: &Gap, cwd: &str) -> String {
    let file = if gap.file == NO_FILE { gap.file.clone() } else { path::relative(&path::resolve("", cwd), &gap.file) };
    let line = format!("{file} {}: {}", word(gap.reason), gap.message);
    // A file's name must not start a line of its own.
    let line = line.replace(|letter: char| letter.is_control() || matches!(letter, '\u{2028}' | '\u{2029}'), " ");
    format!("  {}", clip(&line, LONGEST_GAP))
}
