//! A page as a baseline holds it: its route, its text and controls in order, and its rows.

use std::ops::Range;

use statewalk_core::baseline::{ID, LEADS_TO, WILDCARD};
use statewalk_core::screen::mask;
use statewalk_heuristics::secrets::{MARK, keys_in_lines, without_tokens};

use super::PageModel;
use super::dom::{Control, DomSnapshot};
use super::locators::quote;
use crate::origin::Origin;

const MIN_NONCE: usize = 8;

pub(crate) struct Transcript {
    pub lines: Vec<String>,
    /// The lines of each row of each list.
    pub lists: Vec<Vec<Range<usize>>>,
}

impl PageModel {
    pub fn transcript(&self, origin: &Origin) -> Transcript {
        let dom = &self.dom;
        let mut lines = vec![format!("route {}", dom.full_route(origin))];
        lines.extend((!dom.title.is_empty()).then(|| format!("title {}", dom.title)));
        // The widget that each line starts in.
        let mut owners = vec![0; lines.len()];
        let mut controls = dom.controls.iter().filter(|control| control.is_certain()).peekable();
        let mut name = "";
        let end = (usize::MAX, String::new());
        for (widget, text) in dom.text.iter().chain([&end]) {
            while let Some(control) = controls.next_if(|control| control.widget <= *widget) {
                name = control.stable_name();
                lines.push(line_of(dom, control, name, origin));
                owners.push(control.widget);
            }
            // A control's words are in its own line.
            if !text.is_empty() && text != std::mem::take(&mut name) {
                lines.push(format!("{} {text}", kind_of_text(dom, *widget)));
                owners.push(*widget);
            }
        }
        lines.extend(dom.further_text.iter().map(|text| format!("further {text}")));
        // The app may be at another address next time. A host without a port may be any word.
        let host =
            origin.0.split("//").nth(1).filter(|host| host.contains(':')).unwrap_or(&origin.0);
        for line in lines.iter_mut().filter(|line| line.contains(host)) {
            *line = line.replace(&origin.0, "<app>").replace(host, "<app>");
        }
        // Each line is scrubbed by itself later, which misses a key whose label is in the one before.
        for key in keys_in_lines(&lines) {
            lines.iter_mut().for_each(|line: &mut String| *line = line.replace(&key, MARK));
        }
        Transcript { lines, lists: lists_of(dom, &owners) }
    }
}

fn kind_of_text(dom: &DomSnapshot, widget: usize) -> &'static str {
    let mut around =
        std::iter::once(widget).chain(dom.ancestors(widget)).filter_map(|at| dom.widgets.get(at));
    match dom.widgets.get(widget) {
        Some(own) if own.is_heading() => "heading",
        _ if around.any(|it| it.role == "tooltip") => "tooltip",
        _ => "text",
    }
}

fn line_of(dom: &DomSnapshot, control: &Control, name: &str, origin: &Origin) -> String {
    let own = &dom.widgets[control.widget];
    let role = if own.role.is_empty() { "control" } else { &own.role };
    let value = match (own.is_current(), own.value.as_str()) {
        (true, _) => " = chosen".into(),
        (_, "") => String::new(),
        _ if control.is_masked => format!(" = {WILDCARD}"),
        (_, value) => format!(" = {}", quote(value)),
    };
    let href = control.href.as_deref().filter(|_| !control.is_masked);
    let target = href.and_then(|href| target_of(href, &dom.url, origin));
    format!(
        "{role} {}{value}{}",
        quote(name),
        target.map(|it| format!("{LEADS_TO}{it}")).unwrap_or_default()
    )
}

/// `None` for a link that a script carries out, or that leads to a generated id.
fn target_of(href: &str, page: &str, origin: &Origin) -> Option<String> {
    let (address, fragment) = href.split_once('#').unwrap_or((href, ""));
    if href.contains('#') && page.split('#').next() == Some(address) {
        let is_stable = fragment.starts_with(['/', '!']) || mask::is_written_by_hand(fragment);
        return is_stable.then(|| format!("#{fragment}"));
    }
    let is_an_address = ["http", "mailto:", "tel:"].iter().any(|scheme| href.starts_with(scheme));
    // A return address within the query has the port too.
    let encoded = |text: &str| text.replace(':', "%3A").replace('/', "%2F");
    let href = without_tokens(is_an_address.then_some(href)?);
    let href = origin.strip_from(&href).replace(&encoded(&origin.0), "<app>").replace('"', "%22");
    let Some((path, query)) = href.split_once('?') else { return Some(href) };
    let parameters = query.split('&').map(|parameter| match parameter.split_once('=') {
        Some((name, value)) if is_a_nonce(value) => format!("{name}={ID}"),
        _ => parameter.into(),
    });
    Some(format!("{path}?{}", Vec::from_iter(parameters).join("&")))
}

/// It may be the same for a whole session, so that no repeat shows it to vary. Typed text has its
/// digits at the end.
fn is_a_nonce(value: &str) -> bool {
    let stem = value.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let is_hexadecimal = value.chars().all(|letter| letter.is_ascii_hexdigit());
    value.len() >= MIN_NONCE
        && value.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_".contains(letter))
        && (is_hexadecimal
            || (stem.contains(char::is_numeric) && stem.contains(char::is_alphabetic)))
}

fn lists_of(dom: &DomSnapshot, owners: &[usize]) -> Vec<Vec<Range<usize>>> {
    // By the widgets of the list and of the row.
    let mut lists = std::collections::BTreeMap::<usize, Vec<(usize, Range<usize>)>>::new();
    for (line, owner) in owners.iter().enumerate() {
        for (list, row) in dom.rows_around(*owner) {
            let rows = lists.entry(list).or_default();
            match rows.last_mut().filter(|(last, _)| *last == row) {
                Some((_, lines)) => lines.end = line + 1,
                None => rows.push((row, line..line + 1)),
            }
        }
    }
    lists.into_values().map(|rows| rows.into_iter().map(|(_, lines)| lines).collect()).collect()
}
