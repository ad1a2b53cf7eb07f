#include "watched_object.hpp"

#include <climits>

namespace {

constexpr unsigned largest_count = INT_MAX;

void check_refuses_bad_counts(const std::function<cudaError_t(unsigned count)>& call)
{
    variant("0", [&] { CHECK_FAILS(call(0), cudaErrorInvalidValue); });
    variant("INT_MAX + 1", [&] { CHECK_FAILS(call(largest_count + 1), cudaErrorInvalidValue); });
}

} // namespace

CLAIM("user-objects.last-release-destroys",
      .says = "Releasing a user object's last reference calls its destructor with its pointer.",
      .sources = {reference("cudaUserObjectCreate"), reference("cudaUserObjectRelease")},
      .quick = true)
{
    const WatchedUserObject object;
    if (object.check_alive()) {
        MUST(cudaUserObjectRelease(object, 1));
        object.check_destroyed();
    }
}

CLAIM("user-objects.initial-count",
      .says = "A user object starts with as many references as its creator asked for.",
      .sources = {reference("cudaUserObjectCreate")})
{
    const WatchedUserObject object{3U};
    for (int left = 3; left > 0 && object.check_alive(); --left) {
        MUST(cudaUserObjectRelease(object, 1));
    }
    object.check_destroyed();

    cudaUserObject_t unowned = nullptr;
    observe("asking for none",
            cleared(cudaUserObjectCreate(&unowned, DestructorTrace::make(), DestructorTrace::record,
                                         0, cudaUserObjectNoDestructorSync)));
}

CLAIM("user-objects.destructors-share-a-thread",
      .says = "The destructors of user objects run on one thread, which is not the caller's.",
      .sources = {reference("cudaUserObjectCreate")},
      .errata = {{.kind = ErratumKind::documentation,
                  .cause = "destructor-on-calling-thread",
                  .correction = "When cudaUserObjectRelease gives up the last reference, the "
                                "destructor runs on the calling thread, not on an internal one.",
                  .seen = {{"default", "true"}}}})
{
    const WatchedUserObject first;
    const WatchedUserObject second;
    MUST(cudaUserObjectRelease(first, 1));
    MUST(cudaUserObjectRelease(second, 1));
    first.check_destroyed();
    second.check_destroyed();
    const bool ran_on_the_caller = first.trace().thread == std::this_thread::get_id();
    const bool ran_on_one_thread = first.trace().thread == second.trace().thread;
    CHECK(ran_on_the_caller == false);
    CHECK(ran_on_one_thread);
}

CLAIM("user-objects.create-needs-its-flag",
      .says = "cudaUserObjectCreate returns cudaErrorInvalidValue unless its flags are exactly "
              "cudaUserObjectNoDestructorSync.",
      .sources = {reference("cudaUserObjectCreate")})
{
    for (const unsigned flags : {0U, 2U, 3U}) {
        variant(text("flags ", flags), [&] {
            cudaUserObject_t object = nullptr;
            CHECK_FAILS(cudaUserObjectCreate(&object, DestructorTrace::make(),
                                             DestructorTrace::record, 1, flags),
                        cudaErrorInvalidValue);
        });
    }
}

CLAIM("user-objects.retain-adds-references",
      .says = "cudaUserObjectRetain gives the caller the number of references that it asks for, "
              "up to INT_MAX.",
      .sources = {reference("cudaUserObjectRetain")})
{
    for (const unsigned count : {1U, 3U, largest_count}) {
        variant(text(count), [&] {
            const WatchedUserObject object;
            CHECK_SUCCEEDS(cudaUserObjectRetain(object, count));
            MUST(cudaUserObjectRelease(object, 1));
            if (object.check_alive()) {
                MUST(cudaUserObjectRelease(object, count));
                object.check_destroyed();
            }
        });
    }
}

CLAIM("user-objects.release-takes-a-count",
      .says = "cudaUserObjectRelease gives up just the number of references that it is told to.",
      .sources = {reference("cudaUserObjectRelease")})
{
    const WatchedUserObject object{5U};
    MUST(cudaUserObjectRelease(object, 4));
    if (object.check_alive()) {
        MUST(cudaUserObjectRelease(object, 1));
        object.check_destroyed();
    }
}

CLAIM("user-objects.retain-refuses-bad-counts",
      .says = "cudaUserObjectRetain returns cudaErrorInvalidValue for a count of 0 or above "
              "INT_MAX.",
      .sources = {reference("cudaUserObjectRetain")})
{
    const Graph owner;
    const WatchedUserObject object{owner};
    check_refuses_bad_counts([&](unsigned count) { return cudaUserObjectRetain(object, count); });
}

CLAIM("user-objects.release-refuses-bad-counts",
      .says = "cudaUserObjectRelease returns cudaErrorInvalidValue for a count of 0 or above "
              "INT_MAX.",
      .sources = {reference("cudaUserObjectRelease")},
      .remark = "The caller owns enough references, since releasing more is undefined.")
{
    const WatchedUserObject object{2U};
    MUST(cudaUserObjectRetain(object, largest_count));
    check_refuses_bad_counts([&](unsigned count) { return cudaUserObjectRelease(object, count); });
}

CLAIM("user-objects.graph-retain-refuses-bad-counts",
      .says = "cudaGraphRetainUserObject returns cudaErrorInvalidValue for a count of 0 or above "
              "INT_MAX.",
      .sources = {reference("cudaGraphRetainUserObject")})
{
    const Graph graph;
    const WatchedUserObject object;
    check_refuses_bad_counts(
        [&](unsigned count) { return cudaGraphRetainUserObject(graph, object, count, 0); });
    observe("with an unknown flag", cleared(cudaGraphRetainUserObject(graph, object, 1, 2)));
    MUST(cudaUserObjectRelease(object, 1));
}

CLAIM("user-objects.graph-release-refuses-bad-counts",
      .says = "cudaGraphReleaseUserObject returns cudaErrorInvalidValue for a count of 0 or above "
              "INT_MAX.",
      .sources = {reference("cudaGraphReleaseUserObject")})
{
    const Graph graph;
    const WatchedUserObject object{graph, 2};
    MUST(cudaGraphRetainUserObject(graph, object, largest_count, 0));
    check_refuses_bad_counts(
        [&](unsigned count) { return cudaGraphReleaseUserObject(graph, object, count); });
}
