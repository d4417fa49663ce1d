//! Growing and shrinking polygons.

use super::lattice::{Lattice, Point, Region, Ring, merged, reach_of, rings_of};
use crate::Error;
use crate::math::{Scalar, Vector2, check_finite, check_size, max, ring_edges};
use crate::shapes::Polygon;
use alloc::{collections::BTreeSet, vec, vec::Vec};
use i_overlay::core::overlay::IntOverlayOptions;
use i_overlay::i_float::int::angle::Angle;
use i_overlay::mesh::int::arc::ArcOptions;
use i_overlay::mesh::int::outline::offset::IntOutlineOffset;
use i_overlay::mesh::int::stroke::offset::IntStrokeOffset;
use i_overlay::mesh::int::style::{IntLineCap, IntLineJoin, IntOutlineStyle, IntStrokeStyle};

/// The most sides of a round join, for a whole turn.
const MAX_SIDES: usize = 1024;
/// A move takes an outline at most this many times as far as it has come, or as its edges are long. Each edge then
/// crosses few others, since the moves before have smoothed away what is jagged.
const MAX_LEAP: i64 = 16;
/// Edges cross where a corner closes. With so few of those, one move is quick too, and gives the fewest corners.
const FEW_CORNERS: usize = 256;
/// The share of its reach by which rounding may take an arc too far.
const ARC_OVERSHOOT: f64 = 1e-6;

/// The union of `polygons`, grown by `distance`, or shrunk if that is negative. Corners become arcs, whose straight
/// pieces stray by up to `tolerance`.
///
/// ```
/// use carom::{cook, glam::vec2, shapes::Polygon};
///
/// let square = Polygon::new(&[vec2(0.0, 0.0), vec2(4.0, 0.0), vec2(4.0, 4.0), vec2(0.0, 4.0)])?;
/// assert_eq!(cook::offset(&[square], -1.0, 0.01)?[0].measure(), 4.0);
/// # Ok::<(), carom::Error>(())
/// ```
///
/// # Errors
/// If a number or the result is not finite, or the tolerance is under 1/200,000 of the distance, which would take
/// more than 1,024 sides for a circle.
#[doc(alias("buffer", "inflate", "inset"))]
pub fn offset<V: Vector2>(
    polygons: &[Polygon<V>],
    distance: V::Scalar,
    tolerance: V::Scalar,
) -> Result<Vec<Polygon<V>>, Error> {
    check_finite("distance", distance)?;
    check_size("tolerance", tolerance)?;
    let (distance, tolerance) = (distance.to_f64(), tolerance.to_f64());
    let step = 2.0 * libm::acos(max(1.0 - tolerance / distance.abs(), 0.0));
    let max_step =
        Angle::from_radians_f64(step).filter(|step| step.bits() >= ArcOptions::MIN_STEP.bits());
    let max_step =
        max_step.ok_or(Error::TooMany { name: "sides of a circle", limit: MAX_SIDES })?;
    let reach = reach_of(polygons.iter().flat_map(rings_of));
    if -distance >= reach {
        return Ok(Vec::new());
    }
    let reach = (reach + max(distance, 0.0)) * (1.0 + ARC_OVERSHOOT);
    check_finite("the grown polygons' reach", V::Scalar::from_f64(reach))?;
    let lattice = Lattice::new::<V::Scalar>(reach);
    let (rings, distance) = (lattice.rings(polygons), lattice.length(distance));
    let (arcs, regions) = (ArcOptions { max_step, rotation_precision: 32 }, merged(&rings));
    let lost = if distance > 0 { lost_edges(&rings, &regions) } else { Vec::new() };
    let mut regions = moved(regions, distance, arcs);
    if !lost.is_empty() {
        let cap = || IntLineCap::Round(arcs);
        let style = IntStrokeStyle::new(2 * distance).start_cap(cap()).end_cap(cap());
        regions.extend(lost.stroke(&style, false).unwrap_or_default());
        regions = merged(&regions.concat());
    }
    Ok(lattice.polygons(&regions))
}

fn moved(regions: Vec<Region>, distance: i64, arcs: ArcOptions) -> Vec<Region> {
    let length = |(a, b): (Point, Point)| i128::from((a.x - b.x).abs().max((a.y - b.y).abs()));
    let lengths = Vec::from_iter(edges(regions.iter().flatten()).map(length));
    let usual_length = (lengths.iter().sum::<i128>() / lengths.len().max(1) as i128) as i64;
    let closes = |((a, b), (_, c)): &((Point, Point), (Point, Point))| {
        let turn = i128::from(b.x - a.x) * i128::from(c.y - b.y)
            - i128::from(b.y - a.y) * i128::from(c.x - b.x);
        (turn < 0) == (distance > 0)
    };
    let corners = regions
        .iter()
        .flatten()
        .flat_map(|ring| ring_edges(ring).zip(ring_edges(ring).cycle().skip(1)));
    let max_first_move = if corners.filter(closes).count() > FEW_CORNERS {
        MAX_LEAP * usual_length.max(1)
    } else {
        i64::MAX
    };
    let mut stops = vec![distance];
    while let Some(&last) = stops.last().filter(|last| last.abs() > max_first_move) {
        stops.push(last / MAX_LEAP);
    }
    stops.push(0);
    stops.windows(2).rev().fold(regions, |regions, ends| {
        let style = IntOutlineStyle::new(ends[0] - ends[1]).line_join(IntLineJoin::Round(arcs));
        // The engine refuses only coordinates that are far beyond the lattice's.
        regions.outline_custom(&style, IntOverlayOptions::ogc()).unwrap_or_default()
    })
}

/// The edges that are not those of the `regions`. A sliver that rounding has closed is among them, and must still grow.
fn lost_edges(rings: &[Ring], regions: &[Region]) -> Vec<Ring> {
    let kept = BTreeSet::from_iter(edges(regions.iter().flatten()));
    let lost = edges(rings).filter(|edge| !kept.contains(edge));
    lost.map(|(a, b)| vec![a, if a == b { Point::new(a.x + 1, a.y) } else { b }]).collect()
}

fn edges<'a>(rings: impl IntoIterator<Item = &'a Ring>) -> impl Iterator<Item = (Point, Point)> {
    rings.into_iter().flat_map(|ring| ring_edges(ring))
}
