//! A file's text, and the way from its bytes and back.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::hash::hash;
use super::text::BOM;

/// A file's text without its byte order mark. Equal hashes mean equal text.
///
/// Its serialised form is `saved()`, which has U+FFFD in place of bytes that could not be decoded.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct Source {
    pub text: Arc<str>,
    pub hash: u64,
    pub bom: bool,
    /// The file's bytes, where they are not valid UTF-8.
    raw: Option<Arc<[u8]>>,
}

/// New text for a range of bytes in `Source::saved()`.
#[derive(Debug, Clone)]
pub struct Replacement<'t> {
    pub range: Range<usize>,
    pub text: Cow<'t, str>,
}

impl Source {
    pub fn new(text: &str) -> Self {
        let bare = text.strip_prefix(BOM);
        let text = bare.unwrap_or(text);
        Self { text: text.into(), hash: hash(text.as_bytes()), bom: bare.is_some(), raw: None }
    }

    /// Decodes as `decode` does, and loses nothing: `to_bytes` gives `bytes` back.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        match std::str::from_utf8(bytes) {
            Ok(text) => Self::new(text),
            Err(_) => Self { raw: Some(bytes.into()), ..Self::new(&decode(bytes)) },
        }
    }

    /// What a file with this text holds on disk.
    pub fn to_bytes(&self) -> Vec<u8> {
        match &self.raw {
            Some(raw) => raw.to_vec(),
            None => self.saved().into_bytes(),
        }
    }

    /// The text as it would be saved, with the mark if it had one.
    pub fn saved(&self) -> String {
        if self.bom { format!("{BOM}{}", self.text) } else { self.text.to_string() }
    }

    /// Whether the file holds `text` as UTF-8, and nothing else.
    pub fn is_its_bytes(&self) -> bool {
        !self.bom && self.raw.is_none()
    }

    /// Where `text` starts in `saved()`.
    pub fn text_start(&self) -> usize {
        if self.bom { BOM.len_utf8() } else { 0 }
    }

    /// Whether the file has bytes that its text cannot hold.
    pub fn has_undecoded_bytes(&self) -> bool {
        self.raw.as_ref().is_some_and(|raw| Encoding::of(raw).encode(&self.saved()) != **raw)
    }

    /// This file after `replacements`, which are in order and apart. It keeps its encoding and all its other bytes.
    pub fn replaced(&self, replacements: &[Replacement]) -> Self {
        let saved = self.saved();
        if let Some(raw) = &self.raw {
            return Self::from_bytes(&replace_in_bytes(raw, &saved, replacements));
        }
        let mut text = String::with_capacity(saved.len());
        let mut copied = 0;
        for replacement in replacements {
            text.push_str(&saved[copied..replacement.range.start]);
            text.push_str(&replacement.text);
            copied = replacement.range.end;
        }
        text.push_str(&saved[copied..]);
        Self::new(&text)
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

/// Decodes as compilers do: UTF-16 where marked, else UTF-8. The mark is kept.
pub fn decode(bytes: &[u8]) -> String {
    let wide = |unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&bytes.chunks_exact(2).map(|pair| unit([pair[0], pair[1]])).collect::<Vec<_>>())
    };
    match Encoding::of(bytes) {
        Encoding::Utf8 => String::from_utf8_lossy(bytes).into_owned(),
        Encoding::Utf16Le => wide(u16::from_le_bytes),
        Encoding::Utf16Be => wide(u16::from_be_bytes),
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Encoding {
    Utf8,
    Utf16Le,
    Utf16Be,
}

impl Encoding {
    fn of(bytes: &[u8]) -> Self {
        match bytes {
            [0xff, 0xfe, ..] => Self::Utf16Le,
            [0xfe, 0xff, ..] => Self::Utf16Be,
            _ => Self::Utf8,
        }
    }

    fn encode(self, text: &str) -> Vec<u8> {
        match self {
            Self::Utf8 => text.as_bytes().to_vec(),
            Self::Utf16Le => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Self::Utf16Be => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }

    /// How many bytes at the start of `raw` were decoded to `text`.
    fn length_of(self, text: &str, raw: &[u8]) -> usize {
        if self != Self::Utf8 {
            return 2 * text.encode_utf16().count();
        }
        let mut length = 0;
        for letter in text.chars() {
            // U+FFFD stands for itself, or for one to three bytes that are no character.
            let next = raw[length..raw.len().min(length + 4)].utf8_chunks().next();
            length += match next {
                Some(chunk) if chunk.valid().is_empty() => chunk.invalid().len(),
                _ => letter.len_utf8(),
            };
        }
        length
    }
}

/// `raw`, whose decoded text is `saved`, after `replacements`.
fn replace_in_bytes(raw: &[u8], saved: &str, replacements: &[Replacement]) -> Vec<u8> {
    let encoding = Encoding::of(raw);
    let mut bytes = Vec::with_capacity(raw.len());
    let (mut rest, mut copied) = (raw, 0);
    for replacement in replacements {
        let Replacement { range, text } = without_unchanged_ends(saved, replacement);
        let (kept, after) = rest.split_at(encoding.length_of(&saved[copied..range.start], rest));
        bytes.extend(kept);
        bytes.extend(encoding.encode(&text));
        copied = range.end;
        rest = &after[encoding.length_of(&saved[range], after)..];
    }
    bytes.extend(rest);
    if encoding != Encoding::Utf8 && Encoding::of(&bytes) != encoding {
        // UTF-16 cannot be read without its mark.
        return [&raw[..2], &bytes].concat();
    }
    bytes
}

/// A replacement that repeats a U+FFFD of the old text means the bytes that stand there.
fn without_unchanged_ends<'r>(saved: &str, replacement: &'r Replacement) -> Replacement<'r> {
    fn shared_length(pairs: impl Iterator<Item = (char, char)>) -> usize {
        pairs.take_while(|(old, new)| old == new).map(|(old, _)| old.len_utf8()).sum()
    }
    let (old, new) = (&saved[replacement.range.clone()], &*replacement.text);
    let head = shared_length(old.chars().zip(new.chars()));
    let tail = shared_length(old[head..].chars().rev().zip(new[head..].chars().rev()));
    Replacement {
        range: replacement.range.start + head..replacement.range.end - tail,
        text: Cow::Borrowed(&new[head..new.len() - tail]),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    fn replaced(bytes: &[u8], old: &str, new: &str) -> Vec<u8> {
        let source = Source::from_bytes(bytes);
        let start = source.saved().find(old).unwrap();
        source.replaced(&[Replacement { range: start..start + old.len(), text: new.into() }]).to_bytes()
    }

    #[test]
    fn reads_marked_utf16() {
        let source = Source::from_bytes(&[0xff, 0xfe, b'h', 0, b'i', 0]);
        assert_eq!((&*source.text, source.bom), ("hi", true));
        assert!(!source.has_undecoded_bytes());
        assert_eq!(Source::from_bytes(&[0xfe, 0xff, 0, b'h', 0, b'i']).hash, source.hash);
    }

    #[test]
    fn a_replacement_keeps_the_encoding_and_the_other_bytes() {
        assert_eq!(replaced(b"\xe9 one \xe8", "one", "1"), b"\xe9 1 \xe8");
        assert_eq!(replaced(b"\xe9 one \xe8", "\u{fffd} one \u{fffd}", "\u{fffd} 1 \u{fffd}"), b"\xe9 1 \xe8");
        assert_eq!(replaced(b"\xff\xfe\x00\xd8a\0", "a", "\u{e9}"), b"\xff\xfe\x00\xd8\xe9\0");
        assert_eq!(replaced(b"\xfe\xff\0a", "\u{feff}a", "b"), b"\xfe\xff\0b");
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn any_bytes_around_a_replacement_survive(
            before in prop::collection::vec(0x80..0xfeu8, 0..12),
            after in prop::collection::vec(any::<u8>(), 0..12),
        ) {
            let file = |middle: &[u8]| [&before, middle, &after].concat();
            prop_assert_eq!(Source::from_bytes(&file(b"old")).to_bytes(), file(b"old"));
            prop_assert_eq!(replaced(&file(b"old"), "old", "newer"), file(b"newer"));
        }
    }
}
