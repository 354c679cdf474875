//! The seam between the commands and what they test, and the built-in targets behind it.
//!
//! A target is a [`Driver`] in the [`Registry`]. To add one with screens, implement `Driver` and
//! `ScreenApp` as `examples/toy` does, and add it to [`Registry::built_in`].

pub mod driver;
pub mod profile;
pub mod project;
pub mod screens;
pub mod start;

mod credentials;
mod shared_values;

mod android;
mod java;
mod web;

use std::path::Path;

use statewalk_core::Record;

use crate::config::{Config, joined};
use crate::exit::Error;
use driver::Driver;
use profile::Profile;
use project::{Detected, Extent};

/// The targets that the command knows, in the order in which it lists them.
pub struct Registry(Vec<&'static dyn Driver>);

impl Registry {
    pub fn built_in() -> Self {
        Self(vec![&web::Web, &android::Android, &java::Java])
    }

    pub fn with(mut self, driver: &'static dyn Driver) -> Self {
        self.0.push(driver);
        self
    }

    pub(crate) fn drivers(&self) -> impl Iterator<Item = &'static dyn Driver> {
        self.0.iter().copied()
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &'static str> {
        self.drivers().map(|driver| driver.profile().name)
    }

    pub(crate) fn find(&self, name: &str) -> Option<&'static dyn Driver> {
        self.drivers().find(|driver| driver.profile().name == name)
    }

    /// `verb` says what was to be done with the run, for the error.
    pub(crate) fn driver_of(&self, run: &Record, verb: &str) -> Result<&dyn Driver, Error> {
        self.find(&run.info.target).ok_or_else(|| {
            Error::BadInput(match run.info.target.as_str() {
                "" => "the run was killed before anything was saved. Start it again".into(),
                target => format!("this statewalk cannot {verb} a run on {target:?}. Upgrade it"),
            })
        })
    }

    /// The default for an unknown target, whose run can still be reported.
    pub(crate) fn profile_of(&self, run: &Record) -> Profile {
        self.find(&run.info.target).map_or(Profile::DEFAULT, Driver::profile)
    }

    /// One config serves all targets, so each key is checked whichever target is run.
    pub(crate) fn load_config(&self, named: Option<&Path>) -> Result<Config, Error> {
        let config = Config::read(named)?;
        let mut keys = Vec::from_iter(self.names());
        keys.extend(config.declare::<Config>()?);
        for driver in self.drivers() {
            keys.extend(driver.config_keys(&config)?);
        }
        let keys = Vec::from_iter(keys.into_iter().map(String::from));
        config.refuse_keys_but(&joined(Vec::new(), &keys))?;
        Ok(config)
    }

    /// The apps of the project in the working directory: at most one for each target.
    pub(crate) fn detect(&self) -> Result<Vec<(Profile, Detected)>, Error> {
        let mut apps = Vec::new();
        for driver in self.drivers() {
            apps.extend(driver.detect()?.map(|app| (driver.profile(), app)));
        }
        if apps.iter().any(|(_, app)| app.extent == Extent::WholeProject) {
            apps.retain(|(_, app)| app.extent != Extent::MaybePart);
        }
        Ok(apps)
    }
}
