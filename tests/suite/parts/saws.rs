//! Two saws whose teeth are pressed into each other, in creases from blunt to sharp.

use crate::long_runs::{rounds, seeded};
use crate::parts::scenes::moved;
use carom::glam::{Vec2, Vec3, vec2};
use carom::prelude::*;
use carom::shapes::{ConvexHull, Polygon};

/// Teeth that are 2 apart, with their tips `peak` along and `height` up.
#[derive(Debug, Clone, Copy)]
struct Teeth {
    peak: f32,
    height: f32,
}

impl Teeth {
    /// The vertices along so many flanks to each side, and then back again at the height of the saw's `back`.
    fn outline(self, flanks: i32, back: f32) -> Vec<Vec2> {
        let vertex =
            |at: i32| vec2((at & !1) as f32, 0.0) + vec2(self.peak, self.height) * (at & 1) as f32;
        let edge = (-flanks..=flanks).map(vertex);
        edge.clone().chain(edge.rev().map(|it| it.with_y(back))).collect()
    }

    /// The depth in the deeper flank, and the shortest move that frees both.
    fn depths(self, offset: Vec2) -> [f32; 2] {
        let normals = [vec2(-self.height, self.peak), vec2(self.height, 2.0 - self.peak)]
            .map(Vec2::normalize);
        let frees = |way: &Vec2| normals.iter().all(|it| it.dot(offset + *way) >= -1e-7);
        let straight = normals.map(|it| it * -it.dot(offset));
        let ways = straight.into_iter().filter(frees).chain([offset]);
        [
            normals.iter().fold(0.0, |most, it| most.max(-it.dot(offset))),
            ways.map(Vec2::length).fold(f32::MAX, f32::min),
        ]
    }
}

/// The convex column behind each flank.
fn columns(outline: &[Vec2]) -> impl Iterator<Item = [Vec2; 4]> {
    let last = outline.len() - 1;
    (0..last / 2).map(move |at| [at, at + 1, last - at - 1, last - at].map(|index| outline[index]))
}

fn flat_forms(outline: &[Vec2]) -> [Shape<Vec2>; 2] {
    let children = columns(outline).map(|it| ConvexHull::from_points(&it).unwrap().into());
    [Polygon::new(outline).unwrap().into(), Compound::new(children).unwrap().into()]
}

fn prisms(outline: &[Vec2], half_length: f32) -> [Shape<Vec3>; 2] {
    let extruded = |points: &[Vec2]| {
        [-half_length, half_length]
            .map(|z| Vec::from_iter(points.iter().map(|it| it.extend(z))))
            .concat()
    };
    let (count, mut triangles) = (outline.len() as u32, Vec::new());
    for (from, to) in (0..count).map(|from| (from, (from + 1) % count)) {
        triangles.extend([[from, to, to + count], [from, to + count, from + count]]);
        // On each end, a strip joins the teeth to the back.
        if to != count / 2 && to != 0 {
            triangles.extend([0, count].map(|end| [from, to, count - 1 - from].map(|it| it + end)));
        }
    }
    let mesh = TriMesh::new(&extruded(outline), &triangles).unwrap().into_solid().unwrap();
    let children =
        columns(outline).map(|it| ConvexHull::from_points(&extruded(&it)).unwrap().into());
    [mesh.into(), Compound::new(children).unwrap().into()]
}

/// The depth of each form of the upper saw in each of the lower.
fn depths_of<V: Vector<Scalar = f32>>(
    [upper, lower]: [[Shape<V>; 2]; 2],
    offset: V,
    margin: f32,
) -> [f32; 4] {
    [0, 1, 2, 3].map(|at| {
        contact_within(&moved(&upper[at / 2], offset), &lower[at % 2], margin)
            .map_or(f32::NAN, |it| it.depth)
    })
}

#[test]
fn the_depth_is_between_that_of_a_flank_and_the_way_out() {
    let (random, mut faults) = (&mut seeded(1), Vec::new());
    for _ in 0..rounds(300) {
        let teeth = Teeth {
            peak: random.pick(&[0.5, 1.0, 1.0, 1.25]),
            height: random.pick(&[0.25, 0.5, 1.0, 1.5, 2.0, 3.0, 4.0, 8.0]),
        };
        let (offset, margin) = (random.point::<Vec2>(0.02), random.pick(&[0.0, 0.02]));
        let [flank, way_out] = teeth.depths(offset);
        let [upper, lower] =
            [teeth.outline(random.pick(&[1, 3]), teeth.height + 9.0), teeth.outline(5, -9.0)];
        let found = [
            depths_of([flat_forms(&upper), flat_forms(&lower)], offset, margin),
            depths_of([prisms(&upper, 2.0), prisms(&lower, 3.0)], offset.extend(0.0), margin),
        ];
        let wanted = flank - 1e-4..way_out + 1e-4;
        if flank > 1e-3 && !found.as_flattened().iter().all(|depth| wanted.contains(depth)) {
            let count = upper.len();
            faults.push(format!(
                "{teeth:?} of {count} by {offset} within {margin}: {found:.4?}, not {wanted:.4?}"
            ));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
