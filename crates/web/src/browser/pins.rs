//! Gives the page the time zone and locale that a baseline was recorded with, and at times its date.

use jiff::Timestamp;

use super::page::Page;
use super::protocol::Command;
use super::tab::Trouble;
use super::wire::text;
use crate::{Pins, scripts};

impl Page {
    /// Those of this browser, today.
    pub fn present_pins(&mut self) -> Result<Pins, Trouble> {
        let own = self.ask_reader(None, "zoneAndLocale", &[])?;
        let start = Timestamp::from_second(Timestamp::now().as_second()).unwrap_or_default();
        // Such as `en-US@posix`, which the browser would not take back.
        let locale = text(&own[1]).split('@').next().unwrap_or_default().into();
        Ok(Pins { time_zone: text(&own[0]).into(), locale, start })
    }

    /// From the next page on. Popups get the same. The clock is the real one unless `time` is given,
    /// since the server's is, and an app may rightly count on the two agreeing.
    pub fn pin(&mut self, pins: &Pins, time: Option<Timestamp>) -> Result<(), Trouble> {
        self.options["withText"] = true.into();
        let replaces = self.clock_script.take();
        if replaces.is_none() {
            self.tab.call(Command::PinPlace(pins))?;
        }
        let shift =
            time.map_or(0, |time| time.as_millisecond() - Timestamp::now().as_millisecond());
        let script = &scripts::call("shiftCalendar", &[shift.into()]);
        self.clock_script = Some(self.tab.call(Command::PinClock { script, replaces })?);
        Ok(())
    }
}
