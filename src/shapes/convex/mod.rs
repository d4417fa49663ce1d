//! Convex shapes as a core and a radius around it: a ball is a point, a capsule a segment.

mod adjacency;
mod cuboid;
mod face_normal;
mod flat_faces;
mod image;
mod polytope;
mod truncated_cone;

pub(crate) use adjacency::HalfEdge;
pub(crate) use cuboid::Cuboid;
pub(crate) use polytope::Polytope;
pub(crate) use truncated_cone::TruncatedCone;

use crate::math::tolerance::WELL_CONDITIONED_HULL;
use crate::math::{Aabb, Stretch, Transform, Wide, max, min, sqrt};
use crate::shapes::kernels;

/// Up to this many vertices, turning them all bounds a hull sooner than a search along each axis.
const MAX_TO_TURN: usize = 16;

/// A convex shape as the solvers see it: every point within `radius` of `core`.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct ConvexProxy<'a, W: Wide> {
    /// First, so that all of a ball is in one cache line.
    pub radius: f64,
    pub core: Core<'a, W>,
}

/// A convex set with sharp edges. Any of them may be degenerate.
#[derive(Clone, Copy)]
pub(crate) enum Core<'a, W: Wide> {
    Point(W),
    Segment([W; 2]),
    Triangle([W; 3]),
    /// The vertices, in order around it.
    Parallelogram([W; 4]),
    Cuboid(Cuboid<W>),
    TruncatedCone(TruncatedCone<W>),
    Hull(&'a Polytope<W>, Transform<W>),
    Custom(&'a dyn Support<W>, Transform<W>),
}

/// A user's convex shape, or a stretched one.
pub(crate) trait Support<W: Wide>: Send + Sync {
    fn support(&self, direction: W) -> W;
    fn bounds(&self) -> &Aabb<W>;
    /// How far rounding may put a support point from the true surface.
    fn noise(&self) -> f64;

    fn unstretched(&self) -> Option<(ConvexProxy<'_, W>, Stretch<W>)> {
        None
    }
}

impl<'a, W: Wide> ConvexProxy<'a, W> {
    #[inline(always)]
    pub fn sharp(core: Core<'a, W>) -> Self {
        Self { core, radius: 0.0 }
    }

    /// Whether it may have no width in some direction.
    #[inline(always)]
    pub fn may_be_thin(&self) -> bool {
        self.radius == 0.0 && !self.core.is_plainly_thick()
    }

    /// The farthest point along a unit direction.
    #[inline(never)]
    pub fn support(&self, direction: W) -> W {
        self.core.support(direction) + direction * self.radius
    }

    #[inline(never)]
    pub fn bounds(&self) -> Aabb<W> {
        self.core.bounds().grown(self.radius)
    }

    /// About the largest coordinate in the shape. Rounding errors scale with it.
    #[inline(never)]
    pub fn max_abs(&self) -> f64 {
        self.core.max_abs() + self.radius
    }

    #[inline(always)]
    pub fn transformed(&self, transform: &Transform<W>) -> Self {
        Self { core: self.core.transformed(transform), radius: self.radius * transform.scale }
    }

    /// Makes a `copy`, unless the core borrows from its shape. In place, it writes only the bytes that the core uses.
    #[inline(always)]
    pub fn copy_unborrowed(&self, copy: &mut Option<ConvexProxy<'static, W>>) {
        let radius = self.radius;
        match self.core {
            Core::Point(it) => *copy = Some(ConvexProxy { core: Core::Point(it), radius }),
            Core::Segment(it) => *copy = Some(ConvexProxy { core: Core::Segment(it), radius }),
            Core::Triangle(it) => *copy = Some(ConvexProxy { core: Core::Triangle(it), radius }),
            Core::Parallelogram(it) => {
                *copy = Some(ConvexProxy { core: Core::Parallelogram(it), radius })
            }
            Core::Cuboid(it) => *copy = Some(ConvexProxy { core: Core::Cuboid(it), radius }),
            Core::TruncatedCone(it) => {
                *copy = Some(ConvexProxy { core: Core::TruncatedCone(it), radius })
            }
            Core::Hull(..) | Core::Custom(..) => *copy = None,
        }
    }

    #[inline(never)]
    pub fn translated(&self, offset: W) -> Self {
        Self { core: self.core.translated(offset), radius: self.radius }
    }
}

impl<W: Wide> Core<'_, W> {
    /// How many variants there are.
    pub const KINDS: usize = 8;

    /// A number for each variant. Simpler cores have lower ones.
    #[inline(always)]
    pub fn kind(&self) -> usize {
        match self {
            Self::Point(_) => 0,
            Self::Segment(_) => 1,
            Self::Triangle(_) => 2,
            Self::Parallelogram(_) => 3,
            Self::Cuboid(_) => 4,
            Self::TruncatedCone(_) => 5,
            Self::Hull(..) => 6,
            Self::Custom(..) => 7,
        }
    }

    /// The farthest point along `direction`, which may have any length.
    #[inline]
    pub fn support(&self, direction: W) -> W {
        self.support_site(direction).0
    }

    /// The [`support`](Self::support) point and its *site*: the number of the vertex or rim that it is
    /// on.
    #[inline(never)]
    pub fn support_site(&self, direction: W) -> (W, u32) {
        self.support_site_inline(direction)
    }

    /// For the solvers' inner loops.
    #[inline(always)]
    pub fn support_site_inline(&self, direction: W) -> (W, u32) {
        match self {
            Self::Point(point) => (*point, 0),
            Self::Segment(points) => farthest_site(points, direction),
            Self::Triangle(points) => farthest_site(points, direction),
            Self::Parallelogram(points) => farthest_site(points, direction),
            Self::Cuboid(cuboid) => {
                let local = cuboid.rotation.inverse_apply(direction);
                (cuboid.point(cuboid.local_support(local)), Cuboid::<W>::vertex_towards(local))
            }
            Self::TruncatedCone(cone) => cone.support(direction),
            Self::Hull(hull, transform) => {
                let index = hull.farthest(transform.rotation.inverse_apply(direction));
                (transform.point(hull.vertex(index)), index as u32)
            }
            Self::Custom(shape, transform) => {
                (transform.point(shape.support(transform.rotation.inverse_apply(direction))), 0)
            }
        }
    }

    /// The point of a site that is nearest to `near`, if the core has that site.
    #[inline]
    pub fn site(&self, site: u32, near: W) -> Option<W> {
        let index = site as usize;
        match self {
            Self::Point(_) | Self::Segment(_) | Self::Triangle(_) | Self::Parallelogram(_) => {
                self.listed_vertices().get(index).copied()
            }
            Self::Cuboid(cuboid) => (index < 1 << W::DIM).then(|| cuboid.vertex(site)),
            Self::TruncatedCone(cone) => {
                Some(cone.rim(index & 1, cone.outward(near - *cone.ends.get(index)?)))
            }
            Self::Hull(hull, transform) => {
                (index < hull.points().len()).then(|| transform.point(hull.vertex(index)))
            }
            Self::Custom(..) => None,
        }
    }

    /// The vertices of a core that stores them in world space; else none.
    #[inline(always)]
    pub fn listed_vertices(&self) -> &[W] {
        match self {
            Self::Point(point) => core::slice::from_ref(point),
            Self::Segment(points) => points,
            Self::Triangle(points) => points,
            Self::Parallelogram(points) => points,
            Self::Cuboid(_) | Self::TruncatedCone(_) | Self::Hull(..) | Self::Custom(..) => &[],
        }
    }

    /// Whether the core has a curved surface, or may have.
    #[inline(always)]
    pub fn is_curved(&self) -> bool {
        match self {
            Self::TruncatedCone(_) | Self::Custom(..) => true,
            Self::Point(_)
            | Self::Segment(_)
            | Self::Triangle(_)
            | Self::Parallelogram(_)
            | Self::Cuboid(_)
            | Self::Hull(..) => false,
        }
    }

    /// The radius of a cylinder's side; zero for any other core.
    #[inline(always)]
    pub fn side_radius(&self) -> f64 {
        if let Self::TruncatedCone(cone) = self { cone.radii[1] } else { 0.0 }
    }

    /// Whether `test` holds at each vertex; `None` unless the core is a polytope, or a stretched one.
    #[inline(never)]
    pub fn all_vertices(&self, test: &mut dyn FnMut(W) -> bool) -> Option<bool> {
        Some(match self {
            Self::Cuboid(cuboid) => (0..1 << W::DIM).all(|bits| test(cuboid.vertex(bits))),
            Self::Hull(hull, transform) => {
                hull.points().iter().all(|&point| test(transform.point(point)))
            }
            Self::Point(_) | Self::Segment(_) | Self::Triangle(_) | Self::Parallelogram(_) => {
                self.listed_vertices().iter().all(|&point| test(point))
            }
            Self::TruncatedCone(_) => return None,
            Self::Custom(..) => {
                let image = self.as_image().filter(|image| image.source.radius == 0.0)?;
                image.source.core.all_vertices(&mut |vertex| test(image.point(vertex)))?
            }
        })
    }

    #[inline(always)]
    pub fn bounds(&self) -> Aabb<W> {
        match self {
            Self::Point(point) => Aabb { min: *point, max: *point },
            Self::Segment([a, b]) => Aabb::new(*a, *b),
            Self::Cuboid(cuboid) => cuboid.bounds(),
            Self::Triangle(_) | Self::Parallelogram(_) => {
                Aabb::around(self.listed_vertices().iter().copied())
            }
            Self::TruncatedCone(_) | Self::Hull(..) | Self::Custom(..) => {
                kernels::searched_bounds(self)
            }
        }
    }

    /// The bounds of the cores that take too much code to inline.
    pub(super) fn searched_bounds(&self) -> Aabb<W> {
        match self {
            Self::TruncatedCone(cone) => cone.bounds(),
            Self::Hull(hull, transform) if hull.points().len() <= MAX_TO_TURN => {
                let turned =
                    Aabb::around(hull.points().iter().map(|&it| transform.rotation.apply(it)));
                let place = |corner: W| corner * transform.scale + transform.translation;
                Aabb { min: place(turned.min), max: place(turned.max) }
            }
            _ => Aabb {
                min: W::from_fn(|axis| self.support(-W::AXES[axis])[axis]),
                max: W::from_fn(|axis| self.support(W::AXES[axis])[axis]),
            },
        }
    }

    /// A point that moves with the core, and takes no work to find.
    #[inline(always)]
    pub fn anchor(&self) -> W {
        match self {
            Self::Point(anchor)
            | Self::Segment([anchor, _])
            | Self::Triangle([anchor, ..])
            | Self::Parallelogram([anchor, ..])
            | Self::Cuboid(Cuboid { center: anchor, .. })
            | Self::TruncatedCone(TruncatedCone { ends: [anchor, _], .. })
            | Self::Hull(_, Transform { translation: anchor, .. })
            | Self::Custom(_, Transform { translation: anchor, .. }) => *anchor,
        }
    }

    /// A point near the middle.
    #[inline(never)]
    pub fn center(&self) -> W {
        match self {
            Self::Point(point) => *point,
            Self::Segment([a, b]) | Self::Parallelogram([a, _, b, _]) => (*a + *b) * 0.5,
            Self::Triangle([a, b, c]) => *a + ((*b - *a) + (*c - *a)) * (1.0 / 3.0),
            Self::Cuboid(cuboid) => cuboid.center,
            Self::TruncatedCone(cone) => (cone.ends[0] + cone.ends[1]) * 0.5,
            Self::Hull(hull, transform) => transform.point(hull.center()),
            Self::Custom(shape, transform) => transform.point(shape.bounds().center()),
        }
    }

    /// A point near the middle that is surely in the core.
    pub fn inner_point(&self) -> W {
        let Self::Custom(..) = self else { return self.center() };
        (self.support(W::GENERIC_DIRECTION) + self.support(-W::GENERIC_DIRECTION)) * 0.5
    }

    /// Visits a unit normal of each flat face, and perhaps its opposite.
    pub fn for_each_face_normal(&self, visit: &mut dyn FnMut(W)) {
        let mut both_ways = |normal: Option<W>| {
            normal.iter().for_each(|&it| [it, -it].into_iter().for_each(&mut *visit))
        };
        match (self, self.listed_vertices()) {
            (Self::Point(_) | Self::Custom(..), _) => {}
            (Self::Cuboid(cuboid), _) => {
                (0..W::DIM).for_each(|axis| both_ways(Some(cuboid.rotation.axes[axis])))
            }
            (Self::TruncatedCone(cone), _) => both_ways(Some(cone.axis)),
            (Self::Hull(hull, transform), _) => {
                let normals = hull.normals().iter().filter(|&&normal| normal != W::ZERO);
                normals.for_each(|&normal| visit(transform.rotation.apply(normal)));
            }
            (Self::Segment(_) | Self::Triangle(_) | Self::Parallelogram(_), points) => {
                let edge = |index: usize| points[(index + 1) % points.len()] - points[index];
                match W::DIM {
                    2 => (0..points.len())
                        .for_each(|index| both_ways(edge(index).perp().normalized())),
                    _ => both_ways(edge(0).cross(edge(1)).normalized()),
                }
            }
        }
    }

    /// Whether it has a width in every direction, if that is quick to tell.
    #[inline(always)]
    pub fn is_plainly_thick(&self) -> bool {
        match self {
            Self::Cuboid(cuboid) => {
                cuboid.half_extents.min_element()
                    > WELL_CONDITIONED_HULL * cuboid.half_extents.max_element()
            }
            Self::Hull(hull, transform) => hull.is_well_conditioned() && transform.scale > 0.0,
            Self::TruncatedCone(cone) => {
                let (height, radius) = ((cone.ends[1] - cone.ends[0]).max_abs(), cone.radii[0]);
                min(height, radius) > WELL_CONDITIONED_HULL * max(height, radius)
            }
            Self::Point(_)
            | Self::Segment(_)
            | Self::Triangle(_)
            | Self::Parallelogram(_)
            | Self::Custom(..) => false,
        }
    }

    /// A distance from `point` that holds the whole core.
    #[inline(never)]
    pub fn radius_about(&self, point: W) -> f64 {
        match self {
            Self::TruncatedCone(cone) => cone.radius_about(point),
            Self::Custom(shape, transform) => {
                let radius = shape.bounds().half_extents().length() + shape.noise();
                radius * transform.scale + point.distance(self.center())
            }
            Self::Point(_)
            | Self::Segment(_)
            | Self::Triangle(_)
            | Self::Parallelogram(_)
            | Self::Cuboid(_)
            | Self::Hull(..) => {
                let mut squared = 0.0;
                self.all_vertices(&mut |vertex| {
                    squared = max(squared, (vertex - point).length_squared());
                    true
                });
                sqrt(squared)
            }
        }
    }

    /// About the largest coordinate that goes into a support point.
    #[inline(always)]
    pub fn max_abs(&self) -> f64 {
        let transformed = |local: f64, transform: &Transform<W>| {
            local * transform.scale + transform.translation.max_abs()
        };
        match self {
            Self::Point(point) => point.max_abs(),
            Self::Segment([a, b]) => a.abs().max(b.abs()).max_element(),
            Self::Cuboid(cuboid) => cuboid.max_abs(),
            Self::TruncatedCone(TruncatedCone { ends: [a, b], radii, .. }) => {
                a.abs().max(b.abs()).max_element() + radii[0]
            }
            Self::Hull(hull, transform) => transformed(hull.max_abs(), transform),
            Self::Custom(shape, transform) => transformed(shape.bounds().max_abs(), transform),
            Self::Triangle([a, b, c]) => a.abs().max(b.abs()).max(c.abs()).max_element(),
            Self::Parallelogram([a, b, c, d]) => {
                a.abs().max(b.abs()).max(c.abs().max(d.abs())).max_element()
            }
        }
    }

    /// How far a support point may be from the true surface, beyond `f64`'s own rounding.
    #[inline(always)]
    pub fn noise(&self) -> f64 {
        match self {
            Self::Custom(shape, transform) => shape.noise() * transform.scale,
            Self::Point(_)
            | Self::Segment(_)
            | Self::Triangle(_)
            | Self::Parallelogram(_)
            | Self::Cuboid(_)
            | Self::TruncatedCone(_)
            | Self::Hull(..) => 0.0,
        }
    }

    #[inline(always)]
    pub fn transformed(&self, transform: &Transform<W>) -> Self {
        match self {
            Self::Cuboid(cuboid) => Self::Cuboid(cuboid.transformed(transform)),
            Self::TruncatedCone(cone) => Self::TruncatedCone(cone.transformed(transform)),
            Self::Hull(hull, inner) => Self::Hull(hull, transform.compose(inner)),
            Self::Custom(shape, inner) => Self::Custom(*shape, transform.compose(inner)),
            Self::Point(_) | Self::Segment(_) | Self::Triangle(_) | Self::Parallelogram(_) => {
                self.with_anchors(|point| transform.point(point))
            }
        }
    }

    #[inline(never)]
    pub fn translated(&self, offset: W) -> Self {
        self.with_anchors(|point| point + offset)
    }

    /// The core with each point that fixes its position put through `map`.
    #[inline(always)]
    fn with_anchors(&self, map: impl Fn(W) -> W) -> Self {
        let mut core = *self;
        let anchors: &mut [W] = match &mut core {
            Self::Cuboid(Cuboid { center, sides, .. }) => {
                *sides = None;
                core::slice::from_mut(center)
            }
            Self::Point(anchor)
            | Self::Hull(_, Transform { translation: anchor, .. })
            | Self::Custom(_, Transform { translation: anchor, .. }) => {
                core::slice::from_mut(anchor)
            }
            Self::Segment(ends) | Self::TruncatedCone(TruncatedCone { ends, .. }) => ends,
            Self::Triangle(points) => points,
            Self::Parallelogram(points) => points,
        };
        anchors.iter_mut().for_each(|anchor| *anchor = map(*anchor));
        core
    }
}

#[inline(always)]
fn farthest_site<W: Wide>(points: &[W], direction: W) -> (W, u32) {
    let index = farthest(points, direction);
    (points[index], index as u32)
}

/// The index of the first of the points that are farthest along `direction`.
#[inline(always)]
pub(crate) fn farthest<W: Wide>(points: &[W], direction: W) -> usize {
    let (mut best, mut height) = (0, f64::NEG_INFINITY);
    for (index, point) in points.iter().enumerate() {
        let candidate = point.dot(direction);
        best = core::hint::select_unpredictable(candidate > height, index, best);
        height = max(candidate, height);
    }
    best
}
