// A program as it was written against version 0.1. Built with that version's header, which lies beside
// it, it must pass unchanged with every later library.
#include <stdio.h>
#include <stdlib.h>

#include "pliant.h"

#define REQUIRE(holds) ((holds) ? (void)0 : fail(__LINE__))
#define OK(call) REQUIRE((call) == PLIANT_OK)
// Reads the only record of `results`, and frees them.
#define ONLY(read, record) \
    (REQUIRE(results.count == 1), OK(read(results, 0, 1, &record, sizeof record)), OK(pliant_results_destroy(results)))

static void fail(int line) {
    fprintf(stderr, "line %d failed; the latest error is \"%s\"\n", line, pliant_error_message());
    exit(1);
}

// A tet, and a needle that enters its base, which is face 3.
static const double corners[] = {0, 0, 0, 4, 0, 0, 0, 4, 0, 0, 0, 4};
static const float tip[] = {1, 1, -1, 1, 1, 0.5f}, before[] = {1, 1, -2, 1, 1, -0.5f};
static const uint32_t indices[] = {0, 1, 2, 3};

static pliant_scene scene;
static pliant_results results;

static pliant_body add(pliant_body_kind kind, pliant_positions positions) {
    pliant_body body;
    pliant_body_options options;
    OK(pliant_body_options_init(&options, sizeof options));
    options.kind = kind;
    options.positions = positions;
    options.elements = indices;
    options.element_count = 1;
    options.self_collision = 0;
    OK(pliant_scene_add(scene, &options, &body));
    return body;
}

static void overlaps(void) {
    pliant_contact contact;
    pliant_contact_options deep;
    OK(pliant_contact_options_init(&deep, sizeof deep));
    deep.depth = PLIANT_DEPTH_NEAREST;
    OK(pliant_scene_contacts(scene, &deep, &results));
    ONLY(pliant_read_contacts, contact);
    REQUIRE(contact.body.index == 1 && contact.vertex == 1 && contact.weights[3] == 0.125);
    REQUIRE(contact.depth == 0.5 && contact.face == 3 && contact.method == PLIANT_DEPTH_NEAREST);

    pliant_intersection crossing;
    pliant_intersection_options located;
    OK(pliant_intersection_options_init(&located, sizeof located));
    located.locate = 1;
    OK(pliant_scene_intersections(scene, &located, &results));
    ONLY(pliant_read_intersections, crossing);
    REQUIRE(crossing.element_a == 3 && crossing.body_b.index == 1 && crossing.meeting[1][1] == 1);

    pliant_candidate candidate;
    pliant_candidate_options boxes;
    OK(pliant_candidate_options_init(&boxes, sizeof boxes));
    boxes.margin = 0.125;
    OK(pliant_scene_candidates(scene, PLIANT_PAIR_VERTEX_TET, &boxes, &results));
    ONLY(pliant_read_candidates, candidate);
    REQUIRE(candidate.body_a.index == 1 && candidate.element_a == 1 && candidate.element_b == 0);
}

static void surfaces(pliant_body needle) {
    pliant_proximity pair;
    OK(pliant_scene_proximities(scene, 0.6, NULL, &results));
    ONLY(pliant_read_proximities, pair);
    REQUIRE(pair.kind == PLIANT_PAIR_VERTEX_FACE && pair.element_b == 3 && pair.distance == 0.5);

    pliant_impact impact;
    pliant_counters counters;
    pliant_surface_options first;
    OK(pliant_surface_options_init(&first, sizeof first));
    first.earliest_only = 1;
    OK(pliant_scene_set_step(scene, needle, pliant_f32(before, 2, 0), pliant_f32(tip, 2, 0)));
    OK(pliant_scene_impacts(scene, 0, &first, &results));
    ONLY(pliant_read_impacts, impact);
    REQUIRE(impact.status == PLIANT_IMPACT_HIT && impact.time > 0.499 && impact.time <= 0.5);
    OK(pliant_scene_counters(scene, &counters, sizeof counters));
    REQUIRE(impact.normal[2] == -1 && counters.candidates > 0);
}

static void picks_and_volumes(pliant_body solid) {
    const double origin[] = {2, 1, -2}, up[] = {0, 0, 1}, centre[] = {1, 1, 1};
    pliant_surface_point hit;
    pliant_tet_point holder;
    pliant_pick_options all;
    OK(pliant_pick_options_init(&all, sizeof all));
    OK(pliant_scene_start_picking(scene, &all));
    OK(pliant_pick_rays(scene, pliant_f64(origin, 1, 0), pliant_f64(up, 1, 0), 9, &hit, sizeof hit));
    OK(pliant_pick_tets(scene, pliant_f64(centre, 1, 0), &holder, sizeof holder));
    REQUIRE(hit.element == 3 && hit.distance == 2 && holder.weights[0] == 0.25 && holder.vertices[3] == 3);

    pliant_volume volume;
    pliant_volume_options fine;
    OK(pliant_volume_options_init(&fine, sizeof fine));
    fine.resolution = 128;
    OK(pliant_scene_region(scene, PLIANT_REGION_INSIDE, solid, solid, &fine, &results));
    ONLY(pliant_read_volumes, volume);
    REQUIRE(volume.volume > 10.6 && volume.volume < 10.7);
}

int main(void) {
    pliant_scene_options options;
    REQUIRE(pliant_version() >= PLIANT_VERSION);
    OK(pliant_scene_options_init(&options, sizeof options));
    options.threads = 1;
    OK(pliant_scene_create(&options, &scene));
    const pliant_body solid = add(PLIANT_BODY_SOLID, pliant_f64(corners, 4, 0));
    const pliant_body needle = add(PLIANT_BODY_STRAND, pliant_f32(tip, 2, 0));
    overlaps();
    surfaces(needle);
    picks_and_volumes(solid);
    REQUIRE(pliant_scene_set_positions(scene, needle, pliant_f32(tip, 1, 0)) == PLIANT_ERROR_COUNT);
    OK(pliant_scene_remove(scene, needle));
    REQUIRE(pliant_scene_remove(scene, needle) == PLIANT_ERROR_STALE);
    OK(pliant_scene_destroy(scene));
    return 0;
}
