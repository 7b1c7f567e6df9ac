//! Damaged and foreign files give errors, never panics or wrong answers.

use std::fs;
use std::path::Path;

use toposift::internals::{self, Content};
use toposift::{Defect, Engine, EngineBuilder, Error, FileInfo, Options};

use crate::support::{data, labels, parse_with};

const TEXT: &str = "We are in Kalama, heading to Port Ember then Lower Tamsa.";

fn with(pack: &Path, model: &Path) -> EngineBuilder {
    Engine::builder().without_world().gazetteer(pack).model(model)
}

fn defect(builder: EngineBuilder, file: &Path) -> Defect {
    match builder.build() {
        Err(Error::Format { path, defect, .. }) if path == file => defect,
        other => panic!("{other:?}"),
    }
}

/// These two files are of format 1, and must open in every release.
#[test]
fn format_1_still_opens() {
    let engine = with(&data("v1.pack"), &data("v1.model")).build().unwrap();
    let found = labels(&parse_with(&engine, TEXT, &Options::default()));
    assert_eq!(found, ["Kalama/Coast/KE", "Port Ember/Coast/KE", "Lower Tamsa/Coast/KE"]);
    let (place, _) = engine.lookup("Bandari Ember")[0];
    assert_eq!(
        (place.geonameid, place.point.lat(), place.point.lon(), place.population),
        (Some(90_000_003), -3.61234, 39.85678, 48_200)
    );
    assert_eq!(FileInfo::read(data("v1.pack")).unwrap().format_version, 1);
}

#[test]
fn every_cut_and_every_changed_byte_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let (damaged, pack, model) = (folder.path().join("damaged"), data("v1.pack"), data("v1.model"));
    let mut rng = fastrand::Rng::with_seed(11);
    for (sound, builder) in [(&pack, with(&damaged, &model)), (&model, with(&pack, &damaged))] {
        let bytes = fs::read(sound).unwrap();
        for at in (0..2000).map(|at| if at < 500 { at } else { rng.usize(..) } % bytes.len()).collect::<Vec<_>>() {
            fs::write(&damaged, &bytes[..at]).unwrap();
            assert!(matches!(
                defect(builder.clone().skip_checksums(), &damaged),
                Defect::Length { .. } | Defect::Foreign
            ));
            let mut changed = bytes.clone();
            changed[at] ^= rng.u8(1..);
            fs::write(&damaged, changed).unwrap();
            defect(builder.clone(), &damaged);
        }
    }
}

/// As a faulty writer would leave them.
#[test]
fn nonsense_under_a_sound_checksum_does_not_panic() {
    let folder = tempfile::tempdir().unwrap();
    let (damaged, pack, model) = (folder.path().join("damaged"), data("v1.pack"), data("v1.model"));
    let (mut rng, mut refused, mut parsed) = (fastrand::Rng::with_seed(13), 0, 0);
    for (sound, content, builder) in
        [(&pack, Content::Gazetteer, with(&damaged, &model)), (&model, Content::Model, with(&pack, &damaged))]
    {
        let sections = internals::sections(fs::read(sound).unwrap()).unwrap();
        let sections: Vec<_> = sections.into_iter().map(|(name, bytes)| (name, bytes.to_vec())).collect();
        for _ in 0..500 {
            let mut changed = sections.clone();
            let (_, bytes) = &mut changed[rng.usize(..sections.len())];
            if bytes.is_empty() {
                continue;
            }
            let at = rng.usize(..bytes.len());
            if rng.u8(..5) == 0 {
                bytes.truncate(at)
            } else {
                bytes[at] = rng.u8(..)
            }
            let changed: Vec<_> = changed.iter().map(|(name, bytes)| (&name[..], &bytes[..])).collect();
            internals::write(content, &changed, fs::File::create(&damaged).unwrap()).unwrap();
            match builder.clone().build() {
                Ok(engine) => parsed += labels(&parse_with(&engine, TEXT, &Options::default())).len(),
                Err(_) => refused += 1,
            }
        }
    }
    assert!(refused > 50 && parsed > 500, "{refused} {parsed}");
}

#[test]
fn errors_name_the_file_and_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let (file, pack, model) = (folder.path().join("odd.pack"), data("v1.pack"), data("v1.model"));
    let message = |builder: EngineBuilder| builder.build().unwrap_err().to_string();
    assert!(message(with(&file, &model)).starts_with(&format!("{}: No such file", file.display())));
    assert!(message(with(folder.path(), &model)).ends_with("is a directory"));
    assert!(message(with(&model, &model)).ends_with("v1.model: this is a model, not a gazetteer pack"));
    assert!(message(with(&pack, &pack)).ends_with("v1.pack: this is a gazetteer pack, not a model"));
    assert!(matches!(Engine::builder().without_world().build(), Err(Error::NoGazetteer)));

    let sound = fs::read(&pack).unwrap();
    let newer = [&sound[..12], &[9], &sound[13..]].concat();
    let flipped = [&sound[..sound.len() - 1], &[!sound[sound.len() - 1]]].concat();
    for (bytes, cause) in [
        (&b"name,lat,lon\n"[..], "odd.pack: not a toposift gazetteer pack or model"),
        (&sound[..300], &format!("expected {} bytes, found 300", sound.len())),
        (&newer, "format version 9 is not known to this release"),
        (&flipped, "the checksum of its circles section"),
    ] {
        fs::write(&file, bytes).unwrap();
        assert!(message(with(&file, &model)).contains(cause), "{cause}");
    }
    assert!(with(&file, &model).skip_checksums().build().is_ok());
}

#[test]
fn unknown_sections_are_skipped() {
    let sections = internals::sections(fs::read(data("v1.pack")).unwrap()).unwrap();
    let known = sections.iter().map(|(name, bytes)| (&name[..], &bytes[..]));
    let file = tempfile::NamedTempFile::new().unwrap();
    internals::write(
        Content::Gazetteer,
        &Vec::from_iter([("later", &b"news"[..])].into_iter().chain(known)),
        file.as_file(),
    )
    .unwrap();
    assert_eq!(with(file.path(), &data("v1.model")).build().unwrap().lookup("Kalama").len(), 2);
}

#[test]
fn the_built_in_files_are_whole_credited_and_small() {
    for (info, megabytes) in [(FileInfo::of_world().unwrap(), 28), (FileInfo::of_model().unwrap(), 10)] {
        assert!(info.sections.iter().map(|(_, bytes)| bytes).sum::<u64>() < megabytes * 1_000_000);
        assert!(!info.credits.is_empty());
    }
}
