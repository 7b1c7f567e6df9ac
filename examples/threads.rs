//! Parses each argument on a thread of its own, with one shared engine.
//!
//!     cargo run --release --example threads -- "Shelters in Chico are full." "Snow shut the road to Ouray."

use toposift::{Area, Engine, Options, Usage};

fn main() -> Result<(), toposift::Error> {
    let engine = Engine::new()?;
    let options = Options::default().near(Area::countries(["US"])?);
    let (engine, options) = (&engine, &options);
    std::thread::scope(|scope| {
        for text in std::env::args().skip(1) {
            scope.spawn(move || {
                engine.parser().parse_with(&text, options, |mention| {
                    if let Some(place) = mention.place().filter(|_| mention.usage() == Usage::Literal) {
                        println!(
                            "{}: {}, {} (±{} km)",
                            mention.text(),
                            place.point.lat(),
                            place.point.lon(),
                            place.radius_km
                        );
                    }
                });
            });
        }
    });
    Ok(())
}
