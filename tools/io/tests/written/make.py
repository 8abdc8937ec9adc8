"""Has Gmsh, VTK, meshio and trimesh write the files of this folder, and `figures.csv`.

    pip install gmsh vtk meshio trimesh scipy && python make.py

Each row of figures is what the tool that wrote the file says of it.
"""

import os
from pathlib import Path

import gmsh  # type: ignore[import-not-found]
import meshio
import numpy as np
import trimesh
import vtk  # type: ignore[import-not-found]
from numpy.typing import NDArray
from vtk.util.numpy_support import numpy_to_vtk, vtk_to_numpy  # type: ignore[import-not-found]

ROWS = ["file,vertices,cells,volume,x0,y0,z0,x1,y1,z1"]


def record(name: str, points: NDArray[np.float64], cells: int, volume: float) -> None:
    """`cells` counts those of the highest dimension. A surface has the volume that it encloses."""
    numbers = [volume, *points.min(axis=0), *points.max(axis=0)]
    ROWS.append(f"{name},{len(points)},{cells}," + ",".join(f"{x:.12g}" for x in numbers))


def gmsh_write(name: str, **options: float) -> None:
    defaults = {"MshFileVersion": 4.1, "Binary": 0, "SaveParametric": 0}
    for key, value in (defaults | options).items():
        gmsh.option.setNumber(f"Mesh.{key}", value)
    gmsh.write(name)
    cells = np.concatenate(gmsh.model.mesh.getElements(3)[1])
    volume = sum(gmsh.model.mesh.getElementQualities(cells, "volume"))
    record(name, gmsh.model.mesh.getNodes()[1].reshape(-1, 3), len(cells), volume)


def gmsh_hybrid() -> None:
    """A hexahedron, two prisms beside it, and on top of it a pyramid and tets."""
    gmsh.clear()
    geo = gmsh.model.geo
    line = geo.extrude([(0, geo.addPoint(0, 0, 0, 9))], 2, 0, 0, [1])[1]
    quad = geo.extrude([line], 0, 1, 0, [1], recombine=True)[1]
    top, brick = geo.extrude([quad], 0.25, 0, 1, [1], recombine=True)[:2]
    halves = geo.extrude([line], 0, -1, 0, [1])[1]
    prisms = geo.extrude([halves], 0.25, 0, 1, [1], recombine=True)[1]
    tets = geo.extrude([top], 0, 0, 1.5)[1]
    geo.synchronize()
    gmsh.model.addPhysicalGroup(3, [brick[1], prisms[1]], name="base")
    gmsh.model.addPhysicalGroup(3, [tets[1]], name="tower")
    gmsh.model.addPhysicalGroup(3, [brick[1], tets[1]], name="again")
    gmsh.model.addPhysicalGroup(2, [quad[1], halves[1]], name="floor")
    gmsh.model.addPhysicalGroup(1, [line[1]])
    gmsh.model.mesh.generate(3)
    assert set(gmsh.model.mesh.getElementTypes(3)) == {4, 5, 6, 7}
    gmsh_write("gmsh-1.msh", MshFileVersion=1)
    gmsh_write("gmsh-1-parametric.msh", MshFileVersion=1, SaveParametric=1)
    gmsh_write("gmsh-22-parametric.msh", MshFileVersion=2.2, SaveParametric=1)
    gmsh_write("gmsh-22-parametric-binary.msh", MshFileVersion=2.2, SaveParametric=1, Binary=1)
    gmsh_write("gmsh-40.msh", MshFileVersion=4.0)
    gmsh_write("gmsh-41-binary.msh", Binary=1)
    gmsh_write("gmsh.inp")
    gmsh.model.mesh.setOrder(2)
    gmsh_write("gmsh-order-2.msh", Binary=1)
    gmsh.model.mesh.setOrder(1)
    gmsh.model.mesh.partition(2)
    gmsh_write("gmsh-partitioned.msh")


def gmsh_disc() -> None:
    """With no physical groups, the centre of the arcs is saved as a point inside the solid."""
    gmsh.clear()
    geo = gmsh.model.geo
    places = [(0, 0), (1, 0), (-0.6, 0.8), (-0.6, -0.8)]
    centre, a, b, c = (geo.addPoint(x, y, 0, 9) for x, y in places)
    rim = geo.addCurveLoop([geo.addCircleArc(p, centre, q) for p, q in ((a, b), (b, c), (c, a))])
    geo.extrude([(2, geo.addPlaneSurface([rim]))], 0, 0, 1, [1], recombine=True)
    geo.synchronize()
    gmsh.model.mesh.generate(3)
    gmsh_write("gmsh-disc-22.msh", MshFileVersion=2.2)
    gmsh_write("gmsh-disc-41.msh")
    gmsh_write("gmsh-disc.vtk")


def gmsh_brick() -> None:
    """The 27 nodes of an element take two lines of an Abaqus file."""
    gmsh.clear()
    gmsh.model.occ.addBox(0, 0, 0, 1, 2, 3)
    gmsh.model.occ.synchronize()
    gmsh.model.mesh.setSize(gmsh.model.getEntities(0), 9)
    gmsh.model.mesh.setTransfiniteAutomatic()
    gmsh.model.mesh.generate(3)
    gmsh_write("gmsh-brick.mesh")
    gmsh.model.mesh.setOrder(2)
    gmsh_write("gmsh-order-2.inp")


def vtk_record(name: str, data: vtk.vtkDataSet) -> None:
    points = np.array([data.GetPoint(at) for at in range(data.GetNumberOfPoints())])
    if data.IsA("vtkPolyData"):
        triangles = vtk.vtkTriangleFilter(input_data=data)
        mass = vtk.vtkMassProperties(input_connection=triangles.GetOutputPort())
        mass.Update()
        return record(name, points, data.GetNumberOfCells(), mass.GetVolume())
    sizes = vtk.vtkCellSizeFilter(input_data=data)
    sizes.Update()
    volumes = vtk_to_numpy(sizes.GetOutput().GetCellData().GetArray("Volume"))
    if ghosts := data.GetCellGhostArray():
        volumes = volumes[vtk_to_numpy(ghosts) == 0]
    record(name, points, len(volumes), np.abs(volumes).sum())


def vtk_write(name: str, data: vtk.vtkDataSet, *settings: str) -> None:
    kinds = {"vtu": "UnstructuredGrid", "vtp": "PolyData", "vti": "ImageData"}
    kind = (kinds | {"vtr": "RectilinearGrid", "vts": "StructuredGrid"}).get(name[-3:])
    writer = getattr(vtk, f"vtkXML{kind}Writer" if kind else "vtkDataSetWriter")()
    writer.SetFileName(name)
    writer.SetInputData(data)
    for setting in settings:
        getattr(writer, setting)()
    writer.Write()
    vtk_record(name, data)


def vtk_cells(kind: int, blocks: tuple[int, int, int] = (2, 1, 1)) -> vtk.vtkDataSet:
    source = vtk.vtkCellTypeSource(cell_type=kind, blocks_dimensions=blocks, cell_order=3)
    source.Update()
    data = source.GetOutput()
    data.GetPointData().Initialize()
    return data


def vtk_unstructured() -> None:
    vtk_write("lz4.vtu", vtk_cells(vtk.VTK_WEDGE), "SetCompressorTypeToLZ4")
    vtk_write("lzma.vtu", vtk_cells(vtk.VTK_PYRAMID), "SetCompressorTypeToLZMA")
    raw = "EncodeAppendedDataOff"
    vtk_write("lz4-raw.vtu", vtk_cells(vtk.VTK_QUADRATIC_HEXAHEDRON), "SetCompressorTypeToLZ4", raw)
    vtk_write("lzma-raw.vtu", vtk_cells(vtk.VTK_HEXAHEDRON), "SetCompressorTypeToLZMA", raw)
    vtk_write("lagrange.vtu", vtk_cells(vtk.VTK_LAGRANGE_WEDGE, (1, 1, 1)))
    vtk_write("pentagonal.vtk", vtk_cells(vtk.VTK_PENTAGONAL_PRISM))
    vtk_write("hexagonal.vtk", vtk_cells(vtk.VTK_HEXAGONAL_PRISM))
    data, bits, variants = vtk_cells(vtk.VTK_HEXAHEDRON), vtk.vtkBitArray(), vtk.vtkVariantArray()
    for at in range(11):
        bits.InsertNextValue(at % 2)
    for value in (1, "a b", 2.5, ""):
        variants.InsertNextValue(vtk.vtkVariant(value))
    for name, array in (("bits", bits), ("variants", variants)):
        array.SetName(name)
        data.GetFieldData().AddArray(array)
    vtk_write("field.vtk", data)
    vtk_write("field-binary.vtk", data, "SetFileTypeToBinary")


def vtk_parallel() -> None:
    """Two pieces of voxels, each with a layer of the other's cells."""
    image = vtk.vtkRTAnalyticSource(whole_extent=(0, 4, 0, 1, 0, 1))
    grid = vtk.vtkThreshold(input_connection=image.GetOutputPort())
    writer = vtk.vtkXMLPUnstructuredGridWriter(input_connection=grid.GetOutputPort())
    writer.SetFileName("ghosts.pvtu")
    writer.SetNumberOfPieces(2)
    writer.SetEndPiece(1)
    writer.SetGhostLevel(1)
    writer.Write()
    reader = vtk.vtkXMLPUnstructuredGridReader(file_name="ghosts.pvtu")
    reader.Update()
    assert reader.GetOutput().GetNumberOfCells() > 4
    vtk_record("ghosts.pvtu", reader.GetOutput())


def vtk_structured() -> None:
    image = vtk.vtkImageData(extent=(1, 3, 0, 1, 2, 4), origin=(1, 2, 3), spacing=(0.5, 1, 2))
    axes = [np.array(axis) for axis in ([0, 1, 3.0], [-1, 0.5], [0, 0.25, 1])]
    product = vtk.vtkRectilinearGrid(dimensions=(3, 2, 3))
    for name, axis in zip("XYZ", axes, strict=True):
        getattr(product, f"Set{name}Coordinates")(numpy_to_vtk(axis, deep=True))
    corners = np.array([[x + z / 2, y, z] for z in axes[2] for y in axes[1] for x in axes[0]])
    sheared = vtk.vtkStructuredGrid(dimensions=(3, 2, 3))
    sheared.SetPoints(vtk.vtkPoints(data=numpy_to_vtk(corners, deep=True)))
    for name, data in (("image", image), ("rectilinear", product), ("structured", sheared)):
        vtk_write(f"{name}.vtk", data)
        vtk_write(f"{name}-binary.vtk", data, "SetFileTypeToBinary")
    image.SetDirectionMatrix(0, -1, 0, 1, 0, 0, 0, 0, 1)
    vtk_write("image.vti", image)
    vtk_write("rectilinear.vtr", product, "SetDataModeToBinary")
    sheared.BlankCell(1)
    vtk_write("blanked.vts", sheared, "SetDataModeToAscii")


def vtk_polygonal() -> None:
    """A bracket with concave ends."""
    outline = [(2, 0), (2, 1), (1, 1), (1, 2), (0, 2), (0, 0)]
    points = np.array([(x, y, z) for z in (0.0, 3.0) for x, y in outline])
    sides = [[at, (at + 1) % 6, (at + 1) % 6 + 6, at + 6] for at in range(6)]
    faces = vtk.vtkCellArray()
    for face in [[0, 5, 4, 3, 2, 1], list(range(6, 12)), *sides]:
        faces.InsertNextCell(len(face), face)
    data = vtk.vtkPolyData()
    data.SetPoints(vtk.vtkPoints(data=numpy_to_vtk(points, deep=True)))
    data.SetPolys(faces)
    vtk_write("bracket.vtp", data)
    vtk_write("bracket-ascii.vtp", data, "SetDataModeToAscii")


def meshio_files() -> None:
    """The integers' and the reals' widths decide the version of a binary Medit file."""
    source = meshio.read("gmsh-41-binary.msh")
    solid = [block for block in source.cells if block.dim == 3]
    stated = next(row for row in ROWS if row.startswith("gmsh-41-binary")).split(",")
    for name, integer in (("meshio-3.meshb", "i4"), ("meshio-4.meshb", "i8")):
        cells = [(block.type, block.data.astype(integer)) for block in solid]
        meshio.write(name, meshio.Mesh(source.points, cells))
        back = meshio.read(name)
        record(name, back.points, sum(map(len, back.cells)), float(stated[3]))
    # meshio writes no pyramids for Abaqus.
    cells = [(block.type, block.data) for block in solid if block.type in ("hexahedron", "wedge")]
    meshio.write("meshio.inp", meshio.Mesh(source.points, cells))
    back = meshio.read("meshio.inp")
    record("meshio.inp", back.points, sum(map(len, back.cells)), 4.0)


def trimesh_files() -> None:
    """A box twice, once mirrored, and a ball that hangs from a turned and scaled node."""
    scene, move = trimesh.Scene(), trimesh.transformations
    turned = move.compose_matrix(scale=[1, 2, 0.5], angles=[0.3, 0.2, 0.1], translate=[1, 2, 3])
    scene.add_geometry(trimesh.creation.box([1, 2, 3]), "box", "box", transform=turned)
    mirrored = move.compose_matrix(scale=[-1, 1, 1], translate=[-9, 0, 0])
    scene.graph.update("mirrored", scene.graph.base_frame, matrix=mirrored, geometry="box")
    shifted = move.translation_matrix([4.1, 0, 0])
    scene.add_geometry(trimesh.creation.icosahedron(), "ball", "ball", "box", shifted)
    Path("scene.glb").write_bytes(trimesh.exchange.gltf.export_glb(scene))
    for name, embed in (("scene.gltf", False), ("embedded.gltf", True)):
        files = trimesh.exchange.gltf.export_gltf(scene, merge_buffers=True, embed_buffers=embed)
        for part, data in files.items():
            Path(name if part.endswith(".gltf") else part).write_bytes(data)
    for name in ("scene.glb", "scene.gltf", "embedded.gltf"):
        mesh = trimesh.load_scene(name, process=False).to_mesh()
        record(name, mesh.vertices, len(mesh.faces), mesh.volume)


def main() -> None:
    os.chdir(Path(__file__).parent)
    gmsh.initialize()
    gmsh.option.setNumber("General.Terminal", 0)
    gmsh_hybrid()
    gmsh_disc()
    gmsh_brick()
    vtk_unstructured()
    vtk_parallel()
    vtk_structured()
    vtk_polygonal()
    meshio_files()
    trimesh_files()
    Path("figures.csv").write_text("\n".join(ROWS) + "\n")


if __name__ == "__main__":
    main()
