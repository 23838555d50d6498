//! Array expressions that are recorded, simplified, differentiated and evaluated in SIMD lanes.
//!
//! Operators on an [`Expr`] record a graph. A [`Function`] is a piece cut out of it, and compiles
//! to a [`Program`], whose [`Machine`] evaluates eight sets of inputs at once.
//!
//! ```
//! use credible_graph::{Function, Recording};
//! use credible_math::{Lanes, Real, Shape};
//!
//! let recording = Recording::start();
//! let centre = recording.input(Shape::Scalar);
//! let squares = (&[1.0, 2.0, 6.0] - centre).square().sum();
//! let mut machine = Function::new(&[centre], &[squares])?.compile_with_gradient().machine();
//!
//! // The inputs are the centre, which differs from lane to lane, and the output's weight.
//! machine.inputs().copy_from_slice(&[Lanes::from_fn(|lane| lane as f64), Lanes::ONE]);
//! machine.run();
//! assert_eq!(machine.output(0)[0][3], 14.0);
//! assert_eq!(machine.output(1)[0][3], 0.0);
//! # Ok::<(), credible_graph::GraphError>(())
//! ```

mod compile;
mod error;
mod evaluation;
mod execute;
mod function;
mod gradient;
mod ir;
mod record;
mod simplify;

pub use compile::Program;
pub use error::GraphError;
pub use evaluation::Evaluation;
pub use execute::Machine;
pub use function::Function;
pub use record::{Expr, Index, MAX_ELEMENTS, MAX_VARYING_ELEMENTS, Number, Recording};
pub use simplify::RowClasses;
