//! Reads one hunk. Its counts say where it ends, since its lines can look like headers, unless they are plainly wrong.

use crate::patch::markers::{names_file, opens_codex, opens_commit};
use crate::patch::rows::{Row, Sign, SignedRow, is_blank};

#[derive(Debug, Default)]
pub struct Hunk<'p> {
    /// The old start line as written, if any.
    pub start: Option<usize>,
    pub lines: Vec<SignedRow<'p>>,
    /// How many lines of the patch it takes, with its header.
    pub length: usize,
    /// Even its header ends in CRLF, so its line ends say nothing about the file's.
    pub saved_with_crlf: bool,
    /// What was wrong with it.
    pub damage: Vec<&'static str>,
    /// A line without a sign that may have been meant to end it.
    pub loose_end: Option<LooseEnd>,
}

/// Each holds how far the line is below the hunk's header.
#[derive(Debug, Clone, Copy)]
pub enum LooseEnd {
    /// The header counts it, and not as context.
    Counted(usize),
    /// Nothing sets it apart from a hunk whose counts do not say where it ends.
    Adjoining(usize),
}

/// What stands between the files of a diff.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Separator {
    GitLine,
    NameLines,
}

/// The numbers of `@@ -1,4 +1,5 @@`.
#[derive(Clone, Copy)]
struct Numbers {
    old_start: usize,
    old_count: usize,
    new_count: usize,
}

impl<'p> Hunk<'p> {
    /// `rows` start at the `@@` line, and `lines` are their texts.
    pub fn read(rows: &[Row<'p>], lines: &[&str], separator: Separator) -> Self {
        let numbers = Numbers::parse(lines[0]);
        let body = &lines[1..];
        let mut hunk = Self {
            start: numbers.map(|numbers| numbers.old_start),
            saved_with_crlf: rows[0].end == "\r\n",
            ..Self::default()
        };
        let body_length = match numbers.and_then(|numbers| length_by_counts(body, numbers)) {
            Some(length) if !changes_follow(&body[length..]) && !takes_next_header(body, length, separator) => length,
            _ => {
                hunk.note(if numbers.is_some() { "has wrong line counts" } else { "has no line numbers" });
                let (length, loose_end) = end_without_signs(body, length_by_look(body), numbers);
                hunk.loose_end = loose_end;
                length
            }
        };
        hunk.length = 1 + body_length;
        for row in &rows[1..hunk.length] {
            hunk.push(*row);
        }
        hunk
    }

    pub fn changes_something(&self) -> bool {
        self.lines.iter().any(|line| line.sign != Sign::Context)
    }

    fn push(&mut self, row: Row<'p>) {
        if is_no_newline_note(row.text) {
            if let Some(last) = self.lines.last_mut() {
                last.row.end = "";
            }
            return;
        }
        let (sign, text) = match row.text.split_at_checked(1) {
            Some(("+", text)) => (Sign::Added, text),
            Some(("-", text)) => (Sign::Removed, text),
            Some((" ", text)) => (Sign::Context, text),
            _ => {
                self.note("has a context line without its leading space");
                (Sign::Context, row.text)
            }
        };
        if row.end.is_empty() {
            self.note("ends without a line end");
        }
        let end = if row.end.is_empty() { "\n" } else { row.end };
        self.lines.push(SignedRow { sign, row: Row { text, end } });
    }

    fn note(&mut self, damage: &'static str) {
        if !self.damage.contains(&damage) {
            self.damage.push(damage);
        }
    }
}

impl Numbers {
    fn parse(header: &str) -> Option<Self> {
        let mut ranges = header.trim_start_matches('@').split_whitespace();
        let (old_start, old_count) = start_and_count(ranges.next()?.strip_prefix('-')?)?;
        let (_, new_count) = start_and_count(ranges.next()?.strip_prefix('+')?)?;
        Some(Self { old_start, old_count, new_count })
    }
}

fn start_and_count(range: &str) -> Option<(usize, usize)> {
    let range = range.trim_end_matches('@');
    let (start, count) = range.split_once(',').unwrap_or((range, "1"));
    Some((start.parse::<u32>().ok()? as usize, count.parse::<u32>().ok()? as usize))
}

/// `\ No newline at end of file`, which `diff` translates.
fn is_no_newline_note(line: &str) -> bool {
    let is_words = |text: &str| text.starts_with(char::is_alphabetic);
    line.strip_prefix("\\ ").is_some_and(is_words) || line.starts_with("\\No newline")
}

fn is_change(line: &str) -> bool {
    line.starts_with(['+', '-'])
}

/// How many lines the counts cover, if such lines are there.
fn length_by_counts(body: &[&str], numbers: Numbers) -> Option<usize> {
    let (mut old, mut new) = (numbers.old_count, numbers.new_count);
    let mut length = 0;
    while old > 0 || new > 0 {
        let line = body.get(length)?;
        match line.bytes().next() {
            Some(b'-') => old = old.checked_sub(1)?,
            Some(b'+') => new = new.checked_sub(1)?,
            Some(b' ') | None => (old, new) = (old.checked_sub(1)?, new.checked_sub(1)?),
            Some(_) if is_no_newline_note(line) => {}
            Some(_) => return None,
        }
        length += 1;
    }
    if body.get(length).is_some_and(|line| is_no_newline_note(line)) {
        length += 1;
    }
    Some(length)
}

/// Counts that are too low would drop these.
fn changes_follow(rest: &[&str]) -> bool {
    rest[..length_by_look(rest)].iter().any(|line| is_change(line))
}

/// Counts that are too high can take the next file's `---` and `+++` for a removed and an added line.
fn takes_next_header(body: &[&str], length: usize, separator: Separator) -> bool {
    separator == Separator::NameLines
        && length >= 2
        && names_file(&body[length - 2..])
        && body[length - 1].contains(['/', '.'])
        && body.get(length).is_some_and(|next| next.starts_with("@@"))
}

/// Up to the last change before the next header, and the context after it.
fn length_by_look(body: &[&str]) -> usize {
    let end = (0..body.len()).find(|at| ends_hunk(&body[*at..])).unwrap_or(body.len());
    let mut length = body[..end].iter().rposition(|line| is_change(line)).map_or(0, |last| last + 1);
    let is_context = |line: &str| line.is_empty() || line.starts_with(' ') || is_no_newline_note(line);
    length += body[length..end].iter().take_while(|line| is_context(line)).count();
    while length > 0 && body[length - 1].is_empty() {
        length -= 1;
    }
    length
}

/// The hunk's length, given that its signs take `length` lines, and what to say about the lines after those.
fn end_without_signs(body: &[&str], length: usize, numbers: Option<Numbers>) -> (usize, Option<LooseEnd>) {
    let lacking = |count: usize, other_sign: char| {
        let lines = body[..length].iter().filter(|line| !line.starts_with(other_sign) && !is_no_newline_note(line));
        count.saturating_sub(lines.count())
    };
    let (old, new) = numbers.map_or((0, 0), |it| (lacking(it.old_count, '+'), lacking(it.new_count, '-')));
    let texts_within = |count: usize| {
        let following = (length..body.len()).take(count).take_while(|at| !ends_hunk(&body[*at..]));
        following.filter(|at| !is_blank(body[*at]))
    };
    let counted: Vec<usize> = texts_within(old.max(new)).collect();
    match (counted.first(), counted.last()) {
        // Both sides lack them, so they are context, and the file must have them.
        (_, Some(last)) if old == new => (last + 1, None),
        (Some(first), _) => (length, Some(LooseEnd::Counted(first + 1))),
        _ => (length, texts_within(1).next().map(|at| LooseEnd::Adjoining(at + 1))),
    }
}

fn ends_hunk(rest: &[&str]) -> bool {
    let line = rest[0];
    let is_git_version = |next: &&str| next.starts_with(|letter: char| letter.is_ascii_digit());
    let is_signature = line == "-- " && rest.get(1).is_some_and(is_git_version);
    is_signature
        || names_file(rest)
        || ["@@", "+++ ", "diff -", "Only in ", "Binary files ", "```"].iter().any(|start| line.starts_with(start))
        || opens_commit(line)
        || (opens_codex(line) && !line.starts_with(' '))
}
