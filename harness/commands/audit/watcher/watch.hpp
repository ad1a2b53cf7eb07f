// `audit --run` puts this before a page's program, which may be as old as C++11.

#include <cuda_runtime_api.h>

namespace cuconform_watch {

struct Site {
    const char* call;
    const char* file;
    int line;
};

/// `Site{…}, cudaFree(p);` sees the code that `cudaFree(p);` drops. Other types pass it by.
void operator,(const Site& site, cudaError_t dropped);

/// `status = Site{…} | cudaFree(p);` sees a code that is stored and never read.
cudaError_t operator|(const Site& site, cudaError_t stored);

template <class Other>
Other operator|(const Site& /*site*/, Other value)
{
    return value;
}

/// `Launch{Site{…}}, kernel<<<1, 1>>>();` looks at the last error on both sides of the launch.
class Launch {
public:
    explicit Launch(const Site& site);
    Launch(const Launch&) = delete;
    Launch& operator=(const Launch&) = delete;
    Launch(Launch&&) = delete;
    Launch& operator=(Launch&&) = delete;
    ~Launch();

private:
    Site site_;
    cudaError_t before_;
};

} // namespace cuconform_watch
