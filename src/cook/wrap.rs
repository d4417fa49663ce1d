//! A few points whose hull encloses that of many.
//!
//! Take any polytope around the hull's centre, and move each of its corners beyond the planes that touch the hull and
//! are parallel to the faces at that corner. Each face is then clear of the hull, so the polytope encloses it. Four
//! are tried: one of the hull's outermost points, which suits an angular hull; an even one, for a round hull; and a barrel
//! and a box, for a long or flat one. A repeat on the best draws its corners nearer.

use crate::math::{Aabb, Rotation, Stretch, Wide, max, sort_by, sqrt};
use crate::queries::closest_point;
use crate::shapes::{Convex, ConvexHull, Polytope, hull_of};
use alloc::{vec, vec::Vec};
use core::f64::consts::{PI, TAU};

/// Each round picks one corner for every so many that there are, which keeps the work near to linear.
const CORNERS_PER_PICK: usize = 16;
/// As a share of the hull's length.
const MIN_THICKNESS: f64 = 1.0 / 256.0;
/// A barrel around a rod gets another ring for every so many corners.
const ROD_SIDES: usize = 8;
/// Steps of power iteration for each axis.
const AXIS_TURNS: usize = 4;
/// The golden angle, as a share of a turn.
const GOLDEN_TURN: f64 = 0.381_966_011_250_105_1;
/// What rounding may add to a number of about 1.
const NOISE: f64 = 1e-13;

/// At most `count` points whose hull encloses `hull`, with `padding` to spare.
pub(super) fn wrap<W: Wide>(hull: &ConvexHull<W>, padding: f64, count: usize) -> Vec<W> {
    let padded = Padded::new(hull, padding);
    let inscribed = padded.inscribed(count);
    let mut first = padded.wrapped(&inscribed, inscribed.points());
    let (barrel, cuboid) = (padded.barrel(count), padded.barrel(count.min(1 << W::DIM)));
    for template in [Some(evenly_spread(count)), barrel, cuboid].into_iter().flatten() {
        let outermost = Vec::from_iter(template.points().iter().map(|&way| padded.support(way)));
        first = first.or_closer(padded.wrapped(&template, &outermost));
    }
    let second = padded.wrapped(&first.polytope, &first.nearest);
    let corners = first.or_closer(second).polytope;
    corners.points().iter().map(|&corner| padded.world_point(corner)).collect()
}

/// A polytope with its corners on the unit sphere, along a Fibonacci spiral in 3D.
fn evenly_spread<W: Wide>(count: usize) -> Polytope<W> {
    let corner = |index: usize| {
        let (index, count) = (index as f64, count as f64);
        let (turns, z) = if W::IS_2D {
            (index / count, 0.0)
        } else {
            (index * GOLDEN_TURN, 1.0 - (2.0 * index + 1.0) / count)
        };
        let (radius, (sin, cos)) = (sqrt(1.0 - z * z), libm::sincos(turns * TAU));
        W::from_fn(|axis| [radius * cos, radius * sin, z][axis])
    };
    hull_of(&Vec::from_iter((0..count).map(corner)))
}

/// A polytope around the hull.
struct Wrapping<W: Wide> {
    polytope: Polytope<W>,
    /// The hull's nearest point to each corner.
    nearest: Vec<W>,
    /// How far the farthest corner is from the hull, in the world.
    gap: f64,
}

impl<W: Wide> Wrapping<W> {
    fn or_closer(self, other: Self) -> Self {
        if other.gap < self.gap { other } else { self }
    }
}

/// In its own frame, the hull is about as wide in every direction, and the origin is inside it.
struct Padded<'a, W: Wide> {
    hull: &'a ConvexHull<W>,
    padding: f64,
    center: W,
    rotation: Rotation<W>,
    stretch: Stretch<W>,
}

impl<'a, W: Wide> Padded<'a, W> {
    fn new(hull: &'a ConvexHull<W>, padding: f64) -> Self {
        let center =
            hull.points().fold(W::ZERO, |sum, point| sum + point) / hull.points().len() as f64;
        // Each axis starts towards the farthest corner, as seen along the axes before it, and turns to a principal one.
        let (mut rotation, mut spanned) = (Rotation::<W> { axes: W::AXES }, Vec::new());
        for axis in 0..W::DIM {
            let ways = hull
                .points()
                .map(|point| point - center)
                .chain(W::SIGNED_AXES.iter().map(|&way| way * padding));
            let mut longest = across(farthest_across(ways.clone(), &spanned), &spanned);
            for _ in 0..AXIS_TURNS {
                let axis = longest.normalize_or_zero();
                longest = ways
                    .clone()
                    .map(|way| across(way, &spanned))
                    .fold(W::ZERO, |sum, way| sum + way * way.dot(axis));
            }
            // Twice, since a flat hull leaves little but rounding the first time.
            rotation.axes[axis] = across(longest, &spanned).normalize_or_zero();
            spanned.push(rotation.axes[axis]);
        }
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

    fn world_point(&self, local: W) -> W {
        self.center + self.rotation.apply(self.stretch.point(local))
    }

    fn local_point(&self, world: W) -> W {
        self.stretch.local_point(self.rotation.inverse_apply(world - self.center))
    }

    /// The farthest point along a direction, both in the hull's own frame.
    fn support(&self, direction: W) -> W {
        let normal = self.rotation.apply(self.stretch.normal(direction)).normalize_or_zero();
        self.local_point(self.hull.support(normal) + normal * self.padding)
    }

    /// Outermost points that span every dimension, the first two along the hull's length.
    fn simplex(&self) -> Vec<W> {
        let (mut points, mut spanned) = (vec![self.support(W::AXES[0])], Vec::new());
        for _ in 0..W::DIM {
            let way =
                across(farthest_across((0..W::DIM).map(|axis| W::AXES[axis]), &spanned), &spanned);
            let step =
                farthest_across([way, -way].map(|way| self.support(way) - points[0]), &spanned);
            points.push(points[0] + step);
            spanned.push(across(step, &spanned).normalize_or_zero());
        }
        points
    }

    /// A polytope of at most `count` outermost points, grown where the hull is farthest beyond its faces.
    fn inscribed(&self, count: usize) -> Polytope<W> {
        let mut polytope = hull_of(&self.simplex());
        loop {
            let known = polytope.points().len();
            let tip = |(&normal, &point): (&W, &W)| {
                let tip = self.support(normal);
                (self.stretch.point(normal).length() * (tip - point).dot(normal), tip)
            };
            let mut tips =
                Vec::from_iter(polytope.normals().iter().zip(polytope.face_points()).map(tip));
            sort_by(&mut tips, |a, b| b.0.total_cmp(&a.0));
            let wanted = (count - known).min(known / CORNERS_PER_PICK + 1);
            let picks = tips.into_iter().take(wanted).filter(|tip| tip.0 > 0.0).map(|tip| tip.1);
            let grown = hull_of(&Vec::from_iter(polytope.points().iter().copied().chain(picks)));
            if grown.points().len() <= known {
                return polytope;
            }
            polytope = grown;
        }
    }

    /// Rings along the hull's length if it is a rod, and else along its thickness. Its ends are blunt, since a sharp
    /// tip would be pushed far.
    fn barrel(&self, count: usize) -> Option<Polytope<W>> {
        let size = self.stretch.0.to_3d();
        let (along, rings) = match size.x * size.z > size.y * size.y {
            _ if W::IS_2D => (0, count / 2),
            true => (0, (count / ROD_SIDES).clamp(2, count.isqrt())),
            false => (2, 2),
        };
        let sides = if W::IS_2D { 2 } else { count / rings };
        let corner = |index: usize| {
            let (radius, height) = libm::sincos(((index % rings) as f64 + 0.5) / rings as f64 * PI);
            let (sin, cos) = libm::sincos(((index / rings) as f64 + 0.5) / sides as f64 * TAU);
            W::from_fn(|axis| [height, radius * sin, radius * cos][(axis + 3 - along) % 3])
        };
        (count >= 2 * W::DIM).then(|| hull_of(&Vec::from_iter((0..rings * sides).map(corner))))
    }

    /// Moves each corner to the point nearest to its target that is beyond the hull along each of its faces' normals.
    fn pushed_out(&self, polytope: &Polytope<W>, targets: &[W]) -> Vec<W> {
        // Nearness is measured as in the world, but for a very thin hull, whose faces would be parallel there.
        let longest = self.stretch.0.max_element();
        let metric = Stretch(W::from_fn(|axis| max(self.stretch.0[axis] / longest, MIN_THICKNESS)));
        let mut planes = vec![Vec::new(); targets.len()];
        for (face, &local) in polytope.normals().iter().enumerate() {
            let normal = metric.normal(local).normalize_or_zero();
            let height = metric.point(self.support(local)).dot(normal);
            for &corner in polytope.face_vertices(face) {
                planes[corner as usize].push((normal, height));
            }
        }
        let corners = targets.iter().zip(&planes).map(|(&target, planes)| {
            metric.local_point(nearest_beyond(metric.point(target), planes, &[]))
        });
        corners.collect()
    }

    fn wrapped(&self, polytope: &Polytope<W>, targets: &[W]) -> Wrapping<W> {
        let (polytope, mut nearest, mut gap) =
            (hull_of(&self.pushed_out(polytope, targets)), Vec::new(), 0.0);
        for corner in polytope.points().iter().map(|&corner| self.world_point(corner)) {
            let on_hull = closest_point(self.hull, corner);
            nearest.push(self.local_point(on_hull));
            gap = max(gap, (corner - on_hull).length());
        }
        Wrapping { polytope, nearest, gap }
    }
}

/// What is left of `way` without its parts along some orthonormal `axes`.
fn across<W: Wide>(way: W, axes: &[W]) -> W {
    axes.iter().fold(way, |way, &axis| way - axis * way.dot(axis))
}

/// The first of `ways` that is longest [`across`] some axes.
fn farthest_across<W: Wide>(ways: impl IntoIterator<Item = W>, axes: &[W]) -> W {
    let length = |way: W| across(way, axes).length_squared();
    ways.into_iter().fold(W::ZERO, |best, way| if length(way) > length(best) { way } else { best })
}

/// The point nearest to `target` that is beyond some planes, and level with it along the `fixed` axes (Seidel, 1991).
fn nearest_beyond<W: Wide>(target: W, planes: &[(W, f64)], fixed: &[W]) -> W {
    let mut point = target;
    for (index, &(normal, height)) in planes.iter().enumerate() {
        let way = across(normal, fixed);
        if point.dot(normal) < height - NOISE && way.length_squared() > NOISE {
            let on_plane = target + way * ((height - target.dot(normal)) / way.length_squared());
            let fixed = [fixed, &[way.normalize_or_zero()]].concat();
            point = nearest_beyond(on_plane, &planes[..index], &fixed);
        }
    }
    point
}
