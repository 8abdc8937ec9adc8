// What the C++ contenders share: reading frames, and answering the benchmark as `process.rs` expects.
#pragma once

#include <algorithm>
#include <array>
#include <iostream>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

using Point = std::array<double, 3>;
using Triangle = std::array<unsigned, 3>;
using Pairs = std::vector<std::pair<unsigned, unsigned>>;

template <typename Triple>
std::vector<Triple> read_triples() {
    std::string line;
    std::getline(std::cin, line);
    std::istringstream numbers(line);
    std::vector<Triple> all;
    for (Triple next; numbers >> next[0] >> next[1] >> next[2];) all.push_back(next);
    return all;
}

struct Work {
    std::string setup;
    std::vector<Triangle> triangles;
    std::vector<std::vector<Point>> frames;
};

// Reads a setup's name, the number of frames, the triangles, and each frame's points.
inline Work read_work() {
    std::ios::sync_with_stdio(false);
    std::cout << "ready" << std::endl;
    Work work;
    std::string count;
    std::getline(std::cin, work.setup);
    std::getline(std::cin, count);
    work.triangles = read_triples<Triangle>();
    for (int frame = 0; frame < std::stoi(count); ++frame) work.frames.push_back(read_triples<Point>());
    return work;
}

// `find(frame, pairs)` appends the intersecting pairs, the lower triangle first.
template <typename Find>
void serve(Find find) {
    Pairs pairs;
    std::cout << "ready" << std::endl;
    for (std::string request; std::cin >> request; std::cout << std::endl) {
        if (std::size_t frame; request == "run" && std::cin >> frame) {
            pairs.clear();
            find(frame, pairs);
        } else if (request == "sort") {
            std::sort(pairs.begin(), pairs.end());
        } else {
            for (auto [a, b] : pairs) std::cout << a << ' ' << b << ' ';
        }
    }
}
