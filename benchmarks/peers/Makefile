# Native peers, timed on the scenes that ../cmd/compare writes. On Debian 12:
#
#   apt install g++ make pkg-config libbullet-dev libcgal-dev libembree-dev libboost-dev libnanoflann-dev
#   make                        builds into OUT
#   make EMBREE4=PREFIX         also builds against the Embree 4 installed under PREFIX
#   make JOLT=PREFIX            also builds against conda-forge's jolt-physics 5.5, installed under PREFIX

OUT      ?= build
CXXFLAGS ?= -O3 -march=native -DNDEBUG -Wall
PEERS    := reference bullet cgal embree boost nanoflann $(if $(EMBREE4),embree4) $(if $(JOLT),jolt)
PROGRAMS := $(addprefix $(OUT)/,$(PEERS))
COMPILE   = mkdir -p $(OUT) && $(CXX) -std=c++20 $(CXXFLAGS) $< -o $@ $(FLAGS)

all: $(PROGRAMS)

$(OUT)/bullet:  FLAGS = $(shell pkg-config --cflags bullet) -lBulletCollision -lLinearMath
$(OUT)/boost:   FLAGS = -DBOOST_ALLOW_DEPRECATED_HEADERS -Wno-array-bounds
$(OUT)/embree:  FLAGS = -lembree3
$(OUT)/embree4: FLAGS = -I$(EMBREE4)/include -L$(EMBREE4)/lib -Wl,-rpath,$(EMBREE4)/lib -lembree4
$(OUT)/jolt:    FLAGS = -fno-rtti -I$(JOLT)/include -L$(JOLT)/lib -Wl,-rpath,$(JOLT)/lib -lJolt \
                        -DJPH_SHARED_LIBRARY -DJPH_CROSS_PLATFORM_DETERMINISTIC -DJPH_OBJECT_STREAM

$(OUT)/%: %.cpp bench.h
	$(COMPILE)

$(OUT)/embree4: embree.cpp bench.h
	$(COMPILE)

clean:
	rm -f $(PROGRAMS)

.PHONY: all clean
