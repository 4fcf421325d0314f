//! Reads the line in which a test runner sums up its run.

/// How many tests passed, if this is the summary line of node:test, Vitest, Jest, Mocha, AVA or Bun.
pub fn tests_passed(line: &str) -> Option<u64> {
    let words: Vec<&str> = line.split_whitespace().map(|word| word.trim_end_matches(',')).collect();
    match words[..] {
        [.., "#" | "ℹ", "pass", count]
        | [count, "pass"]
        | [.., count, "passing", _]
        | [count, "test" | "tests", "passed"] => count.parse().ok(),
        _ if line.contains("No test files found") || line.contains("No tests found") => Some(0),
        _ if words.contains(&"Tests") || words.contains(&"Tests:") => passed_in_list(line, &words),
        _ => None,
    }
}

/// Jest and Vitest list counts, as in `Tests: 1 skipped, 2 passed, 3 total`, and leave out those that are zero.
fn passed_in_list(line: &str, words: &[&str]) -> Option<u64> {
    let count_of = |label: &str| words.windows(2).find(|pair| pair[1] == label)?[0].parse::<u64>().ok();
    if let Some(passed) = count_of("passed") {
        return Some(passed);
    }
    let has_other_counts = ["total", "skipped", "todo"].into_iter().any(|label| count_of(label).is_some());
    if has_other_counts || line.contains("no tests") { Some(0) } else { None }
}
