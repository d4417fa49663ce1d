//! Overlap, distance and contacts of two shapes, of which the second is a composite.

use super::contact::{Contacts, Goal, Status};
use super::exit::exit_along;
use super::face::{OverFace, is_beside};
use super::internal_edges::front_of;
use super::midphase::{Candidate, Source, for_each_near, for_each_near_pair, for_each_piece};
use super::placed::with_placed;
use super::round::Round;
use super::solid::has_buried_piece;
use crate::math::{Aabb, MapInline, Wide, max, min, sort_by};
use crate::queries::convex::{self, NoHit, Separation};
use crate::queries::with_parts::WithParts;
use crate::shapes::{
    Composite, ConvexProxy, Core, Facet, Form, Interior, Part, PartSearch, Piece, STOP, ShapeView,
};
use smallvec::SmallVec;

/// With this many facets near a shape, the general path searches for itself.
const MAX_GATHERED: usize = 32;

type Shapes<'s, 'a, W> = [&'s ShapeView<'a, W>; 2];

/// Whether a convex shape touches a facet, if that is plain to see.
#[inline(always)]
fn clearly_touch<W: Wide>(own: &ConvexProxy<W>, facet: &Facet<W>) -> Option<bool> {
    let by_closed_form = match (&own.core, facet.vertices()) {
        (Core::Point(_), &[a, b, c]) if W::IS_3D => {
            convex::clearly_touches_ball(own, Core::Triangle([a, b, c]))
        }
        (Core::Point(_), &[a, b]) => convex::clearly_touches_ball(own, Core::Segment([a, b])),
        (_, &[a, b]) => convex::clearly_touches_segment(own, &[a, b]),
        _ => None,
    };
    by_closed_form.or_else(|| {
        let over = OverFace::new(own, facet)?;
        if over.is_beyond(0.0) { Some(false) } else { over.is_pierced().then_some(true) }
    })
}

/// Whether a convex shape with these `bounds` touches a candidate.
#[inline(never)]
fn convex_touches<W: Wide>(own: &ConvexProxy<W>, bounds: &Aabb<W>, other: Candidate<W>) -> bool {
    let facet = match other {
        Candidate::Facet(&(facet, _))
        | Candidate::Piece(Piece { form: Form::Facet(facet, _), .. }) => facet,
        Candidate::Piece(leaf) => return leaf.is_touched_by(own, bounds),
    };
    clearly_touch(own, facet)
        .unwrap_or_else(|| convex::touches(own, &facet.proxy()) && bounds.overlaps(&facet.bounds()))
}

#[inline(never)]
pub(crate) fn intersects<W: Wide>(shapes: Shapes<W>) -> bool {
    let mut touches = false;
    let mut note = |found: bool| {
        touches = found;
        if found { STOP } else { 0.0 }
    };
    if let ShapeView::Convex(own) = shapes[0] {
        let bounds = shapes[0].bounds();
        for_each_near(own, &bounds, shapes[1], 0.0, |other| {
            note(convex_touches(own, &bounds, other))
        });
    } else {
        for_each_near_pair(shapes, 0.0, &mut |own, other| {
            note(match own.convex() {
                Some(proxy) => convex_touches(proxy, own.bounds(), other),
                None => other.with_piece(|it| own.touches(it)),
            })
        });
    }
    touches || has_buried_piece(shapes)
}

#[inline(never)]
pub(crate) fn distance<W: Wide>(shapes: Shapes<W>) -> f64 {
    let mut least = f64::INFINITY;
    for_each_near_pair(shapes, least, &mut |own, other| {
        if !own.convex().zip(other.facet()).is_some_and(|(own, facet)| {
            OverFace::new_out_of_line(own, facet).is_some_and(|over| over.is_beyond(least))
        }) {
            least = other
                .with_piece(|it| own.separation(it, least))
                .map_or(least, |at| min(at.distance, least));
        }
        if least > 0.0 { least } else { STOP }
    });
    if least <= 0.0 || has_buried_piece(shapes) { 0.0 } else { least }
}

/// The deepest contact, if its distance is at most `margin`.
#[inline(never)]
pub(crate) fn deepest<W: Wide>(shapes: Shapes<W>, margin: f64) -> Option<WithParts<Separation<W>>> {
    if let Some(round) = Round::new(shapes) {
        match round.deepest(margin) {
            Err(NoHit::TooCloseToCall) => {}
            clear => return clear.ok(),
        }
    }
    if let [ShapeView::Convex(own), ShapeView::Composite(composite)] = shapes
        && composite.is_surface()
    {
        return deepest_on_surface(shapes, own, &(Interior::Hollow, composite.storage()), margin);
    }
    with_placed(shapes, margin, |shapes| deepest_of_any(shapes, None, margin))
}

/// Most shapes are near no facet of a surface, or rest on the face of just one. Neither needs a list of contacts.
#[inline(never)]
fn deepest_on_surface<W: Wide>(
    shapes: Shapes<W>,
    own: &ConvexProxy<W>,
    source: &Source<W>,
    margin: f64,
) -> Option<WithParts<Separation<W>>> {
    let (reach, bounds) = (max(margin, 0.0), shapes[0].bounds());
    let (mut near, mut on_face) = (SmallVec::<[Facet<W>; MAX_GATHERED]>::new(), None);
    for_each_near(own, &bounds, shapes[1], reach, |found| {
        if let Some(facet) = found.facet().filter(|facet| !is_beside(own, facet, reach)) {
            match near.is_empty().then(|| OverFace::new_out_of_line(own, facet)).flatten() {
                Some(over) if over.is_beyond(reach) => return reach,
                Some(over) if over.is_contact(reach) => on_face = Some(over.separation()),
                _ => {}
            }
            near.push(*facet);
        }
        if near.len() < MAX_GATHERED { reach } else { STOP }
    });
    match (&near[..], on_face) {
        ([], _) => None,
        ([only], Some(value)) => (margin >= 0.0 || value.distance <= margin)
            .then_some(WithParts { value, parts: [Part::default(), Part::new(only.part)] }),
        (near, _) => {
            deepest_of_any(shapes, (near.len() < MAX_GATHERED).then_some((near, source)), margin)
        }
    }
}

#[inline(never)]
fn deepest_of_any<W: Wide>(
    shapes: Shapes<W>,
    near: Option<(&[Facet<W>], &Source<W>)>,
    margin: f64,
) -> Option<WithParts<Separation<W>>> {
    // Where two meshes overlap, the deepest contact alone seldom shows the way out.
    let are_meshes =
        shapes.iter().all(|shape| matches!(shape, ShapeView::Composite(Composite::Mesh(_))));
    let goal = if are_meshes && margin <= 0.0 { Goal::Planes } else { Goal::Deepest };
    let mut contacts = Contacts::new(shapes, goal, margin);
    contacts.find_among(near);
    let (index, at) = contacts.planes().next()?;
    (margin >= 0.0 || at.distance <= margin).then(|| contacts.pair(index).found(*at))
}

/// Visits the deepest contact of each pair of parts that are at most `margin` apart. A ghost takes the
/// normal of the contact that frees it, or else of its face.
#[inline(never)]
pub(crate) fn each<W: Wide>(
    shapes: Shapes<W>,
    margin: f64,
    deepest: WithParts<Separation<W>>,
    visit: &mut dyn FnMut(WithParts<Separation<W>>),
) {
    let mut contacts = Contacts::new(shapes, Goal::Pairs, margin);
    contacts.find();
    let least = deepest.value.distance;
    let settle = |index: usize| {
        let (pair, contact) = (contacts.pair(index), &contacts.pairs[index]);
        let at = contact.at;
        if contact.is_real() && at.distance >= least - pair.slack() {
            return Some(at);
        } else if matches!(contact.status, Status::Exit | Status::Crease)
            || !contact.touches() && (!contact.is_ghost() || front_of(pair.other).is_none())
        {
            return None;
        }
        let on_face = pair.touch_on_face(&at);
        let normal =
            contacts.freed_by(index).filter(|_| contact.touches()).unwrap_or(&on_face).normal;
        let along =
            exit_along(&pair, normal, at.point).filter(|it| it.distance >= least - pair.slack());
        if contact.touches() {
            return Some(
                along.filter(|it| it.distance <= 0.0).unwrap_or(Separation { normal, ..on_face }),
            );
        }
        along.filter(|it| it.distance > 0.0 && it.distance <= margin)
    };
    let mut all = alloc::vec![deepest];
    for index in 0..contacts.pairs.len() {
        if contacts.parts(index) != deepest.parts
            && let Some(at) = settle(index)
            && (margin >= 0.0 || at.distance <= margin)
        {
            all.push(contacts.pair(index).found(at));
        }
    }
    sort_by(&mut all, |a, b| {
        a.parts.cmp(&b.parts).then(a.value.distance.total_cmp(&b.value.distance))
    });
    all.dedup_by_key(|found| found.parts);
    for mut found in all {
        found.value.distance = max(found.value.distance, least);
        visit(found);
    }
}

/// Whether composite `a` goes second: the larger does, whichever argument it was.
#[inline(never)]
pub(crate) fn goes_second<W: Wide>(a: &ShapeView<W>, b: &ShapeView<W>) -> bool {
    let key = |shape: &ShapeView<W>| {
        let bounds = shape.bounds();
        let [min, max] = [bounds.min, bounds.max].map_inline(|vertex| vertex.to_3d().to_array());
        (bounds.size().length_squared(), min, max)
    };
    // Leaving out the exponents makes this the same at every power-of-two scale.
    let digits = |shape: &ShapeView<W>| {
        let mut sum = 0u64;
        for_each_piece(shape, &PartSearch::Overlap(Aabb::everywhere()), 0.0, &mut |piece| {
            let kind =
                u64::from(piece.facet().is_some()) + u64::from(piece.solid_facet().is_some());
            let mix = |hash: u64, number: f64| {
                (hash.rotate_left(7) ^ libm::frexp(number).0.to_bits())
                    .wrapping_add(u64::from(number != 0.0))
            };
            let numbers = piece.center().to_3d().extend(piece.size()).to_array();
            sum = sum.wrapping_add(
                numbers.into_iter().fold(u64::from(piece.part.index) << 2 | kind, mix),
            );
            0.0
        });
        sum
    };
    let (ours, theirs) = (key(a), key(b));
    ours > theirs || (ours == theirs && digits(a) > digits(b))
}
