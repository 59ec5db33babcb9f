//! The assumptions and acknowledgements in the text of a commit message.

use crate::code::syntax::short_name;
use crate::code::targets::sentences;
use crate::note::message::{Kind, Message, Part};
use crate::note::short_hash;

const ASSUMES: &str = "assumes";
const ACK_TRAILER: &str = "ultragit-ack:";
/// A message that holds neither of these, in any letter case, is of no interest.
pub const KEYWORDS: [&str; 2] = [ASSUMES, ACK_TRAILER];
/// A shorter start of an id could be a word, or match by chance.
pub const MIN_ID_DIGITS: usize = 4;

/// A quick test that spares the parser the many messages that only use the word in passing.
pub fn may_speak_of_assumptions(message: &str) -> bool {
    lines(&message.to_lowercase()).any(|line| KEYWORDS.iter().any(|word| line.starts_with(word)))
}

/// The lines without indentation and list marks. A shell's quotes may have left a literal `\n`.
fn lines(message: &str) -> impl Iterator<Item = &str> {
    let lines = message
        .split(['\n', '\r'])
        .flat_map(|line| line.split(r"\n"));
    lines.map(|line| line.trim_start().trim_start_matches(['-', '*', ' ']))
}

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

    #[test]
    fn the_word_in_passing_is_of_no_interest() {
        assert!(!may_speak_of_assumptions("Fix\n\nThe caller assumes it."));
        assert!(may_speak_of_assumptions(r"Fix\n\nAssumes: X is 1"));
    }
}
