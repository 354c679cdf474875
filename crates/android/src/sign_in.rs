//! Follows the config's steps for signing in.

use std::time::{Duration, Instant};

use statewalk_heuristics::SignInStep;

use crate::keys::android_key;
use crate::offers::{controls_in, spot_on};
use crate::reading::{Dump, Node};
use crate::watch::Sight;
use crate::{AndroidApp, Error};

const PATIENCE_WITH_A_STEP: Duration = Duration::from_secs(10);

impl AndroidApp {
    pub(crate) fn sign_in(&mut self, mut sight: Sight) -> Result<Sight, Error> {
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
                        sight = self.look_until(sight, is_shown)?;
                    } else if !shows(&sight, is_shown) {
                        return Ok(sight);
                    }
                    let found = match &sight {
                        Sight::Broken => return Ok(sight),
                        Sight::App { dump, .. } => target_of(step, dump).map(|node| (dump, node)),
                        _ => None,
                    };
                    let (dump, node) =
                        found.ok_or_else(|| failed("nothing on the screen has that name or id"))?;
                    match step {
                        SignInStep::Fill { with, .. } => {
                            last_filled = Some(dump.nodes[node].clone());
                            self.write(dump, node, with, false)?;
                        }
                        SignInStep::Click(_) => self.device.tap(spot_on(dump, node))?,
                        _ => continue,
                    }
                }
            }
            sight = self.watch.observe(&mut self.device)?;
        }
        match last_filled {
            Some(field) => self.wait_until_gone(sight, &field),
            None => Ok(sight),
        }
    }

    /// Not by the field's name, which may have been a hint that typing has replaced.
    fn wait_until_gone(&mut self, sight: Sight, filled: &Node) -> Result<Sight, Error> {
        let is_it = |node: &Node| {
            let is_known = !filled.resource_id.is_empty() || filled.is_password;
            node.is_field()
                && (&node.resource_id, node.is_password)
                    == (&filled.resource_id, filled.is_password)
                && (is_known || node.bounds == filled.bounds)
        };
        let sight = self.look_until(sight, |dump| !dump.nodes.iter().any(is_it))?;
        if shows(&sight, |dump| dump.nodes.iter().any(is_it)) {
            let why = "the last step: the form is still there. Check the steps and what they type";
            return Err(Error::SignIn(why.into()));
        }
        Ok(sight)
    }

    fn look_until(
        &mut self,
        mut sight: Sight,
        test: impl Fn(&Dump) -> bool,
    ) -> Result<Sight, Error> {
        let started = Instant::now();
        while !(shows(&sight, &test) || matches!(sight, Sight::Broken))
            && started.elapsed() < PATIENCE_WITH_A_STEP
        {
            sight = self.watch.observe(&mut self.device)?;
        }
        Ok(sight)
    }
}

fn shows(sight: &Sight, test: impl Fn(&Dump) -> bool) -> bool {
    matches!(sight, Sight::App { dump, .. } if test(dump))
}

/// The node that the step fills, taps or waits for.
fn target_of(step: &SignInStep, dump: &Dump) -> Option<usize> {
    let called = |name: &str, is_field: bool| {
        let mut controls = controls_in(dump).into_iter();
        let found = controls
            .find(|it| dump.nodes[it.node].is_field() == is_field && it.answers_to(dump, name));
        found.map(|control| control.node)
    };
    match step {
        SignInStep::Fill { field, .. } => called(field, true),
        SignInStep::Click(name) => called(name, false).or_else(|| called(name, true)),
        SignInStep::WaitFor(sign) => dump.nodes.iter().position(|node| {
            node.text.contains(sign)
                || node.description.contains(sign)
                || node.resource_id.rsplit('/').next() == Some(sign.trim_start_matches('#'))
        }),
        SignInStep::Open(_) | SignInStep::Press(_) => None,
    }
}
