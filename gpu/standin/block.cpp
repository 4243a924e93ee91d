// Runs the threads of one block as fibers, and checks how they meet.
#include <setjmp.h>
#include <ucontext.h>

#include <algorithm>
#include <cstring>
#include <memory>

#include "standin.h"

namespace standin {

Index threadIdx, blockIdx, blockDim, gridDim;
void *shared;

namespace {

constexpr size_t stackBytes = 128 << 10;
constexpr long long cyclesPerTick = 10000;

enum Status { Ready, InWarp, InBlock, Exited };

struct Fiber {
    std::unique_ptr<Region> stack;
    jmp_buf resume;
    Status status;
    const char *call;
    unsigned mask;
    long long clock;
    const Offer *met;
};

struct Warp {
    // Each collective copies the offers to the next of many tables. All its lanes have read them long
    // before that table's turn comes again, as each lane runs once in every pass over the warp.
    Offer offered[32], met[64][32];
    unsigned waiting, turn;
};

Fiber fibers[1024];
Warp warps[32];
jmp_buf scheduler;
const Kernel *kernel;
const uint64_t *arguments;
unsigned votes, lastVotes;
std::string failure;

void yield() {
    if (!_setjmp(fibers[threadIdx.x].resume)) _longjmp(scheduler, 1);
}

// A fiber serves one thread of every block, so only its first start needs the slow ucontext calls.
void serve() {
    for (;;) {
        yield();
        kernel->call(arguments);
        fibers[threadIdx.x].status = Exited;
    }
}

void create(unsigned thread) {
    Fiber &fiber = fibers[thread];
    fiber.stack = std::make_unique<Region>(stackBytes, 16);
    ucontext_t context;
    getcontext(&context);
    context.uc_stack = {fiber.stack->start, 0, stackBytes};
    makecontext(&context, serve, 0);
    threadIdx.x = thread;
    if (!_setjmp(scheduler)) setcontext(&context);
}

__attribute__((noinline)) void run(unsigned thread) {
    threadIdx.x = thread;
    if (!_setjmp(scheduler)) _longjmp(fibers[thread].resume, 1);
}

void runWarp(unsigned warp, bool reverse) {
    unsigned lanes = std::min(32u, blockDim.x - 32 * warp);
    for (bool progress = true; progress && failure.empty();) {
        progress = false;
        for (unsigned k = 0; k < lanes && failure.empty(); k++) {
            unsigned thread = 32 * warp + (reverse ? lanes - 1 - k : k);
            if (fibers[thread].status == Ready) run(thread), progress = true;
        }
    }
}

std::string where(unsigned thread) { return "thread " + std::to_string(thread) + " of block " + std::to_string(blockIdx.x); }

// Called when no thread can run. Returns whether all were at the block's barrier.
bool releaseBlock() {
    unsigned waiting = 0;
    for (unsigned thread = 0; thread < blockDim.x; thread++) {
        const Fiber &fiber = fibers[thread];
        if (fiber.status == InWarp) failure = where(thread) + " waits in " + fiber.call + " for lanes that never come";
        waiting += fiber.status == InBlock;
    }
    if (failure.empty() && waiting > 0 && waiting < blockDim.x) failure = "only some threads of a block reach __syncthreads";
    for (unsigned thread = 0; thread < blockDim.x; thread++) fibers[thread].status = Ready;
    lastVotes = votes;
    votes = 0;
    return failure.empty() && waiting > 0;
}

}  // namespace

std::string runBlock(const Kernel &k, const uint64_t *a, bool reverse) {
    kernel = &k, arguments = a, votes = 0;
    failure.clear();
    for (unsigned thread = 0; thread < blockDim.x; thread++) {
        if (!fibers[thread].stack) create(thread);
        fibers[thread].status = Ready;
        fibers[thread].clock = 0;
        warps[thread / 32].waiting = 0;
    }
    unsigned count = (blockDim.x + 31) / 32;
    do {
        for (unsigned w = 0; w < count; w++) runWarp(reverse ? count - 1 - w : w, reverse);
    } while (failure.empty() && releaseBlock());
    // After a failure the fibers are stuck inside the kernel.
    if (!failure.empty())
        for (Fiber &fiber : fibers) fiber.stack.reset();
    return failure;
}

void fault(const std::string &what) {
    failure = where(threadIdx.x) + ": " + what;
    _longjmp(scheduler, 1);
}

const Offer *meetWarp(const char *call, unsigned mask, const Offer &offer) {
    unsigned lane = threadIdx.x % 32;
    Fiber *lanes = fibers + (threadIdx.x - lane), &self = lanes[lane];
    Warp &warp = warps[threadIdx.x / 32];
    if (!(mask >> lane & 1)) fault(std::string(call) + " has a mask without the caller");
    self.status = InWarp, self.call = call, self.mask = mask, self.clock += cyclesPerTick;
    warp.offered[lane] = offer;
    warp.waiting |= 1u << lane;

    bool complete = (warp.waiting & mask) == mask;
    for (unsigned rest = mask; complete && rest != 0; rest &= rest - 1) {
        const Fiber &other = lanes[__builtin_ctz(rest)];
        complete = other.mask == mask && (other.call == call || !strcmp(other.call, call));
    }
    if (complete) {
        warp.waiting &= ~mask;
        Offer *met = warp.met[warp.turn++ % 64];
        for (unsigned rest = mask; rest != 0; rest &= rest - 1) {
            unsigned other = __builtin_ctz(rest);
            met[other] = warp.offered[other];
            lanes[other].met = met, lanes[other].status = Ready;
        }
    }
    yield();
    return self.met;
}

unsigned meetBlock(bool vote) {
    Fiber &self = fibers[threadIdx.x];
    self.status = InBlock, self.clock += cyclesPerTick;
    votes += vote;
    yield();
    return lastVotes;
}

long long threadClock() { return fibers[threadIdx.x].clock += cyclesPerTick; }

}  // namespace standin
