//! The ways in which a change can silence the checker.

use crate::base::lines::Position;

words! {
    #[serde(rename_all = "kebab-case")]
    pub enum SuppressionKind {
        TsNocheck,
        TsIgnore,
        TsExpectError,
        AnyCast,
        UnsafeCast,
        AnyAnnotation,
        NonNull,
        ModuleShim,
        ConfigLoosened,
        FileExcluded,
        TypeIgnore,
        NoTypeCheck,
        VueIgnore,
        VueExpectError,
        VueSkip,
    }
}

wire! {
    pub struct Suppression {
        pub kind: SuppressionKind,
        pub file: String,
        pub position: Option<Position>,
    }
}

impl SuppressionKind {
    /// False for what ordinary code is full of, which is listed only where it makes an old error go.
    pub fn is_always_listed(self) -> bool {
        !matches!(self, Self::AnyAnnotation | Self::NonNull)
    }

    /// What a change does that has this suppression, to follow "This change".
    pub fn describe(self) -> &'static str {
        match self {
            Self::TsNocheck => "turns checking off for the file",
            Self::TsIgnore => "adds a @ts-ignore",
            Self::TsExpectError => "adds a @ts-expect-error",
            Self::AnyCast => "adds a cast to any",
            Self::UnsafeCast => "adds a cast to never or through unknown",
            Self::AnyAnnotation => "hides an error with the type any",
            Self::NonNull => "hides an error with a non-null assertion",
            Self::ModuleShim => "declares a module without types",
            Self::ConfigLoosened => "loosens the compiler options",
            Self::FileExcluded => "takes the file out of the program",
            Self::TypeIgnore => "adds a comment that ignores type errors",
            Self::NoTypeCheck => "turns checking down or off for a file or a function",
            Self::VueIgnore => "adds a @vue-ignore",
            Self::VueExpectError => "adds a @vue-expect-error",
            Self::VueSkip => "adds a @vue-skip",
        }
    }
}
