//! A baseline as text: one fact to a line, sorted, so that it merges and reads well in a diff.
//!
//! A line is a keyword and its text. A tour's stop holds only how its screen differs from the one
//! before, or from the first screen of its state. So a label stands in few places.

use rustc_hash::FxHashMap;

use super::diff::hunks;
use super::{Baseline, Decision, JudgedFinding, Outcome, START, State, Stop, Tour};

/// Raise it when an older release could not read a new file.
const FORMAT: u32 = 2;
const HEAD: &str = "statewalk baseline";
/// The last line. A file that lacks it was truncated.
const END: &str = "end";
const CONFLICT_MARKS: [&str; 4] = ["<<<<<<<", "=======", ">>>>>>>", "|||||||"];
const REMEDY: &str = "Restore the file from git, or accept a run into a new one";

/// Why a text is no baseline.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Malformed {
    /// From 1.
    pub line: usize,
    pub cause: String,
}

impl Baseline {
    /// Whether the text of a baseline has the format that [`to_text`](Self::to_text) writes.
    pub fn has_latest_format(text: &str) -> bool {
        text.lines().any(|line| line.trim().ends_with(&format!("{HEAD} {FORMAT}")))
    }

    pub fn to_text(&self) -> String {
        let mut text = Writer::default();
        text.line(0, HEAD, &FORMAT.to_string());
        text.line(0, "target", &self.target);
        text.line(0, "subject", &self.subject);
        self.settings
            .iter()
            .for_each(|(name, value)| text.line(0, "setting", &format!("{name} {value}")));
        if self.has_lasting_data {
            text.line(0, "data", "lasts");
        }
        for finding in &self.findings {
            let decision =
                if finding.decision == Decision::Accepted { "accepted" } else { "rejected" };
            let JudgedFinding { id, kind, message, .. } = finding;
            text.line(0, "finding", &format!("{id} {decision} {kind} {message}"));
            finding.function.iter().for_each(|name| text.line(1, "function", name));
            finding.after.iter().for_each(|key| text.line(1, "after", key));
        }
        self.volatile_lines.iter().for_each(|line| text.line(0, "fleeting", line));
        self.states.iter().for_each(|(name, state)| text.state(name, state));
        let mut first_screens = FxHashMap::default();
        self.tours.iter().for_each(|tour| text.tour(tour, &mut first_screens));
        for (reason, steps) in &self.unchecked {
            text.0.push('\n');
            text.line(0, "unchecked", reason);
            steps.iter().for_each(|step| text.line(1, "step", step));
        }
        format!("{}\n{END}\n", text.0)
    }

    /// `target` is the kind that is wanted, if any is.
    pub fn from_text(text: &str, target: Option<&str>) -> Result<Self, Malformed> {
        let lines: Vec<&str> = text.trim_start_matches('\u{feff}').lines().map(str::trim).collect();
        let at = |index: usize, cause: String| Malformed { line: index + 1, cause };
        let damaged = |index: usize, cause: &str| at(index, format!("{cause}. {REMEDY}"));
        let is_a_conflict = |line: &&str| CONFLICT_MARKS.iter().any(|mark| line.starts_with(mark));
        if let Some(index) = lines.iter().position(is_a_conflict) {
            let cause = "it holds a merge conflict. Take one side whole, and accept a run again";
            return Err(at(index, cause.into()));
        }
        let numbered = lines.iter().copied().enumerate();
        let mut filled = numbered.filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
        let (first, head) = filled.next().ok_or_else(|| damaged(0, "it is empty"))?;
        check_head(head).map_err(|cause| at(first, cause))?;
        if filled.next_back().is_none_or(|(_, last)| last != END) {
            let cause = format!("it is cut off: its last line is not {END:?}");
            return Err(damaged(lines.len() - 1, &cause));
        }
        let mut reader = Reader::default();
        for (index, line) in filled {
            let (keyword, rest) = line.split_once(' ').unwrap_or((line, ""));
            let rest = unescape(rest).ok_or_else(|| damaged(index, "it has a broken escape"))?;
            if let Some(wanted) = target.filter(|wanted| keyword == "target" && rest != *wanted) {
                let cause = format!("it is for the target {rest:?}, and not {wanted:?}");
                return Err(at(index, format!("{cause}. Give another file")));
            }
            reader.read_line(index, keyword, rest).map_err(|cause| damaged(index, &cause))?;
        }
        let Reader { mut baseline, named, finding, .. } = reader;
        baseline.findings.extend(finding);
        match named.iter().find(|(_, name)| !baseline.states.contains_key(name)) {
            Some((index, name)) => Err(damaged(*index, &format!("there is no state {name:?}"))),
            None if baseline.target.is_empty() => Err(damaged(first + 1, "it names no target")),
            None => Ok(baseline),
        }
    }
}

#[derive(Default)]
struct Writer(String);

impl Writer {
    fn line(&mut self, depth: usize, keyword: &str, text: &str) {
        let gap = if text.is_empty() { "" } else { " " };
        self.0.extend(["  ".repeat(depth).as_str(), keyword, gap, &escape(text), "\n"]);
    }

    fn state(&mut self, name: &str, state: &State) {
        self.0.push('\n');
        self.line(0, "state", name);
        state.reach.iter().for_each(|step| self.line(1, "reach", step));
        for (key, outcome) in &state.outcomes {
            self.line(1, "on", key);
            if outcome.label != *key {
                self.line(2, "label", &outcome.label);
            }
            outcome.gives.iter().for_each(|line| self.line(2, "gives", line));
            match &outcome.leads_to {
                Some(next) if next == name => {}
                Some(next) => self.line(2, "to", next),
                None => self.line(2, "stops", ""),
            }
            match outcome.decision {
                Decision::Accepted => {}
                Decision::Rejected => self.line(2, "rejected", ""),
                Decision::Unreviewed => self.line(2, "unreviewed", ""),
            }
        }
    }

    fn tour<'a>(&mut self, tour: &'a Tour, first_screens: &mut FxHashMap<&'a str, &'a [String]>) {
        self.0.push('\n');
        self.line(0, "tour", "");
        tour.visits.iter().for_each(|visits| self.line(1, "seen", &visits.to_string()));
        tour.recorded.iter().for_each(|time| self.line(1, "recorded", &time.to_string()));
        let mut before: &[String] = &[];
        for (index, stop) in tour.stops.iter().enumerate() {
            self.line(1, "do", &stop.key);
            stop.effects.iter().for_each(|effect| self.line(2, "it", effect));
            let has_moved = stop.state != Baseline::state_before(&tour.stops, index);
            match first_screens.get(stop.state.as_str()) {
                _ if !has_moved => {}
                Some(first) => {
                    self.line(2, "again", &stop.state);
                    before = first;
                }
                None => self.line(2, "in", &stop.state),
            }
            let is_new_state = has_moved && !first_screens.contains_key(stop.state.as_str());
            first_screens.entry(&stop.state).or_insert(&stop.lines);
            for (old, new) in hunks(before, &stop.lines) {
                self.line(2, "@", &(old.start + 1).to_string());
                if is_new_state && !old.is_empty() {
                    self.line(2, "drop", &old.len().to_string());
                } else {
                    before[old].iter().for_each(|line| self.line(2, "-", line));
                }
                stop.lines[new].iter().for_each(|line| self.line(2, "+", line));
            }
            before = &stop.lines;
        }
    }
}

#[derive(Default)]
struct Reader {
    baseline: Baseline,
    state: Option<String>,
    key: Option<String>,
    in_tour: bool,
    /// The latest, which the lines after it add to.
    finding: Option<JudgedFinding>,
    /// Why the steps that follow are unchecked.
    reason: Option<String>,
    /// The tour and the stop at which each state is first met.
    first_stops: FxHashMap<String, (usize, usize)>,
    /// Where the next `-` or `+` applies, and how far those before it have moved the lines.
    cursor: usize,
    shift: isize,
    /// The states that were named, with the line, to be looked up at the end.
    named: Vec<(usize, String)>,
}

impl Reader {
    fn read_line(&mut self, index: usize, keyword: &str, text: String) -> Result<(), String> {
        let misplaced = || format!("{keyword:?} does not belong here");
        if ["to", "in", "again"].contains(&keyword) {
            self.named.push((index, text.clone()));
        }
        match keyword {
            "target" => self.baseline.target = text,
            "subject" => self.baseline.subject = text,
            "setting" => {
                let (name, json) = text.split_once(' ').unwrap_or((&text, ""));
                let value = serde_json::from_str(json)
                    .map_err(|_| format!("the setting {name:?} is not JSON"))?;
                self.baseline.settings.insert(name.into(), value);
            }
            "data" if text == "lasts" => self.baseline.has_lasting_data = true,
            "finding" => {
                let next = finding(&text).ok_or("the finding lacks its id, verdict or kind")?;
                self.baseline.findings.extend(self.finding.replace(next));
            }
            "function" => self.finding.as_mut().ok_or_else(misplaced)?.function = Some(text),
            "after" => self.finding.as_mut().ok_or_else(misplaced)?.after = Some(text),
            "unchecked" => {
                (self.state, self.key, self.in_tour, self.reason) = (None, None, false, Some(text));
            }
            "step" => {
                let reason = self.reason.clone().ok_or_else(misplaced)?;
                self.baseline.unchecked.entry(reason).or_default().insert(text);
            }
            "fleeting" => _ = self.baseline.volatile_lines.insert(text),
            "state" => {
                if self.baseline.states.insert(text.clone(), State::default()).is_some() {
                    return Err(format!("the state {text:?} is there twice"));
                }
                (self.state, self.key, self.in_tour) = (Some(text), None, false);
            }
            "reach" => self.state().ok_or_else(misplaced)?.reach.push(text),
            // Format 1 repeats here what the tours hold.
            "shows" => _ = self.state().ok_or_else(misplaced)?,
            "on" => {
                let (label, leads_to) = (text.clone(), self.state.clone());
                let outcome = Outcome { label, leads_to, ..Outcome::default() };
                let outcomes = &mut self.state().ok_or_else(misplaced)?.outcomes;
                if outcomes.insert(text.clone(), outcome).is_some() {
                    return Err(format!("the action {text:?} is there twice"));
                }
                self.key = Some(text);
            }
            "label" => self.outcome().ok_or_else(misplaced)?.label = text,
            "gives" => self.outcome().ok_or_else(misplaced)?.gives.push(text),
            "to" => self.outcome().ok_or_else(misplaced)?.leads_to = Some(text),
            "stops" => self.outcome().ok_or_else(misplaced)?.leads_to = None,
            "rejected" => self.outcome().ok_or_else(misplaced)?.decision = Decision::Rejected,
            "unreviewed" => self.outcome().ok_or_else(misplaced)?.decision = Decision::Unreviewed,
            "tour" => {
                self.baseline.tours.push(Tour::default());
                (self.state, self.key, self.in_tour) = (None, None, true);
            }
            "seen" => {
                let visits = text.parse().map_err(|_| format!("{text:?} is no count"))?;
                self.tour().ok_or_else(misplaced)?.visits = Some(visits);
            }
            "recorded" => {
                let time = text.parse().map_err(|_| format!("{text:?} is no time"))?;
                self.tour().ok_or_else(misplaced)?.recorded = Some(time);
            }
            "do" => {
                self.note_first_stop();
                let stops = &mut self.tour().ok_or_else(misplaced)?.stops;
                let start = || Stop { state: START.into(), ..Stop::default() };
                let before = stops.last().map_or_else(start, Stop::clone);
                stops.push(Stop { key: text, effects: Vec::new(), ..before });
                (self.cursor, self.shift) = (0, 0);
            }
            "it" => self.stop().ok_or_else(misplaced)?.effects.push(text),
            "in" => self.stop().ok_or_else(misplaced)?.state = text,
            "again" => {
                let first = self.first_stops.get(&text);
                let &(tour, stop) =
                    first.ok_or_else(|| format!("no tour has been in {text:?} yet"))?;
                let lines = self.baseline.tours[tour].stops[stop].lines.clone();
                let stop = self.stop().ok_or_else(misplaced)?;
                (stop.state, stop.lines) = (text, lines);
            }
            "@" | "-" | "+" | "drop" => {
                self.edit(keyword, text).ok_or("it does not fit the screen before it")?;
            }
            _ => return Err(format!("{keyword:?} is no keyword")),
        }
        Ok(())
    }

    fn edit(&mut self, keyword: &str, text: String) -> Option<()> {
        let (cursor, shift) = (self.cursor, self.shift);
        let lines = &mut self.stop()?.lines;
        (self.cursor, self.shift) = match keyword {
            "@" => {
                let index = text.parse::<usize>().ok()?.checked_add_signed(shift - 1)?;
                (index <= lines.len()).then_some((index, shift))?
            }
            "-" if lines.get(cursor) == Some(&text) => {
                lines.remove(cursor);
                (cursor, shift - 1)
            }
            "drop" => {
                let count =
                    text.parse::<usize>().ok().filter(|count| *count <= lines.len() - cursor)?;
                lines.drain(cursor..cursor + count);
                (cursor, shift - count as isize)
            }
            "+" => {
                lines.insert(cursor, text);
                (cursor + 1, shift + 1)
            }
            _ => return None,
        };
        Some(())
    }

    fn state(&mut self) -> Option<&mut State> {
        self.baseline.states.get_mut(self.state.as_ref()?)
    }

    fn outcome(&mut self) -> Option<&mut Outcome> {
        self.baseline.states.get_mut(self.state.as_ref()?)?.outcomes.get_mut(self.key.as_ref()?)
    }

    fn tour(&mut self) -> Option<&mut Tour> {
        self.baseline.tours.last_mut().filter(|_| self.in_tour)
    }

    fn stop(&mut self) -> Option<&mut Stop> {
        self.tour()?.stops.last_mut()
    }

    /// Comes when the latest stop is whole.
    fn note_first_stop(&mut self) {
        let mut tours = self.baseline.tours.iter().enumerate();
        if let Some((index, tour)) = tours.rfind(|(_, tour)| !tour.stops.is_empty()) {
            let last = tour.stops.len() - 1;
            self.first_stops.entry(tour.stops[last].state.clone()).or_insert((index, last));
        }
    }
}

fn finding(text: &str) -> Option<JudgedFinding> {
    let mut words = text.splitn(4, ' ');
    let id = words.next()?.into();
    let decision = match words.next()? {
        "accepted" => Decision::Accepted,
        "rejected" => Decision::Rejected,
        _ => return None,
    };
    Some(JudgedFinding {
        id,
        decision,
        kind: words.next()?.into(),
        message: words.next().unwrap_or_default().into(),
        function: None,
        after: None,
    })
}

fn check_head(line: &str) -> Result<(), String> {
    match line.strip_prefix(HEAD).and_then(|number| number.trim().parse::<u64>().ok()) {
        Some(format) if format > FORMAT.into() => Err(format!(
            "it has format {format}, and this statewalk reads up to {FORMAT}. Upgrade statewalk"
        )),
        Some(1..) => Ok(()),
        _ => Err(format!(
            "it is not a baseline, which starts with \"{HEAD} {FORMAT}\". Give a file that `statewalk accept` wrote"
        )),
    }
}

/// Keeps the text to one line, and its outer spaces safe from editors.
fn escape(text: &str) -> String {
    let last = text.chars().count().saturating_sub(1);
    let escaped = text.chars().enumerate().map(|(index, letter)| match letter {
        '\\' => "\\\\".into(),
        '\n' => "\\n".into(),
        _ if letter.is_control()
            || "\u{2028}\u{2029}\u{feff}".contains(letter)
            || (letter.is_whitespace() && (index == 0 || index == last)) =>
        {
            letter.escape_unicode().to_string()
        }
        _ => letter.to_string(),
    });
    escaped.collect()
}

fn unescape(text: &str) -> Option<String> {
    let (mut plain, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once('\\') {
        let (letter, after) = match after.split_at_checked(1)? {
            ("\\", after) => ('\\', after),
            ("n", after) => ('\n', after),
            ("u", after) => {
                let (digits, after) = after.strip_prefix('{')?.split_once('}')?;
                (char::from_u32(u32::from_str_radix(digits, 16).ok()?)?, after)
            }
            _ => return None,
        };
        plain.push_str(before);
        plain.push(letter);
        rest = after;
    }
    Some(plain + rest)
}
