//! The GitHub Action's and the GitLab template's own lines, run against a local remote.
//!
//! A stand-in for cargo "builds" by linking the programs under test.

use std::fs;

use super::*;

const ACTION: &str = include_str!("../../../action.yml");
const TEMPLATE: &str = include_str!("../../../scripts/ci/gitlab-ci.yml");
const TEST_MERGE: &str = "refs/pull/1/merge";

/// The forge's repository, with a pull request from `topic` by an author who installed nothing.
struct Forge {
    hub: Repo,
    author: Repo,
}

impl Forge {
    fn of(hub: Repo) -> Self {
        let author = hub.clone_as("author", &[]);
        author.git(&["switch", "-qc", "topic"]).ok();
        hub.commit("Meanwhile");
        let (bin, log) = (hub.sandbox.bin(), hub.sandbox.path("builds"));
        let cargo = format!(
            "#!/bin/sh\necho >>{log:?}\nfor root; do :; done\nmkdir -p \"$root/bin\"\nln -s {bin:?}/* \"$root/bin\"\n"
        );
        hub.executable(hub.sandbox.tools().join("cargo"), &cargo);
        Self { hub, author }
    }

    fn raise(&self) -> String {
        set_timeout(&self.author, 60);
        commit(&self.author, &["-qam", "Allow slow reports"]).ok();
        self.author.rev("HEAD")
    }

    /// Pushes, makes the test merge as a forge does, and checks only that commit out.
    fn checkout(&self, name: &str) -> Repo {
        self.author.git(&["push", "-q", "origin", "topic"]).ok();
        let [topic, main] = ["topic", "main"].map(|branch| self.hub.rev(branch));
        let merge = format!(
            "git switch -q --detach; git -c core.hooksPath=/dev/null merge --no-ff -qm 'Merge {topic} into {main}' topic
             git update-ref {TEST_MERGE} HEAD; git switch -q main"
        );
        self.hub.call("sh", &["-ec", &merge]).ok();
        let job = self.hub.sandbox.repo(name, &[]);
        job.git(&["remote", "add", "origin", &self.hub.url()]).ok();
        job.git(&["fetch", "-q", "--depth=1", "origin", TEST_MERGE])
            .ok();
        job.git(&["checkout", "-q", "FETCH_HEAD"]).ok();
        job
    }

    fn action(&self, job: &Repo) -> Call {
        let steps = ACTION
            .lines()
            .filter_map(|line| line.trim().strip_prefix("run: "));
        let with_path = |step| format!("PATH=$(cat \"$GITHUB_PATH\"):$PATH; {step}\n");
        let script: String = steps.map(with_path).collect();
        assert!(
            !script.contains("${{"),
            "inputs must come through the environment"
        );
        let mut call = in_ci(job, &script);
        for name in ["GITHUB_OUTPUT", "GITHUB_PATH", "GITHUB_STEP_SUMMARY"] {
            job.write(job.git_dir.join(name), "");
            call = call.env(name, job.git_dir.join(name));
        }
        call.env("GITHUB_ACTION_PATH", env!("CARGO_MANIFEST_DIR"))
            .env("RUNNER_TEMP", job.sandbox.path("tmp"))
            .env("GITHUB_REF_NAME", "1/merge")
            .env("BASE", "main")
            .env("BEFORE", "")
            .env("DEFAULT_BRANCH", "main")
            .env("PULL_REQUEST_HEAD", self.author.rev("HEAD"))
            .env("FAIL_ON_FINDINGS", "true")
            .env("SARIF_FILE", "")
    }

    fn template(&self, job: &Repo) -> Call {
        let source = job.sandbox.repo("source", &[]);
        for name in [
            "Cargo.toml",
            "Cargo.lock",
            "src/lib.rs",
            "hooks-templates/block.sh",
        ] {
            source.write(name, "");
        }
        for script in fs::read_dir("scripts/ci").unwrap().flatten() {
            source.write(script.path(), fs::read(script.path()).unwrap());
        }
        source.git(&["add", "."]).ok();
        source.commit("Source");
        let lines = TEMPLATE
            .lines()
            .skip_while(|line| line.trim() != "script:")
            .skip(1);
        let script: Vec<&str> = lines
            .map_while(|line| line.trim().strip_prefix("- "))
            .collect();
        in_ci(job, &script.join("\n"))
            .env("ULTRAGIT_SOURCE", source.url())
            .env("CI_PROJECT_ID", "1")
            .env("CI_MERGE_REQUEST_TARGET_BRANCH_SHA", self.hub.rev("main"))
    }

    fn builds(&self) -> usize {
        fs::read(self.hub.sandbox.path("builds")).map_or(0, |log| log.len())
    }
}

/// Ultragit is not on this `PATH` until the script puts it there.
fn in_ci(job: &Repo, script: &str) -> Call {
    let call = job.call("bash", &["-ec", script]).env("CI", "true");
    call.env("PATH", job.sandbox.short_path())
}

#[test]
fn the_action_fails_a_pull_request_until_its_author_follows_the_next_step() {
    for hub in [noted(), untouched()] {
        let forge = Forge::of(hub);
        let raised = forge.raise();
        let job = forge.checkout("first");
        let run = forge
            .action(&job)
            .env("SARIF_FILE", "out/the log.sarif")
            .fails(3);
        let run = run.stdout_has("::warning file=config/app.py,line=2");
        let run = run
            .stdout_has(&raised[..8])
            .never_says(&job.rev("HEAD")[..8]);
        assert!(job.read(".git/GITHUB_STEP_SUMMARY").contains("`25` → `60`"));
        assert!(job.read(".git/GITHUB_OUTPUT").contains("findings=true"));
        assert!(job.read("out/the log.sarif").contains(ASSUMES));
        forge
            .action(&job)
            .env("FAIL_ON_FINDINGS", "false")
            .ok()
            .says(CHANGE);

        follow_next_step(&forge.author, &run.stdout);
        let job = forge.checkout("second");
        forge.action(&job).ok().says("acknowledged");
        assert!(job.read(".git/GITHUB_OUTPUT").contains("findings=false"));
        assert_eq!(forge.builds(), 1);
    }
}

#[test]
fn with_changes_in_several_commits_the_next_step_still_avoids_the_test_merge() {
    let hub = untouched();
    hub.stage_function("spawn");
    hub.commit("Spawn\n\nAssumes: `WORKERS` is even");
    let forge = Forge::of(hub);
    forge.raise();
    forge
        .author
        .stage("config/app.py", "WORKERS = 5\nREQUEST_TIMEOUT = 60\n");
    let tip = forge.author.commit("One more worker");
    let job = forge.checkout("job");
    let step = format!("the change in {tip:.8}");
    let merge = &job.rev("HEAD")[..8];
    forge.action(&job).fails(3).says(&step).never_says(merge);
    let all = job.ultragit(&["check", "--all", "--format", "markdown"]);
    all.fails(3).says(&step).never_says(merge);
}

#[test]
fn the_action_passes_a_project_with_no_notes_and_no_assumptions() {
    let forge = Forge::of(Repo::plain().seeded());
    forge.author.stage_function("pool");
    forge.author.commit("Pool");
    let job = forge.checkout("job");
    forge.action(&job).ok().says("only commit messages");
    assert!(
        job.read(".git/GITHUB_STEP_SUMMARY")
            .contains("touches no recorded assumption")
    );
}

#[test]
fn the_action_checks_a_push_from_where_it_started() {
    let forge = Forge::of(untouched());
    let before = forge.hub.rev("main");
    set_timeout(&forge.hub, 60);
    commit(&forge.hub, &["-qam", "Allow slow reports"]).ok();
    forge.hub.commit("More");
    let job = forge.hub.clone_as("job", &["--depth=1"]);
    let push = |before: &str| {
        let call = forge
            .action(&job)
            .env("BASE", "")
            .env("PULL_REQUEST_HEAD", "");
        call.env("GITHUB_REF_NAME", "main").env("BEFORE", before)
    };
    push(&before).fails(3).says(CHANGE);
    push(&"0".repeat(40)).ok();
}

#[test]
fn the_action_fails_when_it_cannot_look_even_if_findings_would_pass() {
    let forge = Forge::of(noted());
    forge.raise();
    let job = forge.checkout("job");
    let fails = |name: &str, value: &str| {
        let call = forge.action(&job).env("FAIL_ON_FINDINGS", "false");
        call.env(name, value).fails(1).stdout_has("::error ");
        assert!(
            job.read(".git/GITHUB_STEP_SUMMARY")
                .contains("could not look")
        );
    };
    fails("BASE", "--upload-pack=touch ran; $(touch ran)");
    assert!(!job.path("ran").exists());
    fails("FAIL_ON_FINDINGS", "maybe");
    job.git(&["checkout", "-q", "HEAD^1"]).ok();
    fails("BASE", "main");
}

#[test]
fn the_template_writes_both_artifacts_and_builds_once() {
    let forge = Forge::of(noted());
    let raised = forge.raise();
    let job = forge.checkout("job");
    let run = forge
        .template(&job)
        .fails(3)
        .says(CHANGE)
        .says(&raised[..8]);
    for artifact in ["ultragit-code-quality.json", "ultragit-summary.md"] {
        assert!(TEMPLATE.contains(artifact) && job.read(artifact).contains(ASSUMES));
    }
    forge.template(&job).fails(3).says("from the cache");
    assert_eq!(forge.builds(), 1);
    let unset = forge.template(&job).env("ULTRAGIT_SOURCE", "").run();
    assert_ne!(unset.says("ULTRAGIT_SOURCE").code, Some(0));

    follow_next_step(&forge.author, &run.stdout);
    forge.template(&forge.checkout("second")).ok();
}

#[test]
fn the_template_reads_the_projects_notes_in_a_forks_pipeline() {
    let forge = Forge::of(noted());
    let base = forge.author.rev("HEAD");
    forge.raise();
    let project = forge.hub.clone_as("project.git", &["--mirror"]);
    let job = forge.author.clone_as("job", &["--depth=1"]);
    (forge.template(&job))
        .env("CI_MERGE_REQUEST_TARGET_BRANCH_SHA", "")
        .env("CI_MERGE_REQUEST_DIFF_BASE_SHA", base)
        .env("CI_MERGE_REQUEST_PROJECT_ID", "2")
        .env(
            "CI_MERGE_REQUEST_PROJECT_URL",
            project.url().trim_end_matches(".git"),
        )
        .fails(3)
        .says(CHANGE);
}
