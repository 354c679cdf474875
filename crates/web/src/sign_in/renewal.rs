//! Keeps the saved session up to date while the app renews it.

use super::{Phase, Session};
use crate::access::Token;
use crate::browser::{Page, Trouble};
use crate::deployment::Commons;

/// What has become of the saved session's tokens in the browser, since the last look.
#[derive(Clone, Copy, Default)]
pub(super) struct Change {
    pub is_renewed: bool,
    pub is_removed: bool,
    /// A cookie has gone because its time was over.
    pub has_expired: bool,
}

impl Session {
    /// Reads what the browser holds, and makes secrets of its tokens. Nothing is saved yet, since
    /// the app may just have signed out.
    pub(super) fn read_tokens(
        &mut self,
        page: &mut Page,
        commons: &Commons,
    ) -> Result<Change, Trouble> {
        let before = self.held.clone();
        page.read_stored(&mut self.held, self.uses_databases)?;
        if self.held == before {
            return Ok(Change::default());
        }
        let (saved, now) = (self.state.tokens(), self.held.tokens());
        let is_saved = |token: &Token| saved.iter().any(|own| own.place == token.place);
        let mut change = Change::default();
        for old in before.tokens().into_iter().filter(is_saved) {
            match now.iter().find(|new| new.place == old.place) {
                Some(new) => change.is_renewed |= new.value != old.value,
                None if old.has_expired => change.has_expired = true,
                None => change.is_removed = true,
            }
        }
        self.share_secrets(now, &saved, commons);
        Ok(change)
    }

    fn share_secrets(&mut self, mut tokens: Vec<Token>, saved: &[Token], commons: &Commons) {
        // The app's own data may look random too, and must stay readable.
        tokens.retain(|token| token.is_sure || saved.iter().any(|own| own.place == token.place));
        tokens.retain(|token| !token.is_prose());
        commons.learn_tokens(&tokens);
        self.has_unsaved_changes = true;
    }

    /// For when the browser is known to be signed in.
    pub(super) fn save_tokens(&mut self) {
        if std::mem::take(&mut self.has_unsaved_changes) {
            self.rotates |= self.state.renew_from(&self.held);
        }
    }

    /// Makes secrets of tokens that have come since the last step.
    pub fn catch_up(&mut self, page: &mut Page, commons: &Commons) -> Result<(), Trouble> {
        self.read_tokens(page, commons).map(drop)
    }

    /// Saves what can be had from a browser whose page no longer answers.
    pub fn rescue(&mut self, page: &mut Page, commons: &Commons) {
        let Some(cookies) = page.rescue_cookies() else { return };
        self.held.cookies = cookies;
        self.share_secrets(self.held.tokens(), &self.state.tokens(), commons);
        if self.phase == Phase::SignedIn {
            self.save_tokens();
        }
    }

    /// Comes before a reset throws the page away, and settles what the next one starts with.
    pub fn leave(&mut self, page: &mut Page, commons: &Commons) {
        match std::mem::replace(&mut self.phase, Phase::Opening) {
            Phase::SignedIn if !self.state.is_empty() => {
                // If the page is in trouble, the reset finds that out.
                if !self.rotates || page.stop_app().is_ok() {
                    _ = self.catch_up(page, commons);
                }
                self.save_tokens();
                if self.starts_as_given {
                    self.state = self.given.clone();
                }
            }
            // The first page itself was refused, so it was never entered.
            Phase::Opening if page.traffic().was_unauthorized => _ = self.fall_back(),
            _ => {}
        }
    }

    /// Goes back to the session as it was given, if that is still to be tried. A reset command may
    /// have made the server forget the newer one, or the newer one may be a stranger's.
    pub(super) fn fall_back(&mut self) -> bool {
        let is_worth_trying = !self.is_wanted() && self.state.tokens() != self.given.tokens();
        if is_worth_trying {
            self.state = self.given.clone();
            self.starts_as_given = self.has_reset_command;
        }
        is_worth_trying
    }
}
