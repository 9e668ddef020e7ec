package memory

// available is a fixed allowance, because a page cannot ask. It is a size that
// phones grant, and WebAssembly's memory never shrinks.
func available() int64 { return 640 << 20 }
