package spatial

import "github.com/spatial/spatial/geom"

// Len returns the number of bodies in all realms, with the edits since the last tick.
func (rs *Realms[R, K]) Len() int { return rs.homes.Len() }

// RealmOf returns the realm that key is in, with the edits since the last tick.
func (rs *Realms[R, K]) RealmOf(key K) (name R, ok bool) {
	if h := rs.homes.Find(key); h != nil {
		return h.realm.name, true
	}
	return name, false
}

// Get returns the body of key, with the edits since the last tick.
func (rs *Realms[R, K]) Get(key K) (Body, bool) {
	if h := rs.homes.Find(key); h != nil {
		return h.realm.world.Get(key)
	}
	return Body{}, false
}

// AppendKeys appends the key of each body in a realm, the moving ones first, with
// the edits since the last tick. They are those that [Realms.Clear] would remove.
// An error wraps [ErrUnknownRealm], and comes with dst as it was.
func (rs *Realms[R, K]) AppendKeys(dst []K, name R) ([]K, error) {
	r, err := rs.realm(name)
	if err != nil {
		return dst, err
	}
	if r.world.writer == nil {
		return dst, nil
	}
	return r.world.writer.AppendKeys(dst), nil
}

// Set adds a body to a realm or replaces it. A body that is in another realm is
// teleported. The error wraps [ErrUnknownRealm], or is that of [World.Set].
func (rs *Realms[R, K]) Set(name R, key K, b Body) error {
	h := rs.homes.Visit(key)
	if h != nil && h.realm.name == name {
		rs.touch(h.realm)
		return h.realm.world.Set(key, b)
	}
	to, err := rs.realm(name)
	if err != nil {
		return err
	}
	if err := to.world.Set(key, b); err != nil {
		return err
	}
	rs.touch(to)
	rs.addresses.Put(key, address[R]{name})
	if h == nil {
		rs.homes.Add(key, home[R, K]{realm: to})
		return nil
	}
	rs.depart(key, *h)
	h.realm = to
	if h.observer {
		rs.addObservers(to, 1)
	}
	return nil
}

// Move is [World.Move] in the realm that key is in.
func (rs *Realms[R, K]) Move(key K, bounds geom.AABB) error {
	h := rs.homes.Visit(key)
	if h == nil {
		return keyError(key, ErrUnknownKey)
	}
	rs.touch(h.realm)
	return h.realm.world.Move(key, bounds)
}

// Enclose is [World.Enclose] in the realm that key is in.
func (rs *Realms[R, K]) Enclose(key K, bounds geom.AABB, margin float32) error {
	h := rs.homes.Visit(key)
	if h == nil {
		return keyError(key, ErrUnknownKey)
	}
	rs.touch(h.realm)
	return h.realm.world.Enclose(key, bounds, margin)
}

// Teleport moves a body to a box in any realm, and keeps its key and its other
// fields. It leaves one realm and enters the other in the same tick. The error
// wraps [ErrUnknownKey], or is that of [Realms.Set].
func (rs *Realms[R, K]) Teleport(key K, to R, bounds geom.AABB) error {
	b, ok := rs.Get(key)
	if !ok {
		return keyError(key, ErrUnknownKey)
	}
	b.Bounds = bounds
	return rs.Set(to, key, b)
}

// Remove removes the body of key, if there is one.
func (rs *Realms[R, K]) Remove(key K) {
	if h, ok := rs.homes.Remove(key); ok {
		rs.addresses.Delete(key)
		rs.depart(key, h)
	}
}

// Clear removes every body of a realm. The error wraps [ErrUnknownRealm].
func (rs *Realms[R, K]) Clear(name R) error {
	r, err := rs.realm(name)
	if err != nil {
		return err
	}
	for key := range r.world.All() {
		rs.Remove(key)
	}
	return nil
}

func (rs *Realms[R, K]) depart(key K, from home[R, K]) {
	from.realm.world.Remove(key)
	rs.touch(from.realm)
	if from.observer {
		rs.addObservers(from.realm, -1)
	}
}
