//! Reads a baseline, or says at which line it is none.

use rustc_hash::FxHashMap;

use super::{END, FORMAT, HEAD, Malformed, unescape};
use crate::baseline::{Baseline, JudgedFinding, Outcome, START, Standing, State, Stop, Tour};

const CONFLICT_MARKS: [&str; 4] = ["<<<<<<<", "=======", ">>>>>>>", "|||||||"];
const REMEDY: &str = "Restore the file from git, or accept a run into a new one";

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

impl Baseline {
    /// `target` is the kind that is wanted, if any is.
    pub fn from_text(text: &str, target: Option<&str>) -> Result<Self, Malformed> {
        let lines: Vec<&str> = text.trim_start_matches('\u{feff}').lines().map(str::trim).collect();
        let at = |index: usize| move |cause: String| Malformed { line: index + 1, cause };
        if let Some(index) =
            lines.iter().position(|line| CONFLICT_MARKS.iter().any(|mark| line.starts_with(mark)))
        {
            return Err(at(index)(
                "it holds a merge conflict. Take one side whole, and accept a run again".into(),
            ));
        }
        let mut filled = lines
            .iter()
            .copied()
            .enumerate()
            .filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
        let (first, head) = filled.next().ok_or_else(|| at(0)(format!("it is empty. {REMEDY}")))?;
        check_head(head).map_err(at(first))?;
        if filled.next_back().is_none_or(|(_, last)| last != END) {
            return Err(at(lines.len() - 1)(format!(
                "it is cut off: its last line is not {END:?}. {REMEDY}"
            )));
        }
        let mut reader = Reader::default();
        for (index, line) in filled {
            let (keyword, rest) = line.split_once(' ').unwrap_or((line, ""));
            let rest = unescape(rest)
                .ok_or_else(|| at(index)(format!("it has a broken escape. {REMEDY}")))?;
            if let Some(wanted) = target.filter(|wanted| keyword == "target" && rest != *wanted) {
                return Err(at(index)(format!(
                    "it is for the target {rest:?}, and not {wanted:?}. Give another file"
                )));
            }
            reader
                .take_in(index, keyword, rest)
                .map_err(|cause| at(index)(format!("{cause}. {REMEDY}")))?;
        }
        let Reader { mut baseline, named, finding, .. } = reader;
        baseline.findings.extend(finding);
        match named.iter().find(|(_, name)| !baseline.states.contains_key(name)) {
            Some((index, name)) => Err(at(*index)(format!("there is no state {name:?}. {REMEDY}"))),
            None if baseline.target.is_empty() => {
                Err(at(first + 1)(format!("it names no target. {REMEDY}")))
            }
            None => Ok(baseline),
        }
    }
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

impl Reader {
    fn take_in(&mut self, index: usize, keyword: &str, text: String) -> Result<(), String> {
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
                let outcome = Outcome {
                    label: text.clone(),
                    leads_to: self.state.clone(),
                    ..Outcome::default()
                };
                if self
                    .state()
                    .ok_or_else(misplaced)?
                    .outcomes
                    .insert(text.clone(), outcome)
                    .is_some()
                {
                    return Err(format!("the action {text:?} is there twice"));
                }
                self.key = Some(text);
            }
            "label" => self.outcome().ok_or_else(misplaced)?.label = text,
            "gives" => self.outcome().ok_or_else(misplaced)?.gives.push(text),
            "to" => self.outcome().ok_or_else(misplaced)?.leads_to = Some(text),
            "stops" => self.outcome().ok_or_else(misplaced)?.leads_to = None,
            "rejected" => self.outcome().ok_or_else(misplaced)?.standing = Standing::Rejected,
            "unreviewed" => self.outcome().ok_or_else(misplaced)?.standing = Standing::Unreviewed,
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
                let before = stops
                    .last()
                    .cloned()
                    .unwrap_or(Stop { state: START.into(), ..Stop::default() });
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
                return self
                    .edit(keyword, text)
                    .ok_or("it does not fit the screen before it".into());
            }
            _ => return Err(format!("{keyword:?} is no keyword")),
        }
        Ok(())
    }

    fn edit(&mut self, keyword: &str, text: String) -> Option<()> {
        let (cursor, shift) = (self.cursor, self.shift);
        let lines = &mut self.stop()?.lines;
        (self.cursor, self.shift) = match keyword {
            "@" => (
                text.parse::<usize>()
                    .ok()?
                    .checked_add_signed(shift - 1)
                    .filter(|at| *at <= lines.len())?,
                shift,
            ),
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
        let mut tours = self.baseline.tours.iter().enumerate().rev();
        if let Some((index, (tour, last))) =
            tours.find_map(|(at, it)| Some((at, (it, it.stops.last()?))))
        {
            self.first_stops.entry(last.state.clone()).or_insert((index, tour.stops.len() - 1));
        }
    }
}

fn finding(text: &str) -> Option<JudgedFinding> {
    let mut words = text.splitn(4, ' ');
    let id = words.next()?.into();
    let standing = match words.next()? {
        "accepted" => Standing::Accepted,
        "rejected" => Standing::Rejected,
        _ => return None,
    };
    Some(JudgedFinding {
        id,
        standing,
        kind: words.next()?.into(),
        message: words.next().unwrap_or_default().into(),
        function: None,
        after: None,
    })
}
