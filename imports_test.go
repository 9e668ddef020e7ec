package coolclock

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

// Each rule is a pattern of packages, and one of what they may not depend on,
// directly or not. docs/architecture.md gives the reasons.
func TestImportRules(t *testing.T) {
	const module = "github.com/coolclock/coolclock/"
	rules := [][2]string{
		{`^engine$`, `^[^/]*\.`},
		{`^engine/(workload|textbook|trace)$`, `engine/(sim|live)$`},
		{`^engine/sim$`, `engine/live$`},
		{`^engine/live$`, `engine/sim$`},
		{`^(engine|internal|scenarios)`, `ebiten|coolclock/render`},
		{`^render($|/)`, `engine/(sim|live)$|internal/(player|runner)$`},
		{`^wasm$`, `^net/http$|ebitenutil`},
	}
	list := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, "./...")
	list.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	out, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, rule := range rules {
		from, to, matched := regexp.MustCompile(rule[0]), regexp.MustCompile(rule[1]), false
		for line := range strings.Lines(string(out)) {
			packages := strings.Fields(line)
			if !from.MatchString(strings.TrimPrefix(packages[0], module)) {
				continue
			}
			matched = true
			for _, dependency := range packages[1:] {
				if to.MatchString(dependency) && dependency != module+"engine/internal/hint" { // which is a few lines of assembly
					t.Errorf("%s depends on %s", packages[0], dependency)
				}
			}
		}
		if !matched {
			t.Errorf("no package matches %s", rule[0])
		}
	}
}
