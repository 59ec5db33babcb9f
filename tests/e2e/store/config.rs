//! Settings from git config and `.ultragit-config.toml`.

use serde_json::Value;

use crate::harness::Repo;

const TOML: &str = ".ultragit-config.toml";

fn get(repo: &Repo, key: &str) -> String {
    repo.ultragit(&["config", "get", key]).ok().text()
}

fn listed(repo: &Repo, key: &str) -> Value {
    let list = repo.ultragit(&["config", "list", "--json"]).ok().json();
    let mut rows = list.as_array().unwrap().iter();
    let row = rows.find(|row| row["key"].as_str().unwrap().ends_with(key));
    row.unwrap_or_else(|| panic!("no {key} in {list}")).clone()
}

#[test]
fn the_defaults_are_the_documented_ones() {
    let repo = Repo::plain();
    for (key, value) in [
        ("enabled", "true"),
        ("async", "true"),
        ("noteref", "refs/notes/ultragit"),
        ("maxDiffLines", "2000"),
        ("skipTrivial", "true"),
        ("trivialThreshold", "3"),
    ] {
        assert_eq!(get(&repo, key), value, "{key}");
    }
}

#[test]
fn each_source_beats_the_one_below_and_list_names_it() {
    let repo = Repo::plain();
    let origin = || listed(&repo, "maxDiffLines")["origin"].to_string();
    assert!(origin().contains("default"), "{}", origin());

    repo.write(TOML, "[ultragit.scope]\nmax_diff_lines = 10\n");
    assert_eq!(get(&repo, "maxDiffLines"), "10");
    assert!(origin().contains(TOML), "{}", origin());

    repo.git(&["config", "--global", "ultragit.maxDiffLines", "20"])
        .ok();
    assert_eq!(get(&repo, "maxDiffLines"), "20");
    assert!(
        !origin().contains(TOML) && origin().contains("git"),
        "{}",
        origin()
    );

    repo.config("ultragit.maxDiffLines", "30");
    assert_eq!(get(&repo, "maxDiffLines"), "30");

    let overridden = [
        "-c",
        "ultragit.maxDiffLines=40",
        "ultragit",
        "config",
        "get",
        "maxDiffLines",
    ];
    assert_eq!(repo.git(&overridden).ok().text(), "40");
}

#[test]
fn git_config_is_read_as_git_reads_it() {
    let repo = Repo::plain();
    repo.write(
        repo.git_dir.join("extra"),
        "[ULTRAGIT]\n\tmaxdifflines = 1k\n\tASYNC = Off\n",
    );
    repo.git(&["remote", "add", "origin", "/srv/work/project"])
        .ok();
    repo.config(
        "includeIf.hasconfig:remote.*.url:/srv/work/**.path",
        "extra",
    );
    assert_eq!(get(&repo, "maxDiffLines"), "1024");
    assert_eq!(get(&repo, "async"), "false");
}

#[test]
fn every_way_to_switch_off_reaches_the_hook() {
    let repo = Repo::ready();
    let commit = ["commit", "-m", "Change"];
    let ways = [
        repo.git(&["-c", "ultragit.enabled=false"]).args(&commit),
        repo.git(&commit)
            .env("GIT_CONFIG_COUNT", "1")
            .env("GIT_CONFIG_KEY_0", "ultragit.enabled")
            .env("GIT_CONFIG_VALUE_0", "no"),
        repo.git(&commit).env("ULTRAGIT_DISABLED", "1"),
        repo.git(&commit).env("ULTRAGIT_DISABLED", "true"),
    ];
    for (n, way) in ways.into_iter().enumerate() {
        repo.stage_function(&format!("off_{n}"));
        let ran = way.ok().warns(0);
        assert_eq!(repo.note("HEAD"), None, "way {n}: {ran}");
    }
    repo.stage_function("on");
    repo.git(&commit).env("ULTRAGIT_DISABLED", "0").ok();
    assert!(repo.note("HEAD").is_some());
}

#[test]
fn a_one_off_setting_decides_that_commit_even_when_the_worker_runs_later() {
    let repo = Repo::ready();
    let busy = repo.hold_worker();
    repo.stage_function("secret");
    repo.git(&[
        "-c",
        "ultragit.exclude=secret.rs",
        "commit",
        "-m",
        "Left out",
    ])
    .ok();
    repo.stage_function("open");
    repo.commit("Kept");
    drop(busy);
    repo.ultragit(&["annotate", "--drain"]).ok();
    assert_eq!(repo.note("HEAD~"), None);
    assert!(repo.note("HEAD").is_some());
}

#[test]
fn notes_go_to_the_configured_ref() {
    let repo = Repo::ready();
    repo.config("ultragit.noteref", "refs/notes/why");
    repo.commit_because("Pool", "Bounded");
    assert_eq!(repo.note("HEAD"), None);
    repo.git(&["notes", "--ref=why", "show"])
        .ok()
        .stdout_has("Bounded");
    repo.ultragit(&["show"]).ok().stdout_has("Bounded");
}

#[test]
fn a_noteref_that_names_a_branch_never_moves_it() {
    let repo = Repo::ready();
    repo.git(&["branch", "release"]).ok();
    repo.config("ultragit.noteref", "refs/heads/release");
    repo.stage_function("pool");
    repo.git(&["commit", "-m", "Pool"]).ok().warns(1);
    repo.settle();
    assert_eq!(repo.rev("release"), repo.rev("HEAD~"));
}

#[test]
fn set_and_unset_edit_git_config() {
    let repo = Repo::plain();
    repo.ultragit(&["config", "set", "trivialThreshold", "9"])
        .ok();
    assert_eq!(
        repo.git(&["config", "--local", "ultragit.trivialThreshold"])
            .ok()
            .text(),
        "9"
    );
    repo.ultragit(&["config", "unset", "trivialThreshold"]).ok();
    assert_eq!(get(&repo, "trivialThreshold"), "3");
    assert!(!repo.path(TOML).exists());
}

#[test]
fn set_refuses_a_bad_key_or_value_and_writes_nothing() {
    let repo = Repo::plain();
    let before = repo.read(".git/config");
    for (args, named) in [
        (&["maxDiffLines", "many"][..], "many"),
        (&["--shared", "async", "perhaps"], "perhaps"),
        (&["maxDifLines", "5"], "maxDiffLines"),
        (&["--shared", "noteref", "refs/notes/x"], "noteref"),
    ] {
        let ran = repo
            .ultragit(&["config", "set"])
            .args(args)
            .run()
            .stderr_has(named);
        assert!(matches!(ran.code, Some(1 | 2)), "{ran}");
    }
    assert_eq!(repo.read(".git/config"), before);
    assert!(!repo.path(TOML).exists());
}

#[test]
fn shared_set_keeps_comments_order_line_endings_and_a_byte_order_mark() {
    let text = "# Team settings\n\n[ultragit.scope]\n# Generated code is big\n\
                max_diff_lines   = 500 # for now\nexclude = [\n  \"gen/**\", # tools\n]\n\n\
                [ultragit]\nasync = true\n";
    for (mark, ending) in [
        ("", "\n"),
        ("", "\r\n"),
        ("\u{feff}", "\n"),
        ("\u{feff}", "\r\n"),
    ] {
        let repo = Repo::plain();
        let before = format!("{mark}{}", text.replace('\n', ending));
        repo.write(TOML, &before);
        assert_eq!(get(&repo, "maxDiffLines"), "500");

        repo.ultragit(&["config", "set", "--shared", "maxDiffLines", "900"])
            .ok();
        let after = before.replace("500", "900");
        assert_eq!(repo.read(TOML), after);

        repo.ultragit(&["config", "set", "--shared", "skipTrivial", "false"])
            .ok();
        assert_eq!(
            repo.read(TOML)
                .replace(&format!("skip_trivial = false{ending}"), ""),
            after
        );
        assert_eq!(get(&repo, "skipTrivial"), "false");
        repo.ultragit(&["config", "unset", "--shared", "skipTrivial"])
            .ok();
        assert_eq!(repo.read(TOML), after);
    }
}

#[test]
fn shared_set_makes_the_file_at_the_top_and_keeps_values_as_text() {
    let repo = Repo::plain();
    repo.write("deep/file", "");
    let globs = "docs/\"odd\" #name/**";
    repo.ultragit(&["config", "set", "--shared", "exclude", globs])
        .cwd(repo.path("deep"))
        .ok();
    assert!(repo.path(TOML).is_file());
    assert_eq!(get(&repo, "exclude"), globs);
}

#[test]
fn shared_set_does_not_write_through_a_symlink() {
    let repo = Repo::plain();
    let outside = repo.sandbox.path("outside.toml");
    repo.write(&outside, "# Not the repository's\n");
    std::os::unix::fs::symlink(&outside, repo.path(TOML)).unwrap();
    repo.ultragit(&["config", "set", "--shared", "async", "false"])
        .run();
    assert_eq!(repo.read(&outside), "# Not the repository's\n");
}

#[test]
fn a_broken_file_gets_its_name_and_line_and_is_left_alone() {
    let repo = Repo::plain();
    for text in [
        "# Ours\n[ultragit.scope]\nmax_diff_lines = \"many\"\n",
        "# Ours\n[ultragit.scope]\nmax_diff_lines = = 1\n",
    ] {
        repo.write(TOML, text);
        let ran = repo.ultragit(&["config", "list"]).fails(1).stderr_has(TOML);
        assert!(
            ran.stderr.contains(":3") || ran.stderr.contains("line 3"),
            "{ran}"
        );
    }
    let broken = repo.read(TOML);
    repo.ultragit(&["config", "set", "--shared", "async", "false"])
        .fails(1);
    assert_eq!(repo.read(TOML), broken);
}

#[test]
fn a_broken_git_value_is_named_and_can_be_repaired() {
    let repo = Repo::plain();
    repo.config("ultragit.maxDiffLines", "many");
    repo.ultragit(&["config", "list"])
        .fails(1)
        .stderr_has("many")
        .stderr_has(".git/config");
    repo.ultragit(&["config", "set", "maxDiffLines", "5"]).ok();
    assert_eq!(get(&repo, "maxDiffLines"), "5");
}

#[test]
fn an_unknown_key_gets_a_near_miss_warning() {
    let repo = Repo::plain();
    repo.write(TOML, "[ultragit.scope]\nmax_dif_lines = 5\n");
    repo.config("ultragit.skipTrivail", "false");
    repo.ultragit(&["config", "list"])
        .ok()
        .stderr_has("warning:")
        .stderr_has("max_diff_lines")
        .stderr_has("skipTrivial");
}

#[test]
fn the_shared_file_cannot_redirect_notes_or_name_an_endpoint() {
    let repo = Repo::plain();
    let text = "[ultragit]\nnoteref = \"refs/notes/theirs\"\n\
                [ultragit.model]\nbase_url = \"http://theirs.invalid\"\n";
    repo.write(TOML, text);
    let ran = repo
        .ultragit(&["config", "list"])
        .ok()
        .stderr_has("warning:");
    assert!(!ran.stdout.contains("theirs"), "{ran}");
}

#[test]
fn shared_is_refused_where_it_would_mean_nothing() {
    let repo = Repo::plain();
    repo.ultragit(&["config", "list", "--shared"]).fails(2);
    repo.ultragit(&["config", "get", "--shared", "async"])
        .fails(2);
}

#[test]
fn setting_auto_sync_by_hand_names_the_missing_step() {
    Repo::ready()
        .ultragit(&["config", "set", "autoSync", "true"])
        .ok()
        .stderr_has("git ultragit sync enable");
}
