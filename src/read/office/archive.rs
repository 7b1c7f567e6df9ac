//! A zip archive, which is measured before any of it is parsed: a few kilobytes can unzip to fill any memory.

use std::io::{BufRead, BufReader, Cursor, Read};

use zip::ZipArchive;

use super::sheet::MAX_CELLS;
use super::{OfficeFault, damaged};
use crate::read::chat::whatsapp;

const MAX_UNZIPPED_MIB: u64 = 256;
/// A cell holds 32,767 characters. A parser holds a whole tag or text in memory.
const MAX_TEXT_MIB: u64 = 1;
/// All but the sheets and a document's body is held in memory, and takes several times its size there.
const MAX_HELD_MIB: u64 = 48;
const MAX_SHARED_TAGS: u64 = 8_000_000;
/// How a cell that is not empty ends, in XLSX and in ODS.
const CELL_ENDS: [&str; 2] = ["</c>", "</table:table-cell>"];

pub struct Archive<'a>(ZipArchive<Cursor<&'a [u8]>>);

fn over(limit: u64, of: &str) -> OfficeFault {
    OfficeFault::ExpandsTooFar(format!("{limit} {of}"))
}

impl<'a> Archive<'a> {
    pub fn checked(bytes: &'a [u8]) -> Result<Archive<'a>, OfficeFault> {
        let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        let (mut all, mut held, mut held_tags, mut cells) = (0, 0, 0, 0);
        for index in 0..zip.len() {
            let name = zip.by_index_raw(index).map_err(damaged)?.name().map_err(damaged)?.to_lowercase();
            // Pictures are never unzipped.
            if ![".xml", ".rels", ".txt", "mimetype"].iter().any(|end| name.ends_with(end)) {
                continue;
            }
            let is_streamed = name.starts_with("xl/worksheets/")
                || ["content.xml", "word/document.xml"].contains(&&name[..])
                || name.ends_with(".txt");
            let entry = zip.by_index(index).map_err(damaged)?;
            if entry.size().saturating_add(all) > MAX_UNZIPPED_MIB << 20 {
                return Err(over(MAX_UNZIPPED_MIB, "MiB"));
            }
            // Its stated size may be a lie.
            let (mut entry, mut since_tag) = (BufReader::with_capacity(1 << 16, entry), 0);
            loop {
                let chunk = entry.fill_buf().map_err(damaged)?;
                let length = chunk.len() as u64;
                since_tag = memchr::memrchr(b'<', chunk).map_or(since_tag + length, |at| length - at as u64);
                all += length;
                if !is_streamed {
                    (held, held_tags) = (held + length, held_tags + memchr::memchr_iter(b'<', chunk).count() as u64);
                }
                // Parsing would find too many as well, but several times later.
                cells += CELL_ENDS.iter().map(|end| memchr::memmem::find_iter(chunk, end).count()).sum::<usize>();
                if cells > MAX_CELLS {
                    return Err(over(MAX_CELLS as u64, "cells"));
                } else if all > MAX_UNZIPPED_MIB << 20 {
                    return Err(over(MAX_UNZIPPED_MIB, "MiB"));
                } else if since_tag > MAX_TEXT_MIB << 20 && !name.ends_with(".txt") {
                    return Err(over(MAX_TEXT_MIB, "MiB in one text"));
                } else if held > MAX_HELD_MIB << 20 || held_tags > MAX_SHARED_TAGS {
                    return Err(over(MAX_HELD_MIB, "MiB or 8 million tags of shared texts and styles"));
                } else if length == 0 {
                    break;
                }
                entry.consume(length as usize);
            }
        }
        Ok(Archive(zip))
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.index_for_name(name).is_some()
    }

    pub fn open(&mut self, name: &str) -> Result<impl BufRead, OfficeFault> {
        Ok(BufReader::new(self.0.by_name(name).map_err(damaged)?))
    }

    /// The text of a WhatsApp export, which comes zipped with its pictures.
    pub fn chat(&mut self) -> Result<Option<Vec<u8>>, OfficeFault> {
        for index in 0..self.0.len() {
            let name = self.0.by_index_raw(index).map_err(damaged)?.name().map_err(damaged)?.to_string();
            if !name.ends_with(".txt") {
                continue;
            }
            let (mut entry, mut text) = (self.0.by_index(index).map_err(damaged)?, Vec::new());
            (&mut entry).take(1024).read_to_end(&mut text).map_err(damaged)?;
            if whatsapp::is_export(&name, &String::from_utf8_lossy(&text)) {
                if entry.size() > (whatsapp::MAX_EXPORT_MIB as u64) << 20 {
                    return Err(over(whatsapp::MAX_EXPORT_MIB as u64, "MiB of chat"));
                }
                entry.take((whatsapp::MAX_EXPORT_MIB as u64) << 20).read_to_end(&mut text).map_err(damaged)?;
                return Ok(Some(text));
            }
        }
        Ok(None)
    }
}
