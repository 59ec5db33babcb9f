//! The code keeps to the layers in `docs/architecture.md`.
//!
//! Every path that a file names, in a `use`, an expression, a macro or a unit test, is followed
//! through re-exports to the file that defines it. A re-export is not itself an import.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use proc_macro2::{TokenStream, TokenTree};
use syn::{Item, UseTree, Visibility};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// A module or an item, such as `["store", "notes"]`.
type Name = Vec<String>;
type Graph = BTreeMap<Name, BTreeSet<Name>>;

#[derive(Default)]
struct File {
    /// What each imported name stands for.
    imports: BTreeMap<String, Name>,
    /// Every path of this crate that the file relies on.
    paths: Vec<Name>,
    /// The first segment of every path, which includes other crates.
    roots: BTreeSet<String>,
}

/// Each file's module and text, apart from the programs and the crate root.
fn sources(folder: &Path, module: &[String]) -> Vec<(Name, String)> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let stem = path.file_stem().unwrap().to_str().unwrap();
        let child = [module, &[stem.to_owned()]].concat();
        match stem {
            "bin" | "lib" if module.is_empty() => {}
            _ if path.is_dir() => found.extend(sources(&path, &child)),
            _ if path.extension() != Some("rs".as_ref()) => {}
            "mod" => found.push((module.to_vec(), fs::read_to_string(&path).unwrap())),
            _ => found.push((child, fs::read_to_string(&path).unwrap())),
        }
    }
    found
}

/// The paths of a `use`, each with the name that it brings into scope.
fn leaves(tree: &UseTree, prefix: &[String]) -> Vec<(String, Name)> {
    let with = |name: &syn::Ident| match name == "self" && !prefix.is_empty() {
        true => prefix.to_vec(),
        false => [prefix, &[name.to_string()]].concat(),
    };
    match tree {
        UseTree::Path(step) => leaves(&step.tree, &with(&step.ident)),
        UseTree::Name(leaf) => vec![(with(&leaf.ident).pop().unwrap(), with(&leaf.ident))],
        UseTree::Rename(leaf) => vec![(leaf.rename.to_string(), with(&leaf.ident))],
        UseTree::Glob(_) => vec![("*".to_owned(), prefix.to_vec())],
        UseTree::Group(group) => (group.items.iter())
            .flat_map(|item| leaves(item, prefix))
            .collect(),
    }
}

/// Every `a::b` in the tokens.
fn paths_in(tokens: TokenStream, found: &mut Vec<Name>) {
    let (mut path, mut colons) = (Name::new(), 0);
    for token in tokens {
        match token {
            TokenTree::Punct(mark) if mark.as_char() == ':' => colons += 1,
            TokenTree::Ident(word) if std::mem::take(&mut colons) == 2 => {
                path.push(word.to_string())
            }
            other => {
                found.push(std::mem::take(&mut path));
                colons = 0;
                match other {
                    TokenTree::Ident(word) => path.push(word.to_string()),
                    TokenTree::Group(group) => paths_in(group.stream(), found),
                    _ => {}
                }
            }
        }
    }
    found.push(path);
    found.retain(|path| path.len() > 1);
}

impl File {
    fn read(&mut self, items: &[Item], module: &[String], modules: &BTreeSet<Name>) {
        let (mut named, mut exported) = (Vec::new(), Vec::new());
        for item in items {
            match item {
                Item::Use(import) => {
                    for (name, path) in leaves(&import.tree, &[]) {
                        let full = self.full_path(&path, module, modules);
                        self.imports.extend(full.map(|full| (name, full)));
                        match import.vis {
                            Visibility::Inherited => named.push(path),
                            _ => exported.push(path),
                        }
                    }
                }
                Item::Mod(inner) => {
                    let name = [module, &[inner.ident.to_string()]].concat();
                    if let Some((_, items)) = &inner.content {
                        self.read(items, &name, modules);
                    }
                }
                _ => paths_in(quote::ToTokens::to_token_stream(item), &mut named),
            }
        }
        let all = named.iter().chain(&exported);
        self.roots.extend(all.map(|path| path[0].clone()));
        for path in named {
            self.paths.extend(self.full_path(&path, module, modules));
        }
    }

    /// The path from the crate's root, or `None` for a path into another crate.
    fn full_path(
        &self,
        path: &[String],
        module: &[String],
        modules: &BTreeSet<Name>,
    ) -> Option<Name> {
        let ups = path.iter().take_while(|step| *step == "super").count();
        let start = match path[0].as_str() {
            "crate" => &[][..],
            "self" => module,
            "super" => return Some([&module[..module.len() - ups], &path[ups..]].concat()),
            _ if modules.contains(&[module, &path[..1]].concat()) => {
                return Some([module, path].concat());
            }
            first => self.imports.get(first)?,
        };
        Some([start, &path[1..]].concat())
    }
}

fn parse(sources: &[(Name, String)]) -> BTreeMap<Name, File> {
    let modules: BTreeSet<Name> = sources.iter().map(|(name, _)| name.clone()).collect();
    let parse = |(module, text): &(Name, String)| {
        let mut file = File::default();
        file.read(&syn::parse_file(text).unwrap().items, module, &modules);
        (module.clone(), file)
    };
    sources.iter().map(parse).collect()
}

/// The file that defines an item. A path that names only a module has none.
fn defining_file(path: &[String], files: &BTreeMap<Name, File>) -> Option<Name> {
    let length = (1..=path.len()).rfind(|length| files.contains_key(&path[..*length]))?;
    let (module, rest) = path.split_at(length);
    match files[module].imports.get(rest.first()?) {
        Some(origin) if !path.starts_with(origin) => {
            defining_file(&[origin, &rest[1..]].concat(), files)
        }
        _ => Some(module.to_vec()),
    }
}

/// The files that each file imports.
fn imports(files: &BTreeMap<Name, File>) -> Graph {
    let of = |(module, file): (&Name, &File)| {
        let homes = (file.paths.iter()).filter_map(|path| defining_file(path, files));
        (
            module.clone(),
            homes.filter(|home| home != module).collect(),
        )
    };
    files.iter().map(of).collect()
}

/// The cycles among the entries of any one folder. A subfolder counts as one entry, and so does
/// the folder's own `mod.rs`. Any cycle between files shows in the folder that holds them all.
fn cycles(imports: &Graph) -> Vec<String> {
    let mut entries = Graph::new();
    for (from, targets) in imports {
        for to in targets {
            let depth = 1 + from.iter().zip(to).take_while(|(a, b)| a == b).count();
            let entry = |file: &Name| {
                let steps = file.iter().cloned().chain(["mod".to_owned()]);
                steps.take(depth).collect()
            };
            entries.entry(entry(from)).or_default().insert(entry(to));
        }
    }
    let shortest_cycle = |start: &Name| {
        let mut waiting = std::collections::VecDeque::from([vec![start]]);
        let mut seen = BTreeSet::new();
        while let Some(trail) = waiting.pop_front() {
            for step in entries.get(*trail.last()?).into_iter().flatten() {
                let trail = [&trail[..], &[step]].concat();
                if step == start {
                    let names: Vec<String> = trail.iter().map(|name| name.join("::")).collect();
                    return Some(names.join(" -> "));
                } else if seen.insert(step) {
                    waiting.push_back(trail);
                }
            }
        }
        None
    };
    entries.keys().filter_map(shortest_cycle).collect()
}

fn our_files() -> BTreeMap<Name, File> {
    parse(&sources(&Path::new(ROOT).join("src"), &[]))
}

/// Each top-level module's row in the table of layers, counted from the top.
fn rows() -> BTreeMap<String, usize> {
    let page = fs::read_to_string(format!("{ROOT}/docs/architecture.md")).unwrap();
    let section = page.split("\n## ").find(|text| text.starts_with("Layers"));
    let rows = (section.unwrap().lines()).filter(|line| line.starts_with("| `"));
    let names = |(row, line): (usize, &str)| {
        let cell = line.split('|').nth(1).unwrap().replace(['`', '/', ' '], "");
        Vec::from_iter(cell.split(',').map(|name| (name.replace(".rs", ""), row)))
    };
    rows.enumerate().flat_map(names).collect()
}

#[test]
fn imports_point_down() {
    let rows = rows();
    let row = |name: &Name| match rows.get(&name[0]) {
        Some(row) => *row,
        None => panic!("the table lacks `{}`", name[0]),
    };
    let mut wrong = Vec::new();
    for (from, targets) in imports(&our_files()) {
        let upward = (targets.iter()).filter(|to| to[0] != from[0] && row(to) <= row(&from));
        wrong.extend(upward.map(|to| format!("{} imports {}", from.join("::"), to.join("::"))));
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn no_folder_has_a_cycle_of_imports() {
    let cycles = cycles(&imports(&our_files()));
    assert!(cycles.is_empty(), "{cycles:#?}");
}

#[test]
fn only_one_folder_sees_git2() {
    let files = our_files().into_iter();
    let users = files.filter(|(_, file)| file.roots.contains("git2"));
    let folders: BTreeSet<String> = users.map(|(module, _)| module[0].clone()).collect();
    assert_eq!(Vec::from_iter(folders), ["git"]);
}

#[test]
fn a_cycle_is_found_through_a_re_export_a_macro_and_a_unit_test() {
    let cycles_with = |second: &str| {
        let sources = [
            ("a", "mod one; mod two; pub use one::One; pub use two::Two;"),
            ("a::one", "use super::Two; pub struct One(Two);"),
            ("a::two", second),
        ];
        let named = |(name, text): (&str, &str)| {
            let name = name.split("::").map(str::to_owned).collect();
            (name, text.to_owned())
        };
        cycles(&imports(&parse(&sources.map(named))))
    };
    assert!(cycles_with("pub struct Two;").is_empty());
    for second in [
        "use crate::a::{One, Two as Me};",
        "use crate::a; fn f() { println!(\"{}\", a::One::new()); }",
        "#[cfg(test)] mod tests { use super::super::one::One; }",
        "#[cfg(test)] mod tests {} fn later(_: super::One) {}",
    ] {
        assert_eq!(cycles_with(second)[0], "a::one -> a::two -> a::one");
    }
}
