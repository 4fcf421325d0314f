//! A file, and the text that a checker is shown in its place.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::base::lines::Utf16Offset;
use crate::base::source::Source;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Document {
    pub original: Source,
    /// `None` where the checker sees the original.
    pub shown: Option<Shown>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Shown {
    pub text: Source,
    pub map: SpanMap,
}

impl Document {
    pub fn plain(original: Source) -> Self {
        Self { original, shown: None }
    }

    pub fn shown_text(&self) -> &Source {
        self.shown.as_ref().map_or(&self.original, |shown| &shown.text)
    }

    /// `None` for a place that the original does not have.
    pub fn to_original(&self, shown: Utf16Offset) -> Option<Utf16Offset> {
        self.shown.as_ref().map_or(Some(shown), |it| it.map.to_original(shown))
    }

    /// A place that the original does not have counts as the last one before it that it has.
    pub fn nearest_original(&self, shown: Utf16Offset) -> Utf16Offset {
        self.shown.as_ref().map_or(shown, |it| it.map.nearest_original(shown))
    }

    /// `None` for a place that the checker is not shown.
    pub fn to_shown(&self, original: Utf16Offset) -> Option<Utf16Offset> {
        self.shown.as_ref().map_or(Some(original), |it| it.map.to_shown(original))
    }
}

/// The stretches that both texts have, in order.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct SpanMap(Vec<Stretch>);

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
struct Stretch {
    original: u32,
    shown: u32,
    length: u32,
}

impl SpanMap {
    /// Notes that `original` is shown as it is, from `shown` on.
    pub fn push(&mut self, original: Range<Utf16Offset>, shown: Utf16Offset) {
        self.0.push(Stretch { original: original.start.0, shown: shown.0, length: original.end.0 - original.start.0 });
    }

    fn to_original(&self, offset: Utf16Offset) -> Option<Utf16Offset> {
        self.carry(offset, |stretch| stretch.shown, |stretch| stretch.original)
    }

    fn nearest_original(&self, offset: Utf16Offset) -> Utf16Offset {
        let before = self.0[..self.0.partition_point(|stretch| stretch.shown <= offset.0)].last();
        Utf16Offset(before.map_or(0, |stretch| stretch.original + stretch.length.min(offset.0 - stretch.shown)))
    }

    fn to_shown(&self, offset: Utf16Offset) -> Option<Utf16Offset> {
        self.carry(offset, |stretch| stretch.original, |stretch| stretch.shown)
    }

    /// The end of a stretch counts as a place in it, since a span can end there.
    fn carry(&self, offset: Utf16Offset, from: fn(&Stretch) -> u32, to: fn(&Stretch) -> u32) -> Option<Utf16Offset> {
        let stretch = self.0[..self.0.partition_point(|stretch| from(stretch) <= offset.0)].last()?;
        let within = offset.0 - from(stretch);
        (within <= stretch.length).then(|| Utf16Offset(to(stretch) + within))
    }
}
