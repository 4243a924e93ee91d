// Compiles one .cu file, named by SOURCE, as host C++.
#include <cmath>
#include <utility>

#include "intrinsics.h"
#include "mma.h"

template <class T>
static T argument(uint64_t wire) {
    T value;
    memcpy(&value, &wire, sizeof value);
    return value;
}

template <class... Parameters, size_t... I>
static bool enrol(const char *name, unsigned threads, void (*kernel)(Parameters...), std::index_sequence<I...>) {
    return standin::enrol({name, threads, sizeof...(I), [=](const uint64_t *wire) { kernel(argument<Parameters>(wire[I])...); }});
}

template <class... Parameters>
static bool enrol(const char *name, unsigned threads, void (*kernel)(Parameters...)) {
    return enrol(name, threads, kernel, std::index_sequence_for<Parameters...>{});
}

#define KERNEL(name, threads, blocks, ...)                       \
    void name(__VA_ARGS__);                                      \
    const bool name##IsEnrolled = ::enrol(#name, threads, name); \
    void name(__VA_ARGS__)

// Modules may use the same names for different things.
namespace {
#include SOURCE
}
