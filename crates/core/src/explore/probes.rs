//! Takes the steps that a target's oracles [ask for](Target::probe), within a share of the run.

use super::worker::{WorkResult, Worker};
use crate::run::Spending;
use crate::{Probe, Target};

/// Of the steps so far, and of the budget. Single steps get this much, and longer probes as much
/// again, so that those cannot crowd them out. Together they stay under a tenth.
const SHARE: f64 = 0.04;
/// Steps that are allowed before the run has earned them, or a small app would never be probed. A guess.
const HEAD_START: u64 = 24;

/// What one worker has spent on probes since the run began or was resumed.
#[derive(Default)]
pub(super) struct Prober {
    on_single_steps: Spending,
    on_longer_ones: Spending,
}

impl Prober {
    /// Takes probes for as long as the target asks for ones that can be afforded.
    pub fn run_due<T: Target>(&mut self, worker: &mut Worker<T>) -> WorkResult<T> {
        while let Some(Probe { steps, .. }) = worker.target.probe() {
            let spent =
                if steps > 1 { &mut self.on_longer_ones } else { &mut self.on_single_steps };
            let (before, then) = (worker.spending(), spent.actions + steps);
            // It goes by steps as far as it can, so that the same seed gives the same walk.
            let is_earned = then <= HEAD_START + (before.actions as f64 * SHARE) as u64;
            if !is_earned || worker.budget().share(Spending { actions: then, ..*spent }, 1) > SHARE
            {
                break;
            }
            let is_complete = steps > 0 && take(worker, steps)?;
            spent.add_between(before, worker.spending());
            if !is_complete {
                break;
            }
        }
        Ok(())
    }
}

/// Returns whether all the steps were performed.
fn take<T: Target>(worker: &mut Worker<T>, steps: u64) -> WorkResult<T, bool> {
    for _ in 0..steps {
        let (graph, next) = (worker.graph(), worker.view().zip(worker.target.probe()));
        let action = next.and_then(|(view, probe)| graph[view].candidates.get(probe.candidate));
        let Some(&action) = action.filter(|it| graph.why_avoided(**it).is_none()) else {
            return Ok(false);
        };
        if !worker.act(action)? {
            return Ok(false);
        }
    }
    Ok(true)
}
