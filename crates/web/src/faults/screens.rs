//! Faults that only the screen shows, such as an error page with status 200. Start at [`ScreenChange`].

use rustc_hash::FxHashSet;
use statewalk_core::screen::mask;
use statewalk_core::{Fault, Fingerprint};

use super::{fault, is_programming_error};
use crate::snapshot::DomSnapshot;

/// What apps show in place of something that has crashed.
const CRASH: [&str; 22] = [
    "went wrong",
    "unexpected error",
    "application error",
    "error occurred",
    "error has occurred",
    "oops",
    "crashed",
    "schiefgelaufen",
    "schief gelaufen",
    "fehler aufgetreten",
    "erreur est survenue",
    "erreur s'est produite",
    "salió mal",
    "deu errado",
    "andato storto",
    "misgegaan",
    "пошло не так",
    "произошла ошибка",
    "エラーが発生",
    "出错了",
    "发生错误",
    "오류가 발생",
];
/// These may also be a notice beside something that still works.
const FAILURE: [&str; 9] = [
    "error",
    "failed",
    "unavailable",
    "could not",
    "couldn't",
    "sorry",
    "fehler",
    "erreur",
    "ошибка",
];
const COMPLAINT: [&str; 12] = [
    "valid",
    "please enter",
    "must ",
    "required",
    "not a ",
    "not an ",
    "format",
    "gültig",
    "válid",
    "неверн",
    "入力",
    "输入",
];
const NOT_FOUND: [&str; 17] = [
    "page not found",
    "not found",
    "this page could not be found",
    "page does not exist",
    "this page does not exist",
    "page doesn't exist",
    "seite nicht gefunden",
    "page introuvable",
    "page non trouvée",
    "página no encontrada",
    "página não encontrada",
    "pagina non trovata",
    "pagina niet gevonden",
    "страница не найдена",
    "ページが見つかりません",
    "页面不存在",
    "페이지를 찾을 수 없습니다",
];
/// The default error pages of servers and frameworks.
const SERVER_ERROR: [&str; 6] = [
    "internal server error",
    "internal error",
    "unexpected application error",
    "application error",
    "whitelabel error page",
    "application error a client side exception has occurred",
];
/// A link or route with one of these leads to such a page on purpose, as in a theme or a manual.
const ON_PURPOSE: [&str; 6] = ["404", "500", "error", "not found", "notfound", "exception"];
/// A route with one of these shows the errors of other programs.
const RECORDS_OF_ERRORS: [&str; 5] = ["issue", "ticket", "/log", "/job", "/event"];
/// An error page says little. A page with more headings only talks about one.
const MAX_HEADINGS: usize = 6;
/// In more bytes of new text than this, a word such as "failed" is likely to be data.
const MAX_NOTICE: usize = 300;

/// Enough of a screen to tell what the next one has gained and lost.
#[derive(Default)]
pub(crate) struct ScreenSummary {
    route: String,
    texts: FxHashSet<Fingerprint>,
}

impl ScreenSummary {
    pub fn of(dom: &DomSnapshot) -> Self {
        Self { route: dom.route.clone(), texts: texts(dom).map(Fingerprint::of).collect() }
    }
}

/// What one step has done to the screen.
pub(crate) struct ScreenChange<'a> {
    after: &'a DomSnapshot,
    has_moved: bool,
    /// Some text of the last screen is gone. Opening the app counts as that.
    has_lost_text: bool,
    /// In lower case, one text to a line.
    new_text: String,
}

impl<'a> ScreenChange<'a> {
    pub fn between(before: &ScreenSummary, after: &'a DomSnapshot) -> Self {
        let new = texts(after).filter(|text| !before.texts.contains(&Fingerprint::of(text)));
        Self {
            after,
            has_moved: before.route != after.route,
            has_lost_text: before.texts.is_empty()
                || !before.texts.is_subset(&ScreenSummary::of(after).texts),
            new_text: Vec::from_iter(new).join("\n").to_lowercase(),
        }
    }

    pub fn announces_a_failure(&self) -> bool {
        self.newly_shows(&CRASH) || self.newly_shows(&FAILURE)
    }

    /// Whether a programming error that was caught has taken the screen or a part of it down.
    pub fn is_crash_by(&self, message: &str, has_reached_framework: bool) -> bool {
        let is_refusal = self.newly_shows(&COMPLAINT) && !self.newly_shows(&CRASH);
        // Bad input rightly raises the other kinds, as in `new URL(text)`.
        match (has_reached_framework, is_programming_error(message)) {
            (true, is_bug) => is_bug || !is_refusal,
            (false, true) if !is_refusal => {
                let is_blank = texts(self.after).next().is_none();
                let is_a_notice = self.has_lost_text && self.new_text.len() <= MAX_NOTICE;
                is_blank || self.newly_shows(&CRASH) || (is_a_notice && self.newly_shows(&FAILURE))
            }
            (false, _) => false,
        }
    }

    /// The error page that the step with this label has led to, if it has.
    pub fn error_page(&self, label: &str) -> Option<Fault> {
        let headings = Vec::from_iter(self.after.headings());
        let new =
            headings.iter().copied().filter(|text| self.new_text.contains(&text.to_lowercase()));
        let is_one_of = |heading: &str, status: &str, phrases: &[&str]| match bare(heading) {
            // A tile of a dashboard may show the same number.
            words if words == status => self.newly_shows(phrases),
            // A search or a single record may rightly say no more.
            words if words == "not found" => false,
            words => {
                let rest = words.replace(status, "");
                let rest = rest.trim_start_matches("oops").trim();
                phrases.contains(&rest)
                    || phrases.contains(&rest.trim_start_matches("error").trim())
            }
        };
        let is_link = self.has_moved && label.starts_with("click link");
        // A ticket or an article may have such a title, with a box for a reply.
        let takes_a_reply = self.after.controls.iter().any(|control| control.tag == "textarea");
        let mut new = new.filter(|_| headings.len() <= MAX_HEADINGS && !takes_a_reply);
        let shown = new.find(|heading| {
            (is_link && is_one_of(heading, "404", &NOT_FOUND))
                || (self.has_lost_text && is_one_of(heading, "500", &SERVER_ERROR))
        });
        let is_from_php =
            ["fatal error", "uncaught ", ".php"].iter().all(|words| self.newly_shows(&[words]));
        let shown = shown.or((is_from_php && headings.len() <= 1).then_some("Fatal error"))?;
        let way = format!("{label} {}", self.after.route).to_lowercase().replace(['-', '_'], " ");
        let route = &self.after.route;
        let message = format!("{route} shows the error page \"{shown}\"");
        let is_meant = ON_PURPOSE.iter().any(|words| way.contains(words));
        (!is_meant).then(|| fault("error_page", &message, mask::route(route)))
    }

    /// A programming error that was never logged, and that an error boundary shows in the place of
    /// what it has taken down.
    pub fn shown_crash(&self) -> Option<Fault> {
        // A ticket or an article may quote one, and an editor may show the user's own.
        let takes_text = self.after.controls.iter().any(|control| control.tag == "textarea");
        let is_a_fallback = self.has_lost_text && self.new_text.len() <= MAX_NOTICE && !takes_text;
        let is_new = |text: &&str| self.new_text.contains(&text.to_lowercase());
        // The apology must be the app's own words, and so not part of what is quoted.
        let apologizes = |text: &str| {
            let opening = text.split([':', '.', '!', '\n']).next().unwrap_or(text).to_lowercase();
            !is_programming_error(&opening) && CRASH.iter().any(|phrase| opening.contains(phrase))
        };
        let new = || texts(self.after).filter(|_| is_a_fallback).filter(is_new);
        let message = new().find(|text| is_programming_error(text))?;
        let route = self.after.route.to_lowercase();
        let is_meant =
            ON_PURPOSE.iter().chain(&RECORDS_OF_ERRORS).any(|words| route.contains(words));
        let cause = format!("{} {}", mask::route(&self.after.route), mask::words(message));
        (new().any(apologizes) && !is_meant).then(|| fault("caught_exception", message, cause))
    }

    /// The phrases must be in lower case.
    fn newly_shows(&self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| self.new_text.contains(phrase))
    }
}

fn texts(dom: &DomSnapshot) -> impl Iterator<Item = &str> {
    let texts = dom.widgets.iter().flat_map(|widget| [widget.name.as_str(), &widget.text]);
    texts.filter(|text| !text.is_empty())
}

/// In lower case, without punctuation or a closing aside in brackets.
fn bare(heading: &str) -> String {
    let text = heading.split(" (").next().unwrap_or(heading).to_lowercase();
    let words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '\'');
    Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ")
}
