package numa

// Layout says how a region of memory is dealt to nodes.
type Layout string

// The layouts.
const (
	Interleaved Layout = "interleaved" // page by page, in turn
	Partitioned Layout = "partitioned" // an equal run on each node, in order
	OnOneNode   Layout = "node"
	Unplaced    Layout = "none" // the kernel's choice, or numactl's
)

// Layouts lists them.
var Layouts = []Layout{Interleaved, Partitioned, OnOneNode, Unplaced}

// Request describes the memory that is wanted.
type Request struct {
	Layout    Layout
	Nodes     []int // the kernel's numbers; one for OnOneNode
	HugePages bool
}

// Region is zeroed memory that starts on a page boundary. On Linux it is outside
// the Go heap, so the collector neither scans it nor counts it.
type Region struct {
	Bytes []byte

	request Request
	mapping []byte
	refusal error // why the kernel would not place it
}

// Whereabouts is where the kernel says that a region is.
type Whereabouts struct {
	Shares    map[int]float64 // of a sample of its pages, by node
	HugeShare float64
	// Doubt is why the request is not known to have taken effect, or nil if it is.
	Doubt error
}
