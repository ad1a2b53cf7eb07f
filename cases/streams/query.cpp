#include "kit/kit.hpp"

#include <bit>

CLAIM("streams.query-not-ready",
      .says = "cudaStreamQuery returns cudaErrorNotReady while the stream has work pending.",
      .sources = {reference("cudaStreamQuery"), tutorial::basics("CUDA的流与事件")}, .quick = true)
{
    variant("a created stream", [] {
        const Stream stream;
        const Gate gate{stream};
        CHECK(cudaStreamQuery(stream) == cudaErrorNotReady);
    });
    variant("the default stream", [] {
        const Gate gate;
        CHECK(cudaStreamQuery(nullptr) == cudaErrorNotReady);
    });
}

CLAIM("streams.query-success",
      .says = "cudaStreamQuery returns cudaSuccess once the stream's work is done.",
      .sources = {reference("cudaStreamQuery"), tutorial::basics("CUDA的流与事件")})
{
    variant("never used", [] { CHECK(cudaStreamQuery(Stream{}) == cudaSuccess); });
    variant("after its work", [] {
        const Stream stream;
        keep_busy(stream, 1ms);
        MUST(cudaStreamSynchronize(stream));
        CHECK(cudaStreamQuery(stream) == cudaSuccess);
    });
    variant("while another stream is busy", [] {
        const Stream idle;
        const Stream busy;
        const Gate gate{busy};
        const Call call = gate.while_closed([&] { CHECK(cudaStreamQuery(idle) == cudaSuccess); });
        CHECK(call == Call::returns);
    });
}

CLAIM("streams.query-reports-errors",
      .says = "cudaStreamQuery returns some other code when the stream's work has failed.",
      .sources = {tutorial::basics("CUDA的流与事件")}, .about = {"cudaStreamQuery"},
      .kind = Kind::fault)
{
    const auto program = [](std::uintptr_t address) {
        const Stream stream;
        store_on_device(std::bit_cast<int*>(address), 1, stream);
        cudaError_t answer = cudaErrorNotReady;
        while (answer == cudaErrorNotReady) {
            answer = cudaStreamQuery(stream);
        }
        std::puts(describe(answer).c_str());
    };
    const Lines lines =
        run_in_child(program, std::bit_cast<std::uintptr_t>(illegal_address())).lines;
    REQUIRE(lines.size() == 1);
    const std::string& answer = lines.front();
    CHECK(answer != "cudaSuccess");
    observe("after an illegal address", answer);
}

CLAIM("streams.not-ready-is-no-error",
      .says = "The cudaErrorNotReady of cudaStreamQuery does not become the thread's last error.",
      .sources = {reference("cudaStreamQuery"), reference_type("cudaErrorNotReady")},
      .remark = "The reference implies this: it says that the code is not really an error.")
{
    const Stream stream;
    const Gate gate{stream};
    CHECK(cudaStreamQuery(stream) == cudaErrorNotReady);
    CHECK(cudaGetLastError() == cudaSuccess);
}
