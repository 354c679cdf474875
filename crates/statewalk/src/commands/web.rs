//! `statewalk web`.

use std::mem::take;

use statewalk_core::{RunInfo, explore};
use statewalk_web::{Settings, WebApp};

use super::{Start, failing_kinds};
use crate::access::with_access;
use crate::args::WebArguments;
use crate::config::{Config, either, or_key};
use crate::exit::{Error, Exit};
use crate::recorder::Recorder;

pub fn web(flags: WebArguments) -> Result<Exit, Error> {
    let mut config = Config::load(flags.run.config.as_deref())?;
    let Start { budget, seed, folder } = Start::new(flags.run, &mut config)?;
    let level = either(flags.level, config.level.take()).unwrap_or_default();
    let (defaults, knowledge) = (Settings::default(), flags.knowledge);
    let settings = Settings {
        subject: flags.subject,
        browser: flags.window.browser.or(config.browser.take()).unwrap_or(defaults.browser),
        headed: flags.window.headed || config.headed,
        viewport: either(flags.viewport, config.viewport.take()).unwrap_or(defaults.viewport),
        hang_after_millis: either(flags.hang_after, config.hang_after.take())
            .map_or(defaults.hang_after_millis, |span| span.0.as_millis() as u64),
        fail_on: failing_kinds(flags.fail_on, take(&mut config.fail_on)),
        level: level.to_string(),
        include: or_key(knowledge.include, take(&mut config.include.0)),
        include_selectors: or_key(knowledge.include_selector, take(&mut config.include_selector.0)),
        // One more exclusion must not lift those that protect the app.
        exclude: [take(&mut config.exclude.0), knowledge.exclude].concat(),
        exclude_selectors: [take(&mut config.exclude_selector.0), knowledge.exclude_selector]
            .concat(),
        ignore: or_key(knowledge.ignore, take(&mut config.ignore.0)),
        cover_dependencies: knowledge.cover_dependencies || config.cover_dependencies,
        invariants: or_key(knowledge.invariant, take(&mut config.invariant.0)),
        ..defaults
    };
    let settings = with_access(settings, flags.access, &config)?;
    let subject = settings.subject.clone();

    let mut app = WebApp::start(settings, budget.clone())?;
    let settings = serde_json::to_value(app.settings()).map_err(Error::saving)?;
    let info = RunInfo { target: "web".into(), subject, seed, settings };
    let mut recorder = Recorder::new(folder);
    let ending = explore(&mut app, info, level, &budget, &mut recorder);
    drop(app);
    recorder.finish(ending.map_err(Error::from))
}
