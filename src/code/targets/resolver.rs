//! From a sentence to the definitions that it names, with no model.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::mentions::{Mention, mentions};
use super::resolution::{Resolution, Target, Unresolved};
use crate::code::outline::{Outline, is_named, occurrences, segments};
use crate::code::syntax::{Language, short_name};
use crate::error::Result;
use crate::git::{MAX_FILE_BYTES, ObjectId, Repo};

/// A name in more files than this is too common to look for.
const FILES_PER_NAME: usize = 300;

/// A definition that a mention may mean.
#[derive(Debug, Clone)]
struct Candidate {
    name: String,
    dependency: Target,
}

/// Resolves sentences in one tree.
pub struct Resolver<'r> {
    repo: &'r Repo,
    files: BTreeMap<String, ObjectId>,
}

impl<'r> Resolver<'r> {
    pub fn new(repo: &'r Repo, tree: ObjectId) -> Result<Self> {
        let files = repo.files(tree)?;
        Ok(Self { repo, files })
    }

    /// What one sentence watches. `own_files` are those of the commit or code that it is about.
    pub fn resolve(&self, sentence: &str, own_files: &BTreeSet<String>) -> Result<Resolution> {
        let mut all = self.resolve_all(&[sentence], own_files)?;
        Ok(all.pop().unwrap_or_default())
    }

    /// One resolution for each sentence. The tree is searched once for all of them.
    pub fn resolve_all(
        &self,
        sentences: &[&str],
        _own_files: &BTreeSet<String>,
    ) -> Result<Vec<Resolution>> {
        let (repo, files) = (self.repo, &self.files);
        let sentences: Vec<_> = sentences
            .iter()
            .map(|text| (*text, mentions(text)))
            .collect();
        let all: Vec<&Mention<'_>> = sentences
            .iter()
            .flat_map(|(_, mentions)| mentions)
            .collect();
        let definitions = definitions(repo, &files, &all);
        let mut resolutions = Vec::new();
        for (sentence, mentions) in &sentences {
            let paths: Vec<&str> = mentions
                .iter()
                .filter_map(|mention| file_named(&files, mention))
                .collect();
            let mut found: Vec<&Candidate> = mentions
                .iter()
                .filter_map(|mention| choose(&definitions, mention, mentions, &paths))
                .collect();
            // In "max_sessions in TlsSessionCache" the type only says where to look.
            let places: Vec<(&str, &str)> = found
                .iter()
                .map(|target| (target.dependency.file.as_str(), target.name.as_str()))
                .collect();
            let is_place = |outer: &Candidate, (file, name): &(&str, &str)| {
                let says_where = ["in", "of", "from"].iter().any(|word| {
                    sentence
                        .replace('`', "")
                        .contains(&format!(" {word} {}", short_name(&outer.name)))
                });
                *file == outer.dependency.file
                    && *name != outer.name
                    && (says_where
                        || segments(name).any(|segment| segment == short_name(&outer.name)))
            };
            found.retain(|target| !places.iter().any(|place| is_place(target, place)));
            let whole_files = paths
                .iter()
                .filter(|path| !places.iter().any(|(file, _)| file == *path));
            let whole_files = whole_files.map(|path| Target {
                file: (*path).to_owned(),
                anchor: None,
                kind: "file",
                line: 1,
            });
            let targets: Vec<Target> = found
                .iter()
                .map(|found| found.dependency.clone())
                .chain(whole_files)
                .collect();
            let unresolved = targets.is_empty().then_some(Unresolved::NothingNamed);
            resolutions.push(Resolution {
                targets,
                unresolved,
            });
        }
        Ok(resolutions)
    }
}

fn on(outline: &Outline, anchor: Option<&str>) -> Option<Target> {
    let definition = *outline.named(anchor?).first()?;
    Some(Target {
        file: outline.path.clone(),
        anchor: anchor.map(str::to_owned),
        kind: definition.kind,
        line: definition.start,
    })
}

/// The file that a path, or the end of just one path, names.
fn file_named<'a>(files: &'a BTreeMap<String, ObjectId>, mention: &Mention<'_>) -> Option<&'a str> {
    let suffix = format!("/{}", mention.text);
    let mut ending = files
        .keys()
        .filter(|path| mention.is_code && path.ends_with(&suffix));
    let exact = files
        .get_key_value(mention.text)
        .filter(|_| mention.is_code || mention.text.starts_with(char::is_uppercase));
    exact
        .map(|(path, _)| path)
        .or_else(|| ending.next().filter(|_| ending.next().is_none()))
        .map(String::as_str)
}

/// Every definition with a mentioned name, in the files that a mention written as code leads to.
fn definitions(
    repo: &Repo,
    files: &BTreeMap<String, ObjectId>,
    mentions: &[&Mention<'_>],
) -> Vec<Candidate> {
    fn last<'a>(mention: &&Mention<'a>) -> Option<&'a str> {
        segments(mention.text).next_back()
    }
    let mut paths: HashSet<&str> = mentions
        .iter()
        .filter_map(|mention| file_named(files, mention))
        .collect();
    let is_type = |mention: &Mention<'_>| mention.text.starts_with(char::is_uppercase);
    let names = mentions.iter().filter(|mention| {
        (mention.is_code || is_type(mention)) && file_named(files, mention).is_none()
    });
    let mut holders: BTreeMap<&str, Vec<&str>> = names
        .filter_map(last)
        .map(|name| (name, Vec::new()))
        .collect();
    let text = |blob: &ObjectId| repo.blob(*blob, MAX_FILE_BYTES).ok().flatten();
    let is_wanted = !holders.is_empty();
    for (path, blob) in files
        .iter()
        .filter(|(path, _)| is_wanted && Language::of(path).is_some())
    {
        let text = text(blob).unwrap_or_default();
        holders
            .iter_mut()
            .filter(|(name, _)| occurrences(&text, name).next().is_some())
            .for_each(|(_, holders)| holders.push(path));
    }
    let too_common: HashSet<&str> = holders
        .iter()
        .filter(|(_, holders)| holders.len() > FILES_PER_NAME)
        .map(|(name, _)| *name)
        .collect();
    paths.extend(
        holders
            .values()
            .filter(|holders| holders.len() <= FILES_PER_NAME)
            .flatten(),
    );

    let wanted: HashSet<&str> = mentions.iter().filter_map(last).collect();
    let mut targets = Vec::new();
    for outline in paths
        .into_iter()
        .filter_map(|path| Some(Outline::new(path, text(files.get(path)?)?)))
    {
        let names: HashSet<&str> = outline
            .definitions
            .iter()
            .filter(|found| found.kind != "impl")
            .map(|found| found.name.as_str())
            .collect();
        for name in names
            .iter()
            .filter(|name| wanted.contains(short_name(name)))
        {
            let is_unique = names
                .iter()
                .filter(|other| short_name(other) == short_name(name))
                .count()
                == 1;
            let target = on(
                &outline,
                Some(if is_unique { short_name(name) } else { name }),
            )
            .map(|dependency| Candidate {
                name: (*name).to_owned(),
                dependency,
            });
            // Not all of a common name's definitions are seen, so it must not pass for unique.
            targets.extend(
                std::iter::repeat_n(
                    target,
                    1 + usize::from(too_common.contains(short_name(name))),
                )
                .flatten(),
            );
        }
    }
    targets
}

/// The one definition that a mention means, given the rest of its sentence.
fn choose<'a>(
    targets: &'a [Candidate],
    mention: &Mention<'_>,
    others: &[Mention<'_>],
    paths: &[&str],
) -> Option<&'a Candidate> {
    // `tls::LIMIT` may name a module by its file.
    let fits = |target: &&Candidate| {
        is_named(
            &format!("{}::{}", stem(&target.dependency.file), target.name),
            mention.text,
        )
    };
    let all: Vec<&Candidate> = targets.iter().filter(fits).collect();
    let others = || others.iter().filter(|other| *other != mention);
    let in_type = |target: &Candidate| {
        segments(&target.name)
            .rev()
            .skip(1)
            .any(|outer| others().any(|other| other.text == outer))
    };
    let in_file = |target: &Candidate| paths.contains(&target.dependency.file.as_str());
    let beside_name = |target: &Candidate| {
        targets.iter().any(|near| {
            near.dependency.file == target.dependency.file
                && others().any(|other| other.is_code && other.text == near.name)
        })
    };
    // A C declaration and its definition are one thing.
    let is_body = |target: &Candidate| {
        !target.dependency.file.ends_with(".h") && !target.dependency.file.ends_with(".hpp")
    };
    let only = |test: &dyn Fn(&Candidate) -> bool| {
        let mut passing = all.iter().filter(|target| test(target));
        let first = passing.next().copied()?;
        let is_same = |other: &&Candidate| {
            other.name == first.name && other.dependency.file == first.dependency.file
        };
        passing.all(is_same).then_some(first)
    };
    let placed = only(&|target| in_type(target) && in_file(target))
        .or_else(|| only(&in_type))
        .or_else(|| only(&in_file));
    let bodies: Vec<&Candidate> = all
        .iter()
        .copied()
        .filter(|target| all.len() == 1 || is_body(target))
        .collect();
    let unique = || {
        bodies
            .first()
            .copied()
            .filter(|first| bodies.len() == 1 && all.iter().all(|other| other.name == first.name))
    };
    if mention.is_code {
        placed.or_else(|| only(&beside_name)).or_else(unique)
    } else {
        placed
    }
}

fn stem(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.split('.').next().unwrap_or(name)
}
