//! The local lane names the definitions that a commit changed.

use serde_json::{Value, json};

use crate::harness::Repo;

fn regions(repo: &Repo) -> Vec<Value> {
    repo.ultragit(&["annotate", "--commit", "HEAD"]).ok();
    repo.note("HEAD").unwrap()["regions"]
        .as_array()
        .unwrap()
        .clone()
}

/// The regions of a commit that turns `111` into `222`.
fn regions_of_edit(file: &str, source: &str) -> Vec<Value> {
    let repo = Repo::plain();
    repo.stage(file, source);
    repo.commit("Before");
    repo.stage(file, source.replace("111", "222"));
    repo.commit("After");
    regions(&repo)
}

/// Requires one region: `acquire`, named with its owner, on these lines.
#[track_caller]
fn assert_finds(file: &str, source: &str, owner: &str, (start, end): (u32, u32)) {
    let found = regions_of_edit(file, source);
    let [region] = &found[..] else {
        panic!("{file}: not one region: {found:?}")
    };
    let anchor = &region["ast_anchor"];
    let name = anchor["name"].as_str().unwrap();
    assert!(
        name.starts_with(owner) && name.ends_with("acquire"),
        "{region}"
    );
    assert_eq!(
        anchor["type"],
        if owner.is_empty() {
            "function"
        } else {
            "method"
        },
        "{region}"
    );
    assert!(
        anchor["signature"].as_str().unwrap().contains("acquire"),
        "{region}"
    );
    assert_eq!(region["file"], file);
    assert_eq!(
        region["lines"],
        json!({"start": start, "end": end}),
        "{region}"
    );
}

const RUST: &str = "impl Pool {\n    fn idle(&self) {}\n    fn acquire(&self) -> Conn {\n        \
                    Conn(111)\n    }\n}\n";

#[test]
fn rust() {
    let found = regions_of_edit("src/pool.rs", RUST);
    let anchor = json!({"type": "method", "name": "Pool::acquire", "signature": "fn acquire(&self) -> Conn"});
    assert_eq!(found[0]["ast_anchor"], anchor);
    assert_finds("src/pool.rs", RUST, "Pool", (3, 5));
}

#[test]
fn python() {
    let source = "class Pool:\n  def idle(self): pass\n  def acquire(self):\n    return 111\n";
    assert_finds("pool.py", source, "Pool", (3, 4));
}

#[test]
fn javascript() {
    let source = "class Pool {\n  idle() {}\n  acquire() {\n    return 111;\n  }\n}\n";
    assert_finds("pool.js", source, "Pool", (3, 5));
    assert_finds(
        "pool.mjs",
        "\nexport const acquire = () => {\n  return 111;\n};\n",
        "",
        (2, 4),
    );
}

#[test]
fn typescript() {
    let source = "class Pool<T> {\n  idle(): void {}\n  acquire(): T {\n    return 111;\n  }\n}\n";
    assert_finds("pool.ts", source, "Pool", (3, 5));
    assert_finds(
        "pool.tsx",
        "\nfunction acquire(p: P) {\n  return <b>111</b>;\n}\n",
        "",
        (2, 4),
    );
}

#[test]
fn go() {
    let source = "package pool\nfunc idle() {}\nfunc (p *Pool) acquire() int {\n\treturn 111\n}\n";
    assert_finds("pool.go", source, "Pool", (3, 5));
}

#[test]
fn java() {
    let source = "class Pool {\n  void idle() {}\n  int acquire() {\n    return 111;\n  }\n}\n";
    assert_finds("Pool.java", source, "Pool", (3, 5));
}

#[test]
fn c() {
    let source = "void idle(void) {}\n\nstatic char *acquire(int n) {\n  return get(111);\n}\n";
    assert_finds("pool.c", source, "", (3, 5));
}

#[test]
fn cpp() {
    let inside = "class Pool {\n  void idle() {}\n  int acquire() {\n    return 111;\n  }\n};\n";
    assert_finds("pool.hpp", inside, "Pool", (3, 5));
    assert_finds(
        "pool.cpp",
        "\nint &Pool::acquire() {\n  return at(111);\n}\n",
        "Pool",
        (2, 4),
    );
}

#[test]
fn ruby() {
    let source = "class Pool\n  def idle; end\n  def acquire\n    111\n  end\nend\n";
    assert_finds("pool.rb", source, "Pool", (3, 5));
}

#[test]
fn a_byte_order_mark_crlf_and_a_capital_extension_change_nothing() {
    assert_finds(
        "POOL.RS",
        &format!("\u{feff}{}", RUST.replace('\n', "\r\n")),
        "Pool",
        (3, 5),
    );
}

#[test]
fn other_files_get_a_region_for_each_hunk() {
    let source = format!("a\n111\n{}111\n", "same\n".repeat(20));
    let found = regions_of_edit("notes.txt", &source);
    let starts: Vec<_> = found
        .iter()
        .map(|region| &region["lines"]["start"])
        .collect();
    assert_eq!(starts, [2, 23]);
}

#[test]
fn code_that_does_not_parse_still_gets_a_region() {
    assert_eq!(
        regions_of_edit("broken.rs", "fn ((( {\n111\n")[0]["file"],
        "broken.rs"
    );
}

#[test]
fn a_rename_with_an_edit_names_only_the_edit() {
    let repo = Repo::plain();
    repo.stage("old.rs", RUST);
    repo.commit("Before");
    repo.git(&["mv", "old.rs", "new.rs"]).ok();
    repo.stage("new.rs", RUST.replace("111", "222"));
    repo.commit("After");
    let found = regions(&repo);
    assert_eq!(found.len(), 1, "{found:?}");
    assert_eq!(found[0]["file"], "new.rs");
    assert_eq!(found[0]["ast_anchor"]["name"], "Pool::acquire");
}

#[test]
fn a_deleted_function_is_not_blamed_on_its_neighbour() {
    let repo = Repo::plain();
    repo.stage(
        "pool.rs",
        "fn before() {}\nfn gone() {\n    work();\n}\nfn after() {}\n",
    );
    repo.commit("Before");
    repo.stage("pool.rs", "fn before() {}\nfn after() {}\n");
    repo.commit("After");
    let found = regions(&repo);
    assert!(!found.is_empty());
    for region in found {
        let name = &region["ast_anchor"]["name"];
        assert!(name != "before" && name != "after", "{region}");
    }
}
