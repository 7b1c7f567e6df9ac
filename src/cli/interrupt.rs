//! Ctrl-C, SIGTERM and SIGHUP: the output is left whole, and then the signal ends the process as it would have.

use std::sync::mpsc;
use std::{fs, thread};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

use super::warn;
use crate::write::destination::abandon_all;

/// Where no thread can be started, the signals keep their usual effect.
pub fn keep_output_whole() {
    let (ready, awaited) = mpsc::channel::<()>();
    let _ = thread::Builder::new().spawn(move || {
        let signals = Signals::new([SIGINT, SIGTERM, SIGHUP].into_iter().filter(|&signal| !is_ignored(signal)));
        drop(ready);
        if let Some(signal) = signals.ok().as_mut().and_then(|signals| signals.forever().next()) {
            for file in abandon_all() {
                warn(format_args!("{file}: left as it was, since the run was stopped"));
            }
            super::progress::erase();
            let _ = emulate_default_handler(signal);
        }
    });
    let _ = awaited.recv();
}

/// As under `nohup`. Only Linux tells this without unsafe code, so elsewhere SIGHUP is left alone.
fn is_ignored(signal: i32) -> bool {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| u128::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    mask.map_or(signal == SIGHUP, |mask| mask >> (signal - 1) & 1 == 1)
}
