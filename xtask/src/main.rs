//! Demos, benchmarks and long checks.

fn main() {}
