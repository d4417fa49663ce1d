//! Removing parts, by giving each to its neighbours, whole or in fragments.

use super::faces::FaceSearch;
use super::part::{Part, bisector, bulk, cube_directions};
use super::piece::Piece;
use super::{Hull, Job, Report, threads};
use crate::Error;
use crate::math::{Wide, sort_by};
use crate::queries::contains_point;
use crate::shapes::{Convex, Geometry};
use alloc::vec::Vec;
use glam::DVec3;

/// While there are too many parts, the tolerance grows by this factor.
const LOOSENING: f64 = 1.2;
/// How often a part may be halved, in each round. Whole parts go first, since that is far quicker.
const ROUNDS: [u32; 3] = [0, 0, MAX_HALVINGS];
const MAX_HALVINGS: u32 = 4;
/// A glance allows this share of the tolerance, so that the proof seldom fails after it.
const GLANCE: f64 = 0.95;

/// A part that may take fragments of another, and those that it would take.
struct Heir {
    index: usize,
    hull: Hull,
    bulk: f64,
    gifts: Vec<Piece>,
}

impl Job<'_> {
    pub(super) fn merge(
        &mut self,
        mut parts: Vec<Part>,
        report: Report,
    ) -> Result<Vec<Part>, Error> {
        let max_parts = self.settings.max_parts;
        let share = if parts.len() / 2 > max_parts { 0.5 } else { 0.9 };
        for (round, halvings) in ROUNDS.into_iter().enumerate() {
            let report = &mut |done| report(share * (round as f64 + done) / ROUNDS.len() as f64);
            parts = self.round(parts, halvings, 1, report)?;
        }
        let excess = |parts: &[Part]| libm::log(parts.len() as f64 / max_parts as f64);
        let first_excess = excess(&parts);
        while parts.len() > max_parts {
            self.tolerance *= LOOSENING;
            for halvings in [0, MAX_HALVINGS] {
                let done = 1.0 - (1.0 - share) * excess(&parts) / first_excess;
                parts = self.round(parts, halvings, max_parts, &mut |_| report(done))?;
            }
        }
        Ok(parts)
    }

    /// Tries to remove each part, the smallest first, until only `enough` are left.
    fn round(
        &self,
        parts: Vec<Part>,
        halvings: u32,
        enough: usize,
        report: Report,
    ) -> Result<Vec<Part>, Error> {
        let mut sized =
            Vec::from_iter(parts.into_iter().map(|part| (bulk(&part.hull, self.coat()), part)));
        sort_by(&mut sized, |a, b| a.0.total_cmp(&b.0));
        let mut parts = Vec::from_iter(sized.into_iter().map(|(_, part)| part));
        let (count, mut index) = (parts.len(), 0);
        while index < parts.len() && parts.len() > enough {
            report((count - parts.len() + index) as f64 / count as f64)?;
            let Some(heirs) = self.bequeath(&parts, index, halvings) else {
                index += 1;
                continue;
            };
            for heir in heirs {
                parts[heir.index].hull = heir.hull;
                parts[heir.index].pieces.extend(heir.gifts);
            }
            parts.remove(index);
        }
        Ok(parts)
    }

    /// The neighbours of a part, as they would be once they had taken all of it, if they can.
    fn bequeath(&self, parts: &[Part], index: usize, halvings: u32) -> Option<Vec<Heir>> {
        let part = &parts[index];
        let near = part.hull.aabb().grown(2.0 * self.tolerance);
        let neighbours = parts
            .iter()
            .enumerate()
            .filter(|(other, it)| *other != index && it.hull.aabb().overlaps(&near));
        let mut heirs = Vec::from_iter(neighbours.map(|(index, Part { hull, .. })| Heir {
            index,
            hull: hull.clone(),
            bulk: bulk(hull, self.coat()),
            gifts: Vec::new(),
        }));
        // One tip that nobody can take saves the work on all the rest.
        let reaches = |tip: DVec3, hull: &Hull| {
            DVec3::SIGNED_AXES.iter().all(|&way| self.is_near(tip.midpoint(hull.support(way))))
        };
        let mut tips = cube_directions().map(|way| part.hull.support(way));
        if !(tips.all(|tip| heirs.iter().any(|heir| reaches(tip, &heir.hull)))
            && self.give(part, &mut heirs, halvings))
        {
            return None;
        }
        heirs.retain(|heir| !heir.gifts.is_empty());
        let stray_points = threads::map(&heirs, |heir| self.stray_point_once_finished(&heir.hull));
        stray_points.iter().all(Option::is_none).then_some(heirs)
    }

    fn give(&self, fragment: &Part, heirs: &mut [Heir], halvings: u32) -> bool {
        let near = fragment.hull.aabb().grown(2.0 * self.tolerance);
        let is_likely =
            |hull: &Hull| hull.aabb().overlaps(&near) && self.may_join(&fragment.hull, hull);
        let likely = Vec::from_iter((0..heirs.len()).filter(|&heir| is_likely(&heirs[heir].hull)));

        let mut offers = threads::map(&likely, |&heir| {
            let hull = Hull::around(&Vec::from_iter(
                heirs[heir].hull.points().chain(fragment.hull.points()),
            ));
            (bulk(&hull, self.coat()) - heirs[heir].bulk, heir, hull)
        });
        sort_by(&mut offers, |a, b| a.0.total_cmp(&b.0));
        if let Some((growth, heir, hull)) =
            offers.into_iter().find(|(_, _, hull)| self.seems_near(hull, &fragment.hull))
        {
            let heir = &mut heirs[heir];
            (heir.hull, heir.bulk) = (hull, heir.bulk + growth);
            heir.gifts.extend_from_slice(&fragment.pieces);
            return true;
        }
        halvings > 0 && self.halves(fragment).all(|half| self.give(&half, heirs, halvings - 1))
    }

    fn halves(&self, part: &Part) -> impl Iterator<Item = Part> {
        let plane = bisector(&part.hull);
        let (below, above): (Vec<_>, Vec<_>) =
            part.pieces.iter().map(|piece| self.split(piece, &plane).into()).unzip();
        let halves = [below, above]
            .map(|half: Vec<Option<Piece>>| Vec::from_iter(half.into_iter().flatten()));
        halves.into_iter().filter(|pieces| !pieces.is_empty()).map(Part::new)
    }

    /// A glance at the faces that a fragment adds to a hull.
    fn seems_near(&self, hull: &Hull, fragment: &Hull) -> bool {
        let tolerance = GLANCE * self.tolerance;
        let glance =
            FaceSearch { tolerance, resolution: 0.5 * tolerance, improvement: f64::INFINITY };
        let bounds = fragment.aabb();
        self.hollows.worst_in(hull, self.tolerance).is_none()
            && glance.run(self.body, hull, &|corner| contains_point(&bounds, corner)).is_none()
    }

    /// A look at the lines that would wrap two hulls, which is far quicker than their hull.
    fn may_join(&self, a: &Hull, b: &Hull) -> bool {
        cube_directions().all(|mut way| {
            let mut ends = [a, b].map(|hull| hull.support(way));
            for _ in 0..2 {
                way = way.reject_from_normalized((ends[1] - ends[0]).normalize_or_zero());
                ends = [a, b].map(|hull| hull.support(way));
            }
            [0.5, 0.25, 0.75].iter().all(|&share| self.is_near(ends[0].lerp(ends[1], share)))
        })
    }

    fn is_near(&self, point: DVec3) -> bool {
        self.body.is_within(point, GLANCE * self.tolerance) || self.body.encloses(point)
    }
}
