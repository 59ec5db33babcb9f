//! Fuzz targets for what any cloned history may hold: commit messages and configuration files.

use bstr::ByteSlice;

use super::target::Target;
use crate::code::outline::Outline;
use crate::note::message::Message;

/// The most that a parsed message keeps is 64 KB. Hiding a short secret can make a text longer.
const MAX_KEPT_BYTES: usize = 256 << 10;
const FORMATS: [&str; 7] = [
    "a.yaml",
    "a.toml",
    "a.json",
    "a.tf",
    "a.ini",
    ".env",
    "Dockerfile",
];

pub const MESSAGE: Target = Target {
    name: "message",
    check: message,
    seeds: &[
        "Subject (#4)\n\nProse, é.\n\nRejected: a | b\n  more\\nAssumes X is 1\nSigned-off-by: A <a@b>",
        "S\n\nLimit: l\nRecord-Id: r-1\nExpires: 2026-01-31\n\nWarn: w\nRecord-Id: r-2\nSupersedes: r-0",
        "S\r\n\r\n## Checklist\n- [x] a\n<!-- c -->\n```\n$ log\n\n```\nBefore:\n\n    1   2\nFixes #1",
    ],
};

fn message(bytes: &[u8]) {
    let mut message = Message::parse(&bytes.to_str_lossy());
    assert!(!message.subject.contains('\n'));
    assert!(message.body().unwrap_or_default().len() <= MAX_KEPT_BYTES);
    for part in &message.parts {
        assert!(!part.text.trim().is_empty());
        assert!(part.record.is_none_or(|it| it < message.records.len()));
    }
    let whole = message.parts.clone();
    message.drop_retired(|_| false);
    assert_eq!(message.parts, whole);
}

/// The input is read as each of the configuration formats.
pub const KEYS: Target = Target {
    name: "keys",
    check: keys,
    seeds: &[
        "a: &x\n  b: [1, {c: 'é'}]\nd: *x\ne:\n  - name: n\n",
        "[a.b]\nc = 1 # d\n[[e]]\nname = \"n\"\n",
        "{\"a\": {\"b\": [1, {\"id\": \"c\"}]}, /* d */ \"e\": null}",
        "variable \"a\" {\n  b = var.c\n}\n",
        "FROM a AS b\nENV C=1 \\\n  D=\"2\"\nexport E=${C}\n",
    ],
};

fn keys(bytes: &[u8]) {
    let last_line = bytes.find_iter("\n").count() + 1;
    for path in FORMATS {
        let outline = Outline::new(path, bytes.to_vec());
        assert!(outline.watch(None).is_some());
        for key in outline.targets().iter().take(20) {
            assert!((1..=key.end).contains(&key.start), "{path}: {key:?}");
            assert!(key.end as usize <= last_line, "{path}: {key:?}");
            outline.watch(Some(&key.name));
        }
    }
}
