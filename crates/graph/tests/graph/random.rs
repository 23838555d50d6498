//! Seeded random graphs that use every operation.

use credible_graph::{Expr, Function, Recording};
use credible_math::{Real, Shape};
use nalgebra::DMatrix;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::agreement::assert_agrees;

const GROUPS: usize = 3;

struct Generator {
    rng: Xoshiro256PlusPlus,
    rows: usize,
    /// Few levels make equal rows.
    levels: u32,
    groups: Vec<usize>,
    made: Vec<Expr>,
}

impl Generator {
    fn number(&mut self) -> f64 {
        f64::from(self.rng.random_range(0..self.levels)) / f64::from(self.levels) * 2.0 - 1.0
    }

    fn data(&mut self, len: usize) -> Expr {
        (0..len).map(|_| self.number()).collect::<Vec<_>>().into()
    }

    fn any_len(&mut self) -> usize {
        [1, GROUPS, self.rows][self.rng.random_range(0..3)]
    }

    /// An array of `len` elements, or now and then a scalar.
    fn operand(&mut self, len: usize, depth: u32) -> Expr {
        let len = if self.rng.random_bool(0.25) { 1 } else { len };
        self.array(len, depth)
    }

    fn array(&mut self, len: usize, depth: u32) -> Expr {
        let shape = if len == 1 {
            Shape::Scalar
        } else {
            Shape::Vector(len)
        };
        let made = match depth {
            0 => self.leaf(len),
            _ if self.rng.random_bool(0.75) => self.elementwise(len, depth - 1),
            _ => self.structural(len, depth - 1),
        };
        let made = if made.len() == 1 { made.at(0) } else { made }.broadcast(shape);
        self.made.push(made);
        made
    }

    fn leaf(&mut self, len: usize) -> Expr {
        let known: Vec<Expr> = self
            .made
            .iter()
            .copied()
            .filter(|made| made.len() == len)
            .collect();
        match self.rng.random_range(0..4) {
            0 => self.data(len),
            _ if known.is_empty() || len == self.rows && self.rng.random_bool(0.5) => {
                self.structural(len, 0)
            }
            _ => known[self.rng.random_range(0..known.len())],
        }
    }

    fn elementwise(&mut self, len: usize, depth: u32) -> Expr {
        let (x, y) = (self.array(len, depth), self.operand(len, depth / 2));
        let (x, y) = if self.rng.random_bool(0.5) {
            (x, y)
        } else {
            (y, x)
        };
        let positive = x.square() + 0.5;
        match self.rng.random_range(0..28) {
            0..=2 => x + y,
            3 | 4 => x - y,
            5 | 6 => x * y.tanh(),
            7 => y / positive,
            8 => -x * self.data(len),
            9 => x.sin().exp() + y.cos().exp_m1(),
            10 => positive.ln() + positive.ln_1p(),
            11 => positive.sqrt() - positive.recip(),
            12 => x.abs(),
            13 => ((x - y) / 3.0).square().ln_1p(),
            14 => x.logistic().ln() - (1.0 - y.logistic()).ln() + (-x.logistic()).ln_1p() * 0.1,
            15 => x.softplus(),
            16 => x.log_add_exp(y),
            17 => positive.sqrt().log_gamma() + positive.digamma(),
            18 => x.greater_than(0.123).select(x.sqrt(), y),
            19 => self.data(len).less_than(0.1).select(x, y),
            20 => self.data(len).max(0.0).times_or_zero(positive.ln()),
            21 => (x.atan().exp() * y.logistic()).ln(),
            22 => positive.powf(y.logistic()),
            23 => x.max(y + 0.0123),
            24 => x.logistic().at_least(0.0).select(y, f64::NAN),
            26 => (y / positive.sqrt()).square().ln_1p() + positive.sqrt().ln(),
            25 => x.atan().times_or_zero(y),
            _ => (x * 0.5).square() * y.logistic().square(),
        }
    }

    fn structural(&mut self, len: usize, depth: u32) -> Expr {
        let other = if depth == 0 { GROUPS } else { self.any_len() };
        let source = if depth == 0 {
            self.made[1]
        } else {
            self.array(other, depth)
        };
        let source = source.reshape(Shape::Vector(other));
        let mut picks = |count, limit| {
            (0..count)
                .map(|_| self.rng.random_range(0..limit))
                .collect::<Vec<_>>()
        };
        let (gathered, scattered) = (picks(len, other), picks(other, len));
        match self.rng.random_range(0..8) {
            _ if len == 1 && self.rng.random_bool(0.7) => source.mean(),
            0 | 1 if len == self.rows && other == GROUPS => source.at(&self.groups),
            0 | 1 => source.at(&gathered),
            2 | 3 => &DMatrix::from_fn(len, other, |_, _| self.number() / other as f64) * source,
            4 => source.sum_by(&scattered, len) / other,
            5 => Expr::stack([
                source.at(&gathered[len / 2..]),
                self.array(len, depth).at(..len / 2),
            ]),
            7 if depth > 0 && self.rng.random_bool(0.5) => self.recurrence(len, depth - 1),
            6 if len == GROUPS && depth > 0 => self.matrix_algebra(depth - 1),
            _ => source.cumulative_sum().at(&gathered) / other + source.log_sum_exp(),
        }
    }

    fn recurrence(&mut self, len: usize, depth: u32) -> Expr {
        let mut positive = |len| self.array(len, depth).atan().exp();
        let gains = Expr::from_columns([(); GROUPS].map(|()| positive(len)));
        let matrix = Expr::from_columns([(); GROUPS].map(|()| positive(GROUPS)));
        let states = gains.rescaled_recurrence(positive(GROUPS), matrix);
        states.column(0) - states.column(2) + states.at(len / 2..len / 2 + len)
    }

    fn matrix_algebra(&mut self, depth: u32) -> Expr {
        let [a, b, c] = [(); 3].map(|()| self.array(GROUPS, depth).atan());
        let root = Expr::from_columns([a, b]);
        let factor = (root.dot(root.transpose()) + c.exp().diagonal_matrix()).cholesky();
        let solved = factor.solve_lower_transposed(factor.solve_lower(root));
        solved.column(1) + factor.diagonal() + a.dot(factor) + factor.row(2) * a.dot(b)
    }
}

#[test]
fn compiled_graphs_agree_with_plain_evaluation_and_finite_differences() {
    for seed in 0..600 {
        let recording = Recording::start();
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let rows = [5, 20, 49, 131][rng.random_range(0..4)];
        let mut inputs = vec![
            recording.input(Shape::Scalar),
            recording.input(Shape::Vector(GROUPS)),
        ];
        inputs.extend(
            rng.random_bool(0.3)
                .then(|| recording.input(Shape::Vector(rows))),
        );
        let mut generator = Generator {
            rows,
            levels: [2, 3, 1000][rng.random_range(0..3)],
            groups: (0..rows).map(|_| rng.random_range(0..GROUPS)).collect(),
            made: inputs.clone(),
            rng,
        };
        let depth = 1 + seed as u32 % 5;
        let linear = generator.array(rows, 0) - generator.data(rows) * generator.array(1, 1);
        let outputs = [
            generator.array(rows, depth).sum(),
            ((linear + generator.array(rows, 0)) * generator.operand(rows, 0))
                .square()
                .sum(),
            generator.operand(GROUPS, depth),
        ];
        let function = Function::new(&inputs, &outputs).unwrap();
        assert_agrees(
            &function,
            inputs.iter().map(|input| input.len()).sum(),
            seed,
        );
    }
}
