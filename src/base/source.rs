//! A file's text, and how bytes become one.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::hash::hash;
use super::text::BOM;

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_marked_utf16() {
        let source = Source::new(&decode(&[0xff, 0xfe, b'h', 0, b'i', 0]));
        assert_eq!((&*source.text, source.bom), ("hi", true));
        assert_eq!(Source::new(&decode(&[0xfe, 0xff, 0, b'h', 0, b'i'])).hash, source.hash);
    }
}
