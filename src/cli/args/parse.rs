//! Reads a command line by its verb's table.

use std::ffi::OsString;
use std::path::PathBuf;
use std::str::FromStr;

use lexopt::Arg;

use super::{Flag, FlagSpec, List, Number, Path, Rest, Text, Verb};
use crate::error::{Error, Result, similar_names};
use crate::sys::files;

/// The long options of `git commit` whose value may be the next argument.
const GIT_VALUE_OPTIONS: [&str; 12] = [
    "message",
    "file",
    "author",
    "date",
    "reedit-message",
    "reuse-message",
    "fixup",
    "squash",
    "trailer",
    "template",
    "cleanup",
    "pathspec-from-file",
];
const GIT_VALUE_OPTIONS_SINCE_2_51: [&str; 2] = ["unified", "inter-hunk-context"];

#[derive(Debug, Default)]
pub struct Args {
    flags: Vec<(&'static str, OsString)>,
    pub operands: Vec<OsString>,
    /// How many operands came before `--`, if that was given.
    pub dashes: Option<usize>,
    /// For `commit`: the long options that go to git, as typed.
    pub git_options: Vec<String>,
    pub help: bool,
}

impl Args {
    pub fn parse(verb: &Verb, words: impl IntoIterator<Item = OsString>) -> Result<Self> {
        let parsed = match verb.rest {
            Rest::GitCommit => Self::split_for_git(verb, words.into_iter()),
            _ => Self::read(verb, lexopt::Parser::from_args(words)),
        };
        parsed.map_err(|error| error.hint(format!("see: git ultragit {} -h", verb.name)))
    }

    fn read(verb: &Verb, mut parser: lexopt::Parser) -> Result<Self> {
        let mut args = Self::default();
        loop {
            if args.dashes.is_none()
                && parser
                    .try_raw_args()
                    .is_some_and(|raw| raw.peek().is_some_and(|word| word == "--"))
            {
                args.dashes = Some(args.operands.len());
            }
            if verb.rest == Rest::Words
                && args.dashes.is_none()
                && let Some(mut raw) = parser.try_raw_args()
                && let Some(word) = raw.next_if(|word| !is_flag_of(verb, &word.to_string_lossy()))
            {
                args.operands.push(word);
                continue;
            }
            let flag = match parser.next().map_err(misuse)? {
                None => return Ok(args),
                Some(Arg::Short('h') | Arg::Long("help")) => {
                    return Ok(Self { help: true, ..args });
                }
                Some(Arg::Long(long)) => verb
                    .flags
                    .iter()
                    .find(|flag| flag.long == long)
                    .ok_or_else(|| unknown(verb, long))?,
                Some(Arg::Short(short)) => {
                    let found = verb.flags.iter().find(|flag| flag.short == Some(short));
                    found.ok_or_else(|| Error::usage(format!("unknown option '-{short}'")))?
                }
                Some(Arg::Value(word)) if verb.rest == Rest::Operands(args.operands.len()) => {
                    return Err(Error::usage(format!(
                        "unexpected argument '{}'",
                        word.display()
                    )));
                }
                Some(Arg::Value(word)) => {
                    args.operands.push(word);
                    if verb.rest == Rest::Verbatim {
                        args.operands.extend(parser.raw_args().map_err(misuse)?);
                    }
                    continue;
                }
            };
            match flag.value {
                None => args.flags.push((flag.long, OsString::new())),
                Some(name) if name.ends_with("...") => args.flags.extend(
                    parser
                        .values()
                        .map_err(misuse)?
                        .map(|value| (flag.long, value)),
                ),
                Some(_) => args
                    .flags
                    .push((flag.long, parser.value().map_err(misuse)?)),
            }
        }
    }

    /// Takes our flags out and leaves git's arguments exactly as they were typed.
    fn split_for_git(verb: &Verb, mut words: impl Iterator<Item = OsString>) -> Result<Self> {
        let mut args = Self::default();
        while let Some(word) = words.next() {
            let text = word.to_string_lossy().into_owned();
            let long = text.strip_prefix("--").map(|long| {
                long.split_once('=')
                    .map_or((long, None), |(name, value)| (name, Some(value)))
            });
            if let Some((flag, inline)) = long.and_then(|(name, inline)| {
                Some((verb.flags.iter().find(|flag| flag.long == name)?, inline))
            }) {
                // Take the value from the bytes, since a file's name need not be UTF-8.
                let after_sign = |_| {
                    word.as_encoded_bytes()
                        .splitn(2, |&byte| byte == b'=')
                        .nth(1)
                };
                let inline = inline.and_then(after_sign).map(files::path_from_bytes);
                let value = inline.map(OsString::from).or_else(|| words.next());
                args.flags
                    .push((flag.long, value.ok_or_else(|| missing_value(flag))?));
                continue;
            }
            args.help |= text == "-h" || text == "--help";
            args.operands.push(word);
            match long {
                Some(("" | "end-of-options", None)) => args.operands.extend(words.by_ref()),
                Some((name, inline)) => {
                    args.git_options.push(name.to_owned());
                    // Git accepts any unambiguous abbreviation.
                    let mut known = GIT_VALUE_OPTIONS
                        .iter()
                        .chain(&GIT_VALUE_OPTIONS_SINCE_2_51);
                    if inline.is_none() && known.any(|option| option.starts_with(name)) {
                        args.operands.extend(words.next());
                    }
                }
                None if short_value_follows(&text) => args.operands.extend(words.next()),
                None => {}
            }
        }
        Ok(args)
    }

    /// Tells whether the flag was given.
    pub fn has<Kind>(&self, flag: Flag<Kind>) -> bool {
        self.raw_values(&flag.spec).next().is_some()
    }

    /// Returns the last value given for the flag.
    pub fn text(&self, flag: Flag<Text>) -> Option<String> {
        self.raw_values(&flag.spec).last().map(lossy)
    }

    /// Returns every value given for the flag.
    pub fn list(&self, flag: Flag<List>) -> Vec<String> {
        self.raw_values(&flag.spec).map(lossy).collect()
    }

    pub fn path(&self, flag: Flag<Path>) -> Option<PathBuf> {
        self.raw_values(&flag.spec).last().map(PathBuf::from)
    }

    pub fn number<T: FromStr>(&self, flag: Flag<Number>) -> Result<Option<T>> {
        let Some(value) = self.raw_values(&flag.spec).last().map(lossy) else {
            return Ok(None);
        };
        let long = flag.spec.long;
        let not_a_number =
            |_| Error::usage(format!("--{long} takes a whole number, not '{value}'"));
        value.parse().map(Some).map_err(not_a_number)
    }

    /// Returns the flag's values as they were typed. A switch has an empty one each time it is
    /// given.
    pub fn raw_values(&self, flag: &FlagSpec) -> impl Iterator<Item = &OsString> {
        let given = self.flags.iter().filter(|(long, _)| *long == flag.long);
        given.map(|(_, value)| value)
    }

    /// Returns the operands as text.
    pub fn text_operands(&self) -> Vec<String> {
        self.operands.iter().map(lossy).collect()
    }

    /// Returns the first operand, which must be one of the verb's actions.
    pub fn action(&self, verb: &Verb) -> Result<Option<&'static str>> {
        let names = || verb.actions.iter().map(|(name, _)| *name);
        let find = |word: &OsString| {
            names().find(|name| word == name).ok_or_else(|| {
                Error::usage(format!("unknown action '{}'", word.display())).hint(format!(
                    "use one of: {}",
                    names().collect::<Vec<_>>().join(", ")
                ))
            })
        };
        self.operands.first().map(find).transpose()
    }

    /// Refuses flags that make no sense with `what`.
    pub fn forbid(&self, flags: &[FlagSpec], what: &str) -> Result<()> {
        let given = flags
            .iter()
            .find(|flag| self.raw_values(flag).next().is_some());
        given.map_or(Ok(()), |flag| {
            Err(Error::usage(format!(
                "--{} does not go with {what}",
                flag.long
            )))
        })
    }
}

/// Tells whether the word is exactly one of the verb's flags. `-n5` is, and `-name` is not.
fn is_flag_of(verb: &Verb, word: &str) -> bool {
    let is_named = |flag: &FlagSpec| match word.strip_prefix("--") {
        Some(long) => long.split('=').next() == Some(flag.long),
        None => (flag.short)
            .and_then(|short| word.strip_prefix('-')?.strip_prefix(short))
            .is_some_and(|value| value.bytes().all(|byte| byte.is_ascii_digit())),
    };
    matches!(word, "-h" | "--help") || verb.flags.iter().any(is_named)
}

/// Tells whether a cluster such as `-am` ends in an option that takes the next argument.
fn short_value_follows(word: &str) -> bool {
    let cluster = word.strip_prefix('-').unwrap_or_default();
    // `-S` and `-u` take the rest of the cluster, but never the next argument.
    let first = cluster
        .char_indices()
        .find(|(_, letter)| "mFcCtUSu".contains(*letter));
    first.is_some_and(|(at, letter)| at + 1 == cluster.len() && !"Su".contains(letter))
}

fn lossy(argument: &OsString) -> String {
    argument.to_string_lossy().into_owned()
}

fn misuse(cause: lexopt::Error) -> Error {
    Error::usage(cause.to_string())
}

fn missing_value(flag: &FlagSpec) -> Error {
    Error::usage(format!("missing argument for option '--{}'", flag.long))
}

fn unknown(verb: &Verb, long: &str) -> Error {
    let error = Error::usage(format!("unknown option '--{long}'"));
    match similar_names(long, verb.flags.iter().map(|flag| flag.long)).first() {
        Some(near) => error.hint(format!("did you mean '--{near}'?")),
        None => error,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::cli::args::verbs::COMMIT;
    use crate::cli::args::verbs::shared::TASK;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_git_options_value_is_never_taken(
            option in prop::sample::select(vec!["-m", "-am", "--message", "--mess", "-F", "--trailer", "--"]),
            value in "--task|--tags=a|-h|\\PC{0,8}",
        ) {
            let args = Args::parse(&COMMIT, ["--task", "T", option, &value].map(OsString::from)).unwrap();
            prop_assert_eq!(args.text_operands(), vec![option.to_owned(), value]);
            prop_assert_eq!(args.list(TASK), vec!["T"]);
            prop_assert!(!args.help);
        }

        #[test]
        fn words_without_our_flags_reach_git_unchanged(words in prop::collection::vec("-{0,2}[a-qé=S]{0,4}", 0..6)) {
            prop_assume!(!words.iter().any(|word| word.starts_with("--ack")));
            prop_assert_eq!(Args::parse(&COMMIT, words.iter().map(OsString::from)).unwrap().text_operands(), words);
        }
    }
}
