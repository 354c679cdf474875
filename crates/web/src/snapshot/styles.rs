//! Groups elements by style signature, and asks the models which events they take.

use std::fs;
use std::time::Instant;

use rustc_hash::FxHashMap;
use statewalk_style::{EncodedStyle, Event, JudgedMarkup, Model, Shape, Style};

use super::dom::{Control, DomSnapshot, NewMarkup, Prediction};
use crate::{Error, Settings, Strategy};

/// An endless page keeps making shapes, so the cache of predictions is cleared at this size.
const MAX_PREDICTIONS: usize = 100_000;
/// Nothing is predicted of further markups. The largest design in the corpus has under a tenth as many.
const MAX_MARKUPS: usize = 100_000;

pub(crate) struct StyleClassifier {
    model: Model,
    strategy: Strategy,
    /// See [`Settings::look_distance`].
    distance: usize,
    /// By the signature that the page's script has computed.
    known: FxHashMap<u32, KnownStyle>,
    /// As in the StyleX paper: the first style of each group of similar ones, with its signature.
    representatives: Vec<(u32, Style)>,
    predictions: FxHashMap<(u32, Shape, Event), Prediction>,
    /// By the hash that the page's script has computed.
    markups: FxHashMap<u32, JudgedMarkup>,
}

struct KnownStyle {
    /// The signature of the first style that it is similar to.
    group: u32,
    encoded: EncodedStyle,
}

impl StyleClassifier {
    pub fn new(settings: &Settings) -> Result<Self, Error> {
        let path = || settings.model.clone().unwrap_or("built in".into());
        let bad = |reason: String| Error::BadModel { path: path(), reason };
        let model = match &settings.model {
            Some(path) => Model::from_bytes(&fs::read(path).map_err(|why| bad(why.to_string()))?),
            None => Model::built_in(),
        };
        let model = model.map_err(|why| bad(why.to_string()))?;
        let (known, representatives, predictions, markups) = Default::default();
        let (strategy, distance) = (settings.strategy, settings.look_distance);
        Ok(Self { model, strategy, distance, known, representatives, predictions, markups })
    }

    /// Learns the snapshot's new styles. Gives each control its predictions and its group's
    /// signature.
    pub fn classify(&mut self, dom: &mut DomSnapshot) {
        let started = Instant::now();
        for (hash, style) in std::mem::take(&mut dom.styles) {
            self.learn(hash, style);
        }
        dom.markups.drain(..).for_each(|markup| self.judge(markup));
        if self.predictions.len() > MAX_PREDICTIONS {
            self.predictions.clear();
        }
        for control in &mut dom.controls {
            let Some(signature) = self.known.get(&control.signature) else { continue };
            let judged = control.markup.and_then(|hash| self.markups.get(&hash));
            if let Some((model, judged)) = self.model.markup().zip(judged) {
                control.predictions = Event::ALL.map(|event| {
                    let chance = model.balanced_probability(event, judged);
                    Some(Prediction { chance, is_positive: chance >= 0.5 })
                });
            } else if let Some(shape) = control.shape {
                control.predictions = Event::ALL.map(|event| {
                    let predict = || {
                        let chance = self.model.probability(event, &signature.encoded, shape);
                        Prediction { chance, is_positive: chance >= self.model.threshold(event) }
                    };
                    let key = (control.signature, shape, event);
                    needs_prediction(self.strategy, event, control)
                        .then(|| *self.predictions.entry(key).or_insert_with(predict))
                });
            }
            control.signature = signature.group;
        }
        let millis = dom.feature_millis + started.elapsed().as_secs_f64() * 1000.0;
        tracing::debug!(millis, "judged looks");
    }

    fn judge(&mut self, (hash, parent, tokens): NewMarkup) {
        let Some(model) = self.model.markup() else { return };
        if !self.markups.contains_key(&hash) && self.markups.len() < MAX_MARKUPS {
            let judged = model.judge(&tokens, parent.and_then(|it| self.markups.get(&it)));
            self.markups.insert(hash, judged);
        }
    }

    fn learn(&mut self, hash: u32, style: Style) {
        if self.known.contains_key(&hash) {
            return;
        }
        let encoded = self.model.encode(&style);
        let alike =
            self.representatives.iter().find(|(_, first)| first.distance(&style) <= self.distance);
        let group = alike.map_or(hash, |(first, _)| *first);
        if alike.is_none() && self.distance > 0 {
            self.representatives.push((hash, style));
        }
        self.known.insert(hash, KnownStyle { group, encoded });
    }
}

/// Whether the strategy needs a prediction for this event of this control.
fn needs_prediction(strategy: Strategy, event: Event, control: &Control) -> bool {
    match strategy {
        Strategy::Default => control.guesses.iter().any(|guess| guess.event() == Some(event)),
        Strategy::Def | Strategy::Rnd => false,
        Strategy::StylexClick => event == Event::Click,
        Strategy::StylexEvents => true,
    }
}
