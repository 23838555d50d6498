//! The draws of one chain, as a sampler appends them.

use credible_core::Lanes;

/// A number that a method may record with every draw. Flags are stored as 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Statistic {
    /// The log density that was sampled, with its Jacobian.
    LogDensity,
    /// The log likelihood, summed over observations and not tempered.
    LogLikelihood,
    /// The probability with which the move was accepted, or whether it was.
    Acceptance,
    /// Whether the trajectory diverged.
    Divergent,
    /// How many times the trajectory was doubled.
    TreeDepth,
    /// Whether the limit on the tree depth cut the trajectory short.
    HitMaximumDepth,
    /// How many gradients the move took.
    Gradients,
    /// The Hamiltonian at the draw.
    Energy,
    /// The step size of the integrator or proposal.
    StepSize,
}

impl Statistic {
    /// Every statistic.
    pub const ALL: [Self; 9] = [
        Self::LogDensity,
        Self::LogLikelihood,
        Self::Acceptance,
        Self::Divergent,
        Self::TreeDepth,
        Self::HitMaximumDepth,
        Self::Gradients,
        Self::Energy,
        Self::StepSize,
    ];

    /// Its name in messages and files, such as `log_density`.
    pub fn name(self) -> &'static str {
        match self {
            Self::LogDensity => "log_density",
            Self::LogLikelihood => "log_likelihood",
            Self::Acceptance => "acceptance",
            Self::Divergent => "divergent",
            Self::TreeDepth => "tree_depth",
            Self::HitMaximumDepth => "hit_maximum_depth",
            Self::Gradients => "gradients",
            Self::Energy => "energy",
            Self::StepSize => "step_size",
        }
    }
}

/// One chain's draws: the reported values and, if the method has them, the unconstrained
/// positions and [`Statistic`]s.
///
/// Appending checks nothing, so that it can sit in a hot loop. [`Draws::new`](crate::Draws::new)
/// checks once that whatever was recorded was recorded for every draw.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Chain {
    values: Rows,
    positions: Rows,
    statistics: [Vec<f64>; Statistic::ALL.len()],
    capacity: usize,
}

/// Vectors of one length, stored one after the other.
#[derive(Clone, Debug, Default, PartialEq)]
struct Rows {
    numbers: Vec<f64>,
    count: usize,
    width: usize,
    ragged: bool,
}

impl Rows {
    #[inline]
    fn push(&mut self, row: impl ExactSizeIterator<Item = f64>, capacity: usize) {
        if self.count == 0 {
            self.width = row.len();
            // The capacity is only a hint, so a refusal is left to the pushes that need the room.
            let _ = self.numbers.try_reserve(capacity.saturating_mul(row.len()));
        }
        self.ragged |= row.len() != self.width;
        self.numbers.extend(row);
        self.count += 1;
    }

    #[inline]
    fn row(&self, index: usize) -> &[f64] {
        assert!(index < self.count, "draw {index} of {}", self.count);
        &self.numbers[index * self.width..][..self.width]
    }
}

impl Chain {
    /// A chain with no draws.
    pub fn new() -> Self {
        Self::default()
    }

    /// A chain that will make room for `draws` draws when it gets its first.
    pub fn with_capacity(draws: usize) -> Self {
        Self {
            capacity: draws,
            ..Self::default()
        }
    }

    /// Appends a draw's reported values.
    #[inline]
    pub fn push(&mut self, values: &[f64]) {
        self.values.push(values.iter().copied(), self.capacity);
    }

    /// Appends the reported values that `lane` holds.
    #[inline]
    pub fn push_lane(&mut self, values: &[Lanes], lane: usize) {
        let row = values.iter().map(|lanes| lanes[lane]);
        self.values.push(row, self.capacity);
    }

    /// Appends a draw's unconstrained position.
    #[inline]
    pub fn push_position(&mut self, position: &[f64]) {
        self.positions.push(position.iter().copied(), self.capacity);
    }

    /// Appends the unconstrained position that `lane` holds.
    #[inline]
    pub fn push_position_lane(&mut self, positions: &[Lanes], lane: usize) {
        let row = positions.iter().map(|lanes| lanes[lane]);
        self.positions.push(row, self.capacity);
    }

    /// Appends a draw's value of `statistic`: a number, a count or a flag.
    #[inline]
    pub fn record(&mut self, statistic: Statistic, value: impl Into<f64>) {
        let values = &mut self.statistics[statistic as usize];
        if values.is_empty() {
            let _ = values.try_reserve(self.capacity);
        }
        values.push(value.into());
    }

    /// The number of draws.
    pub fn len(&self) -> usize {
        self.values.count
    }

    /// Whether there is no draw.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The reported values of one draw.
    ///
    /// # Panics
    /// If there is no such draw.
    #[inline]
    pub fn draw(&self, index: usize) -> &[f64] {
        self.values.row(index)
    }

    /// The reported values of each draw.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[f64]> + Clone {
        (0..self.len()).map(|index| self.draw(index))
    }

    /// One element of the layout, through all the draws.
    ///
    /// # Panics
    /// If there is no such element.
    pub fn column(&self, element: usize) -> impl ExactSizeIterator<Item = f64> + Clone {
        self.iter().map(move |draw| draw[element])
    }

    /// The unconstrained position of one draw, if it was kept.
    #[inline]
    pub fn position(&self, index: usize) -> Option<&[f64]> {
        (index < self.positions.count).then(|| self.positions.row(index))
    }

    /// Each draw's value of `statistic`, if it was recorded.
    pub fn statistic(&self, statistic: Statistic) -> Option<&[f64]> {
        let values = self.statistics[statistic as usize].as_slice();
        (!values.is_empty()).then_some(values)
    }

    /// A chain of the given draws of this one, in that order, with their positions and statistics.
    ///
    /// # Panics
    /// If an index is past the last draw.
    pub fn select(&self, indices: impl IntoIterator<Item = usize>) -> Self {
        let mut selected = Self::new();
        for index in indices {
            selected.push(self.draw(index));
            if let Some(position) = self.position(index) {
                selected.push_position(position);
            }
            for (target, source) in selected.statistics.iter_mut().zip(&self.statistics) {
                target.extend(source.get(index));
            }
        }
        selected
    }

    /// Says what does not fit a layout of `width` values.
    pub(crate) fn flaw(&self, width: usize) -> Option<String> {
        let draws = self.len();
        if self.values.ragged || self.positions.ragged {
            return Some("its draws differ in length".into());
        }
        if draws > 0 && self.values.width != width {
            let given = self.values.width;
            return Some(format!(
                "its draws hold {given} values, but the layout names {width}"
            ));
        }
        let statistics = Statistic::ALL.map(|s| (s.name(), self.statistics[s as usize].len()));
        let mut counts = statistics
            .into_iter()
            .chain([("the position", self.positions.count)]);
        let (name, count) = counts.find(|&(_, count)| count != 0 && count != draws)?;
        Some(format!(
            "it has {draws} draws, but {name} was recorded {count} times"
        ))
    }

    /// Forgets the capacity, so that equal draws compare equal.
    pub(crate) fn settle(&mut self) {
        self.capacity = 0;
    }
}

impl<Row: AsRef<[f64]>> FromIterator<Row> for Chain {
    fn from_iter<I: IntoIterator<Item = Row>>(draws: I) -> Self {
        let mut chain = Self::new();
        for draw in draws {
            chain.push(draw.as_ref());
        }
        chain
    }
}
