//! Gives clap the tables of named choices, for `--help` and completions.

use clap::ValueEnum;
use clap::builder::PossibleValue;

use crate::read::InputFormat;
use crate::record::search::ResolverName;
use crate::write::OutputFormat;

macro_rules! value_enums {
    ($($choice:ty),+) => {$(
        impl ValueEnum for $choice {
            fn value_variants<'a>() -> &'a [Self] {
                Self::ALL
            }

            fn to_possible_value(&self) -> Option<PossibleValue> {
                let row = self.row();
                Some(PossibleValue::new(row.name).aliases(row.aliases).help(row.help))
            }
        }
    )+};
}

value_enums!(InputFormat, OutputFormat, ResolverName);
#[cfg(feature = "station")]
value_enums!(crate::station::lessons::LessonList);
