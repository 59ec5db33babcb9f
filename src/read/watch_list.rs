//! Keeps the hooks' list of watched files up to date.

use super::view::View;
use crate::error::Result;
use crate::store::config::Enforcement;
use crate::store::watch_list::WatchList;

impl View<'_> {
    /// Makes the list describe `HEAD`. That takes real work only after an assumption was recorded
    /// or a watched file has changed.
    pub fn refresh_watch_list(&self) -> Result<()> {
        let (repo, config) = (self.repo, &self.config);
        // Without that folder no hook runs here, or `uninstall` has just removed it.
        let is_used = || config.check() != Enforcement::Off && repo.shared_state("").is_dir();
        let Some(head) = repo.head()?.filter(|_| is_used()) else {
            return Ok(());
        };
        let old = WatchList::load(repo);
        let mut list = WatchList {
            commit: Some(head),
            // Read first, so that a note that comes in meanwhile is news to the list.
            notes: repo.read_ref(config.notes_ref())?,
            ..old.clone()
        };
        if !old.holds_at(repo, config, head) {
            // A fault must not make every later commit wait for a check that cannot look.
            let files = self.watched_files(head);
            list.is_partial = files.is_err();
            list.files = files.unwrap_or_else(|_| old.files.clone());
            list.earlier_files = &(&old.files | &old.earlier_files) - &list.files;
        }
        if list != old && is_used() {
            list.save(repo);
        }
        Ok(())
    }
}
