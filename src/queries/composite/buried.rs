//! What of one shape is inside the other's solid. It may touch no facet there, and so show in no pair's contact.

use super::contact::{Contacts, PairContact, Status};
use super::internal_edges::is_out_of_face;
use super::solid::{buried_piece, encloses_by_mesh, has_buried_piece, holds_deeply};
use crate::math::tolerance::{PROBE_WELDS, SHALLOW};
use crate::math::{MapInline, Wide, min};
use crate::shapes::{Composite, Piece, ShapeView};

impl<'a, W: Wide> Contacts<'_, 'a, W> {
    /// Whether a piece's middle is in the other shape, where the contacts may not show it.
    #[inline(always)]
    pub fn has_buried(&self) -> bool {
        let ShapeView::Convex(own) = self.shapes[0] else { return has_buried_piece(self.shapes) };
        let is_plainly_out = || match self.cores_meet {
            // Moving out of real contacts frees a convex shape that touches nothing else.
            true => {
                self.ways_out().next().is_some()
                    && !self.pairs.iter().any(|pair| pair.is_ghost() && pair.touches())
            }
            false => self
                .nearest
                .map(|index| &self.pairs[index])
                .is_some_and(|it| is_out_of_face(&it.other, it.at.normal)),
        };
        !(matches!(self.shapes[1], ShapeView::Composite(Composite::Mesh(_))) && is_plainly_out())
            && encloses_by_mesh(self.shapes[1], own.core.inner_point())
    }

    /// Whether a thin piece may go deeper than the contacts show: a convex shape past a crease, or a composite's piece
    /// at any pair that is submerged.
    pub fn may_hide_a_tip(&self) -> bool {
        let is_submerged = |index: usize| {
            self.pairs[index].touches() && self.pair(index).is_submerged(&self.pairs[index].at)
        };
        match self.shapes[0] {
            ShapeView::Convex(own) => !self.creases.is_empty() && own.may_be_thin(),
            _ => (0..self.pairs.len()).any(is_submerged),
        }
    }

    /// The side, the piece and a point of something that no real contact takes out of the other shape.
    pub fn still_buried(&self) -> Option<(usize, Piece<'a, W>, W)> {
        let has_solid = |shape: &&ShapeView<W>| matches!(shape, ShapeView::Composite(it) if it.has_solid_mesh());
        if !self.shapes.iter().any(has_solid) {
            return None;
        }
        (0..2)
            .find_map(|side| {
                let is_wanted = |point| self.stays_buried(side, point);
                let (piece, point) =
                    buried_piece(self.shapes[side], self.shapes[1 - side], &is_wanted)?;
                Some((side, piece, point))
            })
            .or_else(|| (0..self.pairs.len()).find_map(|index| self.buried_tip(index)))
    }

    /// A thin piece may enter a solid near an edge, and reach much deeper than the facets there show.
    #[inline(never)]
    fn buried_tip(&self, index: usize) -> Option<(usize, Piece<'a, W>, W)> {
        let (pair, PairContact { at: exit, status, .. }) = (self.pair(index), &self.pairs[index]);
        let may_hide = match status {
            Status::Stuck => exit.distance >= -pair.slack() || pair.is_submerged(exit),
            // Where a real contact is submerged, its own piece stands for the many ghosts around it.
            Status::Ghost => !self.is_submerged && exit.distance < 0.0 && pair.is_submerged(exit),
            _ => {
                self.planes.contains(&index)
                    && (!pair.is_behind(exit, pair.slack()) || pair.is_submerged(exit))
            }
        };
        if !may_hide {
            return None;
        }
        // Where solids coincide, no facet is inside the other, but what is just behind one is.
        if exit.distance >= -pair.slack()
            && pair.other.solid_facet().is_some()
            && let Some(inset) = pair.inset(0, PROBE_WELDS * pair.probe_depth(), exit.point)
            && self.stays_buried(0, inset.center())
        {
            return Some((0, *pair.own, inset.center()));
        }
        for (side, inward, start) in
            [(0, -exit.normal, exit.point_on_a()), (1, exit.normal, exit.point)]
        {
            let piece = pair.pieces()[side];
            for &way in [inward].iter().chain(W::SIGNED_AXES) {
                let Some(tip) = piece.support(way) else { break };
                for point in
                    [1.0, 0.5, 0.25, 0.75].map_inline(|share| start + (tip - start) * share)
                {
                    if encloses_by_mesh(self.shapes[1 - side], point)
                        && holds_deeply(self.shapes[1 - side], point, pair.probe_depth())
                        && self.stays_buried(side, point)
                    {
                        return Some((side, *piece, point));
                    }
                }
            }
        }
        None
    }

    #[inline(never)]
    pub fn stays_buried(&self, side: usize, point: W) -> bool {
        let (solid, sign) = (self.shapes[1 - side], [-1.0, 1.0][side]);
        let touching = (0..self.pairs.len()).find(|&index| self.pairs[index].touches());
        let depth = touching.map_or(0.0, |index| self.pair(index).probe_depth());
        // A tilted shape's tip is a little deeper in a corner than any face there shows.
        let spare = if self.ways_out().nth(1).is_some() { 1.0 + SHALLOW } else { 1.0 };
        // A facet may also pass out of the solid front first, and leave its own solid where it was.
        let stays = |offset: W| {
            holds_deeply(solid, point + offset, depth)
                || offset != W::ZERO
                    && encloses_by_mesh(self.shapes[side], point - offset)
                    && holds_deeply(self.shapes[side], point - offset, depth)
        };
        stays(W::ZERO)
            && self.planes().all(|(_, at)| stays(at.normal * (sign * min(at.distance, 0.0))))
            && stays(self.joint_move(0.0) * (-sign * spare))
    }
}
