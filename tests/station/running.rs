//! A station that runs in a test's folder.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::folder::Folder;

pub struct Station<'f> {
    folder: &'f Folder,
    child: Child,
    pub address: String,
    pub token: Option<String>,
}

pub struct Reply {
    pub status: u16,
    pub head: String,
    pub body: String,
}

impl Reply {
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or_else(|_| panic!("{}\n{}", self.head, self.body))
    }
}

/// The limit only ends a test that has failed.
#[track_caller]
pub fn wait_until(mut holds: impl FnMut() -> bool, state: impl Fn() -> String) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < Duration::from_secs(300), "still waiting: {}", state());
        std::thread::sleep(Duration::from_millis(30));
    }
}

impl Folder {
    pub fn append(&self, name: &str, content: impl AsRef<[u8]>) -> &Folder {
        let mut file = File::options().append(true).create(true).open(self.path(name)).unwrap();
        file.write_all(content.as_ref()).unwrap();
        self
    }

    pub fn rename(&self, from: &str, to: &str) -> &Folder {
        fs::rename(self.path(from), self.path(to)).unwrap();
        self
    }

    pub fn remove(&self, name: &str) -> &Folder {
        fs::remove_file(self.path(name)).unwrap();
        self
    }

    pub fn unpack_store(&self, compressed: &[u8]) {
        let mut store = File::create(self.path("station.gpkg")).unwrap();
        std::io::copy(&mut flate2::read::GzDecoder::new(compressed), &mut store).unwrap();
    }

    /// In one step.
    pub fn replace(&self, name: &str, content: impl AsRef<[u8]>) -> &Folder {
        self.write("next.tmp", content).rename("next.tmp", name)
    }

    pub fn compress(&self, name: &str) -> &Folder {
        let file = File::create(self.path(&format!("{name}.gz"))).unwrap();
        let mut encoder = flate2::write::GzEncoder::new(file, flate2::Compression::fast());
        encoder.write_all(&fs::read(self.path(name)).unwrap()).unwrap();
        encoder.finish().unwrap();
        fs::remove_file(self.path(name)).unwrap();
        self
    }

    pub fn store(&self) -> rusqlite::Connection {
        rusqlite::Connection::open(self.path("station.gpkg")).unwrap()
    }

    /// The first column of a query.
    pub fn column<T: rusqlite::types::FromSql>(&self, sql: &str) -> Vec<T> {
        self.store().prepare(sql).unwrap().query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
    }

    /// It does not wait for the station to be ready.
    pub fn spawn(&self, arguments: &str) -> Station<'_> {
        self.spawn_command(self.command(arguments))
    }

    /// The same, with another build if one is given.
    pub fn spawn_binary(&self, binary: Option<OsString>, arguments: &str) -> Station<'_> {
        let mut command = Command::new(binary.unwrap_or(env!("CARGO_BIN_EXE_toposift").into()));
        command.args(arguments.split(' ')).current_dir(self.path(""));
        self.spawn_command(command)
    }

    pub fn spawn_command(&self, mut command: Command) -> Station<'_> {
        let child = command.stderr(File::create(self.path(".stderr")).unwrap()).spawn().unwrap();
        Station { folder: self, child, address: String::new(), token: None }
    }

    pub fn watch(&self, arguments: &str) -> Station<'_> {
        self.spawn(&format!("watch {arguments} --commit-every 0s --listen 127.0.0.1:0")).ready()
    }
}

impl Station<'_> {
    pub fn ready(mut self) -> Self {
        self.wait_for_log("watching");
        let log = self.log();
        self.address = log.split_once("http://").unwrap().1.split_once('/').unwrap().0.into();
        self
    }

    pub fn log(&self) -> String {
        self.folder.read(".stderr")
    }

    #[track_caller]
    pub fn wait_for_log(&self, words: &str) {
        wait_until(|| self.log().contains(words), || format!("{words:?} in {}", self.log()));
    }

    pub fn connect(&self) -> TcpStream {
        TcpStream::connect(&self.address).unwrap()
    }

    /// `line` is a method and a path. The headers gain a Host if they lack one.
    pub fn request(&self, line: &str, headers: &[&str], body: &[u8]) -> Reply {
        let mut head = format!("{line} HTTP/1.1\r\n");
        for (name, usual) in [("Host", self.address.clone()), ("Content-Length", body.len().to_string())] {
            if !headers
                .iter()
                .any(|header| header.starts_with(name) || header.starts_with("Transfer") && name != "Host")
            {
                head += &format!("{name}: {usual}\r\n");
            }
        }
        head.extend(self.token.iter().map(|token| format!("Authorization: Bearer {token}\r\n")));
        head.extend(headers.iter().map(|header| format!("{header}\r\n")));
        let (mut stream, mut reply) = (self.connect(), Vec::new());
        // A refusal may come, and the connection be reset, before all is sent.
        let _ = stream.write_all(&[head.as_bytes(), b"\r\n", body].concat());
        let _ = stream.read_to_end(&mut reply);
        let reply = String::from_utf8_lossy(&reply);
        let (head, body) = reply.split_once("\r\n\r\n").unwrap_or(("HTTP/1.1 000", ""));
        Reply { status: head[9..12].parse().unwrap(), head: head.into(), body: body.into() }
    }

    #[track_caller]
    pub fn get(&self, path: &str) -> Value {
        self.request(&format!("GET {path}"), &[], b"").json()
    }

    pub fn post(&self, path: &str, body: Value) -> Reply {
        self.request(&format!("POST {path}"), &["Content-Type: application/json"], body.to_string().as_bytes())
    }

    /// Stores a message, and gives it.
    #[track_caller]
    pub fn keep(&self, text: &str) -> Value {
        let reply = self.post("/messages", json!({ "text": text }));
        assert_eq!(reply.status, 201, "{}", reply.body);
        reply.json()
    }

    /// Sets the place of the first `words` in a message, and gives the message.
    #[track_caller]
    pub fn correct(&self, number: u32, words: &str, place: Value, always: bool) -> Value {
        let text = self.get(&format!("/messages/{number}"))["text"].as_str().unwrap().to_owned();
        let start = text[..text.find(words).unwrap()].chars().count();
        let end = start + words.chars().count();
        let correction = json!({ "char_start": start, "char_end": end, "place": place, "always": always });
        let reply = self.post(&format!("/messages/{number}/corrections"), correction);
        assert_eq!(reply.status, 200, "{}", reply.body);
        reply.json()
    }

    /// Those of every page.
    pub fn messages(&self, query: &str) -> Vec<Value> {
        let (mut next, mut messages) = (Some(format!("/messages?{query}")), Vec::new());
        while let Some(path) = next {
            let page = self.get(&path);
            messages.extend(page["messages"].as_array().unwrap_or_else(|| panic!("{page}")).iter().cloned());
            next = page["next"].as_str().map(String::from);
        }
        messages
    }

    pub fn field(&self, query: &str, name: &str) -> Vec<String> {
        self.messages(query).iter().map(|message| message[name].as_str().unwrap_or("-").into()).collect()
    }

    /// Waits until it has had the time to notice what was just done, and has caught up.
    pub fn settle(&self) {
        std::thread::sleep(Duration::from_millis(300));
        wait_until(|| self.get("/health")["lag"]["files"] == 0, || self.get("/health").to_string());
    }

    /// Waits until the store has so many messages.
    #[track_caller]
    pub fn wait_for(&self, count: usize) {
        let has_enough = || self.get("/health")["messages"].as_u64().unwrap() >= count as u64;
        wait_until(has_enough, || format!("{count} in {:?}\n{}", self.field("after=0", "text"), self.log()));
    }

    /// The store comes to hold these texts, in any order, and no others.
    #[track_caller]
    pub fn assert_holds(&self, texts: &[impl AsRef<str>]) {
        self.wait_for(texts.len());
        self.settle();
        let (mut found, mut wanted) =
            (self.field("after=0", "text"), texts.iter().map(AsRef::as_ref).collect::<Vec<_>>());
        found.sort();
        wanted.sort();
        assert_eq!(found, wanted, "{}", self.log());
    }

    pub fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    /// With SIGTERM. Gives the log.
    #[track_caller]
    pub fn stop(mut self) -> String {
        self.signal("TERM");
        assert_eq!(self.child.wait().unwrap().code(), Some(0), "{}", self.log());
        self.log()
    }
}

impl Drop for Station<'_> {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
