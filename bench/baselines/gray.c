// Exact enumeration of the Ising perceptron, written plainly: visit all weight vectors in Gray-code
// order, and count the patterns that each has learned up to the first that it has not. A population
// count for each stability is about twice as fast as keeping all stabilities up to date.
// Build: cc -O3 -march=native -o gray gray.c      Run: ./gray N SEEDS   (N at most 41)
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { patterns = 64 };

// Returns the capacity of one instance.
static int enumerate(int n) {
    uint64_t xi[patterns], learners[patterns + 1] = {0};
    for (int mu = 0; mu < patterns; mu++) xi[mu] = (random() ^ random() << 31) & ((1ull << n) - 1);
    for (uint64_t step = 0; step >> n == 0; step++) {
        uint64_t weights = step ^ step >> 1;
        int learned = 0;
        while (learned < patterns && 2 * __builtin_popcountll(weights ^ xi[learned]) < n) learned++;
        learners[learned]++;
    }
    int capacity = patterns;
    while (learners[capacity] == 0) capacity--;
    return capacity;
}

int main(int argc, char **argv) {
    if (argc != 3) return fputs("usage: gray N SEEDS\n", stderr), 2;
    int n = atoi(argv[1]), seeds = atoi(argv[2]), learned = 0;
    clock_t start = clock();
    for (int s = 0; s < seeds; s++) learned += enumerate(n);
    printf("{\"n\": %d, \"seeds\": %d, \"alpha\": %.4f, \"cpu_seconds\": %.4f}\n", n, seeds, (double)learned / seeds / n,
           (double)(clock() - start) / CLOCKS_PER_SEC);
}
