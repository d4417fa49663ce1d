//! A mesh as a few convex hulls.
//!
//! Planes cut the mesh until each piece's hull stays near the mesh, as in CoACD (Wei, Liu, Ling and Su, 2022). Then
//! each part is offered to its neighbours, whole or in fragments, which removes the parts that the cuts made in vain.

mod body;
mod cut;
mod faces;
mod groups;
mod hollows;
mod job;
mod merge;
mod part;
mod piece;
mod shells;
mod threads;

use super::simplify::enclosing;
use crate::Error;
use crate::math::{Aabb, Scalar, Vector3, check_size, max, min};
use crate::shapes::{Compound, ConvexHull, Geometry, TriMesh};
use alloc::vec::Vec;
use body::Body;
use core::ops::ControlFlow;
use glam::DVec3;
use hollows::Hollows;
use job::Job;

type Hull = ConvexHull<DVec3>;
/// Takes the share of the work that is done.
type Report<'a> = &'a mut dyn FnMut(f64) -> Result<(), Error>;

/// Checking a hull takes time in proportion to its area over the square of the concavity.
const MIN_CONCAVITY: f32 = 0.005;
/// No two points of a mesh are this far apart.
const MAX_CONCAVITY: f64 = 4.0;
/// The tolerance is at least this many roundings of the largest coordinate.
const MIN_TOLERANCE_ULPS: f64 = 64.0;
/// Finer than this, `f64` hulls cannot be simplified.
const MIN_EPSILON: f64 = 1e-11;

/// The settings of [`decompose`].
#[derive(Debug, Clone, Copy, PartialEq)]
#[must_use]
pub struct Decomposition {
    concavity: f32,
    max_parts: usize,
    max_vertices: usize,
}

impl Decomposition {
    /// A concavity of 0.05, any number of parts, and 64 vertices for each.
    pub const fn new() -> Self {
        Self { concavity: 0.05, max_parts: usize::MAX, max_vertices: 64 }
    }

    /// The farthest that a point of a hull may be from the mesh, or from its inside if it is closed, as a share of half
    /// the longest side of the mesh's bounds. It must be at least 0.005.
    pub const fn with_concavity(self, concavity: f32) -> Self {
        Self { concavity, ..self }
    }

    /// The most hulls, at least 1. The concavity rises as far as that takes.
    pub const fn with_max_parts(self, max_parts: usize) -> Self {
        Self { max_parts, ..self }
    }

    /// The most corners of one hull, at least 4. Simpler hulls fit less closely, so it takes more of them.
    ///
    /// They may exceed the concavity if this is below 16, or if the mesh is so nearly convex that it is one hull.
    pub const fn with_max_vertices(self, max_vertices: usize) -> Self {
        Self { max_vertices, ..self }
    }

    /// The concavity as a length, for a mesh whose coordinates are within 1.
    fn tolerance(&self, bounds: &Aabb<DVec3>, epsilon: f64) -> f64 {
        let concavity = min(f64::from(self.concavity), MAX_CONCAVITY);
        max(
            concavity * bounds.half_extents().max_element(),
            MIN_TOLERANCE_ULPS * max(epsilon, MIN_EPSILON),
        )
    }

    fn check(&self) -> Result<(), Error> {
        check_size("concavity", self.concavity)?;
        if self.concavity < MIN_CONCAVITY {
            Err(Error::Malformed { reason: "the concavity must be at least 0.005", index: None })
        } else if self.max_parts == 0 {
            Err(Error::TooFew { name: "parts", count: 0, least: 1 })
        } else if self.max_vertices < 4 {
            Err(Error::TooFew { name: "vertices", count: self.max_vertices, least: 4 })
        } else {
            Ok(())
        }
    }
}

impl Default for Decomposition {
    fn default() -> Self {
        Self::new()
    }
}

/// A few [`ConvexHull`]s that together enclose a mesh, and keep its holes and hollows open. They may overlap.
///
/// Any mesh will do, however it is wound. One that is closed is filled, whether or not it was made
/// [solid](TriMesh::into_solid): shells that cross are joined, and a shell within a shell is a cavity. It counts as
/// closed despite repeated triangles, hairline seams, holes narrower than the concavity, and loose sheets of up to a
/// quarter of its area. One that is open is only covered.
///
/// ```
/// use carom::{cook::{self, Decomposition}, glam::{Vec3, vec3}, prelude::*};
///
/// let [left, right] = [-2.0, 2.0].map(|x| Aabb::from_center(vec3(x, 1.5, 0.0), vec3(0.5, 1.5, 0.5)));
/// let lintel = Aabb::new(vec3(-3.0, 2.75, -0.75), vec3(3.0, 4.0, 0.75));
/// let gate: TriMesh<Vec3> = cook::tessellate(&Compound::new([left, right, lintel].map(Shape::from))?, 0.01)?;
///
/// let hulls = cook::decompose(&gate, &Decomposition::new())?;
/// assert_eq!(hulls.children().len(), 3);
/// assert!(!intersects(&hulls, &Ball::new(Vec3::Y, 1.25)));
/// # Ok::<(), carom::Error>(())
/// ```
///
/// # Errors
/// If a setting is out of its range, or a hull's corner would be beyond the range of the scalar.
#[doc(alias("convex_decomposition", "vhacd", "coacd"))]
pub fn decompose<V: Vector3>(
    mesh: &TriMesh<V>,
    settings: &Decomposition,
) -> Result<Compound<V>, Error> {
    decompose_with_progress(mesh, settings, |_| ControlFlow::Continue(()))
}

/// Like [`decompose`], but often tells `progress` the share that is done, which rises from 0 to 1. It is called on this
/// thread, and stops the work by breaking.
///
/// ```
/// use carom::{Error, cook::{self, Decomposition}, glam::Vec3, prelude::*};
/// use std::ops::ControlFlow;
///
/// let mesh = cook::tessellate(&Ball::new(Vec3::ZERO, 1.0), 0.1)?;
/// let outcome = cook::decompose_with_progress(&mesh, &Decomposition::new(), |_| ControlFlow::Break(()));
/// assert!(matches!(outcome, Err(Error::Cancelled)));
/// # Ok::<(), carom::Error>(())
/// ```
///
/// # Errors
/// As [`decompose`], and [`Error::Cancelled`] once `progress` breaks.
pub fn decompose_with_progress<V: Vector3>(
    mesh: &TriMesh<V>,
    settings: &Decomposition,
    mut progress: impl FnMut(f32) -> ControlFlow<()>,
) -> Result<Compound<V>, Error> {
    settings.check()?;
    let mut most = 0.0;
    // Work that starts over does not take back what was reported.
    let mut report = |done: f64| {
        most = max(most, min(done, 1.0));
        progress(most as f32).continue_value().ok_or(Error::Cancelled)
    };
    report(0.0)?;
    // A power of two loses nothing, and brings every coordinate within 1, where no product overflows.
    let exponent = libm::frexp(mesh.aabb().max_abs().to_f64()).1;
    let corners =
        mesh.triangles().as_flattened().iter().map(|&vertex| mesh.vertices()[vertex as usize]);
    let body = Body::new(&Vec::from_iter(corners.map(|corner| scaled(corner.widen(), -exponent))))?;
    let tolerance = settings.tolerance(&body.surface.aabb(), V::Scalar::EPSILON.to_f64());
    let body = body.filled(tolerance);
    let hollows = Hollows::new(&body, tolerance, &mut |done| report(0.1 * done))?;
    let finish =
        |hull: &Hull, max_vertices| enclosing::<V>(hull, max_vertices).map(|hull| hull.widened());
    let hulls = Job { body: &body, hollows, settings, tolerance, finish }
        .run(&mut |done| report(0.1 + 0.9 * done))?;
    let restore = |hull: &Hull| {
        let points = hull.points().map(|point| V::narrow(scaled(point, exponent)));
        ConvexHull::from_points(&Vec::from_iter(points)).map(Into::into)
    };
    let compound = Compound::new(hulls.iter().map(restore).collect::<Result<Vec<_>, _>>()?)?;
    report(1.0).map(|()| compound)
}

fn scaled(point: DVec3, exponent: i32) -> DVec3 {
    point.map(|coordinate| libm::scalbn(coordinate, exponent))
}
