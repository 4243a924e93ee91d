// The stand-in driver: a libcuda.so.1 for tests, which runs the real kernel sources on the CPU and is
// stricter than a GPU. It does not execute PTX, and says nothing about speed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>

namespace standin {

// A kernel as compiled for the host.
struct Kernel {
    const char *name;
    unsigned mostThreads, parameters;
    std::function<void(const uint64_t *arguments)> call;
};

bool enrol(const Kernel &kernel);

struct Index {
    unsigned x;
};

// Where the running thread is.
extern Index threadIdx, blockIdx, blockDim, gridDim;
extern void *shared;

// Runs one block, and returns what it did wrong, if anything. Each warp runs as far as it can before
// the next, and so does each of its lanes; reverse turns both orders around.
std::string runBlock(const Kernel &kernel, const uint64_t *arguments, bool reverse);

// What a lane brings to a warp collective.
struct Offer {
    uint64_t words[8];
};

// Waits until all lanes of the mask have made the same call, and returns their offers by lane.
const Offer *meetWarp(const char *call, unsigned mask, const Offer &offer);

// Waits for the whole block, and returns how many of its threads voted.
unsigned meetBlock(bool vote);

// Time passes with each collective, so that launches end after the same work on any machine.
long long threadClock();

// Ends the launch with an error.
[[noreturn]] void fault(const std::string &what);

// Memory that ends at a page that cannot be touched, and starts out as rubbish.
class Region {
public:
    explicit Region(size_t bytes, size_t alignment);
    ~Region();
    Region(const Region &) = delete;

    void poison();
    // Device memory is open only while the driver uses it, so host code that touches it crashes.
    void open(bool open);

    char *start;
    const size_t bytes;

private:
    char *pages;
    size_t pageBytes;
};

}  // namespace standin
