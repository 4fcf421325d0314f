use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

use super::support::*;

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

const FILES: [&str; 3] = ["a.ts", "b.ts", "c.ts"];
const OLD_TEXT: &str = "top\nold-FILE-1\nmiddle\nold-FILE-2\nbottom\n";

/// One patch in each form. Each changes both `old-` lines of FILE to `new-` lines.
const FORMS: [&str; 6] = [
    "diff --git a/FILE b/FILE\nindex 1111111..2222222 100644\n--- a/FILE\n+++ b/FILE\n\
     @@ -1,2 +1,2 @@\n top\n-old-FILE-1\n+new-FILE-1\n@@ -4,2 +4,2 @@\n-old-FILE-2\n+new-FILE-2\n bottom\n",
    "--- a/FILE\n+++ b/FILE\n@@ -2,3 +2,3 @@\n-old-FILE-1\n+new-FILE-1\n middle\n-old-FILE-2\n+new-FILE-2\n",
    "--- FILE\n+++ FILE\n@@\n-old-FILE-1\n+new-FILE-1\n@@ ... @@\n-old-FILE-2\n+new-FILE-2\n",
    "*** Begin Patch\n*** Update File: FILE\n@@\n-old-FILE-1\n+new-FILE-1\n@@ middle\n-old-FILE-2\n+new-FILE-2\n\
     *** End Patch\n",
    "FILE\n<<<<<<< SEARCH\nold-FILE-1\n=======\nnew-FILE-1\n>>>>>>> REPLACE\n\
     <<<<<<< SEARCH\nold-FILE-2\n=======\nnew-FILE-2\n>>>>>>> REPLACE\n",
    "FILE\n<<<<<<< SEARCH\nold-FILE-1\n...\nold-FILE-2\n=======\nnew-FILE-1\n...\nnew-FILE-2\n>>>>>>> REPLACE\n",
];

/// What happens to the patch of one file on its way. Indices pick lines.
#[derive(Debug, Clone)]
enum Damage {
    Lose(Index),
    Repeat(Index),
    CutFrom(Index),
    Insert(Index, &'static str),
    PrefixFrom(Index, &'static str),
    PrefixOne(Index, &'static str),
    JoinAll(&'static str),
}

impl Damage {
    fn any() -> impl Strategy<Value = Self> {
        let strays =
            ["", "```", "```diff", "And then:", "=======", "@@", "...", "---", "*** End Patch", "*** End of File"];
        let prefix = || prop::sample::select(vec![" ", "    ", "\t", "> ", "\\"]);
        prop_oneof![
            any::<Index>().prop_map(Self::Lose),
            any::<Index>().prop_map(Self::Repeat),
            any::<Index>().prop_map(Self::CutFrom),
            (any::<Index>(), prop::sample::select(strays.to_vec())).prop_map(|(at, line)| Self::Insert(at, line)),
            (any::<Index>(), prefix()).prop_map(|(at, prefix)| Self::PrefixFrom(at, prefix)),
            (any::<Index>(), prefix()).prop_map(|(at, prefix)| Self::PrefixOne(at, prefix)),
            prop::sample::select(vec!["\\n", "\\r\\n", "\r"]).prop_map(Self::JoinAll),
        ]
    }

    fn apply(&self, lines: &mut Vec<String>) {
        let count = lines.len();
        match self {
            _ if count == 0 => {}
            Self::Lose(at) => drop(lines.remove(at.index(count))),
            Self::Repeat(at) => lines.insert(at.index(count), lines[at.index(count)].clone()),
            Self::CutFrom(at) => lines.truncate(at.index(count)),
            Self::Insert(at, line) => lines.insert(at.index(count), (*line).to_owned()),
            Self::PrefixFrom(at, prefix) => lines[at.index(count)..].iter_mut().for_each(|it| it.insert_str(0, prefix)),
            Self::PrefixOne(at, prefix) => lines[at.index(count)].insert_str(0, prefix),
            Self::JoinAll(between) => *lines = vec![lines.join(between)],
        }
    }
}

/// Text after the last sign or marker of a part is prose to any reader, unless that marker is a divider.
fn without_bare_end(part: &[String]) -> String {
    let is_marked = |line: &String| ["<<<", "===", ">>>", "-old", "+new"].iter().any(|mark| line.contains(mark));
    match part.iter().rposition(is_marked) {
        Some(last) if part[last].contains("===") => part.join("\n"),
        Some(last) => part[..=last].join("\n"),
        None => String::new(),
    }
}

/// The `old-` and `new-` lines that `patch` mentions, and whose change is not in the result.
fn unapplied(patch: &str, result: &str) -> Vec<String> {
    let mut unapplied = Vec::new();
    for (file, number) in FILES.iter().flat_map(|file| [(file, 1), (file, 2)]) {
        let [old, new] = ["old", "new"].map(|side| format!("{side}-{file}-{number}"));
        // A divider that has moved can make it an added line, which then stands twice.
        if patch.contains(&old) && result.matches(&old).count() == 1 {
            unapplied.push(old);
        }
        if patch.contains(&new) && !result.contains(&new) {
            unapplied.push(new);
        }
    }
    unapplied
}

proptest! {
    #![proptest_config(Config { cases: 4000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn every_change_is_applied_or_refused_or_reported(
        form in 0..FORMS.len(),
        last_form in prop::option::weighted(0.2, 0..FORMS.len()),
        damages in prop::collection::vec((0..FILES.len(), Damage::any()), 0..4),
    ) {
        let forms = [form, form, last_form.unwrap_or(form)];
        let mut parts: Vec<Vec<String>> = FILES
            .iter()
            .zip(forms)
            .map(|(file, form)| FORMS[form].replace("FILE", file).lines().map(str::to_owned).collect())
            .collect();
        for (part, damage) in &damages {
            damage.apply(&mut parts[*part]);
        }
        let patch = parts.concat().join("\n") + "\n";
        let texts = FILES.map(|file| OLD_TEXT.replace("FILE", file));
        let files: Vec<_> = FILES.iter().zip(&texts).map(|(file, text)| (*file, text.as_bytes())).collect();
        let Ok(applied) = Files(&files).patch(&patch) else {
            prop_assert!(!damages.is_empty() || last_form.is_some(), "a sound patch was refused:\n{patch}");
            return Ok(());
        };
        let text_after = |(file, text): (&&str, &String)| match applied.overlay.get(format!("/w/{file}").as_str()) {
            Some(written) => written.as_ref().map_or(String::new(), |source| source.saved()),
            None => text.clone(),
        };
        let stated: String = parts.iter().map(|part| without_bare_end(part)).collect();
        let unapplied = unapplied(&stated, &FILES.iter().zip(&texts).map(text_after).collect::<String>());
        // A warning about other damage does not count.
        prop_assert!(unapplied.is_empty() || codes(&applied).contains(&"patch_ignored"), "{unapplied:?} in\n{patch}");
    }
}
