//! The oracle's convex sets.

use super::search::{Bracket, Goal, least};
use carom::glam::{DMat3, DQuat, DVec3};

/// The unit ball under the matrix `axes`, moved to `center`. With a zero axis it is a disc.
#[derive(Debug, Clone, Copy)]
pub struct Ellipsoid {
    pub center: DVec3,
    pub axes: DMat3,
}

/// The convex hull of points and ellipsoids, grown by a radius.
#[derive(Debug, Clone, Default)]
pub struct Hull {
    pub points: Vec<DVec3>,
    pub ellipsoids: Vec<Ellipsoid>,
    pub radius: f64,
}

#[derive(Debug, Clone)]
pub enum Piece {
    Hull(Hull),
    HalfSpace { point: DVec3, normal: DVec3 },
}

/// Half-spaces whose normals differ by less than this are parallel but for the oracle's rounding.
const PARALLEL: f64 = 1e-15;

impl Ellipsoid {
    pub fn support(&self, direction: DVec3) -> DVec3 {
        self.center + self.axes * (self.axes.transpose() * direction).normalize_or_zero()
    }
}

impl Hull {
    /// The farthest point along `direction`, before growing.
    pub fn core_support(&self, direction: DVec3) -> DVec3 {
        let (mut farthest, mut extent) = (DVec3::NAN, f64::NEG_INFINITY);
        let mut offer = |point: DVec3| {
            if point.dot(direction) > extent {
                (farthest, extent) = (point, point.dot(direction));
            }
        };
        self.points.iter().for_each(|&point| offer(point));
        self.ellipsoids.iter().for_each(|ellipsoid| offer(ellipsoid.support(direction)));
        farthest
    }
}

impl Piece {
    pub fn around(points: impl IntoIterator<Item = DVec3>, radius: f64) -> Self {
        Self::Hull(Hull { points: points.into_iter().collect(), ellipsoids: Vec::new(), radius })
    }

    /// The largest dot product of a point of the piece with the unit vector `direction`.
    pub fn extent(&self, direction: DVec3) -> f64 {
        match self {
            Self::Hull(hull) => hull.core_support(direction).dot(direction) + hull.radius,
            Self::HalfSpace { point, normal } if normal.distance(direction) < PARALLEL => {
                point.dot(*normal)
            }
            Self::HalfSpace { .. } => f64::INFINITY,
        }
    }

    /// Scaled, then turned, then moved.
    pub fn placed(&self, scale: f64, turn: DQuat, shift: DVec3) -> Self {
        let matrix = DMat3::from_quat(turn) * scale;
        let place = |point: DVec3| matrix * point + shift;
        match self {
            Self::Hull(Hull { points, ellipsoids, radius }) => Self::Hull(Hull {
                points: points.iter().copied().map(place).collect(),
                ellipsoids: (ellipsoids.iter())
                    .map(|old| Ellipsoid { center: place(old.center), axes: matrix * old.axes })
                    .collect(),
                radius: radius * scale,
            }),
            Self::HalfSpace { point, normal } => {
                Self::HalfSpace { point: place(*point), normal: turn * *normal }
            }
        }
    }

    /// Scaled on each axis. It must not have both a radius and ellipsoids.
    pub fn stretched(&self, dim: usize, factors: DVec3) -> Self {
        let kept = if dim == 2 { factors.with_z(0.0) } else { factors };
        let matrix = DMat3::from_diagonal(kept);
        match self {
            // A radius of zero under a spoilt pose is NaN.
            Self::Hull(Hull { points, ellipsoids, radius })
                if *radius == 0.0 || radius.is_nan() =>
            {
                Self::Hull(Hull {
                    points: points.iter().map(|point| point * kept).collect(),
                    ellipsoids: (ellipsoids.iter())
                        .map(|old| Ellipsoid { center: old.center * kept, axes: matrix * old.axes })
                        .collect(),
                    radius: *radius,
                })
            }
            Self::Hull(Hull { points, ellipsoids, radius }) => {
                assert!(ellipsoids.is_empty());
                let around =
                    |point: &DVec3| Ellipsoid { center: point * kept, axes: matrix * *radius };
                Self::Hull(Hull {
                    ellipsoids: points.iter().map(around).collect(),
                    ..Hull::default()
                })
            }
            Self::HalfSpace { point, normal } => {
                let normal = if dim == 2 { normal / factors.with_z(1.0) } else { normal / factors };
                Self::HalfSpace { point: point * kept, normal: normal.normalize() }
            }
        }
    }

    /// All that the piece passes through on its way along `motion`.
    pub fn swept(&self, motion: DVec3) -> Self {
        match (self, self.placed(1.0, DQuat::IDENTITY, motion)) {
            (Self::Hull(start), Self::Hull(mut both)) => {
                both.points.extend(&start.points);
                both.ellipsoids.extend(&start.ellipsoids);
                Self::Hull(both)
            }
            (Self::HalfSpace { normal, .. }, end) if normal.dot(motion) > 0.0 => end,
            _ => self.clone(),
        }
    }

    /// The length of the shortest move that takes `self` out of `other`, or minus the gap.
    pub fn depth(&self, other: &Self, dim: usize, goal: Goal) -> Bracket {
        let along =
            |normal: DVec3| Bracket::exactly(self.extent(-normal) + other.extent(normal), normal);
        match (self, other) {
            (_, Self::HalfSpace { normal, .. }) => along(*normal),
            (Self::HalfSpace { normal, .. }, _) => along(-*normal),
            (Self::Hull(a), Self::Hull(b)) => {
                let probe = |normal| (b.core_support(normal) - a.core_support(-normal), 0.0);
                least(dim, a.radius + b.radius, goal, &probe)
            }
        }
    }

    /// How far `inner` could grow and stay within `self`; negative if it sticks out.
    pub fn clearance(&self, inner: &Self, dim: usize, goal: Goal) -> Bracket {
        match (self, inner) {
            (Self::HalfSpace { normal, .. }, _) => {
                Bracket::exactly(self.extent(*normal) - inner.extent(*normal), *normal)
            }
            (_, Self::HalfSpace { normal, .. }) => Bracket::exactly(f64::NEG_INFINITY, -*normal),
            (Self::Hull(outer), Self::Hull(inner)) => {
                let room = |support: &dyn Fn(DVec3) -> DVec3| {
                    let probe = |way| (outer.core_support(way), support(way).dot(way));
                    least(dim, outer.radius - inner.radius, goal, &probe)
                };
                // One at a time, the bounds are tight even where the two surfaces coincide.
                let points = inner.points.iter().map(|&point| room(&|_| point));
                let rooms =
                    points.chain(inner.ellipsoids.iter().map(|one| room(&|way| one.support(way))));
                let tighter = |x: Bracket, y: Bracket| Bracket {
                    low: x.low.min(y.low),
                    ..if x.high < y.high { x } else { y }
                };
                rooms.reduce(tighter).expect("a hull is not empty")
            }
        }
    }
}
