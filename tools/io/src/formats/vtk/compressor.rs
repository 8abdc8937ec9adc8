//! The compressors of VTK's XML files.

use std::io::{self, Read};

use flate2::bufread::ZlibDecoder;
use lzma_rust2::XzReader;

use super::tag::Tag;
use crate::error::Parsed;

/// The most bytes that one byte of LZ4 stands for.
const LZ4_RATIO: usize = 255;

#[derive(Debug, Clone, Copy)]
pub(super) enum Compressor {
    Zlib,
    Lz4,
    Lzma,
}

impl Compressor {
    pub fn of(root: &Tag) -> Parsed<Option<Self>> {
        Ok(Some(match root.get("compressor") {
            None | Some("") => return Ok(None),
            Some("vtkZLibDataCompressor") => Self::Zlib,
            Some("vtkLZ4DataCompressor") => Self::Lz4,
            Some("vtkLZMADataCompressor") => Self::Lzma,
            _ => return Err(root.bad_value("compressor", "that of ZLib, LZ4 or LZMA, or none")),
        }))
    }

    pub fn name(self) -> &'static str {
        ["zlib", "LZ4", "LZMA"][self as usize]
    }

    /// Appends what a block holds to `data`, and returns its length. The output grows only as far
    /// as `input` can fill it, and stops just past the `size` that the block states.
    pub fn inflate(self, input: &[u8], size: usize, data: &mut Vec<u8>) -> io::Result<usize> {
        let most = size as u64 + 1;
        match self {
            Self::Zlib => ZlibDecoder::new(input).take(most).read_to_end(data),
            Self::Lzma => XzReader::new(input, false).take(most).read_to_end(data),
            Self::Lz4 => {
                let start = data.len();
                data.resize(start + size.min(input.len().saturating_mul(LZ4_RATIO)), 0);
                lz4_flex::block::decompress_into(input, &mut data[start..])
                    .map_err(io::Error::other)
            }
        }
    }
}
