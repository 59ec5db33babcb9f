//! The check sees files as git does, and fails where it cannot see.

use super::{Project, function};

const VERBS: [&[&str]; 2] = [&["check"], &["read", "--changes"]];

#[test]
fn a_shallow_history_is_no_pass() {
    let p = Project::retrying();
    p.sh("git commit -q --allow-empty -m One && git commit -q --allow-empty -m Two");
    p.edit("limits.rs", "= 4", "= 8");
    p.save();
    let clone = Project(p.clone_as("shallow", &["--depth=2"]));
    for verb in VERBS {
        for range in ["HEAD~..HEAD", "HEAD~", "HEAD~3..HEAD"] {
            (clone.ultragit(verb).arg(range).fails(1)).stderr_has("git fetch --unshallow");
        }
    }
    clone.sh("git fetch -q --unshallow");
    clone.finding(&["HEAD~..HEAD"]);
}

#[test]
fn an_unreadable_note_is_no_pass() {
    let p = Project::pooled();
    p.dependent("src/tls.rs");
    p.put_note("HEAD", "{\"$schema\": \"ultragit/v1\", \"comm");
    p.raise_limit();
    for verb in VERBS {
        p.ultragit(verb)
            .fails(1)
            .stderr_has("cannot read the note of");
    }
    p.sh("git switch -qc other HEAD~");
    p.is_quiet(&[]);
}

#[test]
fn a_failed_git_command_is_no_pass() {
    let real = Project::retrying()
        .call("sh", &["-c", "command -v git"])
        .ok()
        .text();
    for command in ["rev-list", "status"] {
        let p = Project::retrying();
        p.edit("limits.rs", "= 4", "= 8");
        let script = format!(
            "#!/bin/sh\n[ \"$1\" = {command} ] && echo 'fatal: broken' >&2 && exit 128\n\
             exec '{real}' \"$@\"\n"
        );
        let folder = p.sandbox.path("broken");
        p.executable(folder.join("git"), &script);
        for verb in ["check", "read --changes"] {
            let line = format!("PATH=\"$0:$PATH\" git-ultragit {verb}");
            (p.call("sh", &["-c", &line]).arg(&folder).fails(1)).stderr_has("broken");
        }
        p.finding(&[]);
    }
}

#[test]
fn a_branch_with_no_known_base_is_no_pass() {
    let p = Project::retrying();
    p.sh("git branch -m trunk");
    p.is_quiet(&[]);
    p.sh("git switch -qc topic");
    p.edit("limits.rs", "= 4", "= 8");
    p.save();
    p.ultragit(&["check"]).fails(1).stderr_has("ultragit.base");
    p.config("ultragit.base", "trunk");
    p.finding(&[]);
}

#[test]
fn it_works_where_nothing_can_be_written() {
    let p = Project::retrying();
    p.edit("limits.rs", "= 4", "= 8");
    // A file in the way stops every user, also root.
    p.write(p.git_dir.join("ultragit"), "");
    p.finding(&[]);
}

#[test]
fn files_are_compared_as_git_stores_them() {
    let plain: fn(&str) -> Vec<u8> = |text| text.into();
    let utf16: fn(&str) -> Vec<u8> =
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let rot13: fn(&str) -> Vec<u8> = |text| {
        let turn = |byte: u8| match byte {
            b'a'..=b'z' => b'a' + (byte - b'a' + 13) % 26,
            _ => byte,
        };
        text.bytes().map(turn).collect()
    };
    for (attribute, on_disk) in [
        ("text", plain),
        ("text eol=crlf", |text| text.replace('\n', "\r\n").into()),
        ("text working-tree-encoding=UTF-16LE", utf16),
        ("filter=rot13", rot13),
    ] {
        let p = Project::retrying();
        p.config("filter.rot13.clean", "tr a-z n-za-m");
        p.write(".gitattributes", format!("*.py {attribute}\n"));
        let text = |size: u32, other: u32| {
            on_disk(&format!(
                "max_size = {size}\nbanner = \"\"\"a\nb\"\"\"\nother = {other}\n"
            ))
        };
        p.write("sizes.py", text(16, 1));
        p.git(&["add", "-A"]).ok();
        p.commit("Limit\n\nLarger ones time out.");
        p.stage("user.rs", function("user"));
        p.commit("Use\n\nAssumes: max_size is 16\nAssumes: sizes.py:banner has two lines");

        let read = p.ultragit(&["read", "sizes.py"]).ok();
        read.stdout_has("Larger ones time out.")
            .stdout_has("max_size is 16")
            .never_says("stale");
        p.write("sizes.py", text(16, 2));
        p.is_quiet(&[]);
        p.write("sizes.py", text(32, 2));
        assert_eq!(p.finding(&[])["after"], "32", "{attribute}");
    }
}

#[test]
fn a_large_file_behind_a_filter_changes_with_any_byte() {
    let p = Project::retrying();
    // As Git LFS does, this stores a hash in place of the file.
    p.config("filter.pointer.clean", "cksum");
    p.write(".gitattributes", "*.bin filter=pointer\n");
    let mut weights = vec![0; 3 << 20];
    p.write("weights.bin", &weights);
    p.save();
    p.stage("user.rs", function("user"));
    p.commit("Use\n\nAssumes weights.bin has not been trained again");
    p.write("weights.bin", &weights);
    p.is_quiet(&[]);
    assert_eq!(p.dependent("weights.bin")["stale"], false);
    weights[1 << 20] = 1;
    p.write("weights.bin", &weights);
    assert_eq!(p.finding(&[])["on"]["file"], "weights.bin");
}
