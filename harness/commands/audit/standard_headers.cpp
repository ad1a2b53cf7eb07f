#include "commands/audit/standard_headers.hpp"

#include "base/text/strings.hpp"

#include <array>

namespace cuconform::audit {

std::string_view standard_header_of(std::string_view name)
{
    struct Header {
        std::string_view file;
        std::string_view names;
    };
    static constexpr auto headers = std::to_array<Header>({
        {"algorithm", "sort fill fill_n copy generate transform for_each max_element min_element "
                      "reverse equal all_of"},
        {"array", "array"},
        {"assert.h", "assert"},
        {"atomic", "atomic"},
        {"chrono", "chrono"},
        {"complex", "complex"},
        {"cooperative_groups.h", "cooperative_groups"},
        {"cuda.h", "CUresult CUdevice CUcontext CUdeviceptr CUDA_SUCCESS CUDA_VERSION cuInit"},
        {"cuda_bf16.h", "__nv_bfloat16 __float2bfloat16"},
        {"cuda_fp16.h", "half half2 __half __half2 __float2half __half2float"},
        {"cuda_profiler_api.h", "cudaProfilerStart cudaProfilerStop"},
        {"float.h", "FLT_MAX FLT_MIN FLT_EPSILON DBL_MAX DBL_MIN DBL_EPSILON"},
        {"fstream", "ifstream ofstream fstream"},
        {"functional", "function"},
        {"iomanip", "setw setprecision setfill"},
        {"iostream", "cout cerr cin endl ostream"},
        {"limits", "numeric_limits"},
        {"map", "map"},
        {"memory", "unique_ptr shared_ptr make_unique make_shared"},
        {"mutex", "mutex lock_guard"},
        {"numeric", "accumulate iota inner_product partial_sum"},
        {"random", "mt19937 random_device default_random_engine normal_distribution "
                   "uniform_int_distribution uniform_real_distribution"},
        {"set", "set"},
        {"sstream", "stringstream ostringstream istringstream"},
        {"stdexcept", "runtime_error invalid_argument out_of_range"},
        {"stdint.h", "int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t uintptr_t"},
        {"stdio.h", "printf fprintf sprintf snprintf puts putchar getchar scanf fopen fflush "
                    "perror FILE stdout stderr"},
        {"stdlib.h",
         "malloc calloc free exit atoi atof rand srand RAND_MAX EXIT_SUCCESS EXIT_FAILURE"},
        {"string", "string to_string stoi"},
        {"string.h", "memcpy memset memcmp strcmp strcpy strlen"},
        {"sys/time.h", "gettimeofday timeval"},
        {"thread", "thread this_thread"},
        {"unistd.h", "sleep usleep"},
        {"unordered_map", "unordered_map"},
        {"vector", "vector"},
    });
    for (const auto& [file, names] : headers) {
        if (is_one_of(name, names)) {
            return file;
        }
    }
    return "";
}

} // namespace cuconform::audit
