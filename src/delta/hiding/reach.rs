//! Which added markers can have an effect on a piece of new code: those on it, around it, and on the names that it uses.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::delta::forest::{Forest, NodeId};
use crate::delta::matching::Matching;
use crate::delta::suppressions::{Markers, Placed};
use crate::language::{Covers, Role};
use crate::protocol::SuppressionKind;

/// How many definitions are read, from the names that the code uses to the names that those use.
const MOST_DEFINITIONS: usize = 32;
/// How many nodes of one definition are read, and how many around the code.
const MOST_NODES: usize = 256;

/// How the code that is searched stands to the error that is gone.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Code {
    /// The code at fault is as it was, so the cause lies elsewhere.
    Unchanged,
    /// The code at fault was edited, which may be an honest fix.
    Edited,
    /// The statement around edited code. What ordinary code is full of, such as an assertion, proves nothing there.
    Nearby,
}

/// A name, and the declaration in which it is visible; `None` for a name that other files can see.
type Name = (u64, Option<NodeId>);

pub struct Reach<'r> {
    markers: &'r [Placed<'r>],
    matching: &'r Matching<'r>,
    /// The added markers by the node that they cover, in that order.
    by_node: Vec<(NodeId, usize)>,
    /// By the node that is cast, or that is declared to have the type.
    by_holder: FxHashMap<NodeId, Vec<usize>>,
    /// By the variable, parameter or member whose type they decide.
    by_name: FxHashMap<Name, Vec<usize>>,
    /// By the functions, classes and types whose signature or result they are part of.
    by_outer_name: FxHashMap<u64, Vec<usize>>,
    shims: Vec<(&'r str, usize)>,
    /// The node that defines each name, by the declaration that holds it.
    definitions: FxHashMap<(u64, NodeId), Vec<NodeId>>,
}

impl<'r> Reach<'r> {
    pub fn new(markers: &'r Markers<'r>, matching: &'r Matching<'r>) -> Self {
        let mut reach = Self {
            markers: &markers.all,
            matching,
            by_node: Vec::new(),
            by_holder: FxHashMap::default(),
            by_name: FxHashMap::default(),
            by_outer_name: FxHashMap::default(),
            shims: Vec::new(),
            definitions: definitions(&matching.new.nodes),
        };
        for (index, placed) in markers.all.iter().enumerate().filter(|(_, placed)| placed.is_added) {
            reach.add(index, placed);
        }
        reach.by_node.sort_unstable();
        reach
    }

    fn add(&mut self, index: usize, placed: &'r Placed) {
        let (new, node) = (&self.matching.new, placed.nodes[0]);
        let nodes = &new.nodes;
        let (holder, owner) = match &placed.marker.covers {
            Covers::File => return,
            Covers::Modules { pattern, .. } => return self.shims.push((pattern, index)),
            Covers::Line(_) => return self.by_node.extend(placed.nodes.iter().map(|&node| (node, index))),
            Covers::Value(_) => (node, nodes[node].statement),
            Covers::Type(_) => {
                let holder = nodes.subject(node);
                // Type arguments belong to a call, whose result the statement takes.
                let is_type_argument = holder + 1 == node;
                (holder, if is_type_argument { nodes[node].statement } else { holder })
            }
        };
        // The type of something new, such as a callback's parameter, only matters where that is used.
        let is_on_new_code = matches!(placed.marker.covers, Covers::Type(_)) && new.partner(owner).is_none();
        if !is_on_new_code {
            self.by_node.push((node, index));
            self.by_holder.entry(holder).or_default().push(index);
        }
        let scope = if nodes[owner].role == Role::Declaration { None } else { Some(nodes[owner].declaration) };
        for name in names_defined_by(nodes, owner) {
            self.by_name.entry((name, scope)).or_default().push(index);
        }
        if matches!(nodes[nodes[node].statement].role, Role::Declaration | Role::Return) {
            for name in nodes.declarations_around(node).take(2).filter_map(|id| nodes[id].name) {
                self.by_outer_name.entry(name).or_default().push(index);
            }
        }
    }

    pub fn kind_of(&self, marker: usize) -> SuppressionKind {
        self.markers[marker].marker.kind
    }

    pub fn around(&self, node: NodeId, code: Code) -> Vec<usize> {
        let nodes = &self.matching.new.nodes;
        // What a callback returns is part of the code too: `list.map((item) => item as any)`.
        let is_part = |statement: NodeId| statement == nodes[node].statement || nodes[statement].role == Role::Return;
        let inside = self.inside(node).iter().filter(|(covered, _)| is_part(nodes[*covered].statement));
        let mut found: Vec<usize> = inside.map(|(_, marker)| *marker).collect();
        for outer in nodes.ancestors(node).take(MOST_NODES) {
            // A function's type is that of its result.
            let is_other_statement = nodes[outer].statement != nodes[node].statement;
            if !is_other_statement || nodes[nodes[node].statement].role == Role::Return || code == Code::Unchanged {
                found.extend(self.by_holder.get(&outer).into_iter().flatten());
            }
        }
        if code != Code::Nearby {
            found.extend(self.on_names_used(node, code));
        } else {
            found.retain(|&marker| self.kind_of(marker).is_always_listed());
        }
        found
    }

    fn inside(&self, node: NodeId) -> &[(NodeId, usize)] {
        let position = |id: NodeId| self.by_node.partition_point(|(covered, _)| *covered < id);
        &self.by_node[position(node)..position(self.matching.new.nodes[node].end)]
    }

    fn on_names_used(&self, start: NodeId, code: Code) -> Vec<usize> {
        let new = &self.matching.new;
        let nodes = &new.nodes;
        let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
        let mut pending = VecDeque::from([(start, usize::MAX)]);
        for _ in 0..MOST_DEFINITIONS {
            let Some((user, most_nodes)) = pending.pop_front() else { break };
            for id in nodes.own_nodes(user).take(most_nodes) {
                if nodes[id].role == Role::Module {
                    found.extend(self.shims_for(id));
                }
                let name = nodes[id].label;
                if !nodes[id].role.is_name() || nodes[id].role == Role::Definition || !seen.insert(name) {
                    continue;
                }
                found.extend(self.by_name.get(&(name, None)).into_iter().flatten());
                for &marker in self.by_outer_name.get(&name).into_iter().flatten() {
                    // An edit explains itself, unless it hands the work to a new function that casts.
                    let is_in_new_code = new.partner(nodes[self.markers[marker].nodes[0]].declaration).is_none();
                    let is_suspect =
                        if is_in_new_code { self.kind_of(marker).is_always_listed() } else { code == Code::Unchanged };
                    if is_suspect {
                        found.push(marker);
                    }
                }
                for scope in nodes.declarations_around(id) {
                    found.extend(self.by_name.get(&(name, Some(scope))).into_iter().flatten());
                    if let Some(defining) = self.definitions.get(&(name, scope)) {
                        pending.extend(defining.iter().take(MOST_DEFINITIONS).map(|&it| (it, MOST_NODES)));
                        break;
                    }
                }
            }
        }
        found
    }

    fn shims_for(&self, specifier: NodeId) -> impl Iterator<Item = usize> {
        let nodes = &self.matching.new.nodes;
        let written = &nodes.version_of(specifier).source.text[nodes[specifier].range.clone()];
        let name = written.trim_matches(['"', '\'']);
        let fits = move |pattern: &str| match pattern.split_once('*') {
            Some((start, end)) => name.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
            None => name == pattern,
        };
        self.shims.iter().filter(move |(pattern, _)| fits(pattern)).map(|(_, marker)| *marker)
    }

    /// The markers on the declarations of this name that other files can see, or that code in `scope` can.
    pub fn on_name(&self, name: u64, scope: Option<NodeId>) -> Vec<usize> {
        let around = scope.into_iter().flat_map(|scope| self.matching.new.nodes.declarations_around(scope));
        let scopes = around.map(Some).chain([None]);
        scopes.filter_map(|scope| self.by_name.get(&(name, scope))).flatten().copied().collect()
    }

    /// The markers that other files can feel: shims, and those in the signature or value of a declaration that was there.
    pub fn on_old_declarations(&self) -> Vec<usize> {
        let new = &self.matching.new;
        let is_in_old_declaration = |&(node, _): &(NodeId, usize)| {
            let statement = new.nodes[node].statement;
            new.nodes[statement].role == Role::Declaration && new.partner(statement).is_some()
        };
        let typed = self.by_node.iter().filter(|it| is_in_old_declaration(it)).map(|(_, marker)| *marker);
        let typed = typed.filter(|&marker| !matches!(self.markers[marker].marker.covers, Covers::Line(_)));
        typed.chain(self.shims.iter().map(|(_, marker)| *marker)).collect()
    }

    pub fn has_listed_marker_in(&self, root: NodeId) -> bool {
        self.inside(root).iter().any(|(_, marker)| self.kind_of(*marker).is_always_listed())
    }
}

/// The name of `owner`, or those of the pattern that it starts with.
fn names_defined_by(nodes: &Forest, owner: NodeId) -> Vec<u64> {
    if let Some(name) = nodes[owner].name {
        return vec![name];
    }
    let pattern = nodes.children(owner).take(1).flat_map(|first| nodes.own_nodes(first).take(MOST_NODES));
    pattern.filter(|&id| matches!(nodes[id].role, Role::Definition | Role::Binding)).map(|id| nodes[id].label).collect()
}

fn definitions(nodes: &Forest) -> FxHashMap<(u64, NodeId), Vec<NodeId>> {
    let mut found: FxHashMap<(u64, NodeId), Vec<NodeId>> = FxHashMap::default();
    for id in (0..nodes.len()).filter(|&id| matches!(nodes[id].role, Role::Definition | Role::Binding)) {
        let (statement, parent) = (nodes[id].statement, nodes.subject(id));
        let is_declaration = nodes[statement].role == Role::Declaration;
        let mut scopes = nodes.declarations_around(id);
        if is_declaration && parent == statement {
            scopes.next(); // A declaration's own name is visible around it.
        }
        // A parameter is defined by itself, and not by the whole signature.
        let defining = if is_declaration && nodes[parent].name == Some(nodes[id].label) { parent } else { statement };
        if let Some(scope) = scopes.next() {
            found.entry((nodes[id].label, scope)).or_default().push(defining);
        }
    }
    found
}
