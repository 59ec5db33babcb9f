//! Runs a command under `fault.c`, and tells what that saw.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use tempfile::NamedTempFile;

use crate::harness::{Call, Outcome, Repo, wait_until};

static LIBRARY: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/e2e/crashes/fault.c");
    fs::create_dir_all(folder).unwrap();
    // Renamed into place, since another run may be using it.
    let built = NamedTempFile::new_in(folder).unwrap().into_temp_path();
    let mut cc = Command::new("cc");
    cc.args(["-shared", "-fPIC", "-o"]).arg(&built).arg(source);
    assert!(cc.arg("-ldl").status().unwrap().success());
    built.persist(folder.join("fault.so")).unwrap();
    folder.join("fault.so")
});

/// As `fault.c` describes them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    Kill,
    Halt,
    Full,
    Tight,
}

pub struct Run {
    pub outcome: Outcome,
    /// Each as `PROGRAM CALL PATH`.
    pub calls: Vec<String>,
}

impl Fault {
    pub fn kills(self) -> bool {
        matches!(self, Self::Kill | Self::Halt)
    }

    /// Strikes at the call of this number, from 1, and waits for the background work too.
    pub fn strike(self, repo: &Repo, call: Call, point: usize) -> Run {
        let log = NamedTempFile::new().unwrap();
        // The loader splits its list at spaces, which the build's path may hold.
        let library = repo.sandbox.tools().join("fault.so");
        if !library.exists() {
            std::os::unix::fs::symlink(&*LIBRARY, &library).unwrap();
        }
        let outcome = call
            .env("LD_PRELOAD", library)
            .env("FAULT", format!("{self:?}").to_lowercase())
            .env("FAULT_AT", point.to_string())
            .env("FAULT_ROOT", repo.sandbox.path(""))
            .env("FAULT_LOG", log.path())
            .run();
        rest(repo);
        let calls = fs::read_to_string(log).unwrap();
        let calls = calls.lines().map(|call| call.trim().to_owned()).collect();
        Run { outcome, calls }
    }
}

pub fn rest(repo: &Repo) {
    wait_until("the background work ends", || {
        repo.sandbox.processes().is_empty()
    });
}
