//! Limits how fast each machine may write, so that a script gone wrong neither fills the disk at once nor shuts out the
//! operator's phone.

use std::collections::HashMap;
use std::net::IpAddr;
use std::time::{Duration, Instant};

/// Twenty a second.
const INTERVAL: Duration = Duration::from_millis(50);
/// So many may come at once.
const BURST: u32 = 200;

/// For each machine that has written lately: when it will have its whole burst again.
#[derive(Default)]
pub struct Rates(HashMap<IpAddr, Instant>);

impl Rates {
    pub fn allows(&mut self, peer: IpAddr, now: Instant) -> bool {
        self.0.retain(|_, rested| *rested > now);
        let rested = self.0.entry(peer).or_insert(now);
        let is_allowed = *rested + INTERVAL <= now + INTERVAL * BURST;
        *rested += INTERVAL * u32::from(is_allowed);
        is_allowed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_passes_and_then_twenty_a_second_whatever_others_do() {
        let (mut rates, start) = (Rates::default(), Instant::now());
        let mut allowed = |last: u8, seconds| {
            (0..500).filter(|_| rates.allows([10, 0, 0, last].into(), start + Duration::from_secs(seconds))).count()
        };
        assert_eq!([allowed(1, 0), allowed(2, 0), allowed(1, 1), allowed(1, 60)], [200, 200, 20, 200]);
    }
}
