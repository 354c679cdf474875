//! A web app as a [`Target`](statewalk_core::Target), driven in a real browser.

mod app;
mod chromium;
mod error;
mod faults;
mod locator;
mod offers;

mod reading;
mod scripts;
mod serve;
mod settings;
mod site;

pub use app::WebApp;
pub use error::Error;
pub use faults::WARNING_KINDS;
pub use settings::{Settings, Viewport};
