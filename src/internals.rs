//! What the project's own tools need: the pack writer, training features, and single stages.

use bytes::Bytes;

pub use crate::engine::ABOUT_SECTION;
use crate::engine::{Engine, EngineBuilder, Mention};
use crate::gazetteer::Place;
pub use crate::gazetteer::{About, Keys, NameKind, Posting, Region, Row, Writer};
pub use crate::geo::Kernel;
pub use crate::language::{Generic, strip_generic};
use crate::pack::Defect;
pub use crate::pack::{Content, encode, write};
use crate::resolver::Options;
pub use crate::resolver::{FAR_FEATURES, FEATURES as RANKER_FEATURES, RANKER_SECTION, StoredRanker};
pub use crate::tagger::Arithmetic;
pub use crate::tagger::probe::{
    BLOCK, Described, FEATURES, Features, Logits, NOWHERE, OUTPUTS, TAGGER_SECTIONS, TaggerMeta,
};
pub use crate::tagger::reference::{TRIALS, Trial};
use crate::tagger::{probe, reference};
pub use crate::text::{Key, Tokens, fold_letters, fold_name};

/// Chooses the network's kernels, in place of the fastest.
pub fn with_arithmetic(mut builder: EngineBuilder, arithmetic: Arithmetic) -> EngineBuilder {
    builder.arithmetic = Some(arithmetic);
    builder
}

/// Visits each block of each text as the network gets it, with the text's number.
pub fn describe<'t>(
    engine: &Engine,
    texts: impl IntoIterator<Item = &'t str>,
    visit: impl FnMut(usize, &mut dyn Iterator<Item = Described>),
) {
    probe::describe(engine.tagger(), engine.tagger_limits(), texts, visit);
}

/// The network's fast path alone. `inputs` has a row for each token; the result has the scores of the wanted ones.
pub fn run_network(engine: &Engine, inputs: &[i8], wanted: &[bool], echoes: &[u16]) -> Vec<Logits> {
    let logits = engine.tagger.network.run_once(inputs, wanted, echoes);
    logits.into_iter().zip(wanted).filter_map(|(logits, &wanted)| wanted.then_some(logits)).collect()
}

/// Runs the network's fast path beside tract's own plan, and says where they first differ.
pub fn compare_with_tract(engine: &Engine, trials: &[Trial]) -> Result<(), String> {
    reference::compare(&engine.tagger.network, &engine.tagger.onnx, trials).map_err(|cause| format!("{cause:#}"))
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
