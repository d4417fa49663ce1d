//! Two triangles that cross in 3D, by the separating axis test: their normals, and the nine cross products
//! of their edges.

use super::cast::NoHit;
use super::sat::{SeparatingAxis, Witness};
use super::separation::DistanceInput;
use super::simplex::triangle_normal;
use crate::math::tolerance::CLEAR_CUT_SINE_SQUARED;
use crate::math::{Best, MapInline, Wide, max, min};
use crate::shapes::farthest;

/// The axis of least penetration, if they clearly cross.
#[inline(never)]
pub(super) fn penetration<W: Wide>(
    a: &[W; 3],
    b: &[W; 3],
    input: &DistanceInput,
) -> Result<SeparatingAxis<W>, NoHit> {
    let points = [a, b].map_inline(|triangle| triangle.map_inline(|point| point - b[0]));
    let edges = points.map_inline(|[p, q, r]| [q - p, r - q, p - r]);
    let faces = points.map_inline(|[p, q, r]| triangle_normal(p, q, r));
    let axis = |index: usize| {
        if index < 2 {
            faces[index]
        } else {
            edges[0][(index - 2) / 3 % 3].cross(edges[1][(index - 2) % 3])
        }
    };
    // The separation along an axis and against it, times its length.
    let gaps = |axis: W| {
        let [[p, q, r], [s, t, u]] =
            points.map_inline(|corners| corners.map_inline(|it| it.dot(axis)));
        [min(min(p, q), r) - max(max(s, t), u), min(min(s, t), u) - max(max(p, q), r)]
    };
    // Slivers may lie side by side, which none of these axes would show.
    let is_plain = |side: usize| {
        faces[side].length_squared()
            > CLEAR_CUT_SINE_SQUARED
                * edges[side][0].length_squared()
                * edges[side][1].length_squared()
    };
    if !(is_plain(0) && is_plain(1)) {
        return Err(NoHit::TooCloseToCall);
    }
    let (mut best, near) = (Best::NONE, input.near_contact());
    for index in 0..11 {
        let axis = axis(index);
        let [ahead, behind] = gaps(axis);
        best.consider(max(ahead, behind) * max(ahead, behind).abs() / axis.length_squared(), index);
        if best.0 >= -near * near {
            // Rounding may choose the axis of parallel edges, but the gap along any axis is a true one.
            let beyond = input.max_distance + near;
            return Err(if best.0 > beyond * beyond { NoHit::Miss } else { NoHit::TooCloseToCall });
        }
    }
    let unit = axis(best.1).normalized().ok_or(NoHit::TooCloseToCall)?;
    let [ahead, behind] = gaps(unit);
    let (distance, normal) =
        (max(ahead, behind), if ahead >= behind { unit } else { W::ZERO - unit });

    let is_over = |side: usize, point: W| {
        (0..3)
            .all(|edge| edges[side][edge].cross(point - points[side][edge]).dot(faces[side]) > 0.0)
    };
    let on_b = match best.1 {
        0 => Some(points[1][farthest(&points[1], normal)]).filter(|&point| is_over(0, point)),
        1 => Some(points[0][farthest(&points[0], -normal)] - normal * distance)
            .filter(|&point| is_over(1, point)),
        index => {
            let (of_a, of_b) = ((index - 2) / 3 % 3, (index - 2) % 3);
            let between = points[0][of_a] - normal * distance - points[1][of_b];
            let across = edges[0][of_a].cross(edges[1][of_b]);
            let [on_a, on_b] = [edges[1][of_b], edges[0][of_a]]
                .map_inline(|edge| edge.cross(between).dot(across) / across.length_squared());
            let miss = between + edges[0][of_a] * on_a - edges[1][of_b] * on_b;
            let do_cross = (0.0..=1.0).contains(&on_a)
                && (0.0..=1.0).contains(&on_b)
                && miss.max_abs() <= input.tolerance;
            do_cross.then(|| points[1][of_b] + edges[1][of_b] * on_b)
        }
    };
    let witness = on_b.map_or(Witness::Beside(1, b[0]), |point| Witness::OnB(b[0] + point));
    Ok(SeparatingAxis { distance, normal, witness })
}
