//! The web app as the engine sees it. Start at [`WebApp`], which owns the browser and resets it.
//! `step` takes one step in it, and `fault_collector` decides what went wrong in that step.

mod app;
mod fault_collector;
mod step;

pub use app::{Deployment, WebApp};
