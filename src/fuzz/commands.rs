//! Fuzz targets for command lines, scripts, and what git hands to a hook.

use std::ffi::OsString;
use std::path::Path;

use bstr::ByteSlice;

use super::target::{Target, is_within};
use crate::cli::args::Args;
use crate::cli::args::verbs::{self, COMMIT};
use crate::record::capture::rewritten::read_pairs;
use crate::setup::shims::{CAPTURE, script};
use crate::sys::files;
use crate::sys::process::shell_quote;
use crate::workflow::clients::tokenize::{commands, without_here_documents};

/// The input has one argument on each line.
pub const ARGUMENTS: Target = Target {
    name: "arguments",
    check: arguments,
    seeds: &[
        "-am\n--task\n--task\nT\n--reasoning=a=b\n--mess\n--tags\n--\n--ack\nx",
        "--reasoning-file=why.txt\n-Skey\n--dependencies\n\n--end-of-options\n-h",
        "--include\n*.rs\nsrc\n-L1,2\n--json\n--commit=HEAD",
    ],
};

fn arguments(bytes: &[u8]) {
    let word = |line| files::path_from_bytes(line).into_os_string();
    let words: Vec<OsString> = bytes.split_str("\n").map(word).collect();
    for verb in verbs::ALL {
        if let Ok(args) = Args::parse(verb, words.clone()) {
            assert!(is_within(&args.operands, &words));
        }
    }
    let Ok(args) = Args::parse(&COMMIT, words.clone()) else {
        return;
    };
    let again = Args::parse(&COMMIT, args.operands.clone()).unwrap();
    assert_eq!(again.operands, args.operands, "git got a flag of ours");

    let mut taken = args.text_operands();
    for flag in COMMIT.flags {
        for value in args.raw_values(flag) {
            taken.push(format!("--{}{}", flag.long, value.display()));
            // Each search reads the whole input, so in a flood of flags only the first are sought.
            assert!(taken.len() > 100 || bytes.contains_str(value.as_encoded_bytes()));
        }
    }
    let letters = |text: &str| {
        let mut letters: Vec<char> = text.replace(['=', '\n'], "").chars().collect();
        letters.sort_unstable();
        letters
    };
    assert_eq!(letters(&taken.concat()), letters(&bytes.to_str_lossy()));
}

pub const HOOK_SCRIPT: Target = Target {
    name: "hook-script",
    check: hook_script,
    seeds: &[
        "#!/usr/bin/env -S bash -e\ncd \"$(dirname \"$0\")\"\nexec lint",
        "#!/bin/sh\nexec python \"$0\"\n",
        "\u{feff}#!/bin/sh\r\ntrue\r\n",
        "#!/bin/sh\n# --- ultragit hook (added by ultragit init) ---\nultragit_bin='/a'\n# --- end ultragit hook ---\ntrue\n",
    ],
};

fn hook_script(bytes: &[u8]) {
    let Ok(theirs) = script::strip(bytes) else {
        return;
    };
    assert!(is_within(theirs.lines(), bytes.lines()));
    assert_eq!(script::split(&theirs).unwrap(), None);
    if !script::takes_block(&theirs) {
        return;
    }
    let program = Path::new("/it's here/@HOOK@");
    for hook in CAPTURE {
        let spliced = script::splice(&theirs, &script::own_block(hook, program));
        assert_eq!(spliced.lines().next(), theirs.lines().next());
        assert_eq!(script::recorded_program(&spliced).unwrap(), program);
        assert_eq!(script::strip(&spliced).unwrap(), theirs);
    }
}

pub const POST_REWRITE: Target = Target {
    name: "post-rewrite",
    check: post_rewrite,
    seeds: &[
        "\u{feff}1111111111111111111111111111111111111111 22222222222222222222222222222222222222AB more\r\n\nnonsense\n",
        "ff11111111111111111111111111111111111111 2222222222222222222222222222222222222222222222222222222222222222",
    ],
};

fn post_rewrite(bytes: &[u8]) {
    let input = bytes.to_str_lossy();
    let (pairs, fault) = read_pairs(&input, |id| id.bytes()[0] != 0xff);
    let lines = input.lines().filter(|line| !line.trim().is_empty());
    assert_eq!(fault.is_none(), pairs.len() == lines.count());
    assert!(fault.is_none_or(|fault| fault.message.len() < 500));
    let ids = pairs.iter().flat_map(|(old, new)| [old, new]);
    let ids: Vec<String> = ids.map(ToString::to_string).collect();
    assert!(!ids.iter().any(|id| id.starts_with("ff")));
    let spelt = input.replace('\u{feff}', "").to_lowercase();
    assert!(is_within(
        ids.iter().map(String::as_str),
        spelt.split_whitespace()
    ));
}

pub const SHELL_COMMAND: Target = Target {
    name: "shell-command",
    check: shell_command,
    seeds: &[
        "cd 'a b' && git -C \"c\\\"d\" push # done\n(cat x|head) `y`; z\\\n''",
        "git commit -F - <<-'END'\nIt's done\n\tEND\necho $((1 << 2))\n",
    ],
};

fn shell_command(bytes: &[u8]) {
    let script = bytes.to_str_lossy();
    let kept = without_here_documents(&script);
    assert!(is_within(kept.chars(), script.chars()));
    for words in commands(&kept) {
        let quoted: Vec<String> = words.iter().map(|word| shell_quote(word)).collect();
        assert_eq!(commands(&quoted.join(" ")), [words]);
    }
}
