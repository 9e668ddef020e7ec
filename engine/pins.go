package engine

// pinSet counts one backend's pins (PrivateRefCount). As in PostgreSQL a small
// array serves the usual few, and a map takes the rest.
type pinSet struct {
	few      [8]heldPin
	held     int
	overflow map[Buffer]int32
}

type heldPin struct {
	buf   Buffer
	count int32
}

// addOnly is the usual case of add, small enough to inline: it counts a pin if no other is held.
func (s *pinSet) addOnly(buf Buffer) bool {
	if s.held != 0 || s.overflow != nil {
		return false
	}
	s.few[0], s.held = heldPin{buf, 1}, 1
	return true
}

// add counts a pin and reports whether the buffer was already held.
func (s *pinSet) add(buf Buffer) bool {
	for i := range s.few[:s.held] {
		if s.few[i].buf == buf {
			s.few[i].count++
			return true
		}
	}
	if s.overflow[buf] == 0 && s.held < len(s.few) {
		s.few[s.held] = heldPin{buf, 1}
		s.held++
		return false
	}
	if s.overflow == nil {
		s.overflow = map[Buffer]int32{}
	}
	s.overflow[buf]++
	return s.overflow[buf] > 1
}

// dropOnly is the usual case of drop, small enough to inline: it removes the only pin that is held.
func (s *pinSet) dropOnly(buf Buffer) bool {
	if s.held != 1 || s.few[0] != (heldPin{buf, 1}) {
		return false
	}
	s.held = 0
	return true
}

// drop removes a pin and reports whether it was the last on that buffer.
func (s *pinSet) drop(buf Buffer) bool {
	for i := range s.few[:s.held] {
		if pin := &s.few[i]; pin.buf == buf {
			pin.count--
			if pin.count > 0 {
				return false
			}
			s.held--
			*pin = s.few[s.held]
			return true
		}
	}
	switch s.overflow[buf] {
	case 0:
		panic("engine: Unpin of a buffer that this backend has not pinned")
	case 1:
		delete(s.overflow, buf)
		if len(s.overflow) == 0 {
			s.overflow = nil
		}
		return true
	}
	s.overflow[buf]--
	return false
}

func (s *pinSet) has(buf Buffer) bool {
	for _, pin := range s.few[:s.held] {
		if pin.buf == buf {
			return true
		}
	}
	return s.overflow[buf] > 0
}
