//! `toposift eval` and `toposift compare`, on model-written look-alikes of the published corpora.
#![cfg(feature = "cli")]

mod folder;

use std::io::Write;

use folder::{Folder, assert_near};
use serde_json::{Value, json};

/// A degree of a great circle.
const DEGREE_KM: f64 = 111.195;

/// Each toponym is given by its words, which are sought in order, and its other fields.
fn document(id: &str, text: &str, toponyms: &[(&str, Value)]) -> Value {
    let mut from = 0;
    let toponyms = toponyms.iter().map(|(words, fields)| {
        let start = from + text[from..].find(words).unwrap();
        from = start + words.len();
        let mut toponym = json!({"start": start, "end": from, "text": words});
        toponym.as_object_mut().unwrap().extend(fields.as_object().cloned().unwrap_or_default());
        toponym
    });
    json!({"id": id, "text": text, "toponyms": toponyms.collect::<Vec<_>>()})
}

fn lines(documents: &[Value]) -> String {
    documents.iter().map(|document| format!("{document}\n")).collect()
}

fn at(lat: f64, lon: f64) -> Value {
    json!({"lat": lat, "lon": lon})
}

const STORY: &str = "Café owners in Lima, Quito and Cusco told Chile that Kenyan aid reached Ayacucho Province. Hope.";

/// Six gold toponyms. The predictions have four exactly (0, 1 and 10 degrees out, and one by id), one in part and one extra.
fn story() -> Folder {
    let gold = [
        ("Lima", json!({"lat": -12, "lon": -77, "type": "Literal"})),
        ("Quito", json!({"lat": 0, "lon": -78, "type": "Literal"})),
        ("Cusco", json!({"lat": -13, "lon": -72, "type": "Literal"})),
        ("Chile", json!({"lat": -30, "lon": -71, "geonameid": 3895114, "type": "Metonymic"})),
        ("Kenyan", json!({"type": "Non_Literal_Modifier", "confidence": 3})),
        ("Ayacucho Province", json!({"lat": -14, "lon": -74, "type": "Literal"})),
    ];
    let predicted = [
        ("Lima", json!({"lat": -12, "lon": -77, "literal": true, "confidence": 1.0})),
        ("Quito", json!({"lat": 1, "lon": -78, "literal": true, "confidence": 0.9})),
        ("Cusco", json!({"lat": -3, "lon": -72, "literal": true, "confidence": 0.95})),
        ("Chile", json!({"lat": -40, "lon": -71, "geonameid": 3895114, "literal": true, "confidence": 0.6})),
        ("Ayacucho", json!({"lat": -14, "lon": -74, "literal": true, "confidence": 0.25})),
        ("Hope", json!({"literal": true, "confidence": 0.25})),
    ];
    let folder = Folder::new();
    folder.write("gold.jsonl", lines(&[document("a", STORY, &gold)]));
    folder.write("theirs.jsonl", lines(&[document("a", STORY, &predicted)]));
    folder
}

#[test]
fn every_metric_has_the_value_worked_out_by_hand() {
    let folder = story();
    let scores = folder.json("eval gold.jsonl --predictions theirs.jsonl --json --errors misses.jsonl");
    let (tagging, resolution) = (&scores["tagging"], &scores["resolution"]);
    assert_near(&tagging["f1"], 400.0 / 6.0, 1e-9);
    assert_near(&tagging["overlap"]["f1"], 500.0 / 6.0, 1e-9);
    assert_near(&tagging["two_label"]["f1"], 50.0, 1e-9);
    assert_eq!(tagging["types"]["literal"], json!({"gold": 4, "found": 3, "recall": 75.0}));
    assert_eq!(tagging["types"].as_object().unwrap().len(), 11);
    assert_near(&resolution["acc161"], 75.0, 1e-9);
    assert_near(&resolution["placed"], 60.0, 1e-9);
    assert_near(&resolution["mean_km"], 11.0 * DEGREE_KM / 4.0, 0.01);
    let area = DEGREE_KM.ln_1p() + (10.0 * DEGREE_KM).ln_1p() / 2.0;
    assert_near(&resolution["auc"], area / 3.0 / 20039_f64.ln(), 1e-6);
    assert_near(&scores["calibration"]["ece"], (0.85 + 0.4 + 0.5) / 6.0, 1e-9);
    assert_eq!([&scores["population_baseline"]["acc161"], &scores["population_baseline"]["placed"]], [100.0, 80.0]);

    let misses = std::fs::read_to_string(folder.path("misses.jsonl")).unwrap();
    let misses: Vec<Value> = misses.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let kinds: Vec<_> = misses.iter().map(|miss| &miss["error"]).collect();
    assert_eq!(kinds, ["misplaced", "usage", "missed", "boundary", "spurious"]);
    assert_eq!([&misses[0]["before"], &misses[0]["text"]], ["Café owners in Lima, Quito and ", "Cusco"]);

    let table = folder.run("eval gold.jsonl --predictions theirs.jsonl").out;
    for words in ["66.7", "population baseline", "world pack", "nothing declared", "metonymy"] {
        assert!(table.contains(words), "{table} lacks {words}");
    }
}

#[test]
fn a_system_that_only_tags_has_null_resolution_and_low_recall_is_warned_of() {
    let folder = story();
    let mut theirs = document("a", STORY, &[("Lima", json!({"lat": null, "lon": null})), ("", Value::Null)]);
    theirs["unplaced"] = json!(["St . Kitts", "St . Lucia"]);
    let scores = folder.write("tags.jsonl", lines(&[theirs])).json("eval gold.jsonl --predictions tags.jsonl --json");
    assert_eq!(scores["tagging"]["precision"], 25.0);
    for figure in ["placed", "acc161", "auc", "mean_km"] {
        assert_eq!(scores["resolution"].get(figure), Some(&Value::Null));
    }
    assert!(scores["warnings"][0].as_str().unwrap().contains("under 50%"));
}

#[test]
fn a_misspelt_type_is_warned_of() {
    let folder = story();
    let score = |label| {
        folder.write("typed.jsonl", folder.read("gold.jsonl").replace("Metonymic", label));
        folder.json("eval typed.jsonl --predictions theirs.jsonl --json")
    };
    assert_eq!(score(" metonymy ")["tagging"]["two_label"]["f1"], 50.0);
    assert!(score("Metonimic")["warnings"][0].as_str().unwrap().contains("1 of 6 toponyms have no known type"));
}

#[test]
fn unannotated_kinds_are_excused_for_the_corpus_that_declares_them() {
    let text = "Kenyans help #KeralaFloods, #Goa and Assam";
    let folder = Folder::new();
    let gold = lines(&[document("1", text, &[("Assam", Value::Null)])]);
    let all = ["Kenyans", "Kerala", "Goa", "Assam"].map(|words| (words, Value::Null));
    folder.write("one.jsonl", &gold).write("two.jsonl", &gold).write("p.jsonl", lines(&[document("1", text, &all)]));
    let both = "eval one.jsonl two.jsonl --predictions p.jsonl --predictions p.jsonl --json";
    let scores = folder.json(&format!("{both} --unannotated hashtags --unannotated two=adjectives"));
    let spurious = |scores: &Value| scores["tagging"]["false_positives"].clone();
    assert_eq!([&scores["corpora"][0], &scores["corpora"][1], &scores].map(spurious), [2, 1, 3]);
    assert_eq!(scores["corpora"][1]["unannotated"], json!(["adjectives", "hashtags"]));
    folder.assert_refuses(&format!("{both} --unannotated three=adjectives"), "none of one, two");
}

#[test]
fn each_publishers_format_scores_as_json_lines_does() {
    const TEXT: &str = "Müller & sons left Lima; Lima flooded.";
    let place = json!({"lat": "-12.04318", "lon": -77.02824, "geonameid": 3936456.0});
    let gold = lines(&[document("7", TEXT, &[("Lima", place.clone()), ("Lima", place)])]);
    let folder = Folder::new();
    folder.write("p.jsonl", lines(&[document("7", TEXT, &[("Lima", at(-11.0, -77.0)), ("Lima", at(40.7, -84.1))])]));
    let mut zipped = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    zipped.write_all(format!("\u{feff}{}\r\n\r\n", gold.trim()).as_bytes()).unwrap();
    folder.write("gold.jsonl", gold).write("gold.jsonl.gz", zipped.finish().unwrap());

    let text = "<text>M&#252;ller &amp; sons <![CDATA[left Lima;]]> Lima flooded.</text>";
    let point = "<lat>-12.04318</lat><lon>-77.02824</lon>";
    let each = |tag: &str, starts: &[usize], rest: &str| -> String {
        starts.iter().map(|at| format!("<{tag}><start>{at}</start><end>{}</end>{rest}</{tag}>", at + 4)).collect()
    };
    let article = |id: &str, list: &str, entries: String| {
        format!("<articles><article {id}>{text}<{list}>{entries}</{list}></article></articles>")
    };
    let lgl = format!(r#"<phrase>Lima</phrase><gaztag geonameid="3936456"><name>Lima Town</name>{point}</gaztag>"#);
    folder.write("lgl.xml", article(r#"docid="7""#, "toponyms", each("toponym", &[19, 25], &lgl)));
    // The drifted one is nearer to the first "Lima", which is taken. The third has none left.
    folder.write("drifted.xml", article(r#"docid="7""#, "toponyms", each("toponym", &[21, 19, 30], &lgl)));
    let gwn = "<extractedName>Lima</extractedName><latitude>-12.04318</latitude><longitude>-77.02824</longitude>";
    let other = each("toponym", &[9], "<extractedName>sons</extractedName><type>Non_Lit_Expression</type>");
    folder.write("gwn.xml", article(r#"file="7""#, "toponyms", each("toponym", &[25, 19], gwn) + &other));
    let location = format!("<name>Lima</name>{point}<page>Lima</page>");
    let nested = each("location", &[26], &(each("location", &[20], &location) + &location));
    folder.write("virus.xml", article("", "locations", nested));
    let indices = format!("<toponymIndices>{}</toponymIndices>", each("toponym", &[19, 25], ""));
    let page = format!(r#"<page number="7"><toponymName>Lima</toponymName>{text}{indices}{point}</page>"#);
    folder.write("wiktor.xml", format!("<WikToR>{page}</WikToR>"));
    folder.write("brat/7.txt", format!("TITLE: Flood LINK: none\n{TEXT}")).write(
        "brat/7.ann",
        "T1\tLiteral 43 47\tLima\n#1\tAnnotatorNotes T1\t3936456\rT3\tNon_Toponym 33 37\tsons\n\
         T2\tLiteral 49 53\tLima\r\n#2\tAnnotatorNotes T2\t-12.04318,  -77.02824\r\n",
    );

    let score = |gold: &str| folder.json(&format!("eval {gold} --predictions p.jsonl --json"));
    let expected = score("gold.jsonl")["resolution"]["mean_km"].as_f64().unwrap();
    for (gold, moved, dropped) in [
        ("gold.jsonl.gz", 0, 0),
        ("lgl.xml", 0, 0),
        ("drifted.xml", 1, 1),
        ("gwn.xml", 0, 0),
        ("virus.xml", 2, 0),
        ("wiktor.xml", 0, 0),
        ("brat", 0, 0),
    ] {
        let scores = score(gold);
        assert_eq!([&scores["tagging"]["f1"], &scores["resolution"]["placed"]], [100.0, 50.0], "{gold}");
        assert_near(&scores["resolution"]["mean_km"], expected, 0.01);
        assert_eq!([&scores["corpora"][0]["moved"], &scores["corpora"][0]["dropped"]], [moved, dropped], "{gold}");
    }
}

#[test]
fn warns_where_a_brat_id_does_not_give_the_corpus_own_point() {
    let folder = Folder::new();
    let annotations = "T1\tLiteral 0 6\tCanada\n#1\tNote T1\t6251999\nT2\tLiteral 7 11\tLima\n#2\tNote T2\t1\n";
    let scores = folder.write("brat/a.txt", "Canada Lima").write("brat/a.ann", annotations).json("eval brat --json");
    for (index, cause) in ["the gazetteer lacks", "is a wide area's"].into_iter().enumerate() {
        assert!(
            scores["warnings"][index].as_str().unwrap().contains(&format!("1 toponyms have only an id, which {cause}"))
        );
    }
}

#[test]
fn input_that_does_not_match_is_an_error_and_never_a_score() {
    let folder = story();
    let good = document("a", STORY, &[]);
    let textless = |start: usize| json!({"id": "a", "toponyms": [{"start": start, "end": start + 4, "text": "Lima"}]});
    for (predictions, cause) in [
        (lines(&[document("b", STORY, &[])]), "none with the same id"),
        (lines(&[good.clone(), document("b", STORY, &[])]), "--allow-extra"),
        (lines(&[good.clone(), good.clone()]), "p.jsonl:2: a second document"),
        (lines(&[document("a", "Café shut", &[])]), "does not match the gold's, from byte 6"),
        (lines(&[textless(15)]), "offsets are UTF-8 bytes"),
        (lines(&[textless(900)]), "outside the text"),
        (lines(&[document("a", STORY, &[("Lima", at(-97.0, 0.0))])]), "not a position"),
        (lines(&[document("a", STORY, &[("Lima", json!({"confidence": 90}))])]), "between 0 and 1"),
        (format!("{good}\n{{\"id\": "), "p.jsonl:2"),
        (String::new(), "p.jsonl: the file is empty"),
    ] {
        folder.write("p.jsonl", predictions).assert_refuses("eval gold.jsonl --predictions p.jsonl", cause);
    }
    folder.assert_refuses("compare gold.jsonl theirs.jsonl p.jsonl", "empty");
    folder.write("p.jsonl", lines(&[document("b", "", &[]), textless(16)]));
    assert_eq!(
        folder.json("eval gold.jsonl --predictions p.jsonl --allow-extra --json")["tagging"]["precision"],
        100.0
    );
    for (gold, cause) in [
        (" \n".into(), "empty"),
        (lines(&[good]), "no toponyms"),
        ("id,text".into(), "expected JSON Lines"),
        ("<articles>\n<article><text>".into(), "bad:2: the file ends inside"),
        ("<articles/>".into(), "no <article>"),
        ("<a>".repeat(100_000), "limit of 64"),
    ] {
        folder.write("bad", gold).assert_refuses("eval bad", cause);
    }
    folder.assert_refuses("eval gold.jsonl --errors ./gold.jsonl", "overwrite");
    folder.assert_refuses("eval gold.jsonl --home-by domain", "has \"domain\"");
}

#[test]
fn the_engine_is_scored_as_its_saved_predictions_are() {
    let text = "Floods closed roads in Nairobi and in Mombasa, said <script>Zzyzzva</script>.";
    let gold = [("Nairobi", at(-1.28, 36.82)), ("Mombasa", at(-4.05, 39.66)), ("said", at(0.0, 9.0))];
    let folder = Folder::new();
    folder.write("gold.jsonl", lines(&[document("<b>", text, &gold)]));
    let run = folder.json("eval gold.jsonl --json --save-predictions saved.jsonl --report report.html");
    let again = folder.json("eval gold.jsonl --json --predictions saved.jsonl");
    assert_eq!([&run["tagging"]["true_positives"], &run["resolution"]["resolved"]], [2, 2]);
    assert_eq!(run["resolution"]["acc161"], 100.0);
    for part in ["tagging", "resolution", "population_baseline", "calibration"] {
        assert_eq!(run[part], again[part]);
    }
    assert_eq!(folder.json("eval gold.jsonl --json --oracle-spans")["tagging"]["true_positives"], 3);

    let page = std::fs::read_to_string(folder.path("report.html")).unwrap();
    assert!(page.contains("Log-error curve") && page.contains("Reliability plot"));
    assert!(page.contains("<mark>said</mark> &lt;script&gt;") && page.contains("gold &lt;b&gt;"));
    assert!(!page.contains("<script") && !page.contains("http:") && !page.contains("https:"));
}

#[test]
fn the_page_explains_its_figures_and_adds_its_lists_up_to_its_tables() {
    let (text, point) = ("Rain in New York, Lima, Quito and Cusco today.", at(0.0, 0.0));
    let spans = |names: &[&str]| {
        lines(&[document("1", text, &Vec::from_iter(names.iter().map(|&name| (name, point.clone()))))])
    };
    let folder = Folder::new();
    folder.write("gold.jsonl", spans(&["New York", "Lima", "Quito", "Cusco"]));
    folder.write("theirs.jsonl", spans(&["York", "Lima", "today"]));
    let tagging = &folder.json("eval gold.jsonl --json --predictions theirs.jsonl --report report.html")["tagging"];
    assert_eq!([&tagging["false_negatives"], &tagging["false_positives"]], [3, 2]);
    let page = folder.read("report.html");
    for words in [
        "2 gold toponyms overlap no prediction. With the 1 wrong boundaries, they are the 3 under Missed",
        "1 predictions stand for no gold toponym. With the 1 wrong boundaries, they are the 2 under Spurious",
        "Precision is the percentage",
        "Acc@161 is the percentage",
    ] {
        assert!(page.contains(words), "{words}");
    }
}

#[test]
fn a_home_area_comes_from_the_sources_other_documents_only() {
    let article = |id, domain: &str, name, point| {
        let mut article = document(id, &format!("A fire broke out in {name} on Monday."), &[(name, point)]);
        article["domain"] = domain.into();
        article
    };
    let folder = Folder::new();
    let paris = article("1", "east-texas", "Paris", at(33.66, -95.56));
    for (domain, homes, placed) in [("east-texas", 2, 100.0), ("another", 0, 50.0)] {
        folder.write("gold.jsonl", lines(&[paris.clone(), article("2", domain, "Honey Grove", at(33.58, -95.91))]));
        let scores = folder.json("eval gold.jsonl --oracle-spans --home-by domain --json");
        assert_eq!(scores["corpora"][0]["documents_with_home"], homes);
        assert_eq!(scores["resolution"]["placed"], placed);
    }
}

#[test]
fn alignment_moves_a_point_to_its_nearest_namesake() {
    let folder = Folder::new();
    let marsh = |place| lines(&[document("1", "Great Marsh", &[("Great Marsh", place)])]);
    folder.write("gold.jsonl", marsh(at(10.0, 20.0))).write("p.jsonl", marsh(at(12.0, 21.0)));
    folder.write("own.csv", "name,lat,lon\nGreat Marsh,30,21\nGreat Marsh,10,20\nOther Marsh,12,21");
    let placed =
        |rest: &str| folder.json(&format!("eval --places own.csv --json {rest}"))["resolution"]["placed"].clone();
    assert_eq!(placed("gold.jsonl --predictions p.jsonl"), 0.0);
    assert_eq!(placed("--align gold.jsonl --predictions p.jsonl"), 100.0);
    assert_eq!(placed("--align=gold p.jsonl --predictions gold.jsonl"), 100.0);
}

#[test]
fn compare_pairs_the_right_items_in_each_test() {
    let corpus = |toponyms: &dyn Fn(u8) -> Vec<(&'static str, Value)>| {
        lines(&Vec::from_iter((0..6).map(|n| document(&n.to_string(), "Lima Quito Hope", &toponyms(n)))))
    };
    let (lima, quito) = (|lat| ("Lima", at(lat, 0.0)), || ("Quito", Value::Null));
    let folder = Folder::new();
    folder.write("gold.jsonl", corpus(&|_| vec![lima(0.0), quito()]));
    folder.write("a.jsonl", corpus(&|n| vec![lima(0.0), if n == 5 { ("Hope", Value::Null) } else { quito() }]));
    folder.write("b.jsonl", corpus(&|n| [lima(f64::from(n + 1))].into_iter().chain((n >= 4).then(quito)).collect()));
    let tests = folder.json("compare gold.jsonl a.jsonl b.jsonl --folds 3 --json");
    let counts = |test: &str| ["both", "only_a", "only_b", "neither"].map(|cell| tests[test][cell].clone());
    assert_eq!([counts("mcnemar"), counts("mcnemar_with_spurious")], [[7, 4, 1, 0], [7, 4, 2, 0]]);
    assert_near(&tests["mcnemar"]["p_exact"], 0.375, 1e-9);
    assert!(tests["warnings"][0].as_str().unwrap().contains("under 25"));
    assert_near(&tests["wilcoxon"]["z"], -2.2013981571160284, 1e-9);
    assert_eq!(tests["t_test"]["f1"]["a"], json!([100.0, 100.0, 75.0]));
    // The differences are 100/3, 100/3 and -25.
    assert_near(&tests["t_test"]["f1"]["t"], 5.0 / 7.0, 1e-9);

    let same = folder.run("compare gold.jsonl a.jsonl a.jsonl");
    assert!(same.status == 0 && same.out.contains("Wilcoxon") && !same.out.contains("NaN"), "{}", same.out);
}

#[test]
fn counts_add_up_for_any_spans() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut corpus = || -> Vec<Vec<(usize, usize)>> {
        let mut spans = || {
            let starts = Vec::from_iter((0..30).filter(|_| random.u8(..4) == 0));
            starts.into_iter().map(|start| (start, start + random.usize(1..4))).collect()
        };
        (0..200).map(|_| spans()).collect()
    };
    let (gold, predicted) = (corpus(), corpus());
    let folder = Folder::new();
    for (name, corpus) in [("gold.jsonl", &gold), ("p.jsonl", &predicted)] {
        let documents = corpus.iter().enumerate().map(|(id, spans)| {
            let toponyms = Vec::from_iter(spans.iter().rev().map(|(start, end)| json!({"start": start, "end": end})));
            json!({"id": id, "text": "x".repeat(40), "toponyms": toponyms})
        });
        folder.write(name, lines(&documents.collect::<Vec<_>>()));
    }
    let tagging = &folder.json("eval gold.jsonl --predictions p.jsonl --json")["tagging"];
    let shared =
        gold.iter().zip(&predicted).flat_map(|(gold, theirs)| gold.iter().filter(|span| theirs.contains(span)));
    assert_eq!(tagging["true_positives"], shared.count());
    for score in [tagging, &tagging["overlap"]] {
        let with =
            |errors: &str| (score["true_positives"].as_u64().unwrap() + score[errors].as_u64().unwrap()) as usize;
        assert_eq!([with("false_negatives"), with("false_positives")], [gold.concat().len(), predicted.concat().len()]);
    }
}
