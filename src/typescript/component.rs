//! A Vue component in a program. The compiler checks the code that Vue generates from it, so its facts are that code's.
//! Its errors arrive at their places in the component itself.

use std::ops::Range;

use serde::Deserialize;
use ts_rs::TS;

use crate::base::lines::Utf16Offset;
use crate::base::source::Source;

/// What Vue makes of a component.
#[derive(Debug, Clone, Deserialize, TS)]
pub struct Generated {
    pub text: String,
    /// With its dot.
    pub extension: String,
    pub copies: Vec<Copied>,
}

/// A stretch of the component that the generated code repeats, in UTF-16 units.
#[derive(Debug, Clone, Copy, Deserialize, TS)]
pub struct Copied {
    original: u32,
    generated: u32,
    length: u32,
}

#[derive(Debug, Clone)]
pub struct Component {
    pub original: Source,
    pub extension: String,
    copies: Vec<Copied>,
}

impl Component {
    /// Also gives the text to read facts from. Two texts of a component never share one, as an edit that leaves the
    /// generated code alone can still move an error.
    pub fn new(original: Source, Generated { text, extension, copies }: Generated) -> (Self, Source) {
        let code = Source::new(&format!("{text}\n// {:x}{extension}\n", original.hash));
        (Self { original, extension, copies }, code)
    }

    pub fn is_typed(&self) -> bool {
        self.extension.starts_with(".ts")
    }

    /// Where a span of the generated code starts in the component. `None` for code that Vue has made up.
    pub fn to_original(&self, span: Range<Utf16Offset>) -> Option<Utf16Offset> {
        self.carry(span, |copy| (copy.generated, copy.original))
    }

    /// The first copy of a span of the component.
    pub fn to_generated(&self, span: Range<Utf16Offset>) -> Option<Utf16Offset> {
        self.carry(span, |copy| (copy.original, copy.generated))
    }

    fn carry(&self, span: Range<Utf16Offset>, sides: fn(&Copied) -> (u32, u32)) -> Option<Utf16Offset> {
        self.copies.iter().find_map(|copy| {
            let (from, to) = sides(copy);
            (from <= span.start.0 && span.end.0 <= from + copy.length).then(|| Utf16Offset(to + span.start.0 - from))
        })
    }
}
