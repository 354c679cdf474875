mod app;
mod fault_collector;
mod step;

pub use app::{Deployment, WebApp};
