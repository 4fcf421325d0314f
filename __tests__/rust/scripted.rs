//! A `Checker` that follows a script, and notes which files it was asked to check.
//!
//! The project is every `.ts` file of `/p/src` and all that those import. The word `WRONG` is an error. A line that
//! starts with `//:` is what the compiler would say of the file's inferred types.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use veredicto::base::error::Result;
use veredicto::base::lines::Utf16Offset;
use veredicto::base::path::{self, FilePath};
use veredicto::language::Stage;
use veredicto::protocol::Category;
use veredicto::typescript::checker::*;
use veredicto::vfs::{Entry, Vfs};

pub const CONFIG: &str = "/p/tsconfig.json";

pub struct Scripted {
    pub vfs: Rc<Vfs>,
    pub checked: RefCell<BTreeSet<FilePath>>,
}

impl Scripted {
    fn text(&self, file: &str) -> String {
        self.vfs.read(file).map(|source| source.text.to_string()).unwrap_or_default()
    }

    fn target(&self, importer: &str, specifier: &str) -> Option<FilePath> {
        let file = path::resolve(path::dirname(importer), &format!("{specifier}.ts"));
        (self.vfs.locate(&file).1 == Entry::File).then(|| file.into())
    }
}

impl Checker for Scripted {
    fn rebase(&self, _: &Notice) -> Result<()> {
        Ok(())
    }

    fn overlay(&self, _: &Notice, _: &str) -> Result<()> {
        Ok(())
    }

    fn projects(&self) -> Result<Vec<ProjectListing>> {
        let names = self.vfs.entries("/p/src").0.into_iter().filter(|name| name.ends_with(".ts"));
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
        Ok(vec![ProjectListing {
            config: CONFIG.into(),
            options: serde_json::from_str(&self.text(CONFIG)).unwrap(),
            references: Vec::new(),
            roots,
            files,
            libs: Vec::new(),
            emits_declarations: false,
            resolves_all: true,
        }])
    }

    fn resolve(&self, _: &str, imports: &[ImportsOf]) -> Result<Vec<Vec<Vec<FilePath>>>> {
        let targets = |file, specifier| self.target(file, specifier).into_iter().collect();
        Ok(imports.iter().map(|it| it.specifiers.iter().map(|text| targets(it.file, text)).collect()).collect())
    }

    fn check(&self, _: &str, files: &[FilePath], _: bool) -> Result<Vec<RawDiagnostic>> {
        self.checked.borrow_mut().extend(files.iter().cloned());
        let mut found = Vec::new();
        for file in files {
            found.extend(self.text(file).match_indices("WRONG").map(|(at, word)| RawDiagnostic {
                stage: Stage::Semantic,
                code: 2304,
                category: Category::Error,
                file: Some(file.clone()),
                start: Utf16Offset(at as u32),
                length: word.len() as u32,
                message: "Cannot find name 'WRONG'.".into(),
                related: Vec::new(),
            }));
        }
        Ok(found)
    }

    fn declarations(&self, _: &str, file: &str) -> Result<Option<String>> {
        Ok(Some(self.text(file).lines().filter_map(|line| line.strip_prefix("//:")).collect()))
    }

    fn fixes(&self, _: &str, _: &FixRequest) -> Result<Suggestions> {
        Ok(Suggestions::default())
    }
}
