//! Saving screenshots and recordings.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, Result};
use eframe::egui::ColorImage;

/// Writes a file to `path`, or else to the working folder under the first free number, and
/// returns a line that tells so.
pub fn save(path: Option<&Path>, extension: &str, bytes: &[u8]) -> Result<String> {
    if let Some(path) = path {
        fs::write(path, bytes).with_context(|| format!("cannot write {}", path.display()))?;
        return Ok(format!("saved {}", path.display()));
    }
    let mut number = 0;
    loop {
        number += 1;
        let name = format!("pliant-{number:03}.{extension}");
        match File::create_new(&name).and_then(|mut file| file.write_all(bytes)) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            outcome => {
                outcome.with_context(|| format!("cannot write {name}"))?;
                return Ok(format!("saved {name}"));
            }
        }
    }
}

pub fn png(image: &ColorImage) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, image.width() as u32, image.height() as u32);
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(image.as_raw())?;
    writer.finish()?;
    Ok(bytes)
}
