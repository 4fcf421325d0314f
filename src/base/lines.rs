//! The conversions between bytes (Rust), UTF-16 units (JavaScript, editors) and lines.
//!
//! Each costs two binary searches, however long the line is: a minified file has thousands of errors on one.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// An offset in UTF-16 units. Plain `usize` offsets in this crate are bytes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ts_rs::TS)]
pub struct Utf16Offset(pub u32);

/// Both count from 1. Columns count UTF-16 units, without a byte order mark.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, schemars::JsonSchema, ts_rs::TS,
)]
pub struct Position {
    pub line: u32,
    pub col: u32,
}

/// One place in a text, counted both ways.
#[derive(Clone, Copy, Default)]
struct Place {
    byte: usize,
    units: u32,
}

/// Lines end at `\n`, at a lone `\r`, and at U+2028 and U+2029.
pub struct LineIndex {
    text: Arc<str>,
    line_starts: Vec<Place>,
    /// The start of the text, and the end of each character outside ASCII. From each, both counts advance in step.
    ascii_starts: Vec<Place>,
}

/// How many bytes can be skipped, since they hold no line end and nothing outside ASCII.
fn plain_bytes(text: &[u8]) -> usize {
    // The search for a line end is bounded, or a long line would be searched again after each such character.
    let text = &text[..text.len().min(256)];
    let line = &text[..memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len())];
    if line.is_ascii() { line.len() } else { line.iter().take_while(|byte| byte.is_ascii()).count() }
}

impl LineIndex {
    pub fn new(text: &Arc<str>) -> Self {
        let mut line_starts = vec![Place::default()];
        let mut ascii_starts = vec![Place::default()];
        let mut end = Place::default();
        loop {
            // Most of any text is ASCII within a line, and needs no decoding.
            let rest = &text[end.byte..];
            let plain = plain_bytes(rest.as_bytes());
            let Some(letter) = rest[plain..].chars().next() else { break };
            end = Place {
                byte: end.byte + plain + letter.len_utf8(),
                units: end.units + (plain + letter.len_utf16()) as u32,
            };
            let ends_line = match letter {
                '\n' | '\u{2028}' | '\u{2029}' => true,
                '\r' => !text[end.byte..].starts_with('\n'),
                _ => false,
            };
            if ends_line {
                line_starts.push(end);
            }
            if !letter.is_ascii() {
                ascii_starts.push(end);
            }
        }
        Self { text: text.clone(), line_starts, ascii_starts }
    }

    pub fn position(&self, offset: Utf16Offset) -> Position {
        let line = self.line_starts.partition_point(|start| start.units <= offset.0);
        Position { line: line as u32, col: offset.0 - self.line_starts[line - 1].units + 1 }
    }

    pub fn position_of_byte(&self, byte: usize) -> Position {
        self.position(self.utf16(byte))
    }

    /// Clamped to the text, and rounded up to a whole character.
    pub fn byte(&self, offset: Utf16Offset) -> usize {
        let start = self.ascii_starts[self.ascii_starts.partition_point(|start| start.units <= offset.0) - 1];
        self.text.ceil_char_boundary(start.byte + (offset.0 - start.units) as usize)
    }

    /// Clamped to the text, and rounded down to a whole character.
    pub fn utf16(&self, byte: usize) -> Utf16Offset {
        let byte = self.text.floor_char_boundary(byte);
        let start = self.ascii_starts[self.ascii_starts.partition_point(|start| start.byte <= byte) - 1];
        Utf16Offset(start.units + (byte - start.byte) as u32)
    }

    /// The line that holds `byte`, counted from 0.
    pub fn line_of(&self, byte: usize) -> usize {
        self.line_starts.partition_point(|start| start.byte <= byte) - 1
    }

    pub fn line_count(&self) -> usize {
        self.line_starts.len()
    }

    /// The first byte of a line; the end of the text past the last one.
    pub fn line_start(&self, line: usize) -> usize {
        self.line_starts.get(line).map_or(self.text.len(), |start| start.byte)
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
    fn breaks_lines_at_every_line_end() {
        let index = LineIndex::new(&"a\r\nb\rc\u{2028}🎉d".into());
        assert_eq!(index.position(Utf16Offset(9)), Position { line: 4, col: 3 });
    }

    #[test]
    fn bytes_and_units_convert_both_ways() {
        let text = "aé\n🎉b€c";
        let index = LineIndex::new(&text.into());
        for (byte, _) in text.char_indices() {
            let units = Utf16Offset(text[..byte].encode_utf16().count() as u32);
            assert_eq!((index.utf16(byte), index.byte(units)), (units, byte));
        }
        assert_eq!(index.byte(Utf16Offset(4)), 8, "half a surrogate pair is rounded up");
        assert_eq!(index.byte(Utf16Offset(99)), text.len());
    }
}
