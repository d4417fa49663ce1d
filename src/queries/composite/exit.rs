//! Where two pieces part, if one moves along a given direction.

use super::internal_edges::front_of;
use super::leaf;
use super::pair::Pair;
use crate::math::tolerance::{ACTIVE_EDGE_SINE, PROBE_WELDS, THIN_SHAPE};
use crate::math::{Wide, max, min};
use crate::queries::convex::{self, CastInput, NoHit, Separation, TimeOfImpact};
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
    let quick = match (triangle(own), triangle(other)) {
        (Some(own), Some(other)) if const { W::IS_3D } => {
            convex::triangles_exit(&own, &other, normal, ceiling)
        }
        _ => Err(NoHit::TooCloseToCall),
    };
    if let Err(NoHit::Miss) = quick {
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
    let impact = match quick {
        Ok(exit) => TimeOfImpact::at(height + (exit.distance - level), exit),
        Err(_) => fall(own, other)?,
    };
    let beyond = impact.travelled - height;
    let distance = if beyond.abs() <= 4.0 * tolerance - 3.0 * (own.noise() + other.noise()) {
        level
    } else {
        level + beyond
    };
    if distance >= ceiling {
        return None;
    }
    let is_graze = if pair.are_solid_facets() {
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
