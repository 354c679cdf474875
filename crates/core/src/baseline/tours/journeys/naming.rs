//! The area and the name of a journey, in the app's own words.

use std::sync::LazyLock;

use regex::Regex;

use super::{Journey, JourneyStep};
use crate::baseline::{Stop, WILDCARD};
use crate::screen::mask;

/// The area of the first screen.
pub(super) const HOME: &str = "home";
/// In characters.
const MAX_AREA: usize = 30;
const MAX_PART_OF_A_NAME: usize = 60;

/// Matches a word and the quoted name after it, such as `button "Save"`.
static NAMED: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r#"(\S+) ("(?:[^"\\]|\\.)*")"#).ok());

impl Journey<'_> {
    /// Such as `Checkout: "Place order" shows "Thank you"`, given the index of a step, its label,
    /// and words for its effect.
    pub fn name(&self, index: usize, label: &str, effect: Option<&str>) -> String {
        let Some(before) = index.checked_sub(1) else { return "the app opens".into() };
        let heading = (self.steps[before].stop.lines.iter())
            .find_map(|line| line.strip_prefix("heading ").filter(|it| !it.contains(WILDCARD)));
        // Every journey starts from the first screen, so naming that would say nothing.
        let place = heading.filter(|_| before > 0).map(|heading| format!("{}:", abridged(heading)));
        let key = &self.steps[index].stop.key;
        let again = self.steps[..index].iter().any(|step| step.stop.key == *key);
        let parts = [
            place,
            Some(abridged(&without_roles(label))),
            again.then(|| "a second time".into()),
            effect.map(abridged),
        ];
        Vec::from_iter(parts.into_iter().flatten()).join(" ")
    }
}

/// `"Save"` for `click button "Save"`, and `select "Red" in "Colour"` for `select "Red" in combobox "Colour"`.
/// A form's values are left out.
fn without_roles(label: &str) -> String {
    if let Some(((form, _), (_, sending))) = label.split_once(" (").zip(label.rsplit_once(") and "))
        && form.starts_with("fill in")
    {
        return format!("{form} and {}", sending.replacen("click button ", "click ", 1));
    }
    let last = NAMED.iter().flat_map(|named| named.captures_iter(label)).last();
    let role = last.and_then(|found| found.get(1).filter(|_| &found[2] != "\"\""));
    let plain = match role.filter(|role| role.start() > 0) {
        Some(role) => [&label[..role.start()], &label[role.end() + 1..]].concat(),
        None => label.into(),
    };
    plain.strip_prefix("click \"").map_or_else(|| plain.clone(), |rest| format!("\"{rest}"))
}

fn abridged(text: &str) -> String {
    match text.char_indices().nth(MAX_PART_OF_A_NAME) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}

/// The control that a step's key names, equal for all gestures on it and for its twins in other
/// rows. `None` for a step such as going back.
pub(super) fn control_in(key: &str) -> Option<String> {
    let found = NAMED.as_ref()?.find_iter(key).last()?;
    // Nameless controls differ only by their position, which follows.
    let is_nameless = found.as_str().ends_with(" \"\"");
    Some(if is_nameless { key[found.start()..].into() } else { mask::words(found.as_str()) })
}

/// That of the screen on which the step is taken. A step that leaves the first screen belongs to
/// where it leads.
pub(super) fn area_of(steps: &[JourneyStep], index: usize) -> String {
    let areas = steps[index.saturating_sub(1)..=index].iter();
    let mut areas = areas.map(|step| area_of_screen(step.stop, steps[0].stop));
    areas.find(|area| area != HOME).unwrap_or_else(|| HOME.into())
}

/// The first word of the route in which it differs from the first screen's.
pub(super) fn area_of_screen(stop: &Stop, first: &Stop) -> String {
    let (own, shared) = (segments(stop), segments(first));
    let same = own.iter().zip(&shared).take_while(|(one, other)| one == other).count();
    own[same..].iter().find_map(|segment| slug(segment)).unwrap_or_else(|| HOME.into())
}

fn segments(stop: &Stop) -> Vec<&str> {
    let route = stop.lines.first().and_then(|line| line.strip_prefix("route ")).unwrap_or_default();
    let path = route.split('?').next().unwrap_or_default();
    path.split(['/', '#', '!']).filter(|segment| !segment.is_empty()).collect()
}

/// `None` for an id, and for what is masked.
fn slug(segment: &str) -> Option<String> {
    let stem = segment.split('.').find(|part| !part.is_empty())?.to_lowercase();
    let words = stem.split(|letter: char| !letter.is_alphanumeric()).filter(|it| !it.is_empty());
    let slug: String = Vec::from_iter(words).join("-").chars().take(MAX_AREA).collect();
    let is_data = segment.contains(['<', '[', '%', '*']) || mask::route(segment) != segment;
    (!is_data && slug.contains(char::is_alphabetic)).then_some(slug)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_area_is_a_safe_word_from_where_the_routes_part() {
        let at = |route: &str| Stop { lines: vec![format!("route {route}")], ..Stop::default() };
        for (route, area) in [
            ("/app/#/plants/fern", "plants"),
            ("/app/Order_History.html?page=2", "order-history"),
            ("/app/<*>/edit", "edit"),
            ("/app/[secret]/17", HOME),
            ("/app/#/..\\a b:c", "a-b-c"),
            ("/app/?tab=2", HOME),
        ] {
            assert_eq!(area_of_screen(&at(route), &at("/app/")), area, "{route}");
        }
    }

    #[test]
    fn a_name_keeps_the_gesture_and_drops_the_role() {
        assert_eq!(without_roles(r#"click button "Say \"a\"""#), r#""Say \"a\"""#);
        assert_eq!(without_roles(r#"select "A" in combobox "B""#), r#"select "A" in "B""#);
        assert_eq!(without_roles(r#"tap "Pay""#), r#"tap "Pay""#);
        let filling = r#"fill in the form (Name: "a (b) and c") and click button "Save""#;
        assert_eq!(without_roles(filling), r#"fill in the form and click "Save""#);
        assert_eq!(without_roles("go back"), "go back");
    }
}
