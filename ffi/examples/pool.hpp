// The simulator's thread pool. Pliant needs only `run` of it.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

class Pool {
public:
    // The thread that calls `run` is one of the `threads`.
    explicit Pool(size_t threads) {
        for (size_t i = 1; i < threads; i++) {
            threads_.emplace_back([this] { work_until([this] { return closed_; }); });
        }
    }

    ~Pool() {
        change([this] { closed_ = true; });
        for (std::thread& thread : threads_) thread.join();
    }

    // Calls `worker` `count` times, and returns when all calls have.
    void run(size_t count, std::function<void()> worker) {
        change([&] {
            worker_ = std::move(worker);
            waiting_ = unfinished_ = count;
            stages_++;
        });
        work_until([this] { return unfinished_ == 0; });
    }

    unsigned stages() const { return stages_; }

private:
    template <class Change>
    void change(Change apply) {
        const std::lock_guard lock(mutex_);
        apply();
        changed_.notify_all();
    }

    template <class Done>
    void work_until(Done done) {
        for (;;) {
            {
                std::unique_lock lock(mutex_);
                changed_.wait(lock, [&] { return waiting_ > 0 || done(); });
                if (waiting_ == 0) return;
                waiting_--;
            }
            worker_();
            change([this] { unfinished_--; });
        }
    }

    std::mutex mutex_;
    std::condition_variable changed_;
    std::function<void()> worker_;
    size_t waiting_ = 0, unfinished_ = 0;
    unsigned stages_ = 0;
    bool closed_ = false;
    std::vector<std::thread> threads_;
};
