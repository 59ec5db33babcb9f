//! The little English grammar that tells what part each word of an assumption plays.
//!
//! In "`drain` assumes `MODE` in `pool.rs` is `Fast`", the link is "assumes". The name before it is
//! the dependent, the one after it is the subject, `pool.rs` is the subject's place, and `Fast` is
//! a value. Words are known by their position in the sentence.

use super::candidate::TYPE_KINDS;
use super::words::{Form, Word};

/// Words that lead to what is relied on, and those that do so together with "on", "with" or "to".
const LINKS: &str =
    "assumes assume assuming assumed expects requires needs match matches mirror mirrors";
const LINK_STARTS: &str = "relies rely relying depends depend sync synced step lockstep agree agrees consistent aligned identical same";
const LINK_ENDS: &str = "on upon with to as";
const ARTICLES: &str = "the a an that this our its their both";
const PLACE_WORDS: &str = "in of from inside under within at";
/// Verbs after which a name is a value.
const COPULAS: &str = "is are be stays stay remains remain equals returns return raises throws yields holds lists contains has have defaults maps";
const AUXILIARIES: &str = "must should will can cannot does do never always only still";
const JOINERS: &str = "and or but while";
/// Words that start a clause about what follows for the dependent.
const CONSEQUENCES: &str = "so because since otherwise else";
/// Words that say that a set has no other members, so all of it matters.
const EXHAUSTIVE: &str = "only exactly all every each order ordered sorted";
/// Words that say what kind of thing a name is, and are not its name.
const KIND_NOUNS: &str = "struct enum union class trait interface type function func fn def method macro const constant variable field key setting option entry table list array map section block target rule job file";
const FILLERS: &str = "it if not no on to as by for with than when keep kept please note above below here there these those ever set sets";
/// How many words may stand between a subject and its number, as in "timeout is at most 60".
const MAX_WORDS_TO_NUMBER: usize = 5;
/// How many words after "in" may say where something is, as in "in the query parser".
const MAX_PLACE_WORDS: usize = 3;

pub struct Sentence {
    pub words: Vec<Word>,
    /// The position after the first link, or 0 when there is none.
    pub claim_start: usize,
}

impl Sentence {
    pub fn new(words: Vec<Word>) -> Self {
        let mut sentence = Self {
            words,
            claim_start: 0,
        };
        let link = (0..sentence.words.len()).find(|at| sentence.is_link(*at));
        sentence.claim_start = link.map_or(0, |at| at + 1);
        sentence
    }

    pub fn is(&self, at: usize, list: &str) -> bool {
        self.words.get(at).is_some_and(|word| word.is_among(list))
    }

    fn is_link(&self, at: usize) -> bool {
        self.is(at, LINKS) || at > 0 && self.is(at, LINK_ENDS) && self.is(at - 1, LINK_STARTS)
    }

    /// The words that could be names, with their positions.
    pub fn names(&self) -> impl Iterator<Item = (usize, &Word)> {
        let grammar = [
            LINKS,
            LINK_STARTS,
            ARTICLES,
            PLACE_WORDS,
            COPULAS,
            AUXILIARIES,
            JOINERS,
            CONSEQUENCES,
            EXHAUSTIVE,
            FILLERS,
        ];
        self.words.iter().enumerate().filter(move |(at, word)| {
            let is_grammar = grammar.iter().any(|list| word.is_among(list))
                && (word.form == Form::Plain || *at == 0);
            !matches!(word.form, Form::Path | Form::Number) && !is_grammar
        })
    }

    /// Whether the word only says what kind of thing is meant, as in "the table in limits.py".
    pub fn is_kind_noun(&self, at: usize) -> bool {
        let is_plain = self
            .words
            .get(at)
            .is_some_and(|word| word.form == Form::Plain);
        is_plain && self.is(at, KIND_NOUNS)
    }

    fn ends_clause(&self, at: usize) -> bool {
        self.words.get(at).is_none_or(|word| word.ends_clause)
    }

    /// The nearest word before this one that is not an article or a kind.
    fn previous(&self, at: usize) -> Option<usize> {
        (0..at).rfind(|at| !self.is(*at, ARTICLES) && !self.is_kind_noun(*at))
    }

    /// The nearest word after this one in its clause that is not an article or a kind.
    fn next(&self, at: usize) -> Option<usize> {
        (at + 1..self.words.len())
            .take_while(|next| !self.ends_clause(next - 1))
            .find(|next| !self.is(*next, ARTICLES) && !self.is_kind_noun(*next))
    }

    /// The word that says where this one is: `Y` in "X in Y", "X and Z of Y" and "Y's X".
    pub fn place_of(&self, at: usize) -> Option<usize> {
        let is_owner = |at: &usize| self.words.get(*at).is_some_and(|word| word.is_possessive);
        let owner = at.checked_sub(1).filter(is_owner);
        let mut next = self.next(at);
        if next.is_some_and(|next| self.is(next, "and or")) {
            next = next.and_then(|joiner| self.next(self.next(joiner)?));
        }
        if next.is_some_and(|next| self.is(next, "defined declared set found")) {
            next = next.and_then(|verb| self.next(verb));
        }
        let is_place_word = |at: &usize| self.is(*at, PLACE_WORDS) && !self.is(at + 1, LINK_STARTS);
        owner.or_else(|| self.next(next.filter(is_place_word)?))
    }

    /// Prose that may name a folder or file of this word, as in "the server's X" or "X in parser".
    pub fn place_hints(&self, at: usize) -> Vec<&str> {
        let Some(place) = self.place_of(at) else {
            return Vec::new();
        };
        let end = if place < at {
            at
        } else {
            place + MAX_PLACE_WORDS
        };
        let near = self.names().filter(|(at, _)| (place..end).contains(at));
        near.map(|(_, word)| word.text.as_str()).collect()
    }

    /// Whether the word stands where the thing relied on does, and does not just describe a noun as
    /// in "relies on Linux semantics".
    pub fn is_subject(&self, at: usize) -> bool {
        let has_verb = self.has_verb(at);
        let is_led = match self.previous(at) {
            None => has_verb,
            Some(previous) if self.is_link(previous) => true,
            Some(previous) => {
                has_verb && (self.is(previous, JOINERS) || self.ends_clause(previous))
            }
        };
        let is_whole = self.words.get(at).is_some_and(|word| word.is_possessive)
            || self.is_kind_noun(at + 1)
            || self.next(at).is_none_or(|next| {
                self.is(next, PLACE_WORDS) || self.is(next, JOINERS) || self.is(next, FILLERS)
            });
        // After "assumes" a clause starts, so whatever follows the name is its verb.
        let starts_clause = self
            .previous(at)
            .is_some_and(|at| self.is(at, "assumes assume"));
        is_led && (has_verb || is_whole || starts_clause)
    }

    fn has_verb(&self, at: usize) -> bool {
        self.next(at)
            .is_some_and(|next| self.is(next, COPULAS) || self.is(next, AUXILIARIES))
    }

    /// Whether the word is a subject that is given a number, as in "assumes timeout is 60".
    pub fn is_given_a_number(&self, at: usize) -> bool {
        let mut following = self.words.iter().skip(at + 1).take(MAX_WORDS_TO_NUMBER);
        self.is_subject(at)
            && self.is(at + 1, "is equals stays remains defaults")
            && following.any(|word| word.form == Form::Number)
    }

    /// Whether the word comes after a verb such as "is", and is not compared with or a new subject.
    pub fn is_value(&self, at: usize) -> bool {
        let is_turn = |at: &usize| {
            self.is(*at, COPULAS)
                || self.is_link(*at)
                || self.is(*at, "than as below above under over")
        };
        !self.has_verb(at)
            && (0..at)
                .rfind(is_turn)
                .is_some_and(|at| self.is(at, COPULAS))
    }

    /// Whether the word stands where a sentence names its dependent: before the link, or in a
    /// clause about the consequence.
    pub fn may_be_dependent(&self, at: usize) -> bool {
        at < self.claim_start || (self.claim_start..at).any(|at| self.is(at, CONSEQUENCES))
    }

    /// Whether the sentence speaks of all the members of something.
    pub fn is_exhaustive(&self) -> bool {
        self.words.iter().any(|word| word.is_among(EXHAUSTIVE))
    }

    /// The kinds of definition that the word's neighbours ask for. It is empty when they say nothing.
    pub fn kinds_of(&self, at: usize) -> &'static [&'static str] {
        let is_called = |list| self.is(at + 1, list) || at > 0 && self.is(at - 1, list);
        let is_call = self.words.get(at).is_some_and(|word| word.is_call);
        if is_call || is_called("function func fn def method") {
            &["function", "method", "macro", "class"]
        } else if is_called("struct enum union class trait interface type") {
            &TYPE_KINDS
        } else if is_called("key setting") {
            &["key", "entry"]
        } else if is_called("field") {
            &["field"]
        } else {
            &[]
        }
    }

    /// Whether C's way to name a type is used, as in "struct commit".
    pub fn follows_type_keyword(&self, at: usize) -> bool {
        at > 0 && self.is(at - 1, "struct enum union") && !self.ends_clause(at - 1)
    }

    pub fn numbers(&self) -> impl Iterator<Item = &str> {
        let numbers = self.words.iter().filter(|word| word.form == Form::Number);
        numbers.map(|word| word.text.as_str())
    }
}

#[cfg(test)]
mod tests {
    use super::super::words::words;
    use super::*;

    fn those(text: &str, test: impl Fn(&Sentence, usize) -> bool) -> Vec<String> {
        let sentence = Sentence::new(words(text, &|text| text == "a.rs"));
        let passing = sentence.names().filter(|(at, _)| test(&sentence, *at));
        passing.map(|(_, word)| word.text.clone()).collect()
    }

    #[test]
    fn subjects_follow_a_link_and_describe_no_noun() {
        assert_eq!(
            those(
                "Assumes the Reader is open, and Kind has two",
                Sentence::is_subject
            ),
            ["Reader", "Kind"]
        );
        assert_eq!(
            those("Keep in sync with the Config struct", Sentence::is_subject)[0],
            "Config"
        );
        assert!(those("Relies on Linux semantics", Sentence::is_subject).is_empty());
    }

    #[test]
    fn values_follow_a_verb_but_not_a_comparison() {
        assert_eq!(
            those("Assumes Kind is Ping or Data", Sentence::is_value),
            ["Ping", "Data"]
        );
        assert_eq!(
            those("Assumes A_B is less than C_D", Sentence::is_value),
            ["less"]
        );
    }

    #[test]
    fn places_follow_in_or_own_the_word() {
        let is_placed = |sentence: &Sentence, at| sentence.place_of(at).is_some();
        assert_eq!(
            those("Assumes low and high in a.rs bound Pool's size", is_placed),
            ["low", "high", "size"]
        );
        assert!(those("Keep size in sync with Pool", is_placed).is_empty());
    }
}
