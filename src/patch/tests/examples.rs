use serde_json::json;

use super::support::*;
use crate::protocol::DEFAULT_MAX_FILE_BYTES;

const GIT: &str = "diff --git a/a.ts b/a.ts\n";
const HUNK: &str = "@@ -1 +1 @@\n-one\n+1\n";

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
    let edit = json!({ "id": "a", "edits": [{ "file_path": "a.ts", "old_string": "one\n", "new_string": "$&\n" }] });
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
    assert_eq!(becomes("x\n", &codex("+last\n@@\n-x\n+z\n")).0, "z\nlast\n");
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

#[test]
fn every_format_keeps_bytes_that_are_not_utf8_and_says_so() {
    let patches = [format!("{HEAD}@@ -2 +2 @@\n-one\n+1\n"), codex(" caf\u{fffd}\n-one\n+1\n"), aider("one\n", "1\n")];
    let edit =
        json!({ "id": "a", "edits": [{ "file": "a.ts", "oldText": "\u{fffd}\none", "newText": "\u{fffd}\n1" }] });
    let wide = |text: &str| text.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>();
    for candidate in patches.map(|patch| json!({ "id": "a", "patch": patch })).into_iter().chain([edit]) {
        let latin = Files(&[("a.ts", b"caf\xe9\none\n\xe8\n")]).apply(candidate.clone()).unwrap();
        assert_eq!(latin.overlay["/w/a.ts"].as_ref().unwrap().to_bytes(), b"caf\xe9\n1\n\xe8\n");
        assert_eq!(codes(&latin), ["not_utf8"]);
        let utf16 = Files(&[("a.ts", &wide("\u{feff}caf\u{fffd}\none\n"))]).apply(candidate).unwrap();
        assert_eq!(utf16.overlay["/w/a.ts"].as_ref().unwrap().to_bytes(), wide("\u{feff}caf\u{fffd}\n1\n"));
        assert!(!codes(&utf16).contains(&"not_utf8"));
    }
    let whole = json!({ "id": "a", "files": { "a.ts": "caf\u{fffd}!" } });
    assert_eq!(codes(&Files(&[("a.ts", b"caf\xe9")]).apply(whole).unwrap()), ["not_utf8"]);
}

#[test]
fn a_header_that_promises_more_is_refused() {
    let moved = "diff --git a/a.ts b/b.ts\nrename from a.ts\nrename to b.ts\n";
    let created = "diff --git a/b.ts b/b.ts\nnew file mode 100644\n";
    let cut_short = [
        GIT.to_owned(),
        format!("{GIT}old mode 100644\nnew mode 100755\nindex 1111111..2222222\n"),
        format!("{GIT}{HEAD}@@ -1,2 +1,2 @@\n one\n"),
        format!("{HEAD}{HUNK}@@ -4 +4 @@\n"),
        format!("{moved}similarity index 80%\n"),
        format!("{created}index 0000000..2222222\n"),
        "--- /dev/null\n+++ b/b.ts\n".to_owned(),
    ];
    for patch in cut_short {
        assert!(refusal(TEXT, &patch).contains("cut short"), "{patch}");
    }
    for patch in [format!("{moved}similarity index 100%\n"), format!("{created}index 0000000..e69de29\n")] {
        let (files, warnings) = patched(TEXT, &patch).unwrap();
        assert_eq!((files["/w/b.ts"].is_some(), warnings), (true, 0), "{patch}");
    }
}

#[test]
fn a_piece_of_a_patch_outside_every_part_is_refused() {
    let pieces = [
        ("+stray\n".to_owned(), "in no hunk"),
        ("  @@ -4 +4 @@\n  -three\n".to_owned(), "indented"),
        ("> @@ -4 +4 @@\n".to_owned(), "quoted"),
        (format!("Also: {HEAD}{HUNK}").replace('\n', "\\n"), "real line feeds"),
        ("<<<< SEARCH\nthree\n====\n3\n".to_owned(), "damaged part"),
        ("*** update file: a.ts\n".to_owned(), "damaged part"),
    ];
    for sound in [format!("{HEAD}{HUNK}"), codex("-one\n+1\n"), aider("one\n", "1\n")] {
        for (piece, cause) in &pieces {
            let patch = format!("```\n{sound}```\n{piece}");
            assert!(refusal(TEXT, &patch).contains(cause), "{patch}: {}", refusal(TEXT, &patch));
        }
    }
}

#[test]
fn what_has_no_effect_is_reported_unless_it_is_plainly_prose() {
    let codes_of = |patch: &str| codes(&Files(&[("a.ts", TEXT.as_bytes())]).patch(patch).unwrap()).join(" ");
    for patch in [
        format!("```\n{HEAD}{HUNK}```\n- three\n"),
        format!("{HEAD}{HUNK}Only in b: new.ts\n"),
        format!("{GIT}old mode 100644\nnew mode 100755\n"),
        codex("-one\n+1\n*** Add File: a.ts\n+new\n"),
        codex("*** Move to: a.ts\n-one\n+1\n"),
    ] {
        assert_eq!(codes_of(&patch), "patch_ignored", "{patch}");
    }
    let id = "0".repeat(40);
    for patch in [
        format!("From {id} Mon Sep 17\nSubject: One\n\n- a list\n---\n a.ts | 2 +-\n\n{GIT}{HEAD}{HUNK}-- \n2.47.0\n"),
        format!("diff -ru a/a.ts b/a.ts\n{HEAD}{HUNK}"),
        format!("I will:\n- spell it\n\n---\n{}", aider("one\n", "1\n")),
        format!("apply_patch <<'EOF'\n{}EOF\n", codex("-one\n+1\n")),
    ] {
        assert_eq!(codes_of(&patch), "", "{patch}");
    }
}

#[test]
fn no_section_of_a_diff_undoes_another() {
    let create = "--- /dev/null\n+++ b/a.ts\n@@ -0,0 +1 @@\n+new\n";
    let delete = "diff --git a/a.ts b/a.ts\ndeleted file mode 100644\n";
    assert!(refusal(TEXT, &format!("{create}{create}{delete}")).contains("already exists"));
    assert_eq!(patched(TEXT, &format!("{delete}{create}{delete}")).unwrap().0["/w/a.ts"], None);
    assert!(refusal(TEXT, &format!("--- a/a.ts\n+++ /dev/null\n{HUNK}")).contains("has added lines"));
}

#[test]
fn a_row_of_equals_signs_is_text_a_divider_or_a_refusal() {
    let text = "Title\n======\nOther\n=======\nlast\n";
    assert_eq!(
        becomes(text, &aider("Title\n======\n", "Name\n=====\nmore\n")).0,
        text.replace("Title\n======", "Name\n=====\nmore")
    );
    assert_eq!(becomes(text, &aider("last\n", "end\n=======\n")).0, text.replace("last", "end"));
    assert_eq!(
        becomes(text, &aider("last\n", "end\n").replace(">>>>>>> REPLACE", "=======")).0,
        text.replace("last", "end")
    );
    for patch in
        [aider("Other\n=======\n", ""), aider("Other\n=======\nlast\n", "end\n"), aider("last\n", "End\n=====\n")]
    {
        assert!(refusal(text, &patch).contains("divider is unclear"), "{patch}");
    }
}

#[test]
fn a_block_can_leave_out_lines() {
    assert_eq!(becomes(TEXT, &aider("one\n...\nthree\n", "1\n...\n3\n")).0, "1\n\n  two\n3\n");
    assert_eq!(becomes(TEXT, &aider("...\n  two\n...\n", "...\n  2\n...\n4\n")).0, "one\n\n  2\nthree\n4\n");
    assert_eq!(becomes("...\n", &aider("...\n", "pass\n")).0, "pass\n");
    assert_eq!(becomes(TEXT, &aider("\none\n", "1\n")), ("1\n\n  two\nthree\n".to_owned(), 1));
    assert!(refusal(TEXT, &aider("one\n...\nthree\n", "1\n")).contains("as often"));
    assert!(refusal("x\ny\nx\n", &aider("y\n...\nx\n", "y\n...\nz\n")).contains("fits at line 1 and at line 3"));
}

#[test]
fn a_codex_patch_ends_where_codex_ends_it() {
    let text = "*** End Patch\none\n";
    let sound = codex(" *** End Patch\n-one\n+1\n");
    let indented: String = sound.lines().map(|line| format!("  {line}\n")).collect();
    for patch in [format!(" {sound}"), format!("{sound}\n*** End Patch\n"), indented] {
        assert_eq!(becomes(text, &patch).0, "*** End Patch\n1\n", "{patch}");
    }
}

#[test]
fn a_line_that_a_header_counts_is_never_prose() {
    for patch in [
        "--- /dev/null\n+++ b/b.ts\n@@ -0,0 +1,2 @@\n+first\nsecond\n".to_owned(),
        "--- /dev/null\n+++ b/b.ts\n@@ -0,0 +1,3 @@\n+first\n\nthird\n".to_owned(),
        format!("{HEAD}@@ -1 +1 @@\n-one\n1\n"),
        format!("{HEAD}@@ -3,2 +3,0 @@\n-  two\nthree\n"),
    ] {
        assert!(refusal(TEXT, &patch).contains("has no sign"), "{patch}");
    }
    let ending_in = |line: &str| format!("{HEAD}@@ -3,2 +3,2 @@\n-  two\n+  2\n{line}\n");
    assert!(refusal(TEXT, &ending_in("3")).contains("does not match"));
    for line in ["three", "```\nThat is all."] {
        assert_eq!(becomes(TEXT, &ending_in(line)).0, "one\n\n  2\nthree\n");
    }
    let uncounted = Files(&[]).patch("--- /dev/null\n+++ b/b.ts\n@@\n+first\nsecond\n").unwrap();
    assert!(codes(&uncounted).contains(&"patch_ignored"));
}

#[test]
fn a_change_that_a_diff_only_names_is_noted() {
    for line in [
        "Only in a: b.ts",
        "Only in /tmp/before/: b.ts",
        "Files old/b.ts and new/b.ts differ",
        "Symbolic links a/b.ts and b/b.ts differ",
        "File a/b.ts is a directory while file b/b.ts is a regular file",
        "diff -r a/b.ts b/b.ts",
    ] {
        let applied = Files(&[("a.ts", TEXT.as_bytes())]).patch(&format!("{HEAD}{HUNK}{line}\n")).unwrap();
        assert_eq!(applied.only_named, ["/w/b.ts".into()], "{line}");
    }
}

#[test]
fn a_remark_after_a_path_makes_no_file() {
    let creating = |name: &str| aider("", "new\n").replace("a.ts", name);
    for name in ["src/b.ts (new file)", "`src/b.ts`: new", "src/b.ts - like a.ts", "src/b.ts(new)"] {
        assert!(refusal(TEXT, &creating(name)).contains("remark"), "{name}");
    }
    for name in ["src/my file.ts", "app/(.)photo/[...slug]/page.test.tsx"] {
        assert!(patched(TEXT, &creating(name)).unwrap().0.contains_key(&format!("/w/{name}")));
    }
}
