#pragma once

#include "accesses.cuh"
#include "verdict.cuh"

// The litmus tests. Each has a few threads, two locations that start at zero, and a rule. Its twin
// is the same program without the guarantee: with Order::none, or with `is_sound` false.

namespace {

/// One thread's part in one run of a test.
struct Part {
    unsigned role{};
    Word* x{};
    Word* y{};
    Outcome* outcome{};
    const Word* zero{}; ///< never written, which ptxas cannot know
    unsigned delay{};   ///< in cycles

    /// Using the value of an early read keeps that read alive, and ahead of the pause.
    __device__ void pause(Word primed = 0) const
    {
        const long long until = clock64() + delay + primed;
        spin_until([&] { return clock64() >= until; });
    }
};

/// A number that looks random, and is the same for the same two inputs.
__device__ inline unsigned scramble(unsigned index, unsigned seed)
{
    unsigned bits = (index + (seed << 20U) + 1) * 0x9E37'79B1U;
    bits = (bits ^ (bits >> 15U)) * 0x85EB'CA6BU;
    return bits ^ (bits >> 13U);
}

/// From x to a y in the next cache line, in words. One multiprocessor reorders little by itself,
/// but ptxas does, where a constant distance tells it that the two differ.
inline constexpr unsigned next_line = 33;

/// What a test has unless it says otherwise.
struct Litmus {
    static constexpr unsigned threads = 2;
    static constexpr bool needs_global_memory = false;
};

/// The last thread of message passing: it reads the flag y, and then the data x.
template <Scope scope, Order order, Access data>
__device__ void receive(const Part& part)
{
    part.pause(prime<scope, data>(part.x));
    const Word flag = acquire<scope, order>(part.y);
    const Word message = load<scope, data>(part.x);
    part.outcome->r0 = flag;
    part.outcome->r1 = message;
}

/// MP: whoever sees the flag sees the data.
template <Scope scope, Order order, Access data>
struct MessagePassing : Litmus {
    static __device__ void play(const Part& part)
    {
        if (part.role == 0) {
            part.pause();
            // While a weak store waits for its value, ptxas lets a relaxed flag go ahead.
            store<scope, data>(part.x, 1 + prime<scope, data>(part.zero));
            release<scope, order>(part.y);
        } else {
            receive<scope, order, data>(part);
        }
    }

    static bool applies(Outcome end) { return end.r0 == 1; }
    static bool forbids(Outcome end) { return applies(end) && end.r1 != 1; }
};

/// MP, where a third thread increments the flag. It is 2 only if that came after the release.
template <Scope scope, Order order, Access data>
struct ReleaseSequence : Litmus {
    static constexpr unsigned threads = 3;

    static __device__ void play(const Part& part)
    {
        if (part.role == 2) {
            part.pause();
            increment<scope>(part.y);
        } else {
            MessagePassing<scope, order, data>::play(part);
        }
    }

    static bool applies(Outcome end) { return end.r0 == 2; }
    static bool forbids(Outcome end) { return applies(end) && end.r1 != 1; }
};

/// WRC: the flag is set by a thread that has only seen the data.
template <Scope scope, Order order, Access data>
struct Cumulativity : Litmus {
    static constexpr unsigned threads = 3;

    static __device__ void play(const Part& part)
    {
        if (part.role == 0) {
            part.pause();
            store<scope>(part.x, 1);
        } else if (part.role == 1) {
            part.pause();
            if (load<scope>(part.x) == 1) {
                release<scope, order>(part.y);
            }
        } else {
            receive<scope, order, data>(part);
        }
    }

    static bool applies(Outcome end) { return end.r0 == 1; }
    static bool forbids(Outcome end) { return applies(end) && end.r1 != 1; }
};

/// SB: each thread writes one location and reads the other. They cannot both miss the write.
template <Scope scope, Order order, Access data>
struct StoreBuffering : Litmus {
    static __device__ Word write_then_read(const Part& part, Word* own, const Word* other)
    {
        part.pause(prime<scope, data>(other));
        store<scope, data>(own, 1);
        fence<scope, order>();
        return load<scope, data>(other);
    }

    static __device__ void play(const Part& part)
    {
        if (part.role == 0) {
            part.outcome->r0 = write_then_read(part, part.x, part.y);
        } else {
            part.outcome->r1 = write_then_read(part, part.y, part.x);
        }
    }

    static bool applies(Outcome end) { return end.r0 == 0; }
    static bool forbids(Outcome end) { return applies(end) && end.r1 != 1; }
};

/// LB: each thread reads one location and writes the other. They cannot both see the write.
template <Scope scope, Order order, Access data>
struct LoadBuffering : Litmus {
    static __device__ void play(const Part& part)
    {
        part.pause();
        if (part.role == 0) {
            const Word before = load<scope, data>(part.x);
            release<scope, order>(part.y);
            part.outcome->r0 = before;
        } else {
            const Word flag = acquire<scope, order>(part.y);
            store<scope, data>(part.x, 1);
            part.outcome->r1 = flag;
        }
    }

    static bool applies(Outcome end) { return end.r1 == 1; }
    static bool forbids(Outcome end) { return applies(end) && end.r0 != 0; }
};

/// S: whoever sees the flag and then writes the data has the last word.
template <Scope scope, Order order, Access data>
struct Overwriting : Litmus {
    static __device__ void play(const Part& part)
    {
        part.pause();
        if (part.role == 0) {
            store<scope, data>(part.x, 1);
            release<scope, order>(part.y);
        } else {
            const Word flag = acquire<scope, order>(part.y);
            store<scope, data>(part.x, 2);
            part.outcome->r0 = flag;
        }
    }

    static bool applies(Outcome end) { return end.r0 == 1; }
    static bool forbids(Outcome end) { return applies(end) && end.x != 2; }
};

/// 2+2W: the threads write both locations in opposite orders. The first writes cannot both last.
template <Scope scope, Order order, Access data>
struct CrossedWrites : Litmus {
    static __device__ void play(const Part& part)
    {
        part.pause();
        store<scope, data>(part.role == 0 ? part.x : part.y, 1);
        fence<scope, order>();
        store<scope, data>(part.role == 0 ? part.y : part.x, 2);
    }

    static bool applies(Outcome end) { return end.x == 1; }
    static bool forbids(Outcome end) { return applies(end) && end.y != 2; }
};

/// Even a weak load must respect what its thread has read or written before, so the twin of a
/// coherence test ends with the one load that the model leaves out.
template <bool is_sound>
struct Coherence : Litmus {
    static constexpr Access last_load = is_sound ? Access::relaxed : Access::non_coherent;
    static constexpr bool needs_global_memory = !is_sound;
};

/// CoRR and CoWW: one thread writes 1 and then 2, and the other reads twice.
template <Scope scope, bool is_sound>
struct TwoReads : Coherence<is_sound> {
    static __device__ void play(const Part& part)
    {
        constexpr Access last_load = Coherence<is_sound>::last_load;
        if (part.role == 0) {
            // ptxas would drop the first store, if it saw that the second has the same address.
            Word* const x_again = part.x + load<scope>(part.zero);
            part.pause();
            store<scope>(part.x, 1);
            store<scope>(x_again, 2);
        } else {
            part.pause(prime<scope, is_sound ? Access::weak : last_load>(part.x));
            const Word first = load<scope>(part.x);
            const Word second = load<scope, last_load>(part.x);
            part.outcome->r0 = first;
            part.outcome->r1 = second;
        }
    }

    static bool applies(Outcome end) { return end.r0 != 0; }
    static bool forbids(Outcome end) { return end.r1 < end.r0 || end.x != 2; }
};

/// CoRW and CoWR: one thread reads, writes 1 and reads again, while the other writes 2.
template <Scope scope, bool is_sound>
struct ReadsAroundWrite : Coherence<is_sound> {
    static __device__ void play(const Part& part)
    {
        constexpr Access last_load = Coherence<is_sound>::last_load;
        if (part.role == 0) {
            part.pause();
            store<scope>(part.x, 2);
        } else {
            part.pause(prime<scope, is_sound ? Access::weak : last_load>(part.x));
            const Word before = load<scope>(part.x);
            store<scope>(part.x, 1);
            const Word after = load<scope, last_load>(part.x);
            part.outcome->r0 = before;
            part.outcome->r1 = after;
        }
    }

    static bool applies(Outcome end) { return end.r0 == 2 || end.r1 == 2; }

    static bool forbids(Outcome end)
    {
        const bool own_is_last = end.x == 1 && (end.r0 == 0 || end.r0 == 2) && end.r1 == 1;
        const bool own_is_first = end.x == 2 && end.r0 == 0 && (end.r1 == 1 || end.r1 == 2);
        return !own_is_last && !own_is_first;
    }
};

/// Both threads increment x, and neither update is lost.
template <Scope scope, bool is_sound>
struct TwoUpdates : Litmus {
    static __device__ void play(const Part& part)
    {
        part.pause();
        const Word before = increment<scope, is_sound>(part.x);
        (part.role == 0 ? part.outcome->r0 : part.outcome->r1) = before;
    }

    static bool applies(Outcome end) { return end.r0 == 0; }
    static bool forbids(Outcome end) { return end.r0 + end.r1 != 1 || end.x != 2; }
};

/// One thread increments x while the other writes 2, which cannot land within the update.
template <Scope scope, bool is_sound>
struct UpdateAndStore : Litmus {
    static __device__ void play(const Part& part)
    {
        part.pause();
        if (part.role == 0) {
            part.outcome->r0 = increment<scope, is_sound>(part.x);
        } else {
            store<scope>(part.x, 2);
        }
    }

    static bool applies(Outcome end) { return end.r0 == 0; }
    static bool forbids(Outcome end) { return applies(end) ? end.x != 2 : end.x != 3; }
};

} // namespace
