//! Oversized input is refused by name, and harms nothing.

use serde_json::json;

use crate::harness::{Call, NOTES_REF, Repo};

const MIB: usize = 1 << 20;
/// Room for a working program, and not for what these tests feed it.
const CAP_MIB: usize = 96;

/// A shell command whose processes may each use this much memory.
pub fn capped_at(mib: usize, repo: &Repo, command: &str) -> Call {
    repo.call(
        "sh",
        &["-c", &format!("ulimit -d {} && {command}", mib * 1024)],
    )
}

pub fn capped(repo: &Repo, command: &str) -> Call {
    capped_at(CAP_MIB, repo, command)
}

/// A file of 8 GiB that takes no room.
fn make_huge(repo: &Repo, name: &str) {
    repo.write(name, "");
    let file = std::fs::File::create(repo.path(name)).unwrap();
    file.set_len(8 << 30).unwrap();
}

#[test]
fn context_over_1_mib_is_refused_before_anything_is_committed() {
    let repo = Repo::ready();
    let before = repo.rev("HEAD");
    repo.write("why.txt", "x".repeat(MIB + 1));
    make_huge(&repo, "huge.txt");
    for verb in [
        "context set",
        "commit --allow-empty -m Big",
        "annotate --commit HEAD",
    ] {
        for source in ["why.txt", "huge.txt", "/dev/zero", "- </dev/zero"] {
            capped(
                &repo,
                &format!("git ultragit {verb} --reasoning-file {source}"),
            )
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

#[test]
fn a_huge_file_or_a_pipe_is_refused_unread_wherever_a_file_is_read() {
    const COMMIT: &str = "git commit --allow-empty -m Next";
    let repo = Repo::ready();
    for (file, command, code, limit) in [
        (".ultragit-config.toml", "git ultragit config list", 1, 1),
        (".ultragit-config.toml", COMMIT, 0, 1),
        (
            ".git/ultragit/pending-context.json",
            "git ultragit context show",
            1,
            1,
        ),
        (".git/ultragit/pending-context.json", COMMIT, 0, 1),
        (".git/ultragit/pending-squash.json", COMMIT, 0, 64),
        ("README", "git ultragit read README", 1, 16),
        (
            ".git/.githooks/manifest.toml",
            "git ultragit parts list",
            1,
            1,
        ),
        (
            ".claude/settings.local.json",
            "git ultragit init --agent claude",
            1,
            256,
        ),
        (".git/hooks/post-rewrite", "git ultragit init", 1, 256),
    ] {
        make_huge(&repo, file);
        capped(&repo, command)
            .fails(code)
            .says(&format!("limit of {limit} MiB"));
        capped(
            &repo,
            &format!("rm -f {file} && mkfifo {file} && {command}"),
        )
        .fails(code)
        .says("not a regular file");
        repo.call("rm", &["-f", file]).ok();
    }
}

#[test]
fn a_huge_agents_md_gives_way_to_the_built_in_guidance() {
    let repo = Repo::ready();
    make_huge(&repo, "AGENTS.md");
    capped(&repo, "git ultragit workflow init")
        .ok()
        .stderr_has("AGENTS.md is larger than the limit of 1 MiB")
        .stdout_has("records why");
    capped(
        &repo,
        "rm AGENTS.md && mkfifo AGENTS.md && git ultragit workflow init",
    )
    .ok()
    .stdout_has("records why");
}

#[test]
fn a_pipe_serves_as_a_reasoning_file() {
    let repo = Repo::ready();
    capped(
        &repo,
        "echo Piped | git ultragit commit --allow-empty -m Next --reasoning-file /dev/stdin",
    )
    .ok();
    assert_eq!(repo.reasons("HEAD"), ["Piped"]);
}

#[test]
fn endless_input_to_a_hook_costs_a_warning() {
    let repo = Repo::ready();
    for verb in ["hook post-rewrite rebase", "workflow --client claude"] {
        capped_at(200, &repo, &format!("git ultragit {verb} </dev/zero"))
            .ok()
            .stderr_has("limit of 64 MiB");
    }
    capped(&repo, "git ultragit hook post-rewrite rebase")
        .stdin("x\n".repeat(MIB))
        .ok()
        .warns(1)
        .stderr_has("and 1048573 more");
}

#[test]
fn an_agents_huge_command_is_read_in_bounded_memory() {
    let repo = Repo::ready();
    let folder = format!("{}/{}", repo.dir.display(), "./".repeat(1000));
    let ran = |command: String| json!({"cwd": folder, "hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_input": {"command": command}});
    let wrote = json!({"hook_event_name": "PostToolUse", "tool_name": "Write", "tool_input": {"file_path": "a/".repeat(MIB)}});
    for payload in [
        ran("git;".repeat(MIB)),
        ran(format!("cat {}", "README ".repeat(MIB / 8))),
        ran("*** Add File: a\n".repeat(MIB / 8)),
        wrote,
    ] {
        let heard = capped(&repo, "git ultragit workflow --client claude")
            .stdin(payload.to_string())
            .ok();
        assert_eq!(heard.stderr, "");
    }
}

#[test]
fn json_of_countless_small_values_is_refused() {
    let repo = Repo::ready();
    let values = format!("[{}0]", "0,".repeat(3 * MIB));
    repo.write(
        repo.state("pending-context.json"),
        format!("{{\"tags\":{values}}}"),
    );
    capped(&repo, "git commit --allow-empty -m Next")
        .ok()
        .warns(1)
        .stderr_has("1000000 JSON values");
    repo.settle();
    capped(&repo, "git ultragit workflow --client claude")
        .stdin(values)
        .ok()
        .stderr_has("1000000 JSON values");
    let objects = "{\"a\":0},".repeat(MIB / 4);
    repo.put_note(
        "HEAD",
        &format!("{{\"$schema\":\"ultragit/v1\",\"commit\":\"c\",\"x\":[{objects}0]}}"),
    );
    capped(&repo, "git ultragit show")
        .fails(1)
        .stderr_has("150000 JSON objects");
}

#[test]
fn a_well_compressed_huge_note_or_file_is_never_unpacked() {
    let origin = Repo::plain().seeded();
    let blob = origin
        .git(&["hash-object", "-w", "--stdin"])
        .stdin(vec![b' '; (CAP_MIB + 1) * MIB])
        .ok()
        .text();
    let holding = |name: &str, parent: &[&str]| {
        let tree = origin
            .git(&["mktree"])
            .stdin(format!("100644 blob {blob}\t{name}\n"))
            .ok()
            .text();
        origin
            .git(&["commit-tree", "-m", "Huge", &tree])
            .args(parent)
            .ok()
            .text()
    };
    origin
        .git(&["update-ref", NOTES_REF, &holding(&origin.rev("HEAD"), &[])])
        .ok();
    origin
        .git(&["branch", "huge", &holding("huge.rs", &["-p", "HEAD"])])
        .ok();
    let clone = origin.clone_as("clone", &[]);
    // Git itself holds a loose object whole while it sends it.
    let refspec = format!("{NOTES_REF}:refs/fetched");
    clone.git(&["fetch", "origin", &refspec]).ok();
    capped(&clone, "git ultragit sync --fetch-only")
        .run()
        .says("limit of 16 MiB");
    capped(&origin, "git ultragit show")
        .fails(1)
        .stderr_has("limit of 16 MiB");
    // Packed in the clone, and loose where it was made.
    for (repo, rev) in [(&clone, "origin/huge"), (&origin, "huge")] {
        capped(
            repo,
            &format!("git ultragit annotate --commit {rev} --task T"),
        )
        .ok();
        assert_eq!(repo.contexts(rev)[0]["files"], json!(["README", "huge.rs"]));
        capped(repo, &format!("git ultragit read huge.rs --rev {rev}"))
            .fails(1)
            .stderr_has("limit of 16 MiB");
    }
}
