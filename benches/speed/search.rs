//! Searching, and building its index: in a clone of `BENCH_LARGE`, or else in a made-up history.

use std::env;

use crate::fixture::fast_import;
use crate::measure::{Sample, interleave, time};
use crate::report::Outcome;
use crate::sandbox::{Repo, Sandbox};
use crate::{Result, real};

const MESSAGES: usize = 80_000;
const WORDS_PER_MESSAGE: usize = 70;
const VOCABULARY: f64 = 50_000.0;
/// Its words are common ones, so that many commits have to be ranked.
const QUESTION: &str = "why is the index lock file removed after an error";
const WORD: &str = "lock";

pub fn warm(sandbox: &Sandbox) -> Result<Outcome> {
    const ROUNDS: usize = 11;
    let repo = large(sandbox)?;
    let grep = ["log", "-i", "--grep", WORD];
    let sides = interleave(
        ROUNDS,
        |_| search(&repo),
        |_| time(&mut repo.command("git", &grep)),
    )?;
    let size = real::size(&repo)?;
    let what = format!("a question in {size}, against git log --grep; {ROUNDS} rounds");
    Ok(Outcome::Ratio(sides, what))
}

pub fn first(sandbox: &Sandbox) -> Result<Outcome> {
    const ROUNDS: usize = 3;
    let repo = large(sandbox)?;
    let sides = interleave(
        ROUNDS,
        |_| search_without_index(&repo),
        |_| time(&mut repo.command("git", &["log"])),
    )?;
    let size = real::size(&repo)?;
    let what = format!("the first search in {size}, against git log; {ROUNDS} rounds");
    Ok(Outcome::Ratio(sides, what))
}

pub fn tenfold(sandbox: &Sandbox) -> Result<Outcome> {
    const ROUNDS: usize = 3;
    const USUAL: usize = MESSAGES / 10;
    let (many, few) = (made_up(sandbox, MESSAGES)?, made_up(sandbox, USUAL)?);
    let sides = interleave(
        ROUNDS,
        |_| search_without_index(&many),
        |_| search_without_index(&few),
    )?;
    let what = format!(
        "{MESSAGES} messages searched, with no index yet, against {USUAL}; {ROUNDS} rounds"
    );
    Ok(Outcome::Ratio(sides, what))
}

fn search(repo: &Repo) -> Result<Sample> {
    time(&mut repo.command("git-ultragit", &["search", QUESTION]))
}

fn search_without_index(repo: &Repo) -> Result<Sample> {
    real::forget_caches(repo)?;
    search(repo)
}

fn large(sandbox: &Sandbox) -> Result<Repo<'_>> {
    let repo = match env::var_os("BENCH_LARGE").filter(|path| !path.is_empty()) {
        Some(_) => real::large(sandbox)?,
        None => made_up(sandbox, MESSAGES)?,
    };
    real::add_reasons(&repo, real::REASONS)?;
    if !repo.ultragit(&["search", QUESTION])?.contains(WORD) {
        return Err(format!("search did not find `{WORD}`").into());
    }
    Ok(repo)
}

fn made_up(sandbox: &Sandbox, messages: usize) -> Result<Repo<'_>> {
    let repo = sandbox.init(&format!("messages-{messages}"))?;
    fast_import(&repo, |stream| {
        let mut words = words();
        let mut sentence = |length| words.by_ref().take(length).collect::<Vec<_>>().join(" ");
        for step in 0..messages {
            let message = format!("{}\n\n{}.\n", sentence(6), sentence(WORDS_PER_MESSAGE));
            writeln!(
                stream,
                "commit refs/heads/main\ncommitter Test Author <author@example.com> {} +0000",
                1_700_000_000 + 60 * step
            )?;
            writeln!(stream, "data {}\n{message}", message.len())?;
            writeln!(
                stream,
                "M 100644 inline file{}\ndata 8\n{step:8}",
                step % 20
            )?;
        }
        Ok(())
    })?;
    repo.git(&["reset", "-q", "--hard"])?;
    Ok(repo)
}

/// Words as often as a language has them: the chance of each is inverse to its rank. Each word of
/// the question is in about one message in ten.
fn words() -> impl Iterator<Item = String> {
    const FIRST_RANK_OF_QUESTION: usize = 50;
    let asked: Vec<&str> = QUESTION.split(' ').collect();
    let mut state = 1_u64;
    std::iter::repeat_with(move || {
        // Knuth's linear congruential generator.
        state = (state.wrapping_mul(6_364_136_223_846_793_005)).wrapping_add(1);
        let rank = VOCABULARY.powf(state as f64 / u64::MAX as f64) as usize;
        let place = rank.checked_sub(FIRST_RANK_OF_QUESTION);
        match place.and_then(|place| asked.get(place)) {
            Some(word) => (*word).to_owned(),
            None => format!("word{rank}"),
        }
    })
}
