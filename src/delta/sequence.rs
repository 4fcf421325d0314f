//! Ways to pair the items of an old and a new list, each near linear in their length.

use std::collections::VecDeque;
use std::hash::Hash;
use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};
use rustc_hash::FxHashMap;

/// How many candidates one item is tried against. A partner that is further off is missed, which errs towards "new".
const MOST_TRIES: usize = 24;

/// A run of old items, and the new ones that stand in their place.
#[derive(Debug, Clone)]
pub struct Hunk {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

pub fn diff(old: impl Iterator<Item = u64>, new: impl Iterator<Item = u64>) -> Vec<Hunk> {
    let mut input = InternedInput::default();
    input.update_before(old);
    input.update_after(new);
    let mut diff = Diff::compute(Algorithm::Myers, &input);
    diff.postprocess_no_heuristic(&input);
    let wide = |range: Range<u32>| range.start as usize..range.end as usize;
    diff.hunks().map(|hunk| Hunk { old: wide(hunk.before), new: wide(hunk.after) }).collect()
}

/// An old and a new item.
pub type Pair = (usize, usize);

/// The items that have no partner yet. Each way of pairing takes out those that it returns.
#[derive(Debug, Default, Clone)]
pub struct Unpaired {
    pub old: Vec<usize>,
    pub new: Vec<usize>,
}

impl Unpaired {
    pub fn has_both_sides(&self) -> bool {
        !self.old.is_empty() && !self.new.is_empty()
    }

    /// Pairs items with equal keys, in their order.
    pub fn by_key<K: Hash + Eq>(
        &mut self,
        old_key: impl Fn(usize) -> Option<K>,
        new_key: impl Fn(usize) -> Option<K>,
    ) -> Vec<Pair> {
        self.by_key_if(old_key, new_key, |_, _| true)
    }

    /// The same for pairs that `fits` accepts.
    pub fn by_key_if<K: Hash + Eq>(
        &mut self,
        old_key: impl Fn(usize) -> Option<K>,
        new_key: impl Fn(usize) -> Option<K>,
        fits: impl Fn(usize, usize) -> bool,
    ) -> Vec<Pair> {
        if !self.has_both_sides() {
            return Vec::new();
        }
        let mut waiting: FxHashMap<K, VecDeque<usize>> = FxHashMap::default();
        for &old in &self.old {
            if let Some(key) = old_key(old) {
                waiting.entry(key).or_default().push_back(old);
            }
        }
        let mut pairs = Vec::new();
        for &new in &self.new {
            let Some(queue) = new_key(new).and_then(|key| waiting.get_mut(&key)) else { continue };
            if let Some(found) = queue.iter().take(MOST_TRIES).position(|&old| fits(old, new)) {
                // Those that were passed over go to the back, so that they cannot block a long queue.
                queue.rotate_left(found);
                pairs.extend(queue.pop_front().map(|old| (old, new)));
            }
        }
        self.remove(&pairs);
        pairs
    }

    /// Pairs the most alike first, among items at about the same place in their lists. `likeness` is `None` for no pair.
    pub fn by_likeness(&mut self, likeness: impl Fn(usize, usize) -> Option<u32>) -> Vec<Pair> {
        let mut candidates = Vec::new();
        for (old_at, &old) in self.old.iter().enumerate() {
            let opposite = old_at * self.new.len() / self.old.len();
            for (new_at, &new) in
                self.new.iter().enumerate().skip(opposite.saturating_sub(MOST_TRIES / 2)).take(MOST_TRIES)
            {
                if let Some(likeness) = likeness(old, new) {
                    candidates.push(((std::cmp::Reverse(likeness), new_at.abs_diff(opposite)), (old_at, new_at)));
                }
            }
        }
        candidates.sort_unstable();
        let (mut old_taken, mut new_taken) = (vec![false; self.old.len()], vec![false; self.new.len()]);
        let mut pairs = Vec::new();
        for (_, (old_at, new_at)) in candidates {
            if !old_taken[old_at] && !new_taken[new_at] {
                (old_taken[old_at], new_taken[new_at]) = (true, true);
                pairs.push((self.old[old_at], self.new[new_at]));
            }
        }
        self.remove(&pairs);
        pairs
    }

    /// Pairs the longest run of equal keys that keeps the order. Also returns what is left, hunk by hunk.
    pub fn by_diff(
        &mut self,
        old_key: impl Fn(usize) -> u64,
        new_key: impl Fn(usize) -> u64,
    ) -> (Vec<Pair>, Vec<Self>) {
        let hunks = diff(self.old.iter().map(|&old| old_key(old)), self.new.iter().map(|&new| new_key(new)));
        let (mut pairs, mut rest) = (Vec::new(), Vec::new());
        let (mut old_at, mut new_at) = (0, 0);
        for hunk in hunks {
            pairs.extend(self.old[old_at..hunk.old.start].iter().copied().zip(self.new[new_at..].iter().copied()));
            (old_at, new_at) = (hunk.old.end, hunk.new.end);
            rest.push(Self { old: self.old[hunk.old].to_vec(), new: self.new[hunk.new].to_vec() });
        }
        pairs.extend(self.old[old_at..].iter().copied().zip(self.new[new_at..].iter().copied()));
        self.remove(&pairs);
        (pairs, rest)
    }

    /// Pairs the first with the first, and so on, if both sides have as many.
    pub fn by_position(&mut self) -> Vec<Pair> {
        if self.old.len() != self.new.len() {
            return Vec::new();
        }
        self.old.drain(..).zip(self.new.drain(..)).collect()
    }

    /// For lists of one length, pairs the items that have kept their position and their key. Unless most of the others
    /// have moved, they were edited where they stand, and are paired too if `fits` accepts them. So in `[bad, a]` and
    /// `[b, bad]` the first was mended and the second broken.
    pub fn by_position_unless_moved(
        &mut self,
        old_key: impl Fn(usize) -> u64,
        new_key: impl Fn(usize) -> u64,
        fits: impl Fn(usize, usize) -> bool,
    ) -> Vec<Pair> {
        let (mut pairs, differing): (Vec<Pair>, Vec<Pair>) =
            self.clone().by_position().into_iter().partition(|&(old, new)| old_key(old) == new_key(new));
        let (old, new) = differing.iter().copied().unzip();
        let moved = Self { old, new }.by_key(|old| Some(old_key(old)), |new| Some(new_key(new)));
        if 2 * moved.len() <= differing.len() {
            pairs.extend(differing.into_iter().filter(|&(old, new)| fits(old, new)));
        }
        self.remove(&pairs);
        pairs
    }

    /// Splits the items by their key.
    pub fn grouped(&self, old_key: impl Fn(usize) -> u64, new_key: impl Fn(usize) -> u64) -> Vec<Self> {
        let mut groups: FxHashMap<u64, Self> = FxHashMap::default();
        for &old in &self.old {
            groups.entry(old_key(old)).or_default().old.push(old);
        }
        for &new in &self.new {
            groups.entry(new_key(new)).or_default().new.push(new);
        }
        groups.into_values().collect()
    }

    pub fn remove(&mut self, pairs: &[Pair]) {
        let (mut old, mut new): (Vec<usize>, Vec<usize>) = pairs.iter().copied().unzip();
        old.sort_unstable();
        new.sort_unstable();
        self.old.retain(|item| old.binary_search(item).is_err());
        self.new.retain(|item| new.binary_search(item).is_err());
    }
}
