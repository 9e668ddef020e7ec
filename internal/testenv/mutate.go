package testenv

import (
	"math/rand/v2"
	"regexp"
	"strings"
)

var (
	token     = regexp.MustCompile(`[0-9.]+|\w+`)
	surprises = strings.Fields(`0 -1 1 2 0.001 1e308 NaN 4294967296 9223372036854775807 99999999999999999999 ` +
		`true auto null "" [] {} [[ % = & . é ' " , :`)
)

// Mutants gives a sample and n damaged copies, always the same. They make a
// fuzz target a quick, seeded test, and are where go test -fuzz starts from.
func Mutants(sample string, n int) []string {
	r, all := rand.New(rand.NewPCG(1, uint64(len(sample)))), []string{sample}
	tokens := token.FindAllStringIndex(sample, -1)
	for range n {
		at, other := tokens[r.IntN(len(tokens))], tokens[r.IntN(len(tokens))]
		before, after := sample[:at[0]], sample[at[1]:]
		switch r.IntN(8) {
		case 0:
			all = append(all, sample[:r.IntN(len(sample))])
		case 1:
			all = append(all, before+sample[other[0]:]) // a part is lost or repeated
		case 2:
			changed := []byte(sample)
			changed[r.IntN(len(changed))] = byte(r.Uint32())
			all = append(all, string(changed))
		case 3:
			all = append(all, before+sample[other[0]:other[1]]+after)
		default:
			all = append(all, before+surprises[r.IntN(len(surprises))]+after)
		}
	}
	return all
}
