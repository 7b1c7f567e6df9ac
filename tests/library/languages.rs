//! Text in languages other than English.

use toposift::{Engine, Mention, MentionKind, NameMatch};

use crate::support::{ENGINE, data, parse, parse_with, point, texts};

/// Each mention as its text and its place's country.
fn countries(mentions: &[Mention]) -> Vec<String> {
    let country = |mention: &Mention| mention.place().and_then(|place| place.country).unwrap_or("?").to_owned();
    mentions.iter().map(|mention| format!("{} {}", mention.text(), country(mention))).collect()
}

#[track_caller]
fn assert_each_gives(cases: &[(&str, &[&str])]) {
    let failures = cases.iter().map(|&(text, wanted)| (text, countries(&parse(text)), wanted));
    let failures = failures.filter(|(_, found, wanted)| found != wanted);
    assert_eq!(String::from_iter(failures.map(|(text, found, _)| format!("{text}: {found:?}\n"))), "");
}

#[test]
fn each_language_is_read_with_no_flag() {
    assert_each_gives(&[
        ("وصلت قافلة الإغاثة إلى حمص صباح اليوم قادمة من لبنان", &["حمص SY", "لبنان LB"]),
        ("গতকাল রাতে খুলনায় ভারী বৃষ্টি হয়েছে।", &["খুলনায় BD"]),
        ("昨天晚上成都下了一场大雨。", &["成都 CN"]),
        ("Selon Marie Dupont, deux écoles de Carcassonne resteront fermées demain.", &["Carcassonne FR"]),
        ("कल रात पटना में तेज़ बारिश हुई।", &["पटना IN"]),
        ("Warga Cianjur masih tidur di tenda, kata Budi Santoso.", &["Cianjur ID"]),
        ("きのうの夜、鹿児島で雪が降りました。", &["鹿児島 JP"]),
        ("हिजो पोखरामा ठूलो असिना पर्‍यो।", &["पोखरामा NP"]),
        ("Segundo João Pereira, as escolas de Blumenau não abrem amanhã.", &["Blumenau BR"]),
        ("По словам Ирины Беловой, школы в Хабаровске завтра не откроются.", &["Хабаровске RU"]),
        ("Según Ana Ruiz, las escuelas de Cochabamba no abrirán mañana.", &["Cochabamba BO"]),
        ("เมื่อคืนนี้มีฝนตกหนักที่ภูเก็ต", &["ภูเก็ต TH"]),
        ("Ayşe Demir'e göre Malatya'da okullar yarın açılmayacak.", &["Malatya'da TR"]),
        ("Mvua kubwa imenyesha mjini Dodoma jana usiku.", &["Dodoma TZ"]),
        ("Malakas ang ulan sa Tacloban kagabi.", &["Tacloban PH"]),
        ("За словами Ірини Бойко, школи у Львові завтра не працюватимуть.", &["Львові UA"]),
        ("Lekòl yo pap louvri demen nan Jacmel, se sa majistra a di.", &["Jacmel HT"]),
    ]);
}

/// Listed so that a model which mends one is noticed. They should give Mwanza in Tanzania, and Legazpi in the Philippines.
#[test]
fn known_failures_in_the_languages_without_labels() {
    assert_each_gives(&[
        ("Shule za Mwanza hazitafunguliwa kesho, alisema Juma Hamisi.", &[]),
        ("Hindi magbubukas ang mga paaralan sa Legazpi bukas, sabi ni Jose Reyes.", &["Legazpi ?"]),
    ]);
}

#[test]
fn languages_may_be_mixed_in_one_message() {
    assert_each_gives(&[
        (
            "Two boats have left Khulna with the mayor. Les routes vers Marseille sont toujours fermées. Школы в Омске открыты.",
            &["Khulna BD", "Marseille FR", "Омске RU"],
        ),
        ("The team is flying from Osaka to 札幌 tonight.", &["Osaka JP", "札幌 JP"]),
    ]);
}

#[test]
fn a_script_that_no_network_reads_is_matched_against_large_towns() {
    assert_each_gives(&[("Βρέχει από το πρωί στη Θεσσαλονίκη.", &["Θεσσαλονίκη GR"])]);
}

#[test]
fn a_model_that_reads_only_english_still_matches_other_scripts() {
    let engine = Engine::builder().model(data("v1.model")).build().unwrap();
    assert!(
        texts(&parse_with(&engine, "Снова дождь, Новосибирск ждёт паводка.", &Default::default()))
            .contains(&"Новосибирск")
    );
}

#[test]
fn lookup_takes_off_endings_attached_words_and_common_nouns() {
    for (name, wanted) in [
        ("Харкові", "Kharkiv"),
        ("Празі", "Prague"),
        ("Орле", "Orël"),
        ("Kars'ta", "Kars"),
        ("Sana'a", "Sana"),
        ("Нижнем Новгороде", "Nizhniy Novgorod"),
        ("Афинах", "Athens"),
        ("وبحلب", "Aleppo"),
        ("للقاهره", "Cairo"),
        ("काठमाडौंबाट", "Kathmandu"),
        ("জাপানের", "Japan"),
        ("Trabzon'dan", "Trabzon"),
        ("ciudad de Tarija", "Tarija"),
        ("ประเทศลาว", "Laos"),
        ("Ujerumani", "Germany"),
        ("Costa do Marfim", "Ivory Coast"),
    ] {
        let first = ENGINE.lookup(name).first().map(|(place, fit)| (place.name, *fit));
        assert!(
            first.is_some_and(|(found, fit)| found.starts_with(wanted) && fit == NameMatch::Exact),
            "{name}: {first:?}"
        );
    }
}

#[test]
fn an_address_keeps_inside_its_larger_parts() {
    for (address, lat, lon) in
        [("北京市朝阳区", 39.9, 116.4), ("愛知県名古屋市港区", 35.1, 136.9), ("広島県府中市", 34.6, 133.2)]
    {
        let places = ENGINE.lookup(address);
        let is_near = |(place, _): &(toposift::Place, NameMatch)| place.point.distance_km(point(lat, lon)) < 60.0;
        assert!(!places.is_empty() && places.iter().all(is_near), "{address}: {places:?}");
    }
}

#[test]
fn a_city_is_placed_under_an_inflected_or_foreign_name() {
    assert_each_gives(&[("Пожар в Смоленске", &["Смоленске RU"]), ("Van'da deprem oldu", &["Van'da TR"])]);
}

#[test]
fn a_short_name_in_another_script_is_no_misspelling_of_a_far_one() {
    for name in ["米猫", "กทฮ", "Кнш", "المنيط"] {
        assert!(ENGINE.lookup(name).iter().all(|(_, fit)| *fit != NameMatch::Fuzzy), "{name}");
    }
}

#[test]
fn offsets_are_read_in_french_spanish_and_portuguese() {
    for (text, anchor, bearing, km) in [
        ("El epicentro estuvo a 12 km al norte de Arequipa.", "Arequipa", 0.0, 12.0),
        ("Fue a 4,5 kilómetros al suroeste de la ciudad de Tarija.", "Tarija", 225.0, 4.5),
        ("Ocurrió a 1.200 metros al este de Cuenca, Ecuador.", "Cuenca", 90.0, 1.2),
        ("Le feu a pris à 8 kilomètres à l'ouest d'Avignon.", "Avignon", 270.0, 8.0),
        ("Une fuite à 1 500 m au sud de Lyon.", "Lyon", 180.0, 1.5),
        ("Un séisme à 30 km au nord-est de Grenoble.", "Grenoble", 45.0, 30.0),
        ("O acidente foi a 20 quilômetros ao sul de Curitiba.", "Curitiba", 180.0, 20.0),
        ("Tremor a 15 km a noroeste de Évora.", "Évora", 315.0, 15.0),
    ] {
        let mentions = parse(text);
        let offset = mentions.iter().find(|mention| mention.kind() == MentionKind::Offset).and_then(Mention::place);
        let from = mentions.iter().find(|mention| mention.text() == anchor).and_then(Mention::place);
        let (offset, from) = offset.zip(from).unwrap_or_else(|| panic!("{text}: {mentions:?}"));
        let (east, north) = f64::to_radians(bearing).sin_cos();
        let degrees = km / 111.195;
        let (lat, lon) = (from.point.lat(), from.point.lon());
        let wanted = point(lat + degrees * north, lon + degrees * east / lat.to_radians().cos());
        assert!(offset.point.distance_km(wanted) < 0.2, "{text}: {offset:?}");
    }
    for text in ["Caminaron 12 km a su casa de Arequipa.", "Un séisme à 2,500 km au sud de Lyon."] {
        assert!(parse(text).iter().all(|mention| mention.kind() == MentionKind::Name), "{text}");
    }
}

#[test]
fn coordinates_are_read_in_the_digits_of_other_scripts() {
    for text in [
        "الموقع ٢٧٫٧١٧٢، ٨٥٫٣٢٤٠",
        "स्थान २७.७१७२, ८५.३२४०",
        "অবস্থান ২৭.৭১৭২°N ৮৫.৩২৪০°E",
        "พิกัด ๒๗.๗๑๗๒, ๘๕.๓๒๔๐",
        "位置 ２７．７１７２，８５．３２４０",
    ] {
        let found = parse(text).into_iter().find(|mention| mention.kind() == MentionKind::Coordinate);
        let at = found.and_then(|mention| mention.place()).map(|place| place.point);
        assert!(at.is_some_and(|at| at.distance_km(point(27.7172, 85.324)) < 0.001), "{text}: {at:?}");
    }
    assert!(parse("मूल्य १२.५, १४.७५").iter().all(|mention| mention.kind() != MentionKind::Coordinate));
}

#[test]
fn a_town_that_opens_a_short_message_is_found() {
    assert_each_gives(&[("Chico is cut off.", &["Chico US"]), ("Derby is cut off.", &["Derby GB"])]);
}
