//! Asking `gh` and `glab`, which hold the user's login.

use std::process::Command;
use std::time::Duration;

use serde_json::Value;

use super::Answer;
use super::branch::{Branch, Place};
use crate::env::Env;
use crate::git::CommitId;
use crate::process;

/// `None` when no program can answer for this remote.
pub fn ask(env: &Env, branch: &Branch, target: &Place, patience: Duration) -> Option<Answer> {
    let project = target.project.as_ref()?;
    let source = (branch.source.as_ref()).and_then(|source| source.project.as_ref());
    // A program is never pointed at another forge, which it might hand a token.
    let serves = |host: &str, variable: &str| {
        let is_named = |named: String| {
            let named = named.rsplit("://").next().unwrap_or_default();
            (named.trim_end_matches('/')).eq_ignore_ascii_case(&project.host)
        };
        project.host == host || env.get(variable).is_some_and(is_named)
    };
    let list = |program: &str, args: &[&str]| -> Option<Vec<Value>> {
        let mut command = Command::new(process::find_in(env.search_path(), program)?);
        command
            .args(args)
            .arg(format!("--repo=https://{}/{}", project.host, project.path))
            .env("GH_PROMPT_DISABLED", "1")
            .env_remove("GH_FORCE_TTY")
            .env_remove("CLICOLOR_FORCE");
        let output = process::capture(&mut command, &[], Some(patience)).ok()?;
        let listed = output.status.success().then_some(output.stdout)?;
        serde_json::from_slice(&listed).ok()
    };
    let is_at_tip = |id: &Value| {
        (id.as_str().and_then(CommitId::parse)).is_some_and(|id| branch.tips.contains(&id))
    };
    // Other people's forks have branches of the same name.
    let number = if serves("github.com", "GH_HOST") {
        let head = format!("--head={}", branch.name);
        let fields = "--json=number,headRefOid,headRepositoryOwner";
        let open = list(
            "gh",
            &["pr", "list", "--state=open", "--limit=100", &head, fields],
        )?;
        let owner = source.and_then(|source| source.path.split('/').next());
        let is_ours = |request: &&Value| {
            let login = request["headRepositoryOwner"]["login"].as_str();
            (login.zip(owner)).is_some_and(|(login, owner)| login.eq_ignore_ascii_case(owner))
                || is_at_tip(&request["headRefOid"])
        };
        open.iter()
            .find(is_ours)
            .map(|ours| ours["number"].as_u64())
    } else if serves("gitlab.com", "GITLAB_HOST") {
        let head = format!("--source-branch={}", branch.name);
        let open = list("glab", &["mr", "list", &head, "--output=json"])?;
        let is_ours = |request: &&Value| {
            source == Some(project) && request["source_project_id"] == request["target_project_id"]
                || is_at_tip(&request["sha"])
        };
        open.iter().find(is_ours).map(|ours| ours["iid"].as_u64())
    } else {
        return None;
    };
    number.map_or(Some(Answer::NoRequest), |number| number.map(Answer::Open))
}
