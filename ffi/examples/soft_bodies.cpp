// A small soft-body simulator that resolves its contacts through Pliant: three jellies fall into a
// stack. It saves the last frame as jelly0.mesh and so on, and prints that frame's contacts.
//
//   soft_bodies [THREADS]

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <set>
#include <string>

#include <pliant.hpp>

#include "pool.hpp"

using Vector = std::array<double, 3>;

static Vector operator*(double s, Vector v) { return {s * v[0], s * v[1], s * v[2]}; }
static Vector operator+(Vector a, Vector b) { return {a[0] + b[0], a[1] + b[1], a[2] + b[2]}; }
static Vector operator-(Vector a, Vector b) { return a + -1 * b; }
static double dot(Vector a, Vector b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

// Every particle has a mass of 1.
constexpr double STEP = 1e-3, GRAVITY = 9.81, SPRING = 3e4, PENALTY = 2e4, DAMPING = 20, DRAG = 2;
constexpr int STEPS = 1500;

struct Particle {
    Vector position, velocity, force;
};

struct Spring {
    uint32_t a, b;
    double length;
};

struct Jelly {
    std::vector<Particle> particles;
    std::vector<Spring> springs;
    std::vector<std::array<uint32_t, 4>> tets;
    std::vector<std::array<uint32_t, 3>> faces;
    pliant::Body body{};

    // A block of `cells` by `cells` by 3 cubes of six tets, with a spring along every edge.
    Jelly(uint32_t cells, double height) {
        const uint32_t row = cells + 1, steps[3] = {1, row, row * row};
        std::set<std::pair<uint32_t, uint32_t>> edges;
        for (uint32_t v = 0; v < 4 * row * row; v++) {
            const uint32_t x = v % row, y = v / row % row, z = v / row / row;
            const Vector position = {(x - cells / 2.0) / 8, (y - cells / 2.0) / 8, height + z / 8.0};
            particles.push_back({position, {}, {}});
            if (x == cells || y == cells || z == 3) continue;
            for (uint32_t i : steps) {
                for (uint32_t j : steps) {
                    if (i != j) tets.push_back({v, v + i, v + i + j, v + 1 + row + row * row});
                }
            }
        }
        for (const auto& tet : tets) {
            for (size_t j = 1; j < 4; j++) {
                for (size_t i = 0; i < j; i++) edges.insert({tet[i], tet[j]});
            }
        }
        for (auto [a, b] : edges) {
            const Vector along = particles[b].position - particles[a].position;
            springs.push_back({a, b, std::sqrt(dot(along, along))});
        }
    }

    // Pliant reads the positions from among the particles' other fields.
    pliant::Positions positions() const {
        return {particles[0].position.data(), particles.size(), sizeof(Particle)};
    }

    void add_inner_forces() {
        for (const Spring& spring : springs) {
            Particle &a = particles[spring.a], &b = particles[spring.b];
            const double length = std::sqrt(dot(b.position - a.position, b.position - a.position));
            const Vector unit = 1 / length * (b.position - a.position);
            const double pull =
                SPRING * (length - spring.length) + DAMPING * dot(b.velocity - a.velocity, unit);
            a.force = a.force + pull * unit;
            b.force = b.force - pull * unit;
        }
    }

    void advance() {
        for (Particle& p : particles) {
            const double floor = PENALTY * std::max(0.0, -p.position[2]);
            p.velocity = p.velocity + STEP * (p.force + Vector{0, 0, floor - GRAVITY} - DRAG * p.velocity);
            p.position = p.position + STEP * p.velocity;
            p.force = {};
        }
    }

    double height() const {
        double sum = 0;
        for (const Particle& p : particles) sum += p.position[2];
        return sum / static_cast<double>(particles.size());
    }

    void save(const std::string& path) const {
        std::ofstream file(path);
        file.precision(17);
        file << "MeshVersionFormatted 2\nDimension 3\nVertices\n" << particles.size() << '\n';
        for (const Particle& p : particles) {
            for (double x : p.position) file << x << ' ';
            file << "0\n";
        }
        file << "Tetrahedra\n" << tets.size() << '\n';
        for (const auto& tet : tets) {
            for (uint32_t corner : tet) file << corner + 1 << ' ';
            file << "0\n";
        }
        if (!(file << "End\n" << std::flush)) throw std::runtime_error("cannot write " + path);
    }
};

static pliant::Contacts find_contacts(pliant::Scene& scene, const std::vector<Jelly>& jellies) {
    for (const Jelly& jelly : jellies) scene.set_positions(jelly.body, jelly.positions());
    pliant::ContactOptions options;
    options.depth = PLIANT_DEPTH_CONSISTENT;
    return scene.contacts(options);
}

// Pushes a vertex out, and the face that it came through the other way. Bodies are numbered as added.
static void push_apart(const pliant_contact& contact, std::vector<Jelly>& jellies) {
    const Vector normal = {contact.normal[0], contact.normal[1], contact.normal[2]};
    const Vector force = PENALTY * contact.depth * normal;
    Particle& inside = jellies[contact.body.index].particles[contact.vertex];
    inside.force = inside.force + force;
    Jelly& other = jellies[contact.other_body.index];
    for (size_t k = 0; k < 3; k++) {
        Particle& corner = other.particles[other.faces[contact.face][k]];
        corner.force = corner.force - contact.face_weights[k] * force;
    }
}

int main(int count, char** arguments) try {
    const auto threads = static_cast<uint32_t>(std::max(1, count > 1 ? std::atoi(arguments[1]) : 1));
    Pool pool(threads);
    pliant::Scene scene(pliant::SceneOptions().use_pool(pool, threads));

    std::vector<Jelly> jellies = {{13, 0.0}, {10, 0.45}, {7, 0.9}};
    for (Jelly& jelly : jellies) {
        jelly.body = scene.add(pliant::solid(jelly.positions(), jelly.tets));
        jelly.faces = scene.triangles(jelly.body);
    }
    for (int step = 0; step < STEPS; step++) {
        for (const pliant_contact& contact : find_contacts(scene, jellies)) push_apart(contact, jellies);
        for (Jelly& jelly : jellies) jelly.add_inner_forces();
        for (Jelly& jelly : jellies) jelly.advance();
    }

    const pliant::Contacts contacts = find_contacts(scene, jellies);
    std::puts("body,vertex,other_body,tet,w0,w1,w2,w3,depth,nx,ny,nz");
    for (const pliant_contact& c : contacts) {
        std::printf("%u,%u,%u,%u", c.body.index, c.vertex, c.other_body.index, c.tet);
        for (double weight : c.weights) std::printf(",%.17g", weight);
        std::printf(",%.17g,%.17g,%.17g,%.17g\n", c.depth, c.normal[0], c.normal[1], c.normal[2]);
    }
    for (const Jelly& jelly : jellies) {
        jelly.save("jelly" + std::to_string(jelly.body.index) + ".mesh");
        std::fprintf(stderr, "jelly %u rests at a height of %.2f\n", jelly.body.index, jelly.height());
    }
    std::fprintf(stderr, "%zu contacts; %u stages ran on our threads\n", contacts.size(), pool.stages());
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 2;
}
