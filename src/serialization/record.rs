//! Stores a type as a record of plain fields, and loads it through its checks.

use crate::Error;
use crate::math::Vector;
use crate::shapes::Geometry;

/// Implements serde's traits on `Type<V>`. Each field has its stored type and its value when
/// saving; the block makes a `Result<Self, Error>` from the fields. `'a` is the value's lifetime.
macro_rules! record {
    (
        $type:ident as $name:literal, |$value:ident| {
            $($(#[$attribute:meta])* $field:ident: $stored:ty = $save:expr),+ $(,)?
        } => $load:block
    ) => {
        const _: () = {
            #[derive(serde::Serialize, serde::Deserialize)]
            #[serde(rename = $name, bound = "", deny_unknown_fields)]
            struct Record<'a, V: $crate::Vector> {
                $($(#[$attribute])* $field: $stored,)+
                #[serde(skip)]
                source: core::marker::PhantomData<&'a V>,
            }

            impl<V: $crate::Vector> serde::Serialize for $type<V> {
                fn serialize<W: serde::Serializer>(&self, writer: W) -> Result<W::Ok, W::Error> {
                    let ($value, source) = (self, core::marker::PhantomData);
                    Record::<V> { $($field: $save,)+ source }.serialize(writer)
                }
            }

            impl<V: $crate::Vector> Record<'_, V> {
                fn load(self) -> Result<$type<V>, $crate::Error> {
                    let Self { $($field,)+ .. } = self;
                    $load
                }
            }

            impl<'de, V: $crate::Vector> serde::Deserialize<'de> for $type<V> {
                fn deserialize<R: serde::Deserializer<'de>>(reader: R) -> Result<Self, R::Error> {
                    Record::deserialize(reader)?.load().map_err(serde::de::Error::custom)
                }
            }
        };
    };
}
pub(super) use record;

pub(super) fn valid<V: Vector, G: Geometry<V>>(shape: G) -> Result<G, Error> {
    shape.validate().map(|()| shape)
}
