//! When a hook advises, blocks or lets the turn end, and in which words.

use std::collections::BTreeSet;

use super::failure::Thrown;
use super::task::{self, Recorded};
use crate::base::path;
use crate::base::text::clip;
use crate::protocol::{CandidateResult, CoverageLevel, Gap, GapReason, NO_FILE, Verdict, word};

/// With the gaps, this stays below what agents take: about 2,500 tokens in Codex, 10,000 characters in Claude Code.
const LONGEST_FINDINGS: usize = 6000;
const MOST_GAPS: usize = 8;
const LONGEST_GAP: usize = 300;
const COULD_NOT_CHECK: &str = "veredicto could not check the types:";

message! {
    pub enum Moment { Start, Prompt, Edit, Stop }

    /// One project's disk, judged against the task's baseline.
    pub struct TaskCheck {
        pub result: CandidateResult,
        /// The edited files that none of the project's programs read, judged as a candidate. Only its gaps count.
        pub unread_result: Option<CandidateResult>,
        /// The edited files that the project reads.
        pub read: Vec<String>,
        /// The baseline's.
        pub note: Option<String>,
        pub recorded: Recorded,
    }

    #[serde(tag = "state")]
    pub enum ProjectReport {
        /// Its baseline is recorded, and no more was asked.
        Started,
        Checked { check: Box<TaskCheck> },
        /// It could not be checked, though an earlier hook of the task could open it.
        Lost { error: Thrown },
        /// It could not be checked, and never has been in this task.
        Unopened { error: Thrown },
    }

    /// What one hook of a task leaves for the next.
    #[derive(Default)]
    pub struct HookMemory {
        /// How often in a row the end of the turn was blocked.
        pub blocks: u32,
        /// The gaps that need not be said again.
        pub known_gaps: BTreeSet<String>,
    }

    pub struct HookFacts {
        pub moment: Moment,
        pub projects: Vec<ProjectReport>,
        pub memory: HookMemory,
        #[ts(type = "number")]
        pub max_blocks: u64,
        pub forbid_suppressions: bool,
        /// Paths are shown from here.
        pub cwd: String,
    }

    #[serde(tag = "action", content = "text")]
    pub enum HookAction {
        Silence,
        /// Tells the agent, which goes on working.
        Advise(String),
        /// Keeps the agent from ending its turn.
        Block(String),
        /// Tells the user, and lets the turn end.
        Tell(String),
    }

    pub struct HookDecision {
        pub reply: HookAction,
        pub memory: HookMemory,
    }
}

/// `show` gives the lines of a result, without a heading.
pub fn decide(facts: &HookFacts, show: &dyn Fn(&CandidateResult) -> String) -> HookDecision {
    let mut memory = facts.memory.clone();
    let mut paragraphs = Vec::new();
    let findings: Vec<String> = facts.projects.iter().flat_map(|project| describe(project, facts, show)).collect();
    if !findings.is_empty() {
        paragraphs.push(clip(&findings.join("\n"), LONGEST_FINDINGS));
    }
    paragraphs.extend(describe_new_gaps(facts, &mut memory.known_gaps));
    let text = paragraphs.join("\n");

    let at_fault = facts.projects.iter().any(is_agents_fault);
    let resets_blocks = match facts.moment {
        Moment::Start => false,
        Moment::Prompt => true,
        Moment::Edit | Moment::Stop => !at_fault,
    };
    if resets_blocks {
        memory.blocks = 0;
    }
    let reply = match facts.moment {
        _ if text.is_empty() => HookAction::Silence,
        Moment::Edit => HookAction::Advise(text),
        Moment::Stop if at_fault && u64::from(memory.blocks) < facts.max_blocks => {
            memory.blocks += 1;
            HookAction::Block(format!("{text}\nFix this before you finish, without silencing the checker."))
        }
        Moment::Start | Moment::Prompt | Moment::Stop => HookAction::Tell(text),
    };
    HookDecision { reply, memory }
}

fn is_agents_fault(project: &ProjectReport) -> bool {
    match project {
        ProjectReport::Checked { check } => check.result.verdict == Verdict::Fail,
        // The project had a config and inputs earlier in the task, so the agent took them away.
        ProjectReport::Lost { error } => matches!(error.code.as_deref(), Some("missing_config" | "no_inputs")),
        ProjectReport::Started | ProjectReport::Unopened { .. } => false,
    }
}

fn describe(project: &ProjectReport, facts: &HookFacts, show: &dyn Fn(&CandidateResult) -> String) -> Vec<String> {
    let check = match project {
        ProjectReport::Started => return Vec::new(),
        ProjectReport::Lost { error } | ProjectReport::Unopened { error } => {
            return vec![format!("{COULD_NOT_CHECK} {}", error.message)];
        }
        ProjectReport::Checked { check } => check,
    };
    let mut lines = Vec::new();
    if check.result.verdict == Verdict::Fail {
        lines.push(heading(&check.result));
        lines.push(show(&what_to_act_on(&check.result, facts)));
    }
    if let Some(note) = &check.note
        && let Some(note) = task::note_to_say(note, &check.recorded, check.result.verdict)
    {
        lines.push(format!("veredicto: {note}"));
    }
    lines
}

fn heading(result: &CandidateResult) -> String {
    if result.error.is_some() {
        return COULD_NOT_CHECK.to_owned();
    }
    match result.summary.new_errors {
        0 => "veredicto: these suppressions are new since this task began:".to_owned(),
        1 => "veredicto: 1 type error is new since this task began:".to_owned(),
        count => format!("veredicto: {count} type errors are new since this task began:"),
    }
}

/// The result without what would distract the agent. Its gaps are said apart, because each is said only once.
fn what_to_act_on(result: &CandidateResult, facts: &HookFacts) -> CandidateResult {
    let mut shown = result.clone();
    shown.fixed_diagnostics.clear();
    shown.warnings.clear();
    shown.unchecked_files.clear();
    shown.gaps.clear();
    shown.coverage = CoverageLevel::Full;
    shown.fixes.retain(|fix| fix.verified);
    if !facts.forbid_suppressions {
        shown.suppressions.clear();
    }
    shown
}

/// The lines for the gaps that are not `known` yet, and adds those. What does not fit waits for the next hook.
fn describe_new_gaps(facts: &HookFacts, known: &mut BTreeSet<String>) -> Vec<String> {
    let mut gaps = BTreeSet::new();
    let mut read = BTreeSet::new();
    for project in &facts.projects {
        if let ProjectReport::Checked { check } = project {
            gaps.extend(gaps_of(check));
            read.extend(&check.read);
        }
    }
    let mut lines = Vec::new();
    let mut waiting = 0;
    for gap in &gaps {
        let key = format!("{} {}", word(gap.reason), gap.file);
        if known.contains(&key) {
            continue;
        }
        if gap.reason == GapReason::NoProject && read.contains(&gap.file) {
            // Another project of the task reads it. Later hooks do not learn that, so it is settled now.
            known.insert(key);
        } else if lines.len() < MOST_GAPS {
            known.insert(key);
            lines.push(gap_line(gap, &facts.cwd));
        } else {
            waiting += 1;
        }
    }
    if !lines.is_empty() {
        lines.insert(0, "veredicto: these changes were not checked:".to_owned());
    }
    if waiting > 0 {
        lines.push(format!("  ... {waiting} more"));
    }
    lines
}

fn gaps_of(check: &TaskCheck) -> Vec<Gap> {
    if check.result.error.is_some() {
        return Vec::new(); // Its one gap only repeats the error.
    }
    let mut gaps = check.result.gaps.clone();
    if let Some(unread) = &check.unread_result {
        match &unread.error {
            None => gaps.extend(unread.gaps.iter().cloned()),
            Some(error) => gaps.push(Gap::new(NO_FILE, GapReason::NotApplied, &error.message)),
        }
    }
    gaps
}

fn gap_line(gap: &Gap, cwd: &str) -> String {
    let file = if gap.file == NO_FILE { gap.file.clone() } else { path::relative(&path::resolve("", cwd), &gap.file) };
    let line = format!("{file} {}: {}", word(gap.reason), gap.message);
    // A file's name must not start a line of its own.
    let line = line.replace(|letter: char| letter.is_control() || matches!(letter, '\u{2028}' | '\u{2029}'), " ");
    format!("  ? {}", clip(&line, LONGEST_GAP))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::protocol::{Failure, FailureCode};

    fn check_of(result: CandidateResult) -> TaskCheck {
        TaskCheck { result, unread_result: None, read: Vec::new(), note: None, recorded: Recorded::Earlier }
    }

    fn passing(stray_files: &[&str]) -> TaskCheck {
        let gaps = stray_files.iter().map(|file| Gap::new(file, GapReason::NoProject, "unread")).collect();
        check_of(CandidateResult { verdict: Verdict::Pass, gaps, ..CandidateResult::undecided("disk", 0) })
    }

    fn failing() -> ProjectReport {
        let mut result = CandidateResult::undecided("disk", 0);
        result.summary.new_errors = 1;
        checked(check_of(result))
    }

    fn checked(check: TaskCheck) -> ProjectReport {
        ProjectReport::Checked { check: Box::new(check) }
    }

    /// The hooks of one task, which may block twice in a row.
    #[derive(Default)]
    struct Task(HookMemory);

    impl Task {
        fn at(&mut self, moment: Moment, projects: Vec<ProjectReport>) -> HookAction {
            let memory = self.0.clone();
            let facts =
                HookFacts { moment, projects, memory, max_blocks: 2, forbid_suppressions: false, cwd: "/p".into() };
            let decision = decide(&facts, &|_| "lines".to_owned());
            self.0 = decision.memory;
            decision.reply
        }

        fn is_blocked(&mut self, project: ProjectReport) -> bool {
            matches!(self.at(Moment::Stop, vec![project]), HookAction::Block(_))
        }
    }

    #[test]
    fn an_error_is_advice_after_an_edit_and_a_pass_is_silence() {
        let mut task = Task::default();
        let advice = "veredicto: 1 type error is new since this task began:\nlines";
        assert_eq!(task.at(Moment::Edit, vec![failing()]), HookAction::Advise(advice.into()));
        assert_eq!(task.at(Moment::Stop, vec![checked(passing(&[]))]), HookAction::Silence);
    }

    #[test]
    fn blocks_are_bounded_until_a_prompt_or_a_pass() {
        let mut task = Task::default();
        assert_eq!([(); 3].map(|()| task.is_blocked(failing())), [true, true, false]);
        task.at(Moment::Start, vec![ProjectReport::Started]);
        assert!(!task.is_blocked(failing()));
        task.at(Moment::Prompt, vec![ProjectReport::Started]);
        assert_eq!([(); 3].map(|()| task.is_blocked(failing())), [true, true, false]);
        task.at(Moment::Edit, vec![checked(passing(&[]))]);
        assert!(task.is_blocked(failing()));
    }

    #[test]
    fn a_project_that_could_not_be_checked_blocks_only_if_the_agent_removed_it() {
        let error = |code: &str| Thrown { code: Some(code.into()), message: "why".into() };
        let mut task = Task::default();
        assert!(task.is_blocked(ProjectReport::Lost { error: error("missing_config") }));
        assert!(!task.is_blocked(ProjectReport::Unopened { error: error("missing_config") }));
        let reply = task.at(Moment::Stop, vec![ProjectReport::Lost { error: error("timeout") }]);
        assert_eq!(reply, HookAction::Tell(format!("{COULD_NOT_CHECK} why")));
    }

    #[test]
    fn a_gap_is_said_once_and_never_blocks() {
        let mut task = Task::default();
        let said = "veredicto: these changes were not checked:\n  ? a b.ts no_project: unread";
        assert_eq!(task.at(Moment::Stop, vec![checked(passing(&["/p/a\nb.ts"]))]), HookAction::Tell(said.into()));
        assert_eq!(task.at(Moment::Edit, vec![checked(passing(&["/p/a\nb.ts"]))]), HookAction::Silence);
    }

    #[test]
    fn gaps_that_do_not_fit_are_said_next_time() {
        let files: Vec<String> = (0..=MOST_GAPS).map(|index| format!("/p/{index}.ts")).collect();
        let project = checked(passing(&files.iter().map(String::as_str).collect::<Vec<_>>()));
        let mut task = Task::default();
        let [first, second, third] = [(); 3].map(|()| task.at(Moment::Edit, vec![project.clone()]));
        assert!(matches!(first, HookAction::Advise(text) if text.ends_with("1 more")));
        assert!(matches!(second, HookAction::Advise(text) if text.contains(&format!("{MOST_GAPS}.ts"))));
        assert_eq!(third, HookAction::Silence);
    }

    #[test]
    fn a_file_that_another_project_reads_is_no_gap() {
        let outer = checked(passing(&["/p/inner/a.ts"]));
        let inner = checked(TaskCheck { read: vec!["/p/inner/a.ts".into()], ..passing(&[]) });
        let mut task = Task::default();
        assert_eq!(task.at(Moment::Edit, vec![outer.clone(), inner]), HookAction::Silence);
        assert_eq!(task.at(Moment::Stop, vec![outer]), HookAction::Silence);
    }

    #[test]
    fn a_failed_check_is_said_without_its_gap() {
        let failure = Failure { code: FailureCode::Timeout, message: "slow".into() };
        let project = checked(check_of(CandidateResult::failed("disk", 0, failure)));
        let reply = Task::default().at(Moment::Edit, vec![project]);
        assert_eq!(reply, HookAction::Advise(format!("{COULD_NOT_CHECK}\nlines")));
    }
}
