package settings

import (
	"strings"
	"testing"
)

func TestGroupedDigitsAreRead(t *testing.T) {
	for _, c := range []struct{ name, typed, want string }{
		{"accesses", "1,000,000", "1000000"},
		{"accesses", "1 000 000", "1000000"},
		{"accesses", "1\u202f000\u00a0000", "1000000"},
		{"accesses", "1.000.000", "1000000"},
		{"accesses", "1'000'000", "1000000"},
		{"accesses", "10,00,000", "1000000"},
		{"buffers", "16,384", "16384"},
		{"buffers", "1,048,576 kB", "131072"},
		{"warmup", "40,000", "40000"},
		{"seed", "12,345", "12345"},
		{"ratio", "1 000", "1000"},
		{"ratio", "1.000", "1"},
		{"cost.read", "1,000,000ns", "1ms"},
	} {
		v := Defaults()
		setting, _ := Named(c.name)
		if err := setting.Set(&v, c.typed); err != nil || setting.Get(&v) != c.want {
			t.Errorf("%s=%s gave %s, want %s: %v", c.name, c.typed, setting.Get(&v), c.want, err)
		}
	}
}

func TestANumberWithTwoReadingsIsRefused(t *testing.T) {
	for _, c := range []struct{ name, typed, want string }{
		{"ratio", "1,500", "a point before any decimals"},
		{"buffers", "1,500GB", "a point before any decimals"},
		{"accesses", "1,00", "without commas"},
		{"accesses", "100.000", "could be 100 or 100000"},
	} {
		v := Defaults()
		if err := v.Set(c.name, c.typed); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s=%s gave %v, which should say %q", c.name, c.typed, err, c.want)
		}
	}
}
