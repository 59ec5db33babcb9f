//! The project under edit: a few files, made of pieces that each start with a marker line.

use std::collections::BTreeSet;

use super::dice::Dice;
use crate::harness::Repo;

const FILES: [&str; 3] = ["pool.rs", "cache.txt", "queue.txt"];
/// Pieces in one slot conflict; those in different slots merge.
const SLOTS: usize = 5;
/// Lines that unrelated pieces share. Some would pass for real work.
const BOILERPLATE: [&str; 4] = [
    "",
    "    Ok(())\n",
    "    let guard = registry.lock();\n",
    "    let guard = registry.lock();\n    metrics.count_call();\n    Ok(())\n",
];

#[derive(Clone)]
struct Piece {
    file: usize,
    slot: usize,
    body: String,
    /// The piece that this one is a version of.
    family: usize,
}

/// Every piece ever written. A piece's number is its place here.
#[derive(Default)]
pub struct Code(Vec<Piece>);

/// The piece that this line starts.
pub fn marker(line: &str) -> Option<usize> {
    line.strip_prefix("fn piece_")?
        .split('(')
        .next()?
        .parse()
        .ok()
}

impl Code {
    pub fn invent(&mut self, dice: &mut Dice) -> usize {
        let family = self.0.len();
        self.0.push(Piece {
            file: dice.below(FILES.len()),
            slot: dice.below(SLOTS),
            body: body(family, dice),
            family,
        });
        family
    }

    /// Another version, with a new first line or with nothing left of the old.
    pub fn rework(&mut self, old: usize, dice: &mut Dice) -> usize {
        let mut piece = self.0[old].clone();
        if dice.one_in(2) {
            piece.body = body(self.0.len(), dice);
        }
        self.0.push(piece);
        self.0.len() - 1
    }

    pub fn family(&self, piece: usize) -> usize {
        self.0[piece].family
    }

    pub fn read(&self, repo: &Repo) -> BTreeSet<usize> {
        let text = FILES.map(|name| repo.read(name)).concat();
        text.lines().filter_map(marker).collect()
    }

    pub fn write(&self, repo: &Repo, present: &BTreeSet<usize>) {
        // A rework stands where the old version stood. Elsewhere it would be other work.
        let mut present: Vec<usize> = present.iter().copied().collect();
        present.sort_by_key(|piece| self.family(*piece));
        for (file, name) in FILES.iter().enumerate() {
            let mut text = String::new();
            for slot in 0..SLOTS {
                text.extend((0..3).map(|line| format!("// {name} part {slot}.{line}\n")));
                for &number in &present {
                    let piece = &self.0[number];
                    if (piece.file, piece.slot) == (file, slot) {
                        text += &format!("fn piece_{number}() {{\n{}}}\n\n", piece.body);
                    }
                }
            }
            repo.write(name, text + "// end\n");
        }
    }
}

fn body(number: usize, dice: &mut Dice) -> String {
    let own: String = (0..1 + dice.below(3))
        .map(|line| format!("    work_{number}_{line}();\n"))
        .collect();
    own + dice.pick(&BOILERPLATE)
}
