//! `statewalk android` through the real adb, on the simulated device in tests/device.

mod actions;
mod against;
mod bad_input;
mod baselines;
mod devices;
mod endings;
mod export;
mod faults;
mod findings;
mod init;
mod installing;
mod journal;
mod levels;
mod oracles;
mod real_device;
mod recordings;
mod rig;
mod typing;

/// An app of three screens in a row, for tests that need any app.
const SHOP: &str = "com.example.shop";
const SHOP_SCREENS: [&str; 3] = ["Shop", "Basket", "Receipt"];

/// One for each form that the device's answers take.
const API_LEVELS: [u32; 6] = [23, 28, 29, 30, 33, 35];
