//! A file's syntax tree in words that name no language, and the places where the file silences the checker.

use std::ops::Range;

use crate::protocol::SuppressionKind;

/// What a node is to the code around it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// The file, or something with a name that holds code: a function, a class, a member, a top-level constant.
    Declaration,
    Statement,
    /// A statement that hands a value to the caller.
    Return,
    /// A name at the place where it is chosen, and so can be renamed.
    Definition,
    /// A name that is brought into scope as another place spells it, such as an import.
    Binding,
    /// A use of a name.
    Reference,
    /// The name of a module that is imported.
    Module,
    Other,
}

impl Role {
    /// A declaration is a statement too.
    pub fn is_statement(self) -> bool {
        matches!(self, Self::Declaration | Self::Statement | Self::Return)
    }

    pub fn is_name(self) -> bool {
        matches!(self, Self::Definition | Self::Binding | Self::Reference)
    }
}

#[derive(Debug, Clone)]
pub struct Node {
    /// The language's own number for this sort of node.
    pub kind: u16,
    pub role: Role,
    /// A hash of what the node says beyond its children, without layout. For a name, the hash of its text.
    pub label: u64,
    /// The hash of the name that the node declares, assigns or calls.
    pub name: Option<u64>,
    pub range: Range<usize>,
    /// The index of the first node that is not inside this one.
    pub end: usize,
}

/// What a marker silences. A node is given by its index.
#[derive(Debug, Clone)]
pub enum Covers {
    File,
    /// The bytes of one line.
    Line(Range<usize>),
    /// The operand of a cast or an assertion.
    Value(usize),
    /// A type, and with it whatever is declared to have it.
    Type(usize),
    /// The modules whose name fits `pattern`, in which one `*` stands for any text.
    Modules {
        pattern: String,
        declaration: usize,
    },
}

/// A place that may silence the checker.
#[derive(Debug, Clone)]
pub struct Marker {
    pub kind: SuppressionKind,
    pub range: Range<usize>,
    pub covers: Covers,
    /// Tells markers of one kind apart that silence different things, such as casts to `any[]` and to `any`.
    pub form: u64,
}

#[derive(Debug, Clone)]
pub struct Outline {
    /// False where the text has no tree. The only node is then the file.
    pub parsed: bool,
    /// The file first, and each node before those inside it, in the order of the text.
    pub nodes: Vec<Node>,
    /// In the order of the text.
    pub markers: Vec<Marker>,
    /// The file asks to be checked, and would not be otherwise.
    pub opts_in: bool,
}

impl Outline {
    pub fn unparsed(text: &str) -> Self {
        let file = Node { kind: 0, role: Role::Declaration, label: 0, name: None, range: 0..text.len(), end: 1 };
        Self { parsed: false, nodes: vec![file], markers: Vec::new(), opts_in: false }
    }

    pub fn has_listed_marker(&self, is_wanted: &dyn Fn(&Range<usize>) -> bool) -> bool {
        self.markers.iter().any(|marker| marker.kind.is_always_listed() && is_wanted(&marker.range))
    }
}
