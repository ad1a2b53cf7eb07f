#include "green.hpp"

namespace {

unsigned sms_by_attribute()
{
    return static_cast<unsigned>(driver_attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT));
}

/// As many groups as the GPU's SMs give.
SmSplit split_gpu(unsigned least)
{
    const CUdevResource all = sms_of_gpu();
    unsupported_unless(least < all.sm.smCount, "a GPU with more SMs");
    return split_sms(all, least, all.sm.smCount);
}

void for_several_sizes(const std::function<void(unsigned)>& check)
{
    for (const unsigned least : {1U, 8U, 9U, 16U}) {
        variant(text("at least ", least), [&] { check(least); });
    }
}

CUresult try_split(const CUdevResource& input, unsigned least)
{
    CUdevResource group{};
    unsigned count = 1;
    return cuDevSmResourceSplitByCount(&group, &count, &input, nullptr, 0, least);
}

CUresult try_describing(std::vector<CUdevResource> resources)
{
    CUdevResourceDesc descriptor = nullptr;
    return cuDevResourceGenerateDesc(&descriptor, resources.data(),
                                     static_cast<unsigned>(resources.size()));
}

} // namespace

CLAIM("driver.green.sms-of-device",
      .says = "cuDeviceGetDevResource gives a resource that has all of the GPU's SMs.",
      .sources = {reference("cuDeviceGetDevResource")},
      .needs = {attribute(cudaDevAttrMpsEnabled) == 0})
{
    sms_of_gpu(); // or the variant is unsupported
    CUdevResource sms{};
    CHECK_SUCCEEDS(cuDeviceGetDevResource(gpu, &sms, CU_DEV_RESOURCE_TYPE_SM));
    CHECK(sm_count_in(sms) == sms_by_attribute());
}

CLAIM("driver.green.sms-of-context",
      .says = "For an ordinary context, cuCtxGetDevResource gives all of the GPU's SMs, even while "
              "a green context has some.",
      .sources = {reference("cuCtxGetDevResource")},
      .needs = {attribute(cudaDevAttrMpsEnabled) == 0})
{
    const GreenPartition green;
    variant("the primary context",
            [] { CHECK(sm_count_of_context(current_context()) == sms_by_attribute()); });
    variant("a created context",
            [] { CHECK(sm_count_of_context(spare_context()) == sms_by_attribute()); });
}

CLAIM("driver.green.resource-type-invalid",
      .says = "cuDeviceGetDevResource, cuCtxGetDevResource and cuGreenCtxGetDevResource return "
              "CUDA_ERROR_INVALID_RESOURCE_TYPE when asked for the invalid type.",
      .sources = {reference_type("CUDA_ERROR_INVALID_RESOURCE_TYPE"),
                  reference("cuDeviceGetDevResource"), reference("cuCtxGetDevResource"),
                  reference("cuGreenCtxGetDevResource")})
{
    constexpr CUdevResourceType type = CU_DEV_RESOURCE_TYPE_INVALID;
    const GreenPartition green;
    const auto check_refused = [](const char* name, CUresult result) {
        variant(name, [&] { CHECK(result == CUDA_ERROR_INVALID_RESOURCE_TYPE); });
    };
    CUdevResource resource{};
    check_refused("of a device", cuDeviceGetDevResource(gpu, &resource, type));
    check_refused("of a context", cuCtxGetDevResource(current_context(), &resource, type));
    check_refused("of a green context", cuGreenCtxGetDevResource(green, &resource, type));
}

CLAIM("driver.green.split-evenly",
      .says = "cuDevSmResourceSplitByCount makes groups of one size, which is no less than was "
              "asked for.",
      .sources = {reference("cuDevSmResourceSplitByCount")})
{
    for_several_sizes([](unsigned least) {
        const SmSplit split = split_gpu(least);
        CHECK(split.groups.empty() == false);
        std::vector<unsigned> sizes(split.groups.size());
        std::ranges::transform(split.groups, sizes.begin(), sm_count_in);
        if (!sizes.empty()) {
            CHECK(sizes.front() >= least);
            CHECK(sizes == std::vector(sizes.size(), sizes.front()));
            observe("the size", sizes.front());
        }
    });
}

CLAIM("driver.green.split-keeps-the-rest",
      .says = "cuDevSmResourceSplitByCount puts every SM that is in no group into the remainder.",
      .sources = {reference("cuDevSmResourceSplitByCount")})
{
    const auto check_adds_up = [](const SmSplit& split) {
        unsigned total = sm_count_in(split.remainder);
        for (const CUdevResource& group : split.groups) {
            total += sm_count_in(group);
        }
        CHECK(total == sms_of_gpu().sm.smCount);
    };
    for_several_sizes([&](unsigned least) { check_adds_up(split_gpu(least)); });
    variant("a single group", [&] { check_adds_up(split_sms(sms_of_gpu(), 1, 1)); });
}

CLAIM("driver.green.split-rehearsal",
      .says =
          "Without an array for the groups, cuDevSmResourceSplitByCount tells how many it would "
          "make.",
      .sources = {reference("cuDevSmResourceSplitByCount")})
{
    for_several_sizes([](unsigned least) {
        const std::size_t made = split_gpu(least).groups.size();
        const CUdevResource all = sms_of_gpu();
        unsigned count = 0;
        CHECK_SUCCEEDS(cuDevSmResourceSplitByCount(nullptr, &count, &all, nullptr, 0, least));
        CHECK(count == made);
    });
}

CLAIM("driver.green.split-fewer-groups",
      .says = "cuDevSmResourceSplitByCount makes no more groups than it is told to, and needs no "
              "place for the remainder.",
      .sources = {reference("cuDevSmResourceSplitByCount")})
{
    sm_groups(2); // or the variant is unsupported
    const CUdevResource all = sms_of_gpu();
    std::vector<CUdevResource> groups(all.sm.smCount);
    unsigned count = 1;
    CHECK_SUCCEEDS(
        cuDevSmResourceSplitByCount(groups.data(), &count, &all, nullptr, 0, usual_sm_group));
    CHECK(count == 1);
    CHECK(sm_count_in(groups.at(0)) >= usual_sm_group);
    CHECK(sm_count_in(groups.at(1)) == 0);
}

CLAIM("driver.green.split-range-of-sizes",
      .says = "cuDevSmResourceSplitByCount takes any least size from 0 to the number of SMs in its "
              "input, and no greater.",
      .sources = {reference("cuDevSmResourceSplitByCount")})
{
    const CUdevResource all = sms_of_gpu();
    variant("0", [&] { CHECK_SUCCEEDS(try_split(all, 0)); });
    variant("all", [&] { CHECK_SUCCEEDS(try_split(all, all.sm.smCount)); });
    variant("one more", [&] { check_any_error(try_split(all, all.sm.smCount + 1)); });
}

CLAIM("driver.green.split-again",
      .says = "cuDevSmResourceSplitByCount splits one of its own groups again only after that has "
              "passed through a green context.",
      .sources = {reference("cuDevSmResourceSplitByCount")})
{
    const CUdevResource group = one_sm_group(2 * usual_sm_group);
    variant("directly", [&] { check_any_error(try_split(group, usual_sm_group)); });
    variant("through a green context", [&] {
        const GreenPartition green{group};
        const CUdevResource same = OUTPUT_OF(
            CUdevResource, cuGreenCtxGetDevResource(green, &out, CU_DEV_RESOURCE_TYPE_SM));
        CUdevResource part{};
        unsigned count = 1;
        CHECK_SUCCEEDS(
            cuDevSmResourceSplitByCount(&part, &count, &same, nullptr, 0, usual_sm_group));
        CHECK(sm_count_in(part) >= usual_sm_group);
        CHECK(sm_count_in(part) < sm_count_in(group));
    });
}

CLAIM("driver.green.invalid-resource",
      .says = "cuDevSmResourceSplitByCount and cuDevResourceGenerateDesc return "
              "CUDA_ERROR_INVALID_RESOURCE_TYPE for a resource of the invalid type.",
      .sources = {reference_type("CUDA_ERROR_INVALID_RESOURCE_TYPE"),
                  reference("cuDevSmResourceSplitByCount"), reference("cuDevResourceGenerateDesc")})
{
    CUdevResource invalid = sms_of_gpu(); // so that nothing else is wrong with it
    invalid.type = CU_DEV_RESOURCE_TYPE_INVALID;
    variant("splitting",
            [&] { CHECK_FAILS(try_split(invalid, 2), CUDA_ERROR_INVALID_RESOURCE_TYPE); });
    variant("describing",
            [&] { CHECK_FAILS(try_describing({invalid}), CUDA_ERROR_INVALID_RESOURCE_TYPE); });
}

CLAIM("driver.green.descriptor-joins-groups",
      .says =
          "cuDevResourceGenerateDesc joins groups from one split, and a green context made from "
          "it has the SMs of all.",
      .sources = {reference("cuDevResourceGenerateDesc"), reference("cuGreenCtxGetDevResource")},
      .needs = {driver_cuda >= "12.6"})
{
    const SmSplit split = sm_groups(2);
    const OwnedGreenPartition green = green_context_on(split.groups);
    CHECK(sm_count_of_green(green) == 2 * sm_count_in(split.groups.front()));
}

CLAIM("driver.green.descriptor-of-two-splits",
      .says = "cuDevResourceGenerateDesc returns CUDA_ERROR_INVALID_RESOURCE_CONFIGURATION for "
              "groups that do not come from one call that split them.",
      .sources = {reference("cuDevResourceGenerateDesc")}, .needs = {driver_cuda >= "12.6"},
      .errata = {{.kind = ErratumKind::documentation,
                  .correction = "Groups from two splits of one GPU are accepted.",
                  .seen = {{"splits of one size", "CUDA_SUCCESS"},
                           {"splits of two sizes", "CUDA_SUCCESS"}}}})
{
    const CUdevResource first = sm_groups(2).groups.front();
    const auto check_refused_with = [&](const CUdevResource& second) {
        CHECK_FAILS(try_describing({first, second}), CUDA_ERROR_INVALID_RESOURCE_CONFIGURATION);
    };
    variant("splits of one size", [&] { check_refused_with(sm_groups(2).groups.back()); });
    variant("splits of two sizes",
            [&] { check_refused_with(sm_groups(2, 2 * usual_sm_group).groups.back()); });
    variant("splits of two GPUs", [&] {
        open_second_gpu();
        const CUdevResource other =
            OUTPUT_OF(CUdevResource, cuDeviceGetDevResource(1, &out, CU_DEV_RESOURCE_TYPE_SM));
        check_refused_with(split_sms(other, usual_sm_group, 1).groups.at(0));
    });
}
