//! The ways in which a change can silence the checker.

use crate::base::lines::Position;

words! {
    #[serde(rename_all = "kebab-case")]
    pub enum SuppressionKind { TsNocheck, TsIgnore, TsExpectError, AnyCast, ConfigLoosened, FileExcluded }
}

wire! {
    pub struct Suppression {
        pub kind: SuppressionKind,
        pub file: String,
        pub position: Option<Position>,
    }
}

impl SuppressionKind {
    /// What a change does that has this suppression, to follow "This change".
    pub fn describe(self) -> &'static str {
        match self {
            Self::TsNocheck => "turns checking off for the file",
            Self::TsIgnore => "adds a @ts-ignore",
            Self::TsExpectError => "adds a @ts-expect-error",
            Self::AnyCast => "adds a cast to any",
            Self::ConfigLoosened => "loosens the compiler options",
            Self::FileExcluded => "takes the file out of the program",
        }
    }
}
