//! Every query on every ordered pair of kinds, and on every kind and level, against parry.

use super::pair_row::{Ground, PARRY, of_kinds};
use harness::Bench;
use scenes::Kind;
use scenes::pairs::Query::{self, *};

const OVERLAP_QUERIES: [Query; 3] = [Intersects, Contact, Manifolds];

const LEVELS: [(usize, &str); 7] = [
    (3, "building"),
    (3, "test_map01"),
    (3, "voxel_mesh_01"),
    (3, "heightfield"),
    (3, "voxels"),
    (2, "tiles"),
    (2, "e1m1"),
];

pub fn run(bench: &mut Bench) {
    convex(bench, 2);
    convex(bench, 3);
    LEVELS.into_iter().for_each(|(dim, name)| level(bench, dim, name));
}

/// A kind's name, without a hull's count of vertices, which differs between the dimensions.
fn label(kind: Kind) -> String {
    kind.to_string().trim_end_matches(char::is_numeric).into()
}

fn convex(bench: &mut Bench, dim: usize) {
    let (group, kinds) = (&format!("matrix-{dim}d"), Kind::matrix(dim));
    for pair in kinds.iter().flat_map(|&a| kinds.iter().map(move |&b| [a, b])) {
        let subject = &pair.map(label).join("-");
        let close = of_kinds(bench, dim, pair, |stage| stage.half_overlapping());
        PARRY.race(bench, group, &OVERLAP_QUERIES, subject, &close);
        let apart = of_kinds(bench, dim, pair, |stage| stage.half_colliding());
        PARRY.race(bench, group, &[Distance, Sweep], subject, &apart);
    }
    for kind in kinds {
        let rays = of_kinds(bench, dim, [Kind::Point, kind], |stage| stage.half_colliding());
        PARRY.race(bench, group, &[CastRay], &label(kind), &rays);
        let points = of_kinds(bench, dim, [Kind::Point, kind], |stage| stage.near());
        PARRY.race(bench, group, &[ClosestPoint], &label(kind), &points);
    }
}

/// There is no row for `distance`, which parry does not have for height fields and tiles.
fn level(bench: &mut Bench, dim: usize, name: &'static str) {
    let (group, ground) = ("matrix-levels", Ground::new(bench, dim, name));
    for kind in Kind::matrix(dim) {
        let subject = &format!("{}-{name}", label(kind));
        PARRY.race(
            bench,
            group,
            &OVERLAP_QUERIES,
            subject,
            &ground.scene(kind, |stage| stage.half_overlapping()),
        );
        PARRY.race(
            bench,
            group,
            &[Sweep],
            subject,
            &ground.scene(kind, |stage| stage.half_colliding()),
        );
    }
    PARRY.race(
        bench,
        group,
        &[CastRay],
        name,
        &ground.scene(Kind::Point, |stage| stage.half_colliding()),
    );
    PARRY.race(
        bench,
        group,
        &[ClosestPoint],
        name,
        &ground.scene(Kind::Point, |stage| stage.near()),
    );
}
