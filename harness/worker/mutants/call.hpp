#pragma once

#include "worker/mutants/signature.hpp"

#include <cuda.h>
#include <driver_types.h>

#include <array>
#include <atomic>
#include <span>
#include <stdexcept>
#include <type_traits>
#include <utility>

namespace cuconform::mutants {

struct Mutation;

/// A function of the real cudart or libcuda.
class Function {
public:
    explicit Function(const char* declaration);

    [[nodiscard]] const Signature& signature() const { return signature_; }
    [[nodiscard]] void* address() const { return address_; }

    /// What the layer has worked out for one run of a claim, so that a call costs it nanoseconds.
    struct Memo {
        std::atomic<unsigned> run{};
        const Mutation* mutation{};
        std::atomic<int> traced_code{};
        bool may_need_clean_up{};
        bool releases{};
    };

    [[nodiscard]] Memo& memo() const { return memo_; }

private:
    mutable Memo memo_;
    Signature signature_;
    void* address_;
};

/// A call on its way to CUDA, whose arguments and result a mutant may change.
class Call {
public:
    using Invoker = void (*)(void* function, void* const* arguments, void* result);

    Call(const Function& function, std::span<void* const> arguments, void* result, Invoker invoker)
        : function_{&function}, arguments_{arguments}, result_{result}, invoker_{invoker}
    {
    }

    [[nodiscard]] const Function& function() const { return *function_; }
    [[nodiscard]] const Signature& signature() const { return function_->signature(); }

    template <class Type>
    [[nodiscard]] Type& argument(std::size_t position) const
    {
        return *static_cast<Type*>(arguments_[position]);
    }

    /// The argument that Signature::find finds.
    template <class Type>
    [[nodiscard]] Type& argument(std::string_view type, std::string_view name = "") const
    {
        if (const auto position = signature().find(type, name)) {
            return argument<Type>(*position);
        }
        throw std::logic_error{"a mutant asked for an argument that its function lacks"};
    }

    /// What the caller will get, if the function returns a code. It starts as cudaSuccess. The
    /// two APIs number their codes alike, so a CUresult is held as the runtime's code too.
    [[nodiscard]] cudaError_t& code() const { return *static_cast<cudaError_t*>(result_); }

    /// Makes the real call, with the arguments as they now are.
    void proceed() const { invoker_(function_->address(), arguments_.data(), result_); }

    template <class Type>
    void proceed_with_zero(std::string_view type, std::string_view name = "") const
    {
        argument<Type>(type, name) = Type{};
        proceed();
    }

    /// Passes a changed copy of the struct that an argument points to, and leaves the caller's.
    template <class Struct, class Change>
    void proceed_with_changed(std::string_view type, Change change) const
    {
        auto& pointer = argument<const Struct*>(type);
        const Struct* const original = pointer;
        Struct copy = original != nullptr ? *original : Struct{};
        change(copy);
        pointer = original != nullptr ? &copy : nullptr;
        proceed();
        pointer = original;
    }

private:
    const Function* function_;
    std::span<void* const> arguments_;
    void* result_;
    Invoker invoker_;
};

/// Traces the call, and makes it as the order says: broken or not.
void dispatch(const Call& call);

template <class Result>
using Held = std::conditional_t<std::is_same_v<Result, CUresult>, cudaError_t, Result>;

template <class Result, class... Parameters>
void invoke(void* function, [[maybe_unused]] void* const* arguments, void* result)
{
    [&]<std::size_t... position>(std::index_sequence<position...>) {
        *static_cast<Held<Result>*>(result) =
            static_cast<Held<Result>>(reinterpret_cast<Result (*)(Parameters...)>(function)(
                *static_cast<Parameters*>(arguments[position])...));
    }(std::index_sequence_for<Parameters...>{});
}

/// The body of each generated wrapper.
template <class Result, class... Parameters>
Result intercept(const Function& function, Parameters... arguments)
{
    Held<Result> result{};
    const std::array<void*, sizeof...(Parameters)> addresses{static_cast<void*>(&arguments)...};
    dispatch({function, addresses, static_cast<void*>(&result), invoke<Result, Parameters...>});
    return static_cast<Result>(result);
}

} // namespace cuconform::mutants
