//! What the project's own tools need: the pack writer, training features, and single stages.

use bytes::Bytes;

pub use crate::engine::ABOUT_SECTION;
use crate::engine::{Engine, EngineBuilder, Mention};
pub use crate::gazetteer::{About, Keys, NameKind, Posting, Region, Row, Writer};
use crate::gazetteer::{Entry, Place, Vicinity};
pub use crate::geo::Kernel;
pub use crate::language::{Generic, strip_generic};
use crate::pack::Defect;
pub use crate::pack::{Content, encode, write};
use crate::resolver::{Area, Options};
pub use crate::resolver::{FAR_FEATURES, FEATURES as RANKER_FEATURES, RANKER_SECTION, StoredRanker};
pub use crate::tagger::Arithmetic;
use crate::tagger::probe::Describer;
pub use crate::tagger::probe::{
    BLOCK, Described, ENGLISH_SECTIONS, FEATURES, Language, Logits, MULTILINGUAL_FEATURES, MULTILINGUAL_SECTIONS,
    NOWHERE, OUTPUTS, ROUTING_SECTION, Sections, StoredRouting, TaggerMeta,
};
pub use crate::tagger::reference::{TRIALS, Trial};
use crate::tagger::{Home, Tagger};
pub use crate::text::{Key, Tokens, fold_letters, fold_name};

/// Chooses the network's kernels, in place of the fastest.
pub fn with_arithmetic(mut builder: EngineBuilder, arithmetic: Arithmetic) -> EngineBuilder {
    builder.arithmetic = Some(arithmetic);
    builder
}

/// The bytes of models/world.index. `engine` has the built-in pack and model.
pub fn word_index(engine: &Engine) -> Vec<u8> {
    crate::tagger::word_index::writer::write(&engine.gazetteer, &engine.tagger, Engine::built_in_checksums())
}

/// The same engine on the plain path, or `None` if it has no word index to leave out.
pub fn without_word_index(engine: Engine) -> Option<Engine> {
    engine.word_index.map(|_| Engine { word_index: None, ..engine })
}

/// Visits each block of each text as the network for `language` gets it, with the text's number. A text may have a home.
pub fn describe<'t>(
    engine: &Engine,
    language: Language,
    texts: impl IntoIterator<Item = (&'t str, Option<Area>)>,
    mut visit: impl FnMut(usize, &mut dyn Iterator<Item = Described>),
) {
    let mut describer = Describer::new(engine.tagger_limits());
    // Only the rules read a survey, and it takes longer than a text.
    let vicinity = &Vicinity::new(&engine.gazetteer, Vec::new());
    for (number, (text, home)) in texts.into_iter().enumerate() {
        let holds = &|entry: &Entry| home.as_ref().is_some_and(|home| home.holds(entry));
        let tagger = Tagger { home: home.as_ref().map(|_| Home { holds, vicinity }), ..engine.tagger() };
        describer.describe(tagger, text, language, |block| visit(number, block));
    }
}

/// The English network's fast path alone. `inputs` has a row for each token; the result has the scores of the wanted ones.
pub fn run_network(engine: &Engine, inputs: &[i8], wanted: &[bool], echoes: &[u16]) -> Vec<Logits> {
    let logits = engine.tagger.english.network.run_once(inputs, wanted, echoes);
    logits.into_iter().zip(wanted).filter_map(|(logits, &wanted)| wanted.then_some(logits)).collect()
}

/// Runs each network's fast path beside tract's own plan, and says where they first differ.
pub fn compare_with_tract(engine: &Engine, trials: &[Trial]) -> Result<(), String> {
    engine.tagger.compare_with_tract(trials).map_err(|cause| format!("{cause:#}"))
}

/// Each section of a container, with its name.
pub fn sections(file: Vec<u8>) -> Result<Vec<(String, Bytes)>, Defect> {
    Ok(crate::pack::Pack::open(file.into())?
        .sections
        .into_iter()
        .map(|section| (section.name, section.bytes))
        .collect())
}

/// The number that the tagger's network gives to the kind of the place with this id.
pub fn kind_of(engine: &Engine, geonameid: u32) -> Option<usize> {
    let mut layers = engine.gazetteer.layers.iter().rev();
    layers.find_map(|layer| Some(layer.feature(layer.record(layer.index_of(geonameid)?)?).kind as usize))
}

/// The probabilities of a mention's span and place, before calibration.
pub fn raw_probabilities(mention: &Mention) -> (f32, Option<f32>) {
    (mention.name.probability, mention.ranking.certainty)
}

/// As if the gazetteer lacked the places with these GeoNames ids.
pub fn hiding(options: Options, hidden: Vec<u32>) -> Options {
    Options { hidden, ..options }
}

/// The ranker's winner, if that is outside the home area, with the value of each of [`FAR_FEATURES`].
pub fn outsider<'a>(mention: &'a Mention) -> Option<(Place<'a>, &'a [f32])> {
    let first = mention.ranking.ranked.first().filter(|_| !mention.ranking.is_from_home)?;
    Some((mention.engine.gazetteer.place(first.candidate.entry()), mention.ranking.far_case.as_ref()?))
}

/// What its local confidence is worked out from.
pub fn local_case(mention: &Mention) -> Option<Vec<f32>> {
    mention.local_case().map(Vec::from)
}

/// Each candidate that the ranker weighed, with its shortlist score and its features.
pub fn contest<'a>(mention: &'a Mention) -> impl Iterator<Item = (Place<'a>, f32, &'a [u8])> {
    let ranked = mention.ranking.ranked.iter();
    ranked.map(|each| {
        (mention.engine.gazetteer.place(&each.candidate.hit.entry), each.candidate.score, &each.features[..])
    })
}
