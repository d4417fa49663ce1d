//! Inputs that slow a broadphase down. On each, carom must be at least as fast as parry.

use crate::all_pairs::count_pairs;
use crate::libraries::{ParryTree, Space, parry_pairs};
use carom::glam::{Vec2, Vec3};
use carom::shapes::Aabb;
use carom_peers::Bench;
use carom_peers::scenes::{Random, Scene, scatter, uniform_width};

const COUNT: usize = 30_000;

#[derive(Debug, Clone, Copy)]
enum Layout {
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

pub fn run(bench: &mut Bench) {
    layouts::<Vec3>(bench);
    layouts::<Vec2>(bench);
}

fn layouts<V: Space>(bench: &mut Bench) {
    use Layout::*;
    let mut layouts = vec![Sorted, DiagonalLine, CrossedRods, FewHuge, Outlier, Telescope];
    layouts.extend((0..V::DIM).flat_map(|axis| [Line(axis), Rods(axis)]));
    layouts.extend((0..3).filter(|_| V::DIM == 3).map(Plane));
    for layout in layouts {
        let name = |contestant| format!("cliffs/{}d/{}/{contestant}", V::DIM, layout.name());
        if let Some(race) = bench.race(name("find_pairs")) {
            let boxes = layout.boxes::<V>(&mut race.random());
            let converted = V::Parry::convert_all(&boxes);
            race.target(1.0)
                .items(COUNT)
                .carom("find_pairs", || count_pairs(&boxes))
                .peer("parry", || parry_pairs::<V>(&converted))
                .run();
        }
    }
}

impl Layout {
    fn name(self) -> String {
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

    fn boxes<V: Space>(self, random: &mut Random) -> Vec<Aabb<V>> {
        let (length, width) = (COUNT as f32, uniform_width::<V>(COUNT));
        let unit = |axis| V::from_fn(|other| f32::from(other == axis));
        let rod = |random: &mut Random, axis, length: f32, thickness: f32| {
            let half_extents = V::splat(thickness / 2.0) + unit(axis) * (length / 2.0);
            Aabb::from_center(random.vector(0.0, width), half_extents)
        };
        let mut boxes = Scene::Uniform.boxes::<V>(COUNT, random);
        match self {
            Self::Sorted => boxes.sort_by(|a, b| a.min[0].total_cmp(&b.min[0])),
            Self::Line(axis) => {
                boxes = scatter(COUNT, random, |r| unit(axis) * r.between(0.0, length))
            }
            Self::DiagonalLine => {
                boxes = scatter(COUNT, random, |r| V::splat(r.between(0.0, length)))
            }
            Self::Plane(axis) => {
                let side = (2.0 * length).sqrt();
                let spot =
                    |r: &mut Random| V::from_fn(|a| r.between(0.0, side) * f32::from(a != axis));
                boxes = scatter(COUNT, random, spot);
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
                    boxes[random.below(COUNT)] = Aabb::from_center(center, V::splat(size * width));
                }
            }
            Self::Outlier => boxes[COUNT / 2] = random.box_at(V::splat(1e9)),
            Self::Telescope => boxes.fill_with(|| {
                let scale = 10f32.powf(random.between(-6.0, 6.0));
                let size = if V::DIM == 3 { 0.1 } else { 0.025 };
                Aabb::from_center(random.vector::<V>(-1.0, 1.0) * scale, V::splat(size * scale))
            }),
        }
        boxes
    }
}
