//! Any convex core as flat faces, and the arcs that a rounding radius puts between them.

use crate::math::{MapInline, Transform, Wide, sort_by};
use crate::shapes::{Core, Polytope, TruncatedCone, convex_hull::hull_of};
use alloc::vec::Vec;
use core::f64::consts::FRAC_PI_2;
use glam::DVec2;

/// Each round of sampling at least doubles the vertices, unless the shape has few or is nearly
/// done.
const MAX_ROUNDS: usize = 16;

/// A polytope and its transform.
pub(crate) struct Faces<'a, W: Wide> {
    pub polytope: &'a Polytope<W>,
    transform: Transform<W>,
}

/// The unit directions that turn from `from` by up to `angle`, towards one at right angles to it.
#[derive(Clone, Copy)]
pub(super) struct Arc<W> {
    pub from: W,
    pub towards: W,
    pub angle: f64,
}

/// Where two faces meet: an edge in 3D, and in 2D a vertex, which is then both ends.
pub(super) struct RoundedEdge<W> {
    pub ends: [u32; 2],
    /// From one face's normal to the other's.
    pub normals: Arc<W>,
}

impl<W: Wide> Arc<W> {
    pub fn quarters(from: W, towards: W, count: u8) -> Self {
        Self { from, towards, angle: FRAC_PI_2 * f64::from(count) }
    }

    /// The direction that is `fraction` of the way along.
    pub fn at(&self, fraction: f64) -> W {
        let (sin, cos) = libm::sincos(self.angle * fraction);
        self.from * cos + self.towards * sin
    }
}

/// Gives `work` the faces of `core`; if it is curved, those of a hull of about `samples` points.
pub(crate) fn with_faces<W: Wide, T>(
    core: &Core<'_, W>,
    samples: usize,
    work: impl FnOnce(&Faces<'_, W>) -> T,
) -> T {
    let (polytope, transform) = match *core {
        Core::Hull(polytope, transform) => (polytope, transform),
        Core::Cuboid(cuboid) => {
            // Before it is turned, each side's vertices are exactly in one plane.
            let vertex = |bits: u32| {
                W::from_fn(|i| cuboid.half_extents[i] * if bits >> i & 1 == 1 { 1.0 } else { -1.0 })
            };
            let vertices: Vec<W> = (0..1 << W::DIM).map(vertex).collect();
            let transform = Transform {
                rotation: cuboid.rotation,
                ..Transform::from_translation(cuboid.center)
            };
            (&finite_hull(vertices), transform)
        }
        Core::TruncatedCone(_) | Core::Custom(..) => (&sampled(core, samples), Transform::IDENTITY),
        Core::Point(_) | Core::Segment(_) | Core::Triangle(_) | Core::Parallelogram(_) => {
            (&finite_hull(core.listed_vertices().to_vec()), Transform::IDENTITY)
        }
    };
    work(&Faces { polytope, transform })
}

/// Leaves out the points that have overflowed.
pub(super) fn finite_hull<W: Wide>(mut points: Vec<W>) -> Polytope<W> {
    points.retain(|point| point.is_finite());
    if points.is_empty() {
        points.push(W::ZERO);
    }
    hull_of(&points)
}

/// A hull within `core`, grown by pushing out each face until it has `samples` vertices or all.
pub(super) fn sampled<W: Wide>(core: &Core<'_, W>, samples: usize) -> Polytope<W> {
    let supports = |ways: &[W]| ways.iter().map(|&way| core.support(way)).collect::<Vec<_>>();
    let mut hull = finite_hull(supports(W::SIGNED_AXES));
    for _ in 0..MAX_ROUNDS {
        let mut pushed = match *hull.points() {
            [a, b] if W::IS_3D => {
                let across = (b - a).any_perpendicular();
                supports(&[across, -across, across.cross(b - a), across.cross(a - b)])
            }
            _ => supports(hull.normals()),
        };
        pushed.extend_from_slice(hull.points());
        let grown = finite_hull(pushed);
        if grown.points().len() >= samples || grown.points() == hull.points() {
            return grown;
        }
        hull = grown;
    }
    hull
}

impl<W: Wide> Faces<'_, W> {
    pub fn point(&self, vertex: u32) -> W {
        self.transform.point(self.polytope.points()[vertex as usize])
    }

    /// The two ends of a polytope without faces, which may coincide.
    pub fn as_segment(&self) -> Option<[W; 2]> {
        let last = self.polytope.points().len() as u32 - 1;
        self.polytope.normals().is_empty().then(|| [self.point(0), self.point(last)])
    }

    /// Each face's vertices and normal.
    pub fn faces(&self) -> impl ExactSizeIterator<Item = (&[u32], W)> {
        let faces = 0..self.polytope.normals().len();
        faces.map(|face| (self.polytope.face_vertices(face), self.normal(face)))
    }

    fn normal(&self, face: usize) -> W {
        self.transform.rotation.apply(self.polytope.normals()[face])
    }

    pub(super) fn rounded_edges(&self) -> Vec<RoundedEdge<W>> {
        let mut sides = Vec::new();
        for (face, (vertices, _)) in self.faces().enumerate() {
            for (i, [a, b]) in around(vertices).enumerate() {
                // The face that the arc starts from sorts first.
                let (ends, is_second) =
                    if W::IS_2D { ([a, a], i == 0) } else { ([a.min(b), a.max(b)], a > b) };
                sides.push((ends, is_second, face));
            }
        }
        sort_by(&mut sides, Ord::cmp);
        let edge = |&[(ends, _, first), (_, _, second)]: &[([u32; 2], bool, usize); 2]| {
            let (from, to) = (self.normal(first), self.normal(second));
            let towards = if W::IS_2D { from.perp() } else { self.along(ends).cross(from) };
            let angle = libm::atan2(to.dot(towards).abs(), to.dot(from));
            RoundedEdge { ends, normals: Arc { from, towards, angle } }
        };
        sides.as_chunks().0.iter().map(edge).collect()
    }

    /// The unit direction from one vertex to another, even under a scale of zero.
    pub fn along(&self, ends: [u32; 2]) -> W {
        let [from, to] = ends.map_inline(|vertex| self.polytope.points()[vertex as usize]);
        self.transform.rotation.apply((to - from).normalize_or_zero())
    }
}

/// Each item of a ring with the next.
pub(super) fn around<T: Copy>(ring: &[T]) -> impl Iterator<Item = [T; 2]> {
    (0..ring.len()).map(|i| [ring[i], ring[(i + 1) % ring.len()]])
}

/// Each rim as (height, radius), with its normals from the flat end's to the side's.
pub(super) fn profile<W: Wide>(cone: &TruncatedCone<W>) -> [(DVec2, Arc<DVec2>); 2] {
    let (height, [low, high]) = (cone.height(), cone.radii);
    let lean = libm::atan2(low - high, height.abs());
    let arc = |from, angle| Arc { from, towards: DVec2::Y, angle };
    [
        (DVec2::new(0.0, low), arc(DVec2::NEG_X, FRAC_PI_2 + lean)),
        (DVec2::new(height, high), arc(DVec2::X, FRAC_PI_2 - lean)),
    ]
}
