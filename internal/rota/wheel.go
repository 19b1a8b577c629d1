package rota

// wheel files members by their next turn, modulo its length. It has a list for
// each member or more, so on average a tick meets at most one that is not due.
type wheel[T any] struct {
	lists   []*Member[T] // a power of two long
	members int
}

func (w *wheel[T]) list(tick uint64) **Member[T] { return &w.lists[tick&uint64(len(w.lists)-1)] }

func (w *wheel[T]) add(m *Member[T]) {
	if w.members++; w.members > len(w.lists) {
		w.grow()
	}
	w.file(m)
}

func (w *wheel[T]) file(m *Member[T]) {
	m.link = w.list(m.next)
	if m.after, *m.link = *m.link, m; m.after != nil {
		m.after.link = &m.after
	}
}

func (w *wheel[T]) grow() {
	old := w.lists
	w.lists = make([]*Member[T], max(2*len(old), 1))
	for _, m := range old {
		for m != nil {
			after := m.after
			w.file(m)
			m = after
		}
	}
}

// remove does nothing if m is not on the wheel.
func (w *wheel[T]) remove(m *Member[T]) {
	if m.link == nil {
		return
	}
	if *m.link = m.after; m.after != nil {
		m.after.link = m.link
	}
	m.link, m.after = nil, nil
	w.members--
}

func (w *wheel[T]) appendDue(dst []*Member[T], tick uint64) []*Member[T] {
	if w.members == 0 {
		return dst
	}
	for m := *w.list(tick); m != nil; m = m.after {
		if m.next == tick {
			dst = append(dst, m)
		}
	}
	return dst
}
