//! The project under edit: a few files, made of pieces that each start with a marker line.
//!
//! A move is a piece too. It takes a file, or the end of one, to a path that bears its number.
//! So the text of the whole project follows from the set of pieces that are present.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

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
    /// Where it stands. For a move, the first slot that leaves: 0 renames the file.
    slot: usize,
    /// A move has no text.
    body: Option<String>,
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

/// The move that made this path.
pub fn move_behind(path: &str) -> Option<usize> {
    path.strip_prefix("moved_")?.split('_').next()?.parse().ok()
}

impl Code {
    pub fn invent(&mut self, dice: &mut Dice) -> usize {
        let family = self.0.len();
        self.0.push(Piece {
            file: dice.below(FILES.len()),
            slot: dice.below(SLOTS),
            body: Some(body(family, dice)),
            family,
        });
        family
    }

    /// A rename or a split that takes this piece to a new file. A file is moved only once.
    pub fn invent_move(&mut self, of: usize, dice: &mut Dice) -> Option<usize> {
        let Piece { file, slot, .. } = self.0[of];
        if self.moves().any(|other| self.0[other].file == file) {
            return None;
        }
        let family = self.0.len();
        self.0.push(Piece {
            file,
            slot: if dice.one_in(2) { 0 } else { slot },
            body: None,
            family,
        });
        Some(family)
    }

    /// Another version, with a new first line or with nothing left of the old.
    pub fn rework(&mut self, old: usize, dice: &mut Dice) -> usize {
        let new = self.touch_up(old);
        if dice.one_in(2) {
            self.0[new].body = Some(body(new, dice));
        }
        new
    }

    /// Another version, with only a new first line.
    pub fn touch_up(&mut self, old: usize) -> usize {
        self.0.push(self.0[old].clone());
        self.0.len() - 1
    }

    /// From now on the piece is written in another file.
    pub fn relocate(&mut self, piece: usize, dice: &mut Dice) {
        let piece = &mut self.0[piece];
        piece.file = (piece.file + 1 + dice.below(FILES.len() - 1)) % FILES.len();
    }

    pub fn family(&self, piece: usize) -> usize {
        self.0[piece].family
    }

    pub fn is_move(&self, piece: usize) -> bool {
        self.0[piece].body.is_none()
    }

    pub fn moves(&self) -> impl Iterator<Item = usize> {
        (0..self.0.len()).filter(|piece| self.is_move(*piece))
    }

    /// How many of its lines no unrelated piece has.
    pub fn own_lines(&self, piece: usize) -> usize {
        let body = self.0[piece].body.as_ref();
        body.map_or(0, |body| 1 + body.matches("work_").count())
    }

    fn moved_path(&self, piece: usize) -> String {
        format!("moved_{piece}_{}", FILES[self.0[piece].file])
    }

    fn existing_paths(&self, repo: &Repo) -> Vec<String> {
        let moved = self.moves().map(|piece| self.moved_path(piece));
        let paths = FILES.map(str::to_owned).into_iter().chain(moved);
        paths.filter(|path| repo.path(path).exists()).collect()
    }

    pub fn read(&self, repo: &Repo) -> BTreeSet<usize> {
        let mut present = BTreeSet::new();
        for path in self.existing_paths(repo) {
            present.extend(move_behind(&path));
            present.extend(repo.read(&path).lines().filter_map(marker));
        }
        present
    }

    pub fn write(&self, repo: &Repo, present: &BTreeSet<usize>) {
        for path in self.existing_paths(repo) {
            fs::remove_file(repo.path(path)).unwrap();
        }
        for (path, text) in self.render(present) {
            repo.write(path, text);
        }
    }

    /// The text of each file, by its path.
    pub fn render(&self, present: &BTreeSet<usize>) -> BTreeMap<String, String> {
        // A rework stands where the old version stood. Elsewhere it would be other work.
        let mut present: Vec<usize> = present.iter().copied().collect();
        present.sort_by_key(|piece| self.family(*piece));
        let mut files = BTreeMap::<String, String>::new();
        for (file, name) in FILES.iter().enumerate() {
            let mut path = name.to_string();
            for slot in 0..SLOTS {
                let mut text: String = (0..3)
                    .map(|line| format!("// {name} part {slot}.{line}\n"))
                    .collect();
                for &number in &present {
                    let piece = &self.0[number];
                    match &piece.body {
                        _ if (piece.file, piece.slot) != (file, slot) => {}
                        Some(body) => text += &format!("fn piece_{number}() {{\n{body}}}\n\n"),
                        None => path = self.moved_path(number),
                    }
                }
                *files.entry(path.clone()).or_default() += &text;
            }
        }
        files.values_mut().for_each(|text| *text += "// end\n");
        files
    }
}

fn body(number: usize, dice: &mut Dice) -> String {
    let own: String = (0..1 + dice.below(3))
        .map(|line| format!("    work_{number}_{line}();\n"))
        .collect();
    own + dice.pick(&BOILERPLATE)
}
