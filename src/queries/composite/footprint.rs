//! A convex piece's points on a plane, and their shares on the pieces in that plane.

use super::midphase::Candidate;
use crate::math::tolerance::LEVEL_SINE;
use crate::math::{Aabb, Wide};
use crate::queries::convex::{self, ContactPoint, ContactPoints, PolygonClipper, Separation};
use crate::shapes::{ConvexProxy, Part, Plane, ShapeView};

pub(super) struct Footprint<W: Wide> {
    /// The piece's separation from the plane.
    pub lowest: Separation<W>,
    pub points: ContactPoints<W>,
    margin: f64,
}

impl<W: Wide> Footprint<W> {
    #[inline(always)]
    pub fn new(own: &ConvexProxy<W>, lowest: Separation<W>, margin: f64) -> Self {
        let plane = Plane { point: lowest.point, normal: lowest.normal };
        Self { lowest, points: convex::plane_manifold(own, &plane, &lowest, margin), margin }
    }

    /// Visits the points on each of `count` others, which may be `slack` from where they were meant to be.
    #[inline(never)]
    pub fn clip<'c, 'a: 'c>(
        &self,
        own: &ConvexProxy<W>,
        (count, other): (usize, &dyn Fn(usize) -> Candidate<'c, 'a, W>),
        slack: f64,
        visit: &mut dyn FnMut(usize, &ContactPoints<W>),
    ) {
        let Self { lowest, points, margin } = self;
        let reach = Aabb::around(points.iter().map(|point| point.point)).grown(4.0 * slack);
        let mut clip_all = |mut clipper: Option<&mut PolygonClipper<W>>| {
            for (index, other) in (0..count).map(|index| (index, other(index))) {
                // A child may only touch the plane with an edge, and bear the points well below it.
                if points.len() <= 2 && other.facet().is_some() && !reach.overlaps(&other.bounds())
                {
                    continue;
                }
                let clip_to =
                    |other: &ConvexProxy<W>| convex::clipped_manifold(own, other, lowest, *margin);
                let mut clipped = ContactPoints::new(lowest.normal);
                match (&**points, other.facet(), &mut clipper) {
                    ([only], ..) if other.with_piece(|it| it.is_under(only.point)) => {
                        clipped = *points
                    }
                    ([_], ..) => continue,
                    (_, Some(facet), Some(clip)) => clip(facet.vertices(), &mut clipped),
                    (_, Some(facet), None) => clipped = clip_to(&facet.outline()),
                    (_, None, _) => match other.with_piece(|it| it.convex().map(clip_to)) {
                        Some(on_child) => clipped = on_child,
                        None => continue,
                    },
                }
                visit(index, &clipped);
            }
        };
        let is_shared = points.len() > 1 && count > 1;
        if !(W::IS_3D
            && is_shared
            && convex::clip_to_polygons(own, lowest, *margin, &mut |clip| clip_all(Some(clip)))
                .is_some())
        {
            clip_all(None);
        }
    }
}

/// Whether a point is so nearly level with the `deepest` that the shapes have its normal there too.
#[inline(always)]
pub(super) fn is_level<W: Wide>(
    point: &ContactPoint<W>,
    deepest: &Separation<W>,
    slack: f64,
) -> bool {
    point.distance - deepest.distance
        <= LEVEL_SINE * (point.point - deepest.point).max_abs() + slack
}

/// Makes the ids of a manifold differ from piece to piece, given the pieces' keys. A vertex of a convex shape keeps its id,
/// so that it holds as the shape slides across internal edges.
#[inline(always)]
pub(super) fn labeller<W: Wide>(
    shapes: [&ShapeView<W>; 2],
    keys: [(Part, u8); 2],
    starts_with_half_space: bool,
) -> impl Fn(u32) -> u32 {
    let mix = |name: u32, number: u32| name.wrapping_mul(41).wrapping_add(number);
    let name = |side: usize| {
        let (part, facet) = keys[side];
        let name = mix(mix(mix(part.index, part.leaf), part.facet), u32::from(facet));
        matches!(shapes[side], ShapeView::Composite(_)).then_some(name)
    };
    // With a half-space, the low half is the other piece's.
    let (names, turn) = ([name(0), name(1)], if starts_with_half_space { 16 } else { 0 });
    move |id| {
        let label = |side: usize| {
            let code = id.rotate_left(turn) >> (16 * side) & 0xffff;
            names[side].filter(|_| code > 0).map_or(code, |name| mix(name, code) % 0xffff + 1)
        };
        label(1) << 16 | label(0)
    }
}
