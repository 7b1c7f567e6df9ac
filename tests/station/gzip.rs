//! A compressed log that is written a member at a time, as by `gzip >>`.

use std::fs;

use crate::folder::Folder;

#[test]
fn a_cut_member_costs_none_after_it() {
    let folder = Folder::new();
    let member = |lines: &str| fs::read(folder.write("part", lines).compress("part").path("part.gz")).unwrap();
    let (first, cut, last) = (member("one\n"), member("lost\n"), member("two\nthree\n"));
    folder.write("pager.log.gz", [&first[..], &cut[..11], &last].concat());
    let station = folder.watch("pager.log.gz");
    station.wait_for(3);
    assert_eq!(station.field("after=0", "text"), ["one", "two", "three"]);
}
