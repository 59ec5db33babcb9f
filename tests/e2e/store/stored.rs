//! What earlier releases stored must open whole. Add a folder to `tests/fixtures` for a new
//! format; never edit an old one. Each holds a `git fast-import` stream, and files of `.git`.

use crate::harness::Repo;

fn restored(name: &str) -> Repo {
    let repo = Repo::plain();
    let script = "git fast-import --quiet <\"$1/history\" && git reset -q --hard && cp -R \"$1/git/.\" .git && if [ -d .git/githooks ]; then mv .git/githooks .git/.githooks; fi";
    repo.call(
        "sh",
        &[
            "-ec",
            script,
            "sh",
            &format!("{}/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR")),
        ],
    )
    .ok();
    repo
}

#[test]
fn the_first_formats_open_whole() {
    for mode in ["direct", "ephemeral"] {
        let repo = restored(&format!("v1/{mode}"));
        repo.ultragit(&["read", "tls.rs"])
            .ok()
            .says("stored")
            .says("T-1")
            .says("Assumes MAX_SESSIONS is 4")
            .never_says("stale");
        assert_eq!(repo.reasons("HEAD"), ["pooled", "queued"]);

        repo.stage_function("next");
        let said = repo
            .git(&["commit", "-m", "Next"])
            .ok()
            .says("the user's own hook");
        assert_eq!(said.stderr.contains("a part"), mode == "ephemeral");
        assert_eq!(repo.reasons("HEAD"), ["pending"]);

        repo.ultragit(&["status"]).ok();
        repo.ultragit(&["uninstall"]).ok();
        assert!(
            !repo.read(".git/config").contains("ultragit")
                && !repo.read(".git/config").contains("hooksPath")
        );
        assert!(!repo.read(".git/hooks/post-commit").contains("ultragit"));
    }
}

#[test]
fn added_edited_retired_and_squashed_reasons_open_whole() {
    let repo = restored("v1/reasons");
    let read = |args: &[&str]| {
        repo.ultragit(&["read"])
            .args(args)
            .env("COLUMNS", "200")
            .ok()
    };
    read(&["jobs.py", "start"]).says("added words").says("Bo");
    read(&["jobs.py", "alpha"])
        .says("edited words")
        .says("Rejected: a lock | it is slow")
        .says("edited by Bo")
        .never_says("first words")
        .never_says("beta words");
    read(&["jobs.py", "beta"]).never_says("words");
    read(&["--all", "jobs.py", "beta"])
        .says("beta words")
        .says("retired words");
    repo.ultragit(&["show"]).ok().says("Retracted: context");

    repo.stage("settings.py", "TIMEOUT = 60\n");
    repo.ultragit(&["check", "--staged"])
        .fails(3)
        .says("start (jobs.py");
    repo.ultragit(&["commit", "-qm", "Next"]).ok();
    assert_eq!(repo.contexts("HEAD")[0]["rejected"][0], "waiting | words");
}
