//! Where a project is, so that paths and messages can be written without that, and read back somewhere else.

use std::borrow::Cow;

use super::hash::mix;
use super::path;

/// Stands for the project's folder. No path holds this character, and checkers escape it in their messages.
const HOME: char = '\0';
const UP: &str = "/..";

#[derive(Clone)]
pub struct Place {
    /// The project's folder and each one above it, up to the top of the checkout. A root has no slash at its end.
    folders: Vec<String>,
}

impl Place {
    /// What lies below `top` moves with the project. All else keeps its absolute path.
    pub fn new(home: &str, top: &str) -> Self {
        let top = path::common(home, top);
        let folders = path::ancestors(home).take_while(|dir| dir.len() >= top.len());
        Self { folders: folders.map(|dir| dir.trim_end_matches('/').to_owned()).collect() }
    }

    pub fn top(&self) -> &str {
        self.folders.last().expect("the project's own folder is one of them")
    }

    /// Equal for the same place.
    pub fn hash(&self) -> u64 {
        mix(&self.folders)
    }

    /// A path, or a message with paths in it, as it would be in any checkout.
    pub fn portable<'t>(&self, text: &'t str) -> Cow<'t, str> {
        let (mut written, mut copied) = (String::new(), 0);
        for (at, _) in text.match_indices(self.top()) {
            let starts_path = at == 0 || (!self.top().is_empty() && !text[..at].ends_with(continues_path));
            let Some(ups) = self.deepest_folder_of(&text[at..]).filter(|_| starts_path && at >= copied) else {
                continue;
            };
            written.push_str(&text[copied..at]);
            written.push(HOME);
            written.extend(std::iter::repeat_n(UP, ups));
            copied = at + self.folders[ups].len();
        }
        if written.is_empty() { Cow::Borrowed(text) } else { Cow::Owned(written + &text[copied..]) }
    }

    /// How far above the project the deepest folder is that `text` starts with.
    fn deepest_folder_of(&self, text: &str) -> Option<usize> {
        self.folders.iter().position(|dir| match text.strip_prefix(dir) {
            Some(rest) => rest.starts_with('/') || (!dir.is_empty() && !rest.starts_with(continues_path)),
            None => false,
        })
    }

    /// The reverse of `portable`, which may have been called in another checkout.
    pub fn local(&self, text: &str) -> String {
        let mut pieces = text.split(HOME);
        let mut written = pieces.next().unwrap_or_default().to_owned();
        for mut rest in pieces {
            let mut folder = &*self.folders[0];
            while let Some(after) =
                rest.strip_prefix(UP).filter(|it| it.starts_with('/') || !it.starts_with(continues_path))
            {
                (folder, rest) = (path::dirname(folder), after);
            }
            written.push_str(folder.trim_end_matches('/'));
            written.push_str(rest);
        }
        written
    }
}

fn continues_path(letter: char) -> bool {
    letter.is_alphanumeric() || "/-_.@+~".contains(letter)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn moved(text: &str, from: (&str, &str), to: &str) -> String {
        Place::new(to, to).local(&Place::new(from.0, from.1).portable(text))
    }

    #[test]
    fn what_is_below_the_top_moves_with_the_project() {
        let moved = |text| moved(text, ("/a/repo/packages/app", "/a/repo"), "/b/c/other/packages/app");
        assert_eq!(moved("/a/repo/packages/app/x.ts"), "/b/c/other/packages/app/x.ts");
        assert_eq!(moved("/a/repo/packages/app2/..x.ts"), "/b/c/other/packages/app2/..x.ts");
        assert_eq!(moved("/a/repo/..x.ts"), "/b/c/other/..x.ts");
        assert_eq!(moved("import(\"/a/repo/x\") in '/a/repo'."), "import(\"/b/c/other/x\") in '/b/c/other'.");
        for outside in ["/a/repo2/x.ts", "/z/a/repo/x.ts", "/a/x.ts", "(project)"] {
            assert_eq!(moved(outside), outside);
        }
    }

    #[test]
    fn a_project_can_be_at_a_root() {
        assert_eq!(moved("/src/x.ts", ("/", "/"), "/b"), "/b/src/x.ts");
        assert_eq!(moved("a / b", ("/", "/"), "/b"), "a / b");
        assert_eq!(moved("/b/src/x.ts", ("/b", "/b"), "/"), "/src/x.ts");
    }
}
