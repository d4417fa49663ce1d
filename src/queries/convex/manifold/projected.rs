//! A face or an edge as seen along the contact normal, and tests of four points at once against it.

use super::frame::ContactFrame;
use crate::math::tolerance::NEEDLE_FACE;
use crate::math::{max, min, sqrt};
use crate::queries::convex::feature::{Feature, FeatureVertex};
use fearless_simd::{f64x4, mask64x4, prelude::*};
use glam::{DVec2, DVec3};

pub(super) const LANES: usize = 4;

/// Four points in a [`ContactFrame`].
pub(super) struct Points<S: Simd> {
    pub x: f64x4<S>,
    pub y: f64x4<S>,
    pub z: f64x4<S>,
}

impl<S: Simd> Points<S> {
    #[inline(always)]
    pub fn lerp(&self, to: &Self, share: f64x4<S>) -> Self {
        let Self { x, y, z } = *self;
        Self { x: x + (to.x - x) * share, y: y + (to.y - y) * share, z: z + (to.z - z) * share }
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
    pub vertices: &'a [FeatureVertex<DVec3>],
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
    pub const HALF_SPACE: Self = Self {
        vertices: &[],
        disc: None,
        area: f64::INFINITY,
        shortest_edge_squared: f64::INFINITY,
        plane: DVec3::ZERO,
        steepness: 1.0,
    };

    /// Moves the feature's vertices into the frame.
    #[inline(always)]
    pub fn new(feature: &'a mut Feature, frame: &ContactFrame) -> Self {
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
        let is_needle = area.abs() <= NEEDLE_FACE * longest;
        Self {
            vertices,
            disc: feature.disc.map(|(center, radius)| (frame.local_point(center), radius)),
            area,
            shortest_edge_squared: shortest,
            plane: slope.extend(last.z - slope.dot(last.truncate())),
            steepness: if is_needle { f64::INFINITY } else { 1.0 + slope.length_squared() },
        }
    }

    #[inline(always)]
    pub fn is_flatter_than(&self, cosine: f64) -> bool {
        self.steepness * cosine * cosine <= 1.0
    }

    /// Every `step`th vertex from `first` on. After the last comes the first.
    #[inline(always)]
    pub fn lanes<S: Simd>(&self, simd: S, first: usize, step: usize) -> Points<S> {
        let vertex =
            |lane: usize| self.vertices.get(first + lane * step).unwrap_or(&self.vertices[0]).at;
        let [a, b, c, d] = [vertex(0), vertex(1), vertex(2), vertex(3)];
        Points {
            x: f64x4::from_slice(simd, &[a.x, b.x, c.x, d.x]),
            y: f64x4::from_slice(simd, &[a.y, b.y, c.y, d.y]),
            z: f64x4::from_slice(simd, &[a.z, b.z, c.z, d.z]),
        }
    }

    /// The plane's height at each point.
    #[inline(always)]
    pub fn heights<S: Simd>(&self, points: &Points<S>) -> f64x4<S> {
        points.x * self.plane.x + points.y * self.plane.y + self.plane.z
    }

    #[inline(always)]
    fn sides(&self) -> Sides<'a> {
        let from =
            self.vertices.last().copied().unwrap_or(FeatureVertex { at: DVec3::ZERO, id: 0 });
        Sides { from, rest: self.vertices.iter(), winding: 1f64.copysign(self.area) }
    }

    /// Which points are over the polygon.
    #[inline(always)]
    pub fn holds<S: Simd>(&self, simd: S, points: &Points<S>, tolerance: f64) -> mask64x4<S> {
        let mut is_inside = mask64x4::splat(simd, true);
        for side in self.sides() {
            is_inside &= points.outside(&side).simd_le(side.scaled(tolerance));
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
        for side in self.sides() {
            let (start, end, slack) =
                (from.outside(&side), to.outside(&side), side.scaled(tolerance));
            let (starts_out, ends_out) = (start.simd_gt(slack), end.simd_gt(slack));
            let crossing = start / (start - end);
            let exit = starts_out.select(missed, crossing.simd_gt(zero).select(crossing, zero));
            enter = (starts_out & crossing.simd_gt(enter)).select(crossing, enter);
            leave = (ends_out & exit.simd_lt(leave)).select(exit, leave);
        }
        (enter, leave)
    }

    /// The [number](as_lanes) of the vertex that is nearest to each point, and the squared distance.
    #[inline(always)]
    pub fn nearest_vertices<S: Simd>(&self, simd: S, points: &Points<S>) -> (f64x4<S>, f64x4<S>) {
        let (mut nearest, mut least) = (as_lanes(simd, 0), f64x4::splat(simd, f64::INFINITY));
        for &FeatureVertex { at, id } in self.vertices {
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
        let mut sides = self.sides();
        if self.vertices.len() == 2 {
            sides.next();
        }
        for side in sides {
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
