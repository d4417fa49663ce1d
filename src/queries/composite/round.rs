//! A ball, a capsule or a rounded polytope, against a composite that its core is outside of.
//!
//! Each separation is then between closest points, and the least of them is on no internal edge. That
//! needs no lists and no second search. A shape that is sunk to its core takes the general path.

use super::face::{OverFace, is_beside};
use super::leaf;
use super::midphase::{Candidate, for_each_near};
use super::solid::encloses_by_mesh;
use crate::math::tolerance::{ACTIVE_EDGE_SINE, NEAR_CONTACT, SLIVER_FACE, TOUCHING};
use crate::math::{Wide, max, min, sqrt};
use crate::queries::convex::{self, NoHit, Separation};
use crate::queries::with_parts::WithParts;
use crate::shapes::{ConvexProxy, Core, Facet, Interior, Part, STOP, ShapeView};

pub(super) struct Round<'s, 'a, W: Wide> {
    pub shapes: [&'s ShapeView<'a, W>; 2],
    own: &'s ConvexProxy<'a, W>,
}

impl<'s, 'a, W: Wide> Round<'s, 'a, W> {
    /// `None` unless the first shape is a point, or has a radius around a core that is not curved.
    #[inline(always)]
    pub fn new(shapes: [&'s ShapeView<'a, W>; 2]) -> Option<Self> {
        let ShapeView::Convex(own) = shapes[0] else { return None };
        let round = Self { shapes, own };
        (round.is_ball() || own.radius > 0.0 && !own.core.is_curved()).then_some(round)
    }

    #[inline(always)]
    pub fn is_ball(&self) -> bool {
        matches!(self.own.core, Core::Point(_))
    }

    #[inline(never)]
    pub fn deepest(&self, margin: f64) -> Result<WithParts<Separation<W>>, NoHit> {
        let mut nearest = None::<(Separation<W>, (Part, u8))>;
        self.for_each_separation(margin, |found, at| {
            if nearest.is_none_or(|(best, key)| (at.distance, found.key()) < (best.distance, key)) {
                nearest = Some((*at, found.key()));
            }
            Some(at.distance)
        })?;
        let (value, (part, _)) =
            nearest.filter(|it| margin >= 0.0 || it.0.distance <= margin).ok_or(NoHit::Miss)?;
        Ok(WithParts { value, parts: [Part::default(), part] })
    }

    /// Offers each candidate within `margin`, with its separation. `visit` returns the new margin, or gives up.
    #[inline(always)]
    pub fn for_each_separation(
        &self,
        margin: f64,
        mut visit: impl FnMut(Candidate<'_, 'a, W>, &Separation<W>) -> Option<f64>,
    ) -> Result<(), NoHit> {
        let Self { shapes: [shape, composite], own } = *self;
        let (reach, bounds) = (max(margin, 0.0), shape.bounds());
        let (mut margin, mut lowest, mut is_clear, mut is_outside) =
            (reach, f64::INFINITY, true, false);
        let doubt = NEAR_CONTACT * (own.core.max_abs() + own.radius);
        for_each_near(own, &bounds, composite, reach, |found| {
            if let Some(at) = &self.separation(found, margin + doubt) {
                // Whether it touches, is within the margin, and has its core outside must all be clear.
                let closest_call = min(at.distance.abs(), (at.distance - reach).abs());
                let is_plain = min(closest_call, at.distance + own.radius)
                    > doubt + NEAR_CONTACT * found.max_abs();
                match is_plain.then(|| visit(found, at)).flatten() {
                    Some(lower) => margin = min(lower, margin),
                    None => is_clear = false,
                }
                if at.distance < lowest {
                    lowest = at.distance;
                    is_outside = found.interior() == Some(Interior::Behind)
                        && found
                            .facet()
                            .and_then(|facet| facet.steady_normal(SLIVER_FACE))
                            .is_some_and(|front| (front - at.normal).max_abs() <= ACTIVE_EDGE_SINE);
                }
            }
            if is_clear { max(margin, 0.0) } else { STOP }
        });
        if is_clear && (is_outside || !encloses_by_mesh(composite, own.core.inner_point())) {
            Ok(())
        } else {
            Err(NoHit::TooCloseToCall)
        }
    }

    #[inline(always)]
    fn separation(&self, found: Candidate<W>, margin: f64) -> Option<Separation<W>> {
        match (found.facet(), &self.own.core) {
            (None, _) => {
                found.with_piece(|it| leaf::signed_distance(self.shapes[0], &it.view(), margin))
            }
            (Some(facet), &Core::Point(center)) => {
                ball_separation(center, self.own.radius, facet, margin)
            }
            (Some(facet), _) => facet_separation(self.own, facet, margin),
        }
    }
}

#[inline(always)]
fn ball_separation<W: Wide>(
    center: W,
    radius: f64,
    facet: &Facet<W>,
    margin: f64,
) -> Option<Separation<W>> {
    let ball = ConvexProxy { core: Core::Point(center), radius };
    // What is within the rounding of a huge facet touches it.
    let (bounds, reach) =
        (facet.bounds(), radius + margin + TOUCHING * 4.0 * facet.magnitudes().sum());
    let point = center.max(bounds.min).min(bounds.max);
    let squared = (center - point).length_squared();
    if squared > reach * reach {
        return None;
    } else if facet.is_aligned() {
        let normal = (center - point).normalized().unwrap_or(W::ZERO);
        return Some(Separation { distance: sqrt(squared) - radius, normal, point });
    }
    let simplex = match *facet.vertices() {
        [a, b] if W::IS_2D => Core::Segment([a, b]),
        [a, b, c] if W::IS_3D => Core::Triangle([a, b, c]),
        _ => return convex::signed_distance(&ball, &facet.proxy(), margin),
    };
    convex::ball_signed_distance(&ball, &ConvexProxy::sharp(simplex), margin)
}

#[inline(never)]
fn facet_separation<W: Wide>(
    shape: &ConvexProxy<W>,
    facet: &Facet<W>,
    margin: f64,
) -> Option<Separation<W>> {
    if is_beside(shape, facet, margin) {
        return None;
    }
    match OverFace::new_out_of_line(shape, facet) {
        Some(over) if over.is_beyond(margin) => None,
        Some(over) if over.is_contact(margin) => Some(over.separation()),
        _ => convex::signed_distance(shape, &facet.proxy(), margin),
    }
}
