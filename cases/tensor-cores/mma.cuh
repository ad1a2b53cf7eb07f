#pragma once

#include "matrices.cuh"

// The registers of each fragment, as operands of MMA. D takes the place of C.
#define C2 "{%0, %1}"
#define C4 "{%0, %1, %2, %3}"
#define A1 "{%4}"
#define A2 "{%4, %5}"
#define A4 "{%4, %5, %6, %7}"
#define A8 "{%4, %5, %6, %7, %8, %9, %10, %11}"
#define B1 "{%12}"
#define B2 "{%12, %13}"
#define B4 "{%12, %13, %14, %15}"

// NOLINTBEGIN(bugprone-macro-parentheses): a type and the text of an asm cannot have any
#define MMA_ON(Word, in, in_out, qualifiers, of_a, of_b, of_c)                                     \
    instruction<Word>(qualifiers, [] __device__(const Word* a, const Word* b, Word* c) {           \
        asm volatile("mma.sync.aligned." qualifiers " " of_c ", " of_a ", " of_b ", " of_c ";"     \
                     : in_out(c[0]), in_out(c[1]), in_out(c[2]), in_out(c[3])                      \
                     : in(a[0]), in(a[1]), in(a[2]), in(a[3]), in(a[4]), in(a[5]), in(a[6]),       \
                       in(a[7]), in(b[0]), in(b[1]), in(b[2]), in(b[3]));                          \
    })
#define MMA(...) MMA_ON(std::uint32_t, "r", "+r", __VA_ARGS__)
#define MMA_F64(...) MMA_ON(double, "d", "+d", __VA_ARGS__)

/// An instruction that moves 8 by 8 matrices: %0 to %3 are the registers, and %4 the row's address.
#define MOVE(line)                                                                                 \
    [] __device__(std::uint32_t* r, std::uint32_t row) {                                           \
        asm volatile(line : "+r"(r[0]), "+r"(r[1]), "+r"(r[2]), "+r"(r[3]) : "r"(row) : "memory"); \
    }
// NOLINTEND(bugprone-macro-parentheses)

namespace {

constexpr int lanes = 32;
constexpr int most_registers = 8;

/// Each of A, B and C is the first register of every lane, then the second, up to most_registers.
template <class Word, class Execute>
__global__ void execute_mma(Execute execute, Word* fragments)
{
    Word registers[3 * most_registers];
    for (int index = 0; index < 3 * most_registers; ++index) {
        registers[index] = fragments[(index * lanes) + threadIdx.x];
    }
    execute(registers, registers + most_registers, registers + (2 * most_registers));
    for (int index = 2 * most_registers; index < 3 * most_registers; ++index) {
        fragments[(index * lanes) + threadIdx.x] = registers[index];
    }
}

struct Instruction {
    std::string qualifiers;
    std::function<void(void* fragments)> launch;
};

template <class Word, class Execute>
Instruction instruction(const char* qualifiers, Execute execute)
{
    return {qualifiers, [execute](void* fragments) {
                execute_mma<<<1, lanes>>>(execute, static_cast<Word*>(fragments));
            }};
}

/// The qualifiers begin with the shape, and name the types of D, A, B and C in that order.
inline Operation operation_of(const Instruction& mma)
{
    const auto size = [&](const char* pattern) {
        return std::stoi(find_in(mma.qualifiers, pattern));
    };
    const auto type = [&](int place) {
        return format_named(find_in(mma.qualifiers, text(R"((?:\.([a-z]+\d\w*)){)", place, "}")));
    };
    return {size(R"(m(\d+))"), size(R"(n(\d+))"), size(R"(k(\d+))"), type(2), type(3), type(4)};
}

enum class Role : std::uint8_t { a, b, c };

/// Deals a matrix out to the lanes. One rule gives the layout that PTX documents for each shape
/// here: four neighbouring lanes share a row of A or C, or a column of B, and take turns along it.
inline Numbers dealt(const Matrix& matrix, const Format& format, Role role)
{
    const int in_register = std::max(1, 32 / format.bits);
    const int turn = role == Role::c ? 2 : in_register;
    const int bands = role == Role::b ? 1 : matrix.rows / 8;
    Numbers numbers(most_registers * lanes * in_register);
    for (int lane = 0; lane < lanes; ++lane) {
        for (int index = 0; index < matrix.rows * matrix.columns / lanes; ++index) {
            const int round = index / turn;
            const int line = (lane / 4) + (8 * (round % bands));
            const int along = (((4 * (round / bands)) + (lane % 4)) * turn) + (index % turn);
            const int word = (index / in_register * lanes) + lane;
            numbers[(word * in_register) + (index % in_register)] =
                role == Role::b ? matrix.at(along, line) : matrix.at(line, along);
        }
    }
    return numbers;
}

/// Each instruction is a variant.
inline void check_mma(const std::vector<Instruction>& instructions,
                      const std::function<Problem(const Operation&)>& pose = exact_problem)
{
    for (const Instruction& mma : instructions) {
        variant(mma.qualifiers, [&] {
            const Operation operation = operation_of(mma);
            const Problem problem = pose(operation);
            Bytes bytes;
            const auto add = [&](const Matrix& matrix, const Format& format, Role role) {
                std::ranges::copy(packed(dealt(matrix, format, role), format),
                                  std::back_inserter(bytes));
            };
            add(CONTROL(problem.a, reversed(problem.a)), operation.a, Role::a);
            add(problem.b, operation.b, Role::b);
            add(problem.c, operation.c, Role::c);
            const DeviceArray<std::uint8_t> fragments{bytes};
            mma.launch(fragments);

            bytes = fragments.read();
            const Bytes d(bytes.end() - (std::ssize(bytes) / 3), bytes.end());
            CHECK(wrong_elements(d, dealt(problem.d, operation.c, Role::c), operation.c) == 0);
        });
    }
}

/// Four matrices of 8 by 8 fit in `memory`, which stands for shared memory, and four in
/// `registers`. Lane n gives the address of row `n * step % 32`, so that a matrix's rows lie apart.
template <class Move>
__global__ void move_matrices(Move move, int step, uint4* memory, std::uint32_t* registers)
{
    __shared__ uint4 rows[lanes];
    const unsigned lane = threadIdx.x;
    std::uint32_t own[4];
    rows[lane] = memory[lane];
    for (int index = 0; index < 4; ++index) {
        own[index] = registers[(index * lanes) + lane];
    }
    __syncwarp();
    move(own, static_cast<std::uint32_t>(__cvta_generic_to_shared(&rows[lane * step % lanes])));
    __syncwarp();
    memory[lane] = rows[lane];
    for (int index = 0; index < 4; ++index) {
        registers[(index * lanes) + lane] = own[index];
    }
}

enum class Direction : std::uint8_t { load, store };
enum class Order : std::uint8_t { plain, transposed };

/// Also checks what the instruction should leave alone.
template <class Move>
void check_move(Direction direction, Order order, int matrices, Move move)
{
    constexpr int step = 13;
    std::vector in_memory = ramp<std::uint16_t>(4 * 64, 1000);
    std::vector in_registers = ramp<std::uint16_t>(4 * 64, 2000);
    const DeviceArray<std::uint16_t> memory{in_memory};
    const DeviceArray<std::uint16_t> registers{in_registers};
    move_matrices<<<1, lanes>>>(move, CONTROL(step, 1), reinterpret_cast<uint4*>(memory.data()),
                                reinterpret_cast<std::uint32_t*>(registers.data()));

    // With two elements to a lane, a register of all lanes holds one matrix, row by row.
    for (int index = 0; index < 64 * matrices; ++index) {
        const int row = order == Order::plain ? index / 8 % 8 : index % 8;
        const int column = order == Order::plain ? index % 8 : index / 8 % 8;
        const int lane = (index / 64 * 8) + row;
        std::uint16_t& stored = in_memory[(8 * (lane * step % lanes)) + column];
        if (direction == Direction::load) {
            in_registers[index] = stored;
        } else {
            stored = in_registers[index];
        }
    }
    CHECK(mismatches(registers.read(), in_registers) == 0);
    CHECK(mismatches(memory.read(), in_memory) == 0);
}

template <class One, class Two, class Four>
void check_moves(Direction direction, Order order, One one, Two two, Four four)
{
    variant("x1", [&] { check_move(direction, order, 1, one); });
    variant("x2", [&] { check_move(direction, order, 2, two); });
    variant("x4", [&] { check_move(direction, order, 4, four); });
}

} // namespace
