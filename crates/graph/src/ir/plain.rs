//! The meaning of each operation on plain numbers. It folds data, and it is the tests' oracle.

use credible_math::linear;

use super::Op;

/// The `len` elements of `op` applied to `arguments`. An input counts as NaN.
pub(crate) fn evaluate(op: &Op, arguments: &[&[f64]], len: usize) -> Vec<f64> {
    let at = |argument: usize, row: usize| match arguments[argument] {
        [only] => *only,
        many => many[row],
    };
    let rows = 0..len;
    match op {
        _ if len == 0 => Vec::new(),
        Op::Input(_) => vec![f64::NAN; len],
        Op::Constant(bits) => vec![f64::from_bits(*bits)],
        Op::Data(data) => data.to_vec(),
        Op::Unary(op) => rows.map(|row| op.apply(at(0, row))).collect(),
        Op::Binary(op) => rows.map(|row| op.apply(at(0, row), at(1, row))).collect(),
        Op::Ternary(op) => rows
            .map(|row| op.apply(at(0, row), at(1, row), at(2, row)))
            .collect(),
        Op::Custom(custom) => {
            let mut point = Vec::new();
            let value = |row| {
                point.clear();
                point.extend((0..arguments.len()).map(|argument| at(argument, row)));
                custom.apply(&point)
            };
            rows.map(value).collect()
        }
        Op::Gather(indices) => indices.positions().map(|row| at(0, row)).collect(),
        Op::Scatter(indices) => {
            let mut totals = vec![0.0; len];
            for (row, target) in indices.positions().enumerate() {
                totals[target] += at(0, row);
            }
            totals
        }
        Op::Concatenate => arguments.concat(),
        Op::Sum => vec![arguments[0].iter().sum()],
        Op::Dot => vec![linear::dot(arguments[0], arguments[1])],
        Op::SumLn1p => vec![arguments[0].iter().map(|x| x.ln_1p()).sum()],
        Op::SumLogarithms(op) => vec![arguments[0].iter().map(|&x| op.apply(x)).sum()],
        Op::Linear(matrix) => {
            let mut product = vec![0.0; len];
            for (column, &factor) in matrix.chunks_exact(len).zip(arguments[0]) {
                linear::add_multiple(&mut product, factor, column);
            }
            product
        }
        Op::LinearTransposed(matrix) => matrix
            .chunks_exact(arguments[0].len())
            .map(|column| linear::dot(column, arguments[0]))
            .collect(),
        Op::Matrix(op) => {
            let mut result = vec![0.0; len];
            op.apply(arguments, &mut result);
            result
        }
    }
}
