//! The table of routes. A test holds it to openapi.json.

use hyper::Method;

use super::guard::Access;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Route {
    Page,
    OpenApi,
    Health,
    Messages,
    Keep,
    Message,
    Choices,
    Correct,
    Check,
    Undo,
    Count,
    Unplaced,
    Parse,
    Places,
    Lessons,
    Unlearn,
    LessonPlaces,
    LessonIgnore,
    Reparse,
    StopReparsing,
    MapAbout,
    Map,
    Tile,
    Landing,
    Conformance,
    Collections,
    Collection,
    Items,
    Item,
}

pub struct Row {
    pub method: Method,
    /// A segment in braces stands for any.
    pub path: &'static str,
    pub route: Route,
    pub access: Access,
    /// With a space between them.
    pub parameters: &'static str,
}

const fn get(path: &'static str, route: Route, parameters: &'static str) -> Row {
    Row { method: Method::GET, path, route, access: Access::Read, parameters }
}

const fn write(method: Method, path: &'static str, route: Route, parameters: &'static str) -> Row {
    Row { method, path, route, access: Access::Write, parameters }
}

macro_rules! with_filters {
    ($others:literal) => {
        concat!("since until text min_confidence min_local_confidence near bbox only ", $others)
    };
}

/// Of two that fit a path, the first counts.
pub static ROUTES: [Row; 29] = [
    get("/", Route::Page, ""),
    get("/openapi.json", Route::OpenApi, ""),
    get("/health", Route::Health, "state wait"),
    get("/messages", Route::Messages, with_filters!("format before after limit wait")),
    write(Method::POST, "/messages", Route::Keep, "format"),
    get("/messages/{number}", Route::Message, "format"),
    get("/messages/{number}/choices", Route::Choices, "char_start char_end"),
    write(Method::POST, "/messages/{number}/corrections", Route::Correct, "format received"),
    write(Method::POST, "/messages/{number}/checked", Route::Check, "format received"),
    write(Method::POST, "/messages/{number}/undo", Route::Undo, "format received"),
    get("/count", Route::Count, with_filters!("before after")),
    get("/unplaced", Route::Unplaced, "limit"),
    Row { method: Method::POST, path: "/parse", route: Route::Parse, access: Access::Read, parameters: "format near" },
    get("/places", Route::Places, "name limit"),
    get("/lessons", Route::Lessons, ""),
    get("/lessons/places.csv", Route::LessonPlaces, ""),
    get("/lessons/ignore.txt", Route::LessonIgnore, ""),
    write(Method::DELETE, "/lessons/{id}", Route::Unlearn, ""),
    write(Method::POST, "/reparse", Route::Reparse, "name"),
    write(Method::DELETE, "/reparse", Route::StopReparsing, ""),
    get("/map/about", Route::MapAbout, ""),
    get("/map", Route::Map, "bbox zoom"),
    get("/tiles/{zoom}/{column}/{row}", Route::Tile, ""),
    get("/ogc", Route::Landing, "f"),
    get("/ogc/conformance", Route::Conformance, "f"),
    get("/ogc/collections", Route::Collections, "f"),
    get("/ogc/collections/{collection}", Route::Collection, "f"),
    get("/ogc/collections/{collection}/items", Route::Items, "f bbox datetime limit cursor"),
    get("/ogc/collections/{collection}/items/{feature}", Route::Item, "f"),
];

impl Row {
    /// What stands in `path` for each of its own segments in braces, if it fits.
    pub fn arguments<'p>(&self, path: &'p str) -> Option<Vec<&'p str>> {
        let path = path.strip_suffix('/').filter(|path| !path.is_empty()).unwrap_or(path);
        let pairs = || self.path.split('/').zip(path.split('/'));
        let fits = self.path.split('/').count() == path.split('/').count()
            && pairs().all(|(own, given)| own == given || own.starts_with('{'));
        fits.then(|| pairs().filter(|(own, _)| own.starts_with('{')).map(|(_, given)| given).collect())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use serde_json::Value;

    use super::*;

    #[test]
    fn the_openapi_file_has_just_these_routes_with_their_parameters_and_tokens() {
        let api: Value = serde_json::from_str(super::super::routes::OPENAPI).unwrap();
        let mut described = BTreeSet::new();
        for (path, operations) in api["paths"].as_object().unwrap() {
            for (method, operation) in operations.as_object().unwrap() {
                let parameters = operation["parameters"].as_array().into_iter().flatten();
                let parameters =
                    parameters.map(|one| one["$ref"].as_str().map_or(one, |at| api.pointer(&at[1..]).unwrap()));
                let names = parameters.filter(|one| one["in"] == "query").map(|one| one["name"].as_str().unwrap());
                let writes = operation["security"].to_string().contains("writeToken");
                described.insert((path.as_str(), method.to_uppercase(), BTreeSet::from_iter(names), writes));
            }
        }
        let served = ROUTES.iter().map(|row| {
            (row.path, row.method.to_string(), row.parameters.split_whitespace().collect(), row.access == Access::Write)
        });
        assert_eq!(Vec::from_iter(described.symmetric_difference(&served.collect())), Vec::<&_>::new());
    }
}
