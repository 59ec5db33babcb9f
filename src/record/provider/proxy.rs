//! Chooses the proxy for a provider's address from the environment, as curl does.

use std::net::IpAddr;

use ipnet::IpNet;
use ureq::Proxy;
use ureq::http::Uri;
use wildmatch::WildMatch;

use crate::error::{Error, Result};
use crate::sys::env::Env;

/// Returns the proxy for this address, or `None` for a direct connection.
pub fn proxy(uri: &Uri, env: &Env) -> Result<Option<Proxy>> {
    let host = normalized(uri.host().unwrap_or_default());
    let exceptions = env.get("no_proxy").or_else(|| env.get("NO_PROXY"));
    if is_local(&host) || is_excepted(&host, &exceptions.unwrap_or_default()) {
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
    Proxy::new(address.trim()).map(Some).map_err(|_| {
        Error::new(format!("{name} is not the address of a proxy"))
            .hint("set it to http://HOST:PORT or socks5h://HOST:PORT, or unset it")
    })
}

/// Tells whether the host is this machine, whose servers a proxy could not reach.
fn is_local(host: &str) -> bool {
    let is_own = |address: IpAddr| address.is_loopback() || address.is_unspecified();
    host == "localhost" || host.parse().is_ok_and(is_own)
}

/// Tells whether `no_proxy` names the host, a domain above it, or a network that holds it.
fn is_excepted(host: &str, no_proxy: &str) -> bool {
    let entries = no_proxy.split(|c: char| c == ',' || c.is_whitespace());
    entries.filter(|entry| !entry.is_empty()).any(|written| {
        let entry = normalized(written);
        // Curl takes only a lone `*`, but lists often hold `*.corp.test`, `10.*` or `10.` too.
        if entry.contains('*') {
            return WildMatch::new(&entry).matches(host);
        }
        match host.parse::<IpAddr>() {
            Ok(address) => {
                entry.parse() == Ok(address)
                    || (entry.parse::<IpNet>()).is_ok_and(|network| network.contains(&address))
                    || written.ends_with('.') && host.starts_with(written)
            }
            Err(_) => {
                let domain = entry.trim_start_matches('.');
                host == domain || host.ends_with(&format!(".{domain}"))
            }
        }
    })
}

/// Lowercases a host, and removes an IPv6 address's brackets or a name's final dot.
fn normalized(host: &str) -> String {
    let bare = host.trim_matches(['[', ']']).trim_end_matches('.');
    bare.to_ascii_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_proxy_is_read_as_curl_reads_it() {
        for (no_proxy, host, is_direct) in [
            ("corp.test", "llm.corp.test", true),
            ("corp.test", "corp.test", true),
            ("corp.test", "notcorp.test", false),
            ("corp.test", "corp.test.example", false),
            ("llm.corp.test", "corp.test", false),
            (".corp.test", "llm.corp.test", true),
            (".corp.test", "corp.test", true),
            ("corp.test.", "llm.corp.test", true),
            ("corp.test", "llm.corp.test.", true),
            ("CORP.test", "llm.corp.TEST", true),
            ("*", "llm.corp.test", true),
            ("*.corp.test", "llm.corp.test", true),
            (" a.test , corp.test ", "llm.corp.test", true),
            ("a.test corp.test", "llm.corp.test", true),
            (", ,.", "llm.corp.test", false),
            ("192.0.2.7", "192.0.2.7", true),
            ("192.0.2.7", "192.0.2.70", false),
            ("2.7", "192.0.2.7", false),
            ("192.0.", "192.0.2.7", true),
            ("192.0.2.0/25", "192.0.2.127", true),
            ("192.0.2.0/25", "192.0.2.128", false),
            ("192.0.2.0/33", "192.0.2.0", false),
            ("192.0.2.0/24", "llm.corp.test", false),
            ("2001:db8:0::1", "[2001:db8::1]", true),
            ("[2001:db8::1]", "[2001:db8::1]", true),
            ("2001:db8::/32", "[2001:db8::1]", true),
            ("2001:db8::/48", "[2001:db8:1::1]", false),
        ] {
            let variables = [("all_proxy", "127.0.0.1:1"), ("NO_PROXY", no_proxy)];
            let env = Env::new(variables.map(|(name, value)| (name.into(), value.into())));
            let uri = format!("https://{host}:8443/v1").parse().unwrap();
            let chosen = proxy(&uri, &env).unwrap();
            assert_eq!(chosen.is_none(), is_direct, "{no_proxy} for {host}");
        }
    }
}
