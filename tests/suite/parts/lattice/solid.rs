//! The oracle. Offsets and motions are multiples of a power of two, so it is exact.

use crate::parts::scenes::cells;
use crate::support::random::Random;
use carom::glam::{DVec3, IVec3, Vec3};
use std::fmt;

/// A union of unit cells. In 2D they all have z = 0.
#[derive(Clone)]
pub struct Solid {
    pub dim: usize,
    pub cells: Vec<IVec3>,
}

/// The cells from `low` up to but not including `high`.
pub fn between(low: IVec3, high: IVec3) -> impl Iterator<Item = IVec3> {
    cells::<Vec3>((high - low).into()).map(move |cell| low + IVec3::from(cell))
}

/// The cells whose insides meet that of a unit box with its low corner at `corner`.
pub fn under(corner: DVec3) -> impl Iterator<Item = IVec3> {
    between(corner.floor().as_ivec3(), corner.ceil().as_ivec3() + 1)
}

/// A vector that is zero on the axes from `dim` on.
pub fn on_axes(dim: usize, mut component: impl FnMut(usize) -> f64) -> DVec3 {
    DVec3::from_array([0, 1, 2].map(|axis| if axis < dim { component(axis) } else { 0.0 }))
}

impl Solid {
    pub fn block(dim: usize, size: IVec3) -> Self {
        let size = if dim == 2 { size.with_z(1) } else { size };
        Self { dim, cells: between(IVec3::ZERO, size).collect() }
    }

    /// A block up to `longest` cells long, or some of its cells.
    pub fn random(random: &mut Random, dim: usize, longest: usize) -> Self {
        let size = IVec3::from([(); 3].map(|()| 1 + random.below(longest) as i32));
        let (mut solid, tenths) = (Self::block(dim, size), random.pick(&[4, 6, 8, 10]));
        let kept = random.pick(&solid.cells);
        solid.cells.retain(|&cell| cell == kept || random.below(10) < tenths);
        solid
    }

    /// The solid that is displayed as `picture`.
    pub fn drawn(dim: usize, picture: &str) -> Self {
        let mut cells = Vec::new();
        for (layer, z) in picture.split(" | ").zip(0..) {
            for (row, y) in layer.rsplit('/').zip(0..) {
                let marks = row.chars().zip(0..).filter(|mark| mark.0 == '#');
                cells.extend(marks.map(|(_, x)| IVec3::new(x, y, z)));
            }
        }
        Self { dim, cells }
    }

    pub fn has(&self, cell: IVec3) -> bool {
        self.cells.contains(&cell)
    }

    /// The low and high corners of its bounds.
    pub fn bounds(&self) -> [IVec3; 2] {
        let cells = || self.cells.iter().copied();
        [cells().reduce(IVec3::min).unwrap(), cells().reduce(IVec3::max).unwrap() + 1]
    }

    /// The low and high corners of boxes that fill it, each grown along the axes in a random order.
    pub fn boxes(&self, random: &mut Random) -> Vec<[IVec3; 2]> {
        let (mut left, mut boxes) = (self.clone(), Vec::new());
        while let Some(&low) = left.cells.first() {
            let mut high = low + 1;
            for _ in 0..random.below(6) {
                let grown = high + IVec3::AXES[random.below(self.dim)];
                if between(low, grown).all(|cell| left.has(cell)) {
                    high = grown;
                }
            }
            left.cells.retain(|cell| !(cell.cmpge(low).all() && cell.cmplt(high).all()));
            boxes.push([low, high]);
        }
        boxes
    }

    /// Every pair of a cell of this and a cell of `other`.
    pub fn pairs<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (IVec3, IVec3)> + 'a {
        self.cells.iter().flat_map(|&a| other.cells.iter().map(move |&b| (a, b)))
    }

    /// The widest gap on any axis between the nearest cells, once this is moved by `offset`. It is
    /// zero if the solids only touch, and negative if their insides meet.
    pub fn gap(&self, offset: DVec3, other: &Self) -> f64 {
        let gap = |(a, b): (IVec3, IVec3)| ((a - b).as_dvec3() + offset).abs().max_element() - 1.0;
        self.pairs(other).map(gap).fold(f64::MAX, f64::min)
    }
}

/// Rows from the top down, with `/` between them and `|` between the layers along z.
impl fmt::Display for Solid {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let size = self.bounds()[1];
        let mark = |x, y, z| if self.has(IVec3::new(x, y, z)) { '#' } else { '.' };
        let row = |y, z| (0..size.x).map(|x| mark(x, y, z)).collect::<String>();
        let layer = |z| (0..size.y).rev().map(|y| row(y, z)).collect::<Vec<_>>().join("/");
        write!(f, "[{}]", (0..size.z).map(layer).collect::<Vec<_>>().join(" | "))
    }
}
