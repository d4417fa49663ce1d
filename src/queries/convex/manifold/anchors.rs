//! Contact points that are anchored in two shapes, and carried along as those move.

use super::points::{ContactPoint, ContactPoints, is_vertex_of_a};
use crate::math::tolerance::{PERSISTENT_MOTION, WARM_START_ERROR};
use crate::math::{Rotation, Transform, Wide, max, min, sqrt};
use crate::shapes::{Composite, ConvexProxy, Core, ShapeView};

/// What a shape is, apart from where.
#[derive(Debug, Clone, Copy)]
struct Form<W> {
    /// The kind of core, a hash of a hull's vertices, or a composite's stamp.
    identity: u64,
    /// Lengths that move the surface by no more than they change.
    lengths: W,
    radius: f64,
}

/// A shape as a form and a rigid pose.
pub(crate) struct Body<W: Wide> {
    form: Form<W>,
    center: W,
    rotation: Rotation<W>,
    /// A distance from the centre that holds the shape.
    reach: f64,
    /// Half of its greatest width along its own axes.
    pub size: f64,
    /// Half of a convex shape's least such width.
    pub thickness: f64,
}

impl<W: Wide> Body<W> {
    /// Any shape and a composite. `None` if the first has no pose.
    #[inline(never)]
    pub fn on_composite(shape: &ShapeView<W>, composite: &Composite<W>) -> Option<[Self; 2]> {
        let ground = Self::composite(composite);
        let first = match shape {
            ShapeView::Convex(ConvexProxy { core: Core::Point(center), radius }) => {
                let form = Form { identity: 0, lengths: W::ZERO, radius: *radius };
                // Only the direction of the ground tells where on a ball a contact is.
                let rotation = ground.rotation;
                Some(Self {
                    form,
                    center: *center,
                    rotation,
                    reach: 0.0,
                    size: *radius,
                    thickness: *radius,
                })
            }
            ShapeView::Convex(proxy) => Self::convex(proxy),
            ShapeView::Composite(composite) => Some(Self::composite(composite)),
            ShapeView::Empty | ShapeView::HalfSpace(_) => None,
        };
        Some([first?, ground])
    }

    #[inline(never)]
    fn composite(composite: &Composite<W>) -> Self {
        let (bounds, transform) = composite.local();
        let transform = transform.copied().unwrap_or(Transform::IDENTITY);
        // A compound with a half-space in it has no middle.
        let middle = Some(bounds.center()).filter(|it| it.is_finite()).unwrap_or(W::ZERO);
        let half = bounds.half_extents() * transform.scale;
        // Nor do its bounds show how far a change of scale moves its surface.
        let (lengths, scale) =
            if half.is_finite() { (half, 0) } else { (W::ZERO, transform.scale.to_bits()) };
        Self {
            form: Form {
                identity: !(composite.stamp() as u64) ^ scale.rotate_left(32),
                lengths,
                radius: 0.0,
            },
            center: transform.point(middle),
            rotation: transform.rotation,
            reach: half.length(),
            size: half.max_element(),
            thickness: f64::INFINITY,
        }
    }

    /// `None` for a core that has no pose, or is as quick to solve as to carry.
    #[inline(always)]
    pub fn convex(&ConvexProxy { ref core, radius }: &ConvexProxy<W>) -> Option<Self> {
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
            Core::TruncatedCone(cone) if W::IS_3D => {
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
        Some(Self {
            form: Form { identity, lengths, radius },
            center,
            rotation,
            reach,
            size,
            thickness: match core {
                // Its bounds say nothing of a slanting needle.
                Core::Hull(..) if !core.is_plainly_thick() => radius,
                _ => half.min_element() + radius,
            },
        })
    }

    #[inline(always)]
    pub fn radius(&self) -> f64 {
        self.form.radius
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

/// How two shapes lay when their manifolds were solved.
#[derive(Debug, Clone)]
pub(crate) struct Layout<W: Wide> {
    forms: [Form<W>; 2],
    /// The side of the larger shape, which carries the normals and sees the other's `pose`.
    base: usize,
    pose: (W, W::Axes),
    margin: f64,
}

impl<W: Wide> Layout<W> {
    /// One that no shapes are in.
    pub const NONE: Self = Self {
        forms: [Form { identity: 0, lengths: W::ZERO, radius: 0.0 }; 2],
        base: 0,
        pose: (W::ZERO, W::AXES),
        margin: f64::NAN,
    };

    #[inline(always)]
    pub fn new(bodies @ [a, b]: [&Body<W>; 2], margin: f64) -> Self {
        let base = usize::from(b.reach >= a.reach);
        Self { forms: [a.form, b.form], base, pose: bodies[base].pose_of(bodies[1 - base]), margin }
    }

    /// Takes the shapes' present poses. Their forms stay, so that small edits still add up.
    #[inline(always)]
    pub fn move_to(&mut self, bodies: [&Body<W>; 2]) {
        self.pose = bodies[self.base].pose_of(bodies[1 - self.base]);
    }

    /// A bound on how far any point of one shape has moved against the other; infinite if the margin
    /// has changed, or a shape has by more than rounding would.
    #[inline(always)]
    pub fn motion(&self, bodies: [&Body<W>; 2], margin: f64) -> f64 {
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
        if is_edited || margin != self.margin {
            f64::INFINITY
        } else {
            center.distance(self.pose.0) + sqrt(0.5 * turn) * mover.reach + resized
        }
    }
}

/// How far a warm start or a carried point may be from a new solve, by rounding alone.
#[inline(always)]
pub(crate) fn rounding<W: Wide>([a, b]: [&Body<W>; 2]) -> f64 {
    WARM_START_ERROR * (a.center.max_abs() + b.center.max_abs() + a.reach + b.reach)
}

/// A manifold in the shapes' own frames.
#[derive(Debug, Clone)]
pub(crate) struct Anchors<W: Wide> {
    normal: W,
    /// Each point on `a` and on `b`, and its id.
    points: [(W, W, u32); 4],
    len: usize,
}

impl<W: Wide> Anchors<W> {
    pub const NONE: Self = Self { normal: W::ZERO, points: [(W::ZERO, W::ZERO, 0); 4], len: 0 };

    #[inline(always)]
    pub fn fill(
        &mut self,
        found: &ContactPoints<W>,
        bodies @ [a, b]: [&Body<W>; 2],
        layout: &Layout<W>,
    ) {
        for (anchors, point) in self.points.iter_mut().zip(found.iter()) {
            let on_a = found.separation_at(point).point_on_a();
            *anchors = (a.local_point(on_a), b.local_point(point.point), point.id);
        }
        self.set_normal(found.normal, bodies, layout);
        self.len = found.len();
    }

    #[inline(always)]
    pub fn set_normal(&mut self, normal: W, bodies: [&Body<W>; 2], layout: &Layout<W>) {
        self.normal = bodies[layout.base].rotation.inverse_apply(normal);
    }

    /// The normal, turned with the shapes.
    #[inline(always)]
    pub fn normal(&self, bodies: [&Body<W>; 2], layout: &Layout<W>) -> W {
        bodies[layout.base].rotation.apply(self.normal)
    }

    /// Moves the points with the shapes, and adds to `found` those that are within `margin`.
    #[inline(always)]
    pub fn carry(
        &self,
        [a, b]: [&Body<W>; 2],
        margin: f64,
        found: &mut ContactPoints<W>,
    ) -> Carried {
        let mut carried = Carried { distance: f64::INFINITY, slip_squared: 0.0 };
        for &(on_a, on_b, id) in &self.points[..self.len] {
            let (on_a, on_b) = (a.point(on_a), b.point(on_b));
            let distance = (on_a - on_b).dot(found.normal);
            let slip = on_a - on_b - found.normal * distance;
            carried.distance = min(distance, carried.distance);
            carried.slip_squared = max(slip.length_squared(), carried.slip_squared);
            if distance <= margin {
                // A corner of `a` takes its point along.
                let point = on_b + slip * f64::from(u8::from(is_vertex_of_a(id)));
                found.push(ContactPoint { point, distance, id });
            }
        }
        carried
    }
}

/// How well carried points still fit.
pub(crate) struct Carried {
    /// That of the deepest one.
    pub distance: f64,
    /// The square of the most that a point on `a` has slid past its point on `b`.
    pub slip_squared: f64,
}
