//! Decides which position a file continues.
//!
//! Names change with rotation, and inodes are copied and used again, so the content has the last word. They only tell
//! a copy from a new log that happens to begin as the old one did.

use std::fs::{self, File};

use anyhow::Result;

use super::content::{Content, Likeness, WINDOW, stamp};
use super::intake::Intake;
use super::visit::{SETTLING, Verdict, Visit};
use super::{names, stream};
use crate::station::store::{Position, hash};

pub enum Found {
    Position(Position),
    /// There is nothing to read, at least for now.
    Verdict(Verdict),
    Nothing,
}

pub fn beginning(visit: &Visit, content: &Content) -> Position {
    Position {
        family: visit.beside(&visit.unrotated()),
        name: visit.shown_unrotated(),
        path: visit.key(),
        inode: Some(content.stamp.inode),
        is_closed: visit.is_rotated(),
        has_copies: !visit.is_rotated() || visit.is_log() || content.is_compressed,
        tail: hash(&[]),
        ..Position::default()
    }
}

pub fn find(visit: &Visit, content: &mut Content, head: &[u8], intake: &mut Intake) -> Result<Found> {
    let (now, path, unrotated) = (content.stamp, visit.key(), visit.unrotated());
    let family = visit.beside(&unrotated);
    let original = names::original(&unrotated).filter(|_| visit.input.file_name().is_none());
    let original = original.map_or(family.clone(), |name| visit.beside(&name));
    let is_current = |position: &Position| position.family == family && !position.is_closed && !visit.is_rotated();

    let mut positions = intake.store.positions([&family, &original], now.inode)?;
    let current = positions.iter().position(is_current);
    if let Some(moved) = current.filter(|&current| positions[current].inode != Some(now.inode))
        && let Some(verdict) = finish_if_renamed(visit, &mut positions[moved], intake)?
    {
        return Ok(Found::Verdict(verdict));
    }

    let mut ended = None;
    for mut position in positions {
        // A new file that got a freed inode has a new time, too.
        let is_same_file = position.inode == Some(now.inode)
            && (now.size != position.bytes
                || now.modified == position.modified
                || !position.is_closed && position.path == path);
        let may_be_copy = match position.family == family {
            true => visit.is_rotated() && (position.has_copies || content.is_compressed || position.path == path),
            false => position.family == original && position.has_copies,
        };
        if !(is_same_file || may_be_copy || is_current(&position)) {
            continue;
        }
        match content.likeness(head, &position)? {
            Likeness::Holds if position.bytes > 0 || is_same_file || is_current(&position) => {
                // A copy may be made while its original is still being written.
                if is_same_file || position.is_closed || is_current(&position) {
                    position.is_closed |= is_same_file && !visit.has_left && path != position.family;
                    position.is_closed &= visit.has_left || path != position.family;
                    (position.inode, position.path) = (Some(now.inode), path);
                }
                position.has_copies |= content.is_compressed;
                ended.map_or(Ok(()), |ended| close(ended, now.inode, intake))?;
                return Ok(Found::Position(position));
            }
            // Either it is being written again as it was, or it has been emptied.
            Likeness::Begins if is_current(&position) => match visit.calm.awaits(SETTLING, 0) {
                Some(verdict) => return Ok(Found::Verdict(verdict)),
                None => ended = Some(position),
            },
            Likeness::Begins if may_be_copy && !is_same_file && !head.is_empty() => {
                return Ok(Found::Verdict(Verdict::Done));
            }
            _ if is_current(&position) => ended = Some(position),
            _ => {}
        }
    }
    ended.map_or(Ok(()), |ended| close(ended, now.inode, intake))?;
    Ok(Found::Nothing)
}

/// `successor` is the inode that now has its path.
fn close(position: Position, successor: i64, intake: &Intake) -> Result<()> {
    let inode = position.inode.filter(|&inode| inode != successor);
    intake.store.save(&mut Position { is_closed: true, inode, ..position }).map(drop)
}

/// Reads the rest of a log that lies beside its successor under any name. Gives a verdict if that takes more turns.
fn finish_if_renamed(visit: &Visit, position: &mut Position, intake: &mut Intake) -> Result<Option<Verdict>> {
    let entries = visit.path.parent().and_then(|folder| fs::read_dir(folder).ok()).into_iter().flatten().flatten();
    let mut entries = entries.filter(|entry| !names::is_passed_over(&entry.file_name().to_string_lossy()));
    let has_inode = |metadata: fs::Metadata| metadata.is_file() && Some(stamp(&metadata).inode) == position.inode;
    let Some(renamed) = entries.find(|entry| entry.metadata().is_ok_and(has_inode)) else { return Ok(None) };
    let Ok(file) = File::open(renamed.path()) else { return Ok(None) };
    let mut content = Content::new(file)?;
    let head = content.read(0, WINDOW)?;
    if content.likeness(&head, position)? != Likeness::Holds {
        return Ok(None);
    }
    let verdict = stream::read(&Visit { has_left: true, ..*visit }, &mut content, &head, position, intake)?;
    if let Verdict::More(_) = verdict {
        return Ok(Some(verdict));
    }
    (position.is_closed, position.path) = (true, renamed.path().to_string_lossy().into());
    intake.store.save(position)?;
    Ok(None)
}
