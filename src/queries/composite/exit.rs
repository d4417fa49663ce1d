//! Where two pieces part, if one moves along a given direction.

use super::internal_edges::front_of;
use super::leaf;
use super::pair::Pair;
use crate::math::tolerance::{ACTIVE_EDGE_SINE, PROBE_WELDS, THIN_SHAPE};
use crate::math::{MapInline, Wide, max, min};
use crate::queries::convex::{CastInput, Separation};
use crate::shapes::Piece;

/// Where the pieces part if the first moves only along `normal`: its distance is minus that move. `None` if
/// they do not meet on that line, or only graze.
#[inline(always)]
pub(super) fn exit_along<W: Wide>(pair: &Pair<W>, normal: W, near: W) -> Option<Separation<W>> {
    exit_below(pair, normal, near, f64::INFINITY)
}

/// [`exit_along`], if its distance is less than `ceiling`.
#[inline(never)]
pub(super) fn exit_below<W: Wide>(
    pair: &Pair<W>,
    normal: W,
    near: W,
    ceiling: f64,
) -> Option<Separation<W>> {
    let Pair { own, other, .. } = *pair;
    let triangle = |piece: &Piece<W>| <[W; 3]>::try_from(piece.facet()?.vertices()).ok();
    if ceiling.is_finite()
        && let (Some(own), Some(other)) = (triangle(own), triangle(other))
        && have_parted(&own, &other, normal, -ceiling)
    {
        return None;
    }
    let (level, tolerance) = (own.gap_along(other, normal, near), own.tolerance(other));
    // Lift the piece clear of the other, and cast it back.
    let span = own.width(normal) + other.width(normal);
    let spare = 256.0 * tolerance + 2.0 * PROBE_WELDS * pair.slack();
    let height = min(max(span, level.abs()), max(own.size(), other.size())) + spare;
    let cast = CastInput::new::<f64>(normal * -(2.0 * height + span))?;
    let fall = |own: &Piece<W>, other: &Piece<W>| {
        leaf::sweep(&own.translated(normal * (height - level)).view(), &cast, &other.view())
    };
    let impact = fall(own, other)?;
    let beyond = impact.travelled - height;
    let distance = if beyond.abs() <= 4.0 * tolerance - 3.0 * (own.noise() + other.noise()) {
        level
    } else {
        level + beyond
    };
    if distance >= ceiling {
        return None;
    }
    let is_graze = if own.solid_facet().and(other.solid_facet()).is_some() {
        let points = [impact.point + normal * distance, impact.point];
        let inset = |side: usize| pair.inset(side, PROBE_WELDS * pair.slack(), points[side]);
        inset(0).and_then(|own| fall(&own, other)).or_else(|| fall(own, &inset(1)?)).is_none()
    } else {
        // A thick piece goes past what it grazes, and a thin one past a facet that it runs along.
        let is_thick = |way: W| own.width(way) > THIN_SHAPE * tolerance;
        let runs_along = |front: W| front.dot(normal).abs() <= ACTIVE_EDGE_SINE && !is_thick(front);
        impact.graze.is_some_and(is_thick) || front_of(other).is_some_and(runs_along)
    };

    (!is_graze).then_some(Separation { distance, normal, point: impact.point })
}

/// Whether a separating axis shows that two triangles are apart for good, once `a` has moved `length` along `way`.
#[inline(never)]
fn have_parted<W: Wide>(a: &[W; 3], b: &[W; 3], way: W, length: f64) -> bool {
    let [ours, theirs] = [a, b].map_inline(|&[p, q, r]| [q - p, r - q, p - r]);
    let between = a[0] + way * length - b[0];
    let parts = |axis: W| {
        let axis = axis * 1f64.copysign(axis.dot(way));
        let low = min(min(ours[0].dot(axis), -ours[2].dot(axis)), 0.0);
        let high = max(max(theirs[0].dot(axis), -theirs[2].dot(axis)), 0.0);
        between.dot(axis) + low > high
    };
    let mut has_parted = parts(ours[0].cross(ours[1])) | parts(theirs[0].cross(theirs[1]));
    for edge in ours {
        has_parted |= parts(edge.cross(theirs[0]))
            | parts(edge.cross(theirs[1]))
            | parts(edge.cross(theirs[2]));
    }
    has_parted
}
