//! Sends a request to a provider over HTTP, within limits of time and size, and retries where that
//! may help.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::Value;
use ureq::Agent;
use ureq::http::{HeaderMap, Uri};
use ureq::tls::{RootCerts, TlsConfig};

use super::dialect::Dialect;
use super::proxy::proxy;
use super::response::{self, FailedRequest, Retry};
use super::table::Protocol;
use super::{Choice, Fault, FaultKind, Request, wire};
use crate::error::{Error, Result, describe};
use crate::sys::env::Env;

const MAX_REPLY_BYTES: u64 = 16 << 20;
const RETRIES: u32 = 2;
const FIRST_BACKOFF: Duration = Duration::from_millis(500);
/// A server that asks for a longer wait is left for the job's next try.
const MAX_RETRY_WAIT: Duration = Duration::from_secs(60);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

pub struct Client {
    agent: Agent,
    choice: Choice,
    /// The form of request that the server last accepted.
    dialect: Mutex<Dialect>,
}

impl Client {
    pub fn new(choice: &Choice, env: &Env) -> Result<Self> {
        let uri = choice.base_url.parse::<Uri>().ok().filter(|uri| {
            matches!(uri.scheme_str(), Some("http" | "https")) && uri.query().is_none()
        });
        let Some(uri) = uri else {
            return Err(Error::new(format!(
                "the base URL '{}' is not a plain http:// or https:// address",
                choice.endpoint()
            ))
            .hint("correct it with: git ultragit config set baseUrl URL"));
        };
        if let Some(key) = &choice.key
            && !key.secret.bytes().all(|byte| byte.is_ascii_graphic())
        {
            return Err(Error::new(format!(
                "{} holds a space, a line break or another character that no key has",
                key.variable
            ))
            .hint("set it to the key alone"));
        }
        #[allow(
            deprecated,
            reason = "ring has no post-quantum key exchange, but is small and quick to build"
        )]
        let crypto = rustls::crypto::ring::default_provider();
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(Arc::new(crypto))
            .build();
        let config = Agent::config_builder()
            .tls_config(tls)
            .proxy(proxy(&uri, env)?)
            .max_redirects(0)
            .http_status_as_error(false)
            .timeout_connect(Some(CONNECT_TIMEOUT))
            .user_agent(concat!("ultragit/", env!("CARGO_PKG_VERSION")))
            .build();
        Ok(Self {
            agent: config.into(),
            choice: choice.clone(),
            dialect: Mutex::new(Dialect::full(choice)),
        })
    }

    /// Asks the model, and returns its JSON.
    pub fn complete(&self, request: &Request) -> std::result::Result<Value, Fault> {
        let choice = &self.choice;
        let mut dialect = (self.dialect.lock()).map_or(Dialect::full(choice), |known| *known);
        let mut retries = 0;
        loop {
            let (path, body) = wire::completion(choice, request, dialect);
            let FailedRequest { fault, retry } =
                match self.send(&path, Some(&body.to_string()), choice.timeout) {
                    Ok(reply) => {
                        if let Ok(mut known) = self.dialect.lock() {
                            *known = dialect;
                        }
                        return wire::answer(choice, &reply);
                    }
                    Err(failed) => failed,
                };
            let wait = match retry {
                Retry::Simpler(refusal) => {
                    dialect = dialect.after_refusal(choice, &refusal).ok_or(fault)?;
                    log::debug!("the request was refused; trying again with {dialect:?}");
                    continue;
                }
                Retry::WithBackoff if retries < RETRIES => FIRST_BACKOFF * 2u32.pow(retries),
                Retry::After(wait) if retries < RETRIES && wait <= MAX_RETRY_WAIT => wait,
                _ => return Err(fault),
            };
            log::debug!("{}; trying again in {wait:?}", fault.error);
            std::thread::sleep(wait);
            retries += 1;
        }
    }

    /// Tests the key and the model, once, with nothing from the repository.
    pub fn check(&self, timeout: Duration) -> std::result::Result<(), Fault> {
        let choice = &self.choice;
        let timeout = timeout.min(choice.timeout);
        let get = |path: &str| {
            self.send(path, None, timeout)
                .map_err(|failed| failed.fault)
        };
        wire::key_path(choice).map(get).transpose()?;
        let Some(Err(fault)) = wire::model_path(choice).as_deref().map(get) else {
            return Ok(());
        };
        let is_compatible_server = !choice.is_hosted()
            && matches!(
                choice.provider.protocol,
                Protocol::OpenAi | Protocol::OpenRouter
            );
        // Many such servers list their models, and cannot describe a single one.
        let is_listed = || {
            let list = get("/models").unwrap_or_default();
            list["data"].as_array().is_some_and(|models| {
                models
                    .iter()
                    .any(|model| model["id"] == choice.model.as_str())
            })
        };
        match is_compatible_server && fault.kind != FaultKind::Transient && is_listed() {
            true => Ok(()),
            false => Err(fault),
        }
    }

    fn send(
        &self,
        path: &str,
        body: Option<&str>,
        timeout: Duration,
    ) -> std::result::Result<Value, FailedRequest> {
        let (status, headers, bytes) = self
            .exchange(path, body, timeout)
            .map_err(|cause| self.broken(cause, timeout))?;
        response::read(&self.choice, status, &headers, &bytes)
    }

    fn exchange(
        &self,
        path: &str,
        body: Option<&str>,
        timeout: Duration,
    ) -> std::result::Result<(u16, HeaderMap, Vec<u8>), ureq::Error> {
        let mut request =
            ureq::http::Request::builder().uri(format!("{}{path}", self.choice.base_url));
        for (name, value) in wire::headers(&self.choice) {
            request = request.header(name, value);
        }
        let response = match body {
            Some(body) => {
                let request = request
                    .method("POST")
                    .header("content-type", "application/json");
                self.run(request.body(body)?, timeout)
            }
            None => self.run(request.body(())?, timeout),
        };
        let (head, body) = response?.into_parts();
        let bytes = body
            .into_with_config()
            .limit(MAX_REPLY_BYTES)
            .read_to_vec()?;
        Ok((head.status.as_u16(), head.headers, bytes))
    }

    fn run(
        &self,
        request: ureq::http::Request<impl ureq::AsSendBody>,
        timeout: Duration,
    ) -> std::result::Result<ureq::http::Response<ureq::Body>, ureq::Error> {
        let request = self.agent.configure_request(request);
        self.agent
            .run(request.timeout_global(Some(timeout)).build())
    }

    /// Explains a request that got no whole reply.
    fn broken(&self, cause: ureq::Error, timeout: Duration) -> FailedRequest {
        use std::io::ErrorKind::{BrokenPipe, ConnectionReset, UnexpectedEof};
        let fault = |kind, what: &str| Fault::new(kind, &self.choice, what);
        let unreachable = |why: String| {
            let what = format!("cannot be reached at {} ({why})", self.choice.endpoint());
            fault(FaultKind::Transient, &what).hint("check the network and the base URL")
        };
        let (fault, retry) = match cause {
            ureq::Error::BodyExceedsLimit(_) => (
                fault(FaultKind::Reply, "sent a reply over the limit of 16 MiB"),
                Retry::Never,
            ),
            ureq::Error::Timeout(ureq::Timeout::Connect) => {
                (unreachable("timed out".to_owned()), Retry::Never)
            }
            // The server may still be working, and charging, so the request is not repeated now.
            ureq::Error::Timeout(_) => {
                let what = format!("timed out after {} s", timeout.as_secs());
                let fault = fault(FaultKind::Transient, &what);
                match timeout == self.choice.timeout {
                    true => (
                        fault.hint("allow longer with: git ultragit config set timeout SECONDS"),
                        Retry::Never,
                    ),
                    false => (fault, Retry::Never),
                }
            }
            ureq::Error::Io(cause)
                if matches!(cause.kind(), UnexpectedEof | ConnectionReset | BrokenPipe) =>
            {
                (
                    fault(
                        FaultKind::Transient,
                        "closed the connection before its reply was complete",
                    ),
                    Retry::WithBackoff,
                )
            }
            ureq::Error::Io(cause) => (unreachable(describe(&cause)), Retry::WithBackoff),
            cause => (unreachable(cause.to_string()), Retry::WithBackoff),
        };
        let fault = match self.agent.config().proxy() {
            Some(proxy) if fault.kind == FaultKind::Transient => fault.hint(format!(
                "check the proxy at {}:{}, or list the host in no_proxy",
                proxy.host(),
                proxy.port()
            )),
            _ => fault,
        };
        FailedRequest { fault, retry }
    }
}
