//! The way to a provider through the environment's proxy.

use std::net::IpAddr;

use ureq::Proxy;
use ureq::http::Uri;

use crate::env::Env;
use crate::error::{Error, Result};

/// The environment's proxy, which could not reach this machine's own servers.
pub fn proxy(uri: &Uri, env: &Env) -> Result<Option<Proxy>> {
    let host = uri.host().unwrap_or_default().trim_matches(['[', ']']);
    let is_local = |address: IpAddr| address.is_loopback() || address.is_unspecified();
    if host.eq_ignore_ascii_case("localhost") || host.parse().is_ok_and(is_local) {
        return Ok(None);
    }
    let own = match uri.scheme_str() {
        Some("https") => ["https_proxy", "HTTPS_PROXY"],
        _ => ["http_proxy", "HTTP_PROXY"],
    };
    let mut names = own.into_iter().chain(["all_proxy", "ALL_PROXY"]);
    let Some((name, address)) = names.find_map(|name| Some((name, env.get(name)?))) else {
        return Ok(None);
    };
    let unusable = |_| {
        Error::new(format!("{name} is not the address of a proxy"))
            .hint("set it to http://HOST:PORT, or unset it")
    };
    // Only a builder takes exceptions, and only `new` takes an address.
    let given = Proxy::new(address.trim()).map_err(unusable)?;
    let mut proxy = Proxy::builder(given.protocol())
        .host(given.host())
        .port(given.port());
    if let Some(user) = given.username() {
        proxy = proxy
            .username(user)
            .password(given.password().unwrap_or_default());
    }
    let exceptions = env.get("no_proxy").or_else(|| env.get("NO_PROXY"));
    for exception in exceptions.unwrap_or_default().split(',') {
        proxy = proxy.no_proxy(exception.trim());
    }
    proxy.build().map(Some).map_err(unusable)
}
