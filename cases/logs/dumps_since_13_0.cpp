#include "log.hpp"

namespace {

constexpr std::size_t log_capacity = 25'600;

/// Asks the driver, so that a claim about a dump does not rest on cudaLogsCurrent.
cudaLogIterator end_of_log()
{
    cudaLogIterator end = 0;
    MUST(cuLogsCurrent(&end, 0));
    return end;
}

std::string dump_to_memory(cudaLogIterator* from, std::size_t size = log_capacity)
{
    std::vector<char> buffer(2 * log_capacity); // some drivers write more than `size`
    MUST(cudaLogsDumpToMemory(from, buffer.data(), &size, 0));
    return buffer.data();
}

std::string dump_to_file(cudaLogIterator* from)
{
    const ScratchFolder folder;
    const std::string path = folder.path() + "/log";
    MUST(cudaLogsDumpToFile(from, path.c_str(), 0));
    return whole_file(path);
}

void with_each_dump(const std::function<void(std::string (*dump)(cudaLogIterator*))>& check)
{
    variant("to memory",
            [&] { check([](cudaLogIterator* from) { return dump_to_memory(from); }); });
    variant("to a file", [&] { check(dump_to_file); });
}

/// The first line that is no entry of the log, without its numbers; empty if there is none.
std::string note_in(const std::string& dump)
{
    for (std::string line : lines_of(dump)) {
        if (line.find("][CUDA][E]") == std::string::npos) {
            std::erase_if(line, [](char each) { return std::isdigit(each) != 0; });
            return line;
        }
    }
    return "";
}

} // namespace

CLAIM("logs.current-is-the-end",
      .says = "A dump from the place that cudaLogsCurrent gave holds the later messages only.",
      .sources = {reference("cudaLogsCurrent")}, .needs = {toolkit >= "13.0"})
{
    cudaLogIterator place = end_of_log();
    log_error_about(2001);
    MUST(cudaLogsCurrent(&place, 0));
    log_error_about(2002);
    const std::string dump = dump_to_memory(&place);
    CHECK(log_mentions(dump, 2001) == false);
    CHECK(log_mentions(dump, 2002));
}

CLAIM(
    "logs.dump-advances",
    .says = "A dump moves its iterator past the messages that it wrote, so the next repeats none.",
    .sources = {reference("cudaLogsDumpToMemory"), reference("cudaLogsDumpToFile")},
    .needs = {toolkit >= "13.0"})
{
    with_each_dump([](auto dump) {
        cudaLogIterator place = end_of_log();
        log_error_about(2001);
        CHECK(log_mentions(dump(&place), 2001));
        log_error_about(2002);
        const std::string next = dump(&place);
        CHECK(log_mentions(next, 2001) == false);
        CHECK(log_mentions(next, 2002));
    });
}

CLAIM("logs.null-iterator-dumps-all",
      .says = "Without an iterator, a dump holds all messages, also those that were dumped before.",
      .sources = {reference("cudaLogsDumpToMemory"), reference("cudaLogsDumpToFile")},
      .needs = {toolkit >= "13.0"})
{
    with_each_dump([](auto dump) {
        cudaLogIterator place = end_of_log();
        log_error_about(2003);
        dump(&place);
        log_error_about(2004);
        const std::string all = dump(nullptr);
        CHECK(log_mentions(all, 2003));
        CHECK(log_mentions(all, 2004));
    });
}

CLAIM("logs.dump-size",
      .says =
          "cudaLogsDumpToMemory writes its messages as lines of one terminated string, and gives "
          "that string's length.",
      .sources = {reference("cudaLogsDumpToMemory")}, .needs = {toolkit >= "13.0"})
{
    cudaLogIterator place = end_of_log();
    log_error_about(2001);
    log_error_about(2002);
    std::string buffer(log_capacity, '*');
    std::size_t size = buffer.size();
    MUST(cudaLogsDumpToMemory(&place, buffer.data(), &size, 0));
    const std::string dump = buffer.substr(0, buffer.find('\0'));
    CHECK(size == dump.size());
    CHECK(log_mentions(dump, 2002));
    CHECK(lines_of(dump).size() >= 2);
}

CLAIM("logs.nothing-to-dump",
      .says = "With no new message, cudaLogsDumpToMemory succeeds and gives a size of 0.",
      .sources = {reference("cudaLogsDumpToMemory")}, .needs = {toolkit >= "13.0"})
{
    log_error_about(2001);
    cudaLogIterator place = end_of_log();
    std::string buffer(log_capacity, '*');
    std::size_t size = buffer.size();
    CHECK(cleared(cudaLogsDumpToMemory(&place, buffer.data(), &size, 0)) == cudaSuccess);
    CHECK(size == 0);
    observe("the buffer is terminated", buffer.front() == '\0');
}

CLAIM("logs.no-room-for-a-message",
      .says =
          "If the buffer can hold no message, cudaLogsDumpToMemory returns cudaErrorInvalidValue "
          "and a size of 0.",
      .sources = {reference("cudaLogsDumpToMemory")}, .needs = {toolkit >= "13.0"})
{
    cudaLogIterator place = end_of_log();
    log_error_about(2001);
    std::string buffer(log_capacity, '*');
    std::size_t size = 8;
    CHECK(cleared(cudaLogsDumpToMemory(&place, buffer.data(), &size, 0)) == cudaErrorInvalidValue);
    CHECK(size == 0);
}

CLAIM("logs.short-buffer-keeps-newest",
      .says = "If the buffer cannot hold all messages, cudaLogsDumpToMemory fills it with a note "
              "and the newest ones that fit.",
      .sources = {reference("cudaLogsDumpToMemory")}, .kind = Kind::own_process,
      .needs = {toolkit >= "13.0"}, .variables = one_queue(),
      .remark = "How much is written depends on what the log held before, so the longest of 50 "
                "dumps is judged.",
      .errata = {{.kind = ErratumKind::fault,
                  .cause = "log-overruns-buffer",
                  .correction = "cudaLogsDumpToMemory can write past the end of its buffer. Given "
                                "1024 bytes, it wrote a string of more than 1024 characters.",
                  .seen = {{"within the buffer"}}}},
      .shares_gpu = true)
{
    std::string dump;
    for (int round = 0; round < 50; ++round) {
        cudaLogIterator place = end_of_log();
        for (unsigned threads = 2001; threads <= 2021; ++threads) {
            log_error_about(threads);
        }
        dump = std::ranges::max(dump, dump_to_memory(&place, KiB), {}, std::ranges::size);
    }
    evidence("the dump", dump);
    variant("within the buffer", [&] { CHECK(dump.size() < KiB); });
    variant("the note", [&] { CHECK(note_in(dump.substr(0, dump.find('\n'))) != ""); });
    variant("the oldest", [&] { CHECK(log_mentions(dump, 2001) == false); });
    variant("the newest", [&] { CHECK(log_mentions(dump, 2021)); });
}

CLAIM("logs.oldest-are-overwritten",
      .says = "The log keeps its last 100 entries, and a dump that has lost older ones says so.",
      .sources = {reference("cudaLogsDumpToMemory"), reference("cudaLogsDumpToFile"),
                  guide("Error Log Management")},
      .needs = {toolkit >= "13.0"})
{
    const cudaLogIterator start = end_of_log();
    for (unsigned threads = 2001; threads <= 2101; ++threads) {
        log_error_about(threads);
    }
    with_each_dump([&](auto dump) {
        cudaLogIterator place = start;
        const std::string kept = dump(&place);
        evidence("the start of the dump", kept.substr(0, 512));
        CHECK(log_mentions(kept, 2001) == false);
        CHECK(log_mentions(kept, 2101));
        CHECK(lines_of(kept).size() == 101);
        CHECK(note_in(kept) != "");
    });
}

CLAIM("logs.flags-must-be-zero",
      .says = "The log functions refuse flags other than 0 with cudaErrorInvalidValue.",
      .sources = {reference("cudaLogsCurrent"), reference("cudaLogsDumpToMemory"),
                  reference("cudaLogsDumpToFile")},
      .needs = {toolkit >= "13.0"},
      .errata = {{.kind = ErratumKind::implied,
                  .cause = "log-flags-unchecked",
                  .correction = "The reference only implies a refusal: it says that the flags must "
                                "be 0, and lists the code. All three functions accept flags of 1.",
                  .seen = {{"cudaLogsCurrent", "cudaSuccess"},
                           {"cudaLogsDumpToMemory", "cudaSuccess"},
                           {"cudaLogsDumpToFile", "cudaSuccess"}}}})
{
    const auto check_refused = [](const char* name, cudaError_t result) {
        variant(name, [&] { CHECK(cleared(result) == cudaErrorInvalidValue); });
    };
    cudaLogIterator place = end_of_log();
    std::vector<char> buffer(log_capacity);
    std::size_t size = buffer.size();
    check_refused("cudaLogsCurrent", cudaLogsCurrent(&place, 1));
    check_refused("cudaLogsDumpToMemory", cudaLogsDumpToMemory(&place, buffer.data(), &size, 1));
    check_refused("cudaLogsDumpToFile", cudaLogsDumpToFile(&place, "/dev/null", 1));
}

CLAIM("logs.entry-format",
      .says =
          "A log entry starts with the time, thread, source, severity and API function, each in "
          "brackets.",
      .sources = {guide("Error Log Management")}, .about = {"cudaLogsDumpToMemory"},
      .needs = {toolkit >= "13.0"},
      .errata = {{.kind = ErratumKind::documentation,
                  .correction = "An entry has only the first four fields. The function is named by "
                                "a second entry, which gives the code that it returned. The guide "
                                "for toolkit 13.4 drops the fifth field.",
                  .seen = {{"the API function", "false"}}}})
{
    cudaLogIterator place = end_of_log();
    log_error_about(2001);
    const std::string dump = dump_to_memory(&place);
    evidence("the dump", dump);
    const auto starts_with = [&](const std::string& pattern) {
        return !find_in(dump, "^" + pattern).empty();
    };
    const std::string four_fields = R"(\[\d+:\d+:[\d.]+\]\[\d+\]\[CUDA\]\[E\])";
    variant("up to the severity", [&] { CHECK(starts_with(four_fields)); });
    variant("the API function", [&] { CHECK(starts_with(four_fields + R"(\[cu\w+\])")); });
}
