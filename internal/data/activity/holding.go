package activity

// UsageCounts is the number of buffers at each usage count.
type UsageCounts [6]int

// Holding is the buffers that a relation has in one snapshot.
type Holding struct {
	Buffers     int         `json:"buffers"`
	Dirty       int         `json:"dirty"`
	UsageCounts UsageCounts `json:"usage_counts"`
}
