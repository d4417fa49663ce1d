//! [`Shape`], as its kind and then that kind's own record.

use super::nesting::{CompoundReader, POSED, ROUNDED, SCALED};
use super::numbers::{Number, Point};
use super::record::valid;
use crate::Error;
use crate::math::Vector;
use crate::shapes::{Posed, Rounded, Scaled, Shape};
use core::{fmt, marker::PhantomData};
use serde::de::{self, DeserializeSeed, EnumAccess, VariantAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};

/// The most shapes that may lie one within the next: room for the deepest compound and the deepest
/// scalings, with a pose at each level, and then some rounding.
const MAX_LEVELS: usize = 56;

/// Formats without names store a kind as its place in this list, so new ones go at the end.
macro_rules! kinds {
    ($($holder:ident),+; $($leaf:ident),+) => {
        #[derive(Deserialize)]
        #[serde(variant_identifier)]
        enum Kind {
            $($holder,)+
            $($leaf,)+
            HeightFieldWithHoles,
            Scaled,
        }

        const KINDS: &[&str] = &[$(stringify!($holder),)+ $(stringify!($leaf),)+ "HeightFieldWithHoles", "Scaled"];

        impl<V: Vector> Serialize for Shape<V> {
            fn serialize<W: Serializer>(&self, writer: W) -> Result<W::Ok, W::Error> {
                match self {
                    Self::Rounded(shape) => Kind::Rounded.write(&**shape, writer),
                    Self::Posed(shape) => Kind::Posed.write(&**shape, writer),
                    Self::Scaled(shape) => Kind::Scaled.write(&**shape, writer),
                    Self::Compound(shape) => Kind::Compound.write(shape, writer),
                    Self::HeightField(field) if field.holes().next().is_some() => {
                        Kind::HeightFieldWithHoles.write(field, writer)
                    }
                    $(Self::$leaf(shape) => Kind::$leaf.write(shape, writer),)+
                    Self::Custom(_) => Err(ser::Error::custom(
                        "a Custom shape cannot be stored: it is code, not data",
                    )),
                }
            }
        }

        impl<V: Vector> ShapeReader<V> {
            fn read<'de, A: VariantAccess<'de>>(self, kind: Kind, data: A) -> Result<Shape<V>, A::Error> {
                match kind {
                    Kind::Rounded => self.read_rounded(data),
                    Kind::Posed => self.read_posed(data),
                    Kind::Scaled => self.read_scaled(data),
                    Kind::Compound => data.newtype_variant_seed(CompoundReader(self)).map(Shape::Compound),
                    $(Kind::$leaf => read_leaf(data, Shape::$leaf),)+
                    Kind::HeightFieldWithHoles => read_leaf(data, Shape::HeightField),
                }
            }
        }
    };
}

kinds!(
    Rounded, Posed, Compound;
    Aabb, Ball, Obb, Capsule, Parallelogram, Segment, Triangle, HalfSpace, Cylinder, Cone, ConvexHull,
    TriMesh, Polyline, Polygon, HeightField, Tiles
);

impl Kind {
    fn write<W: Serializer>(self, shape: &impl Serialize, writer: W) -> Result<W::Ok, W::Error> {
        let place = self as u32;
        writer.serialize_newtype_variant("Shape", place, KINDS[place as usize], shape)
    }
}

/// Out of line, so that the stack does not hold every kind's fields at each level of nesting.
#[inline(never)]
fn read_leaf<'de, V: Vector, G: Deserialize<'de>, A: VariantAccess<'de>>(
    data: A,
    wrap: fn(G) -> Shape<V>,
) -> Result<Shape<V>, A::Error> {
    data.newtype_variant().map(wrap)
}

/// Reads a shape that lies within `depth` others.
#[derive(Clone, Copy)]
pub(super) struct ShapeReader<V> {
    depth: usize,
    vector: PhantomData<V>,
}

impl<V: Vector> ShapeReader<V> {
    pub const OUTERMOST: Self = Self { depth: 0, vector: PhantomData };

    fn read_rounded<'de, A: VariantAccess<'de>>(self, data: A) -> Result<Shape<V>, A::Error> {
        let (shape, Number(radius)) = data.newtype_variant_seed(ROUNDED.reader(self))?;
        if !is_convex(&shape) {
            return Err(de::Error::custom("only a bounded convex shape can be rounded"));
        }
        valid(Rounded { shape, radius }.into()).map_err(de::Error::custom)
    }

    fn read_scaled<'de, A: VariantAccess<'de>>(self, data: A) -> Result<Shape<V>, A::Error> {
        let (shape, Point(factors)) = data.newtype_variant_seed(SCALED.reader(self))?;
        valid(Scaled::new(shape, factors).into()).map_err(de::Error::custom)
    }

    fn read_posed<'de, A: VariantAccess<'de>>(self, data: A) -> Result<Shape<V>, A::Error> {
        let (shape, pose) = data.newtype_variant_seed(POSED.reader(self))?;
        valid(Posed::new(shape, pose).into()).map_err(de::Error::custom)
    }
}

/// Whether the shape's kind is one that `Rounded::new` takes. One that is rounded has been checked.
fn is_convex<V: Vector>(shape: &Shape<V>) -> bool {
    match shape {
        Shape::Posed(posed) => is_convex(posed.shape()),
        Shape::Scaled(scaled) => is_convex(scaled.shape()),
        Shape::Aabb(_)
        | Shape::Ball(_)
        | Shape::Obb(_)
        | Shape::Capsule(_)
        | Shape::Parallelogram(_)
        | Shape::Segment(_)
        | Shape::Triangle(_)
        | Shape::Cylinder(_)
        | Shape::Cone(_)
        | Shape::ConvexHull(_)
        | Shape::Custom(_)
        | Shape::Rounded(_) => true,
        Shape::HalfSpace(_)
        | Shape::Polygon(_)
        | Shape::Polyline(_)
        | Shape::TriMesh(_)
        | Shape::HeightField(_)
        | Shape::Tiles(_)
        | Shape::Compound(_) => false,
    }
}

impl<'de, V: Vector> DeserializeSeed<'de> for ShapeReader<V> {
    type Value = Shape<V>;

    fn deserialize<R: Deserializer<'de>>(self, reader: R) -> Result<Shape<V>, R::Error> {
        if self.depth == MAX_LEVELS {
            let name = "levels of shapes within shapes";
            return Err(de::Error::custom(Error::TooMany { name, limit: MAX_LEVELS }));
        }
        reader.deserialize_enum("Shape", KINDS, self)
    }
}

impl<'de, V: Vector> Visitor<'de> for ShapeReader<V> {
    type Value = Shape<V>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a shape")
    }

    fn visit_enum<A: EnumAccess<'de>>(self, shape: A) -> Result<Shape<V>, A::Error> {
        let (kind, data) = shape.variant()?;
        Self { depth: self.depth + 1, ..self }.read(kind, data)
    }
}

impl<'de, V: Vector> Deserialize<'de> for Shape<V> {
    fn deserialize<R: Deserializer<'de>>(reader: R) -> Result<Self, R::Error> {
        ShapeReader::OUTERMOST.deserialize(reader)
    }
}
