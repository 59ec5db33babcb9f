//! A commit that mixes concerns is noticed, and the printed commands split it.

use crate::harness::{Outcome, Repo};

const PRICE: &str =
    "def price(items):\n    total = sum(item.cost for item in items)\n    return total\n";
const TAXED: &str = "def price(items, tax_rate):\n    total = sum(item.cost for item in items)\n    levy = round(total * tax_rate, ndigits=2)\n    return total + levy\n";
const TAX_TEST: &str = "def test_tax():\n    assert price([], tax_rate=0.2) == 0\n";
const DEPLOY: &str = "deploy's [1].yml";

fn start(repo: &Repo, mode: &str) {
    repo.stage("src/billing.py", PRICE);
    // Apart, or history would say that the two files belong together.
    repo.commit("Bill");
    repo.stage(DEPLOY, "replicas: 2\nregion: north\nzones: alpha beta\n");
    repo.commit("Start");
    repo.ultragit(&["config", "set", "atomic", mode]).ok();
}

/// Leaves two unrelated edits in the working tree.
pub fn tangle(repo: &Repo, mode: &str) {
    start(repo, mode);
    repo.write("src/billing.py", TAXED);
    repo.write(DEPLOY, "replicas: 2\nregion: south\nzones: omega zeta\n");
}

fn project(mode: &str) -> Repo {
    let repo = Repo::ready();
    start(&repo, mode);
    repo
}

fn tangled(mode: &str) -> Repo {
    let repo = Repo::ready();
    tangle(&repo, mode);
    repo
}

fn stage_all(repo: &Repo) {
    repo.git(&["add", "-A"]).ok();
}

/// Runs the printed commands, and checks that they made one commit of each concern.
fn split(repo: &Repo, said: &Outcome, billing: &str) {
    let commands = said
        .stderr
        .lines()
        .filter(|line| line.starts_with("    git "));
    let script = commands.collect::<Vec<_>>().join("\n");
    repo.call("sh", &["-ec", &script]).ok();
    let mut commits = ["HEAD", "HEAD~"].map(|rev| {
        repo.git(&["show", "--format=", "--name-only", rev])
            .ok()
            .text()
    });
    commits.sort();
    assert_eq!(commits, [DEPLOY, billing], "{script}");
    assert_eq!(
        repo.git(&["log", "-1", "--format=%s", "HEAD~2"])
            .ok()
            .text(),
        "Start"
    );
}

fn status(repo: &Repo) -> String {
    repo.git(&["status", "--porcelain"]).ok().stdout
}

#[test]
fn a_blocked_commit_is_split_and_unstaged_work_stays_unstaged() {
    let repo = tangled("block");
    stage_all(&repo);
    let unfinished = format!("{TAXED}# unfinished\n");
    repo.write("src/billing.py", &unfinished);
    let said = repo
        .git(&["commit", "-m", "Both"])
        .fails(1)
        .stderr_has("ULTRAGIT_ATOMIC=off");
    split(&repo, &said, "src/billing.py");
    assert_eq!(
        repo.git(&["show", "HEAD:src/billing.py"]).ok().stdout,
        TAXED
    );
    assert_eq!(repo.read("src/billing.py"), unfinished);
    assert_eq!(status(&repo), " M src/billing.py\n");
}

#[test]
fn commit_all_and_commit_of_paths_are_checked_with_or_without_hooks() {
    let plain: &[&str] = &["commit"];
    let hookless: &[&str] = &["-c", "core.hooksPath=/dev/null", "ultragit", "commit"];
    for verb in [plain, hookless] {
        let repo = tangled("block");
        repo.git(verb)
            .args(&["-am", "Both"])
            .fails(1)
            .stderr_has("2 separate concerns");
        repo.stage("later.txt", "for another commit\n");
        let said = repo
            .git(verb)
            .args(&["-m", "Both", "--", "src", "*.yml"])
            .fails(1);
        split(&repo, &said, "src/billing.py");
        assert_eq!(status(&repo), "A  later.txt\n");
    }
}

#[test]
fn a_warning_comes_once_and_its_commands_split_the_commit_just_made() {
    let repo = tangled("warn");
    stage_all(&repo);
    let said = repo.ultragit(&["commit", "-m", "Both"]).ok();
    assert_eq!(said.stderr.matches("separate concerns").count(), 1);
    split(&repo, &said, "src/billing.py");
    assert_eq!(status(&repo), "");
}

#[test]
fn code_with_its_test_and_docs_is_one_concern() {
    let repo = project("block");
    repo.stage("src/billing.py", TAXED);
    repo.stage("tests/test_billing.py", TAX_TEST);
    repo.stage("CHANGELOG.md", "- Invoices include VAT.\n");
    repo.git(&["commit", "-m", "Tax"])
        .ok()
        .never_says("concern");
}

#[test]
fn two_features_are_told_apart_and_each_keeps_its_test() {
    let repo = project("block");
    repo.stage("src/billing.py", TAXED);
    repo.stage("tests/test_billing.py", TAX_TEST);
    repo.stage("src/auth.py", "def logout(session):\n    session.clear()\n");
    repo.stage("tests/test_auth.py", "def test_logout():\n    logout({})\n");
    repo.git(&["commit", "-m", "Both"])
        .fails(1)
        .stderr_has(". src/auth.py, tests/test_auth.py\n")
        .stderr_has(". src/billing.py, tests/test_billing.py\n");
}

const ROUND: &str = "pub fn round_cents(amounts: &[f64]) -> f64 {\n    let subtotal: f64 = amounts.iter().sum();\n    (subtotal * CENTS_PER_EURO).round() / CENTS_PER_EURO\n}\n";
const FARTHEST: &str = "pub fn farthest_vertex(vertices: &[Vertex]) -> f64 {\n    let depths = vertices.iter().map(Vertex::depth);\n    depths.fold(NEAR_PLANE, f64::max)\n}\n";

/// Adds one function to two billing files and another to two rendering files, and commits.
fn commit_two_pairs(billing: &str, render: &str) -> Outcome {
    let repo = project("off");
    let files = [
        ("billing/invoice.rs", billing),
        ("billing/tax.rs", billing),
        ("render/mesh.rs", render),
        ("render/shader.rs", render),
    ];
    for (path, _) in files {
        repo.stage(path, format!("// {path}\n"));
    }
    repo.commit("Lay out");
    repo.ultragit(&["config", "set", "atomic", "block"]).ok();
    for (path, function) in files {
        repo.stage(path, repo.read(path) + function);
    }
    repo.git(&["commit", "-m", "Both"]).run()
}

#[test]
fn two_pairs_that_each_gain_a_name_are_two_concerns_unless_a_name_joins_them() {
    let short = |name: &str| format!("pub fn {name}() -> u32 {{\n    5\n}}\n");
    for (billing, render) in [(ROUND, FARTHEST), (&*short("discount"), &*short("scale"))] {
        commit_two_pairs(billing, render)
            .exits(1)
            .stderr_has(". billing/invoice.rs, billing/tax.rs\n")
            .stderr_has(". render/mesh.rs, render/shader.rs\n");
    }
    let caller = FARTHEST.replace("NEAR_PLANE", "round_cents(&[])");
    for render in [ROUND, &*caller] {
        commit_two_pairs(ROUND, render).exits(0);
    }
}

#[test]
fn the_override_amends_fixups_and_squashed_merges_pass() {
    let repo = tangled("block");
    stage_all(&repo);
    let start = repo.rev("HEAD");
    let back = || repo.git(&["reset", "--soft", &start]).ok();
    for args in [
        ["--amend", "--no-edit"],
        ["--fixup", "HEAD"],
        ["-m", "fixup! Start"],
    ] {
        repo.git(&["commit"]).args(&args).ok().never_says("concern");
        back();
    }
    repo.git(&["commit", "-m", "Not an --amend"]).fails(1);
    repo.git(&["commit", "-m", "Both"])
        .env("ULTRAGIT_ATOMIC", "off")
        .ok();
    let both = repo.rev("HEAD");
    repo.git(&["reset", "--hard", &start]).ok();
    repo.git(&["merge", "--squash", &both]).ok();
    repo.git(&["commit", "-m", "Squashed"])
        .ok()
        .never_says("concern");
}

#[test]
fn a_crash_of_ours_never_blocks_and_a_corrupt_cache_is_rebuilt() {
    let repo = tangled("block");
    repo.git(&["commit", "-am", "Both"]).fails(1);
    for file in std::fs::read_dir(repo.shared_state("cache")).unwrap() {
        std::fs::write(file.unwrap().path(), "{").unwrap();
    }
    repo.git(&["commit", "-am", "Both"]).fails(1).warns(0);
    repo.executable(".git/broken/git-ultragit-hook", "#!/bin/sh\nexit 134\n");
    let script = "PATH=$PWD/.git/broken:$PATH git commit -am Both";
    repo.call("sh", &["-c", script]).ok();
}

#[test]
fn the_hook_is_there_only_while_atomic_is_on() {
    let repo = Repo::ready();
    let is_hooked = || {
        let configured = repo.read(".git/config").contains("pre-commit");
        configured || repo.path(".git/hooks/pre-commit").exists()
    };
    assert!(!is_hooked());
    repo.config("ultragit.atomic", "warn");
    repo.ultragit(&["init"]).ok();
    assert!(is_hooked());
    repo.ultragit(&["config", "set", "atomic", "off"]).ok();
    assert!(!is_hooked());
    repo.ultragit(&["config", "set", "atomic", "block"]).ok();
    assert!(is_hooked());
    repo.ultragit(&["uninstall"]).ok();
    assert!(!is_hooked());
}

#[test]
fn an_edit_event_names_the_concerns_and_how_to_split_them() {
    let repo = tangled("off");
    let event = || repo.ultragit(&["workflow", "--event", "file.edited"]);
    let report = event().arg("--json").ok().json();
    let mut files: Vec<String> = report["concerns"]
        .as_array()
        .unwrap()
        .iter()
        .map(|concern| concern["files"].to_string())
        .collect();
    files.sort();
    assert_eq!(
        files,
        [format!("[{DEPLOY:?}]"), r#"["src/billing.py"]"#.to_owned()]
    );
    event()
        .ok()
        .says("2 separate concerns")
        .says("To commit them apart");
}
