//! A file's facts while its statements are being read.

use oxc_span::Span;

use super::facts::{Alias, Level, Meaning, Members, Name, Root, Synonym, Target, Unit};
use super::scan::{FileScan, UnitScan};
use crate::base::hash::mix;

/// A unit before the rest of its file is known.
pub struct Draft {
    pub unit: Unit,
    pub scan: UnitScan,
    pub kind: Kind,
    /// In a script, it declares a member of `globalThis`.
    pub is_on_global_object: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Other,
    /// `let` or `var`
    Mutable,
    /// A function declaration, or a constant that holds a function: it can be given properties.
    Function,
    /// A constant that can stand for a condition on other names, as `const ok = typeof x === "string"` does.
    Condition,
}

impl Draft {
    /// The values that its type can depend on.
    pub fn values(&self) -> impl Iterator<Item = Name> {
        self.scan.uses.iter().filter_map(|used| match used.root {
            Root::Local(name) if used.level < Level::Sealed && used.meaning.contains(Meaning::VALUE) => Some(name),
            _ => None,
        })
    }
}

#[derive(Default)]
pub struct FileDraft {
    pub scan: FileScan,
    pub drafts: Vec<Draft>,
    pub aliases: Vec<Alias>,
    pub merges: Vec<Name>,
    pub synonyms: Vec<Synonym>,
    /// It has import or export syntax.
    pub is_module: bool,
    /// Hashes of its imports and re-exports, in the order in which they bring files into the program.
    pub imports: Vec<u64>,
    /// Hashes of its `/// <reference>` lines and pragmas.
    pub directives: Vec<u64>,
    pub has_references: bool,
    /// `export { a }`, `export *` or `export default a`, which end a declaration file's exporting of everything.
    pub has_explicit_exports: bool,
    pub has_export_equals: bool,
    pub has_jsdoc_types: bool,
    /// The name of `export as namespace`.
    pub umd: Option<Name>,
}

#[derive(Clone, Copy, Hash)]
pub enum ExportStyle {
    /// `export const a`
    Declared,
    /// `export { a }`
    Listed { is_type: bool },
    /// `export default a`
    DefaultName,
}

impl FileDraft {
    /// `style` is a hash of all else that the import or export says.
    pub fn alias(
        &mut self,
        root: Root,
        members: &[Name],
        to: impl Fn(Name) -> Target,
        (label, span): (&str, Span),
        style: u64,
    ) {
        // A module is known by its specifier, which is in `style`, and not by its index.
        let local = matches!(root, Root::Local(_)).then_some(root);
        self.aliases.push(Alias {
            root,
            members: Members::fit(members.iter().copied()).0,
            to: to(Name::of(label)),
            label: label.into(),
            range: span.start..span.end,
            signature: mix((local, members, style)),
        });
    }

    pub fn export(&mut self, local: &str, label: (&str, Span), style: ExportStyle) {
        self.alias(Root::Local(Name::of(local)), &[], Target::Export, label, mix(style));
    }
}
