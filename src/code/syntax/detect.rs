//! Finds a file's row in the table of file types, by its name or by its shebang.

use bstr::ByteSlice;

use super::languages::{FILE_TYPES, FileType, Format, Language};
use crate::sys::files::without_bom;

/// The extensions of a file that is copied to make another, as `config.yaml.example` is.
const SAMPLE_EXTENSIONS: [&str; 4] = ["example", "sample", "dist", "template"];

impl FileType {
    /// The row of the file at `path`, by its name.
    pub fn of(path: &str) -> Option<&'static Self> {
        let file = path.rsplit('/').next().unwrap_or(path).to_ascii_lowercase();
        let row = |name: &str| FILE_TYPES.iter().find(|row| row.names.contains(&name));
        let mut extensions = file.split('.').skip(1).collect::<Vec<_>>();
        extensions.pop_if(|last| SAMPLE_EXTENSIONS.contains(last));
        (extensions.last().and_then(|last| row(last)))
            .or_else(|| row(&format!("/{file}")))
            // These two put what they are for last: `.env.production` and `Dockerfile.dev`.
            .or_else(|| file.starts_with(".env.").then(|| row("env"))?)
            .or_else(|| file.starts_with("dockerfile.").then(|| row("dockerfile"))?)
    }
}

impl Language {
    /// The language of the file at `path`, by its name.
    pub fn of(path: &str) -> Option<Self> {
        FileType::of(path)?.language
    }

    /// The language of a file by its name, or else by the interpreter in its shebang.
    pub fn detect(path: &str, source: &[u8]) -> Option<Self> {
        if let Some(row) = FileType::of(path) {
            return row.language;
        }
        let name = interpreter(source)?;
        (FILE_TYPES.iter().find(|row| row.shebangs.contains(&name)))?.language
    }
}

impl Format {
    /// The format of the configuration file at `path`, by its name.
    pub fn of(path: &str) -> Option<Self> {
        FileType::of(path)?.format
    }

    /// The name that people know it by.
    pub fn name(self) -> &'static str {
        match self {
            Self::Yaml => "YAML",
            Self::Toml => "TOML",
            Self::Json => "JSON",
            Self::Hcl => "HCL",
            Self::Ini => "INI",
            Self::Env => ".env",
            Self::Dockerfile => "Dockerfile",
        }
    }
}

/// Whether a file's name promises definitions or keys.
pub fn has_targets(path: &str) -> bool {
    Language::of(path).is_some() || Format::of(path).is_some()
}

/// `python` from `#!/usr/bin/env -S python3.12 -u`.
fn interpreter(source: &[u8]) -> Option<&str> {
    let source = without_bom(source);
    let line = source.strip_prefix(b"#!")?.lines().next()?.to_str().ok()?;
    let program = (line.split_whitespace())
        .filter(|word| !word.starts_with('-') && !word.contains('='))
        .filter_map(|word| word.rsplit('/').next())
        .find(|program| *program != "env")?;
    Some(program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_leads_to_its_own_row() {
        for row in FILE_TYPES {
            for name in row.names {
                let path = match name.strip_prefix('/') {
                    Some(file) => format!("src/{file}"),
                    None => format!("src/a.{name}"),
                };
                assert_eq!(
                    FileType::of(&path).map(|found| found.names),
                    Some(row.names)
                );
            }
        }
    }

    #[test]
    fn variants_of_a_configuration_file_keep_its_format() {
        for (path, expected) in [
            (".env", Some(Format::Env)),
            ("app/.env.example", Some(Format::Env)),
            (".env.production", Some(Format::Env)),
            ("config.yml.dist", Some(Format::Yaml)),
            ("Dockerfile.dev", Some(Format::Dockerfile)),
            ("dockerfile.rs", None),
            ("env", None),
        ] {
            assert_eq!(Format::of(path), expected, "{path}");
        }
    }

    #[test]
    fn a_script_is_known_by_its_shebang() {
        for (path, source, expected) in [
            ("run", "#!/bin/sh\r\n", Some(Language::Shell)),
            (
                "run",
                "#!/usr/bin/env -S python3.12 -u",
                Some(Language::Python),
            ),
            ("run", "#!/usr/bin/perl", None),
            ("run", "sh", None),
            ("a.rb", "#!/bin/sh", Some(Language::Ruby)),
        ] {
            assert_eq!(
                Language::detect(path, source.as_bytes()),
                expected,
                "{source}"
            );
        }
    }
}
