# A thin front for CMake. Every goal first installs the Debian packages that it lacks.
BUILD ?= build
JOBS ?= $(shell nproc)
CMAKE_FLAGS ?=
FILE ?=
OUTPUT ?= gesso.png
PREFIX ?= /usr/local
FUZZ_SECONDS ?= 300
# Passed through the environment, so that any file name stays one word.
export FILE OUTPUT PREFIX
MAKEFLAGS += --no-print-directory

# `sudo make install` builds as the checkout's owner, who could not replace root's files later.
AS_OWNER = $(if $(filter $(shell stat -c %u .),$(SUDO_UID)),sudo -u "$$SUDO_USER" )
CONFIGURE = $(AS_OWNER)cmake -S . -B $(BUILD) --log-level=WARNING $(CMAKE_FLAGS)
COMPILE = $(AS_OWNER)cmake --build $(BUILD) -j $(JOBS)
# The flags say whether GL is off, or else the build folder does, as for a later `make install`.
GL_SETTING = $(lastword $(shell grep -s ^GESSO_GL: $(BUILD)/CMakeCache.txt) $(filter -DGESSO_GL=% -DGESSO_GL:%,$(CMAKE_FLAGS)))
BUILD_PACKAGES = build$(if $(filter %=OFF %=off %=Off %=0 %=NO %=no %=FALSE %=false,$(GL_SETTING)),_without_gl)

.PHONY: all run test install deb wheel web lint layers format bench fuzz test-install test-python test-angle test-versions test-aarch64 test-web test-macos clean
# The goals share one build folder.
.NOTPARALLEL:

all:
	@scripts/packages $(BUILD_PACKAGES)
	@$(CONFIGURE) -DGESSO_EXTRAS=OFF
	@$(COMPILE) --target installed

run: all
	@if [ -n "$$FILE" ]; then $(BUILD)/gesso -o "$$OUTPUT" -- "$$FILE"; else $(BUILD)/gesso -o "$$OUTPUT" --demo; fi
	@echo "Wrote $$OUTPUT"

test:
	@scripts/packages build test
	@$(CONFIGURE) -DGESSO_EXTRAS=ON
	@$(COMPILE)
	@cd $(BUILD) && $(AS_OWNER)ctest -j $(JOBS) --output-on-failure --no-tests=error

install: all
	@$(CONFIGURE) -DCMAKE_INSTALL_PREFIX="$$PREFIX"
	@rm -f $(BUILD)/install_manifest.txt
	@cmake --install $(BUILD)
	@if [ -z "$$DESTDIR" ] && [ "$$(id -u)" = 0 ]; then /sbin/ldconfig; fi

deb: all
	@scripts/packages deb
	@$(CONFIGURE) -DCMAKE_INSTALL_PREFIX=/usr
	@rm -f $(BUILD)/*.deb $(BUILD)/install_manifest.txt
	@cd $(BUILD) && $(AS_OWNER)cpack

wheel:
	@scripts/packages build wheel
	@rm -f $(BUILD)/gesso-*.whl
	@$(AS_OWNER)env CMAKE_ARGS="$(CMAKE_FLAGS)" CMAKE_BUILD_PARALLEL_LEVEL=$(JOBS) \
		python3 -B python/backend/gesso_backend.py $(BUILD)

# The command is linked again, with the page in it.
web: all
	@scripts/packages web
	@$(AS_OWNER)env JOBS=$(JOBS) scripts/web $(BUILD) $(WEB_TARGETS)
	@$(CONFIGURE)
	@$(COMPILE) --target installed

lint:
	@scripts/packages build test lint
	@$(CONFIGURE) -DGESSO_EXTRAS=ON
	@$(COMPILE) --target gesso_translated
	@scripts/lint $(BUILD)

layers: all
	@scripts/packages layers
	@scripts/layers.py $(BUILD)

format:
	@scripts/packages lint
	@scripts/lint --format

bench: wheel
	@scripts/packages build test bench
	@$(CONFIGURE) -DGESSO_EXTRAS=ON
	@$(COMPILE) --target gesso_command benchmarks
	@bench/run.py --build $(BUILD) $(BENCH_FLAGS)

fuzz:
	@scripts/packages build fuzz
	@CC=clang cmake -S . -B $(BUILD)-fuzz --log-level=WARNING -DGESSO_EXTRAS=OFF -DGESSO_FUZZ=ON -DCMAKE_BUILD_TYPE=None
	@cmake --build $(BUILD)-fuzz -j $(JOBS) --target fuzzers
	@fuzz/run $(BUILD)-fuzz $(FUZZ_SECONDS) $(FUZZ_TARGETS)

test-install: deb
	@scripts/packages install
	@tests/install/run $(BUILD)/*.deb $(CHECKS)

test-python: wheel
	@scripts/packages test python
	@$(CONFIGURE) -DGESSO_EXTRAS=ON
	@$(COMPILE) --target test_docs
	@scripts/test-python $(BUILD)

test-angle:
	@scripts/packages build test angle
	@$(CONFIGURE) -DGESSO_EXTRAS=ON
	@$(COMPILE)
	@scripts/angle $(BUILD)

test-versions:
	@scripts/packages build test
	@scripts/versions $(BUILD)-versions

test-aarch64:
	@scripts/packages build aarch64
	@scripts/aarch64 $(BUILD)-aarch64

test-web: WEB_TARGETS = examples
test-web: web
	@scripts/packages browser
	@JOBS=$(JOBS) scripts/test-web $(BUILD)

test-macos:
	@scripts/packages build sources
	@JOBS=$(JOBS) scripts/macos $(BUILD)-macos

clean:
	rm -rf $(BUILD) $(BUILD)-fuzz $(BUILD)-versions $(BUILD)-aarch64 $(BUILD)-web $(BUILD)-macos
