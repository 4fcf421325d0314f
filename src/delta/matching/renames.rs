//! What it takes to tell a renaming from the use of another name.

use rustc_hash::FxHashMap;

use crate::delta::forest::{Forest, NodeId};
use crate::language::Role;

/// How often each name is defined on one side.
pub struct Definitions(FxHashMap<(u64, Option<NodeId>), Count>);

#[derive(Clone, Copy, Default)]
pub struct Count {
    /// Where the name is chosen.
    pub chosen: u32,
    /// Also where it is taken over from another place, as in an import.
    pub all: u32,
}

impl Definitions {
    pub fn count(nodes: &Forest) -> Self {
        let mut counts: FxHashMap<_, Count> = FxHashMap::default();
        for id in (0..nodes.len()).filter(|&id| matches!(nodes[id].role, Role::Definition | Role::Binding)) {
            let node = &nodes[id];
            let mut scopes = nodes.declarations_around(id);
            let mut add = |scope| {
                let count = counts.entry((node.label, scope)).or_default();
                count.all += 1;
                count.chosen += u32::from(node.role == Role::Definition);
            };
            add(None);
            add(scopes.next());
            // A declaration's own name is also seen by the code around it.
            if nodes[node.declaration].name == Some(node.label)
                && let Some(outer) = scopes.next()
            {
                add(Some(outer));
            }
        }
        Self(counts)
    }

    /// Directly in the declaration `scope`, or else anywhere.
    pub fn of(&self, name: u64, scope: Option<NodeId>) -> Count {
        self.0.get(&(name, scope)).copied().unwrap_or_default()
    }
}

/// For two runs of nodes with one shape: each old name that differs, with the new one. `None` unless they correspond
/// one to one.
pub fn changed_names(
    old: &Forest,
    new: &Forest,
    pairs: impl Iterator<Item = (NodeId, NodeId)>,
) -> Option<FxHashMap<u64, u64>> {
    let (mut forwards, mut backwards) = (FxHashMap::default(), FxHashMap::default());
    for (was, is) in pairs.map(|(was, is)| (old[was].label, new[is].label)).filter(|(was, is)| was != is) {
        if *forwards.entry(was).or_insert(is) != is || *backwards.entry(is).or_insert(was) != was {
            return None;
        }
    }
    Some(forwards)
}
