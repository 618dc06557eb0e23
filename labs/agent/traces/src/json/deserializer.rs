//! Fills `derive(Deserialize)` structs from [`Json`] values, infallibly: a missing field is null,
//! the first of duplicate keys is used, and a value of the wrong type is an empty container.
//!
//! Each field must be a [`Json`], another such struct, or a `Vec` of such structs. Fields can be
//! renamed, but cannot have aliases.

use std::iter;

use serde::de::value::{
    BorrowedBytesDeserializer, BorrowedStrDeserializer, Error, MapDeserializer, SeqDeserializer,
};
use serde::de::{IntoDeserializer, Visitor};
use serde::{Deserialize, Deserializer, forward_to_deserialize_any};

use super::value::Json;

impl<'a> Json<'a> {
    pub fn to_struct<T: Deserialize<'a>>(self) -> T {
        T::deserialize(self).expect("each field of T is a Json, a struct or a Vec of structs")
    }

    /// [`Self::to_struct`] for each element of an array.
    pub fn to_structs<T: Deserialize<'a>>(self) -> Vec<T> {
        self.iter_elements().map(Self::to_struct).collect()
    }
}

/// The inverse of [`Json::deserialize_any`].
impl<'de: 'a, 'a> Deserialize<'de> for Json<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let [(source, descendants)] = <[(&str, &[u8]); 1]>::deserialize(deserializer)?;
        Ok(Self {
            source,
            descendants: bytemuck::cast_slice(descendants),
        })
    }
}

impl<'de> Deserializer<'de> for Json<'de> {
    type Error = Error;

    /// Passes this value to a [`Json`] field without a copy. Serde can lend only strings and bytes.
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_seq(MapDeserializer::new(iter::once((
            BorrowedStrDeserializer::new(self.source),
            BorrowedBytesDeserializer::new(bytemuck::cast_slice(self.descendants)),
        ))))
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_seq(SeqDeserializer::new(self.iter_elements()))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_seq(SeqDeserializer::new(
            fields.iter().map(|field| self.get_field(field)),
        ))
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct tuple tuple_struct map enum identifier ignored_any
    }
}

impl<'de> IntoDeserializer<'de> for Json<'de> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
