#include "../fixture.hpp"

CLAIM("kit.cites", .says = "A fixture.",
      .sources = {reference("cudaStreamQuery"),
                  reference("cudaMemcpyAsync"),
                  reference("cuCtxGetLimit"),
                  reference_type("cudaOccupancyMaxPotentialBlockSize"),
                  reference_type("cudaMemcpyKind"),
                  reference_type("cudaSuccess"),
                  reference_type("cudaStreamNonBlocking"),
                  reference_type("cudaStreamCallback_t"),
                  reference_type("cudaDeviceProp"),
                  reference_type("cudaLaunchConfig_t"),
                  reference_type("CUstream"),
                  reference_type("CUDA_SUCCESS"),
                  reference_type("cudaNoSuchType"),
                  reference_section("API synchronization behavior"),
                  reference_section("No such page"),
                  math_reference("sincosf"),
                  math_reference("hsqrt"),
                  guide("16-Bit Floating-Point Textures"),
                  guide("atomicAdd()"),
                  ptx_isa("Data Movement and Conversion Instructions: st.async"),
                  tutorial::notes("A heading")},
      .kind = Kind::host)
{
    CHECK(reference("cuInit").title == "CUDA Driver API reference");
}
