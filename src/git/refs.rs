//! Reads and moves refs, and resolves the revisions and ranges that a user types.

use std::path::PathBuf;
use std::time::Duration;

use super::{CommitId, ObjectId, Repo};
use crate::error::{Error, Result};

/// Which commits of a range are wanted. An empty list admits all.
#[derive(Default)]
pub struct CommitFilter {
    pub paths: Vec<PathBuf>,
    /// Parts of a name or an address, in any letter case.
    pub authors: Vec<String>,
    /// Seconds since 1970.
    pub since: Option<u64>,
}

impl Repo {
    /// Returns where a fully named ref, `HEAD` or `CHERRY_PICK_HEAD` points.
    pub fn read_ref(&self, name: &str) -> Result<Option<ObjectId>> {
        if self.refs_need_git() {
            let output = self
                .git(["rev-parse", "--quiet", "--verify", "--end-of-options", name])
                .output()?;
            return Ok(ObjectId::parse(
                String::from_utf8_lossy(&output.stdout).trim(),
            ));
        }
        match self.raw.refname_to_id(name) {
            Ok(id) => Ok(Some(ObjectId(id))),
            Err(cause) if cause.code() == git2::ErrorCode::NotFound => Ok(None),
            Err(cause) => Err(cause.into()),
        }
    }

    /// Returns the ref that a symbolic ref names.
    pub fn symbolic_target(&self, name: &str) -> Option<String> {
        if self.refs_need_git() {
            return self.git(["symbolic-ref", "--quiet", name]).text().ok();
        }
        Some(
            String::from_utf8_lossy(
                self.raw
                    .find_reference(name)
                    .ok()?
                    .symbolic_target_bytes()?,
            )
            .into_owned(),
        )
    }

    /// Returns the commit at `HEAD`, or `None` on an unborn branch.
    pub fn head(&self) -> Result<Option<CommitId>> {
        self.read_ref("HEAD")
    }

    /// Moves a ref only if it still is at `old`. An error may be a lost race.
    pub fn swap_ref(&self, name: &str, old: Option<ObjectId>, new: ObjectId) -> Result<()> {
        // In a shared repository only git gives the ref, its log and their folders the right modes.
        if self.refs_need_git() || self.is_shared() {
            // Git runs in its own session, so that killing us cannot leave the lock on all refs
            // behind.
            let update = self.git([
                "-c",
                "core.hooksPath=/dev/null",
                "update-ref",
                "-m",
                "ultragit",
                name,
            ]);
            let old = old.map(String::from).unwrap_or_default();
            return update
                .args([new.to_string(), old])
                .unattended(Duration::from_secs(60))
                .run()
                .map(drop);
        }
        let absent = git2::Oid::from_bytes(&vec![0; new.bytes().len()])?;
        self.raw.reference_matching(
            name,
            new.0,
            true,
            old.map_or(absent, |old| old.0),
            "ultragit",
        )?;
        Ok(())
    }

    /// Returns the file that git's own locking makes while it moves this ref.
    pub fn ref_lock_file(&self, name: &str) -> PathBuf {
        self.refs_dir().join(format!("{name}.lock"))
    }

    /// Returns the commit that a revision names.
    pub fn resolve(&self, revision: &str) -> Result<CommitId> {
        let found = match revision {
            "HEAD" => self.head()?,
            _ => match CommitId::parse(revision).filter(|id| self.has_commit(*id)) {
                Some(id) => Some(id),
                None => {
                    let named = self
                        .git([
                            "rev-parse",
                            "--quiet",
                            "--verify",
                            "--end-of-options",
                            revision,
                        ])
                        .ids()
                        .unwrap_or_default();
                    let peeled = |id: &ObjectId| {
                        self.raw
                            .find_object(id.0, None)
                            .and_then(|object| object.peel_to_commit())
                            .ok()
                    };
                    named
                        .first()
                        .filter(|_| named.len() == 1)
                        .and_then(peeled)
                        .map(|commit| ObjectId(commit.id()))
                }
            },
        };
        found.ok_or_else(|| match revision {
            "HEAD" => Error::new("this branch has no commits yet").hint("make a commit first"),
            _ => Error::new(format!("unknown revision '{revision}'"))
                .hint("name a commit as git log shows it; fetch it first if it is on a remote"),
        })
    }

    /// Returns the commits of a range that the user typed, newest first.
    pub fn range(&self, range: &[String]) -> Result<Vec<CommitId>> {
        self.range_in(range, &CommitFilter::default())
    }

    /// Returns the commits of a range that pass the filter.
    pub fn range_in(&self, range: &[String], filter: &CommitFilter) -> Result<Vec<CommitId>> {
        let paths = filter
            .paths
            .iter()
            .map(|path| PathBuf::from(".").join(path));
        self.git(["rev-list", "--topo-order", "-i", "-F"])
            .args(filter.authors.iter().map(|part| format!("--author={part}")))
            .args(filter.since.map(|time| format!("--max-age={time}")))
            .arg("--end-of-options")
            .args(range)
            .arg("--")
            .args(paths)
            .ids()
            .map_err(|error| {
                error
                    .during(format_args!(
                        "cannot list the commits of '{}'",
                        range.join(" ")
                    ))
                    .hint("give a range as git log takes it, such as main..HEAD")
            })
    }

    pub fn is_valid_ref_name(name: &str) -> bool {
        !name.contains('\0') && git2::Reference::is_valid_name(name)
    }
}
