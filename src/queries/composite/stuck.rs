//! The ghosts that no real contact frees: finding them, and starting the climbs that give them a way out.

use super::climb::Climb;
use super::climbs::Climbs;
use super::contact::{Contacts, Goal, PairContact, Status};
use super::corner::corner_separation;
use super::exit::exit_along;
use super::pair::Pair;
use super::solid::holds_deeply;
use crate::math::tolerance::{PROBE_WELDS, SHALLOW, SHOWN_DEPTH, UNSEEN_WELDS};
use crate::math::{Wide, max, min, sort_by};
use crate::queries::convex::Separation;
use crate::shapes::{Piece, ShapeView};
use smallvec::SmallVec;

/// How often the climbs start afresh for ghosts that are still not free.
const MAX_ROUNDS: usize = 4;
/// In each round, only so many ghosts give new directions to climb in, the deepest first.
const MAX_STARTS: usize = 6;

impl<'a, W: Wide> Contacts<'_, 'a, W> {
    /// Marks each ghost that overlaps and that no real contact frees. Returns whether there is one.
    #[inline(never)]
    pub fn mark_stuck(&mut self) -> bool {
        let deepest = self.planes().next().map_or(f64::INFINITY, |(_, at)| at.distance);
        let mut is_any = false;
        for index in 0..self.pairs.len() {
            let (pair, PairContact { at, status, .. }) = (self.pair(index), &self.pairs[index]);
            let is_freed = || {
                self.freed_by(index).is_some_and(|by| !self.stays_crossed(index, by))
                    || self.goal != Goal::Deepest && self.is_freed_jointly(index)
            };
            if *status == Status::Ghost && at.distance <= 0.0 && !is_freed() {
                let slack = pair.slack();
                // A ghost inside another child is left to that child, if a real contact shows the depth.
                let shallow = -SHALLOW * min(pair.own.size(), pair.other.size());
                let shown = max(at.distance, min(SHOWN_DEPTH * at.distance, shallow));
                let may_be_crease = self.goal == Goal::Deepest
                    && -at.distance < SHALLOW * self.shapes[1].bounds().longest_side();
                if deepest <= shown && !may_be_crease && pair.is_within_sibling(at, slack) {
                    continue;
                }
                if at.distance < -PROBE_WELDS * slack
                    || pair.may_cross()
                    || pair.overlaps([at.point; 2], W::ZERO, slack)
                    // From a corner of the contact, the way in may be too narrow to find.
                    || at.distance < -pair.own.tolerance(pair.other)
                        && pair.overlaps([pair.touch_on_face(at).point; 2], W::ZERO, slack)
                {
                    (self.pairs[index].status, is_any) = (Status::Stuck, true);
                }
            }
        }
        is_any
    }

    /// Shapes may touch where neither has a normal, as two saddles do, and half-spaces may leave no way out.
    pub fn keep_deepest_ghost(&mut self) {
        let deepest = self.planes().next().map_or(f64::INFINITY, |(_, at)| at.distance);
        let counts = |&index: &usize| match self.pairs[index] {
            PairContact { status: Status::Stuck, at, .. } => {
                at.distance < deepest - self.pair(index).slack()
            }
            PairContact { status, at, .. } => {
                status == Status::Ghost && max(at.distance, 0.0) < deepest
            }
        };
        let ghosts = (0..self.pairs.len()).filter(counts);
        if let Some(first) = ghosts.reduce(|a, b| if self.precedes(a, b) { a } else { b }) {
            let (pair, at) = (self.pair(first), self.pairs[first].at);
            let (on_face, unseen) = (pair.touch_on_face(&at), -UNSEEN_WELDS * pair.slack());
            let sunk = exit_along(&pair, on_face.normal, at.point)
                .filter(|it| (unseen..-pair.slack()).contains(&it.distance));
            self.pairs[first].at =
                sunk.unwrap_or(if at.distance >= -pair.slack() { on_face } else { at });
            self.accept(first, Status::Exit);
        }
    }

    /// Whether a face was measured against a piece that only the margin brought in.
    pub fn has_doubtful_crease(&self) -> bool {
        let is_doubtful = |index: usize| {
            let (PairContact { status, at, .. }, pair) = (&self.pairs[index], self.pair(index));
            *status == Status::Crease && at.distance < 0.0 && !pair.own.touches(pair.other)
        };
        !self.creases.is_empty() && (0..self.pairs.len()).any(is_doubtful)
    }

    /// Takes the ways out that are found with no margin, so that the depth is the same for every margin.
    #[inline(never)]
    pub fn adopt_exits(&mut self) {
        let mut touching = Self::new(self.shapes, Goal::Planes, 0.0);
        touching.find();
        for pair in self.pairs.iter_mut().filter(|pair| pair.status == Status::Stuck) {
            pair.status = Status::Ghost;
        }
        // With a margin, a face may have been measured against pieces that touch nothing.
        let least = touching.planes().next().map_or(0.0, |(_, at)| min(at.distance, 0.0));
        for index in 0..self.pairs.len() {
            if self.pairs[index].status == Status::Crease
                && self.pairs[index].at.distance < least - self.pair(index).slack()
            {
                self.withdraw(index);
            }
        }
        let known = self.planes().next().map_or(f64::INFINITY, |(_, at)| at.distance);
        let is_missing = |pair: &&PairContact<W>| {
            pair.status == Status::Exit || pair.status == Status::Crease && pair.at.distance < known
        };
        for exit in touching.pairs.iter().filter(is_missing) {
            self.add_exit([touching.owns[exit.own], exit.other], exit.at, exit.status);
        }
    }

    /// Takes back a contact, and restores those in its plane that it stood for.
    pub fn withdraw(&mut self, index: usize) {
        self.pairs[index].status = Status::Apart;
        self.planes.retain(|real| *real != index);
        let Separation { point, normal, .. } = self.pairs[index].at;
        self.creases.retain(|crease| (crease.point, crease.normal) != (point, normal));
        for other in 0..self.pairs.len() {
            if self.pairs[other].is_real() && !self.planes.contains(&other) {
                self.accept(other, self.pairs[other].status);
            }
        }
    }

    #[inline(never)]
    pub fn climb_out(&mut self) {
        let mut last_buried = None;
        for round in 1..=MAX_ROUNDS {
            let mut climbs = Climbs::new(self.shapes);
            let mut stuck = SmallVec::<[usize; 96]>::new();
            (0..self.pairs.len())
                .filter(|&index| self.pairs[index].status == Status::Stuck)
                .for_each(|index| stuck.push(index));
            sort_by(&mut stuck, |&a, &b| {
                // Nearly all differ in depth, which is far quicker to compare.
                let depth = |index: usize| self.pairs[index].at.distance + 0.0;
                let by_depth = depth(a).total_cmp(&depth(b));
                by_depth.then_with(|| self.precedes(b, a).cmp(&self.precedes(a, b)))
            });
            let mut starts = 0;
            for &index in &stuck {
                let known = climbs.count();
                climbs.add_pair(index, &self.pair(index), &self.pairs[index].at);
                if let Some(by) = self.freed_by(index) {
                    climbs.add_guess(index, &self.pair(index), by);
                }
                starts += usize::from(climbs.count() > known);
                if starts == MAX_STARTS {
                    break;
                }
            }
            if let Some(&index) = stuck.first()
                && let Some((pieces, at)) =
                    corner_separation(&self.pair(index), &self.pairs[index].at)
            {
                let [own, other] = &pieces;
                climbs.add_corner(index, &Pair { own, other, shapes: self.shapes }, &at);
            }
            let buried = self.still_buried();
            if let Some((side, piece, point)) = &buried {
                climbs.add_buried(
                    *side,
                    piece,
                    *point,
                    last_buried.replace(*point) == Some(*point),
                );
            }
            let (known, mut is_buried) = (self.pairs.len(), buried.is_some());
            while (is_buried || self.pairs.iter().any(|pair| pair.status == Status::Stuck))
                && let Some(climb) = climbs.next()
            {
                if !is_buried && self.is_needless(&climb) {
                    return;
                }
                // The next round may find a shorter way for what is left.
                let slack = climb.pair(self.shapes).slack();
                let is_long = |last: &PairContact<W>| {
                    (SHOWN_DEPTH * climb.exit.distance..-slack).contains(&last.at.distance)
                };
                if round < MAX_ROUNDS && self.pairs[known..].last().is_some_and(is_long) {
                    break;
                }
                let unburies = is_buried && climb.origin.is_none();
                if self.free(&climb) || unburies {
                    self.accept_exit(&climb, Status::Exit);
                    // A way out of one facet may leave the point in the solid. If it has once, the climbs go on.
                    is_buried &= !(unburies && round == 1)
                        && buried.is_some_and(|(side, _, point)| self.stays_buried(side, point));
                    for index in 0..self.pairs.len() {
                        if self.pairs[index].status == Status::Stuck && self.is_freed_jointly(index)
                        {
                            self.pairs[index].status = Status::Ghost;
                        }
                    }
                }
            }
            if self.pairs.len() == known {
                break;
            }
        }
    }

    /// Whether a way out is very long, for a thick shape that is only pinched: no piece is deep in it, nor any
    /// tip of it in a solid, and a real contact shows how deep they are.
    fn is_needless(&self, climb: &Climb<'a, W>) -> bool {
        let (ShapeView::Convex(own), Some((_, real))) = (self.shapes[0], self.planes().next())
        else {
            return false;
        };
        let depth = self
            .pairs
            .iter()
            .filter(|pair| pair.touches())
            .fold(0.0, |most, pair| max(-pair.at.distance, most));
        let is_shallow = |pair: &PairContact<W>| {
            !pair.touches() || depth < SHALLOW * self.owns[pair.own].width(pair.at.normal) * 2.0
        };
        -real.distance > SHOWN_DEPTH * depth
            && -climb.exit.distance
                > max(depth / SHALLOW, 2.0 * SHALLOW * own.bounds().longest_side())
            && self.pairs.iter().all(is_shallow)
            && !W::SIGNED_AXES
                .iter()
                .any(|&way| holds_deeply(self.shapes[1], own.support(way), depth))
    }

    #[inline(never)]
    pub fn accept_exit(&mut self, climb: &Climb<'a, W>, status: Status) {
        let [mut own, mut other] = climb.pieces;
        if let Some(origin) = climb.origin.filter(|_| !own.touches(&other)) {
            // A contact names parts that touch.
            [own.part, other.part] = self.parts(origin);
        }
        let distance = if status == Status::Exit {
            min(climb.exit.distance, 0.0)
        } else {
            climb.exit.distance
        };
        self.add_exit([own, other], Separation { distance, ..climb.exit }, status);
    }

    #[inline(never)]
    fn add_exit(&mut self, [own, other]: [Piece<'a, W>; 2], at: Separation<W>, status: Status) {
        self.owns.push(own);
        self.pairs.push(PairContact { own: self.owns.len() - 1, other, at, status });
        self.accept(self.pairs.len() - 1, status);
    }

    /// Frees the stuck pairs that a climb's way out parts. Returns whether there is one.
    fn free(&mut self, climb: &Climb<W>) -> bool {
        let mut is_any = false;
        for index in 0..self.pairs.len() {
            let PairContact { status, at, .. } = self.pairs[index];
            // A climb that has turned may end on other pieces, short of what its own pair needs.
            let is_own = || {
                climb.origin == Some(index)
                    && climb.exit.distance <= at.distance + self.pair(index).slack()
            };
            if status == Status::Stuck
                && (is_own()
                    || self.pair(index).is_cleared_by(&climb.exit, at.point)
                        && !self.stays_crossed(index, &climb.exit))
            {
                (self.pairs[index].status, is_any) = (Status::Ghost, true);
            }
        }
        is_any
    }
}
