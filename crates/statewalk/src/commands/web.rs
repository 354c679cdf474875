//! `statewalk web`.

use statewalk_core::baseline::Afterwards;
use statewalk_web::{Settings, Strategy};

use super::browsers::{Browsers, worker_count};
use super::web_baseline::{check_with, level_and_masks, settings_in};
use super::{Start, failing_kinds, no_subject_named};
use crate::access::{remote, require, with_access};
use crate::address;
use crate::args::{BrowserArguments, HeuristicsArguments, MaskArguments, WebArguments};
use crate::config::{Config, either, joined, or_key};
use crate::exit::{Error, Exit};
use crate::recorder::Recorder;

pub fn web(flags: WebArguments) -> Result<Exit, Error> {
    let mut config = Config::load(flags.run.config.as_deref())?;
    let subject = (flags.subject.as_deref().map(address::subject).or(config.web.clone()))
        .ok_or_else(|| no_subject_named("a URL, folder or file", "web"))?;
    let mut start = Start::new(flags.run, &mut config, "web")?;
    let baseline = start.baseline.take();
    // What a baseline holds stands in for the defaults.
    let base = baseline.as_ref().map(settings_in).transpose()?.unwrap_or_default();
    let remote = remote(&flags.window, &config)?;
    let (needed, BrowserArguments { browser, headed, .. }) = (base.needs.clone(), flags.window);
    let strategy = flags.strategy.or(config.strategy.take().and_then(|key| key.0.for_the_web()));
    if baseline.is_some() && strategy.is_some_and(|chosen| chosen != base.strategy) {
        return Err(Error::BadInput(format!(
            "the baseline was recorded with the strategy {}, and another would miss its steps. Leave out --strategy and its key, or --baseline",
            base.strategy
        )));
    }
    let usual_level = strategy.filter(|_| baseline.is_none()).map(Strategy::usual_level);
    let level = either(flags.level, config.level.take()).or(usual_level);
    let model = flags.model.or(config.model.take()).or(base.model.clone());
    let settings = Settings {
        subject,
        browser: browser.or(config.browser.take()).unwrap_or(base.kind_of_browser().into()),
        headed: headed || config.headed,
        remote,
        viewport: either(flags.viewport, config.viewport.take()).unwrap_or(base.viewport),
        hang_after_millis: either(flags.hang_after, config.hang_after.take())
            .map_or(base.hang_after_millis, |span| span.0.as_millis() as u64),
        fail_on: joined(base.fail_on.clone(), &failing_kinds(flags.fail_on, &config.fail_on)),
        level: level.map_or(base.level.clone(), |level| level.to_string()),
        strategy: strategy.unwrap_or(base.strategy),
        // The run may be resumed from another folder.
        model: model.map(|file| std::path::absolute(&file).unwrap_or(file)),
        look_distance: flags.look_distance.or(config.look_distance).unwrap_or(base.look_distance),
        ..with_heuristics(base, flags.heuristics, flags.masks, &config)
    };
    let settings = with_access(settings, flags.access, &config)?;
    let workers = worker_count(flags.workers, &mut config);
    if let Some(file) = &baseline {
        require("baseline", &needed, &settings)?;
        return check_with(settings, file, start, workers, Afterwards::Explore);
    }

    let Start { budget, seed, folder, .. } = start;
    let (level, _) = level_and_masks(&settings)?;
    let browsers = Browsers::prepare(workers, settings, &budget)?;
    let info = browsers.run_info(seed)?;
    folder.admit(&info, None)?;
    let mut recorder = Recorder::new(folder);
    let ending = browsers.workers(&budget).explore(info, level, &mut recorder);
    recorder.finish(ending.map_err(Error::from))
}

fn with_heuristics(
    base: Settings,
    flags: HeuristicsArguments,
    masks: MaskArguments,
    config: &Config,
) -> Settings {
    let all = |stored, key: &[String], flag: &[String]| joined(joined(stored, key), flag);
    Settings {
        include: or_key(or_key(flags.include, config.include.0.clone()), base.include),
        include_selectors: or_key(
            or_key(flags.include_selector, config.include_selector.0.clone()),
            base.include_selectors,
        ),
        // One more exclusion must not lift those that protect the app.
        exclude: all(base.exclude, &config.exclude.0, &flags.exclude),
        exclude_selectors: all(
            base.exclude_selectors,
            &config.exclude_selector.0,
            &flags.exclude_selector,
        ),
        masks: all(base.masks, &config.mask.0, &masks.mask),
        mask_selectors: all(base.mask_selectors, &config.mask_selector.0, &masks.mask_selector),
        ignore: joined(base.ignore, &or_key(flags.ignore, config.ignore.0.clone())),
        invariants: joined(base.invariants, &or_key(flags.invariant, config.invariant.0.clone())),
        cover_dependencies: base.cover_dependencies
            || flags.cover_dependencies
            || config.cover_dependencies,
        ..base
    }
}
