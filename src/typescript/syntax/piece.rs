//! The parts of a file that can be checked apart.

use std::ops::Range;

use bitflags::bitflags;

/// What can stand in for sealed code, and leaves every type around it as it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Filling {
    /// A body that throws fits every written result, and leaves no field unassigned.
    Throw,
    /// For a constructor, which may have to call `super`.
    Super,
    /// A `never` fits every written type.
    Never,
    /// For a function expression that returns nothing. One that threw would return `never`.
    Return,
    /// For an arrow with no `return`. It fits only once the checker has said that the result is `void`, and not `never`.
    ReturnIfVoid,
    /// For a body that returns only these.
    Returning(PlainValues),
    /// For `() => value`, where that is JSX, or perhaps `null`.
    Markup { has_null: bool },
}

bitflags! {
    /// What has the same type whatever the code around it says.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
    pub struct PlainValues: u8 {
        /// A `return` with no value.
        const NOTHING = 1;
        /// Every element is a `JSX.Element`, whatever it holds.
        const MARKUP = 2;
        const NULL = 4;
        const TRUE = 8;
        const FALSE = 16;
    }
}

impl Filling {
    pub fn has_markup(self) -> bool {
        match self {
            Self::Returning(values) => values.contains(PlainValues::MARKUP),
            other => matches!(other, Self::Markup { .. }),
        }
    }
}

/// Code that can be checked, or left out, apart from its siblings: a top-level statement, and within that an inference,
/// sealed code, or a statement that only hands a callback to a function.
#[derive(Debug, Clone)]
pub struct Piece {
    pub range: Range<u32>,
    /// For a body, where its function's parameters start, those for types first.
    pub head: u32,
    pub parent: Option<u32>,
    /// Equal for pieces that have the same code outside their children, in the same surroundings.
    pub key: u64,
    /// `None` where it has to stay.
    pub filling: Option<Filling>,
    /// Statements that its filling starts with: an assignment of each outer variable for which it has to show one.
    pub assignments: Box<str>,
    /// A directive such as `@ts-ignore` and the line that it covers lie across one of its edges.
    pub shares_directive: bool,
}

impl Piece {
    /// Whether it can be blanked without a question to the checker.
    pub fn is_sealed_and_can_go(&self) -> bool {
        self.filling.is_some_and(|filling| filling != Filling::ReturnIfVoid)
    }
}

/// The index of the innermost of `pieces` that holds this byte.
pub fn piece_at(pieces: &[Piece], byte: u32) -> Option<usize> {
    let mut index = pieces.partition_point(|piece| piece.range.start <= byte).checked_sub(1)?;
    while !pieces[index].range.contains(&byte) {
        index = pieces[index].parent? as usize;
    }
    Some(index)
}

/// The piece at `index`, and each one around it.
pub fn pieces_around(pieces: &[Piece], index: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(index), |index| pieces[*index].parent.map(|parent| parent as usize))
}
