//! The flags that would take a web app's next run further than this one got.

use std::collections::BTreeSet;

use statewalk_core::Record;
use statewalk_heuristics::words::{Topic, topics_in};

use crate::auth::{GUESSES_A_CODE, GUESSES_A_PASSWORD};
use crate::scope::{EXCLUDED, NOT_INCLUDED};

/// The options that a run needs again, but that sign nobody in.
const NO_CREDENTIALS: [&str; 3] = ["--serve-command", "--reset-command", "[values]"];

/// What to do and why, the most useful first. Flags stand between backticks.
pub fn advice(record: &Record) -> Vec<(&'static str, &'static str)> {
    let needs = record.info.settings["needs"].as_array().into_iter().flatten();
    let needs = Vec::from_iter(needs.filter_map(|flag| flag.as_str()));
    let actions = &record.graph.actions;
    let reasons = BTreeSet::from_iter(actions.iter().filter_map(|it| it.withheld.as_deref()));
    let has_withheld = |these: [&str; 2]| these.iter().any(|why| reasons.contains(why));
    let offers_signing_in = || {
        let labels = BTreeSet::from_iter(actions.iter().map(|action| &*action.label));
        let mut names = labels.iter().filter_map(|label| label.rsplit('"').nth(1));
        names.any(|name| topics_in(name).has(Topic::SignIn))
    };
    let all = [
        (
            needs.iter().all(|flag| NO_CREDENTIALS.contains(flag)) && offers_signing_in(),
            "Let it sign in",
            "The app offers to sign in, and the run had no account. Name a test account with `--login`, and put its password in `STATEWALK_PASSWORD`.",
        ),
        (
            record.has_left_data && record.has_given_up() && !needs.contains(&"--reset-command"),
            "Let it restore the app's data",
            "The run changed the app's data, and could not get back to some controls. `--reset-command` names a command that restores the data before each fresh start.",
        ),
        (
            has_withheld([GUESSES_A_CODE, GUESSES_A_PASSWORD]),
            "Give it the password or code that a form asks for",
            "statewalk never guesses one. Give it by the field's label, under `[values]` in `statewalk.toml`.",
        ),
        (
            has_withheld([EXCLUDED, NOT_INCLUDED]),
            "Allow it more of the app",
            "Some controls lie outside what the run's `--include` and `--exclude` options allow.",
        ),
    ];
    all.into_iter().filter(|it| it.0).map(|(_, what, why)| (what, why)).collect()
}
