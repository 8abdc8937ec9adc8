// Embree 3 or 4 as a contender: `rtcCollide` on a tree that is kept by "refit", or made anew by a
// "low" or "medium" build. It gets `f32` positions ready made, and the test that parry3d is lent.
#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include "serve.hpp"

using Corners = std::array<Point, 3>;

struct Frame {
    const Triangle* triangles;
    const Point* exact;
    const std::array<float, 3>* rounded;
    Pairs* pairs;
};

static Point less(const Point& a, const Point& b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }

static double dot(const Point& a, const Point& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

static Point normal(const Point& a, const Point& b, const Point& c) {
    const Point u = less(b, a), v = less(c, a);
    return {u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]};
}

// The corner that is alone on its side of the other's plane, or -1, and that side.
static std::pair<int, bool> alone(const Corners& own, const Corners& other) {
    const Point up = normal(other[0], other[1], other[2]);
    const auto above = [&](int i) { return dot(up, less(own[i], other[0])) > 0; };
    const bool p = above(0), q = above(1), r = above(2);
    return {p == q && q == r ? -1 : (p == r) + 2 * (p == q), p ^ q ^ r};
}

static bool cross(const Corners& a, const Corners& b) {
    const auto [i, a_above] = alone(a, b);
    if (i < 0) return false;
    const auto [j, b_above] = alone(b, a);
    if (j < 0) return false;
    const Point &p = a[i], &q = a[(i + 2 - b_above) % 3], &r = a[(i + 1 + b_above) % 3];
    const Point &s = b[j], &t = b[(j + 2 - a_above) % 3], &u = b[(j + 1 + a_above) % 3];
    return dot(normal(p, q, s), less(t, p)) <= 0 && dot(normal(p, r, u), less(s, p)) <= 0;
}

static void bound(const RTCBoundsFunctionArguments* arguments) {
    const Frame& frame = *static_cast<const Frame*>(arguments->geometryUserPtr);
    const auto [i, j, k] = frame.triangles[arguments->primID];
    const auto &a = frame.rounded[i], &b = frame.rounded[j], &c = frame.rounded[k];
    const auto low = [&](int axis) { return std::min(std::min(a[axis], b[axis]), c[axis]); };
    const auto high = [&](int axis) { return std::max(std::max(a[axis], b[axis]), c[axis]); };
    *arguments->bounds_o = {low(0), low(1), low(2), 0, high(0), high(1), high(2), 0};
}

static void test(void* user, RTCCollision* collisions, unsigned count) {
    const Frame& frame = *static_cast<const Frame*>(user);
    for (unsigned at = 0; at < count; ++at) {
        // Each pair comes in both orders.
        const unsigned first = collisions[at].primID0, second = collisions[at].primID1;
        if (first >= second) continue;
        const Triangle &a = frame.triangles[first], &b = frame.triangles[second];
        bool neighbours = false;
        for (unsigned vertex : a) neighbours |= (vertex == b[0]) | (vertex == b[1]) | (vertex == b[2]);
        const Point* p = frame.exact;
        if (!neighbours && cross({p[a[0]], p[a[1]], p[a[2]]}, {p[b[0]], p[b[1]], p[b[2]]})) {
            frame.pairs->emplace_back(first, second);
        }
    }
}

int main() {
    const Work work = read_work();
    std::vector<std::vector<std::array<float, 3>>> rounded;
    for (const auto& points : work.frames) {
        rounded.emplace_back();
        for (auto [x, y, z] : points) rounded.back().push_back({float(x), float(y), float(z)});
    }
    const bool medium = work.setup == "medium";
    const RTCBuildQuality quality = medium ? RTC_BUILD_QUALITY_MEDIUM : RTC_BUILD_QUALITY_LOW;
    const RTCDevice device = rtcNewDevice("threads=1");
    const RTCScene scene = rtcNewScene(device);
    rtcSetSceneFlags(scene, medium ? RTC_SCENE_FLAG_NONE : RTC_SCENE_FLAG_DYNAMIC);
    rtcSetSceneBuildQuality(scene, quality);
    Frame frame{};
    const RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_USER);
    rtcSetGeometryUserPrimitiveCount(geometry, work.triangles.size());
    rtcSetGeometryUserData(geometry, &frame);
    rtcSetGeometryBoundsFunction(geometry, bound, nullptr);
    rtcSetGeometryBuildQuality(geometry, work.setup == "refit" ? RTC_BUILD_QUALITY_REFIT : quality);
    rtcAttachGeometry(scene, geometry);
    serve([&](std::size_t number, Pairs& pairs) {
        frame = {work.triangles.data(), work.frames[number].data(), rounded[number].data(), &pairs};
        rtcCommitGeometry(geometry);
        rtcCommitScene(scene);
        rtcCollide(scene, scene, test, &frame);
    });
}
