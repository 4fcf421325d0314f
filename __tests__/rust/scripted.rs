//! A `Checker` that follows a script, and notes which files it was asked to check.
//!
//! The project is every `.ts` file of `/p/src` and all that those import. The word `WRONG` is an error, and so is an
//! import that leads nowhere. A comment such as `//: string` or `//: Item of a.ts` gives the type of what its line declares.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use serde_json::json;
use veredicto::base::error::Result;
use veredicto::base::lines::Utf16Offset;
use veredicto::base::path::{self, FilePath};
use veredicto::language::Stage;
use veredicto::protocol::Category;
use veredicto::typescript::checker::*;
use veredicto::typescript::descriptions::{DeclaredAt, Description, NamedSymbol};
use veredicto::typescript::shown::ShownFiles;
use veredicto::vfs::{Entry, Snapshot};

pub const CONFIG: &str = "/p/tsconfig.json";
/// The compiler's own, if the disk has it.
pub const LIBRARY: &str = "/compiler/lib.es5.d.ts";

#[derive(Clone, Default)]
pub struct Scripted {
    pub checked: Rc<RefCell<BTreeSet<FilePath>>>,
}

impl Checker for Scripted {
    fn call(&self, files: &ShownFiles, call: &CheckerCall) -> Result<String> {
        let script = Script(&files.snapshot);
        let reply = match call {
            CheckerCall::Open(_)
            | CheckerCall::FreeChecker(_)
            | CheckerCall::WarmUp(_)
            | CheckerCall::ExpectTypes(_)
            | CheckerCall::ExpectRebuild(_) => json!(null),
            CheckerCall::Listing(_) => json!(script.listing()),
            CheckerCall::Resolve(request) => request.imports.iter().map(|it| json!(script.resolve(it))).collect(),
            CheckerCall::Check(request) => {
                self.checked.borrow_mut().extend(request.files.iter().cloned());
                json!(request.files.iter().flat_map(|file| script.errors(file)).collect::<Vec<_>>())
            }
            CheckerCall::Types(request) => request.questions.iter().map(|it| json!([script.type_at(it)])).collect(),
            CheckerCall::PrintTypes(request) => json!(vec![""; request.names.len()]),
            CheckerCall::Declarations(_) => json!([]),
            CheckerCall::Generate(_) => json!([]),
            CheckerCall::Fixes(_) => json!({ "fixes": [] }),
        };
        Ok(reply.to_string())
    }
}

struct Script<'s>(&'s Snapshot);

impl Script<'_> {
    fn text(&self, file: &str) -> String {
        self.0.read(file).map(|source| source.text.to_string()).unwrap_or_default()
    }

    fn target(&self, importer: &str, specifier: &str) -> Option<FilePath> {
        let file = path::resolve(path::dirname(importer), &format!("{specifier}.ts"));
        (self.0.locate(&file).1 == Entry::File).then(|| file.into())
    }

    fn listing(&self) -> ProjectListing {
        let names = self.0.children("/p/src").files.into_iter().filter(|name| name.ends_with(".ts"));
        let roots: Vec<FilePath> = names.map(|name| path::join("/p/src", &name).into()).collect();
        let mut files = roots.clone();
        let mut next = 0;
        while let Some(file) = files.get(next).cloned() {
            for target in self.text(&file).split('"').filter_map(|quoted| self.target(&file, quoted)) {
                if !files.contains(&target) {
                    files.push(target);
                }
            }
            next += 1;
        }
        files.retain(|file| self.0.read(file).is_some());
        let libs = if self.0.peek(LIBRARY).1 == Entry::File { vec![LIBRARY.into()] } else { Vec::new() };
        ProjectListing { options: serde_json::from_str(&self.text(CONFIG)).unwrap(), roots, files, libs }
    }

    fn resolve(&self, imports: &ImportsOf) -> Vec<Vec<FilePath>> {
        imports.specifiers.iter().map(|text| self.target(&imports.file, text).into_iter().collect()).collect()
    }

    fn errors(&self, file: &FilePath) -> Vec<RawDiagnostic> {
        let text = self.text(file);
        let failed_imports = text
            .match_indices("\".")
            .filter(|(at, _)| self.target(file, text[at + 1..].split('"').next().unwrap()).is_none());
        let error = |(at, word): (usize, &str)| RawDiagnostic {
            stage: Stage::Semantic,
            code: 2304,
            category: Category::Error,
            file: Some(file.clone()),
            start: Utf16Offset(at as u32),
            length: word.len() as u32,
            message: format!("Cannot find {word}."),
            related: Vec::new(),
        };
        text.match_indices("WRONG").chain(failed_imports).map(error).collect()
    }

    fn type_at(&self, question: &TypeQuestion) -> Description {
        let text = self.text(&question.file);
        let line = text[question.at.0 as usize..].lines().next().unwrap();
        match line.split_once("//: ").map(|(_, written)| written.split_once(" of ")) {
            None => Description::Other { flags: 0 },
            Some(None) => Description::Intrinsic { name: line.split_once("//: ").unwrap().1.into(), id: 0 },
            Some(Some((name, file))) => {
                let declarations = vec![DeclaredAt { file: path::join("/p/src", file).into(), place: 0 }];
                let symbol = NamedSymbol { name: name.into(), qualified_name: name.into(), declarations };
                Description::Named { form: String::new(), symbol, arguments: Vec::new() }
            }
        }
    }
}
