//! Which provider, model and key to use. Nothing here touches the network.

use std::fmt;
use std::time::Duration;

use super::table::{PROVIDERS, Provider};
use crate::error::{Error, Result};
use crate::store::config::{Config, ProviderSetting};
use crate::sys::env::Env;
use crate::sys::redact::redact;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// The user has not asked for this call, so only a pinned provider counts.
    Hook,
    ByHand,
    Backfill,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Choice {
    pub(super) provider: &'static Provider,
    pub(super) model: String,
    /// The setting that picks another model.
    pub(super) model_setting: &'static str,
    pub(super) key: Option<ApiKey>,
    /// The server's address, without a final slash.
    pub(super) base_url: String,
    pub(super) timeout: Duration,
}

#[derive(Clone, PartialEq, Eq)]
pub(super) struct ApiKey {
    pub variable: &'static str,
    pub secret: String,
}

impl fmt::Debug for ApiKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "${}", self.variable)
    }
}

/// Returns the provider to ask, or `None` where notes stay local.
pub fn choose(config: &Config, env: &Env, purpose: Purpose) -> Result<Option<Choice>> {
    let found = match config.provider() {
        ProviderSetting::Auto if purpose == Purpose::Hook => None,
        ProviderSetting::Auto => PROVIDERS.iter().find(|each| key(each, env).is_some()),
        ProviderSetting::None => None,
        pinned => PROVIDERS.iter().find(|each| each.name == pinned.name()),
    };
    let Some(provider) = found else {
        return Ok(None);
    };
    let own_url = config
        .base_url()
        .map(str::to_owned)
        .or_else(|| env.get(provider.url_variable?))
        .map(|url| url.trim().trim_end_matches('/').to_owned())
        .filter(|url| !url.is_empty() && url != provider.url);
    let key = key(provider, env);
    if key.is_none() && own_url.is_none() {
        return Err(Error::new(format!(
            "the provider is {}, but {} is not set",
            provider.name,
            provider.key_variables.join(" or ")
        ))
        .hint("export it where git runs, or keep notes local with: git ultragit config set provider none"));
    }
    let usual = config.model().unwrap_or(provider.model);
    let (model, model_setting) = match (purpose, config.backfill_model()) {
        (Purpose::Backfill, Some(model)) => (model, "backfillModel"),
        // Another server need not have the provider's cheap model.
        (Purpose::Backfill, None) if own_url.is_none() => (provider.cheap_model, "backfillModel"),
        _ => (usual, "model"),
    };
    Ok(Some(Choice {
        provider,
        model: model.to_owned(),
        model_setting,
        key,
        base_url: own_url.unwrap_or_else(|| provider.url.to_owned()),
        timeout: config.timeout(),
    }))
}

fn key(provider: &Provider, env: &Env) -> Option<ApiKey> {
    provider.key_variables.iter().find_map(|&variable| {
        // A key read from a file often brings its line ending or byte order mark along.
        let is_padding = |c: char| c.is_whitespace() || c == '\u{feff}';
        let secret = env.get(variable)?.trim_matches(is_padding).to_owned();
        (!secret.is_empty()).then_some(ApiKey { variable, secret })
    })
}

impl Choice {
    /// Returns `<provider>/<model>`, as a note's provenance names it.
    pub fn annotator(&self) -> String {
        format!("{}/{}", self.provider.name, self.model)
    }

    pub fn provider(&self) -> &'static str {
        self.provider.name
    }

    pub fn model(&self) -> &str {
        &self.model
    }

    /// Returns the variable that holds the key, if there is a key.
    pub fn key_source(&self) -> Option<&'static str> {
        self.key.as_ref().map(|key| key.variable)
    }

    /// Returns where requests go, fit to print.
    pub fn endpoint(&self) -> String {
        self.scrub(&self.base_url)
    }

    /// Tells whether requests go to the provider itself, and not to a server that speaks its
    /// protocol.
    pub(super) fn is_hosted(&self) -> bool {
        self.base_url == self.provider.url
    }

    /// Returns the text without this key or any recognisable credential.
    pub(super) fn scrub(&self, text: &str) -> String {
        redact(&self.without_key(text)).into_owned()
    }

    pub(super) fn without_key(&self, text: &str) -> String {
        // Local servers take placeholders such as "x", which would match everywhere.
        match self.key.as_ref().filter(|key| key.secret.len() >= 8) {
            Some(key) => text.replace(&key.secret, "[REDACTED]"),
            None => text.to_owned(),
        }
    }
}
