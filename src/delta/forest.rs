//! The syntax trees of all files on one side of a change, with hashes by which code is compared in one step.

use std::ops::{Index, Range};

use rustc_hash::FxHashMap;

use super::versions::{Side, Version};
use crate::base::hash::hash;
use crate::language::{self, Role};

/// Counts through all files. The nodes inside a node follow it directly.
pub type NodeId = usize;

/// How many names and literals stand for a piece of code when it is compared with another.
const MOST_WORDS: usize = 64;

pub fn combine(first: u64, second: u64) -> u64 {
    hash(&(u128::from(first) << 64 | u128::from(second)).to_le_bytes())
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Hashes {
    /// Equal for the same code in any layout.
    pub text: u64,
    /// Equal for code that differs at most in its names.
    pub shape: u64,
}

pub struct Node {
    pub kind: u16,
    pub role: Role,
    pub label: u64,
    pub name: Option<u64>,
    pub range: Range<usize>,
    pub end: NodeId,
    /// `None` for a file.
    pub parent: Option<NodeId>,
    /// The innermost statement and declaration. Each may be this node.
    pub statement: NodeId,
    pub declaration: NodeId,
    /// Of all that is inside.
    pub whole: Hashes,
    /// Without the statements inside: for a function its signature, for an `if` its condition.
    pub own: Hashes,
}

pub struct Forest<'v> {
    nodes: Vec<Node>,
    /// Each file with its first node, in that order.
    files: Vec<(NodeId, &'v Version<'v>)>,
    roots: FxHashMap<&'v str, NodeId>,
}

impl Index<NodeId> for Forest<'_> {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id]
    }
}

impl<'v> Forest<'v> {
    pub fn new(side: &'v Side<'v>) -> Self {
        let nodes = Vec::with_capacity(side.values().map(|version| version.outline().nodes.len()).sum());
        let mut forest = Self { nodes, files: Vec::new(), roots: FxHashMap::default() };
        for version in side.values() {
            forest.files.push((forest.len(), version));
            forest.roots.insert(version.file, forest.len());
            forest.add_tree(&version.outline().nodes);
        }
        for id in (0..forest.len()).rev() {
            forest.add_hashes(id);
        }
        forest
    }

    fn add_tree(&mut self, nodes: &[language::Node]) {
        let root = self.len();
        let mut open: Vec<NodeId> = Vec::new();
        for node in nodes {
            let id = self.len();
            while open.last().is_some_and(|&outer| self[outer].end <= id) {
                open.pop();
            }
            let parent = open.last().copied();
            let (mut statement, mut declaration) =
                parent.map_or((id, id), |it| (self[it].statement, self[it].declaration));
            if node.role.is_statement() {
                statement = id;
            }
            if node.role == Role::Declaration {
                declaration = id;
            }
            self.nodes.push(Node {
                kind: node.kind,
                role: node.role,
                label: node.label,
                name: node.name,
                range: node.range.clone(),
                end: root + node.end,
                parent,
                statement,
                declaration,
                whole: Hashes::default(),
                own: Hashes::default(),
            });
            open.push(id);
        }
    }

    /// The children have theirs already.
    fn add_hashes(&mut self, id: NodeId) {
        let node = &self[id];
        let text = combine(u64::from(node.kind), node.label);
        let mut whole = Hashes { text, shape: if node.role.is_name() { u64::from(node.kind) } else { text } };
        let mut own = whole;
        let join = |sum: Hashes, part: Hashes| Hashes {
            text: combine(sum.text, part.text),
            shape: combine(sum.shape, part.shape),
        };
        for child in self.children(id) {
            whole = join(whole, self[child].whole);
            if !self[child].role.is_statement() {
                own = join(own, self[child].own);
            }
        }
        (self.nodes[id].whole, self.nodes[id].own) = (whole, own);
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn root(&self, file: &str) -> Option<NodeId> {
        self.roots.get(file).copied()
    }

    pub fn version_of(&self, id: NodeId) -> &'v Version<'v> {
        self.files[self.files.partition_point(|(root, _)| *root <= id) - 1].1
    }

    pub fn is_leaf(&self, id: NodeId) -> bool {
        self[id].end == id + 1
    }

    pub fn children(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        self.walk(id, |_| Descend::No)
    }

    /// `id` and the nodes around it, from the inside out.
    pub fn ancestors(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(id), |&inner| self[inner].parent)
    }

    /// The declarations around `id`, from the inside out. The last is the file.
    pub fn declarations_around(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(self[id].declaration), |&inner| Some(self[self[inner].parent?].declaration))
    }

    /// `id` and what is inside it, without the statements inside it.
    pub fn own_nodes(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        let inside = self.walk(id, |node| if node.role.is_statement() { Descend::No } else { Descend::Yes });
        std::iter::once(id).chain(inside.filter(|&inner| !self[inner].role.is_statement()))
    }

    /// The statements and declarations at any depth of a declaration, but not inside those declarations.
    pub fn members(&self, declaration: NodeId) -> impl Iterator<Item = NodeId> {
        let inside =
            self.walk(declaration, |node| if node.role == Role::Declaration { Descend::No } else { Descend::Yes });
        inside.filter(|&inner| self[inner].role.is_statement())
    }

    fn walk(&self, id: NodeId, descend: impl Fn(&Node) -> Descend) -> impl Iterator<Item = NodeId> {
        let (mut next, end) = (id + 1, self[id].end);
        std::iter::from_fn(move || {
            let current = next;
            if current >= end {
                return None;
            }
            next = match descend(&self[current]) {
                Descend::Yes => current + 1,
                Descend::No => self[current].end,
            };
            Some(current)
        })
    }

    /// What an error on `id` is about. `age` alone says little, and `user.age` or `f(age)` is the code at fault.
    pub fn subject(&self, id: NodeId) -> NodeId {
        if self[id].role.is_statement() { id } else { self[id].parent.unwrap_or(id) }
    }

    /// The first node of the file that starts at or after `byte`, or the end of the file's nodes.
    fn first_from(&self, root: NodeId, byte: usize) -> NodeId {
        root + 1 + self.nodes[root + 1..self[root].end].partition_point(|node| node.range.start < byte)
    }

    /// The smallest node that holds these bytes. A comment or a keyword before a statement counts as that statement.
    pub fn node_at(&self, root: NodeId, bytes: &Range<usize>) -> NodeId {
        let next = self.first_from(root, bytes.start + 1);
        let holds = |&id: &NodeId| self[id].range.start <= bytes.start && bytes.end <= self[id].range.end;
        let holder = self.ancestors(next - 1).find(holds).unwrap_or(root);
        let is_at_start = holder != root && self[holder].range.start == bytes.start;
        let following = self.first_from(root, bytes.start);
        if !is_at_start && following < self[holder].end && self[following].role.is_statement() {
            return following;
        }
        holder
    }

    /// The outermost nodes that start within these bytes.
    pub fn nodes_starting_in(&self, root: NodeId, bytes: &Range<usize>) -> Vec<NodeId> {
        let (mut id, mut found) = (self.first_from(root, bytes.start), Vec::new());
        while id < self[root].end && self[id].range.start < bytes.end {
            found.push(id);
            id = self[id].end;
        }
        found
    }

    /// The first names and literals of `id`, without those of the statements inside it.
    pub fn words(&self, id: NodeId) -> Words {
        self.words_among(self.own_nodes(id))
    }

    /// The same with those of the statements inside it.
    pub fn all_words(&self, id: NodeId) -> Words {
        self.words_among(id..self[id].end)
    }

    fn words_among(&self, nodes: impl Iterator<Item = NodeId>) -> Words {
        let leaves = nodes.take(MOST_WORDS * 4).filter(|&inner| self.is_leaf(inner));
        let mut words: Vec<u64> = leaves.take(MOST_WORDS).map(|leaf| self[leaf].label).collect();
        words.sort_unstable();
        Words(words)
    }
}

enum Descend {
    Yes,
    No,
}

/// Sorted.
pub struct Words(Vec<u64>);

impl Words {
    /// The percentage of words that both have, if it is at least half.
    pub fn likeness(&self, other: &Self) -> Option<u32> {
        let (mut shared, mut rest) = (0, &other.0[..]);
        for word in &self.0 {
            rest = &rest[rest.partition_point(|other| other < word)..];
            if rest.first() == Some(word) {
                shared += 1;
                rest = &rest[1..];
            }
        }
        let percent = 200 * shared / (self.0.len() + other.0.len()).max(1) as u32;
        if percent >= 50 { Some(percent) } else { None }
    }
}
