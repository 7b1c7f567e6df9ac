//! What a caller can set for each text: the resolver, a home area and a wall.

use super::Area;

/// How a name's place is chosen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Resolver {
    /// Starts from population, and lets the wording, the text's other names and the home area move it.
    #[default]
    Context,
    /// The most populous place of exactly that name: the plain baseline.
    Population,
}

/// Settings that may differ from one text to the next. See [`Parser::parse_with`](crate::Parser::parse_with).
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub(crate) resolver: Resolver,
    pub(crate) near: Option<Area>,
    pub(crate) within: Option<Area>,
    /// GeoNames ids that are no candidates, so that training can show a gazetteer that lacks them.
    #[cfg(feature = "internals")]
    pub(crate) hidden: Vec<u32>,
}

impl Options {
    /// Chooses the resolver.
    pub fn resolver(self, resolver: Resolver) -> Options {
        Options { resolver, ..self }
    }

    /// Prefers places in and around `home`. It is no wall: "aid from Japan" is still Japan. But a small namesake far away gives
    /// way to a local place that the gazetteer may lack. See also [`Engine::survey`](crate::Engine::survey).
    pub fn near(self, home: Area) -> Options {
        Options { near: Some(home), ..self }
    }

    /// Gives names only places in `wall`, and your own. A name that plainly means somewhere else, such as a country or
    /// "Paris, France", is left without a place, unless the resolver is [`Resolver::Population`].
    pub fn within(self, wall: Area) -> Options {
        Options { within: Some(wall), ..self }
    }
}
