//! GJK's simplex: up to four points of a Minkowski difference, and their closest point to the
//! origin.

use crate::math::tolerance::{
    CLEAR_CUT, NEAR_CONTACT, SLIVER_SINE_SQUARED, STRAY_WEIGHT, TOUCHING,
};
use crate::math::{MapInline, Wide, max};
use crate::shapes::{Core, Polytope};

/// A point of `a − b`, and the point of `b` that it came from.
#[derive(Debug, Clone, Copy)]
pub(super) struct Vertex<W> {
    pub at: W,
    pub on_b: W,
    /// The [sites](Core::support_site) on `a` and `b`.
    pub sites: [u32; 2],
}

impl<W: Wide> Vertex<W> {
    /// The point of `a − b` that is farthest along `direction`.
    #[inline(never)]
    pub fn farthest(a: &Core<W>, b: &Core<W>, direction: W) -> Self {
        let [(on_a, of_a), (on_b, of_b)] = match (a, b) {
            (Core::Hull(hull_a, frame_a), Core::Hull(hull_b, frame_b)) => {
                let (for_a, for_b) = (
                    frame_a.rotation.inverse_apply(direction),
                    frame_b.rotation.inverse_apply(-direction),
                );
                let (of_a, of_b) = Polytope::farthest_of_both([(hull_a, for_a), (hull_b, for_b)]);
                [
                    (frame_a.point(hull_a.vertex(of_a)), of_a as u32),
                    (frame_b.point(hull_b.vertex(of_b)), of_b as u32),
                ]
            }
            _ => [a.support_site_inline(direction), b.support_site_inline(-direction)],
        };
        Self { at: on_a - on_b, on_b, sites: [of_a, of_b] }
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Simplex<W> {
    vertices: [Vertex<W>; 4],
    len: usize,
}

/// The nearest point of a simplex, and a bit for each vertex that it depends on.
type Nearest<W> = (W, u8);

impl<W: Wide> Simplex<W> {
    pub const EMPTY: Self =
        Self { vertices: [Vertex { at: W::ZERO, on_b: W::ZERO, sites: [0; 2] }; 4], len: 0 };

    /// Moves each vertex to where its sites are now, and drops those whose sites are gone.
    pub fn follow(&mut self, a: &Core<W>, b: &Core<W>) {
        for index in 0..core::mem::take(&mut self.len).min(W::DIM) {
            let Vertex { at, on_b, sites } = self.vertices[index];
            if let (Some(on_a), Some(on_b)) = (a.site(sites[0], at + on_b), b.site(sites[1], on_b))
            {
                self.push(Vertex { at: on_a - on_b, on_b, sites });
            }
        }
    }

    /// If the simplex is a face, and the origin is clearly between it and the middle of `a − b`, adds that
    /// middle as a vertex.
    pub fn close_around_origin(&mut self, a: &Core<W>, b: &Core<W>, tolerance: f64) -> bool {
        if self.len != W::DIM {
            return false;
        }
        let ([p, q, r], on_b) = ([0, 1, 2].map_inline(|i: usize| self.vertices[i].at), b.center());
        let apex = a.center() - on_b;
        let volumes = if W::IS_2D {
            [(p, q), (q, apex), (apex, p), (p, q)].map_inline(|(from, to)| from.perp().dot(to))
        } else {
            let (first, second) = (p.cross(q), apex.cross(r));
            [first.dot(r), -first.dot(apex), second.dot(q), -second.dot(p)]
        };
        let size = p.abs().max(q.abs()).max(apex.abs()).max_element();
        let area = if W::IS_2D { size } else { max(size, r.max_abs()) * max(size, r.max_abs()) };
        let (sign, doubt) = (1f64.copysign(volumes[0]), tolerance * (CLEAR_CUT / TOUCHING) * area);
        let is_around = volumes.iter().all(|volume| volume * sign > doubt);
        if is_around {
            self.push(Vertex { at: apex, on_b, sites: [u32::MAX; 2] });
        }
        is_around
    }

    /// Drops the vertices that the nearest point does not need, and returns that point.
    pub fn reduce(&mut self) -> W {
        let (mut nearest, later) = (self.vertices[0].at, [self.vertices[1], self.vertices[2]]);
        for index in 1..core::mem::replace(&mut self.len, 1) {
            let (vertex, squared) = (later[index - 1], nearest.length_squared());
            // Two sites may have come to one place, which would make the simplex flat.
            if vertex.at.dot(nearest)
                < squared - NEAR_CONTACT * vertex.at.max_abs() * nearest.max_abs()
            {
                nearest = self.advance(vertex, squared).unwrap_or(nearest);
            }
        }
        nearest
    }

    #[inline]
    pub fn vertices(&self) -> &[Vertex<W>] {
        &self.vertices[..self.len]
    }

    #[inline]
    pub fn clear(&mut self) {
        self.len = 0;
    }

    #[inline]
    pub fn push(&mut self, vertex: Vertex<W>) {
        debug_assert!(self.len <= W::DIM, "the simplex is full");
        self.vertices[self.len] = vertex;
        self.len += 1;
    }

    /// Adds a vertex that is nearer the origin than the simplex's own plane, drops the vertices
    /// that are then not needed, and returns the nearest point. It declines, with `None`, if that
    /// point's squared length would exceed `limit`.
    #[inline(never)]
    pub fn advance(&mut self, vertex: Vertex<W>, limit: f64) -> Option<W> {
        self.vertices[self.len] = vertex;
        let (nearest, needed) = match self.len {
            1 => self.nearest_on_edge(0, 1),
            2 => self.nearest_on_triangle(0, 1, 2),
            _ => self.nearest_in_tetrahedron(),
        };
        (nearest.length_squared() <= limit).then(|| {
            self.len = 0;
            for i in 0..=W::DIM {
                self.vertices[self.len] = self.vertices[i];
                self.len += usize::from(needed >> i & 1);
            }
            nearest
        })
    }

    #[inline(always)]
    fn nearest_on_edge(&self, i: usize, j: usize) -> Nearest<W> {
        let (start, end) = (self.vertices[i].at, self.vertices[j].at);
        let edge = end - start;
        if end.dot(edge) <= 0.0 {
            (end, 1 << j)
        } else if start.dot(edge) >= 0.0 {
            (start, 1 << i)
        } else {
            (end.scaled_rejection(edge) / edge.length_squared(), 1 << i | 1 << j)
        }
    }

    /// `k` is the newest vertex, which the nearest point depends on.
    #[inline]
    fn nearest_on_triangle(&self, i: usize, j: usize, k: usize) -> Nearest<W> {
        let [a, b, c] = [i, j, k].map_inline(|index| self.vertices[index].at);
        let (beyond_ac, beyond_bc, normal) = if W::IS_2D {
            let turn = (a - c).perp().dot(b - c);
            ((a - c).perp().dot(c) * turn > 0.0, (b - c).perp().dot(c) * turn < 0.0, W::ZERO)
        } else {
            let normal = triangle_normal(c, a, b);
            let spin = c.cross(normal);
            ((a - c).dot(spin) > 0.0, (b - c).dot(spin) < 0.0, normal)
        };
        let all = 1 << i | 1 << j | 1 << k;
        match (beyond_ac, beyond_bc) {
            (true, false) => self.nearest_on_edge(i, k),
            (false, true) => self.nearest_on_edge(j, k),
            (true, true) => nearer(self.nearest_on_edge(i, k), self.nearest_on_edge(j, k)),
            _ if W::IS_2D => (W::ZERO, all),
            // A vertex that is level with the simplex to within rounding may not be needed after all.
            _ if a.cross(b - a).dot(normal) < -STRAY_WEIGHT * normal.length_squared() => {
                self.nearest_on_edge(i, j)
            }
            _ => (normal * (normal.dot(c) / normal.length_squared()), all),
        }
    }

    #[inline]
    fn nearest_in_tetrahedron(&self) -> Nearest<W> {
        let top = self.vertices[3].at;
        let mut nearest = None;
        for [i, j, opposite] in [[0, 1, 2], [1, 2, 0], [2, 0, 1]] {
            let normal = triangle_normal(top, self.vertices[i].at, self.vertices[j].at);
            if normal.dot(top) * normal.dot(self.vertices[opposite].at - top) > 0.0 {
                let candidate = self.nearest_on_triangle(i, j, 3);
                nearest = Some(nearest.map_or(candidate, |nearest| nearer(nearest, candidate)));
            }
        }
        nearest.unwrap_or((W::ZERO, 0b1111))
    }

    #[inline]
    pub fn pop(&mut self) {
        self.len -= 1;
    }

    /// The witness point on `b`, and by how much the worst barycentric weight was out of range.
    pub fn point_on_b(&self) -> (W, f64) {
        self.blend(|vertex| vertex.on_b)
    }

    pub fn point_on_a(&self) -> W {
        self.blend(|vertex| vertex.at + vertex.on_b).0
    }

    /// The vertices' points, weighted as for the simplex's nearest point.
    #[inline(always)]
    fn blend(&self, point_of: impl Fn(&Vertex<W>) -> W) -> (W, f64) {
        let [first, rest @ ..] = &self.vertices;
        let rest = &rest[..self.len - 1];
        // Gram-Schmidt and back substitution leave a small residual even in a sliver.
        let mut across = [W::ZERO; 3];
        for (i, vertex) in rest.iter().enumerate() {
            let edge = vertex.at - first.at;
            across[i] = match i {
                0 => edge,
                1 => edge.scaled_rejection(across[0]),
                _ => across[0].cross(across[1]),
            };
        }
        let (mut target, mut point, mut total, mut raised) = (-first.at, W::ZERO, 0.0, 0.0);
        for (vertex, across) in rest.iter().zip(across).rev() {
            let edge = vertex.at - first.at;
            let exact = target.dot(across) / edge.dot(across);
            let weight = if exact.is_finite() { max(exact, 0.0) } else { 0.0 };
            raised = max(-exact, raised);
            target -= edge * weight;
            point += (point_of(vertex) - point_of(first)) * weight;
            total += weight;
        }
        (point_of(first) + point / max(total, 1.0), max(total - 1.0, raised))
    }
}

#[inline(always)]
fn nearer<W: Wide>(a: Nearest<W>, b: Nearest<W>) -> Nearest<W> {
    if b.0.length_squared() < a.0.length_squared() { b } else { a }
}

/// `(b − a) × (c − a)`, at right angles to the triangle to full precision even for a sliver.
#[inline(always)]
pub(crate) fn triangle_normal<W: Wide>(a: W, b: W, c: W) -> W {
    let (first, second) = (b - a, c - a);
    let normal = first.cross(second);
    let (first_squared, second_squared) = (first.length_squared(), second.length_squared());
    if normal.length_squared() >= SLIVER_SINE_SQUARED * first_squared * second_squared {
        return normal;
    }
    // Any error is then a turn about the long edge, which moves the plane little at the vertices.
    let (long, squared) = if first_squared > second_squared {
        (first, first_squared)
    } else {
        (second, second_squared)
    };
    normal - long * (normal.dot(long) / squared)
}
