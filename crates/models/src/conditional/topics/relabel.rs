//! Redrawing the topic of every token of a cell, exactly and eight tokens at a time.
//!
//! Given the others, a token's topic k has probability proportional to
//! (its document's count + α) × (its word's count + β) × mass / (the topic's total + smoothing).
//! Drawing tokens one by one makes each wait for the last. But tokens of different documents and
//! words touch each other only through the totals, and barely. So a batch is proposed from an
//! upper bound on the last factor, and rejection sampling then corrects each proposal in turn.

use credible_core::Stream;
use credible_math::{SimdTask, Vector};
use rand::Rng;

use super::partition::{BATCH, Token};

/// How many topics are weighed by one instruction.
const WIDTH: usize = 8;

type Chunk = [f32; WIDTH];

/// Counts by topic, for each document of a block or each word of a group.
///
/// They are whole numbers of at most 2²⁴, which `f32` holds exactly.
#[derive(Clone, Debug)]
pub(super) struct Counts {
    chunks: Vec<Aligned>,
    /// Chunks to a row.
    stride: usize,
}

#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
struct Aligned(Chunk);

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

    #[inline(always)]
    pub(super) fn add(&mut self, row: u32, topic: usize, change: f32) {
        self.chunks[row as usize * self.stride + topic / WIDTH].0[topic % WIDTH] += change;
    }

    #[inline(always)]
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

    /// The last factor of each topic's probability, were its total lower by `slack`.
    #[inline(always)]
    fn factors(&self, slack: i32, factors: &mut [Chunk]) {
        let masses = self.masses.as_chunks::<WIDTH>().0;
        let totals = self.totals.as_chunks::<WIDTH>().0;
        let smoothing = self.smoothing;
        for ((factor, &mass), &total) in factors.iter_mut().zip(masses).zip(totals) {
            *factor = lanes(|j| mass[j] / ((total[j] - slack).max(0) as f32 + smoothing));
        }
    }
}

/// Working memory for one thread.
#[derive(Clone, Debug)]
pub(super) struct Scratch {
    bounds: Vec<Chunk>,
    exact: Vec<Chunk>,
    /// Each token's weights, summed chunk upon chunk.
    cumulative: Vec<Chunk>,
    /// Zeros around a single one. A window onto it marks any one topic.
    marker: Vec<f32>,
}

impl Scratch {
    pub(super) fn new(topics: usize) -> Self {
        let stride = topics.div_ceil(WIDTH);
        let mut marker = vec![0.0; 2 * stride * WIDTH];
        marker[stride * WIDTH] = 1.0;
        Self {
            bounds: vec![[0.0; WIDTH]; stride],
            exact: vec![[0.0; WIDTH]; stride],
            cumulative: vec![[0.0; WIDTH]; stride * BATCH],
            marker,
        }
    }
}

/// One cell, with all that redrawing its topics reads and writes.
pub(super) struct Relabel<'a> {
    pub(super) tokens: &'a [Token],
    pub(super) labels: &'a mut [u16],
    pub(super) documents: &'a mut Counts,
    pub(super) group: &'a mut Group,
    pub(super) document_prior: f32,
    pub(super) word_prior: f32,
    pub(super) scratch: &'a mut Scratch,
    pub(super) stream: &'a mut Stream,
}

impl SimdTask for Relabel<'_> {
    type Output = ();

    fn run<V: Vector>(mut self) {
        V::vectorize(
            #[inline(always)]
            || {
                let (batches, rest) = self.tokens.as_chunks::<BATCH>();
                let labels = std::mem::take(&mut self.labels);
                let (batch_labels, rest_labels) = labels.as_chunks_mut::<BATCH>();
                for (tokens, labels) in batches.iter().zip(batch_labels) {
                    self.redraw_batch(tokens, labels);
                }
                for (token, label) in rest.iter().zip(rest_labels) {
                    self.group.totals[usize::from(*label)] -= 1;
                    let topic = self.draw_alone(token, *label);
                    self.assign(token, label, topic);
                }
            },
        );
    }
}

impl Relabel<'_> {
    #[inline(always)]
    fn redraw_batch(&mut self, tokens: &[Token; BATCH], labels: &mut [u16; BATCH]) {
        // No total can fall by more than one for each token of the batch.
        self.group.factors(BATCH as i32, &mut self.scratch.bounds);
        let (mut picks, mut trials) = ([0.0; BATCH], [0.0; BATCH]);
        for (pick, trial) in picks.iter_mut().zip(&mut trials) {
            (*pick, *trial) = two_uniforms(self.stream);
        }
        let proposals = self.propose::<BATCH, false>(tokens, labels, picks);

        let mut moved = 0_u8;
        for place in 0..BATCH {
            let (token, label) = (&tokens[place], &mut labels[place]);
            self.group.totals[usize::from(*label)] -= 1;
            let mut topic = proposals[place];
            let bound = self.scratch.bounds.as_flattened()[topic];
            let total = self.group.totals[topic] as f32 + self.group.smoothing;
            let accepted = trials[place] * bound * total < self.group.masses[topic];
            let outdated = token.relatives & moved != 0;
            if outdated || !accepted {
                topic = self.draw_alone(token, *label);
            }
            moved |= u8::from(topic != usize::from(*label)) << place;
            self.assign(token, label, topic);
        }
    }

    /// Draws from the conditional itself, for a token that has left its topic's total.
    #[inline(always)]
    fn draw_alone(&mut self, token: &Token, label: u16) -> usize {
        self.group.factors(0, &mut self.scratch.exact);
        loop {
            let (pick, _) = two_uniforms(self.stream);
            let [topic] = self.propose::<1, true>(&[*token], &[label], [pick]);
            // Rounding can carry a pick just past the last topic.
            if self.group.masses[topic] > 0.0 {
                return topic;
            }
        }
    }

    #[inline(always)]
    fn assign(&mut self, token: &Token, label: &mut u16, topic: usize) {
        for (topic, change) in [(usize::from(*label), -1.0), (topic, 1.0)] {
            self.documents.add(token.document, topic, change);
            self.group.words.add(token.word, topic, change);
        }
        self.group.totals[topic] += 1;
        *label = topic as u16;
    }

    /// Turns a uniform pick into a topic for each of `N` tokens: first the topic's place within
    /// its chunk, then the chunk.
    #[inline(always)]
    fn propose<const N: usize, const EXACT: bool>(
        &mut self,
        tokens: &[Token; N],
        labels: &[u16; N],
        picks: [f32; N],
    ) -> [usize; N] {
        let scratch = &mut *self.scratch;
        let factors = if EXACT {
            &scratch.exact
        } else {
            &scratch.bounds
        };
        let stride = factors.len();
        let (document_prior, word_prior) = (self.document_prior, self.word_prior);

        let mut sums = [[0.0; WIDTH]; N];
        for place in 0..N {
            let document = &self.documents.row(tokens[place].document)[..stride];
            let word = &self.group.words.row(tokens[place].word)[..stride];
            let own = &scratch.marker[stride * WIDTH - usize::from(labels[place])..];
            let own = &own.as_chunks::<WIDTH>().0[..stride];
            let cumulative = &mut scratch.cumulative[place * stride..][..stride];
            let mut sum = [0.0; WIDTH];
            for chunk in 0..stride {
                let (document, word) = (document[chunk].0, word[chunk].0);
                let (own, factor) = (own[chunk], factors[chunk]);
                sum = lanes(|j| {
                    let in_document = document[j] - own[j] + document_prior;
                    sum[j] + in_document * (word[j] - own[j] + word_prior) * factor[j]
                });
                cumulative[chunk] = sum;
            }
            sums[place] = sum;
        }

        let mut below = [[0.0; N]; WIDTH + 1];
        for j in 0..WIDTH {
            below[j + 1] = lanes(|place| below[j][place] + sums[place][j]);
        }
        let targets: [f32; N] = lanes(|place| picks[place] * below[WIDTH][place]);
        let mut columns = [0_u32; N];
        for edges in &below[1..WIDTH] {
            columns = lanes(|place| columns[place] + u32::from(edges[place] <= targets[place]));
        }

        lanes(
            #[inline(always)]
            |place| {
                let column = columns[place] as usize % WIDTH;
                let rest = targets[place] - below[column][place];
                let cumulative = &scratch.cumulative[place * stride..][..stride - 1];
                let mut passed = [0_u32; WIDTH];
                for &sum in cumulative {
                    passed = lanes(|j| passed[j] + u32::from(sum[j] <= rest));
                }
                passed[column] as usize * WIDTH + column
            },
        )
    }
}

/// Like `array::from_fn`, but sure to be inlined and so to be compiled for the chosen CPU.
#[inline(always)]
fn lanes<T: Copy + Default, const N: usize>(mut value: impl FnMut(usize) -> T) -> [T; N] {
    let mut values = [T::default(); N];
    for (lane, slot) in values.iter_mut().enumerate() {
        *slot = value(lane);
    }
    values
}

#[inline(always)]
fn two_uniforms(stream: &mut Stream) -> (f32, f32) {
    let bits = stream.next_u64();
    let uniform = |bits: u32| (bits >> 8) as f32 / (1 << 24) as f32;
    (uniform((bits >> 32) as u32), uniform(bits as u32))
}
