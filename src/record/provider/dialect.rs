//! The optional fields of an OpenAI-style request, on which compatible servers disagree.
//!
//! Some refuse `store`, some know only the older `max_tokens`, and some refuse a cap that is
//! beyond their model's window. A refused request costs nothing, so the client starts with the
//! full form and gives up one field at a time until the server accepts it.

use super::Choice;
use super::table::Protocol;

const CAP: &str = "max_completion_tokens";
const OLDER_CAP: &str = "max_tokens";

#[derive(Debug, Clone, Copy)]
pub struct Dialect {
    /// Whether to send `store: false`.
    pub has_store: bool,
    /// The field that caps the reply. Without one, the server's own limit applies.
    pub cap_field: Option<&'static str>,
}

impl Dialect {
    pub fn full(choice: &Choice) -> Self {
        let is_openai = choice.provider.protocol == Protocol::OpenAi;
        Self {
            has_store: true,
            cap_field: Some(if is_openai { CAP } else { OLDER_CAP }),
        }
    }

    /// Returns what to try after a refusal with this lowercase text, if anything is left.
    pub fn after_refusal(self, choice: &Choice, refusal: &str) -> Option<Self> {
        let without_store = self.has_store.then_some(Self {
            has_store: false,
            ..self
        });
        let with_next_cap = self.cap_field.map(|field| Self {
            cap_field: (field == CAP).then_some(OLDER_CAP),
            ..self
        });
        let is_about_size = ["token", "context"].iter().any(|s| refusal.contains(s));
        match choice.provider.protocol {
            Protocol::Anthropic | Protocol::Gemini => None,
            // OpenAI itself knows every field, though an older model has a lower cap.
            Protocol::OpenAi if choice.is_hosted() => with_next_cap.filter(|_| is_about_size),
            // `store: false` guards the user's code, so it stays while the cause lies elsewhere.
            _ if is_about_size && !refusal.contains("store") => with_next_cap,
            _ => without_store.or(with_next_cap),
        }
    }
}
