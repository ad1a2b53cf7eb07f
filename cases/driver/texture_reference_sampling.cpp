#include "texture_references.hpp"

#include <cmath>

namespace {

/// A loose reference that is bound to a mipmap, the one binding for which every setting counts.
class Settable {
public:
    Settable()
    {
        MUST(cuTexRefSetMipmappedArray(reference_, mipmap_, CU_TRSA_OVERRIDE_FORMAT));
        const Unbroken set_up;
        MUST(cuTexRefSetFlags(reference_, CU_TRSF_NORMALIZED_COORDINATES));
    }

    operator CUtexref() const { return reference_; }

private:
    OwnedReferenceMipmap mipmap_ = mipmap_for_reference();
    OwnedTextureReference reference_ = loose_texture_reference();
};

/// Takes two values or more, since each read starts from the one that was set before.
template <class Given, class Read>
void check_reads_back(CUresult (*set)(CUtexref, Given), CUresult (*get)(Read*, CUtexref),
                      const std::vector<std::type_identity_t<Given>>& values)
{
    const Settable reference;
    auto read = static_cast<Read>(values.back());
    for (const Given value : values) {
        CHECK_SUCCEEDS(set(reference, value));
        CHECK_SUCCEEDS(get(&read, reference));
        CHECK(read == static_cast<Read>(value));
    }
}

void check_address_modes_read_back()
{
    const Settable reference;
    std::array modes{CU_TR_ADDRESS_MODE_WRAP, CU_TR_ADDRESS_MODE_CLAMP, CU_TR_ADDRESS_MODE_MIRROR,
                     CU_TR_ADDRESS_MODE_BORDER};
    for (std::size_t turn = 0; turn < modes.size(); ++turn) {
        CHECK_SUCCEEDS(cuTexRefSetAddressMode(reference, 0, modes[0]));
        CHECK_SUCCEEDS(cuTexRefSetAddressMode(reference, 1, modes[1]));
        std::array read{modes[2], modes[2]};
        CHECK_SUCCEEDS(cuTexRefGetAddressMode(read.data(), reference, 0));
        CHECK_SUCCEEDS(cuTexRefGetAddressMode(&read[1], reference, 1));
        CHECK(read == std::array{modes[0], modes[1]});
        std::ranges::rotate(modes, modes.begin() + 1);
    }
}

void check_clamps_read_back()
{
    const Settable reference;
    CHECK_SUCCEEDS(cuTexRefSetMipmapLevelClamp(reference, 0.5F, 1.5F));
    float least = -1;
    float most = -1;
    CHECK_SUCCEEDS(cuTexRefGetMipmapLevelClamp(&least, &most, reference));
    CHECK(least == 0.5F);
    CHECK(most == 1.5F);
}

void check_border_reads_back()
{
    const Settable reference;
    for (const int dimension : {0, 1, 2}) {
        MUST(cuTexRefSetAddressMode(reference, dimension, CU_TR_ADDRESS_MODE_BORDER));
    }
    ReferenceTexels colour{0.25F, 0.5F, 0.75F, 1};
    CHECK_SUCCEEDS(cuTexRefSetBorderColor(reference, colour.data()));
    ReferenceTexels read(4, -1);
    CHECK_SUCCEEDS(cuTexRefGetBorderColor(read.data(), reference));
    CHECK(read == colour);
}

/// Kernels that read an array of 4 by 2 texels, by default the numbers 1 to 8.
class ArraySampler {
public:
    explicit ArraySampler(unsigned flags, OwnedDriverArray array = array_for_reference())
        : array_{std::move(array)}
    {
        MUST(cuTexRefSetArray(plane(), array_, CU_TRSA_OVERRIDE_FORMAT));
        CHECK_SUCCEEDS(cuTexRefSetFlags(plane(), flags));
    }

    [[nodiscard]] CUtexref plane() const { return kernels_.plane(); }
    const ModuleWithReferences* operator->() const { return &kernels_; }

    void address(CUaddress_mode along_x, CUaddress_mode along_y) const
    {
        CHECK_SUCCEEDS(cuTexRefSetAddressMode(plane(), 0, along_x));
        CHECK_SUCCEEDS(cuTexRefSetAddressMode(plane(), 1, along_y));
    }

private:
    OwnedDriverArray array_;
    ModuleWithReferences kernels_;
};

OwnedDriverArray array_of_bytes(std::uint8_t value, std::size_t channels = 1)
{
    return array_for_reference(std::vector<std::uint8_t>(8 * channels, value),
                               CU_AD_FORMAT_UNSIGNED_INT8);
}

/// Kernels that read a mipmap whose levels hold 10, 20 and 30.
class MipmapSampler {
public:
    MipmapSampler() { bind_every_level(plane(), mipmap_); }

    [[nodiscard]] CUtexref plane() const { return kernels_.plane(); }

    [[nodiscard]] ReferenceTexels at(ReferenceTexels levels) const
    {
        std::ranges::transform(levels, levels.begin(),
                               [&](float level) { return kernels_.at_level(level); });
        return levels;
    }

private:
    OwnedReferenceMipmap mipmap_ = mipmap_for_reference();
    ModuleWithReferences kernels_;
};

} // namespace

TABLE(.remark = "The reference is bound to a mipmapped array.");
ROW("driver.texture-reference.address-mode-reads-back", check_address_modes_read_back(),
    .says =
        "cuTexRefGetAddressMode gives the mode that cuTexRefSetAddressMode set for that dimension.",
    .sources = {reference("cuTexRefSetAddressMode"), reference("cuTexRefGetAddressMode")});
ROW("driver.texture-reference.filter-reads-back",
    check_reads_back(cuTexRefSetFilterMode, cuTexRefGetFilterMode,
                     {CU_TR_FILTER_MODE_LINEAR, CU_TR_FILTER_MODE_POINT}),
    .says = "cuTexRefGetFilterMode gives the filter that cuTexRefSetFilterMode set.",
    .sources = {reference("cuTexRefSetFilterMode"), reference("cuTexRefGetFilterMode")});
ROW("driver.texture-reference.mipmap-filter-reads-back",
    check_reads_back(cuTexRefSetMipmapFilterMode, cuTexRefGetMipmapFilterMode,
                     {CU_TR_FILTER_MODE_LINEAR, CU_TR_FILTER_MODE_POINT}),
    .says = "cuTexRefGetMipmapFilterMode gives the filter that cuTexRefSetMipmapFilterMode set.",
    .sources = {reference("cuTexRefSetMipmapFilterMode"),
                reference("cuTexRefGetMipmapFilterMode")});
ROW("driver.texture-reference.bias-reads-back",
    check_reads_back(cuTexRefSetMipmapLevelBias, cuTexRefGetMipmapLevelBias, {1.5F, -0.5F}),
    .says = "cuTexRefGetMipmapLevelBias gives the bias that cuTexRefSetMipmapLevelBias set.",
    .sources = {reference("cuTexRefSetMipmapLevelBias"), reference("cuTexRefGetMipmapLevelBias")});
ROW("driver.texture-reference.clamps-read-back", check_clamps_read_back(),
    .says = "cuTexRefGetMipmapLevelClamp gives the least and the greatest level that "
            "cuTexRefSetMipmapLevelClamp set.",
    .sources = {reference("cuTexRefSetMipmapLevelClamp"),
                reference("cuTexRefGetMipmapLevelClamp")});
ROW("driver.texture-reference.anisotropy-reads-back",
    check_reads_back(cuTexRefSetMaxAnisotropy, cuTexRefGetMaxAnisotropy, {4U, 16U}),
    .says = "cuTexRefGetMaxAnisotropy gives the anisotropy that cuTexRefSetMaxAnisotropy set.",
    .sources = {reference("cuTexRefSetMaxAnisotropy"), reference("cuTexRefGetMaxAnisotropy")});
ROW("driver.texture-reference.border-colour-reads-back", check_border_reads_back(),
    .says = "cuTexRefGetBorderColor gives the four channels that cuTexRefSetBorderColor set, in "
            "their order.",
    .sources = {reference("cuTexRefSetBorderColor"), reference("cuTexRefGetBorderColor")});
ROW("driver.texture-reference.flags-read-back",
    check_reads_back(cuTexRefSetFlags, cuTexRefGetFlags,
                     {CU_TRSF_READ_AS_INTEGER | CU_TRSF_NORMALIZED_COORDINATES,
                      CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION, 0}),
    .says = "cuTexRefGetFlags gives the flags that cuTexRefSetFlags set last.",
    .sources = {reference("cuTexRefSetFlags"), reference("cuTexRefGetFlags")});

CLAIM("driver.texture-reference.two-dimensions-are-read",
      .says = "cuTexRefGetAddressMode fails for any dimension but 0 and 1.",
      .sources = {reference("cuTexRefGetAddressMode")},
      .errata = {
          {.kind = ErratumKind::implied,
           .correction = "The reference calls only 0 and 1 valid, but 2 is read too. 3 is refused.",
           .seen = {{"dimension 2", "CUDA_SUCCESS"}}}})
{
    const OwnedTextureReference loose = loose_texture_reference();
    for (const int dimension : {2, 3}) {
        variant(text("dimension ", dimension), [&] {
            CUaddress_mode mode{};
            check_any_error(cuTexRefGetAddressMode(&mode, loose, dimension));
        });
    }
}

CLAIM("driver.texture-reference.address-modes",
      .says = "cuTexRefSetAddressMode decides, for each dimension, what a fetch beyond the "
              "texture's edge reads.",
      .sources = {reference("cuTexRefSetAddressMode")}, .compiles = build_image_with_references)
{
    const ArraySampler sampler{CU_TRSF_NORMALIZED_COORDINATES};
    const auto check_reads = [&](CUaddress_mode mode, float past_the_right, float past_the_bottom) {
        variant(text(mode), [&] {
            sampler.address(mode, CU_TR_ADDRESS_MODE_CLAMP);
            CHECK(sampler->in_plane(1.3F, 1.1F) == past_the_right);
            sampler.address(CU_TR_ADDRESS_MODE_CLAMP, mode);
            CHECK(sampler->in_plane(1.3F, 1.1F) == past_the_bottom);
        });
    };
    check_reads(CU_TR_ADDRESS_MODE_WRAP, 6, 4);
    check_reads(CU_TR_ADDRESS_MODE_CLAMP, 8, 8);
    check_reads(CU_TR_ADDRESS_MODE_MIRROR, 7, 8);
    check_reads(CU_TR_ADDRESS_MODE_BORDER, 0, 0);
}

CLAIM("driver.texture-reference.plain-coordinates-are-clamped",
      .says = "Without normalized coordinates, a mode from cuTexRefSetAddressMode is refused or "
              "acts as the clamp mode.",
      .sources = {reference("cuTexRefSetAddressMode"), reference("cuTexRefSetArray")},
      .compiles = build_image_with_references,
      .errata = {{.kind = ErratumKind::implied,
                  .correction = "The reference calls only the clamp mode supported, but the border "
                                "mode works too. Wrapping and mirroring act as clamping.",
                  .seen = {{"CU_TR_ADDRESS_MODE_BORDER", "0"}}}})
{
    const ArraySampler sampler{0};
    for (const CUaddress_mode mode :
         {CU_TR_ADDRESS_MODE_WRAP, CU_TR_ADDRESS_MODE_MIRROR, CU_TR_ADDRESS_MODE_BORDER}) {
        variant(text(mode), [&] {
            sampler.address(CU_TR_ADDRESS_MODE_CLAMP, CU_TR_ADDRESS_MODE_CLAMP);
            observe("result", cuTexRefSetAddressMode(sampler.plane(), 0, mode));
            CHECK(sampler->in_plane(5.5F, 0) == 4);
        });
    }
}

CLAIM("driver.texture-reference.border-colour",
      .says = "In the border mode, a fetch outside the texture gives the colour from "
              "cuTexRefSetBorderColor.",
      .sources = {reference("cuTexRefSetBorderColor")}, .compiles = build_image_with_references)
{
    const auto set_border = [](const ArraySampler& sampler, ReferenceTexels colour) {
        sampler.address(CU_TR_ADDRESS_MODE_BORDER, CU_TR_ADDRESS_MODE_BORDER);
        CHECK_SUCCEEDS(cuTexRefSetBorderColor(sampler.plane(), colour.data()));
    };
    variant("floats", [&] {
        const ArraySampler sampler{CU_TRSF_NORMALIZED_COORDINATES,
                                   array_for_reference(ReferenceTexels(32))};
        const ReferenceTexels colour{0.25F, 0.5F, 7, -1};
        set_border(sampler, colour);
        CHECK(sampler->run("from_plane", 2, 0) == colour);
    });
    variant("the bits of an integer", [&] {
        const ArraySampler sampler{
            CU_TRSF_NORMALIZED_COORDINATES | CU_TRSF_READ_AS_INTEGER,
            array_for_reference(ramp<unsigned>(8), CU_AD_FORMAT_UNSIGNED_INT32)};
        set_border(sampler, ReferenceTexels(4, std::bit_cast<float>(1'000'000'000U)));
        CHECK(sampler->integer_in_plane(2, 0) == 1'000'000'000U);
    });
}

CLAIM("driver.texture-reference.filter",
      .says = "cuTexRefSetFilterMode decides whether a fetch between two texels blends them or "
              "takes one.",
      .sources = {reference("cuTexRefSetFilterMode")}, .compiles = build_image_with_references)
{
    const ArraySampler sampler{0};
    const auto fetched_with = [&](CUfilter_mode filter) {
        CHECK_SUCCEEDS(cuTexRefSetFilterMode(sampler.plane(), filter));
        return sampler->in_plane(1.25F, 0.5F);
    };
    variant("linear", [&] { CHECK(fetched_with(CU_TR_FILTER_MODE_LINEAR) == 1.75F); });
    variant("point", [&] { CHECK(fetched_with(CU_TR_FILTER_MODE_POINT) == 2); });
}

CLAIM("driver.texture-reference.linear-memory-ignores-sampling",
      .says = "The filter, the address mode and the anisotropy change nothing that is read from "
              "memory which cuTexRefSetAddress bound.",
      .sources = {reference("cuTexRefSetAddress"), reference("cuTexRefSetFilterMode"),
                  reference("cuTexRefSetAddressMode"), reference("cuTexRefSetMaxAnisotropy")},
      .compiles = build_image_with_references)
{
    const DeviceArray<float> memory{ramp<float>(8)};
    const ModuleWithReferences kernels;
    CHECK_SUCCEEDS(
        cuTexRefSetAddress(nullptr, kernels.line(), driver_address(memory), 4 * sizeof(float)));
    const float outside = kernels.in_line(5);
    CHECK_SUCCEEDS(cuTexRefSetFilterMode(kernels.line(), CU_TR_FILTER_MODE_LINEAR));
    CHECK_SUCCEEDS(cuTexRefSetAddressMode(kernels.line(), 0, CU_TR_ADDRESS_MODE_MIRROR));
    CHECK_SUCCEEDS(cuTexRefSetMaxAnisotropy(kernels.line(), 4));
    CHECK(kernels.in_line(2) == 3);
    CHECK(kernels.in_line(5) == outside);
}

CLAIM("driver.texture-reference.normalized-coordinates",
      .says = "With CU_TRSF_NORMALIZED_COORDINATES from cuTexRefSetFlags, the coordinates from 0 "
              "to 1 span the array.",
      .sources = {reference("cuTexRefSetFlags")}, .compiles = build_image_with_references)
{
    variant("with it", [] {
        CHECK(ArraySampler { CU_TRSF_NORMALIZED_COORDINATES } -> in_plane(0.6F, 0.6F) == 7);
    });
    variant("without it", [] { CHECK(ArraySampler{0} -> in_plane(0.6F, 0.6F) == 1); });
}

CLAIM("driver.texture-reference.integers",
      .says = "A fetch scales integers to between 0 and 1, unless they have 32 bits or "
              "cuTexRefSetFlags has set CU_TRSF_READ_AS_INTEGER.",
      .sources = {reference("cuTexRefSetFlags")}, .compiles = build_image_with_references)
{
    variant("by default",
            [] { CHECK(ArraySampler { 0, array_of_bytes(255) } -> in_plane(0, 0) == 1); });
    variant("with the flag", [] {
        CHECK(ArraySampler { CU_TRSF_READ_AS_INTEGER, array_of_bytes(255) }
              -> integer_in_plane(0, 0) == 255);
    });
    variant("32 bits", [] {
        const ArraySampler sampler{
            0, array_for_reference(ramp<unsigned>(8), CU_AD_FORMAT_UNSIGNED_INT32)};
        CHECK(sampler->integer_in_plane(1, 1) == 6);
    });
}

CLAIM("driver.texture-reference.srgb",
      .says =
          "With CU_TRSF_SRGB from cuTexRefSetFlags, a fetch converts colours from sRGB to linear.",
      .sources = {reference("cuTexRefSetFlags"), reference_type("CU_TRSF_SRGB")},
      .remark = "The result must be within 0.005 of the standard curve.",
      .compiles = build_image_with_references)
{
    const float linear = std::pow(((128.0F / 255) + 0.055F) / 1.055F, 2.4F);
    CHECK(std::abs(ArraySampler { CU_TRSF_SRGB, array_of_bytes(128, 4) } -> in_plane(0, 0) -
                   linear) < 0.005F);
}

CLAIM("driver.texture-reference.mipmap-filter",
      .says = "cuTexRefSetMipmapFilterMode decides whether a fetch between two levels blends them "
              "or takes the nearer.",
      .sources = {reference("cuTexRefSetMipmapFilterMode")},
      .compiles = build_image_with_references)
{
    const MipmapSampler sampler;
    const auto fetched_with = [&](CUfilter_mode filter) {
        CHECK_SUCCEEDS(cuTexRefSetMipmapFilterMode(sampler.plane(), filter));
        return sampler.at({0.25F, 1.75F});
    };
    variant("linear", [&] {
        CHECK(fetched_with(CU_TR_FILTER_MODE_LINEAR) == ReferenceTexels{12.5F, 27.5F});
    });
    variant("point",
            [&] { CHECK(fetched_with(CU_TR_FILTER_MODE_POINT) == ReferenceTexels{10, 30}); });
}

CLAIM("driver.texture-reference.mipmap-bias",
      .says = "The bias from cuTexRefSetMipmapLevelBias is added to the level that a fetch names.",
      .sources = {reference("cuTexRefSetMipmapLevelBias")}, .compiles = build_image_with_references)
{
    const MipmapSampler sampler;
    CHECK_SUCCEEDS(cuTexRefSetMipmapLevelBias(sampler.plane(), 1));
    CHECK(sampler.at({0, 1}) == ReferenceTexels{20, 30});
    CHECK_SUCCEEDS(cuTexRefSetMipmapLevelBias(sampler.plane(), -1));
    CHECK(sampler.at({1, 2}) == ReferenceTexels{10, 20});
}

CLAIM("driver.texture-reference.mipmap-clamps",
      .says = "cuTexRefSetMipmapLevelClamp bounds the level that a fetch reads.",
      .sources = {reference("cuTexRefSetMipmapLevelClamp")},
      .compiles = build_image_with_references)
{
    const MipmapSampler sampler;
    CHECK_SUCCEEDS(cuTexRefSetMipmapLevelClamp(sampler.plane(), 1, 2));
    CHECK(sampler.at({0, 2}) == ReferenceTexels{20, 30});
    CHECK_SUCCEEDS(cuTexRefSetMipmapLevelClamp(sampler.plane(), 0, 1));
    CHECK(sampler.at({0, 2}) == ReferenceTexels{10, 20});
}

CLAIM("driver.texture-reference.array-ignores-mipmap-settings",
      .says = "The mipmap's filter, bias and clamps change nothing that is read from an array "
              "which cuTexRefSetArray bound.",
      .sources = {reference("cuTexRefSetArray"), reference("cuTexRefSetMipmapFilterMode"),
                  reference("cuTexRefSetMipmapLevelBias"),
                  reference("cuTexRefSetMipmapLevelClamp")},
      .compiles = build_image_with_references)
{
    const ArraySampler sampler{0};
    CHECK_SUCCEEDS(cuTexRefSetMipmapFilterMode(sampler.plane(), CU_TR_FILTER_MODE_LINEAR));
    CHECK_SUCCEEDS(cuTexRefSetMipmapLevelBias(sampler.plane(), 1.5F));
    CHECK_SUCCEEDS(cuTexRefSetMipmapLevelClamp(sampler.plane(), 1, 2));
    CHECK(sampler->in_plane(1, 1) == 6);
}
