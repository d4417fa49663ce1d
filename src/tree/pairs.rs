//! The overlapping pairs of items, between two trees or within one.

use super::nodes::{Lanes, Probe};
use super::{Bounds, Child, ROOT, Tree};
use crate::math::{Aabb, Frame, Wide, max, with_simd};
use core::ops::ControlFlow;
use fearless_simd::Simd;

/// The relative slack on a box that is carried between trees: well above the rounding of doing so.
const SLACK: f64 = 64.0 * f64::EPSILON;

type Visit<'a> = dyn FnMut(usize, usize) -> ControlFlow<()> + 'a;

impl<W: Wide> Tree<W> {
    /// Offers each `(own item, other's item)` whose boxes are within `margin` of each other, once
    /// `frame` has placed `other` in this tree's space, until `visit` breaks.
    ///
    /// With the identity, no margin and boxes that came from `f32`, it offers exactly those.
    #[inline]
    pub fn pairs_with(
        &self,
        other: &Self,
        frame: &Frame<W>,
        margin: f64,
        mut visit: impl FnMut(usize, usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.pairs_with_dyn(other, frame, margin, &mut visit)
    }

    /// Offers each two items whose boxes overlap, once; exactly those if they came from `f32`.
    pub fn pairs(&self, visit: &mut dyn FnMut(usize, usize)) {
        let visit = &mut |a, b| {
            visit(a, b);
            ControlFlow::Continue(())
        };
        let mut search = Search { trees: [self, self], ways: None, visit };
        let _ = with_simd!(simd => search.within(simd));
    }

    fn pairs_with_dyn(
        &self,
        other: &Self,
        frame: &Frame<W>,
        margin: f64,
        visit: &mut Visit<'_>,
    ) -> ControlFlow<()> {
        let same_space = *frame == Frame::IDENTITY && margin == 0.0 && self.anchor == other.anchor;
        let ways =
            (!same_space).then(|| [(frame.inverse(), margin / frame.scale), (*frame, margin)]);
        let mut search = Search { trees: [self, other], ways, visit };
        let lanes = self.nodes.get(ROOT).occupied();
        with_simd!(simd => search.between(simd, ROOT, lanes, ROOT))
    }
}

struct Search<'a, W: Wide> {
    trees: [&'a Tree<W>; 2],
    /// The frame and margin that take a box from each tree to the other, unless it needs none.
    ways: Option<[(Frame<W>, f64); 2]>,
    visit: &'a mut Visit<'a>,
}

impl<W: Wide> Search<'_, W> {
    /// A box of tree `from`, as the other tree sees it.
    #[inline(always)]
    fn carry(&self, from: usize, bounds: Bounds) -> Bounds {
        match &self.ways {
            None => bounds,
            Some(ways) => carry(&bounds, self.trees[from], &ways[from], self.trees[1 - from]),
        }
    }

    /// Every pair has one lowest node above it, in two of whose lanes it lies.
    #[inline(always)]
    fn within<S: Simd>(&mut self, simd: S) -> ControlFlow<()> {
        for node in self.trees[0].nodes.all() {
            for lane in node.occupied() {
                let bounds = node.lane(lane);
                let later =
                    Lanes::of(node.overlaps(simd, &Probe::new(simd, &bounds))).0 & !1 << lane;
                for hit in Lanes(later) {
                    self.meet(
                        simd,
                        (node.child(lane), &bounds),
                        (node.child(hit), &node.lane(hit)),
                    )?;
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// Pairs some `lanes` of a node of the first tree with all of a node of the second.
    fn between<S: Simd>(
        &mut self,
        simd: S,
        first: u32,
        lanes: Lanes,
        second: u32,
    ) -> ControlFlow<()> {
        simd.vectorize(
            #[inline(always)]
            || {
                let (first, second) =
                    (self.trees[0].nodes.get(first), self.trees[1].nodes.get(second));
                for lane in lanes {
                    let bounds = self.carry(0, first.lane(lane));
                    for hit in Lanes::of(second.overlaps(simd, &Probe::new(simd, &bounds))) {
                        self.meet(
                            simd,
                            (first.child(lane), &bounds),
                            (second.child(hit), &second.lane(hit)),
                        )?;
                    }
                }
                ControlFlow::Continue(())
            },
        )
    }

    /// Pairs what is in two overlapping lanes. Both boxes are in the second tree's space.
    #[inline(always)]
    fn meet<S: Simd>(
        &mut self,
        simd: S,
        (first, first_bounds): (Child, &Bounds),
        (second, second_bounds): (Child, &Bounds),
    ) -> ControlFlow<()> {
        let (a, b) = (first.index(), second.index());
        match (first.is_item(), second.is_item()) {
            (true, true) => (self.visit)(a as usize, b as usize),
            (true, false) => self.trees[1]
                .overlapping_below(b, first_bounds, &mut |item| (self.visit)(a as usize, item)),
            (false, true) => {
                let bounds = self.carry(1, *second_bounds);
                self.trees[0]
                    .overlapping_below(a, &bounds, &mut |item| (self.visit)(item, b as usize))
            }
            (false, false) => {
                let probe = Probe::new(simd, &self.carry(1, *second_bounds));
                self.between(
                    simd,
                    a,
                    Lanes::of(self.trees[0].nodes.get(a).overlaps(simd, &probe)),
                    b,
                )
            }
        }
    }
}

fn carry<W: Wide>(
    bounds: &Bounds,
    from: &Tree<W>,
    (frame, margin): &(Frame<W>, f64),
    to: &Tree<W>,
) -> Bounds {
    let local = from.anchor.restore(bounds);
    let size = max(local.min.magnitude(), local.max.magnitude()) * frame.scale;
    let placed = frame
        .bounds(&local)
        .grown(margin + (size + frame.translation.magnitude() + margin) * SLACK);
    // An infinite box or a scale of zero gives NaN, and could be anywhere.
    let everywhere = Aabb::new(W::splat(f64::NEG_INFINITY), W::splat(f64::INFINITY));
    to.anchor.enclose(if placed.is_ordered() { &placed } else { &everywhere })
}
