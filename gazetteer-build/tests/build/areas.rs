//! Countries and divisions: their names, their members and their sizes.

use toposift::PointSource;

use crate::support::*;

fn country_file() -> String {
    rows(&[
        "1;Republic of Vale;;10;10;A.PCLI;VL.00;900000",
        "2;Provincia de Norte;;11;10;A.ADM1;VL.01;0",
        "3;Hill District;;11;10;A.ADM2;VL.01.H;0",
        "4;Springs;;11;10;P.PPL;VL.01.H;0",
        "5;Springs;;9;10;P.PPL;VL.77.Q;5000",
    ])
}

#[test]
fn a_country_file_alone_names_and_contains_its_places() {
    let folder = Folder::new().with("VL.txt", country_file());
    folder.build("VL.txt");
    let engine = folder.engine();
    let areas: Vec<_> = named(&engine, "Springs").iter().map(|place| (place.admin1, place.admin2)).collect();
    assert_eq!(areas, [(None, None), (Some("Provincia de Norte"), Some("Hill District"))]);
    assert_eq!(ids_named(&engine, "Springs, Hill"), [4]);
    folder.build("VL.txt --classes P");
    assert_eq!(named(&folder.engine(), "Springs")[1].admin2, Some("Hill District"));
}

#[test]
fn the_code_tables_give_short_names_and_a_countrys_size() {
    let folder = Folder::new()
        .with("VL.txt", country_file())
        .with("admin1", "VL.01\tUplands\tUplands\t2\n")
        .with("admin2", "VL.77.Q\tQuarry\tQuarry\t99\n")
        .with("countries", country_info("VL", "VAE", "Valeland", 31_415, "en", 1));
    assert_eq!(folder.build("VL.txt admin1 admin2 countries").count("airport and other codes"), 1);
    let engine = folder.engine();
    let springs = named(&engine, "Springs");
    assert_eq!((springs[0].admin2, springs[1].admin1), (Some("Quarry"), Some("Uplands")));
    assert_eq!(ids_named(&engine, "Uplands"), [2]);
    // A disc of its area has a radius of 100 km, and a country reaches further than that.
    assert_eq!(named(&engine, "Valeland")[0].radius_km, 175.0);
}

#[test]
fn the_hierarchy_fills_in_only_codes_that_are_missing_and_certain() {
    let orphans = rows(&[
        "10;Quarter;;11;10;P.PPLX;VL;0",
        "11;Township;;11;10;P.PPL;VL.00;0",
        "12;Elsewhere;;11;10;P.PPL;VL.02;0",
        "13;Straddler;;11;10;P.PPL;VL;0",
        "14;Resort;;11;10;P.PPL;VL;0",
        "15;Circle;;11;10;P.PPL;VL;0",
    ]);
    let links = "11\t10\t\n3\t11\tADM\n3\t12\tADM\n3\t13\t\n5\t13\t\n3\t14\ttourism\n15\t15\t\n";
    let folder = Folder::new().with("VL.txt", country_file() + &orphans).with("hierarchy.txt", links);
    folder.build("VL.txt hierarchy.txt");
    let engine = folder.engine();
    let in_hill = |name| named(&engine, name)[0].admin2 == Some("Hill District");
    assert_eq!(["Quarter", "Township"].map(in_hill), [true; 2]);
    assert_eq!(["Elsewhere", "Straddler", "Resort", "Circle"].map(in_hill), [false; 4]);
}

#[test]
fn a_division_is_as_wide_as_its_members_lie_despite_an_outlier_and_the_antimeridian() {
    let mut places = rows(&[
        "1;Dateline;;0;180;A.ADM1;FJ.01;0",
        "2;Unplaced;;0;180;A.ADM2;FJ.01.A;0",
        "3;Miscoded;;50;0;P.PPL;FJ.01;0",
    ]);
    // Half a degree is 55.6 km.
    places.extend((10..30).map(|id| row(&format!("{id};Village;;0;{};P.PPL;FJ.01;0", [179.5, -179.5][id % 2]))));
    let dated = row("2;Unplaced;;0.1;179;A.ADM2;FJ.01.A;0").replace('\n', "2020-01-01\n");
    let folder =
        Folder::new().with("FJ.txt", places).with("derived", "2\tascii=folded,point=parent\n").with("dated", dated);
    folder.build("FJ.txt derived");
    let engine = folder.engine();
    let (parent, child) = (named(&engine, "Dateline")[0], named(&engine, "Unplaced")[0]);
    assert_eq!((parent.radius_km, parent.point_source), (64.0, PointSource::Own));
    assert_eq!((child.radius_km, child.point_source), (64.0, PointSource::Parent));
    folder.build("FJ.txt derived dated");
    assert_eq!(named(&folder.engine(), "Unplaced")[0].point_source, PointSource::Own);
}
