//! Who may ask, and who may write.

use std::fs;
use std::io::{self, Write};
use std::net::{IpAddr, SocketAddr};
use std::path::{Path, PathBuf};

use hyper::header::{AUTHORIZATION, HOST, ORIGIN};
use hyper::http::uri::Authority;
use hyper::{HeaderMap, StatusCode};
use subtle::ConstantTimeEq;

use super::Refusal;
use crate::station::log::Log;
use crate::station::settings::ServerSettings;
use crate::station::system::private_file;

const SHORTEST_TOKEN: usize = 16;
/// Five bits each, and none that looks like another, since a token may be typed into a phone.
const TOKEN_LETTERS: &[u8; 32] = b"23456789abcdefghijkmnpqrstuvwxyz";

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Read,
    Write,
}

pub struct Guard {
    /// It only reads.
    token: Option<String>,
    /// It reads too.
    write_token: Option<String>,
    hosts: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum GuardError {
    #[error("other machines can reach {0}, so it needs a token: give --token-file FILE, which is made if need be")]
    OpenAddress(SocketAddr),
    #[error("another host name lets other machines in, so --allow-host needs --token-file")]
    OpenHost,
    #[error("{}: the write token must not be the one that reads", .0.display())]
    SameToken(PathBuf),
    #[error("{}: a token needs {SHORTEST_TOKEN} or more ASCII characters, and no spaces", .0.display())]
    WeakToken(PathBuf),
    #[error("{}: {cause}", file.display())]
    TokenFile { file: PathBuf, cause: io::Error },
}

/// It is made if need be.
fn read_token(path: &Path, log: &Log) -> io::Result<String> {
    if fs::metadata(path).map_or(true, |metadata| metadata.is_file() && metadata.len() == 0) {
        let mut random = [0; 20];
        getrandom::fill(&mut random).map_err(|error| io::Error::other(error.to_string()))?;
        let mut file = private_file(path)?;
        file.write_all(&[&random.map(|byte| TOKEN_LETTERS[usize::from(byte % 32)])[..], b"\n"].concat())?;
        file.sync_all()?;
        log.say(format_args!("a new token is in {}", path.display()));
    }
    Ok(fs::read_to_string(path)?.trim_start_matches('\u{feff}').trim().to_owned())
}

fn sound_token(path: &Path, log: &Log) -> Result<String, GuardError> {
    let token = read_token(path, log).map_err(|cause| GuardError::TokenFile { file: path.into(), cause })?;
    let is_sound = token.len() >= SHORTEST_TOKEN && token.bytes().all(|byte| byte.is_ascii_graphic());
    if is_sound { Ok(token) } else { Err(GuardError::WeakToken(path.into())) }
}

fn has_token(headers: &HeaderMap, token: &str) -> bool {
    let given = headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
    given.is_some_and(|(scheme, given)| {
        scheme.eq_ignore_ascii_case("Bearer") && given.trim().as_bytes().ct_eq(token.as_bytes()).into()
    })
}

impl Guard {
    pub fn new(address: SocketAddr, settings: &ServerSettings, log: &Log) -> Result<Guard, GuardError> {
        let token = match &settings.token_file {
            Some(path) => Some(sound_token(path, log)?),
            None if !address.ip().to_canonical().is_loopback() => return Err(GuardError::OpenAddress(address)),
            None if !settings.allowed_hosts.is_empty() => return Err(GuardError::OpenHost),
            None => None,
        };
        let write_token = settings.write_token_file.as_ref().map(|path| sound_token(path, log)).transpose()?;
        if let Some(path) = settings.write_token_file.clone().filter(|_| write_token == token) {
            return Err(GuardError::SameToken(path));
        }
        Ok(Guard { token, write_token, hosts: settings.allowed_hosts.clone() })
    }

    /// A hostile site can point a name of its own at the station, but then that name is the Host.
    fn answers_to(&self, host: &str) -> bool {
        let (host, is_shared) = (host.trim_end_matches('.').to_ascii_lowercase(), self.token.is_some());
        match host.trim_matches(['[', ']']).parse::<IpAddr>() {
            Ok(address) => is_shared || address.to_canonical().is_loopback(),
            Err(_) if host == "localhost" || is_shared && host.ends_with(".local") => true,
            Err(_) => self.hosts.iter().any(|allowed| allowed.eq_ignore_ascii_case(&host)),
        }
    }

    /// Refuses what another site makes a browser ask.
    pub(super) fn check_site(&self, headers: &HeaderMap) -> Result<(), Refusal> {
        let forbidden = |cause: &str| Err(Refusal(StatusCode::FORBIDDEN, cause.into()));
        let hosts: Vec<_> = headers.get_all(HOST).iter().map(|host| Authority::try_from(host.as_bytes())).collect();
        let [Ok(host)] = &hosts[..] else { return Err(Refusal::bad("a request needs one Host header")) };
        if host.as_str().contains('@') || !self.answers_to(host.host()) {
            return forbidden(
                "the station does not answer to this host name; use its address, or give it --allow-host",
            );
        }
        let origin = headers.get(ORIGIN).map(|origin| origin.to_str().ok().and_then(|origin| origin.split_once("://")));
        let is_foreign = origin.is_some_and(|origin| origin.is_none_or(|(_, site)| *host != *site));
        let has =
            |name: &str, values: &[&str]| headers.get(name).is_some_and(|value| values.iter().any(|&one| value == one));
        if is_foreign || has("sec-fetch-site", &["cross-site", "same-site"]) && !has("sec-fetch-dest", &["document"]) {
            return forbidden("requests from other sites are refused");
        }
        Ok(())
    }

    /// "allowed", "needs_token" or "off". With no token at all, the station is on loopback, and its users may write.
    pub fn writing_in_words(&self, headers: &HeaderMap) -> &'static str {
        match (&self.token, &self.write_token) {
            (None, None) => "allowed",
            (_, Some(token)) if has_token(headers, token) => "allowed",
            (_, Some(_)) => "needs_token",
            (Some(_), None) => "off",
        }
    }

    pub(super) fn admit(&self, headers: &HeaderMap, access: Access) -> Result<(), Refusal> {
        let has_any = [&self.token, &self.write_token].into_iter().flatten().any(|token| has_token(headers, token));
        if self.token.is_some() && !has_any {
            return Err(Refusal(StatusCode::UNAUTHORIZED, "send the token as Authorization: Bearer TOKEN".into()));
        }
        // A link from another site may open the page, but nothing from there may write.
        let is_own = headers.get("sec-fetch-site").is_none_or(|site| site == "same-origin" || site == "none");
        let cause = match self.writing_in_words(headers) {
            _ if access == Access::Read => return Ok(()),
            _ if !is_own => "requests from other sites are refused",
            "needs_token" => "writing needs the write token",
            "off" => "this token only reads, and the station has no --write-token-file",
            _ => return Ok(()),
        };
        Err(Refusal(StatusCode::FORBIDDEN, cause.into()))
    }
}
