//! The 3D convex hull by Quickhull (Barber, Dobkin and Huhdanpaa, 1996), with exact predicates.
//!
//! Each triangle keeps the points that are outside it. Its farthest one is added: the triangles that
//! are visible from there make way for a cone, which takes over their points. Triangles wait their
//! turn in a queue, so the hull is refined evenly, which keeps each cone small.
//!
//! No processor can predict which side of a plane a point is on, so the inner loops write each
//! result as if it were wanted, and keep it or not without a branch.

use super::exact::{InputPoint, orient3d};
use super::outside_sets::OutsideSets;
use crate::math::tolerance::ORIENT3D_ERROR;
use crate::math::{Aabb, MapInline, max};
use alloc::collections::VecDeque;
use alloc::{vec, vec::Vec};
use core::hint::select_unpredictable;
use glam::{DVec3, Vec3Swizzles};

/// Lists start with room for this many items, so those of a small hull never grow.
const ROOM: usize = 64;

/// A closed convex surface of triangles, some of which may be coplanar.
pub(super) struct HullBuilder<'a> {
    pub points: &'a [InputPoint],
    pub faces: Vec<HullFace>,
    /// Whether a point was ever added in the plane of a face on its horizon. If not, no two triangles
    /// are coplanar.
    pub has_coplanar_faces: bool,
    /// A bound on the rounding error of any point's height over any face.
    error: f64,
    /// The points outside each face, in the order of the queue.
    outside: OutsideSets,
    /// Points that are outside no face for now.
    orphans: Vec<u32>,
    /// Removed faces, whose places can be used again.
    vacant: Vec<u32>,
    /// The faces that have had points outside them, and where those started.
    queue: VecDeque<(u32, usize)>,
}

#[derive(Clone, Copy)]
pub(super) struct HullFace {
    /// Anticlockwise from outside.
    pub vertices: [u32; 3],
    /// The triangle across the edge that starts at each vertex.
    pub neighbours: [u32; 3],
    pub is_removed: bool,
    /// The plane. Its normal is outward, and of any length.
    normal: DVec3,
    offset: f64,
    /// The place and the number of the points outside.
    first_outside: usize,
    outside_count: u32,
}

/// An edge between a face that is visible and one that is not.
#[derive(Clone, Copy)]
struct HorizonEdge {
    from: u32,
    to: u32,
    hidden: u32,
}

/// Buffers that are kept from one point to the next.
struct Scratch {
    horizon: Vec<HorizonEdge>,
    /// For each point on the horizon, the new triangle whose first vertex it is.
    built_from: Vec<u32>,
}

impl<'a> HullBuilder<'a> {
    /// `seed` is four of the points that are not in one plane.
    pub fn around(points: &'a [InputPoint], mut seed: [InputPoint; 4]) -> Self {
        seed = widened(points, seed);
        if orient3d([seed[0].at, seed[1].at, seed[2].at], seed[3].at) > 0.0 {
            seed.swap(1, 2);
        }
        let seed = seed.map_inline(|point| point.index);
        // Each coordinate of a normal is a difference of two products, of lengths along the other axes.
        let bounds = Aabb::around(points.iter().map(|point| point.at));
        let (size, reach) = (bounds.size(), bounds.min.abs().max(bounds.max.abs()));
        let largest_normal = 2.0 * size.yzx() * size.zxy();
        let mut hull = Self {
            points,
            faces: Vec::with_capacity(ROOM),
            error: ORIENT3D_ERROR * largest_normal.dot(size + reach),
            has_coplanar_faces: false,
            outside: OutsideSets::new(points.len()),
            orphans: (0..points.len() as u32).collect(),
            vacant: Vec::with_capacity(ROOM),
            queue: VecDeque::with_capacity(ROOM),
        };
        hull.orphans.retain(|point| !seed.contains(point));
        let sides = [
            ([0, 1, 2], [1, 2, 3]),
            ([1, 0, 3], [0, 3, 2]),
            ([2, 1, 3], [0, 1, 3]),
            ([0, 2, 3], [0, 2, 1]),
        ];
        for (vertices, neighbours) in sides {
            hull.add_face(vertices.map_inline(|vertex: usize| seed[vertex]), neighbours);
        }

        let mut scratch =
            Scratch { horizon: Vec::with_capacity(ROOM), built_from: vec![0; points.len()] };
        while let Some((face, place)) = hull.queue.pop_front() {
            let HullFace { is_removed, first_outside, outside_count, normal, .. } =
                hull.faces[face as usize];
            // The face may be gone, and another one have its number.
            if !is_removed & (first_outside == place) {
                hull.outside.forget_before(place);
                let outside = hull.outside.get(place, outside_count);
                let (mut farthest, mut highest) = (outside[0], f64::NEG_INFINITY);
                for &point in outside {
                    let height = normal.dot(points[point as usize].at);
                    farthest = select_unpredictable(height > highest, point, farthest);
                    highest = max(highest, height);
                }
                hull.add_point(farthest, face, &mut scratch);
            }
        }
        hull
    }

    /// Positive if `point` is outside `face`, and zero if it is in its plane. The sign is exact.
    #[inline(always)]
    pub fn height(&self, face: &HullFace, point: u32) -> f64 {
        let height = face.normal.dot(self.points[point as usize].at) - face.offset;
        if height.abs() > self.error {
            height
        } else {
            exact_height(self.points, &face.vertices, point)
        }
    }

    /// Adds a face, which takes the orphans that are outside it.
    fn add_face(&mut self, vertices: [u32; 3], neighbours: [u32; 3]) -> u32 {
        let [a, b, c] = vertices.map_inline(|vertex| self.points[vertex as usize].at);
        let (normal, error, points) = ((b - a).cross(c - a), self.error, self.points);
        let offset = normal.dot(a);
        let mut taken = 0;
        let orphans = &mut self.orphans[..];
        let outside = self.outside.spare(orphans.len());
        for index in 0..orphans.len() {
            let point = orphans[index];
            let mut height = normal.dot(points[point as usize].at) - offset;
            if height.abs() <= error {
                height = exact_height(points, &vertices, point);
            }
            (outside[taken], orphans[index - taken]) = (point, point);
            taken += usize::from(height > 0.0);
        }
        self.orphans.truncate(self.orphans.len() - taken);
        let (first_outside, outside_count) = (self.outside.keep(taken), taken as u32);

        let face = HullFace {
            vertices,
            neighbours,
            is_removed: false,
            normal,
            offset,
            first_outside,
            outside_count,
        };
        let index = self.vacant.pop().unwrap_or(self.faces.len() as u32);
        match self.faces.get_mut(index as usize) {
            Some(place) => *place = face,
            None => self.faces.push(face),
        }
        if taken > 0 {
            self.queue.push_back((index, first_outside));
        }
        index
    }

    /// Replaces the faces that are visible from `point`, of which `first` is one, by a cone to it.
    fn add_point(&mut self, point: u32, first: u32, Scratch { horizon, built_from }: &mut Scratch) {
        // Orphans that no face took are within the hull.
        self.orphans.clear();
        horizon.clear();
        let (at, mut searched) = (self.points[point as usize].at, self.vacant.len());
        self.faces[first as usize].is_removed = true;
        self.vacant.push(first);
        while let Some(&visible) = self.vacant.get(searched) {
            searched += 1;
            let HullFace { vertices, neighbours, first_outside, outside_count, .. } =
                self.faces[visible as usize];
            for (edge, beyond) in neighbours.into_iter().enumerate() {
                let face = &mut self.faces[beyond as usize];
                let mut height = face.normal.dot(at) - face.offset;
                if height.abs() <= self.error {
                    height = exact_height(self.points, &face.vertices, point);
                    self.has_coplanar_faces |= height == 0.0;
                }
                let is_visible = height > 0.0;
                let was_removed = core::mem::replace(&mut face.is_removed, is_visible);
                push_if(&mut self.vacant, beyond, is_visible & !was_removed);
                let (from, to) = (vertices[edge], vertices[(edge + 1) % 3]);
                push_if(horizon, HorizonEdge { from, to, hidden: beyond }, !is_visible);
            }
            for &orphan in self.outside.get(first_outside, outside_count) {
                push_if(&mut self.orphans, orphan, orphan != point);
            }
        }

        for &HorizonEdge { from, to, hidden } in horizon.iter() {
            let new = self.add_face([from, to, point], [hidden; 3]);
            let HullFace { vertices, neighbours, .. } = &mut self.faces[hidden as usize];
            debug_assert!(vertices.contains(&to), "neighbours share an edge");
            neighbours[usize::from(vertices[1] == to) | usize::from(vertices[2] == to) << 1] = new;
            built_from[from as usize] = new;
        }
        for edge in horizon.iter() {
            let (new, next) = (built_from[edge.from as usize], built_from[edge.to as usize]);
            self.faces[new as usize].neighbours[1] = next;
            self.faces[next as usize].neighbours[2] = new;
        }
    }
}

/// A larger tetrahedron, which leaves fewer points outside: each corner in turn goes as far from the
/// opposite face as it can.
fn widened(points: &[InputPoint], seed: [InputPoint; 4]) -> [InputPoint; 4] {
    let [mut a, mut b, mut c, mut d] = seed;
    for _ in 0..4 {
        let (normal, mut highest) = ((b.at - a.at).cross(c.at - a.at), 0.0);
        let mut farthest = d.index;
        for point in points {
            let height = normal.dot(point.at - a.at).abs();
            farthest = select_unpredictable(height > highest, point.index, farthest);
            highest = max(highest, height);
        }
        [a, b, c, d] = [points[farthest as usize], a, b, c];
    }
    // Rounding can mislead where the points are nearly in one plane.
    if orient3d([a.at, b.at, c.at], d.at) == 0.0 { seed } else { [a, b, c, d] }
}

#[cold]
#[inline(never)]
fn exact_height(points: &[InputPoint], vertices: &[u32; 3], point: u32) -> f64 {
    let at = |point: u32| points[point as usize].at;
    orient3d(vertices.map_inline(at), at(point))
}

#[inline(always)]
fn push_if<T>(list: &mut Vec<T>, item: T, is_wanted: bool) {
    let len = list.len() + usize::from(is_wanted);
    list.push(item);
    list.truncate(len);
}
