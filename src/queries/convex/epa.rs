//! Penetration depth by the expanding polytope algorithm, EPA (van den Bergen, 2001).
//!
//! It grows a polytope inside the Minkowski difference `a − b`, always at the face nearest to the
//! origin, until that face is on the surface. The result is the best direction tried, with the true
//! overlap along it, so it separates the cores even if the search ends early.

use super::gjk;
use super::newton::{Goal, RimSolver};
use super::separation::Separation;
use super::simplex::{Simplex, Vertex, triangle_normal};
use crate::math::tolerance::{
    EPA_COARSENING, EPA_CURVED_ACCURACY, EPA_HANDOVER, EPA_WEIGHT_ROUNDING,
};
use crate::math::{MapInline, Wide, max, min, sqrt};
use crate::shapes::{Core, orient2d, orient3d};
use smallvec::SmallVec;

/// Only nearly concentric round shapes take this many steps, and there any direction is nearly the
/// best.
const MAX_CURVED_STEPS: usize = 192;
/// A user's shape has no axis to search around afterwards.
const MAX_CUSTOM_STEPS: usize = 2 * MAX_CURVED_STEPS;
/// Polytopes converge exactly, long before this.
const MAX_STEPS: usize = 4096;

/// It restarts with exact predicates, and then with coarser tolerances too. The last
/// one's is still finer than `f32`.
const MAX_TRIES: usize = 5;

/// Rounding has left the faces open or not convex.
struct Degenerate;

/// A triangle, or an edge in 2D, with its outward plane.
#[derive(Clone, Copy)]
struct Face<W> {
    normal: W,
    height: f64,
    indices: [u16; 3],
}

struct Epa<'a, W: Wide> {
    a: &'a Core<'a, W>,
    b: &'a Core<'a, W>,
    tolerance: f64,
    /// The least penetration so far, and its direction in `a − b`.
    depth: f64,
    direction: W,
    /// The witness point, if Newton's method found it.
    point: Option<W>,
    /// Whether the search ended on a face that is flat.
    is_flat: bool,
    /// Whether exact predicates decide which faces a vertex sees, which keeps the polytope convex.
    is_exact: bool,
    vertices: SmallVec<[Vertex<W>; 256]>,
    faces: SmallVec<[Face<W>; 512]>,
    /// Scratch space for `add_vertex`.
    edges: SmallVec<[[u32; 4]; 256]>,
}

/// How good a result is on a curved core.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ending {
    /// It is on a flat face of `a − b`, or from Newton's method.
    Exact,
    /// The depth is right, but the normal has only half of its digits.
    Converged,
    /// No face was confirmed: the steps ran out, or an earlier direction was as good as the nearest face.
    Unconfirmed,
}

/// The penetration of overlapping cores. It starts from a simplex around the origin, and leaves the
/// nearest face there.
pub(super) fn expand<W: Wide>(
    a: &Core<W>,
    b: &Core<W>,
    simplex: &mut Simplex<W>,
    tolerance: f64,
) -> (Separation<W>, Ending) {
    let mut search = Epa {
        a,
        b,
        tolerance,
        depth: f64::INFINITY,
        direction: W::AXES[1],
        point: None,
        is_flat: false,
        is_exact: false,
        vertices: SmallVec::new(),
        faces: SmallVec::new(),
        edges: SmallVec::new(),
    };
    let mut last = None;
    for _ in 0..MAX_TRIES {
        if let Ok(face) = search.run(simplex) {
            last = face;
            break;
        }
        if core::mem::replace(&mut search.is_exact, true) {
            search.tolerance *= EPA_COARSENING;
        }
    }
    let normal = W::ZERO - search.direction;
    let touching = (search.depth <= tolerance).then(|| simplex.point_on_b().0);
    if let Some(face) = &last {
        search.put_face(face, simplex);
    }
    let point = search.point.unwrap_or_else(|| match simplex.point_on_b() {
        (point, outside) if last.is_some() && outside <= EPA_WEIGHT_ROUNDING => point,
        _ => touching
            .unwrap_or_else(|| gjk::witness_point(a, b, (-search.depth, normal), tolerance).0),
    });
    let ending = if search.is_flat || search.point.is_some() {
        Ending::Exact
    } else if last.is_some() || search.depth <= tolerance {
        Ending::Converged
    } else {
        Ending::Unconfirmed
    };
    // GJK found an overlap, so the distance must not be positive.
    (Separation { distance: min(-search.depth, 0.0), normal, point }, ending)
}

impl<W: Wide> Epa<'_, W> {
    /// The support vertex along a unit direction, and its height. It keeps the lowest height seen.
    #[inline(never)]
    fn probe(&mut self, direction: W) -> (Vertex<W>, f64) {
        let vertex = Vertex::farthest(self.a, self.b, direction);
        let height = vertex.at.dot(direction);
        if height < self.depth {
            (self.depth, self.direction) = (height, direction);
        }
        (vertex, height)
    }

    /// Grows the simplex to a tetrahedron, or a triangle in 2D, and expands that. Gives the nearest
    /// face, if a support point confirmed it.
    fn run(&mut self, simplex: &Simplex<W>) -> Result<Option<Face<W>>, Degenerate> {
        self.vertices.clear();
        self.faces.clear();
        simplex.vertices().iter().for_each(|&vertex| self.vertices.push(vertex));
        while self.vertices.len() <= W::DIM {
            let across = match &self.vertices[..] {
                [a, b] => (b.at - a.at).any_perpendicular(),
                [a, b, c] => triangle_normal(a.at, b.at, c.at).normalized().unwrap_or(W::AXES[1]),
                _ => -W::AXES[1],
            };
            let (front, back) = (self.probe(across), self.probe(-across));
            if self.depth <= self.tolerance {
                // The cores only touch.
                return Ok(None);
            }
            self.vertices.push(if front.1 >= back.1 { front.0 } else { back.0 });
        }

        let indices: &[[u16; 3]] = if W::IS_2D {
            &[[0, 1, 0], [1, 2, 0], [2, 0, 0]]
        } else {
            &[[0, 1, 2], [1, 0, 3], [2, 1, 3], [0, 2, 3]]
        };
        if self.area(indices[0]).dot(self.vertices[W::DIM].at - self.vertices[0].at) > 0.0 {
            self.vertices.swap(0, 1);
        }
        if indices.iter().try_for_each(|&indices| self.add_face(indices)).is_err() {
            // So that there is an answer, even if no try gets further.
            self.probe(W::AXES[1]);
            return Err(Degenerate);
        }
        self.grow()
    }

    /// Expands the nearest face until it is on the surface, and returns that face.
    fn grow(&mut self) -> Result<Option<Face<W>>, Degenerate> {
        let curved = self.a.is_curved() || self.b.is_curved();
        let (steps, accuracy) = match (self.a, self.b) {
            (Core::Custom(..), _) | (_, Core::Custom(..)) => {
                (MAX_CUSTOM_STEPS, EPA_CURVED_ACCURACY)
            }
            _ if curved => (MAX_CURVED_STEPS, EPA_CURVED_ACCURACY),
            _ => (MAX_STEPS, 0.0),
        };
        let mut reached = f64::NEG_INFINITY;
        let mut rims = RimSolver::new(self.a, self.b, self.tolerance);
        for _ in 0..steps {
            let face = self.nearest_face();
            // The polytope only grows, so a face that is clearly nearer than the last is folded
            // over.
            if face.height < reached - self.tolerance * EPA_COARSENING && !self.is_exact {
                return Err(Degenerate);
            }
            reached = if face.height > 0.0 { face.height } else { f64::NEG_INFINITY };
            let (vertex, height) = self.probe(face.normal);
            let enough = max(self.tolerance, self.depth * accuracy);
            let handover = rims.map_or(0.0, |rims| EPA_HANDOVER * rims.precision * self.depth);
            if height - face.height <= enough || self.is_exact && !self.sees(vertex.at, &face) {
                (self.depth, self.direction) = (height, face.normal);
                // On a rim the gap closes step by step, and would have come to the handover first.
                self.is_flat = handover > EPA_HANDOVER * enough;
                return Ok(Some(face));
            }
            if let Some(rims) = rims.take_if(|_| height - face.height <= handover) {
                let seeds = face.indices.map_inline(|index| self.vertices[usize::from(index)]);
                let found = rims.solve(&seeds, -face.normal, Goal::Penetration);
                if let Some(found) =
                    found.filter(|found| -found.distance <= self.depth + rims.error)
                {
                    (self.depth, self.direction, self.point) =
                        (-found.distance, -found.normal, Some(found.point));
                    return Ok(Some(face));
                }
            }
            if self.depth - face.height <= self.tolerance {
                break;
            }
            self.add_vertex(vertex)?;
        }
        Ok(None)
    }

    fn put_face(&self, face: &Face<W>, simplex: &mut Simplex<W>) {
        simplex.clear();
        for &index in &face.indices[..W::DIM] {
            simplex.push(self.vertices[usize::from(index)]);
        }
    }

    #[inline]
    fn nearest_face(&self) -> Face<W> {
        let (mut nearest, mut height) = (0, f64::INFINITY);
        for (index, face) in self.faces.iter().enumerate() {
            nearest = core::hint::select_unpredictable(face.height < height, index, nearest);
            height = min(face.height, height);
        }
        self.faces[nearest]
    }

    /// Replaces the faces that are visible from `vertex` with a fan from it to their horizon.
    #[inline]
    fn add_vertex(&mut self, vertex: Vertex<W>) -> Result<(), Degenerate> {
        let new = self.vertices.len() as u16;
        self.vertices.push(vertex);
        // An edge of a visible face is on the horizon unless its reverse is in the list too.
        let edge = |from: u16, to: u16| u32::from(from) | u32::from(to) << 16;
        self.edges.clear();
        // From the back, so that a removal moves only faces that have been tested.
        for first in (0..self.faces.len().div_ceil(64)).rev().map(|block| block * 64) {
            let block = &self.faces[first..self.faces.len().min(first + 64)];
            // Visibility is unpredictable, so it is gathered in bits and not by branching.
            let mut visible = block.iter().rev().fold(0u64, |visible, face| {
                let is_above = face.normal.dot(vertex.at) - face.height > self.tolerance * 0.5;
                visible << 1
                    | u64::from(if self.is_exact { self.sees(vertex.at, face) } else { is_above })
            });
            while let Some(bit) = visible.checked_ilog2() {
                visible ^= 1 << bit;
                let [a, b, c] = self.faces.swap_remove(first + bit as usize).indices;
                self.edges.push(if W::IS_2D {
                    [edge(a, new), edge(new, b), 0, 0]
                } else {
                    [edge(a, b), edge(b, c), edge(c, a), 0]
                });
            }
        }
        let kept = self.faces.len();
        for index in 0..self.edges.len() {
            let edges = self.edges[index];
            // The padding is its own reverse, so it drops out.
            let mut shared = [false; 3];
            for other in &self.edges {
                for lane in 0..3 {
                    shared[lane] |= other
                        .iter()
                        .fold(false, |any, &other| any | (other == edges[lane].rotate_left(16)));
                }
            }
            let mut horizon =
                (0..3).fold(0u32, |horizon, lane| horizon | u32::from(!shared[lane]) << lane);
            while horizon != 0 {
                let edge = edges[horizon.trailing_zeros() as usize % 4];
                horizon &= horizon - 1;
                self.add_face([edge as u16, (edge >> 16) as u16, new])?;
            }
        }
        // One hole has a horizon of at most this many edges.
        let longest_horizon = if W::IS_2D { 2 } else { self.edges.len() + 2 };
        if (W::DIM..=longest_horizon).contains(&(self.faces.len() - kept)) {
            Ok(())
        } else {
            Err(Degenerate)
        }
    }

    /// Whether a point is outside a face, exactly.
    #[cold]
    #[inline(never)]
    fn sees(&self, point: W, face: &Face<W>) -> bool {
        let [a, b, c] =
            face.indices.map_inline(|index| self.vertices[usize::from(index)].at.to_3d());
        if W::IS_2D {
            orient2d([a, b, point.to_3d()], 2) < 0.0
        } else {
            orient3d([a, b, c], point.to_3d()) > 0.0
        }
    }

    #[inline(always)]
    fn area(&self, indices: [u16; 3]) -> W {
        let at = |i: usize| self.vertices[usize::from(indices[i])].at;
        if W::IS_2D { (at(0) - at(1)).perp() } else { triangle_normal(at(0), at(1), at(2)) }
    }

    #[inline(always)]
    fn add_face(&mut self, indices: [u16; 3]) -> Result<(), Degenerate> {
        let area = self.area(indices);
        let squared =
            Some(area.length_squared()).filter(|&squared| squared > 0.0).ok_or(Degenerate)?;
        // Written so that the square root and the division can run side by side.
        let scale = sqrt(squared) * (1.0 / squared);
        let (normal, height) =
            (area * scale, area.dot(self.vertices[usize::from(indices[0])].at) * scale);
        self.faces.push(Face { normal, height, indices });
        Ok(())
    }
}
