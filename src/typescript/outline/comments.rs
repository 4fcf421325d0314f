//! The comments that the compiler reads: directives, and types in JSDoc.

use std::ops::Range;

use crate::language::{Covers, Marker, Outline};
use crate::protocol::SuppressionKind;
use crate::typescript::files::is_javascript;

const LINE_ENDS: [char; 4] = ['\n', '\r', '\u{2028}', '\u{2029}'];

/// Adds what the directives among `comments` say. Code starts at the byte `first_token`.
pub fn read_directives(outline: &mut Outline, file: &str, text: &str, comments: &[Range<usize>], first_token: usize) {
    let mut covered = 0..0;
    for range in comments {
        let comment = &text[range.clone()];
        // As in the compiler, a directive opens the comment's last line.
        let last_line = comment.rsplit(LINE_ENDS).next().unwrap_or_default();
        let said = last_line.trim_start().trim_start_matches(['/', '*']).trim_start();
        let first_word = said.split(|letter: char| letter.is_whitespace() || letter == ':').next().unwrap_or_default();
        let is_pragma = range.end <= first_token && comment.starts_with("//");
        let mut add = |kind, covers| outline.markers.push(Marker { kind, range: range.clone(), covers, form: 0 });

        if is_pragma && first_word.eq_ignore_ascii_case("@ts-nocheck") {
            add(SuppressionKind::TsNocheck, Covers::File);
        } else if is_pragma && first_word.eq_ignore_ascii_case("@ts-check") {
            outline.opts_in = is_javascript(file);
        } else if let Some(kind) = line_directive(said) {
            if covered.start <= range.end {
                covered = next_line_of_code(text, range.end);
            }
            add(kind, Covers::Line(covered.clone()));
        }
    }
}

fn line_directive(said: &str) -> Option<SuppressionKind> {
    if said.starts_with("@ts-ignore") {
        Some(SuppressionKind::TsIgnore)
    } else if said.starts_with("@ts-expect-error") {
        Some(SuppressionKind::TsExpectError)
    } else {
        None
    }
}

/// The first line below the byte `from` that is neither blank nor a line comment.
fn next_line_of_code(text: &str, from: usize) -> Range<usize> {
    let mut start = from;
    for line in text[from..].split_inclusive(LINE_ENDS) {
        if start > from && !line.trim().is_empty() && !line.trim_start().starts_with("//") {
            return start..start + line.len();
        }
        start += line.len();
    }
    start..start
}

/// For a file with no tree: takes the comments that stand alone on a line.
pub fn read_unparsed(file: &str, text: &str) -> Outline {
    let (mut comments, mut first_token, mut line_start) = (Vec::new(), text.len(), 0);
    for line in text.split_inclusive('\n') {
        let (content, start) = (line.trim(), line_start + line.len() - line.trim_start().len());
        if content.starts_with("//") || content.starts_with("/*") {
            comments.push(start..start + content.len());
        } else if !content.is_empty() && !content.starts_with(['*', '#']) {
            first_token = first_token.min(start);
        }
        line_start += line.len();
    }
    let mut outline = Outline::unparsed(text);
    read_directives(&mut outline, file, text, &comments, first_token);
    outline
}

/// The types of a JSDoc comment: the `string[]` of `@param {string[]} names`.
pub fn documented_types(comment: &str) -> Vec<&str> {
    if !comment.starts_with("/**") {
        return Vec::new();
    }
    let mut types = Vec::new();
    for tag in comment.split('@').skip(1) {
        let after_name = tag.trim_start_matches(char::is_alphabetic).trim_start();
        if let Some((written, _)) = after_name.strip_prefix('{').and_then(|rest| rest.rsplit_once('}')) {
            types.push(written.trim());
        }
    }
    types
}
