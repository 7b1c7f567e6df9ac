//! Decides whether a file is new, has grown, or is a rotated copy. Facts go in, and nothing here touches a disk.
//!
//! Where the facts leave a doubt the file is new, since a message stored twice is better than one that is lost.

use super::names;
use crate::station::reading::{Reading, Stamp, Standing};

/// What a file is to one that has been read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kinship {
    /// The same file, under any name.
    Itself,
    /// A longer file that was seen to be renamed over it.
    Replacement,
    /// Any other file under its name, or itself written again to the same length.
    Namesake,
    /// A file with a rotated name, made before it was emptied or compressed, and the first such.
    Heir,
    /// Any other file with a rotated name, made while it was there.
    Copy,
    Stranger,
}

/// How a file's bytes compare with those that were read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Likeness {
    HoldsAll,
    /// It ends sooner, and is the same as far as that can be checked.
    HoldsPart,
    Differs,
}

/// Two people may send the same few lines, but not the same 4 KiB.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Evidence {
    Short,
    Long,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Activity {
    /// The file is being written, or the one that it is compared with is being read.
    Busy,
    Settled,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Identity {
    /// It is read from its start.
    New,
    /// It is read on from where the other was left.
    Grown,
    /// It is read on from the last place that both hold.
    Rotated,
    /// It is looked at again soon.
    Undecided,
}

pub fn identify(kinship: Kinship, likeness: Likeness, evidence: Evidence, activity: Activity) -> Identity {
    use {Activity::*, Evidence::*, Kinship::*, Likeness::*};
    match (kinship, likeness, evidence, activity) {
        (Stranger, ..) | (_, Differs, ..) | (Itself, HoldsPart, Short, _) => Identity::New,
        (Itself, HoldsAll, ..) => Identity::Grown,
        (.., Busy) => Identity::Undecided,
        (Replacement, HoldsAll, ..) | (Namesake, HoldsAll, Long, _) => Identity::Grown,
        (Heir, ..) | (Copy, _, Long, _) => Identity::Rotated,
        _ => Identity::New,
    }
}

/// Whether the file at `path` is the one that `reading` is of.
pub fn is_same_file(reading: &Reading, path: &str, stamp: Stamp) -> bool {
    let (known, is_unchanged) = (reading.stamp.file, reading.stamp.has_content_of(stamp));
    match (known.born, stamp.file.born) {
        // A log that moved on unseen seems to have been replaced by the next to take its name.
        (Some(_), _)
            if known == stamp.file && reading.position().is_some() && names::is_rotation(path, &reading.family) =>
        {
            true
        }
        _ if matches!(reading.standing, Standing::Removed | Standing::Replaced) => false,
        // FAT gives its files new inodes at each mount.
        (Some(born), Some(other)) => {
            born == other && (known.inode == stamp.file.inode || is_unchanged && reading.path == path)
        }
        _ if known.inode != stamp.file.inode => false,
        // With no time of birth, the inode may have gone to a new file. That would lie under a current name.
        _ if is_unchanged => true,
        _ if reading.path == path => reading.standing == Standing::AtItsPath,
        _ => reading.position().is_some() && path != reading.family,
    }
}

/// Whether another file under its path carries on its source. Version 1 of the store took any such file to.
pub fn was_replaced(reading: &Reading) -> bool {
    let is_untracked = reading.is_from_version_1() && reading.stamp.file.born.is_none();
    reading.standing == Standing::Replaced || is_untracked && reading.standing == Standing::AtItsPath
}

/// Of the same file.
pub fn own_kinship(reading: &Reading, stamp: Stamp) -> Kinship {
    let is_rewritten = stamp.size == reading.stamp.size && stamp.modified != reading.stamp.modified;
    if is_rewritten { Kinship::Namesake } else { Kinship::Itself }
}

/// Of another file under its path.
pub fn successor_kinship(reading: &Reading, stamp: Stamp) -> Kinship {
    match reading.standing {
        _ if reading.has_heir => Kinship::Stranger,
        Standing::Removed | Standing::Emptied => Kinship::Stranger,
        _ if was_replaced(reading) && stamp.size > reading.stamp.size => Kinship::Replacement,
        _ => Kinship::Namesake,
    }
}

/// What has become of the file that a copy may have been made of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Original {
    Intact,
    /// It is still the current log, as it is after a rotation by copying.
    Emptied,
    /// It has since left its name, so a file with a rotated one may as well be the log that came next.
    Superseded,
    Gone,
}

/// Of a file with one of its rotated names.
pub fn copy_kinship(reading: &Reading, original: Original, stamp: Stamp, is_compressed: bool) -> Kinship {
    let made = stamp.file.born.unwrap_or(stamp.modified);
    // One that was finished before the log began is an earlier log, which may open with the same words.
    let is_earlier_log = reading.stamp.file.born.is_some_and(|born| made.max(stamp.modified) <= born);
    let was_made_in_time = !is_earlier_log && reading.ended.is_none_or(|ended| made <= ended);
    let has_ended_as_rotated = original == Original::Emptied || original == Original::Gone && is_compressed;
    match (was_made_in_time, has_ended_as_rotated && !reading.has_heir) {
        (false, _) => Kinship::Stranger,
        (true, true) => Kinship::Heir,
        (true, false) => Kinship::Copy,
    }
}

#[cfg(test)]
mod tests {
    use super::{Activity::*, Evidence::*, Identity::*, Kinship::*, Likeness::*, *};
    use crate::station::reading::{FileId, Position, Progress};

    #[test]
    fn each_way_of_changing_a_log_has_its_identity() {
        let table = [
            ("appended to or renamed", Itself, HoldsAll, Short, Busy, Grown),
            ("emptied", Itself, HoldsPart, Short, Busy, New),
            ("emptied and written again", Itself, Differs, Long, Busy, New),
            ("being downloaded again in place", Itself, HoldsPart, Long, Busy, Undecided),
            ("cut short", Itself, HoldsPart, Long, Settled, New),
            ("saved with more lines, by a rename", Replacement, HoldsAll, Short, Settled, Grown),
            ("saved with other lines", Replacement, Differs, Long, Settled, New),
            ("the same few lines in a new file", Namesake, HoldsAll, Short, Settled, New),
            ("restored from a backup", Namesake, HoldsAll, Long, Settled, Grown),
            ("restored from an older backup", Namesake, HoldsPart, Long, Settled, New),
            ("removed and made again", Stranger, HoldsAll, Long, Settled, New),
            ("being copied or compressed", Copy, HoldsPart, Short, Busy, Undecided),
            ("copied and emptied, or compressed", Heir, HoldsAll, Short, Settled, Rotated),
            ("written to between the copying and the emptying", Heir, HoldsPart, Short, Settled, Rotated),
            ("a later log under a rotated name", Heir, Differs, Long, Settled, New),
            ("backed up", Copy, HoldsAll, Long, Settled, Rotated),
            ("the same few lines under a rotated name", Copy, HoldsAll, Short, Settled, New),
        ];
        for (what, kinship, likeness, evidence, activity, identity) in table {
            assert_eq!(identify(kinship, likeness, evidence, activity), identity, "{what}");
        }
    }

    fn stamp(inode: i64, born: Option<i64>, size: u64) -> Stamp {
        Stamp { file: FileId { inode, born }, size, modified: size as i64 }
    }

    fn log(born: Option<i64>, standing: Standing) -> Reading {
        let (path, progress) = (String::from("a.log"), Progress::Stream(Position::start()));
        Reading {
            id: 1,
            family: path.clone(),
            path,
            stamp: stamp(7, born, 5),
            standing,
            progress,
            ..Reading::default()
        }
    }

    #[test]
    fn a_file_is_known_by_its_inode_and_its_birth() {
        use Standing::{AtItsPath, Moved, Removed};
        let table = [
            ("grown", log(Some(1), AtItsPath), "a.log", stamp(7, Some(1), 9), true),
            ("renamed", log(Some(1), Moved), "b", stamp(7, Some(1), 9), true),
            ("its inode used again", log(Some(1), AtItsPath), "a.log", stamp(7, Some(2), 9), false),
            ("linked in again", log(Some(1), Removed), "a.log", stamp(7, Some(1), 5), false),
            (
                "rotated before it seemed replaced",
                log(Some(1), Standing::Replaced),
                "a.log.2",
                stamp(7, Some(1), 5),
                true,
            ),
            ("mounted again", log(Some(1), AtItsPath), "a.log", stamp(8, Some(1), 5), true),
            ("born in the same tick", log(Some(1), AtItsPath), "b", stamp(8, Some(1), 5), false),
            ("no birth: grown", log(None, AtItsPath), "a.log", stamp(7, None, 9), true),
            ("no birth: rotated", log(None, Moved), "a.log.1", stamp(7, None, 9), true),
            ("no birth: seen removed", log(None, Removed), "a.log", stamp(7, None, 5), false),
            ("no birth: found missing", log(None, Moved), "a.log", stamp(7, None, 9), false),
            ("no birth: its disk is back", log(None, Moved), "a.log", stamp(7, None, 5), true),
            ("no birth: another inode", log(None, AtItsPath), "a.log", stamp(8, None, 5), false),
        ];
        for (what, reading, path, stamp, is_same) in table {
            assert_eq!(is_same_file(&reading, path, stamp), is_same, "{what}");
        }
    }

    #[test]
    fn a_file_under_the_same_name_is_kin_unless_the_other_was_seen_removed() {
        let kinship = |standing, size| successor_kinship(&log(Some(1), standing), stamp(8, Some(2), size));
        assert_eq!(kinship(Standing::Replaced, 9), Replacement);
        assert_eq!(kinship(Standing::Replaced, 5), Namesake);
        assert_eq!(kinship(Standing::AtItsPath, 9), Namesake);
        assert_eq!(kinship(Standing::Removed, 9), Stranger);
    }

    #[test]
    fn a_log_has_one_heir_which_was_made_before_its_end() {
        let ended = Reading { ended: Some(10), ..log(Some(1), Standing::Emptied) };
        let inherited = Reading { has_heir: true, ..ended.clone() };
        let table = [
            (&ended, Original::Emptied, 9, false, Heir),
            (&ended, Original::Gone, 9, true, Heir),
            (&ended, Original::Gone, 9, false, Copy),
            (&ended, Original::Superseded, 9, false, Copy),
            (&ended, Original::Intact, 9, true, Copy),
            (&ended, Original::Emptied, 11, false, Stranger),
            (&inherited, Original::Emptied, 9, false, Copy),
        ];
        for (row, (reading, original, born, is_compressed, kinship)) in table.into_iter().enumerate() {
            assert_eq!(copy_kinship(reading, original, stamp(8, Some(born), 5), is_compressed), kinship, "row {row}");
        }
    }
}
