#include "launch_samples.hpp"

#include <cstddef>

namespace {

/// `with_parameters`, with all the state that an old launch needs: one thread, no shared memory,
/// and the parameters 1, 2, 3 and 4.
CUfunction prepared(const LaunchSamples& samples)
{
    const Unbroken set_up;
    CUfunction function = samples["with_parameters"];
    SampleParameters first{1, 2, 3, 4};
    MUST(cuFuncSetBlockShape(function, 1, 1, 1));
    MUST(cuFuncSetSharedSize(function, 0));
    MUST(cuParamSetv(function, 0, &first, sizeof first));
    MUST(cuParamSetSize(function, sizeof first));
    return function;
}

LaunchReport launched(const LaunchSamples& samples, CUfunction function)
{
    CHECK_SUCCEEDS(cuLaunch(function));
    return samples.take_report();
}

void check_parameter_set(CUresult (*set)(CUfunction), const SampleParameters& expected)
{
    const LaunchSamples samples;
    CUfunction function = prepared(samples);
    CHECK_SUCCEEDS(set(function));
    check_sample_parameters(launched(samples, function), expected);
}

CUresult set_number(CUfunction function)
{
    return cuParamSeti(function, offsetof(SampleParameters, number), 0xFEDC'BA98);
}

CUresult set_real(CUfunction function)
{
    return cuParamSetf(function, offsetof(SampleParameters, real), -2.5F);
}

CUresult set_wide(CUfunction function)
{
    static unsigned long long value = 0;
    value = 0x1122'3344'5566'7788;
    const CUresult result =
        cuParamSetv(function, offsetof(SampleParameters, wide), &value, sizeof value);
    value = 0; // too late to matter, if it was copied
    return result;
}

void check_grid(CUresult (*launch)(CUfunction), const LaunchExtent& grid)
{
    const LaunchSamples samples;
    CUfunction function = prepared(samples);
    MUST(cuFuncSetBlockShape(function, 5, 1, 1));
    CHECK_SUCCEEDS(launch(function));
    const LaunchReport seen = samples.take_report();
    CHECK(seen.grid == grid);
    CHECK(seen.threads == 5 * grid[0] * grid[1]);
}

CUresult launch_3_by_2(CUfunction function)
{
    return cuLaunchGrid(function, 3, 2);
}

CUresult queue_3_by_2(CUfunction function)
{
    return cuLaunchGridAsync(function, 3, 2, nullptr);
}

CUresult launch_alone(CUfunction function)
{
    return cuLaunch(function);
}

/// nvcc no longer compiles texture references.
constexpr const char* fetching_ptx = R"(.version 7.0
.target sm_70
.address_size 64
.visible .global .texref table;
.visible .global .u32 fetched;
.visible .entry fetch()
{
    .reg .u32 %texel<4>;
    .reg .s32 %index;
    mov.s32 %index, 2;
    tex.1d.v4.u32.s32 {%texel0, %texel1, %texel2, %texel3}, [table, {%index}];
    st.global.u32 [fetched], %texel0;
    ret;
})";

/// A function that fetches element 2 through a texture reference, which is bound to 1, 2, 3, …
class FetchingFunction {
public:
    FetchingFunction()
    {
        MUST(cuModuleLoadData(module_.put(), fetching_ptx));
        MUST(cuModuleGetFunction(&function_, module_, "fetch"));
        MUST(cuModuleGetTexRef(&table_, module_, "table"));
        MUST(cuTexRefSetFormat(table_, CU_AD_FORMAT_UNSIGNED_INT32, 1));
        MUST(cuTexRefSetFlags(table_, CU_TRSF_READ_AS_INTEGER));
        std::size_t offset = 0;
        MUST(cuTexRefSetAddress(&offset, table_, driver_address(texels_), texels_.bytes()));
    }

    [[nodiscard]] CUresult add_texture(int unit) const
    {
        return cuParamSetTexRef(function_, unit, table_);
    }

    [[nodiscard]] unsigned fetch() const
    {
        MUST(cuFuncSetBlockShape(function_, 1, 1, 1));
        MUST(cuFuncSetSharedSize(function_, 0));
        MUST(cuParamSetSize(function_, 0));
        MUST(cuLaunch(function_));
        const auto fetched =
            OUTPUT_OF(CUdeviceptr, cuModuleGetGlobal(&out, nullptr, module_, "fetched"));
        return OUTPUT_OF(unsigned, cuMemcpyDtoH(&out, fetched, sizeof out));
    }

private:
    DeviceArray<unsigned> texels_{ramp<unsigned>(64)};
    OwnedModule module_;
    CUfunction function_ = nullptr;
    CUtexref table_ = nullptr;
};

} // namespace

TABLE(.compiles = build_launch_samples);
ROW("driver.old-launch.one-block", check_grid(launch_alone, {1, 1, 1}),
    .says = "cuLaunch runs a function in one block, of the shape set before.",
    .sources = {reference("cuLaunch")});
ROW("driver.old-launch.grid", check_grid(launch_3_by_2, {3, 2, 1}),
    .says = "cuLaunchGrid runs a function in a grid of the given width and height.",
    .sources = {reference("cuLaunchGrid")});
ROW("driver.old-launch.queued-grid", check_grid(queue_3_by_2, {3, 2, 1}),
    .says = "cuLaunchGridAsync runs a function in a grid of the given width and height.",
    .sources = {reference("cuLaunchGridAsync")});
ROW("driver.old-launch.integer", check_parameter_set(set_number, {1, 0xFEDC'BA98, 3, 4}),
    .says = "cuParamSeti sets the integer at a byte offset among a function's parameters.",
    .sources = {reference("cuParamSeti")});
ROW("driver.old-launch.float", check_parameter_set(set_real, {1, 2, -2.5F, 4}),
    .says = "cuParamSetf sets the float at a byte offset among a function's parameters.",
    .sources = {reference("cuParamSetf")});
ROW("driver.old-launch.bytes", check_parameter_set(set_wide, {1, 2, 3, 0x1122'3344'5566'7788}),
    .says = "cuParamSetv copies bytes to an offset among a function's parameters.",
    .sources = {reference("cuParamSetv")});

CLAIM("driver.old-launch.block-shape",
      .says = "cuFuncSetBlockShape sets the three dimensions of the blocks that a function is "
              "launched with.",
      .sources = {reference("cuFuncSetBlockShape")}, .compiles = build_launch_samples)
{
    const LaunchSamples samples;
    CUfunction function = prepared(samples);
    CHECK_SUCCEEDS(cuFuncSetBlockShape(function, 7, 6, 5));
    const LaunchReport seen = launched(samples, function);
    CHECK(seen.block == LaunchExtent{7, 6, 5});
    CHECK(seen.threads == 210U);
}

CLAIM("driver.old-launch.shared-size",
      .says =
          "cuFuncSetSharedSize sets the dynamic shared memory that each block of a function gets.",
      .sources = {reference("cuFuncSetSharedSize")}, .compiles = build_launch_samples)
{
    const LaunchSamples samples;
    CUfunction function = prepared(samples);
    MUST(cuFuncSetBlockShape(function, 4, 1, 1));
    CHECK_SUCCEEDS(cuFuncSetSharedSize(function, 2048));
    CHECK(launched(samples, function).shared_bytes == 2048U);
}

CLAIM("driver.old-launch.parameter-size",
      .says = "A function gets all its parameters once cuParamSetSize has given their size.",
      .sources = {reference("cuParamSetSize")}, .compiles = build_launch_samples)
{
    const LaunchSamples samples;
    CUfunction function = samples["with_parameters"];
    SampleParameters given;
    MUST(cuFuncSetBlockShape(function, 1, 1, 1));
    MUST(cuFuncSetSharedSize(function, 0));
    MUST(cuParamSetv(function, 0, &given, sizeof given));
    CHECK_SUCCEEDS(cuParamSetSize(function, sizeof given));
    check_sample_parameters(launched(samples, function));
}

CLAIM("driver.old-launch.state-persists",
      .says = "cuLaunch uses the state last set for its function, launch after launch, and it can "
              "be set anew after cuLaunchKernel.",
      .sources = {reference("cuLaunch")}, .compiles = build_launch_samples)
{
    const LaunchSamples samples;
    CUfunction function = prepared(samples);
    const auto check_as_prepared = [&] {
        const LaunchReport seen = launched(samples, function);
        CHECK(seen.threads == 1U);
        CHECK(seen.shared_bytes == 0U);
        check_sample_parameters(seen, {1, 2, 3, 4});
    };
    variant("a second launch", [&] {
        check_as_prepared();
        check_as_prepared();
    });
    variant("after a change to another function", [&] {
        MUST(cuFuncSetBlockShape(samples["plain"], 9, 1, 1));
        MUST(cuFuncSetSharedSize(samples["plain"], 1024));
        check_as_prepared();
    });
    variant("set anew after cuLaunchKernel", [&] {
        SampleParameters others;
        MUST(by_launch_kernel(function, {.block = {9, 1, 1},
                                         .shared_bytes = 1024,
                                         .parameters = pointers_to_each(others).data()}));
        REQUIRE(samples.take_report().threads == 9U);
        function = prepared(samples);
        check_as_prepared();
    });
}

CLAIM("driver.old-launch.in-stream",
      .says = "cuLaunchGridAsync queues a function in its stream, with the parameters that it has "
              "at the time, and does not wait for it.",
      .sources = {reference("cuLaunchGridAsync")}, .compiles = build_launch_samples)
{
    const LaunchSamples samples;
    CUfunction function = prepared(samples);
    CUfunction earlier = samples["with_constants"]; // stores 0 as the number
    const Stream stream{cudaStreamNonBlocking};
    const auto queue_both = [&] {
        MUST(by_launch_kernel(earlier, {.stream = stream}));
        CHECK_SUCCEEDS(cuLaunchGridAsync(function, 1, 1, stream));
    };
    queue_both(); // the first launches may set things up, which would wait behind the gate
    MUST(cuParamSeti(function, offsetof(SampleParameters, number), 7));
    const Gate gate{stream};
    const auto queue_then_change = [&] {
        queue_both();
        MUST(cuParamSeti(function, offsetof(SampleParameters, number), 8));
    };
    CHECK(gate.while_closed(queue_then_change) == Call::returns);
    CHECK(samples.take_report().number == 7U);
}

CLAIM("driver.old-launch.texture",
      .says = "After cuParamSetTexRef a function can fetch from the memory that is bound to a "
              "texture reference.",
      .sources = {reference("cuParamSetTexRef")}, .thorough = true)
{
    const FetchingFunction function;
    CHECK_SUCCEEDS(function.add_texture(CU_PARAM_TR_DEFAULT));
    CHECK(function.fetch() == 3U);
}

CLAIM("driver.old-launch.texture-unit",
      .says = "cuParamSetTexRef refuses any texture unit but CU_PARAM_TR_DEFAULT.",
      .sources = {reference("cuParamSetTexRef")},
      .errata = {{.kind = ErratumKind::implied,
                  .cause = "reference-rules-unchecked",
                  .correction = "The reference demands the default unit, but another is accepted.",
                  .seen = {{"default", "CUDA_SUCCESS"}}}},
      .thorough = true)
{
    check_any_error(FetchingFunction{}.add_texture(1));
}
