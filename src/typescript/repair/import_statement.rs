//! Writes an import in the style of the file's other imports.

use super::fix::{Fix, Splice};
use crate::typescript::syntax::Site;

const FIX_NAME: &str = "import";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    /// `import { a } from "x"`
    Named,
    /// `import a from "x"`
    Default,
    /// `import * as a from "x"`
    Namespace,
}

pub struct NewImport<'a> {
    pub name: &'a str,
    pub specifier: &'a str,
    pub form: Form,
    pub type_only: bool,
}

impl NewImport<'_> {
    /// `text` is that of the importing file.
    pub fn write(&self, text: &str, site: &Site) -> Fix {
        let specifier = self.specifier;
        let (description, splice) = match self.join_existing(site) {
            Some(splice) => (format!("Update import from {specifier:?}"), splice),
            None => (format!("Add import from {specifier:?}"), self.add_line(text, site)),
        };
        Fix { name: FIX_NAME, description, splices: vec![splice] }
    }

    /// Adds the name between the braces of an import from the same module, if one can take it.
    fn join_existing(&self, site: &Site) -> Option<Splice> {
        if self.form != Form::Named {
            return None;
        }
        for import in site.imports.iter().filter(|import| import.specifier == self.specifier) {
            let Some(names_end) = import.names_end else { continue };
            if import.type_only && !self.type_only {
                continue; // A value is of no use in `import type { A }`.
            }
            let modifier = if self.type_only && !import.type_only { "type " } else { "" };
            return Some(Splice::insert(names_end, format!(", {modifier}{}", self.name)));
        }
        None
    }

    fn add_line(&self, text: &str, site: &Site) -> Splice {
        let statement = self.statement(site);
        let Some(last) = site.imports.last() else { return Splice::insert(site.top, format!("{statement}\n")) };
        // A comment at the end of the last import's line stays with it.
        let rest_of_line = text[last.end..].lines().next().unwrap_or_default();
        let at = if rest_of_line.trim_start().starts_with("//") { last.end + rest_of_line.len() } else { last.end };
        Splice::insert(at, format!("\n{statement}"))
    }

    fn statement(&self, site: &Site) -> String {
        let last = site.imports.last();
        let quote = last.map_or('"', |import| import.quote);
        let semicolon = if last.is_none_or(|import| import.semicolon) { ";" } else { "" };
        let modifier = if self.type_only { "type " } else { "" };
        let clause = match self.form {
            Form::Named => format!("{{ {} }}", self.name),
            Form::Default => self.name.to_owned(),
            Form::Namespace => format!("* as {}", self.name),
        };
        let specifier = self.specifier.replace(quote, &format!("\\{quote}"));
        format!("import {modifier}{clause} from {quote}{specifier}{quote}{semicolon}")
    }
}
