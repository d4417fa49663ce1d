//! Shapes by rising distance, worked out as they are asked for.

use super::scene::Scene;
use crate::math::tolerance::BOX_DISTANCE_ULPS;
use crate::math::{Scalar, Vector};
use crate::queries::kernels;
use crate::shapes::ShapeView;
use alloc::collections::BinaryHeap;
use core::cmp::Reverse;

impl<V: Vector> Scene<V> {
    /// The slots that `sees` lets through, with their distances from `point`.
    pub(super) fn nearest(
        &self,
        point: V,
        sees: impl Fn(u32) -> bool,
    ) -> impl Iterator<Item = (u32, V::Scalar)> {
        let mut trees = self.trees().map(|tree| tree.nearest(point).peekable());
        let mut unbounded = self.unbounded();
        // Distances are never negative, so their bits sort as they do.
        let mut measured = BinaryHeap::<Reverse<(u64, u32)>>::new();
        let shrink = 1.0 - BOX_DISTANCE_ULPS * V::Scalar::EPSILON.to_f64();
        core::iter::from_fn(move || {
            while let Some(slot) = unbounded.next().or_else(|| {
                // A shape is next only once every box that could hold a nearer one is opened.
                let best = measured.peek().map_or(f64::INFINITY, |best| f64::from_bits(best.0.0));
                let [statics, movers] = trees
                    .each_mut()
                    .map(|tree| tree.peek().map_or(f64::INFINITY, |next| next.1.to_f64()));
                let nearer = usize::from(movers < statics || trees[0].peek().is_none());
                trees[nearer]
                    .next_if(|(_, distance)| distance.to_f64() * shrink <= best)
                    .map(|next| next.0)
            }) {
                if sees(slot) {
                    let view = self.entries[slot as usize].view();
                    let distance = kernels::distance(&ShapeView::point(point.widen()), &view);
                    if distance.is_finite() {
                        measured.push(Reverse((distance.abs().to_bits(), slot)));
                    }
                }
            }
            let Reverse((distance, slot)) = measured.pop()?;
            Some((slot, V::Scalar::from_f64(f64::from_bits(distance))))
        })
    }
}
