//! Permissions in a repository that several users share (`core.sharedRepository`).
//!
//! Opening such a repository registers its git folder here. Whatever we then create below
//! that folder gets the mode that git would give it, whatever the umask. Files elsewhere,
//! such as those of the working tree, are left to the umask, as git leaves them.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::{fs, io};

static SHARED_FOLDERS: Mutex<Vec<(PathBuf, SharedMode)>> = Mutex::new(Vec::new());

/// What `core.sharedRepository` asks for, as the read and write bits of a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SharedMode {
    /// These bits are added to those that the umask allows.
    AtLeast(u32),
    /// These bits replace them.
    Exactly(u32),
}

impl SharedMode {
    const GROUP: Self = Self::AtLeast(0o660);
    const EVERYBODY: Self = Self::AtLeast(0o664);

    /// Reads a value of the setting. `None` means that the umask alone decides.
    pub fn parse(value: &str) -> Option<Self> {
        match (value, u32::from_str_radix(value.trim_start(), 8)) {
            ("group", _) | (_, Ok(1)) => Some(Self::GROUP),
            ("all" | "world" | "everybody", _) | (_, Ok(2)) => Some(Self::EVERYBODY),
            // Git refuses a mode that shuts the owner out.
            (_, Ok(mode)) => (mode & 0o600 == 0o600).then_some(Self::Exactly(mode & 0o666)),
            _ => {
                let is_word = |word: &&str| value.eq_ignore_ascii_case(word);
                let is_number = value.contains(|digit| matches!(digit, '1'..='9'));
                (is_number || ["true", "yes", "on"].iter().any(is_word)).then_some(Self::GROUP)
            }
        }
    }

    /// Returns the mode for a file or folder that was created with `mode`.
    #[cfg(unix)]
    fn applied_to(self, mode: u32, is_folder: bool) -> u32 {
        const SET_GROUP_ID: u32 = 0o2000;
        let (kept, mut added) = match self {
            Self::AtLeast(bits) => (mode, bits),
            Self::Exactly(bits) => (mode & !0o777, bits),
        };
        // Objects stay read-only, and whoever may read a program or a folder may also use it.
        if mode & 0o200 == 0 {
            added &= !0o222;
        }
        if mode & 0o100 != 0 {
            added |= (added & 0o444) >> 2;
        }
        match kept | added {
            mode if is_folder && mode & 0o060 != 0 => mode | SET_GROUP_ID,
            mode => mode,
        }
    }
}

/// Makes [`share`] apply this mode to everything below the folder.
pub fn register_shared_folder(folder: &Path, mode: SharedMode) {
    let mut folders = SHARED_FOLDERS
        .lock()
        .unwrap_or_else(PoisonError::into_inner);
    if !folders.iter().any(|(known, _)| known == folder) {
        folders.push((folder.to_owned(), mode));
    }
}

/// Gives a path in a shared repository its mode, and says whether it had another.
pub fn share(path: &Path) -> bool {
    let folders = SHARED_FOLDERS
        .lock()
        .unwrap_or_else(PoisonError::into_inner);
    let found = folders.iter().find(|(folder, _)| path.starts_with(folder));
    found.is_some_and(|(_, mode)| set_mode(path, *mode))
}

/// Shares a folder and all that it holds.
pub fn share_recursively(path: &Path) {
    share(path);
    for entry in fs::read_dir(path).into_iter().flatten().flatten() {
        match entry.file_type() {
            Ok(kind) if kind.is_dir() => share_recursively(&entry.path()),
            _ => _ = share(&entry.path()),
        }
    }
}

/// Makes a folder and its missing parents, and shares each that is new.
pub fn create_folder(folder: &Path) -> io::Result<()> {
    let missing = folder.ancestors().take_while(|path| !path.exists()).count();
    fs::create_dir_all(folder)?;
    for created in folder.ancestors().take(missing) {
        share(created);
    }
    Ok(())
}

#[cfg(unix)]
fn set_mode(path: &Path, shared: SharedMode) -> bool {
    use std::os::unix::fs::PermissionsExt;
    let Ok(metadata) = fs::symlink_metadata(path) else {
        return false;
    };
    let old = metadata.permissions().mode() & 0o7777;
    let new = shared.applied_to(old, metadata.is_dir());
    let differs = new != old && !metadata.is_symlink();
    if differs {
        // Only the owner may change a mode, and another user's file is theirs to share.
        let _ = fs::set_permissions(path, fs::Permissions::from_mode(new));
    }
    differs
}

#[cfg(not(unix))]
fn set_mode(_: &Path, _: SharedMode) -> bool {
    false
}
