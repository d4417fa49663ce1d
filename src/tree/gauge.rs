//! A lower bound on the distance from a box to each of the eight boxes of a node, in `f32`.

use super::hierarchy::Tree;
use super::nodes::Node;
use super::probe::Probe;
use super::stack::{Rank, rank_above};
use crate::math::tolerance::SLAB_PADDING;
use crate::math::{Aabb, MapInline, Wide, max};
use core::ops::Range;
use fearless_simd::{f32x8, i32x8, mask32x8, prelude::*};

/// Coordinates are scaled to about two to this power, so that the square of a gap has room both ways in `f32`.
const SCALED_EXPONENT: i32 = 40;

/// Coordinates of these sizes have that room as they are, which takes two steps out of each node's test.
const PLAIN_SIZES: Range<f64> = 1e-3..1e12;

/// Its ranks are the squares of scaled distances.
pub(super) struct Gauge {
    /// On each axis, the target's max side and its negated min side, rounded up.
    sides: [[f32; 2]; 3],
    scale: f32,
    /// The scale times each weight, unless all are 1.
    weighted: Option<[f32; 3]>,
}

impl<W: Wide> Probe<W> for Gauge {
    /// The target, and each axis's weight.
    type Input<'a> = (&'a Aabb<W>, Option<&'a W>);

    #[inline(always)]
    fn new<S: Simd>(_: S, tree: &Tree<W>, &(target, weights): &(&Aabb<W>, Option<&W>)) -> Self {
        let origin: W = tree.mapping.origin();
        let (low, high) = (target.min - origin, target.max - origin);
        let padded = |side: W| side + side.abs() * SLAB_PADDING;
        let sides_of = |high: W, low: W| {
            [0, 1, 2].map_inline(|axis| {
                if axis < W::DIM { [high[axis] as f32, low[axis] as f32] } else { [0.0; 2] }
            })
        };
        let size = max(low.max(-high).max_element(), tree.max_abs.into());
        if weights.is_none() && PLAIN_SIZES.contains(&size) {
            return Self {
                sides: sides_of(padded(high), padded(-low)),
                scale: 1.0,
                weighted: None,
            };
        }
        let exponent = (size.to_bits() >> 52 & 0x7ff) as i32 - f64::MAX_EXP + 1;
        let scale =
            f32::from_bits((((SCALED_EXPONENT - exponent).clamp(-126, 127) + 127) as u32) << 23);
        let mut weighted = [scale; 3];
        if let Some(weights) = weights {
            (0..W::DIM).for_each(|axis| weighted[axis] = (weights[axis] * f64::from(scale)) as f32);
        }
        let round_up = |side: W| {
            (padded(side) + W::splat(f32::MIN_POSITIVE.into())).max(W::splat(f32::MIN.into()))
        };
        Self { sides: sides_of(round_up(high), round_up(-low)), scale, weighted: Some(weighted) }
    }

    #[inline(always)]
    fn ranks<S: Simd>(
        &self,
        simd: S,
        node: Node<'_, W>,
        max_rank: Rank,
    ) -> (i32x8<S>, mask32x8<S>) {
        let mut squares = f32x8::splat(simd, 0.0);
        for axis in 0..W::DIM {
            // Only an empty lane can give a NaN. A gap that overflows is taken for a shorter one.
            let above = (node.row(simd, axis, 0) - self.sides[axis][0]).bitcast::<i32x8<S>>();
            let below = (node.row(simd, axis, 1) - self.sides[axis][1]).bitcast::<i32x8<S>>();
            let gap = above.max(below).max(0);
            let gap = match &self.weighted {
                None => gap.bitcast::<f32x8<S>>(),
                Some(weighted) => {
                    gap.min(f32::MAX.to_bits() as i32).bitcast::<f32x8<S>>() * weighted[axis]
                }
            };
            squares = if axis == 0 { gap * gap } else { squares + gap * gap };
        }
        let ranks = squares.bitcast::<i32x8<S>>();
        (ranks, ranks.simd_le(max_rank) & !node.children(simd).simd_eq(0))
    }

    #[inline(always)]
    fn rank_of(&self, distance: f64) -> Rank {
        let scaled = distance * (f64::from(self.scale) * (1.0 + SLAB_PADDING));
        // The last term covers squares that were rounded up as they underflowed.
        if distance >= 0.0 {
            rank_above(scaled * scaled + f64::from(f32::MIN_POSITIVE))
        } else {
            -1
        }
    }
}
