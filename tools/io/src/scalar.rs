//! The number types of binary files.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Endian {
    Little,
    Big,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scalar {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F32,
    F64,
}

impl Scalar {
    /// The type that PLY, VTK or VTU calls `name`. The three agree wherever they share a name.
    pub fn named(name: &[u8]) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        Some(match name.strip_prefix(b"vtktype").unwrap_or(&name) {
            b"int8" | b"char" | b"signed_char" => Self::I8,
            b"uint8" | b"uchar" | b"unsigned_char" => Self::U8,
            b"int16" | b"short" => Self::I16,
            b"uint16" | b"ushort" | b"unsigned_short" => Self::U16,
            b"int32" | b"int" | b"vtkidtype" => Self::I32,
            b"uint32" | b"uint" | b"unsigned_int" => Self::U32,
            b"int64" | b"long" => Self::I64,
            b"uint64" | b"unsigned_long" => Self::U64,
            b"float32" | b"float" => Self::F32,
            b"float64" | b"double" => Self::F64,
            _ => return None,
        })
    }

    pub fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
        }
    }

    /// The number whose representation is the low [`size`](Self::size) bytes of `bits`.
    #[inline]
    pub fn real(self, bits: u64) -> f64 {
        match self {
            Self::F32 => f32::from_bits(bits as u32).into(),
            Self::F64 => f64::from_bits(bits),
            _ => self.integer(bits).map_or(bits as f64, |value| value as f64),
        }
    }

    /// As [`real`](Self::real), but `None` unless the number is whole and fits.
    #[inline]
    pub fn integer(self, bits: u64) -> Option<i64> {
        match self {
            Self::I8 => Some((bits as i8).into()),
            Self::I16 => Some((bits as i16).into()),
            Self::I32 => Some((bits as i32).into()),
            Self::I64 => Some(bits as i64),
            Self::U8 | Self::U16 | Self::U32 | Self::U64 => bits.try_into().ok(),
            Self::F32 | Self::F64 => whole(self.real(bits)),
        }
    }
}

/// `value` as an integer, if it is whole and too small to have been rounded to a neighbour.
pub(crate) fn whole(value: f64) -> Option<i64> {
    (value.fract() == 0.0 && value.abs() < (1u64 << 53) as f64).then_some(value as i64)
}
