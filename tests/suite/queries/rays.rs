//! Rays, against the oracle.

use crate::queries::oracle::{Model, Piece};
use crate::queries::runner::{Case, Checked, ensure, for_every_kind};
use crate::queries::scene::{Random, Recipe};
use crate::queries::subject::{Beam, Hit};
use carom::glam::DVec3;

fn any_beam(case: &Case, random: &mut Random) -> Beam {
    let (start, target) = (case.a.any_point(random), case.b.any_point(random));
    let beam = match random.below(6) {
        0 => Beam::new(start, random.compass_point()),
        1 => Beam::new(start, random.direction()),
        2 => Beam::new(target, random.direction()),
        3 => {
            let way = random.direction() * (case.size() * random.power_of_ten(0.5, 4.0));
            Beam::new(start - way, way)
        }
        _ if start == target => Beam::new(start, random.axis()),
        _ => Beam::new(start, target - start),
    };
    let reach =
        if random.one_in(4) { case.size() * random.between(0.0, 3.0) } else { f64::INFINITY };
    let [origin, direction] = [beam.origin, beam.direction].map(|v| case.space.round_vector(v));
    Beam { reach: case.space.round(reach), ..Beam::new(origin, direction) }
}

#[test]
fn rays_hit_the_first_surface() {
    for_every_kind(100, |case @ Case { b, .. }, random| {
        let beam = any_beam(case, random);
        let (hit, way) = (b.cast_ray(beam), beam.direction.normalize_or_zero());
        ensure!(
            b.ray_intersects(beam) == hit.is_some(),
            "any hit agrees with the first",
            beam,
            hit
        );
        let past_the_shape = 16.0 * (case.magnitude() + beam.origin.length());
        let free = hit.map_or(beam.reach.min(past_the_shape), |hit| hit.at);
        let slack = case.slack(0.0) + case.space.rounding() * beam.origin.length();
        if way != DVec3::ZERO && (hit.is_none() || free > 0.0) {
            let path = Model::point(case.space.dim(), beam.origin).swept(way * free);
            let slack = slack + hit.map_or(0.0, |hit| case.space.rounding() * hit.at);
            ensure!(
                !path.is_deeper(&b.model, 0.0, slack),
                "a ray passes through nothing",
                beam,
                hit
            );
        }
        let is_surface = |shape: &Recipe| {
            matches!(shape, Recipe::Polyline { .. } | Recipe::TriMesh { hub: None, .. })
        };
        if !b.recipe.any(&is_surface) && b.contains_point(beam.origin) && way != DVec3::ZERO {
            ensure!(
                hit.is_some_and(|hit| hit.at == 0.0),
                "from inside, a ray hits at 0",
                beam,
                hit
            );
        }
        let Some(hit) = hit else { return Ok(()) };
        ensure!((0.0..=beam.reach).contains(&hit.at), "a hit is within reach", beam, hit);
        if hit.at == 0.0 && !b.recipe.any(&is_surface) {
            let faces_back = hit.normal.distance(-way) <= case.space.rounding();
            let is_inside = b.contains_point(beam.origin);
            ensure!(faces_back || !is_inside, "from inside, the normal is -direction", beam, hit);
        }
        ensure!(
            hit.normal.dot(way) <= case.space.rounding(),
            "the normal faces the ray",
            beam,
            hit
        );
        check_hit(case, beam, hit)
    });
}

#[test]
fn ray_hits_are_all_that_the_ray_crosses() {
    for_every_kind(30, |case @ Case { b, .. }, random| {
        let (beam, dim) = (any_beam(case, random), case.space.dim());
        let (hits, way) = (b.ray_hits(beam), beam.direction.normalize_or_zero());
        let slack_at =
            |at: f64| case.slack(0.0) + case.space.rounding() * (beam.origin.length() + at);
        let first = b.cast_ray(beam);
        let agrees = match (first, hits.first()) {
            (Some(first), Some(listed)) => (first.at - listed.at).abs() <= slack_at(first.at),
            (first, listed) => first.is_none() && listed.is_none(),
        };
        ensure!(agrees, "the list begins with the first hit", beam, first, hits);
        ensure!(hits.is_sorted_by_key(|hit| hit.at), "hits are in order", beam, hits);

        // A solid of many parts is hit on its boundary. Any other shape is hit on each piece.
        let boundary = b.recipe.boundary(dim);
        let surface = boundary.as_ref().unwrap_or(&b.model);
        for hit in &hits {
            let (slack, on) = (slack_at(hit.at), if hit.at > 0.0 { surface } else { &b.model });
            let is_on_ray = hit.point.distance(beam.origin + way * hit.at) <= slack;
            ensure!(is_on_ray && hit.at <= beam.reach, "each hit is on the ray", beam, hit);
            ensure!(on.holds(hit.point, slack), "each hit is on the shape", beam, hit);
            ensure!(case.is_unit(hit.normal), "each normal has length 1", beam, hit);
        }
        let hides_pieces =
            boundary.is_none() && b.recipe.any(&|child| child.boundary(dim).is_some());
        let end = beam.reach.min(16.0 * (case.magnitude() + beam.origin.length()));
        for piece in surface.pieces.iter().filter(|_| !hides_pieces && way != DVec3::ZERO) {
            let piece = Model { dim, pieces: vec![piece.clone()] };
            let is_listed = hits.iter().any(|hit| piece.holds(hit.point, slack_at(hit.at)));
            let path = Model::point(dim, beam.origin).swept(way * end);
            let is_missed = !is_listed && path.is_deeper(&piece, 0.0, slack_at(0.0));
            ensure!(!is_missed, "every piece that is crossed is hit", beam, hits, piece);
        }
        Ok(())
    });
}

#[test]
fn rays_find_exits() {
    for_every_kind(20, |case @ Case { b, .. }, random| {
        let [origin, way] =
            [b.any_point(random), random.direction()].map(|v| case.space.round_vector(v));
        let (dim, slack) = (case.space.dim(), case.slack(0.0));
        if !b.recipe.is_bounded() || !Model::point(dim, origin).is_deeper(&b.model, 0.0, slack) {
            return Ok(());
        }
        let beam = Beam { finds_exits: true, ..Beam::new(origin, way) };
        let hit = b.cast_ray(beam);
        ensure!(hit.is_some_and(|hit| hit.at > 0.0), "a ray from inside leaves", beam, hit);
        let hit = hit.unwrap();
        ensure!(hit.normal.dot(way) >= 0.0, "an exit's normal points out", beam, hit);
        if let Some(boundary) = b.recipe.boundary(dim) {
            let (path, slack) = (Model::point(dim, origin).swept(way * hit.at), case.slack(hit.at));
            ensure!(boundary.holds(hit.point, slack), "an exit is on the boundary", beam, hit);
            ensure!(!path.is_deeper(&boundary, 0.0, slack), "it is the first one", beam, hit);
        }
        let is_inside = Model::point(dim, hit.point).is_deeper(&b.model, 0.0, case.slack(hit.at));
        ensure!(!is_inside || !case.is_convex(), "an exit is on the surface", beam, hit);
        check_hit(case, beam, hit)
    });
}

fn check_hit(case: &Case, beam: Beam, hit: Hit) -> Checked {
    let slack = case.slack(0.0) + case.space.rounding() * (beam.origin.length() + hit.at);
    ensure!(case.is_unit(hit.normal), "a normal has length 1", beam, hit);
    let error = hit.point.distance(beam.origin + beam.direction.normalize() * hit.at);
    ensure!(error <= slack, "the hit is on the ray", beam, hit, error);
    ensure!(case.b.model.holds(hit.point, slack), "the hit is on the shape", beam, hit);
    if hit.at > 0.0 {
        let normal = hit.normal.normalize();
        let allowed = 10.0 * slack * case.placement.ratio;
        let is_behind = |piece: &Piece| match piece {
            Piece::Hull(_) => piece.extent(normal) - hit.point.dot(normal) <= allowed,
            Piece::HalfSpace { normal: own, .. } => own.distance(normal) <= case.space.rounding(),
        };
        let is_touched = |piece: &Piece| {
            Model { dim: case.space.dim(), pieces: vec![piece.clone()] }.holds(hit.point, slack)
        };
        let points_out =
            case.b.model.pieces.iter().any(|piece| is_behind(piece) && is_touched(piece));
        ensure!(points_out, "the normal points out of the shape", beam, hit);
    }
    Ok(())
}

#[test]
fn rays_along_faces_and_through_edges_hit() {
    for_every_kind(150, |case @ Case { a, b, .. }, random| {
        let Some(exact) = case.exact_slack() else { return Ok(()) };
        let targets = [a.any_point(random), b.any_point(random)];
        for target in targets.map(|point| (point * 64.0).round() / 64.0) {
            let step = random.compass_point();
            let beam =
                Beam::new(target - step * (case.size() * random.pick(&[0.5, 4.0, 64.0])), step);
            if case.space.round_vector(beam.origin) != beam.origin || !b.model.holds(target, exact)
            {
                continue;
            }
            let (hit, most) = (b.cast_ray(beam), beam.origin.distance(target));
            let is_in_time = hit.is_some_and(|hit| hit.at <= most + case.slack(most));
            ensure!(is_in_time, "a ray through a point of the shape hits", beam, target, hit);
        }
        Ok(())
    });
}
