//! Names, the paths of members behind them, and the senses in which they are used.

use bitflags::bitflags;

use crate::base::hash::hash;

/// A hashed identifier. It has 64 bits, because a rename from one name to another must never look like no change.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name(u64);

impl Name {
    /// Stands for the control flow of the file's top level.
    pub const FLOW: Self = Self(1);
    /// Stands for whichever name the project's options make the JSX factory.
    pub const JSX: Self = Self(2);

    /// Stands for a name that cannot be told.
    pub const ANY: Self = Self(3);

    pub fn of(text: &str) -> Self {
        Self(hash(text.as_bytes()).max(4))
    }

    pub fn bits(self) -> u64 {
        self.0
    }

    /// The exports that decide what the default import and `require` give.
    pub fn interop() -> [Self; 2] {
        ["__esModule", "module.exports"].map(Self::of)
    }
}

/// The `.b.c` of `a.b.c`, cut off after three names.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Members([Name; 3]);

impl Members {
    pub const NONE: Self = Self([Name(0); 3]);

    /// The members, and whether all of them fitted.
    pub fn fit(names: impl IntoIterator<Item = Name>) -> (Self, bool) {
        let (mut members, mut names) = (Self::NONE, names.into_iter());
        members.0.iter_mut().zip(&mut names).for_each(|(slot, name)| *slot = name);
        (members, names.next().is_none())
    }

    pub fn one(name: Name) -> Self {
        Self::fit([name]).0
    }

    pub fn names(&self) -> &[Name] {
        &self.0[..self.0.iter().position(|name| name.0 == 0).unwrap_or(3)]
    }

    /// The first name; the least of all names where there is none.
    pub fn head(&self) -> Name {
        self.0[0]
    }
}

bitflags! {
    /// Which sense of a name is used, defined or changed.
    #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
    pub struct Meaning: u8 {
        const VALUE = 1;
        const TYPE = 2;
        const NAMESPACE = 4;
        /// The name came, went, or became another kind of thing.
        const SHAPE = 8;
        /// What control flow narrows the value to. Only its own file sees that.
        const NARROWED = 16;
        /// What testing the constant says of other names: `const ok = isText(x)`. Only its own file sees that.
        const CONDITION = 32;
        const ANY = 1 | 2 | 4;
        const ALL = 1 | 2 | 4 | 8;
    }
}

impl Meaning {
    pub fn stays_in_file(self) -> bool {
        self == Self::NARROWED || self == Self::CONDITION
    }
}
