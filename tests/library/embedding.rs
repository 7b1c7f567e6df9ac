//! What a program that embeds the library needs: parsers that it can keep, files from memory, and stopping early.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};
use std::{fs, thread};

use toposift::{Defect, Engine, Error, FileInfo, Options, OwnedParser, Parser};

use crate::support::{ENGINE, data, labels, parse_with};

const REPORT: &str = "At 1.50N 30.50E, and 12 km NNE of Chico, as in Paris, Texas. Boats are at 2.50N 31.50E.\n";

fn described(parser: &mut Parser, text: &str) -> Vec<String> {
    let mut mentions = Vec::new();
    parser.parse(text, |mention| mentions.push(format!("{mention:?}")));
    mentions
}

#[test]
fn an_owned_parser_answers_alike_and_allocates_nothing_on_any_thread() {
    let expected = described(&mut ENGINE.parser(), REPORT);
    assert_eq!(expected.len(), 6);
    let shared = Arc::new(Mutex::new(OwnedParser::new(Engine::new().unwrap())));
    let spawn = |_| {
        let shared = shared.clone();
        thread::spawn(move || {
            let mut owned = shared.lock().unwrap();
            let mut parser = owned.parser();
            let first_parse = allocation_counter::measure(|| assert!(parser.parse(REPORT, |_| {}).focus.is_some()));
            drop(parser);
            let next_loan = allocation_counter::measure(|| drop(owned.parser()));
            assert_eq!([first_parse.count_total, next_loan.count_total], [0, 0]);
            described(&mut owned.parser(), REPORT)
        })
    };
    for thread in [0, 1, 2].map(spawn) {
        assert_eq!(thread.join().unwrap(), expected);
    }
}

#[test]
fn a_visitor_can_stop_at_any_mention_and_the_parser_goes_on_as_new() {
    let mut parser = ENGINE.parser();
    // Several blocks and batches.
    let text = REPORT.repeat(50);
    let all = described(&mut parser, &text);
    let short = described(&mut parser, REPORT);
    for last in (0..7).chain([200, all.len() - 1]) {
        let mut seen = Vec::new();
        let outcome = parser.parse_until(&text, &Options::default(), |mention| {
            seen.push(format!("{mention:?}"));
            if seen.len() > last { ControlFlow::Break(last) } else { ControlFlow::Continue(()) }
        });
        assert_eq!(outcome.break_value(), Some(last));
        assert_eq!(seen, all[..=last]);
        assert_eq!(described(&mut parser, REPORT), short);
    }
    let outcome = parser.parse_until(REPORT, &Options::default(), |_| ControlFlow::<()>::Continue(()));
    assert_eq!(outcome.continue_value().unwrap().focus, parser.parse(REPORT, |_| {}).focus);
}

#[test]
fn bytes_at_any_alignment_serve_as_files_do() {
    struct Shifted(Vec<u8>);
    impl AsRef<[u8]> for Shifted {
        fn as_ref(&self) -> &[u8] {
            &self.0[1..]
        }
    }
    let read = |name| Shifted([vec![0], fs::read(data(name)).unwrap()].concat());
    let builder = Engine::builder().without_world().gazetteer_bytes("coast", read("v1.pack"));
    let engine = builder.model_bytes("small", read("v1.model")).build().unwrap();
    let found = labels(&parse_with(&engine, "We are in Kalama, heading to Port Ember.", &Options::default()));
    assert_eq!(found, ["Kalama/Coast/KE", "Port Ember/Coast/KE"]);

    let from_bytes = FileInfo::from_bytes("coast", read("v1.pack")).unwrap();
    assert_eq!(from_bytes.sections, FileInfo::read(data("v1.pack")).unwrap().sections);
}

#[test]
fn damaged_bytes_are_refused_by_their_name() {
    let sound = fs::read(data("v1.pack")).unwrap();
    let mut damaged = sound.clone();
    *damaged.last_mut().unwrap() ^= 1;
    let builder = Engine::builder().gazetteer_bytes("coast", damaged);
    assert!(matches!(
        builder.clone().build(),
        Err(Error::Format { path, defect: Defect::Checksum { .. }, .. }) if path.as_os_str() == "coast"
    ));
    assert!(builder.skip_checksums().build().is_ok());

    let error = Engine::builder().model_bytes("coast", sound).build().unwrap_err();
    assert_eq!(error.to_string(), "coast: this is a gazetteer pack, not a model");
}
