//! A convex pair's manifold, kept from frame to frame.
//!
//! Its points are carried along with the shapes, and their motion is measured from the frame that made
//! them, so errors do not add up. A depth changes by no more than the shapes move, so after a tiny
//! motion that is all. After a small one the points stay if a separating plane, or a new solve that
//! starts from the same features, confirms their depth. Otherwise the faces are clipped afresh.

use super::points::{ContactPoint, ContactPoints, is_vertex_of_a};
use super::{Scratch, fill};
use crate::math::tolerance::{
    CHECKED_COSINE, CHECKED_MOTION, CHECKED_SLIP, PERSISTENT_MOTION, WARM_START_ERROR,
};
use crate::math::{Rotation, Wide, max, min, sqrt};
use crate::queries::convex::dispatch::{signed_distance, warm_signed_distance};
use crate::queries::convex::separation::Separation;
use crate::queries::convex::simplex::{Simplex, Vertex};
use crate::shapes::{ConvexProxy, Core};
use alloc::boxed::Box;

#[derive(Debug, Clone)]
pub(crate) struct PersistentManifold<W: Wide> {
    anchored: Anchored<W>,
    simplex: Simplex<W>,
    scratch: Option<Box<Scratch>>,
}

impl<W: Wide> Default for PersistentManifold<W> {
    fn default() -> Self {
        let form = Form { identity: 0, lengths: W::ZERO, radius: 0.0 };
        let anchored = Anchored {
            forms: [form; 2],
            base: 0,
            pose: (W::ZERO, W::AXES),
            margin: 0.0,
            normal: W::ZERO,
            points: [(W::ZERO, W::ZERO, 0); 4],
            len: 0,
        };
        Self { anchored, simplex: Simplex::EMPTY, scratch: None }
    }
}

impl<W: Wide> PersistentManifold<W> {
    /// Fills `found`, which must be empty, and stays so if the shapes are beyond the margin.
    #[inline(never)]
    pub fn update(
        &mut self,
        a: &ConvexProxy<W>,
        b: &ConvexProxy<W>,
        margin: f64,
        found: &mut ContactPoints<W>,
    ) {
        let (Some(body_a), Some(body_b)) = (&Body::new(a), &Body::new(b)) else {
            if let Some(deepest) = solve(a, b, margin, &mut self.simplex) {
                fill(a, b, &deepest, margin, found, Some(&mut self.scratch));
            }
            return;
        };
        let (bodies, size) = ([body_a, body_b], min(body_a.size, body_b.size));
        let anchored = &mut self.anchored;
        let motion = if anchored.len > 0 && anchored.margin == margin {
            anchored.motion(bodies)
        } else {
            f64::INFINITY
        };
        found.normal = bodies[anchored.base].rotation.apply(anchored.normal);
        let (error, slip, radii) =
            (PERSISTENT_MOTION * size, CHECKED_SLIP * size, a.radius + b.radius);
        // A point that was left out was beyond the margin, so it does not touch yet.
        let is_small = motion <= min(CHECKED_MOTION * size, margin);
        if motion <= error || is_small && radii > 0.0 {
            let Carried { distance, slip_squared } = anchored.carry(bodies, found);
            // Between round shapes the points bound the distance from above, and a plane does from below.
            let is_proven = || {
                let cores = max(distance + radii, 0.0);
                slip_squared <= min(slip * slip, error * cores)
                    && cores > 0.0
                    && Vertex::farthest(&a.core, &b.core, -found.normal).at.dot(found.normal)
                        >= cores - error
            };
            // Only a solve can tell whether shapes that are at the margin are within it.
            let magnitude =
                body_a.center.max_abs() + body_b.center.max_abs() + body_a.reach + body_b.reach;
            if distance + 2.0 * min(motion, error) + WARM_START_ERROR * magnitude < margin
                && (motion <= error || is_proven())
            {
                return;
            }
            found.clear();
        }
        let Some(deepest) = solve(a, b, margin, &mut self.simplex) else { return };
        if is_small && deepest.normal.dot(found.normal) >= CHECKED_COSINE {
            found.normal = deepest.normal;
            let Carried { distance, slip_squared } = anchored.carry(bodies, found);

            if (distance - deepest.distance).abs() <= error
                && slip_squared <= slip * slip
                && distance <= margin
            {
                return;
            }
            found.clear();
        }
        fill(a, b, &deepest, margin, found, Some(&mut self.scratch));
        anchored.fill(found, bodies, margin);
    }
}

/// The separation, from a warm start unless that is too near the margin to agree with a cold one.
#[inline(never)]
fn solve<W: Wide>(
    a: &ConvexProxy<W>,
    b: &ConvexProxy<W>,
    margin: f64,
    simplex: &mut Simplex<W>,
) -> Option<Separation<W>> {
    let doubt = WARM_START_ERROR * (a.core.max_abs() + b.core.max_abs() + (a.radius + b.radius))
        + 4.0 * (a.core.noise() + b.core.noise());
    let found = warm_signed_distance(a, b, margin + doubt, simplex)?;
    if found.distance < margin - doubt { Some(found) } else { signed_distance(a, b, margin) }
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
                (frame_around(*end - *start)?, half, half)
            }
            Core::TruncatedCone(cone) if W::DIM == 3 => {
                let ([wide, narrow], length) = (cone.radii, 0.5 * cone.height());
                let lengths = |last: f64| W::from_fn(|axis| [length, wide, last][axis]);
                (frame_around(cone.axis)?, lengths(narrow), lengths(wide))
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

/// Axes for a shape that is round about `way`. They do not spin with it, and nor do its contacts.
#[inline(always)]
fn frame_around<W: Wide>(way: W) -> Option<Rotation<W>> {
    let (axis, side) = (way.normalized()?, way.any_perpendicular());
    Some(Rotation { axes: W::axes_from_fn(|index| [axis, side, axis.cross(side)][index]) })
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
    fn fill(&mut self, found: &ContactPoints<W>, bodies @ [a, b]: [&Body<W>; 2], margin: f64) {
        for (anchors, point) in self.points.iter_mut().zip(found.iter()) {
            let on_a = found.separation_at(point).point_on_a();
            *anchors = (a.local_point(on_a), b.local_point(point.point), point.id);
        }
        self.base = usize::from(b.reach >= a.reach);
        self.pose = bodies[self.base].pose_of(bodies[1 - self.base]);
        self.normal = bodies[self.base].rotation.inverse_apply(found.normal);
        (self.forms, self.margin, self.len) = ([a.form, b.form], margin, found.len());
    }

    /// A bound on how far any point of one shape has moved against the other; infinite if one has
    /// changed by more than rounding would.
    #[inline(always)]
    fn motion(&self, bodies: [&Body<W>; 2]) -> f64 {
        let change = |side: usize| {
            let (old, new) = (&self.forms[side], &bodies[side].form);
            let resized = (new.lengths - old.lengths).abs().sum() + (new.radius - old.radius).abs();
            if old.identity == new.identity { resized } else { f64::INFINITY }
        };
        let mover = bodies[1 - self.base];
        let (center, axes) = bodies[self.base].pose_of(mover);
        // A turn by a small angle changes the axes by √2 times that angle in all.
        let turn =
            (0..W::DIM).fold(0.0, |sum, i| sum + (axes[i] - self.pose.1[i]).length_squared());
        let resized = change(0) + change(1);
        let is_edited = resized > PERSISTENT_MOTION * min(bodies[0].size, bodies[1].size);
        if is_edited {
            f64::INFINITY
        } else {
            center.distance(self.pose.0) + sqrt(0.5 * turn) * mover.reach + resized
        }
    }

    /// Moves the points with the shapes, and adds to `found` those that are within the margin.
    #[inline(always)]
    fn carry(&self, [a, b]: [&Body<W>; 2], found: &mut ContactPoints<W>) -> Carried {
        let mut carried = Carried { distance: f64::INFINITY, slip_squared: 0.0 };
        for &(on_a, on_b, id) in &self.points[..self.len] {
            let (on_a, on_b) = (a.point(on_a), b.point(on_b));
            let distance = (on_a - on_b).dot(found.normal);
            let slip = on_a - on_b - found.normal * distance;
            carried.distance = min(distance, carried.distance);
            carried.slip_squared = max(slip.length_squared(), carried.slip_squared);
            if distance <= self.margin {
                // A corner of `a` takes its point along.
                let point = on_b + slip * f64::from(u8::from(is_vertex_of_a(id)));
                found.push(ContactPoint { point, distance, id });
            }
        }
        carried
    }
}

/// How well carried points still fit.
struct Carried {
    /// That of the deepest one.
    distance: f64,
    /// The square of the most that a point on `a` has slid past its point on `b`.
    slip_squared: f64,
}
