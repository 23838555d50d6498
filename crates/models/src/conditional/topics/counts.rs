//! The tables of counts by topic that a collapsed sampler keeps.

/// How many topics are weighed by one instruction.
pub(super) const WIDTH: usize = 16;

type Chunk = [f32; WIDTH];

/// Counts by topic, for each document of a block or each word of a group.
///
/// They are whole numbers of at most 2²⁴, which `f32` holds exactly.
#[derive(Clone, Debug)]
pub(super) struct Counts {
    pub(super) chunks: Vec<Aligned>,
    /// Chunks to a row.
    pub(super) stride: usize,
}

#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(super) struct Aligned(pub(super) Chunk);

impl Counts {
    /// The largest count that is held exactly.
    pub(super) const LIMIT: usize = 1 << f32::MANTISSA_DIGITS;

    pub(super) fn new(rows: usize, topics: usize) -> Self {
        let stride = topics.div_ceil(WIDTH);
        Self {
            chunks: vec![Aligned([0.0; WIDTH]); rows * stride],
            stride,
        }
    }

    /// Adds the counts of one row to a total for each topic.
    pub(super) fn add_row_to(&self, row: usize, totals: &mut [f64]) {
        for (totals, counts) in totals.chunks_mut(WIDTH).zip(self.row(row as u32)) {
            for (total, count) in totals.iter_mut().zip(counts.0) {
                *total += f64::from(count);
            }
        }
    }

    /// Every count, with some zeros between the rows.
    pub(super) fn all(&self) -> impl Iterator<Item = &Chunk> {
        self.chunks.iter().map(|chunk| &chunk.0)
    }

    pub(super) fn add(&mut self, row: u32, topic: usize, change: f32) {
        self.chunks[row as usize * self.stride + topic / WIDTH].0[topic % WIDTH] += change;
    }

    fn row(&self, row: u32) -> &[Aligned] {
        &self.chunks[row as usize * self.stride..][..self.stride]
    }
}

/// What the tokens of a group of words know of each topic. Topics that pad a chunk have no mass.
#[derive(Clone, Debug)]
pub(super) struct Group {
    /// Its place in the partition.
    pub(super) index: usize,
    pub(super) words: Counts,
    /// The group's tokens in each topic.
    pub(super) totals: Vec<i32>,
    /// The probability that each topic gives to the group as a whole.
    pub(super) masses: Vec<f32>,
    /// The word prior, summed over the group.
    pub(super) smoothing: f32,
}

impl Group {
    pub(super) fn new(index: usize, words: usize, topics: usize, word_prior: f64) -> Self {
        let padded = topics.next_multiple_of(WIDTH);
        let mut masses = vec![0.0; padded];
        masses[..topics].fill(1.0);
        Self {
            index,
            words: Counts::new(words, topics),
            totals: vec![0; padded],
            masses,
            smoothing: (words as f64 * word_prior) as f32,
        }
    }
}
