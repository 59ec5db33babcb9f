//! Fuzz targets for files that people and other programs save.

use std::collections::BTreeMap;

use bstr::ByteSlice;

use super::target::{Target, is_within};
use crate::store::config::{Key, shared, shared_edit};
use crate::store::pending::{PendingFile, format};
use crate::sys::files;
use crate::sys::glob::{excludes, includes};
use crate::workflow::clients::{Client, settings};
use crate::workflow::sections::sections;

/// The input is a path, and on the next line a pattern.
pub const GLOB: Target = Target {
    name: "glob",
    check: glob,
    seeds: &[
        "src/a/main.rs\n./src/**/m*n.?s",
        "a/build/out\nbuild/",
        "a/b.c\n[!b-d]/*.[[:alpha:],\\]],!*.h",
        "é/aaaa\n/**/**/a*a*b",
    ],
};

fn glob(bytes: &[u8]) {
    let text = bytes.to_str_lossy();
    let (path, pattern) = text.split_once('\n').unwrap_or_default();
    let is_one_pattern = !pattern.contains([',', '!']);
    let is_included = includes(pattern, path);
    if excludes(pattern, path) && is_one_pattern {
        let literal = pattern.trim().chars().filter(|c| !"*?/.".contains(*c));
        assert!(pattern.contains(['[', '\\']) || is_within(literal, path.chars()));
        assert!(excludes(pattern, &format!("{path}/below")));
        assert!(excludes(
            &format!("**/{}", pattern.trim()),
            &format!("above/{path}")
        ));
    } else if is_one_pattern {
        assert!(!is_included);
    }
    let file = format!("top/{path}/file");
    assert!(path.contains(',') || excludes(&file, &file));
}

pub const AGENTS_MD: Target = Target {
    name: "agents-md",
    check: agents_md,
    seeds: &[
        "# Project\n## Workflow\n### `Init`:\nFirst\n````sh\n### no\n```\n````\n#### Deeper\n## Other\n### commit\n",
        "\u{feff}##\tWORKFLOW ##\r\n   ### pre-edit\r~~~\r\r\n",
    ],
};

fn agents_md(bytes: &[u8]) {
    let Ok(text) = files::decode(bytes).map(|text| files::with_lf(&text)) else {
        return;
    };
    let found = sections(&text);
    assert!(found.is_empty() || text.to_lowercase().contains("workflow"));
    let told = found.iter().flat_map(|(_, text)| text.lines());
    assert!(is_within(told, text.lines().map(str::trim_end)));

    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(sections(&files::decode(&utf16).unwrap()), found);
}

pub const PENDING: Target = Target {
    name: "pending",
    check: pending,
    seeds: &[
        r#"{"task": 7, "Reasoning": ["a", "é\n"], "dependencies": null, "tags": ["a, b", "a"], "timestamp": "2026-01-02T03:04:05.6+01:00"}"#,
        r#"{"acknowledged": "abc", "commit_token": "t", "tags": "x://u:p@h,x://u:q@h", "other": {}}"#,
    ],
};

fn pending(bytes: &[u8]) {
    let read = |bytes: &[u8]| format::parse(bytes).and_then(|waiting| waiting.input.checked());
    let Ok(reason) = read(bytes) else {
        return;
    };
    let waiting = PendingFile::new(reason, None);
    let written = serde_json::to_vec_pretty(&waiting).unwrap();
    assert_eq!(read(&written).unwrap(), waiting.input);
}

pub const SHARED_TOML: Target = Target {
    name: "shared-toml",
    check: shared_toml,
    seeds: &[
        "# Ours\n[ultragit]\nenabled = true\n\n[ultragit.scope]\nexclude = [\"a\", 'b'] # why\nmax_diff_lines = 5",
        "\u{feff}[Ultragit]\r\nmodel = { model = \"\"\"m\"\"\" }\r\nSCOPE.max_diff_lines = \"2k\"\r\n[[other]]\r\n",
        "[ultragit.scope]\nmax_diff_lines = 1\nMAX_DIFF_LINES = 2\n",
        "\"ultragit.scope.max_diff_lines\" = 1\n",
    ],
};

fn shared_toml(bytes: &[u8]) {
    let values = |bytes: &[u8]| {
        let found = shared::settings(bytes)?.values.into_iter();
        crate::error::Result::Ok(
            found
                .map(|(key, value)| (key.name(), value))
                .collect::<BTreeMap<_, _>>(),
        )
    };
    let Ok(before) = values(bytes) else {
        return;
    };
    for (name, value) in [
        ("maxDiffLines", Some("9")),
        ("maxDiffLines", None),
        ("model", Some("a \"b\"")),
    ] {
        let Ok(edited) = shared_edit::edited(bytes, Key::find(name).unwrap(), value) else {
            continue;
        };
        let mut expected = before.clone();
        expected.remove(name);
        expected.extend(value.map(|value| (name, value.to_owned())));
        assert_eq!(values(&edited).unwrap(), expected);
    }
}

pub const CLIENT_SETTINGS: Target = Target {
    name: "client-settings",
    check: client_settings,
    seeds: &[
        "\u{feff}{\r\n\t// mine\r\n\t\"z\": 1.0,\r\n\t\"hooks\": {},\r\n}\r\n",
        r#"{"hooks": {"SessionStart": [{"hooks": [{"command": "mine"}]}], "PostToolUse": [/* none */]}}"#,
        " ",
        r#"{"hooks": {}, "hooks": {}}"#,
    ],
};

fn client_settings(bytes: &[u8]) {
    let (text, client) = (bytes.to_str_lossy(), Client::Claude);
    let Ok((wired, pieces)) = settings::add(&text, client) else {
        return;
    };
    assert!(is_within(text.chars(), wired.chars()));
    assert_eq!(settings::add(&wired, client).unwrap().0, wired);
    let removed = settings::remove(&wired, client, &pieces).unwrap();
    // With no recorded pieces, removal works as it does after the user has reformatted the file.
    let pruned = settings::remove(&wired, client, &[]).unwrap();
    if !text.contains(&client.command()) {
        assert_eq!(removed, text);
        assert!(!pruned.contains(&client.command()));
        settings::add(&pruned, client).unwrap();
    }
}
