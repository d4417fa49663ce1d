//! The shapes that hold other shapes.
//!
//! Derived readers would recurse as deep as the data says, so these pass a depth along by hand.

use super::numbers::{Number, Point};
use super::record::valid;
use super::shape::ShapeReader;
use crate::math::Vector;
use crate::shapes::{Compound, Convex, Geometry, Posed, Rounded, Scaled};
use alloc::vec::Vec;
use core::{fmt, marker::PhantomData};
use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The name and the two fields of a record that holds a shape and one more thing.
pub(super) struct Wrapper(&'static str, &'static [&'static str; 2]);

pub(super) const ROUNDED: Wrapper = Wrapper("Rounded", &["shape", "radius"]);
pub(super) const POSED: Wrapper = Wrapper("Posed", &["shape", "pose"]);
pub(super) const SCALED: Wrapper = Wrapper("Scaled", &["shape", "factors"]);

impl Wrapper {
    fn write<W: Serializer>(
        self,
        shape: &impl Serialize,
        extra: &impl Serialize,
        writer: W,
    ) -> Result<W::Ok, W::Error> {
        let mut record = writer.serialize_struct(self.0, 2)?;
        record.serialize_field(self.1[0], shape)?;
        record.serialize_field(self.1[1], extra)?;
        record.end()
    }

    pub fn reader<S, T>(self, shape: S) -> WrapperReader<S, T> {
        WrapperReader { wrapper: self, shape, extra: PhantomData }
    }
}

/// Reads the shape with the seed `S`, and the other field as a `T`.
pub(super) struct WrapperReader<S, T> {
    wrapper: Wrapper,
    shape: S,
    extra: PhantomData<T>,
}

impl<'de, S: DeserializeSeed<'de> + Copy, T: Deserialize<'de>> DeserializeSeed<'de>
    for WrapperReader<S, T>
{
    type Value = (S::Value, T);

    fn deserialize<R: Deserializer<'de>>(self, reader: R) -> Result<Self::Value, R::Error> {
        reader.deserialize_struct(self.wrapper.0, self.wrapper.1, self)
    }
}

impl<'de, S: DeserializeSeed<'de> + Copy, T: Deserialize<'de>> Visitor<'de>
    for WrapperReader<S, T>
{
    type Value = (S::Value, T);

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "struct {}", self.wrapper.0)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<Self::Value, A::Error> {
        let short = |length| de::Error::invalid_length(length, &self);
        let shape = fields.next_element_seed(self.shape)?.ok_or_else(|| short(0))?;
        Ok((shape, fields.next_element()?.ok_or_else(|| short(1))?))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Self::Value, A::Error> {
        let (names, mut shape, mut extra) = (self.wrapper.1, None, None);
        while let Some(field) = fields.next_key_seed(FieldName(names))? {
            match field {
                0 if shape.is_none() => shape = Some(fields.next_value_seed(self.shape)?),
                1 if extra.is_none() => extra = Some(fields.next_value()?),
                _ => return Err(de::Error::duplicate_field(names[field])),
            }
        }
        let missing = |field: usize| de::Error::missing_field(names[field]);
        Ok((shape.ok_or_else(|| missing(0))?, extra.ok_or_else(|| missing(1))?))
    }
}

/// Reads a field's name or number, as its place among these.
struct FieldName(&'static [&'static str]);

impl<'de> DeserializeSeed<'de> for FieldName {
    type Value = usize;

    fn deserialize<R: Deserializer<'de>>(self, reader: R) -> Result<usize, R::Error> {
        reader.deserialize_identifier(self)
    }
}

impl Visitor<'_> for FieldName {
    type Value = usize;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "one of the fields {:?}", self.0)
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<usize, E> {
        let place = usize::try_from(number).ok().filter(|&place| place < self.0.len());
        place.ok_or_else(|| E::invalid_value(de::Unexpected::Unsigned(number), &self))
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<usize, E> {
        self.0.iter().position(|&known| known == name).ok_or_else(|| E::unknown_field(name, self.0))
    }
}

impl<V: Vector, G: Serialize> Serialize for Rounded<V, G> {
    fn serialize<W: Serializer>(&self, writer: W) -> Result<W::Ok, W::Error> {
        ROUNDED.write(&self.shape, &Number(self.radius), writer)
    }
}

impl<'de, V: Vector, G: Deserialize<'de> + Convex<V> + Geometry<V>> Deserialize<'de>
    for Rounded<V, G>
{
    fn deserialize<R: Deserializer<'de>>(reader: R) -> Result<Self, R::Error> {
        let (shape, Number(radius)) = ROUNDED.reader(PhantomData::<G>).deserialize(reader)?;
        valid(Self::new(shape, radius)).map_err(de::Error::custom)
    }
}

impl<V: Vector, G: Serialize> Serialize for Posed<V, G> {
    fn serialize<W: Serializer>(&self, writer: W) -> Result<W::Ok, W::Error> {
        POSED.write(&self.shape, &self.pose, writer)
    }
}

impl<'de, V: Vector, G: Deserialize<'de> + Geometry<V>> Deserialize<'de> for Posed<V, G> {
    fn deserialize<R: Deserializer<'de>>(reader: R) -> Result<Self, R::Error> {
        let (shape, pose) = POSED.reader(PhantomData::<G>).deserialize(reader)?;
        valid(Self::new(shape, pose)).map_err(de::Error::custom)
    }
}

impl<V: Vector, G: Serialize> Serialize for Scaled<V, G> {
    fn serialize<W: Serializer>(&self, writer: W) -> Result<W::Ok, W::Error> {
        SCALED.write(self.shape(), &Point(self.factors()), writer)
    }
}

impl<'de, V: Vector, G: Deserialize<'de> + Geometry<V>> Deserialize<'de> for Scaled<V, G> {
    fn deserialize<R: Deserializer<'de>>(reader: R) -> Result<Self, R::Error> {
        let (shape, Point(factors)) = SCALED.reader(PhantomData::<G>).deserialize(reader)?;
        valid(Self::new(shape, factors)).map_err(de::Error::custom)
    }
}

/// Reads a compound, which is the list of its children, each with this reader.
pub(super) struct CompoundReader<V>(pub ShapeReader<V>);

impl<'de, V: Vector> DeserializeSeed<'de> for CompoundReader<V> {
    type Value = Compound<V>;

    fn deserialize<R: Deserializer<'de>>(self, reader: R) -> Result<Compound<V>, R::Error> {
        reader.deserialize_seq(self)
    }
}

impl<'de, V: Vector> Visitor<'de> for CompoundReader<V> {
    type Value = Compound<V>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of shapes")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Compound<V>, A::Error> {
        let mut children = Vec::new();
        while let Some(child) = list.next_element_seed(self.0)? {
            children.push(child);
        }
        Compound::new(children).map_err(de::Error::custom)
    }
}

impl<V: Vector> Serialize for Compound<V> {
    fn serialize<W: Serializer>(&self, writer: W) -> Result<W::Ok, W::Error> {
        self.children().serialize(writer)
    }
}

impl<'de, V: Vector> Deserialize<'de> for Compound<V> {
    fn deserialize<R: Deserializer<'de>>(reader: R) -> Result<Self, R::Error> {
        CompoundReader(ShapeReader::OUTERMOST).deserialize(reader)
    }
}
