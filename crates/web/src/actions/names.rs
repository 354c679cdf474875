//! The names that the app has shown in its lists, for a field that must name something that exists.

use std::collections::BTreeMap;

use statewalk_heuristics::forms::Field;
use statewalk_heuristics::words::{Topic, topics_in};

use crate::snapshot::PageModel;

const MAX_LISTS: usize = 500;
const MAX_NAMES_OF_A_LIST: usize = 3;
const MAX_LENGTH: usize = 40;
/// So that "Project" finds the list under "Projects", and "Category" that under "Categories".
const STEM: usize = 5;

#[derive(Clone, Default)]
pub(crate) struct Names {
    /// The first text of each of the first rows, by the route and the heading above them.
    lists: BTreeMap<String, Vec<String>>,
    /// The account that is signed in.
    pub user: Option<String>,
}

impl Names {
    pub fn note(&mut self, model: &PageModel) {
        let (mut lists, mut heading, mut last_row) = (BTreeMap::<_, Vec<String>>::new(), "", None);
        for (at, widget) in model.dom.widgets.iter().enumerate() {
            if widget.is_heading() {
                heading = &widget.name;
            }
            // An address may be someone's, and the app might write to it.
            let is_a_name = (2..=MAX_LENGTH).contains(&widget.text.len())
                && widget.text.contains(char::is_alphabetic)
                && !widget.text.contains(['@', '/'])
                && !widget.is_heading()
                && widget.role != "columnheader";
            if is_a_name
                && !heading.is_empty()
                && let Some(row) =
                    model.dom.rows_around(at).find(|(_, row)| model.dom.is_a_row(*row))
                && last_row.replace(row) != Some(row)
            {
                let names = lists.entry(heading).or_default();
                names.extend((names.len() < MAX_NAMES_OF_A_LIST).then(|| widget.text.clone()));
            }
        }
        for (heading, names) in lists.into_iter().take(MAX_LISTS.saturating_sub(self.lists.len())) {
            self.lists.insert(format!("{} {heading}", model.dom.route).to_lowercase(), names);
        }
    }

    /// Those of the lists that share a word with the field come first.
    pub fn likeliest_for(&self, field: &Field) -> Vec<String> {
        let title = field.title();
        let words = title.split(|it: char| !it.is_alphabetic()).filter(|word| word.len() > 2);
        let stems = Vec::from_iter(words.map(|word| String::from_iter(word.chars().take(STEM))));
        let is_about_it = |(about, _): &(&String, _)| stems.iter().any(|stem| about.contains(stem));
        let (related, others): (Vec<_>, Vec<_>) = self.lists.iter().partition(is_about_it);
        let user = self.user.iter().filter(|_| topics_in(&title).has(Topic::UserName));
        let related = related.into_iter().flat_map(|(_, names)| names);
        let others = others.into_iter().filter_map(|(_, names)| names.first());
        let all = related.take(2).chain(user).chain(others.take(2));
        all.chain(&self.user).cloned().collect()
    }
}
