#include "kit/ptx/program.hpp"

#include "kit/describe.hpp"

#include <sstream>

namespace cuconform::kit::ptx {

int target_for(int architecture)
{
    for (const int target : {90, 80, 75}) {
        if (architecture >= target) {
            return target;
        }
    }
    return 70;
}

std::string module_opening(int architecture)
{
    // Every driver that runs toolkit 12 knows this version.
    return text(".version 8.0\n.target sm_", target_for(architecture), "\n.address_size 64\n");
}

std::string module_of(const Program& program, int architecture)
{
    std::string code = module_opening(architecture) +
                       ".visible .entry kernel(.param .u64 memory)\n{\n"
                       ".reg .b64 %0; ld.param.u64 %0, [memory]; cvta.to.global.u64 %0, %0;\n";
    for (const std::string& line : program.lines) {
        code += line + '\n';
    }
    return code + "ret;\n}\n";
}

std::string reproducer_of(const Program& program, int architecture)
{
    std::string words;
    for (const Bits word : program.memory) {
        words += (words.empty() ? "" : ", ") + hexadecimal(word);
    }
    std::string lines;
    for (const std::string& line : program.lines) {
        lines += (lines.empty() ? "" : "\"\n                 \"") + line;
    }
    const std::string expected = hexadecimal(program.expected);
    return text("// nvcc -arch=sm_", architecture, " wrong.cu && ./a.out\n#include <cstdio>\n",
                "__managed__ unsigned long long v[]{", words, "};\n",
                "__global__ void kernel(unsigned long long* v) {\n", "    asm volatile(\"{", lines,
                "}\" :: \"l\"(v) : \"memory\"); }\n", "int main() {\n",
                "    kernel<<<1, 1>>>(v);\n",
                "    if (cudaGetLastError() || cudaDeviceSynchronize()) return 2;\n",
                "    std::printf(\"got %#llx, expected ", expected, "\\n\", v[0]);\n",
                "    return v[0] != ", expected, "; }\n");
}

std::string hexadecimal(Bits bits)
{
    std::ostringstream digits;
    digits << (bits < 10 ? "" : "0x") << std::hex << bits;
    return digits.str();
}

} // namespace cuconform::kit::ptx
