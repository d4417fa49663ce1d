//! The cells of a quadtree or octree: cubes whose side is a power of two, at a multiple of it.
//!
//! Any two such cubes are nested or disjoint, and all of their arithmetic is exact. An *orthant*
//! is one of the 4 quadrants or 8 octants of a cube.

use crate::math::tolerance::MIN_CUBE_SIZE;
use crate::math::{Aabb, Wide, clamp, max};

/// Coordinates and sizes are clamped to this, so that a cube around any of them is finite.
const MAX_COORDINATE: f64 = 1e300;

/// The min corner and the longest side of a box. A cube holds it if it has that corner and is as
/// large.
#[derive(Debug, Clone, Copy)]
pub(super) struct Footprint<W> {
    pub corner: W,
    pub size: f64,
}

impl<W: Wide> Footprint<W> {
    #[inline]
    pub fn of(bounds: &Aabb<W>) -> Self {
        let corner = W::from_fn(|axis| clamp(bounds.min[axis], -MAX_COORDINATE, MAX_COORDINATE));
        // Not even a point goes in a cube too small to have a center.
        let min_size = max(corner.max_abs() * MIN_CUBE_SIZE, 1.0 / MAX_COORDINATE);
        Self { corner, size: clamp(bounds.longest_side(), min_size, MAX_COORDINATE) }
    }
}

/// Half-open: it has its min sides but not its max sides.
#[derive(Debug, Clone, Copy)]
pub(super) struct Cube<W> {
    center: W,
    half_side: f64,
}

impl<W: Wide> Cube<W> {
    /// All of space. No smaller cube lies across an axis, so the first cut is at the origin.
    pub const EVERYWHERE: Self = Self { center: W::ZERO, half_side: f64::INFINITY };

    /// The smallest cube that holds all of `footprints`, which are in one orthant of
    /// [`Self::EVERYWHERE`].
    pub fn around(footprints: impl Iterator<Item = Footprint<W>>) -> Self {
        let (corners, size) = footprints.fold((Aabb::empty(), 0.0), |(corners, size), next| {
            (corners.union(&Aabb { min: next.corner, max: next.corner }), max(size, next.size))
        });
        Self::around_corners(&corners, size)
    }

    #[inline(never)]
    fn around_corners(corners: &Aabb<W>, size: f64) -> Self {
        let min_side = max(size, corners.longest_side());
        let mut side = f64::from_bits(min_side.to_bits().next_multiple_of(1 << 52));
        loop {
            let center = W::from_fn(|axis| {
                let low = libm::floor(corners.min[axis] / side) * side;
                // The quotient of a tiny negative number can round to zero.
                (if low > corners.min[axis] { low - side } else { low }) + side / 2.0
            });
            let cube = Self { center, half_side: side / 2.0 };
            if cube.holds(&Footprint { corner: corners.max, size }) || side > MAX_COORDINATE {
                return cube;
            }
            side *= 2.0;
        }
    }

    #[inline]
    pub fn holds(&self, footprint: &Footprint<W>) -> bool {
        let Aabb { min, max } = self.bounds();
        let within = |axis: usize| (min[axis]..max[axis]).contains(&footprint.corner[axis]);
        (0..W::DIM).all(within) && footprint.size <= 2.0 * self.half_side
    }

    /// Which of the 4 or 8 orthants takes a footprint that this cube holds; `None` if it is too
    /// large.
    #[inline]
    pub fn orthant(&self, footprint: &Footprint<W>) -> Option<usize> {
        let side = |axis: usize| usize::from(footprint.corner[axis] >= self.center[axis]) << axis;
        (footprint.size <= self.half_side).then(|| (0..W::DIM).map(side).sum())
    }

    /// For putting this cube in a larger one.
    pub fn footprint(&self) -> Footprint<W> {
        Footprint { corner: self.bounds().min, size: 2.0 * self.half_side }
    }

    #[inline]
    pub fn bounds(&self) -> Aabb<W> {
        Aabb::from_center(self.center, W::splat(self.half_side))
    }

    /// Visits the 4 or 8 orthants.
    pub fn for_each_orthant(&self, visit: &mut dyn FnMut(Aabb<W>)) {
        for orthant in 0..1 << W::DIM {
            let diagonal =
                W::from_fn(
                    |axis| if orthant >> axis & 1 == 1 { self.half_side } else { -self.half_side },
                );
            visit(Aabb::new(self.center, self.center + diagonal));
        }
    }
}
