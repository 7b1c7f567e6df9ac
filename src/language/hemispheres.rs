//! The hemispheres in Spanish, Portuguese, French, Italian, German and Dutch, and the words that tell what "O" stands for.

pub const NORTH: &str = "norte nord noord";
pub const SOUTH: &str = "sur sul sud zuid z";
pub const EAST: &str = "este est leste ost oost l";
pub const WEST: &str = "oeste ouest ovest";

/// Words of the languages in which "O" is one direction. None is a common word of the others, or of English.
pub struct Vocabulary {
    pub anywhere: &'static str,
    /// These are shared with other languages, and count only straight before a position.
    pub prepositions: &'static str,
}

/// Spanish, Portuguese, French and Italian: oeste, ouest, ovest.
pub const O_IS_WEST: Vocabulary = Vocabulary {
    anywhere: "el la del y con por para una que fue está hay cerca desde hacia entre coordenadas latitud longitud \
               ubicación posición em ao os nas nos dos uma foi não perto posição localização le les et au aux une est \
               sont dans avec pour près vers sur à été coordonnées il della nel di sono posizione",
    prepositions: "en a par de",
};

/// German and Dutch: Ost, oost.
pub const O_IS_EAST: Vocabulary = Vocabulary {
    anywhere: "der die das dem den ein eine einer und ist sind bei auf von vom mit nach im zum zur wir wurde liegt nicht \
               für koordinaten standort breite länge het een van op bij naar zijn niet wij ligt voor werd positie locatie \
               coördinaten",
    prepositions: "",
};
