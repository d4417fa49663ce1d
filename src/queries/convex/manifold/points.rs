//! A manifold's points, in `f64`.

use crate::math::{Wide, max, min};
use crate::queries::convex::separation::Separation;
use core::ops::Deref;

#[derive(Debug, Clone, Copy)]
pub(crate) struct ContactPoint<W> {
    /// The witness point on `b`.
    pub point: W,
    /// The separation there, along the manifold's normal.
    pub distance: f64,
    pub id: u32,
}

impl<W: Wide> ContactPoint<W> {
    #[inline(always)]
    pub fn new(&Separation { point, distance, .. }: &Separation<W>, id: u32) -> Self {
        Self { point, distance, id }
    }
}

/// Up to four points with one normal, in order of id.
#[derive(Debug, Clone, Copy)]
pub(crate) struct ContactPoints<W> {
    /// The unit normal that points out of `b`.
    pub normal: W,
    points: [ContactPoint<W>; 4],
    len: usize,
}

impl<W: Wide> ContactPoints<W> {
    #[inline(always)]
    pub fn new(normal: W) -> Self {
        Self { normal, points: [ContactPoint { point: W::ZERO, distance: 0.0, id: 0 }; 4], len: 0 }
    }

    #[inline(always)]
    pub fn single(separation: Separation<W>, id: u32) -> Self {
        let mut single = Self::new(separation.normal);
        single.push(ContactPoint::new(&separation, id));
        single
    }

    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.len = 0;
    }

    /// Adds a point at its known place in the order of ids. The places before it must be filled too.
    #[inline(always)]
    pub(super) fn place(&mut self, rank: usize, point: ContactPoint<W>) {
        self.points[rank] = point;
        self.len += 1;
    }

    /// Adds a point with a higher id than the others, of which there are at most three.
    #[inline(always)]
    pub fn push(&mut self, point: ContactPoint<W>) {
        debug_assert!(self.last().is_none_or(|last| last.id < point.id));
        self.place(self.len, point);
    }

    /// Adds a point, if there is room. Of two with one id, the deeper stays.
    #[inline(always)]
    pub fn insert(&mut self, new: ContactPoint<W>) {
        match **self {
            [] => self.push(new),
            // A branch on their order could not be predicted.
            [first] if first.id != new.id => {
                self.place(1, first);
                self.points[usize::from(first.id < new.id)] = new;
            }
            [.., last] if last.id < new.id && self.len < self.points.len() => self.push(new),
            _ => self.insert_among(new),
        }
    }

    #[inline(never)]
    fn insert_among(&mut self, mut new: ContactPoint<W>) {
        if let Some(twin) = self.points[..self.len].iter_mut().find(|old| old.id == new.id) {
            if new.distance < twin.distance {
                *twin = new;
            }
        } else if self.len < self.points.len() {
            for old in &mut self.points[..self.len] {
                if old.id > new.id {
                    core::mem::swap(old, &mut new);
                }
            }
            self.push(new);
        }
    }

    /// Inserts those of `points` that pass `keep`, with new ids. It works in place, since a copy of the result would show.
    #[inline(always)]
    pub fn insert_relabelled(
        &mut self,
        points: &Self,
        keep: impl Fn(&ContactPoint<W>) -> bool,
        label: impl Fn(u32) -> u32,
    ) {
        for point in points.iter() {
            if keep(point) {
                self.insert(ContactPoint { id: label(point.id), ..*point });
            }
        }
    }

    #[inline(always)]
    pub fn separation_at(&self, point: &ContactPoint<W>) -> Separation<W> {
        Separation { distance: point.distance, normal: self.normal, point: point.point }
    }

    /// The first of the deepest points, of which there must be one.
    pub fn deepest(&self) -> &ContactPoint<W> {
        self.iter().fold(
            &self.points[0],
            |best, next| if next.distance < best.distance { next } else { best },
        )
    }

    /// The same points with `a` and `b` exchanged.
    pub fn swapped(mut self) -> Self {
        for index in 0..self.len {
            self.points[index].point = self.separation_at(&self.points[index]).point_on_a();
        }
        Self { normal: W::ZERO - self.normal, ..self }
    }
}

impl<W> Deref for ContactPoints<W> {
    type Target = [ContactPoint<W>];

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.points[..self.len]
    }
}

/// What a point's distance may be.
#[derive(Clone, Copy)]
pub(super) struct DistanceRange {
    /// The distance between the shapes.
    pub deepest: f64,
    pub margin: f64,
    /// The rounding error of a distance.
    pub tolerance: f64,
    /// Whether the manifold must have a point that deep. On one piece of a wider plane, it need not.
    pub needs_deepest: bool,
}

impl DistanceRange {
    #[inline(always)]
    pub fn holds(&self, distance: f64) -> bool {
        distance <= self.margin + self.tolerance
    }

    /// Rounding must not make a point deeper than the shapes are, nor part shapes that touch.
    #[inline(always)]
    pub fn clamp(&self, distance: f64) -> f64 {
        let is_touching = (distance <= self.tolerance) & (self.deepest <= 0.0);
        max(if is_touching { min(distance, 0.0) } else { distance }, self.deepest)
    }
}

/// Each shape has 16 bits of an id: 0 for no feature, odd for a vertex, and even for the edge that
/// starts at one. `side` is 0 for `a` and 1 for `b`.
#[inline(always)]
pub(crate) fn vertex_id(side: usize, vertex: u32) -> u32 {
    (vertex % 0x7fff * 2 + 1) << (16 * side)
}

#[inline(always)]
pub(crate) fn is_vertex_of_a(id: u32) -> bool {
    id & 1 == 1
}

#[inline(always)]
pub(super) fn edge_id(side: usize, first_vertex: u32) -> u32 {
    vertex_id(side, first_vertex) + (1 << (16 * side))
}
