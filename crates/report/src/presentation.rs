//! What the outputs are told about a run's target. This crate knows no target by name.

use statewalk_core::Record;

use crate::words::number;

/// Which sections a report has, and in which words.
#[derive(Clone, Copy)]
pub enum Presentation {
    /// An app was explored: the report has a map of its screens, and its controls.
    Screens(&'static ScreenTerms),
    /// Classes were walked: the report has their state diagrams, and steps are statements.
    Classes,
}

/// What differs between the reports of targets with screens.
pub struct ScreenTerms {
    /// The heading for a screen's `route`.
    pub route: &'static str,
    /// The plural, within a sentence.
    pub routes: &'static str,
    /// What two states differ by at level 1, at level 2, and at `auto`.
    pub levels: [&'static str; 3],
    /// Whether screenshots are taller than wide.
    pub is_portrait: bool,
    /// Whether a route is a class name, of which the map shows only the last part.
    pub has_dotted_routes: bool,
    /// Whether the report has a section on coverage.
    pub has_coverage: bool,
    /// A sentence to show in place of coverage, if this run could not measure it.
    pub why_no_coverage: fn(&Record) -> Option<&'static str>,
    /// The target's own options that would take the next run further: what to do, and why.
    pub advice: fn(&Record) -> Vec<(&'static str, &'static str)>,
}

impl ScreenTerms {
    pub const DEFAULT: Self = Self {
        route: "Route",
        routes: "routes",
        levels: ["Origin", "and route", "Route, headings, chosen tab and set of controls"],
        is_portrait: false,
        has_dotted_routes: false,
        has_coverage: true,
        why_no_coverage: |_| None,
        advice: |_| Vec::new(),
    };

    /// `1 route`, `2 routes`.
    pub(crate) fn count_routes(&self, amount: usize) -> String {
        match amount {
            1 => format!("1 {}", self.route.to_lowercase()),
            _ => format!("{} {}", number(amount as u64), self.routes),
        }
    }
}

impl Presentation {
    pub const DEFAULT: Self = Self::Screens(&ScreenTerms::DEFAULT);

    pub fn is_classes(self) -> bool {
        matches!(self, Self::Classes)
    }

    /// See [`ScreenTerms::why_no_coverage`].
    pub fn why_no_coverage(self, record: &Record) -> Option<&'static str> {
        (self.terms()?.why_no_coverage)(record)
    }

    pub(crate) fn terms(self) -> Option<&'static ScreenTerms> {
        if let Self::Screens(terms) = self { Some(terms) } else { None }
    }
}
