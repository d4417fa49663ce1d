//! A convex pair's manifold, kept from frame to frame.
//!
//! While the shapes have barely moved against each other since it was solved, its points are carried
//! along with them. A depth changes by no more than the shapes move, which bounds the error, and the
//! motion is measured from that one solve, so errors do not add up. After a larger move it is solved
//! again, starting from the same features.

use super::manifold;
use super::points::{ContactPoint, ContactPoints};
use crate::math::tolerance::{PERSISTENT_MOTION, TOUCHING};
use crate::math::{Rotation, Wide, min, sqrt};
use crate::queries::convex::dispatch::warm_signed_distance;
use crate::queries::convex::simplex::Simplex;
use crate::shapes::{ConvexProxy, Core};

#[derive(Debug, Clone)]
pub(crate) struct PersistentManifold<W: Wide> {
    anchored: Option<Anchored<W>>,
    simplex: Simplex<W>,
}

impl<W: Wide> Default for PersistentManifold<W> {
    fn default() -> Self {
        Self { anchored: None, simplex: Simplex::EMPTY }
    }
}

impl<W: Wide> PersistentManifold<W> {
    #[inline(never)]
    pub fn update(
        &mut self,
        a: &ConvexProxy<W>,
        b: &ConvexProxy<W>,
        margin: f64,
    ) -> Option<ContactPoints<W>> {
        let bodies = Body::new(a).zip(Body::new(b)).map(<[_; 2]>::from);
        if let (Some(anchored), Some(bodies)) = (&self.anchored, &bodies)
            && let Some(carried) = anchored.carried(bodies, margin)
        {
            return Some(carried);
        }
        let deepest = warm_signed_distance(a, b, margin, &mut self.simplex)?;
        let found = manifold(a, b, &deepest, margin);
        self.anchored = bodies.as_ref().map(|bodies| Anchored::new(&found, bodies, margin));
        Some(found)
    }
}

/// What a shape is, apart from where.
#[derive(Debug, Clone, Copy)]
struct Form<W> {
    /// The kind of core, or a hash of a hull's vertices.
    identity: u64,
    /// Lengths that move the surface by no more than they change.
    lengths: W,
    radius: f64,
}

/// A shape as a form and a rigid pose.
struct Body<W: Wide> {
    form: Form<W>,
    center: W,
    rotation: Rotation<W>,
    /// A distance from the centre that holds the shape.
    reach: f64,
    /// Half of its greatest width along its own axes.
    size: f64,
}

impl<W: Wide> Body<W> {
    /// `None` for a core that has no pose, or is as quick to solve as to carry.
    #[inline(always)]
    fn new(&ConvexProxy { ref core, radius }: &ConvexProxy<W>) -> Option<Self> {
        let around = |axis: W| {
            let side = axis.any_perpendicular();
            Rotation { axes: W::axes_from_fn(|index| [axis, side, axis.cross(side)][index]) }
        };
        let mut identity = core.kind() as u64;
        let (rotation, lengths, half) = match core {
            Core::Cuboid(cuboid) => (cuboid.rotation, cuboid.half_extents, cuboid.half_extents),
            Core::Hull(hull, transform) => {
                let half = hull.bounds().half_extents() * transform.scale;
                identity = hull.fingerprint();
                (transform.rotation, half, half)
            }
            Core::Segment([start, end]) => {
                let half = W::AXES[0] * (0.5 * start.distance(*end));
                (around((*end - *start).normalized()?), half, half)
            }
            Core::TruncatedCone(cone) if W::DIM == 3 => {
                let ([wide, narrow], length) = (cone.radii, 0.5 * cone.height());
                let lengths = |last: f64| W::from_fn(|axis| [length, wide, last][axis]);
                (around(cone.axis), lengths(narrow), lengths(wide))
            }
            Core::Point(_)
            | Core::Triangle(_)
            | Core::Parallelogram(_)
            | Core::TruncatedCone(_)
            | Core::Custom(..) => return None,
        };
        let center = match core {
            Core::Hull(hull, transform) => transform.point(hull.bounds().center()),
            _ => core.center(),
        };
        let (reach, size) = (half.length() + radius, half.max_element() + radius);
        Some(Self { form: Form { identity, lengths, radius }, center, rotation, reach, size })
    }

    #[inline(always)]
    fn point(&self, local: W) -> W {
        self.center + self.rotation.apply(local)
    }

    #[inline(always)]
    fn local_point(&self, world: W) -> W {
        self.rotation.inverse_apply(world - self.center)
    }

    /// The centre and the axes of `other`, as this body sees them.
    #[inline(always)]
    fn pose_of(&self, other: &Self) -> (W, W::Axes) {
        let axes = W::axes_from_fn(|axis| self.rotation.inverse_apply(other.rotation.axes[axis]));
        (self.local_point(other.center), axes)
    }
}

/// A manifold in the shapes' own frames, and how they lay when it was solved.
#[derive(Debug, Clone)]
struct Anchored<W: Wide> {
    forms: [Form<W>; 2],
    /// The side of the larger shape, which carries the normal and sees the other's `pose`.
    base: usize,
    pose: (W, W::Axes),
    margin: f64,
    normal: W,
    /// Each point on `a` and on `b`, and its id.
    points: [(W, W, u32); 4],
    len: usize,
}

impl<W: Wide> Anchored<W> {
    #[inline(always)]
    fn new(found: &ContactPoints<W>, bodies @ [a, b]: &[Body<W>; 2], margin: f64) -> Self {
        let base = usize::from(b.reach >= a.reach);
        let mut points = [(W::ZERO, W::ZERO, 0); 4];
        for (anchors, point) in points.iter_mut().zip(found.iter()) {
            let on_a = found.separation_at(point).point_on_a();
            *anchors = (a.local_point(on_a), b.local_point(point.point), point.id);
        }
        Self {
            forms: [a.form, b.form],
            base,
            pose: bodies[base].pose_of(&bodies[1 - base]),
            margin,
            normal: bodies[base].rotation.inverse_apply(found.normal),
            points,
            len: found.len(),
        }
    }

    /// A bound on how far any point of one shape has moved against the other.
    #[inline(always)]
    fn motion(&self, bodies: &[Body<W>; 2]) -> f64 {
        let change = |side: usize| {
            let (old, new) = (&self.forms[side], &bodies[side].form);
            let resized = (new.lengths - old.lengths).abs().sum() + (new.radius - old.radius).abs();
            if old.identity == new.identity { resized } else { f64::INFINITY }
        };
        let mover = &bodies[1 - self.base];
        let (center, axes) = bodies[self.base].pose_of(mover);
        // A turn by a small angle changes the axes by √2 times that angle in all.
        let turn =
            (0..W::DIM).fold(0.0, |sum, i| sum + (axes[i] - self.pose.1[i]).length_squared());
        center.distance(self.pose.0) + sqrt(0.5 * turn) * mover.reach + change(0) + change(1)
    }

    /// The points, moved with the shapes, unless they may then be too far off.
    #[inline(always)]
    fn carried(&self, bodies @ [a, b]: &[Body<W>; 2], margin: f64) -> Option<ContactPoints<W>> {
        let motion = self.motion(bodies);
        if !(motion <= PERSISTENT_MOTION * min(a.size, b.size) && margin == self.margin) {
            return None;
        }
        let mut found = ContactPoints::new(bodies[self.base].rotation.apply(self.normal));
        let mut least = f64::INFINITY;
        for &(on_a, on_b, id) in &self.points[..self.len] {
            let point = b.point(on_b);
            let distance = (a.point(on_a) - point).dot(found.normal);
            least = min(distance, least);
            if distance <= margin {
                found.push(ContactPoint { point, distance, id });
            }
        }
        // Only a solve can tell whether shapes that are at the margin are within it.
        let doubt =
            2.0 * motion + TOUCHING * (a.center.max_abs() + b.center.max_abs() + a.reach + b.reach);
        (least + doubt < margin).then_some(found)
    }
}
