//! The providers, with their variables, addresses and default models.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Protocol {
    Anthropic,
    OpenAi,
    Gemini,
    OpenRouter,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Provider {
    pub name: &'static str,
    pub protocol: Protocol,
    /// The variables that may hold a key, in order of preference.
    pub key_variables: &'static [&'static str],
    pub url_variable: Option<&'static str>,
    pub url: &'static str,
    pub model: &'static str,
    pub cheap_model: &'static str,
}

/// The one Anthropic credential that travels as a bearer token.
pub const ANTHROPIC_TOKEN: &str = "ANTHROPIC_AUTH_TOKEN";

/// Every provider, in the order in which their keys are looked for.
pub const PROVIDERS: &[Provider] = &[
    Provider {
        name: "anthropic",
        protocol: Protocol::Anthropic,
        key_variables: &["ANTHROPIC_API_KEY", ANTHROPIC_TOKEN],
        url_variable: Some("ANTHROPIC_BASE_URL"),
        url: "https://api.anthropic.com",
        model: "claude-sonnet-5-6",
        cheap_model: "claude-haiku-5-5",
    },
    Provider {
        name: "openai",
        protocol: Protocol::OpenAi,
        key_variables: &["OPENAI_API_KEY"],
        url_variable: Some("OPENAI_BASE_URL"),
        url: "https://api.openai.com/v1",
        model: "gpt-6.2-sol",
        cheap_model: "gpt-6-luna",
    },
    Provider {
        name: "gemini",
        protocol: Protocol::Gemini,
        key_variables: &["GOOGLE_API_KEY", "GEMINI_API_KEY"],
        url_variable: Some("GOOGLE_GEMINI_BASE_URL"),
        url: "https://generativelanguage.googleapis.com",
        model: "gemini-3.8-flash",
        cheap_model: "gemini-3.5-flash-lite",
    },
    Provider {
        name: "openrouter",
        protocol: Protocol::OpenRouter,
        key_variables: &["OPENROUTER_API_KEY"],
        url_variable: None,
        url: "https://openrouter.ai/api/v1",
        model: "anthropic/claude-sonnet-5.5",
        cheap_model: "google/gemini-3.5-flash-lite",
    },
];

/// Returns every variable that may hold a key.
pub fn key_variables() -> Vec<&'static str> {
    PROVIDERS
        .iter()
        .flat_map(|provider| provider.key_variables)
        .copied()
        .collect()
}
