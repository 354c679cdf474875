//! Follows the config's steps for signing in.

use std::time::{Duration, Instant};

use statewalk_heuristics::SignInStep;

use super::AndroidApp;
use super::observer::Foreground;
use crate::Error;
use crate::actions::{controls_in, touch_point};
use crate::device::android_key;
use crate::parse::{Dump, Node};

const STEP_TIMEOUT: Duration = Duration::from_secs(10);

impl AndroidApp {
    pub(super) fn sign_in(&mut self, mut foreground: Foreground) -> Result<Foreground, Error> {
        let steps = self.settings.access.steps.clone();
        // An app that keeps its data has kept its session.
        let mut may_be_signed_in = !self.clears_data;
        let mut last_filled = None;
        for (step, number) in steps.iter().zip(1..) {
            let failed = |why: &str| Error::SignIn(format!("step {number} ({step}): {why}"));
            match step {
                SignInStep::Open(link) => {
                    let refusal = self.device.open_link(&self.settings.package, link)?;
                    refusal.map_or(Ok(()), |why| Err(failed(&why)))?;
                }
                SignInStep::Press(key) => self.device.press(&[&android_key(key)?])?,
                _ => {
                    let is_shown = |dump: &Dump| target_of(step, dump).is_some();
                    if !std::mem::take(&mut may_be_signed_in) {
                        foreground = self.observe_until(foreground, is_shown)?;
                    } else if !shows(&foreground, is_shown) {
                        return Ok(foreground);
                    }
                    let found = match &foreground {
                        Foreground::Broken => return Ok(foreground),
                        Foreground::App { dump, .. } => {
                            target_of(step, dump).map(|node| (dump, node))
                        }
                        _ => None,
                    };
                    let (dump, node) =
                        found.ok_or_else(|| failed("nothing on the screen has that name or id"))?;
                    match step {
                        SignInStep::Fill { with, .. } => {
                            last_filled = Some(dump.nodes[node].clone());
                            self.write(dump, node, with, false)?;
                        }
                        SignInStep::Click(_) => self.device.tap(touch_point(dump, node))?,
                        _ => continue,
                    }
                }
            }
            foreground = self.observer.observe(&mut self.device)?;
        }
        match last_filled {
            Some(field) => self.wait_until_gone(foreground, &field),
            None => Ok(foreground),
        }
    }

    /// Waits for the last filled field to go. It is not sought by its name, which may have been a
    /// hint that typing has replaced.
    fn wait_until_gone(
        &mut self,
        foreground: Foreground,
        filled: &Node,
    ) -> Result<Foreground, Error> {
        let is_it = |node: &Node| {
            let is_known = !filled.resource_id.is_empty() || filled.is_password;
            node.is_field()
                && (&node.resource_id, node.is_password)
                    == (&filled.resource_id, filled.is_password)
                && (is_known || node.bounds == filled.bounds)
        };
        let foreground = self.observe_until(foreground, |dump| !dump.nodes.iter().any(is_it))?;
        if shows(&foreground, |dump| dump.nodes.iter().any(is_it)) {
            let why = "the last step: the form is still there. Check the steps and what they type";
            return Err(Error::SignIn(why.into()));
        }
        Ok(foreground)
    }

    fn observe_until(
        &mut self,
        mut foreground: Foreground,
        test: impl Fn(&Dump) -> bool,
    ) -> Result<Foreground, Error> {
        let started = Instant::now();
        while !(shows(&foreground, &test) || matches!(foreground, Foreground::Broken))
            && started.elapsed() < STEP_TIMEOUT
        {
            foreground = self.observer.observe(&mut self.device)?;
        }
        Ok(foreground)
    }
}

fn shows(foreground: &Foreground, test: impl Fn(&Dump) -> bool) -> bool {
    matches!(foreground, Foreground::App { dump, .. } if test(dump))
}

/// The node that the step fills, taps or waits for.
fn target_of(step: &SignInStep, dump: &Dump) -> Option<usize> {
    let named = |name: &str, is_field: bool| {
        let mut controls = controls_in(dump).into_iter();
        let found = controls
            .find(|it| dump.nodes[it.node].is_field() == is_field && it.is_named(dump, name));
        found.map(|control| control.node)
    };
    match step {
        SignInStep::Fill { field, .. } => named(field, true),
        SignInStep::Click(name) => named(name, false).or_else(|| named(name, true)),
        SignInStep::WaitFor(sign) => dump.nodes.iter().position(|node| {
            node.text.contains(sign)
                || node.description.contains(sign)
                || node.id_name() == sign.trim_start_matches('#')
        }),
        SignInStep::Open(_) | SignInStep::Press(_) => None,
    }
}
