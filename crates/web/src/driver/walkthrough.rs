//! The web's part in a finding's walkthrough: where elements are, what each step has sent and logged,
//! and the source that failed. All of it is scrubbed of secrets here.

use statewalk_core::{LogLine, Marks, SourceLines, StepLog};
use statewalk_heuristics::secrets::{MARK, Secrets, keys_among, tokens_in_url, without_tokens};

use super::WebApp;
use crate::browser::{ActivityLog, ErrorPage, LogEntry};
use crate::export;

// In characters.
const MAX_LINE: usize = 300;
const MAX_REPLY: usize = 500;
const MAX_SOURCE_LINE: usize = 160;
const MAX_LINES_POINTED_OUT: usize = 20;

impl WebApp {
    pub(super) fn begin_logged_step(&mut self, candidate: usize) -> Option<Marks> {
        let page = self.page.as_mut()?;
        page.take_log();
        self.runner.recording = Some(Vec::new());
        self.windows_before_step = page.windows();
        page.point_out(self.runner.control_of(candidate).map(|control| &control.handle))
    }

    pub(super) fn marks_of_lines(&mut self, lines: &[String]) -> Option<Marks> {
        let texts =
            lines.iter().filter_map(|line| words_shown_by(line)).take(MAX_LINES_POINTED_OUT);
        self.page.as_mut()?.point_out_texts(&Vec::from_iter(texts))
    }

    pub(super) fn end_logged_step(&mut self) -> StepLog {
        let code = export::take_statements(self, self.windows_before_step);
        let Some(page) = &mut self.page else { return StepLog { code, ..StepLog::default() } };
        let error_page = page.error_page();
        let ActivityLog { entries, mut replies, .. } = page.take_log();
        // For a reply without a body, the browser has a page of its own.
        let own =
            error_page.iter().map(|page| page.url.clone()).find(|url| url.starts_with("http"));
        let address = own.or(self.runner.model.as_ref().map(|model| model.dom.url.clone()));
        // A server often quotes the address that it refuses.
        let tokens = tokens_in(entries.iter().filter_map(LogEntry::url).chain(address.as_deref()));
        if let Some(ErrorPage { url, text, values, is_whole }) = error_page {
            // Now that the page has been read, it may be pictured.
            let all = format!("{text}\n{values}");
            self.runner.shows_secret = !is_whole || self.without_secrets(&all, &tokens) != all;
            replies.insert(url.split('#').next().unwrap_or_default().into(), text);
        }
        let shown = |text: &str, most| cut(self.without_secrets(text, &tokens).trim(), 0, most);
        let line = |entry| match entry {
            LogEntry::Console { text, is_an_error } => LogLine {
                kind: "console".into(),
                text: shown(&text, MAX_LINE),
                is_an_error,
                reply: String::new(),
            },
            LogEntry::Request { method, url, ending, has_failed } => {
                let path = self.runner.rules.scope.origin.strip_from(&without_tokens(&url));
                let reply = replies.get(&url).filter(|_| has_failed);
                LogLine {
                    kind: "request".into(),
                    text: format!("{method} {} → {ending}", shown(&path, MAX_LINE)),
                    is_an_error: has_failed,
                    reply: reply.map(|text| shown(text, MAX_REPLY)).unwrap_or_default(),
                }
            }
        };
        let (scope, address) =
            (&self.runner.rules.scope, without_tokens(&address.unwrap_or_default()));
        // A folder is served at another port each time.
        let address = if scope.is_served { scope.origin.strip_from(&address) } else { address };
        StepLog {
            address: shown(&address, MAX_LINE),
            lines: entries.into_iter().map(line).collect(),
            code,
        }
    }

    /// Around the innermost frame that is the app's own.
    pub(super) fn source_of(&self, stack: &[String]) -> Option<SourceLines> {
        let (mut source, column) = stack.iter().find_map(|it| self.coverage.source_around(it))?;
        let mut margins = Vec::new();
        for (number, text) in &mut source.lines {
            // A minified line may be the whole script.
            let is_far = *number == source.line && column as usize > MAX_SOURCE_LINE / 2;
            let is_long = text.len() > MAX_SOURCE_LINE;
            let start = if is_far && is_long { column as usize - MAX_SOURCE_LINE / 2 } else { 0 };
            // With a margin, so that no secret is cut in two before it is recognised.
            let margin = start.min(MAX_REPLY);
            *text = text.chars().skip(start - margin).take(3 * MAX_REPLY).collect();
            margins.push(margin);
        }
        // Together, since a key may stand on the line after its name, or take several.
        let whole = Vec::from_iter(source.lines.iter().map(|(_, text)| text.as_str())).join("\n");
        let whole = self.without_secrets(&whole, &Secrets::default());
        if whole.split('\n').count() != source.lines.len() {
            return None;
        }
        for (((_, text), line), margin) in
            source.lines.iter_mut().zip(whole.split('\n')).zip(margins)
        {
            *text = cut(line, margin, MAX_SOURCE_LINE);
        }
        Some(source)
    }

    /// A table may have a key in one cell, and its label in the one before.
    fn without_secrets(&self, text: &str, tokens: &Secrets) -> String {
        let keys = keys_among(text.split(['\n', '\t']));
        let without_keys = keys.iter().fold(text.to_owned(), |text, key| text.replace(key, MARK));
        let mut text = self.runner.scrubbed(without_keys);
        tokens.scrub(&mut text);
        text
    }
}

fn tokens_in<'a>(urls: impl Iterator<Item = &'a str>) -> Secrets {
    let mut tokens = Secrets::default();
    tokens.add(&Vec::from_iter(urls.flat_map(tokens_in_url).flat_map(|token| token.secrets)));
    tokens
}

fn cut(text: &str, start: usize, length: usize) -> String {
    let mut rest = text.chars().skip(start);
    let kept: String = rest.by_ref().take(length).collect();
    format!("{}{kept}{}", if start > 0 { "…" } else { "" }, rest.next().map_or("", |_| "…"))
}

/// The longest part of a description's line that stands so on the screen.
fn words_shown_by(line: &str) -> Option<String> {
    let words: String = match line.split_once(' ')? {
        ("text" | "heading" | "tooltip", words) => words.into(),
        (_, rest) => serde_json::Deserializer::from_str(rest).into_iter().next()?.ok()?,
    };
    // Masks such as `<date>` stand between the brackets.
    let parts = words.split('<').enumerate().map(|(index, part)| match part.split_once('>') {
        Some((_, after)) if index > 0 => after.trim(),
        _ => part.trim(),
    });
    parts.max_by_key(|part| part.len()).filter(|part| !part.is_empty()).map(str::to_owned)
}
