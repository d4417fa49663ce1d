//! Two solids, the shapes that stand for them, and the loop that tries many such pairs.

use super::forms::{Form, Lattice};
use super::solid::{Solid, on_axes};
use crate::long_runs::{rounds, seeded};
use crate::parts::scenes::*;
use crate::support::random::Random;
use carom::glam::{DVec2, DVec3, IVec3, Vec2, Vec3};
use carom::prelude::*;
use std::collections::BTreeMap;

/// Well above the rounding of `f32`, and well below the smallest offset.
pub const TOLERANCE: f64 = 1e-4;

/// Solid `a`, moved by `offset`, and solid `b`.
pub struct Case {
    pub a: Solid,
    pub b: Solid,
    pub offset: DVec3,
    /// How far `a` is swept.
    pub motion: DVec3,
}

/// A picture of `a`, its offset and its motion, and a picture of `b`.
pub type Known = (&'static str, [f64; 3], [f64; 3], &'static str);

impl Case {
    /// Two solids near each other, a whole number of cells apart on most axes.
    pub fn random(random: &mut Random, dim: usize) -> Self {
        let [a, b] = [(); 2].map(|()| {
            let longest = if dim == 2 { random.pick(&[2, 3, 5]) } else { random.pick(&[2, 3]) };
            Solid::random(random, dim, longest)
        });
        let ([_, size_a], [_, size_b]) = (a.bounds(), b.bounds());
        let offset = on_axes(dim, |axis| {
            let cells = random.below((size_a + size_b)[axis] as usize + 1) as i32 - size_a[axis];
            f64::from(cells) + random.pick(&[0.0, 0.0, 0.0, 0.0, 0.0, 0.25, 0.5, -0.25])
        });
        Self { a, b, offset, motion: DVec3::ZERO }
    }

    /// One of some cases that longer runs found faults with, unless it needs more dimensions.
    pub fn known(random: &mut Random, dim: usize, cases: &[Known]) -> Option<Self> {
        let (a, offset, motion, b) = random.pick(cases);
        let [a, b] = [a, b].map(|picture| Solid::drawn(dim, picture));
        let is_flat =
            a.pairs(&b).all(|(a, b)| a.z == 0 && b.z == 0) && offset[2] == 0.0 && motion[2] == 0.0;
        (dim == 3 || is_flat).then_some(Self { a, b, offset: offset.into(), motion: motion.into() })
    }

    /// See [`Solid::gap`].
    pub fn gap(&self) -> f64 {
        self.a.gap(self.offset, &self.b)
    }

    /// Whether `normal` is made only of directions in which, with `a` at `offset`, an exposed face
    /// of `b` touches an exposed face of `a`. Any other normal is a seam's.
    pub fn has_normal(&self, offset: DVec3, normal: DVec3) -> bool {
        (0..3).filter(|&axis| normal[axis].abs() > 0.01).all(|axis| {
            let out = IVec3::AXES[axis] * normal[axis].signum() as i32;
            self.a.pairs(&self.b).any(|(a, b)| {
                let apart = (a - b).as_dvec3() + offset;
                let touches = apart.abs().max_element() < 1.0 + 1e-9
                    && apart.dot(out.as_dvec3()) > 1.0 - 1e-9;
                touches && !self.a.has(a - out) && !self.b.has(b + out)
            })
        })
    }
}

/// A case as two shapes. Vectors are in the lattice's own frame.
pub trait Shapes {
    /// Whether both are turned, so that what touches may be apart by rounding.
    fn is_turned(&self) -> bool;
    fn intersects(&self) -> bool;
    /// Whether `b` contains `a`.
    fn contains(&self) -> bool;
    /// The measure and the centroid of `a`.
    fn mass(&self) -> (f64, DVec3);
    /// The depth and the normal.
    fn contact(&self) -> Option<(f64, DVec3)>;
    /// The fraction and the normal.
    fn sweep(&self, motion: DVec3) -> Option<(f64, DVec3)>;
}

struct Placed<V: Vector> {
    a: Shape<V>,
    b: Shape<V>,
    turn: Pose<V>,
}

/// `turn` seeds the rotation that the shapes share, if there is one.
fn place<V: Lattice>([a, b]: &[Form; 2], offset: DVec3, turn: Option<u64>) -> Box<dyn Shapes> {
    let offset = Pose::from_translation(vector::<V>(|axis| offset[axis]));
    let Some(seed) = turn else {
        return Box::new(Placed {
            a: posed(&a.shape(), offset),
            b: b.shape(),
            turn: Pose::IDENTITY,
        });
    };
    let turn = V::turned(&mut Random(seed), V::ZERO);
    Box::new(Placed { a: posed(&a.shape(), turn * offset), b: posed(&b.shape(), turn), turn })
}

impl<V: Vector> Placed<V> {
    fn answer(&self, number: V::Scalar, normal: V) -> (f64, DVec3) {
        let normal = self.turn.inverse().transform_vector(normal);
        (number.to_f64(), on_axes(V::DIM, |axis| normal[axis].to_f64()))
    }
}

impl<V: Vector> Shapes for Placed<V> {
    fn is_turned(&self) -> bool {
        self.turn != Pose::IDENTITY
    }

    fn intersects(&self) -> bool {
        intersects(&self.a, &self.b)
    }

    fn contains(&self) -> bool {
        contains(&self.b, &self.a)
    }

    fn mass(&self) -> (f64, DVec3) {
        let MassProperties { mass, centroid, .. } = self.a.mass_properties(V::Scalar::ONE);
        self.answer(mass, centroid)
    }

    fn contact(&self) -> Option<(f64, DVec3)> {
        contact(&self.a, &self.b).map(|found| self.answer(found.depth, found.normal))
    }

    fn sweep(&self, motion: DVec3) -> Option<(f64, DVec3)> {
        let motion = self.turn.transform_vector(vector(|axis| motion[axis]));
        sweep(&self.a, motion, &self.b).map(|hit| self.answer(hit.fraction, hit.normal))
    }
}

/// Skins of the solid in `picture` on a compound of `boxes`, under a turn whose rounding once gave a fault.
pub fn skins_on_boxes(
    picture: &str,
    offset: DVec3,
    boxes: &[[[i32; 3]; 2]],
    turn: u64,
) -> impl Iterator<Item = Box<dyn Shapes>> {
    let (solid, mut random) = (Solid::drawn(3, picture), Random(1));
    let compound = Form::Compound(boxes.iter().map(|ends| ends.map(IVec3::from)).collect());
    let skins = std::iter::repeat_with(move || Form::random(&mut random, &solid))
        .filter(|form| matches!(form, Form::Skin(_)));
    skins.take(24).map(move |skin| place::<DVec3>(&[skin, compound.clone()], offset, Some(turn)))
}

/// What went wrong, if anything.
pub type Verdict = Result<(), String>;

pub fn require(holds: bool, wanted: impl std::fmt::Debug, found: impl std::fmt::Debug) -> Verdict {
    if holds { Ok(()) } else { Err(format!("want {wanted:.5?}, got {found:.5?}")) }
}

/// Checks `count` cases that `draw` accepts, spread over the vector types and the forms. It fails
/// with a tally and the smallest failures.
pub fn check_cases(
    seed: u64,
    count: usize,
    draw: fn(&mut Random, usize) -> Option<Case>,
    check: fn(&Case, &dyn Shapes) -> Verdict,
) {
    type Place = fn(&[Form; 2], DVec3, Option<u64>) -> Box<dyn Shapes>;
    let spaces: [(&str, usize, Place); 4] = [
        ("Vec2", 2, place::<Vec2>),
        ("Vec3", 3, place::<Vec3>),
        ("DVec2", 2, place::<DVec2>),
        ("DVec3", 3, place::<DVec3>),
    ];
    let (random, count) = (&mut seeded(seed), rounds(count));
    let (mut failures, mut tally) = (Vec::new(), BTreeMap::<_, usize>::new());
    for (space, dim, place) in spaces.into_iter().cycle().take(count) {
        let case = std::iter::repeat_with(|| draw(random, dim)).flatten().next().unwrap();
        let forms = [&case.a, &case.b].map(|solid| Form::random(random, solid));
        let turn = (random.below(4) == 0).then(|| random.bits());
        let Err(why) = check(&case, &*place(&forms, case.offset, turn)) else { continue };
        let (Case { a, b, offset, motion }, [form_a, form_b]) =
            (&case, forms.each_ref().map(Form::name));
        *tally.entry(format!("{form_a}-{form_b}")).or_default() += 1;
        let text = format!(
            "{space}, turn {turn:?}: {form_a} {a} at {offset} by {motion}, {form_b} {b}\n    {why}"
        );
        failures.push((
            a.cells.len() + b.cells.len() + 2 * usize::from(turn.is_some()),
            text,
            forms,
        ));
    }
    failures.sort_by_key(|failure| failure.0);
    let Some((.., forms)) = failures.first() else { return };
    let smallest: Vec<_> = failures.iter().take(6).map(|failure| failure.1.as_str()).collect();
    let forms = format!("{forms:?}").replace("IVec3", "").replace(", ", ",");
    panic!(
        "{} of {count} cases fail: {tally:?}\n{}\nThe first is {forms}",
        failures.len(),
        smallest.join("\n")
    );
}
