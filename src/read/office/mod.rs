//! The files of office programs, which are zip archives but for XLS: spreadsheets, Word documents and zipped chats.

mod archive;
mod docx;
mod ods;
mod sheet;
mod workbook;

use std::io::{Cursor, Read};

use archive::Archive;
pub use workbook::sheets_of_list;

use super::error::Fault;
use super::source::Input;
use super::{Cause, Error, Source, chat, csv};

const MAX_FILE_MIB: u64 = 64;

#[derive(Debug, thiserror::Error)]
enum OfficeFault {
    #[error("the file is over the limit of {MAX_FILE_MIB} MiB; save it as CSV or plain text")]
    FileTooLarge,
    #[error("unzipped, it is over the limit of {0}; save it as CSV or plain text")]
    ExpandsTooFar(String),
    #[error("it is damaged, or cut short: {0}")]
    Damaged(String),
    #[error("it has a password; save it without one")]
    Locked,
    #[error("it is not XLSX, XLS, ODS, DOCX or a WhatsApp export; save it as one of those, as CSV or as plain text")]
    OtherKind,
    #[error("it has no sheet {}, only {sheets:?}; name one with --sheet", either(wanted))]
    NoSuchSheet { wanted: Vec<String>, sheets: Vec<String> },
}

impl Fault for OfficeFault {
    fn without_input(&self) -> String {
        match self {
            OfficeFault::Damaged(_) => "it is damaged, or cut short".into(),
            OfficeFault::NoSuchSheet { wanted, .. } => format!("it has no sheet {}", either(wanted)),
            _ => self.to_string(),
        }
    }
}

fn either(names: &[String]) -> String {
    names.iter().map(|name| format!("{name:?}")).collect::<Vec<_>>().join(" or ")
}

fn damaged(error: impl std::fmt::Display) -> OfficeFault {
    OfficeFault::Damaged(format!("{:.200}", error.to_string()))
}

/// A whole file, since its index is at its end.
pub struct File {
    bytes: Vec<u8>,
}

impl File {
    pub fn read(input: impl Read) -> Result<File, Cause> {
        let mut bytes = Vec::new();
        input.take((MAX_FILE_MIB << 20) + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > MAX_FILE_MIB << 20 { Err(OfficeFault::FileTooLarge.into()) } else { Ok(File { bytes }) }
    }

    fn archive(&self) -> Result<Option<Archive<'_>>, OfficeFault> {
        self.bytes.starts_with(b"PK").then(|| Archive::checked(&self.bytes)).transpose()
    }
}

/// Its content tells which kind it is.
pub fn open(mut input: Input) -> Result<Source, Error> {
    let name = input.name();
    let in_file = |cause: Cause| Error::in_file(&name, cause);
    let file = File::read(&mut input.bytes).map_err(in_file)?;
    let mut archive = file.archive().map_err(|fault| in_file(fault.into()))?;
    if let Some(archive) = &mut archive {
        if archive.has(docx::BODY) {
            return Ok(docx::source(&name, archive.open(docx::BODY).map_err(|fault| in_file(fault.into()))?));
        }
        if let Some(chat) = archive.chat().map_err(|fault| in_file(fault.into()))? {
            return chat::whatsapp::open(Input { bytes: Box::new(Cursor::new(chat)), encoding: None, ..input });
        }
    }
    let sheets = workbook::sheets_of(&file, archive, &input.settings.sheets).map_err(|fault| in_file(fault.into()))?;
    csv::open_sheets(&name, sheets, input.settings)
}
