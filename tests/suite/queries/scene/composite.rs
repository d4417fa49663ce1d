//! Random shapes of many parts.

use super::Recipe::{self, *};
use super::kinds::{any_convex, posed};
use super::{Draw, box_corners};
use carom::glam::{DVec3, dvec3};

/// The triangles of a box whose corners are numbered as by [`box_corners`].
const BOX_TRIANGLES: [[u32; 3]; 12] = [
    [0, 2, 1],
    [1, 2, 3],
    [4, 5, 6],
    [5, 7, 6],
    [0, 1, 4],
    [1, 5, 4],
    [2, 6, 3],
    [3, 6, 7],
    [0, 4, 2],
    [2, 4, 6],
    [1, 3, 5],
    [3, 7, 5],
];

/// The triangles of a grid of vertices, `side` by `side`, row by row.
pub fn grid_triangles(side: u32) -> Vec<[u32; 3]> {
    let cells = (0..side * (side - 1)).filter(|low| low % side != side - 1);
    cells
        .flat_map(|low| [[low, low + side, low + side + 1], [low, low + side + 1, low + 1]])
        .collect()
}

/// A mesh as exporters write them: mixed winding, repeated vertices, triangles with no area.
pub fn untidy(
    d: &mut Draw,
    mut vertices: Vec<DVec3>,
    mut triangles: Vec<[u32; 3]>,
    hub: Option<DVec3>,
) -> Recipe {
    if d.random.one_in(2) {
        for triangle in &mut triangles {
            triangle.swap(0, d.random.below(3));
            if d.random.one_in(3) {
                vertices.push(vertices[triangle[1] as usize]);
                triangle[1] = vertices.len() as u32 - 1;
            }
        }
        let [a, b, _] = d.random.pick(&triangles);
        triangles.push([a, b, b]);
    }
    TriMesh { vertices, triangles, hub }
}

/// A bumpy or flat sheet, or loose triangles.
pub fn mesh(d: &mut Draw) -> Recipe {
    if d.random.one_in(4) {
        let vertices = d.points(7);
        return untidy(d, vertices, vec![[0, 1, 2], [2, 1, 3], [4, 5, 6], [1, 2, 4]], None);
    }
    let bumps = d.random.pick(&[0.0, 0.5, 1.0]);
    let vertex = |i: i32| {
        let height = d.local_point().y * bumps;
        d.place(dvec3(f64::from(i % 3 - 1), height, f64::from(i / 3 - 1)))
    };
    let vertices = (0..9).map(vertex).collect();
    untidy(d, vertices, grid_triangles(3), None)
}

/// A box, mostly with its corners moved towards the centre by different amounts.
pub fn solid_mesh(d: &mut Draw) -> Recipe {
    let is_box = d.random.one_in(3);
    let corners = box_corners(3, -DVec3::ONE, DVec3::ONE);
    let vertices =
        corners.map(|corner| d.turn * corner * if is_box { 0.5 } else { d.length() }).collect();
    untidy(d, vertices, BOX_TRIANGLES.into(), Some(DVec3::ZERO))
}

pub fn polyline(d: &mut Draw) -> Recipe {
    let count = 2 + d.random.below(8);
    Polyline { points: d.points(count), is_closed: d.random.one_in(2) }
}

/// A ring in either winding, all of which can be seen from the origin.
fn star(d: &mut Draw) -> Vec<DVec3> {
    let mirror = d.random.pick(&[-1.0, 1.0]);
    let ways = [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)];
    ways.map(|(x, y)| d.turn * dvec3(f64::from(x) * mirror, f64::from(y), 0.0) * d.length()).into()
}

pub fn solid_polyline(d: &mut Draw) -> Recipe {
    SolidPolyline { outline: star(d), hub: DVec3::ZERO }
}

pub fn polygon(d: &mut Draw) -> Recipe {
    let outline = star(d);
    if d.random.one_in(2) {
        return Polygon { outline, hub: DVec3::ZERO };
    }
    Frame { hole: outline.iter().map(|point| point * 0.5).collect(), outline }
}

pub fn tiles(d: &mut Draw) -> Recipe {
    let depth = if d.random.dim == 3 { 2 } else { 1 };
    let mut cells: Vec<_> = (0..9 * depth).map(|i| [i % 3 - 2, i / 3 % 3 - 1, -(i / 9)]).collect();
    cells.retain(|&cell| cell == [0; 3] || d.random.one_in(2));
    let cell_size = d.half_extents().with_y(d.length());
    Tiles { origin: cell_size * dvec3(0.5, -0.5, 0.0), cell_size, cells }
}

pub fn height_field(d: &mut Draw) -> Recipe {
    let (spacing, bumps) = ([d.length(), d.length()], d.random.pick(&[0.0, 0.25, 0.5]));
    let heights = (0..9).map(|_| d.local_point().y * bumps).collect();
    HeightField {
        origin: dvec3(-spacing[0], 0.0, -spacing[1]),
        spacing,
        side: 3,
        heights,
        base: -1.0,
        holes: Vec::new(),
    }
}

/// One or two of its four cells are holes.
pub fn holed_field(d: &mut Draw) -> Recipe {
    let mut field = height_field(d);
    if let HeightField { holes, .. } = &mut field {
        holes.extend([d.random.below(4), d.random.below(4)]);
    }
    field
}

fn any_but_compound(d: &mut Draw) -> Recipe {
    let options: [fn(&mut Draw) -> Recipe; 4] = match d.random.dim {
        2 => [polyline, solid_polyline, polygon, tiles],
        _ => [mesh, solid_mesh, height_field, tiles],
    };
    d.random.pick(&options)(d)
}

fn cluster(d: &mut Draw, child: fn(&mut Draw) -> Recipe) -> Recipe {
    let (dim, count) = (d.random.dim, 1 + d.random.below(4));
    Compound((0..count).map(|_| child(d).scaled(dim, 0.5).moved(dim, d.point())).collect())
}

pub fn compound(d: &mut Draw) -> Recipe {
    cluster(d, |d| match d.random.below(12) {
        0 => cluster(d, any_convex),
        1 => posed(d, |d| cluster(d, any_convex)),
        2 => any_but_compound(d),
        _ => any_convex(d),
    })
}

pub fn any_many(d: &mut Draw) -> Recipe {
    if d.random.one_in(5) { compound(d) } else { any_but_compound(d) }
}
