//! A hull of few corners around one of many.

use super::wrap::wrap;
use crate::Error;
use crate::math::{Scalar, Vector, Wide, max, min};
use crate::queries::contains_point;
use crate::shapes::{ConvexHull, Geometry};
use alloc::vec::Vec;

/// Planes are this many roundings clear of the hull, so that rounded corners still enclose it.
const PADDING_ULPS: f64 = 2.0;
/// The finest padding that `f64` can work with, as a fraction of the largest coordinate.
const MIN_PADDING: f64 = 1e-11;
/// How often the padding grows fourfold if it is too little.
const MAX_TRIES: i32 = 12;
/// The most that a hull is scaled up by to allow for rounding, as a fraction.
const MAX_GROWTH: f64 = 1.0 / 4096.0;

/// A hull of at most `max_vertices` corners that encloses `hull` closely. One that has so few is returned as it is.
///
/// ```
/// use carom::{cook, glam::Vec2, prelude::*};
///
/// let wheel = ConvexHull::from_points(&Vec::from_iter((0..360).map(|i| Vec2::from_angle((i as f32).to_radians()))))?;
/// let octagon = cook::simplify_hull(&wheel, 8)?;
/// assert!(octagon.points().len() == 8 && contains(&octagon, &wheel) && octagon.measure() < 3.4);
/// # Ok::<(), carom::Error>(())
/// ```
///
/// # Errors
/// If that would take fewer than three corners in 2D or four in 3D, or a corner is beyond the range of the scalar.
pub fn simplify_hull<V: Vector>(
    hull: &ConvexHull<V>,
    max_vertices: usize,
) -> Result<ConvexHull<V>, Error> {
    if hull.points().len() <= max_vertices {
        return Ok(hull.clone());
    } else if max_vertices <= V::DIM {
        return Err(Error::TooFew { name: "vertices", count: max_vertices, least: V::DIM + 1 });
    }
    enclosing(&hull.widened(), max_vertices)
}

/// A hull of at most `max_vertices` corners, which `V` holds exactly, that encloses `hull` closely.
pub(super) fn enclosing<V: Vector>(
    hull: &ConvexHull<V::Wide>,
    max_vertices: usize,
) -> Result<ConvexHull<V>, Error> {
    let rounding =
        max(V::Scalar::EPSILON.to_f64() * PADDING_ULPS, MIN_PADDING) * hull.aabb().max_abs();
    let narrowed = |points: Vec<V::Wide>| {
        ConvexHull::from_points(&Vec::from_iter(points.into_iter().map(V::narrow)))
    };
    if hull.points().len() <= max_vertices {
        let rounded = narrowed(padded::<V>(hull, rounding))?;
        if rounded.points().len() <= max_vertices {
            return Ok(rounded);
        }
    }
    for tries in 0..MAX_TRIES {
        let simple = narrowed(wrap(hull, libm::scalbn(rounding, 2 * tries), max_vertices))?;
        let wide = simple.widened();
        if hull.points().all(|point| contains_point(&wide, point)) {
            return Ok(simple);
        }
    }
    Err(Error::Malformed {
        reason: "the hull is too thin to enclose at this precision",
        index: None,
    })
}

/// Points whose hull still encloses `hull` once they are rounded to `V`, which moves none by as much as `rounding`.
fn padded<V: Vector>(hull: &ConvexHull<V::Wide>, rounding: f64) -> Vec<V::Wide> {
    let mut points = Vec::from_iter(hull.points());
    let error = |point: V::Wide| V::narrow(point).widen() - point;
    if points.iter().all(|&point| error(point) == V::Wide::ZERO) {
        return points;
    }
    let center = points.iter().fold(V::Wide::ZERO, |sum, &point| sum + point) / points.len() as f64;
    let depths = hull
        .normals()
        .zip(hull.faces())
        .map(|(normal, face)| normal.dot(points[face[0] as usize] - center));
    let growth = rounding / depths.reduce(min).unwrap_or(0.0);
    if growth > 0.0 && growth < MAX_GROWTH {
        return points.into_iter().map(|point| point + (point - center) * growth).collect();
    }
    // A thin hull gets a box around each corner instead.
    for axis in 0..V::DIM {
        let step = |point: V::Wide| {
            V::Wide::AXES[axis] * if error(point)[axis] == 0.0 { 0.0 } else { rounding }
        };
        points = points
            .into_iter()
            .flat_map(|point| [point - step(point), point + step(point)])
            .collect();
    }
    points
}
