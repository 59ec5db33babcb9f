//! `reason add`

use super::*;

const FOUND: &str = "The broker needs a warm socket";

#[test]
fn an_added_reason_shows_on_its_definition_alone_and_follows_it() {
    let repo = project();
    replace(&repo, "jobs.py", "start_second(2)", "start_second(3)");
    repo.commit("Tune");
    reason(&repo, &["add", "jobs.py", "start", "--reasoning", FOUND]);
    // The second line is older than the commit that holds the reason.
    for place in ["jobs.py", "jobs.py:start", "jobs.py:2", "."] {
        read(&repo, &[place]).says(FOUND);
    }
    read(&repo, &["jobs.py", "stop"]).never_says(FOUND);
    read(&repo, &["settings.py"]).never_says(FOUND);
    repo.ultragit(&["search", "warm socket"]).ok().says(FOUND);

    replace(&repo, "jobs.py", "def start", "import os\n\n\ndef begin");
    repo.commit("Rename the function");
    read(&repo, &["jobs.py", "begin"]).says(FOUND);
    sh(
        &repo,
        "git mv jobs.py work.py; git commit -qm 'Rename the file'",
    );
    read(&repo, &["work.py", "begin"]).says(FOUND);
    read(&repo, &["work.py", "stop"]).never_says(FOUND);
}

#[test]
fn it_moves_to_another_file_with_its_definition_but_not_to_a_namesake() {
    let repo = project();
    reason(&repo, &["add", "jobs.py", "start", "--reasoning", FOUND]);
    repo.stage("copy.py", function("start"));
    repo.commit("Copy");
    read(&repo, &["copy.py"]).never_says(FOUND);
    sh(&repo, "git rm -q copy.py; git commit -qm 'Remove the copy'");
    repo.stage("jobs.py", function("stop"));
    repo.stage("boot.py", function("boot") + &function("start"));
    repo.stage("other.py", "def start():\n    something_else()\n");
    repo.commit("Move");
    read(&repo, &["boot.py", "start"]).says(FOUND);
    read(&repo, &["jobs.py"]).never_says(FOUND);
    read(&repo, &["other.py"]).never_says(FOUND);
}

#[test]
fn a_reason_for_one_line_stays_off_the_rest_of_its_commit_and_follows_a_new_value() {
    let repo = project();
    reason(
        &repo,
        &["add", "settings.py", "-L", "2", "--reasoning", FOUND],
    );
    repo.stage("notes.txt", "first line\nwait for 5 seconds\nlast line\n");
    repo.commit("Write notes");
    reason(
        &repo,
        &["add", "notes.txt:2", "--reasoning", "Polling is slow"],
    );
    read(&repo, &["settings.py:1"]).never_says(FOUND);
    read(&repo, &["jobs.py"]).never_says(FOUND);

    repo.stage(
        "settings.py",
        format!("import os\n{}", SETTINGS.replace("25", "60")),
    );
    repo.stage(
        "notes.txt",
        "title\nfirst line\nwait for 9 seconds\nlast line\n",
    );
    repo.commit("Wait longer");
    read(&repo, &["settings.py:3"]).says(FOUND);
    read(&repo, &["settings.py:2"]).never_says(FOUND);
    read(&repo, &["notes.txt:3"]).says("Polling");
    read(&repo, &["notes.txt:2"]).never_says("Polling");
}

#[test]
fn its_assumption_is_about_todays_tree_and_survives_rewrites_of_its_commit() {
    let repo = project();
    repo.git(&["switch", "-qc", "topic"]).ok();
    replace(&repo, "settings.py", "25", "28");
    repo.commit("Wait longer");
    let add = ["add", "jobs.py", "stop", "--reasoning", FOUND];
    (repo.ultragit(&["reason"]).args(&add))
        .args(&["--dependencies", ASSUMES])
        .ok()
        .says("settings.py");
    repo.ultragit(&["check"]).ok();

    // The commit that holds the reason changed only the target.
    sh(&repo, "git commit -q --amend -m 'Wait a little longer'");
    repo.stage_function("extra");
    repo.commit("More");
    sh(&repo, "git reset -q --soft main; git commit -qm Squashed");
    sh(
        &repo,
        "git switch -q main; git commit -q --allow-empty -m On; git rebase -q main topic",
    );
    read(&repo, &["jobs.py", "stop"]).says(FOUND);
    read(&repo, &["settings.py"])
        .never_says(FOUND)
        .says(ASSUMES);
    repo.ultragit(&["check"]).ok();
    replace(&repo, "settings.py", "28", "60");
    repo.ultragit(&["check"]).fails(3).says("stop (jobs.py");
}

#[test]
fn a_key_of_a_configuration_file_takes_a_reason_and_an_assumption() {
    let repo = project();
    repo.stage("app.yaml", "server:\n  lease_seconds: 30\n  workers: 4\n");
    repo.commit("Configure");
    let words = ["--reasoning", FOUND, "--dependencies", ASSUMES];
    reason(
        &repo,
        &[&["add", "app.yaml", "lease_seconds"], &words[..]].concat(),
    );
    read(&repo, &["app.yaml:2"]).says(FOUND);
    read(&repo, &["app.yaml:3"]).never_says(FOUND);
    replace(&repo, "settings.py", "25", "60");
    repo.ultragit(&["check"]).fails(3).says("app.yaml:2");
}

#[test]
fn it_outlasts_a_later_commit_to_the_same_file_that_is_dropped() {
    let repo = project();
    replace(&repo, "jobs.py", "def start", "import os\n\n\ndef start");
    repo.commit("An experiment");
    reason(&repo, &["add", "jobs.py", "stop", "--reasoning", FOUND]);
    sh(&repo, "git reset -q --hard HEAD~");
    read(&repo, &["jobs.py", "stop"]).says(FOUND);
}

#[test]
fn an_error_is_clear_and_prints_the_words_back() {
    let repo = project();
    replace(&repo, "jobs.py", "stop_first(1)", "stop_first(9)");
    repo.stage("new.py", function("new"));
    let cases: [(&[&str], &str); 7] = [
        (&["add", "jobs.py", "strat"], "did you mean: start"),
        (&["add", "jobs.py", "stop"], "is not committed"),
        (&["add", "new.py"], "is not committed"),
        (&["add", "gone.py"], "does not exist"),
        (&["add", "jobs.py", "-L", "90"], "has only 12 lines"),
        (&["edit", "abcdef"], "no note holds a context 'abcdef'"),
        (
            &["add", "jobs.py", "--ack", "fff"],
            "no recorded assumption",
        ),
    ];
    for (args, message) in cases {
        (repo
            .ultragit(&["reason", "--reasoning-file", "-"])
            .args(args))
        .stdin(FOUND)
        .fails(1)
        .stderr_has(message)
        .stderr_has(FOUND);
    }
    assert_eq!(repo.reasons("HEAD"), [""; 0]);
    reason(&repo, &["add", "jobs.py", "start", "--reasoning", FOUND]);
}
