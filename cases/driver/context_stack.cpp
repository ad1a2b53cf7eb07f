#include "context_state.hpp"

namespace {

std::string name_of(CUcontext context)
{
    if (context == nullptr) {
        return "none";
    }
    if (context == runtimes_primary_context()) {
        return "primary";
    }
    return context == spare_context() ? "spare" : "another";
}

/// The thread's stack after `change`, which finds `before` there. Both are from the bottom up.
Lines stack_after(const std::vector<CUcontext>& before, const std::function<void()>& change)
{
    const Finally restore = same_context_afterwards();
    pop_every_context();
    for (CUcontext context : before) {
        const Unbroken set_up;
        MUST(cuCtxPushCurrent(context));
    }
    change();
    Lines names;
    for (CUcontext context : pop_every_context()) {
        names.insert(names.begin(), name_of(context));
    }
    return names;
}

CUcontext owner_of(CUdeviceptr address)
{
    return OUTPUT_OF(CUcontext, cuPointerGetAttribute(static_cast<void*>(&out),
                                                      CU_POINTER_ATTRIBUTE_CONTEXT, address));
}

} // namespace

CLAIM(
    "driver.context.push",
    .says = "cuCtxPushCurrent puts a context on top of the thread's stack, and keeps those below.",
    .sources = {reference("cuCtxPushCurrent")})
{
    auto* const primary = current_context();
    const auto push = [spare = spare_context()] { CHECK_SUCCEEDS(cuCtxPushCurrent(spare)); };
    variant("on an empty stack", [&] { CHECK(stack_after({}, push) == Lines{"spare"}); });
    variant("on another context",
            [&] { CHECK(stack_after({primary}, push) == Lines{"primary", "spare"}); });
    variant("when it lies lower in the stack", [&] {
        CHECK(stack_after({spare_context(), primary}, push) == Lines{"spare", "primary", "spare"});
    });
}

CLAIM("driver.context.push-the-current",
      .says = "cuCtxPushCurrent takes the context that is current already, and stacks it again.",
      .sources = {reference("cuCtxPushCurrent"),
                  reference_type("CUDA_ERROR_CONTEXT_ALREADY_CURRENT")})
{
    auto* const primary = current_context();
    const auto push = [&] { CHECK_SUCCEEDS(cuCtxPushCurrent(primary)); };
    CHECK(stack_after({primary}, push) == Lines{"primary", "primary"});
}

CLAIM("driver.context.push-directs-calls",
      .says = "After cuCtxPushCurrent, what either API makes belongs to the context that was "
              "pushed.",
      .sources = {reference("cuCtxPushCurrent"),
                  reference_section("Interactions with the CUDA Driver API")})
{
    const Finally restore = same_context_afterwards();
    MUST(cuCtxPushCurrent(spare_context()));
    variant("the driver's memory", [] {
        OwnedDriverMemory memory;
        MUST(cuMemAlloc(memory.put(), 4));
        CHECK(name_of(owner_of(memory)) == "spare");
    });
    variant("the runtime's stream", [] {
        const Stream stream;
        CHECK(name_of(OUTPUT_OF(CUcontext, cuStreamGetCtx(stream, &out))) == "spare");
    });
}

CLAIM("driver.context.pop",
      .says = "cuCtxPopCurrent hands back the current context, and makes the one below it current.",
      .sources = {reference("cuCtxPopCurrent")})
{
    const auto pop = [] {
        CUcontext popped = nullptr;
        CHECK_SUCCEEDS(cuCtxPopCurrent(&popped));
        CHECK(name_of(popped) == "spare");
    };
    variant("one of two", [&] {
        CHECK(stack_after({current_context(), spare_context()}, pop) == Lines{"primary"});
    });
    variant("the only one", [&] { CHECK(stack_after({spare_context()}, pop) == Lines{}); });
}

CLAIM("driver.context.moves-between-threads",
      .says = "A context that one thread has popped can be made current in another with "
              "cuCtxPushCurrent, and brings its settings along.",
      .sources = {reference("cuCtxPushCurrent")})
{
    auto* const spare = spare_context();
    const auto prefer = [&](CUfunc_cache preference) {
        const InContext current{spare};
        return cuCtxSetCacheConfig(preference);
    };
    const Finally restore{[&] { prefer(CU_FUNC_CACHE_PREFER_NONE); }};
    MUST(prefer(CU_FUNC_CACHE_PREFER_SHARED));
    CUfunc_cache preference = CU_FUNC_CACHE_PREFER_NONE;
    const CUresult result = in_another_thread([&] {
        const Finally unbind{[] { pop_every_context(); }};
        MUST(cuCtxPushCurrent(spare));
        return cuCtxGetCacheConfig(&preference);
    });
    CHECK(result == CUDA_SUCCESS);
    CHECK(preference == CU_FUNC_CACHE_PREFER_SHARED);
}

CLAIM("driver.context.set-current",
      .says = "cuCtxSetCurrent replaces the top of the thread's stack, or binds the context where "
              "the stack is empty.",
      .sources = {reference("cuCtxSetCurrent")})
{
    auto* const primary = current_context();
    const auto set = [spare = spare_context()] { CHECK_SUCCEEDS(cuCtxSetCurrent(spare)); };
    variant("an empty stack", [&] { CHECK(stack_after({}, set) == Lines{"spare"}); });
    variant("a stack of one", [&] { CHECK(stack_after({primary}, set) == Lines{"spare"}); });
    variant("a stack of two",
            [&] { CHECK(stack_after({primary, primary}, set) == Lines{"primary", "spare"}); });
}

CLAIM("driver.context.set-null-pops",
      .says = "cuCtxSetCurrent with null pops the top of the thread's stack, and succeeds on an "
              "empty one too.",
      .sources = {reference("cuCtxSetCurrent")})
{
    auto* const primary = current_context();
    const auto unbind = [] { CHECK_SUCCEEDS(cuCtxSetCurrent(nullptr)); };
    variant("an empty stack", [&] { CHECK(stack_after({}, unbind) == Lines{}); });
    variant("a stack of one", [&] { CHECK(stack_after({primary}, unbind) == Lines{}); });
    variant("a stack of two",
            [&] { CHECK(stack_after({primary, spare_context()}, unbind) == Lines{"primary"}); });
}

CLAIM("driver.context.get-current",
      .says = "cuCtxGetCurrent gives the context on top of the thread's stack, or succeeds with "
              "null if the thread has none.",
      .sources = {reference("cuCtxGetCurrent")})
{
    const auto current_or = [](CUcontext unwritten) {
        MUST(cuCtxGetCurrent(&unwritten));
        return unwritten;
    };
    auto* const spare = spare_context();
    variant("the runtime's", [&] { CHECK(name_of(current_or(spare)) == "primary"); });
    variant("a pushed one", [&] {
        const InContext current{spare};
        CHECK(name_of(current_or(nullptr)) == "spare");
    });
    variant("a new thread", [&] {
        CHECK(name_of(in_another_thread([&] { return current_or(spare); })) == "none");
    });
}

CLAIM("driver.context.stack-is-per-thread",
      .says = "cuCtxSetCurrent changes the current context of the calling thread alone.",
      .sources = {reference("cuCtxSetCurrent")})
{
    const std::vector contexts{current_context(), spare_context()};
    std::vector<CUcontext> seen(2);
    const Lines own_stack = stack_after({contexts.front()}, [&] {
        in_threads(2, [&](unsigned thread) {
            MUST(cuCtxSetCurrent(contexts.at(thread)));
            seen.at(thread) = current_context();
        });
    });
    CHECK(name_of(seen.front()) == "primary");
    CHECK(name_of(seen.back()) == "spare");
    CHECK(own_stack == Lines{"primary"});
}

CLAIM("driver.context.set-device-replaces-top",
      .says = "cudaSetDevice puts the primary context in place of the one on top of the thread's "
              "stack, as cuCtxSetCurrent would.",
      .sources = {reference_section("Interactions with the CUDA Driver API")},
      .about = {"cudaSetDevice"})
{
    const auto choose = [] { CHECK_SUCCEEDS(cudaSetDevice(0)); };
    CHECK(stack_after({spare_context(), spare_context()}, choose) == Lines{"spare", "primary"});
}

CLAIM("driver.context.needs-a-current-one",
      .says = "cuCtxSynchronize, cuCtxPopCurrent and the other functions that act on the current "
              "context return CUDA_ERROR_INVALID_CONTEXT in a thread that has none.",
      .sources = {reference_type("CUDA_ERROR_INVALID_CONTEXT"), reference("cuCtxSynchronize"),
                  reference("cuCtxPopCurrent")})
{
    const Finally restore = same_context_afterwards();
    pop_every_context();
    const auto check_refused = [](const char* name, CUresult result) {
        variant(name, [&] { CHECK(result == CUDA_ERROR_INVALID_CONTEXT); });
    };
    CUcontext context = nullptr;
    CUdevice device = 0;
    unsigned number = 0;
    unsigned long long id = 0;
    std::size_t limit = 0;
    CUfunc_cache preference{};
    CUsharedconfig banks{};
    CUexecAffinityParam affinity{};
    check_refused("cuCtxSynchronize", cuCtxSynchronize());
    check_refused("cuCtxPopCurrent", cuCtxPopCurrent(&context));
    check_refused("cuCtxAttach", cuCtxAttach(&context, 0));
    check_refused("cuCtxGetDevice", cuCtxGetDevice(&device));
    check_refused("cuCtxGetId", cuCtxGetId(nullptr, &id));
    check_refused("cuCtxGetApiVersion", cuCtxGetApiVersion(nullptr, &number));
    check_refused("cuCtxGetFlags", cuCtxGetFlags(&number));
    check_refused("cuCtxSetFlags", cuCtxSetFlags(0));
    check_refused("cuCtxGetLimit", cuCtxGetLimit(&limit, CU_LIMIT_STACK_SIZE));
    check_refused("cuCtxSetLimit", cuCtxSetLimit(CU_LIMIT_STACK_SIZE, KiB));
    check_refused("cuCtxGetCacheConfig", cuCtxGetCacheConfig(&preference));
    check_refused("cuCtxSetCacheConfig", cuCtxSetCacheConfig(CU_FUNC_CACHE_PREFER_NONE));
    check_refused("cuCtxGetSharedMemConfig", cuCtxGetSharedMemConfig(&banks));
    check_refused("cuCtxSetSharedMemConfig",
                  cuCtxSetSharedMemConfig(CU_SHARED_MEM_CONFIG_DEFAULT_BANK_SIZE));
    check_refused("cuCtxGetExecAffinity",
                  cuCtxGetExecAffinity(&affinity, CU_EXEC_AFFINITY_TYPE_SM_COUNT));
}
