//! Cutting a body until each piece's hull stays near it.

use super::body::Body;
use super::faces::FaceSearch;
use super::hollows::Hollows;
use super::part::Part;
use super::piece::Piece;
use super::{Decomposition, Hull, Report, threads};
use crate::Error;
use crate::shapes::Geometry;
use alloc::{vec, vec::Vec};
use glam::DVec3;

/// Hulls of fewer corners fit so loosely that it would take a multitude of them to meet the concavity.
const MIN_CHECKED_VERTICES: usize = 16;
/// How many pieces are cut between two reports of progress.
const BATCH: usize = 8;
/// Merging seldom joins this many pieces for each part,
const PIECES_PER_PART: usize = 4;
/// unless there are fewer parts than this.
const SPARE_PARTS: usize = 16;
/// If there are more, cutting starts over with a tolerance this many times as large.
const COARSENING: f64 = 1.5;

pub(super) struct Job<'a> {
    pub body: &'a Body,
    pub hollows: Hollows,
    pub settings: &'a Decomposition,
    /// The concavity as a length.
    pub tolerance: f64,
    /// Gives a hull as the caller will get it: of at most so many corners, rounded to the caller's scalar.
    pub finish: fn(&Hull, usize) -> Result<Hull, Error>,
}

/// A piece that waits to be checked.
struct Task {
    piece: Piece,
    /// Its share of the work of cutting.
    share: f64,
    depth: usize,
}

impl Job<'_> {
    pub fn run(mut self, report: Report) -> Result<Vec<Hull>, Error> {
        let whole = Piece::whole(&self.body.surface);
        let mut hulls = vec![whole.hull()];
        if self.settings.max_parts > 1 && self.stray_point(&hulls[0]).is_some() {
            let parts = loop {
                match self.cut_up(whole.clone(), &mut |done| report(0.4 * done))? {
                    Some(parts) => break parts,
                    None => self.tolerance *= COARSENING,
                }
            };
            let parts = self.merge(parts, &mut |done| report(0.4 + 0.6 * done))?;
            hulls = parts.into_iter().map(|part| part.hull).collect();
        }
        threads::map(&hulls, |hull| (self.finish)(hull, self.settings.max_vertices))
            .into_iter()
            .collect()
    }

    /// `None` once there are far more pieces than merging could bring within the limit.
    fn cut_up(&self, whole: Piece, report: Report) -> Result<Option<Vec<Part>>, Error> {
        let max_pieces =
            self.settings.max_parts.saturating_add(SPARE_PARTS).saturating_mul(PIECES_PER_PART);
        let mut tasks = vec![Task { piece: whole, share: 1.0, depth: 0 }];
        let (mut parts, mut done) = (Vec::new(), 0.0);
        while !tasks.is_empty() {
            let batch = tasks.split_off(tasks.len().saturating_sub(BATCH));
            let outcomes = threads::map(&batch, |Task { piece, depth, .. }| {
                let hull = piece.hull();
                (self.worst_point(&hull).map(|worst| self.cut(piece, &hull, worst, *depth)), hull)
            });
            for (Task { piece, share, depth }, (halves, hull)) in batch.into_iter().zip(outcomes) {
                if let Some(halves) = halves {
                    let (share, depth) = (share / halves.len() as f64, depth + 1);
                    tasks.extend(halves.into_iter().map(|piece| Task { piece, share, depth }));
                } else {
                    parts.push(Part { pieces: vec![piece], hull });
                    done += share;
                }
            }
            report(done)?;
            if parts.len() + tasks.len() > max_pieces {
                return Ok(None);
            }
        }
        Ok(Some(parts))
    }

    /// About where a hull strays farthest, if it breaks the tolerance as it is or once it is finished.
    fn worst_point(&self, hull: &Hull) -> Option<DVec3> {
        if hull.aabb().size().length() < 0.25 * self.tolerance {
            return None;
        }
        let hollow = self.hollows.worst_in(hull, self.tolerance);
        let tolerance = hollow.map_or(self.tolerance, |(_, distance)| distance);
        let glance = FaceSearch { tolerance, resolution: 2.0 * tolerance, improvement: 1.5 };
        let glaring = glance.run(self.body, hull, &|_| true).or(hollow);
        glaring.map(|(point, _)| point).or_else(|| self.stray_point_once_finished(hull))
    }

    pub fn stray_point_once_finished(&self, hull: &Hull) -> Option<DVec3> {
        // If this fails for a hull that is kept, it fails again at the end, where the error is returned.
        let finished = (self.finish)(hull, self.settings.max_vertices.max(MIN_CHECKED_VERTICES));
        self.stray_point(finished.as_ref().unwrap_or(hull))
    }

    /// A point of a hull that is too far from the body, or nearly.
    fn stray_point(&self, hull: &Hull) -> Option<DVec3> {
        let proof =
            FaceSearch { tolerance: self.tolerance, resolution: 0.0, improvement: f64::INFINITY };
        let hollow = self.hollows.worst_in(hull, self.tolerance);
        hollow.or_else(|| proof.run(self.body, hull, &|_| true)).map(|(point, _)| point)
    }

    /// How thick a coat counts towards a hull's [bulk](super::part::bulk).
    pub fn coat(&self) -> f64 {
        0.25 * self.tolerance
    }
}
