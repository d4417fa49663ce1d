//! The manifolds of a ball on a composite that its centre is outside of.
//!
//! Every contact is then a closest point, and it is a ghost if a nearer piece passes through it. That
//! needs no clipping and no second search. Other balls take the general path.

use super::internal_edges::is_parallel;
use super::manifold::{Found, Grouping};
use super::pair::Pair;
use super::round::Round;
use crate::math::tolerance::COPLANAR_COSINE;
use crate::math::{Aabb, Wide};
use crate::queries::convex::{ContactPoints, NoHit, Separation, vertex_id};
use crate::shapes::{Facet, Part, Piece};
use smallvec::SmallVec;

/// Each contact is compared with the nearer ones, so more than this many take the general path.
const MAX_NEAR: usize = 64;

struct Near<'a, W: Wide> {
    at: Separation<W>,
    piece: Piece<'a, W>,
}

impl<'a, W: Wide> Round<'_, 'a, W> {
    /// Visits the manifolds of a ball, deepest first, and returns the least distance. If it gives an error, it has visited none.
    #[inline(never)]
    pub fn ball_manifolds(
        &self,
        margin: f64,
        grouping: Grouping,
        visit: &mut dyn FnMut(&Found<W>),
    ) -> Result<Option<f64>, NoHit> {
        let (mut all, mut order) = (SmallVec::<[Near<W>; MAX_NEAR]>::new(), [0; MAX_NEAR]);
        self.for_each_separation(margin, |found, at| {
            let mut place = Some(all.len()).filter(|&count| count < MAX_NEAR)?;
            let follows = |other: &Near<W>| {
                (other.at.distance, other.piece.key()) > (at.distance, found.key())
            };
            while place > 0 && follows(&all[usize::from(order[place - 1])]) {
                (order[place], place) = (order[place - 1], place - 1);
            }
            order[place] = all.len() as u8;
            all.push(Near { at: *at, piece: found.to_piece() });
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
}
