//! Writes Maestro flows from a run's findings and from journeys through its graph.

mod commands;
mod text;

use statewalk_core::baseline::{Journey, JourneyStep, Purpose};
use statewalk_core::{Fault, Finding, Input, Next, Outcome, Player, Step, Taken, Target};
use statewalk_heuristics::junk::token_in;

use crate::app::{JUNK_TEXT, LOST_DATA, lost_text_in};
use crate::parse::is_fatal;
use crate::{AndroidApp, Error};
use commands::is_public;
use text::{comment, escape_scripts, regex_literal, yaml};

const MAX_ASSERTIONS_FOR_A_STEP: usize = 3;
const MAX_ASSERTED_TEXT: usize = 200;

pub struct Export {
    /// Each file's name and text.
    pub files: Vec<(String, String)>,
    pub finding_flows: usize,
    pub regression_flows: usize,
}

/// Takes each step again, to find selectors and assertions that hold on the live screen.
/// `progress` is told how many flows are done, and of how many.
pub fn export(
    app: &mut AndroidApp,
    journeys: &[Journey],
    findings: &[Finding],
    progress: &mut dyn FnMut(u64, u64),
) -> Result<Export, Error> {
    let findings = Vec::from_iter(findings.iter().filter(|finding| finding.reproduced()));
    let mut files = Vec::new();
    let total = (journeys.len() + findings.len()) as u64;
    for (done, journey) in journeys.iter().enumerate() {
        progress(done as u64, total);
        let name = format!("regression-{:02}.yaml", files.len() + 1);
        files.extend(regression_flow(app, journey)?.map(|flow| (name, flow)));
    }
    let regression_flows = files.len();
    for (done, finding) in findings.iter().enumerate() {
        progress((journeys.len() + done) as u64, total);
        match finding_flow(app, finding)? {
            Some(flow) => files.push((format!("finding-{}.yaml", finding.id), flow)),
            None => tracing::warn!(
                "The finding {} has no flow: a step could not be taken again, or is an incoming call.",
                finding.id
            ),
        }
    }
    Ok(Export { finding_flows: files.len() - regression_flows, regression_flows, files })
}

/// `None` if nothing that the journey shows can be asserted.
fn regression_flow(app: &mut AndroidApp, journey: &Journey) -> Result<Option<String>, Error> {
    let (mut flow, mut name, mut shown_before) = (String::new(), None, Vec::new());
    let find = |writer: &mut FlowWriter, (index, step): (usize, &JourneyStep)| match index {
        0 => Some(Input::Open),
        _ => writer.find(&step.stop.key),
    };
    let steps = journey.steps.iter().enumerate();
    let mut labels = Vec::new();
    FlowWriter(app).take_steps(
        steps,
        find,
        |writer, (index, JourneyStep { stop, purpose }), taken| {
            let labels_before = std::mem::replace(&mut labels, writer.labels());
            match taken {
                Taken::Done(Some(commands)) => flow += &commands,
                Taken::Done(None) => return Ok(Next::Continue),
                Taken::Missing | Taken::Refused => return Ok(Next::Stop),
            }
            let shown = texts_shown(writer.0);
            let is_steady = |text: &&String| {
                let forms = [
                    format!("text {text}"),
                    format!("heading {text}"),
                    format!("control {text:?}"),
                ];
                forms.iter().any(|form| stop.lines.contains(form))
            };
            let new_texts =
                shown.iter().filter(|text| !shown_before.contains(*text)).filter(is_steady);
            let limit = match purpose {
                Purpose::LeadIn => 0,
                Purpose::Action => 1,
                Purpose::Screen | Purpose::Transition => MAX_ASSERTIONS_FOR_A_STEP,
            };
            let asserted = Vec::from_iter(new_texts.take(limit));
            for text in &asserted {
                flow += &format!("- assertVisible: {}\n", yaml(&regex_literal(text)));
            }
            if let Some(text) =
                asserted.first().filter(|_| index <= journey.subject || name.is_none())
            {
                let label = labels_before.iter().find(|(key, _)| *key == stop.key);
                let label = label.map_or(&stop.key, |(_, label)| label);
                name = Some(journey.name(index, label, Some(&format!("shows \"{text}\""))));
            }
            shown_before = shown;
            Ok(Next::Continue)
        },
    )?;
    // With every transition wanted, a flow that only takes its steps is kept too.
    let is_wanted = journey.steps.iter().any(|step| step.purpose == Purpose::Transition);
    let name = name.or_else(|| is_wanted.then(|| format!("steps in {}", journey.area)));
    let about = comment("What the app did when this flow was written.");
    Ok(name.map(|name| about + &header(app, &name, "regression") + &flow))
}

fn finding_flow(app: &mut AndroidApp, finding: &Finding) -> Result<Option<String>, Error> {
    let message = finding.fault.message.lines().next().unwrap_or_default();
    let assertion = assertion_on_screen(&finding.fault);
    let mut flow = comment(if assertion.is_some() {
        "This fails until the bug is fixed."
    } else if is_fatal(&finding.fault) {
        "Maestro sees no log, so this fails only if the app is gone at the end."
    } else {
        "This only takes the steps. The error shows in logcat, which Maestro does not see."
    });
    flow += &header(app, &format!("{} {}: {message}", finding.fault.kind, finding.id), "finding");
    let mut writer = FlowWriter(app);
    flow.extend(writer.open()?);
    let find = |writer: &mut FlowWriter, step: &Step| writer.find(&step.key);
    let is_complete = writer.take_steps(finding.steps.iter(), find, |_, _, taken| {
        let commands = taken.done().flatten().inspect(|commands| flow += commands);
        Ok(Next::continue_if(commands.is_some()))
    })?;
    if !is_complete {
        return Ok(None);
    }
    if let Some(assertion) = assertion {
        return Ok(Some(flow + &assertion));
    }
    // Android shows an error dialog, or else the home screen. Not every widget of the
    // launcher's means that, since from Android 15 on it draws the navigation bar too.
    let own = regex_literal(&app.settings.package);
    let gone = yaml(&format!("android:id/aerr_.*|(?!{own}:).*(launcher|home).*:id/workspace"));
    Ok(Some(flow + &format!("- waitForAnimationToEnd\n- assertNotVisible: {{ id: {gone} }}\n")))
}

/// For a fault that the screen shows.
fn assertion_on_screen(Fault { kind, message, .. }: &Fault) -> Option<String> {
    let (command, pattern) = match kind.as_str() {
        JUNK_TEXT => ("assertNotVisible", format!(".*{}.*", regex_literal(token_in(message)?))),
        LOST_DATA => ("assertVisible", regex_literal(lost_text_in(message)?)),
        _ => return None,
    };
    Some(format!("- {command}: {}\n", yaml(&pattern)))
}

fn header(app: &AndroidApp, name: &str, tag: &str) -> String {
    let (package, name) = (&app.settings.package, yaml(&escape_scripts(name)));
    format!("appId: {package}\nname: {name}\ntags: [{tag}]\n---\n")
}

/// The move's outcome, and the command for a keyboard that it left open. That would cover widgets,
/// and take the next Back.
fn tracking_keyboard(
    app: &mut AndroidApp,
    make_move: impl FnOnce(&mut AndroidApp) -> Result<Outcome, Error>,
) -> Result<(Outcome, &'static str), Error> {
    app.observer.has_closed_keyboard = false;
    let outcome = make_move(app)?;
    Ok((outcome, if app.observer.has_closed_keyboard { commands::HIDE_KEYBOARD } else { "" }))
}

/// Takes steps on the device, and gives the Maestro commands that do the same.
struct FlowWriter<'a>(&'a mut AndroidApp);

impl FlowWriter<'_> {
    fn find(&self, key: &str) -> Option<Input> {
        let mut candidates = self.0.current.as_ref()?.candidates.iter();
        candidates.position(|(it, _)| it.key == key && it.withheld.is_none()).map(Input::Act)
    }

    /// The key and the label of each action that the screen allows.
    fn labels(&self) -> Vec<(String, String)> {
        let candidates = self.0.current.iter().flat_map(|current| &current.candidates);
        candidates.map(|(it, _)| (it.key.clone(), it.label.clone())).collect()
    }
}

impl Player for FlowWriter<'_> {
    /// `None` if Maestro has no command for the step, which is then not performed.
    type Seen = Option<String>;
    type Error = Error;

    fn open(&mut self) -> Result<Option<String>, Error> {
        let app = &mut *self.0;
        let launch = if app.clears_data { "launchApp: { clearState: true }" } else { "launchApp" };
        let signing_in = commands::for_signing_in(&app.settings.access, !app.clears_data)?;
        let (_, hiding) = tracking_keyboard(app, AndroidApp::reset)?;
        Ok(Some(format!("- {launch}\n{signing_in}{hiding}")))
    }

    fn perform(&mut self, index: usize) -> Result<Option<Self::Seen>, Error> {
        let Some(current) = &self.0.current else { return Ok(None) };
        let (action, access) = (&current.candidates[index].1, &self.0.settings.access);
        let Some(commands) = commands::for_action(&current.dump, action, access) else {
            return Ok(Some(None));
        };
        Ok(match tracking_keyboard(self.0, |app| app.act(index))? {
            (Outcome::Refused(_) | Outcome::Aborted, _) => None,
            (_, hiding) => Some(Some(commands + hiding)),
        })
    }
}

/// Each once, in the order of the screen.
fn texts_shown(app: &AndroidApp) -> Vec<String> {
    let nodes = app.current.iter().flat_map(|current| &current.dump.nodes);
    let mut texts = Vec::new();
    for text in
        nodes.filter(|node| !node.is_password).flat_map(|node| [&node.text, &node.description])
    {
        if is_public(text) && text.len() <= MAX_ASSERTED_TEXT && !texts.contains(text) {
            texts.push(text.clone());
        }
    }
    texts
}
