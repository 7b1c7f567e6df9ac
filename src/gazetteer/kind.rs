//! Sorts GeoNames' feature codes into the few kinds that matter for telling places apart.

/// A broad kind of place. Models store these numbers, so new kinds go at the end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    /// A continent, or a region that spans countries.
    Expanse,
    Country,
    Admin1,
    Admin2,
    /// A lower or unranked division.
    Division,
    Town,
    /// A part of a town.
    Quarter,
    Water,
    Land,
    /// A building, road, camp or anything else.
    #[default]
    Spot,
}

impl Kind {
    pub const COUNT: usize = 10;
    /// In the order of their numbers.
    pub const ALL: [Kind; Kind::COUNT] = {
        use Kind::*;
        [Expanse, Country, Admin1, Admin2, Division, Town, Quarter, Water, Land, Spot]
    };

    /// How many levels of its region a place must share to lie in a place of this kind, if it is such an area.
    pub fn area_levels(self) -> Option<u8> {
        match self {
            Kind::Country => Some(1),
            Kind::Admin1 => Some(2),
            Kind::Admin2 => Some(3),
            _ => None,
        }
    }
}

/// What a feature code says of a place.
#[derive(Clone, Copy, Debug, Default)]
pub struct Feature {
    pub kind: Kind,
    /// 0 for a place that is gone, 1 for an ordinary one, and up to 5 for a country's capital.
    pub standing: u8,
}

impl Feature {
    pub fn of(class: char, code: &str) -> Feature {
        let kind = match (class, code) {
            ('L', "CONT" | "RGN" | "RGNE" | "RGNH" | "AREA") => Kind::Expanse,
            ('A', _) if code.starts_with("PCL") || code == "TERR" => Kind::Country,
            ('A', "ADM1") => Kind::Admin1,
            ('A', "ADM2") => Kind::Admin2,
            ('A', _) => Kind::Division,
            ('P', "PPLX") => Kind::Quarter,
            ('P', _) => Kind::Town,
            ('H' | 'U', _) => Kind::Water,
            ('T' | 'V' | 'L', _) => Kind::Land,
            _ => Kind::Spot,
        };
        let standing = match code {
            "PPLC" | "PPLG" => 5,
            "PPLA" => 4,
            "PPLA2" => 3,
            "PPLA3" | "PPLA4" | "PPLA5" => 2,
            "PPLQ" | "PPLW" => 0,
            _ => u8::from(!(matches!(class, 'A' | 'P') && code.ends_with('H'))),
        };
        Feature { kind, standing }
    }

    /// A pack has a country's radius as that of a disc of its area, which holds only about three fifths of its towns.
    /// This many such radii hold about nine tenths, as a division's own radius does.
    pub fn reach_in_stored_radii(self) -> f32 {
        if self.kind == Kind::Country { 1.75 } else { 1.0 }
    }

    /// How far a place reaches from its point, for one whose pack does not say.
    pub fn typical_radius_km(self, population: u64) -> f32 {
        // A disc at 2,000 people a square kilometre.
        let settled = (population as f32 / 2000.0 / std::f32::consts::PI).sqrt();
        // What is called by a town's name takes in the fields and hamlets around it.
        const OUTSKIRTS_KM: f32 = 3.0;
        let settled = if self.kind == Kind::Town && population > 0 { settled.hypot(OUTSKIRTS_KM) } else { settled };
        let least: f32 = match self.kind {
            Kind::Expanse => 500.0,
            Kind::Country => 400.0,
            Kind::Admin1 => 120.0,
            Kind::Admin2 => 30.0,
            Kind::Division => 10.0,
            Kind::Water | Kind::Land => 5.0,
            Kind::Town | Kind::Quarter => 1.5,
            Kind::Spot => 0.5,
        };
        (least.max(settled) * 10.0).round() / 10.0
    }
}
