// A host built with -ffast-math: every part of pliant.hpp, on cases whose answers are known, and the
// floating-point mode on the host's threads.

#include <atomic>
#include <cfenv>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>

#if defined(__SSE2__) || defined(_M_X64) || defined(_M_IX86)
#define HAS_SSE
#include <xmmintrin.h>
#endif

// Unreal's macro, and those of Windows.
#define check(expression) host_check(expression)
#define min(a, b) host_min(a, b)
#define max(a, b) host_max(a, b)
#define near
#define far
#include <pliant.hpp>
#if !defined(check) || !defined(min) || !defined(max)
#error "macros of the host are gone"
#endif
#undef check
#undef min
#undef max
#undef near
#undef far

#include "../../examples/pool.hpp"

#define REQUIRE(...) \
    ((__VA_ARGS__) ? void() : (std::printf("line %d: %s\n", __LINE__, #__VA_ARGS__), std::exit(1)))

using pliant::Point;
using pliant::Points;

static const Points<4> TET = {{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
static const int ONE_TET[1][4] = {{0, 1, 2, 3}};

template <class Call>
static bool throws(pliant_status status, const char* words, Call call) {
    try {
        call();
    } catch (const pliant::Error& error) {
        return error.status() == status && std::strstr(error.what(), words) != nullptr;
    }
    return false;
}

// What `rows_of` and `Transform::of` ask of an Eigen matrix.
struct Matrix {
    std::vector<float> values;
    long row_stride, column_stride, row_count = 2, column_count = 3;
    const float* data() const { return values.data(); }
    long rows() const { return row_count; }
    long cols() const { return column_count; }
    long rowStride() const { return row_stride; }
    long colStride() const { return column_stride; }
};

static void bodies_and_contacts() {
    pliant::Scene scene;
    const pliant::Body solid = scene.add(pliant::solid(TET, ONE_TET));
    REQUIRE(scene.triangles(solid).size() == 4 && scene.edges(solid).size() == 6);

    // More than an iterator holds at once.
    std::vector<std::array<float, 3>> cloud(150, {0.25f, 0.25f, 0.125f});
    const pliant::Body dust = scene.add(pliant::particles(cloud));
    pliant::ContactOptions options;
    options.depth = PLIANT_DEPTH_CONSISTENT;
    pliant::Contacts contacts = scene.contacts(options);
    uint32_t next = 0;
    for (const pliant_contact& c : contacts) {
        REQUIRE(c.body == dust && c.other_body == solid && c.vertex == next++);
        REQUIRE(c.depth == 0.125 && c.normal[2] == -1 && c.method == PLIANT_DEPTH_NEAREST);
    }
    REQUIRE(next == 150 && contacts[149].vertex == 149 && contacts.to_vector()[77].vertex == 77);
    REQUIRE(std::count_if(contacts.begin(), contacts.end(), [](auto& c) { return c.vertex % 2; }) == 75);
    REQUIRE(throws(PLIANT_ERROR_COUNT, "there are 150", [&] { contacts[150]; }));

    const std::vector<pliant::Body> chosen = {dust};
    options.scope = pliant::among(chosen);
    REQUIRE(scene.contacts(options).empty());
    options.scope = pliant::involving(chosen);
    scene.exclude_vertices(dust, {0, 1}, solid, {3});
    REQUIRE(scene.contacts(options).size() == 148);
    scene.exclude(dust, solid);
    REQUIRE(scene.contacts().empty());
    scene.clear_exclusions(dust, solid);

    const Matrix by_column{{5, .125f, 5, .25f, 5, .5f}, 1, 2}, by_row{{5, 5, 5, .125f, .25f, .5f}, 3, 1};
    for (const Matrix& matrix : {by_column, by_row}) {
        scene.replace(dust, pliant::particles(pliant::Positions::rows_of(matrix)));
        const pliant::Contacts found = scene.contacts();
        REQUIRE(found.size() == 1 && found[0].vertex == 1 && found[0].weights[3] == 0.5);
    }

    scene.cancel();
    REQUIRE(throws(PLIANT_ERROR_CANCELLED, "cancelled", [&] { scene.contacts(); }));
    REQUIRE(throws(PLIANT_ERROR_COUNT, "body 1", [&] { scene.set_positions(dust, cloud); }));
    scene.remove(dust);
    REQUIRE(throws(PLIANT_ERROR_STALE, "body 1", [&] { scene.set_positions(dust, cloud); }));

    const pliant_scene old = scene.handle();
    const pliant::Contacts moved = std::move(contacts);
    scene = pliant::Scene();
    REQUIRE(pliant_scene_cancel(old) == PLIANT_ERROR_STALE && moved[3].vertex == 3);
}

static void surfaces() {
    pliant::Scene scene;
    const std::vector<std::array<uint32_t, 3>> triangle = {{0, 1, 2}};
    const std::vector<std::array<uint32_t, 2>> segment = {{0, 1}};
    const Points<2> above = {{{.25, .25, 1}, {.25, .25, 3}}}, through = {{{.25, .25, -1}, {.25, .25, 1}}};
    scene.add(pliant::shell(TET, triangle));
    const pliant::Body rod = scene.add(pliant::strand(through, segment));
    pliant::IntersectionOptions located;
    located.locate = true;
    REQUIRE(scene.intersections(located)[0].meeting[1][0] == 0.25);

    scene.set_step(rod, above, through);
    REQUIRE(scene.proximities(1).size() == 1 && scene.proximities(1)[0].distance == 1);
    pliant::CandidateOptions swept;
    swept.swept = true;
    const pliant::Candidates kept = scene.candidates(PLIANT_PAIR_VERTEX_FACE, swept);
    const pliant_results handle = kept.handle();
    pliant::SurfaceOptions options;
    options.kept = &handle;
    options.kept_count = 1;
    const pliant_impact impact = scene.impacts(0, options)[0];
    REQUIRE(kept.size() == 1 && kept[0].body_a == rod && scene.counters().tested == 1);
    REQUIRE(scene.counters().replayed == 1);
    REQUIRE(impact.status == PLIANT_IMPACT_HIT && impact.time <= 0.5 && impact.time > 0.499999);

    // Off the path that they were found for, they are not used.
    scene.set_step(rod, above, Points<2>{{{.25, .25, -3}, {.25, .25, -1}}});
    REQUIRE(scene.impacts(0, options).size() == 2 && scene.counters().replayed == 0);
    scene.replace(rod, pliant::strand(through, segment));
    REQUIRE(throws(PLIANT_ERROR_ARGUMENT, "kept candidates", [&] { scene.impacts(0, options); }));
}

static void solvers() {
    pliant::Scene scene;
    const int faces[4][3] = {{0, 2, 1}, {0, 1, 3}, {1, 2, 3}, {2, 0, 3}};
    const pliant::Body shell = scene.add(pliant::shell(TET, faces));
    const Points<1> inside = {{{0.25, 0.25, 0.125}}}, below = {{{0.25, 0.25, -0.375}}};
    const pliant::Body bead = scene.add(pliant::particles(inside));
    REQUIRE(scene.penetrations().empty() && scene.first_vertex(bead) == 4);
    scene.set_filled(shell, true);
    scene.set_thickness(bead, 0.0625);
    const pliant::Penetrations found = scene.penetrations();
    REQUIRE(scene.settings(shell).filled && found.size() == 1 && found[0].depth == 0.1875 && found[0].normal[2] == -1);

    const pliant::Constraints constraints = scene.constraints(found);
    pliant::ConstraintFields fields;
    constraints.read_fields(fields);
    REQUIRE(constraints[0].vertices[0] == 4 && constraints[0].weights[1] == -0.5 && constraints[0].gap == -0.1875);
    REQUIRE(fields.vertices[0][2] == 2 && fields.weights[0][0] == 1 && fields.normals[0][2] == -1);
    REQUIRE(fields.thicknesses[0] == 0.0625 && fields.gaps[0] == -0.1875);
    REQUIRE(throws(PLIANT_ERROR_ARGUMENT, "are contacts", [&] { scene.constraints(scene.contacts()); }));

    scene.set_step(bead, below, inside);
    const pliant_clearance room = scene.clearances(1)[4];
    REQUIRE(room.body == bead && std::fabs(room.clearance - 0.3125) < 1e-12 && room.bound > 0.156);
    const std::vector<double> times = scene.impact_times();
    REQUIRE(times.size() == 5 && std::fabs(times[4] - 0.625) < 1e-3 && times[3] > 1);

    pliant::CandidateOptions swept;
    swept.swept = true;
    const pliant::KeptCandidates kept = scene.surface_candidates(swept);
    REQUIRE(!kept[PLIANT_PAIR_VERTEX_FACE].empty() && kept[PLIANT_PAIR_VERTEX_VERTEX].empty());
    REQUIRE(scene.impacts(0, kept.options()).size() == 1 && scene.counters().replayed > 0);
}

static void settings() {
    pliant::Scene scene;
    scene.add(pliant::solid(TET, ONE_TET));
    const pliant::Body dust = scene.add(pliant::particles(Points<1>{{{.25, .25, -1}}}));
    scene.set_thickness(dust, 1);
    REQUIRE(!scene.proximities(0).empty());
    scene.set_filter(dust, 4, 2);
    REQUIRE(scene.proximities(0).empty());
    scene.set_static(dust, true);
    scene.set_self_collision(dust, false);
    scene.set_world(dust, 7);
    const pliant_body_settings now = scene.settings(dust);
    REQUIRE(now.thickness == 1 && now.group == 4 && now.mask == 2 && now.is_static && !now.self_collision);
    REQUIRE(now.has_world && now.world == 7);
    scene.set_world(dust, std::nullopt);
    REQUIRE(!scene.settings(dust).has_world);
}

static void worlds() {
    pliant::Scene scene;
    const std::vector<std::array<uint32_t, 3>> triangle = {{0, 1, 2}};
    const pliant::Body floor = scene.add(pliant::shell(TET, triangle));
    const Points<1> above = {{{.25, .25, 1}}};
    std::vector<pliant::Body> drops;
    for (const uint32_t world : {UINT32_MAX, 0u}) {
        pliant::BodyOptions drop = pliant::particles(above);
        drop.has_world = true;
        drop.world = world;
        drops.push_back(scene.add(drop));
    }
    // They start at the same place, and meet only the floor.
    scene.set_many_steps(drops, Points<2>{above[0], above[0]}, Points<2>{{{.25, .25, -3}, {.25, .25, -1}}});
    pliant::SurfaceOptions options;
    options.earliest_only = options.earliest_per_world = true;
    const pliant::Impacts first = scene.impacts(0, options);
    REQUIRE(first.size() == 2 && first[0].body_a == drops[1] && first[1].body_a == drops[0]);
    REQUIRE(first[0].body_b == floor && first[0].time > 0.49 && first[1].time <= 0.25);

    scene.set_many_positions(drops, Points<2>{{{0, 0, 5}, {0, 0, 4}}});
    pliant::PickOptions in_world;
    in_world.has_world = true;
    scene.start_picking(in_world);
    REQUIRE(scene.pick_nearest(Points<1>{{{0, 0, 6}}}, 9)[0].distance == 2);
}

static void placements() {
    using pliant::Transform;
    pliant::Scene scene;
    const pliant::Body rock = scene.add(pliant::solid(TET, ONE_TET)), other = scene.add_instance(rock);
    scene.add(pliant::particles(Points<1>{{{4.875, 6.25, 7.5}}}));

    // A quarter turn about z, and then a shift.
    const double rows[3][4] = {{0, -1, 0, 5}, {1, 0, 0, 6}, {0, 0, 1, 7}};
    const float columns[16] = {0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 5, 6, 7, 1};
    const Matrix compact{{0, 1, 0, -1, 0, 0, 0, 0, 1, 5, 6, 7}, 1, 3, 3, 4};
    const float raised[12] = {0, -1, 0, 5, 1, 0, 0, 6, 0, 0, 1, 9};
    for (const Transform& turn :
         {Transform::row_major(rows[0]), Transform::column_major(columns), Transform::of(compact)}) {
        REQUIRE(turn.apply({1, 2, 3}) == Point{3, 7, 10});
        scene.set_transform(other, turn);
        const pliant::Contacts found = scene.contacts();
        REQUIRE(found.size() == 1 && found[0].other_body == other && found[0].weights[2] == 0.125);
        scene.set_transform_step(other, Transform::row_major(raised), turn);
        REQUIRE(scene.contacts().empty() && std::abs(scene.impacts()[0].time - 0.75) < 1e-6);
    }
    REQUIRE(throws(PLIANT_ERROR_COUNT, "3 x 4", [&] { Transform::of(Matrix{{}, 1, 2}); }));
}

static void memory() {
    pliant::SceneOptions options;
    options.memory_cap = 1 << 20;
    pliant::Scene scene(options);
    scene.add(pliant::solid(TET, ONE_TET));
    const std::vector<Point> cloud(50000, {.25, .25, .25});
    REQUIRE(throws(PLIANT_ERROR_OUT_OF_MEMORY, "1048576", [&] { scene.add(pliant::particles(cloud)); }));
    REQUIRE(scene.contacts().empty() && scene.memory() <= 1 << 20);
    scene.configure({});
    scene.add(pliant::particles(cloud));
    REQUIRE(scene.contacts().size() == 50000 && scene.memory() > 1 << 20);
}

static void volumes_and_picks() {
    pliant::Scene scene;
    const pliant::Body a = scene.add(pliant::solid(TET, ONE_TET)), b = scene.add(pliant::solid(TET, ONE_TET));
    pliant::VolumeOptions options;
    options.spans = true;
    REQUIRE(std::abs(scene.volumes()[0].volume - 1 / 6.0) < 0.01);
    REQUIRE(scene.region(PLIANT_REGION_UNION, a, b, options).spans(0).size() > 1000);
    const Points<2> points = {{{.25, .25, .25}, {.25, .25, -2}}}, up = {{{0, 0, 1}, {0, 0, 1}}};
    REQUIRE(scene.inside(a, points) == std::vector<uint8_t>{1, 0});
    options.backend = PLIANT_BACKEND_COMPUTE;
#ifndef WITH_GPU
    REQUIRE(throws(PLIANT_ERROR_UNSUPPORTED, "PLIANT_GPU", [&] { scene.volumes(options); }));
#endif

    scene.start_picking();
    // Reading does not end picking.
    REQUIRE(scene.triangles(a).size() == 4 && scene.edges(a).size() == 6 && scene.first_vertex(b) == 4);
    REQUIRE(scene.settings(a).group == 1 && scene.memory() > 0 && scene.counters().tested == 0);
    REQUIRE(scene.pick_rays(points, up, 9)[1].distance == 2);
    std::array<double, 2> distances;
    std::array<uint32_t, 2> tets;
    pliant::SurfaceFields fields;
    pliant::TetFields tet_fields;
    fields.distances = distances.data();
    tet_fields.tets = tets.data();
    scene.pick_rays_into(points, up, {9, 1}, fields);
    REQUIRE(distances[0] == 0.25 && distances[1] > 1e308); // Under -ffast-math, `isinf` is always false.
    scene.pick_nearest_into(points, 9, fields);
    scene.pick_tets_into(points, tet_fields);
    REQUIRE(distances[1] == 2 && tets[0] == 0 && tets[1] == UINT32_MAX);
    REQUIRE(scene.pick_nearest(points, 9)[1].position[2] == 0);
    REQUIRE(scene.pick_tets(points)[0].body == a && scene.pick_tets(points)[1].body == pliant::Body{});

    REQUIRE(scene.contains(a, points) == std::vector<uint8_t>{1, 0} && scene.signed_distances(a, points)[1] == 2);
    REQUIRE(scene.winding_numbers(a, points, 0) == std::vector<double>{1, 0});
    scene.set_positions(b, Points<4>{{{.1, .1, .5}, {1.1, .1, .5}, {.1, 1.1, .5}, {.1, .1, 1.5}}});
    const pliant::Curves curves = scene.intersection_curves();
    REQUIRE(curves.size() == 1 && curves[0].is_closed && curves.points(0).size() == 3);
    REQUIRE(scene.any_contact() && scene.any_intersection() && !scene.any_impact());
}

static void pairs() {
    const Points<3> floor = {TET[0], TET[1], TET[2]}, wall = {TET[0], TET[1], TET[3]};
    const Point above = {.25, .25, 1}, below = {.25, .25, -1};
    REQUIRE(pliant::point_in_tet({.25, .25, .5}, TET)->at(3) == 0.5 && !pliant::point_in_tet(above, TET));
    REQUIRE(pliant::segment_meets_triangle({above, below}, floor)->at(0) == Point{.25, .25, 0});
    REQUIRE(pliant::triangles_meet(floor, wall) && !pliant::neighbours_intersect(floor, wall));
    const Points<4> start = {above, TET[0], TET[1], TET[2]}, end = {below, TET[0], TET[1], TET[2]};
    REQUIRE(pliant::pair_proximity(PLIANT_PAIR_VERTEX_FACE, start).distance == 1);
    REQUIRE(pliant::pair_impact(PLIANT_PAIR_VERTEX_FACE, start, end).normal[2] == 1);
    REQUIRE(pliant::pair_impact(PLIANT_PAIR_VERTEX_FACE, start, start).status == PLIANT_IMPACT_MISS);
}

// Only on some systems does -ffast-math flush to zero, or a thread inherit the mode of its parent.
static void enter_host_mode() {
    std::fesetround(FE_UPWARD);
#if defined(HAS_SSE)
    _mm_setcsr(_mm_getcsr() | 0x8040);
#elif defined(__aarch64__)
    uint64_t control;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    __asm__ volatile("msr fpcr, %0" : : "r"(control | 1 << 24));
#endif
}

static void trap_inexact([[maybe_unused]] bool on) {
#if defined(__GLIBC__)
    on ? feenableexcept(FE_INEXACT) : fedisableexcept(FE_INEXACT);
#elif defined(HAS_SSE)
    _MM_SET_EXCEPTION_MASK(on ? _MM_MASK_MASK & ~_MM_MASK_INEXACT : _MM_MASK_MASK);
#endif
}

static bool in_host_mode() {
    volatile float tiny = 1e-40f;
    return tiny * 2 == 0 && std::fegetround() == FE_UPWARD;
}

// Notes whether the pool's own code ever runs in another mode than the host's.
struct WatchedPool {
    Pool pool{3};
    std::atomic<bool> disturbed{false};

    template <class Worker>
    void run(size_t count, Worker worker) {
        if (!in_host_mode()) disturbed = true;
        pool.run(count, [&] {
            enter_host_mode();
            worker();
            if (!in_host_mode()) disturbed = true;
        });
    }
};

// The records of particles around a tet that is `unit` wide, a third of which are inside.
template <class Scalar>
static std::vector<pliant_contact> tiny_contacts(const pliant::SceneOptions& options, Scalar (*unit)(int)) {
    const Scalar zero = unit(0), whole = unit(64);
    const Scalar corners[4][3] = {{zero, zero, zero}, {whole, zero, zero}, {zero, whole, zero}, {zero, zero, whole}};
    std::vector<std::array<Scalar, 3>> cloud;
    for (int i = 0; i < 30000; i++) cloud.push_back({unit(i % 31), unit(i % 29), unit(i % 3 ? 65 : 3)});
    pliant::Scene scene(options);
    scene.add(pliant::solid(corners, ONE_TET));
    scene.add(pliant::particles(cloud));
    return scene.contacts().to_vector();
}

static void floating_point_mode() {
    // Subnormal floats, which this program cannot compute, and doubles whose volumes are subnormal.
    const auto tiny_float = +[](int steps) {
        float x;
        std::memcpy(&x, &steps, sizeof x);
        return x;
    };
    const auto tiny_double = +[](int steps) { return steps == 0 ? 0x1p-298 : 0x1p-298 + steps * 0x1p-350; };

    enter_host_mode();
    REQUIRE(in_host_mode());
    WatchedPool host;
    pliant::SceneOptions own, serial, hosted;
    own.threads = 3;
    serial.threads = 1;
    hosted.use_pool(host, 3);
    for (const pliant::SceneOptions& options : {own, serial, hosted}) {
        for (const auto& contacts : {tiny_contacts(options, tiny_float), tiny_contacts(options, tiny_double)}) {
            REQUIRE(contacts.size() == 10000);
            for (const pliant_contact& c : contacts) {
                REQUIRE(c.weights[1] == c.vertex % 31 / 64.0 && c.weights[3] == 3 / 64.0);
            }
        }
    }
    REQUIRE(host.pool.stages() > 0 && !host.disturbed && in_host_mode());

    // Neither do the library's own roundings reach the host's flags or traps.
    const Points<4> skew = {{{.1, .2, .3}, {1, 0, .7}, {0, 1, .9}, {0, .3, 1}}};
    std::feclearexcept(FE_ALL_EXCEPT);
    trap_inexact(true);
    pliant::pair_proximity(PLIANT_PAIR_EDGE_EDGE, skew);
    trap_inexact(false);
    REQUIRE(std::fetestexcept(FE_ALL_EXCEPT) == 0);
}

int main() {
    REQUIRE(pliant_version() == PLIANT_VERSION);
    bodies_and_contacts();
    surfaces();
    solvers();
    settings();
    worlds();
    placements();
    memory();
    volumes_and_picks();
    pairs();
    floating_point_mode();
    std::puts("the C++ host passed");
}
