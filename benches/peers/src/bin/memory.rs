//! Counts the memory that the broadphases allocate for 3D boxes, and that meshes and terrain hold,
//! and prints Markdown tables.
//!
//! It is a program of its own so that counting does not slow the timed ones.

use carom::glam::{Vec3, vec3};
use carom::prelude::*;
use peak_alloc::PeakAlloc;
use scenes::Random;
use scenes::boxes::{Bounds, Spread};
use scenes::layouts::Layout;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

/// The last is just past a power of two, the worst size for a list that doubles.
const COUNTS: [usize; 3] = [10_000, 100_000, 132_000];
const AWKWARD_COUNT: usize = 20_000;

/// The cells along each side of a terrain.
const SIDES: [u32; 3] = [32, 100, 700];

fn main() {
    terrain();
    scaled();
    broadphases();
}

fn terrain() {
    println!("| Bytes held | {} |", SIDES.map(|side| format!("{side} × {side} cells")).join(" | "));
    println!("| --- | ---: | ---: | ---: |");
    let row = |name: &str, parts_per_cell: u32, build: fn(u32) -> Shape<Vec3>| {
        let bytes =
            SIDES.map(|side| held_by(|| build(side)) / f64::from(parts_per_cell * side * side));
        println!("| {name} | {} |", bytes.map(|bytes| format!("{bytes:.1}")).join(" | "));
    };
    row("`TriMesh`, for each triangle", 2, |side| {
        let halves = |cell: u32| {
            let [near, far] = [0, side + 1].map(|step| cell + cell / side + step);
            [[near, far, far + 1], [near, far + 1, near + 1]]
        };
        let triangles: Vec<_> = (0..side * side).flat_map(halves).collect();
        TriMesh::new(&hills(side), &triangles).expect("a valid mesh").into()
    });
    row("`HeightField`, for each cell", 1, |side| {
        let heights: Vec<_> = hills(side).iter().map(|vertex| vertex.y).collect();
        let field = HeightField::new(Vec3::ZERO, [1.0; 2], side as usize + 1, &heights);
        field.expect("a valid field").into()
    });
    println!();
}

fn scaled() {
    let corners = Vec::from_iter((0..10_000).map(|first| [first, first + 1, first + 101]));
    let mesh = TriMesh::new(&hills(100), &corners).expect("a valid mesh");
    let bytes = held_by(|| Scaled::new(mesh.clone(), vec3(1.5, -0.5, 2.0)).into());
    println!("A `Scaled` mesh holds {bytes} bytes beyond the mesh that it shares.\n");
}

/// The vertices of a terrain, row by row.
fn hills(side: u32) -> Vec<Vec3> {
    let vertex = |x: f32, z: f32| vec3(x, 3.0 * (0.2 * x).sin() * (0.13 * z).cos(), z);
    (0..=side).flat_map(|z| (0..=side).map(move |x| vertex(x as f32, z as f32))).collect()
}

/// The bytes that a shape holds, with any that its first queries add.
fn held_by(build: impl Fn() -> Shape<Vec3>) -> f64 {
    let before = HEAP.current_usage();
    let shape = build();
    assert!(cast_ray(&Ray::new(Vec3::splat(9.0), -Vec3::Y), &shape).is_some());
    assert!(manifold(&Ball::new(vec3(9.0, 0.0, 9.0), 4.0), &shape, 0.0).is_some());
    (HEAP.current_usage() - before) as f64
}

fn broadphases() {
    println!(
        "Bytes a box with a `u32` value: the most held after any of some frames and queries.\n"
    );
    println!(
        "| Structure | {} | Worst awkward layout |",
        COUNTS.map(|n| n.to_string()).join(" | ")
    );
    println!("| --- | ---: | ---: | ---: | --- |");
    row::<BruteForce<_, _>>("BruteForce", 0, false);
    row::<Grid<_, _>>("Grid", 0, true);
    row::<Octree<_, _>>("Octree", 0, true);
    row::<Bvh<_, _>>("Bvh", 0, true);
    row::<SweepAndPrune<_, _>>("SweepAndPrune, less 8 bytes a pair", 8, true);

    println!("\n| `find_pairs` | Peak MB, with input and output |\n| ---: | ---: |");
    for count in [100_000, 1_000_000, 10_000_000] {
        let boxes = aabbs(Spread::Uniform.boxes(count, &mut Random::new(0, 3)));
        HEAP.reset_peak_usage();
        find_pairs(&boxes).expect("valid boxes");
        println!("| {count} | {:.1} |", HEAP.peak_usage() as f64 / 1e6);
    }
}

fn aabbs(boxes: Vec<Bounds>) -> Vec<Aabb3> {
    boxes.iter().map(|bounds| Aabb::new(bounds.min, bounds.max)).collect()
}

fn row<B: Broadphase<Vec3, u32> + Default>(name: &str, pair_bytes: usize, lists_pairs: bool) {
    let random = &mut Random::new(0, 3);
    let held = |boxes| bytes_per_box::<B>(&aabbs(boxes), pair_bytes, lists_pairs);
    let uniform = COUNTS.map(|count| held(Spread::Uniform.boxes(count, random)).to_string());
    let awkward = |layout: Layout| (held(layout.boxes(AWKWARD_COUNT, random)), layout.name());
    let (worst, layout) = Layout::all(3).into_iter().map(awkward).max().unwrap_or_default();
    println!("| {name} | {} | {worst}, {layout} |", uniform.join(" | "));
}

fn bytes_per_box<B: Broadphase<Vec3, u32> + Default>(
    boxes: &[Aabb3],
    pair_bytes: usize,
    lists_pairs: bool,
) -> usize {
    let mut handles = Vec::with_capacity(boxes.len());
    let before = HEAP.current_usage();
    let mut structure = B::default();
    let insert = |(&bounds, index)| structure.insert(bounds, index).expect("a valid box");
    handles.extend(boxes.iter().zip(0..).map(insert));
    let mut peak = 0;
    // One box in every `stride` moves.
    for (frame, stride) in [100, 100, 100, 20, 7, 1, 1, 1, 1, 100].into_iter().enumerate() {
        for (&handle, bounds) in handles.iter().zip(boxes).skip(frame % stride).step_by(stride) {
            let step = bounds.size() * (0.01 * frame as f32);
            let moved = Aabb { min: bounds.min + step, max: bounds.max + step };
            structure.update(handle, moved).expect("a valid box");
        }
        let mut pairs = 0;
        if lists_pairs {
            structure.for_each_pair(|_, _| pairs += 1);
        }
        structure.for_each_in(&boxes[0], |_| ());
        peak = peak.max(HEAP.current_usage() - before - pairs * pair_bytes);
    }
    peak / boxes.len()
}
