//! Cuts a file into pieces, and gives each a key by which it is known again after an edit.

use std::cmp::Reverse;
use std::ops::Range;

use oxc_ast::ast::Comment;
use rustc_hash::FxHashMap;

use super::assignments;
use super::draft::{Draft, FileDraft};
use super::facts::{Filling, Piece, piece_at, pieces_around};
use super::lexical::directive_spans;
use super::scan::PieceKind;
use crate::base::hash::{hash, mix};

/// So far a key stands for a piece's own code and its place in its parent. `add_surroundings` completes it.
pub fn into_pieces(FileDraft { drafts, scan, .. }: &FileDraft, text: &str, comments: &[Comment]) -> Vec<Piece> {
    let (mut pieces, kinds) = tree(drafts, text);
    for arrow in &scan.arrows_without_return {
        if let Some(body) = piece_at(&pieces, arrow.body).filter(|it| pieces[*it].range.start == arrow.body) {
            pieces[body].filling = Some(Filling::ReturnIfVoid);
        }
    }
    let directives: Vec<Range<u32>> = directive_spans(text).map(|span| span.start as u32..span.end as u32).collect();
    for piece in &mut pieces {
        let is_crossed = |edge: u32| {
            directives[..directives.partition_point(|span| span.start < edge)]
                .last()
                .is_some_and(|span| edge < span.end)
        };
        piece.shares_directive = is_crossed(piece.range.start) || is_crossed(piece.range.end);
    }
    hash_own_code(&mut pieces, &kinds, text, &idle_comments(text, comments, &directives));
    keep_in_sight(&mut pieces, drafts);
    assignments::follow(&mut pieces, drafts, text);
    pieces
}

/// Code means something else once the code around it does. Of equal pieces, each is known by its turn.
pub fn add_surroundings(pieces: &mut [Piece]) {
    let mut turns: FxHashMap<u64, u32> = FxHashMap::default();
    for index in 0..pieces.len() {
        let key = mix((pieces[index].parent.map(|parent| pieces[parent as usize].key), pieces[index].key));
        let turn = turns.entry(key).or_default();
        pieces[index].key = key.wrapping_add(u64::from(*turn));
        *turn += 1;
    }
}

fn before_spaces(text: &str, byte: u32) -> u32 {
    text[..byte as usize].trim_ascii_end().len() as u32
}

fn tree(drafts: &[Draft], text: &str) -> (Vec<Piece>, Vec<PieceKind>) {
    let mut found: Vec<(Range<u32>, u32, PieceKind)> = Vec::new();
    let mut statement = 0..0;
    for Draft { unit, scan, .. } in drafts.iter().filter(|draft| !draft.unit.statement.is_empty()) {
        if unit.statement != statement {
            statement = unit.statement.clone();
            found.push((statement.clone(), statement.start, PieceKind::Statement));
        }
        for draft in &scan.pieces {
            // A callback statement comes and goes with its indentation.
            let start = if draft.kind == PieceKind::Callback {
                before_spaces(text, draft.span.start)
            } else {
                draft.span.start
            };
            found.push((start.max(statement.start)..draft.span.end, draft.head, draft.kind));
        }
    }
    found.sort_by_key(|(range, ..)| (range.start, Reverse(range.end)));
    let (mut pieces, mut kinds, mut open) = (Vec::<Piece>::new(), Vec::new(), Vec::<u32>::new());
    for (range, head, kind) in found {
        while open.pop_if(|outer| pieces[*outer as usize].range.end < range.end).is_some() {}
        let filling = if let PieceKind::Sealed(filling) = kind { Some(filling) } else { None };
        pieces.push(Piece {
            range,
            head,
            parent: open.last().copied(),
            key: 0,
            filling,
            assignments: "".into(),
            shares_directive: false,
        });
        kinds.push(kind);
        open.push(pieces.len() as u32 - 1);
    }
    (pieces, kinds)
}

/// The comments that end their line and mean nothing to the checker, each with the white space before it.
fn idle_comments(text: &str, comments: &[Comment], directives: &[Range<u32>]) -> Vec<Range<u32>> {
    let is_idle = |comment: &&Comment| {
        let Comment { span, .. } = comment;
        let directive = directives[..directives.partition_point(|it| it.start < span.end)].last();
        text[span.end as usize..].starts_with(['\n', '\r'])
            && directive.is_none_or(|it| it.end <= span.start)
            && !span.source_text(text).contains("@internal")
    };
    comments.iter().filter(is_idle).map(|comment| before_spaces(text, comment.span.start)..comment.span.end).collect()
}

/// Hashes each piece without its children and its idle comments.
fn hash_own_code(pieces: &mut [Piece], kinds: &[PieceKind], text: &str, comments: &[Range<u32>]) {
    let mut children: Vec<Vec<usize>> = vec![Vec::new(); pieces.len()];
    for (index, piece) in pieces.iter().enumerate() {
        if let Some(parent) = piece.parent {
            children[parent as usize].push(index);
        }
    }
    let copy = |code: &mut Vec<u8>, range: Range<u32>| {
        let mut at = range.start;
        let later = &comments[comments.partition_point(|comment| comment.start < range.start)..];
        for comment in later.iter().take_while(|comment| comment.end <= range.end) {
            code.extend(&text.as_bytes()[at as usize..comment.start as usize]);
            at = comment.end;
        }
        code.extend(&text.as_bytes()[at as usize..range.end as usize]);
    };
    let mut code = Vec::new();
    for (index, children) in children.into_iter().enumerate() {
        code.clear();
        let (mut at, mut seams) = (pieces[index].range.start, Vec::new());
        for child in children {
            copy(&mut code, at..pieces[child].range.start);
            pieces[child].key = code.len() as u64;
            // A callback statement leaves no trace, so that a new test does not change the meaning of the others.
            if kinds[child] == PieceKind::Callback {
                seams.push(code.len());
            } else {
                code.extend(mix(kinds[child]).to_le_bytes());
            }
            at = pieces[child].range.end;
        }
        copy(&mut code, at..pieces[index].range.end);
        // But without one, `const a = b⏎` and `(c);` would be one statement.
        seams.retain(|seam| code[*seam..].trim_ascii_start().first().is_some_and(|next| b"([`+-/<".contains(next)));
        pieces[index].key = mix((pieces[index].key, hash(&code), seams));
    }
}

fn keep_in_sight(pieces: &mut [Piece], drafts: &[Draft]) {
    for &byte in drafts.iter().flat_map(|draft| &draft.scan.in_sight) {
        let Some(innermost) = piece_at(pieces, byte) else { continue };
        for index in pieces_around(pieces, innermost).collect::<Vec<_>>() {
            pieces[index].filling = None;
        }
    }
}
