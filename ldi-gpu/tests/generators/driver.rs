//! Running a test on a Vulkan driver with faults, which `driver.c` fakes. The scene's tests use this too.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use super::adapter;

/// Names the directory of the fake driver and its settings, in the process that has loaded it.
const VARIABLE: &str = "PLIANT_FAKE_DRIVER";

/// The fake driver's settings. It has no fault until one is set.
pub struct Driver(PathBuf);

impl Driver {
    /// Does `work` while the setting `name` has this `value`.
    ///
    /// | Setting | Fault |
    /// |---|---|
    /// | `lost_at_call` | The device is lost at this submission or check of a fence, counted from 1 |
    /// | `max_command_buffers` | A submission of more loses the device |
    /// | `max_buffer_bytes`, `max_texels` | There is no memory for a larger buffer or texture |
    /// | `max_2d_width`, `max_3d_width`, `max_storage_buffers` | The adapter has this limit |
    pub fn with<T>(&self, name: &str, value: u64, work: impl FnOnce() -> T) -> T {
        fs::write(self.0.join(name), value.to_string()).unwrap();
        let outcome = work();
        fs::remove_file(self.0.join(name)).unwrap();
        outcome
    }
}

/// Runs the calling test, whose full name is `test`, again in a process that has the fake driver.
/// Only that process gets `Some`.
pub fn enter(test: &str) -> Option<Driver> {
    if let Some(directory) = env::var_os(VARIABLE) {
        // A panic that is caught would still end a host that is built to abort.
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            report(panic);
            std::process::exit(1);
        }));
        return Some(Driver(directory.into()));
    }
    if !cfg!(target_os = "linux") {
        return skip("it is for Linux");
    }
    adapter::open()?;
    let directory = Path::new(env!("CARGO_TARGET_TMPDIR"))
        .join(format!("{test}-{}", std::process::id()).replace(':', "_"));
    if let Err(missing) = build(&directory) {
        assert!(env::var_os("PLIANT_REQUIRE_GPU").is_none(), "{missing}");
        return skip(missing);
    }
    let inherited = env::var_os("LD_LIBRARY_PATH");
    let libraries =
        [directory.clone()].into_iter().chain(inherited.iter().flat_map(env::split_paths));
    let run = Command::new(env::current_exe().unwrap())
        .args([test, "--exact", "--nocapture"])
        .env("LD_LIBRARY_PATH", env::join_paths(libraries).unwrap())
        .env(VARIABLE, &directory)
        .output()
        .unwrap();
    fs::remove_dir_all(directory).unwrap();
    let [out, err] = [&run.stdout, &run.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(run.status.success() && out.contains(" 1 passed"), "{}\n{out}{err}", run.status);
    None
}

/// Compiles the fake driver into `directory`, or says what is missing.
fn build(directory: &Path) -> Result<(), &'static str> {
    let found = Command::new("cc").arg("-print-file-name=libvulkan.so.1").output();
    let loader = String::from_utf8(found.map_err(|_| "there is no C compiler")?.stdout).unwrap();
    if !loader.starts_with('/') {
        return Err("the C compiler does not find libvulkan.so.1");
    }
    fs::create_dir_all(directory).unwrap();
    fs::write(directory.join("driver.c"), include_str!("driver.c")).unwrap();
    let built = Command::new("cc")
        .args(["-shared", "-fPIC", "driver.c", "-o", "libvulkan.so.1", "-ldl"])
        // If it were unloaded with an instance, the next would find the real one, which has its name.
        .arg("-Wl,-z,nodelete")
        .arg(format!("-DLOADER={:?}", loader.trim()))
        .current_dir(directory)
        .status();
    assert!(built.unwrap().success(), "driver.c does not compile");
    Ok(())
}

fn skip(reason: &str) -> Option<Driver> {
    // Unlike `eprintln!`, this shows even if the test passes.
    let _ = writeln!(std::io::stderr(), "skipped what needs the fake driver: {reason}");
    None
}
