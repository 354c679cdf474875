//! Which parts of the way into an app are secrets.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use statewalk_heuristics::secrets::suspects_in;
use statewalk_heuristics::{Secrets, SignInStep};

use super::{Access, StorageState, Template};

impl Access {
    pub(crate) fn secrets(&self) -> Secrets {
        let mut found = Vec::from_iter(self.templates.iter().flat_map(Template::secrets));
        for account in self.login.iter().chain(&self.basic) {
            found.push(account.password.clone());
        }
        if let Some(basic) = &self.basic {
            found.push(STANDARD.encode(format!("{}:{}", basic.user, basic.password)));
            // Some services take a token in the place of the user's name.
            found.extend(basic.password.is_empty().then(|| basic.user.clone()));
        }
        found.extend(self.steps.iter().flat_map(SignInStep::secrets));
        let pairs = self.headers.iter().chain(&self.cookies).chain(&self.session_storage);
        found.extend(pairs.flat_map(|(name, value)| suspects_in(name, value)));
        found.extend(self.state.secrets());
        let mut secrets = Secrets::default();
        secrets.add(&found);
        secrets
    }
}

impl StorageState {
    /// Its session cookies and tokens.
    pub(crate) fn secrets(&self) -> Vec<String> {
        let cookies = self.cookies.iter().map(|cookie| (&cookie.name, &cookie.value));
        let items = (self.origins.iter())
            .flat_map(|storage| storage.local_storage.iter().chain(&storage.session_storage))
            .map(|item| (&item.name, &item.value));
        let plain = cookies.chain(items).flat_map(|(name, value)| suspects_in(name, value));
        // These include the ones in IndexedDB.
        let tokens = self.tokens().into_iter().filter(|token| token.is_sure && !token.is_prose());
        plain.chain(tokens.flat_map(|token| token.secrets())).collect()
    }
}
