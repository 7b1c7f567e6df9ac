//! The monitoring station: `toposift watch` and `toposift export`.

mod arguments;
mod clock;
mod configuration;
pub mod export;
mod follow;
mod health;
mod http;
pub mod log;
mod parsing;
mod store;
pub mod watch;

pub use arguments::Arguments;
pub use configuration::configured;
