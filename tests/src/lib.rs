//! Helpers shared by the tests that span several crates.
