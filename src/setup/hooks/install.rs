//! Plans how our block gets into a hooks folder, beside whatever is there.
//!
//! A shell hook gets the block spliced in. Any other hook is moved aside, and a wrapper runs both.

use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::setup::content::{Content, entries};
use crate::setup::plan::Plan;
use crate::setup::record::Record;
use crate::setup::shims::{CHAINED, Folder, Hook, Obstacle, script};
use crate::setup::{Level, Line, exclude};
use crate::sys::files;

pub const INSTALL: (&str, &str) = ("install", "Installed");

/// A hook, and the name of the file that is to call us for it.
pub struct Site {
    hook: Hook,
    pub file: String,
}

impl Site {
    pub fn of(hook: &Hook) -> Self {
        Self {
            hook: *hook,
            file: hook.name.to_owned(),
        }
    }

    pub fn legacy(hook: &Hook) -> Self {
        Self {
            hook: *hook,
            file: format!("{}.legacy", hook.name),
        }
    }
}

/// Plans these hooks, and returns the names of those that will not call us.
pub fn install(
    plan: &mut Plan,
    record: &mut Record,
    folder: &Folder,
    sites: &[Site],
    program: &Path,
) -> Result<Vec<&'static str>> {
    let mut installer = Installer {
        plan,
        folder,
        added: Vec::new(),
    };
    let mut left_out = Vec::new();
    for Site { hook, file } in sites {
        let path = folder.path.join(file);
        if let Some((place, obstacle)) = folder.obstacle_at(&path) {
            if !installer.keep_out(hook, &place, &obstacle) {
                left_out.push(hook.name);
            }
            continue;
        }
        let repo = installer.plan.repo;
        for created in installer.plan.make_folder(&folder.path) {
            record.created.add(repo, &created);
        }
        record.hook_folders.add(repo, &folder.path);
        installer.install(hook, &path, program)?;
    }
    let added = installer.added;
    if let Some(in_tree) = &folder.in_tree {
        let paths: Vec<PathBuf> = added.iter().map(|name| in_tree.join(name)).collect();
        exclude::add(plan, record, &paths)?;
    }
    Ok(left_out)
}

/// Returns what the user can do about a hook that we may not write.
pub fn remedy(hook: &Hook, obstacle: &Obstacle) -> String {
    match obstacle {
        Obstacle::NotAFolder => {
            "point core.hooksPath at a folder or unset it, then run: git ultragit init".to_owned()
        }
        _ => format!("add this line to the hook yourself: {}", hook.call()),
    }
}

/// Tells whether git runs this file, and the user's own lines in it call us.
pub fn is_wired_by_hand(path: &Path) -> bool {
    files::is_executable(path)
        && matches!(files::read(path, files::MIB), Ok(Some(text)) if script::calls_us(&text))
}

struct Installer<'a, 'r> {
    plan: &'a mut Plan<'r>,
    folder: &'a Folder,
    /// The names that are new in the folder.
    added: Vec<PathBuf>,
}

impl Installer<'_, '_> {
    /// Explains why the hook is left alone, and says whether it calls us all the same.
    fn keep_out(&mut self, hook: &Hook, place: &Path, obstacle: &Obstacle) -> bool {
        let name = hook.name;
        let is_wired = is_wired_by_hand(&self.folder.path.join(name));
        self.plan.say(if is_wired {
            Line::ok(name, format!("Your {name} hook already calls Ultragit"))
        } else {
            let place = self.plan.name(place);
            let message = format!("the {name} hook is left alone: {place} {obstacle}");
            Line::warning(name, message)
                .hint(remedy(hook, obstacle))
                .hint("to manage the hooks yourself, use: git ultragit init --no-hooks")
        });
        is_wired
    }

    fn install(&mut self, hook: &Hook, path: &Path, program: &Path) -> Result<()> {
        let name = hook.name;
        let shown = self.plan.name(path);
        let old = self.plan.read(path)?;
        let what = format!("the {name} hook in {shown}");
        if old == Content::Folder {
            let error = Error::new(format!("cannot write to {shown} (is a directory)"));
            return Err(error.hint("move it away, or use --no-hooks"));
        }
        let is_chained =
            self.plan.read(&self.folder.path.join(CHAINED).join(name))? != Content::Absent;
        let is_ours = old == Content::Absent && !is_chained || script::is_made_by_us(old.bytes());
        let block = &match is_ours {
            true => script::own_block(hook, program),
            false => script::block(hook, program),
        };
        if old == Content::Absent {
            let frame = match is_chained {
                true => script::wrapper(name),
                false => script::NEW_HOOK.to_owned(),
            };
            let new = Content::executable(script::splice(frame.as_bytes(), block));
            self.plan.replace(path, old, new);
            self.plan.announce(name, INSTALL, &what);
            self.added.extend(path.file_name().map(PathBuf::from));
            return Ok(());
        }
        let text = old.bytes();
        let rest = script::strip(text).map_err(|error| error.during(&shown))?;
        let is_executable = files::is_executable(path);
        if let Some(frame) = own_frame(name, &rest) {
            let bytes = script::splice(frame.as_bytes(), block);
            let new = match is_executable {
                true => old.with(bytes),
                false => Content::executable(bytes),
            };
            self.refresh(name, path, &what, old, new);
            return Ok(());
        }
        match script::split(text)? {
            Some((before, after)) if is_executable && files::script_flaw(text).is_none() => {
                let new = old.with([before, block, &script::strip(after)?].concat());
                self.refresh(name, path, &what, old, new);
            }
            None if is_executable && script::takes_block(text) => {
                let new = old.with(script::splice(text, block));
                self.plan.replace(path, old, new);
                let what = format!("{what}, ahead of your own lines");
                self.plan.announce(name, INSTALL, &what);
            }
            _ => self.chain(name, path, block, old, rest)?,
        }
        Ok(())
    }

    fn refresh(&mut self, name: &'static str, path: &Path, what: &str, old: Content, new: Content) {
        if old == new {
            let message = format!("The {name} hook is already installed");
            self.plan.say(Line::ok(name, message));
        } else {
            self.plan.announce(name, ("upgrade", "Upgraded"), what);
            self.plan.replace(path, old, new);
        }
    }

    /// Moves the hook aside, and puts a wrapper in its place.
    fn chain(
        &mut self,
        name: &'static str,
        path: &Path,
        block: &[u8],
        old: Content,
        rest: Vec<u8>,
    ) -> Result<()> {
        let aside = self.folder.path.join(CHAINED);
        let moved = aside.join(name);
        let (shown, shown_moved) = (self.plan.name(path), self.plan.name(&moved));
        let obstacle = self.folder.obstacle_at(&aside);
        if let Some((place, obstacle)) = obstacle.or_else(|| self.folder.obstacle_at(&moved)) {
            let place = self.plan.name(&place);
            let error = Error::new(format!("cannot move {shown} aside: {place} {obstacle}"));
            return Err(error.hint("move that away, or use --no-hooks"));
        }
        if let Some(flaw) = files::script_flaw(&rest) {
            let error = Error::new(format!("your {name} hook {flaw}, so it may not run")).hint(
                format!("save {shown_moved} as plain UTF-8 with LF line ends"),
            );
            self.plan.say(Line::from_error(Level::Warning, name, error));
        }
        let theirs = old.with(rest);
        // The copy comes first and the wrapper last, so that the hook still runs if this is cut
        // short.
        match self.plan.read(&moved)? {
            Content::Absent => {
                self.plan.make_folder(&aside);
                self.plan.replace(&moved, Content::Absent, theirs);
            }
            // Its installer has put the same hook back over our wrapper, or init was killed.
            earlier if earlier == theirs => {}
            _ => {
                return Err(Error::new(format!(
                    "cannot move {shown} aside: {shown_moved} holds an earlier hook"
                ))
                .hint("delete the one that you no longer need, then try again"));
            }
        }
        self.link_neighbours(&aside);
        let wrapper = script::splice(script::wrapper(name).as_bytes(), block);
        let fate = match files::is_executable(path) {
            true => "runs from",
            false => "is not executable, and stays off in",
        };
        self.plan.replace(path, old, Content::executable(wrapper));
        let what = format!("the {name} hook in {shown}; yours {fate} {shown_moved}");
        self.plan.announce(name, INSTALL, &what);
        Ok(())
    }

    /// Links the folder's other entries beside the moved hooks, which may look next to themselves
    /// for a library or a `NAME.d` folder.
    fn link_neighbours(&mut self, aside: &Path) {
        if self.added.contains(&CHAINED.into()) {
            return;
        }
        self.added.push(CHAINED.into());
        for neighbour in entries(&self.folder.path) {
            let Some(name) = neighbour.file_name() else {
                continue;
            };
            let text = name.to_string_lossy();
            let link = aside.join(name);
            let is_needed = text != CHAINED && !text.ends_with(".sample") && !is_hook_name(&text);
            if is_needed && link.symlink_metadata().is_err() {
                let target = Content::Link(Path::new("..").join(name));
                self.plan.replace(&link, Content::Absent, target);
            }
        }
    }
}

/// Tells whether this is a hook's name. Such a name gets no link, since that hook may be moved too
/// one day.
fn is_hook_name(name: &str) -> bool {
    !name.trim_end_matches(".legacy").contains('.')
        && ["pre-", "post-", "prepare-", "commit-msg"]
            .iter()
            .any(|start| name.starts_with(start))
}

/// Returns the template of ours that a file matches, once our block is removed and an editor's
/// changes are undone.
pub fn own_frame(name: &str, rest: &[u8]) -> Option<String> {
    let text = files::decode(rest).ok()?.replace("\r\n", "\n");
    (text == script::NEW_HOOK || text == script::wrapper(name)).then_some(text)
}
