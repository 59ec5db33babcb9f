//! Keeping the files that we add to a working tree out of `git status` and out of commits.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::content::Content;
use super::plan::Plan;
use super::record::Record;
use super::shims::script::{self, BEGIN, END};
use crate::error::Result;

/// Lists paths, given from the top of the working tree, in our block of `info/exclude`.
pub fn add(plan: &mut Plan, record: &mut Record, paths: &[PathBuf]) -> Result<()> {
    let folder = plan.repo.common_dir().join("info");
    let file = folder.join("exclude");
    if paths.is_empty() || folder.is_symlink() || file.is_symlink() {
        return Ok(());
    }
    let old = plan.read(&file)?;
    let text = old.bytes();
    let around = script::split(text).map_err(|error| error.during(plan.name(&file)))?;
    // A new block goes first, so that the user's last line need not gain a line end.
    let (before, after) = around.unwrap_or((&[], text));
    let block = text.get(before.len()..text.len() - after.len());
    let listed = block.unwrap_or_default().lines_with_terminator();
    let patterns: BTreeSet<Vec<u8>> = listed
        .filter(|line| line.starts_with(b"/"))
        .map(<[u8]>::to_vec)
        .chain(paths.iter().map(|path| pattern(path)))
        .collect();
    let patterns = bstr::concat(patterns);
    let (begin, end) = (BEGIN.as_bytes(), END.as_bytes());
    let new = old.with([before, begin, b"\n", &patterns, end, b"\n", after].concat());
    for created in plan.make_folder(&folder) {
        record.created.add(plan.repo, &created);
    }
    if old == Content::Absent {
        record.created.add(plan.repo, &file);
    }
    if new != old {
        let what = format!("the new files in {}", plan.name(&file));
        plan.announce("exclude", ("list", "Listed"), &what);
    }
    plan.replace(&file, old, new);
    Ok(())
}

pub fn remove(plan: &mut Plan, record: &Record) -> Result<()> {
    plan.sweep(&plan.repo.common_dir().join("info"));
    let file = plan.repo.common_dir().join("info/exclude");
    let old = plan.read(&file)?;
    let rest = script::strip(old.bytes()).map_err(|error| error.during(plan.name(&file)))?;
    if rest != old.bytes() {
        let is_ours = rest.is_empty() && record.created.paths(plan.repo).contains(&file);
        let new = if is_ours {
            Content::Absent
        } else {
            old.with(rest)
        };
        let what = format!("our lines from {}", plan.name(&file));
        plan.announce("exclude", ("remove", "Removed"), &what);
        plan.replace(&file, old, new);
    }
    Ok(())
}

/// Takes these paths out of our block, and the block too once it lists nothing.
pub fn unlist(plan: &mut Plan, record: &Record, paths: &[PathBuf]) -> Result<()> {
    let file = plan.repo.common_dir().join("info/exclude");
    let old = plan.read(&file)?;
    let text = old.bytes();
    let around = script::split(text).map_err(|error| error.during(plan.name(&file)))?;
    let Some((before, after)) = around else {
        return Ok(());
    };
    let block = text.get(before.len()..text.len() - after.len());
    let kept: Vec<&[u8]> = (block.unwrap_or_default().lines_with_terminator())
        .filter(|line| paths.iter().all(|path| pattern(path) != *line))
        .collect();
    if !kept.iter().any(|line| line.starts_with(b"/")) {
        return remove(plan, record);
    }
    let new = old.with([before, &kept.concat(), after].concat());
    plan.replace(&file, old, new);
    Ok(())
}

fn pattern(path: &Path) -> Vec<u8> {
    let mut line = vec![b'/'];
    for &byte in path.as_os_str().as_encoded_bytes() {
        match byte {
            b'\n' => line.push(b'?'),
            b'*' | b'?' | b'[' | b'\\' => line.extend([b'\\', byte]),
            _ => line.push(byte),
        }
    }
    line.push(b'\n');
    line
}
