//! `--profile`, which may stand before the command or after it.

use std::num::NonZero;

use crate::engine::profile::{MAX_THREADS, Profile};

#[derive(Clone, Default, clap::Args)]
pub struct ProfileArgument {
    /// Take the threads, capacities and budgets of a board: pi-zero, pi-2, pi-zero-2w, pi-4, pi-5, or a TOML file
    #[arg(long, global = true, value_name = "NAME|FILE", value_parser = Profile::load)]
    #[arg(default_value = Profile::of_this_build())]
    pub profile: Option<Profile>,
}

#[derive(clap::Args)]
pub struct ThreadsArgument {
    /// Parse on N threads, or on every core for 0. The order of the results stays the same [default: the profile's, or 1]
    #[arg(short = 'j', long, value_name = "N", value_parser = clap::value_parser!(u16).range(..=i64::from(MAX_THREADS)))]
    threads: Option<u16>,
}

impl ThreadsArgument {
    pub fn count(&self, profile: Option<&Profile>) -> usize {
        match self.threads.or(profile.map(|profile| profile.threads)).unwrap_or(1) {
            0 => std::thread::available_parallelism().map_or(1, NonZero::get),
            named => named.into(),
        }
    }
}
