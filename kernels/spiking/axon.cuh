// The Hodgkin–Huxley step: the twin of spikingaxon.go in package model.
#pragma once

#include "../common/bits.cuh"

constexpr float sodiumConductance = 120, sodiumReversal = 115;
constexpr float potassiumConductance = 36, potassiumReversal = -12;
constexpr float leakConductance = 0.3f, leakReversal = 10.6f;
constexpr float spikePotential = 50, rearmPotential = 20;
constexpr float lowestGatePotential = -128, gateRowsPerMV = 8, lastRow = 2559;

struct alignas(16) Gate {
    float gain, gainRise, keep, keepRise;

    INLINE float advance(float x, float part) const { return (gain + part * gainRise) + (keep + part * keepRise) * x; }
};

struct AxonState {
    float u, m, h, n;
    u32 spiking;
};

struct Axon {
    float step, current, kick;

    // Makes a step, and returns whether a spike began in it.
    INLINE bool advance(AxonState &s, const Gate *gates, int noise) const {
        float place = (s.u - lowestGatePotential) * gateRowsPerMV;
        place = place < 0 ? 0 : place > lastRow ? lastRow : place;
        int row = int(place);
        float part = place - float(row);
        Gate m = gates[3 * row], h = gates[3 * row + 1], n = gates[3 * row + 2];
        s.m = m.advance(s.m, part), s.h = h.advance(s.h, part), s.n = n.advance(s.n, part);

        float sodium = sodiumConductance * s.m * s.m * s.m * s.h, potassium = potassiumConductance * s.n * s.n * s.n * s.n;
        float total = sodium * (sodiumReversal - s.u) + potassium * (potassiumReversal - s.u) + leakConductance * (leakReversal - s.u) +
                      current + float(noise) * kick;
        s.u += step * total / (1 + 0.5f * step * (sodium + potassium + leakConductance));

        bool began = !s.spiking && s.u >= spikePotential;
        s.spiking = began || (s.spiking && s.u >= rearmPotential);
        return began;
    }
};
