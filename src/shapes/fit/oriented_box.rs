//! Tight boxes around points.

use super::ball::normalised;
use crate::Error;
use crate::math::tolerance::FLAT_BOX_THICKNESS;
use crate::math::{Aabb, Rotation, Transform, Vector, Wide, sort_by};
use crate::shapes::faces::{around, finite_hull, sampled};
use crate::shapes::{Core, Geometry, Obb, Polytope, convex_hull::widen_points};
use alloc::vec::Vec;
use glam::{DVec2, DVec3};

/// A larger hull is thinned to about this many corners while directions are tried.
const TRIAL_VERTICES: usize = 100;
/// How many of the longest edges are tried, alone and in pairs.
const TRIAL_EDGES: usize = 16;
/// How many times the best box is refitted about each of its own axes.
const REFITS: usize = 4;

impl<V: Vector> Aabb<V> {
    /// The smallest axis-aligned box that holds all of `points`.
    ///
    /// # Errors
    /// If there are no points or more than 2²⁸, or one is not finite.
    pub fn from_points(points: &[V]) -> Result<Self, Error> {
        Ok(Self::enclosing(&Aabb::around(widen_points(points)?)))
    }
}

impl<V: Vector> Obb<V> {
    /// A tight box that holds all of `points`, rounded outward.
    ///
    /// In 2D it is the rectangle of least area. In 3D it is the best of the boxes that lie against
    /// a face or two long edges of the points' hull, refined. That is often the smallest, and
    /// never larger than the axis-aligned one.
    ///
    /// ```
    /// use carom::{glam::vec2, prelude::*};
    ///
    /// let diamond = [vec2(1.0, 0.0), vec2(0.0, 1.0), vec2(-1.0, 0.0), vec2(0.0, -1.0)];
    /// assert!((Obb::from_points(&diamond)?.measure() - 2.0).abs() < 1e-6);
    /// # Ok::<(), carom::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there are no points or more than 2²⁸, or a point or the size is not finite.
    pub fn from_points(points: &[V]) -> Result<Self, Error> {
        tight_box(points)
    }
}

fn tight_box<V: Vector>(points: &[V]) -> Result<Obb<V>, Error> {
    let obb = Obb::around(points, best_rotation(&widen_points(points)?));
    obb.validate().map(|()| obb)
}

fn best_rotation<W: Wide>(points: &[W]) -> Rotation<W> {
    let points = normalised(points).0.into_iter().map(W::to_3d).collect::<Vec<_>>();
    let best = match W::DIM {
        2 => fit_about(Rotation::IDENTITY, &points),
        _ => best_in_space(&finite_hull(points)),
    };
    Rotation { axes: W::axes_from_fn(|axis| W::from_3d(best.axes[axis])) }
}

#[inline]
fn best_in_space(hull: &Polytope<DVec3>) -> Rotation<DVec3> {
    let trial = match hull.points().len() {
        ..=TRIAL_VERTICES => hull,
        _ => &sampled(&Core::Hull(hull, Transform::IDENTITY), TRIAL_VERTICES),
    };
    let fits = trial_directions(trial).map(|z| {
        let x = z.any_perpendicular();
        fit_about(Rotation { axes: [x, z.cross(x), z] }, trial.points())
    });
    let mut best = smallest(fits, trial.points());
    for _ in 0..REFITS {
        let [x, y, z] = best.axes;
        let refits = [[x, y, z], [y, z, x], [z, x, y]]
            .map(|axes| fit_about(Rotation { axes }, hull.points()));
        best = smallest(refits.into_iter(), hull.points());
    }
    best
}

/// Unit directions that a side of the best box may face.
#[inline]
fn trial_directions(hull: &Polytope<DVec3>) -> impl Iterator<Item = DVec3> {
    let points = hull.points();
    let sides = (0..hull.normals().len()).flat_map(|face| around(hull.face_vertices(face)));
    let pairs = sides.chain([[0, points.len() as u32 - 1]]).filter(|[a, b]| a < b);
    let mut edges: Vec<DVec3> =
        pairs.map(|[a, b]| points[b as usize] - points[a as usize]).collect();
    sort_by(&mut edges, |a, b| b.length_squared().total_cmp(&a.length_squared()));
    edges.truncate(TRIAL_EDGES);
    let mut directions = [hull.normals(), &edges].concat();
    for (i, edge) in edges.iter().enumerate() {
        directions.extend(edges[..i].iter().map(|&other| edge.cross(other)));
    }
    directions.into_iter().filter_map(Wide::normalized)
}

/// The rotation whose box has the least volume; none at all, unless another is better.
#[inline]
fn smallest(rotations: impl Iterator<Item = Rotation<DVec3>>, points: &[DVec3]) -> Rotation<DVec3> {
    let measured = |rotation: Rotation<DVec3>| {
        let bounds = Aabb::around(points.iter().map(|&point| rotation.inverse_apply(point)));
        (rotation, bounds.grown(FLAT_BOX_THICKNESS).measure())
    };
    let better = |best: (_, f64), next: (_, f64)| if next.1 < best.1 { next } else { best };
    rotations.map(measured).fold(measured(Rotation::IDENTITY), better).0
}

/// `rotation`, turned about its own z axis to where the points' box is smallest.
#[inline]
fn fit_about(rotation: Rotation<DVec3>, points: &[DVec3]) -> Rotation<DVec3> {
    let shadow =
        finite_hull(points.iter().map(|&point| rotation.inverse_apply(point).to_2d()).collect());
    let x = least_area_side(shadow.points());
    rotation.compose(&Rotation { axes: [x.to_3d(), x.perp().to_3d(), DVec3::Z] })
}

/// The direction of a side of the smallest rectangle around an anticlockwise convex ring. One side
/// lies on an edge, and the other three follow it round: Toussaint's rotating calipers (1983).
#[inline]
fn least_area_side(ring: &[DVec2]) -> DVec2 {
    let at = |i: usize| ring[i % ring.len()];
    let (mut best, mut least, mut jaws) = (DVec2::X, f64::INFINITY, [0; 3]);
    for edge in 0..ring.len() {
        let Some(along) = (at(edge + 1) - at(edge)).normalized() else { continue };
        let mut behind = edge + 1;
        for (jaw, way) in jaws.iter_mut().zip([along, along.perp(), -along]) {
            *jaw = behind.max(*jaw);
            while *jaw < edge + ring.len() && (at(*jaw + 1) - at(*jaw)).dot(way) > 0.0 {
                *jaw += 1;
            }
            behind = *jaw;
        }
        let [front, top, back] = jaws.map(at);
        let area = (front - back).dot(along) * (top - at(edge)).dot(along.perp());
        if area < least {
            (best, least) = (along, area);
        }
    }
    best
}
