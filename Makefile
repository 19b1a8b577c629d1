# make test       run the tests
# make ci         run every check, on every build
# make generate   write the assembly kernels again
# make compare    time the library beside its peers, and print the ratios
# make cliffs     look for random mixtures of boxes on which the grid is unusually slow
# make bench      run the Go benchmarks, in the form that benchstat reads
# make chart      draw the last comparison into docs/
# make picture    draw the city of the culling example into docs/

# For compare. SCENES and JOBS are lists with commas, in which * stands for any text, and
# "build/compare -list" shows their names. PEERS is yardsticks, all or go. On a noisy
# machine, ROUNDS=3 reports the median of three measurements. JOLT is the prefix under
# which conda-forge's jolt-physics is installed, if it is.
SCENES ?=
JOBS   ?=
SEED   ?= 1
ROUNDS ?= 1
PEERS  ?= yardsticks
JOLT   ?=

# For compare and bench: a folder of .f32, .obj or .ply files. With it, compare times
# only those, unless SCENES says otherwise: SCENES='*' is everything.
DATA ?=

# For bench.
BENCH     ?= .
BENCHTIME ?= 100ms
COUNT     ?= 1

# For cliffs: the flags of benchmarks/cmd/cliffs.
CLIFFS ?=

BUILD   := $(CURDIR)/build
RESULTS ?= $(BUILD)/compare.tsv
GOBENCH  = go test -run '^$$' -bench '$(BENCH)' -benchtime $(BENCHTIME) -count $(COUNT) -timeout 0 -p 1

native.yardsticks := embree boost nanoflann bullet $(if $(JOLT),jolt)
native.all        := $(native.yardsticks) cgal

.PHONY: test ci generate programs compare cliffs bench chart picture clean

test:
	go test ./...

ci:
	.ci/run

generate:
	cd internal/kernel/asm && go generate

# A peer that does not build is left out, and compare names the packages that it needs.
programs:
	-$(if $(native.$(PEERS)),$(MAKE) -sk -C benchmarks/peers OUT='$(BUILD)/peers' JOLT='$(abspath $(JOLT))' $(addprefix $(BUILD)/peers/,$(native.$(PEERS))))
	go build -C benchmarks -o '$(BUILD)/' ./cmd/compare
	go build -C benchmarks -tags purego -o '$(BUILD)/peers/portable' ./cmd/compare
	if command -v node >/dev/null; then \
		GOOS=js GOARCH=wasm go build -C benchmarks -o '$(BUILD)/peers/wasm' ./cmd/compare && \
		cp -f "$$(go env GOROOT)"/lib/wasm/wasm_exec*.js '$(BUILD)/peers/'; \
	fi

compare: programs
	'$(BUILD)/compare' -tsv '$(RESULTS)' -peers $(PEERS) -seed $(SEED) -rounds $(ROUNDS) \
		-scenes '$(SCENES)' -jobs '$(JOBS)' -data '$(abspath $(DATA))'

cliffs:
	go run -C benchmarks ./cmd/cliffs $(CLIFFS)

bench:
	@$(GOBENCH) ./...
	@cd benchmarks && $(GOBENCH) . -data '$(abspath $(DATA))'

chart:
	mkdir -p docs
	go run -C benchmarks ./cmd/chart '$(abspath $(RESULTS))' '$(CURDIR)/docs/ratios.png'

picture:
	go run -C examples ./culling -png '$(CURDIR)/docs/city.png'

clean:
	rm -rf '$(BUILD)'
