//! A page as a baseline holds it: its route, and its text and controls in order.

use statewalk_core::baseline::WILDCARD;
use statewalk_knowledge::secrets::{MARK, keys_in_lines};

use super::{Scene, quote};
use crate::site::Origin;

/// A longer page is compared only this far.
const MOST_LINES: usize = 2000;
const LONGEST_LINE: usize = 2000;

impl Scene {
    pub fn lines(&self, origin: &Origin) -> Vec<String> {
        let reading = &self.reading;
        let mut lines = vec![format!("route {}", reading.full_route(origin))];
        lines.extend((!reading.title.is_empty()).then(|| format!("title {}", reading.title)));
        let mut controls = reading.controls.iter().filter(|control| control.is_sure()).peekable();
        let mut name = "";
        let end = (usize::MAX, String::new());
        for (widget, text) in reading.text.iter().chain([&end]) {
            while let Some(control) = controls.next_if(|control| control.widget <= *widget) {
                let own = &reading.widgets[control.widget];
                let role = if own.role.is_empty() { "control" } else { &own.role };
                let value = match (own.is_current(), own.value.as_str()) {
                    (true, _) => " = chosen".into(),
                    (_, "") => String::new(),
                    _ if control.is_masked => format!(" = {WILDCARD}"),
                    (_, value) => format!(" = {}", quote(value)),
                };
                name = &control.name;
                lines.push(format!("{role} {}{value}", quote(name)));
            }
            // A control's words are in its own line.
            if !text.is_empty() && text != std::mem::take(&mut name) {
                let is_heading = reading.widgets.get(*widget).is_some_and(|own| own.is_heading());
                lines.push(format!("{} {text}", if is_heading { "heading" } else { "text" }));
            }
        }
        // The app may be at another address next time. A host without a port may be any word.
        let host =
            origin.0.split("//").nth(1).filter(|host| host.contains(':')).unwrap_or(&origin.0);
        let portable = |line: &String| {
            line.replace(&origin.0, "<app>")
                .replace(host, "<app>")
                .chars()
                .take(LONGEST_LINE)
                .collect()
        };
        let mut lines = Vec::from_iter(lines.iter().take(MOST_LINES).map(portable));
        // Each line is scrubbed by itself later, which misses a key whose label is in the one before.
        for key in keys_in_lines(&lines) {
            lines.iter_mut().for_each(|line: &mut String| *line = line.replace(&key, MARK));
        }
        lines
    }
}
