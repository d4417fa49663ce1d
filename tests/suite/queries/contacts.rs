//! Depth, normal, contact points and manifolds, against the oracle.

use crate::queries::oracle::Goal;
use crate::queries::runner::{Case, Checked, EXACT_SLACK, ensure, for_every_pair};
use crate::queries::scene::Alignment;
use crate::queries::subject::Touch;

/// A manifold may prefer a face's normal to the true one, for steady stacking, if that adds no more
/// than this share of the smaller shape's half size and of the depth.
const MANIFOLD_BIAS: f64 = 4e-3;
/// Its points share one normal, so it takes a surface for flat that is within this share of flat.
const MANIFOLD_FLATNESS: f64 = 1e-3;
/// A composite's depth is local. It is at least this share of that of its deepest convex piece.
const DEEP_SHARE: f64 = 0.25;
/// A move much shorter than a composite's parts, as a share of the smaller shape's half size.
const NUDGE: f64 = 1.0 / 1024.0;

#[test]
fn intersects_and_distance_match_the_oracle() {
    for_every_pair(4, |case @ Case { a, b, .. }, _| {
        let (touches, distance) = (a.intersects(b), a.distance(b));
        let slack = case.slack(distance);
        if touches {
            ensure!(!a.model.is_shallower(&b.model, 0.0, slack), "what intersects is not apart");
            return Ok(());
        }
        let truth = a.model.depth(&b.model, Goal { ceiling: slack, ..Goal::within(slack / 4.0) });
        ensure!(truth.miss(-distance) <= slack, "distance is the gap", distance, truth, slack);
        if let Some(exact) = case.exact_slack() {
            let is_apart = a.model.is_shallower(&b.model, 0.0, exact);
            ensure!(is_apart, "exactly touching is intersecting", distance);
        }
        Ok(())
    });
}

#[test]
fn depth_is_the_shortest_move_that_separates() {
    for_every_pair(8, |case @ Case { a, b, .. }, _| {
        let contact = a.contact_within(b, f64::INFINITY);
        ensure!(contact.is_some(), "every pair is within an endless margin");
        let contact = contact.unwrap();
        check_points(case, &contact, 0.0)?;
        if !case.is_convex() {
            return check_least_depth(case, &contact);
        }
        let slack = case.slack(contact.depth);
        let truth = a.model.depth(&b.model, Goal::within(slack / 4.0));
        ensure!(truth.miss(contact.depth) <= slack, "depth is the true one", contact, truth, slack);
        if contact.depth.is_finite() && overlap_along(case, &contact) > contact.depth + slack {
            let moved = a.model.moved(contact.normal * contact.depth);
            let still_overlaps = moved.is_deeper(&b.model, 0.0, slack);
            ensure!(!still_overlaps, "normal × depth separates", contact, truth, slack);
            // Near a depth of zero any normal would pass that test.
            let excess = overlap_along(case, &contact) - contact.depth;
            let allowed = 10.0 * slack * case.placement.ratio;
            ensure!(
                excess <= allowed || excess.is_infinite(),
                "the normal points out",
                contact,
                truth
            );
        }
        Ok(())
    });
}

/// No move parts two shapes that is shorter than the depth of a pair of their pieces.
fn check_least_depth(case @ Case { a, b, .. }: &Case, contact: &Touch) -> Checked {
    let (depth, slack) = (contact.depth, case.slack(contact.depth));
    if depth <= 0.0 {
        ensure!(!a.model.is_deeper(&b.model, 0.0, slack), "what overlaps has a depth", contact);
        ensure!(!a.model.is_deeper(&b.model, depth, slack), "the gap is the least", contact);
    } else if depth.is_finite() {
        let is_deeper = a.model.is_deeper(&b.model, depth / DEEP_SHARE, slack / DEEP_SHARE);
        ensure!(!is_deeper, "a deep overlap is not shallow", contact);
    }
    Ok(())
}

/// Shapes that are apart are brought together across their gap, and then a nudge farther. The move
/// back parts them, and none much shorter does, unless they are thin.
#[test]
fn a_composite_that_is_nudged_in_is_that_deep() {
    for_every_pair(2, |case, random| {
        let nudge = NUDGE * case.size();
        let is_thin = case.placement.alignment == Alignment::Thin;
        if case.is_convex() || is_thin || nudge < 4.0 * case.slack(0.0) {
            return Ok(());
        }
        let back = random.compass_point() * (case.size() * random.pick(&[0.0, 2.0, 4.0]));
        let goal = Goal { ceiling: 0.0, ..Goal::within(case.slack(0.0) / 4.0) };
        let gap = case.a.model.moved(back).depth(&case.b.model, goal);
        // Within the oracle's own rounding, a point on the seam between two pieces is outside both.
        if gap.high >= -EXACT_SLACK * case.magnitude() {
            return Ok(());
        }
        let nudged = case.a.moved(back + gap.direction * (gap.high - nudge));
        let case @ Case { a, b, .. } = &case.with_a(&nudged.recipe);
        let contact = a.contact_within(b, f64::INFINITY).unwrap();
        let most = nudge + case.slack(nudge) + goal.width;
        ensure!(contact.depth <= most, "a nudge bounds the depth", a, contact, nudge, gap);
        check_points(case, &contact, 0.0)?;
        check_least_depth(case, &contact)
    });
}

#[test]
fn manifolds_hold_true_contact_points() {
    for_every_pair(4, |case @ Case { a, b, .. }, random| {
        let margin = case.space.round(case.size() * random.pick(&[0.0, 0.0, 0.02, 0.5]));
        let (manifold, contact) = (a.manifold(b, margin), a.contact_within(b, margin));
        ensure!(
            manifold.is_some() == contact.is_some(),
            "a manifold for each contact",
            margin,
            contact
        );
        let manifolds = a.manifolds(b, margin);
        let agrees = manifolds.is_empty() == contact.is_none();
        ensure!(agrees, "manifolds agrees with contact", margin, manifolds, contact);
        let (Some(points), Some(contact)) = (manifold, contact) else { return Ok(()) };

        let deepest = points.iter().map(|point| point.depth).fold(f64::NEG_INFINITY, f64::max);
        // A half-space is never the smaller shape.
        let are_bounded = a.recipe.is_bounded() && b.recipe.is_bounded();
        let size = case.size() * if are_bounded { 1.0 } else { case.placement.ratio };
        let bias = MANIFOLD_BIAS * (size + contact.depth.abs()) + case.slack(contact.depth);
        let is_as_deep = deepest == contact.depth || (deepest - contact.depth).abs() <= bias;
        ensure!(is_as_deep, "a manifold is as deep as the contact", margin, points, contact);
        check_manifold(case, &points, margin)?;
        if case.is_convex() {
            ensure!(
                manifolds == [points.clone()],
                "a convex pair has one manifold",
                manifolds,
                points
            );
            return Ok(());
        }
        check_manifold(case, &manifolds[random.below(manifolds.len())], margin)
    });
}

fn check_manifold(case: &Case, points: &[Touch], margin: f64) -> Checked {
    let most = if case.space.dim() == 2 { 2 } else { 4 };
    ensure!((1..=most).contains(&points.len()), "a manifold has 1 to 2 or 4 points", points);
    for (index, point) in points.iter().enumerate() {
        let is_new = points[..index].iter().all(|earlier| earlier.id != point.id);
        ensure!(is_new, "manifold ids differ", margin, points);
        let is_close = point.depth >= -margin - case.slack(margin);
        ensure!(is_close, "manifold points are within the margin", margin, points);
        check_points(case, point, MANIFOLD_FLATNESS * case.size())?;
    }
    Ok(())
}

/// How far `a` must move along the normal to be past all of `b`.
fn overlap_along(case: &Case, touch: &Touch) -> f64 {
    let normal = touch.normal.normalize();
    case.a.model.extent(-normal) + case.b.model.extent(normal)
}

fn check_points(case: &Case, touch: &Touch, extra_slack: f64) -> Checked {
    let &Touch { normal, depth, point_a, point_b, .. } = touch;
    ensure!(case.is_unit(normal), "a normal has length 1", touch);
    ensure!(point_a.is_finite() && point_b.is_finite(), "contact points are finite", touch);
    if depth == f64::INFINITY {
        let are_endless = !case.a.recipe.is_bounded() && !case.b.recipe.is_bounded();
        ensure!(are_endless, "only half-spaces are endlessly deep", touch);
        return Ok(());
    }
    let slack = extra_slack + case.slack(depth) + case.space.rounding() * point_a.length();
    ensure!(case.a.model.holds(point_a, slack), "point_a is on a", touch, slack);
    ensure!(case.b.model.holds(point_b, slack), "point_b is on b", touch, slack);
    let error = point_b.distance(point_a + normal * depth);
    ensure!(error <= slack, "the points differ by normal × depth", touch, error, slack);
    Ok(())
}
