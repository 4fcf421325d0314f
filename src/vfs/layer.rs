//! Files in memory, to be laid over the disk.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::file_system::Entry;
use crate::base::hash::mix;
use crate::base::path::{self, FilePath};
use crate::base::source::Source;

/// Real path to new text, or to `None` for a deletion. A file is replaced under every link that leads to it.
pub type Overlay = BTreeMap<FilePath, Option<Source>>;

/// Equal for equal overlays.
pub fn overlay_hash(overlay: &Overlay) -> u64 {
    mix(overlay.iter().map(|(file, text)| (file, text.as_ref().map(|text| text.hash))).collect::<Vec<_>>())
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Contents {
    pub files: Overlay,
    /// The real path of a link, and its target as written.
    pub links: BTreeMap<FilePath, String>,
    /// Folders that hold nothing but what layers put there, such as a build's output folder.
    pub emptied: Vec<FilePath>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(from = "Contents", into = "Contents")]
pub struct Layer {
    contents: Contents,
    /// The names in each folder above a file or a link. Such a folder exists whether or not the disk has it.
    folders: FxHashMap<String, BTreeSet<String>>,
    /// What all its paths start with.
    prefix: String,
}

impl From<Contents> for Layer {
    fn from(contents: Contents) -> Self {
        let mut folders: FxHashMap<String, BTreeSet<String>> = FxHashMap::default();
        let written = contents.files.iter().filter(|(_, text)| text.is_some()).map(|(file, _)| file);
        for file in written.chain(contents.links.keys()) {
            for (dir, name) in path::ancestors(file).filter_map(path::split) {
                let is_new = folders.entry(dir.to_owned()).or_default().insert(name.to_owned());
                if !is_new {
                    break;
                }
            }
        }
        let paths = contents.files.keys().chain(contents.links.keys()).chain(&contents.emptied);
        let prefix = paths.map(|file| &**file).reduce(shared_start).unwrap_or_default().to_owned();
        Self { contents, folders, prefix }
    }
}

fn shared_start<'p>(one: &'p str, other: &'p str) -> &'p str {
    let length = one.bytes().zip(other.bytes()).take_while(|(left, right)| left == right).count();
    &one[..one.floor_char_boundary(length)]
}

impl From<Layer> for Contents {
    fn from(layer: Layer) -> Self {
        layer.contents
    }
}

impl Layer {
    pub fn contents(&self) -> &Contents {
        &self.contents
    }

    /// A project may read through the output of a hundred others, and nearly every path is far from each.
    fn is_far_from(&self, real: &str) -> bool {
        !real.starts_with(&self.prefix) && !self.prefix.starts_with(real)
    }

    /// `None` where the layer has nothing to say about this path.
    pub fn entry(&self, real: &str) -> Option<Entry> {
        if self.is_far_from(real) {
            return None;
        }
        if let Some(target) = self.contents.links.get(real) {
            return Some(Entry::Link(target.clone()));
        }
        match self.contents.files.get(real) {
            Some(Some(_)) => Some(Entry::File),
            _ if self.folders.contains_key(real) => Some(Entry::Dir),
            Some(None) => Some(Entry::Missing),
            None => None,
        }
    }

    pub fn text(&self, real: &str) -> Option<&Source> {
        if self.is_far_from(real) { None } else { self.contents.files.get(real)?.as_ref() }
    }

    pub fn names_in(&self, dir: &str) -> impl Iterator<Item = &String> {
        self.folders.get(dir).into_iter().flatten()
    }

    pub fn empties(&self, real: &str) -> bool {
        self.contents.emptied.iter().any(|dir| **dir == *real || path::below(dir, real).is_some())
    }
}
