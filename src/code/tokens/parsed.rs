//! Parses a source or configuration file into its tokens and its targets.

use super::inputs::{self, File, Index};
use super::node::Node;
use super::render::Source;
use super::targets::Targets;
use super::{build, config, tidy};
use crate::code::syntax::{self, Format, Language};

pub struct Parsed {
    pub root: Node,
    pub targets: Targets,
    language: Option<Language>,
    index: Index,
    pub has_error: bool,
}

impl Parsed {
    /// `None` for a file without a grammar, one over the parser's budget, and a configuration file
    /// with a syntax error.
    pub fn new(path: &str, source: &Source) -> Option<Self> {
        if let Some(format) = Format::of(path) {
            let root = config::tree(format, &source.text)?;
            let targets = Targets::in_configuration(&root, source);
            return Some(Self::indexed(None, root, targets, false));
        }
        let parsed = Self::code(path, &source.text, source)?;
        if parsed.has_error
            && matches!(parsed.language, Some(Language::TypeScript | Language::Tsx))
            && let Some(text) = tidy::with_semicolons_before_signatures(&source.text)
            && let Some(mended) = Self::code(path, &text, source).filter(|it| !it.has_error)
        {
            return Some(mended);
        }
        Some(parsed)
    }

    fn code(path: &str, text: &[u8], source: &Source) -> Option<Self> {
        syntax::with_definitions(path, text, |language, syntax, definitions| {
            let tidy = |node: &mut Node, text: &[u8]| tidy::tidy(language, node, text);
            let root = build::tree(syntax, text, language.literals(), &tidy)?;
            let targets = Targets::in_code(&root, source, definitions);
            Some(Self::indexed(
                Some(language),
                root,
                targets,
                syntax.has_error(),
            ))
        })?
    }

    fn indexed(language: Option<Language>, root: Node, targets: Targets, has_error: bool) -> Self {
        let index = inputs::index(&targets, &root);
        Self {
            root,
            targets,
            language,
            index,
            has_error,
        }
    }

    pub fn file<'a>(&'a self, source: &'a Source) -> File<'a> {
        File {
            language: self.language,
            source,
            root: &self.root,
            targets: &self.targets,
            index: &self.index,
        }
    }
}
