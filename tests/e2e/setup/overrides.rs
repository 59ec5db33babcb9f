//! Settings that hold for one command, as under `git -c` or inside an agent's shell, never
//! decide what is installed.

use crate::harness::{Call, Repo};

/// Each way to override a setting for one command.
const OVERRIDES: [&[(&str, &str)]; 3] = [
    &[
        ("GIT_CONFIG_COUNT", "1"),
        ("GIT_CONFIG_KEY_0", "core.hooksPath"),
        ("GIT_CONFIG_VALUE_0", ""),
    ],
    &[("GIT_CONFIG_PARAMETERS", "'core.hooksPath'='/dev/null'")],
    &[(
        "GIT_CONFIG_PARAMETERS",
        "'core.hooksPath'='elsewhere' 'hook.ultragit-post-commit.enabled'='false'",
    )],
];

fn under(variables: &[(&str, &str)], call: Call) -> Call {
    (variables.iter()).fold(call, |call, (name, value)| call.env(name, value))
}

#[test]
fn init_leaves_the_users_hooks_running() {
    for variables in OVERRIDES {
        for mode in ["direct", "ephemeral"] {
            let repo = Repo::plain().seeded();
            repo.hook("pre-commit", "test -f allowed || { echo refused; exit 1; }");
            let config = repo.read(".git/config");
            under(variables, repo.ultragit(&["init", "--mode", mode]))
                .ok()
                .stdout_has("Ultragit is ready");
            under(variables, repo.ultragit(&["status"])).ok();
            repo.ultragit(&["status"]).ok();

            repo.stage_function("pool");
            let commit = || repo.git(&["commit", "-m", "Pool"]);
            commit().fails(1).says("refused");
            repo.write("allowed", "");
            commit().env("ULTRAGIT_REASONING", "Bounded").ok();
            assert_eq!(repo.reasons("HEAD"), ["Bounded"]);
            assert!(!repo.path("elsewhere").exists());

            under(variables, repo.ultragit(&["uninstall"])).ok();
            assert_eq!(repo.read(".git/config"), config);
            assert!(!repo.path(".git/hooks/post-commit").exists());
        }
    }
}

#[test]
fn a_stored_hooks_path_still_counts() {
    for variables in OVERRIDES {
        let repo = Repo::plain().seeded();
        repo.config("core.hooksPath", ".git/mine");
        repo.executable(".git/mine/pre-commit", "#!/bin/sh\necho refused; exit 1\n");
        under(variables, repo.ultragit(&["init", "--mode", "ephemeral"])).ok();
        repo.git(&["commit", "--allow-empty", "-m", "Pool"])
            .fails(1)
            .says("refused");
    }
}
