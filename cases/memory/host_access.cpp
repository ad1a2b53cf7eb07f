#include "kit/kit.hpp"

CLAIM("memory.host-reads-device-pointer",
      .says = "Host code can read cudaMalloc memory through its pointer, as the last listing does.",
      .sources = {tutorial::memory_model("3.内存数据拷贝和锁页内存")}, .about = {"cudaMalloc"},
      .kind = Kind::own_process, .variables = one_queue(),
      .remark = "The listing prints an element of device memory from the host. The output that "
                "the page shows lacks that line.",
      .errata = {{.kind = ErratumKind::documentation,
                  .correction = "A cudaMalloc address is not mapped for the CPU, so reading it "
                                "kills the process. Copy the data back with cudaMemcpy, or "
                                "allocate it with cudaMallocManaged.",
                  .seen = {{"default", "SIGSEGV"}}}},
      .shares_gpu = true)
{
    const ChildRun run = run_in_child([] {
        constexpr std::size_t bytes = 100 * sizeof(int);
        OwnedDeviceMemory device;
        MUST(cudaMalloc(device.put(), bytes));
        MUST(cudaMemcpy(device, ramp(100).data(), bytes, cudaMemcpyHostToDevice));
        synchronize();
        std::puts("reading");
        std::fflush(stdout);
        std::printf("%d\n", static_cast<const int*>(device.get())[2]);
    });
    REQUIRE(run.lines.size() > 0);
    REQUIRE(run.lines.front() == "reading");
    CHECK(run.ending == "exit 0");
    if (run.ending == "exit 0") {
        CHECK(run.lines.back() == "3");
    }
}

CLAIM("memory.global-open-to-host", .says = "Both CPU and GPU can read and write global memory.",
      .sources = {tutorial::basics("global memory：全局存储器")}, .about = {"cudaMemcpy"},
      .remark = "The CPU does so through the runtime's copies, as in the tutorial's listings. For "
                "a plain pointer, see memory.host-reads-device-pointer.")
{
    const DeviceArray<int> global(2);
    std::vector<int> host{1, 2};
    MUST(cudaMemcpy(global, host.data(), global.bytes(), cudaMemcpyHostToDevice));
    store_on_device(global + 1, 20);
    MUST(cudaMemcpy(host.data(), global, global.bytes(), cudaMemcpyDeviceToHost));
    CHECK(host == std::vector{1, 20});
}
