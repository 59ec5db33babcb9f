//! Splits a sentence into words, and tells code and paths from prose by how each is written.

use crate::code::outline::segments;

/// A sentence with more words is a pasted log. The rest of it is not searched for names.
const MAX_WORDS: usize = 200;
const OPENERS: [char; 8] = ['(', '[', '<', '"', '\'', '*', '“', '‘'];
const CLOSERS: [char; 14] = [
    '.', ',', ';', ':', '!', '?', ')', ']', '>', '"', '\'', '*', '”', '’',
];
/// Words that say what kind of thing the next word names, as in `struct commit`.
const KEYWORDS: [&str; 5] = ["struct", "enum", "union", "fn", "def"];
/// These mean a language's own type, even where some field happens to be named after one.
const PRIMITIVE_TYPES: [&str; 19] = [
    "u8", "u16", "u32", "u64", "u128", "usize", "i8", "i16", "i32", "i64", "i128", "isize", "f32",
    "f64", "bool", "char", "int", "float", "str",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// Written as prose is: `timeout`.
    Plain,
    /// Could be prose or a name: `Reader`, `TIMEOUT` or `rust-version`.
    Doubtful,
    /// Written as only code is: `max_size`, `BufferPool`, `a.b`, `limit()`, or in backticks.
    Code,
    /// A file of the tree, or something that can only be meant as one.
    Path,
    Number,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Word {
    pub text: String,
    pub form: Form,
    /// What follows a path in `path:name` or `path:12`.
    pub member: Option<String>,
    pub is_call: bool,
    /// Whether `'s` follows.
    pub is_possessive: bool,
    /// Whether a comma, a colon or a full stop follows.
    pub ends_clause: bool,
}

impl Word {
    fn new(text: &str, form: Form) -> Self {
        Self {
            text: text.to_owned(),
            form,
            member: None,
            is_call: false,
            is_possessive: false,
            ends_clause: false,
        }
    }

    /// Whether this is one of the prose words in a list that spaces separate.
    pub fn is_among(&self, list: &str) -> bool {
        matches!(self.form, Form::Plain | Form::Doubtful)
            && list
                .split(' ')
                .any(|it| it.eq_ignore_ascii_case(&self.text))
    }
}

/// `is_file` says whether a text is the path of a file, or the end of one.
pub fn words(sentence: &str, is_file: &dyn Fn(&str) -> bool) -> Vec<Word> {
    let mut words: Vec<Word> = Vec::new();
    let pieces: Vec<&str> = sentence.split('`').collect();
    for (index, piece) in pieces.iter().enumerate() {
        let in_backticks = index % 2 == 1 && index + 1 < pieces.len();
        if in_backticks && let Some(word) = path(piece.trim(), true, is_file) {
            words.push(word);
            continue;
        }
        // In `timeout = 60` the first word is a name, and in `cargo build` it is not.
        let mut chunks = piece.split_whitespace().peekable();
        let mut is_marked = in_backticks;
        while let Some(chunk) = chunks.next().filter(|_| words.len() < MAX_WORDS) {
            is_marked &= chunk.contains([':', '(', '='])
                || chunks
                    .peek()
                    .is_none_or(|next| next.starts_with(['=', '<', '>', '{']));
            add_chunk(&mut words, chunk, is_marked, is_file);
            is_marked = false;
        }
    }
    words.truncate(MAX_WORDS);
    let mut follows_keyword = false;
    for word in &mut words {
        if follows_keyword && word.form == Form::Doubtful {
            word.form = Form::Code;
        }
        follows_keyword = KEYWORDS.contains(&word.text.as_str()) && !word.ends_clause;
    }
    words
}

/// Adds the words of a text that holds no space.
fn add_chunk(words: &mut Vec<Word>, chunk: &str, is_marked: bool, is_file: &dyn Fn(&str) -> bool) {
    let unclosed = chunk.trim_end_matches(CLOSERS);
    let owner = unclosed.strip_suffix("'s").or(unclosed.strip_suffix("’s"));
    let bare = owner.unwrap_or(unclosed).trim_end_matches(CLOSERS);
    // A path can start with a bracket, as `(shop)/page.tsx` does.
    let as_path = [bare, bare.trim_start_matches(OPENERS)]
        .into_iter()
        .find_map(|text| path(text, false, is_file));
    match as_path {
        Some(word) => words.push(word),
        None if chunk.contains("://") => {}
        None => {
            for name in expanded(owner.unwrap_or(chunk)) {
                add_names(words, &name, is_marked, is_file);
            }
        }
    }
    if let Some(last) = words.last_mut() {
        last.is_possessive |= owner.is_some();
        last.ends_clause |= chunk.ends_with([',', ':', '.']);
    }
}

/// Spells out `{read,write}_limit` as a shell would. A set of values, such as `{1,2}`, stays.
fn expanded(chunk: &str) -> Vec<String> {
    let parts = chunk.split_once('{').and_then(|(before, rest)| {
        let (choices, after) = rest.split_once('}')?;
        let is_in_name = before.ends_with(['_', ':', '.']) || after.starts_with('_');
        is_in_name.then_some((before, choices, after))
    });
    let Some((before, choices, after)) = parts else {
        return vec![chunk.to_owned()];
    };
    let choices = choices.split(',').take(MAX_WORDS);
    choices.map(|it| [before, it, after].concat()).collect()
}

/// Reads `path`, `path:name`, `path::name`, `path#name` or `path:12`.
fn path(text: &str, is_marked: bool, is_file: &dyn Fn(&str) -> bool) -> Option<Word> {
    // A file may be called `build` or `test`, and those words are still prose.
    let is_prose = text.chars().all(char::is_lowercase) && !is_marked;
    if !is_prose && is_file(text) {
        return Some(Word::new(text, Form::Path));
    }
    let (file, member) = text.split_once([':', '#']).unwrap_or((text, ""));
    let has_extension = file
        .rsplit_once('/')
        .is_some_and(|(_, name)| name.contains('.'));
    let is_missing = has_extension
        && file.starts_with(|c: char| c.is_alphabetic() || c == '.')
        && !file.contains([' ', '*', '(', '{'])
        && !file.split('/').rev().skip(1).any(is_file);
    let is_module = member.starts_with(':') && !file.contains(['.', '/']);
    let member = member.trim_start_matches(':').trim_end_matches(['(', ')']);
    (is_missing || !member.is_empty() && !is_module && is_file(file)).then(|| Word {
        member: (!member.is_empty()).then(|| with_dotted_keys(member)),
        ..Word::new(file, Form::Path)
    })
}

/// Rewrites `LIMITS["size"]` and `limits->size` with a dot, as targets are named.
fn with_dotted_keys(text: &str) -> String {
    let dotted = text
        .replace("[\"", ".")
        .replace("['", ".")
        .replace("->", ".");
    dotted.trim_end_matches(['"', '\'', ']']).to_owned()
}

fn add_names(words: &mut Vec<Word>, chunk: &str, is_marked: bool, is_file: &dyn Fn(&str) -> bool) {
    let is_part = |c: char| c.is_alphanumeric() || "_$-.:#".contains(c);
    let chunk = with_dotted_keys(chunk);
    let mut is_marked = is_marked;
    for piece in chunk.split_inclusive(|c| !is_part(c)) {
        let text = piece.trim_matches(|c: char| !c.is_alphanumeric() && c != '_');
        if text.is_empty() {
            continue;
        }
        // In "item(s)" the bracket makes a plural.
        let is_call = piece.ends_with('(') && !chunk.contains("(s)");
        let is_extension = piece.starts_with('.') && chunk.contains("*.");
        let word = match form(text) {
            _ if is_extension || PRIMITIVE_TYPES.contains(&text) => Word::new(text, Form::Plain),
            Form::Number => Word::new(text, Form::Number),
            Form::Code if !is_call && is_file(text) => Word::new(text, Form::Path),
            _ if is_call || is_marked => Word::new(text, Form::Code),
            form => Word::new(text, form),
        };
        words.push(Word { is_call, ..word });
        is_marked = false;
    }
}

fn form(text: &str) -> Form {
    let is_qualified = segments(text).count() > 1 && segments(text).any(|part| part.len() > 1);
    let has_inner_capital = text.chars().skip(1).any(char::is_uppercase);
    // The plural of an acronym, such as "URLs", is prose.
    let has_lowercase = text.trim_end_matches('s').chars().any(char::is_lowercase);
    if text.starts_with(|c: char| c.is_ascii_digit()) {
        Form::Number
    } else if text.contains('_') || is_qualified {
        Form::Code
    } else if text.contains('-') {
        Form::Doubtful
    } else if has_inner_capital && has_lowercase {
        Form::Code
    } else if text.starts_with(char::is_uppercase) {
        Form::Doubtful
    } else {
        Form::Plain
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of_form(sentence: &str, form: Form) -> Vec<String> {
        let files = [
            "src/tls.rs",
            "a.py",
            "app/[id]/page.tsx",
            "my docs/a b.md",
            "build",
        ];
        let all = words(sentence, &|text| {
            files.contains(&text.trim_start_matches("./"))
        });
        let show = |word: Word| match word.member {
            Some(member) => format!("{} > {member}", word.text),
            None => word.text,
        };
        all.into_iter()
            .filter(|word| word.form == form)
            .map(show)
            .collect()
    }

    #[test]
    fn code_is_told_from_prose() {
        assert_eq!(
            of_form(
                "Assumes max_size in TlsCache, e.g. for URLs, is 1.5, as `limit`, Pool::new() and CAPS[\"a\"] say.",
                Form::Code
            ),
            ["max_size", "TlsCache", "limit", "Pool::new", "CAPS.a"]
        );
    }

    #[test]
    fn braces_in_a_name_are_spelled_out_and_a_primitive_type_is_no_name() {
        assert_eq!(
            of_form("Keep `{read,write}_limit` a `u64` among {1,2}", Form::Code),
            ["read_limit", "write_limit"]
        );
    }

    #[test]
    fn paths_keep_their_brackets_spaces_and_members() {
        assert_eq!(
            of_form(
                "(./src/tls.rs:12), a.py#size, a.py's app/[id]/page.tsx, `my docs/a b.md` build src/tls.rs::a::b().",
                Form::Path
            ),
            [
                "./src/tls.rs > 12",
                "a.py > size",
                "a.py",
                "app/[id]/page.tsx",
                "my docs/a b.md",
                "src/tls.rs > a::b"
            ]
        );
    }

    proptest::proptest! {
        #[test]
        fn any_text_gives_words_that_are_not_empty(text in "[a-cA_`'’\"(). :/#é\\[\\]-]{0,40}") {
            for sentence in crate::code::targets::split::sentences(&text) {
                let all = words(sentence, &|text| text == "a.b");
                proptest::prop_assert!(all.iter().all(|word| !word.text.is_empty()));
            }
        }
    }
}
