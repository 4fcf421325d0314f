//! Follows a place in a text through an edit: by lines, and within edited lines by tokens. Layout is ignored.

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use imara_diff::{Algorithm, Diff, Hunk, InternedInput};

use crate::base::hash::hash;
use crate::base::lines::LineIndex;
use crate::base::text::is_word;

/// A hash of `text` without its white space.
pub fn squeezed(text: &str) -> u64 {
    text.bytes()
        .filter(|byte| !byte.is_ascii_whitespace())
        .fold(0xcbf2_9ce4_8422_2325, |sum, byte| (sum ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

fn hunks(algorithm: Algorithm, before: impl Iterator<Item = u64>, after: impl Iterator<Item = u64>) -> Vec<Hunk> {
    let mut input = InternedInput::default();
    input.update_before(before);
    input.update_after(after);
    let mut diff = Diff::compute(algorithm, &input);
    diff.postprocess_no_heuristic(&input);
    diff.hunks().collect()
}

/// Where item `at` went, or the hunk that replaced it.
fn follow(hunks: &[Hunk], at: usize) -> Result<usize, usize> {
    let next = hunks.partition_point(|hunk| hunk.before.end as usize <= at);
    if hunks.get(next).is_some_and(|hunk| hunk.before.start as usize <= at) {
        return Err(next);
    }
    Ok(hunks[..next].last().map_or(at, |last| at - last.before.end as usize + last.after.end as usize))
}

fn tokens(lines: &LineIndex, rows: &Range<u32>) -> Vec<Range<usize>> {
    let start = lines.line_start(rows.start as usize);
    let mut found: Vec<Range<usize>> = Vec::new();
    let mut in_word = false;
    for (at, letter) in lines.text()[start..lines.line_start(rows.end as usize)].char_indices() {
        let range = start + at..start + at + letter.len_utf8();
        match found.last_mut() {
            Some(word) if in_word && is_word(letter) => word.end = range.end,
            _ if letter.is_whitespace() => {}
            _ => found.push(range),
        }
        in_word = is_word(letter);
    }
    found
}

struct TokenMap {
    before: Vec<Range<usize>>,
    after: Vec<Range<usize>>,
    hunks: Vec<Hunk>,
}

pub struct TextMap {
    pub old: Rc<LineIndex>,
    pub new: Rc<LineIndex>,
    hunks: Vec<Hunk>,
    tokens: Vec<OnceCell<TokenMap>>,
}

impl TextMap {
    pub fn new(old: Rc<LineIndex>, new: Rc<LineIndex>) -> Self {
        let rows = |lines: &LineIndex| {
            (0..lines.line_count()).map(|row| squeezed(lines.line(row))).collect::<Vec<_>>().into_iter()
        };
        let hunks = hunks(Algorithm::Histogram, rows(&old), rows(&new));
        Self { tokens: hunks.iter().map(|_| OnceCell::new()).collect(), old, new, hunks }
    }

    /// The lines that were removed and those that were added, a pair of texts for each hunk.
    pub fn edits(&self) -> impl Iterator<Item = (&str, &str)> {
        fn text<'l>(lines: &'l LineIndex, rows: &Range<u32>) -> &'l str {
            &lines.text()[lines.line_start(rows.start as usize)..lines.line_start(rows.end as usize)]
        }
        self.hunks.iter().map(|hunk| (text(&self.old, &hunk.before), text(&self.new, &hunk.after)))
    }

    /// Whether the line of this old byte is still there.
    pub fn is_stable(&self, byte: usize) -> bool {
        follow(&self.hunks, self.old.line_of(byte)).is_ok()
    }

    /// The old byte at the start of the line that this new byte's line was, unless the line is new.
    pub fn came_from(&self, byte: usize) -> Option<usize> {
        let row = self.new.line_of(byte);
        let next = self.hunks.partition_point(|hunk| hunk.after.end as usize <= row);
        if self.hunks.get(next).is_some_and(|hunk| hunk.after.start as usize <= row) {
            return None;
        }
        let row =
            self.hunks[..next].last().map_or(row, |last| row - last.after.end as usize + last.before.end as usize);
        let line = self.old.line(row);
        Some(self.old.line_start(row) + line.len() - line.trim_start().len())
    }

    /// The new lines that stand for the line of this old byte.
    pub fn lines_of(&self, byte: usize) -> Range<usize> {
        match (self.byte(byte), follow(&self.hunks, self.old.line_of(byte))) {
            (Some(now), _) => self.new.line_of(now)..self.new.line_of(now) + 1,
            (None, Ok(row)) => row..row + 1,
            (None, Err(hunk)) => self.hunks[hunk].after.start as usize..self.hunks[hunk].after.end as usize,
        }
    }

    /// Where an old byte is now, if its token survived.
    pub fn byte(&self, byte: usize) -> Option<usize> {
        let row = self.old.line_of(byte);
        match follow(&self.hunks, row) {
            Ok(now) => {
                let (old, new, column) = (self.old.line(row), self.new.line(now), byte - self.old.line_start(row));
                let solid = |byte: &u8| !byte.is_ascii_whitespace();
                let column = if old == new {
                    column
                } else {
                    let before = old.bytes().take(column).filter(solid).count();
                    new.bytes()
                        .enumerate()
                        .filter(|(_, byte)| solid(byte))
                        .nth(before)
                        .map_or(new.trim_end().len(), |(at, _)| at)
                };
                Some(self.new.line_start(now) + column)
            }
            Err(hunk) => {
                let map = self.tokens[hunk].get_or_init(|| self.token_map(&self.hunks[hunk]));
                let token = map.before.partition_point(|token| token.end <= byte);
                let within = byte.checked_sub(map.before.get(token)?.start)?;
                Some(map.after.get(follow(&map.hunks, token).ok()?)?.start + within)
            }
        }
    }

    /// Where an old span is now, if its first and last tokens survived.
    pub fn span(&self, span: &Range<usize>) -> Option<Range<usize>> {
        let start = self.byte(span.start)?;
        Some(start..if span.is_empty() { start } else { self.byte(span.end - 1)? + 1 })
    }

    fn token_map(&self, hunk: &Hunk) -> TokenMap {
        let (before, after) = (tokens(&self.old, &hunk.before), tokens(&self.new, &hunk.after));
        let hashes = |lines: &LineIndex, tokens: &[Range<usize>]| {
            tokens.iter().map(|token| hash(lines.text()[token.clone()].as_bytes())).collect::<Vec<_>>()
        };
        let hunks =
            hunks(Algorithm::Myers, hashes(&self.old, &before).into_iter(), hashes(&self.new, &after).into_iter());
        TokenMap { before, after, hunks }
    }
}
