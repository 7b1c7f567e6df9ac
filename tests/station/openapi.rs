//! Holds the server's answers to its OpenAPI file. A test beside the table of routes holds the list of them.

use serde_json::{Value, json};

use crate::folder::Folder;

fn resolved<'a>(api: &'a Value, part: &'a Value) -> &'a Value {
    part["$ref"].as_str().map_or(part, |pointer| api.pointer(&pointer[1..]).unwrap())
}

/// It knows just the keywords that the file uses.
fn fits(api: &Value, schema: &Value, value: &Value) -> bool {
    let schema = resolved(api, schema);
    let listed = |keyword: &str| schema[keyword].as_array().into_iter().flatten();
    let field_fits = |(name, field): (&String, &Value)| {
        schema["properties"].get(name).or(schema.get("additionalProperties")).is_none_or(|own| fits(api, own, field))
    };
    let has_type = match (schema["type"].as_str(), value) {
        (_, Value::Null) => return schema["nullable"] == true,
        (None, _) | (Some("string"), Value::String(_)) | (Some("boolean"), Value::Bool(_)) => true,
        (Some("number"), _) => value.is_number(),
        (Some("integer"), _) => value.is_i64(),
        (Some("array"), Value::Array(items)) => items.iter().all(|item| fits(api, &schema["items"], item)),
        (Some("object"), Value::Object(fields)) => fields.iter().all(field_fits),
        _ => false,
    };
    has_type
        && listed("required").all(|name| value.get(name.as_str().unwrap()).is_some())
        && listed("allOf").all(|part| fits(api, part, value))
        && (schema.get("enum").is_none() || listed("enum").any(|allowed| allowed == value))
}

#[test]
fn every_operation_answers_as_it_is_described() {
    let folder = Folder::new();
    folder.write("station.toml", "[[watch-area]]\nname = 'Here'\nplace = 'Kisumu'\ncommand = ['false']\n");
    crate::tiles::write_mbtiles(&folder);
    let station = folder.watch("--config station.toml --tiles map.mbtiles");
    station.keep("Floods in Kisumu, London and Zorbavale");
    station.correct(1, "London", json!({"lat": 1, "lon": 2}), true);
    let api = station.get("/openapi.json");
    assert!(!fits(
        &api,
        &json!({"$ref": "#/components/schemas/Message"}),
        &station.post("/parse", json!({"text": ""})).json()
    ));

    let examples = json!({
        "number": 1, "id": 1, "zoom": 1, "column": 1, "row": 0, "collection": "all", "feature": "1-0",
        "char_start": 10, "char_end": 16, "name": "Kisumu", "bbox": "34,-1,35,0",
        "text": "Fire in Nakuru", "place": null, "checked": true,
    });
    for (template, operations) in api["paths"].as_object().unwrap() {
        for (method, operation) in operations.as_object().unwrap() {
            let mut path = format!("{template}?");
            for parameter in operation["parameters"].as_array().into_iter().flatten().map(|one| resolved(&api, one)) {
                let name = parameter["name"].as_str().unwrap();
                let Some(value) = examples.get(name).map(|value| value.to_string().replace('"', "")) else { continue };
                match parameter["in"].as_str() {
                    Some("path") => path = path.replace(&format!("{{{name}}}"), &value),
                    _ if name != "text" => path += &format!("{name}={value}&"),
                    _ => {}
                }
            }
            let required = operation["requestBody"]["content"]["application/json"]["schema"]["required"].as_array();
            let names = required.into_iter().flatten().map(|name| name.as_str().unwrap());
            let body = Value::from_iter(names.map(|name| (name, examples[name].clone()))).to_string();
            let line = format!("{} {path}", method.to_uppercase());
            for (line, is_refused) in [(line.clone(), false), (line + "unknown=1", template != "/")] {
                let reply = station.request(&line, &["Content-Type: application/json"], body.as_bytes());
                assert_eq!(reply.status >= 400, is_refused, "{line}: {}", reply.body);
                let status = if is_refused { "default".into() } else { reply.status.to_string() };
                let content = &resolved(&api, &operation["responses"][status])["content"];
                let given = reply.head.split_once("content-type: ").unwrap().1.split([';', '\r']).next().unwrap();
                let schema = &content[if given.starts_with("image/") { "image/*" } else { given }]["schema"];
                assert!(schema.is_object(), "{line}: {given}");
                assert!(!given.ends_with("json") || fits(&api, schema, &reply.json()), "{line}: {}", reply.body);
            }
        }
    }
}
