//! A height field: version 1's record, and with holes one more field.
//!
//! In a format without names, nothing around a concrete `HeightField` says whether that field follows.
//! So there a `columns` of 0, which version 1 refuses, announces it.

use super::numbers::{Number, Point};
use crate::Error;
use crate::math::Vector;
use crate::math::only_in;
use crate::shapes::{HeightField, kernels};
use alloc::{vec, vec::Vec};
use core::{fmt, marker::PhantomData};
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Serialize, Deserialize)]
#[serde(rename = "HeightField", bound = "", deny_unknown_fields)]
struct Record<V: Vector> {
    origin: Point<V>,
    spacing: [Number<V::Scalar>; 2],
    columns: usize,
    heights: Vec<Number<V::Scalar>>,
    base: Number<V::Scalar>,
    /// For each row of cells, the columns that are holes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    holes: Vec<Vec<usize>>,
}

const FIELDS: &[&str] = &["origin", "spacing", "columns", "heights", "base", "holes"];

impl<V: Vector> Serialize for HeightField<V> {
    fn serialize<W: Serializer>(&self, writer: W) -> Result<W::Ok, W::Error> {
        let has_holes = self.holes().next().is_some();
        let mut holes = vec![Vec::new(); if has_holes { self.rows() - 1 } else { 0 }];
        self.holes().for_each(|[column, row]| holes[row].push(column));
        let record = Record {
            origin: Point(self.origin()),
            spacing: self.spacing().map(Number),
            columns: if has_holes && !writer.is_human_readable() { 0 } else { self.columns() },
            heights: self.heights().iter().copied().map(Number).collect(),
            base: Number(self.base()),
            holes,
        };
        record.serialize(writer)
    }
}

impl<'de, V: Vector> Deserialize<'de> for HeightField<V> {
    fn deserialize<R: Deserializer<'de>>(reader: R) -> Result<Self, R::Error> {
        let record = reader.deserialize_struct("HeightField", FIELDS, RecordReader(PhantomData))?;
        record.load().map_err(de::Error::custom)
    }
}

impl<V: Vector> Record<V> {
    fn load(self) -> Result<HeightField<V>, Error> {
        only_in::<V>(3)?;
        let Self { origin, spacing, columns, heights, base, holes } = self;
        let heights: Vec<_> = heights.into_iter().map(|height| height.0).collect();
        let is_announced = columns == 0 && !holes.is_empty();
        let columns = if is_announced { heights.len() / (holes.len() + 1) } else { columns };
        let mut field =
            kernels::new_height_field(origin.0, spacing.map(|step| step.0), columns, &heights)?
                .with_base(base.0)?;
        if !holes.is_empty() && holes.len() + 1 != field.rows() {
            let reason = "the holes are not one list for each row of cells";
            return Err(Error::Malformed { reason, index: None });
        }
        for (row, columns) in holes.into_iter().enumerate() {
            columns.into_iter().try_for_each(|column| field.set_hole(column, row, true))?;
        }
        Ok(field)
    }
}

struct RecordReader<V>(PhantomData<V>);

impl<'de, V: Vector> Visitor<'de> for RecordReader<V> {
    type Value = Record<V>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a height field")
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Record<V>, A::Error> {
        Record::deserialize(MapAccessDeserializer::new(fields))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<Record<V>, A::Error> {
        let (origin, spacing) = (next(&mut fields, 0)?, next(&mut fields, 1)?);
        let (columns, heights) = (next(&mut fields, 2)?, next(&mut fields, 3)?);
        let base = next(&mut fields, 4)?;
        let holes = if columns == 0 { next(&mut fields, 5)? } else { Vec::new() };
        Ok(Record { origin, spacing, columns, heights, base, holes })
    }
}

fn next<'de, T: Deserialize<'de>, A: SeqAccess<'de>>(
    fields: &mut A,
    index: usize,
) -> Result<T, A::Error> {
    fields.next_element()?.ok_or_else(|| de::Error::missing_field(FIELDS[index]))
}
