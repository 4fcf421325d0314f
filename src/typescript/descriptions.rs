//! What a checker says of a type. `src/host/checkers/describe.ts` writes these, and `narrow::fingerprint` reads them.
//!
//! A `form` or `flags` is the compiler's own spelling of some facts. It is compared, and never read.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::base::path::FilePath;

/// Each part comes before what holds it, and the type that was asked for is last. Empty where the name has no symbol.
#[derive(Debug, Default, Serialize, Deserialize, TS)]
pub struct TypeTable(pub Vec<Description>);

pub type TypeIndex = usize;

#[derive(Debug, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Description {
    /// One of the types that every checker starts with. Some share a name, and only their ids differ.
    Intrinsic {
        name: String,
        id: u32,
    },
    Literal {
        flags: u32,
        value: String,
        is_fresh: bool,
    },
    Union {
        members: Vec<TypeIndex>,
    },
    /// Whatever is no more than its parts in order: an object, a tuple, an intersection, a parameter of a function.
    Composite {
        form: String,
        parts: Vec<TypeIndex>,
    },
    /// A class, an interface, an alias, an enum or one of its members, or the value of a class, an enum or a namespace.
    Named {
        form: String,
        symbol: NamedSymbol,
        arguments: Vec<TypeIndex>,
    },
    /// A type parameter, by its name and by how deep the signature that binds it lies.
    Parameter {
        label: String,
    },
    /// `key` is spelt as in the source.
    Property {
        key: String,
        flags: String,
        is_mapped: bool,
        has_setter: bool,
        value: TypeIndex,
    },
    Signature {
        form: String,
        parts: Vec<TypeIndex>,
        result: TypeIndex,
    },
    /// Too large, circular, or of a kind that the host does not describe.
    Other {
        flags: u32,
    },
}

#[derive(Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct NamedSymbol {
    /// For a member of an enum, that of the enum.
    pub name: String,
    pub qualified_name: String,
    pub declarations: Vec<DeclaredAt>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct DeclaredAt {
    pub file: FilePath,
    /// Tells two declarations of one text apart.
    pub place: u32,
}
