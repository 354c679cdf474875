//! Notices that a step has left the browser signed out, and decides whether it was to blame.

use std::time::Instant;

use statewalk_core::Severity;
use url::Url;

use super::renewal::Change;
use super::withholding::action_id;
use super::{Phase, Session, SharedSession, gate};
use crate::browser::{Arrival, Page, Sighting, Traffic, Trouble};
use crate::deployment::Commons;
use crate::hands::Hands;
use crate::offers::{Gesture, Move};
use crate::scene::Scene;

/// An app has few ways to sign out. With more than this, it is the session that does not hold.
const MAX_SIGN_OUTS: usize = 12;
/// A page whose background requests are refused must not be probed after every step.
const MAX_FALSE_ALARMS_ON_A_ROUTE: u32 = 5;

/// What a page shows of being signed out. Each may have another cause, so it only counts where the
/// same page did not show it before.
#[derive(Clone, Copy, Default)]
pub(super) struct Signs {
    pub form: bool,
    pub entrance: bool,
    pub unauthorized: bool,
}

impl Signs {
    pub fn exceed(self, usual: Self) -> bool {
        (self.form && !usual.form)
            || (self.entrance && !usual.entrance)
            || (self.unauthorized && !usual.unauthorized)
    }
}

/// A page, and what it shows to someone who is signed in.
#[derive(Clone)]
pub(super) struct Reference {
    pub url: String,
    pub signs: Signs,
}

/// An action that has just been performed.
pub(crate) struct Step<'a> {
    pub before: &'a Scene,
    pub chosen: &'a Move,
    pub arrival: &'a Arrival,
    pub started: Instant,
}

/// What was seen after a step.
struct Evidence {
    traffic: Traffic,
    change: Change,
    /// The server refused the step's own request, so the session had ended before it.
    was_refused: bool,
}

impl Session {
    pub(super) fn signs(&self, scene: &Scene, unauthorized: bool) -> Signs {
        Signs {
            form: gate::barrier(scene).is_some()
                || self.shows_known_form(scene)
                || self.door.as_ref() == Some(&scene.reading.route)
                || gate::is_second_step(scene, false),
            entrance: self.shows_known_entrance(scene) || gate::offers_sign_in(scene),
            unauthorized,
        }
    }

    /// Returns whether the browser is still signed in. If it is not, only a reset can go on.
    /// `scene` is where the step has led, if to any, and is read again if that was needed.
    pub fn survives(
        &mut self,
        hands: &mut Hands,
        commons: &Commons,
        step: &Step,
        scene: &mut Option<Scene>,
    ) -> Result<bool, Trouble> {
        let traffic = hands.page.traffic();
        // Whatever writes to storage counts as a reaction.
        let has_reacted = !matches!(step.arrival, Arrival::Settled { reacted: false });
        let may_have_changed = if self.has_credentials {
            has_reacted || traffic.has_requested
        } else {
            traffic.has_requested && !hands.rules.scope.is_served
        };
        let change = if may_have_changed {
            self.read_tokens(hands.page, commons)?
        } else {
            Change::default()
        };
        // A server that is down or throttling says nothing about the session.
        let is_telling = may_have_changed && !hands.page.servers().are_disturbed;
        let Some(home) = self.home.clone().filter(|_| is_telling) else { return Ok(true) };

        // A 401 that is followed by a new token is how many apps renew theirs.
        let unauthorized = traffic.was_unauthorized && !change.is_renewed;
        let now = scene.as_ref().map(|scene| self.signs(scene, false)).unwrap_or_default();
        let is_new = (now.form || now.entrance) && now.exceed(self.signs(step.before, false));
        let is_denied = matches!(step.arrival, Arrival::ErrorPage(401 | 403));
        let id = action_id(step.before, step.chosen);
        commons.session().note_calls(&id, traffic);
        let route = &step.before.reading.route;
        let is_turned_away = is_new && scene.as_ref().is_some_and(|it| is_turned_away(step, it));
        let needs_probe = {
            let shared = commons.session();
            let false_alarms = |key: &str| shared.false_alarms.get(key).copied().unwrap_or(0);
            let is_alarming = is_new
                || is_denied
                || change.is_removed
                || change.has_expired
                || (unauthorized
                    && !home.signs.unauthorized
                    && false_alarms(route) < MAX_FALSE_ALARMS_ON_A_ROUTE);
            (is_alarming && false_alarms(&id) == 0)
                || (is_turned_away && unauthorized)
                || shared.suspects.contains(&id)
        };

        if !self.outlasts_the_page {
            match scene.take_if(|scene| self.shows_known_form(scene) && traffic.has_loaded_a_page) {
                Some(form) => *scene = Some(self.sign_in_midway(hands, commons, form)?),
                None if scene.as_ref().is_some_and(|scene| self.shows_known_form(scene)) => {
                    let evidence = Evidence::gather(hands.page, step, None, traffic, change);
                    return self.lose(hands, commons, step, &evidence, &home).map(|()| false);
                }
                None => {}
            }
        } else if needs_probe {
            let evidence = Evidence::gather(hands.page, step, scene.as_ref(), traffic, change);
            // A first page that is public may look the same to everyone.
            let second = self.last_page.clone().filter(|_| is_turned_away && !self.is_wanted());
            for reference in [home.clone()].into_iter().chain(second) {
                let is_gone = self.probe(hands, commons, &reference, scene.is_some())?;
                if is_gone.unwrap_or(scene.as_ref().is_some_and(|it| self.shows_known_form(it))) {
                    return self.lose(hands, commons, step, &evidence, &reference).map(|()| false);
                }
            }
            if scene.is_some() {
                *scene = Some(hands.observe()?);
            }
            let is_doubtful = is_turned_away && (unauthorized || !self.is_home_private);
            if let Some(form) = scene.take_if(|it| is_doubtful && self.shows_known_form(it)) {
                // Signing in again has not helped, and each try may count towards a lockout.
                let mut shared = commons.session();
                if self.is_invited(&shared) && shared.strikes.contains_key(&id) {
                    return Err(self.give_up(&mut shared, "the app keeps asking to sign in"));
                }
                drop(shared);
                self.lose(hands, commons, step, &evidence, &home)?;
                self.sign_in_midway(hands, commons, form)?;
                self.phase = Phase::SignedIn;
                return Ok(false);
            }
            let mut shared = commons.session();
            if is_turned_away && unauthorized && !self.is_wanted() && shared.survived.contains(&id)
            {
                return Err(self.give_up(&mut shared, "the app has stopped taking the session"));
            }
            shared.suspects.remove(&id);
            *shared.false_alarms.entry(id.clone()).or_default() += 1;
            *shared.false_alarms.entry(route.clone()).or_default() += u32::from(unauthorized);
            self.last_write = None;
        }

        self.save_tokens();
        let mut shared = commons.session();
        shared.was_turned_away |= is_turned_away || is_denied;
        if unauthorized && (is_turned_away || !traffic.has_loaded_a_page) {
            shared.refused.insert(id);
        } else if !is_turned_away && !is_denied && !unauthorized {
            if traffic.has_requested && !is_return(step) {
                shared.answered += 1;
                shared.refused.clear();
                self.note_good_step(&shared);
                self.last_write = None;
            }
            if let Some(scene) = scene.as_ref().filter(|_| traffic.has_loaded_a_page && !now.form)
                && !scene.reading.was_posted
                && scene.reading.url != home.url
            {
                self.last_page = Some(Reference { url: scene.reading.url.clone(), signs: now });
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
        hands: &mut Hands,
        commons: &Commons,
        form: Scene,
    ) -> Result<Scene, Trouble> {
        let mut saved = self.state.clone();
        let scene = self.sign_in(hands, commons, form)?;
        saved.renew_from(&self.state);
        self.state = saved;
        Ok(scene)
    }

    /// Whether the page now shows that the session is gone, if that can be found out. With
    /// `keeps_page`, it is opened in another tab.
    fn probe(
        &mut self,
        hands: &mut Hands,
        commons: &Commons,
        reference: &Reference,
        keeps_page: bool,
    ) -> Result<Option<bool>, Trouble> {
        let (faults, windows) = (hands.page.take_sightings(), hands.page.windows());
        let action = hands.page.action_number();
        hands.page.set_lenient(true);
        let mut observe = || {
            let is_open = if !keeps_page {
                match hands.page.open(&reference.url)? {
                    Arrival::Settled { .. } => true,
                    Arrival::Blocked(_) | Arrival::ErrorPage(401 | 403) => false,
                    _ => return Ok(None),
                }
            } else if hands.page.open_tab(&reference.url)? {
                hands.page.settle()?;
                hands.page.windows() > windows
            } else {
                return Ok(None);
            };
            if !is_open {
                return Ok(Some(true));
            }
            let (_, signs) = self.look_for_signs(hands, commons)?;
            Ok(Some(signs.exceed(reference.signs)))
        };
        let is_gone = observe();
        if is_gone.is_ok() && hands.page.windows() > windows {
            hands.page.close_popup();
        }
        hands.page.set_lenient(false);
        // The probe's own faults are not the step's, but late ones of the walk may be among them.
        let mut later = hands.page.take_sightings();
        later.retain(|seen| seen.action < action || seen.fault.kind == "server_error");
        hands.page.put_back_sightings(faults);
        hands.page.put_back_sightings(later);
        is_gone
    }

    /// Reads a page that has just been opened.
    pub(super) fn look_for_signs(
        &mut self,
        hands: &mut Hands,
        commons: &Commons,
    ) -> Result<(Scene, Signs), Trouble> {
        let scene = hands.observe()?;
        let change = self.read_tokens(hands.page, commons)?;
        let signs = self.signs(&scene, hands.page.traffic().was_unauthorized && !change.is_renewed);
        Ok((scene, signs))
    }

    /// The session is gone after the step, as `reference` has shown.
    fn lose(
        &mut self,
        hands: &mut Hands,
        commons: &Commons,
        step: &Step,
        evidence: &Evidence,
        reference: &Reference,
    ) -> Result<(), Trouble> {
        self.phase = Phase::SignedOut;
        let is_to_blame = self.assign_blame(&mut commons.session(), step, evidence);
        tracing::debug!(step = step.chosen.offer.label, is_to_blame, "the session is gone");
        // What a control for signing out does wrong by itself is the app's fault.
        if !is_to_blame || evidence.traffic.was_unauthorized {
            excuse_faults(hands.page);
        }
        if commons.session().sign_outs.len() > MAX_SIGN_OUTS {
            return Err(self.give_up(&mut commons.session(), "the session keeps ending"));
        } else if self.is_wanted() || self.has_reset_command {
            return Ok(());
        }
        // The run may end before the next reset, so it must be known now whether there is a way back.
        let faults = hands.page.take_sightings();
        hands.page.close_all_popups();
        let is_back = self.restore(hands, commons, reference)?
            || (self.fall_back() && self.restore(hands, commons, reference)?);
        hands.page.put_back_sightings(faults);
        if is_back {
            self.phase = Phase::SignedIn;
            self.save_tokens();
            return Ok(());
        }
        let label = &step.chosen.offer.label;
        let what = if evidence.was_refused {
            "the session has ended during the run".into()
        } else {
            format!(
                "the session was gone after {label}. If that signs out, keep statewalk from it with --exclude or --exclude-selector"
            )
        };
        Err(self.give_up(&mut commons.session(), &what))
    }

    /// Whether the server still takes the saved session.
    fn restore(
        &mut self,
        hands: &mut Hands,
        commons: &Commons,
        reference: &Reference,
    ) -> Result<bool, Trouble> {
        hands.page.set_lenient(true);
        hands.page.start_afresh(&self.state)?;
        self.held = self.state.clone();
        Ok(self.probe(hands, commons, reference, false)? != Some(true))
    }

    /// Returns whether the step is taken to sign out, and so is never taken again. Where it cannot
    /// be told from a session that timed out, it gets another try with a fresh one.
    fn assign_blame(&mut self, shared: &mut SharedSession, step: &Step, seen: &Evidence) -> bool {
        let id = action_id(step.before, step.chosen);
        let last_write = self.last_write.take();
        if self.note_loss(shared) {
            return false;
        }
        let had_ended = seen.was_refused || seen.change.has_expired || is_return(step);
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

impl Evidence {
    fn gather(
        page: &mut Page,
        step: &Step,
        scene: Option<&Scene>,
        traffic: Traffic,
        change: Change,
    ) -> Self {
        let was_refused = if !traffic.has_loaded_a_page {
            let first = page.first_call_status(step.started);
            first.map_or(traffic.was_unauthorized, |status| matches!(status, 401 | 403))
        } else if let Some(scene) = scene {
            (traffic.was_unauthorized && !traffic.has_written) || promises_to_return(step, scene)
        } else {
            matches!(step.arrival, Arrival::ErrorPage(401 | 403)) && !change.is_removed
        };
        Self { traffic, change, was_refused }
    }
}

fn is_return(step: &Step) -> bool {
    matches!(step.chosen.gesture, Gesture::Back | Gesture::Reload | Gesture::ClosePopup)
}

/// The path that the step asked the server for, if it followed a link or sent a form.
fn wanted_path(step: &Step) -> Option<String> {
    let control = step.before.reading.controls.get(step.chosen.control)?;
    let address = control.href.as_ref().or(control.submits_to.as_ref())?;
    Some(Url::parse(&step.before.reading.url).ok()?.join(address).ok()?.path().into())
}

/// As in `/login?next=/orders`, which a server only says of a page that it has refused.
fn promises_to_return(step: &Step, scene: &Scene) -> bool {
    let (Some(path), Ok(url)) = (wanted_path(step), Url::parse(&scene.reading.url)) else {
        return false;
    };
    path != "/" && url.query_pairs().any(|(_, value)| value.contains(&path))
}

/// Whether the step asked for something else, and got a form for a name and password.
fn is_turned_away(step: &Step, scene: &Scene) -> bool {
    let Some(form) = gate::barrier(scene).filter(|form| form.user.is_some()) else { return false };
    let has_arrived_elsewhere = wanted_path(step)
        .is_some_and(|path| Url::parse(&scene.reading.url).is_ok_and(|url| url.path() != path));
    !is_return(step)
        && !gate::leads_to_sign_in(step.before, step.chosen.control)
        && (has_arrived_elsewhere || form.is_evident(scene) || !gate::has_app_controls(scene))
}

/// A page may well break without its session. That is shown, but fails no run. A server may not.
pub(super) fn excuse_faults(page: &mut Page) {
    let mut sightings = page.take_sightings();
    sightings.retain(|sighting| sighting.fault.severity == Severity::Failure);
    let faults = sightings.iter_mut().map(|Sighting { fault, .. }| fault);
    for fault in faults.filter(|fault| fault.kind != "server_error") {
        (fault.kind, fault.severity) = ("signed_out".into(), Severity::Warning);
    }
    page.put_back_sightings(sightings);
}
