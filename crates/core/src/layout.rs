//! The names and shapes of the values in one draw.

use std::ops::Range;

pub use credible_math::Shape;

/// A named scalar, vector or matrix.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    /// The name that the user gave it.
    pub name: String,
    /// Its shape; matrices are stored by columns.
    pub shape: Shape,
    /// Names for the elements of a vector or the rows of a matrix. If empty, they are numbered
    /// from zero.
    pub labels: Vec<String>,
}

impl Variable {
    /// A variable with numbered elements.
    pub fn new(name: impl Into<String>, shape: Shape) -> Self {
        Self {
            name: name.into(),
            shape,
            labels: Vec::new(),
        }
    }

    /// Whether it only serves the sampler, as a name that ends in `__` says. Draws hold it and the
    /// verdict covers it, but printed summaries and reports leave it out.
    pub fn is_working(&self) -> bool {
        self.name.ends_with("__")
    }

    /// The name of one element: `sigma`, `theta[3]`, `county[Cook]` or `loading[2,0]`.
    pub fn element_name(&self, element: usize) -> String {
        let label = |row: usize| {
            self.labels
                .get(row)
                .cloned()
                .unwrap_or_else(|| row.to_string())
        };
        match self.shape {
            Shape::Scalar => self.name.clone(),
            Shape::Vector(_) => format!("{}[{}]", self.name, label(element)),
            Shape::Matrix { rows, .. } => {
                format!(
                    "{}[{},{}]",
                    self.name,
                    label(element % rows),
                    element / rows
                )
            }
        }
    }
}

/// The variables of a draw, whose elements lie one after the other in a flat vector.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    variables: Vec<Variable>,
    ends: Vec<usize>,
}

impl Layout {
    /// The number of values in a draw.
    pub fn len(&self) -> usize {
        self.ends.last().copied().unwrap_or(0)
    }

    /// Whether a draw holds no value.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Each variable, with where its elements lie.
    pub fn variables(&self) -> impl Iterator<Item = (&Variable, Range<usize>)> {
        let pairs = self.variables.iter().zip(&self.ends);
        pairs.map(|(variable, &end)| (variable, end - variable.shape.len()..end))
    }

    /// The variable called `name`, with where its elements lie.
    pub fn find(&self, name: &str) -> Option<(&Variable, Range<usize>)> {
        self.variables().find(|(variable, _)| variable.name == name)
    }

    /// The name of every value, in order.
    pub fn element_names(&self) -> impl Iterator<Item = String> {
        self.variables.iter().flat_map(|variable| {
            (0..variable.shape.len()).map(|element| variable.element_name(element))
        })
    }
}

impl FromIterator<Variable> for Layout {
    fn from_iter<I: IntoIterator<Item = Variable>>(variables: I) -> Self {
        let variables: Vec<Variable> = variables.into_iter().collect();
        let ends = variables.iter().scan(0, |end, variable| {
            *end += variable.shape.len();
            Some(*end)
        });
        Self {
            ends: ends.collect(),
            variables,
        }
    }
}
