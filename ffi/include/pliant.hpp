// Pliant for C++17: ownership, ranges and exceptions over pliant.h, which documents every field and
// function. MIT OR Apache-2.0.
#ifndef PLIANT_HPP
#define PLIANT_HPP

// Unreal and Windows have macros of these names. They are back at the end of this file.
#pragma push_macro("check")
#pragma push_macro("min")
#pragma push_macro("max")
#undef check
#undef min
#undef max

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <optional>
#include <stdexcept>
#include <type_traits>
#include <utility>
#include <vector>

#include "pliant.h"

inline bool operator==(pliant_body a, pliant_body b) {
    return a.index == b.index && a.generation == b.generation;
}
inline bool operator!=(pliant_body a, pliant_body b) { return !(a == b); }

namespace pliant {

using Body = pliant_body;
using Point = std::array<double, 3>;

// What every call throws in place of a status.
class Error : public std::runtime_error {
public:
    Error(pliant_status status, const char* message) : std::runtime_error(message), status_(status) {}
    pliant_status status() const noexcept { return status_; }

private:
    pliant_status status_;
};

inline void check(pliant_status status) {
    if (status != PLIANT_OK) throw Error(status, pliant_error_message());
}

namespace detail {
// Whether a container's items have their numbers in themselves, unlike a vector of vectors.
template <class Items, class Item = std::remove_pointer_t<decltype(std::data(std::declval<const Items&>()))>>
constexpr bool holds_its_items = std::is_trivially_destructible_v<Item> && !std::is_pointer_v<Item>;
}  // namespace detail

// A view of points, which must outlive it.
struct Positions : pliant_positions {
    Positions(pliant_positions view) : pliant_positions(view) {}
    Positions(const double* xyz, size_t points, size_t stride = 0)
        : pliant_positions(pliant_f64(xyz, points, stride)) {}
    Positions(const float* xyz, size_t points, size_t stride = 0)
        : pliant_positions(pliant_f32(xyz, points, stride)) {}
    Positions(const double* xs, const double* ys, const double* zs, size_t points)
        : pliant_positions(pliant_f64_columns(xs, ys, zs, points)) {}
    Positions(const float* xs, const float* ys, const float* zs, size_t points)
        : pliant_positions(pliant_f32_columns(xs, ys, zs, points)) {}

    // A contiguous container of points that have `[0]` to `[2]` side by side, such as
    // std::array<float, 3>, Eigen::Vector3d or glm::vec3.
    template <class Points, class = decltype((*std::data(std::declval<const Points&>()))[0])>
    Positions(const Points& points)
        : Positions(std::size(points) ? &(*std::data(points))[0] : nullptr, std::size(points),
                    sizeof *std::data(points)) {
        static_assert(detail::holds_its_items<Points>, "points are pointers or containers");
    }

    // An Eigen matrix, or a block of one, with a row per point, in either storage order.
    template <class Matrix>
    static Positions rows_of(const Matrix& matrix) {
        if (matrix.cols() != 3) throw Error(PLIANT_ERROR_COUNT, "the matrix does not have 3 columns");
        const auto* first = matrix.data();
        Positions view(first, first + matrix.colStride(), first + 2 * matrix.colStride(),
                       static_cast<size_t>(matrix.rows()));
        view.stride_bytes = static_cast<size_t>(matrix.rowStride()) * sizeof *first;
        return view;
    }
};

// A view of a matrix of floats or doubles, which must outlive it. The fourth column is the translation.
struct Transform : pliant_transform {
    Transform(pliant_transform view) : pliant_transform(view) {}
    Transform(const double* first, size_t down, size_t right)
        : pliant_transform(pliant_transform_f64(first, down, right)) {}
    Transform(const float* first, size_t down, size_t right)
        : pliant_transform(pliant_transform_f32(first, down, right)) {}

    // 3 x 4 or 4 x 4, row by row.
    template <class Scalar>
    static Transform row_major(const Scalar* first) {
        return {first, 4, 1};
    }
    // 4 x 4, column by column, as `glm::value_ptr` gives it.
    template <class Scalar>
    static Transform column_major(const Scalar* first) {
        return {first, 1, 4};
    }
    // An Eigen matrix of 3 x 4 or 4 x 4, such as `isometry.matrix()`, in either storage order.
    template <class Matrix>
    static Transform of(const Matrix& matrix) {
        if ((matrix.rows() != 3 && matrix.rows() != 4) || matrix.cols() != 4)
            throw Error(PLIANT_ERROR_COUNT, "the matrix is neither 3 x 4 nor 4 x 4");
        return {matrix.data(), static_cast<size_t>(matrix.rowStride()),
                static_cast<size_t>(matrix.colStride())};
    }

    Point apply(const Point& point) const {
        Point placed;
        check(pliant_transform_apply(*this, point.data(), placed.data()));
        return placed;
    }
};

// One of C's option structs, filled with its defaults.
template <class C, pliant_status (*Init)(C*, size_t)>
struct Options : C {
    Options() : C() { check(Init(this, sizeof(C))); }
};

using BodyOptions = Options<pliant_body_options, pliant_body_options_init>;
using ContactOptions = Options<pliant_contact_options, pliant_contact_options_init>;
using IntersectionOptions = Options<pliant_intersection_options, pliant_intersection_options_init>;
using SurfaceOptions = Options<pliant_surface_options, pliant_surface_options_init>;
using CandidateOptions = Options<pliant_candidate_options, pliant_candidate_options_init>;
using VolumeOptions = Options<pliant_volume_options, pliant_volume_options_init>;
using PickOptions = Options<pliant_pick_options, pliant_pick_options_init>;
using SurfaceFields = Options<pliant_surface_fields, pliant_surface_fields_init>;
using TetFields = Options<pliant_tet_fields, pliant_tet_fields_init>;

struct SceneOptions : Options<pliant_scene_options, pliant_scene_options_init> {
    // Runs queries on `pool`, which must outlive the scene. `pool.run(count, worker)` calls `worker()`
    // `count` times, on any threads, and returns when all those calls have. It must not throw.
    template <class Pool>
    SceneOptions& use_pool(Pool& pool, uint32_t pool_threads) {
        threads = pool_threads;
        user = &pool;
        run = [](void* own, size_t count, pliant_worker worker, void* work) noexcept {
            static_cast<Pool*>(own)->run(count, [=] { worker(work); });
        };
        return *this;
    }
};

namespace detail {
template <size_t Corners, class Elements>
BodyOptions body(pliant_body_kind kind, Positions positions, const Elements& elements) {
    using Index = std::remove_reference_t<decltype((*std::data(elements))[0])>;
    static_assert(std::is_integral_v<Index> && sizeof(Index) == 4, "indices have 32 bits");
    static_assert(holds_its_items<Elements>, "elements are pointers or containers");
    static_assert(sizeof *std::data(elements) == 4 * Corners, "elements have another number of corners");
    BodyOptions options;
    options.kind = kind;
    options.positions = positions;
    options.elements = reinterpret_cast<const uint32_t*>(std::data(elements));
    options.element_count = std::size(elements);
    return options;
}

// Destroys a handle when it goes out of scope.
template <class Handle, pliant_status (*Destroy)(Handle)>
class Owner {
public:
    explicit Owner(Handle handle = {}) noexcept : handle_(handle) {}
    Owner(Owner&& other) noexcept : handle_(std::exchange(other.handle_, {})) {}
    Owner& operator=(Owner other) noexcept {
        std::swap(handle_, other.handle_);
        return *this;
    }
    ~Owner() { Destroy(handle_); }

    // For C's functions. This object still owns it.
    Handle handle() const noexcept { return handle_; }

protected:
    Handle handle_;
};
}  // namespace detail

// Bodies to add, which refer to their arguments until they are. Elements are a contiguous container of
// std::array<uint32_t, N> or the like.
template <class Tets>
BodyOptions solid(Positions positions, const Tets& tets) {
    return detail::body<4>(PLIANT_BODY_SOLID, positions, tets);
}
template <class Triangles>
BodyOptions shell(Positions positions, const Triangles& triangles) {
    return detail::body<3>(PLIANT_BODY_SHELL, positions, triangles);
}
template <class Segments>
BodyOptions strand(Positions positions, const Segments& segments) {
    return detail::body<2>(PLIANT_BODY_STRAND, positions, segments);
}
inline BodyOptions particles(Positions positions) {
    BodyOptions options;
    options.kind = PLIANT_BODY_PARTICLES;
    options.positions = positions;
    return options;
}

// Scopes, which refer to a contiguous container of bodies.
template <class Bodies>
pliant_scope among(const Bodies& bodies) {
    return {PLIANT_SCOPE_AMONG, std::data(bodies), std::size(bodies)};
}
template <class Bodies>
pliant_scope involving(const Bodies& bodies) {
    return {PLIANT_SCOPE_INVOLVING, std::data(bodies), std::size(bodies)};
}
template <class Bodies>
void among(const Bodies&&) = delete;
template <class Bodies>
void involving(const Bodies&&) = delete;

// A query's records, as a range. It may outlive its scene, and any number of threads may read it.
template <class Record, pliant_status (*Read)(pliant_results, size_t, size_t, Record*, size_t)>
class Results : public detail::Owner<pliant_results, pliant_results_destroy> {
public:
    using Owner::Owner;

    // It holds a few records at a time, so a reference to one lasts until the iterator moves on.
    class iterator {
    public:
        using iterator_category = std::input_iterator_tag;
        using value_type = Record;
        using difference_type = std::ptrdiff_t;
        using pointer = const Record*;
        using reference = const Record&;

        iterator() = default;
        iterator(pliant_results results, size_t at) : results_(results), at_(at) { fetch(); }
        reference operator*() const { return held_[at_ % held_.size()]; }
        pointer operator->() const { return &**this; }
        iterator& operator++() {
            if (++at_ % held_.size() == 0) fetch();
            return *this;
        }
        iterator operator++(int) {
            iterator before = *this;
            ++*this;
            return before;
        }
        bool operator==(const iterator& other) const { return at_ == other.at_; }
        bool operator!=(const iterator& other) const { return at_ != other.at_; }

    private:
        void fetch() {
            const size_t count = std::min(held_.size(), results_.count - at_);
            if (count > 0) check(Read(results_, at_, count, held_.data(), sizeof(Record)));
        }

        pliant_results results_{};
        size_t at_ = 0;
        std::array<Record, 64> held_{};
    };

    size_t size() const noexcept { return handle_.count; }
    bool empty() const noexcept { return size() == 0; }
    iterator begin() const { return {handle_, 0}; }
    iterator end() const { return {handle_, size()}; }

    void read(size_t first, size_t count, Record* records) const {
        check(Read(handle_, first, count, records, sizeof(Record)));
    }
    Record operator[](size_t at) const {
        Record record;
        read(at, 1, &record);
        return record;
    }
    std::vector<Record> to_vector() const {
        std::vector<Record> records(size());
        if (!empty()) read(0, size(), records.data());
        return records;
    }
};

using Contacts = Results<pliant_contact, pliant_read_contacts>;
using Intersections = Results<pliant_intersection, pliant_read_intersections>;
using Proximities = Results<pliant_proximity, pliant_read_proximities>;
using Impacts = Results<pliant_impact, pliant_read_impacts>;
using Candidates = Results<pliant_candidate, pliant_read_candidates>;
using Penetrations = Results<pliant_penetration, pliant_read_penetrations>;
using Clearances = Results<pliant_clearance, pliant_read_clearances>;

// Constraints as an array per field. Reading into the same one again reuses its memory.
struct ConstraintFields {
    std::vector<std::array<uint32_t, 4>> vertices;
    std::vector<std::array<double, 4>> weights;
    std::vector<Point> normals;
    std::vector<double> thicknesses, gaps;
};

struct Constraints : Results<pliant_constraint, pliant_read_constraints> {
    using Results::Results;

    void read_fields(ConstraintFields& out) const {
        const auto sized = [this](auto& field) {
            field.resize(size());
            return field.data();
        };
        check(pliant_read_constraint_fields(handle_, 0, size(), reinterpret_cast<uint32_t*>(sized(out.vertices)),
                                            reinterpret_cast<double*>(sized(out.weights)),
                                            reinterpret_cast<double*>(sized(out.normals)),
                                            sized(out.thicknesses), sized(out.gaps)));
    }
};

// The candidates of the four kinds that proximities and impacts pair.
class KeptCandidates {
public:
    explicit KeptCandidates(const std::array<pliant_results, 4>& handles) noexcept
        : handles_(handles),
          kinds_{Candidates(handles[0]), Candidates(handles[1]), Candidates(handles[2]), Candidates(handles[3])} {}

    const Candidates& operator[](pliant_pair_kind kind) const { return kinds_.at(static_cast<size_t>(kind)); }

    // `options` with these as `kept`. It refers to this object, which must stay where it is.
    SurfaceOptions options(SurfaceOptions options = {}) const& {
        options.kept = handles_.data();
        options.kept_count = handles_.size();
        return options;
    }
    void options(SurfaceOptions = {}) const&& = delete;

private:
    std::array<pliant_results, 4> handles_;
    std::array<Candidates, 4> kinds_;
};

struct Volumes : Results<pliant_volume, pliant_read_volumes> {
    using Results::Results;

    std::vector<pliant_span> spans(size_t volume) const {
        std::vector<pliant_span> all(static_cast<size_t>((*this)[volume].span_count));
        check(pliant_read_spans(handle_, volume, 0, all.size(), all.data(), sizeof(pliant_span)));
        return all;
    }
};

struct Curves : Results<pliant_curve, pliant_read_curves> {
    using Results::Results;

    std::vector<Point> points(size_t curve) const {
        std::vector<Point> all((*this)[curve].point_count);
        check(pliant_read_curve_points(handle_, curve, 0, all.size(), reinterpret_cast<double*>(all.data())));
        return all;
    }
};

// Each method is the C function of its name.
class Scene : public detail::Owner<pliant_scene, pliant_scene_destroy> {
public:
    explicit Scene(const SceneOptions& options = {}) { check(pliant_scene_create(&options, &handle_)); }
    void configure(const SceneOptions& options) { check(pliant_scene_configure(handle_, &options)); }
    void cancel() const { check(pliant_scene_cancel(handle_)); }
    size_t memory() {
        size_t bytes;
        check(pliant_scene_memory(handle_, &bytes));
        return bytes;
    }

    Body add(const BodyOptions& options) {
        Body body;
        check(pliant_scene_add(handle_, &options, &body));
        return body;
    }
    Body add_instance(Body original) {
        Body body;
        check(pliant_scene_add_instance(handle_, original, &body));
        return body;
    }
    void replace(Body body, const BodyOptions& options) {
        check(pliant_scene_replace(handle_, body, &options));
    }
    void remove(Body body) { check(pliant_scene_remove(handle_, body)); }
    void set_positions(Body body, Positions positions) {
        check(pliant_scene_set_positions(handle_, body, positions));
    }
    void set_step(Body body, Positions start, Positions end) {
        check(pliant_scene_set_step(handle_, body, start, end));
    }
    // `bodies` is a contiguous container.
    template <class Bodies>
    void set_many_positions(const Bodies& bodies, Positions positions) {
        check(pliant_scene_set_many_positions(handle_, std::data(bodies), std::size(bodies), positions));
    }
    template <class Bodies>
    void set_many_steps(const Bodies& bodies, Positions start, Positions end) {
        check(pliant_scene_set_many_steps(handle_, std::data(bodies), std::size(bodies), start, end));
    }
    void set_transform(Body body, Transform transform) {
        check(pliant_scene_set_transform(handle_, body, transform));
    }
    void set_transform_step(Body body, Transform start, Transform end) {
        check(pliant_scene_set_transform_step(handle_, body, start, end));
    }

    pliant_body_settings settings(Body body) {
        pliant_body_settings record;
        check(pliant_scene_settings(handle_, body, &record, sizeof record));
        return record;
    }
    void set_thickness(Body body, double radius) { check(pliant_scene_set_thickness(handle_, body, radius)); }
    void set_filter(Body body, uint32_t group, uint32_t mask) {
        check(pliant_scene_set_filter(handle_, body, group, mask));
    }
    void set_world(Body body, std::optional<uint32_t> world) {
        check(pliant_scene_set_world(handle_, body, world.has_value(), world.value_or(0)));
    }
    void set_filled(Body body, bool on) { check(pliant_scene_set_filled(handle_, body, on)); }
    void set_static(Body body, bool on) { check(pliant_scene_set_static(handle_, body, on)); }
    void set_self_collision(Body body, bool on) { check(pliant_scene_set_self_collision(handle_, body, on)); }

    void exclude(Body a, Body b) { check(pliant_scene_exclude(handle_, a, b)); }
    void exclude_vertices(Body a, const std::vector<uint32_t>& of_a, Body b,
                          const std::vector<uint32_t>& of_b) {
        check(pliant_scene_exclude_vertices(handle_, a, of_a.data(), of_a.size(), b, of_b.data(),
                                            of_b.size()));
    }
    void clear_exclusions(Body a, Body b) { check(pliant_scene_clear_exclusions(handle_, a, b)); }

    std::vector<std::array<uint32_t, 3>> triangles(Body body) {
        return elements<3>(pliant_scene_triangles, body);
    }
    std::vector<std::array<uint32_t, 2>> edges(Body body) { return elements<2>(pliant_scene_edges, body); }

    Contacts contacts(const ContactOptions& options = {}) {
        return query<Contacts>(pliant_scene_contacts, &options);
    }
    Intersections intersections(const IntersectionOptions& options = {}) {
        return query<Intersections>(pliant_scene_intersections, &options);
    }
    Curves intersection_curves(const IntersectionOptions& options = {}) {
        return query<Curves>(pliant_scene_intersection_curves, &options);
    }
    bool any_contact(const ContactOptions& options = {}) { return any(pliant_scene_any_contact, &options); }
    bool any_intersection(const IntersectionOptions& options = {}) {
        return any(pliant_scene_any_intersection, &options);
    }
    bool any_impact(double separation = 0, const SurfaceOptions& options = {}) {
        return any(pliant_scene_any_impact, separation, &options);
    }
    Proximities proximities(double distance, const SurfaceOptions& options = {}) {
        return query<Proximities>(pliant_scene_proximities, distance, &options);
    }
    Impacts impacts(double separation = 0, const SurfaceOptions& options = {}) {
        return query<Impacts>(pliant_scene_impacts, separation, &options);
    }
    Candidates candidates(pliant_pair_kind kind, const CandidateOptions& options = {}) {
        return query<Candidates>(pliant_scene_candidates, kind, &options);
    }
    KeptCandidates surface_candidates(const CandidateOptions& options = {}) {
        std::array<pliant_results, 4> handles;
        check(pliant_scene_surface_candidates(handle_, &options, handles.data()));
        return KeptCandidates(handles);
    }
    Penetrations penetrations(const SurfaceOptions& options = {}) {
        return query<Penetrations>(pliant_scene_penetrations, &options);
    }
    Clearances clearances(double limit, const SurfaceOptions& options = {}) {
        return query<Clearances>(pliant_scene_clearances, limit, &options);
    }
    std::vector<double> impact_times(double separation = 0, const SurfaceOptions& options = {}) {
        using Times = detail::Owner<pliant_results, pliant_results_destroy>;
        const Times found = query<Times>(pliant_scene_impact_times, separation, &options);
        std::vector<double> times(found.handle().count);
        check(pliant_read_times(found.handle(), 0, times.size(), times.data()));
        return times;
    }
    // Of `Penetrations`, `Proximities` or `Impacts`.
    template <class Records>
    Constraints constraints(const Records& records) {
        return query<Constraints>(pliant_scene_constraints, records.handle());
    }
    uint32_t first_vertex(Body body) {
        uint32_t number;
        check(pliant_scene_first_vertex(handle_, body, &number));
        return number;
    }
    pliant_counters counters() {
        pliant_counters counters;
        check(pliant_scene_counters(handle_, &counters, sizeof counters));
        return counters;
    }

    Volumes volumes(const VolumeOptions& options = {}) {
        return query<Volumes>(pliant_scene_volumes, &options);
    }
    Volumes region(pliant_region kind, Body a, Body b, const VolumeOptions& options = {}) {
        return query<Volumes>(pliant_scene_region, kind, a, b, &options);
    }
    std::vector<uint8_t> inside(Body body, Positions points, const VolumeOptions& options = {}) {
        std::vector<uint8_t> flags(points.count);
        check(pliant_scene_inside(handle_, body, points, &options, flags.data()));
        return flags;
    }

    std::vector<uint8_t> contains(Body body, Positions points) {
        std::vector<uint8_t> flags(points.count);
        check(pliant_scene_contains(handle_, body, points, flags.data()));
        return flags;
    }
    void signed_distances(Body body, Positions points, const SurfaceFields& fields) {
        check(pliant_scene_signed_distances(handle_, body, points, &fields));
    }
    std::vector<double> signed_distances(Body body, Positions points) {
        std::vector<double> distances(points.count);
        SurfaceFields fields;
        fields.distances = distances.data();
        signed_distances(body, points, fields);
        return distances;
    }
    std::vector<double> winding_numbers(Body body, Positions points, double tolerance) {
        std::vector<double> numbers(points.count);
        check(pliant_scene_winding_numbers(handle_, body, points, tolerance, numbers.data()));
        return numbers;
    }

    void start_picking(const PickOptions& options = {}) {
        check(pliant_scene_start_picking(handle_, &options));
    }
    std::vector<pliant_surface_point> pick_rays(Positions origins, Positions directions,
                                                double reach) const {
        return pick<pliant_surface_point>(pliant_pick_rays, origins, directions, reach);
    }
    std::vector<pliant_surface_point> pick_nearest(Positions points, double reach) const {
        return pick<pliant_surface_point>(pliant_pick_nearest, points, reach);
    }
    std::vector<pliant_tet_point> pick_tets(Positions points) const {
        return pick<pliant_tet_point>(pliant_pick_tets, points);
    }
    // There is one of `reaches` for all rays, or one for each.
    void pick_rays_into(Positions origins, Positions directions, const std::vector<double>& reaches,
                        const SurfaceFields& fields) const {
        check(pliant_pick_rays_into(handle_, origins, directions, reaches.data(), reaches.size(), &fields));
    }
    void pick_nearest_into(Positions points, double reach, const SurfaceFields& fields) const {
        check(pliant_pick_nearest_into(handle_, points, reach, &fields));
    }
    void pick_tets_into(Positions points, const TetFields& fields) const {
        check(pliant_pick_tets_into(handle_, points, &fields));
    }

private:
    template <class Function, class... Arguments>
    bool any(Function function, Arguments... arguments) {
        pliant_bool found;
        check(function(handle_, arguments..., &found));
        return found != 0;
    }

    template <class Found, class Function, class... Arguments>
    Found query(Function function, Arguments... arguments) {
        pliant_results results;
        check(function(handle_, arguments..., &results));
        return Found(results);
    }

    template <class Record, class Function, class... Arguments>
    std::vector<Record> pick(Function function, Positions points, Arguments... arguments) const {
        std::vector<Record> records(points.count);
        check(function(handle_, points, arguments..., records.data(), sizeof(Record)));
        return records;
    }

    template <size_t Corners, class Function>
    std::vector<std::array<uint32_t, Corners>> elements(Function function, Body body) {
        size_t count;
        check(function(handle_, body, nullptr, 0, &count));
        std::vector<std::array<uint32_t, Corners>> all(count);
        check(function(handle_, body, reinterpret_cast<uint32_t*>(all.data()), count, &count));
        return all;
    }
};

// Tests of one pair.

template <size_t Count>
using Points = std::array<Point, Count>;

namespace detail {
template <class Array>
auto* doubles(Array& array) {
    return reinterpret_cast<std::conditional_t<std::is_const_v<Array>, const double, double>*>(&array);
}

template <class Answer, class Function, class A, class B>
std::optional<Answer> meet(Function function, const A& a, const B& b) {
    pliant_bool found;
    Answer answer;
    check(function(doubles(a), doubles(b), &found, doubles(answer)));
    return found ? std::optional<Answer>(answer) : std::nullopt;
}
}  // namespace detail

inline std::optional<std::array<double, 4>> point_in_tet(const Point& point, const Points<4>& tet) {
    return detail::meet<std::array<double, 4>>(pliant_point_in_tet, point, tet);
}
inline std::optional<Points<2>> segment_meets_triangle(const Points<2>& segment,
                                                       const Points<3>& triangle) {
    return detail::meet<Points<2>>(pliant_segment_meets_triangle, segment, triangle);
}
inline std::optional<Points<2>> triangles_meet(const Points<3>& a, const Points<3>& b) {
    return detail::meet<Points<2>>(pliant_triangles_meet, a, b);
}
inline bool neighbours_intersect(const Points<3>& a, const Points<3>& b) {
    pliant_bool found;
    check(pliant_neighbours_intersect(detail::doubles(a), detail::doubles(b), &found));
    return found != 0;
}
inline pliant_proximity pair_proximity(pliant_pair_kind kind, const Points<4>& points) {
    pliant_proximity record;
    check(pliant_pair_proximity(kind, detail::doubles(points), &record, sizeof record));
    return record;
}
inline pliant_impact pair_impact(pliant_pair_kind kind, const Points<4>& start, const Points<4>& end,
                                 double separation = 0, double cap_separation = 0) {
    pliant_impact record;
    check(pliant_pair_impact(kind, detail::doubles(start), detail::doubles(end), separation,
                             cap_separation, &record, sizeof record));
    return record;
}

}  // namespace pliant

#pragma pop_macro("check")
#pragma pop_macro("min")
#pragma pop_macro("max")

#endif  // PLIANT_HPP
