//! An X server of the test's own, the studio's window on it, and a mouse and keys to work it with.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use tempfile::TempDir;

use crate::{Row, finish, folder, studio};

const PATIENCE: Duration = Duration::from_secs(120);
/// The first and the last pixel of the part of the window that shows only the scene.
const SCENE: [[usize; 2]; 2] = [[130, 65], [635, 305]];

/// Ends with the test, however that ends.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

/// Passes over a test with a note, unless `PLIANT_REQUIRE_GPU` is set.
fn skip<T>(reason: &str) -> Option<T> {
    assert!(std::env::var_os("PLIANT_REQUIRE_GPU").is_none(), "{reason}");
    // Unlike `eprintln!`, this shows even if the test passes.
    let _ = writeln!(io::stderr(), "skipped what needs a window: {reason}");
    None
}

pub struct Desk {
    pub folder: TempDir,
    display: String,
    _server: Process,
}

impl Desk {
    pub fn new() -> Option<Self> {
        if Command::new("xdotool").arg("version").output().is_err() {
            return skip("xdotool is not installed");
        }
        // It takes a free display, and prints its number once it is ready.
        let flags = "-displayfd 1 -screen 0 640x400x24 -nolisten tcp -noreset".split(' ');
        let server =
            Command::new("Xvfb").args(flags).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let Ok(mut server) = server.map(Process) else { return skip("Xvfb is not installed") };
        let mut number = String::new();
        BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        assert!(!number.trim().is_empty(), "Xvfb did not start");
        Some(Self { folder: folder(), display: format!(":{}", number.trim()), _server: server })
    }

    pub fn studio(&self, line: &str) -> Command {
        let mut command = studio(&self.folder, line);
        // At half size, as a software adapter spends its time on pixels.
        command.env("DISPLAY", &self.display).env("WINIT_X11_SCALE_FACTOR", "0.5");
        command
    }

    pub fn xdotool(&self, line: &str) -> String {
        let mut command = Command::new("xdotool");
        finish(command.args(line.split(' ')).env("DISPLAY", &self.display)).out
    }

    /// Starts the studio, and waits until it has taken its first step at the press of a key.
    pub fn open(&self, line: &str) -> Option<Window<'_>> {
        let (reader, writer) = io::pipe().unwrap();
        let mut command = self.studio(&format!("{line} --steps 0 --log"));
        let process =
            Process(command.stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap());
        drop(command);
        let (sender, lines) = mpsc::channel();
        let mut all = BufReader::new(reader).lines().map_while(Result::ok);
        thread::spawn(move || all.try_for_each(|line| sender.send(line)));
        let mut window = Window { desk: self, process, lines, rows: Vec::new() };
        let start = Instant::now();
        // It shows once it has been painted.
        while self
            .xdotool("search --onlyvisible --name Pliant windowfocus getwindowname")
            .is_empty()
        {
            if window.process.0.try_wait().unwrap().is_some() {
                let said = Vec::from_iter(window.lines.iter()).join("\n");
                assert!(said.contains("no graphics adapter"), "{said}");
                return skip(&said);
            }
            assert!(start.elapsed() < PATIENCE, "no window appears");
            thread::sleep(Duration::from_millis(200));
        }
        self.xdotool("mousemove 350 30 key n");
        window.until(|row| row.step == 0);
        Some(window)
    }
}

pub struct Window<'a> {
    desk: &'a Desk,
    process: Process,
    lines: Receiver<String>,
    /// All that it has logged so far.
    pub rows: Vec<Row>,
}

impl Window<'_> {
    /// Waits for a line of which `wanted` makes something. An error on the way fails the test.
    #[track_caller]
    fn wait<T>(&mut self, wanted: impl Fn(&str) -> Option<T>) -> T {
        let end = Instant::now() + PATIENCE;
        loop {
            let line = self.lines.recv_timeout(end.saturating_duration_since(Instant::now()));
            let Ok(line) = line else { panic!("nothing more after {:?}", self.rows.last()) };
            self.rows.extend(Row::parse(&line));
            if let Some(found) = wanted(&line) {
                return found;
            }
            assert!(!line.starts_with("error") && !line.contains("panicked"), "{line}");
        }
    }

    #[track_caller]
    pub fn until(&mut self, test: impl Fn(&Row) -> bool) -> Row {
        self.wait(|line| Row::parse(line).filter(&test))
    }

    /// The rest of the next line that starts so.
    #[track_caller]
    pub fn said(&mut self, start: &str) -> String {
        self.wait(|line| line.strip_prefix(start).map(str::to_owned))
    }

    /// Sends events, and waits until a frame has taken them in.
    #[track_caller]
    pub fn settle(&mut self, events: &str) {
        self.desk.xdotool(&format!("{events} key F12"));
        self.said("saved ");
    }

    /// Takes screenshots until one passes the test, as the window shows a change a little later.
    #[track_caller]
    pub fn shows(&mut self, what: &str, test: impl Fn(&Picture) -> bool) -> Picture {
        let start = Instant::now();
        loop {
            self.desk.xdotool("key F12");
            let picture = Picture::read(&self.desk.folder, &self.said("saved "));
            if test(&picture) {
                return picture;
            }
            assert!(start.elapsed() < PATIENCE, "the window never shows {what}");
        }
    }
}

/// The part of a screenshot that shows the scene.
#[derive(PartialEq)]
pub struct Picture(Vec<([usize; 2], [i32; 3])>);

impl Picture {
    pub fn read(folder: &TempDir, name: &str) -> Self {
        let file = BufReader::new(File::open(folder.path().join(name)).unwrap());
        let mut reader = png::Decoder::new(file).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        assert_eq!(reader.next_frame(&mut bytes).unwrap().line_size, 4 * 640);
        let [[left, top], [right, bottom]] = SCENE;
        let places = (top..=bottom).flat_map(|y| (left..=right).map(move |x| [x, y]));
        let pixel = |[x, y]: [usize; 2]| [0, 1, 2].map(|i| i32::from(bytes[4 * (640 * y + x) + i]));
        Self(places.map(|place| (place, pixel(place))).collect())
    }

    pub fn count(&self, colour: fn([i32; 3]) -> bool) -> usize {
        self.0.iter().filter(|pixel| colour(pixel.1)).count()
    }

    /// The middle of the pixels of a colour.
    pub fn middle(&self, colour: fn([i32; 3]) -> bool) -> [usize; 2] {
        let own = self.0.iter().filter(|pixel| colour(pixel.1));
        [0, 1].map(|axis| {
            own.clone().map(|pixel| pixel.0[axis]).sum::<usize>() / self.count(colour).max(1)
        })
    }

    /// How many pixels differ clearly.
    pub fn distance(&self, other: &Self) -> usize {
        let pairs = self.0.iter().zip(&other.0);
        pairs.filter(|(a, b)| (0..3).any(|i| (a.1[i] - b.1[i]).abs() > 12)).count()
    }
}
