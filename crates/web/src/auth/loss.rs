//! Notices that a step has left the browser signed out, and decides whether it was to blame.

use std::time::Instant;

use statewalk_core::Severity;
use url::Url;

use super::withholding::action_id;
use super::{Phase, Session, TokenChange, pages};
use crate::actions::{Action, ActionExecutor, Gesture};
use crate::browser::{Arrival, BrowserResult, Page, RawFault, Traffic};
use crate::snapshot::PageModel;

/// An app has few ways to sign out. With more than this, the session itself is unstable.
const MAX_SIGN_OUTS: usize = 12;
/// A page whose background requests are refused must not be probed after every step.
const MAX_FALSE_ALARMS_ON_A_ROUTE: u32 = 5;

/// What a page shows of being signed out. Each may have another cause, so it only counts where the
/// same page did not show it before.
#[derive(Clone, Copy, Default)]
pub(super) struct SignedOutSigns {
    pub form: bool,
    pub sign_in_link: bool,
    pub unauthorized: bool,
}

impl SignedOutSigns {
    pub fn exceed(self, usual: Self) -> bool {
        (self.form && !usual.form)
            || (self.sign_in_link && !usual.sign_in_link)
            || (self.unauthorized && !usual.unauthorized)
    }
}

/// A page, and what it shows to someone who is signed in.
#[derive(Clone)]
pub(super) struct ReferencePage {
    pub url: String,
    pub signs: SignedOutSigns,
}

/// An action that has just been performed.
pub(crate) struct Step<'a> {
    pub before: &'a PageModel,
    pub chosen: &'a Action,
    pub arrival: &'a Arrival,
    pub started: Instant,
}

/// What was seen after a step.
struct LossEvidence {
    traffic: Traffic,
    change: TokenChange,
    /// The server refused the step's own request, so the session had ended before it.
    was_refused: bool,
}

impl Session {
    pub(super) fn signs(&self, model: &PageModel, unauthorized: bool) -> SignedOutSigns {
        SignedOutSigns {
            form: pages::login_wall(model).is_some()
                || self.shows_known_form(model)
                || self.sign_in_route.as_ref() == Some(&model.dom.route)
                || pages::is_second_step(model, false),
            sign_in_link: self.shows_known_link(model) || pages::offers_sign_in(model),
            unauthorized,
        }
    }

    /// Returns whether the browser is still signed in. If it is not, only a reset can go on.
    /// `model` is where the step has led, if to any, and is read again if that was needed.
    pub fn survives(
        &mut self,
        executor: &mut ActionExecutor,
        step: &Step,
        model: &mut Option<PageModel>,
    ) -> BrowserResult<bool> {
        let traffic = executor.page.traffic();
        // Whatever writes to storage counts as a reaction.
        let has_reacted = !matches!(step.arrival, Arrival::Settled { reacted: false });
        let may_have_changed = if self.has_credentials {
            has_reacted || traffic.has_requested
        } else {
            traffic.has_requested && !executor.rules.scope.is_served
        };
        let change = if may_have_changed {
            self.read_tokens(executor.page)?
        } else {
            TokenChange::default()
        };
        // A server that is down or throttling says nothing about the session.
        let is_significant = may_have_changed && !executor.page.servers().are_disrupted;
        let Some(home) = self.home.clone().filter(|_| is_significant) else { return Ok(true) };

        // A 401 that is followed by a new token is how many apps renew theirs.
        let unauthorized = traffic.was_unauthorized && !change.is_renewed;
        let now = model.as_ref().map(|model| self.signs(model, false)).unwrap_or_default();
        let is_new = (now.form || now.sign_in_link) && now.exceed(self.signs(step.before, false));
        let is_denied = matches!(step.arrival, Arrival::ErrorPage(401 | 403));
        let id = action_id(step.before, step.chosen);
        self.auth.session().note_calls(&id, traffic);
        let route = &step.before.dom.route;
        let is_sent_to_sign_in =
            is_new && model.as_ref().is_some_and(|it| is_sent_to_sign_in(step, it));
        let needs_probe = {
            let shared = self.auth.session();
            let false_alarms = |key: &str| shared.false_alarms.get(key).copied().unwrap_or(0);
            let is_alarming = is_new
                || is_denied
                || change.is_removed
                || change.has_expired
                || (unauthorized
                    && !home.signs.unauthorized
                    && false_alarms(route) < MAX_FALSE_ALARMS_ON_A_ROUTE);
            (is_alarming && false_alarms(&id) == 0)
                || (is_sent_to_sign_in && unauthorized)
                || shared.suspects.contains(&id)
        };

        if !self.survives_reload {
            match model.take_if(|model| self.shows_known_form(model) && traffic.has_loaded_a_page) {
                Some(form) => *model = Some(self.sign_in_midway(executor, form)?),
                None if model.as_ref().is_some_and(|model| self.shows_known_form(model)) => {
                    let evidence = LossEvidence::gather(executor.page, step, None, traffic, change);
                    return self.handle_loss(executor, step, &evidence, &home).map(|()| false);
                }
                None => {}
            }
        } else if needs_probe {
            let evidence =
                LossEvidence::gather(executor.page, step, model.as_ref(), traffic, change);
            // A first page that is public may look the same to everyone.
            let second =
                self.last_page.clone().filter(|_| is_sent_to_sign_in && !self.can_sign_in());
            for reference in [home.clone()].into_iter().chain(second) {
                let is_gone = self.probe(executor, &reference, model.is_some())?;
                if is_gone.unwrap_or(model.as_ref().is_some_and(|it| self.shows_known_form(it))) {
                    return self.handle_loss(executor, step, &evidence, &reference).map(|()| false);
                }
            }
            if model.is_some() {
                *model = Some(executor.observe()?);
            }
            let is_doubtful = is_sent_to_sign_in && (unauthorized || !self.is_home_private);
            if let Some(form) = model.take_if(|it| is_doubtful && self.shows_known_form(it)) {
                // Signing in again has not helped, and each try may count towards a lockout.
                let mut shared = self.auth.session();
                if self.seems_anonymous(&shared) && shared.strikes.contains_key(&id) {
                    return Err(self.give_up(&mut shared, "the app keeps asking to sign in"));
                }
                drop(shared);
                self.handle_loss(executor, step, &evidence, &home)?;
                self.sign_in_midway(executor, form)?;
                self.phase = Phase::SignedIn;
                return Ok(false);
            }
            let mut shared = self.auth.session();
            if is_sent_to_sign_in
                && unauthorized
                && !self.can_sign_in()
                && shared.survived.contains(&id)
            {
                return Err(self.give_up(&mut shared, "the app has stopped taking the session"));
            }
            shared.suspects.remove(&id);
            *shared.false_alarms.entry(id.clone()).or_default() += 1;
            *shared.false_alarms.entry(route.clone()).or_default() += u32::from(unauthorized);
            self.last_write = None;
        }

        self.save_tokens();
        let auth = self.auth.clone();
        let mut shared = auth.session();
        shared.was_sent_to_sign_in |= is_sent_to_sign_in || is_denied;
        if unauthorized && (is_sent_to_sign_in || !traffic.has_loaded_a_page) {
            shared.refused.insert(id);
        } else if !is_sent_to_sign_in && !is_denied && !unauthorized {
            if traffic.has_requested && !step.chosen.gesture.is_return() {
                shared.answered += 1;
                shared.refused.clear();
                self.note_good_step(&shared);
                self.last_write = None;
            }
            if let Some(model) = model.as_ref().filter(|_| traffic.has_loaded_a_page && !now.form)
                && !model.dom.was_posted
                && model.dom.url != home.url
            {
                self.last_page = Some(ReferencePage { url: model.dom.url.clone(), signs: now });
            }
            if traffic.has_written && !needs_probe && !shared.false_alarms.contains_key(&id) {
                self.last_write = Some(id.clone());
            }
            shared.has_timed_out |= shared.strikes.remove(&id).is_some();
            shared.survived.insert(id);
        }
        Ok(true)
    }

    /// What the walk has stored so far must not become part of every fresh start.
    fn sign_in_midway(
        &mut self,
        executor: &mut ActionExecutor,
        form: PageModel,
    ) -> BrowserResult<PageModel> {
        let mut saved = self.state.clone();
        let model = self.sign_in(executor, form)?;
        saved.renew_from(&self.state);
        self.state = saved;
        Ok(model)
    }

    /// Whether the page now shows that the session is gone, if that can be found out. With
    /// `keeps_page`, it is opened in another tab.
    fn probe(
        &mut self,
        executor: &mut ActionExecutor,
        reference: &ReferencePage,
        keeps_page: bool,
    ) -> BrowserResult<Option<bool>> {
        let (faults, windows) = (executor.page.take_raw_faults(), executor.page.windows());
        let action = executor.page.action_number();
        executor.page.ignore_url_filters(true);
        let mut observe = || {
            let is_open = if !keeps_page {
                match executor.page.open(&reference.url)? {
                    Arrival::Settled { .. } => true,
                    Arrival::Blocked(_) | Arrival::ErrorPage(401 | 403) => false,
                    _ => return Ok(None),
                }
            } else if executor.page.open_tab(&reference.url)? {
                executor.page.settle()?;
                executor.page.windows() > windows
            } else {
                return Ok(None);
            };
            if !is_open {
                return Ok(Some(true));
            }
            let (_, signs) = self.observe_signs(executor)?;
            Ok(Some(signs.exceed(reference.signs)))
        };
        let is_gone = observe();
        if is_gone.is_ok() && executor.page.windows() > windows {
            executor.page.close_popup();
        }
        executor.page.ignore_url_filters(false);
        // The probe's own faults are not the step's, but late ones of the walk may be among them.
        let mut later = executor.page.take_raw_faults();
        later.retain(|seen| seen.action < action || seen.fault.kind == "server_error");
        executor.page.put_back_raw_faults(faults);
        executor.page.put_back_raw_faults(later);
        is_gone
    }

    /// Reads a page that has just been opened.
    pub(super) fn observe_signs(
        &mut self,
        executor: &mut ActionExecutor,
    ) -> BrowserResult<(PageModel, SignedOutSigns)> {
        let model = executor.observe()?;
        let change = self.read_tokens(executor.page)?;
        let signs =
            self.signs(&model, executor.page.traffic().was_unauthorized && !change.is_renewed);
        Ok((model, signs))
    }

    /// The session is gone after the step, as `reference` has shown.
    fn handle_loss(
        &mut self,
        executor: &mut ActionExecutor,
        step: &Step,
        evidence: &LossEvidence,
        reference: &ReferencePage,
    ) -> BrowserResult {
        self.phase = Phase::SignedOut;
        let is_to_blame = self.assign_blame(step, evidence);
        tracing::debug!(step = step.chosen.candidate.label, is_to_blame, "the session is gone");
        // What a control for signing out does wrong by itself is the app's fault.
        if !is_to_blame || evidence.traffic.was_unauthorized {
            excuse_faults(executor.page);
        }
        if self.auth.session().sign_outs.len() > MAX_SIGN_OUTS {
            return Err(self.give_up(&mut self.auth.session(), "the session keeps ending"));
        } else if self.can_sign_in() || self.has_reset_command {
            return Ok(());
        }
        // The run may end before the next reset, so it must be known now whether there is a way back.
        let faults = executor.page.take_raw_faults();
        executor.page.close_all_popups();
        let is_back = self.restore(executor, reference)?
            || (self.fall_back() && self.restore(executor, reference)?);
        executor.page.put_back_raw_faults(faults);
        if is_back {
            self.phase = Phase::SignedIn;
            self.save_tokens();
            return Ok(());
        }
        let label = &step.chosen.candidate.label;
        let what = if evidence.was_refused {
            "the session has ended during the run".into()
        } else {
            format!(
                "the session was gone after {label}. If that signs out, keep statewalk from it with --exclude or --exclude-selector"
            )
        };
        Err(self.give_up(&mut self.auth.session(), &what))
    }

    /// Whether the server still takes the saved session.
    fn restore(
        &mut self,
        executor: &mut ActionExecutor,
        reference: &ReferencePage,
    ) -> BrowserResult<bool> {
        executor.page.ignore_url_filters(true);
        executor.page.reset_storage(&self.state)?;
        self.current = self.state.clone();
        Ok(self.probe(executor, reference, false)? != Some(true))
    }

    /// Returns whether the step is taken to sign out, and so is never taken again. Where it cannot
    /// be told from a session that timed out, it gets another try with a fresh one.
    fn assign_blame(&mut self, step: &Step, seen: &LossEvidence) -> bool {
        let auth = self.auth.clone();
        let shared = &mut *auth.session();
        let id = action_id(step.before, step.chosen);
        let last_write = self.last_write.take();
        if self.note_loss(shared) {
            return false;
        }
        let had_ended =
            seen.was_refused || seen.change.has_expired || step.chosen.gesture.is_return();
        let is_proven = shared.survived.contains(&id);
        let is_lone_button = step.chosen.gesture == Gesture::Click
            && step.before.form_of(step.chosen.control).is_none();
        let has_ended_it = seen.change.is_removed
            || (is_lone_button && seen.traffic.has_written && !shared.has_timed_out);
        let is_suspect = shared.suspects.remove(&id);
        let strikes = shared.strikes.entry(id.clone()).or_default();
        *strikes += 1;
        let is_to_blame = (!had_ended && (is_suspect || (has_ended_it && !is_proven)))
            || *strikes >= if had_ended || is_proven { 3 } else { 2 };
        if is_to_blame {
            shared.sign_outs.insert(id);
        } else {
            shared.suspects.extend(last_write);
        }
        is_to_blame
    }
}

impl LossEvidence {
    fn gather(
        page: &mut Page,
        step: &Step,
        model: Option<&PageModel>,
        traffic: Traffic,
        change: TokenChange,
    ) -> Self {
        let was_refused = if !traffic.has_loaded_a_page {
            let first = page.first_call_status(step.started);
            first.map_or(traffic.was_unauthorized, |status| matches!(status, 401 | 403))
        } else if let Some(model) = model {
            (traffic.was_unauthorized && !traffic.has_written) || has_return_url(step, model)
        } else {
            matches!(step.arrival, Arrival::ErrorPage(401 | 403)) && !change.is_removed
        };
        Self { traffic, change, was_refused }
    }
}

/// The path that the step asked the server for, if it followed a link or sent a form.
fn wanted_path(step: &Step) -> Option<String> {
    let control = step.before.dom.controls.get(step.chosen.control)?;
    let address = control.href.as_ref().or(control.submits_to.as_ref())?;
    Some(Url::parse(&step.before.dom.url).ok()?.join(address).ok()?.path().into())
}

/// As in `/login?next=/orders`, which a server only says of a page that it has refused.
fn has_return_url(step: &Step, model: &PageModel) -> bool {
    let (Some(path), Ok(url)) = (wanted_path(step), Url::parse(&model.dom.url)) else {
        return false;
    };
    path != "/" && url.query_pairs().any(|(_, value)| value.contains(&path))
}

/// Whether the step asked for something else, and got a form for a name and password.
fn is_sent_to_sign_in(step: &Step, model: &PageModel) -> bool {
    let Some(form) = pages::login_wall(model).filter(|form| form.user.is_some()) else {
        return false;
    };
    let has_arrived_elsewhere = wanted_path(step)
        .is_some_and(|path| Url::parse(&model.dom.url).is_ok_and(|url| url.path() != path));
    !step.chosen.gesture.is_return()
        && !pages::leads_to_sign_in(step.before, step.chosen.control)
        && (has_arrived_elsewhere || form.is_evident(model) || !pages::has_app_controls(model))
}

/// A page may well break without its session. That is shown, but fails no run. A server may not.
pub(super) fn excuse_faults(page: &mut Page) {
    let mut raw_faults = page.take_raw_faults();
    raw_faults.retain(|raw| raw.fault.severity == Severity::Failure);
    let faults = raw_faults.iter_mut().map(|RawFault { fault, .. }| fault);
    for fault in faults.filter(|fault| fault.kind != "server_error") {
        (fault.kind, fault.severity) = ("signed_out".into(), Severity::Warning);
    }
    page.put_back_raw_faults(raw_faults);
}
