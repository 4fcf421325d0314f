//! What a diff says about one file.

use super::hunk::Hunk;
use super::names;
use crate::base::error::{Error, Result};

/// How the id of an empty file starts, under SHA-1 and under SHA-256.
const EMPTY_FILE_IDS: [&str; 2] = ["e69de29", "473a0f4"];
const LINK_MODE: &str = "120000";
const SUBMODULE_MODE: &str = "160000";

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum Action {
    #[default]
    Change,
    Create,
    Delete,
    Rename,
    Copy,
}

/// What git's header says about the content of the new file.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum Content {
    #[default]
    Unstated,
    Empty,
    Changed,
}

#[derive(Debug, Default)]
pub struct Section<'p> {
    /// It starts with `diff --git`, so its names are already without their prefixes.
    pub is_git: bool,
    pub old: Option<String>,
    pub new: Option<String>,
    pub action: Action,
    pub content: Content,
    pub changes_mode: bool,
    /// Where the header gives the file a new mode.
    pub is_executable: Option<bool>,
    /// A binary file, a link or a submodule.
    pub is_unreadable: bool,
    /// It has `---` and `+++` lines.
    pub has_name_lines: bool,
    pub hunks: Vec<Hunk<'p>>,
}

impl Section<'_> {
    /// `names` is what follows `diff --git `.
    pub fn from_git_line(names: &str) -> Self {
        let (old, new) = names::in_git_line(names);
        Self { is_git: true, old: Some(old), new: Some(new), ..Self::default() }
    }

    pub fn name(&self) -> &str {
        self.new.as_deref().or(self.old.as_deref()).unwrap_or_default()
    }

    /// Whether more lines of git's header may follow.
    pub fn is_in_git_header(&self) -> bool {
        self.is_git && !self.has_name_lines && self.hunks.is_empty()
    }

    /// Whether the `---` and `+++` lines of `named` belong to this header, and do not start a section of their own.
    pub fn is_continued_by(&self, named: &Self) -> bool {
        let prefix = named.name().strip_suffix(self.name());
        let is_same_file = prefix.is_some_and(|prefix| prefix.is_empty() || prefix.ends_with('/'));
        let actions_agree =
            self.action == named.action || self.action == Action::Change || named.action == Action::Change;
        self.is_in_git_header() && is_same_file && actions_agree
    }

    /// Takes in a line of git's header, and tells whether it was one.
    pub fn read_git_header(&mut self, line: &str) -> bool {
        let line = line.trim_end();
        let after = |start: &str| line.strip_prefix(start);
        if let Some(name) = after("rename from ") {
            (self.old, self.action) = (Some(names::unquoted(name)), Action::Rename);
        } else if let Some(name) = after("copy from ") {
            (self.old, self.action) = (Some(names::unquoted(name)), Action::Copy);
        } else if let Some(name) = after("rename to ").or(after("copy to ")) {
            self.new = Some(names::unquoted(name));
        } else if let Some(mode) = after("new file mode") {
            self.action = Action::Create;
            self.read_new_mode(mode);
        } else if let Some(mode) = after("deleted file mode") {
            self.action = Action::Delete;
            self.read_mode(mode);
        } else if let Some(mode) = after("old mode ") {
            self.changes_mode = true;
            self.read_mode(mode);
        } else if let Some(mode) = after("new mode ") {
            self.changes_mode = true;
            self.read_new_mode(mode);
        } else if let Some(ids_and_mode) = after("index ") {
            let (ids, mode) = ids_and_mode.split_once(' ').unwrap_or((ids_and_mode, ""));
            let is_empty = EMPTY_FILE_IDS.iter().any(|id| ids.contains(&format!("..{id}")));
            self.content = if is_empty { Content::Empty } else { Content::Changed };
            self.read_mode(mode);
        } else if let Some(share) = after("similarity index ") {
            if share != "100%" {
                self.content = Content::Changed;
            }
        } else if line.starts_with("Binary files ") || line == "GIT binary patch" {
            self.is_unreadable = true;
        } else {
            return false;
        }
        true
    }

    fn read_new_mode(&mut self, mode: &str) {
        self.is_executable = u32::from_str_radix(mode.trim(), 8).ok().map(|bits| bits & 0o100 != 0);
        self.read_mode(mode);
    }

    fn read_mode(&mut self, mode: &str) {
        self.is_unreadable |= [LINK_MODE, SUBMODULE_MODE].contains(&mode.trim());
    }

    /// A header alone is a change only where it says all there is to say.
    pub fn check_complete(&self) -> Result<()> {
        if self.is_unreadable || self.hunks.iter().any(Hunk::changes_something) {
            return Ok(());
        }
        let promises_hunks = self.has_name_lines || !self.hunks.is_empty() || self.content != Content::Unstated;
        let is_complete = match self.action {
            Action::Delete => true,
            Action::Create => self.content == Content::Empty || !promises_hunks,
            Action::Rename | Action::Copy => !promises_hunks,
            Action::Change => self.changes_mode && !promises_hunks,
        };
        if is_complete {
            return Ok(());
        }
        let name = self.name();
        Err(Error::PatchFailed(format!(
            "{name} has a header and no hunk that changes a line, so the patch may have been cut short"
        )))
    }
}
