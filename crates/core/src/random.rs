//! Reproducible random streams that do not overlap.

use rand::SeedableRng;

/// The generator behind every draw: xoshiro256++ (Blackman and Vigna 2021).
pub type Stream = rand_xoshiro::Xoshiro256PlusPlus;

/// The first stream of `seed`.
pub fn stream(seed: u64) -> Stream {
    Stream::seed_from_u64(seed)
}

/// The streams of `seed`, one for each chain, 2¹⁹² draws apart.
pub fn streams(seed: u64) -> impl Iterator<Item = Stream> {
    std::iter::successors(Some(stream(seed)), |previous| {
        let mut next = previous.clone();
        next.long_jump();
        Some(next)
    })
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use rand::Rng;

    #[test]
    fn neighbouring_seeds_share_no_stream() {
        let chains = [1, 2]
            .into_iter()
            .flat_map(|seed| super::streams(seed).take(4));
        let first_draws: HashSet<u64> = chains.map(|mut stream| stream.next_u64()).collect();
        assert_eq!(first_draws.len(), 8);
    }
}
