//go:build !purego

package kernel

func (k native) Estimate(out *Estimates, e *Entries, patches []NearCell, limit Square) int {
	if hasAVX2 {
		return estimateAVX2(out, e, patches, int32(limit))
	}
	return k.Portable.Estimate(out, e, patches, limit)
}

func (k native) Cutoff(e *Estimates, count int) Square {
	if hasAVX2 {
		return Square(cutoffAVX2(e, count))
	}
	return k.Portable.Cutoff(e, count)
}

func (k native) Select(out *[EstimateBatch]int32, e *Estimates, above, upTo Square) int {
	if hasAVX2 {
		return selectAVX2(out, e, int32(above), int32(upTo))
	}
	return k.Portable.Select(out, e, above, upTo)
}

func (k native) Measure(out []Ranked, slots []int32, items []Item, t *Target, least, most uint64) int {
	if hasAVX2 {
		return measureAVX2(out, slots, items, t, least, most)
	}
	return k.Portable.Measure(out, slots, items, t, least, most)
}

func (k native) Order(records []Ranked) int {
	if hasAVX2 && len(records) >= MinOrder && len(records) <= MaxOrder {
		return orderAVX2(records)
	}
	return k.Portable.Order(records)
}

//go:noescape
func estimateAVX2(out *Estimates, e *Entries, patches []NearCell, limit int32) (done int)

//go:noescape
func cutoffAVX2(e *Estimates, k int) (square int32)

//go:noescape
func selectAVX2(out *[EstimateBatch]int32, e *Estimates, above, upTo int32) (n int)

//go:noescape
func measureAVX2(out []Ranked, slots []int32, items []Item, t *Target, least, most uint64) (n int)

//go:noescape
func orderAVX2(records []Ranked) (n int)
