//! Redrawing the topic of every token of a cell, exactly and eight tokens at a time.
//!
//! Given the others, a token's topic k has probability proportional to
//! (its document's count + α) × (its word's count + β) × mass / (the topic's total + smoothing).
//! Drawing tokens one by one makes each wait for the last. But tokens of different documents and
//! words touch each other only through the totals, and barely. So a batch is proposed from an
//! upper bound on the last factor, and rejection sampling then corrects each proposal in turn.
//!
//! The weights are in single precision, sixteen to an instruction, which `credible-math` does not
//! offer. Every instruction set rounds them alike.

use credible_core::Stream;
use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16};
use rand::Rng;

use super::counts::{Aligned, Counts, Group, WIDTH};
use super::partition::{BATCH, Token};

/// Working memory for one thread.
#[derive(Clone, Debug)]
pub(super) struct Scratch {
    bounds: Vec<Aligned>,
    exact: Vec<Aligned>,
    /// A token's weights, summed over the chunks before each.
    cumulative: Vec<Aligned>,
}

impl Scratch {
    pub(super) fn new(topics: usize) -> Self {
        let row = vec![Aligned([0.0; WIDTH]); topics.div_ceil(WIDTH)];
        Self {
            bounds: row.clone(),
            exact: row.clone(),
            cumulative: row,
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

impl Relabel<'_> {
    pub(super) fn run(self) {
        let level = fearless_simd::Level::new();
        // Up to sixteen topics need no loops, once the compiler knows it.
        match self.documents.stride {
            1 => fearless_simd::dispatch!(level, simd => self.redraw_cell(simd, 1)),
            stride => fearless_simd::dispatch!(level, simd => self.redraw_cell(simd, stride)),
        }
    }

    #[inline(always)]
    fn redraw_cell<S: Simd>(self, simd: S, stride: usize) {
        let mut tables = Tables {
            simd,
            stride,
            documents: &mut self.documents.chunks,
            words: &mut self.group.words.chunks,
            cumulative: &mut self.scratch.cumulative[..stride],
            document_prior: self.document_prior,
            word_prior: self.word_prior,
        };
        let sizes = Sizes {
            totals: &mut self.group.totals[..stride * WIDTH],
            masses: &self.group.masses[..stride * WIDTH],
            smoothing: self.group.smoothing,
        };
        let (bounds, exact) = (
            &mut self.scratch.bounds[..stride],
            &mut self.scratch.exact[..stride],
        );
        let mut stream = self.stream.clone();
        for (tokens, labels) in self.tokens.chunks(BATCH).zip(self.labels.chunks_mut(BATCH)) {
            // No total can fall by more than one for each token of the batch.
            sizes.factors(simd, BATCH as i32, bounds);
            let mut proposals = [(0, 0.0); BATCH];
            for ((proposal, token), &label) in proposals.iter_mut().zip(tokens).zip(&*labels) {
                let (pick, trial) = two_uniforms(&mut stream);
                *proposal = (tables.pick(token, label, bounds, pick), trial);
            }
            let mut moved = 0_u8;
            let proposed = tokens.iter().zip(labels).zip(proposals);
            for (place, ((token, label), (mut topic, trial))) in proposed.enumerate() {
                sizes.totals[usize::from(*label)] -= 1;
                let is_outdated = token.relatives & moved != 0;
                if is_outdated || !sizes.accepts(topic, bounds, trial) {
                    sizes.factors(simd, 0, exact);
                    topic = loop {
                        let topic = tables.pick(token, *label, exact, two_uniforms(&mut stream).0);
                        // Rounding can carry a pick just past the last topic.
                        if sizes.masses[topic] > 0.0 {
                            break topic;
                        }
                    };
                }
                moved |= u8::from(topic != usize::from(*label)) << place;
                sizes.totals[topic] += 1;
                tables.relabel(token, label, topic);
            }
        }
        *self.stream = stream;
    }
}

/// The parts of a [`Group`] that give the last factor of each topic's probability.
struct Sizes<'a> {
    totals: &'a mut [i32],
    masses: &'a [f32],
    smoothing: f32,
}

impl Sizes<'_> {
    /// The factors, were each total lower by `slack`.
    #[inline(always)]
    fn factors<S: Simd>(&self, simd: S, slack: i32, factors: &mut [Aligned]) {
        let masses = self.masses.as_chunks::<WIDTH>().0;
        let totals = self.totals.as_chunks::<WIDTH>().0;
        for ((factor, &mass), &total) in factors.iter_mut().zip(masses).zip(totals) {
            let total: f32x16<S> = (i32x16::simd_from(simd, total) - slack).max(0).to_float();
            factor.0 = (f32x16::simd_from(simd, mass) / (total + self.smoothing)).into();
        }
    }

    /// Whether to keep a `topic` that was proposed under `bounds`.
    #[inline(always)]
    fn accepts(&self, topic: usize, bounds: &[Aligned], uniform: f32) -> bool {
        let bound = bounds[topic / WIDTH].0[topic % WIDTH];
        uniform * bound * (self.totals[topic] as f32 + self.smoothing) < self.masses[topic]
    }
}

/// The counts that give the first two factors. As plain slices, they stay in registers.
struct Tables<'a, S> {
    simd: S,
    stride: usize,
    documents: &'a mut [Aligned],
    words: &'a mut [Aligned],
    cumulative: &'a mut [Aligned],
    document_prior: f32,
    word_prior: f32,
}

impl<S: Simd> Tables<'_, S> {
    #[inline(always)]
    fn relabel(&mut self, token: &Token, label: &mut u16, topic: usize) {
        let document = &mut self.documents[token.document as usize * self.stride..][..self.stride];
        let word = &mut self.words[token.word as usize * self.stride..][..self.stride];
        for (topic, change) in [(usize::from(*label), -1.0), (topic, 1.0)] {
            document[topic / WIDTH].0[topic % WIDTH] += change;
            word[topic / WIDTH].0[topic % WIDTH] += change;
        }
        *label = topic as u16;
    }

    /// Turns a `uniform` number into a topic for a token that now has `label`: first the topic's
    /// place within its chunk, then the chunk.
    #[inline(always)]
    fn pick(&mut self, token: &Token, label: u16, factors: &[Aligned], uniform: f32) -> usize {
        let simd = self.simd;
        let document = &self.documents[token.document as usize * self.stride..][..self.stride];
        let word = &self.words[token.word as usize * self.stride..][..self.stride];
        let (zero, one) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 1.0));
        let mut offsets = i32x16::from_fn(simd, |lane| lane as i32) - i32::from(label);
        let mut sums = zero;
        let chunks = document.iter().zip(word).zip(factors);
        for (((document, word), factor), cumulative) in chunks.zip(&mut *self.cumulative) {
            let own = offsets.simd_eq(0).select(one, zero);
            let in_document = f32x16::simd_from(simd, document.0) - own + self.document_prior;
            let of_word = f32x16::simd_from(simd, word.0) - own + self.word_prior;
            cumulative.0 = sums.into();
            sums += in_document * of_word * f32x16::simd_from(simd, factor.0);
            offsets += WIDTH as i32;
        }

        // A running sum across the lanes, in four steps.
        let mut edges = sums + zero.slide::<15>(sums);
        edges += zero.slide::<14>(edges);
        edges += zero.slide::<12>(edges);
        edges += zero.slide::<8>(edges);
        let target = f32x16::splat(simd, uniform * edges[WIDTH - 1]);
        let column = (!edges.simd_le(target).to_bitmask()).trailing_zeros() as usize % WIDTH;

        let rest = target - zero.slide::<15>(edges);
        let mut chunk = 0;
        for cumulative in &self.cumulative[1..] {
            let passed = f32x16::simd_from(simd, cumulative.0).simd_le(rest);
            chunk += (passed.to_bitmask() as usize >> column) & 1;
        }
        chunk * WIDTH + column
    }
}

#[inline(always)]
fn two_uniforms(stream: &mut Stream) -> (f32, f32) {
    let bits = stream.next_u64();
    let uniform = |bits: u32| (bits >> 8) as f32 / (1 << 24) as f32;
    (uniform((bits >> 32) as u32), uniform(bits as u32))
}
