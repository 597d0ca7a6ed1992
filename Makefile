# The front door. CMake does the building; scripts/install-deps installs what is missing.

BUILD ?= build
CMAKE_FLAGS ?=
# Debian's pytest belongs to the system's Python, which may not be the first on PATH.
PYTHON ?= $(firstword $(wildcard /usr/bin/python3) python3)
# A folder with more cases and recall sets for `make eval`; see docs/measurements.md.
DATA ?=

export HOLDFAST_BIN := $(abspath $(BUILD))/holdfast

.PHONY: all test test-quick test-clients test-sanitize demo bench eval lint format clean

all:
	@scripts/install-deps build
	@test -f $(BUILD)/build.ninja || cmake -S . -B $(BUILD) -G Ninja $(CMAKE_FLAGS)
	@cmake --build $(BUILD)

test: test-quick test-clients

test-quick: all
	@scripts/install-deps test
	@cmake --build $(BUILD) --target unit_tests
	cd $(BUILD) && ctest --output-on-failure
	$(PYTHON) -m pytest -q -n auto

test-clients: all
	@scripts/install-deps test
	tests/clients/run

test-sanitize:
	$(MAKE) test-quick BUILD=build-sanitize CMAKE_FLAGS=-DHOLDFAST_SANITIZE=ON

demo: all
	@scripts/install-deps test
	@$(PYTHON) demo/play.py

bench: all
	@scripts/install-deps test
	@cmake --build $(BUILD) --target bench_programs
	@for script in bench/bench_*.py; do $(PYTHON) $$script || exit; done

eval: all
	@scripts/install-deps test
	@for script in bench/eval_*.py; do $(PYTHON) $$script $(DATA) || exit; done

lint:
	@scripts/install-deps lint
	$(MAKE) all BUILD=build-lint CMAKE_FLAGS=-DHOLDFAST_WERROR=ON
	scripts/lint build-lint

format:
	git ls-files -z '*.c' '*.h' | xargs -0 clang-format -i

clean:
	rm -rf build build-sanitize build-lint
