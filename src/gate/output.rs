//! A script's output in bounded memory: its tail, and what any of its lines said about the number of tests.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::test_summary::tests_passed;

/// Runners' summary lines are short.
const LONGEST_SUMMARY: usize = 400;

/// What watchers print when they are done, within their last few lines.
const WATCH_PROMPTS: &[&str] =
    &["Watching for file changes", "Waiting for file changes", "Watch Usage", "Ran all test suites", "duration_ms"];
const PROMPT_LINES: usize = 8;
const SILENCE_AFTER_PROMPT: Duration = Duration::from_secs(3);

#[derive(Debug, Clone)]
pub struct Output {
    most_bytes: usize,
    tail: VecDeque<u8>,
    /// The start of the line that is being written.
    line: Vec<u8>,
    /// The highest count in any summary line. A script may start several runners.
    most_tests_passed: Option<u64>,
    last_write: Option<Instant>,
}

impl Output {
    pub fn new(most_bytes: usize) -> Self {
        Self { most_bytes, tail: VecDeque::new(), line: Vec::new(), most_tests_passed: None, last_write: None }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        self.last_write = Some(Instant::now());
        self.tail.extend(&bytes[bytes.len().saturating_sub(self.most_bytes)..]);
        self.tail.drain(..self.tail.len().saturating_sub(self.most_bytes));
        for part in bytes.split_inclusive(|byte| *byte == b'\n') {
            self.line.extend(part.iter().take(LONGEST_SUMMARY - self.line.len()));
            if part.ends_with(b"\n") {
                self.finish_line();
            }
        }
    }

    fn finish_line(&mut self) {
        let line = String::from_utf8_lossy(&self.line);
        // Every summary has "pass", "test" or "Test" in it. Most lines have none, and need not be split into words.
        if line.contains("pass") || line.contains("est") {
            self.most_tests_passed = self.most_tests_passed.max(tests_passed(&without_colour(&line)));
        }
        self.line.clear();
    }

    /// How many tests passed, if a runner summed up.
    pub fn tests_passed(&self) -> Option<u64> {
        self.most_tests_passed
    }

    /// Whether its last words are a watcher's, and it has been silent since.
    pub fn is_waiting(&self) -> bool {
        let is_silent = self.last_write.is_some_and(|at| at.elapsed() >= SILENCE_AFTER_PROMPT);
        if !is_silent {
            return false;
        }
        let last_words = self.tail(PROMPT_LINES);
        WATCH_PROMPTS.iter().any(|prompt| last_words.contains(prompt))
    }

    pub fn tail(&self, lines: usize) -> String {
        let bytes: Vec<u8> = self.tail.iter().copied().collect();
        let text = without_colour(&String::from_utf8_lossy(&bytes));
        let text = text.trim_end();
        let start_by_lines = text.rmatch_indices('\n').nth(lines.saturating_sub(1)).map_or(0, |(at, _)| at + 1);
        // The limit is applied again, because a byte that is no UTF-8 has grown to three.
        let start_by_bytes = text.len().saturating_sub(self.most_bytes);
        text[text.ceil_char_boundary(start_by_lines.max(start_by_bytes))..].to_owned()
    }
}

/// Drops each `ESC [ ... letter`, and any other `ESC`.
fn without_colour(text: &str) -> String {
    let mut parts = text.split('\x1b');
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        plain += match part.split_once(|letter: char| letter.is_ascii_alphabetic()) {
            Some((code, rest)) if code.starts_with('[') => rest,
            _ => part,
        };
    }
    plain
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ran_no_tests(text: &str) -> bool {
        let mut output = Output::new(10);
        text.as_bytes().chunks(3).for_each(|chunk| output.push(chunk));
        output.tests_passed() == Some(0)
    }

    #[test]
    fn knows_a_run_of_zero_tests() {
        for summary in [
            "# pass 0\n",
            "ℹ pass 0\n",
            "  0 passing (1ms)\n",
            "Tests:       2 skipped, 2 total\n",
            "\x1b[2m Tests \x1b[22m 1 skipped (1)\n",
        ] {
            assert!(ran_no_tests(summary), "{summary}");
            assert!(!ran_no_tests(&format!("{summary}packages/a test: Tests:  1 passed, 1 total\n")), "{summary}");
        }
        assert!(!ran_no_tests("all fine\n"));
    }

    #[test]
    fn the_tail_is_bounded_in_lines_and_bytes() {
        let mut output = Output::new(12);
        output.push(b"one\ntwo\nthree\n");
        assert_eq!(output.tail(2), "two\nthree");
        output.push(&[0xff; 100]);
        assert_eq!(output.tail(2).len(), 12);
    }
}
