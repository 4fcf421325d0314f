//! Source text, and the conversions between bytes (Rust, oxc), UTF-16 units (TypeScript) and lines.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::protocol::Position;

pub const BOM: char = '\u{feff}';

/// An offset as TypeScript counts it. Plain `usize` offsets in this crate are bytes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Utf16Offset(pub u32);

/// A file's text without its byte order mark. Equal hashes mean equal text.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct Source {
    pub text: Arc<str>,
    pub hash: u64,
    pub bom: bool,
}

impl Source {
    pub fn new(text: &str) -> Self {
        let bare = text.strip_prefix(BOM);
        let text = bare.unwrap_or(text);
        Self { text: text.into(), hash: hash(text.as_bytes()), bom: bare.is_some() }
    }

    /// The text as it would be saved, with the mark if it had one.
    pub fn saved(&self) -> String {
        if self.bom { format!("{BOM}{}", self.text) } else { self.text.to_string() }
    }
}

impl From<String> for Source {
    fn from(text: String) -> Self {
        Self::new(&text)
    }
}

impl From<Source> for String {
    fn from(source: Source) -> Self {
        source.saved()
    }
}

pub fn hash(bytes: &[u8]) -> u64 {
    xxhash_rust::xxh3::xxh3_64(bytes)
}

/// Decodes as `tsc` does: UTF-16 where marked, else UTF-8. The mark is kept.
pub fn decode(bytes: &[u8]) -> String {
    let wide = |unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&bytes.chunks_exact(2).map(|pair| unit([pair[0], pair[1]])).collect::<Vec<_>>())
    };
    match bytes {
        [0xff, 0xfe, ..] => wide(u16::from_le_bytes),
        [0xfe, 0xff, ..] => wide(u16::from_be_bytes),
        _ => String::from_utf8_lossy(bytes).into_owned(),
    }
}

pub fn utf16_len(text: &str) -> u32 {
    (if text.is_ascii() { text.len() } else { text.encode_utf16().count() }) as u32
}

/// The line end that most of `text` uses.
pub fn line_end(text: &str) -> &'static str {
    if text.matches("\r\n").count() * 2 > text.matches('\n').count() { "\r\n" } else { "\n" }
}

pub fn with_line_ends(text: &str, end: &str) -> String {
    text.replace("\r\n", "\n").replace('\n', end)
}

/// The first `most` characters, with an ellipsis where some were cut.
pub fn clip(text: &str, most: usize) -> String {
    text.char_indices().nth(most).map_or_else(|| text.to_owned(), |(at, _)| format!("{}…", &text[..at]))
}

/// Where each line starts, with lines broken where TypeScript breaks them.
pub struct LineIndex {
    text: Arc<str>,
    starts: Vec<(usize, u32)>,
}

impl LineIndex {
    pub fn new(text: &Arc<str>) -> Self {
        let bytes = text.as_bytes();
        let (mut starts, mut units) = (vec![(0, 0)], 0);
        for (at, &byte) in bytes.iter().enumerate() {
            units += u32::from(byte & 0xc0 != 0x80) + u32::from(byte >= 0xf0);
            let ends_line = match byte {
                b'\n' => true,
                b'\r' => bytes.get(at + 1) != Some(&b'\n'),
                0xa8 | 0xa9 => bytes[..at].ends_with(&[0xe2, 0x80]),
                _ => false,
            };
            if ends_line {
                starts.push((at + 1, units));
            }
        }
        Self { text: text.clone(), starts }
    }

    pub fn position(&self, offset: Utf16Offset) -> Position {
        let line = self.starts.partition_point(|start| start.1 <= offset.0);
        Position { line: line as u32, col: offset.0 - self.starts[line - 1].1 + 1 }
    }

    pub fn position_of_byte(&self, byte: usize) -> Position {
        self.position(self.utf16(byte))
    }

    /// Clamped to the text, and rounded up to a whole character.
    pub fn byte(&self, offset: Utf16Offset) -> usize {
        let (start, mut units) = self.starts[self.starts.partition_point(|start| start.1 <= offset.0) - 1];
        for (at, letter) in self.text[start..].char_indices() {
            if units >= offset.0 {
                return start + at;
            }
            units += letter.len_utf16() as u32;
        }
        self.text.len()
    }

    pub fn utf16(&self, byte: usize) -> Utf16Offset {
        let byte = self.text.floor_char_boundary(byte);
        let (start, units) = self.starts[self.line_of(byte)];
        Utf16Offset(units + utf16_len(&self.text[start..byte]))
    }

    /// The line that holds `byte`, counted from 0.
    pub fn line_of(&self, byte: usize) -> usize {
        self.starts.partition_point(|start| start.0 <= byte) - 1
    }

    pub fn line_count(&self) -> usize {
        self.starts.len()
    }

    /// The first byte of a line; the end of the text past the last one.
    pub fn line_start(&self, line: usize) -> usize {
        self.starts.get(line).map_or(self.text.len(), |start| start.0)
    }

    /// A line with its line end.
    pub fn line(&self, line: usize) -> &str {
        &self.text[self.line_start(line)..self.line_start(line + 1)]
    }

    pub fn text(&self) -> &str {
        &self.text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn breaks_lines_as_typescript_does() {
        let index = LineIndex::new(&"a\r\nb\rc\u{2028}🎉d".into());
        assert_eq!(index.position(Utf16Offset(9)), Position { line: 4, col: 3 });
        assert_eq!(index.byte(Utf16Offset(9)), 13);
        assert_eq!(index.utf16(13), Utf16Offset(9));
    }

    #[test]
    fn reads_marked_utf16() {
        let source = Source::new(&decode(&[0xff, 0xfe, b'h', 0, b'i', 0]));
        assert_eq!((&*source.text, source.bom), ("hi", true));
        assert_eq!(Source::new(&decode(&[0xfe, 0xff, 0, b'h', 0, b'i'])).hash, source.hash);
    }
}
