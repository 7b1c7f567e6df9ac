//! One page with a map and the texts, which needs no network.
//!
//! `page/` draws whatever its source shows it. Here the records follow it in the file, so a run that is cut short still
//! leaves a page that opens. `live/` is the source that asks a station.

mod base;
mod polyline;
mod records;
mod shading;
mod towns;

use std::collections::BTreeSet;
use std::io::{self, Write};

use serde_json::json;

use super::counts::Counter;
use super::{Output, OutputSettings};
use crate::engine::Engine;
use crate::gazetteer::{About, Layer};
use crate::geo::Point;
use crate::geo::plane::GridPoint;
use crate::record::{Detail, Found, PlaceJson, Record};
#[cfg(feature = "station")]
pub use base::BaseMap;
pub use base::Cartographer;
pub use records::PageRecords;
use shading::Shading;
#[cfg(feature = "station")]
pub use towns::{Town, Towns};

/// The most that a page's roads, rivers and borders take.
const MAX_BASE_BYTES: usize = 1_100_000;
/// A stream's page draws around each new neighbourhood as it comes, with this share of the room that is left.
const SHARES_OF_A_STREAM: usize = 8;
/// Pins in one cell of about 300 m count as one.
const PIN_CELL_BITS: u32 = 8;
const MOST_PINS: usize = 100_000;

/// All of the page but its records and the script that is their source.
const PAGE: &str = concat!(
    include_str!("page/page.html"),
    "<!--\n",
    include_str!("vendor/LICENSES.txt"),
    "-->\n<script type=\"application/json\" id=\"world\">",
    include_str!("vendor/world.json"),
    "</script>\n<style>\n",
    include_str!("vendor/leaflet.css"),
    include_str!("page/page.css"),
    include_str!("page/print.css"),
    "</style>\n<script>\n",
    include_str!("vendor/leaflet.js"),
    "</script>\n<script>\n\"use strict\";\n",
    include_str!("page/elements.js"),
    include_str!("page/geometry.js"),
    include_str!("page/records.js"),
    include_str!("page/search.js"),
    include_str!("page/basemap.js"),
    include_str!("page/shading.js"),
    include_str!("page/labels.js"),
    include_str!("page/overlay.js"),
    include_str!("page/mapview.js"),
    include_str!("page/card.js"),
    include_str!("page/list.js"),
    include_str!("page/filters.js"),
    include_str!("page/page.js"),
    "</script>\n",
);

const BEFORE_RECORDS: &str = concat!(
    "<script>\n\"use strict\";\n",
    include_str!("page/embedded.js"),
    "</script>\n<script type=\"application/jsonl\" id=\"records\">\n",
);

/// The page that a station serves, which asks it for records.
#[cfg(feature = "station")]
pub fn live_page() -> &'static str {
    const AFTER_PAGE: &str = concat!(
        include_str!("live/live.html"),
        "<style>\n",
        include_str!("live/live.css"),
        "</style>\n<script>\n",
        include_str!("vendor/vector-tile.js"),
        "</script>\n<script>\n\"use strict\";\n",
        include_str!("live/client.js"),
        include_str!("live/feed.js"),
        include_str!("live/tiles.js"),
        include_str!("live/desk.js"),
        include_str!("live/editor.js"),
        include_str!("live/dialogs.js"),
        include_str!("live/alarm.js"),
        include_str!("live/live.js"),
        "</script>\n</body>\n</html>\n",
    );
    static WHOLE: std::sync::LazyLock<String> = std::sync::LazyLock::new(|| [PAGE, AFTER_PAGE].concat());
    &WHOLE
}

/// Each line after the page is a record, or an object with only `credits`, `base` or `counts`.
pub struct Html<'e> {
    records: PageRecords<'e>,
    detail: Detail,
    counter: Option<Counter<'e>>,
    cartographer: Cartographer<'e>,
    is_stream: bool,
    pins: BTreeSet<GridPoint>,
    new_pins: BTreeSet<GridPoint>,
    room: usize,
    credits: Vec<String>,
}

/// Whom the packs' shapes must be credited to. A pack of boundaries that was given no credit names its files.
pub fn credits(engine: &Engine) -> Vec<String> {
    let with_files = |layer: &&Layer| layer.areas.as_ref().is_some_and(|areas| !areas.summary.is_from_openstreetmap);
    let abouts = engine.gazetteer.layers.iter().filter(with_files).map(|layer| &layer.meta.about);
    let credit = |about: &About| {
        format!("Boundaries: {}", if about.credits.is_empty() { &about.sources } else { &about.credits }.join(", "))
    };
    let has_openstreetmap =
        engine.gazetteer.layers.iter().any(|layer| layer.streets.is_some() || layer.osm_id_count() > 0);
    has_openstreetmap.then(|| records::OPENSTREETMAP.into()).into_iter().chain(abouts.map(credit)).collect()
}

impl<'e> Html<'e> {
    pub fn new(engine: &'e Engine, detail: Detail, settings: &OutputSettings) -> Self {
        Html {
            records: PageRecords::new(engine, detail),
            detail,
            counter: Counter::new(engine, settings),
            cartographer: Cartographer::new(&engine.gazetteer),
            is_stream: settings.is_stream,
            pins: BTreeSet::new(),
            new_pins: BTreeSet::new(),
            room: MAX_BASE_BYTES,
            credits: credits(engine),
        }
    }

    fn add_pin(&mut self, point: Point) {
        let in_cell = |steps: i32| steps >> PIN_CELL_BITS << PIN_CELL_BITS;
        let GridPoint { lat, lon } = GridPoint::of(point);
        let pin = GridPoint { lat: in_cell(lat), lon: in_cell(lon) };
        if self.pins.len() < MOST_PINS && self.pins.insert(pin) && self.is_stream {
            self.new_pins.insert(pin);
        }
    }

    fn write_base(&mut self, pins: &BTreeSet<GridPoint>, bytes: usize, out: &mut dyn Write) -> io::Result<()> {
        /// Less is not worth a search.
        const LEAST_BYTES: usize = 10_000;
        let Some(base) = (bytes >= LEAST_BYTES).then(|| self.cartographer.around(pins, bytes)).flatten() else {
            return Ok(());
        };
        let line = format!("{{\"base\":{}}}\n", serde_json::to_string(&base)?);
        self.room = self.room.saturating_sub(line.len());
        InScript(out).write_all(line.as_bytes())
    }
}

/// Writes JSON so that none of it can end its script element. In JSON a `<` stands only inside strings.
struct InScript<'w>(&'w mut dyn Write);

impl Write for InScript<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match bytes.iter().position(|&byte| byte == b'<') {
            Some(0) => self.0.write_all(br"\u003c").map(|()| 1),
            Some(plain) => self.0.write(&bytes[..plain]),
            None => self.0.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl Output for Html<'_> {
    fn header(&mut self, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(PAGE.as_bytes())?;
        out.write_all(BEFORE_RECORDS.as_bytes())?;
        writeln!(InScript(out), "{}", json!({ "credits": self.credits }))
    }

    fn begin(&mut self, record: &Record, out: &mut dyn Write) -> io::Result<()> {
        record.geometry.iter().for_each(|geometry| self.add_pin(geometry.extent().0));
        self.records.begin(record, &mut InScript(out))
    }

    fn mention(&mut self, record: &Record, mention: &Found, out: &mut dyn Write) -> io::Result<()> {
        self.counter.iter_mut().for_each(|counter| counter.mention(mention));
        if let Some(spot) = mention.place.filter(|_| self.detail.draws(mention)).and_then(|place| place.spot()) {
            self.add_pin(spot.point);
        }
        self.records.mention(record, mention, &mut InScript(out))
    }

    fn end(&mut self, record: &Record, focus: Option<PlaceJson>, out: &mut dyn Write) -> io::Result<()> {
        self.counter.iter_mut().for_each(|counter| counter.end(record, focus));
        self.records.end(record, focus, &mut InScript(out))?;
        let pins = std::mem::take(&mut self.new_pins);
        self.write_base(&pins, self.room / SHARES_OF_A_STREAM, out)
    }

    fn footer(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let pins = std::mem::take(&mut self.pins);
        self.write_base(&pins, self.room, out)?;
        if let Some(counter) = &mut self.counter {
            let rows = counter.finish();
            writeln!(InScript(out), "{}", json!({ "counts": Shading::new(counter.level(), &rows) }))?;
        }
        out.write_all(self.closing().as_bytes())
    }

    fn closing(&self) -> &'static str {
        "</script>\n</body>\n</html>\n"
    }
}
