//! Stretched convex shapes. A small one that keeps its kind is copied, and so keeps its quick solvers. Any other is
//! known by its support function.

use super::Stretched;
use crate::math::tolerance::SUPPORT_ULPS;
use crate::math::{Aabb, MapInline, Rotation, Stretch, Transform, Vector, Wide};
use crate::shapes::faces::finite_hull;
use crate::shapes::{
    AsShapeView, ConvexProxy, Core, Cuboid, Polytope, Shape, ShapeView, Support, TruncatedCone,
};
use alloc::{sync::Arc, vec::Vec};

/// A hull with up to this many vertices is copied.
const MAX_COPIED: usize = 16;

pub(super) fn copy<W: Wide>(
    proxy: &ConvexProxy<W>,
    by: Stretch<W>,
) -> Option<Arc<dyn Stretched<W>>> {
    let radius = if proxy.radius == 0.0 { 0.0 } else { proxy.radius * by.even_scale()? };
    if let Some(core) = same_kind(&proxy.core, by) {
        return Some(Arc::new(ConvexProxy { core, radius }));
    }
    let mut points = Vec::new();
    let is_small = proxy.core.all_vertices(&mut |vertex| {
        points.push(by.point(vertex));
        points.len() <= MAX_COPIED
    })?;
    is_small.then(|| Arc::new(CopiedHull { polytope: finite_hull(points), radius }) as _)
}

fn same_kind<W: Wide>(core: &Core<W>, by: Stretch<W>) -> Option<Core<'static, W>> {
    let place = |point| by.point(point);
    Some(match *core {
        Core::Point(point) => Core::Point(place(point)),
        Core::Segment(ends) => Core::Segment(ends.map_inline(place)),
        Core::Triangle([a, b, c]) => {
            Core::Triangle(if by.is_reflection() { [a, c, b] } else { [a, b, c] }.map_inline(place))
        }
        Core::Parallelogram(points) => Core::Parallelogram(points.map_inline(place)),
        Core::Cuboid(cuboid) => match cuboid_of(&cuboid, by) {
            Some(cuboid) => Core::Cuboid(cuboid),
            None if W::IS_2D => {
                Core::Parallelogram([0, 1, 3, 2].map_inline(|bits| place(cuboid.vertex(bits))))
            }
            None => return None,
        },
        Core::TruncatedCone(TruncatedCone { ends, radii: [0.0, 0.0], .. }) => {
            Core::Segment(ends.map_inline(place))
        }
        Core::TruncatedCone(cone) => Core::TruncatedCone(cone_of(&cone, by)?),
        Core::Hull(..) | Core::Custom(..) => return None,
    })
}

/// The factor by which a unit direction grows, and the direction afterwards, unless it is sheared.
fn along<W: Wide>(direction: W, by: Stretch<W>) -> Option<(f64, W)> {
    let mut factors =
        (0..W::DIM).filter(|&axis| direction[axis] != 0.0).map(|axis| by.0[axis].abs());
    let factor = factors.next()?;
    let mirrored = W::from_fn(|axis| direction[axis] * 1f64.copysign(by.0[axis]));
    factors.all(|other| other == factor).then_some((factor, mirrored))
}

fn cuboid_of<W: Wide>(cuboid: &Cuboid<W>, by: Stretch<W>) -> Option<Cuboid<W>> {
    if let Some(sides) = &cuboid.sides {
        return Some(Cuboid::aligned(&by.bounds(sides)));
    }
    let (mut half_extents, mut axes) = (cuboid.half_extents, cuboid.rotation.axes);
    for axis in 0..W::DIM {
        let factor;
        (factor, axes[axis]) = along(axes[axis], by)?;
        half_extents[axis] *= factor;
    }
    if by.is_reflection() {
        axes[0] = -axes[0];
    }
    Some(Cuboid::new(by.point(cuboid.center), half_extents, Rotation { axes }))
}

/// `None` if its ends do not stay round.
fn cone_of<W: Wide>(cone: &TruncatedCone<W>, by: Stretch<W>) -> Option<TruncatedCone<W>> {
    let mut across = (0..W::DIM)
        .filter(|&axis| (0..W::DIM).any(|other| other != axis && cone.axis[other] != 0.0))
        .map(|axis| by.0[axis].abs());
    let (factor, (_, axis)) = (across.next()?, along(cone.axis, by)?);
    let (ends, radii) =
        (cone.ends.map_inline(|end| by.point(end)), cone.radii.map_inline(|it| it * factor));
    across.all(|other| other == factor).then_some(TruncatedCone { ends, radii, axis, ..*cone })
}

impl<W: Wide> Stretched<W> for ConvexProxy<'static, W> {
    fn view(&self) -> ShapeView<'_, W> {
        ShapeView::Convex(*self)
    }
}

struct CopiedHull<W> {
    polytope: Polytope<W>,
    radius: f64,
}

impl<W: Wide> Stretched<W> for CopiedHull<W> {
    fn view(&self) -> ShapeView<'_, W> {
        ShapeView::convex_if(true, Core::Hull(&self.polytope, Transform::IDENTITY), self.radius)
    }
}

pub(super) fn share<V: Vector>(
    source: Shape<V>,
    by: Stretch<V::Wide>,
) -> Arc<dyn Stretched<V::Wide>> {
    let mut shared = Shared { bounds: by.bounds(&source.view().bounds()), noise: 0.0, source, by };
    shared.noise = shared.bounds.max_abs() * f64::EPSILON * SUPPORT_ULPS
        + shared.proxy().core.noise() * by.0.max_abs();
    Arc::new(shared)
}

struct Shared<V: Vector> {
    source: Shape<V>,
    by: Stretch<V::Wide>,
    bounds: Aabb<V::Wide>,
    noise: f64,
}

impl<V: Vector> Shared<V> {
    #[inline(always)]
    fn proxy(&self) -> ConvexProxy<'_, V::Wide> {
        match self.source.view() {
            ShapeView::Convex(proxy) => proxy,
            _ => ConvexProxy::sharp(Core::Point(V::Wide::ZERO)),
        }
    }
}

impl<V: Vector> Support<V::Wide> for Shared<V> {
    fn support(&self, direction: V::Wide) -> V::Wide {
        let local = self.by.local_normal(direction).normalized().unwrap_or(V::Wide::AXES[0]);
        self.by.point(self.proxy().support(local))
    }

    fn bounds(&self) -> &Aabb<V::Wide> {
        &self.bounds
    }

    fn noise(&self) -> f64 {
        self.noise
    }

    fn unstretched(&self) -> Option<(ConvexProxy<'_, V::Wide>, Stretch<V::Wide>)> {
        Some((self.proxy(), self.by))
    }
}

impl<V: Vector> Stretched<V::Wide> for Shared<V> {
    fn view(&self) -> ShapeView<'_, V::Wide> {
        ShapeView::convex_if(true, Core::Custom(self, Transform::IDENTITY), 0.0)
    }
}
