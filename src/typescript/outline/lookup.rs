//! Finds the types that a file uses and does not declare.

use crate::base::path::FilePath;
use crate::base::source::Source;

/// Where a type is declared, and its name there.
pub struct TypeDeclaration {
    pub file: FilePath,
    pub source: Source,
    pub name: String,
}

pub trait TypeLookup {
    /// The declaration of an imported or global type that `file` writes as `path`, such as `["Loose"]` or
    /// `["ns", "Loose"]`, as the project is after the change.
    fn declaration_of(&self, file: &str, path: &[&str]) -> Option<TypeDeclaration>;
}

/// Knows no other file.
pub struct NoLookup;

impl TypeLookup for NoLookup {
    fn declaration_of(&self, _file: &str, _path: &[&str]) -> Option<TypeDeclaration> {
        None
    }
}
