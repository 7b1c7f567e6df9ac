//! The routes of the live page's base map: what the packs have in a view, and the user's own tiles.

use hyper::{StatusCode, header};
use serde_json::{Value, json};

use super::Refusal;
use super::answer::{Answer, json_answer, respond, with_header, with_status};
use super::query::Query;
use super::worker::Responder;
use crate::geo::EARTH_RADIUS_KM;
use crate::geo::plane::{GridPoint, STEPS_A_DEGREE};
use crate::station::zone::Zone;
use crate::write::html::{self, BaseMap, Cartographer, Town};

/// Of the lines and borders of one view.
const MAX_VIEW_BYTES: usize = 400_000;

#[derive(serde::Serialize)]
struct View<'e> {
    base: BaseMap<'e>,
    towns: Vec<Town<'e>>,
}

/// As GeoJSON, in which a circle is a point with `radius_km`.
fn geometry(zone: &Zone) -> Value {
    let position = |vertex: GridPoint| [vertex.lon, vertex.lat].map(|steps| f64::from(steps) / STEPS_A_DEGREE);
    match zone {
        Zone::Circle(centre, km) | Zone::Division(_, centre, km) => {
            json!({ "type": "Point", "coordinates": [centre.lon(), centre.lat()], "radius_km": km })
        }
        Zone::Box(_) => Value::Null,
        Zone::Polygons(outlines) => {
            /// A country's coast is thinned to about so many vertices a ring.
            const MOST_VERTICES: usize = 500;
            let ring = |ring: &Vec<GridPoint>| {
                Vec::from_iter(
                    ring.iter().step_by(ring.len() / MOST_VERTICES + 1).chain(ring.last()).copied().map(position),
                )
            };
            let polygons = outlines.iter().flat_map(|owned| owned.outline().polygons());
            json!({ "type": "MultiPolygon", "coordinates": Vec::from_iter(polygons.map(|rings| Vec::from_iter(rings.iter().map(ring)))) })
        }
    }
}

impl Responder<'_> {
    /// `writing` tells whether the client may.
    pub fn about_map(&self, writing: &str) -> Result<Answer, Refusal> {
        let parsing = self.parsing;
        let watch_areas =
            parsing.watch_areas.iter().map(|area| json!({ "name": area.name, "geometry": geometry(&area.zone) }));
        let home = parsing.options().near.as_ref().and_then(|home| home.extent());
        Ok(json_answer(&json!({
            "writing": writing,
            "credits": html::credits(&parsing.engine),
            "tiles": parsing.tiles.as_ref().map(|tiles| &tiles.set),
            "watch_areas": Vec::from_iter(watch_areas),
            "home": home.map(|(centre, km)| json!({ "lat": centre.lat(), "lon": centre.lon(), "km": km })),
        })))
    }

    pub fn base_map(&mut self, query: &Query) -> Result<Answer, Refusal> {
        let bounds =
            Zone::bounding_box(query.required("bbox")?).map_err(|cause| Refusal::bad(format_args!("bbox: {cause}")))?;
        let pixels_round = 256.0 * 2f64.powi(query.required_number("zoom", 0..=24)? as i32);
        let metres_round =
            std::f64::consts::TAU * EARTH_RADIUS_KM * 1000.0 * bounds.centre().point().lat().to_radians().cos();
        let base = Cartographer::new(&self.parsing.engine.gazetteer).in_view(
            bounds,
            metres_round / pixels_round,
            MAX_VIEW_BYTES,
        );
        Ok(json_answer(&View { base, towns: self.towns.in_view(bounds) }))
    }

    pub fn tile(&self, zoom: u8, column: u32, row: u32) -> Result<Answer, Refusal> {
        let tiles =
            self.parsing.tiles.as_ref().ok_or(Refusal::missing("tile, as the station was not given --tiles"))?;
        Ok(match tiles.tile(zoom, column, row).map_err(Refusal::failed)? {
            Some(tile) if tile.is_gzipped => {
                with_header(respond(tile.content_type, tile.bytes), header::CONTENT_ENCODING, "gzip")
            }
            Some(tile) => respond(tile.content_type, tile.bytes),
            None => with_status(Answer::default(), StatusCode::NO_CONTENT),
        })
    }
}
