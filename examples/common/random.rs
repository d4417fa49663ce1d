//! Seeded random numbers.

use carom::glam::Vec2;

/// The SplitMix64 generator; the field is the seed.
pub struct Random(pub u64);

impl Random {
    /// A number from `low` to `high`.
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        low + (high - low) * ((bits >> 40) as f32 / (1 << 24) as f32)
    }

    /// A point in the rectangle from `min` to `max`.
    pub fn point(&mut self, min: Vec2, max: Vec2) -> Vec2 {
        Vec2::new(self.between(min.x, max.x), self.between(min.y, max.y))
    }

    /// An angle in radians.
    pub fn angle(&mut self) -> f32 {
        self.between(0.0, std::f32::consts::TAU)
    }
}
