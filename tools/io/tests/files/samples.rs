//! Four points in every format and storage: as a tet where the format has tets, else as a quad.

use std::io::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::{Compression, write::ZlibEncoder};
use pliant_io::{Cells, Mesh};

/// Exact in `f32`.
pub const POINTS: [[f64; 3]; 4] =
    [[0.0, 0.0, 0.0], [1.5, 0.0, 0.0], [0.0, -2.25, 0.0], [0.0, 0.5, 3.0]];

pub struct Sample {
    pub name: String,
    pub bytes: Vec<u8>,
    pub mesh: Mesh,
    /// Whether an editor can save it without harm.
    pub is_text: bool,
}

/// [`POINTS`] as lines, with `{n}` in `pattern` counting from 1 and `{p}` the coordinates.
pub fn rows(pattern: &str) -> String {
    let row = |(n, [x, y, z]): (u32, [f64; 3])| {
        pattern.replace("{n}", &n.to_string()).replace("{p}", &format!("{x} {y} {z}")) + "\n"
    };
    (1..).zip(POINTS).map(row).collect()
}

pub fn text(name: &str) -> String {
    let (plain, numbered) = (rows("{p}"), rows("{n} {p}"));
    let vtk = |version, kind| {
        format!(
            "# vtk DataFile Version {version}\ntitle\nASCII\nDATASET {kind}\nPOINTS 4 double\n{plain}"
        )
    };
    let facet = |corners: [usize; 3]| {
        let lines: Vec<_> = plain.lines().collect();
        let corners = corners.map(|corner| format!("vertex {}\n", lines[corner])).concat();
        format!("facet normal 0 0 1\nouter loop\n{corners}endloop\nendfacet\n")
    };
    match name {
        "1.msh" => format!("$NOD\n4\n{numbered}$ENDNOD\n$ELM\n1\n1 4 1 1 4 1 2 3 4\n$ENDELM\n"),
        "2.msh" => format!(
            "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n4\n{numbered}$EndNodes\n\
             $Elements\n1\n1 4 2 7 7 1 2 3 4\n$EndElements\n"
        ),
        "40.msh" => format!(
            "$MeshFormat\n4 0 8\n$EndMeshFormat\n$Nodes\n1 4\n1 3 0 4\n{numbered}$EndNodes\n\
             $Elements\n1 1\n1 3 4 1\n1 1 2 3 4\n$EndElements\n"
        ),
        "41.msh" => format!(
            "$MeshFormat\n4.1 0 8\n$EndMeshFormat\n$PhysicalNames\n1\n3 1 \"$5 part\"\n\
             $EndPhysicalNames\n$Nodes\n1 4 1 4\n2 1 1 4\n1\n2\n3\n4\n{}$EndNodes\n\
             $Elements\n1 1 1 1\n3 1 4 1\n1 1 2 3 4\n$EndElements\n",
            rows("{p} 0.25 0.75")
        ),
        "a.node" => format!("4 3 0 0\n{numbered}1 4 0\n1 1 2 3 4\n"),
        "a.mesh" => format!(
            "MeshVersionFormatted 2\nDimension 3\nVertices\n4\n{}Corners\n1\n2\n\
             Tetrahedra\n1\n1 2 3 4 0\nEnd\n",
            rows("{p} 0")
        ),
        "42.vtk" => vtk("4.2", "UNSTRUCTURED_GRID") + "CELLS 1 5\n4 0 1 2 3\nCELL_TYPES 1\n10\n",
        "51.vtk" => {
            vtk("5.1", "UNSTRUCTURED_GRID")
                + "CELLS 2 4\nOFFSETS vtktypeint64\n0 4\nCONNECTIVITY vtktypeint64\n0 1 2 3\n\
                   CELL_TYPES 1\n10\n"
        }
        "a.vtu" => vtu("", &text_piece(), ""),
        "quad.vtk" => vtk("3.0", "POLYDATA") + "POLYGONS 1 5\n4 0 1 2 3\n",
        "quad.obj" => rows("v {p}") + "f 1 2 3 4\n",
        "quad.off" => format!("OFF\n4 1 0\n{plain}4 0 1 2 3\n"),
        "quad.ply" => format!("{}{plain}4 0 1 2 3\n", ply_header("ascii")),
        "quad.stl" => format!("solid a\n{}{}endsolid a\n", facet([0, 1, 2]), facet([0, 2, 3])),
        _ => panic!("there is no sample {name}"),
    }
}

pub fn ply_header(format: &str) -> String {
    format!(
        "ply\nformat {format} 1.0\nelement vertex 4\nproperty float x\nproperty float y\n\
         property float z\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n"
    )
}

pub fn vtu(attributes: &str, pieces: &str, appended: &str) -> String {
    format!(
        "<?xml version=\"1.0\"?>\n<VTKFile type=\"UnstructuredGrid\"{attributes}>\n\
         <UnstructuredGrid>\n{pieces}</UnstructuredGrid>\n{appended}</VTKFile>\n"
    )
}

/// Each array is the rest of its start tag, and its text.
fn piece([points, connectivity, offsets, types]: [String; 4]) -> String {
    format!(
        "<Piece NumberOfPoints=\"4\" NumberOfCells=\"1\">\n<Points>\n\
         <DataArray type=\"Float64\" NumberOfComponents=\"3\" {points}</DataArray>\n</Points>\n<Cells>\n\
         <DataArray type=\"Int32\" Name=\"connectivity\" {connectivity}</DataArray>\n\
         <DataArray type=\"Int32\" Name=\"offsets\" {offsets}</DataArray>\n\
         <DataArray type=\"UInt8\" Name=\"types\" {types}</DataArray>\n</Cells>\n</Piece>\n"
    )
}

pub fn text_piece() -> String {
    piece(
        [&rows("{p}"), "0 1 2 3\n", "4\n", "10\n"].map(|text| format!("format=\"ascii\">\n{text}")),
    )
}

/// Writes numbers in one byte order.
#[derive(Clone, Copy)]
struct Order {
    big: bool,
}

impl Order {
    fn integers(self, size: usize, values: &[u64]) -> Vec<u8> {
        let bytes = |value: &u64| match self.big {
            true => value.to_be_bytes()[8 - size..].to_vec(),
            false => value.to_le_bytes()[..size].to_vec(),
        };
        values.iter().flat_map(bytes).collect()
    }

    fn points(self, size: usize, points: &[[f64; 3]]) -> Vec<u8> {
        let bits = |&x: &f64| if size == 8 { x.to_bits() } else { (x as f32).to_bits().into() };
        self.integers(size, &points.as_flattened().iter().map(bits).collect::<Vec<_>>())
    }

    fn gmsh(self, version: &str, nodes: &[u8], elements: &[u8]) -> Vec<u8> {
        let format = format!("$MeshFormat\n{version} 1 8\n");
        let (one, end) = (self.integers(4, &[1]), b"\n$EndElements\n");
        let (first, second) = (b"\n$EndMeshFormat\n$Nodes\n", b"\n$EndNodes\n$Elements\n");
        [format.as_bytes(), &one, first, nodes, second, elements, end].concat()
    }

    fn gmsh_2(self) -> Vec<u8> {
        let node = |(tag, point)| [self.integers(4, &[tag]), self.points(8, &[point])].concat();
        let nodes: Vec<u8> = (1..).zip(POINTS).flat_map(node).collect();
        let elements = self.integers(4, &[4, 1, 2, 1, 7, 7, 1, 2, 3, 4]);
        self.gmsh("2.2", &[b"4\n", &nodes[..]].concat(), &[b"1\n", &elements[..]].concat())
    }

    fn gmsh_41(self) -> Vec<u8> {
        let block = |head: &[u64], kind, body: &[u64]| {
            [self.integers(8, head), self.integers(4, &[3, 1, kind]), self.integers(8, body)]
                .concat()
        };
        let nodes = [block(&[1, 4, 1, 4], 0, &[4, 1, 2, 3, 4]), self.points(8, &POINTS)].concat();
        self.gmsh("4.1", &nodes, &block(&[1, 1, 1, 1], 4, &[1, 1, 1, 2, 3, 4]))
    }

    fn ply(self) -> Vec<u8> {
        let header =
            ply_header(if self.big { "binary_big_endian" } else { "binary_little_endian" });
        [header.into(), self.points(4, &POINTS), vec![4], self.integers(4, &[0, 1, 2, 3])].concat()
    }

    /// The sizes and the data of a VTU array. Compressed blocks hold 40 bytes.
    fn vtu_array(self, data: &[u8], header: usize, zlib: bool) -> [Vec<u8>; 2] {
        if !zlib {
            return [self.integers(header, &[data.len() as u64]), data.to_vec()];
        }
        let deflate = |block| {
            let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
            encoder.write_all(block).unwrap();
            encoder.finish().unwrap()
        };
        let blocks: Vec<_> = data.chunks(40).map(deflate).collect();
        let mut sizes = vec![blocks.len() as u64, 40, data.len() as u64 % 40];
        sizes.extend(blocks.iter().map(|block| block.len() as u64));
        [self.integers(header, &sizes), blocks.concat()]
    }

    fn vtu(self, storage: &str, header: usize, zlib: bool) -> Vec<u8> {
        let mut appended = Vec::new();
        let (nodes, offsets) = (self.integers(4, &[0, 1, 2, 3]), self.integers(4, &[4]));
        let arrays = [self.points(8, &POINTS), nodes, offsets, vec![10]].map(|data| {
            let (parts, offset) = (self.vtu_array(&data, header, zlib), appended.len());
            let base64 = parts.each_ref().map(|part| STANDARD.encode(part)).concat();
            match storage {
                "inline" => return format!("format=\"binary\">\n{base64}\n"),
                "base64" => appended.extend(base64.bytes()),
                _ => appended.extend(parts.concat()),
            }
            format!("format=\"appended\" offset=\"{offset}\">")
        });
        let attributes = format!(
            " byte_order=\"{}Endian\" header_type=\"UInt{}\"{}",
            if self.big { "Big" } else { "Little" },
            header * 8,
            if zlib { " compressor=\"vtkZLibDataCompressor\"" } else { "" }
        );
        let section = match storage {
            "inline" => "@".to_owned(),
            _ => format!("<AppendedData encoding=\"{storage}\">\n_@\n</AppendedData>\n"),
        };
        let file = vtu(&attributes, &piece(arrays), &section);
        let (before, after) = file.split_once('@').unwrap();
        [before.as_bytes(), &appended, after.as_bytes()].concat()
    }
}

fn binary_vtk() -> Vec<u8> {
    let order = Order { big: true };
    let parts: [&[u8]; 8] = [
        b"# vtk DataFile Version 4.2\n\nBINARY\nDATASET UNSTRUCTURED_GRID\n",
        b"FIELD FieldData 2\nname 1 1 string\n\xC3a\nb\ncycle 1 1 int\n\0\0\0\n\nPOINTS 4 float\n",
        &order.points(4, &POINTS),
        b"\nMETADATA\nCOMPONENT_NAMES\n\ny\n\nINFORMATION 0\n\nCELLS 1 5\n",
        &order.integers(4, &[4, 0, 1, 2, 3]),
        b"\nCELL_TYPES 1\n",
        &order.integers(4, &[10]),
        b"\n",
    ];
    parts.concat()
}

/// Its header begins as a text file does.
fn binary_stl() -> Vec<u8> {
    let order = Order { big: false };
    let facet = |[a, b, c]: [usize; 3]| {
        [order.points(4, &[[f64::NAN; 3], POINTS[a], POINTS[b], POINTS[c]]), vec![0; 2]].concat()
    };
    let header = format!("{:80}", "solid a").into_bytes();
    [header, order.integers(4, &[2]), facet([0, 1, 2]), facet([0, 2, 3])].concat()
}

pub fn all() -> Vec<Sample> {
    let mut samples = Vec::new();
    let mut add = |name: &str, bytes: Vec<u8>, is_text| {
        let cells = match name.starts_with("quad") {
            true => Cells::Triangles(vec![[0, 1, 2], [0, 2, 3]]),
            false => Cells::Tets(vec![[0, 1, 2, 3]]),
        };
        let mesh = Mesh { positions: POINTS.to_vec(), cells, skipped: Vec::new() };
        samples.push(Sample { name: name.to_owned(), bytes, mesh, is_text });
    };
    let names = "1.msh 2.msh 40.msh 41.msh a.node a.mesh 42.vtk 51.vtk a.vtu \
                 quad.vtk quad.obj quad.off quad.ply quad.stl";
    for name in names.split(' ') {
        add(name, text(name).into_bytes(), true);
    }
    add("binary.vtk", binary_vtk(), false);
    add("quad-binary.stl", binary_stl(), false);
    for (label, order) in [("little", Order { big: false }), ("big", Order { big: true })] {
        add(&format!("2-{label}.msh"), order.gmsh_2(), false);
        add(&format!("41-{label}.msh"), order.gmsh_41(), false);
        add(&format!("quad-{label}.ply"), order.ply(), false);
        for storage in ["inline", "base64", "raw"] {
            for (header, zlib) in [(4, false), (4, true), (8, false), (8, true)] {
                let name = format!("{label}-{storage}-{header}-{zlib}.vtu");
                add(&name, order.vtu(storage, header, zlib), storage != "raw");
            }
        }
    }
    samples
}

/// A tet twice, and a point mass.
pub const ASSEMBLY: &str = "\
*Heading
Two tets, 1 part
** *Node
*Part, name=Tet
*Node
10, 0., 0., 0.
20, 1., 0., 0.
30, 0., 1., 0.
40, 0., 0., 1.
*Element, type=C3D4H
1, 10, 20,
30, 40
*End Part
*Assembly, name=Assembly
*Instance, name=A, part=tet
*End Instance
*Instance, name=\"B, turned\", part=Tet
5., 0., 0.
1., 0., 0., 1., 0., 1., 90.
*End Instance
*Node
10, 9., 9., 9.
*Element, type=MASS
1, A.10
*End Assembly
";

/// Four points as normalised bytes with a stride, then an index and a new value for the last one.
const BUFFER: [u8; 24] =
    [0, 0, 0, 9, 255, 0, 0, 9, 255, 255, 0, 9, 7, 7, 7, 9, 3, 0, 255, 255, 0, 1, 2, 3];

fn gltf_json(uri: &str) -> String {
    r#"{"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],
"nodes":[{"children":[1],"matrix":[1,0,0,0,0,1,0,0,0,0,1,0,0.1,0,0,1]},
{"mesh":0,"translation":[0,0,1],"rotation":[0,0,0.7071068,0.7071068],"scale":[2,3,4]}],
"meshes":[{"primitives":[{"attributes":{"POSITION":0},"indices":1,"mode":6}]}],
"accessors":[{"bufferView":0,"componentType":5121,"normalized":true,"count":4,"type":"VEC3",
"sparse":{"count":1,"indices":{"bufferView":1,"componentType":5121},
"values":{"bufferView":1,"byteOffset":1}}},
{"bufferView":1,"byteOffset":4,"componentType":5121,"count":4,"type":"SCALAR"}],
"bufferViews":[{"buffer":0,"byteLength":24,"byteStride":4},
{"buffer":0,"byteOffset":16,"byteLength":8}],
"buffers":[{@"byteLength":24}]}"#
        .replace('@', uri)
}

/// A fan of two triangles under two nodes.
pub fn gltf() -> String {
    let data = STANDARD.encode(BUFFER);
    gltf_json(&format!("\"uri\":\"data:application/octet-stream;base64,{data}\","))
}

pub fn glb() -> Vec<u8> {
    let json = format!("{:800}", gltf_json(""));
    let words = |values: &[u64]| Order { big: false }.integers(4, values);
    let parts: [&[u8]; 7] = [
        b"glTF",
        &words(&[2, 852, 800]),
        b"JSON",
        json.as_bytes(),
        &words(&[24]),
        b"BIN\0",
        &BUFFER,
    ];
    parts.concat()
}

/// Small sound files of every format and kind of cell, with their names, to be mutated.
pub fn seeds() -> Vec<(String, Vec<u8>)> {
    macro_rules! written {
        ($($name:literal),*) => {
            [$(($name, include_bytes!(concat!("../written/", $name)).to_vec())),*]
        };
    }
    let written = written!(
        "blanked.vts",
        "field-binary.vtk",
        "field.vtk",
        "ghosts.pvtu",
        "gmsh-22-parametric.msh",
        "gmsh-brick.mesh",
        "gmsh.inp",
        "hexagonal.vtk",
        "image.vti",
        "image.vtk",
        "lz4-raw.vtu",
        "lzma-raw.vtu",
        "meshio-3.meshb",
        "meshio-4.meshb",
        "rectilinear-binary.vtk",
        "rectilinear.vtr",
        "structured.vtk"
    );
    let polydata = text("a.vtu").replace("Cells", "Polys").replace("UnstructuredGrid", "PolyData");
    let entities = "$Entities\n0 0 0 1\n1 0 0 0 1 1 1 1 1 0\n$EndEntities\n$Nodes";
    let bracket =
        "o a\nv 2 0\nv 2 1\nv 1 1\nv 1 2\nv 0 2\nv 0 0\nv 0 0\nf 1 2 3\\\n4 5 6\nl 7 3\np 1";
    let own = [
        ("a.inp", ASSEMBLY.into()),
        ("a.gltf", gltf().into()),
        ("a.glb", glb()),
        ("a.vtp", polydata.into()),
        ("groups.msh", text("41.msh").replace("$Nodes", entities).into()),
        ("bracket.obj", bracket.into()),
    ];
    let named = written.into_iter().chain(own).map(|(name, bytes)| (name.to_owned(), bytes));
    all().into_iter().map(|sample| (sample.name, sample.bytes)).chain(named).collect()
}
