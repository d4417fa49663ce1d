//! Points in the hollows of a body.
//!
//! A hull whose faces are all near the body may still swallow a cavity. Each cavity has a point that is farthest from
//! the body, and an octree closes in on those.

use super::body::Body;
use super::{Hull, Report, threads};
use crate::Error;
use crate::math::Aabb;
use crate::queries::contains_point;
use crate::shapes::Geometry;
use crate::tree::Tree;
use alloc::{vec, vec::Vec};
use core::ops::ControlFlow;
use glam::DVec3;

/// The radius of the smallest cells, in tolerances. A ball with a radius of one holds the centre of such a cell.
const FINEST: f64 = 0.875;
/// How many steps a point takes up to a peak, and how much shorter each is than the last.
const STEPS: usize = 12;
const SHORTENING: f64 = 0.75;
/// The work is shared out as the cells of this level.
const TOP_LEVEL: usize = 3;

pub(super) struct Hollows {
    /// Each with its distance from the body.
    points: Vec<(DVec3, f64)>,
    tree: Tree<DVec3>,
}

impl Hollows {
    pub fn new(body: &Body, tolerance: f64, report: Report) -> Result<Self, Error> {
        let bounds = body.surface.aabb();
        let mut root =
            Cell { center: bounds.center(), half_side: FINEST * tolerance / DVec3::ONE.length() };
        let mut levels = 0;
        while root.half_side < bounds.half_extents().max_element() {
            (root.half_side, levels) = (2.0 * root.half_side, levels + 1);
        }
        let cells = (0..levels.min(TOP_LEVEL))
            .fold(vec![root], |cells, _| cells.iter().flat_map(Cell::children).collect());
        let (search, mut points) = (Search { body, bounds, tolerance }, Vec::new());
        for (index, batch) in cells.chunks(32).enumerate() {
            report((index * 32) as f64 / cells.len() as f64)?;
            let found = threads::map(batch, |cell| {
                let mut found = Vec::new();
                search.visit(cell, levels.saturating_sub(TOP_LEVEL), None, &mut found);
                found
            });
            points.extend(found.into_iter().flatten());
        }
        let tree = Tree::new(points.len(), |index| Aabb::<DVec3> {
            min: points[index].0,
            max: points[index].0,
        });
        Ok(Self { points, tree })
    }

    /// The point within `hull` that is farthest from the body, and how far, if that is more than `tolerance`.
    pub fn worst_in(&self, hull: &Hull, tolerance: f64) -> Option<(DVec3, f64)> {
        let (mut worst, mut farthest) = (None, tolerance);
        let _ = self.tree.overlapping(&hull.aabb(), |index| {
            let (point, distance) = self.points[index];
            if distance > farthest && contains_point(hull, point) {
                (worst, farthest) = (Some((point, distance)), distance);
            }
            ControlFlow::Continue(())
        });
        worst
    }
}

struct Cell {
    center: DVec3,
    half_side: f64,
}

impl Cell {
    fn children(&self) -> [Self; 8] {
        let half_side = 0.5 * self.half_side;
        let step = |child: usize| {
            [1, 2, 4].map(|bit| if child & bit == 0 { -half_side } else { half_side })
        };
        core::array::from_fn(|child| Self {
            center: self.center + DVec3::from_array(step(child)),
            half_side,
        })
    }
}

struct Search<'a> {
    body: &'a Body,
    bounds: Aabb<DVec3>,
    tolerance: f64,
}

impl Search<'_> {
    fn visit(
        &self,
        cell: &Cell,
        levels_left: usize,
        hint: Option<usize>,
        found: &mut Vec<(DVec3, f64)>,
    ) {
        let Self { body, tolerance, .. } = *self;
        let reach = DVec3::splat(cell.half_side);
        let radius = reach.length();
        if !self.bounds.overlaps(&Aabb::from_center(cell.center, reach)) {
            return;
        }
        let (triangle, distance) = body.nearest(cell.center, hint, tolerance - radius);
        if distance + radius <= tolerance
            || radius - distance <= tolerance && body.encloses(cell.center)
        {
            return;
        }
        if (levels_left == 0 || distance > radius)
            && self.rises_beyond(cell.center, triangle, radius)
        {
            return;
        }
        if levels_left > 0 && distance - radius <= tolerance {
            let visit = |child| self.visit(child, levels_left - 1, Some(triangle), found);
            return cell.children().iter().for_each(visit);
        }
        found.extend(
            Some(self.climb(cell.center, triangle, distance, radius))
                .filter(|peak| peak.1 > tolerance),
        );
    }

    /// Whether the distance keeps rising well past a cell, which it would not past a peak.
    fn rises_beyond(&self, center: DVec3, triangle: usize, radius: f64) -> bool {
        let away = center - self.body.closest_on(triangle, center);
        let beyond = center + away.normalize_or_zero() * (2.0 * radius);
        !self.body.is_within(beyond, away.length() + 1.75 * radius)
    }

    /// Steps away from what is nearest, until it is beyond the tolerance.
    fn climb(
        &self,
        mut point: DVec3,
        mut triangle: usize,
        mut distance: f64,
        radius: f64,
    ) -> (DVec3, f64) {
        let mut step = 0.5 * radius;
        for _ in 0..STEPS {
            // The steps that are left cannot reach it.
            if distance > self.tolerance || distance + step / (1.0 - SHORTENING) < self.tolerance {
                break;
            }
            point += (point - self.body.closest_on(triangle, point)).normalize_or_zero() * step;
            (triangle, distance) = self.body.nearest(point, Some(triangle), 0.0);
            step *= SHORTENING;
        }
        (
            point,
            if distance > self.tolerance && !self.body.encloses(point) { distance } else { 0.0 },
        )
    }
}
