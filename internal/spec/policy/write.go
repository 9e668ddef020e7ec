package policy

import (
	"bytes"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/internal/spec/tomlfile"
)

// File writes a policy as a file that [Read] reads back the same. It needs no
// base, and has every key with a comment. A key that only repeats another is commented out.
func File(p *engine.Policy) []byte {
	s := p.Spec()
	brief := withDefaults(s)
	var out bytes.Buffer
	fmt.Fprintf(&out, "version = %d\nname = %q\n", fileVersion, s.Name)
	section := ""
	for _, k := range keys {
		if isOfProbation(k) && !p.HasProbation() {
			continue
		}
		name := k.name
		if heading, rest, dotted := strings.Cut(name, "."); dotted {
			if heading != section {
				fmt.Fprintf(&out, "\n[%s]", heading)
			}
			section, name = heading, rest
		}
		if k.help != "" {
			fmt.Fprintf(&out, "\n# %s\n", k.help)
		}
		if name == "load_index" && brief.LoadIndex == "" || name == "ring_hit" && brief.RingHit == nil {
			out.WriteString("# ")
		}
		fmt.Fprintf(&out, "%s = %s\n", name, asTOML(k.shape, k.write(&s)))
	}
	return out.Bytes()
}

var bareKey = regexp.MustCompile(`^[A-Za-z0-9_-]+$`)

// asTOML can quote as Go does, because a Spec holds no control characters, whose escapes differ.
func asTOML(shape shape, v *tomlfile.Value) string {
	var items []string
	for _, item := range v.Items {
		text := strconv.Quote(item.Text)
		switch {
		case shape == list:
		case bareKey.MatchString(item.Key):
			text = item.Key + " = " + text
		default:
			text = strconv.Quote(item.Key) + " = " + text
		}
		items = append(items, text)
	}
	switch {
	case shape == quoted:
		return strconv.Quote(v.Text)
	case shape == literal:
		return v.Text
	case shape == list:
		return "[" + strings.Join(items, ", ") + "]"
	case len(items) == 0:
		return "{}"
	}
	return "{ " + strings.Join(items, ", ") + " }"
}
