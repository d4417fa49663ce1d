//! The convex pieces that every shape is made of, and the midphase that finds them.

use super::leaf;
use super::search::{height_above, near};
use crate::math::tolerance::{BOUNDS_PADDING, TOUCHING};
use crate::math::{Aabb, Wide, max};
use crate::queries::convex::{self, Separation};
use crate::shapes::{
    Composite, ConvexProxy, Core, Facet, Interior, Part, PartSearch, STOP, ShapeView, Storage,
};
use alloc::borrow::Cow;

#[derive(Clone, Copy)]
pub(crate) struct Piece<'a, W: Wide> {
    pub form: Form<'a, W>,
    pub part: Part,
    pub storage: Storage<W>,
}

#[derive(Clone, Copy)]
pub(crate) enum Form<'a, W: Wide> {
    /// A convex shape or a half-space: on its own, or a compound's child.
    Leaf(ShapeView<'a, W>),
    Facet(Facet<W>, Interior),
}

impl<'a, W: Wide> Piece<'a, W> {
    pub fn leaf(view: ShapeView<'a, W>) -> Self {
        Self { form: Form::Leaf(view), part: Part::default(), storage: Storage::EXACT }
    }

    #[inline(always)]
    pub fn view(&self) -> Cow<'_, ShapeView<'a, W>> {
        match &self.form {
            Form::Leaf(view) => Cow::Borrowed(view),
            Form::Facet(facet, _) => Cow::Owned(ShapeView::Convex(facet.proxy())),
        }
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

    #[inline(never)]
    pub fn bounds(&self) -> Aabb<W> {
        self.bounds_inline()
    }

    #[inline(always)]
    pub fn bounds_inline(&self) -> Aabb<W> {
        match &self.form {
            Form::Leaf(view) => view.bounds(),
            Form::Facet(facet, _) => facet.bounds(),
        }
    }

    /// The longest side of its bounds; zero for a half-space, which sets no scale.
    pub fn size(&self) -> f64 {
        if self.is_half_space() { 0.0 } else { self.bounds().size().max_element() }
    }

    #[inline(never)]
    pub fn center(&self) -> W {
        match &self.form {
            Form::Leaf(view) => view.center(),
            Form::Facet(facet, _) => facet.center(),
        }
    }

    /// A point near the middle that is surely in it.
    pub fn inner_point(&self) -> W {
        self.convex().map_or_else(|| self.center(), |proxy| proxy.core.inner_point())
    }

    /// The largest number that goes into its points. Their rounding errors scale with it.
    #[inline(never)]
    pub fn max_abs(&self) -> f64 {
        self.storage.origin.max_abs()
            + match &self.form {
                Form::Leaf(ShapeView::Convex(proxy)) => proxy.max_abs(),
                Form::Leaf(view) => view.center().max_abs(),
                Form::Facet(facet, _) => facet.max_abs_from(W::ZERO),
            }
    }

    /// How far it may be from a neighbour that it was meant to meet.
    #[inline(never)]
    pub fn weld_tolerance(&self) -> f64 {
        let Storage { origin, epsilon } = self.storage;
        let stored = match &self.form {
            Form::Facet(facet, _) => facet.max_abs_from(origin),
            Form::Leaf(_) if epsilon == 0.0 => 0.0,
            Form::Leaf(_) => (self.center() - origin).max_abs() + self.size(),
        };
        2.0 * stored * epsilon + (stored + 2.0 * origin.max_abs()) * BOUNDS_PADDING
    }

    /// The rounding of a length between this piece and `other`.
    #[inline(never)]
    pub fn tolerance(&self, other: &Self) -> f64 {
        let noise = |piece: &Self| piece.convex().map_or(0.0, |proxy| proxy.core.noise());
        4.0 * TOUCHING * (self.max_abs() + other.max_abs()) + noise(self) + noise(other)
    }

    /// How far it reaches beyond `point` along a unit `direction`.
    #[inline(never)]
    pub fn rise(&self, point: W, direction: W) -> f64 {
        match &self.form {
            Form::Facet(facet, _) => facet.rise(point, direction),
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

    /// How thick it is along a unit `direction`.
    pub fn width(&self, direction: W) -> f64 {
        let center = self.center();
        self.rise(center, direction) + self.rise(center, -direction)
    }

    /// How far it is beyond `other` along a unit `normal`; negative where they overlap that way.
    pub fn gap_along(&self, other: &Self, normal: W, near: W) -> f64 {
        -self.rise(near, -normal) - other.rise(near, normal)
    }

    /// Its separation from `other`, if that is at most `margin`.
    #[inline(never)]
    pub fn separation(&self, other: &Self, margin: f64) -> Option<Separation<W>> {
        let mut separation = leaf::signed_distance(&self.view(), &other.view(), margin)?;
        if separation.distance <= 0.0 && separation.distance >= -self.tolerance(other) {
            // A rectangle's proxy is rounded a little past its vertices, and so past the mesh's
            // bounds.
            let (own, other) = (self.bounds(), other.bounds());
            let apart = (own.min - other.max).max(other.min - own.max).max_element();
            separation.distance = if apart > 0.0 { apart } else { separation.distance };
        }
        (margin > 0.0 || separation.distance <= 0.0).then_some(separation)
    }

    #[inline(never)]
    pub fn touches(&self, other: &Self) -> bool {
        match (&*self.view(), &*other.view()) {
            (ShapeView::Convex(a), ShapeView::Convex(b)) => {
                convex::touches(a, b) && self.bounds().overlaps(&other.bounds())
            }
            (a, b) => leaf::signed_distance(a, b, 0.0).is_some(),
        }
    }

    /// Whether it comes within `radius` of `point`.
    #[inline(never)]
    pub fn is_near(&self, point: W, radius: f64) -> bool {
        let ball = ConvexProxy { core: Core::Point(point), radius };
        match &*self.view() {
            ShapeView::Convex(proxy) => convex::touches(&ball, proxy),
            view => leaf::signed_distance(&ShapeView::Convex(ball), view, 0.0).is_some(),
        }
    }

    #[inline(never)]
    pub fn translated(&self, offset: W) -> Self {
        let mut moved = *self;
        moved.storage.origin += offset;
        match &mut moved.form {
            Form::Facet(facet, _) => *facet = facet.mapped(|vertex| vertex + offset),
            Form::Leaf(ShapeView::Convex(proxy)) => *proxy = proxy.translated(offset),
            Form::Leaf(ShapeView::HalfSpace(plane)) => plane.point += offset,
            Form::Leaf(_) => {}
        }
        moved
    }
}

/// Offers at least the pieces that `search` asks for. `visit` returns the new maximum distance, and
/// so does this. Compounds limit how deep it recurses.
#[inline(never)]
pub(crate) fn for_each_piece<'a, W: Wide>(
    shape: &ShapeView<'a, W>,
    search: &PartSearch<'_, W>,
    mut max_distance: f64,
    visit: &mut dyn FnMut(&mut Piece<'a, W>) -> f64,
) -> f64 {
    match shape {
        ShapeView::Empty => {}
        ShapeView::Composite(Composite::Mesh(mesh)) => {
            let (interior, storage) = (mesh.interior(), mesh.storage());
            mesh.search(search, max_distance, &mut |facet| {
                let (form, part) = (Form::Facet(*facet, interior), Part::new(facet.part));
                max_distance = visit(&mut Piece { form, part, storage });
                max_distance
            });
        }
        ShapeView::Composite(Composite::Compound(compound)) => {
                        let storage = compound.storage();
compound.search(search, max_distance, &mut |index, child| {
                                if let ShapeView::Convex(_) = child {
                    let (form, part) = (Form::Leaf(*child), Part::new(index as u32));
                    max_distance = visit(&mut Piece { form, part, storage });
                    return max_distance;
                }
max_distance = for_each_piece(child, search, max_distance, &mut |piece| {
                    piece.part = compound.part(index, child, piece.part);
                    if piece.storage.epsilon == 0.0 {
                        piece.storage = storage;
                    }
                    visit(piece)
                });
                max_distance
            });
        }
        _ => max_distance = visit(&mut Piece::leaf(*shape)),
    }
    max_distance
}

/// Whether `test` holds for some piece, of those that may come within `radius` of `point`.
#[inline(never)]
pub(super) fn any_around<'a, W: Wide>(
    shape: &ShapeView<'a, W>,
    (point, radius): (W, f64),
    test: &mut dyn FnMut(&Piece<'a, W>) -> bool,
) -> bool {
    let around = PartSearch::Overlap(Aabb::from_center(point, W::splat(radius)));
    for_each_piece(shape, &around, 0.0, &mut |piece| if test(piece) { STOP } else { 0.0 }) == STOP
}

/// Gives the search for what some bounds may meet within a maximum distance.
pub(super) type SearchFrom<'s, W> = dyn Fn(&Aabb<W>, f64) -> PartSearch<'static, W> + 's;

/// Offers each piece of `a` with each piece of `b` that `search` finds from its bounds. `visit` returns
/// the new maximum distance.
#[inline(never)]
pub(super) fn for_each_pair<'a, W: Wide>(
    [a, b]: [&ShapeView<'a, W>; 2],
    search: &SearchFrom<W>,
    mut max_distance: f64,
    visit: &mut dyn FnMut(&Piece<'a, W>, &Piece<'a, W>) -> f64,
) {
    // A node of `a` ranks as the first piece of `b` that its bounds would meet.
    let first_rank = |bounds: &Aabb<W>, max_distance: f64| {
        let (search, mut least, mut limit) = (search(bounds, max_distance), f64::NAN, max_distance);
        for_each_piece(b, &search, limit, &mut |piece| {
            let rank = search.rank(&piece.bounds(), limit);
            if rank <= limit {
                (least, limit) = (rank, if rank > 0.0 { rank } else { STOP });
            }
            limit
        });
        least
    };
            let first_distance = max_distance;
let mut with_each = |own: &mut Piece<'a, W>| {
        let mut with_own = |other: &mut Piece<'a, W>| visit(own, other);
        max_distance = match &own.form {
            Form::Leaf(ShapeView::HalfSpace(plane)) if matches!(a, ShapeView::HalfSpace(_)) => {
                let rank = |bounds: &Aabb<W>, _| height_above(plane, bounds);
                for_each_piece(b, &PartSearch::BestFirst(&rank), max_distance, &mut with_own)
            }
            _ => {
                for_each_piece(b, &search(&own.bounds(), max_distance), max_distance, &mut with_own)
            }
        };
                max_distance
    };
    match a {
        ShapeView::Composite(Composite::Compound(few)) if few.is_placed() => {
            let region = PartSearch::Overlap(Aabb::everywhere());
            for_each_piece(a, &region, 0.0, &mut |own| if with_each(own) == STOP { STOP } else { 0.0 })
        }
        ShapeView::Composite(_) => for_each_piece(a, &PartSearch::BestFirst(&first_rank), first_distance, &mut with_each),
        _ => with_each(&mut Piece::leaf(*a)),
    };
}

/// [`for_each_pair`] of the pieces that may be at most `max_distance` apart.
#[inline(always)]
pub(super) fn for_each_near_pair<'a, W: Wide>(
    shapes: [&ShapeView<'a, W>; 2],
    max_distance: f64,
    visit: &mut dyn FnMut(&Piece<'a, W>, &Piece<'a, W>) -> f64,
) {
    for_each_pair(shapes, &near, max(max_distance, 0.0), visit);
}
