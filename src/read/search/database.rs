//! The index's tables, and all SQL.
//!
//! `terms` is a contentless FTS5 table: it can tell which rows hold a term, but keeps no text.
//! `commits` names the commit of each row. A commit that leaves the history is only marked, so
//! that going back to its branch costs little.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::path::Path;

use rusqlite::{Connection, OpenFlags, OptionalExtension, Statement, params};

use super::document::Document;
use super::question::Question;
use super::words::terms;
use crate::error::{Error, Result};
use crate::git::CommitId;

const TOKENIZER: &str = "porter unicode61 remove_diacritics 2";
/// How much a term counts in a document's reasons and in its asides.
///
/// FTS5 fixes BM25's `k1` at 1.2, under which one word of a bare subject outweighs five words of
/// a long explanation. A weight of 20 works as a `k1` of 0.06: having a word counts for nearly all,
/// and how often and in how short a text only settles close cases.
const WEIGHTS: &str = "20.0, 1.5";
/// How many bytes of new terms FTS5 gathers before it writes them. More means less merging.
const BUFFER_BYTES: usize = 16 << 20;

impl From<rusqlite::Error> for Error {
    fn from(cause: rusqlite::Error) -> Self {
        Self::new(format!("the search index failed ({cause})"))
    }
}

pub struct Database(Connection);

impl Database {
    pub fn in_memory() -> Result<Self> {
        Ok(Self(Connection::open_in_memory()?))
    }

    /// Opens a file that exists, for reading only if it cannot be written.
    pub fn open(file: &Path) -> Result<Self> {
        let connection = Connection::open_with_flags(file, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        // An interrupted write has the whole file replaced, so it needs no journal.
        connection.execute_batch("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")?;
        Ok(Self(connection))
    }

    pub fn create_tables(&self) -> Result<()> {
        Ok(self.0.execute_batch(&format!(
            "CREATE TABLE commits (
                 row INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE,
                 time INTEGER NOT NULL, in_history INTEGER NOT NULL);
             CREATE VIRTUAL TABLE terms USING fts5(
                 reasons, asides,
                 content = '', contentless_delete = 1, tokenize = '{TOKENIZER}');
             INSERT INTO terms (terms, rank) VALUES ('hashsize', {BUFFER_BYTES});"
        ))?)
    }

    /// Makes changes in one transaction.
    pub fn write(&self, change: impl FnOnce(&mut Writer<'_>) -> Result<()>) -> Result<()> {
        self.0.execute_batch("PRAGMA cache_size = -16000")?;
        let transaction = self.0.unchecked_transaction()?;
        let prepare = |sql| self.0.prepare(sql);
        change(&mut Writer {
            find: prepare("SELECT row FROM commits WHERE id = ?")?,
            mark: prepare("UPDATE commits SET in_history = ? WHERE id = ?")?,
            add_commit: prepare("INSERT INTO commits VALUES (NULL, ?, ?, TRUE)")?,
            add_terms: prepare("INSERT INTO terms (rowid, reasons, asides) VALUES (?, ?, ?)")?,
            remove_terms: prepare("DELETE FROM terms WHERE rowid = ?")?,
        })?;
        Ok(transaction.commit()?)
    }

    /// At most `limit` commits of the history that match: the best first, and of equals the newest.
    pub fn ranked(&self, question: &Question, limit: usize) -> Result<Vec<CommitId>> {
        let named_whole = match question.any_identifier() {
            Some(query) => matching_rows(&self.0, &query)?,
            None => HashSet::new(),
        };
        let sql = format!("SELECT rowid, bm25(terms, {WEIGHTS}) FROM terms WHERE terms MATCH ?");
        let mut scores = self.0.prepare(&sql)?;
        let scored = scores.query_map([question.any_term()], |found| {
            let (row, score): (i64, f64) = (found.get(0)?, found.get(1)?);
            Ok((!named_whole.contains(&row), score, row))
        })?;
        let mut scored = scored.collect::<rusqlite::Result<Vec<_>>>()?;
        // FTS5 gives the better match the lower score.
        scored.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));

        let sql = "SELECT time, id FROM commits WHERE row = ? AND in_history";
        let (mut commit_of, mut ranked) = (self.0.prepare(sql)?, Vec::new());
        for equals in scored.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            if ranked.len() >= limit {
                break;
            }
            let mut commits: Vec<(Reverse<i64>, String)> = Vec::new();
            for (_, _, row) in equals {
                let found = commit_of.query_row([row], |it| Ok((Reverse(it.get(0)?), it.get(1)?)));
                commits.extend(found.optional()?);
            }
            commits.sort_unstable();
            ranked.extend(commits.iter().filter_map(|(_, id)| CommitId::parse(id)));
        }
        ranked.truncate(limit);
        Ok(ranked)
    }
}

pub struct Writer<'d> {
    find: Statement<'d>,
    mark: Statement<'d>,
    add_commit: Statement<'d>,
    add_terms: Statement<'d>,
    remove_terms: Statement<'d>,
}

impl Writer<'_> {
    /// The row of a commit that is indexed, in the history or not.
    pub fn row_of(&mut self, commit: CommitId) -> Result<Option<i64>> {
        let row = self.find.query_row([commit.to_string()], |it| it.get(0));
        Ok(row.optional()?)
    }

    /// Records whether a commit is in the history, and says whether it is indexed at all.
    pub fn mark(&mut self, commit: CommitId, in_history: bool) -> Result<bool> {
        Ok(self.mark.execute(params![in_history, commit.to_string()])? > 0)
    }

    pub fn add(&mut self, commit: CommitId, time: i64, document: &Document) -> Result<()> {
        let row = self.add_commit.insert(params![commit.to_string(), time])?;
        self.add_terms(row, document)
    }

    pub fn replace(&mut self, row: i64, document: &Document) -> Result<()> {
        self.remove_terms.execute([row])?;
        self.add_terms(row, document)
    }

    fn add_terms(&mut self, row: i64, document: &Document) -> Result<()> {
        let (reasons, asides) = document.columns();
        let values = params![row, reasons, asides];
        Ok(self.add_terms.execute(values).map(drop)?)
    }
}

/// For each word that matches, the question's terms that it has, as one bit for each.
pub type Matches = HashMap<String, u64>;

/// Tells which words match a question. It asks a small table in memory, so that words are stemmed
/// exactly as they are in the index.
pub struct Matcher(Connection);

impl Matcher {
    pub fn new() -> Result<Self> {
        let connection = Connection::open_in_memory()?;
        connection.execute_batch(&format!(
            "CREATE VIRTUAL TABLE terms USING fts5(
                 word, content = '', columnsize = 0, tokenize = '{TOKENIZER}')"
        ))?;
        Ok(Self(connection))
    }

    pub fn matches(&self, question: &Question, words: &HashSet<&str>) -> Result<Matches> {
        // Dropping the transaction empties the table for the next call.
        let table = self.0.unchecked_transaction()?;
        let rows: HashMap<i64, &str> = (1..).zip(words.iter().copied()).collect();
        let mut add = table.prepare("INSERT INTO terms (rowid, word) VALUES (?, ?)")?;
        for (row, word) in (1_i64..).zip(words) {
            add.execute(params![row, terms(word)])?;
        }
        let mut matches = Matches::new();
        for (bit, phrase) in (0..u64::BITS).zip(question.phrases()) {
            for row in matching_rows(&table, phrase)? {
                if let Some(word) = rows.get(&row) {
                    *matches.entry((*word).to_owned()).or_default() |= 1 << bit;
                }
            }
        }
        Ok(matches)
    }
}

fn matching_rows(connection: &Connection, query: &str) -> Result<HashSet<i64>> {
    let mut select = connection.prepare("SELECT rowid FROM terms WHERE terms MATCH ?")?;
    let rows = select.query_map([query], |found| found.get(0))?;
    Ok(rows.collect::<rusqlite::Result<_>>()?)
}
