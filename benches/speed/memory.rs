//! The worker's peak memory on the commits that are worst for it.

use std::fs::File;

use crate::Result;
use crate::backlog::Backlog;
use crate::fixture::functions;
use crate::growth::commit_and_amend;
use crate::report::{MEGABYTE, Outcome};
use crate::sandbox::{Repo, Sandbox};

/// Just under the size of the largest file that is parsed.
const LARGEST: usize = (2 << 20) - 1024;

type Case = (&'static str, fn(&Repo) -> Result<()>);

const CASES: [Case; 5] = [
    ("50000 files", |repo| {
        (0..50_000).try_for_each(|file| {
            repo.write(&format!("{}/{file}.rs", file % 200), &functions(file, 1))
        })
    }),
    ("20 MB of code", |repo| {
        (0..12).try_for_each(|file| repo.write(&format!("{file}.rs"), &functions(file, 25_000)))
    }),
    ("3 million short lines", |repo| {
        (0..10).try_for_each(|file| {
            let lines: String = (0..300_000)
                .map(|n| format!("{:x}\n", n * 10 + file))
                .collect();
            repo.write(&format!("{file}.txt"), &lines)
        })
    }),
    ("2 MiB of brackets and operators", |repo| {
        repo.write("deep.rs", &format!("const A: u8 = {}", "(".repeat(LARGEST)))?;
        repo.write("long.js", &"a+".repeat(LARGEST / 2))?;
        repo.write("flat.py", &"a\n".repeat(LARGEST / 2))
    }),
    ("a file of 400 MB", |repo| {
        Ok(File::create(repo.path.join("image"))?.set_len(400_000_000)?)
    }),
];

pub fn worker(sandbox: &Sandbox) -> Result<Outcome> {
    let (mut most, mut peaks) = (0.0, Vec::new());
    for (name, write) in CASES {
        let work = |repo: &Repo| write(repo).and_then(|()| commit_and_amend(repo));
        let sample = Backlog::new(sandbox, name, work)?.drain()?;
        most = sample.peak_bytes.max(most);
        let (megabytes, seconds) = (sample.peak_bytes / MEGABYTE, sample.millis / 1e3);
        peaks.push(format!("{name}: {megabytes:.0} MB, {seconds:.1} s"));
    }
    Ok(Outcome::Bytes(most as u64, peaks.join("; ")))
}
