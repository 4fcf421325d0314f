use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::base::source::Source;
use crate::protocol::DEFAULT_MAX_FILE_BYTES;
use crate::vfs::Entry;

/// One file, `/w/a.ts`.
struct One<'t>(&'t str);

impl Tree for One<'_> {
    fn locate(&self, path: &str) -> (String, Entry) {
        let found = match path {
            "/w/a.ts" => Entry::File,
            "/" | "/w" => Entry::Dir,
            _ => Entry::Missing,
        };
        (path.to_owned(), found)
    }

    fn text(&self, real: &str) -> Option<Source> {
        (real == "/w/a.ts").then(|| Source::new(self.0))
    }
}

fn applied(text: &str, candidate: serde_json::Value) -> Result<Applied> {
    let roots = Roots { project: "/w".into(), git: None, workspace: "/w".into() };
    apply(&Candidate::parse("candidate", candidate)?, &One(text), &roots, DEFAULT_MAX_FILE_BYTES)
}

/// The texts afterwards, and the number of warnings.
fn patched(text: &str, patch: &str) -> Result<(BTreeMap<String, Option<String>>, usize)> {
    let Applied { overlay, warnings, .. } = applied(text, serde_json::json!({ "id": "a", "patch": patch }))?;
    Ok((
        overlay.iter().map(|(file, text)| (file.to_string(), text.as_ref().map(Source::saved))).collect(),
        warnings.len(),
    ))
}

fn becomes(text: &str, patch: &str) -> (String, usize) {
    let (mut files, warnings) = patched(text, patch).unwrap_or_else(|error| panic!("{error}"));
    (files.remove("/w/a.ts").flatten().expect("a.ts is written"), warnings)
}

fn refusal(text: &str, patch: &str) -> String {
    patched(text, patch).unwrap_err().to_string()
}

const HEAD: &str = "--- a/a.ts\n+++ b/a.ts\n";
const TEXT: &str = "one\n\n  two\nthree\n";

fn codex(body: &str) -> String {
    format!("*** Begin Patch\n*** Update File: a.ts\n{body}*** End Patch\n")
}

fn aider(old: &str, new: &str) -> String {
    format!("a.ts\n<<<<<<< SEARCH\n{old}=======\n{new}>>>>>>> REPLACE\n")
}

#[test]
fn damage_is_mended_with_a_warning_where_the_place_is_plain() {
    let hunks = [
        "@@ -1,9 +1,2 @@\n one\n \n-  two\n+  2\n",
        "@@ -40,3 +40,3 @@\n one\n \n-  two\n+  2\n",
        "@@ ... @@\n-  two\n+  2\n",
        "@@ -1,3 +1,3 @@\n one\n\n-  two\n+  2\n",
        "@@ -3 +3 @@\n-two\n+  2\n",
        "@@ -3 +3 @@\n-  two\n+  2",
    ];
    let others = [codex("@@\n-two \n+  2\n"), aider("two\n", "2\n")];
    for patch in hunks.map(|hunk| format!("{HEAD}{hunk}")).into_iter().chain(others) {
        assert_eq!(becomes(TEXT, &patch), ("one\n\n  2\nthree\n".to_owned(), 1), "{patch}");
    }
}

#[test]
fn every_format_keeps_line_ends_and_the_mark() {
    for patch in [format!("{HEAD}@@ -1 +1,2 @@\n-one\n+$&\n+1\n"), codex("-one\n+$&\n+1\n"), aider("one\n", "$&\n1\n")]
    {
        assert_eq!(becomes("\u{feff}one\r\ntwo\r\n", &patch).0, "\u{feff}$&\r\n1\r\ntwo\r\n", "{patch}");
    }
    let edit = serde_json::json!({ "id": "a", "edits": [{ "file_path": "a.ts", "old_string": "one\n", "new_string": "$&\n" }] });
    let overlay = applied("\u{feff}one\r\ntwo\r\n", edit).unwrap().overlay;
    assert_eq!(overlay["/w/a.ts"].as_ref().unwrap().saved(), "\u{feff}$&\r\ntwo\r\n");
}

#[test]
fn a_refusal_names_the_file_the_part_and_the_nearest_lines() {
    let cases = [
        (
            format!("{HEAD}@@ -1 +1 @@\n-one\n+1\n@@ -3,2 +3,2 @@\n-  too\n+  2\n three\n"),
            "a.ts: hunk 2 does not match",
        ),
        (format!("{HEAD}@@ -3,2 +3,2 @@\n-  too\n+  2\n three\n"), "    3 |   two"),
        (format!("{HEAD}@@ -1 +1 @@\n-zero\n+one\n"), "already there"),
        (format!("{HEAD}@@@ -1 -1 +1 @@@\n"), "combined diff"),
        (HEAD.to_owned(), "cut short"),
        (codex("-one\n+1\n").replace("*** End Patch\n", ""), "cut short"),
        (aider("one\n", "1\n").replace(">>>>>>> REPLACE\n", ""), "has no `>>>>>>> REPLACE`"),
        (aider("one\n", "1\n").replace("a.ts", "../a.ts"), "outside the workspace"),
    ];
    for (patch, cause) in cases {
        assert!(refusal(TEXT, &patch).contains(cause), "{patch}: {}", refusal(TEXT, &patch));
    }
    assert!(refusal("x\ny\nx\n", &format!("{HEAD}@@\n-x\n+z\n")).contains("fits at line 1 and at line 3"));
}

#[test]
fn codex_chunks_land_where_codex_puts_them() {
    assert_eq!(becomes("x\ny\nx\n", &codex("-x\n+z\n")).0, "z\ny\nx\n");
    assert_eq!(becomes("x\ny\nx\n", &codex("@@ y\n-x\n+z\n")).0, "x\ny\nz\n");
    assert_eq!(becomes("x\ny\nx\n", &codex("-x\n+z\n*** End of File\n")).0, "x\ny\nz\n");
    assert_eq!(becomes("x\ny\n", &codex("@@ x\n+z\n")).0, "x\ny\nz\n");
    assert_eq!(becomes("a \u{2014} b\n", &codex("-a - b\n+z\n")).0, "z\n");
}

/// Quadratic work would take hours here, so ending is the proof.
#[test]
fn patches_at_the_size_limit_end() {
    const ROWS: usize = 250_000;
    let text: String = (0..ROWS).map(|row| format!("row {row}\n")).collect();
    let hunks = |header: fn(usize) -> String| {
        (0..ROWS).map(|row| format!("{}\n-row {row}\n+{row}\n", header(row))).collect::<String>()
    };
    let wanted: String = (0..ROWS).map(|row| format!("{row}\n")).collect();
    for patch in [
        HEAD.to_owned() + &hunks(|row| format!("@@ -{} +1 @@", row + 1)),
        HEAD.to_owned() + &hunks(|_| "@@".into()),
        codex(&hunks(|_| "@@".into())),
    ] {
        assert!(becomes(&text, &patch).0 == wanted);
    }
    for line in [
        "@@\n",
        "@@ -1,999999 +1,999999 @@\n",
        "--- a\n",
        "diff --git a/a.ts b/a.ts\n",
        "*** Update File: a.ts\n",
        "<<<<<<< SEARCH\n",
    ] {
        assert!(
            patched(&text, &format!("{HEAD}{}", line.repeat((DEFAULT_MAX_FILE_BYTES - 99) / line.len()))).is_err(),
            "{line}"
        );
    }
}

const PIECES: &[&str] = &[
    "--- a/a.ts",
    "+++ b/a.ts",
    "--- /dev/null",
    "+++ \"b/\\303",
    "diff --git a/a.ts b/é.ts",
    "diff --git \"",
    "rename from a.ts",
    "rename to b.ts",
    "deleted file mode 100644",
    "Binary files a and b differ",
    "@@",
    "@@ -1 +1 @@",
    "@@ -0,0 +1,2 @@",
    "@@ -4294967295,0 +1 @@",
    "@@ one",
    "-one",
    "+é",
    " one",
    "-  two",
    "é",
    "",
    "\u{feff}",
    "\\ No newline at end of file",
    "*** Begin Patch",
    "*** Update File: a.ts",
    "*** Add File: b.ts",
    "*** Move to: c.ts",
    "*** End of File",
    "*** End Patch",
    "a.ts",
    "```",
    "<<<<<<< SEARCH",
    "=======",
    ">>>>>>> REPLACE",
    "one",
    "\u{a0}two",
];

proptest! {
    #![proptest_config(Config { cases: 5000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_text_is_applied_or_refused(
        start in prop::sample::select(&["", HEAD, "*** Begin Patch\n*** Update File: a.ts\n", "a.ts\n<<<<<<< SEARCH\n"][..]),
        lines in prop::collection::vec(prop::sample::select(PIECES), 0..10),
        end in prop::sample::select(&["", "\n", "\n*** End Patch\n", "\n=======\n>>>>>>> REPLACE\n"][..]),
    ) {
        match patched(TEXT, &format!("{start}{}{end}", lines.join("\n"))) {
            Ok((files, _)) => prop_assert!(files.keys().all(|file| file.starts_with("/w/"))),
            Err(error) => prop_assert!(["patch_failed", "invalid_path", "invalid_request"].contains(&error.code())),
        }
    }

    #[test]
    fn wrong_counts_drop_no_line(added in prop::collection::vec("[a-z]{1,3}", 1..6), counts in (0..9u8, 0..9u8)) {
        let rows: String = added.iter().map(|row| format!("+{row}\n")).collect();
        let patch = format!("{HEAD}@@ -1,{} +1,{} @@\n one\n{rows}", counts.0, counts.1);
        prop_assert_eq!(becomes("one\n", &patch).0, format!("one\n{}\n", added.join("\n")));
    }
}
