//! The code keeps to the layers in `docs/architecture.md`.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use regex_lite::Regex;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Each module's row in the table, counted from the top.
fn rows() -> BTreeMap<String, usize> {
    let page = fs::read_to_string(format!("{ROOT}/docs/architecture.md")).unwrap();
    let table = page
        .split("## Layers")
        .nth(1)
        .unwrap()
        .split("\n## ")
        .next()
        .unwrap();
    let cells = table
        .lines()
        .filter(|line| line.starts_with("| `"))
        .map(|line| line.split('|').nth(1).unwrap());
    cells
        .enumerate()
        .flat_map(|(row, cell)| {
            cell.split(',')
                .map(move |name| (name.trim().replace('`', ""), row))
        })
        .collect()
}

/// Each source file with its top-level module and its code, less the unit tests.
fn sources() -> Vec<(PathBuf, String, String)> {
    let src = Path::new(ROOT).join("src");
    let (mut waiting, mut found) = (vec![src.clone()], Vec::new());
    while let Some(path) = waiting.pop() {
        if path.is_dir() {
            waiting.extend(
                fs::read_dir(path)
                    .unwrap()
                    .map(|entry| entry.unwrap().path()),
            );
        } else if path.extension().is_some_and(|extension| extension == "rs")
            && !path.ends_with("lib.rs")
        {
            let module = path
                .strip_prefix(&src)
                .unwrap()
                .iter()
                .next()
                .unwrap()
                .to_str()
                .unwrap()
                .replace(".rs", "");
            let code = fs::read_to_string(&path)
                .unwrap()
                .split("#[cfg(test)]")
                .next()
                .unwrap()
                .to_owned();
            found.push((path, module, code));
        }
    }
    found
}

#[test]
fn imports_point_down() {
    let (rows, import) = (rows(), Regex::new(r"crate::(\w+|\{[^}]*\})").unwrap());
    let mut wrong = Vec::new();
    for (path, module, code) in sources() {
        let own = rows
            .get(&module)
            .unwrap_or_else(|| panic!("the table lacks `{module}`"));
        for names in import.captures_iter(&code) {
            let names = names[1]
                .split(['{', ',', '}'])
                .filter_map(|name| name.trim().split("::").next());
            let upward = names
                .filter(|name| *name != module && rows.get(*name).is_some_and(|row| row <= own));
            wrong.extend(upward.map(|name| format!("{} imports {name}", path.display())));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn only_one_module_sees_git2() {
    let users: Vec<String> = sources()
        .into_iter()
        .filter(|(_, _, code)| code.contains("git2::"))
        .map(|(_, module, _)| module)
        .collect();
    assert!(
        !users.is_empty() && users.iter().all(|module| module == "git"),
        "{users:?}"
    );
}
