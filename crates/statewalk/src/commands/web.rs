//! `statewalk web`.

use statewalk_core::{RunInfo, explore};
use statewalk_web::{Settings, WebApp};

use super::{Start, failing_kinds};
use crate::args::WebArguments;
use crate::config::{Config, either};
use crate::exit::{Error, Exit};
use crate::recorder::Recorder;

pub fn web(flags: WebArguments) -> Result<Exit, Error> {
    let mut config = Config::load(flags.run.config.as_deref())?;
    let Start { budget, seed, folder } = Start::new(flags.run, &mut config)?;
    let defaults = Settings::default();
    let settings = Settings {
        subject: flags.subject.clone(),
        browser: flags.window.browser.or(config.browser).unwrap_or(defaults.browser),
        headed: flags.window.headed || config.headed,
        viewport: either(flags.viewport, config.viewport).unwrap_or(defaults.viewport),
        hang_after_millis: either(flags.hang_after, config.hang_after)
            .map_or(defaults.hang_after_millis, |span| span.0.as_millis() as u64),
        fail_on: failing_kinds(flags.fail_on, config.fail_on),
    };
    let level = either(flags.level, config.level).unwrap_or_default();

    let mut app = WebApp::start(settings, budget.clone())?;
    let settings = serde_json::to_value(app.settings()).map_err(Error::saving)?;
    let info = RunInfo { target: "web".into(), subject: flags.subject, seed, settings };
    let mut recorder = Recorder::new(folder);
    let ending = explore(&mut app, info, level, &budget, &mut recorder);
    drop(app);
    recorder.finish(ending.map_err(Error::from))
}
