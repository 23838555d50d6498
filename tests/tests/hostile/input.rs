//! Seeded input that is mostly ordinary and sometimes absurd.

use std::fmt::Debug;

use credible::prelude::*;
use credible::rand::RngExt;
use credible::target::{Stream, stream};

const ODD_NUMBERS: [f64; 11] = [
    f64::NAN,
    f64::INFINITY,
    f64::NEG_INFINITY,
    f64::MAX,
    f64::MIN,
    1e-320,
    1e18,
    1e-18,
    -1.0,
    0.0,
    0.5,
];
const ODD_COUNTS: [usize; 6] = [0, 0, 1, 1 << 32, usize::MAX / 2 + 1, usize::MAX];

/// A source of choices, which remembers them so that a failure can be told.
pub(crate) struct Input {
    random: Stream,
    choices: Vec<String>,
    /// The length that lists have, unless they are odd.
    length: usize,
}

impl Input {
    pub(crate) fn new(seed: u64) -> Self {
        let mut random = stream(seed);
        let length = [0, 1, 2, 3, 3, 3][random.random_range(0..6)];
        Self {
            random,
            choices: Vec::new(),
            length,
        }
    }

    pub(crate) fn story(&self) -> String {
        self.choices.join(" ")
    }

    fn note<T: Debug>(&mut self, choice: T) -> T {
        self.choices.push(format!("{choice:?}"));
        choice
    }

    fn among<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.random.random_range(0..options.len())]
    }

    /// One of `ordinary`, or now and then one of `odd`.
    fn usually<T: Copy>(&mut self, ordinary: &[T], odd: &[T]) -> T {
        let is_odd = self.random.random_bool(0.12);
        self.among(if is_odd { odd } else { ordinary })
    }

    pub(crate) fn below(&mut self, limit: usize) -> usize {
        let choice = self.random.random_range(0..limit);
        self.note(choice)
    }

    pub(crate) fn number(&mut self) -> f64 {
        let number = self.usually(&[1.0, 1.0, 2.0], &ODD_NUMBERS);
        self.note(number)
    }

    pub(crate) fn count(&mut self) -> usize {
        let count = self.usually(&[self.length], &ODD_COUNTS);
        self.note(count)
    }

    pub(crate) fn index(&mut self) -> usize {
        let index = self.usually(&[0, self.length / 2], &[3, 1 << 32, usize::MAX]);
        self.note(index)
    }

    pub(crate) fn length(&mut self) -> usize {
        let length = self.usually(&[self.length], &[0, 1, 4]);
        self.note(length)
    }

    pub(crate) fn numbers(&mut self) -> Vec<f64> {
        (0..self.length()).map(|_| self.number()).collect()
    }

    pub(crate) fn indices(&mut self) -> Vec<usize> {
        (0..self.length()).map(|_| self.index()).collect()
    }

    /// A matrix that is positive definite unless something odd has befallen it.
    pub(crate) fn matrix(&mut self) -> DMatrix<f64> {
        DMatrix::from_fn(self.length(), self.length(), |row, column| {
            match row == column {
                true => self.number(),
                false => 0.1,
            }
        })
    }

    pub(crate) fn shape(&mut self) -> Shape {
        match self.below(3) {
            0 => Shape::Scalar,
            1 => Shape::Vector(self.count()),
            _ => Shape::Matrix {
                rows: self.count(),
                columns: self.count(),
            },
        }
    }

    /// `name`, or now and then one that is taken, empty or easily misread.
    pub(crate) fn name(&mut self, name: &'static str) -> &'static str {
        let name = self.usually(&[name], &["scale", "", "scale[0]", "a\nb", "<é,\"", "["]);
        self.note(name)
    }
}
