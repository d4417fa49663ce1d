//! The smallest ball around points, by pivoting on the farthest (Gärtner, 1999).

use crate::Error;
use crate::math::tolerance::{MIN_CIRCUMCENTER_WEIGHT, ON_SPHERE};
use crate::math::{Aabb, Real, Vector, Wide, max, sqrt};
use crate::shapes::{Ball, Geometry, convex_hull::widen_points};
use alloc::{vec, vec::Vec};

/// Pivoting takes a few dozen steps; only rounding, among points on one sphere, could go on.
const MAX_PIVOTS: usize = 200;

impl<V: Vector> Ball<V> {
    /// The smallest ball that holds all of `points`, rounded outward.
    ///
    /// ```
    /// use carom::{glam::vec2, prelude::*};
    ///
    /// let ball = Ball::from_points(&[vec2(0.0, 0.0), vec2(1.0, 0.5), vec2(4.0, 0.0)])?;
    /// assert_eq!(ball, Ball::new(vec2(2.0, 0.0), 2.0));
    /// # Ok::<(), carom::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there are no points or more than 2²⁸, or a point or the radius is not finite.
    pub fn from_points(points: &[V]) -> Result<Self, Error> {
        smallest_ball(points)
    }
}

fn smallest_ball<V: Vector>(points: &[V]) -> Result<Ball<V>, Error> {
    let points = widen_points(points)?;
    let center = V::narrow(best_center(&points));
    let squared = farthest_from(center.widen(), &points).1;
    let root = sqrt(squared);
    let radius = V::Scalar::round_up(if root * root < squared { root.next_up() } else { root });
    let ball = Ball::new(center, radius);
    ball.validate().map(|()| ball)
}

/// The points in the cube from −1 to 1, where nothing overflows, with its middle and half size.
pub(super) fn normalised<W: Wide>(points: &[W]) -> (Vec<W>, W, f64) {
    let bounds = Aabb::around(points.iter().copied());
    let (middle, size) = (bounds.center(), max(bounds.half_extents().max_abs(), f64::MIN_POSITIVE));
    (points.iter().map(|&point| (point - middle) / size).collect(), middle, size)
}

fn best_center<W: Wide>(points: &[W]) -> W {
    let (points, middle, size) = normalised(points);
    let (mut support, mut center) = (vec![points[0]], points[0]);
    let mut best = (center, f64::INFINITY);
    for _ in 0..MAX_PIVOTS {
        let (pivot, radius_squared) = farthest_from(center, &points);
        if radius_squared < best.1 {
            best = (center, radius_squared);
        }
        if radius_squared <= farthest_from(center, &support).1 * ON_SPHERE {
            break;
        }
        (support, center) = ball_through(pivot, &support);
    }
    middle + best.0 * size
}

/// The farthest point, and its squared distance.
fn farthest_from<W: Wide>(center: W, points: &[W]) -> (W, f64) {
    let measured = points.iter().map(|&point| (point, (point - center).length_squared()));
    measured.fold((center, 0.0), |best, next| if next.1 > best.1 { next } else { best })
}

/// The support and centre of the smallest ball around a few points that has `pivot` on its surface.
fn ball_through<W: Wide>(pivot: W, others: &[W]) -> (Vec<W>, W) {
    let mut best = (vec![pivot], pivot, f64::INFINITY);
    for chosen in (1..1u32 << others.len()).filter(|bits| bits.count_ones() as usize <= W::DIM) {
        let picks = others.iter().zip(0..).filter(|(_, i)| chosen >> i & 1 == 1);
        let support: Vec<W> = picks.map(|(&point, _)| point).chain([pivot]).collect();
        if let Some(center) = inner_circumcenter(&support) {
            let radius_squared =
                max(farthest_from(center, others).1, (center - pivot).length_squared());
            if radius_squared < best.2 {
                best = (support, center, radius_squared);
            }
        }
    }
    (best.0, best.1)
}

/// The centre of the smallest ball with all of a simplex's corners on it, if it is in the simplex.
fn inner_circumcenter<W: Wide>(vertices: &[W]) -> Option<W> {
    let spoke = |i: usize| (vertices[i] - vertices[0]).to_3d();
    let (a, count) = (spoke(1), vertices.len());
    if count == 2 {
        return Some((vertices[0] + vertices[1]) * 0.5);
    }
    // A triangle's third spoke is its normal, along which the centre does not move.
    let (b, c) = (spoke(2), if count == 4 { spoke(3) } else { a.cross(spoke(2)) });
    let duals = [b.cross(c), c.cross(a), a.cross(b)].map(|dual| dual / a.cross(b).dot(c));
    let heights = (1..count).map(|i| duals[i - 1] * (spoke(i).length_squared() * 0.5));
    let offset: glam::DVec3 = heights.sum();
    let weights = duals.map(|dual| dual.dot(offset));
    let rest = 1.0 - weights[..count - 1].iter().sum::<f64>();
    let is_inside =
        weights[..count - 1].iter().chain([&rest]).all(|&weight| weight >= MIN_CIRCUMCENTER_WEIGHT);
    is_inside.then(|| vertices[0] + W::from_3d(offset))
}
