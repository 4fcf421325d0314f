//! What an error's message says, and what can silence it.

use crate::base::hash::{hash, mix};
use crate::base::path::basename;
use crate::base::text::{is_word, words};
use crate::language::{Complaint, Finding, Stage};
use crate::protocol::SuppressionKind;
use crate::typescript::families::family;

/// Families about a name or a module that is missing or unused. No type makes them go.
const ABOUT_NAMES: &[u32] = &[1192, 2300, 2304, 2305, 2307, 2451, 2503, 2834, 6133, 6192, 6196, 7016];
/// Families about a name that nothing declares, or that its module does not export.
const UNBOUND_NAMES: &[u32] = &[2304, 2305, 2503, 18004];

pub fn complaint(finding: &Finding) -> Complaint {
    let mut complaint = Complaint { family: u64::from(family(finding)), ..Complaint::default() };
    if complaint.family == 0 {
        complaint.family = hash(finding.code.as_bytes()); // Another checker's code.
    }
    complaint.is_unbound_name = UNBOUND_NAMES.contains(&family(finding));
    let mut meaning = Vec::new();
    for line in finding.message.lines() {
        let without_hint = line.split(" Did you mean ").next().unwrap_or(line);
        for part in without_folders(without_hint).split('\'') {
            let mut words = words_and_signs(part);
            complaint.words.extend(&words);
            // Whether a union prints as `"a" | "b"` or as `"b" | "a"` depends on what was checked first.
            if part.contains(" | ") {
                words.sort_unstable();
            }
            meaning.push(words);
        }
    }
    complaint.meaning = mix(meaning);
    complaint
}

/// `typeof import("/app/src/units")` is the same type after its file has moved to another folder.
fn without_folders(message: &str) -> String {
    let mut parts = message.split("import(\"");
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (path, rest) = part.split_once('"').unwrap_or((part, ""));
        text.extend(["import(", basename(path), rest]);
    }
    text
}

fn words_and_signs(text: &str) -> Vec<u64> {
    let mut found = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let word_length = rest.find(|letter| !is_word(letter)).unwrap_or(rest.len());
        let (word, after) = rest.split_at(word_length.max(first.len_utf8()));
        found.push(hash(word.as_bytes()));
        rest = after.trim_start();
    }
    found
}

pub fn can_silence(kind: SuppressionKind, finding: &Finding) -> bool {
    let is_about_types = finding.stage != Stage::Syntax && !ABOUT_NAMES.contains(&family(finding));
    match kind {
        SuppressionKind::AnyCast | SuppressionKind::UnsafeCast | SuppressionKind::AnyAnnotation => is_about_types,
        // `let n!: number` ends "used before being assigned", and `n!: number` in a class "not definitely assigned".
        SuppressionKind::NonNull => {
            is_about_types && words(&finding.message).any(|word| matches!(word, "null" | "undefined" | "assigned"))
        }
        _ => finding.stage != Stage::Syntax,
    }
}
