# Builds the baselines into $(OUT), as programs that spinwalk bench --baselines $(OUT) runs.
OUT ?= .
PYTHON ?= $(abspath $(OUT))/python/bin/python

all: c python
c: $(patsubst %.c,$(OUT)/%,$(wildcard *.c))
python: $(patsubst %.py,$(OUT)/%,$(wildcard *.py))

# Each C file names its own flags, in its line "Build:".
$(OUT)/%: %.c
	mkdir -p $(OUT)
	$(CC) $$(sed -n 's|^// Build: cc \(.*\) -o .*|\1|p' $<) -o $@ $< -lm

# One thread, and the BLAS kernel that OpenBLAS itself chooses, unless the benchmark names one in BASELINE_CORETYPE.
# That kernel gets the cache size of a Haswell. With a larger one it is no faster, and can crash.
$(OUT)/%: %.py Makefile | $(PYTHON)
	printf '#!/bin/sh\nunset OPENBLAS_CORETYPE OPENBLAS_L2_SIZE\n' >$@
	printf '[ -z "$$BASELINE_CORETYPE" ] || export OPENBLAS_CORETYPE="$$BASELINE_CORETYPE" %s\n' \
		OPENBLAS_L2_SIZE=256 >>$@
	printf 'OPENBLAS_NUM_THREADS=1 exec "%s" "%s" "$$@"\n' '$(PYTHON)' '$(abspath $<)' >>$@
	chmod +x $@

$(abspath $(OUT))/python/bin/python:
	micromamba create -y -q -c conda-forge --override-channels -p '$(abspath $(OUT))/python' python=3.13 'numpy<2.3' 'libblas=*=*openblas' scipy brian2

.PHONY: all c python
