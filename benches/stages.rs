//! Times each stage of the engine. Set `TOPOSIFT_BENCH_TEXT` to a file to use its paragraphs as the documents.
#![allow(missing_docs)]

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use toposift::internals::{self, Kernel, Language, NOWHERE, Tokens};
use toposift::{Engine, Options, Resolver};

const REPORT: &str = "Flash floods cut the road from Sylhet to Sunamganj on Tuesday, and officials said that the water \
    was still rising. About 4,000 families have moved to schools in Chhatak and Derai, where volunteers from Dhaka are \
    handing out rice. The Indian weather service expects more rain over Meghalaya and Assam before the weekend. \
    \"We have boats, but we have no fuel for them,\" said a district engineer, who asked for pumps and clean water. \
    Health workers warned that wells must be tested before anyone drinks from them, and the army has promised to \
    repair the two bridges that were lost as soon as the current allows.";

fn text_stages(criterion: &mut Criterion) {
    let text =
        std::env::var_os("TOPOSIFT_BENCH_TEXT").map_or(REPORT.into(), |path| std::fs::read_to_string(path).unwrap());
    let documents = || black_box(&text).split("\n\n");
    let engine = Engine::new().unwrap();
    let mut parser = engine.parser();
    let mut group = criterion.benchmark_group("words");
    group.throughput(Throughput::Elements(text.split_whitespace().count() as u64));
    group.bench_function("tokens", |bench| bench.iter(|| documents().flat_map(Tokens::new).count()));
    group.bench_function("tokens, matches and features", |bench| {
        bench.iter(|| {
            internals::describe(&engine, Language::English, documents().map(|text| (text, None)), |_, block| {
                _ = black_box(block.count())
            })
        });
    });
    for (name, resolver) in [("all, by population", Resolver::Population), ("all, by context", Resolver::Context)] {
        let options = Options::default().resolver(resolver);
        let mut parse = |text| _ = parser.parse_with(text, &options, |mention| _ = black_box(mention.place()));
        group.bench_function(name, |bench| bench.iter(|| documents().for_each(&mut parse)));
    }
    group.finish();

    const TOKENS: usize = 1000;
    let mut rng = fastrand::Rng::with_seed(1);
    // Long enough for any width.
    let inputs: Vec<i8> = (0..TOKENS * 512).map(|_| rng.i8(-30..30)).collect();
    let mut group = criterion.benchmark_group("network");
    group.throughput(Throughput::Elements(TOKENS as u64));
    for (name, one_in) in [("every token", 1), ("a tenth of the tokens", 10)] {
        let wanted: Vec<bool> = (0..TOKENS).map(|_| rng.u8(..one_in) == 0).collect();
        group.bench_function(name, |bench| {
            bench.iter(|| internals::run_network(&engine, &inputs, &wanted, &[NOWHERE; TOKENS]))
        });
    }
    group.finish();

    for (name, query) in [("exact", "Sunamganj"), ("many namesakes", "San Antonio"), ("fuzzy", "Sacramneto")] {
        criterion.bench_function(&format!("lookup/{name}"), |bench| bench.iter(|| engine.lookup(black_box(query))));
    }
    criterion.bench_function("start-up", |bench| bench.iter(|| _ = black_box(Engine::new().unwrap().parser())));
}

fn haversine(criterion: &mut Criterion) {
    const POINTS: usize = 512;
    let mut rng = fastrand::Rng::with_seed(2);
    let [lats, lons] = [90.0, 180.0].map(|reach| [(); POINTS].map(|()| (rng.f32() * 2.0 - 1.0) * reach));
    let mut km = [0.0; POINTS];
    let mut group = criterion.benchmark_group("haversine");
    group.throughput(Throughput::Elements(POINTS as u64));
    group.bench_function("standard library", |bench| {
        bench.iter(|| {
            let [lat, lon] = black_box([24.9f32, 91.9]);
            let haversine = |degrees: f32| (degrees.to_radians() / 2.0).sin().powi(2);
            for ((km, to_lat), to_lon) in black_box(&mut km).iter_mut().zip(lats).zip(lons) {
                let h = haversine(to_lat - lat)
                    + lat.to_radians().cos() * to_lat.to_radians().cos() * haversine(to_lon - lon);
                *km = 12_742.018 * h.sqrt().min(1.0).asin();
            }
        });
    });
    for (name, kernel) in [("portable", Kernel::PORTABLE), ("fastest", Kernel::detect())] {
        group.bench_function(name, |bench| {
            bench.iter(|| kernel.distances(black_box([24.9, 91.9]), &lats, &lons, black_box(&mut km)))
        });
    }
    group.finish();
}

criterion_group!(stages, text_stages, haversine);
criterion_main!(stages);
