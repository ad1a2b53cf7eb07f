#include "texture_references.hpp"

namespace {

CUresult bind_array(CUtexref reference, CUarray array)
{
    return cuTexRefSetArray(reference, array, CU_TRSA_OVERRIDE_FORMAT);
}

enum class Binding : std::uint8_t { array, mipmap, line, rows };

/// A loose reference, with one thing of each kind to bind it to.
class Bindable {
public:
    void bind(Binding to) const
    {
        switch (to) {
        case Binding::array:
            CHECK_SUCCEEDS(bind_array(reference_, array_));
            break;
        case Binding::mipmap:
            CHECK_SUCCEEDS(cuTexRefSetMipmappedArray(reference_, mipmap_, CU_TRSA_OVERRIDE_FORMAT));
            break;
        case Binding::line:
            CHECK_SUCCEEDS(bind_reference_to_line(reference_, memory_));
            break;
        case Binding::rows:
            CHECK_SUCCEEDS(bind_reference_to_rows(reference_, memory_));
            break;
        }
    }

    /// Asks the getter for that kind of binding, which must give what is bound, or else fail.
    void check_getter(Binding kind, bool is_bound) const
    {
        CUarray array = nullptr;
        CUmipmappedArray mipmap = nullptr;
        CUdeviceptr address = 0;
        CUresult result{};
        if (kind == Binding::array) {
            result = cuTexRefGetArray(&array, reference_);
        } else if (kind == Binding::mipmap) {
            result = cuTexRefGetMipmappedArray(&mipmap, reference_);
        } else {
            result = cuTexRefGetAddress(&address, reference_);
        }
        CHECK(result == (is_bound ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE));
        if (is_bound) {
            const bool gives_it = array == array_.get() || mipmap == mipmap_.get() ||
                                  address == driver_address(memory_);
            CHECK(gives_it);
        }
    }

private:
    DeviceArray<float> memory_ = DeviceArray<float>(256);
    OwnedDriverArray array_ = array_for_reference();
    OwnedReferenceMipmap mipmap_ = mipmap_for_reference();
    OwnedTextureReference reference_ = loose_texture_reference();
};

void check_getter_follows(Binding kind)
{
    const Bindable reference;
    reference.bind(kind);
    reference.check_getter(kind, true);
}

void check_nothing_is_bound()
{
    const Bindable reference;
    variant("an array", [&] { reference.check_getter(Binding::array, false); });
    variant("a mipmap", [&] { reference.check_getter(Binding::mipmap, false); });
    variant("an address", [&] { reference.check_getter(Binding::line, false); });
}

void check_supersedes(Binding later)
{
    const Bindable reference;
    const auto check_after = [&](const char* name, Binding earlier) {
        if (earlier == later || (earlier == Binding::line && later == Binding::rows)) {
            return; // one getter serves both
        }
        variant(name, [&] {
            {
                const Unbroken set_up;
                reference.bind(earlier);
            }
            reference.bind(later);
            reference.check_getter(later, true);
            reference.check_getter(earlier, false);
        });
    };
    check_after("after an array", Binding::array);
    check_after("after a mipmap", Binding::mipmap);
    check_after("after linear memory", Binding::line);
}

} // namespace

CLAIM("driver.texture-reference.by-name",
      .says = "cuModuleGetTexRef gives the texture reference that the module's kernels read under "
              "that name.",
      .sources = {reference("cuModuleGetTexRef")}, .compiles = build_image_with_references)
{
    const OwnedDriverArray array = array_for_reference();
    const ModuleWithReferences kernels;
    CUtexref plane = nullptr;
    CHECK_SUCCEEDS(cuModuleGetTexRef(&plane, kernels.module(), "plane"));
    CHECK(plane != nullptr);
    if (plane != nullptr) {
        MUST(bind_array(plane, array));
        CHECK(kernels.in_plane(1, 1) == 6);
    }
}

CLAIM(
    "driver.texture-reference.not-found",
    .says =
        "cuModuleGetTexRef returns CUDA_ERROR_NOT_FOUND unless a texture reference has that name.",
    .sources = {reference("cuModuleGetTexRef")}, .compiles = build_image_with_references)
{
    const OwnedModule module = driver_module_from(image_with_references());
    CUtexref found = nullptr;
    variant("an unknown name", [&] {
        CHECK_FAILS(cuModuleGetTexRef(&found, module, "absent"), CUDA_ERROR_NOT_FOUND);
    });
    variant("a surface reference", [&] {
        CHECK_FAILS(cuModuleGetTexRef(&found, module, "surface"), CUDA_ERROR_NOT_FOUND);
    });
}

CLAIM("driver.texture-reference.create",
      .says = "Each texture reference from cuTexRefCreate starts unbound, and cuTexRefGetArray "
              "follows it apart from the others.",
      .sources = {reference("cuTexRefCreate"), reference("cuTexRefGetArray")})
{
    const OwnedDriverArray array = array_for_reference();
    const OwnedTextureReference first = loose_texture_reference();
    MUST(bind_array(first, array));
    const OwnedTextureReference second = loose_texture_reference();
    CUarray bound = nullptr;
    CHECK_FAILS(cuTexRefGetArray(&bound, second), CUDA_ERROR_INVALID_VALUE);
    CHECK_SUCCEEDS(cuTexRefGetArray(&bound, first));
    CHECK(bound == array.get());
}

CLAIM("driver.texture-reference.destroy", .says = "cuTexRefDestroy frees a texture reference.",
      .sources = {reference("cuTexRefDestroy")},
      .remark = "Judged by the heap in use, which must fall by 16 bytes at least for each of 64.")
{
    std::vector<OwnedTextureReference> references(64);
    for (OwnedTextureReference& one : references) {
        MUST(cuTexRefCreate(one.put()));
    }
    const double before = host_heap_in_use();
    int failures = 0;
    for (OwnedTextureReference& one : references) {
        failures += cuTexRefDestroy(one.release()) == CUDA_SUCCESS ? 0 : 1;
    }
    const bool has_fallen = host_heap_in_use() <= before - (16 * 64);
    CHECK(failures == 0);
    CHECK(has_fallen);
}

CLAIM("driver.texture-reference.reads-array",
      .says = "A kernel reads the array that cuTexRefSetArray bound last to its texture reference.",
      .sources = {reference("cuTexRefSetArray")}, .compiles = build_image_with_references)
{
    const OwnedDriverArray first = array_for_reference();
    const OwnedDriverArray second = array_for_reference(ramp<float>(8, 101));
    const ModuleWithReferences kernels;
    CHECK_SUCCEEDS(bind_array(kernels.plane(), first));
    CHECK(kernels.in_plane(3, 0) == 4);
    CHECK(kernels.in_plane(1, 1) == 6);
    CHECK_SUCCEEDS(bind_array(kernels.plane(), second));
    CHECK(kernels.in_plane(1, 1) == 106);
}

CLAIM("driver.texture-reference.reads-mipmap",
      .says =
          "A kernel reads each level of the mipmapped array that cuTexRefSetMipmappedArray bound.",
      .sources = {reference("cuTexRefSetMipmappedArray")}, .compiles = build_image_with_references)
{
    const OwnedReferenceMipmap mipmap = mipmap_for_reference();
    const ModuleWithReferences kernels;
    bind_every_level(kernels.plane(), mipmap);
    CHECK(ReferenceTexels{kernels.at_level(0), kernels.at_level(1), kernels.at_level(2)} ==
          ReferenceTexels{10, 20, 30});
}

CLAIM(
    "driver.texture-reference.must-override-format",
    .says = "cuTexRefSetArray and cuTexRefSetMipmappedArray fail without CU_TRSA_OVERRIDE_FORMAT.",
    .sources = {reference("cuTexRefSetArray"), reference("cuTexRefSetMipmappedArray")},
    .errata = {{.kind = ErratumKind::implied,
                .cause = "reference-rules-unchecked",
                .correction = "The reference demands the flag, but both calls succeed without it.",
                .seen = {{"an array", "CUDA_SUCCESS"}, {"a mipmap", "CUDA_SUCCESS"}}}})
{
    const OwnedDriverArray array = array_for_reference();
    const OwnedReferenceMipmap mipmap = mipmap_for_reference();
    const OwnedTextureReference loose = loose_texture_reference();
    variant("an array", [&] { check_any_error(cuTexRefSetArray(loose, array, 0)); });
    variant("a mipmap", [&] { check_any_error(cuTexRefSetMipmappedArray(loose, mipmap, 0)); });
}

CLAIM("driver.texture-reference.format-of-array",
      .says = "cuTexRefGetFormat gives the format and the channels of the array that "
              "cuTexRefSetArray bound, or either alone.",
      .sources = {reference("cuTexRefGetFormat"), reference("cuTexRefSetArray")})
{
    const OwnedDriverArray array =
        array_for_reference(std::vector<std::int16_t>(16), CU_AD_FORMAT_SIGNED_INT16);
    const OwnedTextureReference loose = loose_texture_reference();
    CHECK_SUCCEEDS(bind_array(loose, array));
    variant("the format", [&] {
        CUarray_format format = CU_AD_FORMAT_HALF;
        CHECK_SUCCEEDS(cuTexRefGetFormat(&format, nullptr, loose));
        CHECK(format == CU_AD_FORMAT_SIGNED_INT16);
    });
    variant("the channels", [&] {
        int channels = 0;
        CHECK_SUCCEEDS(cuTexRefGetFormat(nullptr, &channels, loose));
        CHECK(channels == 2);
    });
}

TABLE(.remark = "The reference comes from cuTexRefCreate.");
ROW("driver.texture-reference.bound-array", check_getter_follows(Binding::array),
    .says = "cuTexRefGetArray gives the array that cuTexRefSetArray bound.",
    .sources = {reference("cuTexRefGetArray"), reference("cuTexRefSetArray")});
ROW("driver.texture-reference.bound-mipmap", check_getter_follows(Binding::mipmap),
    .says = "cuTexRefGetMipmappedArray gives what cuTexRefSetMipmappedArray bound.",
    .sources = {reference("cuTexRefGetMipmappedArray"), reference("cuTexRefSetMipmappedArray")});
ROW("driver.texture-reference.bound-address", check_getter_follows(Binding::line),
    .says = "cuTexRefGetAddress gives the address that cuTexRefSetAddress bound.",
    .sources = {reference("cuTexRefGetAddress"), reference("cuTexRefSetAddress")});
ROW("driver.texture-reference.nothing-bound", check_nothing_is_bound(),
    .says = "cuTexRefGetArray, cuTexRefGetMipmappedArray and cuTexRefGetAddress return "
            "CUDA_ERROR_INVALID_VALUE for a reference that was never bound.",
    .sources = {reference("cuTexRefGetArray"), reference("cuTexRefGetMipmappedArray"),
                reference("cuTexRefGetAddress")});
ROW("driver.texture-reference.array-supersedes", check_supersedes(Binding::array),
    .says = "cuTexRefSetArray ends a reference's binding to memory of another kind.",
    .sources = {reference("cuTexRefSetArray")});
ROW("driver.texture-reference.mipmap-supersedes", check_supersedes(Binding::mipmap),
    .says = "cuTexRefSetMipmappedArray ends a reference's binding to memory of another kind.",
    .sources = {reference("cuTexRefSetMipmappedArray")});
ROW("driver.texture-reference.address-supersedes", check_supersedes(Binding::line),
    .says = "cuTexRefSetAddress ends a reference's binding to an array or a mipmap.",
    .sources = {reference("cuTexRefSetAddress")});
ROW("driver.texture-reference.rows-supersede", check_supersedes(Binding::rows),
    .says = "cuTexRefSetAddress2D ends a reference's binding to an array or a mipmap.",
    .sources = {reference("cuTexRefSetAddress2D")});
