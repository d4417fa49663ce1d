//! What is within a convex cell of a body.
//!
//! A cut needs no cap, which is why any mesh will do: the piece's hull is that of the clipped faces, and of those
//! corners of the cell that are inside the body.

use super::{Hull, Job};
use crate::math::{Wide, max, min, ring_edges};
use crate::shapes::{Geometry, IndexLists, TriMesh};
use alloc::{collections::BTreeMap, vec, vec::Vec};
use glam::DVec3;

/// A point this share of the tolerance from a plane is on it, so a cut along a face leaves no slivers.
pub(super) const SNAP: f64 = 1.0 / 1024.0;

/// A corner also counts if matter is this share of the tolerance from it, since snapping may have dropped the faces there.
const NEAR_CORNER: f64 = 32.0 * SNAP;
/// Even from a section with no area, a step leaves the plane by this share of its length.
const LEAST_RISE: f64 = 1.0 / 2048.0;

#[derive(Clone, Copy)]
pub(super) struct Plane {
    /// Of unit length.
    pub normal: DVec3,
    pub point: DVec3,
}

impl Plane {
    pub fn height(&self, point: DVec3) -> f64 {
        (point - self.point).dot(self.normal)
    }

    /// The same plane, facing the other way if `side` is -1.
    fn facing(&self, side: f64) -> Self {
        Self { normal: self.normal * side, point: self.point }
    }
}

/// A corner of a cell's section.
pub(super) struct Corner {
    point: DVec3,
    /// A unit step into the section; zero if the section is a point.
    inward: DVec3,
    /// How far from its plane that step may rise and stay in the cell.
    rise: f64,
}

#[derive(Clone)]
pub(super) struct Piece {
    pub points: Vec<DVec3>,
    /// Convex polygons.
    pub faces: IndexLists,
    /// The corners of the cell that are inside the body.
    pub corners: Vec<DVec3>,
    /// The cell is below them all.
    walls: Vec<Plane>,
}

impl Piece {
    pub fn whole(mesh: &TriMesh<DVec3>) -> Self {
        let mut faces = IndexLists::with_capacity(0, 0);
        for triangle in mesh.triangles() {
            faces.items.extend(triangle);
            faces.end_list();
        }
        Self { points: mesh.vertices().to_vec(), faces, corners: Vec::new(), walls: Vec::new() }
    }

    pub fn all_points(&self) -> impl Iterator<Item = DVec3> + Clone {
        self.points.iter().chain(&self.corners).copied()
    }

    pub fn middle(&self, face: &[u32]) -> DVec3 {
        face.iter().map(|&point| self.points[point as usize]).sum::<DVec3>() / face.len() as f64
    }

    pub fn hull(&self) -> Hull {
        Hull::around(&Vec::from_iter(self.all_points()))
    }
}

pub(super) fn crossing(from: DVec3, to: DVec3, heights: [f64; 2]) -> DVec3 {
    from + (to - from) * (heights[0] / (heights[0] - heights[1]))
}

impl Job<'_> {
    pub(super) fn snapped_height(&self, plane: &Plane, point: DVec3) -> f64 {
        let height = plane.height(point);
        if height.abs() <= SNAP * self.tolerance { 0.0 } else { height }
    }

    /// What is below a plane and what is above it, if anything.
    pub(super) fn split(&self, piece: &Piece, plane: &Plane) -> [Option<Piece>; 2] {
        let heights =
            Vec::from_iter(piece.points.iter().map(|&point| self.snapped_height(plane, point)));
        let section = self.section(piece, plane);
        [-1.0, 1.0].map(|side| {
            let mut half = Piece {
                points: Vec::new(),
                faces: IndexLists::with_capacity(0, 0),
                corners: self.corners_on_side(piece, plane, &section, side),
                walls: [&piece.walls[..], &[plane.facing(-side)]].concat(),
            };
            let (mut kept, mut crossings) = (vec![None; heights.len()], BTreeMap::new());
            let mut add = |point| {
                half.points.push(point);
                half.points.len() as u32 - 1
            };
            for face in piece
                .faces
                .iter()
                .filter(|face| self.reaches_side(piece, face, &heights, plane, side))
            {
                for (from, to) in ring_edges(face).map(|(from, to)| (from as usize, to as usize)) {
                    if heights[from] * side >= 0.0 {
                        half.faces
                            .items
                            .push(*kept[from].get_or_insert_with(|| add(piece.points[from])));
                    }
                    if heights[from] * heights[to] < 0.0 {
                        let [a, b] = [from.min(to), from.max(to)];
                        let point =
                            crossing(piece.points[a], piece.points[b], [heights[a], heights[b]]);
                        half.faces
                            .items
                            .push(*crossings.entry([a, b]).or_insert_with(|| add(point)));
                    }
                }
                half.faces.end_list();
            }
            (half.points.len() + half.corners.len() > 0).then_some(half)
        })
    }

    fn reaches_side(
        &self,
        piece: &Piece,
        face: &[u32],
        heights: &[f64],
        plane: &Plane,
        side: f64,
    ) -> bool {
        if face.iter().any(|&point| heights[point as usize] != 0.0) {
            return face.iter().any(|&point| heights[point as usize] * side > 0.0);
        }
        // A face in the plane goes with the matter that it bounds.
        self.body.encloses(piece.middle(face) + plane.normal * (SNAP * self.tolerance))
            == (side > 0.0)
    }

    /// The polygon in which a plane meets a piece's cell.
    pub(super) fn section(&self, piece: &Piece, plane: &Plane) -> Vec<Corner> {
        if !self.body.has_inside() || piece.walls.len() < 2 {
            return Vec::new();
        }
        let reach = 4.0 * (self.body.surface.aabb().size().length() + self.tolerance);
        let along = Wide::any_perpendicular(plane.normal) * reach;
        let across = along.cross(plane.normal);
        let mut polygon =
            Vec::from([along, across, -along, -across].map(|step| plane.point + step));
        for wall in &piece.walls {
            let mut clipped = Vec::with_capacity(polygon.len() + 1);
            for (from, to) in ring_edges(&polygon) {
                let heights = [from, to].map(|point| self.snapped_height(wall, point));
                clipped.extend((heights[0] <= 0.0).then_some(from));
                clipped
                    .extend((heights[0] * heights[1] < 0.0).then(|| crossing(from, to, heights)));
            }
            polygon = clipped;
        }
        let middle = polygon.iter().sum::<DVec3>() / polygon.len() as f64;
        let with_steps = |&point: &DVec3| {
            let inward = (middle - point).normalize_or_zero();
            let walls = piece.walls.iter().filter(|wall| self.snapped_height(wall, point) == 0.0);
            let room = walls.fold(1.0, |least, wall| min(-wall.normal.dot(inward), least));
            Corner { point, inward, rise: max(0.5 * room, LEAST_RISE) }
        };
        polygon.iter().map(with_steps).collect()
    }

    /// The corners inside the body that the cell has on one side of a plane.
    pub(super) fn corners_on_side(
        &self,
        piece: &Piece,
        plane: &Plane,
        section: &[Corner],
        side: f64,
    ) -> Vec<DVec3> {
        let old =
            piece.corners.iter().filter(|&&corner| self.snapped_height(plane, corner) * side > 0.0);
        // A corner on the surface counts only where the matter is.
        let is_inside = |corner: &&Corner| {
            let step = corner.inward + plane.normal * (side * corner.rise);
            [SNAP, NEAR_CORNER]
                .iter()
                .any(|share| self.body.encloses(corner.point + step * (share * self.tolerance)))
        };
        old.copied().chain(section.iter().filter(is_inside).map(|corner| corner.point)).collect()
    }
}
