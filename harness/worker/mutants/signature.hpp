#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cuconform::mutants {

struct Parameter {
    std::string type{}; ///< spaced as "const void**"
    std::string name{};
};

/// A function of either API as its header declares it.
class Signature {
public:
    /// Takes such text as "cudaError_t cudaFree(void *devPtr)".
    explicit Signature(std::string_view declaration);

    /// What cudart or libcuda exports, such as cudaMemcpy_ptds.
    [[nodiscard]] const std::string& symbol() const { return symbol_; }

    /// What the reference calls it, such as cudaMemcpy.
    [[nodiscard]] const std::string& name() const { return name_; }

    [[nodiscard]] const std::string& result() const { return result_; }
    [[nodiscard]] const std::vector<Parameter>& parameters() const { return parameters_; }

    [[nodiscard]] bool is_of_driver() const { return is_of_driver_; }
    [[nodiscard]] bool returns_code() const { return returns_code_; }
    [[nodiscard]] bool is_one_of(std::initializer_list<std::string_view> names) const;
    [[nodiscard]] bool name_has(std::initializer_list<std::string_view> parts) const;

    /// The position of the first parameter of this type, and of this name if one is given.
    /// A runtime type such as cudaStream_t also finds its twin in the driver API.
    [[nodiscard]] std::optional<std::size_t> find(std::string_view type,
                                                  std::string_view name = "") const;

private:
    std::string symbol_;
    std::string name_;
    std::string result_;
    std::vector<Parameter> parameters_;
    bool is_of_driver_{};
    bool returns_code_{};
};

} // namespace cuconform::mutants
