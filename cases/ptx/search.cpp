#include "kit/kit.hpp"

namespace {

/// So many modules would push the user's own out of the driver's cache. The JIT uses one core of a
/// process, so each search has its own.
std::map<std::string, std::string> without_cache()
{
    return {{"CUDA_CACHE_DISABLE", "1"}, *one_queue().begin()};
}

} // namespace

TABLE(.sources = {ptx_isa("Instructions")},
      .remark = "Wrong chains of a known family are set aside, since each has a claim of its own.",
      .shares_gpu = true);
ROW("ptx.ptxas.chains", check_chains(PtxCompiler::ptxas, ChainSet::quick),
    .says = "From ptxas, 6,000 chains of two or three instructions compute what the ISA says.",
    .compiles = assemble_chains);
ROW("ptx.ptxas.every-pair", check_chains(PtxCompiler::ptxas, ChainSet::every_pair),
    .says = "From ptxas, each instruction computes what the ISA says on the result of each other.",
    .compiles = assemble_chains, .thorough = true);
ROW("ptx.ptxas.many-seeds", check_chains(PtxCompiler::ptxas, ChainSet::many_seeds),
    .says = "From ptxas, 40,000 further chains compute what the ISA says.", .thorough = true);

ROW("ptx.jit.instructions", check_instructions_in_jit(),
    .says = "From the driver's JIT, each instruction alone computes what the ISA says.",
    .variables = without_cache());
ROW("ptx.jit.chains", check_chains(PtxCompiler::jit, ChainSet::quick),
    .says = "From the driver's JIT, 1,000 chains of two or three instructions compute what the ISA "
            "says.",
    .variables = without_cache());
ROW("ptx.jit.every-pair", check_chains(PtxCompiler::jit, ChainSet::every_pair),
    .says = "From the driver's JIT, each instruction computes what the ISA says on the result of "
            "each other.",
    .variables = without_cache(), .thorough = true);
ROW("ptx.jit.many-seeds", check_chains(PtxCompiler::jit, ChainSet::many_seeds),
    .says = "From the driver's JIT, 40,000 further chains compute what the ISA says.",
    .variables = without_cache(), .thorough = true);
