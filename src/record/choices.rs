//! Settings that are one of a few named choices, such as a format: a table goes in, and an enum comes out.

/// A name that is none of a setting's choices.
#[derive(Clone, Debug, thiserror::Error)]
#[error("expected one of {}", expected.join(", "))]
pub struct UnknownChoice {
    pub expected: Vec<&'static str>,
}

/// Defines an enum with a variant for each row of a table, so that the two cannot disagree.
///
/// A row's type has a `name` and `aliases`, which `FromStr` takes in any letter case.
macro_rules! choices {
    ($(#[$attribute:meta])* pub enum $choice:ident: $row:ty { $($variant:ident => $fields:expr,)+ }) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $choice {
            $($variant,)+
        }

        impl $choice {
            pub const ALL: &[$choice] = &[$($choice::$variant,)+];

            pub fn row(self) -> &'static $row {
                match self {
                    $($choice::$variant => const { &$fields },)+
                }
            }
        }

        impl std::str::FromStr for $choice {
            type Err = $crate::record::choices::UnknownChoice;

            fn from_str(name: &str) -> Result<Self, Self::Err> {
                let is_name = |known: &str| known.eq_ignore_ascii_case(name);
                for &choice in $choice::ALL {
                    if is_name(choice.row().name) || choice.row().aliases.iter().copied().any(is_name) {
                        return Ok(choice);
                    }
                }
                Err(Self::Err { expected: $choice::ALL.iter().map(|choice| choice.row().name).collect() })
            }
        }
    };
}

pub(crate) use choices;
