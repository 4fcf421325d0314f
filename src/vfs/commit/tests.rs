//! Against real git. The truth is a copy of the working tree, taken when it was the commit.
#![cfg(unix)]
#![allow(clippy::disallowed_methods)]

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use super::{History, read_commit};
use crate::base::path::{self, FilePath};

/// Each file's bytes and each link's target, by name.
type Files = BTreeMap<String, String>;

const PRELUDE: &str = r#"
set -e
put() { mkdir -p "$(dirname "$1")"; printf "$2" > "$1"; }
save() { git add -A; git commit -qm state --allow-empty; }
upstream() { git init -q "../$1"; (cd "../$1"; put "$1.c" "$1"; save); }
add() { git submodule add -q "$HOME/$1" "$2"; git submodule update -q --init --recursive; }
"#;

struct Scratch {
    home: tempfile::TempDir,
    top: String,
    base: String,
    /// The working tree when it was `base`.
    truth: Files,
}

impl Scratch {
    /// A repository whose base is what `script` makes.
    fn new(script: &str) -> Self {
        let home = tempfile::tempdir().unwrap();
        let top = format!("{}/top", fs::canonicalize(home.path()).unwrap().display());
        fs::create_dir(&top).unwrap();
        let settings = "[user]\nname = test\nemail = test@example.invalid\n[protocol \"file\"]\nallow = always\n";
        fs::write(home.path().join(".gitconfig"), settings).unwrap();
        let mut scratch = Self { home, top, base: String::new(), truth: Files::new() };
        scratch.base = scratch.run(&format!("git init -q\n{script}\nsave\ngit rev-parse HEAD"));
        scratch.truth = scratch.working_tree();
        scratch
    }

    /// Returns the last line of the output.
    fn run(&self, script: &str) -> String {
        let mut shell = Command::new("sh");
        shell.env_clear().env("PATH", std::env::var("PATH").unwrap()).env("HOME", self.home.path());
        let output = shell.current_dir(&self.top).args(["-c", &format!("{PRELUDE}{script}")]).output().unwrap();
        assert!(output.status.success(), "{script}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).lines().last().unwrap_or_default().to_owned()
    }

    fn everything(&self) -> Files {
        let mut files = Files::new();
        collect(Path::new(&self.top), "", &mut files);
        files
    }

    fn working_tree(&self) -> Files {
        let mut files = self.everything();
        files.retain(|name, _| !name.split('/').any(|part| part == ".git"));
        files
    }

    /// The working tree with the base laid over it, and the names that have gaps.
    fn shown(&self) -> (Files, Vec<String>) {
        let before = self.everything();
        let commit = read_commit(&self.top, &self.base, |file| !file.ends_with(".unwanted")).unwrap();
        assert!(before == self.everything(), "reading a commit writes nothing, even in .git");
        let name = |file: &str| file[self.top.len() + 1..].to_owned();
        let mut files = self.working_tree();
        for (file, source) in &commit.files {
            assert!(!commit.links.contains_key(file));
            match source {
                Some(source) => files.insert(name(file), source.to_bytes().escape_ascii().to_string()),
                None => files.remove(&name(file)),
            };
        }
        files.extend(commit.links.iter().map(|(link, target)| (name(link), format!("-> {target}"))));
        (files, commit.gaps.iter().map(|gap| name(&gap.file)).collect())
    }

    /// After `change`, committed or not, the base is still shown as it was.
    #[track_caller]
    fn follows(&self, change: &str) {
        self.run(change);
        assert_ne!(self.working_tree(), self.truth, "the change must change something");
        assert_eq!(self.shown(), (self.truth.clone(), Vec::new()), "{change}");
        self.run("save");
        assert_eq!(self.shown(), (self.truth.clone(), Vec::new()), "{change}, committed");
    }

    /// After `change`, these names have gaps, and these files are shown.
    #[track_caller]
    fn reports(&self, change: &str, gaps: &[&str], names: &[&str]) {
        self.run(change);
        let (files, found) = self.shown();
        assert_eq!(found, gaps);
        assert_eq!(files.keys().filter(|name| name.ends_with(".c")).collect::<Vec<_>>(), names);
    }
}

fn collect(folder: &Path, prefix: &str, files: &mut Files) {
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
        if let Ok(target) = fs::read_link(entry.path()) {
            files.insert(name, format!("-> {}", target.display()));
        } else if entry.path().is_dir() {
            collect(&entry.path(), &format!("{name}/"), files);
        } else {
            files.insert(name, fs::read(entry.path()).unwrap().escape_ascii().to_string());
        }
    }
}

#[test]
fn follows_files_with_any_name_and_any_bytes() {
    let scratch = Scratch::new(r"put a.c 'caf\351'; put empty.c ''; put 'd/b c.c' 'b\n\n'; put f 1");
    scratch.follows("put a.c 2; put empty.c 2; rm -r d f; put d 2; put f/new.c 2");
    Scratch::new("put ' a.c' 1; put 'b\nc.c' 1").follows("put ' a.c' 2; rm b*");
}

#[test]
fn leaves_ignored_and_unwanted_files_as_they_are() {
    let scratch = Scratch::new("put .gitignore built.c; put a.unwanted 1");
    scratch.run("put built.c 2; put a.unwanted 2; put b.unwanted 2");
    assert_eq!(scratch.shown(), (scratch.working_tree(), Vec::new()));
}

#[test]
fn follows_links() {
    let scratch = Scratch::new("put v1/a.c 1; put v2/a.c 2; put file.c 3; put d/a.c 4; ln -s v1 v; ln -s v1/a.c l.c");
    scratch.follows("rm v; ln -s v2 v; ln -s v1 new.unwanted");
    scratch.follows("rm l.c file.c; put l.c 5; ln -s v1/a.c file.c");
    scratch.follows("rm -r v d; put v/a.c 6; ln -s v1 d");
    Scratch::new("put a.unwanted 1; ln -s a.unwanted a.c").follows("rm a.c; put a.unwanted 2");
}

#[test]
fn follows_files_that_git_was_told_not_to_look_at() {
    let scratch = Scratch::new("put a.c 1; put b.c 1; put c.c 1");
    scratch.run("git update-index --assume-unchanged a.c c.c; git update-index --skip-worktree b.c");
    scratch.follows("put a.c 2; put b.c 2; rm c.c");
}

const ROT13: &str = r#"
git config filter.rot.clean "tr a-z n-za-m | sed 1d"
git config filter.rot.smudge "echo first; tr a-z n-za-m"
put .gitattributes 'a.c filter=rot\n'; put a.c 'first\nsecret\n'; put b.c plain
"#;

#[test]
fn follows_filters_and_conversions_by_the_attributes_of_the_commit() {
    let scratch = Scratch::new(ROT13);
    scratch.follows(r"put a.c 'first\nother\n'; put b.c 2");
    scratch.follows(r"put .gitattributes 'b.c filter=rot\n'");
    let converted = r"
        put .gitattributes 'a.c eol=crlf\nb.c ident\nc.c working-tree-encoding=UTF-16LE-BOM\n'
        put a.c 'a\r\n'; put b.c '$Id$'; put c.c '\377\376c\000'; save; rm b.c; git checkout -q b.c";
    Scratch::new(converted).follows("put a.c 2; put b.c 2; rm c.c");
}

#[test]
fn a_filter_that_fails_is_a_gap_for_its_file_alone() {
    for required in ["false", "true"] {
        let scratch = Scratch::new(ROT13);
        let change =
            format!("put a.c 2; rm b.c; git config filter.rot.smudge false; git config filter.rot.required {required}");
        scratch.reports(&change, &["a.c"], &["a.c", "b.c"]);
    }
    Scratch::new("put a.c 'version https://git-lfs.github.com/spec/v1'").reports("put a.c 2", &["a.c"], &["a.c"]);
}

#[test]
fn what_a_sparse_checkout_leaves_out_stays_out_and_is_a_gap_if_it_changed() {
    for index in ["--no-sparse-index", "--sparse-index"] {
        let scratch = Scratch::new("for name in in/kept in/gone out/same out/changed out/gone; do put $name.c 1; done");
        let change =
            format!("put out/changed.c 2; put out/new.c 2; rm */gone.c; save; git sparse-checkout set {index} in");
        scratch.reports(&change, &["out/changed.c", "out/gone.c", "out/new.c"], &["in/gone.c", "in/kept.c"]);
    }
}

const NESTED: &str = "upstream inner; upstream outer; (cd ../outer; add inner deep; save); add outer vendor";

#[test]
fn follows_changes_in_nested_submodules() {
    let scratch = Scratch::new(NESTED);
    scratch.follows("put vendor/deep/inner.c 2; put vendor/new.c 2; ln -s outer.c vendor/link.c");
    scratch.follows("(cd vendor/deep; save); (cd vendor; rm outer.c; save)");
}

#[test]
fn follows_submodules_that_are_added_moved_and_removed() {
    let scratch = Scratch::new(NESTED);
    scratch.follows("upstream more; add more more; git init -q plain; (cd plain; put a.c 1; save)");
    scratch.follows("git mv vendor moved");
    scratch.follows("git rm -qf moved; put vendor/outer.c copied; put vendor/new.c 2");
    Scratch::new("put vendor/lib.c old; put vendor/gone.c 1")
        .follows("git rm -qr vendor; upstream lib; add lib vendor");
}

#[test]
fn a_submodule_that_cannot_be_read_is_a_gap_if_it_changed() {
    let bump = "(cd vendor; put outer.c 2; save); save";
    Scratch::new(NESTED).reports("git submodule deinit -q -f vendor", &[], &[]);
    Scratch::new(NESTED).reports(&format!("{bump}; git submodule deinit -q -f vendor"), &["vendor"], &[]);
    Scratch::new(NESTED).reports("git rm -qf vendor; rm -rf .git/modules", &["vendor"], &[]);
    let other_history = "rm -rf vendor; git init -q vendor; (cd vendor; put a.c 1; save)";
    Scratch::new(NESTED).reports(other_history, &["vendor"], &["vendor/a.c"]);
}

#[test]
fn a_file_that_only_the_change_ignores_is_new() {
    let scratch = Scratch::new(
        r"put .gitignore '/built\n*.log\n'; put built/a.c 1; put d/.gitignore '!keep.log\n/made.c\n'; put d/made.c 1
          put d/a.log 1; put cache/.gitignore '*'; put cache/a.c 1; put .git/info/exclude mine.c; put mine.c 1",
    );
    scratch.follows("echo gen >> .gitignore; put gen/a.c 2; put d/gen/b.c 2");
    scratch.follows("put d/.gitignore /made.c; put d/keep.log 2; put e/.gitignore e.c; put e/e.c 2");
}

#[test]
fn a_file_that_came_and_went_is_known_to_be_no_part_of_the_commit() {
    let scratch = Scratch::new("put .gitignore 'built*'; put kept.c old; upstream lib; add lib lib");
    scratch.run("put kept.c new; put built.c new; put ../beside.c new; put back.c new");
    let names = ["kept.c", "gone.c", "folder/gone.c", "back.c", "built.c", "built-gone.c", "lib/lib.c", "../beside.c"];
    let files = names.map(|name| FilePath::from(path::resolve(&scratch.top, name)));
    let texts = History::of(&scratch.top).texts_of_rewritten(&scratch.base, files.iter(), 0).unwrap();
    let said: Vec<_> =
        texts.iter().map(|(file, text)| (&file[scratch.top.len() + 1..], text.as_ref().map(|it| &*it.text))).collect();
    assert_eq!(said, [("back.c", None), ("folder/gone.c", None), ("gone.c", None), ("kept.c", Some("old"))]);
}
