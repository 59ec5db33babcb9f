//! Files as editors and shells save them read like clean ones, or get a message that names the cause.

use serde_json::json;

use crate::harness::Repo;

fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// The forms of a text that must read as it does.
fn readable(text: &str) -> Vec<Vec<u8>> {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let big_endian = windows.encode_utf16().flat_map(u16::to_be_bytes).collect();
    vec![
        utf16(&windows),
        big_endian,
        format!("\u{feff}{windows}\x1a").into(),
        text.trim_end().into(),
    ]
}

/// The same, with the line ends that TOML forbids.
fn readable_prose(text: &str) -> Vec<Vec<u8>> {
    let mut forms = readable(text);
    forms.extend(["\r", "\r\r\n"].map(|end| text.replace('\n', end).into()));
    forms
}

/// The forms that are refused, each with its cause. The text has an `é` on line 2.
fn unreadable(text: &str) -> [(Vec<u8>, &'static str); 4] {
    let marked = format!("\u{feff}{text}");
    let utf32 = marked.chars().flat_map(|c| u32::from(c).to_le_bytes());
    [
        (utf16(text), "UTF-16"),
        (utf32.collect(), "UTF-32"),
        (
            text.chars().map(|c| c as u8).collect(),
            "line 2 is not UTF-8",
        ),
        (format!("{text}\0").into(), "NUL"),
    ]
}

#[test]
fn a_reasoning_file() {
    let (repo, text) = (Repo::plain(), "Bounded,\nlike the café's\n");
    let set = || repo.ultragit(&["context", "set", "--clear", "--reasoning-file", "why"]);
    for form in readable_prose(text) {
        repo.write("why", form);
        set().ok();
        let shown = repo.ultragit(&["context", "show", "--json"]).ok().json();
        assert_eq!(shown["reasoning"], text.trim_end());
    }
    for (form, cause) in unreadable(text) {
        repo.write("why", form);
        set().fails(1).stderr_has(cause);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_reasoning_file_with_a_latin_1_name() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    let repo = Repo::ready();
    repo.write(OsStr::from_bytes(b"caf\xe9"), "Bounded");
    repo.ultragit(&["commit", "--allow-empty", "-m", "Pool"])
        .arg(OsStr::from_bytes(b"--reasoning-file=caf\xe9"))
        .ok();
    assert_eq!(repo.reasons("HEAD"), ["Bounded"]);
}

#[test]
fn agents_md() {
    let (repo, text) = (
        Repo::plain().seeded(),
        "## Workflow\n### café\nFirst\nSecond\n### init\nOurs\n",
    );
    for form in readable_prose(text) {
        repo.write("AGENTS.md", form);
        let told = repo.ultragit(&["workflow", "café", "--json"]).ok().json();
        assert_eq!(told["guidance"], "First\nSecond");
    }
    for (form, cause) in unreadable(text) {
        repo.write("AGENTS.md", form);
        repo.ultragit(&["workflow", "init"]).ok().stderr_has(cause);
    }
}

#[test]
fn the_pending_context() {
    let (repo, text) = (Repo::plain(), "{\n\t\"TASK\": \"café\"\n}\n");
    let show = || repo.ultragit(&["context", "show", "--json"]);
    for form in readable_prose(text) {
        repo.write(repo.state("pending-context.json"), form);
        assert_eq!(show().ok().json()["task"], "café");
    }
    for (form, cause) in unreadable(text) {
        repo.write(repo.state("pending-context.json"), form);
        show().fails(1).stderr_has(cause);
    }
}

#[test]
fn the_shared_toml() {
    let (repo, text) = (Repo::plain(), "[ULTRAGIT.Model]\nMODEL\t=\t\"café\"\n");
    let get = || repo.ultragit(&["config", "get", "model"]);
    for form in readable(text) {
        repo.write(".ultragit-config.toml", form);
        assert_eq!(get().ok().text(), "café");
    }
    let mistyped = [
        (text.replace('\n', "\r").into(), "carriage return"),
        (text.replace('\t', "\u{a0}").into(), "no-break space"),
        (text.replace('"', "”").into(), "curly quotes"),
    ];
    for (form, cause) in unreadable(text).into_iter().chain(mistyped) {
        repo.write(".ultragit-config.toml", form);
        get().fails(1).stderr_has(cause);
    }
}

#[test]
fn the_pending_squash() {
    let repo = Repo::ready();
    repo.stage_function("pool");
    let source = repo.commit_because("Pool", "Bounded");
    let text = format!("{:#}\n", json!({"source_commits": [source]}));
    for (number, form) in readable(&text).into_iter().enumerate() {
        repo.git(&["checkout", "-q", &format!("{source}~")]).ok();
        repo.stage_function("pool");
        repo.stage_function(&format!("more_{number}"));
        repo.write(repo.state("pending-squash.json"), form);
        repo.git(&["commit", "-m", "Both"]).ok().warns(0);
        assert_eq!(
            repo.note("HEAD").unwrap()["provenance"]["operation"],
            "squash"
        );
        assert_eq!(repo.reasons("HEAD"), ["Bounded"]);
    }
}

#[test]
fn a_hook_that_cannot_run_is_named_and_kept() {
    let (hook, text) = (".git/hooks/post-commit", "#!/bin/sh\ntrue\n");
    for (form, cause) in [
        (utf16(&format!("\u{feff}{text}")), "is UTF-16"),
        (utf16(text), "is UTF-16"),
        (text.replace('\n', "\r").into(), "has CR line ends"),
    ] {
        let repo = Repo::plain();
        repo.executable(hook, "");
        repo.write(hook, &form);
        repo.ultragit(&["init"])
            .ok()
            .says(&format!("your post-commit hook {cause}"));
        repo.ultragit(&["uninstall"]).ok();
        assert_eq!(std::fs::read(repo.path(hook)).unwrap(), form);
    }
}
