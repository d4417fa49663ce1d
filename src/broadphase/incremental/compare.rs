//! The two tests that run on every box or pair in every frame, on all axes at once.
//!
//! The compiler makes slow code of three-lane comparisons, so `f32` boxes go through glam's `Vec4`.

use crate::math::{Aabb, Real, Scalar, Vector};
use glam::{Vec4, Vec4Swizzles};

/// How many pairs are tested at a time.
pub(super) const BATCH: usize = 256;

/// Copies those of up to [`BATCH`] candidates whose boxes overlap, and counts them.
pub(super) fn keep_overlapping<V: Vector>(
    boxes: &[Aabb<V>],
    candidates: &[[u32; 2]],
    pairs: &mut [[u32; 2]; BATCH],
) -> usize {
    // Two loops, so that no store waits for a test and no test for a store.
    let mut overlaps = [false; BATCH];
    for (overlaps, &[a, b]) in overlaps.iter_mut().zip(candidates) {
        let (a, b) = (&boxes[a as usize], &boxes[b as usize]);
        *overlaps = match (corners(a), corners(b)) {
            // In 2D one comparison holds all four sides.
            (Some([a_min, a_max]), Some([b_min, b_max])) if V::DIM == 2 => {
                let side_by_side = |a: Vec4, b: Vec4| Vec4::new(a.x, a.y, b.x, b.y);
                side_by_side(a_min, b_min).cmple(side_by_side(b_max, a_max)).all()
            }
            (Some([a_min, a_max]), Some([b_min, b_max])) => {
                (a_min.cmple(b_max) & b_min.cmple(a_max)).all()
            }
            _ => a.overlaps(b),
        };
    }
    candidates.iter().zip(&overlaps).fold(0, |len, (&pair, &overlaps)| {
        pairs[len % BATCH] = pair;
        len + usize::from(overlaps)
    })
}

/// Whether `inner` is within `outer`, and is neither NaN nor inside out.
#[inline(always)]
pub(super) fn is_ordered_within<V: Vector>(inner: &Aabb<V>, outer: &Aabb<V>) -> bool {
    match (corners(inner), corners(outer)) {
        (Some([min, max]), Some([low, high])) => {
            (low.cmple(min) & min.cmple(max) & max.cmple(high)).all()
        }
        _ => inner.is_ordered() & outer.encloses(inner),
    }
}

/// The corners of an `f32` box, with the spare lanes repeating an axis.
#[inline(always)]
fn corners<V: Vector>(bounds: &Aabb<V>) -> Option<[Vec4; 2]> {
    if !V::Scalar::IS_F32 {
        return None;
    }
    let number = |at: usize| {
        let corner = if at < V::DIM { &bounds.min } else { &bounds.max };
        corner[at % V::DIM].to_f64() as f32
    };
    let four =
        |from: usize| Vec4::new(number(from), number(from + 1), number(from + 2), number(from + 3));
    Some(if V::DIM == 2 {
        [four(0).xyxy(), four(0).zwzw()]
    } else {
        [four(0).xyzz(), four(2).yzww()]
    })
}
