//! Choosing where to cut a piece: of many planes near its worst point, the one that leaves the least bulk in the hulls.

use super::part::{bisector, bulk_around, cube_directions};
use super::piece::{Piece, Plane, SNAP, crossing};
use super::{Hull, Job, threads};
use crate::math::{Aabb, Wide, max, ring_edges, sort_by};

use crate::shapes::{Geometry, vector_area};
use alloc::{collections::BTreeMap, vec::Vec};
use glam::DVec3;

/// After so many cuts a piece is simply halved, which is sure to end.
const MAX_DEPTH: usize = 32;
/// A piece with more points than this is judged by a sketch of it,
const MAX_SKETCH_POINTS: usize = 128;
/// which keeps one point in each cell of a grid with this many along a side.
const SKETCH_CELLS: f64 = 6.0;
/// How many of the largest flat sides are tried as cuts.
const FLAT_SIDES: usize = 8;
/// Faces are in one plane if their normals, and their heights in tolerances, agree to one part in this many.
const PLANE_STEPS: f64 = 64.0;
/// Each side costs its bulk to this power, which favours even cuts.
const BALANCE: f64 = 1.3;

impl Job<'_> {
    /// The halves of a piece, whose `hull` strays farthest at `worst`.
    pub(super) fn cut(&self, piece: &Piece, hull: &Hull, worst: DVec3, depth: usize) -> Vec<Piece> {
        let plane = if depth < MAX_DEPTH { self.best_plane(piece, hull, worst) } else { None };
        self.split(piece, &plane.unwrap_or_else(|| bisector(hull))).into_iter().flatten().collect()
    }

    fn best_plane(&self, piece: &Piece, hull: &Hull, worst: DVec3) -> Option<Plane> {
        let sketch = Sketch::new(piece);
        let halving = bisector(hull);
        let mut planes = self.flat_sides(piece, hull);
        planes.push(halving);
        for point in [worst, notch(&sketch.points, hull)] {
            // One of each opposite pair, and none towards a corner.
            let is_tried =
                |way: &DVec3| way.dot(DVec3::GENERIC_DIRECTION) > 0.0 && way.abs() != DVec3::ONE;
            let normals = cube_directions().filter(is_tried).chain([halving.normal]);
            planes.extend(normals.map(|normal| Plane { normal: normal.normalize(), point }));
        }
        let costs = threads::map(&planes, |plane| self.cost(piece, &sketch, plane));
        let cuts = costs.into_iter().zip(planes).filter_map(|(cost, plane)| Some((cost?, plane)));
        cuts.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, plane)| plane)
    }

    /// What a cut would leave. `None` if it misses the sketch.
    fn cost(&self, piece: &Piece, sketch: &Sketch, plane: &Plane) -> Option<f64> {
        let heights =
            Vec::from_iter(sketch.points.iter().map(|&point| self.snapped_height(plane, point)));
        let mut sides = [Vec::new(), Vec::new()];
        for (&point, &height) in
            sketch.points.iter().zip(&heights).filter(|(_, height)| **height != 0.0)
        {
            sides[usize::from(height > 0.0)].push(point);
        }
        if sides.iter().any(Vec::is_empty) {
            return None;
        }
        for &[a, b] in &sketch.edges {
            if heights[a] * heights[b] <= 0.0 && heights[a] != heights[b] {
                let point = crossing(sketch.points[a], sketch.points[b], [heights[a], heights[b]]);
                for end in [a, b].into_iter().filter(|&end| heights[end] != 0.0) {
                    sides[usize::from(heights[end] > 0.0)].push(point);
                }
            }
        }
        let section = self.section(piece, plane);
        let bulks = sides.into_iter().zip([-1.0, 1.0]).map(|(mut points, side)| {
            points.extend(self.corners_on_side(piece, plane, &section, side));
            libm::pow(bulk_around(&points, self.coat()), BALANCE)
        });
        Some(bulks.sum())
    }

    /// The planes in which most of a piece's area lies, apart from those on its hull.
    fn flat_sides(&self, piece: &Piece, hull: &Hull) -> Vec<Plane> {
        let mut sides = BTreeMap::new();
        let center = hull.aabb().center();
        for face in piece.faces.iter() {
            let point = piece.middle(face);
            let area = vector_area(&piece.points, face);
            if let Some(normal) = area.try_normalize() {
                let normal = normal * normal.dot(DVec3::GENERIC_DIRECTION).signum();
                let place =
                    normal.extend(normal.dot(point - center) / self.tolerance) * PLANE_STEPS;
                let side = sides
                    .entry(place.round().as_ivec4().to_array())
                    .or_insert((0.0, Plane { normal, point }));
                side.0 += area.length();
            }
        }
        let mut sides = Vec::from_iter(sides.into_values());
        // A curved surface has thousands, none of which is worth a cut.
        let total = sides.iter().map(|side| side.0).sum::<f64>();
        sides.retain(|side| side.0 > total / 256.0);
        sort_by(&mut sides, |a, b| b.0.total_cmp(&a.0));
        // A wall with no inside is cut off with some room, since a cut through it would leave its edges behind.
        let with_room = |&(_, plane): &(f64, Plane)| {
            let shifted = |shift: f64| plane.point + plane.normal * (shift * self.tolerance);
            let is_sheet =
                !self.body.encloses(shifted(SNAP)) && !self.body.encloses(shifted(-SNAP));
            let shifts: &[f64] = if is_sheet { &[-0.5, 0.5] } else { &[0.0] };
            Vec::from_iter(shifts.iter().map(|&shift| Plane { point: shifted(shift), ..plane }))
        };
        let cuts = |plane: &Plane| {
            [-1.0, 1.0].iter().all(|side| {
                hull.points().any(|point| self.snapped_height(plane, point) * side > 0.0)
            })
        };
        let planes =
            sides.iter().map(|side| Vec::from_iter(with_room(side).into_iter().filter(cuts)));
        planes.filter(|planes| !planes.is_empty()).take(FLAT_SIDES).flatten().collect()
    }
}

/// The one of `points` that is deepest within a hull.
fn notch(points: &[DVec3], hull: &Hull) -> DVec3 {
    let corners = Vec::from_iter(hull.points());
    let faces = Vec::from_iter(
        hull.normals()
            .zip(hull.faces())
            .map(|(normal, face)| Plane { normal, point: corners[face[0] as usize] }),
    );
    let height =
        |&point: &DVec3| faces.iter().fold(f64::MIN, |most, face| max(most, face.height(point)));
    let heights = points.iter().map(|point| (height(point), *point));
    heights.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(corners[0], |(_, point)| point)
}

/// A piece's edges, or a coarse likeness of them.
struct Sketch {
    points: Vec<DVec3>,
    edges: Vec<[usize; 2]>,
}

impl Sketch {
    /// By vertex clustering (Rossignac and Borrel, 1993).
    fn new(piece: &Piece) -> Self {
        let bounds = Aabb::around(piece.points.iter().copied());
        let (mut points, mut clusters) = (Vec::<DVec3>::new(), BTreeMap::new());
        let numbers = Vec::from_iter(piece.points.iter().enumerate().map(|(index, &point)| {
            let cell = ((point - bounds.min) / bounds.size() * (SKETCH_CELLS - 0.01))
                .as_ivec3()
                .to_array();
            let key = if piece.points.len() > MAX_SKETCH_POINTS { cell } else { [index as i32; 3] };
            let number = *clusters.entry(key).or_insert_with(|| {
                points.push(point);
                points.len() - 1
            });
            // The outermost point keeps the hull's shape.
            if point.distance_squared(bounds.center())
                > points[number].distance_squared(bounds.center())
            {
                points[number] = point;
            }
            number
        }));
        let ends = piece
            .faces
            .iter()
            .flat_map(ring_edges)
            .map(|(a, b)| (numbers[a as usize], numbers[b as usize]));
        let mut edges =
            Vec::from_iter(ends.filter(|(a, b)| a != b).map(|(a, b)| [a.min(b), a.max(b)]));
        sort_by(&mut edges, Ord::cmp);
        edges.dedup();
        Self { points, edges }
    }
}
