# docs/architecture/testing.md lists the targets. Go, make and a C/C++ compiler are enough to build and test;
# api, bench, dist, generate, lint and wheel install more with micromamba, under build.
PREFIX ?= /usr/local
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null)
TOOLS ?= build/tools
LDFLAGS = -X github.com/spinwalk/spinwalk/cli.version=$(VERSION)
JOBS := $(shell getconf _NPROCESSORS_ONLN)

# On Linux the program can use a GPU. It is built against gpu/internal/shim in place of a toolkit.
ifeq ($(shell go env GOOS),linux)
TAGS := cuda
export CGO_ENABLED := 1
export CGO_CPPFLAGS := '-I$(CURDIR)/gpu/internal/shim/include'
export CGO_LDFLAGS := '-L$(CURDIR)/gpu/internal/shim/lib'
STANDIN := standin
ON_STANDIN := env -u CUDA_VISIBLE_DEVICES LD_LIBRARY_PATH='$(CURDIR)/build/standin'
endif

.PHONY: build run install test test-python race standin crosscheck coverage instructions bench bench-python survey
.PHONY: tools lint api generate check-generated programs dist wheel gpu-bundle clean

build:
	go build -tags '$(TAGS)' -ldflags '$(LDFLAGS)' -o bin/spinwalk .

run: build
	bin/spinwalk perceptron capacity --n 25,101,501,1001 --seeds 2000

install: build
	mkdir -p '$(DESTDIR)$(PREFIX)/bin'
	install -m 755 bin/spinwalk '$(DESTDIR)$(PREFIX)/bin/spinwalk'
	mkdir -p '$(DESTDIR)$(PREFIX)/share/bash-completion/completions'
	bin/spinwalk completion bash >'$(DESTDIR)$(PREFIX)/share/bash-completion/completions/spinwalk'

standin:
	@$(MAKE) --no-print-directory -s -j $(JOBS) -C gpu/standin

# Go's test cache cannot see the stand-in change. Narrow with, say, PACKAGES=./gpu TESTFLAGS='-run Walk'.
PACKAGES ?= ./...
test: $(STANDIN)
	$(ON_STANDIN) go test -count=1 -tags '$(TAGS)' $(TESTFLAGS) $(PACKAGES)
ifeq ($(PACKAGES)$(TESTFLAGS),./...)
	@$(MAKE) --no-print-directory test-python
endif

# The package in python then runs from the checkout, with the program in bin.
FROM_CHECKOUT = PYTHONPATH='$(CURDIR)/python' SPINWALK_PROGRAM='$(CURDIR)/bin/spinwalk'
TEST_PYTHON ?= $(if $(wildcard $(PYTHON_TOOLS)),$(PYTHON),python3)
python_has = $(shell $(TEST_PYTHON) -c 'import $(1)' 2>/dev/null && echo yes)
test-python: build
	$(if $(call python_has,ruff),$(TEST_PYTHON) -m ruff check python,@echo 'skipping ruff: run make tools')
	$(if $(call python_has,mypy; import pandas),$(TEST_PYTHON) -m mypy,@echo 'skipping mypy: run make tools')
	$(if $(call python_has,pytest; import pandas),$(FROM_CHECKOUT) $(TEST_PYTHON) -m pytest -q $(PYTESTFLAGS),\
		@echo 'skipping pytest: run make tools')

# The plain versions in internal share nothing between threads, and would take most of the time. The packages that
# coordinate threads must be watched, since the detector would otherwise miss the order that their atomics give.
THREADED := combine parallel queue
race:
	$(MAKE) test TESTFLAGS='-race -short -gcflags=./internal/...=-race=false $(THREADED:%=-gcflags=./internal/%=)'

crosscheck: build $(STANDIN)
	$(ON_STANDIN) bin/spinwalk crosscheck $(or $(ARGS),--need-gpu --effort 1)

coverage: build $(STANDIN)
	$(ON_STANDIN) build/standin/ptxtool coverage kernels bin/spinwalk crosscheck $(or $(ARGS),--need-gpu --effort 1)

# With so few cycles an instruction, a launch holds about as much work as on a GPU.
instructions: build $(STANDIN)
	$(ON_STANDIN) STANDIN_CYCLES=8 build/standin/ptxtool count $(or $(SEEDS),2000) \
		bin/spinwalk $(or $(ARGS),perceptron capacity --n 101) --backend gpu

bench: build
	$(MAKE) --no-print-directory -C bench/baselines OUT=../../build/baselines
	bin/spinwalk bench --baselines build/baselines $(ARGS)
ifeq ($(ARGS),)
	@$(MAKE) --no-print-directory bench-python
endif

CONDA := micromamba create -y -q -c conda-forge --override-channels -p
NVCC := $(TOOLS)/cuda/bin/nvcc
LINTER := $(TOOLS)/lint/bin/golangci-lint
PYTHON := $(TOOLS)/python/bin/python
OLD_CC := $(TOOLS)/glibc-2.28/bin/x86_64-conda-linux-gnu-gcc

# The mark of a finished environment is named after its packages, so one with other packages is built again.
PYTHON_PACKAGES := python=3.13 numpy pandas pandas-stubs ruff mypy pytest hatchling pip nbclient ipykernel
PYTHON_TOOLS := $(TOOLS)/python/.packages-$(firstword $(shell echo $(PYTHON_PACKAGES) | cksum))

tools: $(NVCC) $(LINTER) $(PYTHON_TOOLS) $(OLD_CC)

$(PYTHON_TOOLS):
	rm -rf '$(TOOLS)/python'
	$(CONDA) '$(abspath $(TOOLS))/python' $(PYTHON_PACKAGES)
	touch '$@'

$(OLD_CC):
	$(CONDA) '$(abspath $(TOOLS))/glibc-2.28' gcc_impl_linux-64=12 sysroot_linux-64=2.28

$(NVCC):
	$(CONDA) '$(abspath $(TOOLS))/cuda' cuda-version=12.1 cuda-nvcc-tools cuda-nvcc-dev_linux-64 cuda-cudart-dev \
		cuda-driver-dev cuda-cuobjdump cuda-nvdisasm

$(LINTER):
	$(CONDA) '$(abspath $(TOOLS))/lint' golangci-lint=2.12

lint: $(LINTER) $(PYTHON_TOOLS)
	go vet -tags '$(TAGS)' ./...
	$(LINTER) run --build-tags '$(TAGS)' ./...
	cd cpu/asmgen && '$(abspath $(LINTER))' run ./...
	$(PYTHON) -m ruff check python bench
	$(PYTHON) -m ruff format --check -q python bench/survey --exclude '*.pyi'
	$(PYTHON) -m mypy
	$(PYTHON) -m mypy --config-file= --cache-dir build/mypy --ignore-missing-imports --disallow-untyped-defs \
		bench/baselines bench/survey

bench-python: build $(PYTHON_TOOLS)
	$(FROM_CHECKOUT) $(PYTHON) python/tools/benchmark.py

# NumPy runs on one thread, with the kernels that OpenBLAS itself chooses.
survey: build $(PYTHON_TOOLS)
	go build -o build/survey ./bench/survey
	env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE OPENBLAS_NUM_THREADS=1 $(FROM_CHECKOUT) \
		PYTHONPATH='$(CURDIR)/python:$(CURDIR)/bench/baselines' \
		$(PYTHON) bench/survey/survey.py '$(CURDIR)/build/survey' $(ARGS)

api: build $(PYTHON_TOOLS)
	$(FROM_CHECKOUT) $(PYTHON) python/tools/write_stubs.py
	bin/spinwalk describe --markdown >docs/reference.md

generate: $(NVCC)
	go run ./gpu/internal/headers kernels
	$(MAKE) --no-print-directory -j $(JOBS) -C kernels CUDA='$(abspath $(TOOLS))/cuda'
	go generate ./cpu/... ./internal/...
	$(MAKE) --no-print-directory api

check-generated: $(NVCC)
	rm -f kernels/ptx/*/*.ptx kernels/*/*.gen.cuh
	$(MAKE) generate
	@stale=$$(git status --porcelain -- kernels/ptx '*.gen.cuh' '*.s' '*.pyi' docs/reference.md); \
		[ -z "$$stale" ] || { echo "stale, so run make generate: $$stale"; exit 1; }
	$(MAKE) --no-print-directory -j $(JOBS) -C kernels CUDA='$(abspath $(TOOLS))/cuda' assemble
	gpu/internal/shim/check-header.sh '$(TOOLS)'/cuda/targets/*/include

# GPU-capable programs are linked against an old glibc, as clusters have. The others need no C library.
# cu asks for this machine's own headers and libraries, so the old ones must be put before them.
programs gpu-bundle: export CGO_CPPFLAGS += -idirafter /usr/include
programs gpu-bundle: export CGO_LDFLAGS += '-L$(abspath $(TOOLS))/glibc-2.28/x86_64-conda-linux-gnu/sysroot/usr/lib64'
PLATFORMS ?= linux-amd64 linux-arm64 darwin-amd64 darwin-arm64 windows-amd64
programs: $(OLD_CC)
	@set -e; for platform in $(PLATFORMS); do \
		echo $$platform; \
		export GOOS=$${platform%-*} GOARCH=$${platform#*-} CGO_ENABLED=0 CC='$(abspath $(OLD_CC))'; tags=; \
		if [ $$platform = linux-amd64 ]; then CGO_ENABLED=1 tags=cuda; fi; \
		go build -tags "$$tags" -ldflags '-s $(LDFLAGS)' -o build/programs/$$platform/ .; \
	done

dist: programs
	rm -f dist/*.tar.gz dist/*.zip
	@set -e; for platform in $(PLATFORMS); do \
		name=spinwalk-$(VERSION)-$$platform; echo $$name; mkdir -p dist/$$name; \
		cp -R build/programs/$$platform/* README.md CHANGELOG.md CITATION.cff docs examples dist/$$name; \
		case $$platform in \
			windows-*) (cd dist && zip -qr $$name.zip $$name) ;; \
			*) tar -czf dist/$$name.tar.gz -C dist $$name ;; \
		esac; \
		rm -r dist/$$name; \
	done

wheel: programs $(PYTHON_TOOLS)
	rm -f dist/*.whl
	@set -e; for platform in $(PLATFORMS); do \
		SPINWALK_PLATFORM=$$platform SPINWALK_VERSION='$(VERSION)' $(PYTHON) -m hatchling build -t wheel -d dist; \
	done

gpu-bundle: export CC = $(abspath $(OLD_CC))
gpu-bundle: $(OLD_CC)
	rm -rf build/gpu-bundle
	go build -tags cuda -ldflags '-s $(LDFLAGS)' -o build/gpu-bundle/spinwalk .
	go test -c -tags cuda -ldflags -s -o build/gpu-bundle/tests/gpu.test ./gpu
	mkdir build/gpu-bundle/baselines
	cp bench/baselines/* build/gpu-bundle/baselines
	cp bench/bundle.sh build/gpu-bundle/run.sh

clean:
	rm -rf bin build dist
