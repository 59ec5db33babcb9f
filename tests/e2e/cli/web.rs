//! `web` writes a site that holds one revision's reasons, as text, and touches nothing else.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use crate::harness::Repo;

/// Every file of a site, by its path from the top.
struct Site(BTreeMap<PathBuf, String>);

impl Site {
    #[track_caller]
    fn of(repo: &Repo, flags: &[&str]) -> Self {
        let out = repo.sandbox.path("site");
        let call = repo.ultragit(&["web", "--out"]).arg(&out).args(flags);
        call.ok().warns(0).stdout_has("index.html");
        let (mut files, mut folders) = (BTreeMap::new(), vec![out.clone()]);
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(folder).unwrap() {
                let path = entry.unwrap().path();
                if path.is_dir() {
                    folders.push(path);
                } else {
                    let name = path.strip_prefix(&out).unwrap().to_owned();
                    files.insert(name, fs::read_to_string(&path).unwrap());
                }
            }
        }
        let site = Self(files);
        site.check_links();
        site
    }

    /// The one page whose address starts like this.
    #[track_caller]
    fn page(&self, start: &str) -> &str {
        let mut found = (self.0.iter()).filter(|(it, _)| it.to_str().unwrap().starts_with(start));
        let (_, text) = found.next().expect(start);
        assert!(found.next().is_none(), "several pages start with {start}");
        text
    }

    fn files_with(&self, text: &str) -> usize {
        self.0.values().filter(|it| it.contains(text)).count()
    }

    /// Each link leads to a page of the site, and to a place that the page has.
    fn check_links(&self) {
        for (name, page) in &self.0 {
            let links = page.split(" href=\"").skip(1);
            let links = links.map(|rest| rest.split('"').next().unwrap());
            for link in links.filter(|it| !it.starts_with("https://") && *it != "data:,") {
                let (path, place) = link.split_once('#').unwrap_or((link, ""));
                let target = match path.strip_prefix("../") {
                    _ if path.is_empty() => name.clone(),
                    Some(from_top) => from_top.into(),
                    None => name.parent().unwrap().join(path),
                };
                let has_place =
                    |text: &String| place.is_empty() || text.contains(&format!("id=\"{place}\""));
                let leads_there = self.0.get(&target).is_some_and(has_place);
                assert!(leads_there, "{name:?} links to {link}");
            }
        }
    }
}

#[track_caller]
fn has_all(page: &str, texts: &[&str]) {
    for text in texts {
        assert!(page.contains(text), "no {text:?} in:\n{page}");
    }
}

#[test]
fn a_plain_clone_gets_its_reasons_beside_the_code() {
    let repo = Repo::plain();
    repo.stage("src/pool.rs", "fn size() -> u8 {\n    4 // four\n}\n");
    let commit = repo.commit("Bound the pool\n\nWe ran out of sockets.");
    repo.stage("docs/a b.txt", "one\n");
    repo.commit("Add a page");
    repo.write("src/pool.rs", "uncommitted\n");
    let url = "https://me:password@github.com/team/tool.git";
    repo.git(&["remote", "add", "origin", url]).ok();

    let site = Site::of(&repo, &[]);
    has_all(
        site.page("files/src-pool-rs"),
        &[
            "We ran out of sockets.",
            "data-lines=\"1-3\"",
            "<span class=\"k\">fn</span> <span class=\"f\">size</span>",
            "<span class=\"c\">// four</span>",
        ],
    );
    let on_forge = format!(
        "github.com/team/tool/blob/{}/docs/a%20b.txt",
        repo.rev("HEAD")
    );
    has_all(
        site.page("files/docs-a-b"),
        &["Nobody has said why", &on_forge],
    );
    has_all(
        site.page("index.html"),
        &[
            "<strong>75%</strong>of 4 lines",
            "<strong>1</strong>of 2 commits",
            "docs/a b.txt",
        ],
    );
    has_all(site.page(&format!("commits/{commit}")), &["src/pool.rs"]);
    has_all(site.page("assets/search-data.js"), &["out of sockets"]);
    assert_eq!(
        site.files_with("password") + site.files_with("uncommitted"),
        0
    );
}

#[test]
fn assumptions_are_shown_with_their_state_in_that_revision() {
    let repo = Repo::plain();
    repo.stage("app.yaml", "request_timeout: 25\npool_size: 4\n");
    repo.commit("Configure");
    repo.stage("lease.py", "def is_expired(age):\n    return age > 30\n");
    repo.commit(
        "Expire leases\n\nAssumes: request_timeout is under 30\nAssumes: pool_size is 4\n\
         Assumes: the clocks agree",
    );
    repo.stage("app.yaml", "request_timeout: 60\npool_size: 4\n");
    repo.commit("Allow slow reports");

    let site = Site::of(&repo, &[]);
    has_all(
        site.page("assumptions.html"),
        &[
            "1 changed, 1 watching nothing, 1 unchanged.",
            "25 → 60",
            "class=\"edge changed\"",
        ],
    );
    has_all(
        site.page("index.html"),
        &["is under 30", "the clocks agree"],
    );
    has_all(
        site.page("files/app-yaml"),
        &["is_expired", "id=\"L1\" class=\"changed\""],
    );
    let before = Site::of(&repo, &["--rev", "HEAD~"]);
    has_all(before.page("assumptions.html"), &["0 changed"]);
}

#[test]
fn markup_stays_text_everywhere() {
    const MARKUP: &str = "</title></script><blink onx=\"1\">";
    let repo = Repo::ready();
    repo.stage(
        "<blink>/\"><blink>.rs",
        format!("// {MARKUP}\u{202e}\nconst MAX_AGE: u8 = 1;\n"),
    );
    let message = format!("{MARKUP}\n\nIt is {MARKUP}\n\nAssumes: MAX_AGE is {MARKUP}");
    let commit = repo.ultragit(&["commit", "-m", &message, "--reasoning", MARKUP]);
    commit.env("GIT_AUTHOR_NAME", "A \"onx=\"1 & B").ok();

    let site = Site::of(&repo, &[]);
    for raw in ["<blink", "onx=\"", "\u{202e}"] {
        assert_eq!(site.files_with(raw), 0, "{raw}");
    }
    for page in [
        "index.html",
        "assumptions.html",
        "files/blink",
        "folders/blink",
    ] {
        has_all(site.page(page), &["&lt;blink", "default-src 'none'"]);
    }
    has_all(site.page("assets/search-data.js"), &["\\u003cblink"]);
}

#[test]
fn odd_paths_get_pages_of_their_own_inside_the_folder() {
    let repo = Repo::plain();
    repo.stage("text", "some text\n");
    let blob = repo.rev(":text");
    let long = "n".repeat(300);
    let names = [
        "index.html",
        "README",
        "Readme",
        "a #?%.txt",
        "assets",
        &long,
    ];
    let names = names
        .map(str::as_bytes)
        .into_iter()
        .chain([&b"\xff"[..], b"\xfe"]);
    let tree = |listing: Vec<u8>| repo.git(&["mktree", "-z"]).stdin(listing).ok().text();
    let entry = |name: &[u8]| [format!("100644 blob {blob}\t").as_bytes(), name, b"\0"].concat();
    let mut listing = Vec::from_iter(names.flat_map(entry));
    listing.extend(format!("040000 tree {}\t..\0", tree(entry(b"escaped"))).bytes());
    let commit = repo.git(&["commit-tree", "-m", "Add\n\nOdd names.", &tree(listing)]);

    let site = Site::of(&repo, &["--rev", &commit.ok().text()]);
    assert_eq!(site.files_with("some text"), 9);
    let is_plain = |byte: &u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'.' | b'/');
    for name in site.0.keys() {
        assert!(
            OsStr::as_bytes(name.as_ref()).iter().all(is_plain),
            "{name:?}"
        );
    }
    has_all(site.page("index.html"), &["Reasons by folder"]);
}

#[test]
fn binary_and_huge_files_are_listed_but_not_shown() {
    let repo = Repo::plain();
    repo.stage("image", "hidden\0");
    repo.stage("wide", "hidden ".repeat(200_000));
    repo.stage("tall", "hidden\n".repeat(50_001));
    repo.stage("empty", "");
    repo.commit("Add data");
    let site = Site::of(&repo, &[]);
    assert_eq!(site.files_with("<code>hidden"), 0);
    has_all(
        site.page("folders/"),
        &["image", "binary", "wide", "tall", "too large"],
    );
}

#[test]
fn a_long_reason_is_on_its_commits_page_alone() {
    let repo = Repo::plain();
    repo.stage_function("one");
    repo.stage_function("two");
    let commit = repo.commit(&format!("Add\n\n{} Lastly.", "It is so. ".repeat(1000)));
    let site = Site::of(&repo, &[]);
    assert_eq!(site.files_with("Lastly."), 1);
    has_all(site.page(&format!("commits/{commit}")), &["Lastly."]);
    has_all(site.page("files/one"), &["It is so.", "Read it all"]);
}

#[test]
fn a_second_run_leaves_nothing_retracted_and_nothing_of_another_branch() {
    let repo = Repo::ready();
    repo.stage_function("kept");
    repo.commit_because("Keep", "Words that stay");
    repo.stage_function("erased");
    repo.commit_because("Erase", "Words to take back");
    let id = |rev: &str| repo.contexts(rev)[0]["id"].as_str().unwrap().to_owned();
    let (kept, erased) = (id("HEAD~"), id("HEAD"));
    repo.git(&["switch", "-qc", "topic"]).ok();
    repo.stage_function("private");
    repo.commit_because("Try", "Words of the topic");
    let site = Site::of(&repo, &[]);
    assert!(site.files_with("to take back") > 0 && site.files_with("of the topic") > 0);

    repo.ultragit(&[
        "reason",
        "retire",
        &kept,
        "--because",
        "Retired on the topic",
    ])
    .ok();
    assert_eq!(Site::of(&repo, &[]).files_with("Words that stay"), 0);
    repo.ultragit(&["annotate", "--retract", &erased]).ok();
    let site = Site::of(&repo, &["--rev", "main"]);
    assert_eq!(
        site.files_with("to take back") + site.files_with("the topic"),
        0
    );
    has_all(site.page("files/kept"), &["Words that stay"]);
    has_all(site.page("assets/search-data.js"), &["Words that stay"]);
}

#[test]
fn only_what_it_wrote_is_ever_replaced() {
    let repo = Repo::plain().seeded();
    repo.write("mine/index.html", "Mine");
    let refused = repo.ultragit(&["web", "--out", "mine"]).fails(1);
    refused.says("is not empty");
    repo.ultragit(&["web", "--out", "mine/index.html"]).fails(1);
    repo.ultragit(&["web"]).fails(2).says("--out");

    repo.ultragit(&["web", "--out", "new/site"]).ok();
    repo.write("new/site/CNAME", "Kept");
    fs::remove_dir_all(repo.path("new/site/files")).unwrap();
    std::os::unix::fs::symlink(Path::new("../../mine"), repo.path("new/site/files")).unwrap();
    repo.ultragit(&["web", "--out", "site"])
        .cwd(repo.path("new"))
        .ok();
    repo.ultragit(&["web", "--out", "new/site", "--rev", "absent"])
        .fails(1);
    assert!(repo.path("new/site/index.html").exists());
    assert_eq!(repo.read("new/site/CNAME"), "Kept");
    assert_eq!(repo.read("mine/index.html"), "Mine");
    assert_eq!(fs::read_dir(repo.path("mine")).unwrap().count(), 1);
}
