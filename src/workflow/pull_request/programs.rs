//! Asks `gh` or `glab` for a pull request. Those programs hold the user's login, so we need no
//! token.

use std::process::Command;
use std::time::Instant;

use serde_json::Value;

use super::answer::Answer;
use super::branch::{Branch, NamedRemote};
use super::hosts::{self, Forge};
use crate::git::CommitId;
use crate::sys::env::Env;
use crate::sys::process;

/// Asks the forge's program. Returns `None` if no program can answer for this remote.
pub fn ask(env: &Env, branch: &Branch, target: &NamedRemote, deadline: Instant) -> Option<Answer> {
    let project = hosts::identify(env, target, deadline)?;
    let source = branch.source.as_ref();
    let list = |program: &str, args: &[&str]| -> Option<Vec<Value>> {
        let mut command = Command::new(process::find_in(env.search_path(), program)?);
        command
            .args(args)
            .arg(format!("--repo=https://{}/{}", project.host, project.path))
            .env("GH_PROMPT_DISABLED", "1")
            .env_remove("GH_FORCE_TTY")
            .env_remove("CLICOLOR_FORCE");
        let timeout = deadline.checked_duration_since(Instant::now())?;
        let output = process::capture(&mut command, &[], Some(timeout)).ok()?;
        let listed = output.status.success().then_some(output.stdout)?;
        serde_json::from_slice(&listed).ok()
    };
    let is_at_tip = |id: &Value| {
        (id.as_str().and_then(CommitId::parse)).is_some_and(|id| branch.tips.contains(&id))
    };
    // Other people's forks have branches of the same name.
    let number = if project.forge == Forge::GitHub {
        let head = format!("--head={}", branch.name);
        let fields = "--json=number,headRefOid,headRepositoryOwner";
        let open = list(
            "gh",
            &["pr", "list", "--state=open", "--limit=100", &head, fields],
        )?;
        let owner = source.and_then(|source| source.projects.last()?.path.split('/').next());
        let is_ours = |request: &&Value| {
            let login = request["headRepositoryOwner"]["login"].as_str();
            (login.zip(owner)).is_some_and(|(login, owner)| login.eq_ignore_ascii_case(owner))
                || is_at_tip(&request["headRefOid"])
        };
        open.iter()
            .find(is_ours)
            .map(|ours| ours["number"].as_u64())
    } else {
        let source = source.and_then(|source| hosts::identify(env, source, deadline));
        let head = format!("--source-branch={}", branch.name);
        let open = list("glab", &["mr", "list", &head, "--output=json"])?;
        let is_ours = |request: &&Value| {
            source.as_ref() == Some(&project)
                && request["source_project_id"] == request["target_project_id"]
                || is_at_tip(&request["sha"])
        };
        open.iter().find(is_ours).map(|ours| ours["iid"].as_u64())
    };
    number.map_or(Some(Answer::NoRequest), |number| number.map(Answer::Open))
}
