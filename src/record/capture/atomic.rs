//! Checks whether the commit that is about to be made mixes concerns, for `atomic = warn|block`.
//!
//! The pre-commit hook checks the index that git gives it. `git ultragit commit` cannot count on
//! hooks, so it asks git for a dry run and stages the listed files in a copy of the index.

use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;

use bstr::ByteSlice;

use super::Capture;
use super::rebase::State;
use crate::code::concerns::{self, Changed, Concern};
use crate::error::{Error, Result};
use crate::git::{Change, CommitId, ObjectId, UserCommit};
use crate::store::config::Enforcement;
use crate::sys::env::parse_bool;
use crate::sys::{files, process};

const OVERRIDE_VARIABLE: &str = "ULTRAGIT_ATOMIC";
const INDEX_VARIABLE: &str = "GIT_INDEX_FILE";

/// A change that mixes concerns, with the commands that would split it.
pub struct Tangle {
    pub concerns: Vec<Concern>,
    pub commands: Vec<String>,
    pub blocks: bool,
}

/// What `git commit`'s arguments say about the check.
#[derive(Default)]
struct CommitOptions {
    /// This is set for `--no-verify`, and for an amend or fixup, whose staged change is not a
    /// commit of its own.
    is_exempt: bool,
    is_interactive: bool,
}

impl CommitOptions {
    fn read(arguments: impl IntoIterator<Item = String>) -> Self {
        let is_fixup = |text: &str| {
            ["fixup!", "squash!", "amend!"]
                .iter()
                .any(|mark| text.starts_with(mark))
        };
        let mut options = Self::default();
        let mut arguments = arguments.into_iter();
        while let Some(argument) = arguments.next().filter(|argument| argument != "--") {
            if let Some(option) = argument.strip_prefix("--") {
                let (name, value) = option.split_once('=').unwrap_or((option, ""));
                // Git accepts any unambiguous abbreviation.
                let is = |names: &[&str]| {
                    name.len() > 1 && names.iter().any(|option| option.starts_with(name))
                };
                options.is_exempt |=
                    is(&["amend", "fixup", "squash", "no-verify"]) || is_fixup(value);
                options.is_interactive |= is(&["patch", "interactive"]);
                if is(&["message"]) && name == option {
                    options.is_exempt |= arguments.next().is_some_and(|message| is_fixup(&message));
                }
            } else if let Some(letters) = argument.strip_prefix('-') {
                let takes_value = ['m', 'F', 'c', 'C', 't', 'S', 'u', 'U'];
                let (switches, value) = letters.split_once(takes_value).unwrap_or((letters, ""));
                options.is_exempt |= switches.contains('n') || is_fixup(value);
                options.is_interactive |= switches.contains('p');
                if letters.strip_prefix(switches) == Some("m") {
                    options.is_exempt |= arguments.next().is_some_and(|message| is_fixup(&message));
                }
            }
        }
        options
    }
}

impl Capture<'_> {
    /// Checks the index that git gave the hook.
    pub fn pre_commit(&self) -> Result<Option<Tangle>> {
        let Some(base) = self.base_to_check()? else {
            return Ok(None);
        };
        let arguments = process::tree::enclosing_git_arguments().into_iter();
        if CommitOptions::read(arguments.skip_while(|argument| argument != "commit")).is_exempt {
            return Ok(None);
        }
        let index = self.index()?;
        let staged = self.repo.write_index_tree(&index)?;
        let changes = self.changes_to(base, staged)?;
        // For `commit -a` and `commit PATH` git makes an index of its own, and throws it away.
        let is_temporary = index.extension().is_some_and(|ending| ending == "lock");
        self.judge(base, staged, &changes, || {
            if !is_temporary {
                return Ok(false);
            }
            let unstaged = self.repo.unstaged_paths(&index)?;
            let is_changed =
                |path: &Vec<u8>| changes.iter().any(|change| change.path.as_bytes() == path);
            Ok(!unstaged.iter().any(is_changed))
        })
    }

    /// Checks what `git commit ARGUMENTS` would commit, since hooks may be off, and spares
    /// the hook a second check.
    pub(super) fn before_commit(
        &mut self,
        arguments: &[OsString],
        git: &mut UserCommit,
    ) -> Option<Tangle> {
        let options = CommitOptions::read(
            arguments
                .iter()
                .map(|argument| argument.to_string_lossy().into_owned()),
        );
        if options.is_interactive || !self.is_enabled() {
            return None;
        }
        let base = self.base_to_check();
        let base = self.tolerate(base)??;
        let checked = if options.is_exempt {
            Ok(None)
        } else {
            self.check_dry_run(base, arguments)
        };
        git.env(OVERRIDE_VARIABLE, "off");
        self.tolerate(checked)?
    }

    /// Builds the tree that `git commit ARGUMENTS` would commit in a copy of the index, and checks
    /// it.
    fn check_dry_run(&self, base: CommitId, arguments: &[OsString]) -> Result<Option<Tangle>> {
        let top = self.repo.require_work_tree("commit")?;
        let listing = UserCommit::dry_run(arguments)?;
        let (mut paths, mut whole, mut is_partial) = (Vec::new(), Vec::new(), false);
        let mut entries = listing.split_str("\0");
        while let Some([staged, unstaged, _, path @ ..]) = entries.next() {
            let source = b"RC".contains(staged).then(|| entries.next()).flatten();
            if b" ?!#".contains(staged) {
                continue;
            }
            let is_gone = [*staged == b'D', true];
            for (path, is_gone) in [path].into_iter().chain(source).zip(is_gone) {
                paths.push(path.to_str_lossy());
                // A file that was only removed from the index stays removed.
                let is_kept = || top.join(files::path_from_bytes(path)).exists();
                if *unstaged == b' ' && !(is_gone && is_kept()) {
                    whole.push(path);
                }
            }
            is_partial |= *unstaged != b' ';
        }
        if !(2..=2 * concerns::MAX_FILES).contains(&paths.len()) {
            return Ok(None);
        }
        let (index, folder) = (self.index()?, self.repo.git_dir());
        let scratch =
            tempfile::tempdir_in(folder).map_err(|cause| Error::io("write to", folder, &cause))?;
        let copy = scratch.path().join("index");
        // Git trusts a file's size and time only if it is older than the index, so keep that time.
        let keep = || {
            let written = fs::metadata(&index)?.modified()?;
            fs::copy(&index, &copy)?;
            fs::File::options()
                .write(true)
                .open(&copy)?
                .set_modified(written)
        };
        keep().map_err(|cause| Error::io("copy", &index, &cause))?;
        let before = self.repo.write_index_tree(&copy)?;
        self.repo.stage_paths(&copy, &whole)?;
        let staged = self.repo.write_index_tree(&copy)?;
        let mut changes = self.changes_to(base, staged)?;
        let count = changes.len();
        changes.retain(|change| paths.iter().any(|path| *path == change.path));
        let takes_working_tree = staged != before || changes.len() != count;
        self.judge(base, staged, &changes, || {
            Ok(takes_working_tree && !is_partial)
        })
    }

    /// Returns the parent of the coming commit, or `None` if that commit is not to be checked.
    fn base_to_check(&self) -> Result<Option<CommitId>> {
        let is_off =
            |value: &str| value.eq_ignore_ascii_case("off") || parse_bool(value) == Some(false);
        if !self.config.checks_concerns()
            || self
                .env
                .get(OVERRIDE_VARIABLE)
                .is_some_and(|value| is_off(&value))
        {
            return Ok(None);
        }
        // Merges, squashes, picks and reverts repeat work whose shape is already settled.
        let is_replay = [
            "MERGE_HEAD",
            "MERGE_MSG",
            "SQUASH_MSG",
            "CHERRY_PICK_HEAD",
            "REVERT_HEAD",
        ]
        .iter()
        .any(|name| self.repo.git_dir().join(name).exists());
        if is_replay || State::find(self.repo).is_some() {
            return Ok(None);
        }
        self.repo.head()
    }

    pub(super) fn index(&self) -> Result<PathBuf> {
        let index = self
            .env
            .path(INDEX_VARIABLE)
            .unwrap_or_else(|| self.repo.git_dir().join("index"));
        std::path::absolute(&index).map_err(|cause| Error::io("find", &index, &cause))
    }

    fn changes_to(&self, base: CommitId, staged: ObjectId) -> Result<Vec<Change>> {
        self.repo
            .changes_between(Some(self.repo.commit(base)?.tree), staged)
    }

    /// Looks for separate concerns in `changes`. `takes_working_tree` tells whether the commit
    /// takes whole files from the working tree, which decides the commands to suggest.
    fn judge(
        &self,
        base: CommitId,
        staged: ObjectId,
        changes: &[Change],
        takes_working_tree: impl Fn() -> Result<bool>,
    ) -> Result<Option<Tangle>> {
        if !(2..=concerns::MAX_FILES).contains(&changes.len()) {
            return Ok(None);
        }
        let changed = Vec::from_iter(changes.iter().map(|change| Changed {
            path: change.path.clone(),
            old_path: change.old_path.clone(),
            patch: self.repo.patch(change),
        }));
        let concerns = concerns::detect(self.repo, Some(base), &changed);
        if concerns.len() < 2 {
            return Ok(None);
        }
        let blocks = self.config.atomic() == Enforcement::Block;
        let mut commands = if takes_working_tree()? {
            concerns::split_commands(&concerns)
        } else {
            concerns::split_staged_commands(&concerns, staged)
        };
        if !blocks && !commands.is_empty() {
            commands.insert(0, format!("git reset -q --soft {}", base.short()));
        }
        Ok(Some(Tangle {
            concerns,
            commands,
            blocks,
        }))
    }
}
