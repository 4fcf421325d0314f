//! Which errors of two states are the same, and what became of the rest.
//!
//! It never reads a file: it is handed both lists of errors, and both texts of each file that differs.

mod pairing;
mod text_map;
mod versions;

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::language::{Finding, Findings};
use pairing::{Mark, pair_marks};
pub use text_map::TextMap;
pub use versions::Texts;
use versions::{Version, Versions};

use crate::base::path::FilePath;
use crate::language::{Marker, Stage, Syntax};
use crate::protocol::{Suppression, SuppressionKind};

/// What is known about a change beyond its texts.
pub struct Context<'a> {
    pub texts: &'a Texts,
    /// From and to, as a patch declared them.
    pub renames: &'a [(FilePath, FilePath)],
    /// Whether a file, given by its old and its present name, exists and is checked less than it was, or not at all.
    pub escapes: &'a dyn Fn(&str, &str) -> bool,
    pub syntax: &'a dyn Syntax,
}

#[derive(Debug, Default)]
pub struct Delta<'f> {
    pub new: Vec<&'f Finding>,
    pub fixed: Vec<&'f Finding>,
    pub hidden: Vec<&'f Finding>,
    pub reworded: Vec<(&'f Finding, &'f Finding)>,
    pub suppressions: Vec<Suppression>,
    /// The new names of renamed files that had errors and have escaped checking.
    pub moved_out: Vec<FilePath>,
}

pub fn compare<'f>(before: &'f Findings, after: &'f Findings, context: &Context) -> Delta<'f> {
    let versions = Versions::new(context.texts, context.renames, context.syntax, |file| before.contains_key(file));
    let (mut delta, mut gone, mut pairs) = (Delta::default(), Vec::new(), Vec::new());
    let (mut old, mut new) = (Vec::new(), Vec::new());
    for file in before.keys().chain(after.keys().filter(|file| !before.contains_key(*file))) {
        let (was, is) = (before.get(file), after.get(file));
        let all = |list: Option<&'f Arc<Vec<Finding>>>| list.into_iter().flat_map(|list| list.iter());
        if context.texts.contains_key(file) {
            old.extend(all(was));
            new.extend(all(is));
        } else if !was.zip(is).is_some_and(|(was, is)| Arc::ptr_eq(was, is)) {
            let (mut was, mut is) = (all(was).collect(), all(is).collect());
            pair_in_place(&mut was, &mut is, &mut pairs, context.syntax);
            gone.extend(was);
            delta.new.extend(is);
        }
    }
    let marks = |findings: &[&'f Finding], side: &BTreeMap<&str, Version>| -> Vec<Mark> {
        let mark = |finding: &&'f Finding| {
            let range = side.get(finding.place()).map_or(0..0, |version| finding.bytes(&version.lines));
            Mark { file: finding.place(), range, kind: context.syntax.family(finding), text: finding.wording() }
        };
        findings.iter().map(mark).collect()
    };
    let paired = pair_marks(&versions, &marks(&old, &versions.old), &marks(&new, &versions.new), false);
    pairs.extend(paired.pairs.iter().map(|&(was, is)| (old[was], new[is])));
    gone.extend(paired.old.iter().map(|&at| old[at]));
    delta.new.extend(paired.new.iter().map(|&at| new[at]));
    delta.new.sort_by_key(|finding| (finding.stage != Stage::Syntax, finding.order()));
    delta.reworded =
        pairs.into_iter().filter(|(was, is)| was.code != is.code || was.wording() != is.wording()).collect();
    delta.reworded.sort_by_key(|pair| pair.1.order());

    let added = added_markers(&versions);
    let torn: Vec<&str> = delta.new.iter().take_while(|it| it.stage == Stage::Syntax).map(|it| it.place()).collect();
    gone.sort_by_key(|finding| finding.order());
    (delta.hidden, delta.fixed) = gone.into_iter().partition(|finding| {
        let now = versions.successor(finding.place()).unwrap_or(finding.place());
        torn.contains(&now) || (context.escapes)(finding.place(), now) || is_silenced(&versions, &added, finding)
    });
    let renamed = |finding: &&Finding| {
        versions
            .successor(finding.place())
            .filter(|now| *now != finding.place() && (context.escapes)(finding.place(), now))
    };
    delta.moved_out = delta.hidden.iter().filter_map(renamed).map(FilePath::from).collect();
    delta.suppressions = suppressions(&versions, &added);
    delta
}

/// Pairs the errors of a file whose text is unchanged, closest likeness first.
fn pair_in_place<'f>(
    old: &mut Vec<&'f Finding>,
    new: &mut Vec<&'f Finding>,
    pairs: &mut Vec<(&'f Finding, &'f Finding)>,
    syntax: &dyn Syntax,
) {
    for exact in [true, false] {
        // An error with no place has only its words to be known by.
        let key = |it: &Finding| {
            (it.start, it.length, syntax.family(it), (exact || it.position.is_none()).then(|| it.wording()))
        };
        let mut waiting: BTreeMap<_, Vec<&Finding>> = BTreeMap::new();
        old.drain(..).for_each(|finding| waiting.entry(key(finding)).or_default().push(finding));
        new.retain(|is| waiting.get_mut(&key(is)).and_then(Vec::pop).map(|was| pairs.push((was, is))).is_none());
        old.extend(waiting.into_values().flatten());
    }
}

type Added<'v> = Vec<(&'v str, &'v Marker)>;

/// The markers that are neither old nor merely moved.
fn added_markers<'v>(versions: &'v Versions) -> Added<'v> {
    if !versions.may_add_markers() {
        return Vec::new();
    }
    let markers = |side: &'v BTreeMap<&'v str, Version>| -> (Added<'v>, Vec<Mark<'v>>) {
        let all = side
            .iter()
            .flat_map(|(file, version)| version.outline().markers.iter().map(move |marker| (*file, version, marker)));
        all.map(|(file, version, marker)| {
            let lines = &version.lines;
            let about = match marker.kind {
                SuppressionKind::AnyCast => &lines.text()[marker.range.clone()],
                SuppressionKind::TsNocheck => file,
                _ => lines.line(version.line_covered_by(marker)),
            };
            (
                (file, marker),
                Mark { file, range: marker.range.clone(), kind: marker.kind as u32, text: text_map::squeezed(about) },
            )
        })
        .unzip()
    };
    let ((_, old), (found, new)) = (markers(&versions.old), markers(&versions.new));
    pair_marks(versions, &old, &new, true).new.into_iter().map(|at| found[at]).collect()
}

fn is_silenced(versions: &Versions, added: &Added, finding: &Finding) -> bool {
    let Some(old) = versions.old.get(finding.place()) else { return false };
    let start = finding.bytes(&old.lines).start;
    let declaration = old.outline().enclosing(start);
    // The declaration may have gone to another file, and been silenced there.
    let silenced_elsewhere = |(file, marker): &(&str, &Marker)| {
        let outline = versions.new[*file].outline();
        let covers = if marker.kind == SuppressionKind::TsNocheck {
            outline.declares(declaration)
        } else {
            outline.enclosing(marker.range.end) == declaration
        };
        !declaration.is_empty() && covers
    };
    let Some((new, map)) = versions.follow(finding.place()) else { return added.iter().any(silenced_elsewhere) };
    let now = map.lines_of(start);
    let covers = |marker: &Marker| match marker.kind {
        SuppressionKind::TsNocheck => true,
        SuppressionKind::AnyCast => {
            let statement = new.lines.line_of(marker.statement.start)..=new.lines.line_of(marker.statement.end);
            let overlaps = *statement.start() < now.end && now.start <= *statement.end();
            let is_new = added.iter().any(|(_, other)| std::ptr::eq(*other, marker));
            // An error whose own line is untouched went because of something else in its declaration.
            is_new && (overlaps || (map.is_stable(start) && new.outline().enclosing(marker.range.start) == declaration))
        }
        _ => {
            now.contains(&new.line_covered_by(marker))
                && (map.is_stable(start) || added.iter().any(|(_, other)| std::ptr::eq(*other, marker)))
        }
    };
    new.outline().markers.iter().any(covers)
        || versions.opts_out(finding.place())
        || (!new.outline().declares(declaration) && added.iter().any(silenced_elsewhere))
}

fn suppressions(versions: &Versions, added: &Added) -> Vec<Suppression> {
    let at = |(file, marker): &(&str, &Marker)| Suppression {
        kind: marker.kind,
        file: (*file).to_owned(),
        position: Some(versions.new[*file].lines.position_of_byte(marker.range.start)),
    };
    let opted_out =
        versions.old.keys().filter(|file| versions.opts_out(file)).filter_map(|file| versions.successor(file));
    let whole = |file: &str| Suppression { kind: SuppressionKind::TsNocheck, file: file.to_owned(), position: None };
    added.iter().map(at).chain(opted_out.map(whole)).collect()
}
