//! Fits sections of lines into a few thousand bytes. What does not fit is counted, never dropped in silence.

const MOST_BYTES: usize = 3000;
/// Kept back for each later section, so that errors cannot crowd out their gaps and fixes.
const RESERVED_BYTES: usize = 300;
const LINE_START: &str = "\n  ";

pub struct Line {
    pub text: String,
    /// How many items it stands for.
    pub items: usize,
}

pub struct Section {
    /// What its items are called in "... 3 more new errors".
    pub name: &'static str,
    pub lines: Vec<Line>,
}

/// The heading, and below it as much of each section as fits.
pub fn fit(heading: String, sections: &[Section]) -> String {
    let mut text = heading;
    for (at, section) in sections.iter().enumerate() {
        let reserved: usize = sections[at + 1..].iter().map(Section::reserved_bytes).sum();
        section.append_to(&mut text, MOST_BYTES.saturating_sub(reserved));
    }
    text
}

impl Section {
    fn reserved_bytes(&self) -> usize {
        let whole: usize = self.lines.iter().map(|line| LINE_START.len() + line.text.len()).sum();
        whole.min(RESERVED_BYTES)
    }

    fn append_to(&self, text: &mut String, limit: usize) {
        let mut shown = 0;
        for line in &self.lines {
            // A first line may run over the limit, or one long message would leave its section empty.
            let length = if shown == 0 { text.len() } else { text.len() + line.text.len() };
            if length >= limit {
                break;
            }
            *text += LINE_START;
            *text += &line.text;
            shown += 1;
        }
        let left_out: usize = self.lines[shown..].iter().map(|line| line.items).sum();
        if left_out > 0 {
            *text += &format!("{LINE_START}... {left_out} more {}", self.name);
        }
    }
}
