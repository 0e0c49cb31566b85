# A thin front for the CMake presets. `make test PRESET=sanitizers` picks another: release, debug, sanitizers.
PRESET ?= release
BUILD := $(if $(filter release,$(PRESET)),build,build-$(PRESET))
FUZZ_SECONDS ?= 600
VENV := .venv/bin
CPP_FILES = $(shell find * -name '*.[ch]pp' -not -path 'build*')

.PHONY: weir demo package test test-all sanitize fuzz lint format bench configure linters clean

weir: configure
	cmake --build --preset $(PRESET) --target weir_cli

demo: weir
	$(BUILD)/weir run --output table examples/demo.sql

package: weir
	@scripts/setup package
	cd $(BUILD) && cpack

test: configure
	@scripts/setup test package
	cmake --build --preset $(PRESET)
	ctest --preset $(PRESET) --parallel $(shell nproc) --label-exclude heavy

test-all: test
	@scripts/setup heavy
	ctest --preset $(PRESET) --label-regex heavy

sanitize:
	@$(MAKE) --no-print-directory configure PRESET=sanitizers
	cmake --build --preset sanitizers --target quick_tests
	ctest --preset sanitizers --parallel $(shell nproc) --label-regex quick

fuzz:
	@$(MAKE) --no-print-directory configure PRESET=sanitizers
	cmake --build --preset sanitizers --target fuzzers
	tests/fuzz/run build-sanitizers $(FUZZ_SECONDS) $(FUZZ_TARGETS)

lint: configure linters
	@clang-format-22 --dry-run --Werror $(CPP_FILES)
	@scripts/unique_types.py $(CPP_FILES)
	$(VENV)/ruff format --check
	$(VENV)/ruff check
	$(VENV)/mypy
	cmake --build --preset $(PRESET) --target weir_hbase_messages
	scripts/tidy.py --build $(BUILD)

format: linters
	@clang-format-22 -i $(CPP_FILES)
	$(VENV)/ruff format

# A benchmark that misses its target fails, and the others still run.
bench: weir
	@scripts/setup test bench
	cmake --build --preset $(PRESET) --target generate_events bench_embedding bench_composing bench_catalogue
	-$(BUILD)/benchmarks/bench_embedding
	-$(BUILD)/benchmarks/bench_composing
	-tests/servers/run hbase kafka mariadb postgres redis schema_registry -- benchmarks/catalogue.py --weir $(BUILD)/weir
	-tests/servers/run kafka -- benchmarks/footprint.py --weir $(BUILD)/weir
	-tests/servers/run hbase kafka mariadb postgres redis -- benchmarks/connectors.py --weir $(BUILD)/weir
	-tests/servers/run kafka redis -- benchmarks/soak.py --weir $(BUILD)/weir
	-benchmarks/nodes.py --weir $(BUILD)/weir
	-benchmarks/files.py --weir $(BUILD)/weir
	-benchmarks/iceberg_sink.py --weir $(BUILD)/weir
	-benchmarks/monitoring.py --weir $(BUILD)/weir
	-benchmarks/lateness.py --weir $(BUILD)/weir
	-benchmarks/checkpoints.py --weir $(BUILD)/weir
	-benchmarks/scaling.py --weir $(BUILD)/weir
	-benchmarks/compare.py verify --weir $(BUILD)/weir
	-benchmarks/compare.py time --weir $(BUILD)/weir
	-benchmarks/compare.py time --weir $(BUILD)/weir --format csv
	-benchmarks/compare.py time --weir $(BUILD)/weir --queries benchmarks/nexmark/more_queries.sql --seed 2
	-WEIR_TEST_OPTIMISED=1 tests/servers/run opensearch -- benchmarks/connectors.py opensearch --weir $(BUILD)/weir

configure:
	@scripts/setup build $(filter sanitizers,$(PRESET))
	@test -f $(BUILD)/build.ninja || cmake --preset $(PRESET)

linters:
	@scripts/setup lint
	@test -x $(VENV)/pip || python3 -m venv .venv
	@$(VENV)/pip install --quiet --disable-pip-version-check --requirement scripts/requirements.txt

clean:
	rm -rf build build-debug build-sanitizers .venv
