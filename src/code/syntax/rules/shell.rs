//! The rules for the POSIX shell and Bash.

use super::node::{Candidate, Role};
use crate::code::syntax::prefixes::starts_with_any;

pub fn role(at: Candidate) -> Option<Role> {
    let item = match at.node.kind() {
        "if_statement" | "elif_clause" | "else_clause" | "list" | "variable_assignments" => {
            return Some(Role::Group);
        }
        "declaration_command" if at.children("variable_assignment").len() == 1 => {
            return Some(Role::Wrapper);
        }
        "declaration_command" => return Some(Role::Group),
        "function_definition" => at.named("function")?,
        "variable_assignment" if at.field("name")?.kind() == "variable_name" => {
            at.named("variable")?
        }
        // `: "${NAME:=value}"` gives a variable its default.
        "command" if at.text(at.field("name")?) == ":" => {
            let argument = at.text(at.field("argument")?);
            let (name, _) = argument.split_once("${")?.1.split_once('=')?;
            at.item("variable", name.trim_end_matches(':').to_owned())
        }
        _ => return None,
    };
    Some(item.into())
}

pub fn is_import(line: &[u8]) -> bool {
    starts_with_any(line, &["source ", ". "]) && !line.iter().any(|byte| b"&|".contains(byte))
}
