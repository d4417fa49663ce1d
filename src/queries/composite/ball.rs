//! A ball against a composite that its centre is outside of.
//!
//! Every contact is then a closest point, and it is a ghost if a nearer piece passes through it. That
//! needs no clipping and no second search. Other balls take the general path.

use super::internal_edges::{is_out_of_face, is_parallel};
use super::leaf;
use super::manifold::{Found, Grouping};
use super::midphase::{Candidate, for_each_candidate, near};
use super::pair::Pair;
use super::solid::encloses_by_mesh;
use crate::math::tolerance::{COPLANAR_COSINE, NEAR_CONTACT};
use crate::math::{Aabb, Wide, max, min, sqrt};
use crate::queries::convex::{self, ContactPoints, NoHit, Separation, vertex_id};
use crate::queries::with_parts::WithParts;
use crate::shapes::{ConvexProxy, Core, Facet, Part, Piece, STOP, ShapeView};
use smallvec::SmallVec;

/// Each contact is compared with the nearer ones, so more than this many take the general path.
const MAX_NEAR: usize = 64;

pub(super) struct Ball<'s, 'a, W: Wide> {
    shapes: [&'s ShapeView<'a, W>; 2],
    center: W,
    radius: f64,
}

/// Takes a piece and its separation, and returns the new margin, or gives up.
type NearVisitor<'v, 'a, W> = dyn FnMut(&Piece<'a, W>, &Separation<W>) -> Option<f64> + 'v;

struct Near<'a, W: Wide> {
    at: Separation<W>,
    piece: Piece<'a, W>,
}

impl<'s, 'a, W: Wide> Ball<'s, 'a, W> {
    /// `None` unless the first shape is a ball.
    #[inline(always)]
    pub fn new(shapes: [&'s ShapeView<'a, W>; 2]) -> Option<Self> {
        let ShapeView::Convex(ConvexProxy { core: Core::Point(center), radius }) = *shapes[0]
        else {
            return None;
        };
        Some(Self { shapes, center, radius })
    }

    #[inline(never)]
    pub fn deepest(&self, margin: f64) -> Result<WithParts<Separation<W>>, NoHit> {
        let mut nearest = None::<(Separation<W>, (Part, u8))>;
        self.for_each_near(margin, &mut |piece, at| {
            if nearest.is_none_or(|(best, key)| (at.distance, piece.key()) < (best.distance, key)) {
                nearest = Some((*at, piece.key()));
            }
            Some(at.distance)
        })?;
        let (value, (part, _)) =
            nearest.filter(|it| margin >= 0.0 || it.0.distance <= margin).ok_or(NoHit::Miss)?;
        Ok(WithParts { value, parts: [Part::default(), part] })
    }

    /// Visits the manifolds, deepest first, and returns the least distance. If it gives an error, it has visited none.
    #[inline(never)]
    pub fn manifolds(
        &self,
        margin: f64,
        grouping: Grouping,
        visit: &mut dyn FnMut(&Found<W>),
    ) -> Result<Option<f64>, NoHit> {
        let (mut all, mut order) = (SmallVec::<[Near<W>; MAX_NEAR]>::new(), [0; MAX_NEAR]);
        self.for_each_near(margin, &mut |piece, at| {
            let mut place = Some(all.len()).filter(|&count| count < MAX_NEAR)?;
            let follows = |other: &Near<W>| {
                (other.at.distance, other.piece.key()) > (at.distance, piece.key())
            };
            while place > 0 && follows(&all[usize::from(order[place - 1])]) {
                (order[place], place) = (order[place - 1], place - 1);
            }
            order[place] = all.len() as u8;
            all.push(Near { at: *at, piece: *piece });
            Some(margin)
        })?;
        let in_order = || order[..all.len()].iter().map(|&index| &all[usize::from(index)]);
        let mut reals = SmallVec::<[&Near<W>; MAX_NEAR]>::new();
        for (rank, near @ Near { at, piece }) in in_order().enumerate() {
            let is_grouped = |real: &&Near<W>| match grouping {
                Grouping::ByParts => real.piece.part == piece.part,
                Grouping::ByPatch => real.at.normal.dot(at.normal) >= COPLANAR_COSINE,
            };
            if margin < 0.0 && at.distance > margin
                || rank > 0 && !self.is_real(near, &reals, &mut in_order().take(rank))
            {
                continue;
            }
            if !reals.iter().any(is_grouped) {
                let value = ContactPoints::single(*at, vertex_id(0, 0));
                visit(&Found { value, parts: [Part::default(), piece.part] });
            }
            reals.push(near);
        }
        Ok(reals.first().map(|deepest| deepest.at.distance))
    }

    /// Whether a contact is real, given the `nearer` ones and the `reals` among those.
    #[inline(always)]
    fn is_real<'n>(
        &self,
        Near { at, piece }: &Near<'a, W>,
        reals: &[&Near<'a, W>],
        nearer: &mut impl Iterator<Item = &'n Near<'a, W>>,
    ) -> bool
    where
        'a: 'n,
    {
        let weld = piece.weld_tolerance();
        let is_twin = |other: &Near<W>| is_parallel(at.normal, other.at.normal);
        if reals.iter().any(|real| is_twin(real) && (real.at.point - at.point).max_abs() <= weld) {
            return true;
        }
        let around = Aabb::from_center(at.point, W::splat(weld));
        let passes_through = |other: &Piece<W>| {
            other.bounds().overlaps(&around)
                && (other.facet().is_some_and(Facet::is_aligned) || other.is_near(at.point, weld))
        };
        if nearer.any(|other| !is_twin(other) && passes_through(&other.piece)) {
            return false;
        }
        let pair = Pair { shapes: self.shapes, own: &Piece::whole(self.shapes[0]), other: piece };
        !reals.iter().any(|real| pair.is_hidden_by(&real.at, at.normal)) && pair.is_active(at)
    }

    /// Offers the separation from each piece within `margin`.
    #[inline(never)]
    fn for_each_near(
        &self,
        mut margin: f64,
        visit: &mut NearVisitor<'_, 'a, W>,
    ) -> Result<(), NoHit> {
        let Self { shapes: [_, composite], center, radius } = *self;
        let (reach, mut is_clear) = (max(margin, 0.0), true);
        let search = near(&Aabb::from_center(center, W::splat(radius)), reach);
        margin = reach;
        let mut lowest = f64::INFINITY;
        let mut is_outside = false;
        let doubt = NEAR_CONTACT * (center.max_abs() + radius);
        for_each_candidate(composite, &search, reach, &mut |found| {
            if let Some(at) = &self.separation(found, margin + doubt) {
                found.with_piece(|piece| {
                    // Whether it touches, is within the margin, and has its centre outside must all be clear.
                    let closest_call = min(at.distance.abs(), (at.distance - reach).abs());
                    let is_plain = min(closest_call, at.distance + radius)
                        > doubt + NEAR_CONTACT * piece.max_abs();
                    match is_plain.then(|| visit(piece, at)).flatten() {
                        Some(lower) => margin = min(lower, margin),
                        None => is_clear = false,
                    }
                    if at.distance < lowest {
                        (lowest, is_outside) = (
                            at.distance,
                            matches!(found, Candidate::Facet(..))
                                && is_out_of_face(piece, at.normal),
                        );
                    }
                });
            }
            if is_clear { max(margin, 0.0) } else { STOP }
        });
        if is_clear && (is_outside || !encloses_by_mesh(composite, center)) {
            Ok(())
        } else {
            Err(NoHit::TooCloseToCall)
        }
    }

    #[inline(always)]
    fn separation(&self, found: Candidate<W>, margin: f64) -> Option<Separation<W>> {
        let ball = ConvexProxy { core: Core::Point(self.center), radius: self.radius };
        let Some(facet) = found.facet() else {
            return found
                .with_piece(|it| leaf::signed_distance(self.shapes[0], &it.view(), margin));
        };
        let (bounds, reach) = (facet.bounds(), self.radius + margin);
        let point = self.center.max(bounds.min).min(bounds.max);
        let squared = (self.center - point).length_squared();
        if squared > reach * reach {
            return None;
        } else if facet.is_aligned() {
            let normal = (self.center - point).normalized().unwrap_or(W::ZERO);
            return Some(Separation { distance: sqrt(squared) - self.radius, normal, point });
        }

        let simplex = match *facet.vertices() {
            [a, b] if W::IS_2D => Core::Segment([a, b]),
            [a, b, c] if W::IS_3D => Core::Triangle([a, b, c]),
            _ => return convex::signed_distance(&ball, &facet.proxy(), margin),
        };
        convex::ball_signed_distance(&ball, &ConvexProxy::sharp(simplex), margin)
    }
}
