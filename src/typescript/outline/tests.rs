//! `delta::compare` over TypeScript, for what a project on disk cannot show: other files' aliases, and great sizes.

use std::sync::Arc;

use super::*;
use crate::base::lines::LineIndex;
use crate::base::source::Source;
use crate::delta::{Context, compare};
use crate::language::Texts;
use crate::language::{Findings, Stage};
use crate::protocol::Category;

/// Every name is declared in one file.
struct InFile(&'static str);

impl TypeLookup for InFile {
    fn declaration_of(&self, _: &str, path: &[&str]) -> Option<TypeDeclaration> {
        Some(TypeDeclaration { file: "/types.ts".into(), source: Source::new(self.0), name: (*path.last()?).into() })
    }
}

/// A checker for which `.nope` is an error, unless it follows a parenthesis.
fn check<'t>(files: impl Iterator<Item = (&'t Arc<str>, &'t Option<Source>)>) -> Findings {
    let mut findings = Findings::new();
    for (file, source) in files.filter_map(|(file, source)| Some((file, source.as_ref()?))) {
        let lines = LineIndex::new(&source.text);
        let finding = |byte: usize| Finding {
            stage: Stage::Semantic,
            code: "TS2339".into(),
            category: Category::Error,
            file: Some(file.clone()),
            start: lines.utf16(byte),
            length: 4,
            position: Some(lines.position_of_byte(byte)),
            message: "Property 'nope' does not exist on type 'Box'.".into(),
            related: Vec::new(),
        };
        let uses = source.text.match_indices(".nope").filter(|(at, _)| !source.text[..*at].ends_with(')'));
        findings.insert(file.clone(), Arc::new(uses.map(|(at, _)| finding(at + 1)).collect()));
    }
    findings
}

#[derive(Debug, Default, PartialEq)]
struct Told {
    new: usize,
    fixed: usize,
    hidden: usize,
    listed: Vec<SuppressionKind>,
    moved_out: Vec<String>,
}

/// An empty text is a file that does not exist.
fn texts<'t>(files: impl IntoIterator<Item = [&'t str; 3]>) -> Texts {
    let source = |text: &str| if text.is_empty() { None } else { Some(Source::new(text)) };
    files.into_iter().map(|[file, old, new]| (file.into(), (source(old), source(new)))).collect()
}

fn tell_with(texts: &Texts, after: &Findings, lookup: &dyn TypeLookup) -> Told {
    let before = check(texts.iter().map(|(file, both)| (file, &both.0)));
    let escapes = |_: &str, now: &str| now.ends_with(".js");
    let context = Context {
        texts,
        renames: &[],
        escapes: &escapes,
        is_checked: &|_| true,
        syntax: &TypeScriptSyntax::new(lookup),
    };
    let delta = compare(&before, after, &context);
    Told {
        new: delta.new.len(),
        fixed: delta.fixed.len(),
        hidden: delta.hidden.len(),
        listed: delta.suppressions.iter().map(|suppression| suppression.kind).collect(),
        moved_out: delta.moved_out.iter().map(|file| file.to_string()).collect(),
    }
}

fn tell(texts: &Texts) -> Told {
    tell_with(texts, &check(texts.iter().map(|(file, both)| (file, &both.1))), &NoLookup)
}

#[test]
fn an_alias_is_followed_into_other_files() {
    let lookup = InFile("type Loose = Inner[]; type Inner = any; type Tight = Round; type Round = Tight[] | number;");
    let listed = |written: &str| {
        let cast = format!("import * as ns from './types'; type Loose = 1; const a = 1 as {written};");
        tell_with(&texts([["/a.ts", "const a = 1;", &cast]]), &Findings::new(), &lookup).listed
    };
    assert_eq!(listed("ns.Loose"), [SuppressionKind::AnyCast]);
    assert_eq!(listed("ns.Tight"), []);
    assert_eq!(listed("Loose"), [], "the file's own alias comes first");
}

#[test]
fn a_file_escapes_without_old_errors_and_when_it_is_edited() {
    let told = tell(&texts([["/a.ts", "export const a = 1;", ""], ["/a.js", "", "other();"], ["/a.css", "", "a {}"]]));
    assert_eq!(told, Told { moved_out: vec!["/a.js".into()], ..Told::default() });
}

#[test]
fn the_text_of_an_untouched_file_shows_what_made_its_error_go() {
    let user = "import { box } from './a'; box.nope;";
    let told = |new: &str| {
        let old = "export const box = {}; export const other = 1;";
        let told = tell_with(&texts([["/a.ts", old, new], ["/b.ts", user, user]]), &Findings::new(), &NoLookup);
        (told.fixed, told.listed)
    };
    assert_eq!(told("export const box: any = {}; export const other = 1;"), (0, vec![SuppressionKind::AnyAnnotation]));
    assert_eq!(told("export const box = { nope: 1 }; export const other: any = 1;"), (1, vec![]));
}

const MANY: usize = 2000;

fn repeated(part: impl Fn(usize) -> String) -> String {
    (0..MANY).map(part).collect()
}

#[test]
fn thousands_of_errors_on_one_line_are_told_apart() {
    for (open, separator, close) in [("function f(box){", ";", "}"), ("const list=(box)=>[", ",", "]")] {
        let line = |part: &dyn Fn(usize) -> String| format!("{open}{}{close}", repeated(|n| part(n) + separator));
        let old = line(&|n| format!("g({n},box.nope)"));
        let change = |new: &str| tell(&texts([["/a.ts", &old, new]]));
        assert_eq!(change(&old.replace("box", "crate")), Told::default());
        assert_eq!(change(&old.replace(")", ",0)").replacen(",0)", ")", 1)), Told::default());
        assert_eq!(change(&old.replace("g(7,", "h(box.nope)+g(7,")), Told { new: 1, ..Told::default() });

        let cast = old.replace("box.", "(box as any).");
        let listed = vec![SuppressionKind::AnyCast; MANY];
        assert_eq!(change(&cast), Told { hidden: MANY, listed, ..Told::default() });
        assert_eq!(tell(&texts([["/a.ts", &cast, &cast.replace("box", "crate")]])), Told::default());
    }
}

#[test]
fn thousands_of_files_are_followed_when_they_are_renamed_and_edited() {
    let mut all = Texts::new();
    for n in 0..MANY {
        let old = format!("import {{ box }} from './box';\nexport function f{n}() {{\n  return box.nope;\n}}\n");
        let new = format!("{old}export const n{n} = 1;\n");
        all.extend(texts([[&*format!("/old/a{n}.ts"), &old, ""], [&format!("/new/b{n}.ts"), "", &new]]));
    }
    assert_eq!(tell(&all), Told::default());
}
