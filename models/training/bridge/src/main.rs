//! Gives the training scripts toposift's own features, so that training and the device cannot drift apart, and packs
//! what they learn as a model file. Its formats are private to models/training.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Parser;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use toposift::internals::{self, About, Content, Language, Sections, StoredRanker, StoredRouting, TaggerMeta};
use toposift::{Area, Engine, Mention, MentionKind, NameMatch, Options, Place, Point, Usage};

#[derive(Parser)]
enum Command {
    /// Prints the names and sizes of the features.
    Schema,
    /// Packs the parts in a folder as a model.
    Pack { parts: PathBuf, out: PathBuf },
    /// Prints a model's ranker.
    Ranker { model: PathBuf },
    /// Copies a model, with another ranker.
    Rerank { model: PathBuf, ranker: PathBuf, out: PathBuf },
    /// Writes a row of 32-bit numbers for each token: text, start, end, index in its block, echo, flags, features.
    Tokens {
        /// The multilingual network's features, and not the English one's.
        #[arg(long)]
        multilingual: bool,
        model: PathBuf,
        texts: PathBuf,
        out: PathBuf,
        packs: Vec<PathBuf>,
    },
    /// Prints each word of a JSON list as the vocabularies are searched for it.
    Fold { words: PathBuf },
    /// Prints the kind of place of each GeoNames id in a JSON list.
    Kinds { model: PathBuf, ids: PathBuf },
    /// Prints a line for each text: its mentions, each with the candidates that the ranker weighed.
    Mentions { model: PathBuf, texts: PathBuf, packs: Vec<PathBuf> },
}

#[derive(Deserialize)]
struct Text {
    text: String,
    spans: Option<Vec<(usize, usize)>>,
    home: Option<Home>,
    /// GeoNames ids that the gazetteer is to lack.
    #[serde(default)]
    hidden: Vec<u32>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Home {
    Circle(f64, f64, f64),
    Country(String),
}

impl Home {
    fn area(&self) -> Result<Area> {
        Ok(match self {
            Home::Circle(lat, lon, km) => Area::circle(Point::new(*lat, *lon)?, *km)?,
            Home::Country(code) => Area::countries([code])?,
        })
    }
}

fn read<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>> {
    let bytes = fs::read(path).with_context(|| path.display().to_string())?;
    let values = serde_json::Deserializer::from_slice(&bytes).into_iter().collect::<Result<_, _>>();
    values.with_context(|| path.display().to_string())
}

fn read_one<T: DeserializeOwned>(path: &Path) -> Result<T> {
    read(path)?.pop().with_context(|| format!("{} is empty", path.display()))
}

/// The sections of one of the tagger's parts, from the files in `folder`.
fn part(folder: &Path, names: Sections) -> Result<[(&'static str, Vec<u8>); 5]> {
    let pieces: Vec<String> = read_one(&folder.join("pieces.json"))?;
    let sorted: BTreeMap<&String, u64> = pieces.iter().zip(0..).filter(|(piece, _)| !piece.is_empty()).collect();
    Ok([
        (names.meta, internals::encode(&read_one::<TaggerMeta>(&folder.join("tagger.json"))?)?),
        (names.network, fs::read(folder.join("network.onnx"))?),
        (names.vocabulary, fst::Map::from_iter(sorted)?.into_fst().into_inner()),
        (names.gate, fs::read(folder.join("gate.bin"))?),
        (names.rows, fs::read(folder.join("rows.bin"))?),
    ])
}

fn pack(parts: &Path, out: &Path) -> Result<()> {
    let mut sections = vec![
        (internals::ABOUT_SECTION, internals::encode(&read_one::<About>(&parts.join("about.json"))?)?),
        (internals::RANKER_SECTION, internals::encode(&read_one::<StoredRanker>(&parts.join("ranker.json"))?)?),
        (internals::ROUTING_SECTION, internals::encode(&read_one::<StoredRouting>(&parts.join("routing.json"))?)?),
    ];
    sections.extend(part(&parts.join("english"), internals::ENGLISH_SECTIONS)?);
    sections.extend(part(&parts.join("multilingual"), internals::MULTILINGUAL_SECTIONS)?);
    write_model(&Vec::from_iter(sections.iter().map(|(name, bytes)| (*name, &bytes[..]))), out)
}

fn write_model(sections: &[(&str, &[u8])], out: &Path) -> Result<()> {
    let unfinished = out.with_extension("part");
    internals::write(Content::Model, sections, File::create(&unfinished)?)?;
    Ok(fs::rename(unfinished, out)?)
}

fn ranker_of(model: &Path) -> Result<StoredRanker> {
    let sections = internals::sections(fs::read(model)?)?;
    let (_, bytes) = sections.iter().find(|(name, _)| name == internals::RANKER_SECTION).context("it has no ranker")?;
    Ok(postcard::from_bytes(bytes)?)
}

fn rerank(model: &Path, ranker: &Path, out: &Path) -> Result<()> {
    let (sections, ranker) = (internals::sections(fs::read(model)?)?, read_one::<StoredRanker>(ranker)?);
    let ranker = internals::encode(&ranker)?;
    let sections = sections
        .iter()
        .map(|(name, bytes)| (&name[..], if name == internals::RANKER_SECTION { &ranker[..] } else { &bytes[..] }));
    write_model(&sections.collect::<Vec<_>>(), out)
}

fn tokens(engine: &Engine, language: Language, texts: &[Text], out: &Path) -> Result<()> {
    let mut rows = Vec::new();
    let homes = texts.iter().map(|text| text.home.as_ref().map(Home::area).transpose()).collect::<Result<Vec<_>>>()?;
    internals::describe(engine, language, texts.iter().map(|text| &text.text[..]).zip(homes), |number, block| {
        for (index, token) in block.enumerate() {
            let flags = usize::from(token.is_owned) | usize::from(token.is_taggable) << 1;
            let head = [number, token.span.start, token.span.end, index, token.echo.into(), flags];
            let row = head.into_iter().chain(token.features.iter().copied().map(usize::from));
            rows.extend(row.flat_map(|value| (value as u32).to_le_bytes()));
        }
    });
    Ok(fs::write(out, rows)?)
}

fn located(place: &Place) -> serde_json::Value {
    json!({"geonameid": place.geonameid, "lat": place.point.lat(), "lon": place.point.lon(), "radius_km": place.radius_km})
}

fn describe(mention: &Mention) -> serde_json::Value {
    let contest = internals::contest(mention).map(|(place, score, features)| {
        json!({"geonameid": place.geonameid, "lat": place.point.lat(), "lon": place.point.lon(), "name": place.name,
               "radius_km": place.radius_km, "score": score, "features": features})
    });
    let (of_span, of_place) = internals::raw_probabilities(mention);
    json!({"start": mention.range().start, "end": mention.range().end, "text": mention.text(),
           "type": mention.toponym_type().as_str(), "confidence": mention.confidence(),
           "outsider": internals::outsider(mention).map(|(place, case)| json!({"place": located(&place), "case": case})),
           "place": mention.place().as_ref().map(located), "local_case": internals::local_case(mention),
           "is_exact": mention.name_match() == Some(NameMatch::Exact),
           "is_literal": mention.usage() == Usage::Literal, "of_span": of_span, "of_place": of_place, "candidates": contest.collect::<Vec<_>>()})
}

fn mentions(engine: &Engine, texts: &[Text]) -> Result<()> {
    let (mut parser, mut out) = (engine.parser(), BufWriter::new(io::stdout().lock()));
    for Text { text, spans, home, hidden } in texts {
        // Only the tagger's rules need the survey, and it takes longer than the text.
        let near = |area| Options::default().near(if spans.is_some() { area } else { engine.survey(area) });
        let options = match home {
            Some(home) => near(home.area()?),
            None => Options::default(),
        };
        let options = internals::hiding(options, hidden.clone());
        let mut found = Vec::new();
        let visit = |mention: &Mention| found.extend((mention.kind() == MentionKind::Name).then(|| describe(mention)));
        match spans.as_ref().map(|spans| spans.iter().map(|&(start, end)| start..end).collect::<Vec<_>>()) {
            Some(spans) => parser.resolve(text, &spans, &options, visit)?,
            None => parser.parse_with(text, &options, visit),
        };
        writeln!(out, "{}", json!(found))?;
    }
    Ok(out.flush()?)
}

fn main() -> Result<()> {
    let engine = |model: PathBuf, packs: Vec<PathBuf>| {
        packs.into_iter().fold(Engine::builder().model(model), |builder, pack| builder.gazetteer(pack)).build()
    };
    match Command::parse() {
        Command::Schema => {
            let ranker = internals::RANKER_FEATURES.map(|(name, reason)| (name, reason.as_str()));
            println!(
                "{}",
                json!({"english": internals::FEATURES, "multilingual": internals::MULTILINGUAL_FEATURES,
                       "ranker": &ranker[..], "nowhere": internals::NOWHERE, "far": internals::FAR_FEATURES})
            );
        }
        Command::Pack { parts, out } => pack(&parts, &out)?,
        Command::Ranker { model } => println!("{}", json!(ranker_of(&model)?)),
        Command::Rerank { model, ranker, out } => rerank(&model, &ranker, &out)?,
        Command::Tokens { multilingual, model, texts, out, packs } => {
            let language = if multilingual { Language::Other } else { Language::English };
            tokens(&engine(model, packs)?, language, &read(&texts)?, &out)?;
        }
        Command::Fold { words } => {
            let folded = |word: &String| {
                let mut key = internals::Key::new();
                internals::fold_letters(word, &mut key).and_then(|()| String::from_utf8(key.to_vec()).ok())
            };
            println!("{}", json!(Vec::from_iter(read_one::<Vec<String>>(&words)?.iter().map(folded))));
        }
        Command::Kinds { model, ids } => {
            let (engine, ids) = (engine(model, Vec::new())?, read_one::<Vec<u32>>(&ids)?);
            println!("{}", json!(ids.into_iter().map(|id| internals::kind_of(&engine, id)).collect::<Vec<_>>()));
        }
        Command::Mentions { model, texts, packs } => mentions(&engine(model, packs)?, &read(&texts)?)?,
    }
    Ok(())
}
