//! A shape as plain numbers, from which the library's shape and the oracle's model are each made.

use carom::glam::{DQuat, DVec3};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Turn {
    Angle(f64),
    Quat([f64; 4]),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Recipe {
    Aabb([DVec3; 2]),
    Ball(DVec3, f64),
    Obb {
        center: DVec3,
        half_extents: DVec3,
        turn: Turn,
    },
    /// The origin and the two corners next to it.
    Parallelogram([DVec3; 3]),
    Segment([DVec3; 2]),
    Capsule([DVec3; 2], f64),
    Triangle([DVec3; 3]),
    HalfSpace {
        point: DVec3,
        normal: DVec3,
    },
    Cylinder([DVec3; 2], f64),
    Cone([DVec3; 2], f64),
    ConvexHull(Vec<DVec3>),
    /// A `Custom` shape, as is the next.
    Ellipsoid {
        center: DVec3,
        axes: [DVec3; 3],
    },
    PointCloud(Vec<DVec3>),
    Rounded(Box<Recipe>, f64),
    Posed {
        shape: Box<Recipe>,
        translation: DVec3,
        turn: Turn,
        scale: f64,
    },
    /// It cannot be moved, so it belongs under a pose.
    Scaled(Box<Recipe>, DVec3),
    /// Solid if it has a hub: a point from which the whole surface can be seen.
    TriMesh {
        vertices: Vec<DVec3>,
        triangles: Vec<[u32; 3]>,
        hub: Option<DVec3>,
    },
    Polyline {
        points: Vec<DVec3>,
        is_closed: bool,
    },
    SolidPolyline {
        outline: Vec<DVec3>,
        hub: DVec3,
    },
    Polygon {
        outline: Vec<DVec3>,
        hub: DVec3,
    },
    /// A polygon whose hole is a smaller copy of its outline.
    Frame {
        outline: Vec<DVec3>,
        hole: Vec<DVec3>,
    },
    Tiles {
        origin: DVec3,
        cell_size: DVec3,
        cells: Vec<[i32; 3]>,
    },
    /// With `side` by `side` heights.
    HeightField {
        origin: DVec3,
        spacing: [f64; 2],
        side: u32,
        heights: Vec<f64>,
        base: f64,
        /// The numbers of cells, row by row.
        holes: Vec<usize>,
    },
    Compound(Vec<Recipe>),
}

/// What a number in a recipe stands for.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Role {
    /// A coordinate on this axis of the world.
    Position(usize),
    /// A length that stays when the shape moves.
    Length,
    Unitless,
}

impl Turn {
    pub fn new(dim: usize, turn: DQuat) -> Self {
        if dim == 2 { Self::Angle(2.0 * turn.z.atan2(turn.w)) } else { Self::Quat(turn.to_array()) }
    }

    pub fn quat(self) -> DQuat {
        match self {
            Self::Angle(radians) => DQuat::from_rotation_z(radians),
            Self::Quat(xyzw) => DQuat::from_array(xyzw).normalize(),
        }
    }
}

struct Visitor<'a> {
    dim: usize,
    under_pose: bool,
    visit: &'a mut dyn FnMut(Role, &mut f64),
}

impl Visitor<'_> {
    fn vectors(&mut self, role: fn(usize) -> Role, vectors: &mut [DVec3]) {
        for vector in vectors {
            for axis in 0..self.dim {
                let is_local = self.under_pose && role(axis) != Role::Unitless;
                (self.visit)(if is_local { Role::Length } else { role(axis) }, &mut vector[axis]);
            }
        }
    }

    fn vector(&mut self, role: fn(usize) -> Role, vector: &mut DVec3) {
        self.vectors(role, std::slice::from_mut(vector));
    }

    fn turn(&mut self, turn: &mut Turn) {
        match turn {
            Turn::Angle(radians) => (self.visit)(Role::Unitless, radians),
            Turn::Quat(xyzw) => xyzw.iter_mut().for_each(|x| (self.visit)(Role::Unitless, x)),
        }
    }

    fn recipe(&mut self, recipe: &mut Recipe) {
        use Recipe::*;
        use Role::{Length, Position, Unitless};
        match recipe {
            Aabb(points) | Segment(points) => self.vectors(Position, points),
            Parallelogram(points) | Triangle(points) => self.vectors(Position, points),
            ConvexHull(points) | PointCloud(points) => self.vectors(Position, points),
            Ball(center, radius) => {
                self.vector(Position, center);
                (self.visit)(Length, radius);
            }
            Capsule(ends, radius) | Cylinder(ends, radius) | Cone(ends, radius) => {
                self.vectors(Position, ends);
                (self.visit)(Length, radius);
            }
            Obb { center, half_extents, turn } => {
                self.vector(Position, center);
                self.vector(|_| Length, half_extents);
                self.turn(turn);
            }
            HalfSpace { point, normal } => {
                self.vector(Position, point);
                self.vector(|_| Unitless, normal);
            }
            Ellipsoid { center, axes } => {
                self.vector(Position, center);
                self.vectors(|_| Length, &mut axes[..self.dim]);
            }
            Rounded(shape, radius) => {
                self.recipe(shape);
                (self.visit)(Length, radius);
            }
            Posed { shape, translation, turn, scale } => {
                self.vector(Position, translation);
                self.turn(turn);
                (self.visit)(Unitless, scale);
                Visitor { dim: self.dim, under_pose: true, visit: self.visit }.recipe(shape);
            }
            Scaled(shape, factors) => {
                self.vector(|_| Unitless, factors);
                self.recipe(shape);
            }
            TriMesh { vertices, hub, .. } => {
                self.vectors(Position, vertices);
                self.vectors(Position, hub.as_mut_slice());
            }
            Polyline { points, .. } => self.vectors(Position, points),
            SolidPolyline { outline, hub } | Polygon { outline, hub } => {
                self.vectors(Position, outline);
                self.vector(Position, hub);
            }
            Frame { outline, hole } => {
                self.vectors(Position, outline);
                self.vectors(Position, hole);
            }
            Tiles { origin, cell_size, .. } => {
                self.vector(Position, origin);
                self.vector(|_| Length, cell_size);
            }
            HeightField { origin, spacing, heights, base, .. } => {
                self.vector(Position, origin);
                spacing
                    .iter_mut()
                    .chain(heights)
                    .chain([base])
                    .for_each(|x| (self.visit)(Length, x));
            }
            Compound(children) => children.iter_mut().for_each(|child| self.recipe(child)),
        }
    }
}

impl Recipe {
    /// The recipe with each of its numbers replaced.
    pub fn map(&self, dim: usize, mut change: impl FnMut(Role, f64) -> f64) -> Self {
        let mut recipe = self.clone();
        let visit = &mut |role, number: &mut f64| *number = change(role, *number);
        Visitor { dim, under_pose: false, visit }.recipe(&mut recipe);
        recipe
    }

    pub fn numbers(&self, dim: usize) -> Vec<(Role, f64)> {
        let mut numbers = Vec::new();
        self.map(dim, |role, number| {
            numbers.push((role, number));
            number
        });
        numbers
    }

    pub fn moved(&self, dim: usize, shift: DVec3) -> Self {
        self.map(dim, |role, x| if let Role::Position(axis) = role { x + shift[axis] } else { x })
    }

    pub fn scaled(&self, dim: usize, factor: f64) -> Self {
        self.map(dim, |role, number| if role == Role::Unitless { number } else { number * factor })
    }

    /// Whether `test` holds for this recipe or one within it.
    pub fn any(&self, test: &dyn Fn(&Self) -> bool) -> bool {
        test(self)
            || match self {
                Self::Rounded(shape, _) | Self::Scaled(shape, _) | Self::Posed { shape, .. } => {
                    shape.any(test)
                }
                Self::Compound(children) => children.iter().any(|child| child.any(test)),
                _ => false,
            }
    }

    /// Whether no closed form or finite search is to be expected.
    pub fn is_curved(&self) -> bool {
        self.any(&|shape| {
            matches!(shape, Self::Cylinder(..) | Self::Cone(..) | Self::Ellipsoid { .. })
                || shape.is_stretched_round()
        })
    }

    fn is_stretched_round(&self) -> bool {
        let is_round =
            |shape: &Self| matches!(shape, Self::Ball(..) | Self::Capsule(..) | Self::Rounded(..));
        matches!(self, Self::Scaled(shape, _) if shape.any(&is_round))
    }

    pub fn is_custom(&self) -> bool {
        self.any(&|shape| matches!(shape, Self::Ellipsoid { .. } | Self::PointCloud(_)))
    }

    pub fn is_convex(&self) -> bool {
        use Recipe::*;
        !self.any(&|shape| {
            matches!(
                shape,
                TriMesh { .. }
                    | Polyline { .. }
                    | SolidPolyline { .. }
                    | Polygon { .. }
                    | Frame { .. }
                    | Tiles { .. }
                    | HeightField { .. }
                    | Compound(_)
            )
        })
    }

    pub fn is_bounded(&self) -> bool {
        !self.any(&|shape| matches!(shape, Self::HalfSpace { .. }))
    }

    /// Whether every number is a multiple of 1/64, so that what touches does so exactly.
    pub fn is_exact(&self, dim: usize) -> bool {
        self.numbers(dim).iter().all(|(_, number)| (number * 64.0).fract() == 0.0)
            && !self
                .any(&|shape| matches!(shape, Self::Ellipsoid { .. }) || shape.is_stretched_round())
    }
}
