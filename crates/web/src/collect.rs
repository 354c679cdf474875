//! `statewalk model collect`: explores a site, and labels its elements by their listeners, as
//! training data for the models.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use serde_json::json;
use statewalk_core::screen::Level;
use statewalk_core::{
    Budget, Discard, Outcome, RunError, RunInfo, SeenFault, StopReason, Target, explore,
};
use statewalk_style::{Design, Markup, Sample, Shape, Style, properties};
use url::Url;

use crate::browser::{BrowserResult, Browsers, Page};
use crate::scripts::SAMPLER;
use crate::site::{FolderServer, Site};
use crate::snapshot::NewMarkup;
use crate::{Access, Account, Error, Settings, WebApp};

/// What a page may take beyond its share of the time, to finish loading or an action.
const GRACE: Duration = Duration::from_secs(20);

/// What one site may cost.
#[derive(Clone, Copy)]
pub struct Limits {
    pub pages: usize,
    /// Shared among the pages, as the time is.
    pub actions: u64,
    pub time: Duration,
}

/// Returns a design without name or family. It fails only if no page gave anything.
pub fn collect(
    subject: &str,
    browser: &str,
    login: Option<Account>,
    limits: Limits,
    interrupted: &Arc<AtomicBool>,
) -> Result<Design, Error> {
    let pages = Pages::of(subject, limits.pages)?;
    Browsers::find(browser, false)?.require_chromium("model collect")?;
    let settings = Settings {
        subject: pages.first.to_string(),
        browser: browser.into(),
        only_host: pages.first.host_str().map(str::to_owned),
        hang_after_millis: GRACE.as_millis() as u64,
        login_user: login.as_ref().map(|account| account.user.clone()),
        access: Access { login, ..Access::default() },
        ..Settings::default()
    };
    let budget = Budget::new(limits.time + GRACE, None, interrupted.clone());
    let mut app = WebApp::start(settings, budget.clone())?;
    let mut samples = Samples::default();
    let (mut actions_left, mut failures) = (limits.actions, Vec::new());
    for (index, (name, url)) in pages.all.iter().enumerate() {
        let time_left = limits.time.saturating_sub(budget.elapsed());
        if samples.is_full() || (index > 0 && time_left.is_zero()) {
            break;
        }
        let pages_left = pages.all.len() - index;
        let time = time_left / pages_left as u32;
        let actions = actions_left.div_ceil(pages_left as u64);
        budget.end_in(time + GRACE);
        app.move_to(url.clone());
        let (app, samples) = (&mut app, &mut samples);
        let mut sampler = Sampler { app, samples, opened: None, actions: 0, has_sampled: false };
        let ending = sampler.explore(&Budget::new(time, Some(actions), interrupted.clone()));
        actions_left = actions_left.saturating_sub(sampler.actions);
        let has_sampled = sampler.has_sampled;
        if interrupted.load(Ordering::Relaxed) {
            return Err(Error::Halted);
        }
        // The page may still be busy, so the next gets another browser.
        app.page.take_if(|_| ending.is_err() || budget.halt().is_some());
        if !has_sampled {
            failures.push((name, why_nothing(ending)));
        }
    }
    let design = samples.design;
    if design.samples.is_empty() {
        let reason = failures.into_iter().next().map(|(_, reason)| reason).unwrap_or_default();
        return Err(Error::NothingCollected { subject: subject.into(), reason });
    }
    for (name, reason) in failures {
        tracing::warn!("Left out {name:?}: {reason}.");
    }
    Ok(design)
}

fn why_nothing(ending: Result<StopReason, RunError<Error>>) -> String {
    match ending {
        Err(RunError::Target(Error::Unreachable { reason, .. } | Error::Browser(reason))) => reason,
        Err(RunError::Target(Error::Redirected { elsewhere, .. })) => {
            format!("it leads to {elsewhere}")
        }
        Err(RunError::Target(Error::Certificate { .. })) => "its certificate is not trusted".into(),
        Err(RunError::Target(error @ Error::SignInFailed { .. })) => error.to_string(),
        _ => "it hung, crashed, failed or did not load in time".into(),
    }
}

struct Sampler<'a> {
    app: &'a mut WebApp,
    samples: &'a mut Samples,
    /// The page is opened whatever the budget, and that stands for the explorer's first reset.
    opened: Option<Outcome>,
    actions: u64,
    has_sampled: bool,
}

impl Sampler<'_> {
    fn explore(&mut self, budget: &Budget) -> Result<StopReason, RunError<Error>> {
        self.allow_fast_forward(true);
        self.opened = Some(self.reset().map_err(RunError::Target)?);
        explore(self, RunInfo::default(), Level::Auto, budget, &mut Discard)
    }

    fn sample(&mut self, outcome: Outcome) -> Outcome {
        if let (Outcome::Arrived(_), Some(page)) = (&outcome, &mut self.app.page) {
            match self.samples.take_from(page) {
                Ok(()) => self.has_sampled = true,
                // If the error lasts, the next step meets it and recovers.
                Err(error) => tracing::debug!(%error, "no samples were taken"),
            }
        }
        outcome
    }
}

impl Target for Sampler<'_> {
    type Error = Error;

    fn reset(&mut self) -> Result<Outcome, Error> {
        match self.opened.take() {
            Some(outcome) => Ok(outcome),
            None => self.app.reset().map(|outcome| self.sample(outcome)),
        }
    }

    fn act(&mut self, candidate: usize) -> Result<Outcome, Error> {
        self.actions += 1;
        self.app.act(candidate).map(|outcome| self.sample(outcome))
    }

    /// None, so that no action is spent on confirming them.
    fn take_faults(&mut self) -> Vec<SeenFault> {
        Vec::new()
    }

    fn allow_fast_forward(&mut self, allowed: bool) {
        self.app.allow_fast_forward(allowed);
    }
}

/// So that no site outweighs the others.
const MAX_SAMPLES: usize = 12_000;
/// So that one long page does not fill its design.
const MAX_FROM_A_STATE: usize = 3_000;

/// What page/samples.js returns.
#[derive(Deserialize)]
struct Batch {
    /// The style signature, the shape, the markup, the events, and whether it is a default actionable.
    rows: Vec<(u32, Shape, u32, u8, bool)>,
    styles: Vec<(u32, Style)>,
    markups: Vec<NewMarkup>,
}

#[derive(Default)]
struct Samples {
    design: Design,
    indices: FxHashMap<Style, usize>,
    /// The index of each markup, by its hash.
    markups: FxHashMap<u32, usize>,
    seen: FxHashSet<(usize, Shape, u8)>,
}

impl Samples {
    fn is_full(&self) -> bool {
        self.design.samples.len() >= MAX_SAMPLES
    }

    fn take_from(&mut self, page: &mut Page) -> BrowserResult {
        let capacity = MAX_SAMPLES.saturating_sub(self.design.samples.len());
        let (properties, most) =
            (json!(Vec::from_iter(properties())), MAX_FROM_A_STATE.min(capacity));
        let script = format!("{SAMPLER}\n__statewalkSampler({properties}, {most})");
        page.run_in_reader_world(&script).map(|batch| self.add(batch))
    }

    fn add(&mut self, batch: Batch) {
        let styles = FxHashMap::from_iter(batch.styles);
        let mut indices = FxHashMap::default();
        for (hash, parent, tokens) in batch.markups {
            let parent = parent.and_then(|parent| self.markups.get(&parent).copied());
            self.markups.entry(hash).or_insert_with(|| {
                self.design.markups.push(Markup { parent, tokens });
                self.design.markups.len() - 1
            });
        }
        for (signature, shape, markup, events, is_default) in batch.rows {
            let Some(values) = styles.get(&signature).filter(|_| !self.is_full()) else { continue };
            let style = *indices.entry(signature).or_insert_with(|| self.index_of(values));
            if self.seen.insert((style, shape, events)) {
                let markup = self.markups.get(&markup).copied();
                self.design.samples.push(Sample { style, shape, markup, events, is_default });
            }
        }
    }

    fn index_of(&mut self, style: &Style) -> usize {
        *self.indices.entry(style.clone()).or_insert_with(|| {
            self.design.styles.push(style.clone());
            self.design.styles.len() - 1
        })
    }
}

const MAX_FOLDER_DEPTH: usize = 20;

/// The first pages of a subject: a URL or file itself, or a spread of a folder's HTML files.
struct Pages {
    pub first: Url,
    /// With their names for people.
    pub all: Vec<(String, Url)>,
    _server: Option<FolderServer>,
    _site: Option<Site>,
}

impl Pages {
    pub fn of(subject: &str, most: usize) -> Result<Self, Error> {
        let folder = Path::new(subject);
        if !folder.is_dir() {
            let site = Site::open(subject)?;
            let first = site.start.clone();
            let all = vec![(subject.into(), first.clone())];
            return Ok(Self { first, all, _server: None, _site: Some(site) });
        }
        let server = FolderServer::start(folder).map_err(Error::Serve)?;
        let root = server.url().map_err(Error::Serve)?;
        let files = spread(html_files(folder, Path::new("")), most);
        let all: Vec<(String, Url)> =
            files.iter().map(|file| (file.display().to_string(), url_of(&root, file))).collect();
        let (_, first) = all.first().cloned().ok_or_else(|| Error::NoPages(folder.into()))?;
        Ok(Self { first, all, _server: Some(server), _site: None })
    }
}

/// Relative to `root`. Hidden folders, node_modules and links to folders are not entered.
fn html_files(root: &Path, within: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(root.join(within)).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().to_lowercase();
        let path = within.join(entry.file_name());
        if name.starts_with('.') || name == "node_modules" {
            continue;
        } else if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            if path.iter().count() <= MAX_FOLDER_DEPTH {
                files.extend(html_files(root, &path));
            }
        } else if (name.ends_with(".html") || name.ends_with(".htm")) && entry.path().is_file() {
            files.push(path);
        }
    }
    files
}

/// The front page, and then others at even steps through the sorted paths.
fn spread(mut files: Vec<PathBuf>, most: usize) -> Vec<PathBuf> {
    files.sort_by_key(|file| (file != Path::new("index.html"), file.clone()));
    let count = most.min(files.len());
    let mut indices: Vec<usize> = (0..count).collect();
    // First, middle, quarters and so on, so that a design that is full early is spread too.
    indices.sort_by_key(|index| index.reverse_bits());
    indices.into_iter().map(|index| files[index * files.len() / count].clone()).collect()
}

fn url_of(root: &Url, file: &Path) -> Url {
    let mut url = root.clone();
    if let Ok(mut segments) = url.path_segments_mut() {
        segments.pop_if_empty().extend(file.iter().map(|part| part.to_string_lossy()));
    }
    url
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_front_page_comes_first_and_every_part_of_a_folder_has_its_turn() {
        let parts = ["a", "b", "c", "d"].into_iter();
        let files = parts.flat_map(|part| (0..10).map(move |page| format!("{part}/{page}.html")));
        let chosen = spread(files.chain(["index.html".into()]).map(PathBuf::from).collect(), 5);
        let expected = ["index.html", "d/1.html", "b/5.html", "a/7.html", "c/3.html"];
        assert_eq!(chosen, expected.map(PathBuf::from));
    }
}
