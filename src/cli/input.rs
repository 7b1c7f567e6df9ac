//! The flags that say how an input is read.

use encoding_rs::Encoding;

use super::engine::EngineArguments;
use crate::read::{InputFormat, InputSettings, encoding};

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Input")]
pub struct InputArguments {
    /// How the input is cut into records [default: by the extension or the XML root; else text, or lines for a stream]
    #[arg(long, value_enum, value_name = "FORMAT", ignore_case = true)]
    input_format: Option<InputFormat>,
    /// The JSON fields (payload.text) or CSV columns (name or HXL tag) to parse; may be repeated [default: text]
    #[arg(long, value_name = "NAME")]
    text_field: Vec<String>,
    /// The JSON field or CSV column that identifies a record [default: id, else the file and line]
    #[arg(long, value_name = "NAME")]
    id_field: Option<String>,
    /// The JSON field or CSV column with a record's time [default: time, timestamp, date or the like]
    #[arg(long, value_name = "NAME")]
    time_field: Option<String>,
    /// The encoding of input with no byte-order mark, such as windows-1252 [default: XML's declaration, else utf-8]
    #[arg(long, value_name = "LABEL", value_parser = encoding)]
    encoding: Option<&'static Encoding>,
    /// Take the text for HTML and parse only its words, as is always done for the bodies of feeds
    #[arg(long)]
    strip_html: bool,
}

impl InputArguments {
    /// `engine` has the flag that serves lists of places too.
    pub fn settings(&self, engine: &EngineArguments) -> InputSettings {
        InputSettings {
            format: self.input_format,
            text_fields: self.text_field.clone(),
            id_field: self.id_field.clone(),
            time_field: self.time_field.clone(),
            sheets: engine.sheet.clone(),
            encoding: self.encoding,
            strip_html: self.strip_html,
        }
    }
}
