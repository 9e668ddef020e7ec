package workload

// Turns merges clients into one fixed sequence, an access from each in turn.
// The sequence does not depend on time, so every policy sees the same one.
type Turns struct {
	Clients []*Client        // more may be added at any step
	Skipped func(client int) // if set, told of each client that has nothing to do at its turn
	next    int
}

// Next returns whose turn it is and their access, or nil if nobody has one.
func (t *Turns) Next(step int64) (client int, a *Access) {
	for range t.Clients {
		client = t.next % len(t.Clients)
		t.next = client + 1
		if a = t.Clients[client].Next(step); a != nil {
			if a.Does&Release != 0 {
				t.next = client // it takes no step, so it uses no turn
			}
			break
		}
		if t.Skipped != nil {
			t.Skipped(client)
		}
	}
	return client, a
}

// Script is a Source of accesses that are given one by one. Add to it only
// while its driver is stopped.
type Script struct{ queue []Access }

// Add queues accesses.
func (s *Script) Add(accesses ...Access) { s.queue = append(s.queue, accesses...) }

// Active reports whether any are queued.
func (s *Script) Active(int64) (bool, int64) { return len(s.queue) > 0, Forever }

// Next empties the queue.
func (s *Script) Next(int64) []Access {
	accesses := s.queue
	s.queue = nil
	return accesses
}
