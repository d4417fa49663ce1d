//! The convex pieces that every shape is made of.

use super::{Facet, Interior, Storage};
use crate::math::tolerance::{BOUNDS_PADDING, TOUCHING};
use crate::math::{Aabb, Wide};
use crate::shapes::{ConvexProxy, Core, Part, ShapeView};
use alloc::borrow::Cow;
use glam::DVec3;

#[derive(Clone, Copy)]
pub(crate) struct Piece<'a, W: Wide> {
    pub form: Form<'a, W>,
    pub part: Part,
    storage: Storage<W>,
    bounds: Aabb<W>,
    max_abs: f64,
    weld_tolerance: f64,
    noise: f64,
}

#[derive(Clone, Copy)]
pub(crate) enum Form<'a, W: Wide> {
    /// A convex shape or a half-space: on its own, or a compound's child.
    Leaf(ShapeView<'a, W>),
    Facet(Facet<W>, Interior),
}

impl<'a, W: Wide> Piece<'a, W> {
    /// A shape of one part.
    #[inline(never)]
    pub fn whole(view: &ShapeView<'a, W>) -> Self {
        Self::leaf_inline(view, Part::default(), Storage::EXACT)
    }

    #[inline(never)]
    pub fn leaf(view: &ShapeView<'a, W>, part: Part, storage: Storage<W>) -> Self {
        Self::leaf_inline(view, part, storage)
    }

    /// For a caller that has just made the view, and knows its kind.
    #[inline(always)]
    pub fn leaf_inline(view: &ShapeView<'a, W>, part: Part, storage: Storage<W>) -> Self {
        let bounds = view.bounds_inline();
        let (max_abs, stored) = match view {
            ShapeView::Convex(proxy) => {
                let stored = (bounds.center() - storage.origin).max_abs() + bounds.longest_side();
                (proxy.core.max_abs() + proxy.radius, stored)
            }
            _ => (view.center().max_abs(), (view.center() - storage.origin).max_abs()),
        };
        let stored = if storage.epsilon == 0.0 { 0.0 } else { stored };
        Self::new(Form::Leaf(*view), part, storage, bounds, [max_abs, stored])
    }

    #[inline(always)]
    pub fn of_facet(facet: &Facet<W>, interior: Interior, storage: Storage<W>) -> Self {
        let bounds = facet.bounds();
        let stored = (bounds.max - storage.origin).max(storage.origin - bounds.min).max_element();
        let max_abs = bounds.max.max(-bounds.min).max_element();
        Self::new(
            Form::Facet(*facet, interior),
            Part::new(facet.part),
            storage,
            bounds,
            [max_abs, stored],
        )
    }

    /// It takes the largest coordinate now, and the largest as it was stored.
    #[inline(always)]
    fn new(
        form: Form<'a, W>,
        part: Part,
        storage: Storage<W>,
        bounds: Aabb<W>,
        [max_abs, stored]: [f64; 2],
    ) -> Self {
        let moved = storage.origin.max_abs();
        let weld_tolerance =
            2.0 * stored * storage.epsilon + (stored + 2.0 * moved) * BOUNDS_PADDING;
        let noise =
            if let Form::Leaf(ShapeView::Convex(proxy)) = &form { proxy.core.noise() } else { 0.0 };
        Self { form, part, storage, bounds, max_abs: max_abs + moved, weld_tolerance, noise }
    }

    /// The same piece of a shape, with another form.
    #[inline(never)]
    pub fn reshaped(&self, form: &Form<'a, W>) -> Self {
        self.reshaped_in(form, self.storage)
    }

    #[inline(always)]
    fn reshaped_in(&self, form: &Form<'a, W>, storage: Storage<W>) -> Self {
        match form {
            Form::Leaf(view) => Self::leaf(view, self.part, storage),
            Form::Facet(facet, interior) => {
                Self { part: self.part, ..Self::of_facet(facet, *interior, storage) }
            }
        }
    }

    #[inline(always)]
    pub fn view(&self) -> Cow<'_, ShapeView<'a, W>> {
        match &self.form {
            Form::Leaf(view) => Cow::Borrowed(view),
            Form::Facet(facet, _) => Cow::Owned(ShapeView::Convex(facet.proxy())),
        }
    }

    /// The view to clip.
    #[inline(always)]
    pub fn outline(&self) -> Cow<'_, ShapeView<'a, W>> {
        self.facet()
            .map_or_else(|| self.view(), |facet| Cow::Owned(ShapeView::Convex(facet.outline())))
    }

    #[inline(always)]
    pub fn facet(&self) -> Option<&Facet<W>> {
        if let Form::Facet(facet, _) = &self.form { Some(facet) } else { None }
    }

    /// The facet, if it bounds a solid.
    #[inline(always)]
    pub fn solid_facet(&self) -> Option<&Facet<W>> {
        self.facet().filter(|_| !matches!(self.form, Form::Facet(_, Interior::Hollow)))
    }

    #[inline(always)]
    pub fn convex(&self) -> Option<&ConvexProxy<'a, W>> {
        if let Form::Leaf(ShapeView::Convex(proxy)) = &self.form { Some(proxy) } else { None }
    }

    #[inline(always)]
    pub fn is_half_space(&self) -> bool {
        matches!(self.form, Form::Leaf(ShapeView::HalfSpace(_)))
    }

    /// Tells the pieces of one shape apart, and orders them.
    #[inline(always)]
    pub fn key(&self) -> (Part, u8) {
        (self.part, self.facet().map_or(0, |facet| facet.side))
    }

    #[inline(always)]
    pub fn bounds(&self) -> &Aabb<W> {
        &self.bounds
    }

    /// The longest side of its bounds; zero for a half-space, which sets no scale.
    pub fn size(&self) -> f64 {
        if self.is_half_space() { 0.0 } else { self.bounds().longest_side() }
    }

    #[inline(never)]
    pub fn center(&self) -> W {
        match &self.form {
            Form::Leaf(view) => view.center(),
            Form::Facet(facet, _) => facet.center(),
        }
    }

    /// A point near the middle that is surely in it.
    #[inline(never)]
    pub fn inner_point(&self) -> W {
        self.convex().map_or_else(|| self.center(), |proxy| proxy.core.inner_point())
    }

    /// The largest number that goes into its points. Their rounding errors scale with it.
    #[inline(always)]
    pub fn max_abs(&self) -> f64 {
        self.max_abs
    }

    /// How far it may be from a neighbour that it was meant to meet.
    #[inline(always)]
    pub fn weld_tolerance(&self) -> f64 {
        self.weld_tolerance
    }

    #[inline(always)]
    pub fn noise(&self) -> f64 {
        self.noise
    }

    /// The rounding of a length between this piece and `other`.
    #[inline]
    pub fn tolerance(&self, other: &Self) -> f64 {
        4.0 * TOUCHING * (self.max_abs() + other.max_abs()) + self.noise + other.noise
    }

    /// How far it reaches beyond `point` along a unit `direction`.
    #[inline(always)]
    pub fn rise(&self, point: W, direction: W) -> f64 {
        let DVec3 { x, y, z } = direction.to_3d();
        self.rise_along(point, x, y, z)
    }

    /// Numbers are passed in registers. Reading a fresh vector back from memory stalls the processor.
    #[inline(never)]
    fn rise_along(&self, point: W, x: f64, y: f64, z: f64) -> f64 {
        let direction = W::from_3d(DVec3::new(x, y, z));
        match &self.form {
            Form::Facet(facet, _) => facet.rise(point, direction),
            Form::Leaf(ShapeView::Convex(ConvexProxy { core: Core::Cuboid(cuboid), radius })) => {
                let along = cuboid.rotation.inverse_apply(direction).abs();
                (cuboid.center - point).dot(direction) + along.dot(cuboid.half_extents) + radius
            }
            Form::Leaf(ShapeView::Convex(proxy)) => {
                (proxy.core.support(direction) - point).dot(direction) + proxy.radius
            }
            Form::Leaf(ShapeView::HalfSpace(plane))
                if (plane.normal - direction).max_abs() <= TOUCHING =>
            {
                -plane.height(point)
            }
            Form::Leaf(_) => f64::INFINITY,
        }
    }

    /// Its farthest point along a unit `direction`, unless it is a half-space.
    #[inline(never)]
    pub fn support(&self, direction: W) -> Option<W> {
        match &self.form {
            Form::Facet(facet, _) => Some(facet.support(direction)),
            Form::Leaf(_) => Some(self.convex()?.support(direction)),
        }
    }

    /// How thick it is along a unit `direction`.
    #[inline(never)]
    pub fn width(&self, direction: W) -> f64 {
        let center = self.center();
        self.rise(center, direction) + self.rise(center, -direction)
    }

    /// How far it is beyond `other` along a unit `normal`; negative where they overlap that way.
    pub fn gap_along(&self, other: &Self, normal: W, near: W) -> f64 {
        -self.rise(near, -normal) - other.rise(near, normal)
    }

    #[inline(never)]
    pub fn translated(&self, offset: W) -> Self {
        let mut form = self.form;
        match &mut form {
            Form::Facet(facet, _) => *facet = facet.mapped(|vertex| vertex + offset),
            Form::Leaf(ShapeView::Convex(proxy)) => *proxy = proxy.translated(offset),
            Form::Leaf(ShapeView::HalfSpace(plane)) => plane.point += offset,
            Form::Leaf(_) => {}
        }
        self.reshaped_in(&form, Storage { origin: self.storage.origin + offset, ..self.storage })
    }
}
