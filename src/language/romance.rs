//! The French, Spanish and Portuguese words of offsets, without their accents.

/// Each unit's spellings, and its kilometres.
pub const UNITS: [(&str, f64); 3] = [
    ("kilometro kilometros quilometro quilometros", 1.0),
    ("metro metros", 0.001),
    ("milla millas milha milhas", 1.609_344),
];
/// French spells these as English does, but for an accent.
pub const ACCENTED_UNITS: [(&str, f64); 2] = [("kilometre kilometres", 1.0), ("metre metres", 0.001)];
/// What leads up to a bearing: "al", "à l'", "hacia el", "en direção ao".
pub const TOWARD: &str = "a al ao au l el le o hacia vers para em en direccion direcao";
/// The parts of a bearing, each with its English initial. The longer spelling of each comes first.
pub const BEARINGS: [(&str, u8); 4] =
    [("norte nord nor", b'N'), ("sul sur sud su", b'S'), ("oeste ouest", b'W'), ("leste este est", b'E')];
/// What joins a bearing or a noun to a name.
pub const OF: &str = "de del d du des do da dos das";
/// What may stand before the name or its noun.
pub const ARTICLES: &str = "la le l el los las les";
/// What may stand before the name: "de la ciudad de Tarija".
pub const SETTLEMENTS: &str = "ciudad localidad poblacion pueblo municipio capital capitale cidade vila ville village \
                               commune isla ilha ile puerto";
