//! Whether a mesh contains a convex shape.

use super::point::holds;
use crate::math::tolerance::{INSIDE_PROBE, NEAR_CONTACT, TOUCHING};
use crate::math::{Wide, max, min, sort_by};
use crate::queries::convex::{self, separation_along_axis};
use crate::shapes::{ConvexProxy, Core, Facet, MeshView, any_region};
use alloc::vec::Vec;

/// Whether some of the space beside `outer`'s facets is in the solid `inner`.
pub(crate) fn has_gap_within<W: Wide>(outer: &MeshView<W>, inner: &MeshView<W>) -> bool {
    inner.is_solid()
        && outer.any_in(&inner.bounds(), |facet| {
            any_region(outer, facet, &mut |piece, step| {
                let center = piece.inner_point();
                let beside = [center + step * 16.0, center - step * 16.0];
                beside.into_iter().any(|point| inner.encloses(point) && !holds(outer, point))
            })
        })
}

/// Whether a convex shape lies within a solid mesh, or on a mesh's surface.
pub(crate) fn contains_convex<W: Wide>(outer: &MeshView<W>, proxy: &ConvexProxy<W>) -> bool {
    let bounds = proxy.bounds();
    // A slab that is thinner than the rounding of the facets near it could slip between them.
    let mut span = Span::of(proxy, 4.0 * INSIDE_PROBE * outer.bounds().max_abs());
    if span.dimensions < W::DIM {
        let mut flat = 0.0;
        outer.any_in(&bounds, |facet| {
            flat = max(4.0 * outer.rounding_of(facet), flat);
            false
        });
        span = Span::of(proxy, flat);
    }
    let rounding = |facet: &Facet<W>| {
        outer.rounding_of(facet) + 4.0 * TOUCHING * proxy.max_abs() + proxy.core.noise()
    };
    let cuts = |facet: &Facet<W>| {
        let is_cut =
            |by: ConvexProxy<W>| convex::signed_distance(proxy, &by, -rounding(facet)).is_some();
        // Where shells touch, a facet has the solid on both sides, and bounds nothing.
        is_cut(facet.proxy())
            && any_region(outer, facet, &mut |piece, step| {
                let center = piece.inner_point();
                !(outer.encloses(center + step) && outer.encloses(center - step))
                    && piece.proxies().any(is_cut)
            })
    };
    if span.dimensions == W::DIM {
        return outer.is_solid() && !outer.any_in(&bounds, cuts) && holds(outer, span.middle());
    }
    // A user's shape may be flat only within its noise, which the tests below are too fine for.
    if proxy.core.noise() > 0.0 && outer.is_solid() && outer.any_in(&bounds, cuts) {
        return false;
    }
    // What is flat may lie on the boundary, and can leave the shape without cutting a facet.
    let [a, b, c, _] = span.vertices;
    match span.dimensions {
        0 => holds(outer, a),
        1 => holds_segment(outer, a, b),
        _ => {
            let normal = (b - a).cross(c - a).normalized().unwrap_or(W::ZERO);
            let leaks =
                |facet: &Facet<W>| leaks_at(outer, facet, proxy, (a, normal), rounding(facet));
            // A needle has no plane to go by.
            holds(outer, span.middle())
                && holds_segment(outer, a, b)
                && !outer.any_in(&bounds, leaks)
        }
    }
}

/// Tests a point between each two places where the segment meets or leaves a facet.
fn holds_segment<W: Wide>(outer: &MeshView<W>, a: W, b: W) -> bool {
    let (segment, way, mut cuts) =
        (ConvexProxy::sharp(Core::Segment([a, b])), b - a, Vec::from([0.0, 1.0]));
    outer.any_in(&segment.bounds(), |facet| {
        let tolerance = outer.rounding_of(facet);
        let mut cut = |piece: &ConvexProxy<W>| {
            let separation = convex::signed_distance(&segment, piece, tolerance);
            cuts.extend(
                separation.map(|separation| (separation.point - a).dot(way) / way.length_squared()),
            );
            separation.is_some()
        };
        if cut(&facet.proxy()) {
            for (from, to) in facet.edges() {
                cut(&ConvexProxy::sharp(Core::Point(from)));
                cut(&ConvexProxy::sharp(Core::Segment([from, to])));
            }
            let (front, vertex) = (facet.normal().unwrap_or(W::ZERO), facet.vertices()[0]);
            cuts.push((vertex - a).dot(front) / way.dot(front));
        }
        false
    });
    cuts.retain(|fraction| (0.0..=1.0).contains(fraction));
    sort_by(&mut cuts, f64::total_cmp);
    let mut between = cuts
        .windows(2)
        .filter(|ends| ends[1] - ends[0] > NEAR_CONTACT)
        .map(|ends| a + way * ends[0].midpoint(ends[1]));
    // Rounding may put an end just beyond a corner that it is meant to be on.
    let is_near = |end: W| {
        let point = ConvexProxy::sharp(Core::Point(end));
        let reach = 4.0 * TOUCHING * max(a.max_abs(), b.max_abs());
        outer.any_in(&point.bounds().grown(reach), |facet| {
            convex::signed_distance(&point, &facet.proxy(), reach).is_some()
        })
    };
    between.all(|point| holds(outer, point))
        && [a, b].into_iter().all(|end| holds(outer, end) || is_near(end))
}

/// Whether the flat `proxy`, in the plane of a point and a normal, leaves `outer` beside `facet`.
fn leaks_at<W: Wide>(
    outer: &MeshView<W>,
    facet: &Facet<W>,
    proxy: &ConvexProxy<W>,
    (origin, normal): (W, W),
    rounding: f64,
) -> bool {
    let height = |point: W| {
        Some((point - origin).dot(normal)).filter(|height| height.abs() > rounding).unwrap_or(0.0)
    };
    // The outline of what the facet has in the plane: its edges there, or the line where it cuts it.
    let meets = facet.edges().filter_map(|(from, to)| match (height(from), height(to)) {
        (0.0, _) => Some(from),
        (start, end) => (min(start, end) < 0.0 && max(start, end) > 0.0)
            .then(|| from + (to - from) * (start / (start - end))),
    });
    let meets: smallvec::SmallVec<[W; 4]> = meets.collect();
    (0..meets.len()).any(|i| {
        let (from, to) = (meets[i], meets[(i + 1) % meets.len()]);
        let Some(aside) = normal.cross(to - from).normalized() else { return false };
        [aside, -aside].into_iter().any(|aside| {
            let step = aside * max(16.0 * rounding, from.distance(to) * NEAR_CONTACT);
            let enter = |from: W, to: W| {
                let ray = crate::shapes::RayInput::new(from + step, to - from, from.distance(to));
                convex::cast_ray(&ray, proxy).map(|hit| ray.at(hit.distance))
            };
            enter(from, to)
                .zip(enter(to, from))
                .is_some_and(|(first, last)| !holds(outer, (first + last) * 0.5))
        })
    })
}

/// Points of a shape that span it: one more than it has dimensions.
struct Span<W> {
    vertices: [W; 4],
    dimensions: usize,
}

impl<W: Wide> Span<W> {
    /// Any width up to `flat` counts as none.
    fn of(proxy: &ConvexProxy<W>, flat: f64) -> Self {
        let (size, tolerance) =
            (proxy.bounds().size(), flat + 4.0 * TOUCHING * proxy.max_abs() + proxy.core.noise());
        let width =
            |way: W| 2.0 * proxy.radius - separation_along_axis(&proxy.core, &proxy.core, way);
        let longest =
            (1..W::DIM).fold(0, |best, axis| if size[axis] > size[best] { axis } else { best });
        let mut span = Self { vertices: [proxy.support(-W::AXES[longest]); 4], dimensions: 0 };
        while span.dimensions < W::DIM {
            let [a, b, c, _] = span.vertices;
            let across = (b - a).any_perpendicular();
            let ways = match span.dimensions {
                0 => [W::AXES[longest]; 2],
                1 if W::IS_2D => [across; 2],
                1 => [across, (b - a).cross(across).normalized().unwrap_or(across)],
                _ => [(b - a).cross(c - a).normalized().unwrap_or(across); 2],
            };
            let way = if width(ways[1]) > width(ways[0]) { ways[1] } else { ways[0] };
            if width(way) <= tolerance {
                break;
            }
            let [high, low] = [proxy.support(way), proxy.support(-way)];
            span.dimensions += 1;
            span.vertices[span.dimensions] =
                if (high - a).dot(way) >= (a - low).dot(way) { high } else { low };
        }
        span
    }

    /// A point within the shape, clear of its boundary.
    fn middle(&self) -> W {
        let vertices = &self.vertices[..=self.dimensions];
        vertices.iter().fold(W::ZERO, |sum, &vertex| sum + vertex) / vertices.len() as f64
    }
}
