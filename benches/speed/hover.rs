//! An editor's hover on real histories, beside `git blame` of the same files.
//!
//! The server runs, the files are open and their caches are filled. Each timed hover is on a line
//! that was not asked about before, so no answer comes from the server's memory.

use std::io::BufReader;
use std::process::{Child, ChildStdin, ChildStdout, Stdio};
use std::time::Instant;

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::Result;
use crate::measure::{Sample, interleave, time};
use crate::real::{self, REASONS};
use crate::report::Outcome;
use crate::sandbox::{Repo, Sandbox};

const FILES: usize = 3;
const ROUNDS: usize = 7;

pub fn warm<const IS_LARGE: bool>(sandbox: &Sandbox) -> Result<Outcome> {
    let repo = match IS_LARGE {
        true => real::large(sandbox)?,
        false => sandbox.real_history()?,
    };
    real::add_reasons(&repo, REASONS)?;
    let files = real::busiest_files(&repo, FILES)?;
    let mut server = Server::start(&repo)?;
    let mut open = Vec::new();
    for file in &files {
        repo.ultragit(&["read", file])?;
        let path = repo.path.join(file);
        let text = std::fs::read_to_string(&path)?;
        let uri = format!("file://{}", path.display());
        let document = json!({"textDocument": {"uri": uri, "version": 1, "text": text}});
        server.send(Notification::new("textDocument/didOpen".into(), &document))?;
        // The answer comes once the check of the opened file is over.
        server.ask("textDocument/codeLens", document)?;
        open.push((uri, spread_lines(&text)));
    }

    let mut answered = 0;
    let ours = |round: usize| {
        let started = Instant::now();
        for (uri, lines) in &open {
            let position = json!({"line": lines.get(round), "character": 0});
            let params = json!({"textDocument": {"uri": uri}, "position": position});
            answered += usize::from(!server.ask("textDocument/hover", params)?.is_null());
        }
        Ok(Sample {
            millis: started.elapsed().as_secs_f64() * 1e3,
            peak_bytes: server.peak_bytes(),
        })
    };
    let by_git = |_| {
        let (mut millis, mut peak_bytes) = (0.0, 0.0_f64);
        for file in &files {
            let sample = time(&mut repo.command("git", &["blame", file]))?;
            (millis, peak_bytes) = (millis + sample.millis, peak_bytes.max(sample.peak_bytes));
        }
        Ok(Sample { millis, peak_bytes })
    };
    let sides = interleave(ROUNDS, ours, by_git)?;
    server.stop()?;
    if answered == 0 {
        return Err("no hover gave a reason".into());
    }
    let (files, size) = (files.join(", "), real::size(&repo)?);
    let what = format!(
        "a hover on a new line, against git blame, for {files} together, in {size} with {REASONS} reasons; {ROUNDS} rounds"
    );
    Ok(Outcome::Ratio(sides, what))
}

/// A line with text for each round and the warm-up, evenly through the file.
fn spread_lines(text: &str) -> Vec<usize> {
    let lines = text.lines().enumerate();
    let filled = Vec::from_iter(lines.filter(|(_, line)| !line.trim().is_empty()));
    let step = (filled.len() / (ROUNDS + 1)).max(1);
    filled.iter().step_by(step).map(|(at, _)| *at).collect()
}

struct Server {
    child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Server {
    fn start(repo: &Repo) -> Result<Self> {
        let mut command = repo.command("git-ultragit", &["lsp"]);
        let mut child = (command.stdin(Stdio::piped()).stdout(Stdio::piped())).spawn()?;
        let mut server = Self {
            input: child.stdin.take().ok_or("the server has no stdin")?,
            output: BufReader::new(child.stdout.take().ok_or("the server has no stdout")?),
            child,
        };
        server.ask("initialize", json!({"capabilities": {}}))?;
        Ok(server)
    }

    fn send(&mut self, message: impl Into<Message>) -> Result<()> {
        Ok(message.into().write(&mut self.input)?)
    }

    fn ask(&mut self, method: &str, params: Value) -> Result<Value> {
        self.send(Request::new(1.into(), method.to_owned(), params))?;
        loop {
            let message = Message::read(&mut self.output)?.ok_or("the server has ended")?;
            if let Message::Response(response) = message {
                return response.response_result.map_err(|it| it.message.into());
            }
        }
    }

    /// It is 0 on a system without `/proc`.
    fn peak_bytes(&self) -> f64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id()));
        let status = status.unwrap_or_default();
        let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
        let kibibytes = line.and_then(|it| it.split_whitespace().next()?.parse().ok());
        kibibytes.unwrap_or(0.0) * 1024.0
    }

    fn stop(mut self) -> Result<()> {
        drop(self.input);
        Ok(self.child.wait().map(drop)?)
    }
}
