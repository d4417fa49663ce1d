//! Time of impact of rounded shapes in closed form: a ray against the sum of the two.
//!
//! In 3D that is for a ball with a ball, capsule, triangle or box. In 2D the sum of two polygons is a polygon, so
//! the ray is clipped to their edges, pushed out by the radii, and then cast at the round corner if it
//! comes in beside the last one.

use super::cast::{CastInput, NoHit, TimeOfImpact};
use super::polygon::{BestEdge, Polygon, is_plain_polygon};
use super::ray_entry::{self, Entry, RayOutput};
use super::separation::Separation;
use crate::math::tolerance::{
    CLEAR_CUT, CLEAR_CUT_SINE_SQUARED, NEAR_CONTACT, SLIDING_SINE, THIN_SHAPE, TOUCHING,
};
use crate::math::{Wide, max, min, with_simd_256};
use crate::shapes::{ConvexProxy, Core, Cuboid, RayInput};
use fearless_simd::{f64x4, prelude::*};
use glam::DVec2;

/// A motion of `a`'s core towards `b`'s, until they are `radii` apart.
#[derive(Clone, Copy)]
struct Approach<W> {
    direction: W,
    radii: f64,
    tolerance: f64,
}

/// How far the motion goes, and the separation of the cores there.
type CoreImpact<W> = Result<(f64, Separation<W>), NoHit>;

/// It answers for shapes that start clear of each other, and miss or meet squarely.
#[inline(always)]
pub(crate) fn round_cast<W: Wide>(
    a: &ConvexProxy<W>,
    cast: &CastInput<W>,
    b: &ConvexProxy<W>,
) -> Result<TimeOfImpact<W>, NoHit> {
    let (size_a, size_b) = (a.core.max_abs() + a.radius, b.core.max_abs() + b.radius);
    let (tolerance, radii) = (TOUCHING * (size_a + size_b), a.radius + b.radius);
    let start_error = cast.rounding * min(size_a, size_b) + tolerance;
    let motion = Approach { direction: cast.direction, radii, tolerance };
    let is_listed = |core: &Core<W>| matches!(core, Core::Point(_) | Core::Segment(_));
    let (travelled, cores) = match (&a.core, &b.core) {
        (Core::Point(from), Core::Point(to)) => {
            motion.impact(*from, ray_entry::ball(&motion.ray(*from), *to, radii, tolerance), false)
        }
        (Core::Point(point), Core::Segment(ends)) => motion.point_at_segment(*point, *ends, false),
        (Core::Segment(ends), Core::Point(point)) => motion.point_at_segment(*point, *ends, true),
        (Core::Point(point), Core::Cuboid(cuboid)) | (Core::Cuboid(cuboid), Core::Point(point))
            if radii > NEAR_CONTACT * (size_a + size_b) =>
        {
            motion.point_at_cuboid(*point, cuboid, matches!(a.core, Core::Cuboid(_)))
        }
        (Core::Point(point), Core::Triangle(corners))
        | (Core::Triangle(corners), Core::Point(point))
            if const { W::IS_3D } && radii > NEAR_CONTACT * (size_a + size_b) =>
        {
            motion.point_at_triangle(*point, corners, matches!(a.core, Core::Triangle(_)))
        }
        (a, b)
            if W::IS_2D
                && (is_plain_polygon(a) && is_listed(b)
                    || is_plain_polygon(b) && (is_listed(a) || is_plain_polygon(a))) =>
        {
            motion.polygons(a, b, 2.0 * start_error)
        }
        _ => Err(NoHit::TooCloseToCall),
    }?;
    let (approach, error) =
        (-cores.normal.dot(cast.direction), start_error + cast.rounding * travelled);
    if (travelled - cast.length) * approach > start_error + error {
        return Err(NoHit::Miss);
    }
    let is_clear = (travelled * approach > 2.0 * start_error)
        & (travelled <= cast.length)
        & (approach > SLIDING_SINE)
        & (radii * approach * approach > THIN_SHAPE * error);
    let impact = TimeOfImpact::at(
        travelled,
        Separation { distance: 0.0, ..cores.with_radii(a.radius, b.radius) },
    );
    if is_clear { Ok(impact) } else { Err(NoHit::TooCloseToCall) }
}

impl<W: Wide> Approach<W> {
    #[inline(always)]
    fn ray(&self, origin: W) -> RayInput<W> {
        let (direction, max_distance) = (self.direction, f64::INFINITY);
        RayInput { origin, direction, max_distance, ignores_back_faces: false, finds_exits: false }
    }

    /// The impact of a point whose ray has this `entry`. The point is `a`'s, unless it `is_reversed`.
    #[inline(always)]
    fn impact(&self, from: W, entry: Entry<W>, is_reversed: bool) -> CoreImpact<W> {
        match entry {
            Entry::Hit(hit) => {
                let (normal, point) = match is_reversed {
                    true => (W::ZERO - hit.normal, from),
                    false => {
                        (hit.normal, from + self.direction * hit.distance - hit.normal * self.radii)
                    }
                };
                Ok((hit.distance, Separation { distance: self.radii, normal, point }))
            }
            Entry::Miss => Err(NoHit::Miss),
            Entry::Inside | Entry::TooCloseToCall => Err(NoHit::TooCloseToCall),
        }
    }

    /// The motion as `b` sees it, if `is_reversed`.
    #[inline(always)]
    fn reversed_if(&self, is_reversed: bool) -> Self {
        Self { direction: self.direction * if is_reversed { -1.0 } else { 1.0 }, ..*self }
    }

    /// The point is `a`'s and the segment `b`'s, unless they are reversed.
    #[inline(never)]
    fn point_at_segment(&self, point: W, ends: [W; 2], is_reversed: bool) -> CoreImpact<W> {
        let motion = self.reversed_if(is_reversed);
        let entry = ray_entry::capsule(&motion.ray(point), ends, self.radii, self.tolerance);
        motion.impact(point, entry, is_reversed)
    }

    /// The ray meets the box grown by the radii. Beside an edge or a vertex, it goes on to the capsules
    /// around the edges there (Ericson, 2005, section 5.5.7).
    #[inline(never)]
    fn point_at_cuboid(&self, point: W, cuboid: &Cuboid<W>, is_reversed: bool) -> CoreImpact<W> {
        let motion = self.reversed_if(is_reversed);
        let grown =
            Cuboid::new(cuboid.center, cuboid.half_extents + W::splat(self.radii), cuboid.rotation);
        let entry = ray_entry::cuboid(&motion.ray(point), &grown, self.tolerance);
        let on_face @ (travelled, _) = motion.impact(point, entry, is_reversed)?;
        let local = cuboid.local_point(point + motion.direction * travelled);
        let is_within = |axis: usize| local[axis].abs() <= cuboid.half_extents[axis];
        let within = (0..W::DIM).fold(0u32, |set, axis| set | u32::from(is_within(axis)) << axis);
        if within.count_ones() as usize + 1 >= W::DIM {
            return Ok(on_face);
        }
        let corner = Cuboid::<W>::vertex_towards(local);
        let ends = |axis: usize| [cuboid.vertex(corner), cuboid.vertex(corner ^ 1 << axis)];
        self.point_at_edges(
            point,
            if within == 0 { (1 << W::DIM) - 1 } else { within },
            &ends,
            is_reversed,
        )
    }

    /// The ray comes within the radii of the triangle's plane either over its face, or outside of one or two
    /// edges. It can then hit only the capsules around those.
    #[inline(never)]
    fn point_at_triangle(&self, point: W, corners: &[W; 3], is_reversed: bool) -> CoreImpact<W> {
        let (motion, [a, b, c]) = (self.reversed_if(is_reversed), *corners);
        let (edges, front) = ([b - a, c - b, a - c], (b - a).cross(c - a));
        let longest = edges.iter().fold(0.0, |most, edge| max(edge.length_squared(), most));
        if front.length_squared() <= CLEAR_CUT_SINE_SQUARED * longest * longest {
            return Err(NoHit::TooCloseToCall);
        }
        let normal = front / front.length().copysign((point - a).dot(front)) + W::ZERO;
        let (gap, approach) = ((point - a).dot(normal) - self.radii, -motion.direction.dot(normal));
        let doubt = self.tolerance * (CLEAR_CUT / TOUCHING);
        if gap.abs() <= doubt || (gap > 0.0) & (approach.abs() <= CLEAR_CUT) {
            return Err(NoHit::TooCloseToCall);
        } else if (gap > 0.0) & (approach < 0.0) {
            return Err(NoHit::Miss);
        }
        let distance = if gap > 0.0 { gap / approach } else { 0.0 };
        let arrival = point + motion.direction * distance;
        let is_outside = |edge: usize| edges[edge].cross(arrival - corners[edge]).dot(front) < 0.0;
        match (0..3).fold(0, |set, edge| set | u32::from(is_outside(edge)) << edge) {
            0 if gap < 0.0 => Err(NoHit::TooCloseToCall),
            0 => motion.impact(point, Entry::Hit(RayOutput { distance, normal }), is_reversed),
            outside => self.point_at_edges(
                point,
                outside,
                &|edge| [corners[edge % 3], corners[(edge + 1) % 3]],
                is_reversed,
            ),
        }
    }

    /// The first impact on a `set` of edges, which has a bit for each.
    #[inline(always)]
    fn point_at_edges(
        &self,
        point: W,
        mut set: u32,
        ends: &impl Fn(usize) -> [W; 2],
        is_reversed: bool,
    ) -> CoreImpact<W> {
        let mut first = Err(NoHit::Miss);
        while set != 0 {
            match self.point_at_segment(point, ends(set.trailing_zeros() as usize), is_reversed) {
                Ok(hit) if matches!(first, Ok((sooner, _)) if sooner <= hit.0) => {}
                Err(NoHit::Miss) => {}
                found => first = Ok(found?),
            }
            set &= set - 1;
        }
        first
    }

    /// A gap of more than `slack` that the motion does not close is a miss.
    #[inline(never)]
    fn polygons(&self, a: &Core<W>, b: &Core<W>, slack: f64) -> CoreImpact<W> {
        let (origin, way) = (a.anchor(), self.direction.to_2d());
        let (mut first, mut second) = (Polygon::EMPTY, Polygon::EMPTY);
        first.fill(a, origin);
        second.fill(b, origin);
        let best = with_simd_256!(simd => [
            last_crossed(simd, [&first, &second], -way, self.radii, slack),
            last_crossed(simd, [&second, &first], way, self.radii, slack),
        ]);
        let side = usize::from(best[1].score >= best[0].score);
        let BestEdge { score: travelled, edge, vertex } = best[side];
        match travelled {
            f64::INFINITY => return Err(NoHit::Miss),
            ..=0.0 => return Err(NoHit::TooCloseToCall),
            _ => {}
        }
        let (reference, incident) = ([&first, &second][side], [&second, &first][side]);
        let (start, end) = (reference.vertex(edge), reference.vertex(edge + 1));
        let (along, sign) = (end - start, [-1.0, 1.0][side]);
        let arrival = incident.vertex(vertex) + way * (sign * travelled);
        let is_after = (arrival - end).dot(along) > 0.0;
        let world = |point: DVec2| origin + W::from_2d(point);
        if is_after | ((arrival - start).dot(along) < 0.0) {
            // The incident edge that leads back holds the corner's vertex, or is parallel and is hit.
            let ends =
                [world(incident.vertex(vertex)), world(incident.neighbour(vertex, is_after))];
            return self.point_at_segment(
                world(if is_after { end } else { start }),
                ends,
                side == 1,
            );
        }
        let normal = W::from_2d(along.perp() / (along.length() * -sign)) + W::ZERO;
        let on_b = [world(incident.vertex(vertex)), world(arrival) - normal * self.radii][side];
        Ok((travelled, Separation { distance: self.radii, normal, point: on_b }))
    }
}

/// The edge of one polygon that the other, moving along `way`, comes within `radii` of last. Its score
/// is the distance travelled; infinite if that never happens.
#[inline(always)]
fn last_crossed<S: Simd>(
    simd: S,
    [still, moving]: [&Polygon; 2],
    way: DVec2,
    radii: f64,
    slack: f64,
) -> BestEdge {
    let never = f64x4::splat(simd, f64::INFINITY);
    still.best_edge(
        simd,
        moving,
        #[inline(always)]
        |scaled, x, y| {
            let (length, approach) = ((x * x + y * y).sqrt(), x * -way.x - y * way.y);
            let gap = scaled - length * radii;
            approach
                .simd_gt(0.0)
                .select(gap / approach, gap.simd_gt(length * slack).select(never, -never))
        },
    )
}
