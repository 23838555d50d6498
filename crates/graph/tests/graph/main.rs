//! Tests of recording, simplifying, differentiating and running expressions.

mod agreement;
mod branches;
mod faults;
mod random;
mod savings;
