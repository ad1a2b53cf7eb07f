#include "collective.cuh"

namespace {

/// The last member stores its value late, and all read it.
template <class Group>
__device__ int hand_over(const Group& group, int value)
{
    int& cell = cell_of_group(group, 0);
    if (group.thread_rank() + 1 == group.num_threads()) {
        spin_microseconds(3);
        cell = value;
    }
    group.sync();
    return cell;
}

/// Takes the largest object that a shuffle allows from rank 2, and gives 0 if it came torn.
template <class Group>
__device__ int shuffle_32_bytes(const Group& group, int value)
{
    struct Words {
        int4 low, high;
    };
    const auto [low, high] =
        group.shfl(Words{{value, ~value, 0, -value}, {0, 0, ~value, value}}, 2);
    return low.y == ~low.x && low.w == -low.x && high.z == ~low.x && high.w == low.x ? low.x : 0;
}

/// The mask if all match, 0 if not, and -2 if the predicate says otherwise.
template <class Group>
__device__ int match_all_signs(const Group& group, int value)
{
    int all_match = 0;
    const unsigned mask = group.match_all(value > 0 ? 1 : 0, all_match);
    return (all_match != 0) == (mask != 0) ? static_cast<int>(mask) : -2;
}

/// Whichever member is chosen adds the first member's value, and so does any other that runs.
template <class Group>
__device__ int add_by_one_member(const Group& group, int value)
{
    int& cell = cell_of_group(group, 0);
    cg::invoke_one(group, [&](int amount) { atomicAdd(&cell, amount); }, group.shfl(value, 0));
    group.sync();
    return cell;
}

/// The member's own value if it got what the chosen one returned, and else 0.
template <class Group>
__device__ int broadcast_by_one_member(const Group& group, int value)
{
    int& cell = cell_of_group(group, 0);
    const int heard = cg::invoke_one_broadcast(group, [&] {
        atomicAdd(&cell, value);
        return value;
    });
    group.sync();
    return heard == cell && heard != 0 ? value : 0;
}

int value_at_or_own(const std::vector<int>& values, int source, int rank)
{
    return values[source >= 0 && source < std::ssize(values) ? source : rank];
}

/// A bit for each rank whose value has the sign of `like`.
int ranks_with_sign(const std::vector<int>& values, int like)
{
    unsigned mask = 0;
    for (unsigned rank = 0; rank < values.size(); ++rank) {
        mask |= (values[rank] > 0) == (like > 0) ? 1U << rank : 0;
    }
    return static_cast<int>(mask);
}

} // namespace

TABLE(.sources = {guide("Thread Block Tile"), guide("Coalesced Groups")});
ROW("groups.member.sync",
    check_in_any_group(IN_GROUP(hand_over(group, value)), GROUP_MODEL(values.back())),
    .says = "What a member of a tile or a coalesced group stores before its sync, the others read "
            "after it.");
ROW("groups.member.shuffle",
    check_in_any_group(IN_GROUP(group.shfl(value, group.num_threads() - 2)),
                       GROUP_MODEL(values[values.size() - 2])),
    .says = "A group's shfl gives the value of the member with the given rank.");
ROW("groups.member.shuffle-up",
    check_within_warps(IN_GROUP(group.shfl_up(value, 3)),
                       GROUP_MODEL(value_at_or_own(values, rank - 3, rank))),
    .says =
        "A group's shfl_up reads a lower rank, and a member with none that low keeps its value.");
ROW("groups.member.shuffle-down",
    check_within_warps(IN_GROUP(group.shfl_down(value, 3)),
                       GROUP_MODEL(value_at_or_own(values, rank + 3, rank))),
    .says = "A group's shfl_down reads a higher rank, and a member with none that high keeps its "
            "value.");
ROW("groups.member.shuffle-xor",
    check_in_divisions<TilesOf<8>>(IN_GROUP(group.shfl_xor(value, 5)),
                                   GROUP_MODEL(values[rank ^ 5])),
    .says = "A tile's shfl_xor reads the member whose rank differs in the given bits.");
ROW("groups.member.shuffle-object",
    check_within_warps(IN_GROUP(shuffle_32_bytes(group, value)), GROUP_MODEL(values[2])),
    .says = "Within a warp, a group's shfl moves a trivially copyable object of 32 bytes.");
ROW("groups.member.any",
    check_in_any_group(IN_GROUP(group.any(value < 0) != 0),
                       GROUP_MODEL(std::ranges::min(values) < 0)),
    .says = "A group's any tells whether the predicate holds for some member.");
ROW("groups.member.all",
    check_in_any_group(IN_GROUP(group.all(value > 0) != 0),
                       GROUP_MODEL(std::ranges::min(values) > 0)),
    .says = "A group's all tells whether the predicate holds for every member.");

TABLE(.sources = {guide("Thread Block Tile"), guide("Coalesced Groups")},
      .remark = "The guide refers to the warp's function. A member's rank is read as its lane.");
ROW("groups.member.ballot",
    check_within_warps(IN_GROUP(group.ballot(value > 0)), GROUP_MODEL(ranks_with_sign(values, 1))),
    .says = "A group's ballot has a bit for each rank, set where the predicate holds.");
ROW("groups.member.match-any",
    check_within_warps(IN_GROUP(group.match_any(value > 0 ? 1 : 0)),
                       GROUP_MODEL(ranks_with_sign(values, values[rank]))),
    .says = "A group's match_any gives each member the ranks that hold the same value.");
ROW("groups.member.match-all",
    check_within_warps(IN_GROUP(match_all_signs(group, value)),
                       GROUP_MODEL(ranks_with_sign(values, -values[0]) == 0
                                       ? ranks_with_sign(values, values[0])
                                       : 0)),
    .says = "A group's match_all gives all its ranks and true if they hold one value, and else 0 "
            "and false.");

TABLE(.sources = {guide("invoke_one and invoke_one_broadcast")});
ROW("groups.invoke.one",
    check_in_any_group(IN_GROUP(add_by_one_member(group, value)), GROUP_MODEL(values[0])),
    .says = "invoke_one calls the function with its arguments in exactly one member of the group.");
ROW("groups.invoke.broadcast",
    check_in_any_group(IN_GROUP(broadcast_by_one_member(group, value)), GROUP_MODEL(values[rank])),
    .says = "invoke_one_broadcast calls the function in one member, and gives every member its "
            "result.");
