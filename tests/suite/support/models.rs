//! Meshes with holes and hollows, of any fineness.

#![allow(dead_code, reason = "each program uses a part")]

use std::f64::consts::TAU;

/// Each triangle's corners.
pub type Model = Vec<[[f64; 3]; 3]>;

pub fn named(name: &str) -> Option<Model> {
    let slab = |filled: fn(usize, usize) -> bool| {
        blocks([&[0.0, 1.0, 2.0, 3.0], &[0.0, 1.0, 3.0], &[0.0, 1.0]], |[x, y, _]| filled(x, y))
    };
    Some(match name {
        "L" => slab(|x, y| x == 0 || y == 0),
        "U" => slab(|x, y| x != 1 || y == 0),
        "torus" => torus(48, 24),
        "cup" => {
            lathe(&[[0.0, 0.0], [0.7, 0.0], [1.0, 2.0], [0.88, 2.0], [0.6, 0.15], [0.0, 0.15]], 48)
        }
        "chair" => {
            let across = [0.0, 0.12, 0.88, 1.0];
            blocks([&across, &[0.0, 0.9, 1.0, 1.5, 2.0], &across], |[x, y, z]| match y {
                0 => x != 1 && z != 1,
                1 => true,
                2 => x != 1 && z == 0,
                _ => z == 0,
            })
        }
        _ => return None,
    })
}

/// Around the y axis, with a hole of radius 0.7 and a tube of radius 0.3.
pub fn torus(around: usize, across: usize) -> Model {
    let angles = (0..=across).map(|step| TAU * (step % across) as f64 / across as f64);
    lathe(&Vec::from_iter(angles.map(|angle| [1.0 + 0.3 * angle.cos(), 0.3 * angle.sin()])), around)
}

/// A line of radii and heights, turned about the y axis.
pub fn lathe(profile: &[[f64; 2]], steps: usize) -> Model {
    let at = |[radius, y]: [f64; 2], step: usize| {
        let (sin, cos) = (TAU * (step % steps) as f64 / steps as f64).sin_cos();
        [radius * cos, y, radius * sin]
    };
    let quads = profile.windows(2).flat_map(|ends| {
        (0..steps).map(|step| {
            [at(ends[0], step), at(ends[1], step), at(ends[1], step + 1), at(ends[0], step + 1)]
        })
    });
    quads
        .flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]])
        .filter(|[a, b, c]| a != b && b != c && c != a)
        .collect()
}

/// The surface of the filled cells of a grid, which has the given lines along each axis.
pub fn blocks(lines: [&[f64]; 3], is_filled: impl Fn([usize; 3]) -> bool) -> Model {
    let holds =
        |cell: [usize; 3]| (0..3).all(|axis| cell[axis] < lines[axis].len() - 1) && is_filled(cell);
    let mut model = Model::new();
    let [wide, high, deep] = lines.map(<[f64]>::len);
    for cell in (0..wide * high * deep)
        .map(|index| [index % wide, index / wide % high, index / wide / high])
    {
        for axis in 0..3 {
            let mut before = cell;
            before[axis] = cell[axis].wrapping_sub(1);
            if holds(before) != holds(cell) {
                let [a, b, c, d] = [[0, 0], [1, 0], [1, 1], [0, 1]].map(|steps| {
                    let mut corner = cell;
                    corner[(axis + 1) % 3] += steps[0];
                    corner[(axis + 2) % 3] += steps[1];
                    [0, 1, 2].map(|axis| lines[axis][corner[axis]])
                });
                model.extend(if holds(before) {
                    [[a, b, c], [a, c, d]]
                } else {
                    [[a, c, b], [a, d, c]]
                });
            }
        }
    }
    model
}

/// The same surface in `parts` squared times as many triangles.
pub fn subdivided(model: &Model, parts: usize) -> Model {
    let mut finer = Model::new();
    for &[a, b, c] in model {
        // Both triangles at an edge add the same two terms, so they agree on its points.
        let at = |i: usize, j: usize| {
            let weights = [parts - i - j, i, j].map(|weight| weight as f64 / parts as f64);
            [0, 1, 2].map(|axis| a[axis] * weights[0] + b[axis] * weights[1] + c[axis] * weights[2])
        };
        for (i, j) in (0..parts).flat_map(|i| (0..parts - i).map(move |j| (i, j))) {
            finer.push([at(i, j), at(i + 1, j), at(i, j + 1)]);
            finer.extend(
                (i + j + 1 < parts).then(|| [at(i + 1, j), at(i + 1, j + 1), at(i, j + 1)]),
            );
        }
    }
    finer
}
