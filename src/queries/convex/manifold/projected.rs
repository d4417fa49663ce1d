//! A face or an edge as seen along the contact normal, and tests of four points at once against it.

use super::frame::ContactFrame;
use super::outline::Outline;
use crate::math::tolerance::{ARC_OVERHANG, NEEDLE_FACE};
use crate::math::{Vectors, Wide, max, min, sqrt};
use crate::queries::convex::feature::{FIRST_ARC_VERTEX, Feature, FeatureVertex};
use core::f64::consts::FRAC_1_SQRT_2;
use core::ops::Range;
use fearless_simd::{f64x4, mask64x4, prelude::*};
use glam::{DVec2, DVec3};

pub(super) const LANES: usize = 4;
/// A polygon with more sides than this tests only those that are above or below the points. The cost of
/// clipping then grows with the sum of the faces' vertices, and not with their product.
const MAX_TO_SCAN: usize = 12;

/// Four points in a [`ContactFrame`].
pub(super) type Points<S> = Vectors<S>;

impl<S: Simd> Points<S> {
    #[inline(always)]
    pub fn lerp(&self, to: &Self, share: f64x4<S>) -> Self {
        let Self { x, y, z } = *self;
        Self { x: x + (to.x - x) * share, y: y + (to.y - y) * share, z: z + (to.z - z) * share }
    }

    /// Which are in a circle, as seen along the normal.
    #[inline(always)]
    fn are_within(&self, center: DVec2, radius: f64) -> mask64x4<S> {
        self.squared_from(center).simd_le(radius * radius)
    }

    /// Which of the edges from these points are surely within an `inner` circle, and which are clear of an `outer` one.
    #[inline(always)]
    fn sort_edges(
        &self,
        to: &Self,
        center: DVec2,
        [inner, outer]: [f64; 2],
    ) -> (mask64x4<S>, mask64x4<S>) {
        let (x, y) = (to.x - self.x, to.y - self.y);
        let (start, end) = (self.squared_from(center), to.squared_from(center));
        (
            start.max(end).simd_lt(inner * inner),
            (start.min(end) - (x * x + y * y) * 0.25).simd_gt(outer * outer),
        )
    }

    #[inline(always)]
    fn squared_from(&self, center: DVec2) -> f64x4<S> {
        let (x, y) = (self.x - center.x, self.y - center.y);
        x * x + y * y
    }

    /// How far each is outside a side, times that side's length.
    #[inline(always)]
    fn outside(&self, side: &Side) -> f64x4<S> {
        (self.x - side.start.x) * side.outward.x + (self.y - side.start.y) * side.outward.y
    }
}

/// An edge of a polygon.
struct Side {
    start: DVec2,
    /// As long as the edge.
    outward: DVec2,
    /// The number of the vertex at `start`.
    id: u32,
}

/// A polygon's edges, in order.
struct Sides<'a> {
    from: FeatureVertex<DVec3>,
    rest: core::slice::Iter<'a, FeatureVertex<DVec3>>,
    winding: f64,
}

impl Iterator for Sides<'_> {
    type Item = Side;

    #[inline(always)]
    fn next(&mut self) -> Option<Side> {
        let FeatureVertex { at, id } = core::mem::replace(&mut self.from, *self.rest.next()?);
        Some(Side {
            start: at.truncate(),
            outward: (at - self.from.at).truncate().perp() * self.winding,
            id,
        })
    }
}

impl Side {
    /// A length, on the scale of [`Points::outside`].
    #[inline(always)]
    fn scaled(&self, length: f64) -> f64 {
        length * self.outward.abs().element_sum()
    }
}

/// A feature in a [`ContactFrame`].
pub(super) struct Projected<'a> {
    /// None for a half-space.
    pub vertices: &'a mut [FeatureVertex<DVec3>],
    /// For a polygon of many vertices.
    outline: Option<Outline>,
    /// The centre and radius of a round face.
    pub disc: Option<(DVec3, f64)>,
    /// Twice the area as seen along the normal; negative if the vertices run clockwise.
    pub area: f64,
    pub shortest_edge_squared: f64,
    /// The plane's height is the dot product of this with (x, y, 1).
    plane: DVec3,
    /// The squared secant of the plane's tilt; infinite or NaN if there is no plane.
    steepness: f64,
}

impl<'a> Projected<'a> {
    pub fn half_space() -> Self {
        Self {
            vertices: &mut [],
            outline: None,
            disc: None,
            area: f64::INFINITY,
            shortest_edge_squared: f64::INFINITY,
            plane: DVec3::ZERO,
            steepness: 1.0,
        }
    }

    /// Moves the feature's vertices into the frame, where its `witness` point, if it has one, is at that height.
    #[inline(always)]
    pub fn new(feature: &'a mut Feature, frame: &ContactFrame, witness: Option<f64>) -> Self {
        let vertices = &mut feature.vertices[..];
        let last = frame.local_point(vertices[vertices.len() - 1].at);
        let (mut from, mut area, mut shortest, mut longest) = (last, 0.0, f64::INFINITY, 0.0);
        for vertex in &mut *vertices {
            let to = frame.local_point(vertex.at);
            let squared = (to - from).length_squared();
            area += (from - last).truncate().perp_dot((to - from).truncate());
            (shortest, longest) = (min(squared, shortest), max(squared, longest));
            (vertex.at, from) = (to, to);
        }
        let normal = frame.rotation.inverse_apply(feature.normal);
        let slope = normal.truncate() * (-1.0 / normal.z);
        // A merged face is not quite flat, so its plane is made to be right where the contact is.
        let height =
            witness.filter(|_| feature.is_merged).unwrap_or(last.z - slope.dot(last.truncate()));
        let is_needle = area.abs() <= NEEDLE_FACE * longest;
        Self {
            outline: (vertices.len() > MAX_TO_SCAN && feature.disc.is_none())
                .then(|| Outline::new(vertices)),
            vertices,
            disc: feature.disc.map(|(center, radius)| (frame.local_point(center), radius)),
            area,
            shortest_edge_squared: shortest,
            plane: slope.extend(height),
            steepness: if is_needle { f64::INFINITY } else { 1.0 + slope.length_squared() },
        }
    }

    #[inline(always)]
    pub fn reborrow(&mut self) -> Projected<'_> {
        Projected { vertices: self.vertices, ..*self }
    }

    /// The same, if it is a polygon of four vertices. Code that is inlined with the result has no loops and no other
    /// cases left.
    #[inline(always)]
    pub fn as_quadrilateral(&mut self) -> Option<Projected<'_>> {
        (self.vertices.len() == LANES && self.disc.is_none()).then_some(Projected {
            vertices: self.vertices,
            outline: None,
            disc: None,
            ..*self
        })
    }

    #[inline(always)]
    pub fn is_flatter_than(&self, cosine: f64) -> bool {
        self.steepness * cosine * cosine <= 1.0
    }

    /// Four vertices from `first` on. After the last comes the first.
    #[inline(always)]
    pub fn lanes<S: Simd>(&self, simd: S, first: usize) -> Points<S> {
        let vertex = |lane: usize| self.vertices.get(first + lane).unwrap_or(&self.vertices[0]).at;
        Points::new(simd, [vertex(0), vertex(1), vertex(2), vertex(3)])
    }

    /// The plane's height at each point.
    #[inline(always)]
    pub fn heights<S: Simd>(&self, points: &Points<S>) -> f64x4<S> {
        points.x * self.plane.x + points.y * self.plane.y + self.plane.z
    }

    /// The edges that end at some of the vertices.
    #[inline(always)]
    fn sides(&self, ends: Range<usize>) -> Sides<'_> {
        let before = self.vertices[..ends.start].last().or(self.vertices.last());
        let from = before.copied().unwrap_or(FeatureVertex { at: DVec3::ZERO, id: 0 });
        Sides { from, rest: self.vertices[ends].iter(), winding: 1f64.copysign(self.area) }
    }

    /// Two runs of [`sides`](Self::sides), with all that can cut the ways between some points.
    #[inline(always)]
    fn sides_near<S: Simd>(&self, from: &Points<S>, to: &Points<S>) -> [Range<usize>; 2] {
        match &self.outline {
            Some(outline) => {
                outline.sides_across(self.vertices, &[from.x.to_array(), to.x.to_array()])
            }
            None => [0..self.vertices.len(), 0..0],
        }
    }

    /// Moves a disc's vertices to the arc beyond which `other` lies, if that is short. A thin overlap then
    /// has points on the rim, and its two ends have different ids.
    #[inline(never)]
    pub fn focus_rim(&mut self, other: &Self) {
        let Some((center, radius)) = self.disc.filter(|_| self.steepness.is_finite()) else {
            return;
        };
        // A line that has the overlap on its far side: the way to it, and how far.
        let (mut way, mut far) = (DVec2::ZERO, 0.0);
        if let Some((other_center, other_radius)) = other.disc {
            way = (other_center - center).truncate();
            far = (way.length_squared() + (radius - other_radius) * (radius + other_radius))
                / (2.0 * way.length());
        } else {
            for side in other.sides(0..other.vertices.len()) {
                let outside =
                    (center.truncate() - side.start).dot(side.outward) / side.outward.length();
                if outside > far {
                    (way, far) = (-side.outward, outside);
                }
            }
        }
        let cosine = far / radius;
        let Some(ahead) = way.extend(self.plane.truncate().dot(way)).normalized() else { return };
        if !(FRAC_1_SQRT_2..1.0).contains(&cosine) {
            return;
        }
        let normal =
            (-self.plane.truncate()).extend(1.0) / sqrt(self.steepness).copysign(self.area);
        let (count, reach) =
            (self.vertices.len() as u32, ARC_OVERHANG * sqrt(1.0 - cosine * cosine));
        let step = 2.0 * reach / f64::from(count - 1);
        for (index, vertex) in (0..).zip(self.vertices.iter_mut()) {
            let sine = f64::from(index) * step - reach;
            let spoke = ahead * sqrt(1.0 - sine * sine) + normal.cross(ahead) * sine;
            *vertex = FeatureVertex { at: center + spoke * radius, id: FIRST_ARC_VERTEX + index };
        }
        self.shortest_edge_squared = (step * radius) * (step * radius);
    }

    /// Which points are over the face.
    #[inline(always)]
    pub fn holds<S: Simd>(&self, simd: S, points: &Points<S>, tolerance: f64) -> mask64x4<S> {
        if let Some((center, radius)) = self.disc {
            let (x, y, z) =
                (points.x - center.x, points.y - center.y, self.heights(points) - center.z);
            return (x * x + y * y + z * z).simd_le((radius + tolerance) * (radius + tolerance));
        }
        let mut is_inside = mask64x4::splat(simd, true);
        if let Some(outline) = &self.outline {
            is_inside = points.are_within(outline.center, outline.radius + 4.0 * tolerance);
            let is_clear = !is_inside | points.are_within(outline.center, outline.inradius);
            if is_clear.all_true() {
                return is_inside;
            }
        }
        for run in self.sides_near(points, points) {
            for side in self.sides(run) {
                is_inside &= points.outside(&side).simd_le(side.scaled(tolerance));
            }
        }
        is_inside
    }

    /// The shares of each way between two points at which it enters and leaves the face (Cyrus and
    /// Beck, 1978). They are out of order if it misses.
    #[inline(always)]
    pub fn clip<S: Simd>(
        &self,
        simd: S,
        from: &Points<S>,
        to: &Points<S>,
        tolerance: f64,
    ) -> (f64x4<S>, f64x4<S>) {
        if let Some((center, radius)) = self.disc {
            let lift =
                |at: &Points<S>| [at.x.to_array(), at.y.to_array(), self.heights(at).to_array()];
            let [enter, leave] = clip_to_sphere(&lift(from), &lift(to), center, radius + tolerance);
            return (f64x4::from_slice(simd, &enter), f64x4::from_slice(simd, &leave));
        }
        let (zero, missed) = (f64x4::splat(simd, 0.0), f64x4::splat(simd, -1.0));
        let (mut enter, mut leave) = (zero, f64x4::splat(simd, 1.0));
        if let Some(Outline { center, radius, inradius, .. }) = self.outline {
            // Most edges of one round outline are well inside or outside of another.
            let (is_in, is_out) = from.sort_edges(to, center, [inradius, radius + 4.0 * tolerance]);
            if (is_in | is_out).all_true() {
                return (enter, is_in.select(leave, missed));
            }
        }
        for run in self.sides_near(from, to) {
            for side in self.sides(run) {
                let (start, end, slack) =
                    (from.outside(&side), to.outside(&side), side.scaled(tolerance));
                let (starts_out, ends_out) = (start.simd_gt(slack), end.simd_gt(slack));
                let crossing = start / (start - end);
                let exit = starts_out.select(missed, crossing.simd_gt(zero).select(crossing, zero));
                enter = (starts_out & crossing.simd_gt(enter)).select(crossing, enter);
                leave = (ends_out & exit.simd_lt(leave)).select(exit, leave);
            }
        }
        (enter, leave)
    }

    /// The [number](as_lanes) of the vertex that is nearest to each point, and the squared distance.
    #[inline(always)]
    pub fn nearest_vertices<S: Simd>(&self, simd: S, points: &Points<S>) -> (f64x4<S>, f64x4<S>) {
        let (mut nearest, mut least) = (as_lanes(simd, 0), f64x4::splat(simd, f64::INFINITY));
        for &FeatureVertex { at, id } in &*self.vertices {
            let (x, y, z) = (points.x - at.x, points.y - at.y, points.z - at.z);
            let squared = x * x + y * y + z * z;
            let is_nearer = squared.simd_lt(least);
            (nearest, least) =
                (is_nearer.select(as_lanes(simd, id), nearest), is_nearer.select(squared, least));
        }
        (nearest, least)
    }

    /// The [number](as_lanes) of the edge that each point is on, or is farthest outside of.
    #[inline(always)]
    pub fn edges_at<S: Simd>(&self, simd: S, points: &Points<S>) -> f64x4<S> {
        let (mut edge, mut most) = (as_lanes(simd, 0), f64x4::splat(simd, f64::NEG_INFINITY));
        for side in self.sides(usize::from(self.vertices.len() == 2)..self.vertices.len()) {
            let outside = points.outside(&side);
            let is_farther = outside.simd_gt(most);
            (edge, most) = (
                is_farther.select(as_lanes(simd, side.id), edge),
                is_farther.select(outside, most),
            );
        }
        edge
    }
}

/// A number in the bits of each lane, to be selected and never computed with.
#[inline(always)]
fn as_lanes<S: Simd>(simd: S, number: u32) -> f64x4<S> {
    f64x4::splat(simd, f64::from_bits(u64::from(number)))
}

/// [`Projected::clip`] for a sphere. The points are given as rows of x, y and z.
#[inline(never)]
fn clip_to_sphere(
    from: &[[f64; LANES]; 3],
    to: &[[f64; LANES]; 3],
    center: DVec3,
    radius: f64,
) -> [[f64; LANES]; 2] {
    let (mut enter, mut leave, squared) = ([1.0; LANES], [0.0; LANES], radius * radius);
    for lane in 0..LANES {
        let point = |[x, y, z]: &[[f64; LANES]; 3]| DVec3::new(x[lane], y[lane], z[lane]) - center;
        let (from, to) = (point(from), point(to));
        let way = to - from;
        let nearest = -from.dot(way) / way.length_squared();
        let spare = squared - (from + way * nearest).length_squared();
        if max(from.length_squared(), to.length_squared()) <= squared {
            (enter[lane], leave[lane]) = (0.0, 1.0);
        } else if spare >= 0.0 {
            let half_chord = sqrt(spare / way.length_squared());
            (enter[lane], leave[lane]) =
                (max(nearest - half_chord, 0.0), min(nearest + half_chord, 1.0));
        }
    }
    [enter, leave]
}
