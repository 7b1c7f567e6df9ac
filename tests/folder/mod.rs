//! Runs the real binary in a folder of its own.

use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;

pub struct Folder(tempfile::TempDir);

pub struct Run {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Folder {
    pub fn new() -> Folder {
        Folder(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Folder {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
        self
    }

    /// The arguments are parted by spaces.
    pub fn run(&self, arguments: &str) -> Run {
        let mut command = Command::new(env!("CARGO_BIN_EXE_toposift"));
        let output = command.args(arguments.split(' ')).current_dir(self.0.path()).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Run { status: output.status.code().unwrap(), out, err }
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        let run = self.run(arguments);
        assert_eq!(run.status, 0, "{arguments}: {}", run.err);
        serde_json::from_str(&run.out).unwrap()
    }

    #[track_caller]
    pub fn assert_refuses(&self, arguments: &str, cause: &str) {
        let run = self.run(arguments);
        assert_eq!((run.status, run.out.as_str()), (2, ""), "{arguments}: {}", run.err);
        assert!(run.err.contains(cause), "{arguments}: {:?} lacks {cause:?}", run.err);
    }
}

#[track_caller]
pub fn assert_near(found: &Value, expected: f64, tolerance: f64) {
    assert!(found.as_f64().is_some_and(|found| (found - expected).abs() <= tolerance), "{found} is not {expected}");
}
