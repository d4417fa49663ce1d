//! The inputs. Half extents are 0.25 to 0.75, and each scene has about one pair a box.

use carom::Vector;
use carom::glam::Vec3;
use carom::shapes::Aabb;
use std::path::PathBuf;

/// The counts of boxes, with their names in rows.
pub const SIZES: [(usize, &str); 3] = [(10_000, "10k"), (100_000, "100k"), (1_000_000, "1M")];

/// Seeded random numbers, by SplitMix64.
#[derive(Debug, Clone)]
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// A whole number below `count`.
    pub fn below(&mut self, count: usize) -> usize {
        (self.bits() % count as u64) as usize
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * ((self.bits() >> 40) as f32 / (1 << 24) as f32)
    }

    /// A vector with each component between `low` and `high`.
    pub fn vector<V: Vector<Scalar = f32>>(&mut self, low: f32, high: f32) -> V {
        V::from_fn(|_| self.between(low, high))
    }

    /// A box of the usual size.
    pub fn box_at<V: Vector<Scalar = f32>>(&mut self, center: V) -> Aabb<V> {
        Aabb::from_center(center, self.vector(0.25, 0.75))
    }
}

/// How boxes are spread.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scene {
    Uniform,
    /// 32 bell-shaped clumps in a space 20 times as wide as the uniform one.
    Clustered,
    /// Sizes on a power law, from 1 to 100 times the usual.
    Mixed,
    /// Two units high. 3D only.
    Flat,
}

impl Scene {
    /// The scenes that exist in `V`'s dimension.
    pub fn all<V: Vector>() -> &'static [Self] {
        &[Self::Uniform, Self::Clustered, Self::Mixed, Self::Flat][..V::DIM + 1]
    }

    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    pub fn boxes<V: Vector<Scalar = f32>>(self, count: usize, random: &mut Random) -> Vec<Aabb<V>> {
        let width = uniform_width::<V>(count);
        match self {
            Self::Uniform => scatter(count, random, |random| random.vector(0.0, width)),
            Self::Clustered => {
                let clumps: Vec<V> = (0..32).map(|_| random.vector(0.0, 20.0 * width)).collect();
                // The sum of three draws from -1 to 1 has a deviation of 1, and crowds boxes as
                // much as an even spread over 3.6 does.
                let deviation = uniform_width::<V>(count / clumps.len()) / 3.6;
                scatter(count, random, |random| {
                    let offset = (0..3).fold(V::ZERO, |sum, _| sum + random.vector(-1.0, 1.0));
                    clumps[random.below(clumps.len())] + offset * deviation
                })
            }
            Self::Mixed => mixed(count, random),
            Self::Flat => {
                // Three in four pairs overlap in height.
                let width = (1.5 * count as f32).sqrt();
                scatter(count, random, |random| {
                    V::from_fn(|axis| random.between(0.0, if axis == 1 { 2.0 } else { width }))
                })
            }
        }
    }
}

/// The side of the square or cube in which `count` boxes have one pair each.
pub fn uniform_width<V: Vector>(count: usize) -> f32 {
    2.0 * (count as f32 / 2.0).powf(1.0 / V::DIM as f32)
}

/// Boxes of the usual size, each around a `center`.
pub fn scatter<V: Vector<Scalar = f32>>(
    count: usize,
    random: &mut Random,
    mut center: impl FnMut(&mut Random) -> V,
) -> Vec<Aabb<V>> {
    let one = |_| {
        let center = center(random);
        random.box_at(center)
    };
    (0..count).map(one).collect()
}

fn mixed<V: Vector<Scalar = f32>>(count: usize, random: &mut Random) -> Vec<Aabb<V>> {
    let scales: Vec<f32> = (0..count).map(|_| random.between(1e-4, 1.0).sqrt().recip()).collect();
    // Two boxes meet within a region whose side is the sum of their scales.
    let region = |pair: &[f32]| f64::from(pair[0] + pair[1]).powi(V::DIM as i32);
    let volume = scales.windows(2).map(region).sum::<f64>() / 2.0;
    let width = volume.powf(1.0 / V::DIM as f64) as f32;
    let one = |&scale: &f32| {
        Aabb::from_center(random.vector(0.0, width), random.vector::<V>(0.25, 0.75) * scale)
    };
    scales.iter().map(one).collect()
}

/// The scene of Pierre Terdiman's "Box pruning revisited": 10,000 boxes with 11,811 pairs.
pub fn box_pruning() -> Vec<Aabb<Vec3>> {
    let mut state = 42u32;
    let mut draw = |mask: u32| {
        state = state.wrapping_mul(214_013).wrapping_add(2_531_011);
        ((state >> 16) & mask) as f32
    };
    let one = |_| {
        let center = Vec3::from_fn(|_| draw(4095) - 2048.0);
        Aabb::from_center(center, Vec3::from_fn(|_| draw(127)))
    };
    (0..10_000).map(one).collect()
}

/// The path of a file in the data folder: `$CAROM_DATA`, or `../shared/data` from the repository.
pub fn data_path(name: &str) -> PathBuf {
    let beside = || concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/data").into();
    PathBuf::from(std::env::var_os("CAROM_DATA").unwrap_or_else(beside)).join(name)
}

/// The 4,221 boxes of a game level, from Erin Catto's Box3D.
pub fn game() -> Result<Vec<Aabb<Vec3>>, String> {
    let path = data_path("game-boxes.txt");
    let fault = |error: &dyn std::fmt::Display| format!("{}: {error}", path.display());
    let text = std::fs::read_to_string(&path).map_err(|error| fault(&error))?;
    let numbers: Result<Vec<f32>, _> = text.split_whitespace().map(str::parse).collect();
    let numbers = numbers.map_err(|error| fault(&error))?;
    let one = |six: &[f32]| Aabb::new(Vec3::from_slice(six), Vec3::from_slice(&six[3..]));
    Ok(numbers.chunks_exact(6).map(one).collect())
}
