//! The assumptions and acknowledgements in the text of a commit message.

use crate::code::syntax::short_name;
use crate::code::targets::sentences;
use crate::note::message::{Kind, Message, Part};
use crate::note::short_hash;
use crate::read::message_scan::{ACK_TRAILER, ASSUMES, lines};

/// A shorter start of an id could be a word, or match by chance.
const MIN_ID_DIGITS: usize = 4;

/// The ids, or starts of ids, in `Ultragit-Ack:` lines. These count wherever they stand, since a
/// forge's squash leaves them in the middle of its message.
pub fn acknowledged_in(message: &str) -> Vec<String> {
    let is_id = |word: &&str| {
        word.len() >= MIN_ID_DIGITS && word.bytes().all(|byte| byte.is_ascii_hexdigit())
    };
    lines(&message.to_lowercase())
        .filter_map(|line| line.strip_prefix(ACK_TRAILER))
        .flat_map(|ids| ids.split(|c: char| !c.is_alphanumeric()))
        .filter(is_id)
        .map(str::to_owned)
        .collect()
}

/// Each sentence that the message assumes, as a note would have it, with the part that holds it.
pub fn assumed_in(message: &Message) -> Vec<(String, &Part)> {
    let mut found = Vec::new();
    for part in (message.parts.iter()).filter(|part| part.kind == Kind::Assumption) {
        for (index, sentence) in sentences(&part.text).into_iter().enumerate() {
            let lacks_verb = index == 0 && !sentence.to_lowercase().starts_with(ASSUMES);
            let verb = if lacks_verb { "Assumes " } else { "" };
            found.push((format!("{verb}{sentence}"), part));
        }
    }
    found
}

/// The words of a sentence that may be part of a name or a path. A plain word is left out, since
/// it names something only beside a file or a type.
pub fn possible_names(sentence: &str) -> impl Iterator<Item = &str> {
    let is_marked = |word: &&str| {
        let word = word.trim_end_matches(['.', ',', ':', ';']);
        !word.eq_ignore_ascii_case(ASSUMES) && word.contains(|c: char| !c.is_lowercase())
    };
    let marked = sentence.split_whitespace().filter(is_marked);
    let parts = marked.flat_map(|word| word.split(|c: char| !c.is_alphanumeric() && c != '_'));
    parts.filter(|part| part.contains(char::is_alphabetic))
}

/// The sentence without what may differ between a note and a message that say the same.
pub fn gist(sentence: &str) -> String {
    let sentence = sentence.to_lowercase();
    let words = sentence.trim_end_matches(['.', ';']).split_whitespace();
    let words = words.skip_while(|word| word.trim_end_matches(':') == ASSUMES);
    Vec::from_iter(words).join(" ")
}

/// The id of a message's assumption. It holds nothing that a rebase, an amend or a squash changes.
pub fn id_of(sentence: &str, file: &str, anchor: Option<&str>) -> String {
    let file_name = file.rsplit('/').next().unwrap_or(file);
    let name = anchor.map_or(file_name, short_name);
    short_hash(&format!("message {name} {}", gist(sentence)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prose_is_no_possible_name() {
        let names = possible_names("Assumes `limit` and max_size in app.toml are 16, as Pool is.");
        assert_eq!(
            Vec::from_iter(names),
            ["limit", "max_size", "app", "toml", "Pool"]
        );
    }

    #[test]
    fn ids_are_read_from_trailers_in_any_place_and_spelling() {
        let message = "Raise\n\n* ULTRAGIT-ACK: 0A1B2C, ffff01 (checked)\r\nSee abcdef.\n\
            ultragit-ack:1234 abc";
        assert_eq!(acknowledged_in(message), ["0a1b2c", "ffff01", "1234"]);
    }

    #[test]
    fn a_note_and_a_message_that_say_the_same_have_one_gist() {
        let message = Message::parse("Pool\n\nassumes: LIMIT is\n  under 30.\n");
        let [(sentence, _)] = &assumed_in(&message)[..] else {
            panic!("{message:?}");
        };
        assert_eq!(sentence, "Assumes LIMIT is under 30.");
        assert_eq!(gist(sentence), gist("LIMIT is under 30"));
        assert_ne!(gist(sentence), gist("LIMIT is under 300"));
    }
}
