//! Awkward ways to spread boxes.

use crate::scenes::{Random, Scene, scatter, uniform_width};
use carom::Vector;
use carom::shapes::Aabb;

#[derive(Debug, Clone, Copy)]
pub enum Layout {
    Sorted,
    Line(usize),
    DiagonalLine,
    Plane(usize),
    /// Long and thin along one axis.
    Rods(usize),
    CrossedRods,
    FewHuge,
    Outlier,
    /// Thinning out from the origin over many orders of magnitude.
    Telescope,
}

impl Layout {
    /// The layouts that exist in `V`'s dimension.
    pub fn all<V: Vector>() -> Vec<Self> {
        use Layout::*;
        let mut all = vec![Sorted, DiagonalLine, CrossedRods, FewHuge, Outlier, Telescope];
        all.extend((0..V::DIM).flat_map(|axis| [Line(axis), Rods(axis)]));
        all.extend((0..3).filter(|_| V::DIM == 3).map(Plane));
        all
    }

    pub fn name(self) -> String {
        let along = |word, axis: usize| format!("{word}-{}", ["x", "y", "z"][axis]);
        match self {
            Self::Sorted => "sorted".into(),
            Self::Line(axis) => along("line", axis),
            Self::DiagonalLine => "diagonal-line".into(),
            Self::Plane(axis) => along("plane", axis),
            Self::Rods(axis) => along("rods", axis),
            Self::CrossedRods => "crossed-rods".into(),
            Self::FewHuge => "few-huge".into(),
            Self::Outlier => "outlier".into(),
            Self::Telescope => "telescope".into(),
        }
    }

    pub fn boxes<V: Vector<Scalar = f32>>(self, count: usize, random: &mut Random) -> Vec<Aabb<V>> {
        let (length, width) = (count as f32, uniform_width::<V>(count));
        let unit = |axis| V::from_fn(|other| f32::from(other == axis));
        let rod = |random: &mut Random, axis, length: f32, thickness: f32| {
            let half_extents = V::splat(thickness / 2.0) + unit(axis) * (length / 2.0);
            Aabb::from_center(random.vector(0.0, width), half_extents)
        };
        let mut boxes = Scene::Uniform.boxes::<V>(count, random);
        match self {
            Self::Sorted => boxes.sort_by(|a, b| a.min[0].total_cmp(&b.min[0])),
            Self::Line(axis) => {
                boxes = scatter(count, random, |r| unit(axis) * r.between(0.0, length))
            }
            Self::DiagonalLine => {
                boxes = scatter(count, random, |r| V::splat(r.between(0.0, length)))
            }
            Self::Plane(axis) => {
                let side = (2.0 * length).sqrt();
                let spot =
                    |r: &mut Random| V::from_fn(|a| r.between(0.0, side) * f32::from(a != axis));
                boxes = scatter(count, random, spot);
            }
            Self::Rods(axis) => {
                let thickness = if V::DIM == 3 { 0.2 } else { 0.01 };
                boxes.fill_with(|| rod(random, axis, width, thickness));
            }
            Self::CrossedRods => {
                let (length, thickness) =
                    if V::DIM == 3 { (width / 4.0, 0.02) } else { (5.0, 0.02) };
                for (index, bounds) in boxes.iter_mut().enumerate() {
                    *bounds = rod(random, index % V::DIM, length, thickness);
                }
            }
            Self::FewHuge => {
                for size in [0.5, 1.0, 2.0, 1e3, 1e28] {
                    let center = random.vector(0.0, width);
                    boxes[random.below(count)] = Aabb::from_center(center, V::splat(size * width));
                }
            }
            Self::Outlier => boxes[count / 2] = random.box_at(V::splat(1e9)),
            Self::Telescope => boxes.fill_with(|| {
                let scale = 10f32.powf(random.between(-6.0, 6.0));
                let size = if V::DIM == 3 { 0.1 } else { 0.025 };
                Aabb::from_center(random.vector::<V>(-1.0, 1.0) * scale, V::splat(size * scale))
            }),
        }
        boxes
    }
}
