//! What can be told from text without a tree.

use std::ops::Range;

/// Every quoted text after `from`, `import`, `require` or `module`: the file's specifiers, and perhaps more.
/// In JSDoc, a line that starts with `*` can come between.
pub fn specifiers(text: &str) -> Vec<&str> {
    let mut found = Vec::new();
    for keyword in ["from", "import", "require", "module"] {
        for (at, _) in text.match_indices(keyword) {
            let mut rest = &text[at + keyword.len()..];
            loop {
                rest = rest.trim_start_matches(|letter: char| letter.is_whitespace() || "(*".contains(letter));
                match rest.strip_prefix("/*").and_then(|comment| comment.split_once("*/")) {
                    Some((_, after)) => rest = after,
                    None => break,
                }
            }
            if let Some(quoted) = rest.strip_prefix(['"', '\'', '`']) {
                found.extend(quoted.split(['"', '\'', '`', '\n']).next());
            }
        }
    }
    found
}

/// From each `@ts-` directive to the end of the next line of code, which is the line that it covers.
pub fn directive_spans(text: &str) -> impl Iterator<Item = Range<usize>> {
    text.match_indices("@ts-").map(|(start, _)| {
        let mut end = start;
        for (index, line) in text[start..].split_inclusive('\n').enumerate() {
            end += line.len();
            let code = line.trim();
            if index > 0 && !code.is_empty() && !code.starts_with("//") {
                return start..end - (line.len() - line.trim_end().len());
            }
        }
        start..end
    })
}

pub fn overlaps_any(spans: &[Range<usize>], code: Range<u32>) -> bool {
    spans.iter().any(|it| it.start < code.end as usize && (code.start as usize) < it.end)
}

/// What follows each mention of a pragma such as `@jsx`, which the compiler reads in any case.
pub fn after_pragma<'t>(text: &'t str, pragma: &str) -> impl Iterator<Item = &'t str> {
    text.match_indices('@').filter_map(|(at, _)| {
        let (name, rest) = text[at..].split_at_checked(pragma.len())?;
        name.eq_ignore_ascii_case(pragma).then_some(rest)
    })
}

pub fn has_pragma(text: &str, pragma: &str) -> bool {
    after_pragma(text, pragma).next().is_some()
}

/// `\u0061` is another way to write `a`.
pub fn may_have_escaped_name(code: &str) -> bool {
    code.contains("\\u")
}

/// An estimate from above of the tree's depth: the open brackets, and within each the operators and prefix words
/// since the last separator. Brackets in comments and one-line strings do not count.
pub fn nests_deeper_than(text: &str, most: usize) -> bool {
    const PREFIXES: [&[u8]; 12] = [
        b"new",
        b"typeof",
        b"void",
        b"delete",
        b"await",
        b"yield",
        b"keyof",
        b"readonly",
        b"as",
        b"in",
        b"do",
        b"else",
    ];
    let bytes = text.as_bytes();
    if bytes.len() <= most {
        return false;
    }
    let (mut outer, mut depth, mut at) = (Vec::<usize>::new(), 0, 0);
    while let Some(&byte) = bytes.get(at) {
        let floor = outer.last().copied().unwrap_or(0);
        let rest = &bytes[at + 1..];
        match (byte, rest.first()) {
            (b'/', Some(b'/')) => at += rest.iter().position(|&next| next == b'\n').unwrap_or(rest.len()),
            (b'/', Some(b'*')) => at += text[at + 2..].find("*/").map_or(rest.len(), |end| end + 3),
            (b'"' | b'\'', _) => {
                let end = rest.iter().take(1000).position(|&next| next == byte || next == b'\n');
                at += end.filter(|&end| rest[end] == byte).map_or(0, |end| end + 1);
            }
            (b'(' | b'[' | b'{', _) => {
                depth += 1;
                outer.push(depth);
            }
            (b')' | b']' | b'}', _) => depth = outer.pop().unwrap_or(depth),
            (b';', _) if rest.trim_ascii_start().starts_with(b"else") => {}
            (b';' | b',', _) => depth = floor,
            // Without semicolons, a declaration at the margin is the only sign that a statement has ended.
            (b'\n', _) if [&b"export "[..], b"const "].iter().any(|word| rest.starts_with(word)) => depth = floor,
            (b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_', _) => {
                let length =
                    rest.iter().position(|next| !next.is_ascii_alphanumeric() && *next != b'_').unwrap_or(rest.len());
                depth += usize::from(PREFIXES.contains(&&bytes[at..=at + length]));
                at += length;
            }
            _ => depth += usize::from(byte.is_ascii_punctuation()),
        }
        if depth > most {
            return true;
        }
        at += 1;
    }
    false
}
