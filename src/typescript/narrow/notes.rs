//! An error that is kept can have notes, such as "declared here", that point into an edited file.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::transition::Transition;
use crate::base::lines::LineIndex;
use crate::base::path::FilePath;
use crate::delta::TextMap;
use crate::language::{Finding, ProjectErrors};
use crate::typescript::graph::Module;

/// A file that was edited or has left.
pub struct Edited<'g> {
    old: &'g Module,
    new: Option<&'g Module>,
    map: OnceCell<TextMap>,
}

impl<'g> Edited<'g> {
    pub fn new(old: &'g Module, new: Option<&'g Module>) -> Self {
        Self { old, new, map: OnceCell::new() }
    }

    /// `None` where the finding's text is not there any more.
    pub fn moved(&self, finding: &Finding) -> Option<Finding> {
        let (old, new) = (&self.old.facts.original().text, &self.new?.facts.original().text);
        let map = self.map.get_or_init(|| TextMap::new(Rc::new(LineIndex::new(old)), Rc::new(LineIndex::new(new))));
        let was = finding.bytes(&map.old);
        let now = map.span(&was).filter(|now| new.get(now.clone()) == old.get(was.clone()))?;
        let start = map.new.utf16(now.start);
        Some(Finding { start, position: Some(map.new.position(start)), ..finding.clone() })
    }
}

/// Moves the notes, and returns the files in which one has lost its place. Those have to be checked again.
pub fn follow(transition: &Transition, errors: &mut ProjectErrors) -> Vec<FilePath> {
    let (old, new) = (&transition.old.graph, &transition.new.graph);
    let patched = new.patched().into_iter().filter_map(|file| old.get(file));
    let edited: FxHashMap<&FilePath, Edited> =
        patched.map(|was| (&was.real, Edited::new(was, new.get(&was.path)))).collect();
    let target = |note: &Finding| edited.get(note.file.as_ref()?);
    let mut lost = Vec::new();
    for (file, findings) in &mut errors.by_file {
        if findings.iter().flat_map(|finding| &finding.related).all(|note| target(note).is_none()) {
            continue;
        }
        for note in Arc::make_mut(findings).iter_mut().flat_map(|finding| &mut finding.related) {
            match target(note).map(|edited| edited.moved(note)) {
                Some(Some(moved)) => *note = moved,
                Some(None) => lost.push(file.clone()),
                None => {}
            }
        }
    }
    lost
}
