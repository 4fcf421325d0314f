//! Reads a unified diff, as git and `diff -u` write it and as models damage it.

use super::document::{Row, rows};
use crate::base::error::{Error, Result};
use crate::base::text::clip;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sign {
    Context,
    Removed,
    Added,
}

#[derive(Debug, Default)]
pub struct Hunk<'p> {
    /// The old start line as written, if any.
    pub start: Option<usize>,
    pub lines: Vec<(Sign, Row<'p>)>,
    /// What was wrong with it.
    pub damage: Vec<&'static str>,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum Action {
    #[default]
    Change,
    Create,
    Delete,
    Rename,
    Copy,
}

/// What a diff says about one file.
#[derive(Debug, Default)]
pub struct Section<'p> {
    /// From `diff --git`, so its names are already without their prefixes.
    pub git: bool,
    pub old: Option<String>,
    pub new: Option<String>,
    pub action: Action,
    /// A binary file, a link or a submodule.
    pub unreadable: bool,
    /// It has `---` and `+++` lines, so hunks must follow.
    pub announced: bool,
    pub hunks: Vec<Hunk<'p>>,
}

pub struct Patch<'p> {
    pub sections: Vec<Section<'p>>,
    /// The patch itself was saved with CRLF, so its line ends say nothing about the files'.
    pub saved_with_crlf: bool,
}

fn names_follow(lines: &[&str]) -> bool {
    matches!(lines, [old, new, ..] if old.starts_with("--- ") && new.starts_with("+++ "))
}

pub fn opens(lines: &[&str]) -> bool {
    names_follow(lines)
        || ["diff --git ", "diff --cc ", "diff --combined ", "@@"].iter().any(|marker| lines[0].starts_with(marker))
}

/// Takes off git's C-style quoting, and returns what follows the name.
fn unquote(text: &str) -> Option<(String, &str)> {
    let body = text.strip_prefix('"')?;
    let (mut bytes, mut at) = (Vec::new(), 0);
    loop {
        let (byte, length) = match body.as_bytes()[at..] {
            [] | [b'\\'] => return None,
            [b'"', ..] => return Some((String::from_utf8_lossy(&bytes).into_owned(), &body[at + 1..])),
            [b'\\', high @ b'0'..=b'3', middle @ b'0'..=b'7', low @ b'0'..=b'7', ..] => {
                ((high - b'0') * 64 + (middle - b'0') * 8 + low - b'0', 4)
            }
            [b'\\', letter, ..] => {
                (b"abtnvfr".iter().position(|known| *known == letter).map_or(letter, |at| at as u8 + 7), 2)
            }
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        at += length;
    }
}

/// The name on a `---` or `+++` line; `None` for a file that does not exist on that side.
fn file_name(text: &str) -> Option<String> {
    let (name, stamp) = unquote(text).unwrap_or_else(|| {
        let (name, stamp) = text.split_once('\t').unwrap_or((text, ""));
        (name.trim().to_owned(), stamp)
    });
    // `diff -N` dates a missing file at the epoch.
    let epoch = ["1970-01-01 00:00:00", "1969-12-31"].iter().any(|date| stamp.trim_start().starts_with(date));
    (!epoch && !matches!(&*name, "/dev/null" | "a/dev/null" | "b/dev/null" | "dev/null")).then_some(name)
}

/// The two names of a `diff --git` line, which may hold spaces.
fn git_names(text: &str) -> (String, String) {
    let whole = |name: &str| unquote(name).map_or_else(|| name.to_owned(), |(name, _)| name);
    if let Some((old, rest)) = unquote(text) {
        return (old, whole(rest.trim_start()));
    }
    let tail = |name: &str| name.split_once('/').map_or(name, |(_, rest)| rest).to_owned();
    let halves = text.split_at_checked(text.len() / 2).and_then(|(old, new)| Some((old, new.strip_prefix(' ')?)));
    let split = halves
        .filter(|(old, new)| tail(old) == tail(new))
        .or_else(|| text.find(" b/").or_else(|| text.find(' ')).map(|at| (&text[..at], &text[at + 1..])));
    split.map_or_else(|| (text.to_owned(), text.to_owned()), |(old, new)| (old.to_owned(), whole(new)))
}

fn git_section<'p>(names: &str) -> Section<'p> {
    let (old, new) = git_names(names.trim_end());
    // Equal names were written without prefixes.
    let prefixed = old != new && old.split('/').next() != new.split('/').next();
    let bare = |name: &str| Some(name.split_once('/').filter(|_| prefixed).map_or(name, |(_, rest)| rest).to_owned());
    Section { git: true, old: bare(&old), new: bare(&new), ..Section::default() }
}

fn git_header(section: &mut Section, line: &str) {
    let name = |text: &str| Some(unquote(text).map_or_else(|| text.to_owned(), |(name, _)| name));
    for (word, action) in [("rename", Action::Rename), ("copy", Action::Copy)] {
        if let Some(from) = line.strip_prefix(word).and_then(|rest| rest.strip_prefix(" from ")) {
            (section.old, section.action) = (name(from), action);
        } else if let Some(to) = line.strip_prefix(word).and_then(|rest| rest.strip_prefix(" to ")) {
            section.new = name(to);
        }
    }
    if line.starts_with("new file mode") {
        section.action = Action::Create;
    } else if line.starts_with("deleted file mode") {
        section.action = Action::Delete;
    }
    let special_mode = (line.contains("mode ") || line.starts_with("index "))
        && (line.ends_with(" 120000") || line.ends_with(" 160000"));
    section.unreadable |= special_mode || line.starts_with("Binary files ") || line == "GIT binary patch";
}

pub fn parse(text: &str) -> Result<Patch<'_>> {
    let rows = rows(text);
    let lines: Vec<&str> = rows.iter().map(|row| row.text).collect();
    let mut patch = Patch { sections: Vec::new(), saved_with_crlf: false };
    let mut at = 0;
    while let Some(line) = lines.get(at) {
        let in_git_header =
            patch.sections.last().is_some_and(|last| last.git && !last.announced && last.hunks.is_empty());
        if ["@@@", "diff --cc ", "diff --combined "].iter().any(|marker| line.starts_with(marker)) {
            return Err(Error::PatchFailed(
                "a combined diff of a merge cannot be applied: diff against one parent".into(),
            ));
        } else if let Some(names) = line.strip_prefix("diff --git ") {
            patch.sections.push(git_section(names));
        } else if names_follow(&lines[at..]) {
            let (old, new) = (file_name(&line[4..]), file_name(&lines[at + 1][4..]));
            let agrees = |named: &Option<String>, known: &Option<String>| {
                named.as_ref().zip(known.as_ref()).is_none_or(|(named, known)| named.ends_with(known))
            };
            if !in_git_header || !patch.sections.last().is_some_and(|last| agrees(&new, &last.new)) {
                patch.sections.push(Section { old: old.clone(), new: new.clone(), ..Section::default() });
            }
            let section = patch.sections.last_mut().expect("one was pushed");
            section.announced = true;
            section.action = match (old, new) {
                (None, _) => Action::Create,
                (_, None) => Action::Delete,
                _ => section.action,
            };
            at += 1;
        } else if line.starts_with("@@") {
            let Some(section) = patch.sections.last_mut() else {
                return Err(Error::PatchFailed(format!(
                    "the hunk at line {} of the patch names no file: put `--- a/FILE` and `+++ b/FILE` above it",
                    at + 1
                )));
            };
            patch.saved_with_crlf |= rows[at].end == "\r\n";
            let (hunk, length) = hunk(line, &rows[at + 1..], &lines[at + 1..], section.git);
            section.hunks.push(hunk);
            at += length;
        } else if let Some(names) = line.strip_prefix("Binary files ").filter(|_| !in_git_header) {
            let new = names.trim_end_matches(" differ").rsplit(" and ").next().map(str::to_owned);
            patch.sections.push(Section { new, unreadable: true, ..Section::default() });
        } else if line.starts_with("*** ") && super::markers::opens_codex(line) || super::markers::opens_search(line) {
            return Err(Error::PatchFailed(format!(
                "line {} of the diff starts another format: send one format in each candidate",
                at + 1
            )));
        } else if let Some(section) = patch.sections.last_mut().filter(|last| last.hunks.is_empty() && !last.unreadable)
        {
            if line.starts_with(['+', '-'])
                && line.trim_end() != "--"
                && line.trim_end() != "---"
                && (section.announced || line.starts_with('+'))
            {
                return Err(Error::PatchFailed(format!(
                    "line {} of the patch, {:?}, is in no hunk: put an `@@` line above it",
                    at + 1,
                    clip(line, 80)
                )));
            }
            git_header(section, line);
        }
        at += 1;
    }
    Ok(patch)
}

/// The old start, and the old and new counts, of `@@ -1,4 +1,5 @@`.
fn numbers(header: &str) -> Option<(usize, usize, usize)> {
    let mut parts = header.trim_start_matches('@').split_whitespace();
    let mut range = |sign| {
        let text = parts.next()?.strip_prefix(sign)?.trim_end_matches('@');
        let (start, count) = text.split_once(',').unwrap_or((text, "1"));
        Some((start.parse::<u32>().ok()? as usize, count.parse::<u32>().ok()? as usize))
    };
    let (old, new) = (range('-')?, range('+')?);
    Some((old.0, old.1, new.1))
}

/// How many lines the counts cover, if such lines are there.
fn counted(lines: &[&str], mut old: usize, mut new: usize) -> Option<usize> {
    let mut at = 0;
    while old > 0 || new > 0 {
        let sign = lines.get(at)?.bytes().next().unwrap_or(b' ');
        if !b" +-\\".contains(&sign) {
            return None;
        }
        old = old.checked_sub(usize::from(b" -".contains(&sign)))?;
        new = new.checked_sub(usize::from(b" +".contains(&sign)))?;
        at += 1;
    }
    Some(at + usize::from(lines.get(at).is_some_and(|line| line.starts_with('\\'))))
}

/// How many lines belong to a hunk by their look: up to the last change before the next header, and its context.
fn by_look(lines: &[&str]) -> usize {
    let ends = |at: &usize| {
        let (line, rest) = (lines[*at], &lines[*at..]);
        let signature =
            line == "-- " && rest.get(1).is_some_and(|next| next.starts_with(|letter: char| letter.is_ascii_digit()));
        let names = names_follow(rest) && rest.get(2).is_none_or(|next| !next.starts_with([' ', '+', '-']));
        signature
            || names
            || line.starts_with("@@")
            || line.starts_with("diff -")
            || line.starts_with("```")
            || super::markers::opens_codex(line) && !line.starts_with(' ')
    };
    let region = &lines[..(0..lines.len()).find(ends).unwrap_or(lines.len())];
    let changes = region.iter().rposition(|line| line.starts_with(['+', '-'])).map_or(0, |last| last + 1);
    let context = region[changes..].iter().take_while(|line| line.is_empty() || line.starts_with([' ', '\\'])).count();
    region[..changes + context].iter().rposition(|line| !line.is_empty()).map_or(0, |last| last + 1)
}

fn hunk<'p>(header: &str, rows: &[Row<'p>], lines: &[&str], git: bool) -> (Hunk<'p>, usize) {
    let numbers = numbers(header);
    let mut hunk = Hunk { start: numbers.map(|numbers| numbers.0), ..Hunk::default() };
    // The counts are trusted unless changes follow that they would drop.
    let complete = |length: &usize| {
        !lines[*length..][..by_look(&lines[*length..])].iter().any(|line| line.starts_with(['+', '-']))
    };
    // Counts that are too high can run on into the next file's header, unless a `diff --git` line would stop them.
    let apart = |length: &usize| {
        git || !(*length >= 2
            && names_follow(&lines[*length - 2..])
            && lines.get(*length).is_some_and(|next| next.starts_with("@@"))
            && lines[*length - 1].contains('/'))
    };
    let length =
        numbers.and_then(|(_, old, new)| counted(lines, old, new)).filter(complete).filter(apart).unwrap_or_else(
            || {
                hunk.damage.push(if numbers.is_some() { "has wrong line counts" } else { "has no line numbers" });
                by_look(lines)
            },
        );
    for row in &rows[..length] {
        let text = row.text.get(1..).unwrap_or_default();
        let (sign, text) = match row.text.bytes().next() {
            Some(b'\\') => {
                hunk.lines.last_mut().into_iter().for_each(|(_, last)| last.end = "");
                continue;
            }
            Some(b'+') => (Sign::Added, text),
            Some(b'-') => (Sign::Removed, text),
            Some(b' ') => (Sign::Context, text),
            _ => {
                hunk.damage.push("has a context line without its leading space");
                (Sign::Context, row.text)
            }
        };
        if row.end.is_empty() {
            hunk.damage.push("ends without a line end");
        }
        hunk.lines.push((sign, Row { text, end: if row.end.is_empty() { "\n" } else { row.end } }));
    }
    hunk.damage.dedup();
    (hunk, length)
}
