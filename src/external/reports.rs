//! Places what a tool reported in the project's own texts.

use rustc_hash::FxHashMap;

use super::tool::{Columns, Point, Report, Severity, Tool};
use super::tree::{Kind, Tree};
use crate::base::lines::LineIndex;
use crate::base::path::FilePath;
use crate::language::{Finding, Found, Stage};
use crate::protocol::Category;
use crate::vfs::Snapshot;

/// The paths of `reports` are the project's.
pub fn place(tool: &Tool, reports: Vec<Report>, tree: &Tree, snapshot: &Snapshot) -> Vec<Found> {
    let mut texts: FxHashMap<FilePath, Option<Text>> = FxHashMap::default();
    let mut found = Vec::new();
    for Report { file, span, code, message, severity } in reports {
        let file: Option<FilePath> = file.map(|file| snapshot.peek(&file).0.into());
        let is_about_syntax = severity == Severity::Fatal || (tool.is_syntax_error)(&code);
        let mut finding = Finding {
            stage: if is_about_syntax { Stage::Syntax } else { Stage::Semantic },
            code,
            category: Category::Error,
            file: file.clone(),
            start: Default::default(),
            length: 0,
            position: None,
            message,
            related: Vec::new(),
        };
        if let Some((file, span)) = file.clone().zip(span)
            && let Some(text) = texts.entry(file).or_insert_with_key(|file| Text::of(snapshot, file))
        {
            let [start, end] = [span.start, span.end].map(|point| text.lines.utf16(text.byte(point, span.columns)));
            (finding.start, finding.length) = (start, end.0.saturating_sub(start.0));
            finding.position = Some(text.lines.position(start));
        }
        // An error in anything but a source belongs to the project as a whole.
        found.push(Found { file: file.filter(|file| tree.kind(file) == Some(Kind::Source)), finding });
    }
    found
}

struct Text {
    lines: LineIndex,
    /// The first byte of each line as the tools count them, for which U+2028 and U+2029 end none.
    starts: Vec<usize>,
}

impl Text {
    fn of(snapshot: &Snapshot, file: &str) -> Option<Self> {
        let lines = LineIndex::new(&snapshot.peek_text(file)?.text);
        let starts = (0..lines.line_count()).map(|line| lines.line_start(line));
        let starts = starts.filter(|&start| !lines.text()[..start].ends_with(['\u{2028}', '\u{2029}'])).collect();
        Some(Self { lines, starts })
    }

    /// Clamped to the line.
    fn byte(&self, point: Point, columns: Columns) -> usize {
        let text = self.lines.text();
        let start_of = |line| self.starts.get(line).copied().unwrap_or(text.len());
        let (mut byte, mut column) = (start_of(point.line), 0);
        for letter in text[byte..start_of(point.line + 1)].trim_end_matches(['\r', '\n']).chars() {
            if column >= point.character {
                break;
            }
            byte += letter.len_utf8();
            column += if columns == Columns::Utf16 { letter.len_utf16() } else { 1 };
        }
        byte
    }
}
