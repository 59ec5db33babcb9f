//! The table of `git ultragit web`.

use crate::cli::args::{Flag, Path, Rest, Text, Verb};

pub const OUT: Flag<Path> = Flag::path(
    "out",
    "DIR",
    "the folder to write: a new or empty one, or an earlier site",
);
pub const REV: Flag<Text> = Flag::text("rev", "REV", "the revision to show; HEAD by default");

pub const WEB: Verb = Verb {
    name: "web",
    summary: "write a static site of the code and its reasons",
    usage: &["--out DIR [--rev REV]"],
    description: &[
        "Writes an overview of what is explained and what is not, each file with its reasons beside the code, the assumptions with their state, and a search page. Open DIR/index.html in a browser, or copy DIR to any static host. The pages make no outside request. It needs no init.",
        "The site holds one revision and its history. Uncommitted work, other branches' notes, and whatever was retired or retracted are left out. Binary files, and those over 1 MiB or 50,000 lines, are listed but not shown.",
        "A second run replaces the earlier site, and keeps what you have put beside it, such as a CNAME file. Any other folder that is not empty is refused.",
        "Whoever can read the site can read the source, the commit messages, the authors' names and the notes, including notes that were never synced.",
    ],
    actions: &[],
    flags: &[OUT.spec, REV.spec],
    examples: &[
        ("Write the site", "git ultragit web --out ../site"),
        (
            "Show another branch",
            "git ultragit web --out ../site --rev main",
        ),
    ],
    rest: Rest::Operands(0),
};
