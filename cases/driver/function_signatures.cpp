#include "launch_samples.hpp"

CLAIM(
    "driver.function.name",
    .says = "cuFuncGetName gives a function's name, which may be mangled unless it has C linkage.",
    .sources = {reference("cuFuncGetName")}, .needs = {driver_cuda >= "12.3"},
    .compiles = build_launch_samples)
{
    const LaunchSamples samples;
    const auto name_given = [&](const char* symbol) {
        const char* name = "";
        CHECK_SUCCEEDS(cuFuncGetName(&name, samples[symbol]));
        return std::string{name};
    };
    variant("C linkage", [&] { CHECK(name_given("with_parameters") == "with_parameters"); });
    variant("C++ linkage", [&] {
        const std::string name = name_given("_Z7mangledv");
        observe("name", name);
        CHECK(name.find("mangled") != std::string::npos);
    });
}

CLAIM("driver.function.name-of-null",
      .says = "cuFuncGetName returns CUDA_ERROR_INVALID_VALUE if the function or the place for its "
              "name is null.",
      .sources = {reference("cuFuncGetName")}, .needs = {driver_cuda >= "12.3"}, .thorough = true)
{
    const auto program = [] {
        const char* name = nullptr;
        std::puts(text(cuFuncGetName(nullptr, function_of(storing(nullptr, 7)))).c_str());
        std::puts(text(cuFuncGetName(&name, nullptr)).c_str());
    };
    CHECK(run_in_child(one_queue(), program).lines == Lines(2, "CUDA_ERROR_INVALID_VALUE"));
}

CLAIM("driver.function.parameter-layout",
      .says = "cuFuncGetParamInfo gives the offset and the size of each parameter of a function.",
      .sources = {reference("cuFuncGetParamInfo")}, .needs = {driver_cuda >= "12.4"},
      .compiles = build_launch_samples)
{
    const LaunchSamples samples;
    std::vector<std::size_t> offsets(4, 99);
    std::vector<std::size_t> sizes(4, 99);
    for (std::size_t index = 0; index < offsets.size(); ++index) {
        CHECK_SUCCEEDS(
            cuFuncGetParamInfo(samples["with_parameters"], index, &offsets[index], &sizes[index]));
    }
    CHECK(offsets == std::vector<std::size_t>{0, 4, 8, 16});
    CHECK(sizes == std::vector<std::size_t>{1, 4, 4, 8});
}

CLAIM("driver.function.parameter-size-is-optional",
      .says = "cuFuncGetParamInfo gives the offset alone if it has nowhere to put the size.",
      .sources = {reference("cuFuncGetParamInfo")}, .needs = {driver_cuda >= "12.4"})
{
    std::size_t offset = 99;
    CHECK_SUCCEEDS(cuFuncGetParamInfo(function_of(storing(nullptr, 7)), 1, &offset, nullptr));
    CHECK(offset == sizeof(int*));
}

CLAIM("driver.function.parameter-index",
      .says = "cuFuncGetParamInfo refuses an index past a function's last parameter.",
      .sources = {reference("cuFuncGetParamInfo")}, .needs = {driver_cuda >= "12.4"})
{
    CUfunction of_two_parameters = function_of(storing(nullptr, 7));
    std::size_t offset = 0;
    std::size_t size = 0;
    variant("one past it",
            [&] { check_any_error(cuFuncGetParamInfo(of_two_parameters, 2, &offset, &size)); });
    variant("2^32", [&] {
        check_any_error(cuFuncGetParamInfo(of_two_parameters, 4096 * MiB, &offset, &size));
    });
}
