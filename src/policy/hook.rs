//! When a hook advises, blocks or lets the turn end, and in which words.

use std::collections::BTreeSet;

use super::failure::Thrown;
use super::gaps;
use super::generators::{generator_behind, generator_of};
use super::ledger::{self, Account, Tally, error_key, suppression_key};
use super::task::{self, DAMAGED_NOTES};
use crate::base::hash::mix;
use crate::base::text::clip;
use crate::protocol::{CandidateResult, Diagnostic, Gap, GapReason, NO_FILE};
use crate::render::{self, Style, one_line};

/// With the gaps, this stays below what agents take: about 2,500 tokens in Codex, 10,000 characters in Claude Code.
const LONGEST_FINDINGS: usize = 6000;
const MOST_CAUSES: usize = 3;
const COULD_NOT_CHECK: &str = "veredicto could not check the types:";

message! {
    pub enum Moment {
        Start,
        Prompt,
        /// Our own block, which the agent has handed back as a prompt.
        Retry,
        Edit,
        Stop,
    }

    pub struct TaskCheck {
        /// An `Account` as JSON.
        pub account: String,
        /// Differs between two states of the files.
        pub disk: String,
        /// The edited files that none of the project's programs read, judged as a candidate. Only its gaps count.
        pub unread_result: Option<CandidateResult>,
        /// The edited files that the project reads.
        pub read: Vec<String>,
        /// About the baseline.
        pub note: Option<String>,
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

    /// What one hook of an agent or a subagent leaves for its next.
    #[derive(Default)]
    pub struct HookMemory {
        /// How often in a row the end of the turn was blocked.
        pub blocks: u32,
        /// The gaps and the notes that need not be said again.
        pub known_gaps: BTreeSet<String>,
        /// The keys of the errors and suppressions at the last check.
        pub seen: Vec<String>,
        /// Names the state of the files at that check.
        pub disk: String,
        /// For a subagent: the keys of what another agent of the task met first, and must fix.
        pub inherited: Vec<String>,
    }

    pub struct HookFacts {
        pub moment: Moment,
        pub projects: Vec<ProjectReport>,
        pub memory: HookMemory,
        pub memory_was_damaged: bool,
        /// For a subagent: the `seen` of its parent and its siblings.
        pub seen_by_others: Vec<String>,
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

/// What all the projects of the task have reported.
#[derive(Default)]
struct Findings<'f> {
    account: Account,
    checks: Vec<&'f TaskCheck>,
    failures: Vec<String>,
    /// The agent has left a project in a state that cannot be checked.
    is_broken: bool,
}

pub fn decide(facts: &HookFacts) -> HookDecision {
    let mut memory = facts.memory.clone();
    let known = [&memory.seen[..], &memory.inherited].concat();
    memory.inherited.extend(facts.seen_by_others.iter().filter(|key| !known.contains(key)).cloned());
    let findings = Findings::gather(&facts.projects, &memory.inherited);
    let Account { errors, suppressions, .. } = &findings.account;
    let at_fault = findings.is_broken || !errors.is_empty() || (facts.forbid_suppressions && !suppressions.is_empty());
    let text = findings.describe(facts, &mut memory);
    match facts.moment {
        // The agent's context may have been emptied, so what it was told is told again.
        Moment::Start => memory.disk.clear(),
        Moment::Prompt => memory.blocks = 0,
        Moment::Edit | Moment::Stop if !at_fault && findings.failures.is_empty() => memory.blocks = 0,
        Moment::Retry | Moment::Edit | Moment::Stop => {}
    }
    let reply = match facts.moment {
        _ if text.is_empty() => HookAction::Silence,
        Moment::Edit => HookAction::Advise(text),
        Moment::Stop if at_fault && u64::from(memory.blocks) < facts.max_blocks => {
            memory.blocks += 1;
            HookAction::Block(format!("{text}\nFix this before you finish, without silencing the checker."))
        }
        Moment::Start | Moment::Prompt | Moment::Retry | Moment::Stop => HookAction::Tell(text),
    };
    HookDecision { reply, memory }
}

impl<'f> Findings<'f> {
    fn gather(projects: &'f [ProjectReport], inherited: &[String]) -> Self {
        let mut findings = Self::default();
        for project in projects {
            match project {
                ProjectReport::Started => {}
                ProjectReport::Checked { check } => findings.add(check),
                ProjectReport::Unopened { error } => findings.failures.push(error.message.clone()),
                ProjectReport::Lost { error } => {
                    // The project had a config and inputs earlier in the task, so the agent took them away.
                    findings.is_broken |= matches!(error.code.as_deref(), Some("missing_config" | "no_inputs"));
                    findings.failures.push(error.message.clone());
                }
            }
        }
        let mut inherited = Tally::of(inherited);
        let Account { errors, generated, suppressions, fixes, .. } = &mut findings.account;
        errors.retain(|error| !inherited.take(&error_key(error)));
        generated.retain(|error| !inherited.take(&error_key(error)));
        suppressions.retain(|suppression| !inherited.take(&suppression_key(suppression)));
        fixes.retain(|fix| errors.iter().any(|error| error.code == fix.for_code));
        findings
    }

    fn add(&mut self, check: &'f TaskCheck) {
        let account: Account = match serde_json::from_str(&check.account) {
            Ok(account) => account,
            Err(cause) => return self.failures.push(cause.to_string()),
        };
        if let Some(failure) = account.failure {
            self.is_broken = true;
            return self.failures.push(failure.message);
        }
        self.checks.push(check);
        let all = &mut self.account;
        // Two projects can share a file.
        add_new(&mut all.errors, account.errors);
        add_new(&mut all.fixes, account.fixes);
        add_new(&mut all.generated, account.generated);
        add_new(&mut all.suppressions, account.suppressions);
        add_new(&mut all.causes, account.causes);
        all.gaps.extend(account.gaps);
        if let Some(unread) = &check.unread_result {
            match &unread.error {
                None => all.gaps.extend(unread.gaps.iter().cloned()),
                Some(error) => all.gaps.push(Gap::new(NO_FILE, GapReason::NotApplied, &error.message)),
            }
        }
    }

    /// What is to be said now, which `memory` then knows.
    fn describe(&self, facts: &HookFacts, memory: &mut HookMemory) -> String {
        let style = Style { base: facts.cwd.clone(), ..Style::default() };
        let failed = |why: &String| format!("{COULD_NOT_CHECK} {}", one_line(why));
        let mut paragraphs: Vec<String> = self.failures.iter().map(failed).collect();
        if !self.checks.is_empty() {
            paragraphs.extend(self.describe_news(facts, &style, memory));
        }
        let mut text = Vec::from_iter((!paragraphs.is_empty()).then(|| clip(&paragraphs.join("\n"), LONGEST_FINDINGS)));
        text.extend(facts.memory_was_damaged.then(|| format!("veredicto: {DAMAGED_NOTES}")));
        let read = self.checks.iter().flat_map(|check| &check.read).collect();
        let gaps = self.account.gaps.iter().cloned().collect();
        text.extend(gaps::describe_new(&gaps, &read, &facts.cwd, &mut memory.known_gaps));
        text.join("\n")
    }

    /// Errors are said again once a file has changed, and at the end of a turn. All else is said when it appears.
    fn describe_news(&self, facts: &HookFacts, style: &Style, memory: &mut HookMemory) -> Vec<String> {
        let Account { errors, fixes, generated, suppressions, causes, .. } = &self.account;
        let disk = format!("{:x}", mix(self.checks.iter().map(|check| &check.disk).collect::<Vec<_>>()));
        let error_keys: Vec<String> = errors.iter().map(error_key).collect();
        let generated_keys: Vec<String> = generated.iter().map(error_key).collect();
        let suppression_keys: Vec<String> = suppressions.iter().map(suppression_key).collect();
        let has_unseen = |keys: &[String]| !ledger::without(keys, &memory.seen).is_empty();
        let is_end = facts.moment == Moment::Stop;
        let says_errors = !errors.is_empty() && (is_end || disk != memory.disk || has_unseen(&error_keys));

        let mut paragraphs = Vec::new();
        if says_errors {
            let heading = match errors.len() {
                1 => "veredicto: 1 type error is new since this task began:".to_owned(),
                count => format!("veredicto: {count} type errors are new since this task began:"),
            };
            paragraphs.push(heading + &render::errors_to_fix(errors, style) + &render::fixes_as_code(fixes, style));
            paragraphs.extend(causes.iter().take(MOST_CAUSES).map(|cause| format!("veredicto: {}", one_line(cause))));
            paragraphs.extend(suggest_generators(errors));
        }
        // The end of a turn tells the person, who has not seen the advice.
        let tells = is_end
            && !suppressions.is_empty()
            && (facts.forbid_suppressions || memory.known_gaps.insert(format!("told {:x}", mix(&suppression_keys))));
        if has_unseen(&suppression_keys) || tells {
            let heading = "veredicto: these changes silence the checker, and are new since this task began:";
            paragraphs.push(heading.to_owned() + &render::suppressions_in_words(suppressions, style));
        }
        if has_unseen(&generated_keys) {
            paragraphs.push(describe_generated(generated, style));
        }
        for note in self.checks.iter().filter_map(|check| check.note.as_ref()) {
            let is_first_time = memory.known_gaps.insert(format!("note {note}"));
            if is_first_time || (says_errors && task::explains_errors(note)) {
                paragraphs.push(format!("veredicto: {note}"));
            }
        }
        memory.seen = [error_keys, generated_keys, suppression_keys].concat();
        memory.disk = disk;
        paragraphs
    }
}

fn add_new<T: PartialEq>(all: &mut Vec<T>, more: Vec<T>) {
    let known = all.len();
    for item in more {
        if !all[..known].contains(&item) {
            all.push(item);
        }
    }
}

fn listed(commands: BTreeSet<&str>) -> Option<String> {
    let commands: Vec<String> = commands.iter().map(|command| format!("`npx {command}`")).collect();
    (!commands.is_empty()).then(|| commands.join(" and "))
}

fn suggest_generators(errors: &[Diagnostic]) -> Option<String> {
    let how = listed(errors.iter().filter_map(|error| generator_behind(&error.message)).collect())?;
    Some(format!("veredicto: some of this may come from generated types that are out of date: run {how} first."))
}

fn describe_generated(errors: &[Diagnostic], style: &Style) -> String {
    let how = listed(errors.iter().filter_map(|error| generator_of(&error.file)).collect());
    let how = how.unwrap_or_else(|| "their generator".to_owned());
    format!(
        "veredicto: these errors are in generated files, which git ignores, so they do not keep you from finishing. \
         Do not edit those files; run {how} to bring them up to date:{}",
        render::errors_to_fix(errors, style)
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::protocol::{Category, Failure, FailureCode, Suppression, SuppressionKind};

    fn check_of(account: &Account) -> TaskCheck {
        let account = serde_json::to_string(account).unwrap();
        TaskCheck { account, disk: "one".into(), unread_result: None, read: Vec::new(), note: None }
    }

    fn error_in(file: &str) -> Diagnostic {
        Diagnostic {
            code: "E1".into(),
            category: Category::Error,
            file: file.into(),
            position: None,
            end: None,
            length: 0,
            message: "wrong".into(),
            related: None,
            source_line: Some("code".into()),
        }
    }

    fn passing(stray_files: &[&str]) -> TaskCheck {
        let gaps = stray_files.iter().map(|file| Gap::new(file, GapReason::NoProject, "unread")).collect();
        check_of(&Account { gaps, ..Account::default() })
    }

    fn failing() -> TaskCheck {
        check_of(&Account { errors: vec![error_in("/p/a")], ..Account::default() })
    }

    fn checked(check: TaskCheck) -> ProjectReport {
        ProjectReport::Checked { check: Box::new(check) }
    }

    /// The hooks of one task, which may block twice in a row.
    #[derive(Default)]
    struct Task(HookMemory);

    impl Task {
        fn at(&mut self, moment: Moment, projects: Vec<ProjectReport>) -> HookAction {
            let decision = decide(&HookFacts {
                moment,
                projects,
                memory: self.0.clone(),
                memory_was_damaged: false,
                seen_by_others: Vec::new(),
                max_blocks: 2,
                forbid_suppressions: false,
                cwd: "/p".into(),
            });
            self.0 = decision.memory;
            decision.reply
        }

        fn after_edit(&mut self, check: TaskCheck) -> String {
            match self.at(Moment::Edit, vec![checked(check)]) {
                HookAction::Advise(text) => text,
                other => {
                    assert_eq!(other, HookAction::Silence);
                    String::new()
                }
            }
        }

        fn is_blocked(&mut self, project: ProjectReport) -> bool {
            matches!(self.at(Moment::Stop, vec![project]), HookAction::Block(_))
        }
    }

    #[test]
    fn an_error_is_advice_until_nothing_changes() {
        let mut task = Task::default();
        let advice = "veredicto: 1 type error is new since this task began:\n  a E1 wrong\n    | code";
        assert_eq!(task.after_edit(failing()), advice);
        assert_eq!(task.after_edit(failing()), "");
        let edited = TaskCheck { disk: "two".into(), ..failing() };
        assert_eq!(task.after_edit(edited.clone()), advice);
        task.at(Moment::Start, vec![ProjectReport::Started]);
        assert_eq!(task.after_edit(edited), advice);
        assert_eq!(task.at(Moment::Stop, vec![checked(passing(&[]))]), HookAction::Silence);
    }

    #[test]
    fn blocks_are_bounded_until_a_prompt_or_a_pass() {
        let mut task = Task::default();
        assert_eq!([(); 3].map(|()| task.is_blocked(checked(failing()))), [true, true, false]);
        for moment in [Moment::Start, Moment::Retry] {
            task.at(moment, vec![ProjectReport::Started]);
            assert!(!task.is_blocked(checked(failing())));
        }
        task.at(Moment::Prompt, vec![ProjectReport::Started]);
        assert_eq!([(); 3].map(|()| task.is_blocked(checked(failing()))), [true, true, false]);
        task.after_edit(passing(&[]));
        assert!(task.is_blocked(checked(failing())));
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
    fn a_generated_error_is_said_once_with_its_generator() {
        let check = check_of(&Account { generated: vec![error_in("/p/.next/types/a")], ..Account::default() });
        let mut task = Task::default();
        assert!(task.after_edit(check.clone()).contains("run `npx next typegen`"));
        assert_eq!(task.at(Moment::Stop, vec![checked(check)]), HookAction::Silence);
    }

    #[test]
    fn an_error_that_names_a_generated_type_blocks_and_names_the_generator() {
        let message = "Type '\"/new\"' does not satisfy the constraint 'AppRoutes'.".into();
        let check =
            check_of(&Account { errors: vec![Diagnostic { message, ..error_in("/p/a") }], ..Account::default() });
        let mut task = Task::default();
        assert!(task.after_edit(check.clone()).contains("run `npx next typegen` first"));
        assert!(task.is_blocked(checked(check)));
    }

    #[test]
    fn each_further_suppression_is_said() {
        let suppression = Suppression { kind: SuppressionKind::AnyCast, file: "/p/a".into(), position: None };
        let with = |count| check_of(&Account { suppressions: vec![suppression.clone(); count], ..Account::default() });
        let mut task = Task::default();
        assert_eq!([1, 1, 2].map(|count| task.after_edit(with(count)).contains("a adds a cast")), [true, false, true]);
        let [first, second] = [(); 2].map(|()| task.at(Moment::Stop, vec![checked(with(2))]));
        assert!(matches!(first, HookAction::Tell(_)));
        assert_eq!(second, HookAction::Silence);
    }

    #[test]
    fn a_subagent_is_not_blocked_for_what_it_found() {
        let mut task = Task(HookMemory { inherited: vec![error_key(&error_in("/p/a"))], ..HookMemory::default() });
        assert!(!task.is_blocked(checked(failing())));
        assert!(task.is_blocked(checked(check_of(&Account { errors: vec![error_in("/p/b")], ..Account::default() }))));
    }

    #[test]
    fn a_note_is_said_once_unless_it_explains_errors() {
        let noted = |note: &str, check| TaskCheck { note: Some(note.into()), ..check };
        let mut task = Task::default();
        assert!(task.after_edit(noted(task::SINCE_HEAD, passing(&[]))).contains("HEAD"));
        assert_eq!(task.after_edit(noted(task::SINCE_HEAD, passing(&[]))), "");
        assert!(task.after_edit(noted(task::SINCE_HEAD, failing())).contains("HEAD"));
    }

    #[test]
    fn a_gap_is_said_once_and_never_blocks() {
        let mut task = Task::default();
        let said = "veredicto: these changes were not checked:\n  a b.ts no_project: unread";
        assert_eq!(task.at(Moment::Stop, vec![checked(passing(&["/p/a\nb.ts"]))]), HookAction::Tell(said.into()));
        assert_eq!(task.after_edit(passing(&["/p/a\nb.ts"])), "");
    }

    #[test]
    fn gaps_that_do_not_fit_are_said_next_time() {
        let files: Vec<String> = (0..=gaps::MOST_GAPS).map(|index| format!("/p/{index}.ts")).collect();
        let check = passing(&files.iter().map(String::as_str).collect::<Vec<_>>());
        let mut task = Task::default();
        let [first, second, third] = [(); 3].map(|()| task.after_edit(check.clone()));
        assert!(first.ends_with("1 more"));
        assert!(second.contains(&format!("{}.ts", gaps::MOST_GAPS)));
        assert_eq!(third, "");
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
        let failure = Some(Failure { code: FailureCode::Timeout, message: "slow".into() });
        let gaps = vec![Gap::new(NO_FILE, GapReason::NotApplied, "none of it was checked")];
        let check = check_of(&Account { failure, gaps, ..Account::default() });
        assert_eq!(Task::default().after_edit(check), format!("{COULD_NOT_CHECK} slow"));
    }
}
