//! `git ultragit check` at a prompt, and what `show` and `log` say of assumptions.

use super::*;

#[test]
fn a_finding_says_what_changed_who_relies_on_it_and_why() {
    for repo in [noted(), untouched()] {
        repo.ultragit(&["check"]).ok().stdout_has("(1 watched)");
        set_timeout(&repo, 60);
        let origin = format!("Test Author in {:.8}", repo.rev("HEAD"));
        (repo.ultragit(&["check"]).fails(3))
            .stdout_has(&format!("config/app.py:2  {CHANGE}  edited"))
            .stdout_has("is_expired (jobs/lease.py:1) assumes:")
            .stdout_has(&format!("│ {ASSUMES}"))
            .stdout_has(WHY)
            .stdout_has(&origin);
    }
}

#[test]
fn a_renamed_or_deleted_target_is_called_so() {
    for (settings, words) in [
        ("WORKERS = 4\nHTTP_TIMEOUT = 25\n", "renamed"),
        ("WORKERS = 4\n", "deleted"),
    ] {
        let repo = noted();
        repo.write("config/app.py", settings);
        let found = repo.ultragit(&["check"]).fails(3);
        found.stdout_has("REQUEST_TIMEOUT").stdout_has(words);
    }
}

/// A repository in which a message assumes that `max_jobs` in this file is 25.
fn relying_on_key(file: &str, text: &str) -> Repo {
    let repo = Repo::plain().seeded();
    repo.stage(file, text);
    repo.commit("Add the settings");
    repo.stage("jobs/lease.py", LEASE);
    repo.commit(&format!(
        "Expire leases\n\nAssumes: max_jobs in {file} is 25"
    ));
    repo
}

#[test]
fn a_key_in_the_settings_of_a_python_tool_is_read_as_ini() {
    for file in [".flake8", ".pylintrc", ".coveragerc"] {
        let repo = relying_on_key(file, "[main]\nmax_jobs = 25\n");
        repo.write(
            file,
            "[main]\n; max_jobs is tuned\nmax_jobs: 25\n[other]\nmax_jobs = 1\n",
        );
        repo.ultragit(&["check"]).ok().stdout_has("(1 watched)");
        repo.write(file, "[main]\nmax_jobs = 60\n");
        let found = repo.ultragit(&["check"]).fails(3);
        found.stdout_has("max_jobs: 25 → 60");
    }
}

#[test]
fn a_file_that_no_longer_parses_is_named_as_the_cause() {
    for (file, format, sound, broken, emptied) in [
        (
            "app.json",
            "JSON",
            "{\"max_jobs\": 25}",
            "{\"max_jobs\": 25",
            "{}",
        ),
        (
            "app.yaml",
            "YAML",
            "max_jobs: 25\n",
            "max_jobs: 25\nhosts: [a\n",
            "{}",
        ),
        (
            "app.toml",
            "TOML",
            "max_jobs = 25\n",
            "max_jobs = 25\n[hosts\n",
            "",
        ),
    ] {
        let repo = relying_on_key(file, sound);
        let cause = format!("its file does not parse as {format}");
        repo.write(file, broken);
        for output in ["text", "github", "gitlab", "sarif", "markdown"] {
            let found = repo.ultragit(&["check", "--format", output]).fails(3);
            found.stdout_has(&cause).never_says("deleted");
        }
        let json = repo.ultragit(&["check", "--json"]).fails(3).json();
        assert_eq!(json["dependents"][0]["change"], "edited");
        assert_eq!(json["dependents"][0]["unreadable"], cause);
        repo.write(file, emptied);
        let found = repo.ultragit(&["check"]).fails(3);
        found.stdout_has("deleted").never_says("does not parse");
    }
}

#[test]
fn with_no_notes_it_says_that_it_checked_the_messages_alone() {
    let (bare, noted) = (untouched(), noted());
    for format in ["text", "github", "gitlab", "sarif", "markdown"] {
        let check = |repo: &Repo| repo.ultragit(&["check", "--format", format]).ok();
        check(&bare).says("only commit messages");
        check(&noted).never_says("only commit messages");
    }
    let json = bare.ultragit(&["check", "--json"]).ok().json();
    assert_eq!(json["has_notes"], false);
}

#[test]
fn the_branch_a_range_and_the_index_are_each_checked_alone() {
    let repo = noted();
    repo.git(&["switch", "-qc", "topic"]).ok();
    set_timeout(&repo, 60);
    repo.ultragit(&["check", "--staged"]).ok();
    repo.git(&["add", "."]).ok();
    repo.ultragit(&["check", "--staged"]).fails(3);
    repo.ultragit(&["check", "main..HEAD"]).ok();
    repo.commit("Allow slow reports");
    repo.commit("More");
    repo.ultragit(&["check", "--staged"]).ok();
    repo.ultragit(&["check", "HEAD"]).ok();
    for range in [&[][..], &["main..HEAD"], &["HEAD~"]] {
        repo.ultragit(&["check"]).args(range).fails(3);
    }
}

#[test]
fn the_next_step_clears_the_finding_in_every_situation() {
    type Project = fn() -> Repo;
    let situations: [(Project, bool, bool); 4] = [
        (noted, false, false),
        (noted, true, false),
        (noted, true, true),
        (untouched, true, false),
    ];
    for (project, is_committed, has_later_edit) in situations {
        let repo = project();
        repo.git(&["switch", "-qc", "topic"]).ok();
        set_timeout(&repo, 60);
        if is_committed {
            commit(&repo, &["-qam", "Allow slow reports"]).ok();
            repo.commit("More");
        }
        if has_later_edit {
            set_timeout(&repo, 90);
        }
        follow_next_step(&repo, &repo.ultragit(&["check"]).fails(3).stdout);
        repo.ultragit(&["check"]).ok().stdout_has("acknowledged");
    }
}

#[test]
fn a_check_that_cannot_look_fails_in_every_format_and_prints_no_result() {
    let repo = noted();
    repo.commit("More");
    repo.commit("Yet more");
    let shallow = repo.clone_as("shallow", &["--depth=2"]);
    for format in ["text", "json", "github", "gitlab", "sarif", "markdown"] {
        let check = shallow.ultragit(&["check", "HEAD", "--format", format]);
        assert_eq!(check.fails(1).stderr_has("shallow").stdout, "");
    }
    shallow.ultragit(&["check", "--all"]).fails(1);
    repo.put_note("HEAD~2", "{ not a note");
    repo.ultragit(&["check", "--all"]).fails(1);
}

#[test]
fn flags_that_contradict_each_other_are_refused() {
    let repo = Repo::plain().seeded();
    for args in [
        "--format=xml",
        "--format=sarif --json",
        "--staged HEAD",
        "--staged --all",
    ] {
        let args: Vec<_> = args.split(' ').collect();
        repo.ultragit(&["check"]).args(&args).fails(2);
    }
}

#[test]
fn show_and_the_pull_request_draft_say_what_was_touched_and_what_was_waived() {
    let repo = untouched();
    repo.git(&["switch", "-qc", "topic"]).ok();
    set_timeout(&repo, 60);
    commit(&repo, &["-qam", "Allow slow reports"]).ok();
    let shown = repo.ultragit(&["show"]).ok();
    shown
        .stdout_has("Touches: REQUEST_TIMEOUT")
        .stdout_has(ASSUMES);
    let draft = || repo.ultragit(&["log", "--markdown"]).ok();
    draft().stdout_has("`25` → `60`, **not acknowledged**");

    let trailer = format!("Ultragit-Ack: {}", id(&repo));
    commit(&repo, &["--amend", "--no-edit", "--trailer", &trailer]).ok();
    repo.ultragit(&["show"])
        .ok()
        .stdout_has("Waives: REQUEST_TIMEOUT");
    draft().stdout_has(&format!("acknowledged in {:.8}", repo.rev("HEAD")));
}
