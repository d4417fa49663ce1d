//! The closed skins of a mesh, whatever its winding and whatever else is attached to them.
//!
//! Each triangle has two sides. Sides that face each other across an edge bound the same space, so joining them all
//! gives surfaces that are wound one way throughout. Those that are closed and face outward are the skins.

use super::groups::Groups;
use crate::math::{Aabb, MapInline, Wide, ring_edges, sort_by};
use crate::tree::Tree;
use alloc::{collections::VecDeque, vec, vec::Vec};
use core::ops::ControlFlow;
use glam::DVec3;

/// Patches that lie on each other are told apart by leaning each by up to this angle, which is more than rounding.
const LEAN: f64 = 1e-3;
/// A mesh is open unless this share of its area bounds something.
const MIN_CLOSED_SHARE: f64 = 0.75;

pub(super) type Corners = [DVec3; 3];

/// Triangles that share vertices. No two are alike, and none has a vertex twice.
pub(super) struct Surface {
    vertices: Vec<DVec3>,
    triangles: Vec<Triangle>,
    /// Less than this is no distance.
    weld: f64,
}

struct Triangle {
    vertices: [usize; 3],
    /// How often the mesh has it.
    copies: usize,
}

/// A triangle at one of its edges.
#[derive(Clone, Copy)]
struct Wing {
    /// The lower first.
    ends: [usize; 2],
    /// The side whose winding runs from the first end to the second. Triangle `t` has the sides `2 * t` and `2 * t + 1`.
    side: usize,
    tip: usize,
}

/// What some sides face.
#[derive(Clone, Copy, PartialEq)]
enum Space {
    Outside,
    Matter,
    /// One that meets the outside at an edge, or it would have a skin of its own.
    Cavity,
}

impl Space {
    /// What is behind a triangle of so many `copies`. The thin space within a double-sided face is no matter.
    fn across(self, copies: usize, is_thin: bool) -> Self {
        match self {
            Self::Outside if is_thin => self,
            Self::Matter | Self::Cavity if copies.is_multiple_of(2) => self,
            Self::Outside | Self::Cavity => Self::Matter,
            Self::Matter => Self::Cavity,
        }
    }
}

impl Surface {
    /// Vertices on open edges become one if they are within `weld` of each other.
    pub fn new(vertices: &[DVec3], triangles: &[[u32; 3]], weld: f64) -> Self {
        let triangles = triangles
            .iter()
            .map(|it| Triangle { vertices: it.map_inline(|vertex| vertex as usize), copies: 1 });
        let mut surface =
            Self { vertices: vertices.to_vec(), triangles: triangles.collect(), weld };
        surface.merge_repeats();
        let rim = Vec::from_iter(surface.open_edges().into_iter().flatten());
        let around =
            |index: usize| Aabb::from_center(vertices[rim[index]], DVec3::splat(0.5 * weld));
        let (tree, mut leaders) = (Tree::new(rim.len(), around), vec![None; vertices.len()]);
        for (index, &vertex) in rim.iter().enumerate() {
            if leaders[vertex].is_none() {
                let _ = tree.overlapping(&around(index), |other| {
                    leaders[rim[other]].get_or_insert(vertex);
                    ControlFlow::Continue(())
                });
            }
        }
        for vertex in surface.triangles.iter_mut().flat_map(|triangle| &mut triangle.vertices) {
            *vertex = leaders[*vertex].unwrap_or(*vertex);
        }
        surface.merge_repeats();
        surface
    }

    fn merge_repeats(&mut self) {
        self.triangles.iter_mut().for_each(|triangle| triangle.vertices.sort_unstable());
        self.triangles.retain(|Triangle { vertices: [a, b, c], .. }| a != b && b != c);
        sort_by(&mut self.triangles, |a, b| a.vertices.cmp(&b.vertices));
        self.triangles.dedup_by(|next, kept| {
            let is_repeat = next.vertices == kept.vertices;
            kept.copies += if is_repeat { next.copies } else { 0 };
            is_repeat
        });
    }

    /// Covers each hole with a fan, if that `is_narrow`.
    pub fn close_holes(&mut self, is_narrow: impl Fn(&[Corners]) -> bool) {
        let (open_edges, mut rims) = (self.open_edges(), Groups::new(self.vertices.len()));
        open_edges.iter().for_each(|&[a, b]| rims.join(a, b));
        for rim in rims.sort(open_edges, |edge| edge[0]).into_values() {
            let ends =
                Vec::from_iter(rim.iter().map(|edge| edge.map_inline(|end| self.vertices[end])));
            let hub = ends.as_flattened().iter().sum::<DVec3>() / (2 * ends.len()) as f64;
            if is_narrow(&Vec::from_iter(ends.iter().map(|&[a, b]| [a, b, hub]))) {
                self.triangles.extend(
                    rim.iter().map(|&[a, b]| Triangle {
                        vertices: [a, b, self.vertices.len()],
                        copies: 1,
                    }),
                );
                self.vertices.push(hub);
            }
        }
    }

    /// The sides, grouped by the space that they face.
    fn joined_sides(&self) -> Groups {
        let (mut wings, mut sides) = (self.wings(), Groups::new(2 * self.triangles.len()));
        // A patch ends where more than two triangles meet. Most are closed by themselves, though they cross others.
        at_each_edge(&wings)
            .filter(|wings| wings.len() == 2)
            .for_each(|it| join_around(it, &mut sides));
        let mut is_open = vec![false; 2 * self.triangles.len()];
        for wings in at_each_edge(&wings).filter(|wings| wings.len() != 2) {
            let mut patches = Vec::from_iter(wings.iter().map(|wing| sides.root(wing.side) / 2));
            sort_by(&mut patches, Ord::cmp);
            for same in patches.chunk_by(|a, b| a == b).filter(|same| same.len() % 2 == 1) {
                is_open[same[0]] = true;
            }
        }
        // The others may close together.
        wings.retain(|wing| is_open[sides.root(wing.side) / 2]);
        let fans =
            Vec::from_iter(at_each_edge(&wings).map(|wings| self.in_turn(wings, &mut sides)));
        fans.iter().for_each(|fan| join_around(fan, &mut sides));

        sides
    }

    /// The triangles of each skin, wound outward. None if the mesh is open.
    pub fn skins(&self) -> Vec<Vec<Corners>> {
        let (mut sides, count) = (self.joined_sides(), 2 * self.triangles.len());
        // A sheet has both its sides in one group, and bounds nothing.
        let bounding =
            Vec::from_iter((0..count).filter(|&side| sides.root(side) != sides.root(side ^ 1)));
        let spaces = sides.sort(bounding, |&side| side);
        let (mut is_reached, mut skins) = (vec![false; count], Vec::new());
        for (&first, _) in spaces.iter().filter(|(_, space)| self.is_outer(space)) {
            let (mut skin, mut queue) = (Vec::new(), VecDeque::from([(first, Space::Outside)]));
            is_reached[first] = true;
            while let Some((space, kind)) = queue.pop_front() {
                let is_skin = space == first || kind == Space::Cavity;
                for &side in &spaces[&space] {
                    skin.extend(is_skin.then(|| self.corners(side)));
                    let next = sides.root(side ^ 1);
                    if !core::mem::replace(&mut is_reached[next], true) {
                        let copies = self.triangles[side / 2].copies;
                        queue.push_back((next, kind.across(copies, self.is_thin(&spaces[&next]))));
                    }
                }
            }
            skins.push(skin);
        }
        let closed = self.area((0..count).filter(|&side| is_reached[sides.root(side)]));
        if closed >= MIN_CLOSED_SHARE * self.area(0..count) { skins } else { Vec::new() }
    }

    /// Whether some sides face away from what they enclose.
    fn is_outer(&self, sides: &[usize]) -> bool {
        let volume = self.cones(sides).sum::<f64>();
        // The loops of a twisted skin may cancel.
        (volume > 0.0 || volume == 0.0 && sides[0].is_multiple_of(2)) && !self.is_thin(sides)
    }

    fn is_thin(&self, sides: &[usize]) -> bool {
        self.cones(sides).map(f64::abs).sum::<f64>()
            <= 0.5 * self.weld * self.area(sides.iter().copied())
    }

    /// The signed volume between each side and one vertex.
    fn cones(&self, sides: &[usize]) -> impl Iterator<Item = f64> {
        let apex = self.corners(sides[0])[0];
        sides
            .iter()
            .map(|&side| self.corners(side))
            .map(move |[a, b, c]| (a - apex).dot((b - a).cross(c - a)) / 6.0)
    }

    fn area(&self, sides: impl Iterator<Item = usize>) -> f64 {
        sides
            .map(|side| self.corners(side))
            .map(|[a, b, c]| 0.5 * (b - a).cross(c - a).length())
            .sum()
    }

    fn corners(&self, side: usize) -> Corners {
        let [a, b, c] =
            self.triangles[side / 2].vertices.map_inline(|vertex| self.vertices[vertex]);
        if side.is_multiple_of(2) { [a, b, c] } else { [a, c, b] }
    }

    /// The wings of one edge, anticlockwise about it.
    fn in_turn(&self, wings: &[Wing], patches: &mut Groups) -> Vec<Wing> {
        let [from, to] = wings[0].ends.map_inline(|end| self.vertices[end]);
        let axis = (to - from).normalize_or(DVec3::X);
        // No wing of a tidy model points along this, where angles wrap around.
        let x = axis.cross(DVec3::GENERIC_DIRECTION).normalize_or_zero();
        let angle = |wing: &Wing| {
            let (out, patch) = (self.vertices[wing.tip] - from, patches.root(wing.side));
            let lean = LEAN * libm::fmod((1 + patch / 2) as f64 * core::f64::consts::SQRT_2, 1.0);
            let angle = libm::atan2(out.dot(axis.cross(x)), out.dot(x));
            (if patch % 2 == 0 { angle + lean } else { angle - lean }, *wing)
        };
        let mut turned = Vec::from_iter(wings.iter().map(angle));
        sort_by(&mut turned, |a, b| a.0.total_cmp(&b.0));
        turned.into_iter().map(|(_, wing)| wing).collect()
    }

    fn open_edges(&self) -> Vec<[usize; 2]> {
        at_each_edge(&self.wings())
            .filter(|wings| wings.len() == 1)
            .map(|wings| wings[0].ends)
            .collect()
    }

    /// Those of one edge are together.
    fn wings(&self) -> Vec<Wing> {
        let mut wings = Vec::with_capacity(3 * self.triangles.len());
        for (index, triangle) in self.triangles.iter().map(|it| &it.vertices).enumerate() {
            wings.extend(ring_edges(triangle).enumerate().map(|(edge, (from, to))| Wing {
                ends: [from.min(to), from.max(to)],
                side: 2 * index + usize::from(from > to),
                tip: triangle[(edge + 2) % 3],
            }));
        }
        sort_by(&mut wings, |a, b| (a.ends, a.side).cmp(&(b.ends, b.side)));
        wings
    }
}

fn at_each_edge(wings: &[Wing]) -> impl Iterator<Item = &[Wing]> {
    wings.chunk_by(|a, b| a.ends == b.ends)
}

/// Joins each wing's front with the back of the next.
fn join_around(wings: &[Wing], sides: &mut Groups) {
    ring_edges(wings).for_each(|(wing, next)| sides.join(wing.side, next.side ^ 1));
}
