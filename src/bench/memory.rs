//! The kernel's status of this process goes in, and the memory that it uses comes out.

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Memory {
    /// What no file backs, so that the system cannot drop it.
    pub anonymous_bytes: u64,
    pub peak_resident_bytes: u64,
}

impl Memory {
    /// Leaves out the `held` bytes of text. Only Linux tells.
    pub fn now(held: u64) -> Option<Memory> {
        Memory::from_status(&std::fs::read_to_string("/proc/self/status").ok()?, held)
    }

    fn from_status(status: &str, held: u64) -> Option<Memory> {
        let bytes = |key| {
            let kib = status.lines().find_map(|line| line.strip_prefix(key))?.trim().strip_suffix(" kB")?;
            Some((kib.parse::<u64>().ok()? * 1024).saturating_sub(held))
        };
        Some(Memory { anonymous_bytes: bytes("RssAnon:")?, peak_resident_bytes: bytes("VmHWM:")? })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_status_is_in_kibibytes_and_may_lack_a_line() {
        let status = "Name:\ttoposift\nVmHWM:\t      10 kB\nVmRSS:\t       9 kB\nRssAnon:\t       2 kB\n";
        assert_eq!(
            Memory::from_status(status, 48),
            Some(Memory { anonymous_bytes: 2000, peak_resident_bytes: 10_192 })
        );
        assert_eq!(Memory::from_status(&status.replace("RssAnon", "RssFile"), 0), None);
    }
}
