# make test       run the tests
# make ci         run every check, on every build
# make generate   write the assembly kernels again
# make compare    time the library beside its peers, and print the ratios
# make bench      run the Go benchmarks, in the form that benchstat reads
# make chart      draw the last comparison into docs/
# make picture    draw the city of the culling example into docs/

# For compare. SCENES and JOBS are lists with commas, and PEERS is yardsticks, all or go.
# On a noisy machine, ROUNDS=3 reports the median of three measurements.
SCENES ?=
JOBS   ?=
SEED   ?= 1
ROUNDS ?= 1
PEERS  ?= yardsticks

# For bench. DATA is a folder of OBJ or PLY meshes.
BENCH     ?= .
BENCHTIME ?= 100ms
COUNT     ?= 1
DATA      ?=

BUILD   := $(CURDIR)/build
RESULTS ?= $(BUILD)/compare.tsv
GOBENCH  = go test -run '^$$' -bench '$(BENCH)' -benchtime $(BENCHTIME) -count $(COUNT) -timeout 0 -p 1

native.yardsticks := embree boost nanoflann bullet
native.all        := $(native.yardsticks) cgal

.PHONY: test ci generate compare bench chart picture clean

test:
	go test ./...

ci:
	.ci/run

generate:
	cd internal/kernel/asm && go generate

# A peer that does not build is left out, and compare names the packages that it needs.
compare:
	-$(if $(native.$(PEERS)),$(MAKE) -sk -C benchmarks/peers OUT='$(BUILD)/peers' $(addprefix $(BUILD)/peers/,$(native.$(PEERS))))
	go build -C benchmarks -tags purego -o '$(BUILD)/peers/' ./cmd/portable
	go build -C benchmarks -o '$(BUILD)/' ./cmd/compare
	'$(BUILD)/compare' -programs '$(BUILD)/peers' -tsv '$(RESULTS)' -peers $(PEERS) -seed $(SEED) -rounds $(ROUNDS) -scenes '$(SCENES)' -jobs '$(JOBS)'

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
