//! Feeds in and maps out, through the real binary. The samples are model-written look-alikes of real feeds.

mod alerts;
mod chats;
mod cuts;
#[path = "../folder/mod.rs"]
mod folder;
mod fuzz;
mod json;
mod limits;
mod maps;
#[cfg(feature = "office")]
mod office;
mod postcard;
mod radio;
mod shapes;
mod tables;
mod weather;
mod xml;

const SAMPLES: [(&str, &str); 6] = [
    ("alert.cap", include_str!("samples/alert.cap")),
    ("news.rss", include_str!("samples/news.rss")),
    ("index.atom", include_str!("samples/index.atom")),
    ("survey.csv", include_str!("samples/survey.csv")),
    ("events.geojson", include_str!("samples/events.geojson")),
    ("reports.jsonl", include_str!("samples/reports.jsonl")),
];

fn with_samples() -> folder::Folder {
    let folder = folder::Folder::new();
    for (name, content) in SAMPLES {
        folder.write(name, content);
    }
    folder
}

fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn latin1(text: &str) -> Vec<u8> {
    text.chars().map(|c| u8::try_from(c).unwrap()).collect()
}
