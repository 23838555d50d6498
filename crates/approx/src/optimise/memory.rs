//! The inverse Hessian that L-BFGS learns from its last few steps (Nocedal 1980), on top of a
//! diagonal that adapts to each coordinate's scale (Gilbert and Lemaréchal 1989).

use std::collections::VecDeque;

use nalgebra::DVector;

/// How many steps are remembered.
const LENGTH: usize = 16;

/// One step, and the fall in the gradient over it.
#[derive(Clone, Debug)]
pub(crate) struct Secant {
    pub(crate) step: DVector<f64>,
    pub(crate) fall: DVector<f64>,
    /// Their inner product, which is positive.
    bend: f64,
}

/// An estimate of the inverse of minus the Hessian.
#[derive(Clone, Debug)]
pub(crate) struct Memory {
    pub(crate) diagonal: DVector<f64>,
    pub(crate) secants: VecDeque<Secant>,
}

impl Memory {
    pub(crate) fn new(dimension: usize) -> Self {
        Self {
            diagonal: DVector::repeat(dimension, 1.0),
            secants: VecDeque::with_capacity(LENGTH),
        }
    }

    /// Learns from a step, if the objective curved down along it.
    pub(crate) fn remember(&mut self, step: DVector<f64>, fall: DVector<f64>) {
        let bend = step.dot(&fall);
        let (mut fall_size, mut step_size) = (0.0, 0.0);
        for ((variance, step), fall) in self.diagonal.iter().zip(&step).zip(&fall) {
            fall_size += variance * fall * fall;
            step_size += step * step / variance;
        }
        let curved = bend > 1e-14 * (fall_size * step_size).sqrt();
        if !curved {
            return;
        }
        for ((variance, step), fall) in self.diagonal.iter_mut().zip(&step).zip(&fall) {
            let unexplored = 1.0 - step * step / (*variance * step_size);
            let updated = bend / (fall_size / *variance * unexplored.max(0.0) + fall * fall);
            if updated.is_normal() {
                *variance = updated;
            }
        }
        if self.secants.len() == LENGTH {
            self.secants.pop_front();
        }
        self.secants.push_back(Secant { step, fall, bend });
    }

    /// The estimate times `vector`, by the two-loop recursion.
    pub(crate) fn times(&self, mut vector: DVector<f64>) -> DVector<f64> {
        let mut shares = [0.0; LENGTH];
        for (secant, share) in self.secants.iter().zip(&mut shares).rev() {
            *share = secant.step.dot(&vector) / secant.bend;
            vector.axpy(-*share, &secant.fall, 1.0);
        }
        vector.component_mul_assign(&self.diagonal);
        for (secant, share) in self.secants.iter().zip(shares) {
            let correction = share - secant.fall.dot(&vector) / secant.bend;
            vector.axpy(correction, &secant.step, 1.0);
        }
        vector
    }
}
