//! One page with a map and the texts, which needs no network.
//!
//! The page draws whatever its `toposift.add` is given. Here the records follow it in the file, so a run that is cut
//! short still leaves a page that opens.

mod records;
mod towns;

use std::io::{self, Write};

use super::Output;
use crate::engine::Engine;
use crate::record::{Detail, Found, PlaceJson, Record};
pub use records::PageRecords;

/// All of the page but its records and the script that hands them to `toposift.add`.
const PAGE: &str = concat!(
    include_str!("page/page.html"),
    "<!--\n",
    include_str!("vendor/LICENSES.txt"),
    "-->\n<script type=\"application/json\" id=\"world\">",
    include_str!("vendor/world.json"),
    "</script>\n<style>\n",
    include_str!("vendor/leaflet.css"),
    include_str!("page/page.css"),
    "</style>\n<script>\n",
    include_str!("vendor/leaflet.js"),
    "</script>\n<script>\n\"use strict\";\n",
    include_str!("page/store.js"),
    include_str!("page/basemap.js"),
    include_str!("page/overlay.js"),
    include_str!("page/list.js"),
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
        include_str!("page/live.html"),
        "<script>\n\"use strict\";\n",
        include_str!("page/live.js"),
        "</script>\n</body>\n</html>\n",
    );
    static WHOLE: std::sync::LazyLock<String> = std::sync::LazyLock::new(|| [PAGE, AFTER_PAGE].concat());
    &WHOLE
}

pub struct Html<'e>(PageRecords<'e>);

impl<'e> Html<'e> {
    pub fn new(engine: &'e Engine, detail: Detail) -> Self {
        Html(PageRecords::new(engine, detail))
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
        out.write_all(BEFORE_RECORDS.as_bytes())
    }

    fn begin(&mut self, record: &Record, out: &mut dyn Write) -> io::Result<()> {
        self.0.begin(record, &mut InScript(out))
    }

    fn mention(&mut self, record: &Record, mention: &Found, out: &mut dyn Write) -> io::Result<()> {
        self.0.mention(record, mention, &mut InScript(out))
    }

    fn end(&mut self, record: &Record, focus: Option<PlaceJson>, out: &mut dyn Write) -> io::Result<()> {
        self.0.end(record, focus, &mut InScript(out))
    }

    fn closing(&self) -> &'static str {
        "</script>\n</body>\n</html>\n"
    }
}
