//! How each tool is set up, records a change and reads it back, as its own manual says.

use std::fs;
use std::path::Path;
use std::process::{Child, Stdio};

use serde_json::json;

use crate::Result;
use crate::measure::{Sample, time, wait_until};
use crate::sandbox::{NOTES_REF, Repo, Sandbox};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tool {
    Git,
    Ultragit,
    Chronicle,
    GitAi,
}

/// A tool with a home of its own.
pub struct Entrant {
    pub tool: Tool,
    pub sandbox: Sandbox,
    daemon: Option<Child>,
}

/// What a commit of one file records.
pub struct Record {
    pub file: String,
    pub reason: String,
}

impl Tool {
    /// The baseline comes first.
    pub const ALL: [Self; 4] = [Self::Git, Self::Ultragit, Self::Chronicle, Self::GitAi];

    pub fn name(self) -> &'static str {
        match self {
            Self::Git => "git",
            Self::Ultragit => "Ultragit",
            Self::Chronicle => "git-chronicle",
            Self::GitAi => "git-ai",
        }
    }
}

impl Entrant {
    pub fn new(tool: Tool, prefix: &Path) -> Result<Self> {
        let sandbox = Sandbox::new(prefix)?;
        let mut entrant = Self {
            tool,
            sandbox,
            daemon: None,
        };
        if tool == Tool::GitAi {
            entrant.start_daemon()?;
        }
        Ok(entrant)
    }

    /// Starts git-ai's daemon with the settings that `git-ai install-hooks` writes, and with
    /// nothing that uses the network.
    fn start_daemon(&mut self) -> Result<()> {
        let home = self.sandbox.home();
        let settings = json!({
            "telemetry_oss": "off", "disable_version_checks": true, "disable_auto_updates": true,
            "api_base_url": "http://127.0.0.1:9", "allow_superuser": true,
        });
        home.write(".git-ai/config.json", &settings.to_string())?;
        let mut daemon = home.command("git-ai", &["bg", "run"]);
        let daemon = daemon.stdout(Stdio::null()).stderr(Stdio::null()).spawn();
        self.daemon = Some(daemon.map_err(|cause| format!("cannot run git-ai ({cause})"))?);
        let socket = home.path.join(".git-ai/internal/daemon/trace2.sock");
        wait_until("git-ai listens", || socket.exists())?;
        let target = format!("af_unix:stream:{}", socket.display());
        home.git(&["config", "--global", "trace2.eventTarget", &target])?;
        home.git(&["config", "--global", "trace2.eventNesting", "0"])?;
        Ok(())
    }

    pub fn install(&self, repo: &Repo) -> Result<()> {
        match self.tool {
            Tool::Ultragit => repo.ultragit(&["init"]).map(drop),
            Tool::Chronicle => {
                repo.git(&["chronicle", "init"])?;
                // In 0.1.14 this hook calls a verb that does not exist, which fails every commit.
                Ok(fs::remove_file(
                    repo.path.join(".git/hooks/prepare-commit-msg"),
                )?)
            }
            Tool::Git | Tool::GitAi => Ok(()),
        }
    }

    /// Commits the file, which git already tracks. Returns the wait for `git commit`,
    /// and that for all the commands which the record takes.
    pub fn commit(&self, repo: &Repo, Record { file, reason }: &Record) -> Result<[Sample; 2]> {
        let mut commit = repo.command("git", &["commit", "-qam", "Change the steps"]);
        let (alone, extra) = match self.tool {
            Tool::Git => (time(&mut commit)?, 0.0),
            Tool::Ultragit => (time(commit.env("ULTRAGIT_REASONING", reason))?, 0.0),
            Tool::Chronicle => {
                let wisdom = json!({"category": "insight", "content": reason, "file": file});
                let note = json!({"commit": "HEAD", "summary": reason, "wisdom": [wisdom]});
                let args = ["annotate", "--json", &note.to_string()];
                let alone = time(&mut commit)?;
                // It fails in a linked worktree, which the count of notes then shows.
                let extra = time(&mut repo.command("git-chronicle", &args));
                (alone, extra.map_or(0.0, |sample| sample.millis))
            }
            Tool::GitAi => {
                let extra = time(&mut repo.command("git-ai", &["checkpoint", "mock_ai", file]))?;
                (time(&mut commit)?, extra.millis)
            }
        };
        let whole = Sample {
            millis: alone.millis + extra,
            ..alone
        };
        Ok([alone, whole])
    }

    /// Returns once the work in the background is done.
    pub fn settle(&self, repo: &Repo) -> Result<()> {
        match self.tool {
            Tool::Ultragit => repo.ultragit(&["annotate", "--drain"]).map(drop),
            Tool::GitAi => repo.git(&["ai", "await", "--timeout", "300"]).map(drop),
            // Chronicle's worker holds git's stderr, for which every timed command waits.
            Tool::Git | Tool::Chronicle => Ok(()),
        }
    }

    /// Returns how many of the last commits have their own record. Those come oldest first.
    pub fn kept(&self, repo: &Repo, records: &[Record]) -> Result<usize> {
        let notes = match self.tool {
            Tool::Git => return Ok(0),
            Tool::Ultragit => NOTES_REF,
            Tool::Chronicle => "refs/notes/chronicle",
            Tool::GitAi => "refs/notes/ai",
        };
        let log = repo.git(&["log", &format!("--notes={notes}"), "-z", "--format=%N"])?;
        let holds = |(note, record): &(&str, &Record)| match self.tool {
            // It records who wrote which lines, and no reason.
            Tool::GitAi => note.contains(&record.file),
            _ => note.contains(&record.reason),
        };
        let pairs = log.split('\0').zip(records.iter().rev());
        Ok(pairs.filter(holds).count())
    }

    /// Reads the file's records, with no cache of ours. It fails unless `last` is among them.
    pub fn read(&self, repo: &Repo, last: &Record) -> Result<Sample> {
        let (args, expected): (&[&str], &str) = match self.tool {
            Tool::Git => (&["blame"], "Test Author"),
            Tool::Ultragit => (&["ultragit", "read"], &last.reason),
            Tool::Chronicle => (&["chronicle", "read"], &last.reason),
            Tool::GitAi => (&["ai", "blame"], "mock_ai"),
        };
        let args = [args, &[&last.file]].concat();
        if !repo.git(&args)?.contains(expected) {
            return Err(format!("{} did not say `{expected}`", self.tool.name()).into());
        }
        if self.tool == Tool::Ultragit {
            fs::remove_dir_all(repo.path.join(".git/ultragit/cache"))?;
        }
        time(&mut repo.command("git", &args))
    }
}

impl Drop for Entrant {
    fn drop(&mut self) {
        if let Some(daemon) = &mut self.daemon {
            let _ = self.sandbox.home().git(&["ai", "bg", "shutdown"]);
            let _ = daemon.kill().and_then(|()| daemon.wait());
        }
    }
}
