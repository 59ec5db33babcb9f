//! What went wrong with a request, and what the user can do about it.

use serde_json::Value;

use super::Choice;
use crate::error::Error;

const LONGEST_QUOTE: usize = 300;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FaultKind {
    /// An outage, which may pass.
    Transient,
    /// A bad key, a retired model or no credit: every request fails until the user acts.
    Setup,
    /// A fault of this prompt or this reply only.
    Reply,
}

#[derive(Debug, Clone)]
pub struct Fault {
    pub kind: FaultKind,
    pub error: Error,
}

impl Fault {
    /// Builds a fault. `what` continues a sentence that starts with the provider's name.
    pub(super) fn new(kind: FaultKind, choice: &Choice, what: &str) -> Self {
        let error = Error::new(choice.scrub(&format!("{} {what}", choice.provider())));
        Self { kind, error }
    }

    pub(super) fn hint(mut self, hint: impl Into<String>) -> Self {
        self.error = self.error.hint(hint);
        self
    }

    /// Reads an error reply. `error` is its error object, or its text.
    pub(super) fn refused(choice: &Choice, status: u16, error: &Value) -> Self {
        let said = quote(choice, error["message"].as_str().or(error.as_str()));
        let fault =
            |kind, what: &str| Self::new(kind, choice, &format!("{what} (HTTP {status}){said}"));
        // The providers disagree on statuses, so their codes and words count too.
        let text = error.to_string().to_lowercase();
        let mentions = |signs: &[&str]| signs.iter().any(|sign| text.contains(sign));
        let is_client_error = (400..500).contains(&status);

        if status == 401 || is_client_error && mentions(&["api_key_invalid", "api key not valid"]) {
            return match choice.key_source() {
                Some(variable) => {
                    fault(FaultKind::Setup, &format!("rejected the key in {variable}")).hint(
                        format!("put a valid key in {variable}, then run: git ultragit auth check"),
                    )
                }
                None => fault(FaultKind::Setup, "wants a key").hint(format!(
                    "export {}, then run: git ultragit auth check",
                    choice.provider.key_variables.join(" or ")
                )),
            };
        }
        if status == 402 || is_client_error && mentions(&["insufficient_quota", "credit balance"]) {
            return fault(FaultKind::Setup, "says that the account has no credit")
                .hint("add credit, then run: git ultragit annotate --drain");
        }
        // OpenRouter's answer to `require_parameters` is a 404, though it knows the model.
        if status == 404 && mentions(&["requested parameters"]) {
            let what = format!("cannot get structured output from '{}'", choice.model);
            return fault(FaultKind::Reply, &what).hint(format!(
                "choose another model with: git ultragit config set {} NAME",
                choice.model_setting
            ));
        }
        let unknown_model = ["model_not_found", "not a valid model", "invalid model"];
        if matches!(status, 404 | 410) || is_client_error && mentions(&unknown_model) {
            let what = format!(
                "does not know the model '{}', which may be retired",
                choice.model
            );
            let (setting, provider) = (choice.model_setting, choice.provider);
            let is_hosted = choice.is_hosted();
            let current = [provider.model, provider.cheap_model]
                .into_iter()
                .find(|model| *model != choice.model)
                .filter(|_| is_hosted || choice.key.is_some());
            let fault = fault(FaultKind::Setup, &what).hint(format!(
                "choose another with: git ultragit config set {setting} {}",
                current.unwrap_or("NAME")
            ));
            return match is_hosted {
                true => fault,
                false => fault.hint(format!("or check the base URL, {}", choice.endpoint())),
            };
        }
        let too_long = [
            "context_size",
            "context_length",
            "context length",
            "too long",
            "maximum number of tokens",
        ];
        match status {
            300..400 => fault(
                FaultKind::Setup,
                "answered with a redirect, which a key never follows",
            )
            .hint("set the final address with: git ultragit config set baseUrl URL"),
            403 if mentions(&["flagged"]) => fault(FaultKind::Reply, "refused to answer"),
            403 | 405 | 407 => fault(FaultKind::Setup, "denied access").hint(
                "check the key's permissions and the base URL, then run: git ultragit auth check",
            ),
            429 => fault(FaultKind::Transient, "is limiting the rate of requests"),
            408 | 409 | 500.. => fault(FaultKind::Transient, "is unavailable"),
            _ if status == 413 || mentions(&too_long) => {
                fault(FaultKind::Reply, "found the request too long").hint(SMALLER_CHUNKS)
            }
            _ => fault(FaultKind::Reply, "rejected the request"),
        }
    }
}

pub(super) const SMALLER_CHUNKS: &str =
    "send less at a time with: git ultragit config set maxDiffLines N";

/// Formats a server's message as `: ` and one short line, or as nothing if there is none.
pub(super) fn quote(choice: &Choice, said: Option<&str>) -> String {
    // Scrub the text before cutting it, since half a key is not recognised.
    let said = choice.scrub(said.unwrap_or_default());
    let words = said
        .split(|c: char| c.is_whitespace() || c.is_control())
        .filter(|word| !word.is_empty());
    let line: String = words
        .flat_map(|word| std::iter::once(' ').chain(word.chars()))
        .take(LONGEST_QUOTE)
        .collect();
    match line.is_empty() {
        true => line,
        false => format!(":{line}"),
    }
}
