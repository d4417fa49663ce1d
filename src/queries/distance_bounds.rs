//! What a search for manifolds has learnt of two shapes' distance.

/// Bounds on a signed distance, but for rounding.
#[derive(Debug, Clone, Copy)]
pub(crate) struct DistanceBounds {
    pub least: f64,
    pub most: f64,
}

impl DistanceBounds {
    pub const UNKNOWN: Self = Self { least: f64::NEG_INFINITY, most: f64::INFINITY };

    pub fn exactly(distance: f64) -> Self {
        Self { least: distance, most: distance }
    }

    pub fn beyond(margin: f64) -> Self {
        Self { least: margin, ..Self::UNKNOWN }
    }

    /// The bounds once no point of either shape has moved by more than `motion`.
    pub fn after(self, motion: f64) -> Self {
        Self { least: self.least - motion, most: self.most + motion }
    }
}

impl Default for DistanceBounds {
    fn default() -> Self {
        Self::UNKNOWN
    }
}
