//! Hashes of a unit's code that ignore comments and layout.

use std::ops::Range;

use oxc_ast::ast::{Comment, Statement};
use oxc_span::{GetSpan, Span};

use super::facts::Level;
use super::scan::{Jsdoc, UnitScan};
use crate::base::hash::{hash, mix};

pub struct Code<'p> {
    pub text: &'p str,
    pub comments: &'p [Comment],
    /// In JavaScript, JSDoc is code.
    has_typed_comments: bool,
}

pub struct UnitHashes {
    pub outward: u64,
    pub full: u64,
}

/// Stands in a hash where code was cut out.
const CUT: u8 = 0;

impl<'p> Code<'p> {
    pub fn new(text: &'p str, comments: &'p [Comment], has_typed_comments: bool) -> Self {
        Self { text, comments, has_typed_comments }
    }

    fn comments_in(&self, range: &Range<u32>) -> &'p [Comment] {
        let from = &self.comments[self.comments.partition_point(|comment| comment.span.start < range.start)..];
        &from[..from.partition_point(|comment| comment.span.end <= range.end)]
    }

    fn holds_types(&self, comment: &Comment) -> bool {
        let text = comment.span.source_text(self.text);
        self.has_typed_comments && text.starts_with("/**") && text.contains('@')
    }

    /// The comments that can hold types.
    pub fn jsdoc(&self, range: Range<u32>) -> Vec<Jsdoc<'p>> {
        let typed = self.comments_in(&range).iter().filter(|comment| self.holds_types(comment));
        typed.map(|comment| Jsdoc { at: comment.span.start, text: comment.span.source_text(self.text) }).collect()
    }

    /// Which code a JSDoc comment belongs to depends on all around it: a line end, a keyword, a comment below it. So code
    /// that has one counts letter for letter. `cuts` are in order, and apart.
    pub fn hash_verbatim(&self, range: &Range<u32>, cuts: impl IntoIterator<Item = Range<u32>>) -> u64 {
        let mut kept = Vec::new();
        let mut at = range.start;
        for cut in cuts.into_iter().chain(std::iter::once(range.end..range.end)) {
            kept.push(&self.text[at as usize..cut.start.max(at) as usize]);
            at = at.max(cut.end);
        }
        // Only at the start of a file is a comment read without a line end before it.
        mix((range.start == 0, kept))
    }

    /// Each of `comments` with the code that decides whether the compiler reads it, and in which scope.
    pub fn hash_in_place<'c>(&self, statements: &[Statement], comments: impl Iterator<Item = &'c Jsdoc<'c>>) -> u64 {
        let in_place = |comment: &Jsdoc| self.hash_verbatim(&self.surroundings(statements, comment.at), []);
        mix(comments.map(in_place).collect::<Vec<_>>())
    }

    /// From the end of the statement before this byte to the start of the next one, or to its end if that holds the byte.
    fn surroundings(&self, statements: &[Statement], byte: u32) -> Range<u32> {
        let (before, rest) = statements.split_at(statements.partition_point(|it| it.span().end <= byte));
        let start = before.last().map_or(0, |previous| previous.span().end);
        let end = match rest.first().map(GetSpan::span) {
            Some(holder) if holder.start < byte => holder.end,
            Some(next) => next.start,
            None => self.text.len() as u32,
        };
        start..end
    }

    /// Also fills in the hash of each inference.
    pub fn hashes(&self, span: Span, scan: &mut UnitScan) -> UnitHashes {
        let UnitScan { regions, literals, inferences, .. } = scan;
        let whole = span.start..span.end;
        let sealed: Vec<Range<u32>> =
            regions.iter().filter(|it| it.level == Level::Sealed).map(|it| it.range.clone()).collect();
        let full =
            mix((self.hash_without(&whole, []), literals.iter().map(|literal| literal.hash).collect::<Vec<_>>()));
        if sealed.is_empty() && inferences.is_empty() {
            return UnitHashes { outward: full, full };
        }
        literals.retain(|literal| literal.level != Level::Sealed);
        literals.sort_by_key(|literal| literal.at);
        let mut outward_literals = Vec::new();
        let mut next_literal = 0;
        for inference in inferences.iter_mut() {
            let Range { start, end } = inference.range;
            let [from, to] = [start, end].map(|edge| literals.partition_point(|literal| literal.at < edge));
            outward_literals.extend(literals[next_literal.min(from)..from].iter().map(|literal| literal.hash));
            next_literal = to;
            let within =
                sealed[sealed.partition_point(|cut| cut.start < start)..].iter().take_while(|cut| cut.end <= end);
            let own_literals: Vec<u64> = literals[from..to].iter().map(|literal| literal.hash).collect();
            let verbatim = (!self.jsdoc(start..end).is_empty()).then(|| self.hash_verbatim(&(start..end), []));
            inference.hash = mix((self.hash_without(&inference.range, within.cloned()), own_literals, verbatim));
        }
        outward_literals.extend(literals[next_literal..].iter().map(|literal| literal.hash));
        let cuts = sealed.into_iter().chain(inferences.iter().map(|inference| inference.range.clone()));
        let asked: Vec<_> = inferences.iter().map(|inference| inference.asked).collect();
        UnitHashes { outward: mix((self.hash_without(&whole, cuts), outward_literals, asked)), full }
    }

    /// Hashes `range` without `cuts` and comments. Each run of white space counts as one space or one line end.
    fn hash_without(&self, range: &Range<u32>, cuts: impl IntoIterator<Item = Range<u32>>) -> u64 {
        let comments = self.comments_in(range).iter().filter(|comment| !self.holds_types(comment));
        let as_space = |comment: &Comment| {
            (comment.span.start..comment.span.end, if comment.is_multiline_block() { b'\n' } else { b' ' })
        };
        let mut gaps: Vec<_> = comments.map(as_space).chain(cuts.into_iter().map(|cut| (cut, CUT))).collect();
        gaps.sort_by_key(|(gap, _)| (gap.start, std::cmp::Reverse(gap.end)));
        gaps.push((range.end..range.end, CUT));
        let (mut code, mut at) = (Vec::<u8>::with_capacity(256), range.start);
        for (gap, filler) in gaps {
            if gap.start < at {
                continue;
            }
            for &byte in self.text.as_bytes()[at as usize..gap.start as usize].iter().chain([&filler]) {
                push_squeezed(&mut code, byte);
            }
            at = gap.end;
        }
        hash(&code)
    }
}

/// A line end can end a statement, so a run of white space that has one stays one.
fn push_squeezed(code: &mut Vec<u8>, byte: u8) {
    let space = if byte == b'\n' || byte == b'\r' { b'\n' } else { b' ' };
    match code.last_mut() {
        _ if !byte.is_ascii_whitespace() => code.push(byte),
        Some(last @ (b' ' | b'\n')) => *last = space.min(*last),
        _ => code.push(space),
    }
}
