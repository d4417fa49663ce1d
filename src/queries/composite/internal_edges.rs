//! Which normals a composite really has.
//!
//! A piece on its own has normals all around it. In a composite most of those point into a
//! neighbour, and would cause ghost collisions. The rule is local: a normal is *active* at a point if no
//! piece through that point rises along it, and it does not lead into a solid. That is the idea of Jolt's
//! active edges (Rouwé, 2022), but it goes by geometry and not by shared indices. So it holds for repeated
//! vertices, T-junctions and any winding, and for a compound's children.

use super::midphase::{Candidate, any_candidate_around};
use super::solid::{encloses_by_mesh, holds};
use crate::math::tolerance::{
    ACTIVE_EDGE_SINE, EDGE_NORMAL_SINE, PROBE_INSET, PROBE_WELDS, WITNESS_ERROR,
};
use crate::math::{MapInline, Wide, clamp, min};
use crate::shapes::{Composite, Facet, Form, Interior, Piece, ShapeView};

/// Whether a unit `normal` is along the line of another, either way.
#[inline(always)]
pub(super) fn is_parallel<W: Wide>(normal: W, line: W) -> bool {
    (normal - line * 1f64.copysign(normal.dot(line))).max_abs() <= ACTIVE_EDGE_SINE
}

/// The unit normal on the front of a facet, unless it is so thin that rounding chose it.
#[inline(never)]
pub(super) fn front_of<W: Wide>(piece: &Piece<W>) -> Option<W> {
    piece.facet()?.normal_if_wider(piece.weld_tolerance())
}

/// Whether a unit `normal` is that of a facet whose front is known to face out of its solid.
#[inline(always)]
pub(super) fn is_out_of_face<W: Wide>(piece: &Piece<W>, normal: W) -> bool {
    matches!(piece.form, Form::Facet(_, Interior::Behind))
        && front_of(piece).is_some_and(|front| (front - normal).max_abs() <= ACTIVE_EDGE_SINE)
}

/// Whether `shape` has the unit `normal` at `point` on one of its pieces. A solver found them against
/// `against`, and is as precise as that piece lets it be.
#[inline(never)]
pub(super) fn is_active<W: Wide>(
    shape: &ShapeView<W>,
    piece: &Piece<W>,
    (point, normal): (W, W),
    against: &Piece<W>,
) -> bool {
    let ShapeView::Composite(composite) = shape else { return true };
    let weld = piece.weld_tolerance();
    let (point, normal, radius) = match &piece.form {
        Form::Facet(facet, interior) => match front_of(piece) {
            Some(front) if is_parallel(normal, front) => {
                return match (composite, interior) {
                    _ if composite.is_surface() => true,
                    (Composite::Mesh(_), Interior::Behind) => front.dot(normal) > 0.0,
                    _ => {
                        let on_face = point - front * front.dot(point - facet.vertices()[0]);
                        !holds(shape, inside_face(piece, on_face) + normal * (PROBE_WELDS * weld))
                    }
                };
            }
            _ if facet.rise(point, normal) > EDGE_NORMAL_SINE * piece.size() + 2.0 * weld => {
                return false;
            }
            _ => snap(facet, point, normal, weld),
        },
        Form::Leaf(_) => {
            let is_curved = |piece: &Piece<W>| piece.convex().is_some_and(|it| it.core.is_curved());
            let is_rough = is_curved(piece) || is_curved(against);
            let error =
                if is_rough { WITNESS_ERROR * min(piece.size(), against.size()) } else { 0.0 };
            (point, normal, weld + error + piece.tolerance(against))
        }
    };
    !any_rises(shape, piece, (point, normal), radius)
        && !encloses_by_mesh(shape, point + normal * (PROBE_WELDS * radius))
}

/// Whether another of a shape's pieces, within `radius` of a point on `piece`, rises along `normal`.
#[inline(never)]
pub(super) fn any_rises<W: Wide>(
    shape: &ShapeView<W>,
    piece: &Piece<W>,
    (point, normal): (W, W),
    radius: f64,
) -> bool {
    let is_higher = |other: Candidate<W>| match other.facet() {
        Some(facet) => facet.vertices().iter().any(|&vertex| {
            let spoke = vertex - point;
            spoke.dot(normal) > 2.0 * radius + ACTIVE_EDGE_SINE * spoke.max_abs()
        }),
        None => other
            .with_piece(|it| it.rise(point, normal) > 2.0 * radius + ACTIVE_EDGE_SINE * it.size()),
    };
    any_candidate_around(shape, (point, radius), |other| {
        other.key() != piece.key()
            && is_higher(other)
            && other.with_piece(|it| it.is_near(point, radius))
    })
}

/// A point of a facet, moved clear of its edges.
pub(super) fn inside_face<W: Wide>(piece: &Piece<W>, point: W) -> W {
    let inward = piece.center() - point;
    point + inward * min(PROBE_INSET * PROBE_WELDS * piece.weld_tolerance() / inward.max_abs(), 1.0)
}

/// The unit normal out of the solid at `point` on a facet. `None` on a surface, and for a facet that
/// is collapsed or has the solid on both sides or on neither.
#[inline(never)]
pub(crate) fn outward<W: Wide>(shape: &ShapeView<W>, piece: &Piece<W>, point: W) -> Option<W> {
    match piece.form {
        Form::Facet(_, Interior::Behind) => front_of(piece),
        Form::Facet(facet, Interior::EitherSide) => {
            let front = front_of(piece)?;
            let step = front * (PROBE_WELDS * piece.weld_tolerance());
            let on_face = point - front * front.dot(point - facet.vertices()[0]);
            // Another shell may cover some of the facet.
            let on_edges = facet.edges().flat_map(|(from, to)| [from, (from + to) * 0.5]);
            let is_on_facet = facet.is_inset(inside_face(piece, on_face), 0.0);
            is_on_facet.then_some(on_face).into_iter().chain(on_edges).find_map(|point| {
                let point = inside_face(piece, point);
                let [before, behind] =
                    [step, -step].map_inline(|step| encloses_by_mesh(shape, point + step));
                (before != behind).then_some(if behind { front } else { W::ZERO - front })
            })
        }
        _ => None,
    }
}

/// The vertex or edge of `facet` that `normal` belongs to, as a point exactly on it near `point` and the
/// normal made to fit it. Solvers for curved shapes leave both a little off.
fn snap<W: Wide>(facet: &Facet<W>, point: W, normal: W, weld: f64) -> (W, W, f64) {
    let top = facet.support(normal);
    let (mut snapped, mut least) = ((top, normal, weld), (top - point).length_squared());
    let close = ACTIVE_EDGE_SINE * facet.max_abs_from(top);
    if W::IS_2D || least <= close * close {
        return snapped;
    }
    for (from, to) in facet.edges() {
        let (way, drop) = (to - from, (top - from).dot(normal) + (top - to).dot(normal));
        let squared = way.length_squared();
        if drop * drop <= EDGE_NORMAL_SINE * EDGE_NORMAL_SINE * squared && squared > 0.0 {
            let on = from + way * clamp((point - from).dot(way) / squared, 0.0, 1.0);
            if (on - point).length_squared() < least {
                least = (on - point).length_squared();
                snapped = (on, normal.scaled_rejection(way).normalized().unwrap_or(normal), weld);
            }
        }
    }
    snapped
}
