//! The actions that a page's controls allow.

use rustc_hash::FxHashMap;
use statewalk_core::screen::mask;
use statewalk_core::{Fingerprint, Offer};

use crate::locator::{Locator, count, locate_all, quote};
use crate::reading::{Control, Evidence, Reading};
use crate::site::Origin;

/// Text comes early, since buttons often act on it.
const PRIOR_OF_TYPING: f32 = 1.5;
const PRIOR_OF_A_STYLE_CUE: f32 = 0.8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Gesture {
    Click,
    Type { text: &'static str, enter: bool },
    Select { option: usize },
}

/// How to carry out an offer on the page that it was read from.
#[derive(Clone, Debug)]
pub(crate) struct Move {
    pub key: String,
    pub control: usize,
    pub gesture: Gesture,
}

pub(crate) fn offers(reading: &Reading, origin: &Origin) -> (Vec<Offer>, Vec<Move>) {
    let located = reading.controls.iter().zip(locate_all(reading, origin)).enumerate();
    let all = located.flat_map(|(index, (control, locator))| {
        gestures(control, &locator).into_iter().map(move |(gesture, verb, label)| {
            let key = format!("{verb} {}", locator.key);
            let offer = Offer {
                key: key.clone(),
                label,
                look: Fingerprint::of(verb.split(' ').next().unwrap_or(""))
                    .and(control.look.into()),
                // The fifth "Delete" of a list promises less than the first.
                prior: prior(control, &gesture) / locator.place as f32,
                withheld: why_withheld(control, origin),
                nature: Default::default(),
            };
            (offer, Move { key, control: index, gesture })
        })
    });
    all.unzip()
}

/// Each gesture, with the start of its key and its whole label.
fn gestures(control: &Control, Locator { label, .. }: &Locator) -> Vec<(Gesture, String, String)> {
    if let Some(options) = &control.options {
        let mut seen = FxHashMap::default();
        let choices = options.iter().map(|option| {
            let words = mask::words(&option.label);
            // Options such as "10", "25" and "50" differ only by what masking takes out.
            let is_plain = words == option.label && count(&mut seen, &words) == 1;
            let which = if is_plain { quote(&words) } else { option.index.to_string() };
            let label = format!("select {} in {label}", quote(&option.label));
            (Gesture::Select { option: option.index }, format!("select {which} in"), label)
        });
        return choices.collect();
    }
    let Some(text_type) = control.text_type.as_deref() else {
        return vec![(Gesture::Click, "click".into(), format!("click {label}"))];
    };
    let text = sample_text(text_type);
    let typing = format!("type {} into {label}", quote(text));
    let mut all = vec![(Gesture::Type { text, enter: false }, "type".into(), typing.clone())];
    if text_type != "multiline" {
        all.push((
            Gesture::Type { text, enter: true },
            "enter".into(),
            format!("{typing} and press Enter"),
        ));
    }
    all
}

fn sample_text(text_type: &str) -> &'static str {
    match text_type {
        "email" => "walker@example.com",
        "url" => "https://example.com",
        "tel" => "2025550142",
        "number" => "2",
        "password" => "Walk-2-states",
        _ => "statewalk",
    }
}

fn prior(control: &Control, gesture: &Gesture) -> f32 {
    match gesture {
        Gesture::Type { .. } => PRIOR_OF_TYPING,
        _ if control.evidence == Evidence::Style => PRIOR_OF_A_STYLE_CUE,
        _ => 1.0,
    }
}

fn why_withheld(control: &Control, origin: &Origin) -> Option<String> {
    let href = control.href.as_deref()?;
    let stays = origin.holds(href) || href.starts_with("javascript:") || href.starts_with("data:");
    (!stays).then(|| "it leads out of the app".into())
}
