//! The contacts of two shapes, of which one or both are composites.
//!
//! Each near pair of pieces is collided. Its contact is *real* if both shapes have its normal (see
//! `internal_edges`), and otherwise a *ghost*. Moving out of the real contacts nearly always frees the
//! ghosts too. For any that it does not, `stuck` finds the way out. That starts from a
//! search with no margin, so that every query gives the same depth.

use super::face::{OverFace, is_beside};
use super::midphase::{Candidate, Source, for_each_near_pair};
use super::pair::Pair;
use crate::math::tolerance::{ACTIVE_EDGE_SINE, NEAR_CONTACT, SAME_NORMAL_COSINE};
use crate::math::{MapInline, Wide, max, min};
use crate::queries::convex::Separation;
use crate::shapes::{ConvexProxy, Facet, Part, Piece, ShapeView};
use smallvec::SmallVec;

/// A pair is tested against at most this many real contacts, which keeps the work linear.
const MAX_PLANES: usize = 8;

pub(super) type Planes<W> = SmallVec<[Separation<W>; 12]>;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Goal {
    /// The deepest real contact.
    Deepest,
    /// Every real contact, but for those in the plane of another.
    Planes,
    /// The contact of every pair.
    Pairs,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Status {
    /// Not solved: so far, or because a real contact implies the result.
    Skipped,
    Apart,
    Ghost,
    /// A ghost that overlaps, and that no real contact frees.
    Stuck,
    Real,
    /// A real contact that a climb or a shortcut found.
    Exit,
    /// A real contact with a face that ends in a crease.
    Crease,
}

pub(super) struct PairContact<'a, W: Wide> {
    /// The index of the first shape's piece.
    pub own: usize,
    pub other: Piece<'a, W>,
    pub at: Separation<W>,
    pub status: Status,
}

pub(super) struct Contacts<'s, 'a, W: Wide> {
    pub shapes: [&'s ShapeView<'a, W>; 2],
    pub owns: SmallVec<[Piece<'a, W>; 36]>,
    pub pairs: SmallVec<[PairContact<'a, W>; 96]>,
    /// The deepest real contacts, in order, and only one in each plane.
    pub planes: SmallVec<[usize; MAX_PLANES + 1]>,
    /// For each contact in a crease, the separation from the face's whole plane, which is a little deeper.
    pub creases: Planes<W>,
    pub goal: Goal,
    /// Pairs that are farther apart than this are of no interest.
    pub reach: f64,
    /// The nearest pair whose cores are apart, unless some cores meet.
    pub nearest: Option<usize>,
    pub cores_meet: bool,
    /// Whether a piece is [submerged](Pair::is_submerged) at some real contact.
    pub is_submerged: bool,
}

impl<'s, 'a, W: Wide> Contacts<'s, 'a, W> {
    /// Empty lists, to [`find`](Self::find) the contacts in. Full ones are too large to return quickly.
    // Not `always`: a debug build would then keep several copies in the caller's frame.
    #[inline]
    pub fn new(shapes: [&'s ShapeView<'a, W>; 2], goal: Goal, margin: f64) -> Self {
        let (owns, pairs, planes) = (SmallVec::new(), SmallVec::new(), SmallVec::new());
        let reach = max(margin, 0.0);
        Self {
            shapes,
            owns,
            pairs,
            planes,
            creases: SmallVec::new(),
            goal,
            reach,
            nearest: None,
            cores_meet: false,
            is_submerged: false,
        }
    }

    /// Out of line, so that the second set of lists is on the stack only briefly.
    #[inline(never)]
    fn restart(&mut self, goal: Goal) {
        *self = Self::new(self.shapes, goal, self.reach);
    }

    #[inline]
    pub fn pair(&self, index: usize) -> Pair<'_, 'a, W> {
        let PairContact { own, other, .. } = &self.pairs[index];
        Pair { shapes: self.shapes, own: &self.owns[*own], other }
    }

    #[inline(never)]
    pub fn find(&mut self) {
        for_each_near_pair(self.shapes, self.reach, &mut |own, other| {
            if own
                .convex()
                .zip(other.facet())
                .is_none_or(|(own, facet)| !is_beside(own, facet, self.reach))
            {
                self.offer(own, other);
            }
            self.reach
        });
        self.solve_offered();
    }

    /// [`find`](Self::find) without its search, if the facets `near` a convex shape are known.
    pub fn find_among(&mut self, near: Option<(&[Facet<W>], &Source<W>)>) {
        let Some((facets, source)) = near else { return self.find() };
        let own = Piece::whole(self.shapes[0]);
        facets.iter().for_each(|facet| self.offer(&own, Candidate::Facet(&(facet, source))));
        self.solve_offered();
    }

    #[inline(never)]
    fn solve_offered(&mut self) {
        self.solve_skipped();
        let is_outside = self.trust_nearest();
        // A round shape's contacts are on the faces themselves, clear of a crease.
        if self.goal != Goal::Deepest
            && (self.cores_meet
                || self.owns.iter().all(|own| own.convex().is_none_or(|it| it.radius == 0.0)))
        {
            self.add_creases(!is_outside);
        }
        if is_outside && !self.cores_meet {
            return self.drop_hidden();
        }
        let is_sunk = self.nearest.is_some_and(|nearest| self.pairs[nearest].touches());
        let is_unexplained = |this: &Self| {
            this.ways_out().next().is_none() && this.pairs.iter().any(PairContact::touches)
        };
        let may_be_deeper = |this: &Self| !is_outside || this.is_submerged || this.may_hide_a_tip();
        if self.goal == Goal::Deepest {
            if is_sunk || may_be_deeper(self) || is_unexplained(self) || self.mark_stuck() {
                // The way out depends on the shallower contacts too.
                self.restart(Goal::Planes);
                self.find();
            } else if self.planes().all(|(_, at)| at.distance > 0.0) {
                self.keep_deepest_ghost();
            }
            return;
        }
        let has_margin = !self.pairs.is_empty() && self.reach > self.pair(0).slack();
        if self.mark_stuck()
            || may_be_deeper(self)
            || has_margin && self.has_doubtful_crease()
            || self.planes().all(|(_, at)| at.distance > 0.0)
        {
            if has_margin {
                self.adopt_exits();
            } else {
                self.climb_out();
                self.take_shortcut();
            }
            self.keep_deepest_ghost();
        }
        self.drop_hidden();
    }

    /// Contacts on faces come cheaply, and their planes spare solving many of the other pairs.
    pub fn solve_skipped(&mut self) {
        for index in 0..self.pairs.len() {
            if self.pairs[index].status == Status::Skipped && !self.is_implied(index) {
                self.solve(index);
            }
        }
    }

    #[inline(never)]
    fn offer(&mut self, own: &Piece<'a, W>, other: Candidate<'_, 'a, W>) {
        let solved = match (self.shapes[0], other, self.goal) {
            (ShapeView::Composite(_), Candidate::Piece(other), Goal::Planes | Goal::Pairs)
                if own.facet().or(other.facet()).is_none() =>
            {
                // Many of two compounds' near children are apart, and are not worth keeping.
                let Some(at) = own.separation(other, self.reach) else { return };
                Some(at)
            }
            _ => None,
        };
        let view = own.view();
        let over = match (&*view, other.facet()) {
            (ShapeView::Convex(proxy), Some(facet)) => OverFace::new(proxy, facet),
            _ => None,
        };

        if over.as_ref().is_some_and(|over| over.is_beyond(self.reach)) {
            return;
        }
        let index = self.push(own, other, over.as_ref().map(OverFace::separation).or(solved));
        if solved.is_some() || over.is_some_and(|over| over.is_contact(self.reach)) {
            self.judge(index);
        } else if self.goal == Goal::Deepest && self.reach > 0.0 && self.reach > own.size() {
            // A wide search must narrow as it goes.
            self.solve(index);
        }
    }

    /// Adds a pair that is yet to be judged, with what is known of its separation, and returns its index.
    #[inline(always)]
    pub fn push(
        &mut self,
        own: &Piece<'a, W>,
        other: Candidate<'_, 'a, W>,
        at: Option<Separation<W>>,
    ) -> usize {
        if self.owns.last().is_none_or(|last| last.key() != own.key()) {
            self.owns.push(*own);
        }
        let at = at.unwrap_or(Separation {
            distance: f64::NEG_INFINITY,
            normal: W::ZERO,
            point: W::ZERO,
        });
        self.pairs.push(PairContact {
            own: self.owns.len() - 1,
            other: other.to_piece(),
            at,
            status: Status::Skipped,
        });
        self.pairs.len() - 1
    }

    /// Whether a real contact makes it needless to solve a pair.
    #[inline(never)]
    fn is_implied(&self, index: usize) -> bool {
        let (pair, bound) = (self.pair(index), self.pairs[index].at.distance);
        self.planes().any(|(source, real)| match self.goal {
            Goal::Deepest => {
                let slack = pair.own.tolerance(pair.other);
                // Another child's contact may only take a thin one off this facet and into the solid.
                let may_pass_in = || {
                    self.owns[self.pairs[source].own].key() != pair.own.key()
                        && pair.other.solid_facet().is_some()
                        && pair.own.convex().is_none_or(ConvexProxy::may_be_thin)
                };
                bound > real.distance + slack && !self.cores_meet
                    || pair.own.solid_facet().is_none()
                        && pair.is_behind(real, slack)
                        && !may_pass_in()
            }
            Goal::Planes => {
                let is_same_leaf =
                    pair.own.facet().is_none() && self.pairs[source].own == self.pairs[index].own;
                // Where a solid's side drops away from a contact's plane, the facet on top has all that counts.
                let is_side = || {
                    bound.is_finite()
                        && pair.other.solid_facet().is_some()
                        && self.pairs[index].at.normal.dot(real.normal).abs() <= ACTIVE_EDGE_SINE
                        && pair.is_behind(real, pair.slack())
                };
                is_same_leaf && (pair.is_in_plane_of(real) || is_side())
            }
            Goal::Pairs => false,
        })
    }

    #[inline(never)]
    fn solve(&mut self, index: usize) {
        let Pair { own, other, .. } = self.pair(index);
        match own.separation(other, self.reach) {
            Some(at) => {
                self.pairs[index].at = self.pair(index).facing_out(at);
                self.judge(index);
            }
            None => self.pairs[index].status = Status::Apart,
        }
    }

    /// Decides whether a pair's own contact is real.
    #[inline(never)]
    fn judge(&mut self, index: usize) {
        let (pair, at) = (self.pair(index), self.pairs[index].at);
        let radius = if let ShapeView::Convex(own) = self.shapes[0] { own.radius } else { 0.0 };
        let doubt = NEAR_CONTACT * (at.point.max_abs() + at.distance.abs() + radius);
        let is_clear = at.distance + radius > doubt + 4.0 * pair.own.tolerance(pair.other);
        let is_real = match self.goal {
            Goal::Deepest if self.planes.first().is_some_and(|&it| !self.precedes(index, it)) => {
                false
            }
            Goal::Deepest if is_clear => true,
            // All the facets of a fan meet a shape at its hub, and one check does for them.
            _ => {
                self.planes().any(|(real, known)| {
                    self.pairs[real].status == Status::Real
                        && pair.is_same_contact(&at, (known.point, known.normal))
                }) || pair.is_active(&at)
            }
        };
        self.cores_meet |= !is_clear;
        if is_clear && self.nearest.is_none_or(|nearest| self.precedes(index, nearest)) {
            self.nearest = Some(index);
        }
        self.pairs[index].status = Status::Ghost;
        if is_real {
            self.accept(index, Status::Real);
        }
        if self.goal == Goal::Deepest {
            self.reach = min(max(at.distance, 0.0), self.reach);
        }
    }

    /// Deeper first. Ties go by the parts, and not by the order in which a search met them.
    #[inline(never)]
    pub fn precedes(&self, index: usize, other: usize) -> bool {
        let keys = |index: usize| self.pair(index).pieces().map_inline(Piece::key);
        let [ours, theirs] = [index, other].map_inline(|index| self.pairs[index].at.distance);
        ours < theirs || ours == theirs && keys(index) < keys(other)
    }

    #[inline(never)]
    pub fn accept(&mut self, index: usize, status: Status) {
        self.pairs[index].status = status;
        let at = self.pairs[index].at;
        self.is_submerged |= self.cores_meet && self.pair(index).is_submerged(&at);
        let place = self.planes.iter().take_while(|&&real| self.precedes(real, index)).count();
        let repeats = |real: usize| {
            let other = &self.pairs[real].at;
            let offset = other.point - at.point;
            other.normal.dot(at.normal) >= SAME_NORMAL_COSINE
                && offset.dot(at.normal).abs() <= NEAR_CONTACT * offset.max_abs()
        };
        match self.planes.iter().position(|&real| repeats(real)) {
            Some(twin) if twin < place => return,
            Some(twin) => drop(self.planes.remove(twin)),
            None => {}
        }
        self.planes.insert(place, index);
        self.planes.truncate(MAX_PLANES);
    }

    pub fn planes(&self) -> impl Iterator<Item = (usize, &Separation<W>)> {
        self.planes.iter().map(|&index| (index, &self.pairs[index].at))
    }

    /// The closest points of cores that are apart are on no internal edge, unless one core is buried.
    /// Returns whether none is.
    fn trust_nearest(&mut self) -> bool {
        let is_buried = self.has_buried();
        // The very nearest may be a pair that was skipped, for being in a real contact's plane.
        let is_tie = |this: &Self, ghost: usize| {
            let near = this.pairs[ghost].at.distance + 2.0 * this.pair(ghost).slack();
            this.goal == Goal::Planes
                && this.planes().any(|(_, real)| real.distance <= near)
                && this.pairs.iter().any(|pair| pair.status == Status::Skipped)
        };
        match self.nearest.filter(|_| !self.cores_meet) {
            Some(_) if is_buried => {
                self.planes.clear();
                let reals = self.pairs.iter_mut().filter(|pair| pair.status == Status::Real);
                reals.for_each(|pair| pair.status = Status::Ghost);
            }
            Some(nearest)
                if self.pairs[nearest].status == Status::Ghost && !is_tie(self, nearest) =>
            {
                self.accept(nearest, Status::Real)
            }
            _ => {}
        }
        !is_buried
    }

    pub fn parts(&self, index: usize) -> [Part; 2] {
        self.pair(index).pieces().map_inline(|piece| piece.part)
    }
}

impl<W: Wide> PairContact<'_, W> {
    pub fn is_ghost(&self) -> bool {
        matches!(self.status, Status::Ghost | Status::Stuck)
    }

    pub fn is_real(&self) -> bool {
        matches!(self.status, Status::Real | Status::Exit | Status::Crease)
    }

    pub fn touches(&self) -> bool {
        (self.is_ghost() || self.is_real()) && self.at.distance <= 0.0
    }
}
