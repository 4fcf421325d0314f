//! Lays two changes of one text over each other, line by line. Unlike git's merge it always gives a text, and changes
//! that only touch are no conflict.

use super::sequence::{Hunk, diff};
use crate::base::hash::hash;
use crate::base::source::Source;

/// A file's text, or `None` where it does not exist.
pub type Version = Option<Source>;

pub fn same(one: &Version, other: &Version) -> bool {
    one.as_ref().map(|text| text.hash) == other.as_ref().map(|text| text.hash)
}

/// `base` with the changes of both sides. Where they change the same lines, those of `winner` stand.
pub fn merge(base: &Version, winner: &Version, other: &Version) -> Version {
    match (base, winner, other) {
        _ if same(base, winner) => other.clone(),
        _ if same(base, other) => winner.clone(),
        (Some(base), Some(winner), Some(other)) => {
            Some(Source::new(&merge_lines(&base.text, &winner.text, &other.text)))
        }
        _ => winner.clone(),
    }
}

fn merge_lines(base: &str, winner: &str, other: &str) -> String {
    let [base, winner, other] = [base, winner, other].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let (won, others) = (changes(&base, &winner), changes(&base, &other));
    let is_free = |hunk: &&Hunk| {
        let first_near = won.partition_point(|it| it.old.end < hunk.old.start);
        !won[first_near..].iter().take_while(|it| it.old.start <= hunk.old.end).any(|it| collide(it, hunk))
    };
    let mut kept: Vec<(&Hunk, &[&str])> = won.iter().map(|hunk| (hunk, &winner[..])).collect();
    kept.extend(others.iter().filter(is_free).map(|hunk| (hunk, &other[..])));
    kept.sort_by_key(|(hunk, _)| (hunk.old.start, hunk.old.end));

    let (mut lines, mut copied) = (Vec::new(), 0);
    for (hunk, side) in kept {
        lines.extend(&base[copied..hunk.old.start]);
        lines.extend(&side[hunk.new.clone()]);
        copied = hunk.old.end;
    }
    lines.extend(&base[copied..]);
    let mut text = String::new();
    for line in lines {
        // What was a last line without a line end may no longer be the last.
        if !text.is_empty() && !text.ends_with('\n') {
            text.push('\n');
        }
        text.push_str(line);
    }
    text
}

fn changes(from: &[&str], to: &[&str]) -> Vec<Hunk> {
    let key = |line: &&str| hash(line.trim_end_matches(['\r', '\n']).as_bytes());
    diff(from.iter().map(key), to.iter().map(key))
}

/// Two insertions at one place collide too: they are often the same one.
fn collide(one: &Hunk, other: &Hunk) -> bool {
    one.old == other.old || (one.old.start < other.old.end && other.old.start < one.old.end)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each letter is a line.
    fn merged(base: &str, winner: &str, other: &str) -> String {
        let [base, winner, other] =
            [base, winner, other].map(|text| text.chars().flat_map(|letter| [letter, '\n']).collect::<String>());
        merge_lines(&base, &winner, &other).replace('\n', "")
    }

    #[test]
    fn changes_that_only_touch_are_both_kept() {
        assert_eq!(merged("abc", "Abc", "aBc"), "ABc");
        assert_eq!(merged("abc", "aBc", "axbyc"), "axByc");
        assert_eq!(merged("abc", "ac", "abcd"), "acd");
    }

    #[test]
    fn the_winner_stands_where_both_change_a_line() {
        assert_eq!(merged("abcde", "aXcde", "aYcdE"), "aXcdE");
        assert_eq!(merged("abcd", "ad", "abxcd"), "ad");
        assert_eq!(merged("ab", "axb", "axb"), "axb");
    }

    #[test]
    fn a_line_is_never_joined_to_the_next() {
        assert_eq!(merge_lines("a\nb", "A\nb", "a\nb\nc"), "A\nb\nc");
    }

    #[test]
    fn a_deletion_is_a_change_like_any_other() {
        let text = |text: &str| Some(Source::new(text));
        assert!(merge(&text("a"), &text("a"), &None).is_none());
        assert!(merge(&text("a"), &None, &text("b")).is_none());
        assert!(same(&merge(&None, &text("a"), &text("b")), &text("a")));
    }
}
