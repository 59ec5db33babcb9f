//! Oversized input is refused by name, and harms nothing.

use serde_json::json;

use crate::harness::Repo;

const MIB: usize = 1 << 20;

#[test]
fn context_over_1_mib_is_refused_before_anything_is_committed() {
    let repo = Repo::ready();
    let before = repo.rev("HEAD");
    repo.write("why.txt", "x".repeat(MIB + 1));
    for verb in [
        &["context", "set"][..],
        &["commit", "--allow-empty", "-m", "Big"],
        &["annotate", "--commit", "HEAD"],
    ] {
        for source in ["why.txt", "/dev/zero"] {
            repo.ultragit(verb)
                .args(&["--reasoning-file", source])
                .fails(1)
                .stderr_has("1 MiB");
        }
    }
    assert_eq!(repo.rev("HEAD"), before);
    assert_eq!(repo.note("HEAD"), None);
    assert!(!repo.state("pending-context.json").exists());
}

#[test]
fn context_just_under_the_limit_is_kept_whole() {
    let repo = Repo::ready();
    let words = "x".repeat(MIB - 1024);
    repo.ultragit(&[
        "commit",
        "--allow-empty",
        "-m",
        "Big",
        "--reasoning-file",
        "-",
    ])
    .stdin(words.clone())
    .ok();
    assert!(repo.reasons("HEAD") == [words]);
}

#[test]
fn an_oversized_pending_file_costs_one_warning() {
    let repo = Repo::ready();
    let pending = json!({"reasoning": "x".repeat(2 * MIB)});
    repo.write(repo.state("pending-context.json"), pending.to_string());
    repo.git(&["commit", "--allow-empty", "-m", "Big"])
        .ok()
        .warns(1)
        .stderr_has("1 MiB");
    repo.git(&["commit", "--allow-empty", "-m", "Next"])
        .ok()
        .warns(0);
}

#[test]
fn a_toml_file_over_1_mib_is_refused() {
    let repo = Repo::ready();
    repo.write(".ultragit-config.toml", "# padding\n".repeat(MIB / 10 + 1));
    repo.ultragit(&["config", "list"])
        .fails(1)
        .stderr_has(".ultragit-config.toml")
        .stderr_has("1 MiB");
    repo.git(&["commit", "--allow-empty", "-m", "Next"])
        .ok()
        .warns(1)
        .stderr_has("1 MiB");
}

#[test]
fn a_note_over_16_mib_is_refused_and_left_alone() {
    let repo = Repo::ready();
    repo.commit_because("Pool", "Bounded");
    let note = repo.note("HEAD").unwrap().to_string();
    repo.put_note("HEAD", &note.replace("Bounded", &"x".repeat(16 * MIB)));
    let before = repo.rev("refs/notes/ultragit");
    repo.ultragit(&["show"]).fails(1).stderr_has("16 MiB");
    repo.ultragit(&["annotate", "--commit", "HEAD", "--task", "T"])
        .fails(1)
        .stderr_has("16 MiB");
    assert_eq!(repo.rev("refs/notes/ultragit"), before);
}

#[test]
fn files_over_2_mib_and_binaries_are_listed_but_not_parsed() {
    let repo = Repo::ready();
    repo.stage(
        "big.rs",
        format!(
            "fn hidden() {{}}\n{}",
            "// padding\n".repeat(2 * MIB / 11 + 1)
        ),
    );
    repo.stage("binary.rs", "fn hidden() {}\n\0\0\0");
    repo.commit_because("Assets", "Needed");
    let note = repo.note("HEAD").unwrap();
    assert_eq!(note["contexts"][0]["files"], json!(["big.rs", "binary.rs"]));
    assert!(!note.to_string().contains("hidden"), "{note}");
}

#[test]
fn the_failure_log_is_bounded_and_keeps_the_latest() {
    let repo = Repo::ready();
    repo.write(
        repo.shared_state("failed.log"),
        "an old failure\n".repeat(MIB),
    );
    repo.write(repo.state("pending-context.json"), "{the latest");
    repo.commit("Next");
    let size = |name| std::fs::metadata(repo.shared_state(name)).unwrap().len();
    assert!(size("failed.log") < 4 * MIB as u64);
    assert!(repo.failed_log().contains("{the latest"));
}
