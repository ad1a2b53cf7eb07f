#include "kit/kit.hpp"
#include "kit/math/accuracy.hpp"

#include <cfenv>

namespace {

/// What the kernel reads and writes for one input. It converts nothing, since a flag could change
/// that.
struct MathSlot {
    std::array<double, 4> wide{}; ///< x, y, z and the result
    std::array<float, 4> narrow{};
    int expression{};
};

const std::vector<std::string>& float_expressions()
{
    static const std::vector<std::string> all{"x * y",
                                              "x / y",
                                              "1 / x",
                                              "sqrtf(x)",
                                              "x * y + z",
                                              "__fmul_rn(x, y) + z",
                                              "fmaf(x, y, z)",
                                              "__fdiv_rn(x, y)",
                                              "fdividef(x, y)",
                                              "sinf(x)",
                                              "cosf(x)",
                                              "tanf(x)",
                                              "logf(x)",
                                              "log2f(x)",
                                              "log10f(x)",
                                              "expf(x)",
                                              "exp10f(x)",
                                              "powf(x, y)",
                                              "__fdividef(x, y)",
                                              "__sinf(x)",
                                              "__cosf(x)",
                                              "__tanf(x)",
                                              "__logf(x)",
                                              "__log2f(x)",
                                              "__log10f(x)",
                                              "__expf(x)",
                                              "__exp10f(x)",
                                              "__powf(x, y)"};
    return all;
}

const std::vector<std::string>& double_expressions()
{
    static const std::vector<std::string> all{"x * y", "x / y", "sqrt(x)", "x * y + z"};
    return all;
}

/// Each case loads its own operands, so that no two share a product.
std::string cases_for(const char* type, const char* array,
                      const std::vector<std::string>& expressions, int first)
{
    std::string cases;
    for (const std::string& expression : expressions) {
        cases += text("    case ", first++, ": { ", type, " x = s.", array, "[0], y = s.", array,
                      "[1], z = s.", array, "[2]; s.", array, "[3] = ", expression, "; break; }\n");
    }
    return cases;
}

constexpr int first_double_case = 100;

Compilation built_with(const std::string& flag)
{
    const std::string source =
        text("struct Slot { double wide[4]; float narrow[4]; int expression; };\n"
             "extern \"C\" __global__ void kernel(volatile Slot* slots)\n{\n"
             "    volatile Slot& s = slots[blockIdx.x * blockDim.x + threadIdx.x];\n"
             "    switch (s.expression) {\n",
             cases_for("float", "narrow", float_expressions(), 0),
             cases_for("double", "wide", double_expressions(), first_double_case), "    }\n}\n");
    return library_for_all_gpus(source, flag.empty() ? Flags{"-w"} : Flags{"-w", flag});
}

Implementation expression_in(const Compilation& image, const std::string& expression,
                             bool is_double = false)
{
    const std::vector<std::string>& known = is_double ? double_expressions() : float_expressions();
    const auto place = std::ranges::find(known, expression);
    REQUIRE((place != known.end()));
    const int number =
        static_cast<int>(place - known.begin()) + (is_double ? first_double_case : 0);
    const auto results_for = [=](const std::vector<Operands>& inputs) {
        constexpr unsigned threads = 128;
        const auto blocks = static_cast<unsigned>((inputs.size() + threads - 1) / threads);
        std::vector<MathSlot> slots(std::size_t{blocks} * threads);
        std::ranges::transform(inputs, slots.begin(), [&](const Operands& a) {
            return MathSlot{
                {a.x, a.y, a.z},
                {static_cast<float>(a.x), static_cast<float>(a.y), static_cast<float>(a.z)},
                number};
        });
        const DeviceArray<MathSlot> on_gpu{slots};
        MUST(run_image(image, reinterpret_cast<int*>(on_gpu.data()), blocks, threads));
        slots = on_gpu.read();
        std::vector<double> results(inputs.size());
        for (std::size_t index = 0; index < results.size(); ++index) {
            results[index] = is_double ? slots[index].wide[3] : slots[index].narrow[3];
        }
        return results;
    };
    return {text(is_double ? "double " : "", expression),
            is_double ? ptx::RealFormat{11, 52} : ptx::RealFormat{8, 23}, results_for};
}

Implementation expression_with(const std::string& flag, const std::string& expression,
                               bool is_double = false)
{
    Implementation function = expression_in(built_with(flag), expression, is_double);
    function.name += flag.empty() ? "" : " with " + flag;
    return function;
}

void check_against(const Implementation& function, const TrueValue& truth,
                   const Tolerance& tolerance)
{
    check_accuracy(function, operands_for(truth.takes, function.format), truth, tolerance);
}

double flushed(double value)
{
    return std::abs(value) < 0x1p-126 ? std::copysign(0.0, value) : value;
}

/// Products just below the smallest normal are left out: no source says whether those round first.
void check_flushing(const std::string& flag)
{
    const Implementation product = expression_with(flag, "x * y");
    std::vector<Operands> inputs = operands_for(Takes::xy, product.format);
    std::erase_if(inputs, [](const Operands& a) {
        return std::abs(std::abs(a.x * a.y) - 0x1p-126) < 0x1p-149;
    });
    const auto truth = [](const Operands& a) {
        return static_cast<long double>(flushed(flushed(a.x) * flushed(a.y)));
    };
    check_accuracy(product, inputs, {Takes::xy, truth}, exactly());
}

template <class Real>
TrueValue rounded_twice()
{
    return {Takes::xyz, [](const Operands& a) {
                const int mode = std::fegetround();
                std::fesetround(
                    FE_TONEAREST); // the product is rounded as on the GPU, whatever the sum's mode
                const volatile Real x = static_cast<Real>(a.x);
                const volatile Real product = x * static_cast<Real>(a.y);
                std::fesetround(mode);
                return static_cast<long double>(product + a.z);
            }};
}

void check_replacements()
{
    const std::vector<Operands> all = operands_for(Takes::xy, {8, 23});
    const std::vector<Operands> inputs{all.begin(), all.begin() + 1024};
    const Compilation with_flag = built_with(CONTROL("--use_fast_math", "-ftz=true"));
    const Compilation with_intrinsics = built_with("-ftz=true");
    for (const std::string& call : float_expressions()) {
        if (std::ranges::count(float_expressions(), "__" + call) == 0) {
            continue;
        }
        const std::vector<double> plain = expression_in(with_flag, call).results_for(inputs);
        const std::vector<double> fast =
            expression_in(with_intrinsics, "__" + call).results_for(inputs);
        const auto bits = [](double value) { return plain_bits(value, {8, 23}); };
        variant(call, [&] { CHECK(std::ranges::equal(plain, fast, {}, bits, bits)); });
    }
}

void build_with_each_flag()
{
    for (const char* flag : {"", "-ftz=true", "-prec-div=false", "-prec-sqrt=false", "-fmad=false",
                             "--use_fast_math"}) {
        built_with(flag);
    }
}

} // namespace

TABLE(.sources = {guide("Standard Functions")}, .compiles = build_with_each_flag,
      .shares_gpu = true);
ROW("math.flags.default.subnormals",
    check_against(expression_with("", "x * y"), true_value("x * y"), exactly()),
    .says = "By default a product of floats is correctly rounded, with subnormal inputs and "
            "results kept.");
ROW("math.flags.default.division",
    check_against(expression_with("", "x / y"), true_value("x / y"), exactly()),
    .says = "By default a quotient of floats is correctly rounded.");
ROW("math.flags.default.contraction",
    check_against(expression_with("", "x * y + z"), true_value("fma"), exactly()),
    .says = "By default x * y + z is one fused operation.");
ROW("math.flags.default.rounded-product",
    check_against(expression_with("", "__fmul_rn(x, y) + z"), rounded_twice<float>(), exactly()),
    .says = "A product from __fmul_rn is never fused with the sum that follows.");
ROW("math.flags.ftz.floats", check_flushing("-ftz=true"),
    .says =
        "With -ftz=true, subnormal floats are zeros of the same sign, as inputs and as results.");
ROW("math.flags.ftz.doubles",
    check_against(expression_with("-ftz=true", "x * y", true), true_value("x * y"), exactly()),
    .says = "With -ftz=true, doubles keep their subnormals.");
ROW("math.flags.prec-div.quotient",
    check_against(expression_with("-prec-div=false", "x / y"), true_value("x / y"), ulps(2)),
    .says = "With -prec-div=false, a quotient of floats is within 2 ulps, over the whole range.");
ROW("math.flags.prec-div.reciprocal",
    check_against(expression_with("-prec-div=false", "1 / x"), true_value("1 / x"), ulps(1)),
    .says =
        "With -prec-div=false, the reciprocal of a float is within 1 ulp, over the whole range.");
ROW("math.flags.prec-div.intrinsic",
    check_against(expression_with("-prec-div=false", "__fdiv_rn(x, y)"), true_value("x / y"),
                  exactly()),
    .says = "With -prec-div=false, __fdiv_rn is still correctly rounded.");
ROW("math.flags.prec-sqrt.root",
    check_against(expression_with("-prec-sqrt=false", "sqrtf(x)"), true_value("sqrt"), ulps(1)),
    .says = "With -prec-sqrt=false, sqrtf is within 1 ulp.");
ROW("math.flags.fmad.floats",
    check_against(expression_with("-fmad=false", "x * y + z"), rounded_twice<float>(), exactly()),
    .says = "With -fmad=false, a product of floats is rounded before it is added.");
ROW("math.flags.fmad.doubles",
    check_against(expression_with("-fmad=false", "x * y + z", true), rounded_twice<double>(),
                  exactly()),
    .says = "With -fmad=false, a product of doubles is rounded before it is added.");
ROW("math.flags.fmad.explicit",
    check_against(expression_with("-fmad=false", "fmaf(x, y, z)"), true_value("fma"), exactly()),
    .says = "With -fmad=false, fmaf still rounds once.");
ROW("math.flags.fast-math.replaces", check_replacements(),
    .says =
        "With --use_fast_math, each function that has a fast intrinsic gives the bits of that.");
ROW("math.flags.fast-math.flushes", check_flushing("--use_fast_math"),
    .says = "With --use_fast_math, subnormal floats are zeros of the same sign, as inputs and as "
            "results.");
ROW("math.flags.fast-math.double-quotient",
    check_against(expression_with("--use_fast_math", "x / y", true), true_value("x / y"),
                  exactly()),
    .says = "With --use_fast_math, a quotient of doubles is still correctly rounded.");
ROW("math.flags.fast-math.double-root",
    check_against(expression_with("--use_fast_math", "sqrt(x)", true), true_value("sqrt"),
                  exactly()),
    .says = "With --use_fast_math, the square root of a double is still correctly rounded.");
