//! One flat piece of a boundary.

use crate::math::{
    Aabb, MapInline, Rotation, Stretch, Transform, TrianglePair, Wide, max, min, ring_edges,
};
use crate::shapes::{ConvexProxy, Core, Cuboid, ShapeView, farthest};

/// A segment in 2D; a triangle or a rectangle in 3D. It may be collapsed.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Facet<W> {
    vertices: [W; 4],
    count: u8,
    /// Tells apart the facets of one part, such as the faces of a tile.
    pub side: u8,
    pub part: u32,
    /// Whether it is the face of a box along the axes, with the normal that `side` stands for.
    is_aligned: bool,
}

impl<W: Wide> Facet<W> {
    /// A segment in 2D, a triangle in 3D.
    #[inline(always)]
    pub fn simplex(vertices: W::Axes, part: u32, side: u8) -> Self {
        let last = vertices[W::DIM - 1];
        Self {
            vertices: [vertices[0], vertices[1], last, last],
            count: W::DIM as u8,
            side,
            part,
            is_aligned: false,
        }
    }

    /// The shape as a facet, if it is a segment in 2D or a triangle in 3D.
    #[inline(always)]
    pub fn of_shape(shape: &ShapeView<W>, part: u32) -> Option<Self> {
        let vertices: &[W] = match shape {
            ShapeView::Convex(ConvexProxy { core: Core::Segment(ends), radius: 0.0 })
                if W::IS_2D =>
            {
                ends
            }
            ShapeView::Convex(ConvexProxy { core: Core::Triangle(corners), radius: 0.0 })
                if W::IS_3D =>
            {
                corners
            }
            _ => return None,
        };
        Some(Self::simplex(W::axes_from_fn(|index| vertices[index]), part, 0))
    }

    /// The low or high face of `cell` on `axis`, with its front outward.
    #[inline]
    pub fn face(cell: &Aabb<W>, axis: usize, high: bool, part: u32) -> Self {
        /// For each side, the corners of its face. A corner has a bit for each axis that it is high on.
        const EDGES: [[u8; 4]; 4] = [[2, 0, 0, 0], [1, 3, 3, 3], [0, 1, 1, 1], [3, 2, 2, 2]];
        const SQUARES: [[u8; 4]; 6] =
            [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
        let side = 2 * axis + usize::from(high);

        let ends = [cell.min, cell.max];
        let vertex = |corner: u8| W::from_fn(|i| ends[usize::from(corner >> i & 1)][i]);
        let of_side =
            |side: usize| if W::IS_2D { EDGES[side] } else { SQUARES[side] }.map_inline(vertex);
        // Most faces that are met are floors, and with a known side the corners need no table.
        let vertices = if side == 3 { of_side(3) } else { of_side(side) };
        Self {
            vertices,
            count: if W::IS_2D { 2 } else { 4 },
            side: side as u8,
            part,
            is_aligned: true,
        }
    }

    #[inline(always)]
    pub fn vertices(&self) -> &[W] {
        &self.vertices[..if W::IS_2D { 2 } else { usize::from(self.count) }]
    }

    /// The ends of each edge, in order.
    pub fn edges(&self) -> impl Iterator<Item = (W, W)> {
        ring_edges(self.vertices())
    }

    #[inline(never)]
    pub fn proxy(&self) -> ConvexProxy<'static, W> {
        let [a, b, c, _] = self.vertices;
        ConvexProxy::sharp(match self.vertices().len() {
            2 => Core::Segment([a, b]),
            3 => Core::Triangle([a, b, c]),
            _ if self.is_aligned => Core::Cuboid(Cuboid::aligned(&self.bounds())),
            _ => rectangle(self.vertices),
        })
    }

    /// The proxy to clip. A rectangle is a plain polygon in it, as it is for `convex::clip_to_polygons`.
    #[inline(always)]
    pub fn outline(&self) -> ConvexProxy<'static, W> {
        match *self.vertices() {
            [a, b, c, d] => ConvexProxy::sharp(Core::Parallelogram([a, b, c, d])),
            _ => self.proxy(),
        }
    }

    /// Whether it is the face of a box along the axes, and so the same as its bounds.
    #[inline(always)]
    pub fn is_aligned(&self) -> bool {
        self.is_aligned
    }

    #[inline]
    pub fn bounds(&self) -> Aabb<W> {
        let [a, b, c, d] = self.vertices;
        if W::IS_2D { Aabb::new(a, b) } else { Aabb::new(a, b).union(&Aabb::new(c, d)) }
    }

    /// About the bounds that it would have after an affine `map`.
    #[inline(always)]
    pub fn mapped_bounds(&self, map: impl Fn(W) -> W) -> Aabb<W> {
        let (a, b) = (map(self.vertices[0]), map(self.vertices[1]));
        if W::IS_2D {
            return Aabb::new(a, b);
        }
        let c = map(self.vertices[2]);
        Aabb::new(a, b).union(&Aabb::new(c, if self.count == 4 { a + (c - b) } else { c }))
    }

    #[inline(never)]
    pub fn center(&self) -> W {
        self.vertices().iter().fold(W::ZERO, |sum, &vertex| sum + vertex)
            / self.vertices().len() as f64
    }

    /// The unit normal on the front, unless the facet is collapsed.
    pub fn normal(&self) -> Option<W> {
        self.unit(front(self.vertices()))
    }

    #[inline(always)]
    fn unit(&self, front: W) -> Option<W> {
        if !self.is_aligned {
            return front.normalized();
        }
        let (axis, sign) =
            (usize::from(self.side / 2) % W::DIM, f64::from(self.side % 2) * 2.0 - 1.0);
        (front != W::ZERO).then_some(W::AXES[axis] * sign + W::ZERO)
    }

    /// The same, unless the facet is narrower than `share` of its length.
    #[inline(always)]
    pub fn steady_normal(&self, share: f64) -> Option<W> {
        let [a, b, c, _] = self.vertices;
        let (front, longest) =
            (front(self.vertices()), (b - a).abs().max((c - a).abs()).max_element());
        self.unit(front).filter(|_| W::IS_2D || front.max_abs() > share * longest * longest)
    }

    /// The same, unless the facet is narrower than `width`.
    #[inline]
    pub fn normal_if_wider(&self, width: f64) -> Option<W> {
        let front = front(self.vertices());
        let least = if W::IS_2D { width } else { width * self.max_abs_from(self.vertices[0]) };
        self.unit(front).filter(|_| front.max_abs() > least)
    }

    /// Whether `point` is over the facet, by at least the root of `squared` from each edge.
    #[inline(never)]
    pub fn is_inset(&self, point: W, squared: f64) -> bool {
        if self.is_aligned {
            let (bounds, across) = (self.bounds(), W::AXES[usize::from(self.side / 2) % W::DIM]);
            let inset =
                ((point - bounds.min).min(bounds.max - point) + across * f64::MAX).min_element();
            return inset * inset.abs() > squared;
        }
        let vertices = self.vertices();
        let (front, mut from, mut is_inset) = (front(vertices), vertices[vertices.len() - 1], true);
        let front = front * (1.0 / front.max_abs());
        for &to in vertices {
            let inward = if W::IS_2D { to - from } else { front.cross(to - from) };
            let inset = (point - from).dot(inward);
            is_inset &= inset * inset.abs() > squared * inward.length_squared();
            from = to;
        }
        is_inset
    }

    /// Whether `other` is wholly more than `distance` to one side of this facet's plane.
    #[inline(always)]
    pub fn has_beyond(&self, other: &Self, distance: f64) -> bool {
        let (origin, front) = (self.vertices[0], front(self.vertices()));
        let ([low, high], [least, most]) = (self.span(origin, front), other.span(origin, front));
        let gap = max(least - high, low - most);
        gap * gap.abs() > distance * distance * front.length_squared()
    }

    /// Whether a separating axis shows that two triangles are more than `distance` apart.
    #[inline(always)]
    pub fn is_apart_from(&self, other: &Self, distance: f64) -> bool {
        let [ours, theirs] =
            [self, other].map_inline(|&Self { vertices: [a, b, c, _], .. }| [a, b, c]);
        let gaps = TrianglePair::new(&ours, &theirs).signed_square_gaps();
        gaps.iter().fold(false, |is_apart, &gap| is_apart | (gap > distance * distance))
    }

    /// The least and the most that its vertices are beyond `point` along `direction`.
    #[inline(always)]
    pub fn span(&self, point: W, direction: W) -> [f64; 2] {
        let height = |index: usize| (self.vertices[index] - point).dot(direction);
        let [a, b, c, d] = [height(0), height(1), height(2), height(3)];
        if W::IS_2D {
            [min(a, b), max(a, b)]
        } else {
            [min(min(a, b), min(c, d)), max(max(a, b), max(c, d))]
        }
    }

    /// About how far the centre is from the nearest edge, or end in 2D.
    #[inline(never)]
    pub fn inradius(&self) -> f64 {
        let longest = self.edges().map(|(from, to)| from.distance(to)).fold(0.0, max);
        if W::IS_2D { 0.5 * longest } else { front(self.vertices()).length() / (3.0 * longest) }
    }

    /// The facet less a border that is at least `width` wide.
    pub fn shrunk(&self, width: f64) -> Self {
        let center = self.center();
        let &[a, b, _, d] = self.vertices() else {
            let scale = max(1.0 - width / self.inradius(), 0.0);
            return self.mapped(|vertex| center + (vertex - center) * scale);
        };
        let [along, across] =
            [b - a, d - a].map_inline(|edge| edge * max(0.5 - width / edge.length(), 0.0));
        let vertices = [-along - across, along - across, along + across, across - along];
        Self { vertices: vertices.map_inline(|spoke| center + spoke), is_aligned: false, ..*self }
    }

    /// On each axis, about the largest coordinate of any vertex.
    #[inline(always)]
    pub fn magnitudes(&self) -> W {
        let [a, b, c, _] = self.vertices.map_inline(W::abs);
        if W::IS_2D { a.max(b) } else { a.max(b).max(c) }
    }

    /// The largest coordinate of any vertex, as seen from `origin`.
    #[inline(always)]
    pub fn max_abs_from(&self, origin: W) -> f64 {
        let [a, b, c, d] = self.vertices.map_inline(|vertex| (vertex - origin).abs());
        if W::IS_2D { a.max(b) } else { a.max(b).max(c.max(d)) }.max_element()
    }

    /// A vertex that is farthest along `direction`.
    #[inline(never)]
    pub fn support(&self, direction: W) -> W {
        self.vertices[farthest(self.vertices(), direction)]
    }

    /// How far the facet reaches beyond `point` along the unit `direction`.
    #[inline]
    pub fn rise(&self, point: W, direction: W) -> f64 {
        self.span(point, direction)[1]
    }

    #[inline(never)]
    pub fn transformed(&self, transform: &Transform<W>) -> Self {
        self.mapped(|vertex| transform.point(vertex))
    }

    /// The two triangles of a rectangle that is not along the axes.
    #[inline(always)]
    pub fn halves_if_turned(&self) -> Option<[Self; 2]> {
        let [a, b, c, d] = self.vertices;
        let half = |vertices, side| Self { vertices, count: 3, side, ..*self };
        (self.count == 4 && !self.is_aligned)
            .then(|| [half([a, b, c, c], self.side), half([a, c, d, d], self.side + 6)])
    }

    /// A rectangle must be along the axes. The front stays on the same side of the surface.
    #[inline(always)]
    pub fn stretched(&self, by: &Stretch<W>) -> Self {
        if self.is_aligned {
            let axis = usize::from(self.side / 2) % W::DIM;
            let is_high = (self.side % 2 == 1) != (by.0[axis] < 0.0);
            return Self::face(&by.bounds(&self.bounds()), axis, is_high, self.part);
        }
        let [a, b, c, _] = self.vertices.map_inline(|vertex| by.point(vertex));
        let reversed = if W::IS_2D { [b, a, a, a] } else { [a, c, b, b] };
        Self { vertices: if by.is_reflection() { reversed } else { [a, b, c, c] }, ..*self }
    }

    #[inline(always)]
    pub fn mapped(&self, map: impl Fn(W) -> W) -> Self {
        Self { vertices: self.vertices.map_inline(map), is_aligned: false, ..*self }
    }
}

/// A flat box, which has closed forms against the common shapes.
fn rectangle<W: Wide>([a, b, c, d]: [W; 4]) -> Core<'static, W> {
    let bounds = Aabb::new(a, c);
    let is_aligned = |edge: W| (0..W::DIM).filter(|&axis| edge[axis] != 0.0).count() <= 1;
    if is_aligned(b - a) && is_aligned(d - a) {
        return Core::Cuboid(Cuboid::aligned(&bounds));
    }
    let along = (b - a).normalized();
    let across = along.and_then(|along| (d - a).scaled_rejection(along).normalized());
    let (Some(along), Some(across)) = (along, across) else { return Core::Segment([a, c]) };
    let rotation = Rotation { axes: W::axes_from_fn(|i| [along, across, along.cross(across)][i]) };
    let half_extents = W::from_fn(|i| [a.distance(b), a.distance(d), 0.0][i] * 0.5);
    Core::Cuboid(Cuboid::new(bounds.center(), half_extents, rotation))
}

/// A normal, of any length, on the side from which `vertices` run anticlockwise; in 2D, on the right.
#[inline(always)]
pub(super) fn front<W: Wide>(vertices: &[W]) -> W {
    let edge = vertices[1] - vertices[0];
    if W::IS_2D { -edge.perp() } else { edge.cross(vertices[2] - vertices[0]) }
}
