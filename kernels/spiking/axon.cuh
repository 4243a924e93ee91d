// The Hodgkin–Huxley step: the twin of spikingaxon.go in package model.
#pragma once

#include "../common/bits.cuh"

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
        constexpr float lastRow = 2559;
        float place = (s.u + 128) * 8;
        place = place < 0 ? 0 : place > lastRow ? lastRow : place;
        int row = int(place);
        float part = place - float(row);
        Gate m = gates[3 * row], h = gates[3 * row + 1], n = gates[3 * row + 2];
        s.m = m.advance(s.m, part), s.h = h.advance(s.h, part), s.n = n.advance(s.n, part);

        float sodium = 120 * s.m * s.m * s.m * s.h, potassium = 36 * s.n * s.n * s.n * s.n;
        float total = sodium * (115 - s.u) + potassium * (-12 - s.u) + 0.3f * (10.6f - s.u) + current + float(noise) * kick;
        s.u += step * total / (1 + 0.5f * step * (sodium + potassium + 0.3f));

        bool began = !s.spiking && s.u >= 50;
        s.spiking = began || (s.spiking && s.u >= 20);
        return began;
    }
};
