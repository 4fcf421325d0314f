//! The fixes that follow from an error and the graph alone: imports, spelling and `await`. They serve every compiler.

use std::ops::Range;

use super::fix::{Fix, Splice};
use super::imports::Importer;
use crate::base::lines::LineIndex;
use crate::base::path::FilePath;
use crate::base::text::is_word;
use crate::language::{Finding, TextChange};
use crate::typescript::checker::RawFix;
use crate::typescript::codes::number;
use crate::typescript::syntax::{Site, read_site};

/// Their span is the mistaken token, and their message ends with the right one.
const MISSPELT: &[u32] = &[2551, 2552, 2561, 2568, 2570, 2662, 2663, 2724, 2833, 2835, 4117];
/// Of those, a member written as `count` for `this.count` or `Cart.count`.
const FORGOT_RECEIVER: &[u32] = &[2662, 2663];
const UNKNOWN_NAME: &[u32] = &[2304, 2552, 2503, 2833, 2686, 18004, 2582, 2593, 2874];
/// The note "Did you forget to use 'await'?".
const FORGOT_AWAIT: u32 = 2773;
const AWAIT_WITHOUT_ASYNC: &[u32] = &[1308, 1103];

pub fn derive(finding: &Finding, importer: &Importer) -> Vec<RawFix> {
    let module = importer.module;
    let lines = LineIndex::new(&module.facts.source.text);
    let error =
        ErrorInFile { finding, code: number(finding), span: finding.bytes(&lines), path: &module.path, lines: &lines };
    let mut fixes = error.add_import(importer);
    fixes.extend(error.correct_spelling());
    fixes.extend(error.add_await());
    fixes.extend(error.add_async());
    fixes.into_iter().map(|fix| in_utf16(fix, &module.real, &lines)).collect()
}

/// The name need not be in the span: `<div />` can lack `React`.
pub fn unknown_name(finding: &Finding) -> Option<&str> {
    let is_name = |quoted: &&str| !quoted.is_empty() && quoted.chars().all(is_word);
    finding.message.split('\'').find(is_name).filter(|_| UNKNOWN_NAME.contains(&number(finding)))
}

struct ErrorInFile<'a> {
    finding: &'a Finding,
    code: u32,
    span: Range<usize>,
    path: &'a FilePath,
    lines: &'a LineIndex,
}

impl ErrorInFile<'_> {
    fn add_import(&self, importer: &Importer) -> Vec<Fix> {
        if !UNKNOWN_NAME.contains(&self.code) {
            return Vec::new();
        }
        let name = unknown_name(self.finding).unwrap_or(self.text(&self.span));
        importer.imports_of(name, &self.site(self.span.start))
    }

    fn correct_spelling(&self) -> Option<Fix> {
        if !MISSPELT.contains(&self.code) {
            return None;
        }
        let meant = suggestion(&self.finding.message)?;
        let is_quoted = self.text(&self.span).starts_with(['"', '\'']);
        let range = if is_quoted { self.span.start + 1..self.span.end - 1 } else { self.span.clone() };
        Some(Fix {
            name: if FORGOT_RECEIVER.contains(&self.code) { "forgottenThisPropertyAccess" } else { "spelling" },
            description: format!("Change spelling to '{meant}'"),
            splices: vec![Splice { range, new_text: meant.to_owned() }],
        })
    }

    fn add_await(&self) -> Option<Fix> {
        let mut awaits = Vec::new();
        for note in &self.finding.related {
            if number(note) != FORGOT_AWAIT || note.file != self.finding.file {
                continue;
            }
            let start = note.bytes(self.lines).start;
            match self.site(start).object {
                // `load().name` becomes `(await load()).name`.
                Some(object) => {
                    awaits.extend([Splice::insert(object.start, "(await "), Splice::insert(object.end, ")")])
                }
                None => awaits.push(Splice::insert(start, "await ")),
            }
        }
        if awaits.is_empty() {
            return None;
        }
        // Making a function async changes what its callers get, which the code did not plainly mean.
        let mut splices = self.make_function_async();
        let (name, description) = if splices.is_empty() {
            ("addMissingAwait", "Add 'await'")
        } else {
            ("addAwaitAndAsync", "Add 'await', and make the function async")
        };
        splices.extend(awaits);
        Some(Fix { name, description: description.to_owned(), splices })
    }

    fn add_async(&self) -> Option<Fix> {
        if !AWAIT_WITHOUT_ASYNC.contains(&self.code) {
            return None;
        }
        Some(Fix {
            name: "fixAwaitInSyncFunction",
            description: "Add async modifier to containing function".to_owned(),
            splices: self.make_function_async(),
        })
    }

    /// `function f(): T` around the error becomes `async function f(): Promise<T>`. Empty if there is none.
    fn make_function_async(&self) -> Vec<Splice> {
        let Some((start, return_type)) = self.site(self.span.start).not_async else { return Vec::new() };
        let mut splices = vec![Splice::insert(start, "async ")];
        if let Some(return_type) = return_type
            && !self.text(&return_type).starts_with("Promise<")
        {
            splices.extend([Splice::insert(return_type.start, "Promise<"), Splice::insert(return_type.end, ">")]);
        }
        splices
    }

    fn text(&self, range: &Range<usize>) -> &str {
        &self.lines.text()[range.clone()]
    }

    fn site(&self, byte: usize) -> Site {
        read_site(self.path, self.lines.text(), byte)
    }
}

/// The `x` of "Did you mean 'x'?".
fn suggestion(message: &str) -> Option<&str> {
    message.rsplit_once("Did you mean")?.1.split('\'').nth(1)
}

/// The fix as a compiler would have offered it.
fn in_utf16(fix: Fix, file: &FilePath, lines: &LineIndex) -> RawFix {
    let change = |Splice { range, new_text }: Splice| {
        let (start, end) = (lines.utf16(range.start), lines.utf16(range.end));
        TextChange { file: file.clone(), start, length: end.0 - start.0, new_text }
    };
    let changes = fix.splices.into_iter().map(change).collect();
    RawFix { name: fix.name.to_owned(), description: fix.description, changes }
}
