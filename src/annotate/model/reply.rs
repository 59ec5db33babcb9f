//! What a model may answer, and how much of it the commit bears out.

use std::collections::HashSet;

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::prompt;
use crate::annotate::dependencies;
use crate::config::Config;
use crate::error::{Error, Result};
use crate::git::{Commit, Repo};
use crate::note::{self, Note, Source, Unknown};
use crate::redact::redact;
use crate::regions::outline::{Outline, is_named};

const TEXT_BYTES: usize = 2000;
const MOST_ITEMS: usize = 20;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Reply {
    summary: String,
    #[serde(default)]
    regions: Vec<Region>,
    #[serde(default)]
    cross_cutting: Vec<Concern>,
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct Region {
    file: String,
    anchor: String,
    intent: String,
    reasoning: Option<String>,
    constraints: Vec<Constraint>,
    semantic_dependencies: Vec<Dependency>,
    tags: Vec<String>,
    risk_notes: Option<String>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Constraint {
    text: String,
    source: Source,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Dependency {
    file: String,
    anchor: Option<String>,
    nature: String,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Concern {
    description: String,
    regions: Vec<Place>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Place {
    file: String,
    anchor: String,
}

/// How many of the regions and dependencies that a model named exist.
#[derive(Debug, Clone, Copy, Default)]
pub struct Grounding {
    kept: usize,
    dropped: usize,
}

impl Grounding {
    pub fn is_full(self) -> bool {
        self.kept > 0 && self.dropped == 0
    }

    fn count<T>(&mut self, found: Option<T>) -> Option<T> {
        *(if found.is_some() {
            &mut self.kept
        } else {
            &mut self.dropped
        }) += 1;
        found
    }
}

/// In the form that all providers accept: inline, closed, every field required, and `anyOf` for null.
pub fn schema() -> Value {
    let strict = RecursiveTransform(|schema: &mut schemars::Schema| {
        for keyword in ["default", "title", "$schema"] {
            schema.remove(keyword);
        }
        if let Some(fields) = schema.get("properties").and_then(Value::as_object) {
            let names = json!(fields.keys().collect::<Vec<_>>());
            schema.insert("required".into(), names);
            schema.insert("additionalProperties".into(), false.into());
        }
        if let Some(types) = schema.get("type").and_then(Value::as_array).cloned() {
            schema.remove("type");
            schema.insert(
                "anyOf".into(),
                types.iter().map(|name| json!({"type": name})).collect(),
            );
        }
    });
    let settings = SchemaSettings::draft2020_12()
        .with(|settings| settings.inline_subschemas = true)
        .with_transform(strict);
    settings
        .into_generator()
        .into_root_schema_for::<Reply>()
        .to_value()
}

pub fn parse(value: Value) -> Result<Reply> {
    let unfit = |cause: String| {
        Error::new(format!("the reply does not fit the schema ({cause})"))
            .hint("choose a model that supports structured output")
    };
    // Serde would read a list as the fields in order.
    let value = Some(value)
        .filter(Value::is_object)
        .ok_or_else(|| unfit("it is not an object".to_owned()))?;
    serde_json::from_value(value)
        .map_err(|cause| unfit(clean(&cause.to_string()).unwrap_or_default()))
}

/// Fills the local note in. What names no region of the commit, or nothing in its tree, is dropped.
pub fn apply(
    repo: &Repo,
    config: &Config,
    commit: &Commit,
    replies: Vec<Reply>,
    note: &mut Note,
) -> Grounding {
    let mut grounding = Grounding::default();
    let said = note
        .contexts
        .iter()
        .map(prompt::words)
        .collect::<String>()
        .to_lowercase();
    let said: HashSet<&str> = terms(&said).collect();
    // Each part saw only its own files, so the commit's own subject sums several up best.
    if let [only] = replies.as_slice() {
        note.summary = clean(only.summary.trim().lines().next().unwrap_or_default())
            .unwrap_or(std::mem::take(&mut note.summary));
    }
    for reply in replies {
        for claimed in reply.regions {
            let Some(region) = grounding
                .count(find(note, &claimed.file, &claimed.anchor))
                .and_then(|at| note.regions.get_mut(at))
            else {
                continue;
            };
            region.intent = region.intent.take().or_else(|| clean(&claimed.intent));
            region.reasoning = region
                .reasoning
                .take()
                .or_else(|| clean(claimed.reasoning.as_ref()?));
            region.risk_notes = region
                .risk_notes
                .take()
                .or_else(|| clean(claimed.risk_notes.as_ref()?));
            region.tags.extend(
                claimed
                    .tags
                    .iter()
                    .take(MOST_ITEMS)
                    .filter_map(|tag| clean(tag)),
            );
            region
                .constraints
                .extend(
                    claimed
                        .constraints
                        .iter()
                        .take(MOST_ITEMS)
                        .filter_map(|constraint| {
                            let source = if constraint.source == Source::Author
                                && rests_on(&constraint.text, &said)
                            {
                                Source::Author
                            } else {
                                Source::Inferred
                            };
                            Some(note::Constraint {
                                text: clean(&constraint.text)?,
                                source,
                                unknown: Unknown::new(),
                            })
                        }),
                );
            region.semantic_dependencies.extend(
                claimed
                    .semantic_dependencies
                    .iter()
                    .take(MOST_ITEMS)
                    .filter_map(|dependency| {
                        let outline = Outline::in_tree(repo, commit.tree, &dependency.file)
                            .filter(|_| !config.excludes(&dependency.file));
                        let found = outline.and_then(|outline| {
                            dependencies::on(
                                &outline,
                                dependency
                                    .anchor
                                    .as_deref()
                                    .filter(|anchor| !anchor.is_empty()),
                            )
                        });
                        Some(note::Dependency {
                            nature: clean(&dependency.nature)?,
                            ..grounding.count(found)?
                        })
                    }),
            );
        }
        for concern in reply.cross_cutting.iter().take(MOST_ITEMS) {
            let places = concern.regions.iter().take(MOST_ITEMS).filter_map(|place| {
                note.regions
                    .get(grounding.count(find(note, &place.file, &place.anchor))?)
            });
            let regions: Vec<_> = places
                .map(|region| note::Place {
                    file: region.file.clone(),
                    anchor: Some(region.ast_anchor.name.clone()),
                    ..note::Place::default()
                })
                .collect();
            let description = clean(&concern.description).filter(|_| !regions.is_empty());
            note.cross_cutting
                .extend(description.map(|description| note::CrossCutting {
                    description,
                    regions,
                    ..note::CrossCutting::default()
                }));
        }
    }
    grounding
}

fn find(note: &Note, file: &str, anchor: &str) -> Option<usize> {
    let position = |test: &dyn Fn(&str) -> bool| {
        note.regions
            .iter()
            .position(|region| region.file == file && test(&region.ast_anchor.name))
    };
    position(&|name| name == anchor).or_else(|| position(&|name| is_named(name, anchor)))
}

/// Whether the author used most of the text's words, and all of its numbers.
fn rests_on(text: &str, said: &HashSet<&str>) -> bool {
    let text = text.to_lowercase();
    let (known, unknown): (Vec<&str>, Vec<&str>) =
        terms(&text).partition(|term| said.contains(term));
    known.len() > unknown.len()
        && !unknown
            .iter()
            .any(|term| term.starts_with(|c: char| c.is_ascii_digit()))
}

fn terms(text: &str) -> impl Iterator<Item = &str> {
    const FILLER: [&str; 9] = [
        "must", "should", "stay", "remain", "that", "this", "with", "always", "need",
    ];
    let words = text
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .map(|word| word.trim_end_matches('s'));
    words.filter(|word| {
        (word.len() > 3 || word.starts_with(|c: char| c.is_ascii_digit())) && !FILLER.contains(word)
    })
}

fn clean(text: &str) -> Option<String> {
    let mut text = redact(text.trim()).into_owned();
    text.truncate(text.floor_char_boundary(TEXT_BYTES));
    (!text.is_empty()).then_some(text)
}
