//! One run of the StyleX paper's second experiment, for `bench/run strategies`. Prints JSON.

use std::collections::BTreeMap;
use std::env;
use std::error::Error;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use serde_json::json;
use statewalk_core::{
    Budget, Discard, Order, Outcome, RunError, RunInfo, SeenFault, Target, explore,
};
use statewalk_web::{Settings, Strategy, WebApp};

const USAGE: &str = "usage: coverage_curve URL BROWSER STRATEGY SEED SECONDS ACTIONS";
/// Once the actions are counted, only the curve over time needs points.
const MEASURE_EVERY: Duration = Duration::from_secs(1);

/// Measures coverage after each action, and ends the run when it has had both time and actions.
struct Measured {
    app: WebApp,
    budget: Budget,
    is_over: Arc<AtomicBool>,
    least: (Duration, u64),
    actions: u64,
    measured_at: Duration,
    /// Seconds, actions, and covered characters.
    points: Vec<(f64, u64, u64)>,
    covered_by_file: BTreeMap<String, u64>,
    size_by_script: BTreeMap<String, u32>,
}

impl Measured {
    fn measure(&mut self) {
        for file in self.app.coverage().unwrap_or_default() {
            for part in &file.parts {
                self.size_by_script.insert(format!("{} {:x}", file.name, part.script.0), part.size);
            }
            self.covered_by_file.insert(file.name, file.covered);
        }
        self.measured_at = self.budget.elapsed();
        let covered = self.covered_by_file.values().sum();
        self.points.push((self.measured_at.as_secs_f64(), self.actions, covered));
    }
}

impl Target for Measured {
    type Error = statewalk_web::Error;

    fn reset(&mut self) -> Result<Outcome, Self::Error> {
        let outcome = self.app.reset()?;
        if self.points.is_empty() {
            self.measure();
        }
        Ok(outcome)
    }

    fn act(&mut self, candidate: usize) -> Result<Outcome, Self::Error> {
        let outcome = self.app.act(candidate)?;
        let (was_performed, now) = (!matches!(outcome, Outcome::Refused(_)), self.budget.elapsed());
        self.actions += u64::from(was_performed);
        let (time, actions) = self.least;
        if (was_performed && self.actions <= actions) || now >= self.measured_at + MEASURE_EVERY {
            self.measure();
        }
        self.is_over.store(now >= time && self.actions >= actions, Ordering::Relaxed);
        Ok(outcome)
    }

    /// The paper's crawler does not stop to replay failures.
    fn take_faults(&mut self) -> Vec<SeenFault> {
        self.app.take_faults();
        Vec::new()
    }

    fn order(&self) -> Order {
        self.app.order()
    }

    fn allow_fast_forward(&mut self, allowed: bool) {
        self.app.allow_fast_forward(allowed);
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: [String; 6] = Vec::from_iter(env::args().skip(1)).try_into().or(Err(USAGE))?;
    let [subject, browser, strategy, seed, seconds, actions] = arguments;
    let strategy: Strategy = strategy.parse()?;
    let (level, time) = (strategy.usual_level(), Duration::from_secs(seconds.parse()?));
    let settings = Settings {
        subject,
        browser,
        strategy,
        level: level.to_string(),
        cover_dependencies: true,
        ..Settings::default()
    };
    let is_over = Arc::new(AtomicBool::new(false));
    let budget = Budget::new(3 * time, None, is_over.clone());
    let mut run = Measured {
        app: WebApp::start(settings, budget.clone())?,
        budget: budget.clone(),
        is_over,
        least: (time, actions.parse()?),
        actions: 0,
        measured_at: Duration::ZERO,
        points: Vec::new(),
        covered_by_file: BTreeMap::new(),
        size_by_script: BTreeMap::new(),
    };
    let info = RunInfo { seed: seed.parse()?, ..RunInfo::default() };
    let reason = match explore(&mut run, info, level, &budget, &mut Discard) {
        Ok(reason) => reason,
        Err(RunError::Target(error)) => return Err(error.into()),
        Err(RunError::Sink(error)) => return Err(error.into()),
    };
    run.measure();
    println!(
        "{}",
        json!({ "reason": reason, "points": run.points, "scripts": run.size_by_script })
    );
    Ok(())
}
