//! The library's enums, with numbers that never change.

/// A way of saying where.
#[repr(u32)]
pub enum Kind {
    Other = 0,
    /// A place name, or the name of a street.
    Name = 1,
    /// "12 km NNE of Chico". The name follows as a mention of its own.
    Offset = 2,
    /// A position in degrees, or a grid reference.
    Coordinate = 3,
    /// "Main St & Union St"
    Junction = 4,
    /// "350 Fifth Ave"
    Address = 5,
}

/// Whether something is at the place, or only associated with it.
#[repr(u32)]
pub enum Usage {
    Other = 0,
    Literal = 1,
    Associative = 2,
}

/// The finer type behind a usage. docs/types.md describes them.
#[repr(u32)]
pub enum Type {
    Other = 0,
    Literal = 1,
    Mixed = 2,
    Coercion = 3,
    EmbeddedLiteral = 4,
    LiteralModifier = 5,
    Metonymy = 6,
    EmbeddedAssociative = 7,
    AssociativeModifier = 8,
    Demonym = 9,
    Language = 10,
    Homonym = 11,
}

/// How a mention's text fits the name of its place.
#[repr(u32)]
pub enum Match {
    Other = 0,
    /// It has no place, or is a coordinate.
    None = 1,
    Exact = 2,
    /// It is misspelt.
    Fuzzy = 3,
    /// Only a part of it is known, so the place is what encloses it.
    Partial = 4,
}

/// Whether a place's point is really its own.
#[repr(u32)]
pub enum PointSource {
    Other = 0,
    Own = 1,
    /// It only carries the point of the area around it.
    Parent = 2,
    Approximate = 3,
}

/// The kind of a place's object in OpenStreetMap.
#[repr(u32)]
pub enum OsmType {
    None = 0,
    Node = 1,
    Way = 2,
    Relation = 3,
}

/// The library's enums are non-exhaustive, so the compiler cannot tell when one of these lists falls behind. The tests
/// that compare with the command line do, as they then meet `Other`.
macro_rules! same_variants {
    ($theirs:ident => $ours:ident: $($variant:ident),+) => {
        impl From<toposift::$theirs> for $ours {
            fn from(value: toposift::$theirs) -> $ours {
                match value {
                    $(toposift::$theirs::$variant => $ours::$variant,)+
                    _ => $ours::Other,
                }
            }
        }
    };
}

same_variants!(MentionKind => Kind: Name, Offset, Coordinate, Junction, Address);
same_variants!(Usage => Usage: Literal, Associative);
same_variants!(ToponymType => Type: Literal, Mixed, Coercion, EmbeddedLiteral, LiteralModifier, Metonymy,
    EmbeddedAssociative, AssociativeModifier, Demonym, Language, Homonym);
same_variants!(NameMatch => Match: Exact, Fuzzy, Partial);
same_variants!(PointSource => PointSource: Own, Parent, Approximate);
