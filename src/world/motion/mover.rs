//! A shape on the move, which keeps a thin gap, its skin, from all that it meets.
//!
//! The shape is swept with half of the skin added, and then set back until the gap is the whole
//! skin. So neither the rounding of the caller's position nor a seam in a floor comes within reach
//! of the next sweep. It is never set back past where it began, so at rest it stays exactly still.
//!
//! A shape that is to keep no gap is made smaller by the thinnest skin, and keeps that.

use crate::math::tolerance::{MIN_MOVER_PRECISION, SAME_HIT_COSINE, SKIN_ULPS};
use crate::math::{Transform, Wide, clamp, max, min};
use crate::shapes::{ConvexProxy, Core, Cuboid, Part, ShapeView};
use crate::world::search::Shapes;
use smallvec::SmallVec;

/// The least gap between the swept shape and what it starts beside, as a fraction of the play.
pub(super) const MIN_GAP: f64 = 1.0 / 64.0;

/// What cut a move short.
#[derive(Debug, Clone, Copy)]
pub(super) struct CastHit<W> {
    /// The fraction of the move that can be made.
    pub fraction: f64,
    pub slot: u32,
    pub part: Part,
    pub point: W,
    pub normal: W,
}

impl<W: Wide> CastHit<W> {
    pub fn is_same_surface(&self, other: &Self) -> bool {
        self.slot == other.slot && self.normal.dot(other.normal) > SAME_HIT_COSINE
    }
}

pub(super) struct Mover<'a, W: Wide> {
    pub shapes: &'a dyn Shapes<W>,
    /// The slots of the shapes that it passes through, in order.
    pub passed: SmallVec<[u32; 8]>,
    view: &'a ShapeView<'a, W>,
    /// The middle of the shape's bounds before it moves.
    pub center: W,
    /// The narrowest side of the shape's bounds, or a fraction of the longest if they are nearly
    /// flat.
    pub width: f64,
    /// The longest side of the shape's bounds.
    pub length: f64,
    /// The offset at which the move began. It passes the parts of one-way shapes that it overlapped there.
    pub origin: W,
    pub skin: f64,
    /// How much smaller than the user's shape it is.
    pub inset: f64,
    /// An overlap or an advance of less than this is only rounding.
    pub slop: f64,
    /// How far from a point to look, to learn the lie of the surface there.
    pub probe: f64,
    /// The radius that is added to the shape in a sweep.
    pub padding: f64,
    /// The gap between 1 and the next larger number, in the caller's precision.
    epsilon: f64,
}

impl<'a, W: Wide> Mover<'a, W> {
    /// A mover with no skin as yet. A shape without finite bounds has no size.
    #[inline(never)]
    pub fn new(shapes: &'a dyn Shapes<W>, view: &'a ShapeView<'a, W>, epsilon: f64) -> Self {
        let bounds = view.bounds();
        let (center, size) = match (bounds.center(), bounds.size()) {
            (center, size) if size.is_finite() => (center, size),
            _ => (W::ZERO, W::ZERO),
        };
        let length = size.max_element();
        let width = max(size.min_element(), length / 16.0);
        let (passed, origin, [skin, inset, slop, probe, padding]) =
            (SmallVec::new(), W::ZERO, [0.0; 5]);
        Self {
            shapes,
            passed,
            view,
            center,
            width,
            length,
            origin,
            skin,
            inset,
            slop,
            probe,
            padding,
            epsilon,
        }
    }

    /// The skin that is safe from rounding, up to `distance` from the start.
    pub fn rounding_skin(&self, distance: f64) -> f64 {
        let magnitude = self.center.max_abs() + self.length + distance;
        magnitude * max(self.epsilon, MIN_MOVER_PRECISION) * SKIN_ULPS
    }

    /// Sets the skin, of which `gap` is to show. Details that are smaller than `probe` may be missed.
    pub fn set_skin(&mut self, skin: f64, gap: f64, probe: f64) {
        (self.skin, self.probe) = (skin, probe);
        (self.inset, self.slop) = (min(skin - gap, self.width / 16.0), min(skin, probe) / 4.0);
    }

    /// How much of the skin may come and go: all of it, unless it is thicker than usual.
    pub fn play(&self) -> f64 {
        min(self.skin, self.probe)
    }

    pub fn pass(&mut self, slot: u32) {
        self.passed.insert(self.passed.partition_point(|&other| other < slot), slot);
    }

    pub fn passes(&self, slot: u32) -> bool {
        self.passed.binary_search(&slot).is_ok()
    }

    /// The shape moved by `offset`, and grown or shrunk by `padding`.
    #[inline(never)]
    pub fn at(&self, offset: W, padding: f64) -> ShapeView<'a, W> {
        let padding = padding - self.inset;
        if let ShapeView::Convex(proxy) = self.view {
            let (mut core, radius) = (proxy.core.translated(offset), proxy.radius + padding);
            if radius >= 0.0 || shrink(&mut core, -radius) {
                return ShapeView::Convex(ConvexProxy { core, radius: max(radius, 0.0) });
            }
        }
        let scale = if padding < 0.0 { 1.0 + 2.0 * padding / self.width } else { 1.0 };
        let translation = offset + self.center * (1.0 - scale);
        self.view.transformed(&Transform { scale, ..Transform::from_translation(translation) })
    }

    /// The shape, so much smaller that it touches only what it really overlaps.
    pub fn shrunk_at(&self, offset: W) -> ShapeView<'a, W> {
        self.at(offset, self.least_padding())
    }

    fn least_padding(&self) -> f64 {
        -min(self.slop, self.width / 16.0)
    }

    /// From its middle to its farthest point along a unit direction.
    #[inline(never)]
    pub fn tip(&self, direction: W) -> W {
        match self.view {
            ShapeView::Convex(proxy) => proxy.support(direction) - self.center,
            _ if self.length == 0.0 => W::ZERO,
            view => direction * view.bounds().half_extents().dot(direction.abs()),
        }
    }

    /// How far the shape reaches from its middle along a unit direction.
    pub fn extent(&self, direction: W) -> f64 {
        self.tip(direction).dot(direction)
    }

    /// Its width across its narrowest way, however it is turned, if that is quick to tell.
    pub fn least_width(&self) -> f64 {
        let ShapeView::Convex(ConvexProxy { core, radius }) = self.view else { return self.width };
        2.0 * radius
            + match core {
                Core::Point(_) | Core::Segment(_) => 0.0,
                Core::Cuboid(cuboid) => 2.0 * cuboid.half_extents.min_element(),
                Core::TruncatedCone(cone) => min(cone.height(), 2.0 * cone.radii[0]),
                _ => self.width - 2.0 * radius,
            }
    }

    /// Shrinks a shape that is pinched by no more than lets it slide past seams.
    pub fn fit_padding_to_pinch(&mut self) {
        self.padding =
            max(-self.rounding_skin(0.0) - self.play() * MIN_GAP * MIN_GAP, self.least_padding());
    }

    /// Pads the shape as much as a start that is `clearance` from everything has room for.
    ///
    /// With no room at all it shrinks a little, which lets it pass the seams of an exact fit.
    pub fn fit_padding(&mut self, clearance: f64) {
        let most = if matches!(self.view, ShapeView::Convex(_)) {
            self.skin - self.play() / 2.0
        } else {
            self.inset / 2.0
        };
        self.padding = clamp(clearance - self.play() * MIN_GAP, self.least_padding(), most);
    }
}

/// Moves each side of a box or a cylinder in by `depth`. Returns whether the core is one, and has the room.
fn shrink<W: Wide>(core: &mut Core<W>, depth: f64) -> bool {
    match core {
        Core::Cuboid(cuboid) if cuboid.half_extents.min_element() > depth => {
            *cuboid =
                Cuboid::new(cuboid.center, cuboid.half_extents - W::splat(depth), cuboid.rotation);
        }
        Core::TruncatedCone(cone) if min(cone.radii[1], cone.height() / 2.0) > depth => {
            cone.ends = [cone.ends[0] + cone.axis * depth, cone.ends[1] - cone.axis * depth];
            cone.radii = [cone.radii[0] - depth, cone.radii[1] - depth];
        }
        _ => return false,
    }
    true
}
