//! Support features: the face or edge that a core turns towards a direction. Manifolds clip them.

use super::simplex::triangle_normal;
use crate::math::{MapInline, Transform, Wide, min};
use crate::shapes::{Core, Cuboid, HalfEdge, Polytope, TruncatedCone, farthest};
use core::f64::consts::FRAC_1_SQRT_2 as DIAGONAL;
use core::hint::select_unpredictable;
use glam::DVec3;
use smallvec::SmallVec;

/// A quarter of the points that stand for a rim, as cosines and sines.
const QUARTER_RIM: [(f64, f64); 4] = [
    (1.0, 0.0),
    (0.923_879_532_511_286_7, 0.382_683_432_365_089_8),
    (DIAGONAL, DIAGONAL),
    (0.382_683_432_365_089_8, 0.923_879_532_511_286_7),
];
const RIM_POINTS: u32 = 4 * QUARTER_RIM.len() as u32;

/// The numbers below this are those of the two rims' points and of the side's ends.
pub(super) const FIRST_ARC_VERTEX: u32 = 2 * RIM_POINTS + 2;

#[derive(Debug, Clone, Copy)]
pub(super) struct FeatureVertex<W> {
    pub at: W,
    /// The vertex's number in its core, which does not depend on the pose.
    pub id: u32,
}

/// Its ends are in one place if the core has no edge.
pub(super) type Edge<W> = [FeatureVertex<W>; 2];

/// Of the edges at the support point, the one that is most nearly at right angles to `outward`.
#[inline(never)]
pub(super) fn support_edge<W: Wide>(core: &Core<W>, outward: W) -> Edge<W> {
    support_edge_inline(core, outward)
}

/// [`support_edge`], for a caller that knows the kind of core.
#[inline(always)]
pub(super) fn support_edge_inline<W: Wide>(core: &Core<W>, outward: W) -> Edge<W> {
    let vertex = |at: W, id: u32| FeatureVertex { at, id };
    match core {
        Core::Point(point) => [vertex(*point, 0); 2],
        Core::Custom(..) => custom_edge(core, outward),
        Core::Segment([start, end]) => [vertex(*start, 0), vertex(*end, 1)],
        Core::Triangle(_) | Core::Parallelogram(_) => {
            let points = core.listed_vertices();
            let top = farthest(points, outward);
            let around = [top + 1, top + points.len() - 1]
                .map_inline(|i| if i < points.len() { i } else { i - points.len() } as u32);
            let other = around[most_level(|index| points[index], top, around.into_iter(), outward)];
            in_order([top as u32, other]).map_inline(|id| vertex(points[id as usize], id))
        }
        Core::Cuboid(cuboid) => {
            let local = cuboid.rotation.inverse_apply(outward);
            // An edge of no length is passed over.
            let tilt =
                |axis: usize| local[axis].abs() + f64::from(cuboid.half_extents[axis] == 0.0);
            let along = 1 << least_axis::<W>(tilt);
            let top = Cuboid::<W>::vertex_towards(local);
            [top & !along, top | along].map_inline(|id| vertex(cuboid.vertex(id), id))
        }
        Core::TruncatedCone(cone) => {
            let radial = cone.outward(outward);
            [0, 1].map_inline(|end| vertex(cone.rim(end, radial), 2 * RIM_POINTS + end as u32))
        }
        Core::Hull(hull, transform) => {
            let ends = hull_edge(hull, transform.rotation.inverse_apply(outward));
            in_order(ends).map_inline(|id| vertex(transform.point(hull.points()[id as usize]), id))
        }
    }
}

#[inline(never)]
fn custom_edge<W: Wide>(core: &Core<W>, outward: W) -> Edge<W> {
    let Some(image) = core.as_image() else {
        return [FeatureVertex { at: core.support(outward), id: 0 }; 2];
    };
    let local = image.local_normal(outward);
    let place = |end: FeatureVertex<W>| FeatureVertex {
        at: image.point(end.at + local * image.source.radius),
        ..end
    };
    support_edge(&image.source.core, local).map_inline(place)
}

#[inline(always)]
fn in_order([a, b]: [u32; 2]) -> [u32; 2] {
    [a.min(b), a.max(b)]
}

#[inline(always)]
fn least_axis<W: Wide>(value: impl Fn(usize) -> f64) -> usize {
    let (mut best, mut least) = (0, value(0));
    for axis in 1..W::DIM {
        best = select_unpredictable(value(axis) < least, axis, best);
        least = min(value(axis), least);
    }
    best
}

/// Which of `others` the way from vertex `top` falls to least steeply.
#[inline(always)]
fn most_level<W: Wide>(
    vertex: impl Fn(usize) -> W,
    top: usize,
    others: impl Iterator<Item = u32>,
    outward: W,
) -> usize {
    let (mut best, mut least) = (0, f64::INFINITY);
    for (index, other) in others.enumerate() {
        let way = vertex(other as usize) - vertex(top);
        // NaN for an edge of no length, which then never wins.
        let sine_squared = way.dot(outward) * way.dot(outward) / way.length_squared();
        best = select_unpredictable(sine_squared < least, index, best);
        least = min(sine_squared, least);
    }
    best
}

/// The support vertex, and the other end of its most level edge.
#[inline(always)]
fn hull_edge<W: Wide>(hull: &Polytope<W>, outward: W) -> [u32; 2] {
    let (top, last) = (hull.farthest(outward), hull.points().len() - 1);
    if W::IS_2D && last > 0 {
        let before = if top == 0 { last } else { top - 1 };
        let is_next = (hull.normals()[top] - hull.normals()[before]).dot(outward) > 0.0;
        let next = if top == last { 0 } else { top + 1 };
        return [top as u32, select_unpredictable(is_next, next, before) as u32];
    }
    // A hull with no faces is a point or a segment.
    [
        top as u32,
        level_edge(hull, top, outward).map_or(last.saturating_sub(top) as u32, |edge| edge.to),
    ]
}

#[inline(always)]
fn level_edge<W: Wide>(hull: &Polytope<W>, top: usize, outward: W) -> Option<&HalfEdge> {
    let edges = hull.edges_at(top);
    edges.get(most_level(
        |index| hull.vertex(index),
        top,
        edges.iter().map(|edge| edge.to),
        outward,
    ))
}

/// In 3D, the face at the [`support_edge`] that is most nearly at right angles to the direction, or
/// the edge itself if it has no face.
#[derive(Debug, Clone)]
pub(super) struct Feature {
    /// At least one, in order around the feature. A round face has points on its rim.
    pub vertices: SmallVec<[FeatureVertex<DVec3>; 128]>,
    /// The face's normal, of any length and either sign; zero for an edge.
    pub normal: DVec3,
    /// The centre and radius of a round face.
    pub disc: Option<(DVec3, f64)>,
    /// Whether it is several faces of a hull, which are only nearly in one plane.
    pub is_merged: bool,
}

impl Feature {
    /// An empty one to [`fill`](Self::fill), since a full one is too large to return quickly.
    #[inline(always)]
    pub fn new() -> Self {
        Self { vertices: SmallVec::new(), normal: DVec3::ZERO, disc: None, is_merged: false }
    }

    #[inline(never)]
    pub fn fill<W: Wide>(&mut self, core: &Core<W>, outward: W) {
        self.vertices.clear();
        (self.normal, self.disc, self.is_merged) = (DVec3::ZERO, None, false);
        match core {
            Core::Cuboid(cuboid) => return self.fill_cuboid(cuboid, outward),
            Core::Triangle(points) => return self.fill_polygon(points),
            Core::Parallelogram(points) => return self.fill_polygon(points),
            Core::Hull(hull, transform) if !hull.normals().is_empty() => {
                return self.fill_hull(hull, transform, outward);
            }
            Core::TruncatedCone(cone) => {
                if let Some(end) = cone.cap_towards(outward) {
                    return self.fill_cap(cone, end);
                }
            }
            Core::Custom(..) if W::IS_3D => return self.fill_custom(core, outward),
            Core::Point(_) | Core::Segment(_) | Core::Hull(..) | Core::Custom(..) => {}
        }
        support_edge(core, outward).into_iter().for_each(|end| self.push(end.at, end.id));
    }

    #[inline(never)]
    fn fill_custom<W: Wide>(&mut self, core: &Core<W>, outward: W) {
        let Some(image) = core.as_image() else { return self.push(core.support(outward), 0) };
        let local = image.local_normal(outward);
        self.fill(&image.source.core, local);
        for vertex in &mut self.vertices {
            vertex.at = image.point(W::from_3d(vertex.at) + local * image.source.radius).to_3d();
        }
        // A stretched disc is known only by the points on its rim.
        (self.normal, self.disc) = (image.normal(W::from_3d(self.normal)).to_3d(), None);
    }

    #[inline(always)]
    fn push<W: Wide>(&mut self, at: W, id: u32) {
        self.vertices.push(FeatureVertex { at: at.to_3d(), id });
    }

    #[inline(always)]
    pub fn fill_polygon<W: Wide>(&mut self, points: &[W]) {
        // A list that is used again seldom changes its length.
        self.vertices.resize(points.len(), FeatureVertex { at: DVec3::ZERO, id: 0 });
        for (vertex, (at, id)) in self.vertices.iter_mut().zip(points.iter().zip(0..)) {
            *vertex = FeatureVertex { at: at.to_3d(), id };
        }
        self.normal = triangle_normal(points[0], points[1], points[2]).to_3d();
    }

    fn fill_cuboid<W: Wide>(&mut self, cuboid: &Cuboid<W>, outward: W) {
        let local = cuboid.rotation.inverse_apply(outward);
        let axis = least_axis::<W>(|axis| -local[axis].abs());
        let (next, last) = ([1, 2, 0][axis], [2, 0, 1][axis]);
        let half = |axis: usize| cuboid.rotation.axes[axis] * cuboid.half_extents[axis];
        let middle = cuboid.center + half(axis) * 1f64.copysign(local[axis]);
        let side = Cuboid::<W>::vertex_towards(local) & 1 << axis;
        self.push(middle - half(next) - half(last), side);
        self.push(middle + half(next) - half(last), side | 1 << next);
        self.push(middle + half(next) + half(last), side | 1 << next | 1 << last);
        self.push(middle - half(next) + half(last), side | 1 << last);
        self.normal = cuboid.rotation.axes[axis].to_3d();
    }

    fn fill_cap<W: Wide>(&mut self, cone: &TruncatedCone<W>, end: usize) {
        let mut spoke = cone.axis.any_perpendicular() * cone.radii[end];
        for quarter in 0..4 {
            let next = cone.axis.cross(spoke);
            for (id, (cos, sin)) in (end as u32 * RIM_POINTS + quarter * 4..).zip(QUARTER_RIM) {
                self.push(cone.ends[end] + spoke * cos + next * sin, id);
            }
            spoke = next;
        }
        self.normal = cone.axis.to_3d();
        self.disc = Some((cone.ends[end].to_3d(), cone.radii[end]));
    }

    fn fill_hull<W: Wide>(&mut self, hull: &Polytope<W>, transform: &Transform<W>, outward: W) {
        let local = transform.rotation.inverse_apply(outward);
        let edge = level_edge(hull, hull.farthest(local), local);
        let (left, right) = edge.map_or((0, 0), |edge| (edge.left, edge.right));
        let (left, right) = (hull.main_face(left), hull.main_face(right));
        let is_left = (hull.normals()[left] - hull.normals()[right]).dot(local) >= 0.0;
        let face = select_unpredictable(is_left, left, right);
        let merged = hull.merged_face(face);
        self.is_merged = merged.is_some();
        for &vertex in merged.unwrap_or_else(|| hull.face_vertices(face)) {
            self.push(transform.point(hull.points()[vertex as usize]), vertex);
        }
        self.normal = transform.rotation.apply(hull.normals()[face]).to_3d();
    }
}
