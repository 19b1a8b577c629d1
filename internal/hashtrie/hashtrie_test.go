package hashtrie

import (
	"maps"
	"math/rand/v2"
	"reflect"
	"testing"
)

// counted is a value that counts the holds on all of its kind.
type counted struct {
	n     int
	holds *int
}

func (c counted) Retain()  { *c.holds++ }
func (c counted) Release() { *c.holds-- }

func TestVersionsNeverChangeAndReleaseEveryValue(t *testing.T) {
	// Zero arrays of different lengths are different keys with one hash.
	var keys []any
	for i := range 300 {
		keys = append(keys, i)
		if i < 2*leafSize {
			keys = append(keys, reflect.Zero(reflect.ArrayOf(i, reflect.TypeFor[struct{}]())).Interface())
		}
	}
	var (
		m        Map[any, counted]
		versions [4]Version[any, counted]
		wants    [4]map[any]int
		holds    int
	)
	model, r := map[any]int{}, rand.New(rand.NewPCG(1, 2))
	for step := range 12_000 {
		key := keys[r.IntN(len(keys))]
		if growing := step/2000%2 == 0; growing != (r.IntN(20) == 0) {
			holds++
			m.Put(key, counted{step, &holds})
			model[key] = step
		} else if _, ok := model[key]; ok {
			m.Delete(key)
			delete(model, key)
		}
		if r.IntN(50) > 0 {
			continue
		}
		i := r.IntN(len(versions))
		for _, key := range keys {
			want, wantOK := wants[i][key]
			if got, ok := versions[i].Get(key); got.n != want || ok != wantOK || versions[i].Len() != len(wants[i]) {
				t.Fatalf("step %d: Get(%v) = %d, %v, want %d, %v", step, key, got.n, ok, want, wantOK)
			}
		}
		versions[i].Release()
		versions[i], wants[i] = m.Version(), maps.Clone(model)
		m.Age()
	}
	for _, v := range versions {
		v.Release()
	}
	if holds != len(model) {
		t.Errorf("%d holds on %d values", holds, len(model))
	}
}
