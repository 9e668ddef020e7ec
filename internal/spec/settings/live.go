package settings

// Pinning says how a live run's backends are dealt to CPUs.
type Pinning string

// The values of live.pin.
const (
	PinSpread Pinning = "spread"
	PinPacked Pinning = "packed"
	PinToNode Pinning = "node"
	PinNone   Pinning = "none"
)

var pinnings = []Pinning{PinSpread, PinPacked, PinToNode, PinNone}

// Layout says how a live run's memory is dealt to nodes.
type Layout string

// The values of live.memory.
const (
	MemoryInterleaved Layout = "interleaved"
	MemoryPartitioned Layout = "partitioned"
	MemoryOnNode      Layout = "node"
	MemoryUnplaced    Layout = "none"
)

var layouts = []Layout{MemoryInterleaved, MemoryPartitioned, MemoryOnNode, MemoryUnplaced}

// Medium says where a live run keeps the pages that are not in the pool.
type Medium string

// The values of live.pages.
const (
	NoPages           Medium = "none" // there are only descriptors
	PagesInMemory     Medium = "memory"
	PagesInFile       Medium = "file"
	PagesInDirectFile Medium = "direct"
)

var media = []Medium{NoPages, PagesInMemory, PagesInFile, PagesInDirectFile}
