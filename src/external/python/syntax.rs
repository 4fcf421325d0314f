//! Python's side of pairing errors.

use super::files::is_code;
use super::outline::outline;
use crate::base::hash::{hash, mix};
use crate::base::text::words;
use crate::language::{Complaint, Edit, Finding, Outline, Stage, Suspicion, Syntax};
use crate::protocol::SuppressionKind;

/// The rules of ty, pyright and mypy about a name that stands for nothing.
const UNBOUND_NAMES: &[&str] = &["unresolved-reference", "reportUndefinedVariable", "name-defined"];
/// A file with none of these has no suppression that is always listed.
const SIGNS: &[&str] = &["ignore", "mypy", "pyright", "no_type_check", "cast"];

pub struct PythonSyntax;

impl Syntax for PythonSyntax {
    fn is_source(&self, file: &str) -> bool {
        is_code(file)
    }

    fn can_opt_in(&self, _file: &str) -> bool {
        false
    }

    fn outline(&self, file: &str, text: &str) -> Outline {
        if is_code(file) { outline(text) } else { Outline::unparsed(text) }
    }

    fn complaint(&self, finding: &Finding) -> Complaint {
        // Later lines explain, and `on line 12` moves with the code above it.
        let headline = finding.message.lines().next().unwrap_or_default();
        let mut said = Vec::new();
        let mut previous = "";
        for word in words(headline.split("; maybe ").next().unwrap_or(headline)) {
            if previous != "line" || word.parse::<u32>().is_err() {
                said.push(hash(word.as_bytes()));
            }
            previous = word;
        }
        Complaint {
            family: hash(finding.code.as_bytes()),
            meaning: mix(&said),
            words: said,
            is_unbound_name: UNBOUND_NAMES.contains(&&*finding.code),
        }
    }

    /// An edit anywhere can change what an old comment covers, as by closing a string.
    fn may_add_suppression(&self, edit: &Edit) -> Suspicion {
        let has_sign = |text: &&str| SIGNS.iter().any(|sign| text.contains(sign));
        let is_suspect = is_code(edit.file) && [edit.above, edit.added, edit.below].iter().any(has_sign);
        if is_suspect { Suspicion::Anywhere } else { Suspicion::None }
    }

    fn can_silence(&self, kind: SuppressionKind, finding: &Finding) -> bool {
        let needs_type = matches!(kind, SuppressionKind::AnyCast | SuppressionKind::AnyAnnotation);
        finding.stage != Stage::Syntax && !(needs_type && UNBOUND_NAMES.contains(&&*finding.code))
    }
}
