//! The way from one posterior to another, as a target whose prior is the first of them.

use credible_core::{Evaluator, LaneMask, Lanes, Layout, Target, Terms};

/// A target that is `before` at β = 0 and `after` at β = 1. If `after` only adds observations, its
/// likelihood is theirs.
pub(super) struct Revision<'a> {
    pub(super) before: &'a dyn Target,
    pub(super) after: &'a dyn Target,
}

impl Target for Revision<'_> {
    fn dimension(&self) -> usize {
        self.after.dimension()
    }

    fn evaluator(&self) -> Box<dyn Evaluator + '_> {
        Box::new(Both {
            before: self.before.evaluator(),
            after: self.after.evaluator(),
            gradient: vec![Lanes::ZERO; self.dimension()],
        })
    }

    fn layout(&self) -> Layout {
        self.after.layout()
    }

    fn coordinate_name(&self, coordinate: usize) -> String {
        self.after.coordinate_name(coordinate)
    }

    fn has_gradient(&self) -> bool {
        self.before.has_gradient() && self.after.has_gradient()
    }

    fn explain(&self, position: &[f64]) -> Option<String> {
        self.after.explain(position)
    }
}

struct Both<'a> {
    before: Box<dyn Evaluator + 'a>,
    after: Box<dyn Evaluator + 'a>,
    gradient: Vec<Lanes>,
}

fn revised(before: &Terms, after: &Terms) -> Terms {
    let [before, after] = [before, after].map(|terms| terms.weighted(&Terms::POSTERIOR));
    Terms {
        prior: before,
        jacobian: Lanes::ZERO,
        likelihood: Lanes::from_fn(|lane| after[lane] - before[lane]),
    }
}

impl Evaluator for Both<'_> {
    fn density(&mut self, positions: &[Lanes], active: LaneMask) -> Terms {
        let before = self.before.density(positions, active);
        revised(&before, &self.after.density(positions, active))
    }

    fn gradient(
        &mut self,
        positions: &[Lanes],
        weights: &Terms,
        active: LaneMask,
        gradient: &mut [Lanes],
    ) -> Terms {
        let whole = &Terms::POSTERIOR;
        let before = self
            .before
            .gradient(positions, whole, active, &mut self.gradient);
        let after = self.after.gradient(positions, whole, active, gradient);
        for (slope, old) in gradient.iter_mut().zip(&self.gradient) {
            *slope = Lanes::from_fn(|lane| {
                weights.prior[lane] * old[lane]
                    + weights.likelihood[lane] * (slope[lane] - old[lane])
            });
        }
        revised(&before, &after)
    }

    fn report(&mut self, positions: &[Lanes], active: LaneMask, values: &mut [Lanes]) {
        self.after.report(positions, active, values);
    }
}
