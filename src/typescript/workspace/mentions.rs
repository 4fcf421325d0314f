//! The modules that a text could import. It is not parsed, so a comment or a syntax error can only add to them.

use std::ops::Range;

use crate::typescript::implied_imports::jsx_runtimes;
use crate::typescript::syntax::after_pragma;

const LONGEST_SPECIFIER: usize = 1024;
const JSX_PRAGMA: &str = "@jsxImportSource";

/// A string that can be a specifier, without its quotes.
pub struct Place {
    pub bytes: Range<usize>,
    /// `/// <reference path="a.ts" />` names a file without a `./`.
    pub is_path: bool,
}

pub fn specifier_places(text: &str) -> impl Iterator<Item = Place> {
    memchr::memchr3_iter(b'"', b'\'', b'`', text.as_bytes()).filter_map(|at| {
        let before = text[..at].trim_end();
        let is_path = attribute_before(before) == Some("path");
        if !is_path && !can_precede_specifier(before, &text[before.len()..at]) {
            return None;
        }
        let mut rest = text.as_bytes()[at + 1..].iter().take(LONGEST_SPECIFIER);
        let length = rest.position(|byte| *byte == text.as_bytes()[at] || *byte == b'\n')?;
        let is_closed = text.as_bytes()[at + 1 + length] != b'\n';
        (is_closed && length > 0).then_some(Place { bytes: at + 1..at + 1 + length, is_path })
    })
}

fn attribute_before(before: &str) -> Option<&str> {
    let (start, name) = before.strip_suffix('=')?.trim_end().rsplit_once([' ', '\t'])?;
    let is_in_reference = || start.rsplit('\n').next().is_some_and(|line| line.contains("<reference"));
    (matches!(name, "path" | "types") && is_in_reference()).then_some(name)
}

fn can_precede_specifier(before: &str, space: &str) -> bool {
    let callee = before.strip_suffix('(').map_or(before, str::trim_end);
    let follows_keyword = ["from", "import", "require", "module", "import.defer"].iter().any(|it| callee.ends_with(it));
    let follows_line_comment =
        || space.contains('\n') && before.rsplit('\n').next().is_some_and(|it| it.contains("//"));
    // A component can have its script in another file.
    let is_script_source =
        before.ends_with("src=") && before.rsplit('<').next().is_some_and(|it| it.starts_with("script"));
    follows_keyword
        || is_script_source
        || before.ends_with("*/")
        || attribute_before(before).is_some()
        || follows_line_comment()
}

pub fn mentions(text: &str) -> Vec<String> {
    let written = |Place { bytes, is_path }| {
        let specifier = &text[bytes];
        if is_path && !specifier.starts_with('/') { format!("./{specifier}") } else { specifier.to_owned() }
    };
    let mut found: Vec<String> = specifier_places(text).map(written).collect();
    for after in after_pragma(text, JSX_PRAGMA) {
        found.extend(after.split_whitespace().next().into_iter().flat_map(jsx_runtimes));
    }
    found.sort_unstable();
    found.dedup();
    found
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_form_of_import_is_found() {
        let text = r#"/// <reference path="a.ts" />
            /// <reference types="b" />
            import"c"; export * from 'd'; import e = require( "e" ); type F = import(`f`).F;
            import(/* chunk */ "g"); declare module "h" {} /** @jsxImportSource i */
            import(
              // it's lazy
              "j");
            const path = "not", words = ["nor", 'this'];"#;
        let wanted = ["./a.ts", "b", "c", "d", "e", "f", "g", "h", "i/jsx-dev-runtime", "i/jsx-runtime", "j"];
        assert_eq!(super::mentions(text), wanted);
    }
}
