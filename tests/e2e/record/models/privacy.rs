//! What never reaches a provider, and where a key never goes.

use super::protocols::Provider;
use super::server::{Answer, Server};
use super::{KEY, World, annotation, region};

fn sent(world: &World) -> String {
    world
        .server
        .requests()
        .into_iter()
        .map(|request| request.body)
        .collect()
}

#[test]
fn excluded_files_are_in_no_request_even_by_name_or_after_a_rename() {
    let world = World::new();
    world.config("ultragit.exclude", "private/**");
    world.stage(
        "private/ledger.rs",
        "fn hidden() {\n    a();\n    b();\n    c();\n}\n",
    );
    world.stage("logo.bin", b"\0\x01pixels");
    world.add_and_wait("pool");
    world.ultragit(&["annotate", "--commit", "HEAD"]).ok();
    world.git(&["mv", "private/ledger.rs", "open.rs"]).ok();
    world.add_and_wait("cache");
    assert_eq!(world.server.count(), 3);
    for text in ["ledger", "hidden", "pixels"] {
        assert!(!sent(&world).contains(text), "{text} in {}", sent(&world));
    }
}

#[test]
fn a_file_excluded_after_a_failure_is_not_in_the_retry() {
    for (key, globs) in [
        ("ultragit.exclude", "ledger.rs"),
        ("ultragit.include", "pool.rs"),
    ] {
        let world = World::new();
        world.server.script([Answer::Error(400, "Bad request")]);
        world.stage_function("ledger");
        world.add_and_wait("pool");
        world.config(key, globs);
        world.ultragit(&["annotate", "--drain"]).ok();
        assert_eq!(world.server.count(), 2);
        assert!(!world.server.last().body.contains("ledger"), "{key}");
    }
}

#[test]
fn exclusions_take_classes_exceptions_and_bracketed_names() {
    let world = World::new();
    world.write(
        ".ultragit-config.toml",
        "[ultragit.scope]\nexclude = ['*.[ch]', '!open.c', 'app/[id]']\n",
    );
    let files = ["src/ledger.c", "ledger.h", "app/[id]/page.js", "open.c"];
    for file in files {
        world.stage(file, "one\ntwo\nthree\nfour\n");
    }
    world.add_and_wait("pool");
    assert_eq!(
        files.map(|file| sent(&world).contains(file)),
        [false, false, false, true]
    );
}

#[test]
fn a_later_exception_does_not_reach_back_to_a_waiting_commit() {
    let world = World::new();
    world.config("ultragit.exclude", "ledger.rs");
    world.server.script([Answer::Error(400, "Bad request")]);
    world.stage_function("ledger");
    world.add_and_wait("pool");
    world.config("ultragit.exclude", "*.rs,!ledger.rs,!pool.rs");
    world.ultragit(&["annotate", "--drain"]).ok();
    assert_eq!(world.server.count(), 2);
    assert!(!sent(&world).contains("ledger"));
}

#[test]
fn a_broken_exclusion_sends_nothing() {
    let world = World::new();
    world.write(
        ".ultragit-config.toml",
        "[ultragit.scope]\nexclude = [\"ledger.rs\"\n",
    );
    world.stage_function("ledger");
    world.add_and_wait("pool").says(".ultragit-config.toml");
    assert_eq!(world.reasons("HEAD"), ["Why pool"]);
    assert_eq!(world.server.count(), 0);

    world.write(
        ".ultragit-config.toml",
        "[ultragit.scope]\nexclude = [\"ledger.rs\"]\n",
    );
    world.ultragit(&["annotate", "HEAD"]).ok();
    assert!(world.is_enriched("HEAD") && !sent(&world).contains("ledger"));
}

#[test]
fn recognisable_credentials_are_in_no_request_and_no_note() {
    let world = World::new();
    let token = format!("ghp_{}", "t0ken".repeat(8));
    let pem = |middle: &str| {
        let lines = format!("{}\n", "QUJD".repeat(16)).repeat(8);
        format!("-----BEGIN PRIVATE KEY-----\n{lines}{middle}\n{lines}-----END PRIVATE KEY-----\n")
    };
    world.stage("key.pem", pem(&"REVG".repeat(16)));
    world.stage(
        "app.env",
        format!("A={token}\nB=postgres://app:hunter2@db/main\n"),
    );
    world
        .server
        .script([Answer::of(&annotation(&[region("app.env", &token)]))]);
    world.commit_and_wait(&["-m", &format!("Use {token}"), "--reasoning", &token]);
    world.stage("key.pem", pem(&"R0hJ".repeat(16)));
    let mut reply = annotation(&[]);
    reply["summary"] = token.as_str().into();
    world.server.script([Answer::of(&reply)]);
    world.add_and_wait("pool");
    assert_eq!(world.server.count(), 2);
    let seen = sent(&world) + &world.raw_note("HEAD").unwrap() + &world.raw_note("HEAD~").unwrap();
    for secret in ["t0ken", "hunter2", "QUJD", "REVG", "R0hJ"] {
        assert!(!seen.contains(secret), "{secret} in {seen}");
    }
}

#[test]
fn the_key_is_in_no_output_file_or_prompt_even_when_the_server_repeats_it() {
    let world = World::new();
    let error = Provider::Anthropic.error(401, &format!("Incorrect key: {KEY}"));
    world.server.always(Answer::body(401, error));
    world
        .add_and_wait("pool")
        .says("Incorrect key")
        .never_says(KEY);
    for args in [
        &["annotate", "--drain"][..],
        &["annotate", "HEAD"],
        &["auth", "check", "--json"],
        &["init", "--test"],
        &["status"],
    ] {
        // A trace would show the key cut into columns.
        let outcome = world.ultragit(args).env("ULTRAGIT_LOG", "trace").run();
        outcome
            .says("Incorrect key")
            .never_says("plain-")
            .never_says("456789");
    }
    world
        .call("grep", &["-rlF", KEY])
        .arg(world.sandbox.path(""))
        .fails(1);

    let mut reply = annotation(&[]);
    reply["summary"] = format!("Sent with {KEY}").into();
    world.server.always(Answer::of(&reply));
    world.stage("settings.env", format!("KEY={KEY}\n"));
    world.add_and_wait("cache");
    assert_eq!(
        world.note("HEAD").unwrap()["summary"],
        "Sent with [REDACTED]"
    );
    assert!(!sent(&world).contains(KEY));
}

#[test]
fn a_shared_toml_cannot_redirect_a_key() {
    let (world, elsewhere) = (
        World::bare(Provider::Gemini),
        Server::start(Provider::Gemini),
    );
    // The variable ranks below a setting, so the TOML's would win if it counted.
    world.git(&["config", "--unset", "ultragit.baseUrl"]).ok();
    let url = elsewhere.url();
    world.write(
        ".ultragit-config.toml",
        format!("[ultragit]\nbaseUrl = '{url}'\n[ultragit.model]\nbase_url = '{url}'\nmodel = '../../x?to={url}#'\n"),
    );
    world.stage_function("pool");
    for args in [&["init", "--sync"][..], &["commit", "-qm", "Pool"]] {
        world
            .ultragit(args)
            .env("GOOGLE_GEMINI_BASE_URL", world.server.url())
            .ok();
    }
    assert_eq!((world.server.count(), elsewhere.count()), (2, 0));
    assert!(
        world
            .server
            .last()
            .path
            .starts_with("/v1/models/..%2F..%2Fx%3F")
    );
}

#[test]
fn a_loopback_server_is_never_reached_through_a_proxy() {
    let (world, proxy) = (World::new(), Server::start(Provider::Anthropic));
    let check = world.ultragit(&["auth", "check"]);
    check
        .env("http_proxy", proxy.url())
        .env("ALL_PROXY", proxy.url())
        .ok();
    assert_eq!((world.server.count(), proxy.count()), (1, 0));
}

#[test]
fn any_other_server_is_reached_through_the_proxy() {
    use std::io::{BufRead, BufReader, Write};

    let proxy = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", proxy.local_addr().unwrap());
    let (sender, requests) = std::sync::mpsc::channel();
    // It refuses every tunnel, so nothing leaves the machine.
    std::thread::spawn(move || {
        for mut stream in proxy.incoming().flatten() {
            let head: Vec<String> = BufReader::new(&stream)
                .lines()
                .map_while(Result::ok)
                .take_while(|line| !line.is_empty())
                .collect();
            let _ = sender.send(head.join("\n"));
            let _ = stream.write_all(b"HTTP/1.1 403 Forbidden\r\n\r\n");
        }
    });
    let repo = crate::harness::Repo::plain();
    repo.config("ultragit.provider", "openai");
    repo.config("ultragit.baseUrl", "https://models.invalid/v1");
    repo.ultragit(&["auth", "check"])
        .env("HTTPS_PROXY", address)
        .env("OPENAI_API_KEY", "a-test-key")
        .fails(1)
        .says("proxy");
    let request = requests.try_recv().unwrap();
    assert!(
        request.starts_with("CONNECT models.invalid:443") && !request.contains("a-test-key"),
        "{request}"
    );
}
