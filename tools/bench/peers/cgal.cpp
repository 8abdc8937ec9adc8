// CGAL 6 as a contender: exact self-intersections, neighbours included, of a "mesh" or a "soup".
// CGAL's package is under the GPL, so this is a program of its own, which only the benchmark builds.
#include <CGAL/Exact_predicates_inexact_constructions_kernel.h>
#include <CGAL/Polygon_mesh_processing/self_intersections.h>
#include <CGAL/Surface_mesh.h>

#include "serve.hpp"

using Vertex = CGAL::Exact_predicates_inexact_constructions_kernel::Point_3;
using Mesh = CGAL::Surface_mesh<Vertex>;
namespace pmp = CGAL::Polygon_mesh_processing;

template <typename Found>
void append(const Found& found, Pairs& pairs) {
    for (auto [a, b] : found) pairs.emplace_back(std::min(a, b), std::max(a, b));
}

int main() {
    const Work work = read_work();
    std::vector<std::vector<Vertex>> frames;
    for (const auto& points : work.frames) {
        frames.emplace_back();
        for (auto [x, y, z] : points) frames.back().emplace_back(x, y, z);
    }
    if (work.setup == "soup") {
        std::vector<std::pair<std::size_t, std::size_t>> found;
        serve([&](std::size_t frame, Pairs& pairs) {
            found.clear();
            pmp::triangle_soup_self_intersections(frames[frame], work.triangles, std::back_inserter(found));
            append(found, pairs);
        });
        return 0;
    }
    Mesh mesh;
    for (const Vertex& vertex : frames[0]) mesh.add_vertex(vertex);
    for (auto [a, b, c] : work.triangles) {
        using Index = Mesh::Vertex_index;
        if (mesh.add_face(Index(a), Index(b), Index(c)) == Mesh::null_face()) {
            std::cerr << "CGAL cannot make a surface mesh of these triangles\n";
            return 1;
        }
    }
    std::vector<std::pair<Mesh::Face_index, Mesh::Face_index>> found;
    serve([&](std::size_t frame, Pairs& pairs) {
        std::copy(frames[frame].begin(), frames[frame].end(), mesh.points().begin());
        found.clear();
        pmp::self_intersections(mesh, std::back_inserter(found));
        append(found, pairs);
    });
}
