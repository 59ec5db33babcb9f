//! Reading the command line of `git push`, since git tells a `pre-push` hook nothing of its options.

/// The options of git itself that take the next word as their value.
const GIT_OPTIONS_WITH_VALUE: [&str; 7] = [
    "-C",
    "-c",
    "--git-dir",
    "--work-tree",
    "--namespace",
    "--config-env",
    "--attr-source",
];
/// The long options of `git push` that take the next word as their value.
const PUSH_OPTIONS_WITH_VALUE: [&str; 5] = [
    "repo",
    "receive-pack",
    "exec",
    "push-option",
    "recurse-submodules",
];

/// Tells whether a whole command line, such as `git -C app push -fn`, is a dry run of a push. Git
/// runs an alias as a second process, whose command line has the expanded words.
pub fn is_dry_run_push(command: &[&str]) -> bool {
    let mut words = command.iter().copied();
    let is_dashed = words.next().is_some_and(|name| name.ends_with("git-push"));
    let mut verb = if is_dashed {
        Some("push")
    } else {
        words.next()
    };
    while let Some(option) = verb.filter(|word| word.starts_with('-')) {
        verb = words.nth(usize::from(GIT_OPTIONS_WITH_VALUE.contains(&option)));
    }
    let mut is_dry_run = false;
    while let Some(word) = words.next() {
        if word == "--" || word == "--end-of-options" {
            break;
        } else if let Some(name) = word.strip_prefix("--") {
            // Git accepts any unambiguous abbreviation, and runs no hook after another.
            let abbreviates = |option: &str| option.starts_with(name);
            if abbreviates("dry-run") || abbreviates("no-dry-run") {
                is_dry_run = abbreviates("dry-run");
            } else if PUSH_OPTIONS_WITH_VALUE.into_iter().any(abbreviates) {
                words.next();
            }
        } else if let Some(letters) = word.strip_prefix('-') {
            // What follows `o` is its value, and with nothing there the next word is.
            let mut parts = letters.splitn(2, 'o');
            is_dry_run |= parts.next().is_some_and(|flags| flags.contains('n'));
            if parts.next() == Some("") {
                words.next();
            }
        }
    }
    is_dry_run && verb == Some("push")
}
