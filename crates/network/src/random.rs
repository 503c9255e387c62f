//! Seeded randomness. Every stream is named by a seed and a purpose, never by thread or order.

use rand::SeedableRng;

/// The generator used throughout; its output is the same on every platform.
pub type Generator = rand_xoshiro::Xoshiro256PlusPlus;

/// Derives a well-mixed key from a seed and a label (the SplitMix64 finaliser).
#[inline]
pub fn derive(seed: u64, label: u64) -> u64 {
    let mut x = seed.rotate_left(23) ^ label.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    x = (x ^ (x >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ (x >> 31)
}

/// A number in (0, 1) fixed by a seed and a label.
#[inline]
pub fn uniform(seed: u64, label: u64) -> f64 {
    ((derive(seed, label) >> 12) as i64 as f64 + 0.5) / (1_u64 << 52) as f64
}

/// The generator of one labelled stream.
pub fn generator(seed: u64, label: u64) -> Generator {
    Generator::seed_from_u64(derive(seed, label))
}
