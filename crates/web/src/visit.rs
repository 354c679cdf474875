//! One browser's stay in the app: opening it, acting in it, and saying where that leads.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Instant;

use statewalk_core::baseline::{Description, OWN, TYPED};
use statewalk_core::screen::mask;
use statewalk_core::{Observation, Outcome};
use statewalk_heuristics::secrets::keys_among;

use crate::browser::{Arrival, Exchange, Page, Trouble};
use crate::deployment::Commons;
use crate::hands::{Hands, Hindrance, Note};
use crate::looks::Looks;
use crate::offers::{self, Gesture, Means, Move, Questions};
use crate::scene::{Rules, Scene, Transcript, quote};
use crate::sign_in::{Session, Step};
use crate::tracer::Tracer;
use crate::{Secrets, Settings, Strategy};

/// What is known of the app, whichever browser shows it.
pub(crate) struct Visitor {
    pub rules: Rules,
    pub session: Session,
    pub secrets: Arc<Secrets>,
    pub questions: Questions,
    /// The latest scene shows a secret, so there must be no picture of it.
    pub shows_secret: bool,
    /// While tests are exported, what the hands have done.
    pub notes: Option<Vec<Note>>,
    /// From the next time that the app is entered, typed text is traced.
    pub wants_tracing: bool,
    tracer: Option<Tracer>,
    commons: Arc<Commons>,
    /// See [`Commons::next_serial`].
    serial: u32,
    invariants: Vec<String>,
    strategy: Strategy,
    looks: Looks,
    scene: Option<Scene>,
    /// One for each offer of the latest observation. `None` for one that has gone since.
    moves: Vec<Option<Move>>,
}

impl Visitor {
    pub fn new(
        settings: &Settings,
        rules: Rules,
        session: Session,
        looks: Looks,
        commons: Arc<Commons>,
    ) -> Self {
        commons.session().workers += 1;
        Self {
            strategy: settings.strategy,
            looks,
            rules,
            session,
            secrets: commons.secrets(),
            commons,
            questions: Questions::default(),
            serial: 0,
            shows_secret: false,
            notes: None,
            wants_tracing: false,
            tracer: None,
            invariants: settings.invariants.clone(),
            scene: None,
            moves: Vec::new(),
        }
    }

    /// Goes on from the app's first page, signing in if need be.
    pub fn enter(&mut self, page: &mut Page, start: &str) -> Result<Outcome, Trouble> {
        self.tracer = self.wants_tracing.then(Tracer::default);
        self.advance_serial(self.tracer.is_some());
        let entered = self.enter_session(page, start);
        let scene = self.with_new_secrets(page, entered)?;
        page.set_lenient(false);
        self.commons.session().note_scene(&scene, None);
        self.observe(page, scene, true).map(Outcome::Arrived)
    }

    fn advance_serial(&mut self, is_spent: bool) {
        self.serial = match &mut self.tracer {
            Some(tracer) if is_spent => tracer.next_serial(),
            Some(_) => self.serial,
            None => self.commons.next_serial(self.serial, is_spent),
        };
    }

    fn enter_session(&mut self, page: &mut Page, start: &str) -> Result<Scene, Trouble> {
        let Self { rules, looks, notes, .. } = self;
        let mut hands = Hands { page, rules, looks, serial: 0, notes: notes.as_mut() };
        self.session.enter(&mut hands, &self.commons, start)
    }

    /// Comes before a reset throws the page away.
    pub fn leave(&mut self, page: &mut Page) {
        self.session.leave(page, &self.commons);
        self.secrets = self.commons.secrets();
    }

    /// At the end of the run: why it cannot be taken to have got into the app, and what would help.
    pub fn why_signed_out(&self, earlier: &[String]) -> Option<String> {
        let reason = self.session.why_signed_out(&self.commons.session(), earlier)?;
        let (initial, rest) = reason.split_at_checked(1)?;
        Some(self.scrubbed(format!("{}{rest}.", initial.to_uppercase())))
    }

    /// Whether other workers use the same server.
    pub fn has_company(&self) -> bool {
        self.commons.session().workers > 1
    }

    /// Takes in the tokens that the page has been given outside a step.
    pub fn learn_secrets(&mut self, page: &mut Page) {
        // If the page is in trouble, the reset finds that out.
        _ = self.session.catch_up(page, &self.commons);
        self.secrets = self.commons.secrets();
    }

    /// Comes before anything that the page has said is passed on, since it may show a new token.
    fn with_new_secrets<T>(
        &mut self,
        page: &mut Page,
        result: Result<T, Trouble>,
    ) -> Result<T, Trouble> {
        if result.is_err() {
            self.session.rescue(page, &self.commons);
        }
        self.secrets = self.commons.secrets();
        result.map_err(|trouble| match trouble {
            Trouble::SignIn(reason) => Trouble::SignIn(self.scrubbed(reason)),
            other => other,
        })
    }

    /// The server is as it was at first, and will take any form.
    pub fn forget_forms(&mut self) {
        self.serial = 0;
        self.commons.forget_forms();
    }

    pub fn key_of(&self, offer: usize) -> Option<&str> {
        Some(&self.moves.get(offer)?.as_ref()?.offer.key)
    }

    /// The place and label of the first such offer.
    pub fn find(&self, is_wanted: impl Fn(&Move) -> bool) -> Option<(usize, String)> {
        let mut moves = self.moves.iter().enumerate();
        moves.find_map(|(place, each)| {
            Some((place, each.as_ref().filter(|each| is_wanted(each))?.offer.label.clone()))
        })
    }

    pub fn scene(&self) -> Option<&Scene> {
        self.scene.as_ref()
    }

    pub fn url(&self) -> &str {
        self.scene().map_or("", |scene| &scene.reading.url)
    }

    /// `requests` are those of the step that led here, each with its status.
    pub fn describe(&self, requests: &[Exchange]) -> Option<Description> {
        let origin = &self.rules.scope.origin;
        let Transcript { lines, lists } = self.scene.as_ref()?.transcript(origin);
        let stored = |line: String| {
            let line = self.scrubbed(line);
            self.tracer.as_ref().map_or_else(|| line.clone(), |tracer| tracer.mark(&line).into())
        };
        let request = |Exchange { method, url, status }: &Exchange| {
            let route =
                mask::route(&stored(origin.shorten(url)).replace(OWN, "*").replace(TYPED, "*"));
            // Another server of the site may have another port next time, too.
            let path = route.split_once("://").and_then(|(_, rest)| Some(&rest[rest.find('/')?..]));
            format!("{method} {} {status}", path.unwrap_or(&route))
        };
        Some(Description {
            lines: lines.into_iter().map(stored).collect(),
            lists,
            aliases: self.aliases(),
            keys: self.moves.iter().map(|each| each.as_ref()?.lasting_key.clone()).collect(),
            requests: BTreeSet::from_iter(requests.iter().map(request)).into_iter().collect(),
            has_written: requests.iter().any(Exchange::is_a_write),
        })
    }

    /// The keys that the offers on typed text would have without the tracer's tokens.
    fn aliases(&self) -> Vec<(usize, String)> {
        let Some((tracer, scene)) = self.tracer.as_ref().zip(self.scene.as_ref()) else {
            return Vec::new();
        };
        let alias = |each: &Move| {
            let name = &scene.reading.controls.get(each.control)?.name;
            let plain = Some(tracer.without_tokens(name)).filter(|plain| plain != name)?;
            let [traced, plain] = [name, &plain].map(|name| quote(&mask::words(name)));
            let (key, _place) = each.offer.key.rsplit_once(' ')?;
            Some(format!("{} 1", key.replacen(&traced, &plain, 1)))
        };
        self.moves
            .iter()
            .enumerate()
            .filter_map(|(at, each)| Some((at, alias(each.as_ref()?)?)))
            .collect()
    }

    pub fn act(&mut self, page: &mut Page, offer: usize) -> Result<Outcome, Trouble> {
        let started = Instant::now();
        let mut attempt = self.attempt(page, offer);
        if matches!(attempt, Err(Hindrance::Replaced)) {
            self.find_moves_again(page)?;
            attempt = self.attempt(page, offer);
        }
        let (chosen, arrival) = match attempt {
            Ok(done) => done,
            Err(Hindrance::Refused(reason)) => return Ok(Outcome::Refused(self.scrubbed(reason))),
            Err(Hindrance::Replaced) => {
                return Ok(Outcome::Refused("it went away by itself".into()));
            }
            Err(Hindrance::Trouble(trouble)) => return self.with_new_secrets(page, Err(trouble)),
        };
        let has_sent_a_form = matches!(chosen.gesture, Gesture::Fill { .. }) && page.has_written();
        self.advance_serial(has_sent_a_form);
        let variants = self.questions.learn(&chosen, page.questions_asked());
        let checked = self.check_session(page, &chosen, &arrival, started);
        let (is_signed_in, scene) = self.with_new_secrets(page, checked)?;
        let (scene, reacted) = match (scene, arrival) {
            // The action stays untried. A reset gets back in, and offers it again or withholds it.
            _ if !is_signed_in => {
                self.shows_secret = true;
                return Ok(Outcome::Aborted);
            }
            (Some(scene), Arrival::Settled { reacted }) => (scene, reacted),
            (_, Arrival::Blocked(place)) => return Ok(Outcome::Left(self.scrubbed(place))),
            (_, Arrival::ErrorPage(401)) if self.rules.has_account => {
                return Ok(Outcome::Left("a lost session".into()));
            }
            _ => return Ok(self.lost()),
        };
        // A script changes the route without any request that could be stopped.
        let url = &scene.reading.url;
        let has_moved = self.scene.as_ref().is_none_or(|before| before.reading.url != *url);
        let is_blank_popup = scene.reading.is_popup && !url.starts_with("http");
        if has_moved && !is_blank_popup && self.rules.scope.why_closed(url).is_some() {
            return Ok(Outcome::Left(self.scrubbed(self.rules.scope.origin.shorten(url))));
        }
        if let Some((tracer, before)) = self.tracer.as_mut().zip(self.scene.as_ref()) {
            let has_typed = matches!(chosen.gesture, Gesture::Fill { .. } | Gesture::Type { .. });
            if has_typed && !has_moved {
                let values = &self.rules.values;
                tracer.note_typing(before, &scene, |field| {
                    values.traced_text_for(field, self.serial)
                });
            }
            tracer.note_values(&scene);
        }
        let way = self.scene.as_ref().map(|before| (before, chosen.control));
        self.commons.session().note_scene(&scene, way);
        Ok(Outcome::Arrived(Observation { variants, ..self.observe(page, scene, reacted)? }))
    }

    /// Whether the session has outlived the action, and the scene that it has led to, if any.
    fn check_session(
        &mut self,
        page: &mut Page,
        chosen: &Move,
        arrival: &Arrival,
        started: Instant,
    ) -> Result<(bool, Option<Scene>), Trouble> {
        let Self { rules, looks, notes, .. } = self;
        let mut hands = Hands { page, rules, looks, serial: 0, notes: notes.as_mut() };
        let has_page = matches!(arrival, Arrival::Settled { .. });
        let mut scene = has_page.then(|| hands.observe()).transpose()?;
        let Some(before) = &self.scene else { return Ok((true, scene)) };
        let step = Step { before, chosen, arrival, started };
        let is_signed_in = self.session.survives(&mut hands, &self.commons, &step, &mut scene)?;
        page.set_lenient(false);
        Ok((is_signed_in, scene))
    }

    fn attempt(&mut self, page: &mut Page, offer: usize) -> Result<(Move, Arrival), Hindrance> {
        let chosen = self.moves.get(offer).cloned().flatten();
        let (Some(scene), Some(chosen)) = (&self.scene, chosen) else {
            return Err(Hindrance::Replaced);
        };
        if let Some(reason) = &chosen.offer.withheld {
            return Err(Hindrance::Refused(reason.clone()));
        } else if let Some(reason) = self.commons.session().why_withheld(scene, &chosen) {
            return Err(Hindrance::Refused(reason.into()));
        }
        let mut hands = Hands {
            page,
            rules: &self.rules,
            looks: &mut self.looks,
            serial: self.serial,
            notes: self.notes.as_mut(),
        };
        let arrival = hands.perform(scene, chosen.control, &chosen.gesture, chosen.declines)?;
        Ok((chosen, arrival))
    }

    pub fn observe_again(&mut self, page: &mut Page) -> Result<Observation, Trouble> {
        let scene = self.hands(page).observe()?;
        self.learn_secrets(page);
        self.observe(page, scene, true)
    }

    /// The engine's offers keep their places, and point at the page's new elements.
    fn find_moves_again(&mut self, page: &mut Page) -> Result<(), Trouble> {
        let mut scene = self.hands(page).observe()?;
        let moves = self.moves_in(&mut scene).into_iter();
        let mut fresh: rustc_hash::FxHashMap<String, Move> =
            moves.map(|each| (each.offer.key.clone(), each)).collect();
        for old in &mut self.moves {
            *old = old.take().and_then(|old| fresh.remove(&old.offer.key));
        }
        self.scene = Some(scene);
        Ok(())
    }

    fn observe(
        &mut self,
        page: &mut Page,
        mut scene: Scene,
        reacted: bool,
    ) -> Result<Observation, Trouble> {
        let origin = &self.rules.scope.origin;
        if origin.holds(&scene.reading.url) {
            page.check(&self.invariants)?;
        }
        let mut screen = scene.reading.screen(origin);
        let texts = screen.widgets.iter().flat_map(|own| [&*own.name, &own.text, &own.value]);
        let keys = keys_among(texts);
        // For this screen only, so that what is scrubbed does not depend on the way here.
        if !keys.is_empty() {
            Arc::make_mut(&mut self.secrets).add(&keys);
        }
        self.shows_secret = false;
        for widget in &mut screen.widgets {
            for text in [&mut widget.name, &mut widget.text, &mut widget.value] {
                self.shows_secret |= self.secrets.scrub(text);
            }
        }
        self.secrets.scrub(&mut screen.title);
        self.secrets.scrub(&mut screen.route);
        let moves = self.moves_in(&mut scene);
        let offers = moves.iter().map(|each| each.offer.clone()).collect();
        (self.moves, self.scene) = (moves.into_iter().map(Some).collect(), Some(scene));
        Ok(Observation { screen, candidates: offers, reacted, variants: Vec::new() })
    }

    fn moves_in(&self, scene: &mut Scene) -> Vec<Move> {
        let values = &self.rules.values;
        scene.give_lasting_keys(self.tracer.as_ref());
        self.session.withhold_controls(scene, values, &self.commons.session());
        let means = Means {
            values,
            serial: self.serial,
            strategy: self.strategy,
            has_server: !self.rules.scope.is_served,
            earlier: self.scene.as_ref(),
            sections: &self.commons.sections,
        };
        let mut moves = offers::moves(scene, means);
        for each in &mut moves {
            self.secrets.scrub(&mut each.offer.key);
            self.secrets.scrub(&mut each.offer.label);
            if let Some(tracer) = &self.tracer {
                each.offer.label = tracer.without_tokens(&each.offer.label);
            }
            each.lasting_key.iter_mut().for_each(|key| _ = self.secrets.scrub(key));
        }
        self.session.withhold_moves(scene, &mut moves, values, &self.commons.session());
        self.questions.add_variants(&mut moves);
        moves
    }

    /// An error page is not read, and may well list cookies and passwords.
    pub fn lost(&mut self) -> Outcome {
        self.shows_secret = !self.secrets.is_empty();
        Outcome::Lost
    }

    fn hands<'a>(&'a mut self, page: &'a mut Page) -> Hands<'a> {
        Hands {
            page,
            rules: &self.rules,
            looks: &mut self.looks,
            serial: self.serial,
            notes: self.notes.as_mut(),
        }
    }

    pub fn scrubbed(&self, mut text: String) -> String {
        self.secrets.scrub(&mut text);
        text
    }
}
