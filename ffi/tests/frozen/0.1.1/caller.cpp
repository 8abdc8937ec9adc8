// A program as it was written against version 0.1.1. It must build with every later `pliant.hpp`, and pass unchanged.
#include <cmath>
#include <cstdio>
#include <cstdlib>

#include <pliant.hpp>

#define REQUIRE(...) ((__VA_ARGS__) ? (void)0 : (std::fprintf(stderr, "line %d failed\n", __LINE__), std::exit(1)))

using Points = std::vector<pliant::Point>;

static bool is(double found, double expected) { return std::fabs(found - expected) < 1e-6; }

int main() {
    // A tet, and a needle that enters its base.
    const Points corners = {{0, 0, 0}, {4, 0, 0}, {0, 4, 0}, {0, 0, 4}}, tip = {{1, 1, -1}, {1, 1, 0.5}};
    const Points before = {{1, 1, -2}, {1, 1, -0.5}}, inner = {{1, 1, 0.25}}, up = {{0, 0, 1}};
    const std::vector<std::array<uint32_t, 4>> tets = {{0, 1, 2, 3}};
    const std::vector<std::array<uint32_t, 2>> segments = {{0, 1}};
    pliant::SceneOptions serial;
    serial.threads = 1;
    pliant::Scene scene(serial);
    scene.configure(serial);
    const pliant::Body solid = scene.add(pliant::solid(corners, tets)), needle = scene.add(pliant::strand(tip, segments));
    const std::vector<pliant::Body> needles = {needle}, both = {solid, needle};
    REQUIRE(solid != needle && scene.triangles(solid).size() == 4 && scene.edges(solid).size() == 6 && scene.memory() > 0);

    pliant::ContactOptions deep;
    deep.depth = PLIANT_DEPTH_NEAREST;
    deep.scope = pliant::among(both);
    REQUIRE(scene.contacts(deep)[0].body == needle && is(scene.contacts(deep).begin()->depth, 0.5));
    REQUIRE(scene.any_contact() && scene.any_intersection() && scene.intersections(pliant::IntersectionOptions()).size() == 1);
    REQUIRE(scene.intersection_curves().size() <= 1 && scene.candidates(PLIANT_PAIR_VERTEX_TET).size() == 1);

    pliant::SurfaceOptions options;
    options.scope = pliant::involving(needles);
    const pliant::Constraints rows = scene.constraints(scene.penetrations(options));
    pliant::ConstraintFields fields;
    rows.read_fields(fields);
    REQUIRE(is(fields.gaps.at(0), -0.5) && rows.to_vector().at(0).vertices[0] == scene.first_vertex(needle) + 1);

    scene.set_many_positions(needles, before);
    REQUIRE(is(scene.proximities(0.6, options)[0].distance, 0.5) && scene.clearances(0.1, options).size() > 0);
    scene.set_step(needle, before, tip);
    scene.set_many_steps(needles, before, tip);
    const pliant::KeptCandidates kept = scene.surface_candidates(pliant::CandidateOptions());
    REQUIRE(!kept[PLIANT_PAIR_VERTEX_FACE].empty() && is(scene.impacts(0, kept.options())[0].time, 0.5));
    REQUIRE(scene.any_impact() && is(scene.impact_times().at(5), 0.5) && scene.counters().tested > 0);

    REQUIRE(scene.contains(solid, inner)[0] && scene.inside(solid, inner)[0] && scene.volumes(pliant::VolumeOptions()).empty());
    REQUIRE(is(scene.signed_distances(solid, inner)[0], -0.25) && is(scene.winding_numbers(solid, inner, 1e-9)[0], 1));
    scene.start_picking(pliant::PickOptions());
    REQUIRE(is(scene.pick_rays(Points{{2, 1, -3}}, up, 9)[0].distance, 3) && scene.pick_tets(inner)[0].body == solid);
    REQUIRE(is(scene.pick_nearest(Points{{2, 1, -0.25}}, 9)[0].distance, 0.25));

    const double shift[] = {1, 0, 0, 9, 0, 1, 0, 0, 0, 0, 1, 0};
    const pliant::Transform away = pliant::Transform::row_major(shift);
    const pliant::Body copy = scene.add_instance(solid);
    scene.set_transform_step(copy, away, away);
    scene.set_transform(copy, away);
    REQUIRE(away.apply({1, 2, 3}) == pliant::Point{10, 2, 3} && scene.contains(copy, Points{{10, 1, 1}})[0]);
    scene.set_thickness(copy, 0.5);
    scene.set_filter(copy, 2, 3);
    scene.set_world(copy, 7);
    scene.set_static(copy, true);
    scene.set_self_collision(copy, false);
    REQUIRE(scene.settings(copy).thickness == 0.5 && scene.settings(copy).world == 7);

    scene.set_positions(needle, {tip[0].data(), tip.size()});
    scene.exclude(solid, needle);
    REQUIRE(scene.contacts().empty());
    scene.clear_exclusions(solid, needle);
    scene.replace(copy, pliant::shell(corners, scene.triangles(solid)));
    scene.set_filled(copy, true);
    scene.replace(copy, pliant::particles(inner));
    REQUIRE(scene.contacts().size() == 2);
    scene.remove(copy);
    REQUIRE(pliant::point_in_tet(tip[1], {corners[0], corners[1], corners[2], corners[3]})->at(3) == 0.125);
    REQUIRE(pliant::segment_meets_triangle({tip[0], tip[1]}, {corners[0], corners[1], corners[2]}).has_value());
    try {
        scene.remove(copy);
    } catch (const pliant::Error& error) {
        return error.status() == PLIANT_OK;
    }
    return 1;
}
