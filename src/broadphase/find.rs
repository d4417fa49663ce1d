//! Pairs in one call, with nothing kept.

use super::PairFinder;
use super::store::{check_count, is_plain};
use crate::Error;
use crate::math::{Aabb, Vector, with_simd};
use alloc::vec::Vec;

/// Up to this many boxes, testing every pair beats setting up a sweep.
const HANDFUL: usize = 32;

/// Every two boxes that overlap or touch, as indices `(i, j)` with `i < j`, each pair once.
///
/// The time grows about in step with the boxes and the pairs, however they are spread. The order of
/// the pairs is not sorted, but is always the same for the same input.
///
/// ```
/// use carom::{broadphase::find_pairs, glam::Vec3, shapes::Aabb};
///
/// let cube = |from, to| Aabb::new(Vec3::splat(from), Vec3::splat(to));
/// let boxes = [cube(0.0, 1.0), cube(2.0, 3.0), cube(0.5, 1.5)];
/// assert_eq!(find_pairs(&boxes)?, [(0, 2)]);
/// # Ok::<(), carom::Error>(())
/// ```
///
/// # Errors
/// If a box is NaN, infinite or inside out, with the index of the first such, or if there are more
/// than [`MAX_BOXES`](super::MAX_BOXES).
pub fn find_pairs<V: Vector>(boxes: &[Aabb<V>]) -> Result<Vec<(usize, usize)>, Error> {
    check_boxes(boxes)?;
    let mut pairs = Vec::new();
    if boxes.len() <= HANDFUL {
        test_every_pair(boxes, &mut pairs);
        return Ok(pairs);
    }
    PairFinder::default().find_in_batches(boxes, 0..boxes.len() as u32, &mut |firsts, seconds| {
        if pairs.is_empty() && !firsts.is_empty() {
            // A guess that spares most scenes the copying of a growing list.
            pairs.reserve(boxes.len() + boxes.len() / 4);
        }
        pairs.extend(firsts.iter().zip(seconds).map(|(&a, &b)| (a as usize, b as usize)));
    });
    Ok(pairs)
}

/// Every box of `left` and box of `right` that overlap or touch, as `(left index, right index)`.
///
/// Overlaps within one list are not reported and cost nothing.
///
/// ```
/// use carom::{broadphase::find_pairs_between, glam::Vec2, shapes::Aabb};
///
/// let at = |x| Aabb::from_center(Vec2::new(x, 0.0), Vec2::ONE);
/// let (bullets, ships) = ([at(0.0), at(1.0), at(9.0)], [at(10.0)]);
/// assert_eq!(find_pairs_between(&bullets, &ships)?, [(2, 0)]);
/// # Ok::<(), carom::Error>(())
/// ```
///
/// # Errors
/// As for [`find_pairs`]. `left` is checked first, and the index counts within the box's own list.
pub fn find_pairs_between<V: Vector>(
    left: &[Aabb<V>],
    right: &[Aabb<V>],
) -> Result<Vec<(usize, usize)>, Error> {
    check_boxes(left)?;
    check_boxes(right)?;
    let mut pairs = Vec::new();
    PairFinder::default().find_between(left, right, |a, b| pairs.push((a as usize, b as usize)));
    Ok(pairs)
}

fn check_boxes<V: Vector>(boxes: &[Aabb<V>]) -> Result<(), Error> {
    check_count(boxes.len())?;
    if with_simd!(_ => boxes.iter().fold(true, |all, bounds| all & is_plain(bounds))) {
        return Ok(());
    }
    (boxes.iter().enumerate())
        .try_for_each(|(index, bounds)| bounds.check().map_err(|e| e.at(index)))
}

fn test_every_pair<V: Vector>(boxes: &[Aabb<V>], pairs: &mut Vec<(usize, usize)>) {
    for (later, bounds) in boxes.iter().enumerate() {
        for (earlier, other) in boxes[..later].iter().enumerate() {
            if bounds.overlaps(other) {
                if pairs.is_empty() {
                    pairs.reserve(2 * boxes.len());
                }
                pairs.push((earlier, later));
            }
        }
    }
}
