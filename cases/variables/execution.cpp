#include "kit/kit.hpp"

// A claim here that calls setenv has a process of its own, in which CUDA has not started yet.
namespace {

/// Fails a call that the guide itself gives as an example of what is logged.
ChildRun child_that_logs_to(const std::string& destination)
{
    return run_in_child({{"CUDA_LOG_FILE", destination}}, [] {
        std::size_t size = 1;
        MUST(cuInit(0));
        cuLogsDumpToMemory(nullptr, nullptr, &size, 0);
    });
}

bool has_logged_error(const std::string& output)
{
    return output.find("[CUDA][E]") != std::string::npos;
}

} // namespace

CLAIM("variables.launch-blocking",
      .says = "With CUDA_LAUNCH_BLOCKING=1, a launch returns only when its kernel has finished.",
      .sources = {guide("CUDA Environment Variables")}, .kind = Kind::own_process,
      .variables = one_queue())
{
    setenv("CUDA_LAUNCH_BLOCKING", CONTROL("1", "0"), 1);
    const Stream non_blocking{cudaStreamNonBlocking};
    const auto after_launch_into = [](cudaStream_t stream) {
        keep_busy(stream, 5ms);
        return cudaStreamQuery(stream);
    };
    variant("the default stream", [&] { CHECK(after_launch_into(nullptr) == cudaSuccess); });
    variant("a non-blocking stream",
            [&] { CHECK(after_launch_into(non_blocking) == cudaSuccess); });
}

CLAIM(
    "variables.scale-launch-queues",
    .says = "CUDA_SCALE_LAUNCH_QUEUES=0.25x makes a launch block when fewer are pending.",
    .sources = {guide("CUDA Environment Variables")}, .kind = Kind::own_process,
    .needs = {driver_cuda >= "12.8"},
    .remark = "About 1,000 fit by default, so 512 are tried. Older drivers may lack the variable.")
{
    setenv("CUDA_SCALE_LAUNCH_QUEUES", CONTROL("0.25x", "1x"), 1);
    const DeviceValue<int> count;
    const KernelCall add_one = adding(count, 1);
    add_one.queue();
    const Gate gate;
    const auto launch_many = [&] {
        for (int launch = 0; launch < 512; ++launch) {
            add_one.queue();
        }
    };
    CHECK(gate.while_closed(launch_many) == Call::blocks);
}

CLAIM("variables.log-file",
      .says = "CUDA_LOG_FILE sends messages about failed calls to stdout, to stderr or to a file.",
      .sources = {guide("Error Log Management")}, .kind = Kind::own_process,
      .needs = {driver_cuda >= "12.9"}, .shares_gpu = true)
{
    variant("stdout", [] { CHECK(has_logged_error(text(child_that_logs_to("stdout").lines))); });
    variant("stderr", [] {
        CHECK(has_logged_error(child_that_logs_to(CONTROL("stderr", "stdout")).errors));
    });
    variant("a file", [] {
        const ScratchFolder folder;
        child_that_logs_to(folder.path() + "/log");
        CHECK(has_logged_error(whole_file(folder.path() + "/log")));
    });
}
