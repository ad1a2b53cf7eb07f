#include "../fixture.hpp"

#include <cmath>
#include <csignal>

namespace {

/// Gives 1, 2, 3, …: after the warm-up, 3 to 17.
std::function<double()> counter()
{
    return [count = 0.0]() mutable { return ++count; };
}

Compilation exits_with_seven()
{
    return build_program("int main() { return 7; }");
}

} // namespace

FIXTURE("kit.measures")
{
    const Samples rising = measure("rising", "m", counter());
    variant("above", [&] { CHECK(rising > 4.5); });
    variant("below", [&] { CHECK(rising < 4.5); });
    variant("straddles", [&] { CHECK(rising > 10.0); });
    variant("about", [&] { CHECK(rising == within_percent(60, 10)); });
    variant("not about", [&] { CHECK(rising == between(20, 30)); });
    variant("interleaved", [] {
        std::string order;
        const auto [slow, fast] = measure("m", {{"slow", [&] { return order += 's', 2.0; }},
                                                {"fast", [&] { return order += 'f', 6.0; }}});
        CHECK(order.starts_with("sfsfsf"));
        CHECK(ratio(fast, slow) == between(3, 3));
    });
    variant("timed", [] { CHECK(gigabytes_per_second(1'000'000, [] { sleep_for(1ms); }) <= 1); });
    variant("few rounds", [] {
        CHECK(measure("m", {{"rising", counter()}}, few_rounds)[0].values().size() == 9U);
    });
    variant("not finite", [] { measure("nothing", "m", [] { return HUGE_VAL; }); });
}

FIXTURE("kit.plots")
{
    const Samples rising = measure("rising", "m", counter());
    Curve curve{"curve"};
    curve.add(KiB, rising);
    plot_curves("Curves", "m", {curve});
    plot_bars("Bars", {rising});
    plot_timeline("Timeline", {{"a", "copy", 0, 1}, {"b", "copy", 1, 2}, {"a", "kernel", 1, 4}});
    CHECK(rising > 1.0);
}

CLAIM(
    "kit.programs", .says = "A fixture.", .sources = {observed("the harness's tests")},
    .kind = Kind::host, .compiles = [] { exits_with_seven(); })
{
    variant("alone", [] { CHECK(run_program(exits_with_seven()).ending == "exit 7"); });
    variant("under a tool",
            [] { CHECK(run_program(exits_with_seven(), {"nice"}).ending == "exit 7"); });
    variant("without the tool", [] { run_program(exits_with_seven(), {"no-such-tool"}); });
}

FIXTURE("kit.children")
{
    variant("prints", [] {
        const ChildRun run = run_in_child(
            {{"GREETING", "hello"}},
            [](int number, bool flag) {
                std::puts(text(std::getenv("GREETING"), number, flag).c_str());
            },
            -7, true);
        CHECK(run.lines == Lines{"hello-7true"});
        CHECK(run.ending == "exit 0");
    });
    variant("crashes",
            [] { CHECK(run_in_child([] { std::raise(SIGSEGV); }).ending == "SIGSEGV"); });
    variant("set-up fails", [] { run_in_child([] { MUST(cudaErrorInvalidValue); }); });
    variant("unsupported", [] { run_in_child([] { unsupported_unless(false, "more"); }); });
    variant("inconclusive", [] { run_in_child([] { inconclusive("unsure"); }); });
    variant("captured", [] { CHECK(printed_by([] { std::puts("a\nb"); }) == Lines{"a", "b"}); });
    variant("so far", [] {
        const Lines all = printed_by([] {
            CHECK(printed_so_far().empty());
            std::puts("a");
            CHECK(printed_so_far() == Lines{"a"});
            std::puts("b");
        });
        CHECK(all == Lines{"a", "b"});
    });
}

CLAIM("kit.compiles", .says = "A fixture.", .sources = {observed("the harness's tests")},
      .kind = Kind::compile)
{
    const auto try_out = [](const char* construct, const char* control, const char* diagnostic) {
        CHECK(try_compiling({.code = "__device__ int x = @;",
                             .construct = construct,
                             .control = control,
                             .diagnostic = diagnostic,
                             .flags = {"-ptx"}}) == Nvcc::rejects);
    };
    variant("rejected", [&] { try_out("y", "1", "\"y\" is undefined"); });
    variant("accepted", [&] { try_out("1", "1", "anything"); });
    variant("another diagnostic", [&] { try_out("y", "1", "too many arguments"); });
    variant("broken control", [&] { try_out("y", "y", "undefined"); });
    variant("output", [] {
        CHECK(find_in(compile("__device__ int x = 1;", {"-ptx"}).output, R"(x = (\d+))") == "1");
    });
}

FIXTURE("kit.compiles-unannounced")
{
    CHECK(compile("int never_recorded;").answer == Nvcc::accepts);
}

CLAIM("kit.hides-folders", .says = "A fixture.", .sources = {observed("the harness's tests")},
      .kind = Kind::compile)
{
    const Compilation failed =
        compile("#line 7 \"/home/someone/a.cpp\"\n#error no", {"-c"}, "b.cpp");
    CHECK(find_in(failed.messages, R"(\S*a\.cpp:7)") == "a.cpp:7");
}

FIXTURE("kit.runs-undisturbed")
{
    CHECK(std::getenv("CUDA_LAUNCH_BLOCKING") == nullptr);
}
