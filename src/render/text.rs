//! Keeps what came from a user text: ids, paths, messages and a script's output cannot act on a terminal or a CI log.

/// Escapes the characters that a terminal would act on. Line feeds and tabs stay.
pub fn harmless(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for letter in text.chars() {
        if acts_on_a_terminal(letter) {
            safe.extend(letter.escape_default());
        } else {
            safe.push(letter);
        }
    }
    safe
}

fn acts_on_a_terminal(letter: char) -> bool {
    match letter {
        '\n' | '\t' => false,
        // Line separators, and the marks that reorder the rest of a line.
        '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => true,
        _ => letter.is_control(),
    }
}

/// The text without line breaks, and without anything else that a terminal would act on.
pub fn one_line(text: &str) -> String {
    harmless(&text.lines().map(str::trim).collect::<Vec<_>>().join(" "))
}

/// Escapes what a CI runner would obey in a log: `::command::` after any indentation, and `##[command]` or
/// `##vso[command]` anywhere in a line. A format applies it last, because a command can be pieced together from parts.
pub fn without_commands(text: &str) -> String {
    let escape_start = |line: &str| {
        if line.trim_start().starts_with("::") { line.replacen(':', r"\u{3a}", 1) } else { line.to_owned() }
    };
    let lines: Vec<String> = text.split('\n').map(escape_start).collect();
    lines.join("\n").replace("##[", r"##\u{5b}").replace("##vso[", r"##vso\u{5b}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_commands_and_leaves_other_colons_alone() {
        assert_eq!(without_commands("a::b\n  ::error::c\nd ##[error]"), "a::b\n  \\u{3a}:error::c\nd ##\\u{5b}error]");
    }

    #[test]
    fn one_line_escapes_what_it_cannot_join() {
        assert_eq!(one_line("a\r\n  b\rc\x1b\u{202e}é"), r"a b\rc\u{1b}\u{202e}é");
    }
}
