//! What a verdict leaves out.

words! {
    #[serde(rename_all = "lowercase")]
    pub enum CoverageLevel { Full, Partial }

    #[serde(rename_all = "snake_case")]
    pub enum GapReason {
        NoProject, UnsupportedLanguage, NotApplied, Unreadable, ConfigBroken, DependenciesChanged, StaleOutput
    }
}

wire! {
    /// A change that could matter to a checker, and was not checked.
    #[derive(Eq, PartialOrd, Ord)]
    pub struct Gap {
        /// The changed file.
        pub file: String,
        pub reason: GapReason,
        /// What was not checked, and what would mend that.
        pub message: String,
    }
}

impl Gap {
    pub fn new(file: &str, reason: GapReason, message: impl Into<String>) -> Self {
        Self { file: file.to_owned(), reason, message: message.into() }
    }
}

impl CoverageLevel {
    /// For a result of a release that did not say. Nothing shows that it was full.
    pub fn unknown() -> Self {
        Self::Partial
    }
}
