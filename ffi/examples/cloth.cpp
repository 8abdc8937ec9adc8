// A cloth solver that cannot intersect: no vertex moves further than the bound that Pliant gives it.
// A sheet falls on an octahedron. It checks every frame, and saves the last one as cloth.obj.

#include <cmath>
#include <cstdio>
#include <fstream>

#include <pliant.hpp>

using Vector = pliant::Point;
using Triangles = std::vector<std::array<uint32_t, 3>>;

static Vector operator*(double s, Vector v) { return {s * v[0], s * v[1], s * v[2]}; }
static Vector operator+(Vector a, Vector b) { return {a[0] + b[0], a[1] + b[1], a[2] + b[2]}; }
static Vector operator-(Vector a, Vector b) { return a + -1 * b; }
static double dot(Vector a, Vector b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
static double length(Vector v) { return std::sqrt(dot(v, v)); }

constexpr uint32_t ROW = 31, CLOTH = ROW * ROW;
constexpr double STEP = 1.0 / 120, EDGE = 0.05, SKIN = EDGE / 3;
constexpr int STEPS = 240, ITERATIONS = 8;

// Collisions: from here on. The cloth is the first body, so its vertices are the scene's first.
struct Collisions {
    pliant::Scene scene;
    pliant::Body cloth{};
    std::vector<Vector> start;
    std::vector<pliant_clearance> room;
    std::vector<pliant_constraint> contacts;

    void search(const std::vector<Vector>& x) {
        scene.set_positions(cloth, {x[0].data(), CLOTH});
        pliant::SurfaceOptions options;
        options.reduce = true;
        contacts = scene.constraints(scene.proximities(1.5 * SKIN, options)).to_vector();
        room = scene.clearances(EDGE).to_vector();
        start = x;
    }

    // Keeps a skin between surfaces, so that their bounds stay wide.
    void repel(std::vector<Vector>& x) const {
        for (const pliant_constraint& c : contacts) {
            const Vector normal = {c.normal[0], c.normal[1], c.normal[2]};
            double gap = -c.thickness, give = 0;
            for (size_t k = 0; k < 4; k++) gap += c.weights[k] * dot(normal, x[c.vertices[k]]);
            for (size_t k = 0; k < 4; k++) give += c.vertices[k] < CLOTH ? c.weights[k] * c.weights[k] : 0;
            for (size_t k = 0; k < 4 && gap < SKIN; k++) {
                if (const uint32_t v = c.vertices[k]; v < CLOTH) x[v] = x[v] + (SKIN - gap) * c.weights[k] / give * normal;
            }
        }
    }

    // This alone is what keeps them from crossing.
    void limit(std::vector<Vector>& x) const {
        for (uint32_t v = 0; v < CLOTH; v++) {
            const Vector way = x[v] - start[v];
            if (length(way) > room[v].bound) x[v] = start[v] + room[v].bound / length(way) * way;
        }
    }
};
// Collisions: up to here.

int main() try {
    std::vector<Vector> x, velocity(CLOTH);
    Triangles triangles;
    for (uint32_t v = 0; v < CLOTH; v++) {
        const uint32_t column = v % ROW, row = v / ROW;
        x.push_back({EDGE * column - 0.75, 0.35, EDGE * row - 0.75});
        if (column + 1 == ROW || row + 1 == ROW) continue;
        triangles.push_back({v, v + ROW, v + ROW + 1});
        triangles.push_back({v, v + ROW + 1, v + 1});
    }
    const std::vector<Vector> corners = {{0.4, 0, 0}, {0, 0, 0.4}, {-0.4, 0, 0}, {0, 0, -0.4}, {0, 0.3, 0}, {0, -0.3, 0}};
    const Triangles faces = {{0, 4, 1}, {1, 4, 2}, {2, 4, 3}, {3, 4, 0}, {1, 5, 0}, {2, 5, 1}, {3, 5, 2}, {0, 5, 3}};

    Collisions collisions;
    collisions.cloth = collisions.scene.add(pliant::shell(x, triangles));
    collisions.scene.set_static(collisions.scene.add(pliant::shell(corners, faces)), true);
    x.insert(x.end(), corners.begin(), corners.end());
    const std::vector<Vector> rest = x;
    const auto edges = collisions.scene.edges(collisions.cloth);

    for (int step = 0;; step++) {
        collisions.search(x);
        if (!collisions.scene.intersections().empty()) return std::printf("step %d intersects\n", step), 1;
        if (step == STEPS) break;
        for (uint32_t v = 0; v < CLOTH; v++) x[v] = x[v] + STEP * (0.97 * velocity[v] + Vector{0, -9.81 * STEP, 0});
        for (int iteration = 0; iteration < ITERATIONS; iteration++) {
            for (const auto& [a, b] : edges) {
                const Vector pull = (0.5 - 0.5 * length(rest[b] - rest[a]) / length(x[b] - x[a])) * (x[b] - x[a]);
                x[a] = x[a] + pull;
                x[b] = x[b] - pull;
            }
            collisions.repel(x);
            x[CLOTH / 2] = rest[CLOTH / 2];  // A pin keeps it from sliding off.
        }
        collisions.limit(x);
        for (uint32_t v = 0; v < CLOTH; v++) velocity[v] = 1 / STEP * (x[v] - collisions.start[v]);
    }

    std::ofstream file("cloth.obj");
    file.precision(17);
    for (const Vector& p : x) file << "v " << p[0] << ' ' << p[1] << ' ' << p[2] << '\n';
    for (const auto& [a, b, c] : triangles) file << "f " << a + 1 << ' ' << b + 1 << ' ' << c + 1 << '\n';
    for (const auto& [a, b, c] : faces) file << "f " << CLOTH + a + 1 << ' ' << CLOTH + b + 1 << ' ' << CLOTH + c + 1 << '\n';
    std::printf("no frame intersects, and a corner has sunk by %.2f\n", rest[0][1] - x[0][1]);
    return file.flush() ? 0 : 1;
} catch (const pliant::Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
