//! The names of files in a diff's headers, which may be quoted, dated, prefixed, or hold spaces.

/// The name after `--- ` or `+++ `, with its prefix; `None` for a file that does not exist on that side.
pub fn of_one_side(text: &str) -> Option<String> {
    let (name, date) = split_quoted(text).unwrap_or_else(|| {
        let (name, date) = text.split_once('\t').unwrap_or((text, ""));
        (name.trim().to_owned(), date)
    });
    // `diff -N` dates a missing file at the epoch.
    let is_at_epoch = ["1970-01-01 00:00:00", "1969-12-31"].iter().any(|epoch| date.trim_start().starts_with(epoch));
    let is_null = matches!(&*name, "/dev/null" | "a/dev/null" | "b/dev/null" | "dev/null");
    if is_at_epoch || is_null { None } else { Some(name) }
}

/// The old and the new name after `diff --git `, without their prefixes.
pub fn in_git_line(text: &str) -> (String, String) {
    let (old, new) = split_git_line(text.trim_end());
    // Names that start alike were written without prefixes.
    if old.split('/').next() == new.split('/').next() {
        return (old, new);
    }
    (without_prefix(&old).to_owned(), without_prefix(&new).to_owned())
}

fn without_prefix(name: &str) -> &str {
    name.split_once('/').map_or(name, |(_, rest)| rest)
}

fn split_git_line(text: &str) -> (String, String) {
    if let Some((old, rest)) = split_quoted(text) {
        return (old, unquoted(rest.trim_start()));
    }
    // Names may hold spaces, but unless the file moves, they are equal and so the middle divides them.
    if let Some((old, rest)) = text.split_at_checked(text.len() / 2)
        && let Some(new) = rest.strip_prefix(' ')
        && without_prefix(old) == without_prefix(new)
    {
        return (old.to_owned(), unquoted(new));
    }
    match text.find(" b/").or_else(|| text.find(' ')) {
        Some(space) => (text[..space].to_owned(), unquoted(&text[space + 1..])),
        None => (text.to_owned(), text.to_owned()),
    }
}

pub fn unquoted(text: &str) -> String {
    split_quoted(text).map_or_else(|| text.to_owned(), |(name, _)| name)
}

/// A name in git's C-style quotes at the start of `text`, and what follows it.
fn split_quoted(text: &str) -> Option<(String, &str)> {
    let body = text.strip_prefix('"')?;
    let (mut bytes, mut at) = (Vec::new(), 0);
    loop {
        let (byte, length) = match body.as_bytes()[at..] {
            [] | [b'\\'] => return None,
            [b'"', ..] => return Some((String::from_utf8_lossy(&bytes).into_owned(), &body[at + 1..])),
            [b'\\', high @ b'0'..=b'3', middle @ b'0'..=b'7', low @ b'0'..=b'7', ..] => {
                ((high - b'0') * 64 + (middle - b'0') * 8 + (low - b'0'), 4)
            }
            [b'\\', letter, ..] => (unescaped(letter), 2),
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        at += length;
    }
}

fn unescaped(letter: u8) -> u8 {
    match letter {
        b'a' => 0x07,
        b'b' => 0x08,
        b't' => b'\t',
        b'n' => b'\n',
        b'v' => 0x0b,
        b'f' => 0x0c,
        b'r' => b'\r',
        _ => letter,
    }
}
