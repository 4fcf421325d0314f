//! The fixes that follow from an error and the graph alone: imports, spelling and `await`. They serve every compiler.

use std::ops::Range;

use super::imports::Importer;
use crate::base::lines::LineIndex;
use crate::language::Finding;
use crate::typescript::checker::{RawFix, TextChange};
use crate::typescript::codes::number;
use crate::typescript::syntax::read_site;

/// Their span is the mistaken token, and their message ends with the right one.
const MISSPELT: &[u32] = &[2551, 2552, 2561, 2568, 2570, 2662, 2663, 2724, 2833, 2835, 4117];
const UNKNOWN_NAME: &[u32] = &[2304, 2552, 2503, 2833, 2686, 18004, 2582, 2593, 2874];
const FORGOT_AWAIT: u32 = 2773;
const AWAIT_WITHOUT_ASYNC: &[u32] = &[1308, 1103];

pub type Splices = Vec<(Range<usize>, String)>;

pub fn derive(finding: &Finding, importer: &Importer) -> Vec<RawFix> {
    let module = importer.module;
    let lines = LineIndex::new(&module.facts.source.text);
    let (text, span) = (lines.text(), finding.bytes(&lines));
    let site = |byte| read_site(&module.path, text, byte);
    let insert = |at: usize, text: &str| (at..at, text.to_owned());
    let mut fixes: Vec<(&str, String, Splices)> = Vec::new();
    if UNKNOWN_NAME.contains(&number(finding)) {
        let name = finding
            .message
            .split('\'')
            .find(|quoted| crate::base::text::words(quoted).eq([*quoted]))
            .unwrap_or(&text[span.clone()]);
        fixes.extend(
            importer
                .imports_of(name, &site(span.start))
                .into_iter()
                .map(|(description, splices)| ("import", description, splices)),
        );
    }
    if let Some(meant) = suggestion(&finding.message).filter(|_| MISSPELT.contains(&number(finding))) {
        let quoted = usize::from(text[span.clone()].starts_with(['"', '\'']));
        let name = if matches!(number(finding), 2662 | 2663) { "forgottenThisPropertyAccess" } else { "spelling" };
        fixes.push((
            name,
            format!("Change spelling to '{meant}'"),
            vec![(span.start + quoted..span.end - quoted, meant.to_owned())],
        ));
    }
    let make_async = |not_async: Option<(usize, Option<Range<usize>>)>| -> Splices {
        let Some((start, result)) = not_async else { return Vec::new() };
        let plain = result.filter(|result| !text[result.clone()].starts_with("Promise<"));
        let wrapped = plain.into_iter().flat_map(|result| [insert(result.start, "Promise<"), insert(result.end, ">")]);
        [insert(start, "async ")].into_iter().chain(wrapped).collect()
    };
    let mut awaited: Splices = Vec::new();
    for note in finding.related.iter().filter(|note| number(note) == FORGOT_AWAIT && note.file == finding.file) {
        let at = note.bytes(&lines);
        match site(at.start).object {
            Some(object) => awaited.extend([insert(object.start, "(await "), insert(object.end, ")")]),
            None => awaited.push(insert(at.start, "await ")),
        }
    }
    if !awaited.is_empty() {
        // Making a function async changes what its callers get, which the code did not plainly mean.
        let around = make_async(site(span.start).not_async);
        let (name, description) = if around.is_empty() {
            ("addMissingAwait", "Add 'await'")
        } else {
            ("addAwaitAndAsync", "Add 'await', and make the function async")
        };
        fixes.push((name, description.to_owned(), [around, awaited].concat()));
    }
    if AWAIT_WITHOUT_ASYNC.contains(&number(finding)) {
        fixes.push((
            "fixAwaitInSyncFunction",
            "Add async modifier to containing function".to_owned(),
            make_async(site(span.start).not_async),
        ));
    }
    let change = |(range, new_text): (Range<usize>, String)| {
        let start = lines.utf16(range.start);
        TextChange { file: module.real.clone(), start, length: lines.utf16(range.end).0 - start.0, new_text }
    };
    fixes
        .into_iter()
        .map(|(name, description, splices)| RawFix {
            name: name.to_owned(),
            description,
            changes: splices.into_iter().map(change).collect(),
        })
        .collect()
}

/// The `x` of "Did you mean 'x'?".
fn suggestion(message: &str) -> Option<&str> {
    message.rsplit_once("Did you mean")?.1.split('\'').nth(1)
}
