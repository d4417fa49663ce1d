//! Sweeps, against the oracle's view of all that the moving shape passes through.

use crate::queries::oracle::{Goal, Model};
use crate::queries::runner::{Case, Checked, Fault, ensure, for_every_pair};
use crate::queries::scene::{Random, Turn};
use crate::queries::subject::{Hit, Subject};
use carom::glam::{DQuat, DVec3};

/// Two shapes with no thickness stop this many roundings short, so that they stay on their sides.
const THIN_BERTH: f64 = 4.0;
/// A turning shape may graze by this share of its reach from its origin.
const TURNING_GRAZE: f64 = 1e-6;
/// How many poses the oracle tries before a turning sweep's end.
const TURNING_SAMPLES: u32 = 4;

/// Whether a piece is no thicker than `thickness`, which is its depth within itself.
fn is_thin(model: &Model, thickness: f64) -> bool {
    let goal = Goal::side_of(thickness, thickness / 4.0);
    model.pieces.iter().any(|piece| piece.depth(piece, model.dim, goal).low <= thickness)
}

/// A motion of any length that mostly takes `a` to `b`.
fn any_motion(case: &Case, random: &mut Random) -> DVec3 {
    let aimed = case.b.any_point(random) - case.a.any_point(random);
    case.space.round_vector(match random.below(8) {
        0 => random.compass_point() * (4.0 * case.size()),
        1 => random.direction() * (case.size() * random.power_of_ten(-3.0, 1.0)),
        2 => aimed * random.power_of_ten(1.0, 6.0),
        3 => aimed * random.between(0.0, 1.0),
        _ => aimed * 2.0,
    })
}

/// Sweeps `a`, and checks that it neither passes into `b` nor stops short of it.
fn checked_sweep(case: &Case, motion: DVec3) -> Result<Option<Hit>, Fault> {
    let (a, b, hit) = (&case.a, &case.b, case.a.sweep(motion, &case.b));
    // Beyond this, two bounded shapes have passed each other.
    let is_bounded = a.recipe.is_bounded() && b.recipe.is_bounded();
    let reach = if is_bounded { 16.0 * case.magnitude() } else { f64::INFINITY };
    let travel = hit.map_or(motion.clamp_length_max(reach), |hit| motion * hit.at);
    let slack = case.slack(0.0) + case.space.rounding() * travel.length();
    let claimed = a.contact(b).map_or(0.0, |contact| contact.depth);
    let width = case.slack(claimed) / 4.0;
    let start = a.model.depth(&b.model, Goal { floor: -slack, ..Goal::within(width) });
    // On a face between two pieces, a shape is deep within the whole but within neither of them.
    let within_whole = if case.is_convex() { 0.0 } else { claimed };
    let (overlap, moved) = (start.high.max(within_whole), a.model.moved(travel));

    if overlap <= slack {
        let tunnels = a.model.swept(travel).is_deeper(&b.model, overlap, slack);
        ensure!(!tunnels, "a sweep passes through nothing", a, motion, hit, start);
    } else if case.is_convex() && overlap.is_finite() {
        for share in [1.0, 0.1, 0.01] {
            let step = travel.clamp_length_max(4.0 * case.size()) * share;
            let sinks =
                a.model.moved(step).is_deeper(&b.model, overlap, case.slack(overlap) + slack);
            ensure!(!sinks, "a sweep goes no deeper than it starts", a, motion, hit, start, share);
        }
    }
    let Some(hit) = hit else { return Ok(None) };

    ensure!((0.0..=1.0).contains(&hit.at), "the fraction is from 0 to 1", a, motion, hit);
    ensure!(case.is_unit(hit.normal), "a normal has length 1", a, motion, hit);
    let opposes = hit.normal.dot(motion) < case.space.rounding() * motion.length();
    ensure!(opposes && motion != DVec3::ZERO, "a hit opposes the motion", a, motion, hit);
    let berth = THIN_BERTH * (case.rounding() + case.space.rounding() * travel.length());
    let slack =
        if is_thin(&a.model, berth) && is_thin(&b.model, berth) { slack + berth } else { slack };
    ensure!(!moved.is_shallower(&b.model, 0.0, slack), "a sweep stops no sooner", a, motion, hit);
    if overlap.is_finite() {
        let slack = slack + case.slack(overlap) + case.space.rounding() * hit.point.length();
        ensure!(b.model.holds(hit.point, slack), "the hit is on b", a, motion, hit);
        ensure!(moved.holds(hit.point, slack + overlap), "the hit is on a", a, motion, hit);
    }
    if case.is_convex() && is_bounded {
        let normal = hit.normal.normalize();
        let excess = moved.extent(-normal) + b.model.extent(normal) - overlap;
        let allowed = 10.0 * (slack + case.slack(overlap)) * case.placement.ratio;
        ensure!(excess <= allowed, "the hit's normal points out of b", a, motion, hit, excess);
    }
    Ok(Some(hit))
}

#[test]
fn sweeps_neither_tunnel_nor_stop_early() {
    for_every_pair(4, |case, random| checked_sweep(case, any_motion(case, random)).map(drop));
}

#[test]
fn from_where_a_sweep_stopped_only_pushing_in_hits() {
    for_every_pair(3, |case, random| {
        // Backing off first makes most cases start clear, and from far off in some.
        let back = random.direction() * (case.size() * random.pick(&[0.0, 3.0, 3.0, 50.0]));
        let case = &case.with_a(&case.a.moved(back).recipe);
        let motion = any_motion(case, random);
        match case.a.sweep(motion, &case.b) {
            Some(hit) if !case.a.intersects(&case.b) => {
                let shift = case.space.round_vector(motion * hit.at);
                let (stopped, ahead) = (case.a.moved(shift), -hit.normal.normalize());
                // Rounding the ends of a flat cone turns it, which may draw its rim back by much more than that.
                let shortfall =
                    case.a.model.moved(shift).extent(ahead) - stopped.model.extent(ahead);
                let rounding = case.rounding() + case.space.rounding() * motion.length() * hit.at;
                let rounding = rounding + if shortfall > rounding { shortfall } else { 0.0 };
                check_restart(&case.with_a(&stopped.recipe), hit.normal, rounding, random)
            }
            _ => Ok(()),
        }
    });
}

fn check_restart(case: &Case, normal: DVec3, rounding: f64, random: &mut Random) -> Checked {
    let (a, b) = (&case.a, &case.b);
    // Rounding a long move may sink the shape by more than the next sweep's slack. It then has a normal of its own,
    // or is off the end of the face and below it.
    // So may rounding a far pose, which the oracle does in another way.
    let oracle_error = 4.0 * f64::EPSILON * case.magnitude();
    let sunk =
        a.model.extent(-normal.normalize()) + b.model.extent(normal.normalize()) + oracle_error;
    let max_abs = |shape: &Subject| {
        shape.aabb().map(|end| end.abs().max_element()).into_iter().fold(0.0, f64::max)
    };
    let slack = case.space.rounding() / 4.0 * max_abs(a).min(max_abs(b));
    let is_sunk = case.is_convex() && sunk > slack;
    let contact = a.contact(b).filter(|_| is_sunk);
    let (normal, is_off_end) =
        (contact.map_or(normal, |it| it.normal), is_sunk && sunk <= rounding && contact.is_none());
    let length = case.size() * random.power_of_ten(-2.0, 1.0);
    let tangent = random.tangent(normal.normalize());
    let [slide, leave, push] =
        [tangent, tangent + normal * random.power_of_ten(-3.0, 1.0), -normal]
            .map(|way| case.space.round_vector(way * length));

    if case.is_convex() && !is_off_end {
        let hit = a.sweep(slide, b);
        ensure!(hit.is_none(), "sliding on is no hit", a, normal, sunk, slide, hit);
        let hit = a.sweep(leave, b);
        ensure!(hit.is_none(), "leaving is no hit", a, normal, leave, hit);
    } else {
        checked_sweep(case, slide)?;
    }
    if let Some(hit) = checked_sweep(case, push)?.filter(|_| case.is_convex()) {
        let is_at_once = hit.at * length <= rounding + case.slack(0.0);
        let is_glancing = hit.normal.dot(normal) < 0.999;
        ensure!(is_at_once || is_glancing, "pushing in hits at once", a, push, hit);
        ensure!(
            hit.at == 0.0 || is_glancing || !a.intersects(b),
            "from touching, at 0",
            a,
            push,
            hit
        );
    }
    Ok(())
}

#[test]
fn a_sweep_that_starts_in_contact_hits_only_if_it_goes_deeper() {
    for_every_pair(4, |case @ Case { a, b, .. }, random| {
        ensure!(a.sweep(DVec3::ZERO, b).is_none(), "standing still is no hit");
        let contact = a.contact(b).filter(|contact| case.is_convex() && contact.depth.is_finite());
        let Some(contact) = contact else { return Ok(()) };
        let way =
            random.tangent(contact.normal.normalize()) + contact.normal * random.pick(&[0.0, 0.5]);
        let motion = case.space.round_vector(way * case.size());
        let hit = a.sweep(motion, b);
        ensure!(hit.is_none(), "moving along or out of a contact is no hit", contact, motion, hit);

        // On the lattice, a plane between the shapes that the motion does not cross is exact.
        let motion = random.compass_point() * case.size();
        if let (Some(exact), 0.0) = (case.exact_slack(), contact.depth) {
            let axes =
                DVec3::AXES.into_iter().take(case.space.dim()).flat_map(|axis| [axis, -axis]);
            let mut planes = axes.filter(|&n| a.model.extent(-n) + b.model.extent(n) <= exact);
            let (is_free, hit) = (planes.any(|n| n.dot(motion) >= 0.0), a.sweep(motion, b));
            ensure!(!is_free || hit.is_none(), "sliding past an edge is no hit", motion, hit);
        }
        Ok(())
    });
}

#[test]
fn turning_sweeps_stop_at_the_first_touch() {
    for_every_pair(1, |case, random| {
        let back = random.direction() * (case.size() * random.pick(&[0.0, 3.0, 3.0, 6.0]));
        let case @ Case { a, b, space, .. } = &case.with_a(&case.a.moved(back).recipe);
        let depth = a.contact(b).map_or(0.0, |contact| contact.depth);
        if !a.recipe.is_bounded()
            || depth > case.slack(0.0)
            || a.model.is_deeper(&b.model, 0.0, case.slack(0.0))
        {
            return Ok(());
        }
        let from = space.round_vector(a.any_point(random));
        let aimed = (b.any_point(random) - from) * random.pick(&[0.0, 0.5, 2.0, 2.0]);
        let (to, radians) = (space.round_vector(from + aimed), random.power_of_ten(-2.0, 0.49));
        let turn = match Turn::new(space.dim(), random.turn_by(radians)) {
            Turn::Angle(radians) => Turn::Angle(space.round(radians * random.pick(&[-1.0, 1.0]))),
            Turn::Quat(xyzw) => Turn::Quat(xyzw.map(|number| space.round(number))),
        };
        let (local, (axis, angle)) = (a.moved(-from), turn.quat().to_axis_angle());
        let model_at = |time: f64| {
            let turn = DQuat::from_axis_angle(axis, angle * time);
            local.model.map(|piece| piece.placed(1.0, turn, from.lerp(to, time)))
        };

        let (hit, path) = (local.sweep_posed([from, to], turn, b), (from, to, turn));
        let reach = DVec3::from(
            DVec3::AXES.map(|way| local.model.extent(way).max(local.model.extent(-way))),
        );
        let slack = case.slack(0.0)
            + space.rounding() * (aimed.length() + reach.length())
            + TURNING_GRAZE * reach.length()
            + depth;
        let end = hit.map_or(1.0, |hit| hit.at);
        for step in 1..=TURNING_SAMPLES {
            let time = end * f64::from(step) / f64::from(TURNING_SAMPLES);
            let is_late = model_at(time).is_deeper(&b.model, 0.0, slack);
            ensure!(!is_late, "a turning sweep enters nothing", local, path, hit, time);
        }
        let Some(hit) = hit else { return Ok(()) };
        let (stopped, slack) = (model_at(end), slack * THIN_BERTH);
        let is_early = stopped.is_shallower(&b.model, 0.0, slack);
        ensure!(!is_early, "a turning sweep stops no sooner", local, path, hit);
        let is_on_both = stopped.holds(hit.point, slack) && b.model.holds(hit.point, slack);
        ensure!(is_on_both, "a turning sweep's hit is on both", local, path, hit);
        ensure!(case.is_unit(hit.normal), "a normal has length 1", local, path, hit);
        Ok(())
    });
}
