# A thin front for CMake. Every goal first installs the Debian packages that it lacks.
BUILD ?= build
JOBS ?= $(shell nproc)
CMAKE_FLAGS ?=
FILE ?=
OUTPUT ?= gesso.png
FUZZ_SECONDS ?= 300
# Passed through the environment, so that any file name stays one word.
export FILE OUTPUT
MAKEFLAGS += --no-print-directory

.PHONY: all run test lint format bench fuzz clean configure

all: configure
	@cmake --build $(BUILD) -j $(JOBS) --target gesso_command

configure: PACKAGES += build
configure:
	@scripts/packages $(PACKAGES)
	@cmake -S . -B $(BUILD) --log-level=WARNING -DGESSO_EXTRAS=$(if $(filter test,$(PACKAGES)),ON,OFF) $(CMAKE_FLAGS)

run: all
	@if [ -n "$$FILE" ]; then $(BUILD)/gesso -o "$$OUTPUT" -- "$$FILE"; else $(BUILD)/gesso -o "$$OUTPUT" --demo; fi
	@echo "Wrote $$OUTPUT"

test: PACKAGES += test
test: configure
	@cmake --build $(BUILD) -j $(JOBS)
	@cd $(BUILD) && ctest -j $(JOBS) --output-on-failure --no-tests=error

lint: PACKAGES += test lint
lint: configure
	@scripts/lint $(BUILD)

format:
	@scripts/packages lint
	@scripts/lint --format

bench: PACKAGES += test bench
bench: configure
	@cmake --build $(BUILD) -j $(JOBS) --target gesso_command benchmarks
	@bench/run.py --build $(BUILD) $(BENCH_FLAGS)

fuzz:
	@scripts/packages build fuzz
	@CC=clang cmake -S . -B $(BUILD)-fuzz --log-level=WARNING -DGESSO_EXTRAS=OFF -DGESSO_FUZZ=ON -DCMAKE_BUILD_TYPE=None
	@cmake --build $(BUILD)-fuzz -j $(JOBS) --target fuzzers
	@fuzz/run $(BUILD)-fuzz $(FUZZ_SECONDS) $(FUZZ_TARGETS)

clean:
	rm -rf $(BUILD) $(BUILD)-fuzz
