//! The lines by which each format is known.

pub const BEGIN_PATCH: &str = "*** Begin Patch";
pub const END_PATCH: &str = "*** End Patch";
pub const ADD_FILE: &str = "*** Add File: ";
pub const DELETE_FILE: &str = "*** Delete File: ";
pub const UPDATE_FILE: &str = "*** Update File: ";
pub const MOVE_TO: &str = "*** Move to: ";
pub const END_OF_FILE: &str = "*** End of File";

pub fn opens_codex(line: &str) -> bool {
    [BEGIN_PATCH, ADD_FILE, DELETE_FILE, UPDATE_FILE].iter().any(|marker| line.trim().starts_with(marker.trim_end()))
}

/// Whether `lines` start with the `---` and `+++` lines that name a file.
pub fn names_file(lines: &[&str]) -> bool {
    matches!(lines, [old, new, ..] if old.starts_with("--- ") && new.starts_with("+++ "))
}

pub fn opens_combined_diff(line: &str) -> bool {
    ["@@@", "diff --cc ", "diff --combined "].iter().any(|marker| line.starts_with(marker))
}

pub fn opens_diff(lines: &[&str]) -> bool {
    let line = lines[0];
    names_file(lines) || line.starts_with("diff --git ") || line.starts_with("@@") || opens_combined_diff(line)
}

/// The line with which `git log` or `git format-patch` starts a commit, above its message.
pub fn opens_commit(line: &str) -> bool {
    const SHORTEST_ID: usize = 40;
    let rest = line.strip_prefix("commit ").or_else(|| line.strip_prefix("From "));
    rest.is_some_and(|rest| rest.bytes().take_while(u8::is_ascii_hexdigit).count() >= SHORTEST_ID)
}

pub fn opens_search(line: &str) -> bool {
    is_block_marker(line, '<', "SEARCH")
}

pub fn is_divider(line: &str) -> bool {
    is_block_marker(line, '=', "")
}

pub fn closes_replace(line: &str) -> bool {
    is_block_marker(line, '>', "REPLACE")
}

/// How often `line` repeats `sign` at its start.
pub fn marker_width(line: &str, sign: char) -> usize {
    line.trim_start().chars().take_while(|letter| *letter == sign).count()
}

fn is_block_marker(line: &str, sign: char, word: &str) -> bool {
    let after_signs = line.trim().trim_start_matches(sign).trim_start();
    (5..=9).contains(&marker_width(line, sign)) && after_signs.trim_end_matches('>') == word
}

/// Whether `line` is, or was meant to be, a line that gives a patch of any format its structure.
pub fn looks_like_marker(line: &str) -> bool {
    const OF_DIFFS: [&str; 7] =
        ["@@", "+++ ", "diff --git ", "diff --cc ", "new file mode ", "deleted file mode ", "GIT binary patch"];
    const OF_CODEX: [&str; 7] = [BEGIN_PATCH, END_PATCH, ADD_FILE, DELETE_FILE, UPDATE_FILE, MOVE_TO, END_OF_FILE];
    let unquoted = without_quoting(line);
    let is_of_block = unquoted.starts_with("<<<") || (unquoted.starts_with("REPLACE") && line.contains(">>>"));
    let is_of_codex = unquoted.starts_with("**") && {
        let words = |text: &str| text.trim_start_matches('*').trim().to_ascii_lowercase();
        let line = words(unquoted);
        // Bold prose, `**Add file: this**`, ends with stars too.
        !line.contains("**") && OF_CODEX.iter().any(|marker| line.starts_with(&words(marker)))
    };
    is_of_block || is_of_codex || OF_DIFFS.iter().any(|marker| unquoted.starts_with(marker))
}

/// `line` without what Markdown and mail put before a line: indents, quote marks and escapes.
pub fn without_quoting(line: &str) -> &str {
    line.trim_start_matches(|letter: char| letter.is_whitespace() || letter == '>' || letter == '\\')
}
