//! Gets the numbers of an accessor from a glTF file's buffers.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use hashbrown::HashMap;
use percent_encoding::percent_decode_str;

use super::json::Json;
use crate::builder::Builder;
use crate::error::Parsed;
use crate::links;
use crate::scalar::Scalar;

pub(super) struct Buffers<'a> {
    accessors: Vec<Json<'a>>,
    views: Vec<Json<'a>>,
    buffers: Vec<Json<'a>>,
    /// The binary chunk of a GLB file.
    chunk: Option<&'a [u8]>,
    /// By index. One that holds only images or animations is never opened.
    loaded: HashMap<usize, Cow<'a, [u8]>>,
}

impl<'a> Buffers<'a> {
    pub fn new(root: &Json<'a>, chunk: Option<&'a [u8]>) -> Parsed<Self> {
        let list = |key| root.get(key).items();
        let (accessors, views, buffers) =
            (list("accessors")?, list("bufferViews")?, list("buffers")?);
        Ok(Self { accessors, views, buffers, chunk, loaded: HashMap::new() })
    }

    /// The values of the accessor whose index is `index`. Each item has `width` of them: 1 or 3.
    pub fn read(&mut self, index: &Json<'a>, width: usize, mesh: &mut Builder) -> Parsed<Vec<f64>> {
        let accessor = index.in_list(&self.accessors)?.clone();
        let kind = if width == 1 { "SCALAR" } else { "VEC3" };
        if accessor.get("type").text().as_deref() != Some(kind) {
            return Err(accessor.get("type").fault(format!("expected `{kind}`")));
        }
        let (scalar, count) = (component_type(&accessor)?, accessor.get("count").count()?);
        mesh.inflate(count.saturating_mul(width * size_of::<f64>()), accessor.place())?;
        let mut values = self.values(&accessor, scalar, [count, width], mesh)?;
        if let Some(sparse) = accessor.find("sparse") {
            let (indices, changed) = (sparse.get("indices"), sparse.get("count").count()?);
            if changed > count {
                return Err(sparse.fault(format!("it changes {changed} of {count} items")));
            }
            let places = self.values(&indices, component_type(&indices)?, [changed, 1], mesh)?;
            let items = self.values(&sparse.get("values"), scalar, [changed, width], mesh)?;
            for (&place, item) in places.iter().zip(items.chunks(width)) {
                let old = values.chunks_mut(width).nth(place as usize);
                old.ok_or_else(|| indices.fault(format!("there is no item {place}")))?
                    .copy_from_slice(item);
            }
        }
        if accessor.get("normalized").is_true() && scalar.size() < 4 {
            let is_signed = matches!(scalar, Scalar::I8 | Scalar::I16);
            let most = f64::from((1 << (8 * scalar.size() - usize::from(is_signed))) - 1);
            values.iter_mut().for_each(|value| *value = (*value / most).max(-1.0));
        }
        Ok(values)
    }

    /// Reads `count` items from the view and the offset that `user` names.
    fn values(
        &mut self,
        user: &Json<'a>,
        scalar: Scalar,
        [count, width]: [usize; 2],
        mesh: &mut Builder,
    ) -> Parsed<Vec<f64>> {
        let view = user.get("bufferView").in_list(&self.views)?.clone();
        let buffer = self.buffer(&view.get("buffer"), mesh)?;
        let (start, length) = (view.count_or("byteOffset", 0)?, view.get("byteLength").count()?);
        let past = || view.fault(format!("it runs past the {} bytes of its buffer", buffer.len()));
        let bytes = buffer.get(start..start.saturating_add(length)).ok_or_else(past)?;
        let size = width * scalar.size();
        let stride = view.count_or("byteStride", 0)?.max(size);
        let items = bytes.get(user.count_or("byteOffset", 0)?..).unwrap_or_default().chunks(stride);
        let numbers = items.take(count).filter_map(|item| item.get(..size));
        let number = |bytes: &[u8]| {
            scalar.real(bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte)))
        };
        let values =
            Vec::from_iter(numbers.flat_map(|item| item.chunks(scalar.size())).map(number));
        match values.len() / width {
            found if found < count => {
                Err(user.fault(format!("its view has {found} of {count} items")))
            }
            _ => Ok(values),
        }
    }

    fn buffer(&mut self, index: &Json<'a>, mesh: &mut Builder) -> Parsed<&[u8]> {
        let number = index.count()?;
        if !self.loaded.contains_key(&number) {
            let uri = index.in_list(&self.buffers)?.get("uri");
            let bytes = match (uri.text(), self.chunk) {
                (Some(text), _) => Cow::Owned(fetch(&text, &uri, mesh)?),
                (None, Some(chunk)) if number == 0 => Cow::Borrowed(chunk),
                (None, _) => return Err(uri.fault("it is missing")),
            };
            self.loaded.insert(number, bytes);
        }
        Ok(&self.loaded[&number])
    }
}

fn fetch(text: &str, uri: &Json, mesh: &mut Builder) -> Parsed<Vec<u8>> {
    if let Some((_, data)) = text.strip_prefix("data:").and_then(|rest| rest.split_once(";base64,"))
    {
        return STANDARD.decode(data).map_err(|cause| uri.fault(format!("bad base64: {cause}")));
    }
    if text.starts_with("data:") || text.contains("://") {
        return Err(uri.fault("expected the path of a file, or base64 data"));
    }
    Ok(links::open(&percent_decode_str(text).decode_utf8_lossy(), uri.place(), mesh)?.1)
}

fn component_type(user: &Json) -> Parsed<Scalar> {
    let code = user.get("componentType");
    Ok(match code.count()? {
        5120 => Scalar::I8,
        5121 => Scalar::U8,
        5122 => Scalar::I16,
        5123 => Scalar::U16,
        5125 => Scalar::U32,
        5126 => Scalar::F32,
        other => return Err(code.fault(format!("the type {other} is not known"))),
    })
}
