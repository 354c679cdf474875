//! Takes the steps that a target's oracles [ask for](Target::probe), within a share of the run.

use super::worker::{WorkResult, Worker};
use crate::run::Spending;
use crate::{ActionId, Probe, Target};

/// Of the steps so far, and of the budget. Single steps get this much, and longer probes as much
/// again, so that those cannot crowd them out.
const SHARE: f64 = 0.04;
/// A probe that turns out slow is given up here, so that both kinds together stay under a tenth.
const MAX_SHARE: f64 = 0.045;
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
        while let Some(Probe { steps: steps @ 1.., .. }) = worker.target.probe() {
            let spent =
                if steps > 1 { &mut self.on_longer_ones } else { &mut self.on_single_steps };
            if !can_afford(worker, *spent, steps) {
                break;
            }
            for _ in 0..steps {
                let before = worker.spending();
                let was_taken = worker.budget().share(*spent, 1) < MAX_SHARE && take_step(worker)?;
                spent.add_between(before, worker.spending());
                tracing::debug!(probe_of = steps, was_taken, total_millis = spent.time.as_millis());
                if !was_taken {
                    return Ok(());
                }
            }
        }
        Ok(())
    }
}

fn can_afford<T: Target>(worker: &Worker<T>, spent: Spending, steps: u64) -> bool {
    let (so_far, then) = (worker.spending(), Spending { actions: spent.actions + steps, ..spent });
    // It goes by steps as far as it can, so that the same seed gives the same walk.
    then.actions <= HEAD_START + (so_far.actions as f64 * SHARE) as u64
        && worker.budget().share(then, 1) <= SHARE
}

/// Returns whether the target still asked for one, and it was performed.
fn take_step<T: Target>(worker: &mut Worker<T>) -> WorkResult<T, bool> {
    let (graph, next) = (worker.graph(), worker.view().zip(worker.target.probe()));
    let action = next.and_then(|(view, probe)| graph[view].candidates.get(probe.candidate));
    let is_harmless =
        |action: &ActionId| graph.why_avoided(*action).is_none() && !graph[*action].is_disruptive;
    match action.copied().filter(is_harmless) {
        Some(action) => worker.act(action),
        None => Ok(false),
    }
}
