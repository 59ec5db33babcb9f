//! Strings and numbers in one spelling, so that `'it\'s'` equals `"it's"` and `0XFF` equals `0xff`.
//!
//! Only spellings that are known to mean the same are merged. Any other escape stays as it was
//! written, so a doubt ends in a finding.

use std::ops::Range;

use bstr::ByteSlice;

use crate::code::syntax::Literals;

/// Stands before an escape that is kept. It is not UTF-8, so a string does not hold it by chance.
const KEPT_ESCAPE: u8 = 0xff;

/// How one string literal is written.
pub struct Quoting {
    /// The letters before the quote that change the string's type, such as the `b` of bytes.
    pub prefix: Vec<u8>,
    /// Where the contents lie in the literal.
    pub contents: Range<usize>,
    style: Literals,
    quote: u8,
    is_raw: bool,
    /// Whether `{{` and `}}` stand for one brace, as in Python's f-strings.
    doubles_braces: bool,
}

impl Quoting {
    /// `None` for a literal that is not a prefix and a pair of quotes, such as Ruby's `%q(a)`.
    pub fn of(literal: &[u8], style: Literals) -> Option<Self> {
        let (prefix, rest) = literal.split_at_checked(literal.find_byteset("\"'`")?)?;
        let is_prefix = |byte: &u8| byte.is_ascii_alphanumeric() || b"#$@".contains(byte);
        let quote = *rest.first().filter(|_| prefix.iter().all(is_prefix))?;
        let has_triples = matches!(style, Literals::Python | Literals::C);
        let is_triple = has_triples && rest.len() >= 6 && rest.starts_with(&[quote; 3]);
        let quotes = if is_triple { 3 } else { 1 };
        let hashes = prefix.iter().filter(|byte| **byte == b'#').count();
        let end = literal.len().checked_sub(quotes + hashes)?;
        let contents = prefix.len() + quotes..end;
        if contents.start > end || literal.get(end) != Some(&quote) {
            return None;
        }

        let mut prefix = prefix.to_vec();
        let mut take = |letters: &[u8]| {
            let before = prefix.len();
            prefix.retain(|byte| !letters.contains(byte));
            prefix.len() < before
        };
        let doubles_braces = style == Literals::Python && take(b"fF");
        let is_raw = match style {
            Literals::Python => {
                take(b"uU");
                take(b"rR")
            }
            Literals::Rust => take(b"r#"),
            Literals::C => quote == b'`' || is_triple || prefix.find_byteset("@#R").is_some(),
            Literals::Shell => quote == b'\'',
            Literals::JavaScript | Literals::SingleQuotesAreRaw => false,
        };
        if style == Literals::Python {
            prefix.make_ascii_lowercase();
        }
        Some(Self {
            prefix,
            contents,
            style,
            quote,
            is_raw,
            doubles_braces,
        })
    }

    /// What a stretch of the contents stands for.
    pub fn decode(&self, written: &[u8]) -> Vec<u8> {
        let mut text = Vec::with_capacity(written.len());
        let mut rest = written;
        while let [byte, after @ ..] = rest {
            rest = match (byte, after) {
                (b'\\', [escaped, after @ ..]) if !self.is_raw => {
                    self.unescape(*escaped, after, &mut text)
                }
                (b'{' | b'}', [next, after @ ..]) if self.doubles_braces && next == byte => {
                    text.push(*byte);
                    after
                }
                _ => {
                    text.push(*byte);
                    after
                }
            };
        }
        text
    }

    /// Adds what an escape stands for to `text`, and returns what follows the escape.
    fn unescape<'a>(&self, escaped: u8, after: &'a [u8], text: &mut Vec<u8>) -> &'a [u8] {
        let is_php_or_ruby = self.style == Literals::SingleQuotesAreRaw;
        match escaped {
            _ if escaped == b'\\' || escaped == self.quote => text.push(escaped),
            _ if is_php_or_ruby && self.quote == b'\'' => text.extend([b'\\', escaped]),
            b'\n' if self.style == Literals::Rust => return after.trim_ascii_start(),
            b'\n' if !is_php_or_ruby => {}
            b'$' | b'`' if self.style == Literals::Shell => text.push(escaped),
            _ if self.style == Literals::Shell => text.extend([b'\\', escaped]),
            b'\'' | b'"' if !is_php_or_ruby => text.push(escaped),
            b'n' => text.push(b'\n'),
            b'r' => text.push(b'\r'),
            b't' => text.push(b'\t'),
            b'x' | b'u' | b'U' => {
                let most = match escaped {
                    b'x' => 2,
                    b'u' => 4,
                    _ => 8,
                };
                let digits = after.iter().take(most);
                let count = digits.take_while(|byte| byte.is_ascii_hexdigit()).count();
                let (digits, after) = after.split_at(count);
                text.extend([KEPT_ESCAPE, escaped]);
                text.extend(digits.to_ascii_lowercase());
                return after;
            }
            b'0'..=b'9' | b'a' | b'b' | b'f' | b'v' | b'N' => text.extend([KEPT_ESCAPE, escaped]),
            // A template's tag, such as `String.raw`, may read the backslash.
            _ if self.style == Literals::JavaScript && self.quote != b'`' => text.push(escaped),
            _ if self.style == Literals::Python => text.extend([b'\\', escaped]),
            _ => text.extend([KEPT_ESCAPE, escaped]),
        }
        after
    }
}

/// A number without letter case, digit separators and needless zeros. `1.0` stays apart from `1`
/// where the language `has_integers`.
pub fn number(written: &[u8], has_integers: bool) -> String {
    let text = written
        .to_str_lossy()
        .to_lowercase()
        .replace(['_', '\''], "");
    if ["0x", "0b", "0o"].iter().any(|base| text.contains(base)) {
        return text;
    }
    let digits_end = text.find(|c: char| !c.is_ascii_digit() && c != '.' && c != '-');
    let (mantissa, rest) = text.split_at(digits_end.unwrap_or(text.len()));
    let rest = match rest.strip_prefix('e') {
        Some(exponent) => {
            let sign = if exponent.starts_with('-') { "-" } else { "" };
            format!("e{sign}{}", exponent.trim_start_matches(['+', '-', '0']))
        }
        None => rest.to_owned(),
    };
    let Some((whole, fraction)) = mantissa.split_once('.') else {
        return format!("{mantissa}{rest}");
    };
    let whole = if whole.is_empty() { "0" } else { whole };
    match fraction.trim_end_matches('0') {
        "" if !has_integers || rest.starts_with('e') => format!("{whole}{rest}"),
        fraction => format!("{whole}.{fraction}{rest}"),
    }
}
