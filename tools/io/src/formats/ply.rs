//! Stanford's PLY, as text and as binary in either byte order.

use crate::builder::Builder;
use crate::cursor::{Cursor, Layout, out_of_range};
use crate::error::{Parsed, Place, quote};
use crate::scalar::{Endian, Scalar};
use crate::shape::Shape;

struct Element {
    /// In lower case.
    name: Vec<u8>,
    count: usize,
    properties: Vec<Property>,
    place: Place,
}

struct Property {
    /// The type of a list's length, or `None` for a single value.
    length: Option<Scalar>,
    scalar: Scalar,
    role: Role,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Coordinate(usize),
    Corners,
    Unused,
}

pub(crate) fn read(bytes: &[u8], mesh: &mut Builder) -> Parsed {
    let cursor = &mut Cursor::new(bytes);
    let elements = header(cursor)?;
    if cursor.layout == Layout::Lines {
        cursor.drop_padding();
    }
    let vertices = elements.iter().find(|element| element.name == b"vertex").map_or(0, |e| e.count);
    for element in elements.iter().filter(|element| element.count > 0) {
        element.check()?;
        element.read(cursor, vertices, mesh)?;
        if element.name == b"range_grid" {
            mesh.notes.push("skipped `range_grid`, which only places a scan's points".to_owned());
        }
    }
    // A `#` in binary data is no comment.
    if cursor.layout != Layout::Lines && !cursor.rest().trim_ascii().is_empty() {
        let cause = "more data follows the last element; is a count too small?";
        return Err(Place::Binary(cursor.offset()).fault(cause));
    }
    cursor.expect_end("the last element")
}

/// Reads the header and leaves the cursor at the data, in its layout.
fn header(cursor: &mut Cursor) -> Parsed<Vec<Element>> {
    cursor.expect("ply")?;
    let mut layout = None;
    let mut elements: Vec<Element> = Vec::new();
    loop {
        let word = cursor.next_word().unwrap_or_default();
        match (&word.to_ascii_lowercase()[..], elements.last_mut()) {
            (b"comment" | b"obj_info", _) => {}
            (b"format", _) => layout = Some(format(cursor)?),
            (b"element", _) => {
                let name = cursor.field().to_ascii_lowercase();
                let count = cursor.count(Scalar::I32, "the number of elements")?;
                elements.push(Element { name, count, properties: vec![], place: cursor.place() });
            }
            (b"property", Some(element)) => {
                element.properties.push(property(cursor, &element.name)?)
            }
            (b"end_header", _) => break,
            _ => return Err(cursor.expected("`element`, `property` or `end_header`", word)),
        }
        cursor.line();
    }
    cursor.line();
    cursor.layout = layout.ok_or_else(|| cursor.fault("the header has no `format` line"))?;
    Ok(elements)
}

fn format(cursor: &mut Cursor) -> Parsed<Layout> {
    let word = cursor.field();
    match &word.to_ascii_lowercase()[..] {
        b"ascii" => Ok(Layout::Lines),
        b"binary_little_endian" => Ok(Layout::Binary(Endian::Little)),
        b"binary_big_endian" => Ok(Layout::Binary(Endian::Big)),
        _ => Err(cursor.expected("`ascii`, `binary_little_endian` or `binary_big_endian`", word)),
    }
}

fn property(cursor: &mut Cursor, element: &[u8]) -> Parsed<Property> {
    let length = if cursor.accept("list") { Some(cursor.scalar()?) } else { None };
    let scalar = cursor.scalar()?;
    let role = match (element, &cursor.field().to_ascii_lowercase()[..], length) {
        (b"vertex", &[axis @ b'x'..=b'z'], None) => Role::Coordinate((axis - b'x').into()),
        (b"vertex" | b"range_grid", ..) => Role::Unused,
        (_, b"vertex_indices" | b"vertex_index", Some(_)) => Role::Corners,
        (b"edge", b"vertex1" | b"vertex2", None) => Role::Corners,
        _ => Role::Unused,
    };
    Ok(Property { length, scalar, role })
}

impl Element {
    fn has(&self, role: Role) -> bool {
        self.properties.iter().any(|property| property.role == role)
    }

    fn shape(&self) -> Option<Shape> {
        match &self.name[..] {
            b"face" => Some(Shape::Polygon),
            b"tristrips" => Some(Shape::Strip),
            b"edge" => Some(Shape::Polyline),
            b"tetra" => Some(Shape::Tet),
            _ => None,
        }
    }

    fn check(&self) -> Parsed {
        let axes = if self.properties.len() == 2 { 2 } else { 3 };
        let missing = match &self.name[..] {
            b"vertex" if !(0..axes).all(|axis| self.has(Role::Coordinate(axis))) => {
                "`x`, `y` and `z`"
            }
            b"edge" if !self.has(Role::Corners) => "`vertex1` and `vertex2`",
            _ if self.shape().is_some() && !self.has(Role::Corners) => "a `vertex_indices` list",
            _ if self.properties.is_empty() => "a property",
            _ => return Ok(()),
        };
        Err(self.place.fault(format!("the element {} needs {missing}", quote(&self.name))))
    }

    fn read(&self, cursor: &mut Cursor, vertices: usize, mesh: &mut Builder) -> Parsed {
        let (is_vertex, shape) = (self.name == b"vertex", self.shape());
        let unknown = self.has(Role::Corners).then(|| format!("{} element", quote(&self.name)));
        let (mut point, mut nodes) = ([0.0; 3], Vec::new());
        for _ in 0..self.count {
            nodes.clear();
            cursor.record(|cursor| {
                for &Property { length, scalar, role } in &self.properties {
                    let count = length.map_or(Ok(1), |of| cursor.count(of, "a list's length"))?;
                    match role {
                        Role::Coordinate(axis) => {
                            let value = cursor.real(scalar, "a coordinate")?;
                            point[axis] = mesh.coordinate(value, cursor.place());
                        }
                        Role::Corners if shape == Some(Shape::Strip) => {
                            strips(cursor, scalar, count, vertices, mesh)?;
                        }
                        Role::Corners => {
                            for _ in 0..count {
                                nodes.push(cursor.index(scalar, 0, vertices)?);
                            }
                        }
                        Role::Unused => cursor.skip_numbers(scalar, count, "a property")?,
                    }
                }
                Ok(())
            })?;
            match (shape, &unknown) {
                _ if is_vertex => mesh.positions.push(point),
                (Some(Shape::Strip), _) | (None, None) => {}
                (Some(shape), _) => mesh.add(shape, &nodes, cursor.place())?,
                (None, Some(kind)) => mesh.skip(kind),
            }
        }
        Ok(())
    }
}

/// Reads a list of `count` numbers in which -1 ends a strip.
fn strips(
    cursor: &mut Cursor,
    scalar: Scalar,
    count: usize,
    vertices: usize,
    mesh: &mut Builder,
) -> Parsed {
    let mut strip = Vec::new();
    for left in (0..count).rev() {
        let number = cursor.integer(scalar, "a vertex index")?;
        if number != -1 {
            let index = u32::try_from(number).ok().filter(|&index| (index as usize) < vertices);
            strip.push(index.ok_or_else(|| cursor.fault(out_of_range(number, 0, vertices)))?);
        }
        if (number == -1 || left == 0) && !strip.is_empty() {
            mesh.add(Shape::Strip, &strip, cursor.place())?;
            strip.clear();
        }
    }
    Ok(())
}
