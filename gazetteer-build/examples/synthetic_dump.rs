//! Writes a dump the size of GeoNames' whole, to measure the builder and the engine on.
//!
//!     unzip -p cities500.zip | cargo run --release --example synthetic_dump -- FOLDER [ROWS]
//!
//! The rows on standard input are kept as they are. The other ids get made-up places beside them, named by
//! character models of the real names.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;

/// Ids come in runs that lie close together.
const RUN_LEN: u32 = 50;
/// Feature class, code, common noun, and share in hundredths.
const FEATURES: [(&str, &str, &str, usize); 12] = [
    ("P", "PPL", "", 38),
    ("H", "STM", " Creek", 12),
    ("H", "LK", " Lake", 7),
    ("S", "SCH", " Elementary School", 5),
    ("S", "CH", " Baptist Church", 4),
    ("S", "HTL", " Hotel", 5),
    ("S", "FRM", "", 7),
    ("T", "MT", " Mountain", 7),
    ("T", "HLL", "", 5),
    ("T", "ISL", " Island", 2),
    ("L", "LCTY", "", 4),
    ("A", "ADM4", "", 4),
];

/// Which characters followed each three, with repeats.
#[derive(Default)]
struct Markov(HashMap<[char; 3], Vec<char>>);

impl Markov {
    fn learn(&mut self, name: &str) {
        let mut state = ['\n'; 3];
        for next in name.chars().chain(['\n']) {
            self.0.entry(state).or_default().push(next);
            state = [state[1], state[2], next];
        }
    }

    fn name(&self, random: &mut Rng) -> String {
        let (mut state, mut name) = (['\n'; 3], String::new());
        while let Some(&next) = self.0.get(&state).and_then(|followers| random.choice(followers)) {
            if next == '\n' || name.len() > 60 {
                break;
            }
            name.push(next);
            state = [state[1], state[2], next];
        }
        if name.chars().count() < 4 { self.name(random) } else { name }
    }
}

struct Inventor {
    random: Rng,
    latin: Markov,
    other_scripts: Markov,
    /// Names to use again, the first ones most often.
    common: Vec<String>,
}

impl Inventor {
    fn name(&mut self, noun: &str) -> String {
        let stem = if self.random.f32() < 0.2 {
            // Zipf's law, with the commonest name borne by a few thousand places.
            let rank = 100.0 * (self.common.len() as f32 / 100.0).powf(self.random.f32());
            self.common[rank as usize - 100].clone()
        } else if self.random.f32() < 0.3 {
            format!("{} {}", self.latin.name(&mut self.random), self.latin.name(&mut self.random))
        } else {
            self.latin.name(&mut self.random)
        };
        if self.random.bool() { stem + noun } else { stem }
    }

    /// Languages and names: none for half of the places, and dozens for a few.
    fn alternates(&mut self, name: &str) -> Vec<(&'static str, String)> {
        let count = match self.random.u32(..1000) {
            ..500 => 0,
            500..995 => self.random.usize(1..=4),
            _ => self.random.usize(10..=50),
        };
        let alternate = |_| match self.random.u32(..100) {
            ..25 => ("en", name.to_owned()),
            25..55 => {
                let (from, to) = (self.random.choice(['a', 'e', 'i', 'o', 'n', 'r']), self.random.lowercase());
                ("", name.replacen(from.unwrap_or('a'), &to.to_string(), 1))
            }
            55..65 => ("fr", self.latin.name(&mut self.random)),
            65..88 => ("ru", self.other_scripts.name(&mut self.random)),
            88..94 => ("link", format!("https://en.wikipedia.org/wiki/{}", name.replace(' ', "_"))),
            _ => ("wkdt", format!("Q{}", self.random.u32(..))),
        };
        (0..count).map(alternate).collect()
    }
}

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    let folder = PathBuf::from(arguments.next().context("usage: synthetic_dump FOLDER [ROWS] < PLACES.txt")?);
    let rows: u32 = arguments.next().map_or(Ok(13_000_000), |rows| rows.parse())?;
    let input = std::io::read_to_string(std::io::stdin())?;
    let real: Vec<Vec<_>> = input.lines().map(|line| line.split('\t').collect()).collect();
    ensure!(real.iter().all(|row| row.len() == 19), "standard input must hold rows of GeoNames' 19 columns");

    let (mut random, mut latin, mut other_scripts) = (Rng::with_seed(1), Markov::default(), Markov::default());
    for row in &real {
        latin.learn(row[1]);
        row[3].split(',').filter(|name| name.starts_with(|c| c >= 'Α')).for_each(|name| other_scripts.learn(name));
    }
    ensure!(other_scripts.0.len() > 1000, "standard input has too few names to learn from; use cities500");
    let common = (0..300_000).map(|_| latin.name(&mut random)).collect();
    let mut inventor = Inventor { random: random.fork(), latin, other_scripts, common };

    let mut places = BufWriter::new(File::create(folder.join("allCountries.txt"))?);
    let mut names = BufWriter::new(File::create(folder.join("alternateNamesV2.txt"))?);
    places.write_all(input.as_bytes())?;
    let taken: HashSet<u32> = real.iter().map(|row| row[0].parse()).collect::<Result<_, _>>()?;
    let features: Vec<_> = FEATURES.iter().flat_map(|feature| std::iter::repeat_n(feature, feature.3)).collect();
    let mut runs: Vec<_> = (0..rows / RUN_LEN).collect();
    random.shuffle(&mut runs);
    let mut serial = 0;
    for run in runs {
        let beside = &real[random.usize(..real.len())];
        let (lat, lon): (f64, f64) = (beside[4].parse()?, beside[5].parse()?);
        let (country, admin1, admin2, zone) = (beside[8], beside[10], beside[11], beside[17]);
        for id in (run * RUN_LEN + 1..=(run + 1) * RUN_LEN).filter(|id| !taken.contains(id)) {
            let &(class, code, noun, _) = features[random.usize(..features.len())];
            let name = inventor.name(noun);
            let mut column = Vec::new();
            for (language, alternate) in inventor.alternates(&name) {
                serial += 1;
                writeln!(names, "{serial}\t{id}\t{language}\t{alternate}\t\t\t\t\t\t")?;
                if language == "ru" {
                    column.push(inventor.latin.name(&mut random).replace(|c: char| !c.is_ascii(), "").to_lowercase());
                }
                column.extend((language.len() < 4).then_some(alternate));
            }
            let lat = (lat + random.f64() - 0.5).clamp(-90.0, 90.0);
            let lon = (lon + random.f64() - 0.5).clamp(-180.0, 180.0);
            let population = if class == "P" && random.f32() < 0.06 { random.u32(1..500) } else { 0 };
            writeln!(
                places,
                "{id}\t{name}\t{name}\t{}\t{lat:.5}\t{lon:.5}\t{class}\t{code}\t{country}\t\t{admin1}\t{admin2}\t\t\t\
                 {population}\t\t100\t{zone}\t2020-01-01",
                column.join(",")
            )?;
        }
    }
    places.flush()?;
    Ok(names.flush()?)
}
