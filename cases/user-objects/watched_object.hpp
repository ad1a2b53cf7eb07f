#pragma once

#include "kit/kit.hpp"

#include <atomic>
#include <deque>
#include <thread>

/// What a user object's destructor leaves behind.
struct DestructorTrace {
    /// A destructor may run after its claim has ended, so a trace is never freed.
    static DestructorTrace* make()
    {
        static auto* const traces = new std::deque<DestructorTrace>;
        return &traces->emplace_back();
    }

    static void record(void* pointer)
    {
        auto* const trace = static_cast<DestructorTrace*>(pointer);
        trace->thread = std::this_thread::get_id();
        ++trace->calls;
    }

    std::thread::id thread{};
    std::atomic<int> calls{};
};

/// A user object whose destructor is watched. The claim must release the references itself.
class WatchedUserObject {
public:
    explicit WatchedUserObject(unsigned references = 1)
    {
        MUST(cudaUserObjectCreate(&object_, trace_, DestructorTrace::record, references,
                                  cudaUserObjectNoDestructorSync));
    }

    /// Hands all of its references to the graph.
    explicit WatchedUserObject(cudaGraph_t owner, unsigned references = 1)
        : WatchedUserObject{references}
    {
        MUST(cudaGraphRetainUserObject(owner, object_, references, cudaGraphUserObjectMove));
    }

    operator cudaUserObject_t() const { return object_; }
    [[nodiscard]] const DestructorTrace& trace() const { return *trace_; }

    /// Returns whether it passed, since the handle may not be used otherwise.
    [[nodiscard]] bool check_alive() const
    {
        await_earlier_destructors();
        const int destructor_calls = trace_->calls;
        CHECK(destructor_calls == 0);
        return destructor_calls == 0;
    }

    void check_destroyed() const
    {
        eventually([&] { return trace_->calls > 0; });
        const int destructor_calls = trace_->calls;
        CHECK(destructor_calls == 1);
    }

private:
    /// By the reference one thread runs all destructors, so those that were due have had their turn
    /// once a later one has run. That one is the driver's, to rest on no function under test.
    static void await_earlier_destructors()
    {
        DestructorTrace* const trace = DestructorTrace::make();
        cudaUserObject_t marker = nullptr;
        MUST(cuUserObjectCreate(&marker, trace, &DestructorTrace::record, 1,
                                CU_USER_OBJECT_NO_DESTRUCTOR_SYNC));
        MUST(cuUserObjectRelease(marker, 1));
        if (!eventually([&] { return trace->calls > 0; })) {
            inconclusive("no destructor ran within a second");
        }
    }

    DestructorTrace* trace_ = DestructorTrace::make();
    cudaUserObject_t object_ = nullptr;
};
