//! The exports of chats, with a record for each message. Nothing of who sent it is kept, even in its id.

pub mod telegram;
pub mod whatsapp;

/// What stands for a person whom a message addresses.
const SOMEONE: &str = "@…";
