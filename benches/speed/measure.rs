//! Times commands, and interleaves the sides so that the machine's noise hits them all.

#![allow(unsafe_code, reason = "it asks libc for the memory that a child used")]

use std::io::Read;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::Result;
use crate::sandbox::failure;

#[derive(Clone, Copy)]
pub struct Sample {
    pub millis: f64,
    pub peak_bytes: f64,
}

/// One side of a comparison.
pub struct Side {
    /// The median, and the quartiles around it, in milliseconds.
    pub median: f64,
    pub quartiles: (f64, f64),
    /// The largest process that the command waited for. A detached worker is not among them.
    pub peak_bytes: f64,
}

/// Works like [`in_turns`], for two sides.
pub fn interleave(
    rounds: usize,
    mut ours: impl FnMut(usize) -> Result<Sample>,
    mut baseline: impl FnMut(usize) -> Result<Sample>,
) -> Result<[Side; 2]> {
    let sides = in_turns(rounds, 2, |side, round| match side {
        0 => ours(round),
        _ => baseline(round),
    })?;
    Ok(sides.try_into().map_err(|_| "there are not two sides")?)
}

/// Runs each side `rounds` times after one warm-up, taking turns to go first.
/// `run` gets the numbers of the side and of the round.
pub fn in_turns(
    rounds: usize,
    sides: usize,
    mut run: impl FnMut(usize, usize) -> Result<Sample>,
) -> Result<Vec<Side>> {
    let mut samples = vec![Vec::new(); sides];
    for round in 0..=rounds {
        for side in (round..round + sides).map(|turn| turn % sides) {
            let sample = run(side, round)?;
            samples[side].extend((round > 0).then_some(sample));
        }
    }
    Ok(samples.into_iter().map(summarize).collect())
}

pub fn wait_until(what: &str, is_done: impl Fn() -> bool) -> Result<()> {
    let deadline = Instant::now() + Duration::from_secs(30);
    while !is_done() {
        if Instant::now() > deadline {
            return Err(format!("waited 30 s in vain until {what}").into());
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    Ok(())
}

/// Runs `command` until it has exited and closed its stderr. Its stdout is discarded.
pub fn time(command: &mut Command) -> Result<Sample> {
    command.stdout(Stdio::null()).stderr(Stdio::piped());
    let mut stderr = Vec::new();
    let started = Instant::now();
    let mut child = command.spawn()?;
    if let Some(mut pipe) = child.stderr.take() {
        pipe.read_to_end(&mut stderr)?;
    }
    let mut status = 0;
    // SAFETY: rusage is plain integers, both pointers are valid for the call, and nothing else
    // waits for this child.
    let usage = unsafe {
        let mut usage = std::mem::zeroed();
        if libc::wait4(child.id().try_into()?, &mut status, 0, &mut usage) < 0 {
            return Err(std::io::Error::last_os_error().into());
        }
        usage
    };
    let millis = started.elapsed().as_secs_f64() * 1e3;
    if status != 0 {
        return Err(failure(command, &stderr).into());
    }
    let unit = if cfg!(target_os = "macos") {
        1.0
    } else {
        1024.0
    };
    Ok(Sample {
        millis,
        peak_bytes: usage.ru_maxrss as f64 * unit,
    })
}

fn summarize(mut samples: Vec<Sample>) -> Side {
    samples.sort_by(|a, b| a.millis.total_cmp(&b.millis));
    let quartile = |n: usize| {
        samples
            .get(samples.len() * n / 4)
            .map_or(f64::NAN, |s| s.millis)
    };
    Side {
        median: quartile(2),
        quartiles: (quartile(1), quartile(3)),
        peak_bytes: samples.iter().map(|s| s.peak_bytes).fold(0.0, f64::max),
    }
}
