//! Sums up the comparisons of the classes, and says why they are too little for a pass.

use std::collections::BTreeSet;

use statewalk_core::baseline::{Against, Change, ChangedCode, Checked, Difference, Sighting};
use statewalk_core::{Fingerprint, Step};
use statewalk_java::Survey;

use super::classes::{Obstacle, Outcome};
use crate::output::terminal::count;

/// The outcome of a call that needs a class which is not there.
const LACKS_A_CLASS: &str = "throws java.lang.LinkageError";

pub struct Tally {
    pub against: Against,
    checked: Checked,
    /// For each change, the changed methods that its steps run.
    traces: Vec<BTreeSet<String>>,
    classes: Vec<Class>,
    /// One for each failure that the old build could not be asked about.
    unreplayed: Vec<String>,
}

struct Class {
    name: String,
    is_changed: bool,
    was_hurried: bool,
    obstacle: Option<Obstacle>,
}

impl Tally {
    pub fn new(old_build: &str, survey: &Survey) -> Self {
        let sighting = |what: &String| Sighting { what: what.clone(), steps: Vec::new() };
        let against = Against {
            subject: old_build.into(),
            additions: survey.added.iter().map(sighting).collect(),
            changed_code: Some(survey.changed.clone()),
            ..Against::default()
        };
        let gone = |name: &String| {
            let step = Step { key: name.clone(), label: format!("// {name}") };
            let (missing, extra) =
                (vec![format!("{name} is public")], vec![format!("{name} is gone")]);
            Change::new(vec![step], Difference { missing, extra })
        };
        // With no class in common, it is more likely that --against names another library.
        let has_common = survey.classes.iter().any(|class| class.is_in_both);
        let changes = Vec::from_iter(survey.gone.iter().filter(|_| has_common).map(gone));
        let traces = vec![BTreeSet::new(); changes.len()];
        Self {
            against,
            checked: Checked { changes, ..Checked::default() },
            traces,
            classes: vec![],
            unreplayed: vec![],
        }
    }

    pub fn add(&mut self, class: &str, is_changed: bool, outcome: Outcome) {
        let Outcome { compared, mut traces, ran, was_hurried, mut obstacle } = outcome;
        self.note_run(ran);
        self.against.noise.extend(compared.noise(class));
        self.checked.tally.confirmed += compared.confirmed();
        self.checked.unchecked += compared.unchecked();
        if compared.changes().next().is_none() && compared.confirmed() <= compared.unchecked() {
            obstacle = obstacle.or(Some(match was_hurried && compared.unchecked() == 0 {
                true => Obstacle::Time,
                false => Obstacle::BothBuilds(
                    "most of its outcomes vary, are masked or were refused".into(),
                ),
            }));
        }
        for (operation, change) in compared.changes() {
            if change.expected == [LACKS_A_CLASS] {
                obstacle = Some(Obstacle::OneBuild(format!(
                    "the old build cannot load what {operation} needs. Add its dependencies to --against"
                )));
            } else {
                self.add_change(
                    class,
                    change.clone(),
                    traces.remove(&change.id).unwrap_or_default(),
                );
            }
        }
        self.classes.push(Class { name: class.into(), is_changed, was_hurried, obstacle });
    }

    /// Nothing shows that the failure is new, so it does not fail the run. Nor can the run pass.
    pub fn note_unreplayed(&mut self, id: &str, why: &str) {
        self.against.old_findings.insert(id.into());
        self.unreplayed.push(format!(
            "The failure {id} is listed as old but may be new. It could not be replayed on the old build, since {why}."
        ));
    }

    pub fn note_run(&mut self, ran: Vec<ChangedCode>) {
        let all = self.against.changed_code.get_or_insert_default();
        for method in ran {
            match all.iter_mut().find(|it| it.name == method.name && it.line == method.line) {
                Some(known) => known.has_run = true,
                None => all.push(ChangedCode { has_run: true, ..method }),
            }
        }
    }

    /// Two differences that run the very same changed methods have one cause, whichever classes and
    /// operations show them.
    fn add_change(&mut self, class: &str, mut change: Change, trace: BTreeSet<String>) {
        change.id = Fingerprint::of(class).and_text(&change.id).short();
        let Some(index) = self.traces.iter().position(|it| !it.is_empty() && *it == trace) else {
            self.checked.changes.push(change);
            self.traces.push(trace);
            return;
        };
        let known = &mut self.checked.changes[index];
        if change.steps.len() < known.steps.len() {
            std::mem::swap(known, &mut change);
        }
        known.sightings += change.sightings;
    }

    pub fn was_hurried(&self) -> bool {
        self.classes.iter().any(|it| it.was_hurried || matches!(it.obstacle, Some(Obstacle::Time)))
    }

    pub fn checked(&self) -> Checked {
        let mut checked = Checked { against: Some(self.against.clone()), ..self.checked.clone() };
        checked.tally.asked = checked.changes.len() as u64;
        for class in &self.classes {
            if let Some(obstacle) = &class.obstacle {
                let why = obstacle.explanation().to_owned();
                checked.left_out.entry(why).or_default().insert(class.name.clone());
            }
        }
        checked
    }

    pub fn gaps(&self) -> Vec<String> {
        [self.gaps_of_classes(), self.unreplayed.clone()].concat()
    }

    /// A pass needs at least half of the classes that reach changed code, or of all if none does. Only
    /// a class's own nature excuses one that reaches changed code.
    fn gaps_of_classes(&self) -> Vec<String> {
        if self.classes.is_empty() {
            return vec![format!(
                "Nothing was compared, since the old build, {}, has none of these classes. Check --against.",
                self.against.subject
            )];
        }
        let is_any_changed = self.classes.iter().any(|class| class.is_changed);
        let relevant = self.classes.iter().filter(|class| class.is_changed == is_any_changed);
        let hindered = |class: &'_ Class| class.obstacle.is_some();
        let is_thin = 2 * relevant.clone().filter(|it| hindered(it)).count() > relevant.count();
        let counts = |class: &&Class| match class.obstacle {
            None => false,
            Some(Obstacle::OneBuild(_) | Obstacle::Unconfirmed) => true,
            Some(Obstacle::Time) if class.is_changed => true,
            Some(_) => is_thin && class.is_changed == is_any_changed,
        };
        let missed = Vec::from_iter(self.classes.iter().filter(counts));
        let Some(Class { name, obstacle: Some(obstacle), .. }) = missed.first() else {
            return Vec::new();
        };
        let why = obstacle.explanation();
        let others = match missed.len() - 1 {
            0 => String::new(),
            more => format!(" The report lists {} that could not be either.", count(more, "other")),
        };
        vec![format!("{name} could not be compared with the old build, since {why}.{others}")]
    }
}

impl Obstacle {
    fn explanation(&self) -> &str {
        match self {
            Self::Time => "the run ended first. Give it more --time",
            Self::Unconfirmed => {
                "the run ended before a difference was confirmed. Give it more --time"
            }
            Self::OneBuild(why) | Self::BothBuilds(why) => why,
        }
    }
}
