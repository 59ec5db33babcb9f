//! What counts in configuration files and in plain text, and what does not.

use super::table::{check, versions};

#[test]
fn yaml() {
    check(
        "a.yml",
        &[
            ("server.max", "server:\n  max: «100¦10»\n"),
            ("a", "a: «25¦'25'»\n"),
            ("a", "a: «no¦'no'»\n"),
            ("a", "a: 3.1«¦0»\n"),
            ("a", "a: «1¦[1]»\n"),
            ("a", "a: [«1, 2¦2, 1»]\n"),
            ("a", "a:\n  b: 1\n«  ¦»c: 2\n"),
            ("a", "a: |\n  x\n  # «one¦two»\n"),
            ("b", "a: &x «1¦2»\nb: *x\n"),
            ("env.PORT", "env:\n- name: PORT\n  value: «1¦2»\n"),
            ("b", "a: 1\n---\nb: «1¦2»\n"),
            ("a.port", "{{- if .on }}\na:\n  port: «1¦2»\n{{- end }}\n"),
        ],
        &[
            ("max", "min: «1¦2»\nmax: 100 «¦# why»\n"),
            ("", "«a: 1\nb: x y¦---\n\"b\": 'x\n  y'\na: 1»\n"),
            ("a", "a:« [1, {b: ~}]¦\n  - 1\n  - b:»\n"),
            ("a", "a: >\n«  x y¦    x\n    y»\n"),
            ("env.PORT", "env:\n«¦- name: A\n»- name: PORT\n  value: 1\n"),
        ],
    );
}

#[test]
fn toml_and_json() {
    check(
        "a.toml",
        &[
            ("max", "[limits]\nmax = «16¦17»\n"),
            ("limits", "[limits]\nmax = 16\n«¦min = 1»"),
            ("bin.a.path", "[[bin]]\nname = 'a'\npath = '«x¦y»'\n"),
            ("a.b", "a = { b = 1«¦.0» }"),
            ("max", "max = 16«¦ oops»"),
        ],
        &[
            ("max", "«max = 16\nmin = 1¦min = 2\nmax = 16 # why»"),
            ("a", "«a.b = 'x'\na.c = 1_000¦[a]\nc = 1000\nb = \"x\"»"),
            ("a", "«a = { b.c = [1] }¦[a.b]\nc = [\n1,\n]»"),
        ],
    );
    check(
        "a.json",
        &[
            ("engines.node", r#"{"engines": {"node": "«18¦20»"}}"#),
            ("a", r#"{"a": «[]¦{}»}"#),
            ("@a/b.js", r#"{"@a/b.js": «1¦2»}"#),
        ],
        &[
            (
                "",
                "{«\"a\": 1, \"b\": \"/\"¦\n// Why.\n\"b\": \"\\/\",\n\"a\": 1,»}",
            ),
            ("a", r#"{"a": 1, "b": «1¦2»}"#),
        ],
    );
}

#[test]
fn hcl() {
    check(
        "a.tf",
        &[
            (
                "variable.size",
                "variable \"size\" {\n default = «1¦2»\n}\n",
            ),
            (
                "a.n",
                "variable \"size\" {\n default = «1¦2»\n}\na {\n n = var.size\n}\n",
            ),
            ("tags.b", "tags = { b = \"« ¦»${c}\" }\n"),
        ],
        &[(
            "x.y",
            "r \"x\" \"y\" {\n«a = [1]\nb = 2¦# Why.\nb   = 2\na = [1,]»\n}\n",
        )],
    );
}

#[test]
fn line_formats() {
    check(
        "a.ini",
        &[
            ("db.port", "[db]\nport = «1¦2»\n"),
            ("deps", "[a]\ndeps =\n  x\n  «y¦z»\n"),
        ],
        &[(
            "db",
            "[db]\n«a=1\nb=2¦; Why.\nb = 2\na: 1 ; why»\n[c]\nd=«1¦2»",
        )],
    );
    check(
        ".env.example",
        &[
            ("PORT", "PORT=«1¦2»\n"),
            ("URL", "PORT=«1¦2»\nURL=db:${PORT}\n"),
            ("A", "A=\"x #«1¦2»\"\n"),
            ("A", "A=\"x\n«1¦2»\"\n"),
        ],
        &[("PORT", "A=«1¦2»\n«PORT=1¦export PORT=\"1\" # why»\n")],
    );
    check(
        "Dockerfile",
        &[
            ("FROM", "FROM rust:1.«70¦80» AS build\n"),
            ("FROM", "ARG V=«1¦2»\nFROM rust:$V\n"),
            ("B", "ENV A=1 \\\n  B=\"x «y¦z»\"\n"),
            ("EXPOSE", "EXPOSE «80¦81»\n"),
            ("curl", "RUN install curl=«7¦8»\n"),
            ("", "«RUN a\nRUN b¦RUN b\nRUN a»\n"),
        ],
        &[
            ("B", "ENV A=«1¦2» B=2\n"),
            ("", "«env A 1\nRUN a b¦# Why.\nENV A=1\nRUN a \\\n  b»\n"),
        ],
    );
}

#[test]
fn plain_text() {
    check(
        "Makefile",
        &[
            ("SEP", "SEP = \",« ¦»\"\n"),
            ("build", "build:\n\tcc -O«2¦3»\ntest:\n"),
            ("", "a:\n«\t¦»b\n"),
            ("", "«a\nb¦a b»\n"),
        ],
        &[
            ("build", "build:\n\tcc\ntest:\n\t«a¦b»\n"),
            (
                "PORT",
                "«PORT=1¦# The PORT.\n\nPORT  = 1 # why»\nPORTS = «1¦2»\n",
            ),
        ],
    );
}

#[test]
fn every_byte_of_a_binary_counts() {
    for source in ["\0« ¦  »a", "\0 # «a¦b»", "\0«¦\r»\n"] {
        let (before, after) = versions("a.py", source);
        assert!(before.difference(None, &after, None).is_some(), "{source}");
    }
}
