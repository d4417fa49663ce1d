//! Two triangles in 3D, by the separating axis test. Each query answers only where that is clear.

use super::cast::NoHit;
use super::sat::{SeparatingAxis, Witness};
use super::separation::{DistanceInput, Separation};
use crate::math::tolerance::{CLEAR_CUT_SINE_SQUARED, NEAR_CONTACT, TOUCHING};
use crate::math::{AxisOf, MapInline, TrianglePair, Wide, max, min, sqrt};
use crate::shapes::{Core, farthest};
use glam::DVec3;

/// The axis of least penetration, if they clearly cross.
#[inline(never)]
pub(super) fn penetration<W: Wide>(
    a: &[W; 3],
    b: &[W; 3],
    input: &DistanceInput,
) -> Result<SeparatingAxis<W>, NoHit> {
    let pair = TrianglePair::new(a, b);
    let of = shallowest_axis(&pair, input.max_distance, input.near_contact())?;
    let unit = pair.axis(of).normalized().ok_or(NoHit::TooCloseToCall)?;
    let [[p, q, r], [s, t, u]] = pair.vertices.map_inline(|it| it.map_inline(|it| it.dot(unit)));
    let ahead = min(min(p, q), r) - max(max(s, t), u);
    let behind = min(min(s, t), u) - max(max(p, q), r);
    let (distance, normal) =
        (max(ahead, behind), if ahead >= behind { unit } else { DVec3::ZERO - unit });
    let witness = match meeting_point(&pair, of, normal, normal * -distance, 0.0, input.tolerance) {
        Some(point) => Witness::OnB(b[0] + W::from_3d(point)),
        None => Witness::Beside(1, b[0]),
    };
    Ok(SeparatingAxis { distance, normal: W::from_3d(normal), witness })
}

/// Whether they overlap; `None` if they nearly touch.
#[inline(never)]
pub(super) fn clearly_overlap<W: Wide>(a: &[W; 3], b: &[W; 3]) -> Option<bool> {
    match shallowest_axis(&TrianglePair::new(a, b), 0.0, NEAR_CONTACT * magnitude(a, b)) {
        Ok(_) => Some(true),
        Err(NoHit::Miss) => Some(false),
        Err(NoHit::TooCloseToCall) => None,
    }
}

/// Where they part as `a` moves along a unit `way`, with minus that move for a distance. It is a miss if the distance
/// is more than `ceiling`.
#[inline(never)]
pub(crate) fn triangles_exit<W: Wide>(
    a: &[W; 3],
    b: &[W; 3],
    way: W,
    ceiling: f64,
) -> Result<Separation<W>, NoHit> {
    let pair = TrianglePair::new(a, b);
    let distances = pair.gaps_along(way.to_3d());
    let (distance, of) = AxisOf::largest(&distances);
    if distance > ceiling {
        return Err(NoHit::Miss);
    }
    let magnitude = magnitude(a, b);
    let (axis, near) = (pair.axis(of), NEAR_CONTACT * magnitude);
    // Where axes tie, the triangles part along a whole edge or face.
    let ties: usize = distances.iter().map(|&other| usize::from(other >= distance - near)).sum();
    let speed = axis.dot(way.to_3d());
    let is_steep = speed * speed > CLEAR_CUT_SINE_SQUARED * axis.length_squared();
    if !(ties == 1 && is_steep && are_plain(&pair)) {
        return Err(NoHit::TooCloseToCall);
    }
    let edges = pair.edges.as_flattened().iter();
    let shortest = sqrt(edges.fold(f64::INFINITY, |least, it| min(it.length_squared(), least)));
    let (offset, tolerance) = (way.to_3d() * -distance, TOUCHING * magnitude);
    let point =
        meeting_point(&pair, of, axis.facing(way.to_3d()), offset, near / shortest, tolerance)
            .ok_or(NoHit::TooCloseToCall)?;
    Ok(Separation { distance, normal: way, point: b[0] + W::from_3d(point) })
}

#[inline(always)]
fn magnitude<W: Wide>(a: &[W; 3], b: &[W; 3]) -> f64 {
    Core::Triangle(*a).max_abs() + Core::Triangle(*b).max_abs()
}

/// Whether neither is a sliver. Those may lie side by side, which none of the axes would show.
#[inline(always)]
fn are_plain(pair: &TrianglePair) -> bool {
    pair.edges.iter().all(|[first, second, _]| {
        first.cross(*second).length_squared()
            > CLEAR_CUT_SINE_SQUARED * first.length_squared() * second.length_squared()
    })
}

/// The axis along which they overlap least, if that is by more than `doubt`. It is a miss if they are that much more
/// than `max_distance` apart.
#[inline(always)]
fn shallowest_axis(pair: &TrianglePair, max_distance: f64, doubt: f64) -> Result<AxisOf, NoHit> {
    let ((square, of), beyond) =
        (AxisOf::largest(&pair.signed_square_gaps()), max_distance + doubt);
    // Rounding may choose the axis of parallel edges, but the gap along any axis is a true one.
    if square > beyond * beyond {
        return Err(NoHit::Miss);
    }
    let do_cross = square < -doubt * doubt && are_plain(pair);
    if do_cross { Ok(of) } else { Err(NoHit::TooCloseToCall) }
}

/// Where the features of an axis meet, once the first triangle has moved by `offset` to the side that `normal` is on.
/// The point must be in from their ends and edges by more than a `share` of them.
#[inline(never)]
fn meeting_point(
    pair: &TrianglePair,
    of: AxisOf,
    normal: DVec3,
    offset: DVec3,
    share: f64,
    tolerance: f64,
) -> Option<DVec3> {
    let (TrianglePair { vertices: [a, b], edges }, axis) = (pair, pair.axis(of));
    let is_over = |side: usize, point: DVec3| {
        let area =
            |edge: usize| edges[side][edge].cross(point - pair.vertices[side][edge]).dot(axis);
        min(min(area(0), area(1)), area(2)) > share * axis.length_squared()
    };
    match of {
        AxisOf::Face(0) => Some(b[farthest(b, normal)]).filter(|&it| is_over(0, it - offset)),
        AxisOf::Face(_) => Some(a[farthest(a, -normal)] + offset).filter(|&it| is_over(1, it)),
        AxisOf::Edges(of_a, of_b) => {
            let (ours, theirs, between) =
                (edges[0][of_a], edges[1][of_b], a[of_a] + offset - b[of_b]);
            let [on_a, on_b] = [theirs, ours]
                .map_inline(|edge| edge.cross(between).dot(axis) / axis.length_squared());
            let is_within = |along: f64| (share..=1.0 - share).contains(&along);
            let miss = between + ours * on_a - theirs * on_b;
            (is_within(on_a) && is_within(on_b) && miss.max_abs() <= tolerance)
                .then(|| b[of_b] + theirs * on_b)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::gjk_epa::gjk_epa;
    use super::super::separation::Need;
    use super::*;
    use crate::tree::tests::Random;

    /// By GJK and EPA, which use no separating axes.
    fn distance(a: &Core<DVec3>, b: &[DVec3; 3]) -> f64 {
        let input = DistanceInput::unbounded(Need::Separation, 4.0 * TOUCHING);
        gjk_epa(a, &Core::Triangle(*b), &input).unwrap().distance
    }

    #[test]
    fn clear_answers_agree_with_gjk() {
        let (mut random, mut crossings, mut exits) = (Random(1), 0, 0);
        for _ in 0..20_000 {
            let [a, b] = [(); 2].map(|_| [(); 3].map(|_| random.point::<DVec3>(3.0)));
            let between = distance(&Core::Triangle(a), &b);
            if let Some(overlap) = clearly_overlap(&a, &b) {
                assert_eq!(overlap, between < 0.0, "{a:?} {b:?}");
            }
            if let Ok(axis) =
                penetration(&a, &b, &DistanceInput::unbounded(Need::Separation, 4.0 * TOUCHING))
            {
                assert!((axis.distance - between).abs() < 1e-9, "{a:?} {b:?}");
                assert_eq!(clearly_overlap(&a, &b), Some(true));
                crossings += 1;
            }
            let Some(way) = (random.point::<DVec3>(3.0) - 1.0).normalized() else { continue };
            let Ok(exit) = triangles_exit(&a, &b, way, f64::INFINITY) else { continue };
            let moved = |more: f64| a.map(|vertex| vertex + way * (more - exit.distance));
            let point = Core::Point(exit.point);
            assert!(distance(&point, &moved(0.0)).max(distance(&point, &b)) < 1e-12, "{a:?} {b:?}");
            assert!(distance(&Core::Triangle(moved(1e-6)), &b) > 0.0, "{a:?} {b:?} {way}");
            let is_miss = |more: f64| {
                matches!(triangles_exit(&a, &b, way, exit.distance + more), Err(NoHit::Miss))
            };
            assert!(is_miss(-1e-9) && !is_miss(1e-9));
            exits += 1;
        }
        assert!(crossings > 2000 && exits > 2000, "{crossings} and {exits}");
    }

    #[test]
    fn edges_that_are_all_but_parallel_show_no_false_gap() {
        let b = [DVec3::ZERO, DVec3::X, DVec3::Y];
        let a = b.map(|vertex| vertex + DVec3::Z.cross(vertex) * 1e-170 + DVec3::Z * 0.01);
        let (square, _) = AxisOf::largest(&TrianglePair::new(&a, &b).signed_square_gaps());
        assert!((square - 1e-4).abs() < 1e-12, "{square}");
    }
}
