//! Asks `git var` for the values that git works out from both its settings and the environment.

use super::Repo;

impl Repo {
    /// Returns the shell command that git would page its own output with.
    pub fn pager(&self) -> Option<String> {
        self.git(["var", "GIT_PAGER"]).text().ok()
    }

    /// Tells whether a commit made now would have this author's address.
    pub fn is_user_email(&self, email: &str) -> bool {
        let identity = self.git(["var", "GIT_AUTHOR_IDENT"]).text();
        identity.is_ok_and(|identity| identity.contains(&format!("<{email}>")))
    }
}
