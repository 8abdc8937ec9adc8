//! Each query through C, with random options, against the same through Rust.

use std::ptr::null;

use pliant::{
    BodyId, CandidateKind, CandidateOptions, ClearanceOptions, ContactOptions, DepthMethod,
    ImpactOptions, ImpactStatus, IntersectionOptions, PairKind, PenetrationOptions, PickOptions,
    ProximityOptions, Ray, Region, Scope, SurfaceFields, SurfacePoint, VolumeOptions,
};
use pliant_ffi::*;

use crate::edits::WORLDS;
use crate::host::{Scene, defaults, message, ok, packed, read_all, records, run};
use crate::shortage::retried;
use crate::support::generate::Generator;
use crate::support::{Ask, Mirror, Record};

/// The two scenes, and one scope in both forms.
pub struct Both<'a> {
    pub c: &'a Scene,
    pub mirror: &'a mut Mirror,
    pub generator: &'a mut Generator,
    pub scope: Scope<'a>,
    pub c_scope: pliant_scope,
}

/// Requires the lists to have the same bits, but for those of a NaN.
#[track_caller]
fn same<T: std::fmt::Debug>(
    found: impl IntoIterator<Item = T>,
    expected: impl IntoIterator<Item = T>,
) -> usize {
    let (found, expected) = (Vec::from_iter(found), Vec::from_iter(expected));
    assert_eq!(format!("{found:?}"), format!("{expected:?}"));
    found.len()
}

fn body(id: BodyId) -> pliant_body {
    id.into()
}

fn kind(kind: impl Into<CandidateKind>) -> pliant_pair_kind {
    match kind.into() {
        CandidateKind::VertexFace => PLIANT_PAIR_VERTEX_FACE,
        CandidateKind::EdgeEdge => PLIANT_PAIR_EDGE_EDGE,
        CandidateKind::VertexEdge => PLIANT_PAIR_VERTEX_EDGE,
        CandidateKind::VertexVertex => PLIANT_PAIR_VERTEX_VERTEX,
        CandidateKind::VertexTet => PLIANT_PAIR_VERTEX_TET,
        _ => PLIANT_PAIR_FACE_FACE,
    }
}

impl Both<'_> {
    /// Each returns how many records it compared.
    pub const CHECKS: [fn(&mut Self) -> usize; 10] = [
        Self::oracle,
        Self::depths,
        Self::surfaces,
        Self::solvers,
        Self::volumes,
        Self::region,
        Self::picks,
        Self::elements,
        Self::points,
        Self::curves,
    ];

    /// Penetrations and reduced proximities as constraints, clearances, and times per vertex.
    fn solvers(&mut self) -> usize {
        let (c, scene, [limit, rest]) =
            (self.c.0, &mut self.mirror.scene, [(); 2].map(|()| self.generator.length()));
        let own = &pliant_surface_options {
            scope: self.c_scope,
            skip_at_rest: 1,
            rest_distance: rest,
            reduce: 1,
            f64_only: 1,
            ..defaults(pliant_surface_options_init)
        };
        let overlaps = scene
            .penetrations_with(PenetrationOptions::new().scope(self.scope).skip_at_rest(rest))
            .unwrap();
        let found = run(|out| unsafe { pliant_scene_penetrations(c, own, out) });
        let constraints = records(pliant_read_constraints, |out| unsafe {
            pliant_scene_constraints(c, found, out)
        });
        same(constraints, scene.constraints(&overlaps).unwrap().iter().map(Into::into));
        let count =
            same(read_all(pliant_read_penetrations, found), overlaps.iter().map(Into::into));

        let options = ProximityOptions::new().scope(self.scope).skip_at_rest(rest).reduce(true);
        let found = records(pliant_read_proximities, |out| unsafe {
            pliant_scene_proximities(c, limit, own, out)
        });
        same(found, scene.proximities_with(limit, options).unwrap().iter().map(Into::into));
        let options = ClearanceOptions::new().scope(self.scope).skip_at_rest(rest).f64_only(true);
        let found = records(pliant_read_clearances, |out| unsafe {
            pliant_scene_clearances(c, limit, own, out)
        });
        same(found, scene.clearances_with(limit, options).unwrap().iter().map(Into::into));

        let found = run(|out| unsafe { pliant_scene_impact_times(c, limit, own, out) });
        let mut times = vec![0.0; found.count];
        ok(unsafe { pliant_read_times(found, 0, found.count, times.as_mut_ptr()) });
        assert_eq!(
            unsafe { pliant_read_times(found, 1, found.count, times.as_mut_ptr()) },
            PLIANT_ERROR_COUNT
        );
        ok(pliant_results_destroy(found));
        same(
            times,
            scene
                .impact_times(
                    ImpactOptions::new().scope(self.scope).skip_at_rest(rest).separation(limit),
                )
                .unwrap(),
        );
        count
    }

    /// Contacts, intersections or candidates, which the mirror checks against the oracle.
    fn oracle(&mut self) -> usize {
        let (scene, scope, ask) = (self.c.0, self.c_scope, self.generator.asks()[0]);
        let record = |a: pliant_body, i, b: pliant_body, j, values: &[f64]| Record {
            pair: (a.index, i, b.index, j),
            values: values.into(),
        };
        let found: Vec<Record> = match ask {
            Ask::Contacts => {
                let options =
                    pliant_contact_options { scope, ..defaults(pliant_contact_options_init) };
                let all = records(pliant_read_contacts, |out| unsafe {
                    pliant_scene_contacts(scene, &options, out)
                });
                all.iter()
                    .map(|c| record(c.body, c.vertex, c.other_body, c.tet, &c.weights))
                    .collect()
            }
            Ask::Intersections { skip } => {
                let mut options = defaults(pliant_intersection_options_init);
                (options.scope, options.skip_neighbours, options.locate) = (scope, skip.into(), 2);
                let all = records(pliant_read_intersections, |out| unsafe {
                    pliant_scene_intersections(scene, &options, out)
                });
                all.iter()
                    .map(|i| {
                        record(
                            i.body_a,
                            i.element_a,
                            i.body_b,
                            i.element_b,
                            i.meeting.as_flattened(),
                        )
                    })
                    .collect()
            }
            Ask::Candidates { kind: own, swept, margin } => {
                let mut options = defaults(pliant_candidate_options_init);
                (options.scope, options.swept, options.margin) = (scope, swept.into(), margin);
                let all = records(pliant_read_candidates, |out| unsafe {
                    pliant_scene_candidates(scene, kind(own), &options, out)
                });
                all.iter()
                    .map(|c| record(c.body_a, c.element_a, c.body_b, c.element_b, &[]))
                    .collect()
            }
        };
        same(found, self.mirror.check_within(ask, self.scope))
    }

    fn depths(&mut self) -> usize {
        let methods = [
            (PLIANT_DEPTH_CONSISTENT, DepthMethod::Consistent),
            (PLIANT_DEPTH_NEAREST, DepthMethod::Nearest),
        ];
        let (depth, method) = methods[self.generator.rng.usize(..2)];
        let options = pliant_contact_options {
            scope: self.c_scope,
            depth,
            ..defaults(pliant_contact_options_init)
        };
        let found = records(pliant_read_contacts, |out| unsafe {
            pliant_scene_contacts(self.c.0, &options, out)
        });
        let expected =
            self.mirror.scene.contacts_with(ContactOptions::new().scope(self.scope).depth(method));
        same(
            found.iter().map(|c| {
                let way =
                    (c.depth, c.normal, c.face, c.face_weights, c.method == PLIANT_DEPTH_NEAREST);
                (c.body, c.other_body, (c.method != PLIANT_DEPTH_NONE).then_some(way))
            }),
            expected.unwrap().iter().map(|c| {
                let way = c.penetration.map(|p| {
                    (p.depth, p.normal, p.face, p.face_weights, p.method == DepthMethod::Nearest)
                });
                (body(c.body), body(c.other_body), way)
            }),
        )
    }

    fn surfaces(&mut self) -> usize {
        let (scene, rust, distance) = (self.c.0, &mut self.mirror.scene, self.generator.length());
        let rng = &mut self.generator.rng;
        let (ring, dops, earliest) = (rng.u32(..3), rng.bool(), rng.bool());
        let mut options = defaults(pliant_surface_options_init);
        (options.scope, options.skip_ring, options.earliest_only) =
            (self.c_scope, ring, earliest.into());
        let mut near = ProximityOptions::new().scope(self.scope).skip_ring(ring);
        let mut moving = ImpactOptions::new()
            .scope(self.scope)
            .skip_ring(ring)
            .earliest_only(earliest)
            .separation(distance);
        if rng.u8(..4) == 1 {
            (options.earliest_per_world, moving) = (1, moving.earliest_per_world(true));
        }
        if rng.bool() {
            (options.cap_separation, moving) = (0.25, moving.cap_separation(0.25));
        }
        if rng.bool() {
            (options.skip_unfolded, options.fold_cosine) = (1, 0.5);
            (near, moving) = (near.skip_unfolded(0.5), moving.skip_unfolded(0.5));
        }
        let mut keep = defaults(pliant_candidate_options_init);
        (keep.swept, keep.cull_by_dops) = (1, dops.into());
        let (handles, kept): (Vec<_>, Vec<_>) = PairKind::ALL[..rng.usize(..9).saturating_sub(4)]
            .iter()
            .map(|&own| {
                let handle =
                    run(|out| unsafe { pliant_scene_candidates(scene, kind(own), &keep, out) });
                let kept = rust
                    .candidates_with(
                        own.into(),
                        CandidateOptions::new().swept(true).cull_by_dops(dops),
                    )
                    .unwrap();
                assert_eq!(handle.count, kept.len());
                (handle, kept)
            })
            .unzip();
        if !kept.is_empty() {
            (options.kept, options.kept_count) = (handles.as_ptr(), handles.len());
            (near, moving) = (near.kept(&kept), moving.kept(&kept));
        }

        let found = records(pliant_read_proximities, |out| unsafe {
            pliant_scene_proximities(scene, distance, &options, out)
        });
        let count = same(
            found.iter().map(|p| {
                (
                    p.kind,
                    p.body_a,
                    p.element_a,
                    p.body_b,
                    p.element_b,
                    p.vertices,
                    p.weights,
                    p.normal,
                    p.distance,
                )
            }),
            rust.proximities_with(distance, near).unwrap().iter().map(|p| {
                (
                    kind(p.kind),
                    body(p.body_a),
                    p.element_a,
                    body(p.body_b),
                    p.element_b,
                    p.vertices,
                    p.weights,
                    p.normal,
                    p.distance,
                )
            }),
        );
        let found = records(pliant_read_impacts, |out| unsafe {
            pliant_scene_impacts(scene, distance, &options, out)
        });
        handles.into_iter().for_each(|handle| ok(pliant_results_destroy(handle)));
        let status = |status| match status {
            ImpactStatus::Hit => PLIANT_IMPACT_HIT,
            ImpactStatus::Touching => PLIANT_IMPACT_TOUCHING,
            _ => PLIANT_IMPACT_UNRESOLVED,
        };
        count.min(same(
            found.iter().map(|p| {
                (
                    p.kind,
                    p.body_a,
                    p.element_a,
                    p.body_b,
                    p.element_b,
                    p.vertices,
                    p.weights,
                    p.normal,
                    p.time,
                    p.status,
                )
            }),
            rust.impacts_with(moving).unwrap().iter().map(|p| {
                (
                    kind(p.kind),
                    body(p.body_a),
                    p.element_a,
                    body(p.body_b),
                    p.element_b,
                    p.vertices,
                    p.weights,
                    p.normal,
                    p.time,
                    status(p.status),
                )
            }),
        ))
    }

    fn sampling(&mut self) -> (pliant_volume_options, VolumeOptions<'static>) {
        let rng = &mut self.generator.rng;
        let (resolution, cube, spans, skip) =
            (rng.u32(1..7), rng.bool(), rng.bool(), rng.u8(..4) > 0);
        let mut options = defaults(pliant_volume_options_init);
        (options.resolution, options.cube, options.spans, options.skip_open) =
            (resolution, cube.into(), spans.into(), skip.into());
        (
            options,
            VolumeOptions::new().resolution(resolution).cube(cube).spans(spans).skip_open(skip),
        )
    }

    fn volumes(&mut self) -> usize {
        let ((mut c_options, options), mut results) = (self.sampling(), pliant_results::default());
        c_options.scope = self.c_scope;
        let status =
            retried(|| unsafe { pliant_scene_volumes(self.c.0, &c_options, &mut results) });
        same_volumes(status, results, self.mirror.scene.volumes_with(options.scope(self.scope)))
    }

    fn region(&mut self) -> usize {
        let ((c_options, options), mut results, ids) =
            (self.sampling(), pliant_results::default(), self.mirror.ids());
        let (Some(&a), Some(&b)) = (self.generator.some_of(&ids).first(), ids.first()) else {
            return 0;
        };
        let regions = [
            (PLIANT_REGION_INSIDE, Region::Inside),
            (PLIANT_REGION_SELF_OVERLAP, Region::SelfOverlap),
            (PLIANT_REGION_INTERSECTION, Region::Intersection),
            (PLIANT_REGION_UNION, Region::Union),
            (PLIANT_REGION_DIFFERENCE, Region::Difference),
        ];
        let (c_region, region) = regions[self.generator.rng.usize(..5)];
        let (points, mut found, mut expected) = (self.generator.positions(9), [0; 9], [false; 9]);
        let status = retried(|| unsafe {
            pliant_scene_inside(self.c.0, body(a), packed(&points), &c_options, found.as_mut_ptr())
        });
        assert_eq!(
            status == PLIANT_OK,
            self.mirror.scene.inside(a, &points, options, &mut expected).is_ok()
        );
        assert_eq!(found, expected.map(u8::from));
        let status = retried(|| unsafe {
            pliant_scene_region(self.c.0, c_region, body(a), body(b), &c_options, &mut results)
        });
        same_volumes(status, results, self.mirror.scene.region(region, [a, b], options))
    }

    fn picks(&mut self) -> usize {
        const COUNT: usize = 5;
        let (scene, points, towards) =
            (self.c.0, self.generator.positions(COUNT), self.generator.positions(COUNT));
        let along =
            Vec::from_iter(points.iter().zip(towards).map(|(p, q)| [0, 1, 2].map(|k| q[k] - p[k])));
        let (mask, reach) =
            (self.generator.rng.u32(..4), [f64::INFINITY, 0.5][self.generator.rng.usize(..2)]);
        let (mut c_options, mut options) =
            (defaults(pliant_pick_options_init), PickOptions::new().scope(self.scope));
        c_options.scope = self.c_scope;
        if mask > 0 {
            (c_options.mask, options) = (mask, options.mask(mask));
        }
        if let Some(world) = WORLDS[self.generator.rng.usize(..6).saturating_sub(2)] {
            (c_options.has_world, c_options.world, options) = (1, world, options.world(world));
        }
        ok(retried(|| unsafe { pliant_scene_start_picking(scene, &c_options) }));
        let picker = self.mirror.scene.picker_with(options).unwrap();

        let (mut found, mut expected) =
            ([pliant_surface_point::default(); 2 * COUNT], [None; 2 * COUNT]);
        let size = size_of::<pliant_surface_point>();
        ok(retried(|| unsafe {
            pliant_pick_rays(
                scene,
                packed(&points),
                packed(&along),
                reach,
                found.as_mut_ptr(),
                size,
            )
        }));
        ok(retried(|| unsafe {
            pliant_pick_nearest(scene, packed(&points), reach, found[COUNT..].as_mut_ptr(), size)
        }));
        let rays = Vec::from_iter(
            points.iter().zip(&along).map(|(&p, &along)| Ray::new(p, along).reach(reach)),
        );
        picker.rays(&rays, &mut expected[..COUNT]).unwrap();
        picker.nearest(&points, reach, &mut expected[COUNT..]).unwrap();
        let (mut distances, mut vertices) = ([0.0; COUNT], [[0; 3]; COUNT]);
        let wanted = &pliant_surface_fields {
            distances: distances.as_mut_ptr(),
            vertices: vertices.as_mut_ptr().cast(),
            ..defaults(pliant_surface_fields_init)
        };
        for (is_ray, expected) in [true, false].into_iter().zip(expected.chunks(COUNT)) {
            ok(retried(|| unsafe {
                match is_ray {
                    true => pliant_pick_rays_into(
                        scene,
                        packed(&points),
                        packed(&along),
                        &reach,
                        1,
                        wanted,
                    ),
                    false => pliant_pick_nearest_into(scene, packed(&points), reach, wanted),
                }
            }));
            let miss = (f64::INFINITY, [u32::MAX; 3]);
            same(
                distances.into_iter().zip(vertices),
                expected.iter().map(|p| p.map_or(miss, |p| (p.distance, p.vertices))),
            );
        }
        let fields = |p: SurfacePoint| {
            (body(p.body), p.element, p.vertices, p.weights, p.position, p.normal, p.distance)
        };
        same(
            found.map(|p| {
                (p.body, p.element, p.vertices, p.weights, p.position, p.normal, p.distance)
            }),
            expected.map(|p| p.map(fields).unwrap_or_default()),
        );

        let (mut found, mut expected) = ([pliant_tet_point::default(); COUNT], [None; COUNT]);
        ok(retried(|| unsafe {
            pliant_pick_tets(
                scene,
                packed(&points),
                found.as_mut_ptr(),
                size_of::<pliant_tet_point>(),
            )
        }));
        picker.tets(&points, &mut expected).unwrap();
        let mut tets = [0; COUNT];
        let wanted =
            pliant_tet_fields { tets: tets.as_mut_ptr(), ..defaults(pliant_tet_fields_init) };
        ok(retried(|| unsafe { pliant_pick_tets_into(scene, packed(&points), &wanted) }));
        same(tets, expected.map(|p| p.map_or(u32::MAX, |p| p.tet)));
        same(
            found.map(|p| (p.body, p.tet, p.vertices, p.weights)),
            expected.map(|p| {
                p.map(|p| (body(p.body), p.tet, p.vertices, p.weights)).unwrap_or_default()
            }),
        );
        expected.iter().flatten().count()
    }

    fn points(&mut self) -> usize {
        let Some(&id) = self.mirror.ids().last() else { return 0 };
        let (c, scene, points) = (self.c.0, &mut self.mirror.scene, self.generator.positions(5));
        let (mut found, mut expected) = ([0.0; 5], [0.0; 5]);
        ok(retried(|| unsafe {
            pliant_scene_winding_numbers(c, body(id), packed(&points), 1e-3, found.as_mut_ptr())
        }));
        scene.winding_numbers(id, &points, 1e-3, &mut expected).unwrap();
        same(found, expected);
        let (mut bytes, mut inside) = ([7; 5], [false; 5]);
        let status = retried(|| unsafe {
            pliant_scene_contains(c, body(id), packed(&points), bytes.as_mut_ptr())
        });
        if scene.contains(id, &points, &mut inside).is_err() {
            assert_eq!(status, PLIANT_ERROR_SURFACE);
            return 0;
        }
        ok(status);
        let wanted = pliant_surface_fields {
            distances: found.as_mut_ptr(),
            ..defaults(pliant_surface_fields_init)
        };
        ok(retried(|| unsafe {
            pliant_scene_signed_distances(c, body(id), packed(&points), &wanted)
        }));
        scene.signed_distances(id, &points, SurfaceFields::new().distances(&mut expected)).unwrap();
        same(bytes.into_iter().zip(found), inside.map(u8::from).into_iter().zip(expected))
    }

    /// Intersection curves, and the any-hit forms.
    fn curves(&mut self) -> usize {
        let (c, scene, scope, mut any) = (self.c.0, &mut self.mirror.scene, self.c_scope, [7; 3]);
        let own =
            &pliant_intersection_options { scope, ..defaults(pliant_intersection_options_init) };
        let contacts = &pliant_contact_options { scope, ..defaults(pliant_contact_options_init) };
        let sweep = &pliant_surface_options { scope, ..defaults(pliant_surface_options_init) };
        ok(retried(|| unsafe { pliant_scene_any_intersection(c, own, &mut any[0]) }));
        ok(retried(|| unsafe { pliant_scene_any_contact(c, contacts, &mut any[1]) }));
        ok(retried(|| unsafe { pliant_scene_any_impact(c, 0.0, sweep, &mut any[2]) }));
        let options = IntersectionOptions::new().scope(self.scope);
        let expected = [
            scene.any_intersection(options),
            scene.any_contact(ContactOptions::new().scope(self.scope)),
            scene.any_impact(ImpactOptions::new().scope(self.scope)),
        ];
        same(any, expected.map(|any| any.unwrap().into()));
        let find = |results| unsafe { pliant_scene_intersection_curves(c, own, results) };
        let (heads, results) = (records(pliant_read_curves, find), run(find));
        let found = heads.into_iter().enumerate().map(|(at, curve)| {
            let mut points = vec![[0.0; 3]; curve.point_count as usize];
            ok(unsafe {
                pliant_read_curve_points(results, at, 0, points.len(), points.as_mut_ptr().cast())
            });
            (curve.body_a, curve.body_b, curve.is_closed == 1, points)
        });
        let curves = scene.intersection_curves(options).unwrap();
        let count = same(
            found,
            curves.iter().map(|own| {
                (body(own.body_a), body(own.body_b), own.is_closed, own.points.to_vec())
            }),
        );
        ok(pliant_results_destroy(results));
        count
    }

    fn elements(&mut self) -> usize {
        let Some(&id) = self.mirror.ids().last() else { return 0 };
        let (triangles, edges) =
            (self.mirror.scene.triangles(id).unwrap(), self.mirror.scene.edges(id).unwrap());
        let (mut count, mut indices) = (0, vec![0; 3 * triangles.len() + 2 * edges.len()]);
        let (first, second) = indices.split_at_mut(3 * triangles.len());
        ok(unsafe {
            pliant_scene_triangles(self.c.0, body(id), null::<u32>().cast_mut(), 0, &mut count)
        });
        ok(unsafe {
            pliant_scene_triangles(self.c.0, body(id), first.as_mut_ptr(), count, &mut count)
        });
        ok(unsafe {
            pliant_scene_edges(self.c.0, body(id), second.as_mut_ptr(), edges.len(), &mut count)
        });
        same(&indices, triangles.as_flattened().iter().chain(edges.as_flattened()))
    }
}

fn same_volumes(
    status: pliant_status,
    results: pliant_results,
    expected: Result<pliant::Volumes, pliant::Error>,
) -> usize {
    let expected = match expected {
        Ok(expected) => expected,
        Err(error) => {
            assert_eq!(
                (status, message(), results.id),
                (PLIANT_ERROR_SURFACE, error.to_string(), 0)
            );
            return 0;
        }
    };
    ok(status);
    assert_eq!(results.count, expected.len());
    for (at, own) in expected.iter().enumerate() {
        let mut found = pliant_volume::default();
        ok(unsafe { pliant_read_volumes(results, at, 1, &mut found, size_of_val(&found)) });
        assert_eq!(
            (found.body_a, found.body_b, found.volume),
            (body(own.body_a), body(own.body_b), own.volume)
        );
        let mut spans = vec![pliant_span::default(); found.span_count as usize];
        ok(unsafe {
            pliant_read_spans(
                results,
                at,
                0,
                spans.len(),
                spans.as_mut_ptr(),
                size_of::<pliant_span>(),
            )
        });
        same(
            spans.iter().map(|s| [s.start, s.end, s.size]),
            expected.spans(at).iter().map(|s| [s.start, s.end, s.size]),
        );
    }
    ok(pliant_results_destroy(results));
    expected.len()
}
