//! Reads one SEARCH/REPLACE block. The hard part is its divider, since a row of `=` can also be text.

use crate::patch::markers::{closes_replace, is_divider, marker_width, opens_search};
use crate::patch::rows::is_blank;

pub const UNCLEAR_DIVIDER: &str =
    "has several rows of `=`, so its divider is unclear: leave such rows out of the block, or send `edits`";

pub struct Block<'l, 'p> {
    pub old: &'l [&'p str],
    pub new: &'l [&'p str],
    /// How many lines of the patch it takes, with its markers.
    pub length: usize,
    /// `old` with the divider after it, if that row could also be the next line of the searched text.
    pub longer_old: Option<&'l [&'p str]>,
    /// The lines after a divider that was taken for its end, up to the next block. They could be more of `new`.
    pub after_divider: &'l [&'p str],
    pub damage: Option<&'static str>,
}

impl Block<'_, '_> {
    pub fn appends(&self) -> bool {
        self.old.iter().all(|line| is_blank(line))
    }
}

/// `lines` start at `<<<<<<< SEARCH`. An error says what is wrong with the block.
pub fn read<'l, 'p>(lines: &'l [&'p str]) -> Result<Block<'l, 'p>, &'static str> {
    let end = (1..lines.len()).find(|at| closes_replace(lines[*at]) || opens_search(lines[*at])).unwrap_or(lines.len());
    let is_closed = lines.get(end).is_some_and(|line| closes_replace(line));
    let dividers: Vec<usize> = (1..end).filter(|at| is_divider(lines[*at])).collect();
    let has_block_width = |at: usize| marker_width(lines[at], '=') == marker_width(lines[0], '<');
    let ends_block = |at: usize| !is_closed || lines[at + 1..end].iter().all(|line| is_blank(line));
    let divided_at = |divider: usize| Block {
        old: &lines[1..divider],
        new: &lines[divider + 1..end],
        length: end + 1,
        longer_old: None,
        after_divider: &[],
        damage: None,
    };
    match dividers[..] {
        [first, second] if lines[first].trim_end() == lines[second].trim_end() && ends_block(second) => Ok(Block {
            new: &lines[first + 1..second],
            length: if is_closed { end + 1 } else { second + 1 },
            longer_old: Some(&lines[1..=first]),
            after_divider: &lines[second + 1..end],
            damage: Some("has a second `=======`, which was taken for its end"),
            ..divided_at(first)
        }),
        _ if !is_closed => Err("has no `>>>>>>> REPLACE`"),
        [] => Err("has no `=======`"),
        [only] => Ok(divided_at(only)),
        [.., last] => match dividers.iter().copied().filter(|at| has_block_width(*at)).collect::<Vec<_>>()[..] {
            [only] if only == last || !ends_block(last) => Ok(Block {
                damage: Some("has several rows of `=`; the one as wide as its first marker was taken for the divider"),
                ..divided_at(only)
            }),
            _ => Err(UNCLEAR_DIVIDER),
        },
    }
}
