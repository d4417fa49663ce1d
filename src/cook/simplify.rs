//! A hull of few corners around one of many.
//!
//! It starts from a box or a simplex and the largest faces, and cuts off the corners that stick out farthest, each by a plane that touches the
//! hull. The corners of a set of planes are found as the faces of their dual points' hull.

use crate::Error;
use crate::math::{Aabb, Rotation, Scalar, Stretch, Vector, Wide, max, min, sort_by};
use crate::queries::{closest_point, contains_point};
use crate::shapes::{Convex, ConvexHull, Geometry, Polytope, hull_of, vector_area};
use alloc::vec::Vec;

/// Each round adds one plane for every so many that there are, which keeps the work near to linear.
const PLANES_PER_CUT: usize = 16;
const MAX_ROUNDS: usize = 512;
/// A face gives a plane from the start if it has at least the area that so many faces for each such plane would,
const BROAD_FACE_RATIO: f64 = 20.0;
/// unless a larger one faces nearly the same way.
const DISTINCT_COSINE: f64 = 0.98;
/// Planes are this many roundings clear of the hull, so that rounded corners still enclose it.
const PADDING_ULPS: f64 = 2.0;
/// The finest padding that the dual points can show, as a fraction of the largest coordinate.
const MIN_PADDING: f64 = 1e-11;
/// How often the padding grows fourfold if they do not.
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
        let simple =
            narrowed(Cutter::new(hull, libm::scalbn(rounding, 2 * tries)).corners(max_vertices))?;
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

/// In its own frame, the hull is about as wide in every direction, and the origin is inside it.
struct Cutter<'a, W: Wide> {
    hull: &'a ConvexHull<W>,
    padding: f64,
    center: W,
    rotation: Rotation<W>,
    stretch: Stretch<W>,
}

impl<'a, W: Wide> Cutter<'a, W> {
    fn new(hull: &'a ConvexHull<W>, padding: f64) -> Self {
        let center =
            hull.points().fold(W::ZERO, |sum, point| sum + point) / hull.points().len() as f64;
        // Each axis leads to the farthest corner, as seen along the axes before it.
        let mut axes = W::AXES;
        for axis in 0..W::DIM {
            let across =
                |way: W| (0..axis).fold(way, |way, done| way - axes[done] * way.dot(axes[done]));
            let ways = hull
                .points()
                .map(|point| across(point - center))
                .chain(W::SIGNED_AXES.iter().map(|&way| across(way * padding)));
            let longest = ways.fold(W::ZERO, |best, way| {
                if way.length_squared() > best.length_squared() { way } else { best }
            });
            axes[axis] = across(longest).normalize_or_zero();
        }
        let rotation = Rotation { axes };
        let bounds =
            Aabb::around(hull.points().map(|point| rotation.inverse_apply(point - center)));
        Self {
            hull,
            padding,
            center,
            rotation,
            stretch: Stretch(bounds.half_extents() + W::splat(padding)),
        }
    }

    /// The dual point of the plane that touches the padded hull, with a unit `normal`.
    fn dual(&self, normal: W) -> W {
        let height = (self.hull.support(normal) - self.center).dot(normal) + self.padding;
        self.stretch.local_normal(self.rotation.inverse_apply(normal)) / height
    }

    fn corners_of(&self, duals: &Polytope<W>) -> Vec<W> {
        let corner = |(&normal, &point): (&W, &W)| {
            self.center + self.rotation.apply(self.stretch.point(normal / normal.dot(point)))
        };
        duals
            .normals()
            .iter()
            .zip(duals.face_points())
            .map(corner)
            .filter(|corner| corner.is_finite())
            .collect()
    }

    fn corners(&self, max_vertices: usize) -> Vec<W> {
        let max_planes = if W::IS_2D { max_vertices } else { max_vertices / 2 + 2 };
        let simplex = |corner: usize| {
            W::from_fn(|axis| {
                if corner == W::DIM {
                    -0.5
                } else {
                    f64::from(u8::from(axis == corner)) * 1.5 - 0.25
                }
            })
        };
        let first = match max_planes >= 2 * W::DIM {
            true => W::SIGNED_AXES.to_vec(),
            false => (0..=W::DIM).map(simplex).collect(),
        };
        let touching = |&local: &W| {
            self.dual(self.rotation.apply(self.stretch.normal(local)).normalize_or_zero())
        };
        let spare = (max_planes - first.len()).min(max_planes / 2);
        let broad = broad_faces(self.hull, spare).into_iter().map(|normal| self.dual(normal));
        let mut duals = hull_of(&Vec::from_iter(
            first.iter().map(touching).chain(broad).filter(|dual| dual.is_finite()),
        ));
        for _ in 0..MAX_ROUNDS {
            let mut gaps = Vec::from_iter(
                self.corners_of(&duals).into_iter().map(|it| it - closest_point(self.hull, it)),
            );
            sort_by(&mut gaps, |a, b| b.length_squared().total_cmp(&a.length_squared()));
            let count =
                (max_planes - duals.points().len()).min(duals.points().len() / PLANES_PER_CUT + 1);
            let cuts = gaps.iter().take(count).filter(|gap| gap.length() > 4.0 * self.padding);
            let cuts = Vec::from_iter(
                cuts.map(|gap| self.dual(gap.normalize_or_zero())).filter(|dual| dual.is_finite()),
            );
            if cuts.is_empty() {
                break;
            }
            duals = hull_of(&[duals.points(), &cuts].concat());
        }
        self.corners_of(&duals)
    }
}

/// The normals of up to `count` large faces. Cutting off corners would only come near to their planes.
fn broad_faces<W: Wide>(hull: &ConvexHull<W>, count: usize) -> Vec<W> {
    let points = Vec::from_iter(hull.points().map(W::to_3d));
    let area = |face| vector_area(&points, face).length();
    let mut faces = Vec::from_iter(hull.faces().map(area).zip(hull.normals()));
    let least = faces.iter().map(|face| face.0).sum::<f64>() / (BROAD_FACE_RATIO * count as f64);
    faces.retain(|face| face.0 > least);
    sort_by(&mut faces, |a, b| b.0.total_cmp(&a.0));
    let mut normals = Vec::new();
    for (_, normal) in faces {
        if normals.len() < count && normals.iter().all(|&other| normal.dot(other) < DISTINCT_COSINE)
        {
            normals.push(normal);
        }
    }
    normals
}
