//! The settings whose value is one of a few names.

/// `ultragit.provider`: who may receive diffs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ProviderSetting {
    /// A verb run by hand uses the provider whose key is in the environment. Hooks use none.
    Auto,
    Anthropic,
    OpenAi,
    Gemini,
    OpenRouter,
    /// No diff leaves the machine.
    None,
}

impl ProviderSetting {
    pub(super) const ALL: &[Self] = &[
        Self::Auto,
        Self::Anthropic,
        Self::OpenAi,
        Self::Gemini,
        Self::OpenRouter,
        Self::None,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Anthropic => "anthropic",
            Self::OpenAi => "openai",
            Self::Gemini => "gemini",
            Self::OpenRouter => "openrouter",
            Self::None => "none",
        }
    }
}

/// What happens to a commit that mixes concerns (`ultragit.atomic`) or has findings
/// (`ultragit.check`).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Enforcement {
    Off,
    Warn,
    Block,
}

impl Enforcement {
    pub(super) const ALL: &[Self] = &[Self::Off, Self::Warn, Self::Block];

    pub fn name(self) -> &'static str {
        match self {
            Self::Off => "off",
            Self::Warn => "warn",
            Self::Block => "block",
        }
    }
}
