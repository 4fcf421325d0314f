//! Follows a place in a text through an edit: by lines, and within edited lines by tokens. Layout is ignored.

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use super::sequence::{Hunk, diff};
use crate::base::hash::hash;
use crate::base::lines::LineIndex;
use crate::base::text::is_word;

/// Where an item of the old list went.
enum Fate {
    Kept { index: usize },
    Replaced { hunk: usize },
}

fn fate(hunks: &[Hunk], item: usize) -> Fate {
    let next = hunks.partition_point(|hunk| hunk.old.end <= item);
    if hunks.get(next).is_some_and(|hunk| hunk.old.start <= item) {
        return Fate::Replaced { hunk: next };
    }
    Fate::Kept { index: hunks[..next].last().map_or(item, |last| item - last.old.end + last.new.end) }
}

/// The words and signs of some lines.
fn tokens(lines: &LineIndex, rows: &Range<usize>) -> Vec<Range<usize>> {
    let start = lines.line_start(rows.start);
    let mut found: Vec<Range<usize>> = Vec::new();
    let mut in_word = false;
    for (at, letter) in lines.text()[start..lines.line_start(rows.end)].char_indices() {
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

/// The tokens of one hunk of lines, and their difference.
struct TokenMap {
    old: Vec<Range<usize>>,
    new: Vec<Range<usize>>,
    hunks: Vec<Hunk>,
}

pub struct TextMap {
    pub old: Rc<LineIndex>,
    pub new: Rc<LineIndex>,
    /// Of lines, compared without the white space at their ends.
    hunks: Vec<Hunk>,
    /// One for each hunk.
    tokens: Vec<OnceCell<TokenMap>>,
}

impl TextMap {
    pub fn new(old: Rc<LineIndex>, new: Rc<LineIndex>) -> Self {
        fn rows(lines: &LineIndex) -> impl Iterator<Item = u64> {
            (0..lines.line_count()).map(|row| hash(lines.line(row).trim().as_bytes()))
        }
        let hunks = diff(rows(&old), rows(&new));
        Self { tokens: hunks.iter().map(|_| OnceCell::new()).collect(), old, new, hunks }
    }

    /// Where an old span is now, if its first and last tokens survived.
    pub fn span(&self, span: &Range<usize>) -> Option<Range<usize>> {
        let start = self.byte(span.start)?;
        let end = if span.is_empty() { start } else { self.byte(span.end - 1)? + 1 };
        Some(start..end)
    }

    /// Whether the line of this old byte is still there.
    pub(super) fn keeps_line_of(&self, byte: usize) -> bool {
        matches!(fate(&self.hunks, self.old.line_of(byte)), Fate::Kept { .. })
    }

    /// The new lines that stand for the line of this old byte.
    pub(super) fn lines_of(&self, byte: usize) -> Range<usize> {
        if let Some(now) = self.byte(byte) {
            return self.new.line_of(now)..self.new.line_of(now) + 1;
        }
        match fate(&self.hunks, self.old.line_of(byte)) {
            Fate::Kept { index } => index..index + 1,
            Fate::Replaced { hunk } => self.hunks[hunk].new.clone(),
        }
    }

    /// Where an old byte is now, if its token survived.
    fn byte(&self, byte: usize) -> Option<usize> {
        let row = self.old.line_of(byte);
        match fate(&self.hunks, row) {
            Fate::Kept { index } => {
                let indent = |line: &str| line.len() - line.trim_start().len();
                let (old_line, new_line) = (self.old.line(row), self.new.line(index));
                let column = (byte - self.old.line_start(row)).saturating_sub(indent(old_line));
                Some(self.new.line_start(index) + (indent(new_line) + column).min(new_line.len()))
            }
            Fate::Replaced { hunk } => {
                let map = self.tokens[hunk].get_or_init(|| self.token_map(&self.hunks[hunk]));
                let token = map.old.partition_point(|token| token.end <= byte);
                let within = byte.checked_sub(map.old.get(token)?.start)?;
                match fate(&map.hunks, token) {
                    Fate::Kept { index } => Some(map.new[index].start + within),
                    Fate::Replaced { .. } => None,
                }
            }
        }
    }

    fn token_map(&self, hunk: &Hunk) -> TokenMap {
        fn hashes(lines: &LineIndex, tokens: &[Range<usize>]) -> impl Iterator<Item = u64> {
            tokens.iter().map(|token| hash(lines.text()[token.clone()].as_bytes()))
        }
        let (old, new) = (tokens(&self.old, &hunk.old), tokens(&self.new, &hunk.new));
        let hunks = diff(hashes(&self.old, &old), hashes(&self.new, &new));
        TokenMap { old, new, hunks }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn follow<'n>(old: &str, new: &'n str, word: &str) -> Option<(usize, &'n str)> {
        let map = TextMap::new(Rc::new(LineIndex::new(&old.into())), Rc::new(LineIndex::new(&new.into())));
        let start = old.find(word).unwrap();
        map.span(&(start..start + word.len())).map(|span| (span.start, &new[span]))
    }

    #[test]
    fn a_span_is_followed_through_layout_and_lost_with_its_token() {
        assert_eq!(follow("a\n  b(cost)\n", "new\na\r\n\tb(cost)\r\n", "cost"), Some((10, "cost")));
        assert_eq!(follow("b(cost,1)\n", "b(\n  cost,\n  2)\n", "cost"), Some((5, "cost")));
        assert_eq!(follow("b(cost)\n", "b(price)\n", "cost"), None);
    }
}
