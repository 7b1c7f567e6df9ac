//! `--download`, against a server on the loopback interface.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard};

use crate::support::*;

#[derive(Default)]
struct Site {
    files: HashMap<&'static str, Vec<u8>>,
    version: u32,
    /// No response goes past this offset of its file.
    breaks_at: Option<usize>,
    /// No response has more bytes than this.
    breaks_after: Option<usize>,
    ignores_ranges: bool,
    /// The path of each request, and the offset that its answer began at.
    log: Vec<(String, usize)>,
}

struct Mirror {
    port: u16,
    site: Arc<Mutex<Site>>,
}

impl Mirror {
    fn start() -> Mirror {
        let (places, names) = (row("1;Barpak;;28.2;84.7;P.PPL;NP.4;0"), "1\t1\ten\tWarpak Gaon\t\t\t\t\t\t\n");
        let files = HashMap::from([
            ("NP.zip", zip(&[("readme.txt", "Readme"), ("NP.txt", &places)])),
            ("alternatenames/NP.zip", zip(&[("NP.txt", names)])),
            ("allCountries.zip", zip(&[("allCountries.txt", &(places.clone() + &row("2;Jacmel;;18;-72;P.PPL;HT;0")))])),
            ("alternateNamesV2.zip", zip(&[("iso-languagecodes.txt", "ISO"), ("alternateNamesV2.txt", names)])),
            ("countryInfo.txt", country_info("NP", "NPL", "Nepal", 140_800, "ne", 9).into()),
            ("admin1CodesASCII.txt", "NP.4\tGandaki\tGandaki\t8\n".into()),
            ("admin2Codes.txt", "NP.4.1\tGorkha\tGorkha\t7\n".into()),
            ("hierarchy.zip", zip(&[("hierarchy.txt", "7\t1\tADM\n")])),
        ]);
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let site = Arc::new(Mutex::new(Site { files, ..Site::default() }));
        let mirror = Mirror { port: listener.local_addr().unwrap().port(), site: site.clone() };
        std::thread::spawn(move || listener.incoming().for_each(|stream| site.lock().unwrap().answer(stream.unwrap())));
        mirror
    }

    fn site(&self) -> MutexGuard<'_, Site> {
        self.site.lock().unwrap()
    }

    fn download(&self, codes: &str) -> String {
        format!("--download {codes} --mirror http://127.0.0.1:{}/dump/", self.port)
    }

    fn offsets(&self, file: &str) -> Vec<usize> {
        self.site().log.iter().filter(|request| request.0 == file).map(|request| request.1).collect()
    }
}

impl Site {
    fn answer(&mut self, mut stream: TcpStream) {
        let lines = BufReader::new(&stream).lines().map(Result::unwrap);
        let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
        let path = head[0].split(' ').nth(1).unwrap().strip_prefix("/dump/").unwrap();
        let header = |name: &str| head.iter().find_map(|line| line.to_lowercase().strip_prefix(name).map(String::from));
        let Some(file) = self.files.get(path) else {
            return stream.write_all(b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n").unwrap();
        };
        let tag = format!("\"{}\"", self.version);
        let resumes = !self.ignores_ranges && header("if-range: ").is_none_or(|wanted| wanted == tag);
        let range = header("range: bytes=").filter(|_| resumes);
        let (from, len) = (range.map_or(0, |range| range.trim_end_matches('-').parse().unwrap()), file.len());
        let status = match from {
            0 => "200 OK".into(),
            _ => format!("206 Partial Content\r\nContent-Range: bytes {from}-{}/{len}", len - 1),
        };
        self.log.push((path.into(), from));
        let end = len.min(self.breaks_at.unwrap_or(len)).min(from + self.breaks_after.unwrap_or(len));
        let head =
            format!("HTTP/1.1 {status}\r\nETag: {tag}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n", len - from);
        stream.write_all(&[head.as_bytes(), &file[from..end]].concat()).unwrap();
    }
}

#[test]
fn a_country_comes_with_its_names_and_tables_and_is_fetched_once() {
    let (mirror, folder) = (Mirror::start(), Folder::new());
    folder.build(&mirror.download("np"));
    let engine = folder.engine();
    let village = named(&engine, "Warpak Gaon")[0];
    assert_eq!((village.name, village.admin1, village.admin2), ("Barpak", Some("Gandaki"), Some("Gorkha")));
    assert!(folder.path("cache/toposift/geonames/NP.zip").is_file());
    let first = folder.pack();
    assert!(folder.build(&mirror.download("NP")).errors.contains("NP.zip (age in days: 0"));
    assert_eq!((mirror.site().log.len(), folder.pack()), (6, first));
}

#[cfg(unix)]
#[test]
fn a_pack_does_not_replace_a_download() {
    let (mirror, folder) = (Mirror::start(), Folder::new());
    std::os::unix::fs::symlink("NP.zip", folder.path("out.pack")).unwrap();
    folder.refuses(&format!("--cache . {}", mirror.download("NP")), "it is an input");
    assert_eq!(folder.pack(), mirror.site().files["NP.zip"]);
}

#[test]
fn all_fetches_the_whole_dump_and_a_given_file_wins_over_it() {
    let (mirror, folder) = (Mirror::start(), Folder::new().with("mine", row("2;Jakmèl;;18;-72;P.PPL;HT;0")));
    folder.build(&format!("mine --cache here {}", mirror.download("all")));
    let engine = folder.engine();
    assert_eq!(["Warpak Gaon", "Jakmel", "Jacmel"].map(|name| ids_named(&engine, name)), [vec![1], vec![2], vec![]]);
    assert!(folder.path("here/allCountries.zip").is_file());
}

#[test]
fn a_connection_that_keeps_breaking_still_gets_there() {
    let (mirror, folder) = (Mirror::start(), Folder::new());
    mirror.site().breaks_after = Some(60);
    folder.build(&mirror.download("NP"));
    assert_eq!(mirror.offsets("NP.zip")[..5], [0, 60, 120, 180, 240]);
    assert_eq!(folder.ids(), [1]);
}

/// Breaks off a download, lets `change` alter the site, and gives the offset that the next run is answered from.
fn resume(change: impl FnOnce(&mut Site)) -> (usize, Vec<u32>) {
    let (mirror, folder) = (Mirror::start(), Folder::new());
    mirror.site().breaks_at = Some(100);
    folder.refuses(&mirror.download("NP"), "run again to resume");
    assert!(!folder.path("out.pack").exists());
    mirror.site().breaks_at = None;
    change(&mut mirror.site());
    folder.build(&mirror.download("NP"));
    (mirror.offsets("NP.zip").pop().unwrap(), folder.ids())
}

#[test]
fn the_next_run_resumes() {
    assert_eq!(resume(|_| {}), (100, vec![1]));
}

#[test]
fn a_file_that_changed_meanwhile_starts_over() {
    let publish = |site: &mut Site| {
        site.version += 1;
        site.files.insert("NP.zip", zip(&[("NP.txt", &row("5;Laprak;;28.2;84.8;P.PPL;NP.4;0"))]));
    };
    assert_eq!(resume(publish), (0, vec![5]));
}

#[test]
fn a_server_without_ranges_starts_over() {
    assert_eq!(resume(|site| site.ignores_ranges = true), (0, vec![1]));
}

#[test]
fn a_login_page_is_not_cached_and_an_unknown_country_is_named() {
    let (mirror, folder) = (Mirror::start(), Folder::new());
    folder.refuses(&mirror.download("QQ"), "404 Not Found");
    let real = mirror.site().files.insert("NP.zip", "<html>Log in to the hotel's network</html>".into()).unwrap();
    folder.refuses(&mirror.download("NP"), "the server sent something else");
    mirror.site().files.insert("NP.zip", real);
    folder.build(&mirror.download("NP"));
    assert_eq!(folder.ids(), [1]);
}
