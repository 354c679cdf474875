//! Installing, starting, stopping and clearing an app.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::time::Duration;

use statewalk_core::Fingerprint;

use super::{Device, error_in, quoted};
use crate::Error;
use crate::parse::Component;

const TIME_TO_INSTALL: Duration = Duration::from_secs(300);
/// A little longer than `KILL_TASK_PROCESSES_TIMEOUT_MS` in Android's ActivityTaskSupervisor.
const TIME_TO_KILL_A_TASK: Duration = Duration::from_millis(1200);
const LAUNCHER: &str = "android.intent.category.LAUNCHER";
const MAIN: &str = "android.intent.action.MAIN";

/// The flags of an intent.
#[derive(Clone, Copy)]
pub(crate) enum Task {
    /// Without whatever other apps had put on top of it.
    Fresh = 0x1000_8000,
    /// Resumes the app's task, as a tap on the launcher's icon does.
    AsItWas = 0x1020_0000,
}

impl Device {
    /// Returns whether the app is statewalk's own copy, which holds none of the user's data.
    pub fn install(
        &self,
        package: &str,
        files: &[PathBuf],
        clears_data: bool,
    ) -> Result<bool, Error> {
        let earlier = self.mark_of(package)?;
        let is_own = self.is_own(earlier.as_deref())?;
        let verb = if files.len() > 1 { "install-multiple" } else { "install" };
        // An older version may crash on a newer one's data, or destroy it.
        let downgrade = (is_own || clears_data).then_some("-d");
        let words = ["-s", &self.serial, verb, "-r", "-t"].into_iter().chain(downgrade);
        let arguments =
            Vec::from_iter(words.map(OsStr::new).chain(files.iter().map(AsRef::as_ref)));
        let answer = self.adb.run(&arguments, TIME_TO_INSTALL)?;
        let text = answer.ok_or(Error::Unanswered(format!("adb {verb}")))?.text();
        if !text.split(' ').any(|word| word == "Success") {
            let uninstall = format!("`adb -s {} uninstall {package}`", self.serial);
            let is_downgrade = text.contains("VERSION_DOWNGRADE");
            return Err(Error::Install(if is_downgrade && downgrade.is_none() {
                format!("{text}. Give --clear-data or run {uninstall}. Both erase the app's data")
            } else if is_downgrade || text.contains("UPDATE_INCOMPATIBLE") {
                format!("{text}. Run {uninstall}, which erases the app's data")
            } else {
                text
            }));
        }
        if let Some(mark) = self.mark_of(package)?.filter(|_| is_own) {
            self.shell(&format!("rm -f {}; touch {mark}", earlier.as_ref().unwrap_or(&mark)))?;
        }
        Ok(is_own)
    }

    /// Whether the app is not on the device, or only as statewalk's own copy.
    pub fn may_erase(&self, package: &str) -> Result<bool, Error> {
        self.is_own(self.mark_of(package)?.as_deref())
    }

    fn is_own(&self, mark: Option<&str>) -> Result<bool, Error> {
        mark.map_or(Ok(true), |mark| Ok(self.shell(&format!("cat {mark} && echo own"))? == "own"))
    }

    /// The empty file that marks this very installation as statewalk's. `None` only if nothing of
    /// the app is on the device: one that was archived has no path, but still has its data.
    fn mark_of(&self, package: &str) -> Result<Option<String>, Error> {
        let name = quoted(package);
        let traces = self.shell(&format!(
            r"pm path {name}; dumpsys package {name} | grep -E 'Package \[|lastUpdateTime'"
        ))?;
        // The line with the name ends in an identity hash, which changes when the app stops or starts.
        let steady = String::from_iter(traces.lines().filter(|line| !line.contains("Package [")));
        let mark = format!("/data/local/tmp/statewalk-{:x}", Fingerprint::of(&steady).0);
        Ok((!traces.is_empty()).then_some(mark))
    }

    fn has(&self, package: &str) -> Result<bool, Error> {
        let printed = self.shell(&format!("pm path{} {}", self.for_user, quoted(package)))?;
        if printed.contains("Can't find service") || printed.contains("Is the system running") {
            return Err(Error::NotReady { serial: self.serial.clone(), state: "starting".into() });
        }
        Ok(printed.lines().any(|line| line.starts_with("package:")))
    }

    pub fn launcher_of(&self, package: &str) -> Result<Component, Error> {
        if !self.has(package)? {
            return Err(Error::NotInstalled {
                package: package.into(),
                serial: self.serial.clone(),
            });
        }
        let name = quoted(package);
        // With several launchers, the first answers with Android's chooser. Neither exists before API 24.
        for question in ["resolve-activity", "query-activities"] {
            let answer = self
                .shell(&format!("cmd package {question} --brief -a {MAIN} -c {LAUNCHER} {name}"))?;
            if let Some(own) = first_of(package, &answer) {
                return Ok(own);
            }
        }
        let table = self.shell(&format!("dumpsys package {name}"))?;
        launcher_in(package, &table).ok_or(Error::NoLauncher(package.into()))
    }

    pub fn start(&self, activity: &Component, task: Task) -> Result<(), Error> {
        let name = quoted(&format!("{}/{}", activity.package, activity.class));
        let intent = format!("-a {MAIN} -c {LAUNCHER} -f {:#x} -n {name}", task as u32);
        self.send(&intent)?.map_or(Ok(()), |error_text| Err(Error::Launch(error_text)))
    }

    /// Returns the error if Android refuses the link.
    pub fn open_link(&self, package: &str, link: &str) -> Result<Option<String>, Error> {
        self.send(&format!("-a android.intent.action.VIEW -d {} {}", quoted(link), quoted(package)))
    }

    fn send(&self, intent: &str) -> Result<Option<String>, Error> {
        match self.shell(&format!("am start -W {intent}")) {
            // It may wait for ever on an activity that crashes or never draws. The screen will tell.
            Err(Error::Unanswered(_)) => Ok(None),
            printed => Ok(error_in(&printed?)),
        }
    }

    /// Leaves the app ready to be started.
    ///
    /// Clearing data removes the app's task. If an activity is still in it, Android kills the
    /// package a second later, and that would hit the next start.
    pub fn stop(&self, package: &str, clears_data: bool) -> Result<(), Error> {
        self.shell(&format!("am force-stop {}", quoted(package)))?;
        let has_closed = || Ok((!self.has_task(package)?).then_some(()));
        let has_closed = self.until(TIME_TO_KILL_A_TASK, has_closed)?.is_some();
        if clears_data {
            self.clear_data(package)?;
            // Another package's activity, such as a permission dialog, outlasts the stop.
            if !has_closed {
                self.until(TIME_TO_KILL_A_TASK, || Ok(None::<()>))?;
            }
        }
        Ok(())
    }

    /// By lines such as `* Task{4f2 #15 A=10196:com.acme U=0}` and `* Hist #0: … com.acme/.Main t15}`.
    fn has_task(&self, package: &str) -> Result<bool, Error> {
        let lines = self.shell(r"dumpsys activity activities | grep -E '\* (Task|Hist)'")?;
        Ok(lines.split([' ', '\n', '=', ':', '/', '}']).any(|word| word == package))
    }

    fn clear_data(&self, package: &str) -> Result<(), Error> {
        let printed = self.shell(&format!("pm clear{} {}", self.for_user, quoted(package)))?;
        if printed.lines().any(|line| line.trim() == "Success") {
            return Ok(());
        }
        Err(Error::Clear(error_in(&printed).unwrap_or(printed)))
    }
}

/// LeakCanary adds a launcher of its own to debug builds.
fn first_of(package: &str, text: &str) -> Option<Component> {
    let mut components = text.split_whitespace().filter_map(Component::parse);
    components.find(|found| found.package == package && !found.class.contains("leakcanary"))
}

/// In `dumpsys package`, each filter's lines follow the name of its activity.
fn launcher_in(package: &str, table: &str) -> Option<Component> {
    let mut activity = None;
    for line in table.lines() {
        if line.contains(&format!("{package}/")) {
            activity = first_of(package, line);
        } else if line.contains(LAUNCHER) && activity.is_some() {
            return activity;
        }
    }
    None
}
