//! A collision world: its members, and what its last update found.

use super::numbers::{Number, Point};
use crate::math::{Pose, Scalar, Vector, check_finite, check_point};
use crate::queries::Contact;
use crate::shapes::{Part, Shape};
use crate::world::snapshot::{self, Snapshot};
use crate::world::{CollisionWorld, ContactEvent, Layers};
use alloc::vec::Vec;
use core::hash::Hash;
use core::{fmt, marker::PhantomData};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// A world with no settings is written in this version, which lacks that field.
const FIRST_VERSION: u32 = 1;
const LATEST_VERSION: u32 = 2;

const FIELDS: [&str; 5] = ["version", "members", "contacts", "events", "settings"];

#[derive(Serialize, Deserialize)]
#[serde(rename = "CollisionWorld", deny_unknown_fields)]
#[serde(bound(serialize = "K: Serialize", deserialize = "K: Deserialize<'de>"))]
struct World<V: Vector, K> {
    version: Version,
    members: Vec<Option<Member<V, K>>>,
    #[serde(default = "Vec::new")]
    contacts: Vec<Touch<V, K>>,
    #[serde(default = "Vec::new")]
    events: Vec<Event<K>>,
    #[serde(default = "Vec::new", skip_serializing_if = "Vec::is_empty")]
    settings: Vec<Setting<V, K>>,
}

/// Something that few members have. A new kind goes at the end, and leaves the others as they are.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[serde(bound(serialize = "K: Serialize", deserialize = "K: Deserialize<'de>"))]
enum Setting<V: Vector, K> {
    Margin { key: K, margin: Number<V::Scalar> },
    OneWay { key: K, direction: Point<V> },
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[serde(bound(serialize = "K: Serialize", deserialize = "K: Deserialize<'de>"))]
struct Member<V: Vector, K> {
    key: K,
    // Naming the reader makes the field a must, so that a forgotten shape is not a removed one.
    #[serde(deserialize_with = "Option::deserialize")]
    shape: Option<Shape<V>>,
    #[serde(default = "Pose::default")]
    pose: Pose<V>,
    #[serde(default, with = "LayerBits")]
    layers: Layers,
    #[serde(default, rename = "static")]
    is_static: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Layers", rename = "Layers", deny_unknown_fields)]
struct LayerBits {
    member_of: u32,
    collides_with: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Contact", deny_unknown_fields)]
#[serde(bound(serialize = "K: Serialize", deserialize = "K: Deserialize<'de>"))]
struct Touch<V: Vector, K> {
    keys: (K, K),
    normal: Point<V>,
    /// `None` if it is endless, since JSON has no infinity.
    depth: Option<Number<V::Scalar>>,
    points: [Point<V>; 2],
    parts: [[u32; 3]; 2],
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "ContactEvent")]
enum Event<K> {
    Started(K, K),
    Stopped(K, K),
}

/// The version comes first, so that a later layout is refused before any of it is misread.
#[derive(Serialize)]
#[serde(transparent)]
struct Version(u32);

impl<'de> Deserialize<'de> for Version {
    fn deserialize<R: Deserializer<'de>>(reader: R) -> Result<Self, R::Error> {
        match u32::deserialize(reader)? {
            known @ FIRST_VERSION..=LATEST_VERSION => Ok(Self(known)),
            other => Err(de::Error::custom(format_args!(
                "the world is stored in version {other}, but this release of carom reads \
                 versions {FIRST_VERSION} to {LATEST_VERSION}"
            ))),
        }
    }
}

/// In a format without names, only the version tells how many fields follow.
struct WorldVisitor<V, K>(PhantomData<(V, K)>);

impl<'de, V: Vector, K: Deserialize<'de>> de::Visitor<'de> for WorldVisitor<V, K> {
    type Value = World<V, K>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a collision world")
    }

    fn visit_map<A: de::MapAccess<'de>>(self, fields: A) -> Result<Self::Value, A::Error> {
        World::deserialize(de::value::MapAccessDeserializer::new(fields))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut fields: A) -> Result<Self::Value, A::Error> {
        let missing = |index: usize| de::Error::missing_field(FIELDS[index]);
        let version: Version = fields.next_element()?.ok_or_else(|| missing(0))?;
        Ok(World {
            members: fields.next_element()?.ok_or_else(|| missing(1))?,
            contacts: fields.next_element()?.unwrap_or_default(),
            events: fields.next_element()?.unwrap_or_default(),
            settings: match version.0 {
                FIRST_VERSION => Vec::new(),
                _ => fields.next_element()?.unwrap_or_default(),
            },
            version,
        })
    }
}

/// Where shapes reach past the scalar's range, a contact's point may too, and JSON has no infinity.
fn within_range<S: Scalar>(coordinate: S) -> S {
    let most = S::round_down(f64::MAX);
    if coordinate.is_finite() {
        coordinate
    } else if coordinate < S::ZERO {
        -most
    } else {
        most
    }
}

impl<V: Vector, K> Touch<V, K> {
    fn save((a, b, contact): (K, K, Contact<V>)) -> Self {
        Self {
            keys: (a, b),
            normal: Point(contact.normal),
            depth: contact.depth.is_finite().then_some(Number(contact.depth)),
            points: [contact.point_a, contact.point_b]
                .map(|point| Point(V::from_fn(|axis| within_range(point[axis])))),
            parts: [contact.part_a, contact.part_b].map(|part| [part.index, part.leaf, part.facet]),
        }
    }

    fn load(self) -> Result<(K, K, Contact<V>), crate::Error> {
        let Self { keys: (a, b), normal: Point(normal), depth, points, parts } = self;
        check_point("contact normal", normal)?;
        points.iter().try_for_each(|point| check_point("contact point", point.0))?;
        depth.map_or(Ok(()), |depth| check_finite("contact depth", depth.0))?;
        let depth = depth.map_or(V::Scalar::INFINITY, |depth| depth.0);
        let [Point(point_a), Point(point_b)] = points;
        let [part_a, part_b] = parts.map(|[index, leaf, facet]| Part { index, leaf, facet });
        Ok((a, b, Contact { normal, depth, point_a, point_b, part_a, part_b }))
    }
}

impl<V: Vector, K: Copy + Eq + Hash + Serialize> Serialize for CollisionWorld<V, K> {
    fn serialize<W: Serializer>(&self, writer: W) -> Result<W::Ok, W::Error> {
        let Snapshot { members, contacts, events, margins, one_ways } = self.snapshot();
        let member = |snapshot::Member { key, shape, pose, layers, is_static }| Member {
            key,
            shape,
            pose,
            layers,
            is_static,
        };
        let event = |event| match event {
            ContactEvent::Started(a, b) => Event::Started(a, b),
            ContactEvent::Stopped(a, b) => Event::Stopped(a, b),
        };
        let margin = |(key, margin)| Setting::Margin { key, margin: Number(margin) };
        let one_way = |(key, direction)| Setting::OneWay { key, direction: Point(direction) };
        let settings: Vec<_> =
            margins.into_iter().map(margin).chain(one_ways.into_iter().map(one_way)).collect();
        let world = World {
            version: Version(if settings.is_empty() { FIRST_VERSION } else { LATEST_VERSION }),
            members: members.into_iter().map(|place| place.map(member)).collect(),
            contacts: contacts.into_iter().map(Touch::save).collect(),
            events: events.into_iter().map(event).collect(),
            settings,
        };
        world.serialize(writer)
    }
}

impl<'de, V: Vector, K: Copy + Eq + Hash + Deserialize<'de>> Deserialize<'de>
    for CollisionWorld<V, K>
{
    fn deserialize<R: Deserializer<'de>>(reader: R) -> Result<Self, R::Error> {
        let World { version, members, contacts, events, settings } = reader.deserialize_struct(
            "CollisionWorld",
            &FIELDS,
            WorldVisitor::<V, K>(PhantomData),
        )?;
        if version.0 == FIRST_VERSION && !settings.is_empty() {
            return Err(de::Error::custom("a world in version 1 cannot have settings"));
        }
        let (mut margins, mut one_ways) = (Vec::new(), Vec::new());
        for setting in settings {
            match setting {
                Setting::Margin { key, margin: Number(margin) } => margins.push((key, margin)),
                Setting::OneWay { key, direction: Point(direction) } => {
                    one_ways.push((key, direction))
                }
            }
        }
        let member = |Member { key, shape, pose, layers, is_static }| snapshot::Member {
            key,
            shape,
            pose,
            layers,
            is_static,
        };
        let event = |event| match event {
            Event::Started(a, b) => ContactEvent::Started(a, b),
            Event::Stopped(a, b) => ContactEvent::Stopped(a, b),
        };
        let contacts: Result<_, _> = contacts.into_iter().map(Touch::load).collect();
        let snapshot = Snapshot {
            members: members.into_iter().map(|place| place.map(member)).collect(),
            contacts: contacts.map_err(de::Error::custom)?,
            events: events.into_iter().map(event).collect(),
            margins,
            one_ways,
        };
        Self::restore(snapshot).map_err(de::Error::custom)
    }
}
