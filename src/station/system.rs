//! What the station asks of the file system: to open files safely, and to tell them apart.

use std::fs::{File, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use super::reading::{FileId, Stamp};

/// Opens a file to append to. If it is made, only its owner may read it.
pub fn private_file(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.read(true).append(true).create(true).open(path)
}

pub fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    [path.as_os_str(), suffix.as_ref()].join("".as_ref()).into()
}

/// From 1970.
pub fn nanoseconds(time: SystemTime) -> i64 {
    time.duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos() as i64
}

/// Opens an ordinary file. `None` for anything else, which is neither followed nor waited for.
///
/// What is judged is the open file, since its name may be given to a link or a FIFO at any moment.
pub fn open_ordinary(path: &Path) -> io::Result<Option<(File, Stamp)>> {
    let file = match open_without_following(path) {
        Err(_) if path.symlink_metadata().is_ok_and(|metadata| !metadata.is_file()) => return Ok(None),
        opened => opened?,
    };
    Ok(stamp_of_open(&file)?.map(|stamp| (file, stamp)))
}

#[cfg(unix)]
fn open_without_following(path: &Path) -> io::Result<File> {
    use rustix::fs::{Mode, OFlags};
    let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::NOCTTY | OFlags::CLOEXEC;
    Ok(rustix::fs::open(path, flags, Mode::empty())?.into())
}

#[cfg(not(unix))]
fn open_without_following(path: &Path) -> io::Result<File> {
    if path.symlink_metadata()?.is_file() { File::open(path) } else { Err(io::ErrorKind::InvalidInput.into()) }
}

pub fn inode(metadata: &Metadata) -> i64 {
    #[cfg(unix)]
    return std::os::unix::fs::MetadataExt::ino(metadata) as i64;
    #[cfg(not(unix))]
    return metadata.created().map_or(0, nanoseconds);
}

fn stamp_from(metadata: &Metadata) -> Option<Stamp> {
    let file = FileId { inode: inode(metadata), born: metadata.created().ok().map(nanoseconds) };
    let modified = metadata.modified().map_or(0, nanoseconds);
    metadata.is_file().then_some(Stamp { file, size: metadata.len(), modified })
}

/// The standard library gives no birth times with musl, which the boards' builds use. `None` if the kernel is too old.
#[cfg(target_os = "linux")]
fn statx(base: impl std::os::fd::AsFd, path: &Path) -> Option<io::Result<Option<Stamp>>> {
    use rustix::fs::{AtFlags, FileType, StatxFlags, StatxTimestamp};
    let flags = AtFlags::SYMLINK_NOFOLLOW | AtFlags::EMPTY_PATH;
    let found = match rustix::fs::statx(base, path, flags, StatxFlags::BASIC_STATS | StatxFlags::BTIME) {
        Err(rustix::io::Errno::NOSYS) => return None,
        Err(error) => return Some(Err(error.into())),
        Ok(found) => found,
    };
    let nanoseconds =
        |time: StatxTimestamp| time.tv_sec.max(0).saturating_mul(1_000_000_000).saturating_add(time.tv_nsec.into());
    let has_birth = found.stx_mask & StatxFlags::BTIME.bits() != 0 && found.stx_btime.tv_sec != 0;
    let file = FileId { inode: found.stx_ino as i64, born: has_birth.then(|| nanoseconds(found.stx_btime)) };
    let is_ordinary = FileType::from_raw_mode(found.stx_mode.into()).is_file();
    Some(Ok(is_ordinary.then_some(Stamp { file, size: found.stx_size, modified: nanoseconds(found.stx_mtime) })))
}

/// `None` unless it is an ordinary file.
pub fn stamp_of_open(file: &File) -> io::Result<Option<Stamp>> {
    #[cfg(target_os = "linux")]
    if let Some(stamp) = statx(file, Path::new("")) {
        return stamp;
    }
    Ok(stamp_from(&file.metadata()?))
}

/// `None` unless an ordinary file has that path.
pub fn stamp_at(path: &Path) -> Option<Stamp> {
    #[cfg(target_os = "linux")]
    if let Some(stamp) = statx(rustix::fs::CWD, path) {
        return stamp.ok()?;
    }
    stamp_from(&path.symlink_metadata().ok()?)
}

/// A path as the store keeps it. One that is not UTF-8 is spelt in hexadecimal after a NUL, which no path holds.
pub fn path_key(path: &Path) -> String {
    let escaped = || path.as_os_str().as_encoded_bytes().iter().map(|byte| format!("{byte:02x}")).collect::<String>();
    path.to_str().map_or_else(|| format!("\0{}", escaped()), String::from)
}

pub fn path_of_key(key: &str) -> PathBuf {
    #[cfg(unix)]
    if let Some(digits) = key.strip_prefix('\0') {
        let byte = |start| u8::from_str_radix(digits.get(start..start + 2)?, 16).ok();
        let bytes = (0..digits.len()).step_by(2).filter_map(byte).collect();
        return <std::ffi::OsString as std::os::unix::ffi::OsStringExt>::from_vec(bytes).into();
    }
    key.into()
}

#[cfg(all(test, unix))]
mod tests {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    use super::*;

    #[test]
    fn only_an_ordinary_file_is_opened_and_a_fifo_is_not_waited_for() {
        let folder = tempfile::tempdir().unwrap();
        let [file, link, fifo] = ["file", "link", "fifo"].map(|name| folder.path().join(name));
        std::fs::write(&file, "help").unwrap();
        std::os::unix::fs::symlink(&file, &link).unwrap();
        assert!(std::process::Command::new("mkfifo").arg(&fifo).status().unwrap().success());
        let (_, stamp) = open_ordinary(&file).unwrap().unwrap();
        assert_eq!((stamp.size, Some(stamp)), (4, stamp_at(&file)));
        assert_eq!(stamp.modified, stamp_from(&file.metadata().unwrap()).unwrap().modified);
        for other in [&link, &fifo, folder.path()] {
            assert!(open_ordinary(other).unwrap().is_none() && stamp_at(other).is_none());
        }
    }

    #[test]
    fn every_path_comes_back_from_its_key() {
        for bytes in [&b"/in/caf\xc3\xa9.txt"[..], b"/in/caf\xe9.txt", b"/in/caf\xe8.txt"] {
            let path = Path::new(OsStr::from_bytes(bytes));
            assert_eq!(path_of_key(&path_key(path)), path);
        }
    }
}
