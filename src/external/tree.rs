//! What a mirror is to hold for one snapshot, as plain data.

use std::collections::BTreeMap;

use crate::base::hash::mix;
use crate::base::path::{self, FilePath};
use crate::base::source::Source;

/// By the path in the project. A folder sorts before all that is in it.
#[derive(Clone, Default)]
pub struct Tree {
    pub items: BTreeMap<FilePath, Item>,
}

#[derive(Debug, Clone)]
pub enum Item {
    Folder,
    File(Kind, Source),
    /// A file of which only the name matters, such as a picture. It is mirrored as an empty one.
    Name,
    /// A link to this path's place in the mirror.
    Alias(String),
    /// A link to something that is installed, or lies outside the project.
    Outside(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    Source,
    /// It can change how the tool checks, or what. Absolute paths in it are turned to the mirror.
    Config,
    /// Any other file whose text is read.
    Data,
    /// The same as a config, but part of the installed packages.
    Installed,
}

impl Item {
    pub fn hash(&self) -> u64 {
        match self {
            Self::Folder => 0,
            Self::Name => 1,
            Self::File(kind, text) => mix((kind, text.hash, text.bom)),
            Self::Alias(target) => mix((2, target)),
            Self::Outside(target) => mix((3, target)),
        }
    }

    pub fn is_installed(&self) -> bool {
        matches!(self, Self::Outside(_) | Self::File(Kind::Installed, _))
    }
}

impl Tree {
    /// Adds the folders above it too.
    pub fn put(&mut self, at: &str, item: Item) {
        for dir in path::ancestors(at).skip(1) {
            if self.items.contains_key(dir) {
                break;
            }
            self.items.insert(dir.into(), Item::Folder);
        }
        self.items.insert(at.into(), item);
    }

    pub fn files(&self) -> impl Iterator<Item = (&FilePath, Kind, &Source)> {
        self.items.iter().filter_map(|(at, item)| match item {
            Item::File(kind, text) => Some((at, *kind, text)),
            _ => None,
        })
    }

    pub fn sources(&self) -> impl Iterator<Item = &FilePath> {
        self.files().filter(|(_, kind, _)| *kind == Kind::Source).map(|(at, ..)| at)
    }

    pub fn kind(&self, file: &str) -> Option<Kind> {
        match self.items.get(file)? {
            Item::File(kind, _) => Some(*kind),
            _ => None,
        }
    }

    pub fn text(&self, file: &str) -> Option<&Source> {
        match self.items.get(file)? {
            Item::File(_, text) => Some(text),
            _ => None,
        }
    }

    pub fn hash_of(&self, is_counted: impl Fn(&Item) -> bool) -> u64 {
        mix(self.items.iter().filter(|(_, item)| is_counted(item)).map(|(at, it)| (at, it.hash())).collect::<Vec<_>>())
    }

    /// Equal for trees that a tool sets itself up for in the same way.
    pub fn setup(&self) -> u64 {
        self.hash_of(|item| item.is_installed() || matches!(item, Item::Alias(_) | Item::File(Kind::Config, _)))
    }
}
