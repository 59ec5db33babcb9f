//! Turning automatic sync on and off.

use std::fs;
use std::net::TcpListener;

use super::*;

const PUBLISHED: &str = "will be published to origin";
const AUTO_SYNC: &str = "[ultragit.sync]\nauto_sync = true\n";

/// The config, the excludes and the hooks.
fn picture(repo: &Repo) -> String {
    let script = "for f in $(find .git/config .git/info .git/hooks .hooks | sort); \
        do echo $f; test ! -x $f || echo x; test ! -f $f || cat $f; done";
    repo.call("sh", &["-c", script]).ok().stdout
}

#[track_caller]
fn publishes(hub: &Repo, repo: &Repo, name: &str) -> bool {
    work(repo, name);
    push(repo);
    quiet(&hub.sandbox);
    holds(hub, &why(name))
}

#[test]
fn disable_and_uninstall_restore_every_byte() {
    let hub = hub();
    let preparations: [fn(&Repo); 4] = [
        |_| {},
        |repo| {
            repo.hook("pre-push", "exit 0");
            for name in ["post-merge", "post-commit"] {
                repo.executable(format!(".git/hooks/{name}"), "#!/usr/bin/perl\nexit 0;\n");
            }
        },
        |repo| repo.config("core.hooksPath", ".hooks"),
        |repo| {
            repo.write(
                ".git/config",
                repo.read(".git/config") + "[remote \"b\"] # odd\nurl=/b\nfetch=a:b",
            )
        },
    ];
    for (n, prepare) in preparations.iter().enumerate() {
        let repo = hub.clone_as(&format!("clone{n}"), &[]);
        prepare(&repo);
        let run = |args: &[&str]| {
            repo.ultragit(args).ok();
            picture(&repo)
        };
        let untouched = picture(&repo);
        assert_ne!(run(&["sync", "enable"]), untouched);
        assert_eq!(run(&["sync", "disable"]), untouched);
        let installed = run(&["init"]);
        let enabled = run(&["sync", "enable"]);
        assert_eq!(run(&["sync", "enable"]), enabled);
        assert_eq!(run(&["init"]), enabled);
        assert_eq!(run(&["sync", "disable"]), installed);
        run(&["sync", "enable"]);
        assert_eq!(run(&["uninstall"]), untouched);
    }
}

#[test]
fn uninstall_finds_the_refspec_of_a_renamed_remote_and_drops_our_refs() {
    let hub = hub();
    share(&manual(&hub, "author"), "pool");
    let repo = member(&hub, "one");
    repo.git(&["fetch", "-q"]).ok();
    repo.git(&["remote", "rename", "origin", "hub"]).ok();
    repo.ultragit(&["uninstall"]).ok();
    let refspecs = repo.git(&["config", "--get-all", "remote.hub.fetch"]).ok();
    assert_eq!(refspecs.text(), "+refs/heads/*:refs/remotes/hub/*");
    assert_eq!(refs(&repo, "refs/ultragit"), "");
    assert_eq!(repo.reasons("HEAD"), [why("pool")]);
}

#[test]
fn a_remote_without_a_refspec_gets_none() {
    let hub = hub();
    let repo = member(&hub, "one");
    repo.config("remote.bare.url", &hub.url());
    repo.ultragit(&["sync", "enable"]).ok().says(PUBLISHED);
    repo.git(&["config", "remote.bare.fetch"]).fails(1);
}

#[test]
fn init_in_a_fresh_clone_finds_the_notes_and_says_that_it_will_publish() {
    let hub = hub();
    share(&manual(&hub, "author"), "pool");
    let repo = hub.clone_as("one", &[]);
    let before = picture(&repo);
    repo.ultragit(&["init", "--dry-run"]).ok().says("autoSync");
    assert_eq!((picture(&repo), repo.raw_note("HEAD")), (before, None));
    repo.ultragit(&["init"]).ok().stdout_has(PUBLISHED);
    assert_eq!(repo.reasons("HEAD"), [why("pool")]);
    assert!(publishes(&hub, &repo, "cache"));
    assert_eq!(
        repo.ultragit(&["sync", "status", "--json"]).ok().json()["ok"],
        true
    );
}

#[test]
fn the_toml_turns_sync_on_only_through_init() {
    let hub = hub();
    let repo = member(&hub, "one");
    repo.write(".ultragit-config.toml", AUTO_SYNC);
    assert!(!publishes(&hub, &repo, "cache"));
    repo.ultragit(&["init"]).ok().stdout_has(PUBLISHED);
    assert!(publishes(&hub, &repo, "pool"));
}

#[test]
fn init_keeps_to_no_publish_and_to_disable() {
    let choices: [&[&str]; 3] = [
        &["init", "--no-publish"],
        &["sync", "disable"],
        &["config", "set", "autoSync", "false"],
    ];
    for choice in choices {
        let hub = hub();
        share(&manual(&hub, "author"), "pool");
        let repo = hub.clone_as("one", &[]);
        repo.write(".ultragit-config.toml", AUTO_SYNC);
        repo.ultragit(choice).ok().never_says(PUBLISHED);
        repo.ultragit(&["init"]).ok().never_says(PUBLISHED);
        assert_eq!(repo.raw_note("HEAD").is_some(), choice[0] != "sync");
        assert!(!publishes(&hub, &repo, "cache"));
        repo.ultragit(&["status"]).ok();
        repo.ultragit(&["sync", "enable"]).ok();
        assert!(publishes(&hub, &repo, "later"));
        repo.ultragit(choice).ok();
        assert!(!publishes(&hub, &repo, "last"));
    }
}

#[test]
fn disable_outweighs_the_global_config() {
    let hub = hub();
    hub.sandbox
        .git(&["config", "--global", "ultragit.autoSync", "true"])
        .ok();
    let repo = member(&hub, "one");
    assert!(publishes(&hub, &repo, "pool"));
    repo.ultragit(&["sync", "disable"]).ok();
    assert_eq!(
        repo.git(&["config", "ultragit.autoSync"]).ok().text(),
        "false"
    );
}

#[test]
fn init_succeeds_with_a_remote_that_is_gone_or_silent() {
    let repo = Repo::plain().seeded();
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("git://{}/hub.git", silent.local_addr().unwrap());
    repo.git(&["remote", "add", "origin", &url]).ok();
    repo.git(&["remote", "add", "gone", "/nowhere"]).ok();
    repo.ultragit(&["init"])
        .ok()
        .says("is ready")
        .says("sync enable")
        .never_says(PUBLISHED);
    repo.write(".ultragit-config.toml", AUTO_SYNC);
    repo.ultragit(&["init"])
        .ok()
        .says(PUBLISHED)
        .says("origin could not be asked");
    repo.ultragit(&["status"]).ok();
}

#[test]
fn no_hooks_leaves_the_sync_hooks_to_the_user_too() {
    let repo = hub().clone_as("one", &[]);
    repo.ultragit(&["init", "--no-hooks"]).ok();
    repo.ultragit(&["sync", "enable"])
        .ok()
        .says("git ultragit hook pre-push");
    assert!(!repo.path(".git/hooks/pre-push").exists());
    repo.ultragit(&["status"]).ok();
}

#[test]
fn status_counts_what_waits_and_notices_a_lost_hook() {
    let hub = hub();
    let repo = manual(&hub, "one");
    work(&repo, "pool");
    push(&repo);
    work(&repo, "plan");
    work(&repo, "idea");
    repo.settle();
    repo.ultragit(&["sync", "status"])
        .ok()
        .says("1 unpublished")
        .says("2 private");
    repo.ultragit(&["sync", "enable"]).ok();
    fs::remove_file(repo.path(".git/hooks/pre-push")).unwrap();
    repo.ultragit(&["status"]).fails(1).says("pre-push");
    repo.ultragit(&["sync", "status"]).fails(1).says("pre-push");
    repo.ultragit(&["init"]).ok();
    repo.ultragit(&["status"]).ok();
}
