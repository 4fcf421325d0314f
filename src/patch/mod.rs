//! Turns a candidate's `files`, `patch` and `edits` into whole new texts: all of them, or an error.
//!
//! It writes nothing, and reads only through `Tree`. `docs/PATCHES.md` lists the damage that it accepts.

mod codex;
mod document;
mod edits;
mod search_replace;
#[cfg(test)]
mod tests;
mod unified;
mod unified_apply;

use document::Budget;

use crate::base::error::{Error, Result};
use crate::base::path::{self, FilePath};
use crate::base::source::Source;
use crate::base::text::BOM;
use crate::protocol::{Candidate, Warning};
use crate::vfs::{Entry, Overlay, Vfs};

/// The files that a candidate starts from.
pub trait Tree {
    /// The real path, and what is there.
    fn locate(&self, path: &str) -> (String, Entry);
    fn text(&self, real: &str) -> Option<Source>;
}

impl Tree for Vfs {
    fn locate(&self, path: &str) -> (String, Entry) {
        self.peek(path)
    }

    fn text(&self, real: &str) -> Option<Source> {
        self.peek_text(real)
    }
}

#[derive(Debug, Clone, serde::Serialize, serde::Deserialize)]
pub struct Roots {
    /// The tsconfig's folder.
    pub project: String,
    pub git: Option<String>,
    /// No candidate may touch anything outside it.
    pub workspace: String,
}

#[derive(Debug, Default, Clone)]
pub struct Applied {
    pub overlay: Overlay,
    pub renames: Vec<(FilePath, FilePath)>,
    pub warnings: Vec<Warning>,
    /// Binary files, links and submodules that a diff changes.
    pub unreadable: Vec<FilePath>,
}

/// A candidate as far as it has been applied.
struct Draft<'a> {
    tree: &'a dyn Tree,
    roots: &'a Roots,
    /// What relative paths start from, and whether the candidate said so itself.
    base: String,
    rooted: bool,
    max_bytes: usize,
    budget: Budget,
    applied: Applied,
}

pub fn apply(candidate: &Candidate, tree: &dyn Tree, roots: &Roots, max_bytes: usize) -> Result<Applied> {
    let base = path::resolve(&roots.project, candidate.root.as_deref().unwrap_or_default());
    let rooted = candidate.root.is_some();
    let mut draft =
        Draft { tree, roots, base, rooted, max_bytes, budget: Budget::default(), applied: Applied::default() };
    for (name, text) in candidate.files.iter().flatten() {
        let file = if text.is_some() { draft.place(name)? } else { draft.place_to_delete(&draft.base, name)? };
        if draft.applied.overlay.get(&file).is_some_and(|other| other.as_ref().map(Source::saved) != *text) {
            return Err(Error::InvalidPath(format!("`files` names {file} twice, with different texts")));
        }
        if text.is_none() && draft.read(&file).is_none() {
            draft
                .applied
                .warnings
                .push(Warning::new("nothing_to_delete", format!("{name} is to be deleted, but does not exist")));
        }
        draft.write(&file, text.as_deref())?;
    }
    if let Some(patch) = &candidate.patch {
        draft.limit("the patch", patch.len())?;
        apply_patch(&mut draft, patch.strip_prefix(BOM).unwrap_or(patch))?;
    }
    edits::apply(&mut draft, candidate.edits.as_deref().unwrap_or_default())?;
    draft.finish()
}

/// The first line that can open a format decides: one format can quote another in its body.
fn apply_patch(draft: &mut Draft, patch: &str) -> Result<()> {
    let lines: Vec<&str> = patch.lines().collect();
    for (at, line) in lines.iter().enumerate() {
        if codex::opens(line) {
            return codex::apply(draft, &lines);
        } else if search_replace::opens(line) {
            return search_replace::apply(draft, &lines);
        } else if unified::opens(&lines[at..]) {
            return unified_apply::apply(draft, &unified::parse(patch)?);
        }
    }
    Err(Error::PatchFailed(
        "the text is no patch: expected a unified diff, `*** Begin Patch`, or SEARCH/REPLACE blocks".into(),
    ))
}

impl Draft<'_> {
    fn limit(&self, what: &str, bytes: usize) -> Result<()> {
        if bytes > self.max_bytes {
            return Err(Error::TooLarge(format!(
                "{what} has {bytes} bytes, over the limit of {}: raise --max-file-bytes",
                self.max_bytes
            )));
        }
        Ok(())
    }

    fn place(&self, name: &str) -> Result<FilePath> {
        self.place_from(&self.base, name)
    }

    fn place_from(&self, base: &str, name: &str) -> Result<FilePath> {
        let (real, found) = self.tree.locate(&path::resolve(base, name));
        if found == Entry::Dir {
            return Err(Error::InvalidPath(format!("{name:?} is a folder: name each file")));
        }
        self.admit(name, real)
    }

    /// Deleting a link leaves its target alone.
    fn place_to_delete(&self, base: &str, name: &str) -> Result<FilePath> {
        let whole = path::resolve(base, name);
        let own = path::join(&self.tree.locate(path::dirname(&whole)).0, path::basename(&whole));
        let (real, found) = self.tree.locate(&whole);
        if found == Entry::File && !real.eq_ignore_ascii_case(&own) {
            self.admit(name, own)
        } else {
            self.place_from(base, name)
        }
    }

    fn admit(&self, name: &str, real: String) -> Result<FilePath> {
        let workspace = &self.roots.workspace;
        let fault = match path::below(workspace, &real) {
            _ if name.contains('\0') || name.ends_with(['/', '\\']) => "is not the name of a file".to_owned(),
            None => format!("lies outside the workspace, {workspace}"),
            Some(inside) if inside.split('/').any(|part| part.eq_ignore_ascii_case(".git")) => {
                "lies in git's own folder".to_owned()
            }
            Some(_) => return Ok(real.into()),
        };
        Err(Error::InvalidPath(format!("{name:?} {fault}")))
    }

    fn exists(&self, base: &str, name: &str) -> bool {
        self.read(&self.tree.locate(&path::resolve(base, name)).0).is_some()
    }

    fn read(&self, file: &str) -> Option<Source> {
        self.applied.overlay.get(file).map_or_else(|| self.tree.text(file), Clone::clone)
    }

    fn write(&mut self, file: &FilePath, text: Option<&str>) -> Result<()> {
        self.limit(file, text.map_or(0, str::len))?;
        self.budget.spend(text.map_or(0, str::len) / 16)?;
        self.applied.overlay.insert(file.clone(), text.map(Source::new));
        Ok(())
    }

    fn mended(&mut self, message: String) {
        const MOST: usize = 20;
        if self.applied.warnings.len() < MOST && !self.applied.warnings.iter().any(|known| known.message == message) {
            self.applied.warnings.push(Warning::new("patch_repaired", message));
        }
    }

    fn finish(self) -> Result<Applied> {
        for (file, _) in self.applied.overlay.iter().filter(|(_, text)| text.is_some()) {
            let is_file = |dir: &&str| {
                self.applied.overlay.get(*dir).map_or_else(|| self.tree.locate(dir).1 == Entry::File, Option::is_some)
            };
            if let Some(blocking) = path::ancestors(file).skip(1).find(is_file) {
                return Err(Error::InvalidPath(format!("{file} cannot be written, because {blocking} is a file")));
            }
        }
        Ok(self.applied)
    }
}
