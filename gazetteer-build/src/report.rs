//! What a build kept and dropped, and why.

use std::collections::BTreeMap;
use std::fmt;

/// Counts by label.
#[derive(Clone, Default)]
pub struct Tally(BTreeMap<&'static str, u64>);

impl Tally {
    pub fn add(&mut self, label: &'static str, count: usize) {
        if count > 0 {
            *self.0.entry(label).or_default() += count as u64;
        }
    }

    pub fn extend(&mut self, other: Tally) {
        other.0.into_iter().for_each(|(label, count)| self.add(label, count as usize));
    }

    pub fn total(&self) -> u64 {
        self.0.values().sum()
    }
}

#[derive(Clone, Default)]
pub struct Report {
    pub places_kept: Tally,
    pub places_dropped: Tally,
    pub names_kept: Tally,
    pub names_dropped: Tally,
    /// The names to show in a language, and those of them that a budget left out.
    pub names_shown: u64,
    pub names_not_shown: u64,
    pub streets: u64,
    pub junctions: u64,
    pub house_numbers: u64,
    /// Those that a budget left out.
    pub streets_dropped: u64,
    /// How many there are of each level.
    pub areas: BTreeMap<u8, u64>,
    pub bad_rows: u64,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let parts = [
            ("Places kept", &self.places_kept),
            ("Places dropped", &self.places_dropped),
            ("Names kept", &self.names_kept),
            ("Names dropped", &self.names_dropped),
        ];
        for (title, tally) in parts {
            writeln!(f, "{title}: {}", grouped(tally.total()))?;
            let mut lines: Vec<_> = tally.0.iter().collect();
            lines.sort_by_key(|&(_, &count)| std::cmp::Reverse(count));
            for (label, &count) in lines {
                writeln!(f, "{:>12}  {label}", grouped(count))?;
            }
        }
        if self.streets > 0 {
            let [streets, junctions, numbers] = [self.streets, self.junctions, self.house_numbers].map(grouped);
            writeln!(f, "Streets kept: {streets}, with {junctions} junctions and {numbers} house numbers")?;
        }
        for (level, &count) in &self.areas {
            writeln!(f, "Areas of level {level}: {}", grouped(count))?;
        }
        if self.streets_dropped > 0 {
            writeln!(f, "Streets left out, to fit --max-size: {}", grouped(self.streets_dropped))?;
        }
        if self.names_shown > 0 {
            writeln!(f, "Names to show in a language: {}", grouped(self.names_shown))?;
        }
        if self.names_not_shown > 0 {
            writeln!(f, "Names to show left out, to fit --max-size: {}", grouped(self.names_not_shown))?;
        }
        if self.bad_rows > 0 {
            writeln!(f, "Bad rows skipped: {}", grouped(self.bad_rows))?;
        }
        Ok(())
    }
}

/// A number with commas between its thousands.
pub fn grouped(number: u64) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", grouped(number / 1000), number % 1000) }
}
