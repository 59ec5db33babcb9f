//! A definition's history reaches past the commit that last touched its lines.

use super::{Project, function};

const FIRST: &str = "Add the buffer\n\nEight kilobytes is what the standard library uses.";
const BUMP: &str = "Bump the buffer\n\nSixty-four halves the time on large logs.";

/// The commits that first wrote the value and that last set it. A comment and a formatter follow.
fn bumped(project: &Project) -> (String, String) {
    let first = project.say(
        "src/buffer.rs",
        "const CAPACITY: usize = 8 * KB; // 8 KB\n",
        FIRST,
    );
    let bump = project.say(
        "src/buffer.rs",
        "const CAPACITY: usize = 64 * KB; // 8 KB\n",
        BUMP,
    );
    let comment = "Fix a comment\n\nIt still named the old size, which confused a reader.";
    project.say(
        "src/buffer.rs",
        "const CAPACITY: usize = 64 * KB; // 64 KB\n",
        comment,
    );
    let layout = "Reformat\n\nThe new formatter wraps at a narrower width than before.";
    project.say(
        "src/buffer.rs",
        "const CAPACITY: usize =\n    64 * KB; // 64 KB\n",
        layout,
    );
    (first, bump)
}

#[test]
fn the_commit_that_set_a_value_comes_first_and_its_predecessor_is_earlier() {
    let project = Project::untouched();
    let (first, bump) = bumped(&project);
    let summaries = project.summaries("CAPACITY");
    assert_eq!(summaries[..2], ["Bump the buffer", "Add the buffer"]);
    assert_eq!(project.entry("CAPACITY", &bump)["earlier"], false);
    assert_eq!(project.entry("CAPACITY", &first)["earlier"], true);
    assert!(project.told("CAPACITY").contains("earlier version"));
}

#[test]
fn a_rename_or_a_move_to_another_file_hides_nothing() {
    let project = Project::untouched();
    let (_, bump) = bumped(&project);
    project.git(&["mv", "src/buffer.rs", "src/lines.rs"]).ok();
    project.commit("Rename");
    let constant = project.read("src/lines.rs");
    project.say("src/limits.rs", &function("limits"), "Add limits");
    project.stage("src/lines.rs", function("lines"));
    let moved = "Gather the limits\n\nThey are easier to find when they stand in one file.";
    project.say("src/limits.rs", &(constant + &function("limits")), moved);
    for args in ["CAPACITY", "src/limits.rs", "src/limits.rs:2"] {
        assert_eq!(project.summaries(args)[0], "Bump the buffer", "{args}");
        assert_eq!(project.entry(args, &bump)["earlier"], false);
    }
}

#[test]
fn a_cached_history_grows_to_what_a_fresh_one_finds() {
    let project = Project::untouched();
    let queries = ["src/buffer.rs", "CAPACITY"];
    bumped(&project);
    for size in [128, 256] {
        for query in queries {
            project.reading(query);
        }
        let text = format!("{}const CAPACITY: usize = {size} * KB;\n", function("fill"));
        project.say(
            "src/buffer.rs",
            &text,
            &format!("Use {size}\n\nDisks have grown faster since."),
        );
        let grown = queries.map(|query| project.reading(query));
        std::fs::remove_dir_all(project.shared_state("cache")).unwrap();
        assert_eq!(grown, queries.map(|query| project.reading(query)));
    }
}

#[test]
fn a_line_a_name_or_a_folder_can_be_asked_about() {
    let project = Project::untouched();
    project.say(
        "src/a.rs",
        &function("load"),
        "Load\n\nThe reason for loading it this way.",
    );
    let both = function("load") + &function("store");
    project.say(
        "src/a.rs",
        &both,
        "Store\n\nThe reason for storing it this way.",
    );
    project.say(
        "lib/b.rs",
        &function("load"),
        "Copy\n\nThe reason for the other loader.",
    );
    for args in [
        "src/a.rs:8",
        "src/a.rs:8-9",
        "src/a.rs:8:5:",
        "src/a.rs:store",
        "store",
    ] {
        assert_eq!(project.summaries(args), ["Store"], "{args}");
    }
    assert_eq!(project.summaries("src"), ["Store", "Load"]);
    assert_eq!(project.summaries(".").len(), 3);

    let read = |target: &str| project.ultragit(&["read", target]);
    let choices = read("load").fails(1).stderr_has("read lib/b.rs load");
    choices.stderr_has("read src/a.rs load");
    read("src/a.rs:99").fails(1).stderr_has("only 12 lines");
    read("store")
        .cwd(project.path("lib"))
        .ok()
        .stdout_has("storing it");

    project.say(
        "notes:8",
        "text\n",
        "Odd name\n\nA path that exists always means itself.",
    );
    assert_eq!(project.summaries("notes:8"), ["Odd name"]);
}

#[test]
fn an_event_that_is_out_of_time_answers_and_leaves_the_rest_to_the_background() {
    let project = Project::new();
    project.say("a.py", "A = 1\n", "First\n\nThe oldest reason of them all.");
    let mut stream = format!("reset refs/heads/long\nfrom {}\n", project.rev("HEAD"));
    for step in 0..500 {
        let author = format!("A <a@example.com> {} +0000", 2_000_000_000 + step);
        stream += &format!("commit refs/heads/long\ncommitter {author}\ndata 4\nStep\n");
    }
    project.git(&["fast-import", "--quiet"]).stdin(stream).ok();
    project.git(&["switch", "-q", "long"]).ok();
    project.settle();

    // Waiting for the worker uses up the event's time.
    let held = project.hold_worker();
    project.say(
        "a.py",
        "A = 1\nB = 2\n",
        "Second\n\nThe newest reason of them all.",
    );
    let event = || {
        project
            .ultragit(&["workflow", "pre-edit", "--file", "a.py"])
            .ok()
    };
    let hurried = event().stdout_has("newest reason").says("not read yet");
    hurried.never_says("oldest reason");
    drop(held);
    let is_cached = || {
        let files = std::fs::read_dir(project.shared_state("cache"))
            .unwrap()
            .flatten();
        let mut texts = files.filter_map(|file| std::fs::read(file.path()).ok());
        texts.any(|text| String::from_utf8_lossy(&text).contains("oldest reason"))
    };
    crate::harness::wait_until("the history is cached", is_cached);
    event()
        .stdout_has("oldest reason")
        .never_says("not read yet");
}
