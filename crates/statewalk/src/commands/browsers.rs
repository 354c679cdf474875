//! The browsers of a web run: how many there are, and the one app that they all open.

use std::num::NonZeroU16;

use statewalk_core::{Budget, RunInfo, Workers};
use statewalk_web::{Deployment, Settings, WebApp};

use crate::args::WorkerArguments;
use crate::config::{Config, either};
use crate::exit::Error;

pub fn worker_count(flags: WorkerArguments, config: &mut Config) -> NonZeroU16 {
    either(flags.workers, config.workers.take()).map_or(NonZeroU16::MIN, |count| count.0)
}

pub struct Browsers {
    count: NonZeroU16,
    /// As the user named it, but for tokens.
    subject: String,
    deployment: Deployment,
}

impl Browsers {
    /// Serves the app if that is up to statewalk. No browser is started yet.
    pub fn prepare(count: NonZeroU16, settings: Settings, budget: &Budget) -> Result<Self, Error> {
        if count.get() > 1 && settings.access.reset_command.is_some() {
            return Err(Error::BadInput(
                "--reset-command would restore the app's data while other workers are using it. Give --workers 1, or leave out the command".into(),
            ));
        }
        let subject = settings.public_subject();
        Ok(Self { count, subject, deployment: Deployment::start(settings, budget)? })
    }

    pub fn run_info(&self, seed: u64) -> Result<RunInfo, Error> {
        let settings = serde_json::to_value(self.deployment.settings()).map_err(Error::saving)?;
        Ok(RunInfo { target: "web".into(), subject: self.subject.clone(), seed, settings })
    }

    pub fn settings(&self) -> &Settings {
        self.deployment.settings()
    }

    pub fn pin(&mut self, budget: &Budget) -> Result<(), Error> {
        Ok(self.deployment.pin(budget)?)
    }

    pub fn workers(
        &self,
        budget: &Budget,
    ) -> Workers<impl Fn(usize, &Budget) -> Result<WebApp, statewalk_web::Error> + Sync> {
        Workers::new(self.count, budget, |_, budget: &Budget| {
            WebApp::on(&self.deployment, budget.clone())
        })
    }

    pub fn into_deployment(self) -> Deployment {
        self.deployment
    }
}
