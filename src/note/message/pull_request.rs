//! The number of a pull request, in the messages that forges write.

/// The request that a merge commit's message names.
pub fn merged_pull_request(message: &str) -> Option<u64> {
    let subject = message.lines().next()?;
    let gitlab = || {
        let line = (message.lines()).rfind(|line| line.starts_with("See merge request "))?;
        leading_number(line.rsplit_once('!')?.1)
    };
    // GitHub, Bitbucket and Azure DevOps. Gitea ends the subject as a squash does.
    ["Merge pull request #", "(pull request #", "Merged PR "]
        .into_iter()
        .find_map(|start| leading_number(subject.split_once(start)?.1))
        .or_else(gitlab)
        .or_else(|| squashed_pull_request(subject.split(") from ").next()?))
}

/// The request in a subject that ends as `(#12)` or `(!12)`.
pub fn squashed_pull_request(subject: &str) -> Option<u64> {
    let (_, last) = subject.trim_end().trim_end_matches(')').rsplit_once('(')?;
    last.strip_prefix(['#', '!'])?.parse().ok()
}

fn leading_number(text: &str) -> Option<u64> {
    let digits = text.split(|c: char| !c.is_ascii_digit()).next()?;
    digits.parse().ok()
}
