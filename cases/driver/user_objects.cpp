#include "graph_parts.hpp"

#include <atomic>
#include <climits>
#include <deque>
#include <thread>

namespace {

constexpr unsigned largest_count = INT_MAX;

/// What a destructor leaves behind.
struct Trace {
    /// A destructor may run after its claim has ended, so a trace is never freed.
    static Trace* make()
    {
        static auto* const traces = new std::deque<Trace>;
        return &traces->emplace_back();
    }

    static void record(void* pointer)
    {
        auto* const trace = static_cast<Trace*>(pointer);
        trace->thread = std::this_thread::get_id();
        ++trace->calls;
    }

    std::thread::id thread{};
    std::atomic<int> calls{};
};

/// A user object whose destructor is watched. The claim must release the references itself.
class Watched {
public:
    explicit Watched(unsigned references = 1)
    {
        MUST(cuUserObjectCreate(&object_, trace_, Trace::record, references,
                                CU_USER_OBJECT_NO_DESTRUCTOR_SYNC));
    }

    /// Hands all of its references to the graph.
    Watched(CUgraph owner, unsigned references) : Watched{references}
    {
        MUST(cuGraphRetainUserObject(owner, object_, references, CU_GRAPH_USER_OBJECT_MOVE));
    }

    operator CUuserObject() const { return object_; }
    [[nodiscard]] std::thread::id destroying_thread() const { return trace_->thread; }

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

    /// Checks that the object lives until the call, and no longer.
    void check_ended_by(const std::function<CUresult()>& call) const
    {
        if (check_alive()) {
            CHECK_SUCCEEDS(call());
            check_destroyed();
        }
    }

private:
    /// By the reference one thread runs all destructors, so those that were due have had their turn
    /// once a later one has run.
    static void await_earlier_destructors()
    {
        const Unbroken set_up;
        const Watched marker;
        MUST(cuUserObjectRelease(marker, 1));
        if (!eventually([&] { return marker.trace_->calls > 0; })) {
            inconclusive("no destructor ran within a second");
        }
    }

    Trace* trace_ = Trace::make();
    CUuserObject object_ = nullptr;
};

GraphOfDriver new_graph()
{
    GraphOfDriver graph;
    MUST(cuGraphCreate(graph.put(), 0));
    return graph;
}

} // namespace

CLAIM("driver.user-object.last-release-destroys",
      .says = "An object from cuUserObjectCreate has as many references as were asked for, and "
              "cuUserObjectRelease of the last calls its destructor with its pointer.",
      .sources = {reference("cuUserObjectCreate"), reference("cuUserObjectRelease")})
{
    const Watched object{5};
    MUST(cuUserObjectRelease(object, 4));
    object.check_ended_by([&] { return cuUserObjectRelease(object, 1); });
}

CLAIM("driver.user-object.destructor-thread",
      .says = "The destructor of an object from cuUserObjectCreate runs on an internal thread.",
      .sources = {reference("cuUserObjectCreate")},
      .errata = {{.kind = ErratumKind::documentation,
                  .cause = "destructor-on-calling-thread",
                  .correction = "When cuUserObjectRelease gives up the last reference, the "
                                "destructor runs on the calling thread, not on an internal one.",
                  .seen = {{"default", "true"}}}})
{
    const Watched object;
    MUST(cuUserObjectRelease(object, 1));
    object.check_destroyed();
    const bool ran_on_the_caller = object.destroying_thread() == std::this_thread::get_id();
    CHECK(ran_on_the_caller == false);
}

CLAIM("driver.user-object.create-needs-its-flag",
      .says = "cuUserObjectCreate refuses any flags but CU_USER_OBJECT_NO_DESTRUCTOR_SYNC.",
      .sources = {reference("cuUserObjectCreate")})
{
    for (const unsigned flags : {0U, 2U, 3U}) {
        variant(text("flags ", flags), [&] {
            CUuserObject object = nullptr;
            check_any_error(cuUserObjectCreate(&object, Trace::make(), Trace::record, 1, flags));
        });
    }
}

CLAIM("driver.user-object.retain",
      .says = "cuUserObjectRetain gives the caller as many references as it asks for, up to "
              "INT_MAX.",
      .sources = {reference("cuUserObjectRetain")})
{
    for (const unsigned count : {1U, largest_count}) {
        variant(text(count), [&] {
            const Watched object;
            CHECK_SUCCEEDS(cuUserObjectRetain(object, count));
            MUST(cuUserObjectRelease(object, 1));
            object.check_ended_by([&] { return cuUserObjectRelease(object, count); });
        });
    }
}

CLAIM("driver.user-object.graph-retains",
      .says = "cuGraphRetainUserObject gives a graph new references, or with "
              "CU_GRAPH_USER_OBJECT_MOVE that many of the caller's.",
      .sources = {reference("cuGraphRetainUserObject")})
{
    variant("new references", [] {
        GraphOfDriver graph = new_graph();
        const Watched object;
        CHECK_SUCCEEDS(cuGraphRetainUserObject(graph, object, 2, 0));
        MUST(cuUserObjectRelease(object, 1));
        object.check_ended_by([&] { return cuGraphDestroy(graph.release()); });
    });
    variant("moved references", [] {
        GraphOfDriver graph = new_graph();
        const Watched object{3};
        CHECK_SUCCEEDS(cuGraphRetainUserObject(graph, object, 2, CU_GRAPH_USER_OBJECT_MOVE));
        MUST(cuGraphDestroy(graph.release()));
        object.check_ended_by([&] { return cuUserObjectRelease(object, 1); });
    });
}

CLAIM("driver.user-object.graph-releases",
      .says = "cuGraphReleaseUserObject gives up that many of a graph's references, and the last "
              "destroys the object while the graph lives.",
      .sources = {reference("cuGraphReleaseUserObject")})
{
    const Graph graph;
    const Watched object{graph, 3};
    MUST(cuGraphReleaseUserObject(graph, object, 2));
    object.check_ended_by([&] { return cuGraphReleaseUserObject(graph, object, 1); });
}

CLAIM("driver.user-object.counts-have-limits",
      .says = "cuUserObjectRetain, cuUserObjectRelease, cuGraphRetainUserObject and "
              "cuGraphReleaseUserObject refuse a count of 0 or above INT_MAX.",
      .sources = {reference("cuUserObjectRetain"), reference("cuUserObjectRelease"),
                  reference("cuGraphRetainUserObject"), reference("cuGraphReleaseUserObject")},
      .remark = "The caller and the graph own enough references, since releasing more is "
                "undefined.")
{
    const Graph graph;
    const Watched held{graph, 2};
    const Watched object{2};
    MUST(cuGraphRetainUserObject(graph, held, largest_count, 0));
    {
        const Unbroken set_up; // the clean-up releases these
        MUST(cuUserObjectRetain(object, largest_count));
    }
    const Finally release{[&] {
        cuUserObjectRelease(object, largest_count);
        cuUserObjectRelease(object, 2);
    }};
    for (const unsigned count : {0U, largest_count + 1}) {
        variant(text("retaining ", count),
                [&] { check_any_error(cuUserObjectRetain(object, count)); });
        variant(text("releasing ", count),
                [&] { check_any_error(cuUserObjectRelease(object, count)); });
        variant(text("retaining ", count, " for a graph"),
                [&] { check_any_error(cuGraphRetainUserObject(graph, held, count, 0)); });
        variant(text("releasing ", count, " for a graph"),
                [&] { check_any_error(cuGraphReleaseUserObject(graph, held, count)); });
    }
}

CLAIM("driver.graph.destroy",
      .says = "cuGraphDestroy destroys a graph and its nodes, which releases the user objects of "
              "the graph and of its children.",
      .sources = {reference("cuGraphDestroy"), guide("CUDA User Objects")})
{
    GraphOfDriver graph = new_graph();
    const Watched own{graph, 3};
    const Watched of_the_child = [&] {
        const Graph child;
        add_empty(child);
        const Watched object{child, 1};
        add_driver_node(graph, child);
        return object;
    }();
    if (of_the_child.check_alive()) {
        own.check_ended_by([&] { return cuGraphDestroy(graph.release()); });
        of_the_child.check_destroyed();
    }
}

CLAIM("driver.executable.destroy",
      .says = "cuGraphExecDestroy releases an executable and its user objects, but not before a "
              "launch that is in flight has run.",
      .sources = {reference("cuGraphExecDestroy"), guide("CUDA User Objects")})
{
    const DeviceValue<int> value;
    const auto instantiate_with_object = [&](ExecutableOfDriver& executable) {
        const Graph graph = graph_of_one_kernel(storing(value, 7));
        const Watched object{graph, 1};
        MUST(cuGraphInstantiate(executable.put(), graph, 0));
        return object;
    };
    variant("idle", [&] {
        ExecutableOfDriver executable;
        instantiate_with_object(executable).check_ended_by([&] {
            return cuGraphExecDestroy(executable.release());
        });
    });
    variant("in flight", [&] {
        const Stream stream;
        ExecutableOfDriver executable;
        const Watched object = instantiate_with_object(executable);
        const Gate gate{stream};
        MUST(cuGraphLaunch(executable, stream));
        MUST(cuGraphExecDestroy(executable.release()));
        object.check_ended_by([&] {
            gate.open();
            return cuStreamSynchronize(stream);
        });
        CHECK(value.read() == 7);
    });
}
