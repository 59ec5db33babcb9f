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
