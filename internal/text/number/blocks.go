package number

import "cmp"

// SizeOfBlocks is Size for a server that was built with another size of page. 0 is the usual 8 kB.
func SizeOfBlocks(buffers, blockBytes int) string {
	const usual = 8192
	return Size(buffers * cmp.Or(blockBytes, usual) / usual)
}
