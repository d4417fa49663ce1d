//! Region queries on a tree that is already built, and building that tree.
//!
//! Each query is a box of the usual size beside a random box of the scene. Every contestant adds up
//! the indices that it finds, so the counts agree only if the answers do.

use carom::Vector;
use carom::broadphase::{Broadphase, Bvh};
use carom::glam::{Vec2, Vec3};
use carom::shapes::Aabb;
use carom_peers::scenes::{self, Random, SIZES, Scene};
use carom_peers::{Bench, Race};
use obvhs::BvhBuildParams;
use std::time::Duration;

const QUERIES: usize = 100_000;

type Peers<V> = for<'a> fn(Race<'a>, &[Aabb<V>], &[Aabb<V>]) -> Race<'a>;

pub fn run(bench: &mut Bench) {
    generated(bench, peers_2d);
    generated(bench, peers_3d);
    if let Some(race) = bench.race("regions/3d/game") {
        match scenes::game() {
            Ok(boxes) => queries(race, &boxes, 1.0, peers_3d),
            Err(reason) => race.fail(&reason),
        }
    }
    if let Some(race) = bench.race("regions/3d/box-pruning") {
        queries(race, &scenes::box_pruning(), 128.0, peers_3d);
    }
    builds(bench);
}

fn generated<V: Vector<Scalar = f32>>(bench: &mut Bench, peers: Peers<V>) {
    for scene in Scene::all::<V>() {
        for (count, size) in SIZES {
            if let Some(race) = bench.race(format!("regions/{}d/{}/{size}", V::DIM, scene.name())) {
                let boxes = scene.boxes(count, &mut race.random());
                queries(race, &boxes, 1.0, peers);
            }
        }
    }
}

fn bvh<V: Vector>(boxes: &[Aabb<V>]) -> Bvh<V, u32> {
    Bvh::from_boxes(boxes.iter().copied().zip(0..)).expect("the scenes are valid")
}

/// `unit` is the size of the scene's usual box.
fn queries<V: Vector<Scalar = f32>>(race: Race<'_>, boxes: &[Aabb<V>], unit: f32, peers: Peers<V>) {
    let mut random = Random::new(race.random().bits());
    let region = |_| {
        let center = boxes[random.below(boxes.len())].center() + random.vector(-unit, unit);
        Aabb::from_center(center, random.vector::<V>(0.25, 0.75) * unit)
    };
    let regions: Vec<_> = (0..QUERIES).map(region).collect();
    let (tree, own) = (bvh(boxes), regions.clone());
    let race = race.target(3.0).items(QUERIES).carom("Bvh", move || {
        let mut sum = 0;
        own.iter().for_each(|region| tree.for_each_in(region, |&index| sum += u64::from(index)));
        sum
    });
    peers(race, boxes, &regions).run();
}

macro_rules! with_parry {
    ($parry:ident, $race:expr, $boxes:expr, $regions:expr) => {{
        use $parry::{bounding_volume::Aabb as Bounds, partitioning};
        let [boxes, regions] = [$boxes, $regions].map(|list| {
            let bounds =
                list.iter().map(|b| Bounds::new(b.min.to_array().into(), b.max.to_array().into()));
            bounds.collect::<Vec<_>>()
        });
        let tree = partitioning::Bvh::from_leaves(partitioning::BvhBuildStrategy::Binned, &boxes);
        $race.peer("parry", move || {
            regions
                .iter()
                .map(|region| tree.intersect_aabb(region).map(u64::from).sum::<u64>())
                .sum()
        })
    }};
}

fn peers_2d<'a>(race: Race<'a>, boxes: &[Aabb<Vec2>], regions: &[Aabb<Vec2>]) -> Race<'a> {
    let race = with_parry!(parry2d, race, boxes, regions);
    let mut builder = static_aabb2d_index::StaticAABB2DIndexBuilder::new(boxes.len());
    for Aabb { min, max } in boxes {
        builder.add(min.x, min.y, max.x, max.y);
    }
    let (index, regions) = (builder.build().expect("as many as were promised"), regions.to_vec());
    race.peer("static_aabb2d_index", move || {
        let (mut sum, mut stack) = (0, Vec::with_capacity(64));
        for Aabb { min, max } in &regions {
            let visit = &mut |found: usize| sum += found as u64;
            index.visit_query_with_stack(min.x, min.y, max.x, max.y, visit, &mut stack);
        }
        sum
    })
}

fn peers_3d<'a>(race: Race<'a>, boxes: &[Aabb<Vec3>], regions: &[Aabb<Vec3>]) -> Race<'a> {
    use carom::glam::UVec2; // For `obvhs::traverse!`.
    let race = with_parry!(parry3d, race, boxes, regions);
    let convert =
        |b: &Aabb<Vec3>| obvhs::aabb::Aabb::new(b.min.to_array().into(), b.max.to_array().into());
    let [boxes, regions] =
        [boxes, regions].map(|list| list.iter().map(convert).collect::<Vec<_>>());
    // One box to a leaf spares the binary tree a second test of each.
    let settings = BvhBuildParams { max_prims_per_leaf: 1, ..BvhBuildParams::fast_build() };
    let binary = obvhs::bvh2::builder::build_bvh2(&boxes, settings, &mut Duration::default());
    let wide = obvhs::cwbvh::builder::build_cwbvh(
        &boxes,
        BvhBuildParams::fast_build(),
        &mut Duration::default(),
    );
    let in_order: Vec<_> =
        wide.primitive_indices.iter().map(|&index| (boxes[index as usize], index)).collect();
    let own = regions.clone();
    let race = race.peer("obvhs Bvh2", move || {
        let mut sum = 0;
        for &region in &own {
            binary.aabb_traverse(region, |tree, node| {
                sum += u64::from(
                    tree.primitive_indices[tree.nodes[node as usize].first_index as usize],
                );
                true
            });
        }
        sum
    });
    race.peer("obvhs CwBvh", move || {
        let mut sum = 0;
        for region in &regions {
            let mut state = wide.new_traversal([0.0; 3].into());
            let mut node;
            obvhs::traverse!(wide, node, state, node.intersect_aabb(region, state.oct_inv4), {
                let (bounds, index) = &in_order[state.primitive_id as usize];
                if bounds.intersect_aabb(region) {
                    sum += u64::from(*index);
                }
            });
        }
        sum
    })
}

fn builds(bench: &mut Bench) {
    use parry3d::{bounding_volume::Aabb as Bounds, partitioning};
    for (count, size) in SIZES {
        let Some(race) = bench.race(format!("build/3d/uniform/{size}")) else { continue };
        let boxes = Scene::Uniform.boxes::<Vec3>(count, &mut race.random());
        let convert =
            |b: &Aabb<Vec3>| Bounds::new(b.min.to_array().into(), b.max.to_array().into());
        let leaves: Vec<_> = boxes.iter().map(convert).collect();
        let binned = partitioning::BvhBuildStrategy::Binned;
        race.items(count)
            .carom("Bvh", || bvh(&boxes).len() as u64)
            .peer("parry", || partitioning::Bvh::from_leaves(binned, &leaves).leaf_count().into())
            .run();
    }
    #[cfg(feature = "parallel")]
    if let Some(race) = bench.race("threads/build/100k") {
        let boxes = &Scene::Uniform.boxes::<Vec3>(100_000, &mut race.random());
        race.target(1.6).items(boxes.len()).threads(|| || bvh(boxes).len() as u64).run();
    }
}
