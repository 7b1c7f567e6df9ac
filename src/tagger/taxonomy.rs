//! The ways in which a place name can be used, which the network tells apart.

/// Whether a name stands for a place where something is, or only for something associated with one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Usage {
    /// "floods in *Sylhet*"
    Literal,
    /// "*Sylhet*'s team"
    Associative,
}

impl Usage {
    /// Its name in toposift's output.
    pub fn as_str(self) -> &'static str {
        match self {
            Usage::Literal => "literal",
            Usage::Associative => "associative",
        }
    }
}

/// The eleven types of toponym of Gritta, Pilehvar and Collier, *A Pragmatic Guide to Geoparsing Evaluation* (2019).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ToponymType {
    /// "floods in *Sylhet*"
    Literal,
    /// Both the land and its people or state: "*Sudan* is expecting rain".
    Mixed,
    /// An institution used as a place: "taken to *Mercy Hospital*".
    Coercion,
    /// Inside the name of something that is there: "the *Boston* Marathon".
    EmbeddedLiteral,
    /// Describes something that is there: "the *Iraqi* border".
    LiteralModifier,
    /// Stands for a government or a team: "*Mexico* changed the law".
    Metonymy,
    /// Inside the name of something that is not tied to the spot: "the *New York* Times".
    EmbeddedAssociative,
    /// Describes something that could be anywhere: "*Turkish* divers".
    AssociativeModifier,
    /// "two *Kenyans*"
    Demonym,
    /// "in *Spanish*"
    Language,
    /// Only spelt like a place: "I asked *Paris* to help".
    Homonym,
}

impl ToponymType {
    /// In the order of the network's outputs.
    pub(crate) const ALL: [ToponymType; 11] = {
        use ToponymType::*;
        [
            Literal,
            Mixed,
            Coercion,
            EmbeddedLiteral,
            LiteralModifier,
            Metonymy,
            EmbeddedAssociative,
            AssociativeModifier,
            Demonym,
            Language,
            Homonym,
        ]
    };

    /// The first five types are literal, and the other six associative.
    pub fn usage(self) -> Usage {
        if self as u8 <= ToponymType::LiteralModifier as u8 { Usage::Literal } else { Usage::Associative }
    }

    /// Its name in toposift's output, such as `embedded_literal`.
    pub fn as_str(self) -> &'static str {
        match self {
            ToponymType::Literal => "literal",
            ToponymType::Mixed => "mixed",
            ToponymType::Coercion => "coercion",
            ToponymType::EmbeddedLiteral => "embedded_literal",
            ToponymType::LiteralModifier => "literal_modifier",
            ToponymType::Metonymy => "metonymy",
            ToponymType::EmbeddedAssociative => "embedded_associative",
            ToponymType::AssociativeModifier => "associative_modifier",
            ToponymType::Demonym => "demonym",
            ToponymType::Language => "language",
            ToponymType::Homonym => "homonym",
        }
    }
}
