//! What each file is to a checker, by its name.

use super::python::{PythonSyntax, files as python};
use super::tool::{Family, Tool};
use super::tree::Kind;
use crate::base::path::{basename, extension};
use crate::base::source::Source;
use crate::language::Syntax;
use crate::typescript::outline::{NoLookup, TypeScriptSyntax};
use crate::typescript::{self, files as script};

const SCRIPT_PROBE: &str = "export const probe: number = \"\";\n";
const JAVASCRIPT_PROBE: &str = "/** @type {number} */\nexport const probe = \"\";\n";
const COMPONENT_PROBE: &str = "<script lang=\"ts\">const probe: number = \"\";</script>\n";

impl Tool {
    /// `None` for a file whose text the tool does not read.
    pub fn kind_of(&self, file: &str) -> Option<Kind> {
        let name = basename(file);
        if matches!(name, ".gitignore" | ".ignore") || self.settings.iter().any(|it| it.name == name) {
            return Some(Kind::Config);
        }
        match self.family {
            Family::Python if python::is_code(file) => Some(Kind::Source),
            Family::Python if python::is_notebook(file) => self.reads_notebooks.then_some(Kind::Source),
            Family::Python if python::is_config(file) => Some(Kind::Config),
            Family::Python => python::is_data(file).then_some(Kind::Data),
            Family::Svelte if name.starts_with("tsconfig") || name == "package.json" => Some(Kind::Config),
            Family::Svelte if script::is_code(file) && name.contains(".config.") => Some(Kind::Config),
            Family::Svelte if script::is_code(file) || extension(file) == "svelte" => Some(Kind::Source),
            Family::Svelte => {
                let is_read = matches!(extension(file), "json" | "html" | "css" | "scss" | "sass" | "less" | "styl");
                (is_read || name.starts_with(".env")).then_some(Kind::Data)
            }
        }
    }
}

impl Family {
    /// Whether it can matter that a file exists, though its text is not read.
    pub fn notices(self, file: &str) -> bool {
        self == Self::Svelte || python::is_compiled(file)
    }

    /// Whether the checker or its language writes folders of this name, so that the mirror's are not the project's.
    pub fn generates(self, name: &str) -> bool {
        name == "__pycache__" || name == ".svelte-kit"
    }

    /// A text for this source in which the checker finds an error, if it checks the file at all.
    pub fn probe(self, file: &str) -> Option<&'static str> {
        match self {
            Self::Python => Some(python::probe(file)),
            // Its errors are skipped by most projects, and it is read all the same.
            Self::Svelte if script::is_declaration(file) => None,
            Self::Svelte if script::is_typescript(file) => Some(SCRIPT_PROBE),
            Self::Svelte if script::is_javascript(file) => Some(JAVASCRIPT_PROBE),
            Self::Svelte => Some(COMPONENT_PROBE),
        }
    }

    /// Whether a source of this name is written to be checked, so that leaving it out is a gap.
    pub fn expects_check(self, file: &str) -> bool {
        self == Self::Python || !script::is_javascript(file)
    }

    pub fn lists_dependencies(self, file: &str) -> bool {
        match self {
            Self::Python => python::lists_dependencies(file),
            Self::Svelte => typescript::manifest_names().any(|name| name == basename(file)),
        }
    }

    pub fn manifest_names(self) -> Vec<&'static str> {
        match self {
            Self::Python => python::manifest_names().collect(),
            Self::Svelte => typescript::manifest_names().collect(),
        }
    }

    pub fn digest(self, file: &str, text: &Source) -> Option<u64> {
        match self {
            Self::Python => python::digest(file, text),
            Self::Svelte => typescript::digest(file, text),
        }
    }

    pub fn syntax(self) -> Box<dyn Syntax> {
        match self {
            Self::Python => Box::new(PythonSyntax),
            Self::Svelte => Box::new(TypeScriptSyntax::new(&NoLookup)),
        }
    }
}
