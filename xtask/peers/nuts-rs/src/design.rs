//! A design matrix, in loops that the compiler vectorises.

/// A block of this many rows stays in cache from X·β to Xᵀ·slopes.
const BLOCK: usize = 128;

const LANES: usize = 8;

pub struct Design {
    pub columns: Vec<Vec<f64>>,
    pub outcomes: Vec<f64>,
}

impl Design {
    /// Sums `likelihood` over blocks of rows, and adds the gradient of the sum.
    ///
    /// `likelihood` takes outcomes and X·β, and overwrites the latter with its derivatives.
    pub fn sum(
        &self,
        coefficients: &[f64],
        gradient: &mut [f64],
        likelihood: impl Fn(&[f64], &mut [f64]) -> f64,
    ) -> f64 {
        let mut total = 0.0;
        for (block, outcomes) in self.outcomes.chunks(BLOCK).enumerate() {
            let rows = block * BLOCK..block * BLOCK + outcomes.len();
            let predictors = &mut [0.0; BLOCK][..outcomes.len()];
            for (column, &coefficient) in self.columns.iter().zip(coefficients) {
                add_multiple(predictors, coefficient, &column[rows.clone()]);
            }
            total += likelihood(outcomes, predictors);
            for (column, slope) in self.columns.iter().zip(&mut *gradient) {
                *slope += dot(&column[rows.clone()], predictors);
            }
        }
        total
    }

    /// A design of a few rows with the same sums of squares: the R of [X y] = QR, by Gram-Schmidt.
    pub fn reduced(self) -> Self {
        let mut vectors = self.columns;
        vectors.push(self.outcomes);
        let mut columns = vec![Vec::new(); vectors.len()];
        for row in 0..vectors.len() {
            let length = dot(&vectors[row], &vectors[row]).sqrt();
            let unit: Vec<f64> = vectors[row].iter().map(|x| x / length).collect();
            for (vector, column) in vectors.iter_mut().zip(&mut columns) {
                let projection = dot(&unit, vector);
                add_multiple(vector, -projection, &unit);
                column.push(projection);
            }
        }
        let outcomes = columns.pop().expect("the outcomes were added");
        Self { columns, outcomes }
    }
}

#[inline]
pub fn add_multiple(sums: &mut [f64], factor: f64, values: &[f64]) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum = factor.mul_add(*value, *sum);
    }
}

#[inline]
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    let mut sums = [0.0; LANES];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..LANES {
            sums[lane] = a[lane].mul_add(b[lane], sums[lane]);
        }
    }
    let rest: f64 = a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum();
    sums.iter().sum::<f64>() + rest
}
