// The layer proper: it reads the order, writes the trace, and sends each call to a mutant or
// CUDA.
#include "kit/enum_names.hpp"
#include "kit/gpu/libcuda.hpp"
#include "kit/hooks.hpp"
#include "model/layer.hpp"
#include "worker/mutants/gpu/deferred_clean_up.hpp"
#include "worker/mutants/mutations.hpp"

#include <cuda_runtime_api.h>
#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <map>
#include <mutex>
#include <set>

namespace cuconform::mutants {
namespace {

namespace layer = model::layer;

/// How many scopes of the harness's or the layer's own calls this thread is in.
thread_local int own_scopes = 0;

/// The order for one run of one claim, and its trace.
class Session {
public:
    /// Never destroyed: the runtime may be called from a static destructor.
    static Session& current()
    {
        static auto* const session = new Session;
        return *session;
    }

    void begin()
    {
        const std::scoped_lock lock{mutex_};
        std::ifstream order{folder_ + layer::order_file};
        std::getline(order, function_);
        std::getline(order, change_);
        skipped_.clear();
        for (std::string variant; std::getline(order, variant);) {
            skipped_.insert(variant);
        }
        last_said_.clear();
        forget_calls();
        ++run_;
    }

    /// Brings it up to date with this run's order.
    Function::Memo& memo_of(const Function& function)
    {
        Function::Memo& memo = function.memo();
        if (memo.run == run_) {
            return memo;
        }
        const std::scoped_lock lock{mutex_};
        if (memo.run != run_) {
            const Signature& signature = function.signature();
            memo.mutation = signature.name() == function_ ? mutation_of(signature) : nullptr;
            memo.traced_code = -1;
            memo.may_need_clean_up = may_need_clean_up(signature);
            memo.releases = signature.name_has({"Free", "Destroy", "Unload", "Release"});
            memo.run = run_.load();
        }
        return memo;
    }

    bool has_mutant()
    {
        const std::scoped_lock lock{mutex_};
        return !function_.empty();
    }

    bool is_changed(std::string control)
    {
        std::ranges::replace(control, '\n', ' ');
        trace(std::string{layer::control_word} + ' ' + control);
        const std::scoped_lock lock{mutex_};
        return function_.empty() && control == change_;
    }

    bool is_skipped(const std::string& variant)
    {
        const std::scoped_lock lock{mutex_};
        return skipped_.contains(variant);
    }

    /// Says nothing if that is what it said last of the subject: a claim may poll.
    void trace(const std::string& subject, const std::string& detail = "")
    {
        const std::scoped_lock lock{mutex_};
        const std::string line = subject + detail + '\n';
        if (!folder_.empty() && std::exchange(last_said_[subject], line) != line) {
            std::ofstream{folder_ + layer::trace_file, std::ios::app} << line;
        }
    }

private:
    Session()
    {
        if (const char* folder = std::getenv(layer::folder_variable)) {
            folder_ = std::string{folder} + '/';
            begin(); // a child process is told of no claim
        }
    }

    const Mutation* mutation_of(const Signature& function)
    {
        for (const Mutation& mutation : mutations_of(function)) {
            if (mutation.name == change_) {
                mutation_ = mutation;
                return &mutation_;
            }
        }
        return nullptr;
    }

    std::atomic<unsigned> run_{1};
    Mutation mutation_;
    std::mutex mutex_;
    std::string folder_;
    std::string function_;
    std::string change_;
    std::set<std::string> skipped_;
    std::map<std::string, std::string> last_said_;
};

bool is_device_fault(cudaError_t code)
{
    return code == cudaErrorIllegalAddress || code == cudaErrorLaunchTimeout ||
           code == cudaErrorAssert ||
           (code >= cudaErrorHardwareStackError && code <= cudaErrorLaunchFailure);
}

std::string name_of_code(const Call& call)
{
    if (!call.signature().is_of_driver()) {
        return cudaGetErrorName(call.code());
    }
    const char* const name = kit::name_in_header(static_cast<CUresult>(call.code()));
    return name != nullptr ? name : std::to_string(call.code());
}

void make_unbroken(const Call& call, const Function::Memo& memo)
{
    if (!memo.may_need_clean_up || !clean_up_before(call)) {
        call.proceed();
    }
}

void dispatch_for_claim(const Call& call, Function::Memo& memo)
{
    if (memo.mutation != nullptr) {
        memo.mutation->apply(call);
    } else {
        make_unbroken(call, memo);
    }
    const Signature& function = call.signature();
    const int code = function.returns_code() ? call.code() : 0;
    if (memo.traced_code != code) {
        memo.traced_code = code;
        Session::current().trace(std::string{layer::call_word} + ' ' + function.name() + ' ',
                                 function.returns_code() ? name_of_code(call) : "");
    }
}

void begin_claim()
{
    Session::current().begin();
    Session::current().trace(layer::ready_word);
}

void end_claim()
{
    if (Session::current().has_mutant()) {
        ++own_scopes;
        clean_up_after_claim();
        --own_scopes;
    }
}

} // namespace

Function::Function(const char* declaration)
    : signature_{declaration},
      address_{signature_.is_of_driver() ? kit::detail::find_in_libcuda(signature_.symbol().c_str())
                                         : dlsym(RTLD_NEXT, signature_.symbol().c_str())}
{
}

void dispatch(const Call& call)
{
    Function::Memo& memo = Session::current().memo_of(call.function());
    if (memo.releases) {
        note_release();
    }
    if (own_scopes++ == 0) {
        dispatch_for_claim(call, memo);
    } else {
        make_unbroken(call, memo);
    }
    --own_scopes;
    if (call.signature().returns_code() && is_device_fault(call.code())) {
        Session::current().trace(layer::fault_word);
    }
}

extern "C" const kit::detail::Hooks cuconform_hooks{
    .begin_claim = begin_claim,
    .end_claim = end_claim,
    .count_own_calls = [](int change) { own_scopes += change; },
    .is_changed = [](const char* control) { return Session::current().is_changed(control); },
    .is_skipped = [](const char* variant) { return Session::current().is_skipped(variant); }};

} // namespace cuconform::mutants
