// Learning by pair flips, written plainly: each move lists the allowed pairs and draws one. A weight's
// signature marks the tight patterns that its flip would lower, so that a pair costs one test.
// Build: cc -O3 -march=native -o pair pair.c      Run: ./pair N SEEDS   (N odd; stops after 3 seconds)
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static int8_t random_sign(void) { return random() & 1 ? 1 : -1; }

// Returns how many patterns one walker learns, and adds its moves to *moves.
static int walk(int n, int8_t *restrict xi, int *restrict pairs, long *moves) {
    int8_t weight[n];
    int stability[n];
    uint64_t signature[n];
    for (int i = 0; i < n; i++) weight[i] = random_sign();
    for (int p = 0; p < n; p++) {
        stability[p] = 0;
        for (int i = 0; i < n; i++) stability[p] += (xi[(size_t)p * n + i] = random_sign()) * weight[i];
        for (long t = 0; stability[p] < 1; t++) {
            if (t == 1000L * n || (*moves % 1024 == 0 && clock() > 3 * CLOCKS_PER_SEC)) return p;
            for (int i = 0; i < n; i++) signature[i] = 0;
            for (int mu = 0, tight = 0; mu < p; mu++) {
                if (stability[mu] >= 5) continue;
                for (int i = 0; i < n; i++) signature[i] |= (uint64_t)(weight[i] == xi[(size_t)mu * n + i]) << tight % 64;
                tight++;
            }
            int count = 0;
            for (int i = 0; i < n; i++)
                for (int j = i + 1; j < n; j++) {
                    pairs[count] = i * n + j;
                    count += (signature[i] & signature[j]) == 0;
                }
            if (count == 0) return p;
            int pair = pairs[random() % count], i = pair / n, j = pair % n;
            weight[i] = -weight[i], weight[j] = -weight[j];
            for (int mu = 0; mu <= p; mu++) stability[mu] += 2 * (weight[i] * xi[(size_t)mu * n + i] + weight[j] * xi[(size_t)mu * n + j]);
            ++*moves;
        }
    }
    return n;
}

int main(int argc, char **argv) {
    if (argc != 3) return fputs("usage: pair N SEEDS\n", stderr), 2;
    int n = atoi(argv[1]), seeds = atoi(argv[2]), *pairs = malloc(sizeof(int) * n * n);
    int8_t *xi = malloc((size_t)n * n);
    long moves = 0;
    clock_t start = clock();
    for (int s = 0; s < seeds; s++) walk(n, xi, pairs, &moves);
    printf("{\"n\": %d, \"moves\": %ld, \"cpu_seconds\": %.4f}\n", n, moves, (double)(clock() - start) / CLOCKS_PER_SEC);
    free(xi);
    free(pairs);
}
