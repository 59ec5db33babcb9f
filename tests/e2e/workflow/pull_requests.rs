//! Finding a branch's pull request, with stand-ins for `gh` and `glab` and local remotes.

use serde_json::json;

use crate::harness::{Outcome, Repo};

/// On a pushed branch, `topic`. Returns the remote too.
pub fn pushed() -> (Repo, Repo) {
    let repo = Repo::ready();
    let origin = repo.bare_remote("origin");
    repo.git(&["switch", "-qc", "topic"]).ok();
    repo.commit("Work");
    repo.git(&["push", "-qu", "origin", "topic"]).ok();
    (repo, origin)
}

pub fn open_request(repo: &Repo, remote: &Repo, name: &str) {
    let refspec = format!("+HEAD:refs/{name}/head");
    repo.git(&["push", "-q", "--no-verify", &remote.url(), &refspec])
        .ok();
}

fn post_push(repo: &Repo) -> Outcome {
    let outcome = repo.ultragit(&["workflow", "post-push"]).ok();
    assert_eq!(outcome.stderr, "");
    outcome
}

pub fn subscription(repo: &Repo) -> Option<String> {
    let text = std::fs::read_to_string(repo.git_dir.join("pr-subscription")).ok()?;
    Some(text.trim().to_owned())
}

/// Gives the remote a forge's URL, which git still follows to the local folder.
fn host(repo: &Repo, name: &str, remote: &Repo, url: &str) {
    repo.config(&format!("url.{}.insteadOf", remote.url()), url);
    repo.config(&format!("remote.{name}.url"), url);
}

fn program(repo: &Repo, name: &str, body: &str) {
    repo.executable(
        repo.sandbox.tools().join(name),
        &format!("#!/bin/sh\n{body}\n"),
    );
}

#[test]
fn the_remotes_refs_name_the_request_even_when_they_lag() {
    for name in ["pull/7", "merge-requests/7"] {
        let (repo, origin) = pushed();
        post_push(&repo).never_says("Subscribed");
        open_request(&repo, &origin, name);
        repo.commit("More");
        repo.git(&["push", "-q"]).ok();
        post_push(&repo).stdout_has("📡 Subscribed to PR #7");
        assert_eq!(subscription(&repo).unwrap(), "7");
    }
}

#[test]
fn a_failed_lookup_keeps_the_subscription_and_a_branch_with_no_request_ends_it() {
    let (repo, origin) = pushed();
    open_request(&repo, &origin, "pull/7");
    post_push(&repo);
    repo.config("remote.origin.url", "/no/such/remote");
    post_push(&repo).stdout_has("PR #7");
    assert_eq!(subscription(&repo).unwrap(), "7");

    repo.config("remote.origin.url", &origin.url());
    repo.git(&["switch", "-qc", "other"]).ok();
    repo.commit("Other work");
    repo.ultragit(&["workflow", "init"]).ok().never_says("#7");
    post_push(&repo).never_says("#7");
    assert_eq!(subscription(&repo), None);
}

#[test]
fn a_request_that_became_the_default_branch_is_over() {
    let (repo, origin) = pushed();
    open_request(&repo, &origin, "pull/7");
    repo.git(&["push", "-q", "origin", "HEAD:main"]).ok();
    post_push(&repo).never_says("Subscribed");
}

#[test]
fn gh_is_asked_about_upstream_and_only_our_forks_request_counts() {
    let (repo, origin) = pushed();
    let upstream = repo.bare_remote("upstream");
    let default_branch = ["symbolic-ref", "HEAD", "refs/heads/main"];
    upstream.git(&default_branch).ok();
    host(&repo, "origin", &origin, "git@github.com:Me/tool.git");
    host(&repo, "upstream", &upstream, "https://github.com/team/tool");
    let request =
        |number, login| json!({"number": number, "headRepositoryOwner": {"login": login}});
    let open = json!([request(11, "stranger"), request(12, "me")]);
    let asked = "*--head=topic*--repo=https://github.com/team/tool";
    program(
        &repo,
        "gh",
        &format!("case $* in {asked}) echo '{open}';; *) echo '[]';; esac"),
    );
    post_push(&repo).stdout_has("PR #12");

    // The ref of a closed request stays, and gh knows better.
    open_request(&repo, &upstream, "pull/12");
    program(&repo, "gh", "echo '[]'");
    post_push(&repo).never_says("Subscribed");
    assert_eq!(subscription(&repo), None);

    program(&repo, "gh", "echo 'please log in' >&2; exit 4");
    post_push(&repo).stdout_has("PR #12");
}

#[test]
fn gh_is_asked_about_a_remote_that_names_github_by_an_alias() {
    let (repo, origin) = pushed();
    let open = json!([{"number": 12, "headRepositoryOwner": {"login": "me"}}]);
    let asked = "*--repo=https://github.com/me/tool";
    let gh = format!("touch ~/asked; case $* in {asked}) echo '{open}';; esac");
    program(&repo, "gh", &gh);
    let ssh = "case $* in
        '-G -- git@Work-Alias') printf 'user git\\nhostname github.com\\nport 22\\n';;
        '-G -- git@port-443') echo hostname ssh.github.com;;
        -G*) echo hostname forge.test;;
        *) exit 255;;
    esac";
    program(&repo, "ssh", ssh);

    host(&repo, "origin", &origin, "git@elsewhere:me/tool.git");
    post_push(&repo).never_says("Subscribed");
    assert!(!repo.sandbox.home().join("asked").exists());

    repo.config("url.git@Work-Alias:.insteadOf", "work:");
    for url in [
        "git@Work-Alias:me/tool.git",
        "ssh://git@port-443:443/me/tool",
        "work:me/tool",
    ] {
        repo.config("remote.origin.url", url);
        // Forgotten, so that only a fresh answer can name the request.
        let _ = std::fs::remove_file(repo.shared_state("pull-requests.json"));
        post_push(&repo).stdout_has("PR #12");
    }
}

#[test]
fn glab_answers_for_gitlab_and_gh_is_not_asked() {
    let (repo, origin) = pushed();
    host(
        &repo,
        "origin",
        &origin,
        "ssh://git@gitlab.com:22/team/sub/tool.git",
    );
    let request =
        |iid, source| json!({"iid": iid, "source_project_id": source, "target_project_id": 1});
    let open = json!([request(3, 2), request(4, 1)]);
    let asked = "*--source-branch=topic*--repo=https://gitlab.com/team/sub/tool";
    program(
        &repo,
        "glab",
        &format!("case $* in {asked}) echo '{open}';; esac"),
    );
    program(&repo, "gh", "touch \"$HOME/asked\"");
    post_push(&repo).stdout_has("PR #4");
    assert!(!repo.sandbox.home().join("asked").exists());
}

#[test]
fn a_push_names_the_known_request_once_an_agent_is_wired() {
    let (repo, origin) = pushed();
    open_request(&repo, &origin, "pull/7");
    post_push(&repo);
    let push = || {
        repo.commit("More");
        repo.git(&["push", "origin", "HEAD"]).ok()
    };
    repo.ultragit(&["sync", "enable"]).ok();
    push().never_says("Subscribed");
    repo.ultragit(&["init", "--agent", "claude"]).ok();
    repo.ultragit(&["sync", "disable"]).ok();
    push().stderr_has("📡 Subscribed to PR #7");
    repo.git(&["switch", "-qc", "other"]).ok();
    push().never_says("Subscribed");
    repo.ultragit(&["uninstall"]).ok();
    assert_eq!(subscription(&repo), None);
}
